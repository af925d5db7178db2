//! People, to whom the client gives bodies, and the skeletons that those bodies are drawn with.

use crate::{Colour, Finish, Material};
use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3};
use parlor_space::{Place, Pose};

/// A player, as a game places them. Poses are from `floor`, in the axes of `rotation`.
#[derive(Clone, Debug)]
pub struct Person {
    /// Their seat's number.
    pub seat: u16,
    /// What they stand on.
    pub floor: Place,
    /// Their rig's.
    pub rotation: Quat,
    /// Between the eyes.
    pub head: Pose,
    /// The left and the right palm, pointing as the fingers do. One that is not given hangs free.
    pub hands: [Option<Pose>; 2],
    /// Each hand's fingers from the thumb on, from 0 for straight to 1, if they are known.
    pub curls: Option<[[f32; 5]; 2]>,
    /// Whether the viewer looks out of this head.
    pub from_within: bool,
    /// Whether the viewer sees these hands joint by joint already.
    pub bare_hands: bool,
    /// The game's colour for them, which they wear unless they have chosen another.
    pub colour: Option<Colour>,
    /// It multiplies their own colours.
    pub material: Material,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

impl Default for Person {
    fn default() -> Self {
        Self {
            seat: 0,
            floor: Place::ORIGIN,
            rotation: Quat::IDENTITY,
            head: Pose::new(Vec3::Y * 1.6, Quat::IDENTITY),
            hands: [None; 2],
            curls: None,
            from_within: false,
            bare_hands: false,
            colour: None,
            material: Material::solid(Colour::WHITE, 0.7),
            _rest: (),
        }
    }
}

impl Person {
    /// Where their eyes are.
    pub fn eyes(&self) -> Place {
        self.floor + self.rotation * self.head.position
    }

    /// The same person, see-through.
    pub fn faded(mut self) -> Self {
        self.material.finish = Finish::Glass(0.22);
        self
    }
}

/// Where a game shows a shared picture large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BigScreen {
    /// Its middle.
    pub place: Place,
    /// It is seen from its +Z side.
    pub rotation: Quat,
    /// Half its width and height.
    pub half_size: Vec2,
}

/// Takes a point of a mesh as it was made to where one bone carries it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Bone {
    /// Applied after the scale.
    pub rotation: Quat,
    /// Added last.
    pub offset: Vec3,
    /// With 0, all that it carries shrinks to a point.
    pub scale: f32,
}

impl Bone {
    /// Leaves everything where it is.
    pub const STILL: Self = Self {
        rotation: Quat::IDENTITY,
        offset: Vec3::ZERO,
        scale: 1.0,
    };

    /// Where it takes a point.
    #[inline]
    pub fn carry(&self, point: Vec3) -> Vec3 {
        self.rotation * (point * self.scale) + self.offset
    }
}

/// How a bound mesh is posed and dyed in one frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Skeleton {
    /// The middle of a ball that holds the posed mesh.
    pub centre: Vec3,
    /// That ball's.
    pub radius: f32,
    /// Two linear colours, each with how far the morph of the same number has gone, from 0 to 1.
    pub dyes: [[f32; 4]; 2],
    /// By the numbers in a [`Binding`].
    pub bones: [Bone; Skeleton::BONES],
}

impl Skeleton {
    /// As many as a person has, with three for each finger.
    pub const BONES: usize = 51;
}

/// Ties a vertex to a [`Skeleton`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Binding {
    /// The bones that carry it.
    pub bones: [u8; 3],
    /// The second's and the third's share of 127. The first has the rest.
    pub shares: [u8; 2],
    /// The dye that multiplies its colour, counted from 1, or 0 for none.
    pub dye: u8,
    /// The morph that moves it, counted in the same way.
    pub morph: u8,
    /// How far that moves it, up to [`Binding::MAX_SHIFT`] along each axis.
    pub shift: Vec3,
}

impl Binding {
    /// Metres.
    pub const MAX_SHIFT: f32 = 0.1;
}
