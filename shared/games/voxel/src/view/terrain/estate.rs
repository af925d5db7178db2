//! The plots that are held. One stays until those that replace it have all come, so no gap opens.

use super::caves::{STOREYS, Shaft, Sightlines, storey_of};
use super::order::{self, Order};
use super::plot::{self, Focus, Plot};
use crate::Voxel;
use crate::grid::corner;
use glam::{IVec2, IVec3, Vec3Swizzles};
use parlor_play::Game;
use parlor_scene::{Awaited, Chore, Listed, Patch};
use parlor_voxels::{BOTTOM, Land, Meshed, Passages, SIDE, TOP};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::task::Poll;

/// Plots that workers have at once: enough to keep them busy, and few for an edit to wait behind.
const MOST_AWAITED: usize = 16;
/// A frame takes no further plot once it has taken this many bytes of quads, which it must upload.
pub(super) const FRAME_BYTES: usize = 384 << 10;
/// Blocks around the eye whose ground is there on the first frame.
const UNDERFOOT: i32 = 8;

/// What has been made of a plot.
#[derive(Default)]
struct Grounds {
    lift: i32,
    /// Each with its place, counted in cubes of its size.
    cubes: Vec<(IVec3, Arc<Patch>)>,
    /// For each column in full detail.
    shafts: Vec<Shaft>,
    /// Chunks that the frame has meshed since a worker was last asked, and which that has older.
    mended: Vec<IVec3>,
}

#[derive(Default)]
pub(super) struct Estate {
    /// What is added to the terrain's heights when it is shown.
    lift: i32,
    /// The player's focus.
    centre: IVec2,
    /// The nearest first.
    queue: Vec<Plot>,
    wanted: BTreeSet<Plot>,
    held: BTreeMap<Plot, Grounds>,
    /// In the order that they were asked for.
    awaited: Vec<(Plot, Awaited)>,
    /// Those that are held or awaited, and have been edited since they were asked for.
    outdated: BTreeSet<Plot>,
    /// Whether every wanted plot is held, or awaited, as it is now.
    has_asked_all: bool,
    has_changed: bool,
    whole_to: i32,
}

const fn shaft_of(column: IVec2) -> usize {
    ((column.x & 1) + 2 * (column.y & 1)) as usize
}

impl Grounds {
    /// A patch that is as it was stays, so that it is not uploaded again.
    fn put(&mut self, level: u8, cube: IVec3, meshed: Meshed, old: Option<Arc<Patch>>) {
        if let Some(shaft) = self.shafts.get_mut(shaft_of(cube.xz())) {
            shaft[storey_of(cube.y)] = meshed.passages;
        }
        if !meshed.quads.is_empty() {
            let kept = old.filter(|old| old.quads() == meshed.quads);
            let new = || {
                Arc::new(Patch::new(
                    corner(cube * (SIDE << level) + IVec3::Y * self.lift),
                    level,
                    meshed.quads,
                ))
            };
            self.cubes.push((cube, kept.unwrap_or_else(new)));
        }
    }

    fn take(&mut self, cube: IVec3) -> Option<Arc<Patch>> {
        let place = self.cubes.iter().position(|(at, _)| *at == cube)?;
        Some(self.cubes.swap_remove(place).1)
    }
}

impl Estate {
    pub(super) fn lifted(lift: i32) -> Self {
        Self {
            lift,
            ..Self::default()
        }
    }

    pub(super) fn want(&mut self, foci: &[Focus]) {
        (self.centre, self.queue) = (foci[0].centre, plot::wanted(foci));
        self.wanted = self.queue.iter().copied().collect();
        // What is held of one that is called off is still as old as it was.
        let unwanted = self
            .awaited
            .extract_if(.., |(plot, _)| !self.wanted.contains(plot));
        self.outdated.extend(unwanted.map(|(plot, _)| plot));
        (self.has_asked_all, self.has_changed) = (false, true);
    }

