//! The renderer on a real device: stereo, odd targets, windows, effects and counts.

mod blocks;
mod counts;
mod effects;
mod golf;
mod landscape;
mod people;
mod shaders;
mod stereo;
mod studio;
mod windows;
