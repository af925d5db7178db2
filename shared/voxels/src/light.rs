//! The sky's light and the blocks' own, which fall by one for each block that they travel.
//!
//! A chunk's light is a function of the blocks within fifteen of it, so it is never stored and never
//! stale. It is flooded a level at a time, with a word of bits for each column of 48 blocks.

use crate::around::Around;
use crate::grid::{Mask, SIDE, ones};
use glam::IVec3;
use std::ops::Range;

/// The brightest light.
const FULL: usize = 15;
/// Blocks across three chunks.
const WIDE: usize = 48;
/// Blocks across a chunk and its border.
pub(crate) const PADDED: usize = 18;
/// Where the chunk and its border lie among three chunks.
const INNER: Range<usize> = 15..33;
const INNER_BITS: u64 = (1 << PADDED) - 1;

/// Marks a cell that is not opaque. In a sum of cells these bits count them, modulo four.
pub(crate) const OPEN: u32 = 1 << 30;
/// Where a cell keeps the sky's light, and its red, green and blue. Four cells add without carries.
const SHIFTS: [u32; 4] = [0, 16, 8, 24];

/// A bit for each block of 27 chunks, by Z and then X.
type Field = [[u64; WIDE]; WIDE];

/// The light in one block, from 0 to 15.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Light {
    /// How much of the sky reaches it.
    pub sky: u8,
    /// Red, green and blue from glowing blocks.
    pub colour: [u8; 3],
}

/// The light of a chunk and of the blocks that touch it.
pub struct Lighting {
    /// Y counts fastest, then X, then Z. An opaque block's is zero.
    pub(crate) cells: Box<[u32; PADDED * PADDED * PADDED]>,
}

/// Blocks of one kind that glow, in one chunk.
struct Glow {
    levels: [u8; 3],
    /// The chunk's lowest corner among the 27.
    corner: [usize; 3],
    mask: Mask,
}

impl Lighting {
    /// The light at a position in its chunk. Only the position's place within a chunk counts.
    pub fn at(&self, position: IVec3) -> Light {
        let cell = self.cells[cell_of(position & 15)];
        let [sky, colour @ ..] = SHIFTS.map(|shift| (cell >> shift & 15) as u8);
        Light { sky, colour }
    }

    /// `floor` is the height of the middle chunk's lowest block.
    pub(crate) fn new(around: &Around, skylines: [&[i16; 256]; 9], floor: i32) -> Self {
        let (mut open, mut lit) = ([[0; WIDE]; WIDE], [[0; WIDE]; WIDE]);
        for (column, (chunks, skyline)) in around.0.iter().zip(skylines).enumerate() {
            let [low, middle, high] = chunks.map(|held| held.opaque());
            for index in 0..256 {
                let (x, z) = (column % 3 * 16 + index % 16, column / 3 * 16 + index / 16);
                open[z][x] = u64::from(!low[index])
                    | u64::from(!middle[index]) << 16
                    | u64::from(!high[index]) << 32;
                let shaded = (i32::from(skyline[index]) - floor + SIDE).clamp(0, WIDE as i32);
                lit[z][x] = ((1 << WIDE) - 1) >> shaded << shaded;
            }
        }
        let mut lighting = Self {
            cells: Box::new([0; _]),
        };
        let mut shaded = 0;
        for (index, cells) in lighting.cells.chunks_exact_mut(PADDED).enumerate() {
            let (x, z) = (INNER.start + index % PADDED, INNER.start + index / PADDED);
            let [open, sky] =
                [open[z][x], lit[z][x]].map(|word| (word >> INNER.start & INNER_BITS) as u32);
            shaded |= open & !sky;
            for (height, cell) in cells.iter_mut().enumerate() {
                let part = |word: u32, value: u32| if word & 1 << height != 0 { value } else { 0 };
                *cell = part(open, OPEN) | part(sky, FULL as u32);
            }
        }
        if shaded != 0 && lit.as_flattened().iter().any(|word| *word != 0) {
            lighting.flood(&open, &mut lit, FULL - 1, SHIFTS[0], |_, _| {});
        }
        let glows = glows(around);
        for channel in 0..3 {
            let Some(brightest) = glows.iter().map(|glow| glow.levels[channel]).max() else {
                break;
            };
            let kindle = |level: usize, field: &mut Field| {
                for glow in glows
                    .iter()
                    .filter(|glow| usize::from(glow.levels[channel]) == level)
                {
                    let [x, y, z] = glow.corner;
                    for (row, words) in field[z..].iter_mut().zip(glow.mask.chunks_exact(16)) {
                        for (column, word) in row[x..].iter_mut().zip(words) {
                            *column |= u64::from(*word) << y;
                        }
                    }
                }
            };
            lit.as_flattened_mut().fill(0);
            lighting.flood(
                &open,
                &mut lit,
                brightest.into(),
                SHIFTS[channel + 1],
                kindle,
            );
        }
        lighting
    }

    /// Spreads what is `lit` above `brightest` down to level 1. `kindle` adds each level's sources.
    fn flood(
        &mut self,
        open: &Field,
        lit: &mut Field,
        brightest: usize,
        shift: u32,
        kindle: impl Fn(usize, &mut Field),
    ) {
        let (mut before, mut after) = (lit, &mut [[0; WIDE]; WIDE]);
        for level in (1..=brightest).rev() {
            // Light of this level that is farther out dies before it arrives.
            let near = INNER.start + 1 - level..INNER.end - 1 + level;
            for z in near.clone() {
                let row =
                    |z: usize, step: usize| &before[z][near.start + step - 1..near.end + step - 1];
                let (west, here, east) = (row(z, 0), row(z, 1), row(z, 2));
                let (north, south, open) = (row(z - 1, 1), row(z + 1, 1), &open[z][near.clone()]);
                for (x, word) in after[z][near.clone()].iter_mut().enumerate() {
                    let beside = west[x] | east[x] | north[x] | south[x];
                    *word = here[x] | (here[x] << 1 | here[x] >> 1 | beside) & open[x];
                }
            }
            kindle(level, after);
            for (z, cells) in INNER.zip(self.cells.chunks_exact_mut(PADDED * PADDED)) {
                let reached = |x: usize| {
                    (after[z][x] & !before[z][x] & open[z][x]) >> INNER.start & INNER_BITS
                };
                if INNER.fold(0, |any, x| any | reached(x)) == 0 {
                    continue;
                }
                for (x, cells) in INNER.zip(cells.chunks_exact_mut(PADDED)) {
                    ones(reached(x)).for_each(|y| cells[y] |= (level as u32) << shift);
                }
            }
            std::mem::swap(&mut before, &mut after);
        }
    }
}

/// The number of a cell, from its position counted from the chunk's lowest corner.
pub(crate) fn cell_of(position: IVec3) -> usize {
    let (padded, side) = (position + 1, PADDED as i32);
    (padded.y + side * (padded.x + side * padded.z)) as usize
}

fn glows(around: &Around) -> Vec<Glow> {
    let mut glows = Vec::new();
    for (index, held) in around.0.as_flattened().iter().enumerate() {
        let corner = [index / 3 % 3, index % 3, index / 9].map(|chunks| chunks * 16);
        for (entry, block) in held.chunk.palette().iter().enumerate() {
            let levels = block.kind().glow;
            if levels != [0; 3] {
                glows.push(Glow {
                    levels,
                    corner,
                    mask: held.chunk.entry_mask(entry),
                });
            }
        }
    }
    glows
}
