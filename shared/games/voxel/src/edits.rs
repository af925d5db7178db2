//! The edits of one tract, by chunk, and their packed form.

use crate::grid::{Tract, is_storey};
use glam::IVec3;
use parlor_voxels::{Block, TOP, chunk_of, index_of, position_of};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const BLOCKS_IN_CHUNK: u32 = 4096;
const CHUNKS_ALONG: i32 = Tract::SIDE / 16;

/// For each chunk that has any, its edits in the order of their indices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edits(BTreeMap<[i32; 3], Vec<(u16, Block)>>);

/// Blocks passed over since the last run, the run's length, and its block.
type Run = (u16, u16, Block);

/// Each chunk by its x and z within the tract and its y, with its runs.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Packed(Vec<(u8, i8, Vec<Run>)>);

impl Edits {
    pub(crate) fn get(&self, at: IVec3) -> Option<Block> {
        let edits = self.of_chunk(chunk_of(at));
        let found = edits.binary_search_by_key(&index_of(at), |(index, _)| *index);
        found.ok().map(|position| edits[position].1)
    }

    pub(crate) fn of_chunk(&self, chunk: IVec3) -> &[(u16, Block)] {
        self.0.get(&chunk.to_array()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = IVec3> {
        self.0.keys().copied().map(IVec3::from)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (IVec3, Block)> {
        self.0.iter().flat_map(|(chunk, edits)| {
            let placed =
                |(index, block): &(u16, Block)| (position_of((*chunk).into(), *index), *block);
            edits.iter().map(placed)
        })
    }

    /// Those that are straight above a block.
    pub(crate) fn above(&self, at: IVec3) -> impl Iterator<Item = Block> {
        let (chunk, foot) = (chunk_of(at), index_of(at) & !15);
        (chunk.y..TOP / 16).flat_map(move |storey| {
            let edits = self.of_chunk(chunk.with_y(storey));
            let first = if storey == chunk.y {
                index_of(at) + 1
            } else {
                foot
            };
            let rest = &edits[edits.partition_point(|(index, _)| *index < first)..];
            rest.iter()
                .take_while(move |(index, _)| *index < foot + 16)
                .map(|(_, block)| *block)
        })
    }

    pub(crate) fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// With no block, the terrain's own shows again.
    pub(crate) fn set(&mut self, at: IVec3, block: Option<Block>) {
        let chunk = chunk_of(at).to_array();
        let edits = self.0.entry(chunk).or_default();
        put(edits, index_of(at), block);
        if edits.is_empty() {
            self.0.remove(&chunk);
        }
    }

    pub(crate) fn pack(&self) -> Packed {
        let chunks = self.0.iter().map(|([x, y, z], edits)| {
            let (mut runs, mut end) = (Vec::<Run>::new(), 0);
            for &(index, block) in edits {
                match runs.last_mut() {
                    Some((_, length, last)) if index == end && *last == block => *length += 1,
                    _ => runs.push((index - end, 1, block)),
                }
                end = index + 1;
            }
            let column = x.rem_euclid(CHUNKS_ALONG) + z.rem_euclid(CHUNKS_ALONG) * CHUNKS_ALONG;
            (column as u8, *y as i8, runs)
        });
        Packed(chunks.collect())
    }

    pub(crate) fn unpack(tract: Tract, packed: Packed) -> Result<Self, String> {
        let mut chunks = BTreeMap::new();
        for (column, y, runs) in packed.0 {
            let (column, y) = (i32::from(column), i32::from(y));
            if column >= CHUNKS_ALONG.pow(2) || !is_storey(y) {
                return Err("a chunk lies outside its part of the world".to_owned());
            }
            let (mut edits, mut end) = (Vec::new(), 0);
            for (gap, length, block) in runs {
                let start = end + u32::from(gap);
                end = start + u32::from(length);
                if end > BLOCKS_IN_CHUNK {
                    return Err("a run of blocks goes past its chunk's end".to_owned());
                }
                edits.extend((start..end).map(|index| (index as u16, block)));
            }
            let inner = IVec3::new(column % CHUNKS_ALONG, y, column / CHUNKS_ALONG);
            let chunk = chunk_of(tract.first()) + inner;
            if chunks.insert(chunk.to_array(), edits).is_some() {
                return Err("a chunk comes twice".to_owned());
            }
        }
        Ok(Self(chunks))
    }
}

/// Sets or removes one of a chunk's edits, and keeps them in order.
pub(crate) fn put(edits: &mut Vec<(u16, Block)>, index: u16, block: Option<Block>) {
    match (edits.binary_search_by_key(&index, |edit| edit.0), block) {
        (Ok(position), Some(block)) => edits[position].1 = block,
        (Ok(position), None) => drop(edits.remove(position)),
        (Err(position), Some(block)) => edits.insert(position, (index, block)),
        (Err(_), None) => {}
    }
}
