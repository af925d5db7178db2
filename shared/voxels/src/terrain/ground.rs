//! What covers the ground, by its climate, its height and its slope.

use super::relief::Sample;
use super::{Biome, FLAT};
use crate::noise::share;
use crate::{Block, SEA};

/// Below this warmth snow lies and water freezes.
pub(super) const FREEZING: f32 = -0.33;
/// Below this the woods are of pine.
pub(super) const COOL: f32 = -0.17;
/// Above this the grass is dry.
pub(super) const WARM: f32 = 0.17;
/// Above this, where it is not damp, is desert.
pub(super) const HOT: f32 = 0.28;
/// Above this damp is forest.
pub(super) const WOODED: f32 = 0.05;
/// The height from which land counts as mountains.
const HIGHLAND: i32 = 56;
/// Blocks of soil under the top one.
pub(super) const SOIL: i32 = 3;

/// One column of ground.
#[derive(Clone, Copy)]
pub(crate) struct Ground {
    /// The height just above it.
    pub(crate) height: i32,
    pub(crate) top: Block,
    /// What is under the top block and above the rock, or air where there is nothing between.
    pub(crate) soil: Block,
    /// Whether its rock lies in coloured [strata](stratum) down to the level of the sea.
    pub(crate) banded: bool,
    pub(crate) frozen: bool,
    pub(super) biome: Biome,
    /// Whether a village keeps it clear of trees.
    pub(super) settled: bool,
    /// A number of its own.
    pub(super) luck: u32,
    /// With the cold of its height, and frayed.
    pub(super) warmth: f32,
    pub(super) damp: f32,
    pub(super) variety: f32,
    pub(super) patch: f32,
}

/// The rock of the tablelands at a height.
pub(crate) fn stratum(height: i32) -> Block {
    match height.rem_euclid(16) {
        2 | 3 | 9 | 14 => Block::OCHRE_ROCK,
        6 | 13 => Block::SANDSTONE,
        _ => Block::RED_SANDSTONE,
    }
}

impl Ground {
    pub(super) const LAWN: Self = Self {
        height: FLAT,
        top: Block::GRASS,
        soil: Block::DIRT,
        banded: false,
        frozen: false,
        biome: Biome::Plains,
        settled: false,
        luck: 0,
        warmth: 0.0,
        damp: 0.0,
        variety: 0.0,
        patch: 0.0,
    };

    /// `slope` is in blocks of rise for each block along.
    #[inline]
    pub(super) fn new(sample: Sample, slope: f32, luck: u32) -> Self {
        // Lifted above zero first, where a conversion rounds down.
        let height = (sample.height + 256.0) as i32 - 256;
        let fray = sample.patch + 0.35 * (share(luck) - 0.5);
        let warmth = sample.warmth - 0.0055 * (sample.height - 36.0).max(0.0) + 0.035 * fray;
        let mut ground = Self {
            height,
            banded: sample.red + 0.3 * fray > 0.4,
            // Out at sea the ice breaks up into floes.
            frozen: warmth < FREEZING
                && (height >= SEA || sample.inland > -0.15 - 0.3 * sample.patch),
            luck,
            warmth,
            damp: sample.damp - 0.06 * fray,
            variety: sample.variety + 0.06 * fray,
            patch: sample.patch,
            ..Self::LAWN
        };
        (ground.biome, ground.top, ground.soil) = match height < SEA {
            true => ground.bed(&sample),
            false => ground.cover(&sample, slope, fray),
        };
        ground
    }

    #[inline]
    fn bed(&self, sample: &Sample) -> (Biome, Block, Block) {
        let is_fresh = sample.inland > 0.03;
        let block = match self.patch {
            _ if self.warmth < COOL => Block::GRAVEL,
            0.3.. if is_fresh => Block::CLAY,
            ..-0.25 if is_fresh || self.height < -14 => Block::GRAVEL,
            _ => Block::SAND,
        };
        let biome = if is_fresh { Biome::River } else { Biome::Ocean };
        (biome, block, block)
    }

    #[inline]
    fn cover(&self, sample: &Sample, slope: f32, fray: f32) -> (Biome, Block, Block) {
        let is_desert = self.warmth > HOT && self.damp < 0.12;
        let is_shore = sample.inland < 0.075 + 0.02 * fray && self.height < SEA + 4;
        let biome = match () {
            _ if self.banded => Biome::Desert,
            _ if self.height >= HIGHLAND => Biome::Mountains,
            _ if self.frozen => Biome::Snow,
            _ if is_shore => Biome::Beach,
            _ if is_desert => Biome::Desert,
            _ if self.damp > WOODED => Biome::Forest,
            _ => Biome::Plains,
        };
        // The higher it is, the gentler the slope that soil still clings to. Snow clings better.
        let clings = 1.45 - 0.008 * (sample.height - 40.0).max(0.0) + 0.7 * sample.patch;
        let crag = || match (sample.height + 45.0 * sample.variety + 4.0 * fray + 99.0) as i32 % 29
        {
            0..3 | 7 => (Block::SLATE, Block::SLATE),
            _ if slope < clings + 0.2 && !self.frozen && fray < 0.0 => {
                (Block::GRAVEL, Block::STONE)
            }
            _ => (Block::STONE, Block::STONE),
        };
        let (top, soil) = match biome {
            Biome::Desert if self.banded && slope > 0.7 => (stratum(self.height - 1), Block::AIR),
            Biome::Desert if self.banded => (Block::RED_SAND, Block::AIR),
            Biome::Desert if slope > 1.3 => (Block::SANDSTONE, Block::SANDSTONE),
            Biome::Desert => (Block::SAND, Block::SAND),
            Biome::Beach if self.warmth < COOL => (Block::GRAVEL, Block::GRAVEL),
            Biome::Beach => (Block::SAND, Block::SAND),
            _ if self.frozen && slope > 1.75 + 0.8 * sample.patch => crag(),
            _ if self.frozen && (self.height >= HIGHLAND || self.warmth < FREEZING - 0.06) => {
                (Block::SNOW, Block::SNOW)
            }
            _ if self.frozen => (Block::SNOWY_GRASS, Block::DIRT),
            _ if slope > clings => crag(),
            _ if self.height == SEA && sample.river < 0.06 && sample.variety > 0.05 * fray => {
                (Block::SAND, Block::SAND)
            }
            _ if self.warmth < COOL => (Block::PINE_FLOOR, Block::DIRT),
            _ if self.damp > WOODED => (Block::FOREST_GRASS, Block::DIRT),
            _ if self.warmth > WARM => (Block::DRY_GRASS, Block::DIRT),
            _ => (Block::GRASS, Block::DIRT),
        };
        (biome, top, soil)
    }

    /// Whether it is earth that things grow in.
    pub(super) fn is_fertile(&self) -> bool {
        self.soil == Block::DIRT && self.top != Block::PATH
    }
}
