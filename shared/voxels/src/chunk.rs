//! A cube of sixteen blocks, kept as a palette and a plane of bits for each binary digit of it.
//!
//! So a chunk of one block has no planes, and the place of every block of a kind comes from a few
//! wide operations.

use crate::Block;
use crate::grid::{Mask, VOLUME};

/// The blocks of a chunk, by their [index](crate::index_of).
#[derive(Clone, Debug)]
pub struct Chunk {
    palette: Vec<Block>,
    planes: Vec<Mask>,
}

impl Chunk {
    /// A chunk that is all one block.
    pub fn filled(block: Block) -> Self {
        Self::from_planes(vec![block], Vec::new())
    }

    pub(crate) fn from_planes(palette: Vec<Block>, planes: Vec<Mask>) -> Self {
        Self { palette, planes }
    }

    /// The block that fills it, if it was made so and has not been changed.
    pub fn uniform(&self) -> Option<Block> {
        self.planes.is_empty().then(|| self.palette[0])
    }

    /// One block.
    #[inline]
    pub fn get(&self, index: u16) -> Block {
        let (column, height) = (usize::from(index >> 4 & 255), index & 15);
        let digit = |entry, plane: &Mask| entry << 1 | usize::from(plane[column] >> height & 1);
        self.palette[self.planes.iter().rev().fold(0, digit)]
    }

    /// Every block, by index.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        (0..VOLUME as u16).map(|index| self.get(index))
    }

    /// Changes one block.
    pub fn set(&mut self, index: u16, block: Block) {
        let known = self.palette.iter().position(|known| *known == block);
        let entry = known.unwrap_or_else(|| self.admit(block));
        let (column, height) = (usize::from(index >> 4 & 255), index & 15);
        for (digit, plane) in self.planes.iter_mut().enumerate() {
            let bit = (entry >> digit & 1) as u16;
            plane[column] = plane[column] & !(1 << height) | bit << height;
        }
    }

    /// Finds a block a place in the palette. One that is out of use is taken before a plane is added.
    fn admit(&mut self, block: Block) -> usize {
        let length = self.palette.len();
        if length == 1 << self.planes.len() {
            if let Some(unused) = (0..length).find(|entry| self.entry_mask(*entry) == [0; 256]) {
                self.palette[unused] = block;
                return unused;
            }
            self.planes.reserve_exact(1);
            self.planes.push([0; 256]);
        }
        self.palette.push(block);
        length
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.palette.capacity() * size_of::<Block>()
            + self.planes.capacity() * size_of::<Mask>()
    }

    /// Every block that it holds, and perhaps some that it once held.
    pub(crate) fn palette(&self) -> &[Block] {
        &self.palette
    }

    /// Where one entry of the palette is.
    pub(crate) fn entry_mask(&self, entry: usize) -> Mask {
        let mut mask = [u16::MAX; 256];
        for (digit, plane) in self.planes.iter().enumerate() {
            let flip = ((entry >> digit & 1) as u16).wrapping_sub(1);
            for (word, bits) in mask.iter_mut().zip(plane) {
                *word &= bits ^ flip;
            }
        }
        mask
    }

    /// Where the blocks that pass a test are.
    pub(crate) fn mask(&self, test: impl Fn(Block) -> bool) -> Mask {
        // Whichever are fewer are looked for: those that pass, or those that fail.
        let passing = self.palette.iter().filter(|block| test(**block)).count();
        let inverted = passing * 2 > self.palette.len();
        let mut mask = [if inverted { u16::MAX } else { 0 }; 256];
        for (entry, block) in self.palette.iter().enumerate() {
            if test(*block) != inverted {
                for (word, bits) in mask.iter_mut().zip(&self.entry_mask(entry)) {
                    *word ^= bits;
                }
            }
        }
        mask
    }
}

impl PartialEq for Chunk {
    fn eq(&self, other: &Self) -> bool {
        self.blocks().eq(other.blocks())
    }
}