    /// Makes the ground around a block now, in place of anything coarser.
    pub(super) fn lay_ground(&mut self, at: IVec2, order: &Order, land: &Land) {
        for plot in Plot::between(0, at - UNDERFOOT, at + UNDERFOOT) {
            for ancestor in plot.ancestors() {
                self.held.remove(&ancestor);
            }
            if !self.held.contains_key(&plot) {
                self.hold(plot, &order::work(&order.write(plot, land)));
            }
        }
    }

    /// Notes that blocks between these have changed, and with them the light all around.
    pub(super) fn outdate(&mut self, low: IVec2, high: IVec2) {
        for level in 0..=Patch::COARSEST {
            let spread = if level == 0 { SIDE } else { 0 };
            let is_known = |plot: &Plot| {
                self.held.contains_key(plot) || self.awaited.iter().any(|(asked, _)| asked == plot)
            };
            let plots = Plot::between(level, low - spread, high + spread);
            self.outdated.extend(plots.filter(is_known));
        }
        self.has_asked_all = false;
    }

    /// Meshes a chunk now, if it is held in full detail.
    pub(super) fn mend(&mut self, chunk: IVec3, land: &mut Land) {
        let grounds = self.held.get_mut(&Plot::holding(0, chunk.xz() * SIDE));
        if let Some(grounds) = grounds.filter(|_| (BOTTOM..TOP).contains(&(chunk.y * SIDE))) {
            let (mut meshed, old) = (land.mesh(chunk), grounds.take(chunk));
            Patch::arrange(&mut meshed.quads);
            grounds.put(0, chunk, meshed, old);
            if !grounds.mended.contains(&chunk) {
                grounds.mended.push(chunk);
            }
            self.has_changed = true;
        }
    }

    pub(super) fn ask(&mut self, order: &Order, land: &Land, chores: &mut Vec<Chore>) {
        if self.has_asked_all {
            return;
        }
        for plot in &self.queue {
            if self.awaited.len() == MOST_AWAITED {
                return;
            }
            let is_current = self.held.contains_key(plot) && !self.outdated.contains(plot);
            if is_current || self.awaited.iter().any(|(asked, _)| asked == plot) {
                continue;
            }
            self.outdated.remove(plot);
            if let Some(grounds) = self.held.get_mut(plot) {
                grounds.mended.clear();
            }
            let (chore, awaited) = Chore::new(Voxel::INFO.name, order.write(*plot, land));
            chores.push(chore);
            self.awaited.push((*plot, awaited));
        }
        self.has_asked_all = true;
    }

    /// Takes what the workers have finished, as far as one frame can upload it.
    pub(super) fn receive(&mut self) {
        let (mut awaited, mut bytes) = (std::mem::take(&mut self.awaited), 0);
        awaited.retain(|(plot, awaited)| {
            match awaited.poll() {
                Poll::Ready(Some(output)) if bytes < FRAME_BYTES => {
                    bytes += output.len();
                    self.hold(*plot, output);
                }
                Poll::Ready(None) => drop(self.outdated.insert(*plot)),
                _ => return true,
            }
            self.has_asked_all = false;
            false
        });
        self.awaited = awaited;
    }

    fn hold(&mut self, plot: Plot, output: &[u8]) {
        let mut old = self.held.remove(&plot).unwrap_or_default();
        let mut grounds = Grounds {
            lift: self.lift,
            ..Grounds::default()
        };
        if plot.level == 0 {
            grounds.shafts = vec![[Passages::ALL; STOREYS]; 4];
        }
        let first = plot.first() >> (4 + plot.level);
        for (step, meshed) in order::read(output) {
            let cube = step + IVec3::new(first.x, 0, first.y);
            if !old.mended.contains(&cube) {
                grounds.put(plot.level, cube, meshed, old.take(cube));
            }
        }
        for chunk in std::mem::take(&mut old.mended) {
            let (shaft, storey) = (shaft_of(chunk.xz()), storey_of(chunk.y));
            grounds.shafts[shaft][storey] = old.shafts[shaft][storey];
            grounds
                .cubes
                .extend(old.take(chunk).map(|patch| (chunk, patch)));
        }
        self.held.insert(plot, grounds);
        self.has_changed = true;
    }

