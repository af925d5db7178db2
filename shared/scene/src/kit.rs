//! What a player builds with: data for the HUD and the menus.

use crate::{Handle, Texture};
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
    /// How many there are. With 0, the slot is empty, or what it holds never runs out.
    pub count: u16,
    /// The share of it that is left, once it has begun to wear.
    pub left: Option<f32>,
}

/// How much of a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    /// The whole.
    All,
    /// Half, rounded up.
    Half,
    /// One.
    One,
}

/// A row of pictures that empties by halves, such as hearts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Meter {
    /// What it measures.
    pub name: &'static str,
    /// Halves, of 20.
    pub left: u8,
    /// A full one and an empty one.
    #[serde(skip)]
    pub pictures: [Picture; 2],
}

/// A line of a recipe book.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// What it makes.
    pub makes: Ware,
    /// What it needs, each with how many the player has.
    pub needs: Vec<(Ware, u16)>,
    /// Where it is made, unless that is anywhere.
    pub place: &'static str,
    /// Whether it can be made now.
    pub is_ready: bool,
}

/// A chest, or something that works on what is put in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Store {
    /// What it is called.
    pub title: &'static str,
    /// What it holds.
    pub slots: Vec<Ware>,
    /// For one that works: the words beside each slot.
    pub labels: Vec<String>,
}

/// What a player carries beyond their hotbar. A [`Wish`] counts the hotbar's slots, and then these
/// in their order here.
#[derive(Clone, Debug, PartialEq)]
pub struct Pack {
    /// In rows as long as the hotbar.
    pub bag: Vec<Ware>,
    /// What they wear.
    pub worn: Vec<Ware>,
    /// What they have open.
    pub store: Option<Store>,
    /// All that can be made.
    pub recipes: Vec<Recipe>,
    /// When this count changes, the menu opens: at the recipes if that is asked for, or else at the pack.
    pub summons: (u8, bool),
}

/// What a player asks of their [`Kit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wish {
    /// Holds what is in this slot.
    Hold(usize),
    /// Holds the next slot, or with -1 the one before.
    Cycle(i8),
    /// Puts this of the wares in the slot that is held.
    Take(usize),
    /// Takes what is aimed at.
    Pick,
    /// Takes back the last change, or with a [`Pack`] drops one of what is held.
    Undo,
    /// Starts or stops flying.
    Fly,
    /// Switches the light.
    Light,
    /// Shows or hides the map.
    Map,
    /// Frees the camera, or brings it back.
    FreeCamera,
    /// Moves some of the first slot to the second.
    Move([usize; 2], Share),
    /// Moves a slot's stack to where it most likely belongs.
    Send(usize),
    /// Throws some of a slot on the ground.
    Drop(usize, Share),
    /// Makes this of the recipes.
    Craft(usize),
    /// Closes the store that is open.
    Shut,
    /// One that only the menu offers, by the game's own number.
    Other(u8),
}

/// How the menu shows a [`Tool`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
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
    /// With one, its page takes the picker's place, and the player cannot fly.
    #[serde(skip)]
    pub pack: Option<Arc<Pack>>,
    /// Two to a row, from the hotbar upwards. One that has no name leaves a gap.
    pub meters: Vec<Meter>,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    #[serde(skip)]
    pub _rest: (),
}
