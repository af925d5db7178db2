//! The renderer on a real device: stereo, odd targets, windows, effects and counts.

mod blocks;
mod camera;
mod counts;
mod effects;
mod golf;
mod landscape;
mod light;
mod limits;
mod people;
mod plants;
mod shaders;
mod sky;
#[path = "../common/slow.rs"]
mod slow;
mod stereo;
mod studio;
mod water;
mod weather;
mod windows;
mod yard;
