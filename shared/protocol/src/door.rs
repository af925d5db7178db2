//! What a room's owner may decide, and what the room's people are told of it.

use crate::{Name, PlayerId, RoomCode, SeatId};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A room's password, without the spaces around it and cut to [`Password::MAX_CHARACTERS`].
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Password(String);

impl Password {
    /// More than anyone types in a headset.
    pub const MAX_CHARACTERS: usize = 64;

    /// Makes a password of any text.
    pub fn new(text: &str) -> Self {
        let cut: String = text.trim().chars().take(Self::MAX_CHARACTERS).collect();
        Self(cut.trim_end().to_owned())
    }

    /// The password as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Password {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Password(secret)")
    }
}

/// What only a room's owner may ask for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Decree {
    /// Sends a player away. They may come back as any newcomer may.
    Kick(SeatId),
    /// Sends a player away for good.
    Ban(SeatId),
    /// Lifts a ban.
    Pardon(PlayerId),
    /// Mutes a player for everyone, or with `false` lets them be heard.
    Mute(SeatId, bool),
    /// Keeps out all who are not in the room now, or with `false` lets them in.
    Lock(bool),
    /// Asks this of all who are not in the room now. An empty one asks for none.
    Password(Password),
    /// Gives the room another code, so that its old link leads nowhere.
    NewCode,
    /// Makes another player the owner.
    HandOn(SeatId),
}

/// Someone who is banned from a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcast {
    /// Who.
    pub id: PlayerId,
    /// What they were called then.
    pub name: Name,
}

/// How a room lets people in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Door {
    /// The room's code from now on.
    pub code: RoomCode,
    /// Whether newcomers are kept out.
    pub locked: bool,
    /// Whether newcomers are asked for a password.
    pub password: bool,
    /// Who is banned. Only the owner is told.
    pub banned: Vec<Outcast>,
}

impl Door {
    /// The most bans in one room. With the longest names they fit an ordered message.
    pub const MAX_BANS: usize = 150;
}
