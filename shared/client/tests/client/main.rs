//! The app, driven as a shell drives it, against a room in memory under a fake clock.

mod access;
mod building;
mod comfort;
mod connection;
mod controls;
mod flat;
mod golf;
mod graphics;
mod headset;
mod kits;
mod menus;
mod pointing;
mod rink;
mod shell;
mod sound;
mod sources;
mod tabletop;
mod voices;
