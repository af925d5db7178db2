//! The renderer on a real device: stereo, odd targets, windows and draw counts.

mod stereo;
mod studio;
mod windows;
