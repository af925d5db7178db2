//! A world's blocks as they are now: its terrain with its edits, generated as they are asked for.

use crate::grid::{BOTTOM, Mask, SIDE, STOREYS, chunk_of, index_of};
use crate::terrain::Site;
use crate::{Block, Chunk, Terrain};
use glam::{IVec2, IVec3, Vec3Swizzles};
use std::collections::BTreeMap;
use std::ops::Range;

/// The world's chunks, and one of bedrock below them and one of air above.
const SLOTS: usize = (STOREYS.end - STOREYS.start + 2) as usize;

/// Terrain and edits. What it answers never depends on the order in which it was asked or told.
#[derive(Clone, Debug)]
pub struct Land {
    terrain: Terrain,
    /// By the chunk's X, Z and Y. Each list is sorted by index.
    edits: BTreeMap<[i32; 3], Vec<(u16, Block)>>,
    stacks: BTreeMap<[i32; 2], Box<Stack>>,
}

/// What has been generated of a column of chunks.
#[derive(Clone, Debug)]
struct Stack {
    site: Site,
    chunks: [Option<Box<Held>>; SLOTS],
    /// For each column of blocks, the height from which up the sky is seen.
    skyline: Option<[i16; 256]>,
}

/// A chunk, with what its neighbours' light and faces ask of it.
#[derive(Clone, Debug)]
pub(crate) struct Held {
    pub(crate) chunk: Chunk,
    /// Absent where the chunk is uniform.
    opaque: Option<Box<Mask>>,
}

impl Held {
    pub(crate) fn new(chunk: Chunk) -> Self {
        let mixed = chunk.uniform().is_none();
        let opaque = mixed.then(|| Box::new(chunk.mask(Block::is_opaque)));
        Self { chunk, opaque }
    }

    pub(crate) fn opaque(&self) -> &Mask {
        match &self.opaque {
            Some(mask) => mask,
            None if self.chunk.palette()[0].is_opaque() => &[u16::MAX; 256],
            None => &[0; 256],
        }
    }

    fn set(&mut self, index: u16, block: Block) {
        let mut opaque = *self.opaque();
        let (word, bit) = (&mut opaque[usize::from(index >> 4)], index & 15);
        *word = *word & !(1 << bit) | u16::from(block.is_opaque()) << bit;
        self.chunk.set(index, block);
        self.opaque = Some(Box::new(opaque));
    }

    fn bytes(&self) -> usize {
        self.chunk.bytes() + size_of::<usize>() + self.opaque.as_deref().map_or(0, size_of_val)
    }
}

fn key(chunk: IVec3) -> [i32; 3] {
    [chunk.x, chunk.z, chunk.y]
}

fn slot(storey: i32) -> usize {
    (storey.clamp(STOREYS.start - 1, STOREYS.end) - STOREYS.start + 1) as usize
}

impl Land {
    /// A world with no edits.
    pub fn new(terrain: Terrain) -> Self {
        Self {
            terrain,
            edits: BTreeMap::new(),
            stacks: BTreeMap::new(),
        }
    }

    /// Its generator.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The block at a position.
    pub fn block(&mut self, position: IVec3) -> Block {
        self.chunk(chunk_of(position)).get(index_of(position))
    }

    /// A chunk, with its edits.
    pub fn chunk(&mut self, chunk: IVec3) -> &Chunk {
        &self.hold(chunk).chunk
    }

    /// Adds an edit. One above or below the world is ignored.
    pub fn set(&mut self, position: IVec3, block: Block) {
        let (chunk, index) = (chunk_of(position), index_of(position));
        if !STOREYS.contains(&chunk.y) {
            return;
        }
        let edits = self.edits.entry(key(chunk)).or_default();
        match edits.binary_search_by_key(&index, |edit| edit.0) {
            Ok(place) => edits[place].1 = block,
            Err(place) => edits.insert(place, (index, block)),
        }
        if let Some(stack) = self.stacks.get_mut(&[chunk.x, chunk.z]) {
            stack.skyline = None;
            if let Some(held) = &mut stack.chunks[slot(chunk.y)] {
                held.set(index, block);
            }
        }
    }

