//! How a surface looks.

use crate::{Colour, Handle, Texture};

/// How a surface covers what is behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Finish {
    /// Opaque, and casts a shadow.
    Solid,
    /// The same, with holes where its texture's alpha is below a half. Its shadow has none.
    Cutout,
    /// Opaque, and casts none: floors, and scenery that is far away.
    Backdrop,
    /// Opaque, with the sun's and the sky's light already in its vertices' tint, up to 2. It casts
    /// no shadow. The shadows of other things, and lamps, still fall on it.
    Baked,
    /// Lit and see-through, with this opacity.
    Glass(f32),
    /// Adds its colour. With a softness above 0 it fades towards its outline, as a halo does; below
    /// 0 it fades towards its middle, as a bubble does.
    Light {
        /// How sharply it fades.
        softness: f32,
    },
}

/// How a surface answers light.
#[derive(Clone, Debug)]
pub struct Material {
    /// What it reflects, or gives off.
    pub colour: Colour,
    /// From 0 for a mirror to 1 for chalk.
    pub roughness: f32,
    /// 1 for metal, 0 for everything else.
    pub metal: f32,
    /// It gives off this many times its colour, up to 16. From 1 up, it reflects nothing.
    pub glow: f32,
    /// Multiplies the colour.
    pub texture: Option<Handle<Texture>>,
    /// How it covers what is behind it.
    pub finish: Finish,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

impl Material {
    /// An opaque surface that is not metal.
    pub const fn solid(colour: Colour, roughness: f32) -> Self {
        Self {
            colour,
            roughness,
            metal: 0.0,
            glow: 0.0,
            texture: None,
            finish: Finish::Solid,
            _rest: (),
        }
    }

    /// An opaque surface that shows `glow` times its colour, whatever light falls on it.
    pub fn glowing(colour: Colour, glow: f32) -> Self {
        Self {
            glow,
            finish: Finish::Backdrop,
            ..Self::solid(colour, 1.0)
        }
    }

    /// Light in the air; see [`Finish::Light`].
    pub fn light(colour: Colour, softness: f32) -> Self {
        Self {
            finish: Finish::Light { softness },
            ..Self::solid(colour, 1.0)
        }
    }
}
