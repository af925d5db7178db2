//! The real programs and the real page, with nothing faked but the hardware.
//!
//! `cargo xtask test` builds and installs what these need. With `PARLOR_PICTURES` set to a folder,
//! they leave their screenshots there.

mod admin;
mod arriving;
mod building;
mod certificates;
mod evening;
mod gallery;
mod gamepad;
mod geometry;
mod golf;
mod harness;
mod installs;
mod landscape;
mod menus;
mod networks;
mod openxr;
mod owners;
mod page;
mod photos;
mod presence;
mod proxies;
mod rendering;
mod runtimes;
mod samples;
mod service;
mod settings;
mod sign_in;
#[path = "../common/slow.rs"]
mod slow;
mod sound;
mod surviving;
mod together;
mod touch;
mod watching;
mod web_app;
mod webxr;
mod window;
mod worlds;
