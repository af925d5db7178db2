//! One step of a blob, as the room takes it and its client predicts it.

use crate::blob::{Blob, Cell, LEAST_MASS, Recoil, covers, radius, speed};
use crate::crumbs::{CRUMB_MASS, Throw};
use crate::level::{BURR_RADIUS, Level, UNIT};
use glam::Vec2;
use parlor_protocol::{Buttons, Intent, TICK_RATE};
use std::f32::consts::TAU;

/// The lightest cell that a burr bursts. Lighter ones hide beneath it.
pub(crate) const BURST_MASS: u32 = 160;
/// Steps from one ejection to the next, while the button is held.
pub(crate) const EJECT_TICKS: u8 = 4;
/// Seconds in which a dash covers about two thirds of its way.
const DASH_SECONDS: f32 = 0.2;
/// A cell with more units than this still to fly passes through its own kind.
const FLYING: f32 = 40.0;
/// The share of their overlap by which two cells part in a second.
const FIRMNESS: f32 = 18.0;
/// Units a second at which cells that may merge draw together.
const COHESION: f32 = 60.0;

/// Units that a half of this mass flies when it splits off.
pub(crate) fn pounce(mass: u32) -> f32 {
    130.0 + 2.0 * radius(mass)
}

/// Steps until a piece of this mass can merge: 8 s, and one more for each 100 of mass up to 20 s.
pub(crate) fn merge_ticks(mass: u32) -> u16 {
    (8 * TICK_RATE + mass.min(1200) * TICK_RATE / 100) as u16
}

/// What a step did beyond moving.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deed {
    pub(crate) split: bool,
    /// Where it ran over a burr.
    pub(crate) burst: Option<Vec2>,
    pub(crate) throws: Vec<Throw>,
}

impl Blob {
    pub(crate) fn step(&mut self, level: &Level, intent: &Intent, seconds: f32) -> Option<Deed> {
        let aim = (intent.target / UNIT).clamp_length_max(self.sight());
        if aim != Vec2::ZERO {
            self.heading = aim.to_angle();
        }
        let mut deed = Deed::default();
        let held = intent.buttons.has(Buttons::PRIMARY);
        if !std::mem::replace(&mut self.splitting, held) && held {
            deed.split = self.split(aim);
        }
        self.reload = self.reload.saturating_sub(1);
        if intent.buttons.has(Buttons::SECONDARY) && self.reload == 0 {
            self.reload = EJECT_TICKS;
            deed.throws = self.eject(aim);
        }
        self.swim(aim, seconds);
        self.jostle(seconds);
        deed.burst = self.burst(level);
        let centre = self.centre();
        for (slot, cell) in self.living() {
            // Half of a cell may press into a wall, so that no corner is safe from a giant.
            let at = centre + cell.offset;
            self.cells[slot].offset += level.confine(at, radius(cell.mass) / 2.0) - at;
        }
        self.recentre();
        (deed != Deed::default()).then_some(deed)
    }

    fn way_of(&self, cell: Cell, aim: Vec2) -> Vec2 {
        let way = (aim - cell.offset).try_normalize();
        let aimed = way.filter(|_| aim != Vec2::ZERO);
        aimed.unwrap_or(Vec2::from_angle(self.heading))
    }

    /// Moves `mass` of a cell into a free slot, if there is one, and sends it flying.
    fn shed(&mut self, parent: usize, mass: u32, dash: Vec2) -> bool {
        let Some(free) = self.cells.iter().position(|cell| cell.mass == 0) else {
            return false;
        };
        let offset = self.cells[parent].offset;
        self.cells[parent].mass -= mass;
        self.cells[free] = Cell { offset, mass };
        self.recoils[parent].apart = merge_ticks(self.cells[parent].mass);
        let apart = merge_ticks(mass);
        self.recoils[free] = Recoil { dash, apart };
        true
    }

    /// Halves every cell that is heavy enough, the heaviest first, while there are slots.
    fn split(&mut self, aim: Vec2) -> bool {
        let mut cells: Vec<_> = self.living().collect();
        cells.retain(|(_, cell)| cell.mass >= 2 * LEAST_MASS);
        cells.sort_by_key(|(_, cell)| std::cmp::Reverse(cell.mass));
        let mut any = false;
        for (slot, cell) in cells {
            let half = cell.mass / 2;
            any |= self.shed(slot, half, self.way_of(cell, aim) * pounce(half));
        }
        any
    }

