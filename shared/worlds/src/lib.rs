//! Worlds outside their rooms: as a [file](World), and in the [`Store`] of a player's own device.
//!
//! A shell brings the store. A [`Session`] serves one local room from it, and [`Chore`]s are what
//! the world picker asks of it. Nothing here knows a game.
//!
//! This crate is inside the programs, and its Rust interface may change: see `docs/api.md`.

mod chores;
#[cfg(feature = "sqlite")]
mod disk;
mod file;
mod session;
mod store;

pub use chores::{Card, Chore, Outcome};
#[cfg(feature = "sqlite")]
pub use disk::DiskFault;
pub use file::{World, endings};
pub use session::Session;
pub use store::{Expected, NOTE, REVISION, Store};
