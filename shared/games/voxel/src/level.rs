//! The world as one end knows it: the terrain, the edits nearby, the portals and the time.

mod following;
mod journal;

pub(crate) use journal::{Cause, Change};

use crate::clock::Clock;
use crate::edits::{self, Edits};
use crate::gates::Gates;
use crate::grid::Tract;
use crate::plan::Plan;
use following::Following;
use glam::{IVec2, IVec3};
use journal::Journal;
use parlor_play::Opening;
use parlor_protocol::codec::{Fields, Whole};
use parlor_protocol::record;
use parlor_voxels::{BOTTOM, Block, Land, SIDE, TOP, chunk_of, index_of, position_of};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Bytes of generated terrain that are kept. It is several times what 32 players stand among.
const MAX_TERRAIN_BYTES: usize = 16 << 20;

record! {
    /// What every client must know of the world as a whole.
    pub(crate) struct Almanac = 9 {
        public seed_low: u32 as Whole,
        public seed_high: u32 as Whole,
        public kind: u8 as Whole,
        public generator: u16 as Whole,
        public clock: Clock as Fields,
        /// Whether changes are waiting for a save that has failed.
        public unsaved: bool as Whole,
    }
}

/// The world.
pub struct Level {
    /// A saved world's replaces that of the room's options, in the first ticks.
    pub(crate) plan: Plan,
    pub(crate) clock: Clock,
    pub(crate) gates: Gates,
    /// The terrain alone, generated as it is asked for.
    land: RefCell<Land>,
    /// The tracts whose edits are known, even if they have none.
    tracts: BTreeMap<Tract, Edits>,
    following: Following,
    journal: Journal,
}

impl Level {
    pub(crate) fn new(plan: Plan) -> Self {
        Self {
            plan,
            clock: Clock::default(),
            gates: Gates::default(),
            land: RefCell::new(Land::new(plan.terrain())),
            tracts: BTreeMap::new(),
            following: Following::default(),
            journal: Journal::default(),
        }
    }

    pub(crate) fn replan(&mut self, plan: Plan) {
        if std::mem::replace(&mut self.plan, plan) != plan {
            self.land = RefCell::new(Land::new(plan.terrain()));
            self.journal.start_afresh();
        }
    }

    pub(crate) fn almanac(&self, unsaved: bool) -> Almanac {
        Almanac {
            seed_low: self.plan.seed as u32,
            seed_high: (self.plan.seed >> 32) as u32,
            kind: self.plan.kind_number(),
            generator: self.plan.generator,
            clock: self.clock,
            unsaved,
        }
    }

    /// A block, with this client's own edits as it expects them to turn out.
    pub(crate) fn block(&self, at: IVec3) -> Block {
        self.block_after(u32::MAX, at)
    }

    /// The same for a body that has asked for this many edits, so that a step which is replayed
    /// meets the blocks that it first did.
    pub(crate) fn block_after(&self, asked: u32, at: IVec3) -> Block {
        let edited = || self.tracts.get(&Tract::of(at))?.get(at);
        (self.following.guess(asked, at).or_else(edited)).unwrap_or_else(|| self.generated(at))
    }

    fn generated(&self, at: IVec3) -> Block {
        match at.y {
            ..BOTTOM => Block::BEDROCK,
            TOP.. => Block::AIR,
            _ => self.land.borrow_mut().block(at),
        }
    }

    /// The highest block that a bird would see at an X and Z, whose edits reach up to `edited`.
    pub(crate) fn summit(&self, at: IVec2, edited: i32) -> (IVec3, Block) {
        let top = (self.land.borrow_mut().height(at) - 1).max(edited);
        let column = (BOTTOM..=top).rev().map(|y| IVec3::new(at.x, y, at.y));
        let mut blocks = column.map(|at| (at, self.block(at)));
        let summit = blocks.find(|(_, block)| block.is_solid() || block.fluid().is_some());
        summit.unwrap_or((IVec3::new(at.x, BOTTOM, at.y), Block::BEDROCK))
    }

    /// The same for a whole column of chunks, row after row.
    pub(crate) fn summits(&self, column: IVec2) -> Vec<(IVec3, Block)> {
        let mut edited = [i32::MIN; (SIDE * SIDE) as usize];
        for chunk in (BOTTOM / SIDE..TOP / SIDE).map(|y| IVec3::new(column.x, y, column.y)) {
            for (index, _) in self.edits_of(chunk) {
                let at = position_of(chunk.with_x(0).with_z(0), index);
                edited[(at.x + at.z * SIDE) as usize] = at.y;
            }
        }
        let within = (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE));
        let summit = |(within, edited): (IVec2, i32)| self.summit(column * SIDE + within, edited);
        within.zip(edited).map(summit).collect()
    }

    /// Drops the generated terrain if there is too much. It is cheap to make again.
    pub(crate) fn tidy(&mut self) {
        let land = self.land.get_mut();
        if land.bytes() > MAX_TERRAIN_BYTES {
            land.retain(|_| false);
        }
    }

    pub(crate) fn knows(&self, at: IVec3) -> bool {
        self.tracts.contains_key(&Tract::of(at))
    }

    pub(crate) fn tract(&self, tract: Tract) -> Option<&Edits> {
        self.tracts.get(&tract)
    }

    /// Takes in a tract's edits, or with none forgets it, and returns those that it had.
    pub(crate) fn hold(&mut self, tract: Tract, edits: Option<Edits>) -> Option<Edits> {
        match edits {
            Some(edits) => self.tracts.insert(tract, edits),
            None => self.tracts.remove(&tract),
        }
    }

    /// Changes a block of a known tract. One that is as the terrain has it is no edit any more.
    pub(crate) fn set(&mut self, at: IVec3, block: Block) {
        let edit = Some(block).filter(|block| *block != self.generated(at));
        if let Some(edits) = self.tracts.get_mut(&Tract::of(at)) {
            edits.set(at, edit);
        }
    }

    /// A chunk's edits in the order of their indices, with those that are expected.
    pub(crate) fn edits_of(&self, chunk: IVec3) -> Vec<(u16, Block)> {
        let tract = self.tracts.get(&Tract::of_chunk(chunk));
        let mut edits = tract.map_or(Vec::new(), |edits| edits.of_chunk(chunk).to_vec());
        for (at, block) in self.following.guesses() {
            if chunk_of(at) == chunk {
                edits::put(&mut edits, index_of(at), Some(block));
            }
        }
        edits
    }

    /// Every chunk that has edits. One may come more than once.
    pub(crate) fn edited_chunks(&self) -> impl Iterator<Item = IVec3> {
        let guessed = self.following.guesses().map(|(at, _)| chunk_of(at));
        self.tracts.values().flat_map(Edits::chunks).chain(guessed)
    }

    /// Counts a client's changes.
    pub(crate) fn revision(&self) -> u64 {
        self.journal.revision()
    }

    /// What has changed since a revision, in order, or nothing if anything may have.
    pub(crate) fn changes_since(&self, revision: u64) -> Option<impl Iterator<Item = &Change>> {
        self.journal.since(revision)
    }

    /// Both ends of each whole pair of portals.
    pub(crate) fn openings(&self) -> &[Opening] {
        self.gates.openings()
    }
}
