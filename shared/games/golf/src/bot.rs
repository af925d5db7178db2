//! A golfer who thinks a shot through, and then plays it with a hand that is not quite steady.

use crate::Golf;
use crate::ball::steps_at;
use crate::golfer::{Command, Stance, Stroke};
use crate::search::Search;
use glam::Vec2;
use parlor_play::{Bot, Random, Senses, level};
use parlor_protocol::{Intent, TICK_RATE};
use parlor_space::{wrap_angle, yaw_of};

/// Ticks from stepping up to the ball to hitting it.
const ADDRESS: u32 = 2 * TICK_RATE;
/// Shots rolled in each of those. Each costs about half a millisecond.
const PACE: u32 = 2;

/// Plays a seat.
pub struct GolfBot {
    random: Random,
    /// How far its shots stray: in radians, and half as much again in their share of speed.
    shake: f32,
    /// With whether the shot has been played.
    search: Option<(Search, bool)>,
    command: Option<Command>,
}

impl Bot<Golf> for GolfBot {
    fn new(mut random: Random) -> Self {
        Self {
            shake: random.between(0.02, 0.045),
            random,
            search: None,
            command: None,
        }
    }

    fn think(&mut self, senses: &Senses<'_, Golf>) -> Intent {
        let (golfer, now) = (senses.body, steps_at(senses.tick));
        let (ball, hole) = (golfer.ball, senses.level.hole(golfer.ball.hole));
        let mut intent = Intent {
            yaw: golfer.rig.yaw,
            ..Intent::default()
        };
        // A shot that was refused, or that a stall has made stale, is thought through again.
        let time = steps_at(senses.tick.after(ADDRESS));
        self.search
            .take_if(|(search, _)| search.ball != ball || now > search.time + (time - now) / 2);
        if !golfer.up || ball.stroke.is_some() || !senses.level.is_ready() {
            return intent;
        }
        let (search, played) = self.search.get_or_insert_with(|| {
            self.command = Some(Command::Approach(Stance::Behind));
            (Search::new(ball, time, (ADDRESS - 10) * PACE), false)
        });
        for _ in 0..PACE {
            search.try_one(hole, &mut self.random);
        }
        intent.yaw +=
            wrap_angle(yaw_of(hole.site.rotation * level(search.best)) - intent.yaw) * 0.15;
        if now >= search.time && !std::mem::replace(played, true) {
            let mut stray = || self.random.between(-self.shake, self.shake);
            let velocity = Vec2::from_angle(stray()).rotate(search.best) * (1.0 + stray() * 1.5);
            self.command = Some(Command::Strike {
                counted: true,
                count: ball.count,
                stroke: Stroke::new(velocity, search.time),
            });
        }
        intent
    }

    fn poll_command(&mut self) -> Option<Command> {
        self.command.take()
    }
}
