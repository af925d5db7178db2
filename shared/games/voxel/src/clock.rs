//! The time of day.

use parlor_protocol::codec::Whole;
use parlor_protocol::{TICK_RATE, Tick, fields};

/// Ticks in a day of 19 minutes.
pub(crate) const DAY: u32 = 19 * 60 * TICK_RATE;
/// The share of a day for which the sun is up.
pub(crate) const DAYLIGHT: f64 = 7.0 / 9.0;

/// The world's time. It changes only when it is set or paused, so it is seldom sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    /// Ticks from the first sunrise to `since`.
    age: u32,
    since: Tick,
    pub(crate) paused: bool,
}

fields!(Clock {
    age: u32 as Whole,
    since: Tick as Whole,
    paused: bool as Whole,
});

impl Default for Clock {
    /// The first morning.
    fn default() -> Self {
        Self::new(DAY / 6, Tick(0), false)
    }
}

impl Clock {
    pub(crate) const fn new(age: u32, since: Tick, paused: bool) -> Self {
        Self { age, since, paused }
    }

    /// Ticks from the first sunrise to a tick of the room's.
    pub(crate) fn age(&self, tick: Tick) -> u32 {
        let passed = tick.0.saturating_sub(self.since.0);
        self.age.wrapping_add(passed * u32::from(!self.paused))
    }

    /// Days from the first sunrise to a moment of the room's. The sun sets 7/9 through each.
    pub(crate) fn days(&self, moment: f64) -> f64 {
        let passed = (moment - f64::from(self.since.0)).max(0.0) * f64::from(!self.paused);
        (f64::from(self.age) + passed) / f64::from(DAY)
    }

    pub(crate) fn is_day(&self, tick: Tick) -> bool {
        f64::from(self.age(tick) % DAY) < DAYLIGHT * f64::from(DAY)
    }

    /// Goes on to just after the next sunrise.
    pub(crate) fn skip_night(&mut self, tick: Tick) {
        let morning = (self.age(tick) / DAY + 1)
            .wrapping_mul(DAY)
            .wrapping_add(DAY / 64);
        *self = Self::new(morning, tick, self.paused);
    }

    pub(crate) fn pause(&mut self, tick: Tick, paused: bool) {
        *self = Self::new(self.age(tick), tick, paused);
    }

    /// Goes on or back, whichever is less far, to when the day is this many 256ths old.
    pub(crate) fn set(&mut self, tick: Tick, share: u8) {
        let age = self.age(tick);
        let ahead = (DAY * u32::from(share) / 256 + DAY - age % DAY) % DAY;
        let later = age.wrapping_add(ahead);
        let earlier = later.checked_sub(DAY).filter(|_| ahead > DAY / 2);
        *self = Self::new(earlier.unwrap_or(later), tick, self.paused);
    }

    /// As a watch would show it, to ten minutes, with sunrise at 6:00 and sunset at 20:00.
    pub(crate) fn reading(&self, moment: f64) -> String {
        let share = self.days(moment).fract();
        let hours = match share < DAYLIGHT {
            true => 6.0 + 14.0 * share / DAYLIGHT,
            false => 20.0 + 10.0 * (share - DAYLIGHT) / (1.0 - DAYLIGHT),
        };
        let tens = (hours * 6.0) as u32;
        format!("{:02}:{}0", tens / 6 % 24, tens % 6)
    }
}
