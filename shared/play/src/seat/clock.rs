//! Which moment of the room's time to show: as late as can be while snapshots stay ahead of it.

use parlor_protocol::{TICK_RATE, Tick};
use std::collections::VecDeque;

const RATE: f64 = TICK_RATE as f64;
/// Arrivals that are remembered: two seconds' worth.
const MEMORY: usize = 64;
/// Ticks behind the latest arrivals: one to interpolate across, and one that may be lost.
const MARGIN: f64 = 2.0;
/// Shown time runs at most this much fast or slow while it catches up, which nobody notices.
const SLEW: f64 = 0.1;
/// Ticks of error beyond which it jumps.
const JUMP: f64 = 10.0;

/// An offset is the room's time less the local time, both in ticks.
#[derive(Debug)]
pub(super) struct Clock {
    arrivals: VecDeque<f64>,
    target: f64,
    offset: f64,
    now: f64,
}

impl Clock {
    pub(super) fn new(tick: Tick, now: f64) -> Self {
        let offset = f64::from(tick.0) - now * RATE - MARGIN;
        Self {
            arrivals: VecDeque::with_capacity(MEMORY),
            target: offset,
            offset,
            now,
        }
    }

    pub(super) fn observe(&mut self, tick: Tick, now: f64) {
        if self.arrivals.len() == MEMORY {
            self.arrivals.pop_front();
        }
        self.arrivals.push_back(f64::from(tick.0) - now * RATE);
        let mut sorted = [0.0; MEMORY];
        let sorted = &mut sorted[..self.arrivals.len()];
        sorted
            .iter_mut()
            .zip(&self.arrivals)
            .for_each(|(to, from)| *to = *from);
        // The latest one in twenty is allowed to be too late.
        let (_, late, _) = sorted.select_nth_unstable_by(self.arrivals.len() / 20, f64::total_cmp);
        self.target = *late - MARGIN;
    }

    pub(super) fn advance(&mut self, now: f64) {
        let most = (now - self.now).max(0.0) * RATE * SLEW;
        let error = self.target - self.offset;
        self.offset += if error.abs() > JUMP {
            error
        } else {
            error.clamp(-most, most)
        };
        self.now = now;
    }

    /// The moment to show, in ticks.
    pub(super) fn moment(&self) -> f64 {
        self.now * RATE + self.offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_delay_is_back_on_target_within_five_seconds_of_a_stall_on_a_fast_clock() {
        let mut clock = Clock::new(Tick(0), 0.0);
        let mut delay = 0.0;
        for tick in 0..750 {
            let stall = if tick >= 600 { 3.0 } else { 0.0 };
            let now = (f64::from(tick) / RATE + stall) * 1.001;
            clock.observe(Tick(tick), now);
            clock.advance(now);
            delay = f64::from(tick) - clock.moment();
        }
        assert!((delay - MARGIN).abs() < 0.1, "{delay}");
    }
}
