//! The blocks that a seed gives, before anyone edits them.

use crate::canvas::Canvas;
use crate::grid::{BOTTOM, position_of};
use crate::{Block, Chunk};
use glam::{IVec2, IVec3, Vec3Swizzles};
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
    seed: u64,
    kind: WorldType,
}

/// What is worked out once for a whole column of chunks.
#[derive(Clone, Debug)]
pub(crate) struct Site;

impl Site {
    pub(crate) fn top(&self) -> i32 {
        FLAT
    }
    pub(crate) fn bytes(&self) -> usize {
        0
    }
    pub(crate) fn chunk(&self, storey: i32) -> Chunk {
        let mut chunk = Chunk::filled(if storey < 0 { Block::STONE } else { Block::AIR });
        for index in 0..4096 {
            match position_of(IVec3::Y * storey, index).y {
                ..=BOTTOM => chunk.set(index, Block::BEDROCK),
                -4..-1 => chunk.set(index, Block::DIRT),
                -1 => chunk.set(index, Block::GRASS),
                _ => {}
            }
        }
        chunk
    }
}

impl Terrain {
    /// The generator for a seed.
    pub fn new(seed: u64, kind: WorldType) -> Self {
        Self { seed, kind }
    }

    /// The block that a newcomer's feet are in.
    pub fn spawn(&self) -> IVec3 {
        IVec3::new(0, FLAT, 0)
    }

    /// The ground at a block's X and Z.
    pub fn survey(&self, _: IVec2) -> Spot {
        Spot {
            height: FLAT,
            biome: Biome::Plains,
            block: Block::GRASS,
        }
    }

    /// One chunk.
    pub fn chunk(&self, chunk: IVec3) -> Chunk {
        self.site(chunk.xz()).chunk(chunk.y)
    }

    pub(crate) fn adorn(&self, _: &mut impl Canvas) {}

    pub(crate) fn ground(&self, _: IVec2) -> Ground {
        Ground {
            height: FLAT,
            top: Block::GRASS,
            rock: Block::STONE,
            frozen: false,
        }
    }

    pub(crate) fn site(&self, _: IVec2) -> Site {
        Site
    }
}
pub(crate) struct Ground {
    pub(crate) height: i32,
    pub(crate) top: Block,
    pub(crate) rock: Block,
    pub(crate) frozen: bool,
}