    fn eject(&mut self, aim: Vec2) -> Vec<Throw> {
        let centre = self.centre();
        let living = self.living();
        let able = living.filter(|(_, cell)| cell.mass >= LEAST_MASS + CRUMB_MASS);
        let throw = |(slot, cell): (usize, Cell)| {
            self.cells[slot].mass -= CRUMB_MASS;
            let way = self.way_of(cell, aim);
            Throw {
                from: centre + cell.offset + way * radius(self.cells[slot].mass),
                angle: way.to_angle(),
            }
        };
        able.map(throw).collect()
    }

    /// Each cell makes for the aim at its own speed, and slows once that is within it.
    fn swim(&mut self, aim: Vec2, seconds: f32) {
        let flown = 1.0 - libm::expf(-seconds / DASH_SECONDS);
        let mut drift = Vec2::ZERO;
        for (slot, cell) in self.living() {
            let urge = ((aim - cell.offset) / radius(cell.mass)).clamp_length_max(1.0);
            let stride = urge * speed(cell.mass) * seconds;
            drift += stride * cell.mass as f32 / self.mass() as f32;
            let recoil = &mut self.recoils[slot];
            self.cells[slot].offset += stride + recoil.dash * flown;
            recoil.apart = recoil.apart.saturating_sub(1);
            recoil.dash *= 1.0 - flown;
            if recoil.dash.length() < 1.0 {
                recoil.dash = Vec2::ZERO;
            }
        }
        // With no aim the cells only gather. A quick one must not shove a slow one along.
        for (slot, _) in self.living().filter(|_| aim == Vec2::ZERO) {
            self.cells[slot].offset -= drift;
        }
    }

    /// Cells of one blob keep each other out until they may merge, and then flow together.
    fn jostle(&mut self, seconds: f32) {
        for (first, _) in self.living() {
            for (second, _) in self.living().filter(|(slot, _)| *slot > first) {
                if self.cells[first].mass > 0 {
                    self.meet([first, second], seconds);
                }
            }
        }
    }

    fn meet(&mut self, mut slots: [usize; 2], seconds: f32) {
        slots.sort_by_key(|slot| self.cells[*slot].mass);
        let [light, heavy] = slots.map(|slot| self.cells[slot]);
        let recoils = slots.map(|slot| self.recoils[slot]);
        let (way, mass) = (light.offset - heavy.offset, light.mass + heavy.mass);
        let (distance, share) = (way.length(), light.mass as f32 / mass as f32);
        let [small, large] = [light.mass, heavy.mass].map(radius);
        let parting = if recoils.iter().all(|recoil| recoil.apart == 0) {
            if covers(large, small, distance) {
                self.remove(slots[0]);
                let offset = heavy.offset + way * share;
                self.cells[slots[1]] = Cell { offset, mass };
                return;
            }
            -COHESION * seconds
        } else if recoils.iter().all(|recoil| recoil.dash.length() < FLYING) {
            (small + large - distance).max(0.0) * FIRMNESS * seconds
        } else {
            return;
        };
        let push = way.normalize_or(Vec2::X) * parting;
        self.cells[slots[0]].offset += push * (1.0 - share);
        self.cells[slots[1]].offset -= push * share;
    }

    /// A heavy cell that covers a burr scatters half of itself, as far as there are slots.
    fn burst(&mut self, level: &Level) -> Option<Vec2> {
        let free = (self.cells.len() - self.living().count()) as u32;
        let mut heavy = self.living().filter(|(_, cell)| cell.mass >= BURST_MASS);
        let (slot, cell, burr) = heavy.find_map(|(slot, cell)| {
            let (at, radius) = (self.centre() + cell.offset, radius(cell.mass));
            let covered = |burr: &Vec2| covers(radius, BURR_RADIUS, burr.distance(at));
            Some((slot, cell, level.burrs().find(covered)?))
        })?;
        let pieces = free.min(cell.mass / 2 / LEAST_MASS);
        for piece in 0..pieces {
            let way = Vec2::from_angle(self.heading + TAU * piece as f32 / pieces as f32);
            self.shed(slot, cell.mass / 2 / pieces, way * pounce(cell.mass / 8));
        }
        (pieces > 0).then_some(burr)
    }
}
