//! The options that a game's room can be opened with, declared so that a menu can offer them.

/// One field of a game's options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameOption {
    /// Its key in the JSON object that [`Game::level`](crate::Game::level) is given.
    pub key: &'static str,
    /// Its name for people.
    pub label: &'static str,
    /// What it can be.
    pub kind: OptionKind,
}

/// The values of a [`GameOption`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// True or false, with its default.
    Switch(bool),
    /// One of these words, which are in lower case. The first is its default.
    Choice(&'static [&'static str]),
    /// A whole number.
    Number {
        /// What it is unless it is set.
        default: u32,
        /// The least and the most.
        range: [u32; 2],
        /// How far one press moves it.
        step: u32,
    },
}
