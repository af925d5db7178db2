//! One player: where they stand, their two balls and their card, and what they can ask for.

mod stroke;

pub(crate) use stroke::{Ball, HARDEST, Stroke};

use crate::course::{Hole, MOST_HOLES};
use crate::level::{Level, SHORE};
use crate::round::Mode;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Body, Gait, Ground, Rig};
use parlor_protocol::codec::{Codec, Fields, Steps, Whole, Words};
use parlor_protocol::{Buttons, Intent, record};
use parlor_space::{Place, heading, wrap_angle};
use serde::{Deserialize, Serialize};
use std::f32::consts::FRAC_PI_2;

/// Metres from a player to a ball that they can hit: an arm, a putter, and a lean.
const REACH: f32 = 3.5;
/// Metres from the ball to beneath the eyes of someone who stands over it.
pub(crate) const STANCE: f32 = 0.42;
/// Metres from their ball within which a player stands at its level, whatever is underfoot.
const PLATFORM: f32 = 1.1;
/// Metres from a tee within which a player is on it.
const TEE: f32 = 0.8;
/// Metres a second at which a walker rises and sinks.
const CLIMB: f32 = 2.5;
const GAIT: Gait = Gait {
    radius: 0.25,
    speed: 4.0,
    acceleration: 30.0,
};

/// A word for each hole's strokes.
#[derive(Debug)]
pub(crate) struct Card;

impl Codec<[u8; MOST_HOLES]> for Card {
    const WORDS: usize = MOST_HOLES;

    fn write(scores: &[u8; MOST_HOLES], words: &mut Vec<i64>) {
        words.extend(scores.map(i64::from));
    }

    fn read(words: &mut Words<'_>) -> [u8; MOST_HOLES] {
        std::array::from_fn(|_| Whole::read(words))
    }
}

record! {
    /// One player.
    pub struct Golfer = 8 {
        /// Where they stand.
        public rig: Rig as Fields,
        /// The world's x and z, in metres a second.
        owner velocity: Vec2 as Steps<256>,
        /// The ball that counts.
        public ball: Ball as Fields,
        /// The one that they practise with.
        public spare: Ball as Fields,
        /// Whether the ball that counts is theirs to play.
        public up: bool as Whole,
        /// Their strokes on each hole, penalties included.
        public scores: [u8; MOST_HOLES] as Card,
    }
}

/// What a player asks for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// To hit a ball.
    Strike {
        /// Whether it is the one that counts.
        counted: bool,
        /// Its count before this, so that a stroke cannot land on a later lie.
        count: u16,
        /// The hit.
        stroke: Stroke,
    },
    /// To be taken to the ball that they have to play.
    Approach(Stance),
}

/// How a player wants to be placed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stance {
    /// On the ball, and facing along the route.
    Behind,
    /// Side on to the route, with the ball before them.
    Beside {
        /// Whether they hit towards their right.
        left_handed: bool,
        /// The yaw of their head in their rig.
        facing: f32,
    },
}

impl Body for Golfer {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn rig_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

impl Golfer {
    pub(crate) const fn ball(&self, counted: bool) -> &Ball {
        if counted { &self.ball } else { &self.spare }
    }

    pub(crate) const fn ball_mut(&mut self, counted: bool) -> &mut Ball {
        if counted {
            &mut self.ball
        } else {
            &mut self.spare
        }
    }

    pub(crate) fn total(&self) -> u32 {
        self.scores.iter().copied().map(u32::from).sum()
    }

    /// Their strokes on the hole that they are playing.
    pub(crate) fn strokes(&self) -> u8 {
        self.scores
            .get(usize::from(self.ball.hole))
            .copied()
            .unwrap_or(0)
    }

    /// Puts both balls on a hole's tee. After the last hole, practice goes on there.
    pub(crate) fn tee_up(&mut self, level: &Level, hole: u8) {
        let last = hole.min(level.state.holes.saturating_sub(1));
        self.ball.lay(hole, level.hole(last).tee);
        self.spare.lay(last, level.hole(last).tee);
    }

