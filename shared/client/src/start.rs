//! How a shell starts the app.

use parlor_protocol::{Destination, Name, PlayerKey, Token};

/// What the player asked for.
#[derive(Clone, Debug)]
pub struct Start {
    /// The room on the server.
    pub destination: Destination,
    /// The game of a local room; with none, the catalogue's first.
    pub game: Option<String>,
    /// Their name for this once, in place of the one in their settings.
    pub name: Name,
    /// What to do first.
    pub mode: Mode,
    /// Whether their main pointer is a finger.
    pub touch: bool,
    /// Whether they only want to look on, in a room on the server.
    pub spectate: bool,
    /// Random bytes that nobody can guess, by which a server knows this client again.
    pub secret: Token,
    /// By which the server knows this player on another day.
    pub key: PlayerKey,
}

/// How play begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// By dialling the server.
    Online,
    /// In a local room.
    Offline,
    /// Not at all: the display's test card is shown.
    TestCard,
    /// Not at all: a still scene with every effect is shown.
    Showroom,
}

impl Mode {
    /// Whether it shows a fixed scene, and joins no room.
    pub const fn is_card(self) -> bool {
        matches!(self, Self::TestCard | Self::Showroom)
    }
}
