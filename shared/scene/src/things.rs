//! What a frame holds: instances, lights, windows, labels and the sky.

use crate::{Colour, Handle, Material, Mesh};
use glam::{Quat, Vec2, Vec3};
use parlor_space::{Passage, Place};

/// A mesh, placed.
#[derive(Clone, Debug)]
pub struct Instance {
    /// What is drawn.
    pub mesh: Handle<Mesh>,
    /// Where its origin is.
    pub place: Place,
    /// Applied after the scale.
    pub rotation: Quat,
    /// Along the mesh's own axes; above 0.
    pub scale: Vec3,
    /// How it looks.
    pub material: Material,
    /// Whether it is the viewer's own body, which shows only in shadows and through windows.
    pub own_body: bool,
    /// For a part of something that can pass through windows, the place that says which side it is
    /// on. What reaches through a window from there is cut off, and shows at the other end.
    pub traveller: Option<Place>,
    /// For a bound mesh, which of the scene's skeletons poses it.
    pub skeleton: Option<u16>,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

impl Instance {
    /// The mesh as it was made, at `place`.
    pub fn new(mesh: &Handle<Mesh>, place: Place, material: Material) -> Self {
        Self {
            mesh: mesh.clone(),
            place,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            material,
            own_body: false,
            traveller: None,
            skeleton: None,
            _rest: (),
        }
    }

    /// The instance with this rotation.
    pub fn turned(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The instance with this scale.
    pub fn scaled(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// The instance as a part of the [`Instance::traveller`] at this place.
    pub fn travelling(self, with: Place) -> Self {
        let traveller = Some(with);
        Self { traveller, ..self }
    }
}

/// A point light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is.
    pub place: Place,
    /// What a white surface that faces it from one metre shows.
    pub colour: Colour,
    /// Metres at which it has faded to nothing.
    pub range: f32,
}

/// A light that shines within a cone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// What it is like along the cone's axis.
    pub light: Light,
    /// The axis; of unit length.
    pub direction: Vec3,
    /// Radians from the axis at which it has faded to nothing.
    pub angle: f32,
}

/// A soft dot that faces the viewer: a spark, a mote or a puff.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    /// Its middle.
    pub place: Place,
    /// Metres.
    pub radius: f32,
    /// It is drawn out by this much either way, into a streak.
    pub streak: Vec3,
    /// What it adds at its middle.
    pub colour: Colour,
    /// How much it hides at its middle: 0 for pure light.
    pub opacity: f32,
}

/// A rectangle through which another place is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    /// From the rectangle's centre to the place that is seen there.
    pub passage: Passage,
    /// The rectangle is seen from its +Z side.
    pub rotation: Quat,
    /// Half its width and height.
    pub half_size: Vec2,
    /// What it shows where it is not drawn see-through.
    pub colour: Colour,
}

/// A rectangle that reflects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mirror {
    /// Its middle.
    pub place: Place,
    /// It is seen from its +Z side.
    pub rotation: Quat,
    /// Half its width and height.
    pub half_size: Vec2,
    /// What it shows where it is not drawn reflecting.
    pub colour: Colour,
}

/// Text that floats in the world and faces the viewer.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The middle of its lower edge.
    pub place: Place,
    /// What it says.
    pub text: String,
    /// The letters' colour.
    pub colour: Colour,
    /// Hearts beneath the text.
    pub lives: Option<crate::Lives>,
    /// The seat of the player whom it names. It then shows when they speak, and what they write.
    pub seat: Option<u16>,
}

/// The sun and the sky.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// Towards the sun; of unit length.
    pub sun_direction: Vec3,
    /// What a white surface that faces the sun shows of it.
    pub sun: Colour,
    /// The sky overhead.
    pub zenith: Colour,
    /// The sky at eye level, and the haze on distant things.
    pub horizon: Colour,
    /// What lies below the horizon, and lights things from beneath.
    pub ground: Colour,
    /// From 0 to 1: how much of the sky is sunlight that the air scatters, in place of `zenith` and
    /// `horizon`.
    pub atmosphere: f32,
    /// The middle of the ball within which shadows fall.
    pub shadow_centre: Place,
    /// That ball's radius in metres.
    pub shadow_radius: f32,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

impl Default for Environment {
    /// A night with no light at all.
    fn default() -> Self {
        Self {
            sun_direction: Vec3::Y,
            sun: Colour::BLACK,
            zenith: Colour::BLACK,
            horizon: Colour::BLACK,
            ground: Colour::BLACK,
            atmosphere: 0.0,
            shadow_centre: Place::ORIGIN,
            shadow_radius: 16.0,
            _rest: (),
        }
    }
}

/// Something that is worth aiming at, as a ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// Its middle.
    pub place: Place,
    /// Metres.
    pub radius: f32,
}
