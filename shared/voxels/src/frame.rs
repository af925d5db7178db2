//! A builder's own coordinates on a canvas, so that one plan stands anywhere and faces any way.

use crate::canvas::Canvas;
use crate::{Block, Shape};
use glam::{IVec2, IVec3, Vec3Swizzles};

/// The states of stairs that rise each way. A torch's is one more for the wall that way.
pub(crate) const WEST: u8 = 0;
pub(crate) const EAST: u8 = 1;
pub(crate) const NORTH: u8 = 2;
pub(crate) const SOUTH: u8 = 3;
/// Added to the state of stairs.
pub(crate) const UPSIDE_DOWN: u8 = 4;

/// The stairs and the slab of one kind of roof.
#[derive(Clone, Copy)]
pub(crate) struct Roofing(pub(crate) Block, pub(crate) Block);

pub(crate) struct Frame<'a> {
    canvas: &'a mut dyn Canvas,
    origin: IVec3,
    /// Quarter turns, each of which takes +X to +Z.
    turns: u8,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(canvas: &'a mut dyn Canvas, origin: IVec3) -> Self {
        Self {
            canvas,
            origin,
            turns: 0,
        }
    }

    /// A frame with its origin at a place in this one, and turned further.
    pub(crate) fn at(&mut self, place: [i32; 3], turns: u8) -> Frame<'_> {
        Frame {
            origin: self.position(place),
            turns: (self.turns + turns) % 4,
            canvas: self.canvas,
        }
    }

    /// Whether anything within `reach` of the origin would be seen on the canvas.
    pub(crate) fn matters(&self, reach: i32) -> bool {
        self.canvas.is_near(self.origin.xz(), reach)
    }

    /// The canvas, and where the origin is on it.
    pub(crate) fn parts(&mut self) -> (&mut dyn Canvas, IVec3) {
        (self.canvas, self.origin)
    }

    fn position(&self, [x, y, z]: [i32; 3]) -> IVec3 {
        let [x, z] = [[x, z], [-z, x], [-x, -z], [z, -x]][usize::from(self.turns)];
        self.origin + IVec3::new(x, y, z)
    }

    /// A box, given two opposite corners that are both in it.
    pub(crate) fn fill(&mut self, one: [i32; 3], other: [i32; 3], block: Block) {
        let block = (0..self.turns).fold(block, |block, _| turned(block));
        let (one, other) = (self.position(one), self.position(other));
        self.canvas.fill(one, other, block);
    }

    pub(crate) fn set(&mut self, place: [i32; 3], block: Block) {
        self.fill(place, place, block);
    }

    /// A box, and its mirror image across X.
    pub(crate) fn pair(&mut self, one: [i32; 3], other: [i32; 3], block: Block) {
        self.fill(one, other, block);
        let mirror = |[x, y, z]: [i32; 3]| [-x, y, z];
        let state = match (block.kind().shape, block.state()) {
            (Shape::Stairs, state) if state % 4 < NORTH => state ^ 1,
            (Shape::Torch, state @ (1 | 2)) => 3 - state,
            (_, state) => state,
        };
        self.fill(mirror(one), mirror(other), block.with_state(state));
    }

    /// The four sides of a box around the origin that reaches `half` along X and Z.
    pub(crate) fn walls(&mut self, [x, z]: [i32; 2], [low, high]: [i32; 2], block: Block) {
        self.pair([x, low, -z], [x, high, z], block);
        for z in [-z, z] {
            self.fill([-x, low, z], [x, high, z], block);
        }
    }

    /// The four upright edges of such a box.
    pub(crate) fn corners(&mut self, [x, z]: [i32; 2], [low, high]: [i32; 2], block: Block) {
        for z in [-z, z] {
            self.pair([x, low, z], [x, high, z], block);
        }
    }

    /// All of such a box.
    pub(crate) fn solid(&mut self, [x, z]: [i32; 2], [low, high]: [i32; 2], block: Block) {
        self.fill([-x, low, -z], [x, high, z], block);
    }

    /// A pitched roof with its ridge along X, on walls that reach `half` and end below `height`.
    pub(crate) fn gable(&mut self, [x, z]: [i32; 2], height: i32, roof: Roofing, wall: Block) {
        for step in 0..=z {
            let (y, edge) = (height + step, z - step);
            self.pair([x, y, -edge], [x, y, edge], wall);
        }
        for step in -1..z {
            for (side, rising) in [(-1, SOUTH), (1, NORTH)] {
                let (y, z) = (height + step, side * (z - step));
                self.fill([-x - 1, y, z], [x + 1, y, z], roof.0.with_state(rising));
            }
        }
        self.fill([-x - 1, height + z, 0], [x + 1, height + z, 0], roof.1);
    }

    /// Every column within `radius` of the origin, with its place and its distance.
    pub(crate) fn round(&mut self, radius: f32, mut draw: impl FnMut(&mut Self, IVec2, f32)) {
        let reach = radius as i32;
        for z in -reach..=reach {
            for x in -reach..=reach {
                let distance = ((x * x + z * z) as f32).sqrt();
                if distance <= radius && self.canvas.is_near(self.position([x, 0, z]).xz(), 0) {
                    draw(self, IVec2::new(x, z), distance);
                }
            }
        }
    }

    /// An upright run of blocks, with both of its ends.
    pub(crate) fn post(&mut self, at: IVec2, [low, high]: [i32; 2], block: Block) {
        self.fill([at.x, low, at.y], [at.x, high, at.y], block);
    }
}

/// A block after a quarter turn that takes +X to +Z.
fn turned(block: Block) -> Block {
    let way = |way: u8| [NORTH, SOUTH, EAST, WEST][usize::from(way)];
    block.with_state(match (block.kind().shape, block.state()) {
        (Shape::Stairs, state) => way(state % 4) + state / 4 * UPSIDE_DOWN,
        (Shape::Torch, state @ 1..) => 1 + way(state - 1),
        (Shape::Pillar, state @ 1..) => 3 - state,
        (_, state) => state,
    })
}
