//! The shape of the land and its climate, sampled every four blocks and blended in between.
//!
//! No biome has a shape of its own. Each feature fades in with a smooth field, so all borders blend.

use super::village::Village;
use super::{Chance, Ground, Seed};
use crate::noise::{hash, mix, ramp, rolling};
use glam::{IVec2, Vec2};

/// Blocks between samples.
pub(super) const PITCH: i32 = 4;
/// The sea's deepest bed and the highest peak, which leaves room to build on it.
const HEIGHTS: [f32; 2] = [-40.0, 216.0];

/// The smooth fields at one place. Unless it says otherwise, each is mostly within a half of zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// In blocks.
    pub(super) height: f32,
    /// As it would be at the level of the sea.
    pub(super) warmth: f32,
    pub(super) damp: f32,
    /// Which of a climate's trees and flowers grow here.
    pub(super) variety: f32,
    /// Zero at the coast.
    pub(super) inland: f32,
    /// Changes within a few blocks, and frays the borders of everything else.
    pub(super) patch: f32,
    /// From 0 to 1, in the country of red tablelands.
    pub(super) red: f32,
    /// Zero in the middle of a river, and a hundredth more for about every four blocks from there.
    pub(super) river: f32,
}

impl Sample {
    /// As it is before a village levels it.
    pub(super) fn natural(seed: Seed, at: IVec2) -> Self {
        let noise = |chance, nth, at, scale| rolling(seed.of(chance, nth), at, scale);
        // Coasts, rivers and ridges wind because the map that they are read from is bent.
        let bend = Vec2::from([0, 1].map(|nth| noise(Chance::Bend, nth, at, 7)));
        let bent = at + (bend * 46.0).as_ivec2();
        let hills = noise(Chance::Hills, 0, at, 7);
        let knolls = noise(Chance::Hills, 1, at, 5);
        let patch = noise(Chance::Hills, 2, at, 4);
        let inland = noise(Chance::Continents, 0, bent, 10)
            + 0.45 * noise(Chance::Continents, 1, bent, 8)
            + 0.03 * knolls
            + 0.2;
        let range = noise(Chance::Ranges, 0, bent, 10) + 0.15 * bend.x;
        let river = (noise(Chance::Rivers, 0, bent, 9) + 0.05 * bend.y + 0.012 * knolls).abs();
        let warmth = noise(Chance::Warmth, 0, bent, 10) + 0.05 * hills + 0.03 * knolls;
        let damp = noise(Chance::Damp, 0, bent, 8) + 0.1 * knolls - 0.5 * (warmth - 0.1).max(0.0);
        let variety = noise(Chance::Variety, 0, bent, 8);

        let shore = (inland * 50.0).clamp(-5.0, 3.0) + 9.0 * ramp(inland, 0.05, 0.7)
            - 24.0 * ramp(inland, -0.08, -0.5);
        let rough = ramp(range, -0.35, 0.15);
        let rolls = (hills + 0.4) * (5.0 + 20.0 * rough) + knolls * (1.5 + 4.0 * rough);
        let ashore = ramp(inland, 0.02, 0.25);
        let mut height = shore + rolls * ashore + knolls * 4.0 * ramp(inland, -0.05, -0.2);

        let upland = ramp(range, -0.02, 0.48) * ramp(inland, -0.1, 0.35);
        if upland > 0.0 {
            let ridge = |nth, scale| 1.0 - 1.7 * noise(Chance::Ridges, nth, bent, scale).abs();
            let (spine, spurs) = (ridge(0, 8).max(0.0), ridge(1, 7));
            let lift = upland * ramp(river, -0.03, 0.3);
            let peak = 160.0 * lift * (0.3 + 0.7 * spine * spine) * (0.68 + 0.32 * spurs);
            // Buttresses and gullies are as deep on the flanks as on the summits.
            let crags = 17.0 * (ridge(2, 6) - 0.6) + 7.0 * (ridge(3, 5) - 0.6) + 3.5 * patch;
            height += peak + crags * ramp(peak, 8.0, 55.0);
            // The flanks rise in cliffs and ledges, which trees and snow can hold on to.
            let tiers = (height + 30.0 * hills + 290.0) / 29.0;
            let within = tiers - (tiers as i32) as f32;
            height += 17.0 * (ramp(within, 0.15, 0.85) - within) * ramp(peak, 15.0, 45.0);
        }

        let arid = ramp(warmth, 0.24, 0.34) * ramp(damp, 0.16, 0.06) * ramp(upland, 0.3, 0.05);
        let red = arid * ramp(variety, -0.02, 0.1);
        if arid > 0.0 {
            let crest = (1.0 - 2.2 * noise(Chance::Dunes, 0, bent, 6).abs()).max(0.0);
            let table = hills + 0.3 * knolls + 0.06 * patch - 0.7 * (1.0 - red * ashore);
            let table = table - 0.7 * ramp(river, 0.12, 0.0);
            let tables = 13.0 * ramp(table, 0.0, 0.07) + 12.0 * ramp(table, 0.22, 0.28);
            height +=
                7.0 * crest * crest * (arid - red) * ashore + tables - 0.6 * rolls * red * ashore;
        }

        // A river's valley is as wide as the land is high, and its bed lies below the sea.
        let banks = ramp(river, 0.0, 0.06 + 0.0022 * height.clamp(0.0, 40.0));
        let bed = -4.5 + 5.5 * ramp(river, 0.004, 0.036);
        height = mix(bed.min(height), height, banks * banks);
        Self {
            height: height.clamp(HEIGHTS[0], HEIGHTS[1]),
            warmth,
            damp,
            variety,
            inland,
            patch,
            red,
            river,
        }
    }