    /// Says whether the list would be another, and drops the plots that are of no more use.
    pub(super) fn take_change(&mut self) -> bool {
        if self.has_changed {
            let spare = self.held.keys().filter(|plot| self.is_spare(**plot));
            for plot in Vec::from_iter(spare.copied()) {
                self.held.remove(&plot);
            }
            let is_awaited = |plot: &Plot| self.awaited.iter().any(|(asked, _)| asked == plot);
            (self.outdated).retain(|plot| self.held.contains_key(plot) || is_awaited(plot));
            let bare = self
                .queue
                .iter()
                .filter(|plot| !self.is_covered(**plot) && !self.is_hidden(**plot));
            self.whole_to = bare
                .map(|plot| plot.gap(self.centre))
                .min()
                .unwrap_or(i32::MAX);
        }
        std::mem::take(&mut self.has_changed)
    }

    /// Blocks from the player's focus to the nearest ground that is wanted and not shown.
    pub(super) const fn whole_to(&self) -> i32 {
        self.whole_to
    }

    fn is_spare(&self, plot: Plot) -> bool {
        !self.wanted.contains(&plot)
            && match plot
                .ancestors()
                .find(|coarser| self.wanted.contains(coarser))
            {
                Some(coarser) => self.held.contains_key(&coarser),
                None => self.has_all_wanted_within(plot),
            }
    }

    fn has_all_wanted_within(&self, plot: Plot) -> bool {
        match self.wanted.contains(&plot) {
            true => self.held.contains_key(&plot),
            false => plot
                .children()
                .all(|child| self.has_all_wanted_within(child)),
        }
    }

    fn is_covered(&self, plot: Plot) -> bool {
        self.held.contains_key(&plot)
            || (plot.level > 0 && plot.children().all(|child| self.is_covered(child)))
    }

    /// Whether a coarser plot still stands in for it.
    fn is_hidden(&self, plot: Plot) -> bool {
        plot.ancestors()
            .any(|coarser| self.held.contains_key(&coarser))
    }

    /// Every patch, the nearest first. Those show that can be seen from one of these chunks, each of
    /// which comes with the chunks of full detail around it.
    pub(super) fn list(&self, eyes: impl Iterator<Item = (IVec3, u8)>) -> Arc<[Listed]> {
        let mut plots = Vec::from_iter(
            self.held
                .iter()
                .map(|(plot, grounds)| (*plot, grounds, self.is_hidden(*plot))),
        );
        let shaft = |column: IVec2| {
            let plot = Plot::holding(0, column * SIDE);
            let place = plots.binary_search_by_key(&plot, |(plot, ..)| *plot).ok()?;
            let (_, grounds, is_hidden) = plots[place];
            (!is_hidden).then(|| &grounds.shafts[shaft_of(column)])
        };
        let look = |(eye, detail): (_, u8)| Sightlines::new(eye, i32::from(detail) + 3, shaft);
        let lines: Vec<_> = eyes.map(look).collect();
        plots.sort_by_cached_key(|(plot, ..)| plot.gap(self.centre));
        let mut listed = Vec::with_capacity(
            plots
                .iter()
                .map(|(_, grounds, _)| grounds.cubes.len())
                .sum(),
        );
        for (plot, grounds, is_hidden) in plots {
            for (cube, patch) in &grounds.cubes {
                let sees = |lines: &Sightlines| match plot.level {
                    0 => lines.reaches(*cube),
                    _ => lines.escapes,
                };
                listed.push(Listed {
                    patch: Arc::clone(patch),
                    is_shown: !is_hidden && lines.iter().any(sees),
                });
            }
        }
        listed.into()
    }
}
