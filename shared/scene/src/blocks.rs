//! A world of blocks: patches of quads, the tiles that they show, and the air between them.

use crate::{Colour, Cover, Facing, QUAD_STEPS, Quad, Tile};
use glam::{UVec3, Vec3};
use parlor_space::Place;
use std::sync::Arc;

/// The faces within one cube of sixteen blocks. It never changes: another takes its place.
#[derive(Debug, PartialEq)]
pub struct Patch {
    corner: Place,
    level: u8,
    quads: Box<[Quad]>,
    bounds: [Vec3; 2],
}

impl Patch {
    /// The highest level.
    pub const COARSEST: u8 = 3;

    /// `corner` is the cube's lowest, and its blocks are `1 << level` metres wide.
    pub fn new(corner: Place, level: u8, mut quads: Vec<Quad>) -> Self {
        Self::arrange(&mut quads);
        let level = level.min(Self::COARSEST);
        Self {
            corner,
            level,
            bounds: Self::bounds_of(&quads, level),
            quads: quads.into(),
        }
    }

    /// The lowest and highest corners of some of the quads of a patch of this level, in metres from its own.
    pub fn bounds_of(quads: &[Quad], level: u8) -> [Vec3; 2] {
        let (mut low, mut high) = (UVec3::splat(256), UVec3::ZERO);
        for quad in quads {
            let [width, height] = quad.size();
            let start = UVec3::from(quad.start().map(u32::from));
            let size = match quad.facing() {
                Facing::West | Facing::East => UVec3::new(1, height, width),
                Facing::Down | Facing::Up => UVec3::new(width, 1, height),
                Facing::North | Facing::South => UVec3::new(width, height, 1),
                Facing::Diagonal | Facing::CounterDiagonal => UVec3::new(width, height, width),
            };
            (low, high) = (low.min(start), high.max(start + size));
        }
        let step = f32::from(1_u8 << level) / QUAD_STEPS as f32;
        [low.min(high), high].map(|steps| steps.as_vec3() * step)
    }

    /// Puts quads in a patch's order, by cover and then by facing. A patch is quicker made from them.
    pub fn arrange(quads: &mut [Quad]) {
        quads.sort_by_key(|quad| (quad.cover().min(Cover::Translucent), quad.facing()));
    }

    /// Its cube's lowest corner.
    pub const fn corner(&self) -> Place {
        self.corner
    }

    /// Its blocks are two to this power wide.
    pub const fn level(&self) -> u8 {
        self.level
    }

    /// The opaque ones, then those with holes, then the rest; and within each, by facing.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// The lowest and highest corners of its quads, in metres from its own.
    pub const fn bounds(&self) -> [Vec3; 2] {
        self.bounds
    }
}

/// A patch in a world's list.
#[derive(Clone, Debug)]
pub struct Listed {
    /// A renderer uploads it in the first frame that lists it.
    pub patch: Arc<Patch>,
    /// One that is not shown is only kept ready.
    pub is_shown: bool,
}

/// What lies between the eye and the blocks, and beyond them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Air {
    /// Metres over the ground at which everything has faded into the sky.
    pub reach: f32,
    /// How much of the sky is hidden from the eye, from 0 to 1. A cave has no haze.
    pub shelter: f32,
    /// The colour of a liquid that the eye is in, or just above.
    pub murk: Colour,
    /// How thick that is: one over the metres that hide two thirds. With 0 there is none.
    pub murkiness: f32,
    /// A place at the height of its surface. Without one, all of every view is in it.
    pub surface: Option<Place>,
    /// The cavern beneath the world, if it has one.
    pub depths: Option<Depths>,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

/// All that lies below some height, where there is no sky and no weather.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depths {
    /// A place at that height.
    pub top: Place,
    /// What everything there fades to, by this many metres.
    pub murk: (Colour, f32),
    /// The light that is everywhere there.
    pub glow: Colour,
}

/// A world of blocks. A renderer looks into a list again only when it is another `Arc`.
#[derive(Clone, Debug)]
pub struct Blocks {
    /// What the quads show, by their numbers.
    pub tiles: Arc<[Tile]>,
    /// Best with the nearest first.
    pub patches: Arc<[Listed]>,
    /// The quads that they may come to, for which a renderer makes room at once.
    pub room: usize,
    /// What they are seen through.
    pub air: Air,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_orders_its_quads_and_bounds_them_in_metres() {
        let pool = Quad::new([16, 31, 32], [32, 16], Facing::Up, Cover::Liquid, 0);
        let wall = Quad::new([0, 16, 64], [192, 48], Facing::West, Cover::Opaque, 0);
        let patch = Patch::new(Place::ORIGIN, 1, vec![pool, wall]);
        assert_eq!(patch.quads(), [wall, pool]);
        let corners = [Vec3::new(0.0, 2.0, 4.0), Vec3::new(6.0, 8.0, 32.0)];
        assert_eq!(patch.bounds(), corners);
    }
}
