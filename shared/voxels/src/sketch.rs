//! A chunk in the making, painted a run of a column at a time.

use crate::grid::{Mask, SIDE};
use crate::{Block, Chunk};
use std::ops::Range;

/// Binary digits of a palette entry. Generated chunks hold some dozens of kinds at most.
const DIGITS: usize = 8;

pub(crate) struct Sketch {
    floor: i32,
    palette: Vec<Block>,
    /// For each [key], the entry of the block that last had it.
    entries: [u8; 256],
    /// For each column, its word of each plane, so that one wide operation paints them all.
    columns: [[u16; DIGITS]; 256],
}

/// For each entry, a word of ones for each of its set digits.
static SPREAD: [[u16; DIGITS]; 1 << DIGITS] = {
    let mut table = [[0; DIGITS]; 1 << DIGITS];
    let mut index = 0;
    while index < DIGITS << DIGITS {
        let (entry, digit) = (index / DIGITS, index % DIGITS);
        table[entry][digit] = (entry as u16 >> digit & 1).wrapping_neg();
        index += 1;
    }
    table
};

impl Sketch {
    /// All one block, with its lowest at this height.
    pub(crate) fn new(floor: i32, block: Block) -> Self {
        let mut palette = Vec::with_capacity(32);
        palette.push(block);
        Self {
            floor,
            palette,
            entries: [0; 256],
            columns: [[0; DIGITS]; 256],
        }
    }

    /// The bits of a column that are in a range of heights.
    #[inline]
    pub(crate) fn bits(&self, heights: Range<i32>) -> u16 {
        let below = |height: i32| (1_u32 << (height - self.floor).clamp(0, SIDE)) - 1;
        (below(heights.end) & !below(heights.start)) as u16
    }

    #[inline]
    pub(crate) fn put(&mut self, column: usize, heights: Range<i32>, block: Block) {
        self.paint(column, self.bits(heights), block);
    }

    #[inline]
    pub(crate) fn paint(&mut self, column: usize, bits: u16, block: Block) {
        if bits != 0 {
            let digits = &SPREAD[self.entry(block) % SPREAD.len()];
            for (word, digit) in self.columns[column].iter_mut().zip(digits) {
                *word = *word & !bits | digit & bits;
            }
        }
    }

    /// The bits of a column that hold a block.
    #[inline]
    pub(crate) fn holding(&self, column: usize, block: Block) -> u16 {
        self.find(block).map_or(0, |entry| {
            let words = self.columns[column]
                .iter()
                .zip(&SPREAD[entry % SPREAD.len()]);
            !words.fold(0, |differing, (word, digit)| differing | word ^ digit)
        })
    }

    #[inline]
    fn find(&self, block: Block) -> Option<usize> {
        let likely = usize::from(self.entries[key(block)]);
        match self.palette[likely] == block {
            true => Some(likely),
            false => self.palette.iter().position(|known| *known == block),
        }
    }

    #[inline]
    fn entry(&mut self, block: Block) -> usize {
        self.find(block).unwrap_or_else(|| {
            self.entries[key(block)] = self.palette.len() as u8;
            self.palette.push(block);
            self.palette.len() - 1
        })
    }

    pub(crate) fn finish(&self) -> Chunk {
        let first = self.columns[0];
        let is_even = first.iter().all(|word| matches!(*word, 0 | u16::MAX));
        if is_even && self.columns.iter().all(|column| *column == first) {
            let entry = first
                .iter()
                .rev()
                .fold(0, |entry, word| entry << 1 | usize::from(word & 1));
            return Chunk::filled(self.palette[entry]);
        }
        let palette = &self.palette[..self.palette.len().min(SPREAD.len())];
        let digits = palette.len().next_power_of_two().ilog2() as usize;
        let plane =
            |digit: usize| -> Mask { std::array::from_fn(|column| self.columns[column][digit]) };
        Chunk::from_planes(palette.to_vec(), (0..digits).map(plane).collect())
    }
}

/// A byte that few of one chunk's blocks share.
#[inline]
fn key(block: Block) -> usize {
    usize::from((block.bits() >> 4) as u8 ^ block.state() << 4)
}
