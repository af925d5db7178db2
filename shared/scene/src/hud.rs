//! What a game tells its player besides the picture: the HUD's data.

use crate::{Caption, Chart, Colour, Kit};
use glam::Quat;
use parlor_space::Place;
use serde::Serialize;

/// Hearts left, of how many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Lives {
    /// Full hearts.
    pub left: u8,
    /// All hearts.
    pub most: u8,
}

/// A row of the scoreboard.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    /// Who.
    pub name: String,
    /// Their colour.
    #[serde(skip)]
    pub colour: Colour,
    /// Their points.
    pub points: u32,
    /// A word on their state, such as "out".
    pub note: &'static str,
    /// Whether this is the viewer.
    pub own: bool,
}

/// Large text across the view.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Banner {
    /// What it says.
    pub text: String,
    /// Its accent.
    #[serde(skip)]
    pub colour: Colour,
}

/// A line of passing news, such as who ate whom.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FeedLine {
    /// What it says.
    pub text: String,
    /// Its accent.
    #[serde(skip)]
    pub colour: Colour,
    /// Whether it is about the viewer.
    pub own: bool,
}

/// A list in the middle of the view, for a pause in play.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Board {
    /// Its heading.
    pub title: String,
    /// Each row's left and right text. Those that do not fit are left off the end.
    pub rows: Vec<[String; 2]>,
    /// Small print beneath them, or nothing.
    pub footnote: &'static str,
}

/// One box of a [`Paper`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Cell {
    /// Up to three letters.
    pub text: String,
    /// Whether it has a ring round it.
    pub ringed: bool,
}

/// One line of a [`Paper`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PaperRow {
    /// What stands at its left.
    pub name: String,
    /// A player's colour. A row with none is a heading.
    #[serde(skip)]
    pub colour: Option<Colour>,
    /// Whether this is the viewer.
    pub own: bool,
    /// Its boxes.
    pub cells: Vec<Cell>,
}

/// A table on a paper card, such as a scorecard.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Paper {
    /// Its heading.
    pub title: String,
    /// From the top.
    pub rows: Vec<PaperRow>,
    /// The middle of its lower edge, and its turn, if it is in a hand. It is read from its +Z side.
    #[serde(skip)]
    pub held: Option<(Place, Quat)>,
}

/// What the HUD should say. The client lays it out for a screen or a headset.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Hud {
    /// The player's hearts.
    pub lives: Option<Lives>,
    /// Whole seconds until the player is back in.
    pub countdown: Option<u32>,
    /// The state of the round.
    pub status: String,
    /// Best first.
    pub scores: Vec<Score>,
    /// News for everyone.
    pub banner: Option<Banner>,
    /// Recent news, oldest first.
    pub feed: Vec<FeedLine>,
    /// Important sounds of the last moments, oldest first, if the player wants them in words.
    pub captions: Vec<Caption>,
    /// Shown beneath the banner.
    pub board: Option<Board>,
    /// Shown in a hand, or else beneath the banner if there is no board.
    pub paper: Option<Paper>,
    /// The power of a stroke that is being wound up, from 0 to 1.
    pub gauge: Option<f32>,
    /// What the player builds with.
    pub kit: Option<Kit>,
    /// The ground around them.
    #[serde(skip)]
    pub chart: Option<Chart>,
    /// What the primary action does, for the controls hint and a touch button.
    pub primary_action: &'static str,
    /// The same for the secondary action.
    pub secondary_action: &'static str,
    /// How strongly to show that the player was just hurt, from 0 to 1.
    pub hurt: f32,
    /// How strongly to show that the player just scored a hit, from 0 to 1.
    pub scored: f32,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest: (),
}