    /// Walks, and says whether the player showed any sign of life.
    pub(crate) fn step(&mut self, level: &Level, intent: &Intent, seconds: f32) -> bool {
        let before = self.rig.origin;
        (self.rig).walk(
            &Ground::default(),
            GAIT,
            &mut self.velocity,
            intent,
            seconds,
        );
        let leaps = intent.leap != Vec2::ZERO;
        // A step across their own room never changes the height of a wearer's floor.
        if self.velocity == Vec2::ZERO && !leaps {
            return intent.buttons != Buttons::NONE;
        }
        let remoteness = |place: Place| level.course().remoteness(place.minus(Place::ORIGIN));
        let here = remoteness(self.rig.origin);
        if here > SHORE && here > remoteness(before) {
            self.rig.origin = before;
        }
        if level.state.mode() == Mode::Practice {
            self.take_tee(level, before);
        }
        let ball = self.ball(self.up);
        let way = ball.foot(level.hole(ball.hole)).minus(self.rig.origin);
        let rise = match way.xz().length() < PLATFORM {
            true => way.y,
            false => level.floor(self.rig.origin) - self.rig.origin.minus(Place::ORIGIN).y,
        };
        let most = if leaps { f32::MAX } else { CLIMB * seconds };
        self.rig.origin = self.rig.origin + Vec3::Y * rise.clamp(-most, most);
        true
    }

    /// Someone who has just stepped onto another hole's tee means to practise there.
    fn take_tee(&mut self, level: &Level, before: Place) {
        let is_entered = |hole: &Hole| {
            let is_on = |place: Place| hole.place(hole.tee).minus(place).xz().length() < TEE;
            is_on(self.rig.origin) && !is_on(before)
        };
        let index = level.course().holes.iter().position(is_entered);
        if let Some(index) = index.filter(|index| *index != usize::from(self.spare.hole)) {
            self.spare.lay(index as u8, level.hole(index as u8).tee);
        }
    }

    /// Does what a command does to the player, or says why not.
    pub(crate) fn obey(&mut self, level: &Level, command: &Command) -> Result<(), &'static str> {
        if !level.is_ready() {
            return Err("The course is not open yet.");
        }
        match *command {
            Command::Approach(stance) => self.approach(level, stance),
            Command::Strike {
                counted,
                count,
                stroke,
            } => {
                let ball = *self.ball(counted);
                let way = ball.foot(level.hole(ball.hole)).minus(self.rig.origin);
                if counted && !self.up {
                    return Err("It is not your turn.");
                } else if ball.stroke.is_some() || ball.count != count {
                    return Err("The ball has not come to rest.");
                } else if stroke.velocity().length() > HARDEST {
                    return Err("No putter hits that hard.");
                } else if way.xz().length() > REACH {
                    return Err("You are too far from your ball.");
                }
                let ball = self.ball_mut(counted);
                (ball.stroke, ball.count) = (Some(stroke), count.wrapping_add(1));
                if let Some(score) = self.scores.get_mut(usize::from(self.ball.hole)) {
                    *score = score.saturating_add(counted.into());
                }
                Ok(())
            }
        }
    }

    fn approach(&mut self, level: &Level, stance: Stance) -> Result<(), &'static str> {
        let (aside, turn) = match stance {
            Stance::Behind => (0.0, 0.0),
            Stance::Beside { facing, .. } if !(-7.0..7.0).contains(&facing) => {
                return Err("That is no direction.");
            }
            Stance::Beside {
                left_handed,
                facing,
            } => (if left_handed { FRAC_PI_2 } else { -FRAC_PI_2 }, facing),
        };
        let ball = self.ball(self.up);
        let hole = level.hole(ball.hole);
        let facing = hole.bearing(ball.lie) + aside;
        let back = heading(facing) * -STANCE * f32::from(stance != Stance::Behind);
        self.rig
            .place(ball.foot(hole) + back, wrap_angle(facing - turn));
        self.velocity = Vec2::ZERO;
        Ok(())
    }
}
