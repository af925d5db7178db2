//! What people show of themselves: their look, their words and gestures, and what they want of others.

use crate::{Frame, Name, SeatId};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{fmt, str::FromStr};

/// Names an uploaded avatar: the first 16 bytes of its file's SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ModelId([u8; 16]);

impl ModelId {
    /// The id of this file.
    pub fn of(file: &[u8]) -> Self {
        let digest = Sha256::digest(file);
        Self(std::array::from_fn(|at| digest[at]))
    }
}

impl fmt::Display for ModelId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl FromStr for ModelId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bytes = crate::player::from_hex(text.trim());
        (bytes.map(Self)).ok_or("an avatar's id is 32 hexadecimal digits")
    }
}

/// How someone is shown. A client takes a number that it does not know for one that it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Look {
    /// A built-in avatar, counted from 1. With 0, their seat decides.
    pub figure: u8,
    /// Those of its clothes and of its skin, counted in the same way.
    pub colours: [u8; 2],
    /// An upload, for which that avatar stands in.
    pub model: Option<ModelId>,
}

/// A line of chat: at most [`Line::MAX_CHARACTERS`] characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Line(String);

impl Line {
    /// Three or four sentences.
    pub const MAX_CHARACTERS: usize = 280;

    /// Makes a line of any text, as [`Name::new`] makes a name.
    pub fn new(text: &str) -> Self {
        Self(crate::ids::one_line(text, Self::MAX_CHARACTERS))
    }

    /// The line as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

/// Whose voices a player is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Earshot {
    /// Nobody's.
    #[default]
    Nobody,
    /// Those in the same game, within [`Earshot::NEAR_METRES`].
    Near,
    /// Those in the same game, at any distance.
    Stage,
    /// Those in the whole room.
    Party,
}

impl Earshot {
    /// Further than any voice carries.
    pub const NEAR_METRES: f32 = 40.0;
}

/// What a player wants to be sent of the others. Until they say, it is only chat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heed {
    /// Whose voices.
    pub earshot: Earshot,
    /// Whether the pictures that are shared in their game.
    pub pictures: bool,
    /// Those whose voices they do not want.
    pub muted: Vec<SeatId>,
    /// Those of whom they want no voice, picture, chat or emote.
    pub blocked: Vec<SeatId>,
}

/// Where someone's camera or screen is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Showing {
    /// Above their head.
    Overhead,
    /// On the game's big screen, if it has one that is free.
    Wall,
}

/// What a client asks of the room's company.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gesture {
    /// Says this to the whole room.
    Say(Line),
    /// Makes the emote with this number.
    Emote(u8),
    /// Looks so from now on.
    Dress(Look),
    /// Wants this from now on.
    Heed(Heed),
    /// Asks for an upload that someone in the room wears.
    Fetch(ModelId),
    /// Starts to share a picture, or stops.
    Share(Option<Showing>),
    /// Has dealt with this seat's frames, up to this number.
    Watched(SeatId, u32),
    /// Cannot go on with this seat's picture without a key frame.
    Lost(SeatId),
}

/// What the room tells of its company.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gossip {
    /// Someone said this.
    Said(SeatId, Name, Line),
    /// Someone in the same game made an emote.
    Emoted(SeatId, u8),
    /// The client's next frame should be a key frame.
    KeyWanted,
    /// The client's frames have arrived, up to this number.
    Taken(u32),
}

/// What the server sends on the bulk lane.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Bulk {
    /// A region's whole state.
    Region(crate::RegionState),
    /// A frame of this seat's picture.
    Frame(SeatId, Frame),
    /// An upload as the server has prepared it, or no bytes if it has none with this id.
    Model(ModelId, Vec<u8>),
}
