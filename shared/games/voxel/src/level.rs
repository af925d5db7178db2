//! The world as one end knows it: the terrain, the edits nearby, the portals and the time.

mod following;
mod journal;
mod light;
pub(crate) mod weather;

pub(crate) use journal::{Cause, Change};

use crate::clock::Clock;
use crate::edits::{self, Edits};
use crate::gates::Gates;
use crate::grid::{Realm, Tract, block_at, corner};
use crate::pack::Pack;
use crate::plan::{Hardships, Plan};
use following::Following;
use glam::{IVec2, IVec3, Vec3Swizzles};
use journal::Journal;
use parlor_play::Opening;
use parlor_protocol::codec::{Fields, Maybe, Whole};
use parlor_protocol::{fields, record};
use parlor_space::Place;
use parlor_voxels::{
    BOTTOM, Block, Land, ROOF, SIDE, TOP, Terrain, cast, chunk_of, index_of, position_of,
};
use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;

/// Bytes of generated terrain beyond which only what is near someone is kept, and how many chunks
/// that is: as far as creatures are awake.
const MAX_TERRAIN_BYTES: usize = 16 << 20;
const NEAR: u32 = 5;
/// The height of the underworld's terrain at which its map is cut through.
const CAVERN_MAP: i32 = -30;
/// Blocks within which a workbench serves.
const BENCH_REACH: i32 = 4;

fields!(Hardships {
    hunger: bool as Whole,
    damage: bool as Whole,
    wear: bool as Whole
});

record! {
    /// What every client must know of the world as a whole.
    pub(crate) struct Almanac = 9 {
        public seed_low: u32 as Whole,
        public seed_high: u32 as Whole,
        public kind: u8 as Whole,
        public generator: u16 as Whole,
        public survival: Option<Hardships> as Maybe<Fields>,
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
    /// On a client: its player's, in a survival world.
    pub(crate) pack: Pack,
    /// Each realm's terrain alone, generated as it is asked for.
    lands: [RefCell<Land>; 2],
    /// The tracts whose edits are known, even if they have none.
    tracts: BTreeMap<Tract, Edits>,
    following: Following,
    journal: Journal,
}

fn lands(plan: Plan) -> [RefCell<Land>; 2] {
    let terrain = |realm| Terrain::new(plan.seed, plan.kind_of(realm));
    [Realm::Surface, Realm::Under].map(|realm| RefCell::new(Land::new(terrain(realm))))
}

impl Level {
    pub(crate) fn new(plan: Plan) -> Self {
        Self {
            plan,
            clock: Clock::default(),
            gates: Gates::default(),
            pack: Pack::default(),
            lands: lands(plan),
            tracts: BTreeMap::new(),
            following: Following::default(),
            journal: Journal::default(),
        }
    }

    pub(crate) fn replan(&mut self, plan: Plan) {
        if std::mem::replace(&mut self.plan, plan) != plan {
            self.lands = lands(plan);
            self.journal.start_afresh();
        }
    }

    pub(crate) fn almanac(&self, unsaved: bool) -> Almanac {
        Almanac {
            seed_low: self.plan.seed as u32,
            seed_high: (self.plan.seed >> 32) as u32,
            kind: self.plan.kind_number(),
            generator: self.plan.generator,
            survival: self.plan.survival,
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
        let edited = || self.edit(at);
        (self.following.guess(asked, at).or_else(edited)).unwrap_or_else(|| self.generated(at))
    }

    /// A block, if it is not the terrain's own.
    pub(crate) fn edit(&self, at: IVec3) -> Option<Block> {
        self.tracts.get(&Tract::of(at))?.get(at)
    }

    fn land(&self, realm: Realm) -> RefMut<'_, Land> {
        self.lands[realm as usize].borrow_mut()
    }

    fn generated(&self, at: IVec3) -> Block {
        let realm = Realm::of(at.y);
        match (realm, at.y - realm.lift()) {
            (_, ..BOTTOM) | (Realm::Under, ROOF..) => Block::BEDROCK,
            (_, TOP..) => Block::AIR,
            (_, height) => self.land(realm).block(at.with_y(height)),
        }
    }

    /// Metres along a way to the first block that stops a body, if one does within it.
    pub(crate) fn obstacle(&self, from: Place, way: glam::Vec3) -> Option<f32> {
        let solid = |at| {
            Some(self.block(at))
                .filter(|block| block.is_solid())
                .unwrap_or_default()
        };
        let start = block_at(from);
        Some(cast(start, from.minus(corner(start)), way, way.length(), solid)?.distance)
    }

    pub(crate) fn has_bench_near(&self, feet: Place) -> bool {
        let (at, span) = (block_at(feet), -BENCH_REACH..=BENCH_REACH);
        let square = span.clone().flat_map(|x| span.clone().map(move |z| (x, z)));
        let mut near = square.flat_map(|(x, z)| (-2..=3).map(move |y| at + IVec3::new(x, y, z)));
        near.any(|at| self.edit(at) == Some(Block::WORKBENCH))
    }

    /// The highest block that a bird would see at an X and Z, whose edits reach up to `edited`.
    pub(crate) fn summit(&self, realm: Realm, at: IVec2, edited: i32) -> (IVec3, Block) {
        let top = match realm {
            Realm::Surface => (self.land(realm).height(at) - 1).max(edited),
            Realm::Under => CAVERN_MAP + realm.lift(),
        };
        let column = (realm.floor()..=top)
            .rev()
            .map(|y| IVec3::new(at.x, y, at.y));
        let mut blocks = column.map(|at| (at, self.block(at)));
        let summit = blocks.find(|(_, block)| block.is_solid() || block.fluid().is_some());
        summit.unwrap_or((IVec3::new(at.x, realm.floor(), at.y), Block::BEDROCK))
    }

    /// The same for a whole column of chunks, row after row.
    pub(crate) fn summits(&self, realm: Realm, column: IVec2) -> Vec<(IVec3, Block)> {
        let mut edited = [i32::MIN; (SIDE * SIDE) as usize];
        for chunk in (BOTTOM / SIDE..TOP / SIDE).map(|y| IVec3::new(column.x, y, column.y)) {
            for (index, _) in self.edits_of(chunk) {
                let at = position_of(chunk.with_x(0).with_z(0), index);
                edited[(at.x + at.z * SIDE) as usize] = at.y;
            }
        }
        let within = (0..SIDE * SIDE).map(|index| IVec2::new(index % SIDE, index / SIDE));
        let summit =
            |(within, edited): (IVec2, i32)| self.summit(realm, column * SIDE + within, edited);
        within.zip(edited).map(summit).collect()
    }

    /// Drops the generated terrain that is far from these if there is too much. It is cheap to make again.
    pub(crate) fn tidy(&mut self, people: &[Place]) {
        let columns = Vec::from_iter(people.iter().map(|place| chunk_of(block_at(*place)).xz()));
        for land in self.lands.iter_mut().map(RefCell::get_mut) {
            if land.bytes() > MAX_TERRAIN_BYTES {
                land.retain(|held| {
                    columns
                        .iter()
                        .any(|near| near.chebyshev_distance(held) <= NEAR)
                });
            }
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

    /// Both ends of each whole pair of portals, and of each gate.
    pub(crate) fn openings(&self) -> &[Opening] {
        self.gates.openings()
    }
}
