//! What trees and buildings are drawn on: a column of chunks, or a coarse picture of many.

use crate::Block;
use glam::{IVec2, IVec3};
use std::ops::Range;

/// A square of the world, from its bottom to its top. What is drawn outside it is dropped.
pub(crate) trait Canvas {
    /// Its lowest X and Z, and the length of its side.
    fn square(&self) -> (IVec2, i32);

    /// Fills an upright run of blocks, whatever was there.
    fn put(&mut self, at: IVec2, heights: Range<i32>, block: Block);

    /// Fills the air in an upright run of blocks.
    fn grow(&mut self, at: IVec2, heights: Range<i32>, block: Block);

    /// Fills an upright run that is too thin to be seen from far away.
    fn stem(&mut self, at: IVec2, heights: Range<i32>, block: Block) {
        self.put(at, heights, block);
    }

    /// Whether any of it is within `reach` of a place.
    fn is_near(&self, at: IVec2, reach: i32) -> bool {
        let (corner, side) = self.square();
        (at + reach).cmpge(corner).all() && (at - reach).cmplt(corner + side).all()
    }

    /// Fills a box, given any two opposite corners, both of which are in it.
    fn fill(&mut self, one: IVec3, other: IVec3, block: Block) {
        let (low, high, (corner, side)) = (one.min(other), one.max(other), self.square());
        for z in low.z.max(corner.y)..(high.z + 1).min(corner.y + side) {
            for x in low.x.max(corner.x)..(high.x + 1).min(corner.x + side) {
                self.put(IVec2::new(x, z), low.y..high.y + 1, block);
            }
        }
    }
}
