//! Which moment of the room's time to show: as late as can be while snapshots stay ahead of it.
//!
//! All times here are in ticks. An offset is the room's time less the local time.

use parlor_protocol::{TICK_RATE, Tick};
use std::collections::VecDeque;

const RATE: f64 = TICK_RATE as f64;
/// Arrivals that are remembered: two seconds' worth.
const MEMORY: usize = 64;
/// Of those, this many may come too late. What they move goes on as it went meanwhile.
const EXCUSED: usize = 1;
/// The delay on a perfect link: a tick to interpolate across, and a little for timers' unrest.
const LEAST_DELAY: f64 = 1.25;
/// Waiting out a lost snapshot is worth a delay of up to this, which is 110 ms…
const MOST_FOR_LOSS: f64 = 3.3;
/// …and waiting for late ones up to this, which is as far as the room looks back.
const MOST_FOR_JITTER: f64 = 9.0;
/// The newest arrivals, which tell how quick the link is now.
const RECENT: usize = 8;
/// Shown time makes up this share of its error in a tick, but runs at least and at most this much
/// fast or slow.
const CATCH_UP: f64 = 0.05;
const SLEW: [f64; 2] = [0.02, 0.3];
/// Error beyond which it jumps.
const JUMP: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
struct Arrival {
    /// The offset at which the snapshot would have been shown just as it came.
    offset: f64,
    /// Ticks since the newest snapshot before it: more than 1 after a loss.
    gap: f64,
}

#[derive(Debug)]
pub(super) struct Clock {
    arrivals: VecDeque<Arrival>,
    newest: Tick,
    target: f64,
    offset: f64,
    now: f64,
}

impl Clock {
    pub(super) fn new(tick: Tick, now: f64) -> Self {
        let offset = f64::from(tick.0) - now * RATE - LEAST_DELAY;
        Self {
            arrivals: VecDeque::with_capacity(MEMORY),
            newest: tick,
            target: offset,
            offset,
            now,
        }
    }

    pub(super) fn observe(&mut self, tick: Tick, now: f64) {
        self.arrivals.truncate(MEMORY - 1);
        let (offset, gap) = (
            f64::from(tick.0) - now * RATE,
            tick.since(self.newest).max(1).into(),
        );
        self.arrivals.push_front(Arrival { offset, gap });
        self.newest = self.newest.max(tick);

        let quickest = |count| {
            self.arrivals
                .iter()
                .take(count)
                .map(|arrival| arrival.offset)
                .fold(f64::MIN, f64::max)
        };
        let for_jitter = self.lowest(|arrival| arrival.offset) - LEAST_DELAY;
        let for_loss = self.lowest(|arrival| arrival.offset - arrival.gap + 1.0) - LEAST_DELAY;
        let wanted = for_loss
            .max(quickest(MEMORY) - MOST_FOR_LOSS)
            .min(for_jitter);
        self.target = wanted.max(quickest(RECENT) - MOST_FOR_JITTER);
    }

    /// The lowest value among the arrivals, but for those that are excused.
    fn lowest(&self, value: impl Fn(&Arrival) -> f64) -> f64 {
        let mut lowest = [f64::MAX; EXCUSED + 1];
        for mut value in self.arrivals.iter().map(value) {
            for kept in &mut lowest {
                (*kept, value) = (kept.min(value), kept.max(value));
            }
        }
        lowest[EXCUSED.min(self.arrivals.len() - 1)]
    }

    pub(super) fn advance(&mut self, now: f64) {
        let error = self.target - self.offset;
        let most =
            (now - self.now).max(0.0) * RATE * (error.abs() * CATCH_UP).clamp(SLEW[0], SLEW[1]);
        self.offset += if error.abs() > JUMP {
            error
        } else {
            error.clamp(-most, most)
        };
        self.now = now;
    }

    /// The moment to show.
    pub(super) fn moment(&self) -> f64 {
        self.now * RATE + self.offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The delay just after each of 750 snapshots, which come so many ticks late.
    fn delays(rate: f64, mut lateness: impl FnMut(u32) -> f64) -> Vec<f64> {
        let (mut clock, mut now) = (Clock::new(Tick(0), 0.0), 0.0f64);
        let delay = |tick: u32| {
            now = now.max((f64::from(tick) + lateness(tick)) / RATE * rate);
            clock.observe(Tick(tick), now);
            clock.advance(now);
            f64::from(tick) - clock.moment()
        };
        (1..=750).map(delay).collect()
    }

    #[test]
    fn the_delay_is_back_on_target_within_five_seconds_of_a_stall_on_a_fast_or_slow_clock() {
        for rate in [0.999, 1.001] {
            let of_the_server = delays(rate, |tick| if tick >= 600 { 90.0 } else { 0.0 });
            let of_the_link = delays(rate, |tick| {
                if tick >= 510 {
                    f64::from(600u32.saturating_sub(tick))
                } else {
                    0.0
                }
            });
            for delays in [of_the_server, of_the_link] {
                assert!(
                    [500, 749]
                        .iter()
                        .all(|at| (delays[*at] - LEAST_DELAY).abs() < 0.2),
                    "{delays:.1?}"
                );
            }
        }
    }

    #[test]
    fn the_delay_grows_with_jitter_until_nothing_is_late_and_shrinks_when_it_ends() {
        let jitter = |tick: u32| {
            if (100..500).contains(&tick) && tick.is_multiple_of(10) {
                4.0
            } else {
                0.0
            }
        };
        let delays = delays(1.0, jitter);
        assert!(
            delays[250..500]
                .iter()
                .all(|delay| (1.0..5.5).contains(delay)),
            "{delays:.1?}"
        );
        assert!((delays[749] - LEAST_DELAY).abs() < 0.01);
    }
}
