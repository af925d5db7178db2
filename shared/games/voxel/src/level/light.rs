//! Whether a block is lit, found by looking outwards from it. Nothing is kept.

use super::Level;
use crate::grid::{Realm, Tract, WAYS};
use glam::{IVec3, Vec3Swizzles};
use parlor_voxels::Block;

/// The brightest light. It falls by one for each block that it travels.
const FULL: u8 = 15;

impl Level {
    /// Whether nothing shades a block from above.
    pub(crate) fn sees_sky(&self, at: IVec3) -> bool {
        if Realm::of(at.y) == Realm::Under {
            return false;
        }
        let ground = self.land(Realm::Surface).height(at.xz());
        let edits = self.tract(Tract::of(at));
        (at.y + 1..ground).all(|y| !self.block(at.with_y(y)).casts_shade())
            && !edits.is_some_and(|edits| edits.above(at).any(Block::casts_shade))
    }

    /// Whether a block has this much light, from lamps or else from the sky `by_day`.
    pub(crate) fn is_lit(&self, at: IVec3, least: u8, by_day: bool) -> bool {
        let reach = i32::from(FULL - least.clamp(1, FULL));
        let side = 2 * reach + 1;
        let mut seen = vec![false; side.pow(3) as usize];
        let (mut front, mut next) = (vec![at], Vec::new());
        for steps in 0..=reach {
            for cell in front.drain(..) {
                let within = cell - at + reach;
                let index = within.x + side * (within.y + side * within.z);
                if std::mem::replace(&mut seen[index as usize], true) {
                    continue;
                }
                let block = self.block(cell);
                let glow = block.kind().glow.into_iter().fold(0, u8::max);
                let is_open = !block.is_opaque();
                if glow >= least + steps as u8 || (by_day && is_open && self.sees_sky(cell)) {
                    return true;
                }
                next.extend(WAYS.iter().filter(|_| is_open).map(|way| cell + *way));
            }
            std::mem::swap(&mut front, &mut next);
        }
        false
    }
}
