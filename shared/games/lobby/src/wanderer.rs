//! The lobby's bot: it strolls to a place on the open floor, stands a while, and picks another.

use crate::room::OPEN_FLOOR;
use crate::{GAIT, Lobby, Programme};
use glam::{Vec2, Vec3Swizzles};
use parlor_play::{Bot, Random, Senses, level};
use parlor_protocol::{Intent, TICK_RATE, TICK_SECONDS};
use parlor_space::{Place, wrap_angle, yaw_of};

/// Metres, along each axis, within which the next place is picked.
const RANGE: f32 = 6.0;
/// Of the top speed.
const PACE: f32 = 0.3;
/// Radians a second.
const TURNING: f32 = 4.0;

/// Plays a seat in the lobby.
pub struct Wanderer {
    random: Random,
    goal: Option<Vec2>,
    resting_ticks: u32,
}

impl<P: Programme> Bot<Lobby<P>> for Wanderer {
    fn new(random: Random) -> Self {
        Self {
            random,
            goal: None,
            resting_ticks: 0,
        }
    }

    fn think(&mut self, senses: &Senses<'_, Lobby<P>>) -> Intent {
        let rig = senses.body.rig;
        let mut intent = Intent {
            yaw: rig.yaw,
            ..Intent::default()
        };
        if self.resting_ticks > 0 {
            self.resting_ticks -= 1;
            return intent;
        }
        let here = rig.origin.minus(Place::ORIGIN).xz();
        let goal = *self.goal.get_or_insert_with(|| {
            let way = Vec2::from([(); 2].map(|()| self.random.between(-RANGE, RANGE)));
            (here + way).clamp_length_max(OPEN_FLOOR - GAIT.radius)
        });
        if here.distance(goal) < 0.3 {
            (self.goal, self.resting_ticks) = (None, self.random.below(3 * TICK_RATE));
            return intent;
        }
        intent.walk = (goal - here).normalize() * PACE;
        let most = TURNING * TICK_SECONDS;
        let turn = wrap_angle(yaw_of(level(intent.walk)) - rig.yaw).clamp(-most, most);
        intent.yaw = wrap_angle(rig.yaw + turn);
        intent
    }
}
