//! The rules' tests.

mod alive;
mod animals;
mod camp;
mod circuits;
mod conserving;
mod flowing;
mod lawn;
mod limits;
mod monsters;
mod moving;
mod party;
mod pioneer;
mod portals;
mod saving;
mod sharing;
mod tables;
mod things;
mod time;
mod underworld;
