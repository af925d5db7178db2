//! What a scene under the open sky has besides its sun: weather, the night sky, a sea and grass.

use crate::{Colour, Light, Weather};
use glam::Vec3;
use parlor_space::Place;
use std::sync::Arc;

/// All of it. A scene without it has none of the outdoor effects' passes, textures or code.
#[derive(Clone, Debug, Default)]
pub struct Outdoors {
    /// It may change in every frame.
    pub weather: Weather,
    /// On a clock that all players share, so that they see the same clouds.
    pub seconds: f64,
    /// A place at the sea's height. Fog is thickest there, and clouds are measured from it.
    pub sea_level: Place,
    /// The colour of a sea without end at that height, if there is one.
    pub sea: Option<Colour>,
    /// What stands in the sky when the sun is down.
    pub night: Night,
    /// Where grass grows. Only what is near the viewer need be listed.
    pub lawns: Vec<Arc<Lawn>>,
    /// Blocks that glow. Each shines only on faces that blocks' light has spread to.
    pub glows: Vec<Light>,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

/// The night sky.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Night {
    /// How bright the stars are, from 0 to 1.
    pub stars: f32,
    /// Radians that they have turned about the Z axis.
    pub turn: f32,
    /// While the moon stands in for the sun, its phase: 0 is new, and a half is full.
    pub moon: Option<f32>,
    /// How bright the aurora is in the north, which is -Z, from 0 to 1.
    pub aurora: f32,
}

/// Sods that lie close together, and are culled together first.
#[derive(Clone, Debug, PartialEq)]
pub struct Lawn {
    /// Its middle.
    pub centre: Place,
    /// Metres from there within which its sods lie.
    pub radius: f32,
    /// Centimetres along a sod's side.
    pub side: u8,
    /// Centimetres that its blades usually grow to.
    pub height: u8,
    /// Its squares.
    pub sods: Vec<Sod>,
}

/// A level square on which blades grow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sod {
    /// Metres from its lawn's middle to its own.
    pub middle: Vec3,
    /// In sRGB. Where there are no blocks, the light is baked into it.
    pub colour: [u8; 3],
    /// Among blocks, the sky's light and then red, green and blue, each from 0 to 15.
    pub light: [u8; 4],
}