    #[inline]
    fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            height: mix(self.height, other.height, share),
            warmth: mix(self.warmth, other.warmth, share),
            damp: mix(self.damp, other.damp, share),
            variety: mix(self.variety, other.variety, share),
            inland: mix(self.inland, other.inland, share),
            patch: mix(self.patch, other.patch, share),
            red: mix(self.red, other.red, share),
            river: mix(self.river, other.river, share),
        }
    }
}

/// The samples of a square. A place has the same ground in every square that holds it.
pub(crate) struct Relief {
    /// The lowest X and Z, in samples.
    first: IVec2,
    across: i32,
    /// By Z and then X. A lawn has none.
    samples: Vec<Sample>,
    village: Option<Village>,
    /// The seed of each block's own luck.
    luck: u32,
}

impl Relief {
    pub(super) const LAWN: Self = Self {
        first: IVec2::ZERO,
        across: 0,
        samples: Vec::new(),
        village: None,
        luck: 0,
    };

    pub(super) fn new(seed: Seed, corner: IVec2, side: i32) -> Self {
        let first: IVec2 = corner >> 2;
        let across = (((corner + side - 1) >> 2_i32) - first).max_element() + 2;
        let village = Village::near(seed, corner + side / 2, side / 2 + 2 * PITCH);
        let sample = |index: i32| {
            let at = (first + IVec2::new(index % across, index / across)) * PITCH;
            let mut sample = Sample::natural(seed, at);
            if let Some(village) = &village {
                village.level(at, &mut sample);
            }
            sample
        };
        Self {
            first,
            across,
            samples: (0..across * across).map(sample).collect(),
            village,
            luck: seed.of(Chance::Blocks, 0),
        }
    }

    pub(super) fn village(&self) -> Option<&Village> {
        self.village.as_ref()
    }

    /// The sample at a place or just before it, and those this many further along X and Z.
    #[inline]
    pub(super) fn sample(&self, at: IVec2, step: [i32; 2]) -> &Sample {
        let within = (at >> 2_i32) - self.first + IVec2::from(step);
        &self.samples[(within.x + within.y * self.across) as usize]
    }

    /// A height that no ground in a smaller square is below.
    pub(crate) fn lowest(&self, corner: IVec2, side: i32) -> i32 {
        if self.samples.is_empty() {
            return Ground::LAWN.height;
        }
        let last = ((corner + side - 1 + PITCH - 1) >> 2_i32) - (corner >> 2_i32);
        let steps = (0..=last.y).flat_map(|z| (0..=last.x).map(move |x| [x, z]));
        let heights = steps.map(|step| self.sample(corner, step).height);
        heights.fold(f32::MAX, f32::min) as i32 - 1
    }

    /// The ground at a place within the square.
    #[inline]
    pub(crate) fn ground(&self, at: IVec2) -> Ground {
        if self.samples.is_empty() {
            return Ground::LAWN;
        }
        let corner = |step| self.sample(at, step);
        let [first, east, south, last] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(corner);
        let share = (at & (PITCH - 1)).as_vec2() / PITCH as f32;
        let (near, far) = (first.towards(east, share.x), south.towards(last, share.x));
        let rise = Vec2::new(
            mix(
                east.height - first.height,
                last.height - south.height,
                share.y,
            ),
            far.height - near.height,
        );
        let slope = rise.length_squared().sqrt() / PITCH as f32;
        let luck = hash(self.luck, at.x, at.y);
        let mut ground = Ground::new(near.towards(&far, share.y), slope, luck);
        if let Some(village) = &self.village {
            village.pave(at, &mut ground);
        }
        ground
    }
}
