//! One shot, from the club's face to where it ends. Both ends of a link roll it, to the same bits.
//!
//! Everything is in the hole's own axes. Time is counted in steps since the room opened, which is
//! also what drives the moving parts.

mod response;
mod touch;

use crate::course::Hole;
use crate::surface::Surface;
use glam::{Vec3, Vec3Swizzles};
use parlor_protocol::{TICK_RATE, Tick};
use parlor_space::Place;
use touch::Feelers;

/// Metres: a little more than a real ball's, so that it can be seen from the tee.
pub(crate) const RADIUS: f32 = 0.025;
pub(crate) const CUP_RADIUS: f32 = 0.064;
pub(crate) const CUP_DEPTH: f32 = 0.09;
pub(crate) const STEPS_PER_TICK: u64 = 8;
pub(crate) const STEP_RATE: u32 = TICK_RATE * STEPS_PER_TICK as u32;
pub(crate) const STEP_SECONDS: f32 = 1.0 / STEP_RATE as f32;
/// Metres a second, whatever hits it.
pub(crate) const TOP_SPEED: f32 = 30.0;
/// A roll is ended after this, wherever the ball is.
pub(crate) const MOST_STEPS: u32 = 30 * STEP_RATE;

/// The share of a rolling ball's spin that a putter gives. It skids until it has the rest.
const TOPSPIN: f32 = 0.5;
/// Sweeps in one step. A ball that needs more is wedged, and loses the rest of the step.
const MOST_SWEEPS: u32 = 64;
/// Metres a second below which the ball is still, and the steps after which that is rest.
const STILL: (f32, u32) = (0.003, 6);
/// The ball is slow while it stays within these metres, and is stopped after these steps of that.
const SLOW: (f32, u32) = (0.12, 3 * STEP_RATE);
/// Steps for which a ball is left to run in the rough.
const LOST_STEPS: u32 = STEP_RATE / 2;

/// The step at which a tick ends.
pub(crate) fn steps_at(tick: Tick) -> u64 {
    u64::from(tick.0) * STEPS_PER_TICK
}

/// How a roll ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Rest,
    Holed,
    Out,
    Splash,
}

/// What a step tells whoever watches it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Happening {
    /// The ball hit something, at this speed into it.
    Knock(Surface, f32),
    Portal,
    /// Its centre went straight between these places, between these seconds of the step.
    Swept([Vec3; 2], [f32; 2]),
}

/// A ball in motion.
#[derive(Clone, Debug)]
pub(crate) struct Roll {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    /// Radians a second about each axis.
    pub(crate) spin: Vec3,
    pub(crate) time: u64,
    pub(crate) outcome: Option<Outcome>,
    age: u32,
    still: u32,
    /// Where it has been near for this many steps.
    slow: (Vec3, u32),
    /// Steps since it touched the rough.
    lost: Option<u32>,
    /// The last place at which it could have lain, out of every moving part's way.
    clear: Vec3,
    feelers: Feelers,
}

impl Roll {
    pub(crate) fn new(position: Vec3, velocity: Vec3, time: u64) -> Self {
        Self {
            position,
            velocity,
            spin: Vec3::Y.cross(velocity) * (TOPSPIN / RADIUS),
            time,
            outcome: None,
            age: 0,
            still: 0,
            slow: (position, 0),
            lost: None,
            clear: position,
            feelers: Feelers::default(),
        }
    }

    /// Rolls until `time`, or until the roll ends.
    pub(crate) fn run_to(&mut self, hole: &Hole, time: u64, witness: &mut dyn FnMut(Happening)) {
        while self.outcome.is_none() && self.time < time {
            self.step(hole, witness);
        }
    }

    /// Rolls to the end.
    pub(crate) fn finish(&mut self, hole: &Hole) -> Outcome {
        self.run_to(hole, u64::MAX, &mut |_| {});
        self.outcome.unwrap_or(Outcome::Out)
    }

