//! Questions about a server's rooms. Each has a connection to itself, in place of a greeting.

use crate::{Fault, Lane, Packet, PlayerKey, RoomCode, VERSION, decode, encode};
use serde::{Deserialize, Serialize};

/// What a client may ask without a seat. The answer is `ServerMessage::Rooms`, or a farewell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Enquiry {
    /// The listed rooms, busiest first.
    Listed,
    /// The room with this code.
    Find(RoomCode),
    /// Opens a room.
    Create {
        /// The stage that players enter.
        game: String,
        /// What to call it, or nothing for the game's title.
        name: String,
        /// Whether anyone may see its code.
        listed: bool,
        /// The game's options as JSON, or nothing for its defaults.
        options: Vec<u8>,
        /// With none, the server chooses one.
        seed: Option<u64>,
    },
    /// Opens a room with the world in a file, which the server then asks for piece by piece.
    Upload {
        /// The file's bytes.
        size: u64,
        /// Whether anyone may see the room's code.
        listed: bool,
    },
    /// Asks for the file of a room's world, which comes before the answer.
    Download {
        /// The room.
        code: RoomCode,
        /// The game whose world it is.
        game: String,
        /// That of the room's owner.
        key: PlayerKey,
    },
    /// Has the server keep an avatar, whose file it then asks for piece by piece.
    Avatar {
        /// The file's bytes.
        size: u64,
    },
}

impl Enquiry {
    /// The most rooms in an answer. With the longest names they fill an ordered message.
    pub const MAX_ROOMS: usize = 48;
    /// The most characters of a room's name.
    pub const MAX_NAME_CHARACTERS: usize = 64;
    const MAGIC: [u8; 4] = *b"PRLQ";

    /// Reads a connection's first message, unless it is not an enquiry.
    pub fn decode(bytes: &[u8]) -> Option<Result<Self, Fault>> {
        Some(
            match bytes.strip_prefix(&Self::MAGIC)?.split_first_chunk() {
                None => Err(Fault::Malformed("it ends early")),
                Some((version, body)) => match u16::from_le_bytes(*version) {
                    VERSION => decode(body),
                    other => Err(Fault::Version(other)),
                },
            },
        )
    }
}

impl From<&Enquiry> for Packet {
    fn from(enquiry: &Enquiry) -> Self {
        let parts = [
            &Enquiry::MAGIC[..],
            &VERSION.to_le_bytes(),
            &encode(enquiry),
        ];
        Self::new(Lane::Ordered, parts.concat())
    }
}

/// A room, as an answer describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomCard {
    /// Its code.
    pub code: RoomCode,
    /// Its name.
    pub name: String,
    /// The stage that players enter.
    pub game: String,
    /// Seats that clients hold.
    pub players: u16,
    /// All its seats.
    pub capacity: u16,
    /// Whether newcomers are kept out.
    pub locked: bool,
    /// Whether newcomers are asked for a password.
    pub password: bool,
}
