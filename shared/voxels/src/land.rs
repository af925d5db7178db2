//! A world's blocks as they are now: its terrain with its edits, generated as they are asked for.

use crate::around::{Around, Held};
use crate::grid::{BOTTOM, SIDE, STOREYS, chunk_of, index_of};
use crate::terrain::Site;
use crate::{Block, Chunk, Terrain};
use glam::{IVec2, IVec3, Vec3Swizzles};
use std::collections::BTreeMap;
use std::ops::Range;

/// The world's chunks, and one of bedrock below them and one of air above.
const SLOTS: usize = (STOREYS.end - STOREYS.start + 2) as usize;

/// By the chunk's X, Z and Y. Each list is sorted by index.
type Edits = BTreeMap<[i32; 3], Vec<(u16, Block)>>;

/// Terrain and edits. What it answers never depends on the order in which it was asked or told.
#[derive(Clone, Debug)]
pub struct Land {
    terrain: Terrain,
    edits: Edits,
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

fn key(chunk: IVec3) -> [i32; 3] {
    [chunk.x, chunk.z, chunk.y]
}

fn columns_around(chunk: IVec3) -> [IVec2; 9] {
    std::array::from_fn(|index| chunk.xz() + IVec2::new(index as i32 % 3, index as i32 / 3) - 1)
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
        let generated = self.stack(column).site.surface().end;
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
            size_of::<Stack>() + chunks.sum::<usize>()
        };
        let edits = self.edits.values().map(|edits| size_of_val(&edits[..]));
        self.stacks
            .values()
            .map(|held| stack(held))
            .chain(edits)
            .sum()
    }

    /// The edits of the chunks in a square of columns.
    pub fn edits_within(
        &self,
        first: IVec2,
        side: i32,
    ) -> impl Iterator<Item = (IVec3, &[(u16, Block)])> {
        let row = move |x| {
            self.edits
                .range([x, first.y, STOREYS.start]..[x, first.y + side, STOREYS.start])
        };
        let edits = (first.x..first.x + side).flat_map(row);
        edits.map(|(&[x, z, y], edits)| (IVec3::new(x, y, z), &edits[..]))
    }

    /// A chunk and its neighbours.
    pub(crate) fn around(&mut self, chunk: IVec3) -> Around<'_> {
        for column in columns_around(chunk) {
            let stack = self.stacks.entry(column.into());
            let stack = stack.or_insert_with(|| Stack::new(&self.terrain, column, &self.edits));
            for storey in chunk.y - 1..=chunk.y + 1 {
                stack.hold(
                    &self.terrain,
                    IVec3::new(column.x, storey, column.y),
                    &self.edits,
                );
            }
        }
        self.held_around(chunk)
    }

    /// A chunk and its neighbours, with their columns' skylines.
    pub(crate) fn around_under_sky(&mut self, chunk: IVec3) -> (Around<'_>, [&[i16; 256]; 9]) {
        for column in columns_around(chunk) {
            self.skyline(column);
        }
        self.around(chunk);
        let skyline = |column: IVec2| self.stacks[&column.to_array()].skyline.as_ref();
        let skylines =
            columns_around(chunk).map(|column| skyline(column).expect("it was just found"));
        (self.held_around(chunk), skylines)
    }

    fn held_around(&self, chunk: IVec3) -> Around<'_> {
        Around(columns_around(chunk).map(|column| {
            let chunks = &self.stacks[&column.to_array()].chunks;
            [-1, 0, 1].map(|step| {
                chunks[slot(chunk.y + step)]
                    .as_deref()
                    .expect("it was just made")
            })
        }))
    }

    fn stack(&mut self, column: IVec2) -> &mut Stack {
        self.stacks
            .entry(column.into())
            .or_insert_with(|| Stack::new(&self.terrain, column, &self.edits))
    }

    fn hold(&mut self, chunk: IVec3) -> &Held {
        let stack = self.stacks.entry([chunk.x, chunk.z]);
        let stack = stack.or_insert_with(|| Stack::new(&self.terrain, chunk.xz(), &self.edits));
        stack.hold(&self.terrain, chunk, &self.edits)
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
    fn new(terrain: &Terrain, column: IVec2, edits: &Edits) -> Box<Self> {
        let (site, surface) = terrain.site(column);
        let mut chunks: [_; SLOTS] = Default::default();
        for (storey, blocks) in site.surface().zip(surface) {
            let chunk = IVec3::new(column.x, storey, column.y);
            chunks[slot(storey)] = Some(edited(blocks, chunk, edits));
        }
        Box::new(Self {
            site,
            chunks,
            skyline: None,
        })
    }

    fn hold(&mut self, terrain: &Terrain, chunk: IVec3, edits: &Edits) -> &Held {
        self.chunks[slot(chunk.y)].get_or_insert_with(|| {
            let blocks = match self.site.surface().contains(&chunk.y) {
                true => terrain.chunk(chunk),
                false => self.site.beyond(terrain, chunk),
            };
            edited(blocks, chunk, edits)
        })
    }
}

fn edited(mut blocks: Chunk, chunk: IVec3, edits: &Edits) -> Box<Held> {
    for (index, block) in edits.get(&key(chunk)).into_iter().flatten() {
        blocks.set(*index, *block);
    }
    Box::new(Held::new(blocks))
}
