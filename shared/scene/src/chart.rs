//! The map that a player carries, for the HUD.

use crate::{Colour, Picture};
use glam::Vec2;

/// Someone on a [`Chart`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    /// Right and down from the middle, with the edges at 1.
    pub at: Vec2,
    /// The way that they face, in the same axes.
    pub facing: Vec2,
    /// Their colour.
    pub colour: Colour,
}

/// A square map, with north up.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// The ground.
    pub picture: Picture,
    /// The last is on top.
    pub marks: Vec<Mark>,
}
