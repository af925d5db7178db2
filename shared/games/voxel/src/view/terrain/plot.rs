//! The squares by which terrain is made and dropped, and which of them should be there.

use glam::IVec2;
use parlor_scene::Patch;
use parlor_voxels::SIDE;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Chunks at which a camera's far plane would cut the last ring.
const FURTHEST: i32 = 60;
/// Chunks of full detail around a portal's far end.
const PORTAL_DETAIL: i32 = 3;

/// A square of the world, in blocks that are `1 << level` wide. One of level 0 is two chunks wide, as
/// is the one of level 1 that stands in for it, and each further level is twice as wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Plot {
    pub(super) level: u8,
    /// Its X and Z, counted in plots of its width.
    at: [i32; 2],
}

const fn shift(level: u8) -> u8 {
    4 + if level == 0 { 1 } else { level }
}

impl Plot {
    /// The one that holds a block's X and Z.
    pub(super) fn holding(level: u8, block: IVec2) -> Self {
        let at = (block >> shift(level)).into();
        Self { level, at }
    }

    /// Those that hold any block from `low` to `high`.
    pub(super) fn between(level: u8, low: IVec2, high: IVec2) -> impl Iterator<Item = Self> {
        let [first, last] = [low, high].map(|block| Self::holding(level, block).at);
        let row = move |x| (first[1]..=last[1]).map(move |z| Self { level, at: [x, z] });
        (first[0]..=last[0]).flat_map(row)
    }

    /// In blocks.
    pub(super) const fn side(self) -> i32 {
        1 << shift(self.level)
    }

    /// Its least block.
    pub(super) fn first(self) -> IVec2 {
        IVec2::from(self.at) << shift(self.level)
    }

    /// The coarser ones that take it in.
    pub(super) fn ancestors(self) -> impl Iterator<Item = Self> {
        (self.level + 1..=Patch::COARSEST).map(move |level| Self::holding(level, self.first()))
    }

    /// Those of the next finer level that make it up.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let within =
            move |level| Self::between(level, self.first(), self.first() + self.side() - 1);
        self.level.checked_sub(1).into_iter().flat_map(within)
    }

    /// Blocks from a block to its nearest.
    pub(super) fn gap(self, block: IVec2) -> i32 {
        let nearest = block.clamp(self.first(), self.first() + self.side() - 1);
        (nearest.as_i64vec2() - block.as_i64vec2())
            .as_vec2()
            .length() as i32
    }
}

/// A place around which terrain is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Focus {
    pub(super) centre: IVec2,
    /// For each level, the chunks within which it or a finer one is wanted.
    reaches: [i32; 4],
}

impl Focus {
    /// Far from anywhere that can be reached.
    pub(super) const NOWHERE: Self = Self::cavern(IVec2::splat(i32::MAX / 2), 0);

    /// It has no rings.
    pub(super) const fn cavern(centre: IVec2, detail: u8) -> Self {
        Self {
            centre,
            reaches: [detail as i32; 4],
        }
    }

    pub(super) fn player(centre: IVec2, detail: u8) -> Self {
        let detail = i32::from(detail);
        let reaches = [detail, detail * 3 / 2 + 2, detail * 2 + 8, detail * 2 + 24];
        let reaches = reaches.map(|chunks| chunks.min(FURTHEST));
        Self { centre, reaches }
    }

    /// It sees as far as a player with this much detail, but coarsely.
    pub(super) fn portal(centre: IVec2, detail: u8) -> Self {
        let whole = Self::player(centre, detail).reaches[3];
        let reaches = [PORTAL_DETAIL, 2 * PORTAL_DETAIL, 4 * PORTAL_DETAIL, whole];
        Self { centre, reaches }
    }

    /// In chunks.
    pub(super) const fn detail(self) -> u8 {
        self.reaches[0] as u8
    }

    /// Blocks to the end of its last ring.
    pub(super) const fn reach(self) -> i32 {
        self.reaches[3] * SIDE
    }

    fn reaches(self, plot: Plot, level: u8) -> bool {
        plot.gap(self.centre) <= self.reaches[usize::from(level)] * SIDE
    }
}

/// Plots that cover the ground around the foci once, the nearest first.
pub(super) fn wanted(foci: &[Focus]) -> Vec<Plot> {
    let roots = |focus: &Focus| {
        let (focus, reach) = (*focus, focus.reach());
        let square = Plot::between(Patch::COARSEST, focus.centre - reach, focus.centre + reach);
        square.filter(move |plot| focus.reaches(*plot, Patch::COARSEST))
    };
    let mut open = Vec::from_iter(BTreeSet::from_iter(foci.iter().flat_map(roots)));
    let mut plots = Vec::new();
    while let Some(plot) = open.pop() {
        match plot.level > 0 && foci.iter().any(|focus| focus.reaches(plot, plot.level - 1)) {
            true => open.extend(plot.children()),
            false => plots.push(plot),
        }
    }
    plots.sort_by_cached_key(|plot| foci.iter().map(|focus| plot.gap(focus.centre)).min());
    plots
}
