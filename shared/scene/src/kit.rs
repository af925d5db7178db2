//! What a player builds with, and the map that they carry: data for the HUD and the menus.

use crate::{Colour, Handle, Texture};
use glam::Vec2;
use serde::Serialize;
use std::sync::Arc;

/// A part of a texture, to be shown flat.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Its colour is not multiplied by its alpha.
    pub texture: Handle<Texture>,
    /// The part's top left and bottom right, from 0 to 1.
    pub uv: [Vec2; 2],
}

/// Something that a slot can hold.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ware {
    /// What it is called.
    pub name: String,
    /// Further words that a search finds it by.
    #[serde(skip)]
    pub tags: String,
    /// A square.
    #[serde(skip)]
    pub picture: Picture,
}

/// What a player asks of their [`Kit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// Holds what is in this slot.
    Hold(usize),
    /// Holds the next slot, or with -1 the one before.
    Cycle(i8),
    /// Puts this of the wares in the slot that is held.
    Take(usize),
    /// Takes what is aimed at.
    Pick,
    /// Takes back the last change.
    Undo,
    /// Starts or stops flying.
    Fly,
    /// Switches the light.
    Light,
    /// Shows or hides the map.
    Map,
    /// Frees the camera, or brings it back.
    FreeCamera,
    /// One that only the menu offers, by the game's own number.
    Other(u8),
}

/// How the menu shows a [`Tool`].
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// As a button.
    None,
    /// As on or off.
    Switch(bool),
    /// As these words between two arrows, of which the left one has this wish.
    Steps(String, Wish),
}

/// A line of the menu's page of tools.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    /// What it is called.
    pub label: &'static str,
    /// What choosing it asks for.
    pub wish: Wish,
    /// Its state.
    pub setting: Setting,
}

/// A hotbar, all that can be put in it, and some tools. A player who has one can also jump, sneak
/// and sprint.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Kit {
    /// All that the picker offers.
    #[serde(skip)]
    pub wares: Arc<[Ware]>,
    /// Up to nine.
    pub slots: Vec<Ware>,
    /// Which of them is in the hand.
    pub held: usize,
    /// What is aimed at, in words.
    pub aimed: String,
    /// How strongly to show the name of what is held, from 0 to 1.
    #[serde(skip)]
    pub naming: f32,
    /// Whether jumping and sneaking mean up and down.
    pub flying: bool,
    /// For the menu.
    #[serde(skip)]
    pub tools: Vec<Tool>,
}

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
