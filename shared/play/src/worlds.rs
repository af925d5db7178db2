//! What a game declares whose saves are a world: something that players name, keep and carry about.

use crate::{Reply, StorageErrand};
use parlor_protocol::{ServerMessage, Setup, WorldChoice};
use std::collections::BTreeMap;

/// All of a world's saves, by key.
pub type Parts = BTreeMap<String, Vec<u8>>;

/// The width and height of a world's picture.
pub const PORTRAIT: [usize; 2] = [160, 90];

/// What a game makes of a world's saves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survey {
    /// That of a room which would make this world.
    pub setup: Setup,
    /// For people, such as "creative, flat, seed 7, day 3".
    pub about: String,
}

/// How a game reads its worlds outside any room.
#[derive(Clone, Copy, Debug)]
pub struct WorldKind {
    /// Reads every part, and says what the world is or why it cannot be used.
    pub survey: fn(&Parts) -> Result<Survey, String>,
    /// Paints a [`PORTRAIT`] in sRGB, top row first.
    pub portray: fn(&Parts) -> Option<Vec<[u8; 3]>>,
    /// The endings of other programs' files that it can make a world of.
    pub builds: &'static [&'static str],
    /// Makes that world.
    pub of_build: fn(&[u8]) -> Result<Parts, String>,
}

/// A load or a save that a local room wants served from the device's own store.
#[derive(Debug)]
pub struct WorldErrand {
    /// The world that the player asked for.
    pub choice: WorldChoice,
    /// What to do in it.
    pub errand: StorageErrand,
}

/// What came of a [`WorldErrand`].
#[derive(Debug)]
pub struct Served {
    /// For the rules.
    pub reply: Reply,
    /// For the player.
    pub news: Vec<ServerMessage>,
}