    /// The ball is swept by conservative advancement: it goes no further than the nearest
    /// triangle allows, answers what it then touches, and goes on for the rest of the step.
    fn step(&mut self, hole: &Hole, witness: &mut dyn FnMut(Happening)) {
        let (mut done, mut support) = (0.0, None);
        for sweep in 0..MOST_SWEEPS {
            let (left, speed) = (STEP_SECONDS - done, self.velocity.length());
            (self.feelers).feel(hole, self.position, speed, (self.time, done));
            if self.feelers.is_crushed() {
                self.position = self.clear;
                return self.outcome = Some(Outcome::Rest);
            }
            self.position += self.feelers.settle();
            self.rebound(witness);
            if sweep == 0 {
                support = self.bear_weight();
            }
            for touch in &self.feelers.contacts {
                match touch.surface {
                    Surface::Water => return self.outcome = Some(Outcome::Splash),
                    Surface::Rough => drop(self.lost.get_or_insert(0)),
                    _ => {}
                }
            }
            let free = self.feelers.free_seconds(self.velocity).min(left);
            let moved = self.advance(hole, [done, free], witness);
            if moved >= left {
                break;
            }
            done += moved;
        }
        self.time += 1;
        self.outcome = self.judge(hole, support);
    }

    /// Moves for so many seconds, or until a portal, and returns how many it took.
    fn advance(
        &mut self,
        hole: &Hole,
        [done, seconds]: [f32; 2],
        witness: &mut dyn FnMut(Happening),
    ) -> f32 {
        let (from, way) = (self.position, self.velocity * seconds);
        let mut gates = hole.gates.iter();
        let crossed =
            gates.find_map(|gate| Some((gate, gate.portal.crossing(Place::at(from), way)?)));
        let share = crossed.map_or(1.0, |(_, share)| share);
        self.position = from + way * share;
        witness(Happening::Swept(
            [from, self.position],
            [done, done + seconds * share],
        ));
        if let Some((gate, _)) = crossed {
            let passage = gate.passage;
            self.position = passage.carry(Place::at(self.position)).minus(Place::ORIGIN);
            self.velocity = passage.turn * self.velocity;
            self.spin = passage.turn * self.spin;
            witness(Happening::Portal);
        }
        seconds * share
    }

    /// `support` is the surface that bears the ball, and the upward part of its normal.
    fn judge(&mut self, hole: &Hole, support: Option<(Surface, f32)>) -> Option<Outcome> {
        let from_cup = self.position - hole.cup;
        if from_cup.xz().length() < CUP_RADIUS && (-CUP_DEPTH..-RADIUS * 1.6).contains(&from_cup.y)
        {
            return Some(Outcome::Holed);
        }
        self.lost = self.lost.map(|steps| steps + 1);
        if self.lost > Some(LOST_STEPS) || self.position.y < hole.bounds.mins.y - 0.5 {
            return Some(Outcome::Out);
        }
        let in_bounds =
            self.lost.is_none() && support.is_some_and(|(surface, _)| surface.is_in_bounds());
        let in_the_way = hole.machines.iter().any(|part| part.sweeps(self.position));
        let is_level = support.is_some_and(|(_, upward)| upward > 0.998);
        if in_bounds && is_level && !in_the_way {
            self.clear = self.position;
        }

        self.age += 1;
        let is_still = support.is_some() && !in_the_way && self.velocity.length() < STILL.0;
        self.still = if is_still { self.still + 1 } else { 0 };
        self.slow = match self.position.distance(self.slow.0) < SLOW.0 {
            true => (self.slow.0, self.slow.1 + 1),
            false => (self.position, 0),
        };
        if self.still < STILL.1 && self.slow.1 < SLOW.1 && self.age < MOST_STEPS {
            return None;
        }
        if in_the_way && self.lost.is_none() {
            self.position = self.clear;
            return Some(Outcome::Rest);
        }
        Some(match in_bounds {
            true => Outcome::Rest,
            false => Outcome::Out,
        })
    }
}
