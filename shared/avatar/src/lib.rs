//! Bodies for people: the built-in avatars, the form in which an uploaded one is kept, and posing
//! either from a head and two hands.
//!
//! This crate is inside the programs, and its Rust interface may change: see `docs/api.md`.

mod body;
mod cast;
mod crowd;
mod emote;
mod figure;
mod fingers;
mod gait;
mod limb;
pub mod skeleton;
#[cfg(test)]
mod tests;
pub mod trial;

pub use cast::{CLOTHES, NAMES, SKINS};
pub use crowd::{Costume, Crowd, Manner};
pub use emote::Emote;
pub use figure::{Figure, Part};
