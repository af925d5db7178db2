//! The games that Parlor ships, together.

mod doorways;
mod limits;
mod samples;
