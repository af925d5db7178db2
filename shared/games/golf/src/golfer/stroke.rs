//! A ball as it is sent: where it lies, and the stroke that set it going.

use crate::ball::{RADIUS, Roll, STEPS_PER_TICK, steps_at};
use crate::course::Hole;
use glam::{Vec2, Vec3};
use parlor_play::level;
use parlor_protocol::codec::{Codec, Fields, Maybe, Steps, Whole, Words};
use parlor_protocol::{Tick, fields};
use parlor_space::Place;
use serde::{Deserialize, Serialize};

/// Metres a second: the hardest that a putter hits.
pub(crate) const HARDEST: f32 = 9.0;
/// Steps of a stroke's velocity in a metre a second.
const GRAIN: f32 = 4096.0;

/// What the putter did to a ball, and when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stroke {
    /// Along the hole's x and z.
    x: i32,
    z: i32,
    tick: Tick,
    step: u8,
}

fields!(Stroke {
    x: i32 as Whole,
    z: i32 as Whole,
    tick: Tick as Whole,
    step: u8 as Whole,
});

impl Stroke {
    pub(crate) fn new(velocity: Vec2, time: u64) -> Self {
        let grains = (velocity.clamp_length_max(HARDEST - 0.001) * GRAIN).round();
        Self {
            x: grains.x as i32,
            z: grains.y as i32,
            tick: Tick((time / STEPS_PER_TICK) as u32),
            step: (time % STEPS_PER_TICK) as u8,
        }
    }

    pub(crate) fn velocity(self) -> Vec3 {
        level(Vec2::new(self.x as f32, self.z as f32) / GRAIN)
    }

    pub(crate) fn time(self) -> u64 {
        steps_at(self.tick) + u64::from(self.step)
    }
}

/// A ball, as it is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ball {
    /// The index of its hole. That of the counted ball is also how many have been finished.
    pub(crate) hole: u8,
    /// Where it lies, or lay before the stroke, in the hole's axes.
    pub(crate) lie: Vec3,
    /// Counts its strokes, and wraps.
    pub(crate) count: u16,
    /// While it rolls.
    pub(crate) stroke: Option<Stroke>,
}

/// True to 0.03 mm.
type Lie = Steps<16384>;

fields!(Ball {
    hole: u8 as Whole,
    lie: Vec3 as Lie,
    count: u16 as Whole,
    stroke: Option<Stroke> as Maybe<Fields>,
});

impl Ball {
    /// Sets it down, where the wire will say that it is.
    pub(crate) fn lay(&mut self, hole: u8, lie: Vec3) {
        let mut words = Vec::new();
        Lie::write(&lie, &mut words);
        (self.hole, self.lie, self.stroke) = (hole, Lie::read(&mut Words::new(&words)), None);
    }

    pub(crate) fn roll(&self, stroke: Stroke) -> Roll {
        Roll::new(self.lie, stroke.velocity(), stroke.time())
    }

    /// The floor beneath it, on the island.
    pub(crate) fn foot(&self, hole: &Hole) -> Place {
        hole.place(self.lie - Vec3::Y * RADIUS)
    }
}
