//! Mini golf.
