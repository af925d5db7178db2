//! Where blocks are: the world's height, and its division into chunks.

use glam::IVec3;
use std::ops::Range;

/// Blocks along a chunk's side.
pub const SIDE: i32 = 16;
/// Blocks in a chunk.
pub const VOLUME: usize = 4096;
/// The height of the lowest block. All below it is bedrock.
pub const BOTTOM: i32 = -64;
/// The height just above the highest block. All from here up is air.
pub const TOP: i32 = 256;
/// The height just above the underworld's roof of bedrock.
pub const ROOF: i32 = 0;
/// The height of the sea's surface: its highest water is the block below.
pub const SEA: i32 = 0;

/// The heights of the world's chunks.
pub(crate) const STOREYS: Range<i32> = BOTTOM / SIDE..TOP / SIDE;

/// A bit for each block of a chunk. A word is a column, at `x + 16 * z`, with its lowest block lowest.
pub(crate) type Mask = [u16; 256];

/// The chunk that holds a block.
pub fn chunk_of(position: IVec3) -> IVec3 {
    position >> 4
}

/// A block's number within its chunk, below [`VOLUME`]. Y counts fastest, then X, then Z.
pub fn index_of(position: IVec3) -> u16 {
    let within: IVec3 = position & 15;
    (within.y | within.x << 4 | within.z << 8) as u16
}

/// The block that has this number in this chunk.
pub fn position_of(chunk: IVec3, index: u16) -> IVec3 {
    let index = i32::from(index);
    chunk * SIDE + (IVec3::new(index >> 4, index, index >> 8) & 15)
}

/// The places of a word's set bits, lowest first.
pub(crate) fn ones(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut word = word.into();
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}
