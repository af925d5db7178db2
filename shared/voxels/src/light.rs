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

/// Cells that are started at once. It divides [`PADDED`].
const RUN: usize = 3;
/// Such a run before any light has spread, by its open bits and then those that see the sky.
static UNDER_SKY: [[u32; RUN]; 1 << (2 * RUN)] = {
    let mut table = [[0; RUN]; 1 << (2 * RUN)];
    let mut index = 0;
    while index < table.len() * RUN {
        let (bits, cell) = ((index / RUN) as u32, index % RUN);
        table[bits as usize][cell] =
            (bits >> cell & 1) * OPEN + (bits >> (RUN + cell) & 1) * FULL as u32;
        index += 1;
    }
    table
};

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
    /// The X and Z that they lie within.
    area: Area,
    /// The fewest steps from any of them to the middle chunk's border, or fewer.
    gap: usize,
}

/// Ranges of X and of Z among the 27 chunks.
type Area = [Range<usize>; 2];

/// What one flood spreads.
struct Sources<'a> {
    channel: usize,
    /// The level of the first blocks that it lights.
    brightest: usize,
    /// All that is lit from the start is within this.
    area: Area,
    glows: &'a [Glow],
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
        let lowest = floor - SIDE;
        let (mut open, mut lit) = ([[0; WIDE]; WIDE], [[0; WIDE]; WIDE]);
        for (column, (chunks, skyline)) in around.0.iter().zip(skylines).enumerate() {
            let [low, middle, high] = chunks.map(|held| held.opaque().as_chunks::<16>().0);
            for (row, skyline) in skyline.as_chunks::<16>().0.iter().enumerate() {
                let (x, z) = (column % 3 * 16, column / 3 * 16 + row);
                let (low, middle, high) = (&low[row], &middle[row], &high[row]);
                for (index, word) in open[z][x..x + 16].iter_mut().enumerate() {
                    *word = u64::from(!low[index])
                        | u64::from(!middle[index]) << 16
                        | u64::from(!high[index]) << 32;
                }
                for (word, height) in lit[z][x..x + 16].iter_mut().zip(skyline) {
                    let shaded = i32::from(*height)
                        .wrapping_sub(lowest)
                        .clamp(0, WIDE as i32);
                    *word = u64::MAX << shaded & ((1 << WIDE) - 1);
                }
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
            for (step, cells) in cells.as_chunks_mut().0.iter_mut().enumerate() {
                let part = |word: u32| (word >> (RUN * step)) as usize % (1 << RUN);
                *cells = UNDER_SKY[part(open) | part(sky) << RUN];
            }
        }
        if shaded != 0 {
            let sky = Sources {
                channel: 0,
                brightest: FULL - 1,
                area: [0..WIDE, 0..WIDE],
                glows: &[],
            };
            lighting.flood(&open, &mut lit, sky);
        }
        let glows = glows(around);
        for channel in 1..4 {
            let shining = glows.iter().filter(|glow| glow.level(channel) > 0);
            let Some(brightest) = shining.clone().map(|glow| glow.level(channel)).max() else {
                continue;
            };
            let area = [0, 1].map(|axis| {
                let ranges = shining.clone().map(|glow| glow.area[axis].clone());
                ranges.fold(
                    Range {
                        start: WIDE,
                        end: 0,
                    },
                    |all, one| all.start.min(one.start)..all.end.max(one.end),
                )
            });
            lit.as_flattened_mut().fill(0);
            let sources = Sources {
                channel,
                brightest,
                area,
                glows: &glows,
            };
            lighting.flood(&open, &mut lit, sources);
        }
        lighting
    }

    /// Spreads what is `lit` already, and each glow from its own level, down to level 1.
    fn flood(&mut self, open: &Field, lit: &mut Field, sources: Sources) {
        let Sources {
            channel,
            brightest,
            area,
            glows,
        } = sources;
        let (mut before, mut after) = (lit, &mut [[0; WIDE]; WIDE]);
        for level in (1..=brightest).rev() {
            // Light has not come farther than this yet, or dies before it arrives from there.
            let [xs, zs] = area.clone().map(|range| {
                let start = range
                    .start
                    .saturating_sub(brightest - level)
                    .max(INNER.start + 1 - level);
                start
                    ..(range.end + brightest - level)
                        .min(INNER.end - 1 + level)
                        .max(start)
            });
            let mut gained = 0;
            for z in zs.clone() {
                let row = |z: usize, step: usize| &before[z][xs.start + step - 1..][..xs.len()];
                let (west, here, east) = (row(z, 0), row(z, 1), row(z, 2));
                let (north, south, open) = (row(z - 1, 1), row(z + 1, 1), &open[z][xs.clone()]);
                for (x, word) in after[z][xs.clone()].iter_mut().enumerate() {
                    let beside = west[x] | east[x] | north[x] | south[x];
                    *word = here[x] | (here[x] << 1 | here[x] >> 1 | beside) & open[x];
                    gained |= *word ^ here[x];
                }
            }
            let heights = (1 << (INNER.end - 1 + level)) - (1 << (INNER.start + 1 - level));
            let is_due = |glow: &Glow| (1..=level).contains(&glow.level(channel));
            if gained & heights == 0 && !glows.iter().any(is_due) {
                return;
            }
            for glow in glows.iter().filter(|glow| glow.level(channel) == level) {
                glow.kindle(after);
            }
            for z in zs.start.max(INNER.start)..zs.end.min(INNER.end) {
                let reached: [u64; PADDED] = std::array::from_fn(|x| {
                    let x = INNER.start + x;
                    (after[z][x] & !before[z][x] & open[z][x]) >> INNER.start & INNER_BITS
                });
                if reached.iter().fold(0, |any, word| any | word) != 0 {
                    let cells = &mut self.cells[(z - INNER.start) * PADDED * PADDED..];
                    for (word, cells) in reached.into_iter().zip(cells.chunks_exact_mut(PADDED)) {
                        ones(word).for_each(|y| cells[y] |= (level as u32) << SHIFTS[channel]);
                    }
                }
            }
            std::mem::swap(&mut before, &mut after);
        }
    }
}