    /// Replaces all of a chunk's edits. Of two for one block, the later holds.
    pub fn set_edits(&mut self, chunk: IVec3, edits: &[(u16, Block)]) {
        let mut edits: Vec<_> = edits.iter().rev().copied().collect();
        edits.sort_by_key(|edit| edit.0);
        edits.dedup_by_key(|edit| edit.0);
        let known = self.edits.get(&key(chunk)).map_or(&[][..], Vec::as_slice);
        if known == edits || !STOREYS.contains(&chunk.y) {
            return;
        }
        match edits.is_empty() {
            true => self.edits.remove(&key(chunk)),
            false => self.edits.insert(key(chunk), edits),
        };
        if let Some(stack) = self.stacks.get_mut(&[chunk.x, chunk.z]) {
            (stack.skyline, stack.chunks[slot(chunk.y)]) = (None, None);
        }
    }

    /// The height from which up the sky is seen, at a block's X and Z. Leaves and fluids hide the
    /// sky, and glass and plants do not.
    pub fn height(&mut self, at: IVec2) -> i32 {
        let within: IVec2 = at & 15;
        self.skyline(at >> 4)[(within.x + within.y * SIDE) as usize].into()
    }

    /// The heights of the chunks of a column that may hold anything but air.
    pub fn span(&mut self, column: IVec2) -> Range<i32> {
        let generated = (self.stack(column).site.top() + SIDE - 1) >> 4;
        let all = [column.x, column.y, STOREYS.start]..[column.x, column.y, STOREYS.end];
        let edited = self.edits.range(all).next_back().map(|(key, _)| key[2] + 1);
        STOREYS.start..generated.max(edited.unwrap_or(generated))
    }

    /// Forgets what was generated in the columns of chunks that fail a test. Their edits stay.
    pub fn retain(&mut self, mut keep: impl FnMut(IVec2) -> bool) {
        self.stacks.retain(|column, _| keep((*column).into()));
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let stack = |stack: &Stack| {
            let chunks = stack.chunks.iter().flatten().map(|held| held.bytes());
            size_of::<Stack>() + stack.site.bytes() + chunks.sum::<usize>()
        };
        let edits = self.edits.values().map(|edits| size_of_val(&edits[..]));
        self.stacks
            .values()
            .map(|held| stack(held))
            .chain(edits)
            .sum()
    }

    fn stack(&mut self, column: IVec2) -> &mut Stack {
        let terrain = &self.terrain;
        self.stacks
            .entry(column.into())
            .or_insert_with(|| Stack::new(terrain, column))
    }

    fn hold(&mut self, chunk: IVec3) -> &Held {
        let stack = self.stacks.entry([chunk.x, chunk.z]);
        let stack = stack.or_insert_with(|| Stack::new(&self.terrain, chunk.xz()));
        stack.chunks[slot(chunk.y)].get_or_insert_with(|| {
            let mut blocks = stack.site.chunk(chunk.y);
            for (index, block) in self.edits.get(&key(chunk)).into_iter().flatten() {
                blocks.set(*index, *block);
            }
            Box::new(Held::new(blocks))
        })
    }

    fn skyline(&mut self, column: IVec2) -> &[i16; 256] {
        let mut skyline = [BOTTOM as i16; 256];
        if self.stack(column).skyline.is_none() {
            for storey in self.span(column).rev() {
                let chunk = self.chunk(IVec3::new(column.x, storey, column.y));
                for (height, word) in skyline.iter_mut().zip(chunk.mask(Block::casts_shade)) {
                    if word != 0 {
                        *height = (*height).max((storey * SIDE) as i16 + word.ilog2() as i16 + 1);
                    }
                }
                if !skyline.contains(&(BOTTOM as i16)) {
                    break;
                }
            }
        }
        self.stack(column).skyline.get_or_insert(skyline)
    }
}

impl Stack {
    fn new(terrain: &Terrain, column: IVec2) -> Box<Self> {
        Box::new(Self {
            site: terrain.site(column),
            chunks: Default::default(),
            skyline: None,
        })
    }
}
