//! Looks for a good shot by rolling many.

use crate::ball::Outcome;
use crate::course::Hole;
use crate::golfer::{Ball, Stroke};
use glam::{Vec2, Vec3Swizzles};
use parlor_play::Random;
use std::f32::consts::PI;

pub(crate) struct Search {
    pub(crate) ball: Ball,
    /// The step at which the shot will be played, which matters where parts move.
    pub(crate) time: u64,
    /// The best velocity so far.
    pub(crate) best: Vec2,
    cost: f32,
    tried: u32,
    /// How many it tries in all.
    effort: u32,
}

impl Search {
    pub(crate) const fn new(ball: Ball, time: u64, effort: u32) -> Self {
        Self {
            ball,
            time,
            best: Vec2::X,
            cost: f32::MAX,
            tried: 0,
            effort,
        }
    }

    /// Rolls one more shot, and says whether it did. Most go along the route or at the cup, some
    /// anywhere, and the last are variations on the best.
    pub(crate) fn try_one(&mut self, hole: &Hole, random: &mut Random) -> bool {
        if self.tried == self.effort || self.cost == 0.0 {
            return false;
        }
        let (lie, share) = (self.ball.lie, self.tried as f32 / self.effort as f32);
        // The speed that rolls a little further than the cup, on a level green.
        let enough = (hole.route.remaining(lie) * 1.8 + 0.3).sqrt();
        let (way, spread, speeds) = match self.tried % 4 {
            _ if share > 0.6 => (
                self.best,
                0.12 * (1.1 - share),
                [0.93, 1.07].map(|by| self.best.length() * by),
            ),
            0 => ((hole.cup - lie).xz(), 0.04, [enough * 0.8, enough * 1.3]),
            1 => (
                (hole.route.aim(lie) - lie).xz(),
                0.04,
                [enough * 0.6, enough * 1.8],
            ),
            2 => (
                (hole.route.aim(lie) - lie).xz(),
                0.5,
                [enough * 0.6, enough * 1.8],
            ),
            _ => (Vec2::X, PI, [0.8, 5.5]),
        };
        let turn = Vec2::from_angle(random.between(-spread, spread));
        let velocity =
            turn.rotate(way.normalize_or(Vec2::X)) * random.between(speeds[0], speeds[1]);
        let mut roll = self.ball.roll(Stroke::new(velocity, self.time));
        let cost = match roll.finish(hole) {
            Outcome::Holed => 0.0,
            Outcome::Rest => 1.0 + hole.route.remaining(roll.position),
            Outcome::Out | Outcome::Splash => 1e3,
        };
        if cost < self.cost {
            (self.best, self.cost) = (velocity, cost);
        }
        self.tried += 1;
        true
    }
}