impl Glow {
    /// One entry of a chunk's palette, if any is in the chunk.
    fn new(levels: [u8; 3], corner: [usize; 3], mask: Mask) -> Option<Self> {
        let (mut xs, mut ys, mut zs) = ([0; 16], 0, 0_u16);
        for (z, row) in mask.as_chunks::<16>().0.iter().enumerate() {
            xs = std::array::from_fn(|x| xs[x] | row[x]);
            let any = row.iter().fold(0, |any, word| any | word);
            (ys, zs) = (ys | any, zs | u16::from(any != 0) << z);
        }
        let xs = (0..16).fold(0, |bits, x| bits | u16::from(xs[x] != 0) << x);
        let range = |bits: u16, first: usize| {
            Some(first + bits.trailing_zeros() as usize..first + 1 + bits.checked_ilog2()? as usize)
        };
        let (xs, ys, zs) = (
            range(xs, corner[0])?,
            range(ys, corner[1])?,
            range(zs, corner[2])?,
        );
        let gap = |range: &Range<usize>| {
            (INNER.start + 1).saturating_sub(range.end)
                + (range.start + 1).saturating_sub(INNER.end)
        };
        Some(Self {
            levels,
            corner,
            mask,
            gap: gap(&xs) + gap(&ys) + gap(&zs),
            area: [xs, zs],
        })
    }

    /// Its level in a channel from 1 to 3, or zero if that is too faint to arrive.
    fn level(&self, channel: usize) -> usize {
        let level = usize::from(self.levels[channel - 1]);
        if level > self.gap { level } else { 0 }
    }

    fn kindle(&self, field: &mut Field) {
        let [x, y, z] = self.corner;
        for (row, words) in field[z..].iter_mut().zip(self.mask.chunks_exact(16)) {
            for (column, word) in row[x..].iter_mut().zip(words) {
                *column |= u64::from(*word) << y;
            }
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
                glows.extend(Glow::new(levels, corner, held.chunk.entry_mask(entry)));
            }
        }
    }
    glows
}
