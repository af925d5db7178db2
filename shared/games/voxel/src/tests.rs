//! The rules' tests.

mod flowing;
mod lawn;
mod moving;
mod party;
mod portals;
mod saving;
mod sharing;
mod time;
