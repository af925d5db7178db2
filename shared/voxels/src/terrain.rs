//! The blocks that a seed gives, before anyone edits them.
//!
//! Saved worlds hold only their edits, so nothing in this module or below it may change what it
//! gives for [`GENERATOR`] 1. `tests/voxels/pins.rs` holds it to that.

mod castle;
mod caves;
mod column;
mod ground;
mod houses;
mod ores;
mod plants;
mod relief;
mod trees;
mod underworld;
mod village;

pub(crate) use column::Site;
pub(crate) use ground::stratum;
pub(crate) use relief::Relief;

use crate::canvas::Canvas;
use crate::grid::SEA;
use crate::noise::hash;
use crate::{Block, Chunk};
use glam::{IVec2, IVec3, Vec3Swizzles};
use ground::Ground;
use serde::{Deserialize, Serialize};

/// The generator's version, which a saved world keeps.
pub const GENERATOR: u16 = 1;

/// The height of a flat world's ground.
pub(crate) const FLAT: i32 = 0;

/// What a world starts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WorldType {
    /// Seas, rivers, plains, forests, deserts, snow and mountains.
    #[default]
    Generated,
    /// A level lawn.
    Flat,
    /// A castle on that lawn.
    Castle,
    /// That lawn, for the edits of a build to stand on.
    Imported,
    /// The cavern that lies beneath each of those.
    Underworld,
}

/// A kind of country.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is its name")]
pub enum Biome {
    Ocean,
    River,
    Beach,
    Plains,
    Forest,
    Desert,
    Snow,
    Mountains,
}

/// The ground at one place, without what grows or is built on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// The height just above the ground, which may be under water.
    pub height: i32,
    /// The country there.
    pub biome: Biome,
    /// What a bird sees: the ground's top block, or the water or ice above it.
    pub block: Block,
}

/// A world's generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terrain {
    seed: Seed,
    kind: WorldType,
}

/// A world's seed, from which each thing that chance decides gets one of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Seed(u32);

/// What chance decides. The numbers are part of every saved world.
#[derive(Clone, Copy)]
enum Chance {
    Bend = 0,
    Continents = 2,
    Hills = 4,
    Ranges = 8,
    Ridges = 9,
    Rivers = 13,
    Warmth = 14,
    Damp = 15,
    Variety = 16,
    Dunes = 17,
    Blocks = 18,
    Trees = 19,
    Villages = 20,
    Ores = 21,
    Grottoes = 22,
    Caves = 32,
    Underworld = 64,
}

impl Seed {
    /// Some things take several seeds, up to the next one's number.
    #[inline]
    fn of(self, chance: Chance, nth: i32) -> u32 {
        hash(self.0, chance as i32 + nth, 0)
    }
}

impl Terrain {
    /// The generator for a seed.
    pub fn new(seed: u64, kind: WorldType) -> Self {
        let seed = Seed(hash(0, seed as i32, (seed >> 32) as i32));
        Self { seed, kind }
    }

    /// The block that a newcomer's feet are in. It is on dry ground, with something to see towards
    /// -Z: a village, the castle or the imported build.
    pub fn spawn(&self) -> IVec3 {
        match self.is_wild() {
            true => village::first_lookout(self.seed),
            false => IVec3::new(0, FLAT, 0),
        }
    }

    /// The ground at a block's X and Z.
    pub fn survey(&self, at: IVec2) -> Spot {
        let ground = self.relief(at, 1).ground(at);
        Spot {
            height: ground.height,
            biome: ground.biome,
            block: match ground.height < SEA {
                true if ground.frozen => Block::ICE,
                true => Block::WATER,
                false => ground.top,
            },
        }
    }

    /// One chunk. A [`Land`](crate::Land) is quicker for several of one column.
    pub fn chunk(&self, chunk: IVec3) -> Chunk {
        let (site, surface) = self.site(chunk.xz());
        let mut surface = site.surface().zip(surface);
        match surface.find(|(storey, _)| *storey == chunk.y) {
            Some((_, found)) => found,
            None => site.beyond(self, chunk),
        }
    }

    /// Whether it has a roof, and so is never seen from afar.
    pub(crate) fn is_cavern(&self) -> bool {
        self.kind == WorldType::Underworld
    }

    fn is_wild(&self) -> bool {
        self.kind == WorldType::Generated
    }

    /// The ground of a square.
    pub(crate) fn relief(&self, corner: IVec2, side: i32) -> Relief {
        match self.is_wild() {
            true => Relief::new(self.seed, corner, side),
            false => Relief::LAWN,
        }
    }

    /// Draws all that can be seen on the ground from afar, given the relief around the canvas.
    pub(crate) fn adorn(&self, relief: &Relief, canvas: &mut dyn Canvas) {
        match self.kind {
            WorldType::Generated => {
                trees::scatter(self.seed, relief, canvas);
                if let Some(village) = relief.village() {
                    village.draw(canvas);
                }
            }
            WorldType::Castle => castle::draw(canvas),
            WorldType::Flat | WorldType::Imported | WorldType::Underworld => {}
        }
    }
}
