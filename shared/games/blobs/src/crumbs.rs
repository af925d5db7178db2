//! Ejected mass. A crumb's flight follows from its throw, so its record never changes on the way.

use crate::blob::{Units, radius};
use crate::level::{Level, place};
use glam::Vec2;
use parlor_protocol::codec::{Fields, Turn, Whole};
use parlor_protocol::{SeatId, Tick, World, fields, record};
use std::collections::VecDeque;

/// What an ejection takes from a cell, and gives to whoever eats it.
pub(crate) const CRUMB_MASS: u32 = 8;
pub(crate) const MAX_CRUMBS: usize = 400;
/// Units that a crumb flies, and the seconds in which it covers about two thirds of them.
const RANGE: f32 = 190.0;
const FLIGHT_SECONDS: f32 = 0.18;

/// Where a crumb left its cell, and which way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Throw {
    pub(crate) from: Vec2,
    pub(crate) angle: f32,
}

fields!(Throw {
    from: Vec2 as Units,
    angle: f32 as Turn,
});

impl Throw {
    /// Where the crumb is after this many seconds.
    pub(crate) fn after(self, seconds: f32, level: &Level) -> Vec2 {
        let flown = RANGE * (1.0 - libm::expf(-seconds.max(0.0) / FLIGHT_SECONDS));
        let at = self.from + Vec2::from_angle(self.angle) * flown;
        level.confine(at, radius(CRUMB_MASS))
    }
}

record! {
    /// A piece of ejected mass.
    pub(crate) struct Crumb = 9 {
        /// How it flies.
        public throw: Throw as Fields,
        /// When it was thrown.
        public thrown: Tick as Whole,
        /// By whom.
        public seat: SeatId as Whole,
        /// What it is worth.
        public mass: u32 as Whole,
    }
}

#[derive(Default)]
pub(crate) struct Crumbs {
    /// With their keys, oldest first.
    pub(crate) lying: VecDeque<(u32, Crumb)>,
    thrown: u32,
}

impl Crumbs {
    pub(crate) fn add(&mut self, seat: SeatId, throw: Throw, now: Tick) {
        // At the limit the oldest joins the next, so that no mass is lost.
        if self.lying.len() == MAX_CRUMBS
            && let Some((_, oldest)) = self.lying.pop_front()
        {
            self.lying[0].1.mass += oldest.mass;
        }
        self.thrown = self.thrown.wrapping_add(1);
        let crumb = Crumb {
            throw,
            thrown: now,
            seat,
            mass: CRUMB_MASS,
        };
        self.lying.push_back((self.thrown, crumb));
    }

    pub(crate) fn publish(&self, world: &mut World) {
        for (key, crumb) in &self.lying {
            world.put_at(*key, None, Some(place(crumb.throw.from)), crumb);
        }
    }
}
