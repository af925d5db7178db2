//! Greedy merging: faces of one kind become rectangles, as far as their light lets them.

use super::shading::{SPANS, STRIDES, Shading};
use super::{Coat, Mesher, is_empty};
use crate::grid::{Mask, ones};
use parlor_scene::{Facing, Quad};

impl<S: Shading> Mesher<'_, S> {
    /// Adds quads for these faces, and spoils the mask.
    pub(super) fn merge(&mut self, face: usize, faces: &mut Mask, coat: Coat) {
        if is_empty(faces) {
            return;
        }
        match face / 2 {
            0 => self.merge_across::<0>(face, faces, coat),
            1 => self.merge_across::<1>(face, transposed(faces), coat),
            _ => self.merge_across::<2>(face, faces, coat),
        }
    }

    /// A word's bits run along a quad's height, and its width is a number of words.
    fn merge_across<const AXIS: usize>(&mut self, face: usize, faces: &mut Mask, coat: Coat) {
        let (facing, positive) = (Facing::ALL[face], face % 2);
        let (tile, shading) = (coat.block.tile(facing), self.shading);
        let [across, along] = SPANS[AXIS];
        let word_step = if AXIS == 0 { 16 } else { 1 };
        // The cell that a face looks into is its neighbour's, but for one within its own block.
        let (inset, looks) = match (positive, coat.height) {
            (0, _) => (0, 0),
            (_, 16) => (15, 2),
            (_, height) => (height - 1, 1),
        };
        for quarter in 0..4 {
            for index in ones(occupied(&faces[quarter * 64..][..64])) {
                let index = quarter * 64 + index;
                let (layer, column) = match AXIS {
                    0 => (index % 16, index / 16),
                    _ => (index / 16, index % 16),
                };
                let first = (layer + looks) * STRIDES[AXIS]
                    + (column + 1) * STRIDES[across]
                    + STRIDES[along];
                let corners_at = |right: usize, row: usize| {
                    shading.corners(AXIS, first + right * STRIDES[across] + row * STRIDES[along])
                };
                let mut word = u32::from(faces[index]);
                while word != 0 {
                    let row = word.trailing_zeros() as usize;
                    let run = (word >> row).trailing_ones() as usize;
                    let corners = corners_at(0, row);
                    // A quad grows only the way in which its light does not change.
                    let may_rise = (corners[0] == corners[2]) & (corners[1] == corners[3]);
                    let may_widen = (corners[0] == corners[1]) & (corners[2] == corners[3]);
                    let (mut height, run) = (1, if may_rise { run } else { 1 });
                    while height < run && corners_at(0, row + height) == corners {
                        height += 1;
                    }
                    let bits = ((1 << height) - 1) << row;
                    word &= !bits;
                    let (mut width, room) = (1, if may_widen { 16 - column } else { 1 });
                    loop {
                        let next = &mut faces[(index + width * word_step) % 256];
                        let fits = (width < room) & (u32::from(*next) & bits == bits);
                        if !fits || (row..row + height).any(|row| corners_at(width, row) != corners)
                        {
                            break;
                        }
                        *next &= !bits as u16;
                        width += 1;
                    }
                    let mut start = [0; 3];
                    start[AXIS] = layer as u8 * 16 + inset;
                    (start[across], start[along]) = (column as u8 * 16, row as u8 * 16);
                    let size = [width as u32 * 16, height as u32 * 16];
                    let quad = Quad::new(start, size, facing, coat.cover, tile);
                    self.quads.push(S::apply(quad, corners));
                }
            }
        }
    }
}

/// A bit for each of 64 words that is not zero.
#[inline(always)]
pub(super) fn occupied(words: &[u16]) -> u64 {
    let flags: [u8; 64] = std::array::from_fn(|index| u8::from(words[index] != 0));
    let eights = flags.as_chunks().0.iter().enumerate();
    // The product gathers the lowest bit of each byte in the highest byte.
    let gather =
        |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    eights.fold(0, |all, (place, flags)| all | gather(flags) << (8 * place))
}

/// Swaps Y and Z: afterwards the word at `x + 16 * y` has a bit for each Z.
fn transposed(mask: &mut Mask) -> &mut Mask {
    swap_blocks::<8>(mask, 0x00ff);
    swap_blocks::<4>(mask, 0x0f0f);
    swap_blocks::<2>(mask, 0x3333);
    swap_blocks::<1>(mask, 0x5555);
    mask
}

#[inline(always)]
fn swap_blocks<const SIZE: usize>(mask: &mut Mask, lower: u16) {
    for rows in mask.chunks_exact_mut(32 * SIZE) {
        let (first, second) = rows.split_at_mut(16 * SIZE);
        for (one, other) in first.iter_mut().zip(second) {
            let differing = (*one >> SIZE ^ *other) & lower;
            *other ^= differing;
            *one ^= differing << SIZE;
        }
    }
}
