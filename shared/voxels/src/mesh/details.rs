//! The faces of blocks that are not cubes, one block at a time.

use super::merge::occupied;
use super::shading::{SPANS, Shading};
use super::{Coat, Mesher};
use crate::around::STEPS;
use crate::block::bounds;
use crate::fittings::turned;
use crate::grid::{Mask, index_of, ones, position_of};
use crate::light::cell_of;
use crate::{Block, Bounds, Shape};
use glam::IVec3;
use parlor_scene::{Facing, Quad};

/// How deep a fluid stands in its block when none is above it, in sixteenths.
pub(super) fn depth(block: Block) -> u8 {
    [14, 12, 10, 8, 6, 4, 3, 2, 14][usize::from(block.flow())]
}

fn each_position(mask: &Mask, mut visit: impl FnMut(IVec3)) {
    for (quarter, words) in mask.chunks_exact(64).enumerate() {
        for column in ones(occupied(words)) {
            for height in ones(words[column]) {
                visit(position_of(
                    IVec3::ZERO,
                    ((quarter * 64 + column) * 16 + height) as u16,
                ));
            }
        }
    }
}

impl<S: Shading> Mesher<'_, S> {
    pub(super) fn details(&mut self, block: Block, mask: &Mask) {
        let (coat, shape) = (Coat::of(block), block.kind().shape);
        each_position(mask, |position| {
            if shape == Shape::Plant {
                return self.plant(coat, position);
            }
            for (index, part) in block.parts().iter().enumerate() {
                let coat = Coat {
                    part: index as u8,
                    ..coat
                };
                // A stair's step rests on its slab.
                let resting = (shape == Shape::Stairs && index == 1)
                    .then(|| 2 + usize::from(block.state() / 4));
                // A sheet with holes is seen from both sides, so its top is enough.
                let thin = shape == Shape::Sheet && coat.cover == parlor_scene::Cover::CutOut;
                for face in
                    (0..6).filter(|face| Some(*face) != resting && (!thin || *face == super::UP))
                {
                    self.part_face(coat, position, *part, face);
                }
            }
            if shape == Shape::Post {
                self.rails(coat, position);
            } else if shape == Shape::Wire {
                self.leads(coat, position);
            }
        });
    }

    fn plant(&mut self, coat: Coat, position: IVec3) {
        let start = (position * 16).to_array().map(|steps| steps as u8);
        let corners = self.shading.flat(cell_of(position));
        for facing in [Facing::Diagonal, Facing::CounterDiagonal] {
            let quad = Quad::new(start, [16, 16], facing, coat.cover, coat.block.tile(facing));
            self.quads.push(S::apply(quad, corners));
        }
    }

    fn rails(&mut self, coat: Coat, position: IVec3) {
        for towards in [0, 1, 4, 5] {
            let next = self.around.block(position + STEPS[towards]);
            if !next.is_opaque() && next.kind().shape != Shape::Post {
                continue;
            }
            let axis = towards / 2;
            for height in [5, 12] {
                let mut rail = bounds([7, height, 7], [9, height + 2, 9]);
                (rail.min[axis], rail.max[axis]) = [(0, 6), (10, 16)][towards % 2];
                for face in (0..6).filter(|face| face / 2 != axis) {
                    self.part_face(coat, position, rail, face);
                }
            }
        }
    }

    /// A wire runs to what takes it, also a step up or down.
    fn leads(&mut self, coat: Coat, position: IVec3) {
        let around = self.around;
        let is_wire = |at: IVec3| around.block(at).kind().shape == Shape::Wire;
        for (way, towards) in (0..).zip([0, 1, 4, 5]) {
            let next = position + STEPS[towards];
            let climbs = is_wire(next + IVec3::Y) && !around.block(position + IVec3::Y).is_opaque();
            let drops = is_wire(next - IVec3::Y) && !around.block(next).is_opaque();
            let level = (climbs || drops || around.block(next).takes_wire())
                .then_some(bounds([0, 0, 7], [5, 1, 9]));
            for lead in level
                .into_iter()
                .chain(climbs.then_some(bounds([0, 1, 7], [1, 16, 9])))
            {
                for face in [0, 1, 3, 4, 5] {
                    self.part_face(coat, position, turned(lead, way), face);
                }
            }
        }
    }

    /// The sides and the bottom of a fluid, where they may show.
    pub(super) fn fluid_sides(&mut self, block: Block, face: usize, mask: &Mask) {
        let around = self.around;
        let alike = |position: IVec3| {
            Some(around.block(position)).filter(|other| other.base() == block.base())
        };
        let surface = |position: IVec3| {
            alike(position).map_or(0, |fluid| {
                alike(position + IVec3::Y).map_or(depth(fluid), |_| 16)
            })
        };
        each_position(mask, |position| {
            let (low, high) = (surface(position + STEPS[face]), surface(position));
            if low < high {
                self.part_face(
                    Coat::of(block),
                    position,
                    bounds([0, low, 0], [16, high, 16]),
                    face,
                );
            }
        });
    }

    /// One face of a box in a block, unless the next block hides it.
    fn part_face(&mut self, coat: Coat, position: IVec3, part: Bounds, face: usize) {
        let (axis, facing) = (face / 2, Facing::ALL[face]);
        let (plane, outermost) = [(part.min[axis], 0), (part.max[axis] - 1, 15)][face % 2];
        let mut looks_into = position;
        if plane == outermost {
            looks_into += STEPS[face];
            let (held, index) = (self.around.at(looks_into >> 4), index_of(looks_into));
            if held.opaque()[usize::from(index >> 4)] >> (index & 15) & 1 == 1 {
                return;
            }
            // A box that runs on into a block like its own has no end there.
            let runs_on = part.max[axis] - part.min[axis] == 16 && coat.block.fluid().is_none();
            if runs_on && held.chunk.get(index) == coat.block {
                return;
            }
        }
        let mut start = part.min;
        start[axis] = plane;
        let start = [0, 1, 2].map(|axis| position[axis] as u8 * 16 + start[axis]);
        let size = SPANS[axis].map(|axis| u32::from(part.max[axis] - part.min[axis]));
        let tile = coat.block.part_tile(coat.part.into(), facing);
        let quad = Quad::new(start, size, facing, coat.cover, tile);
        self.quads.push(S::apply(
            quad,
            self.shading.corners(axis, cell_of(looks_into)),
        ));
    }
}
