//! The blob arena, played by its rules alone and in a room with clients.

mod bots;
mod bout;
mod eating;
mod fame;
mod moving;
mod network;
mod party;
mod picture;
mod recess;
mod rounds;
mod sounds;
