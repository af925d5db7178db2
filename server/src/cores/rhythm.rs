//! When rooms tick, and how long the cores may sleep in between.
//!
//! Waking a thread, with cold caches, costs more than handling the input that woke it, and the
//! input only waits for its tick anyway. So under a crowd a core sleeps until a tick is due, and
//! then takes all that has come at once.

use parlor_protocol::TICK_RATE;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::time::Instant;

/// The moments within a tick at which rooms can tick.
pub(super) const BEATS: usize = 8;
const BEAT: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64 / BEATS as u64);
pub(crate) const TICK: Duration = BEAT.saturating_mul(BEATS as u32);
/// A tick falls due this long before its beat, since timers round up to a millisecond, twice.
const LEAD: Duration = Duration::from_millis(2);
/// Fewer players than this cost little however they are served, so they are answered at once.
const CROWD: usize = 24;

struct State {
    /// In the rooms that tick on each beat.
    players: [usize; BEATS],
    hurried_until: Instant,
}

pub(crate) struct Rhythm {
    first_beat: Instant,
    state: Mutex<State>,
    hurried: Condvar,
}

impl Rhythm {
    pub(super) fn new() -> Self {
        let (players, now) = ([0; BEATS], Instant::now());
        Self {
            first_beat: now,
            state: Mutex::new(State {
                players,
                hurried_until: now,
            }),
            hurried: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the cores awake for a while, for an exchange that takes many turns.
    pub(crate) fn hurry(&self, span: Duration) {
        let mut state = self.state();
        state.hurried_until = state.hurried_until.max(Instant::now() + span);
        self.hurried.notify_all();
    }

    pub(super) fn recount(&self, beat: usize, before: usize, now: usize) {
        let players = &mut self.state().players[beat];
        *players = *players + now - before;
    }

    /// When `beat` first comes after `time`.
    fn next(&self, beat: usize, time: Instant) -> Instant {
        let first = self.first_beat + BEAT * beat as u32;
        let into = (time + TICK - first).as_nanos() % TICK.as_nanos();
        time + TICK - Duration::from_nanos(into as u64)
    }

    /// When the next tick of a room on `beat` is due.
    pub(super) fn next_tick(&self, beat: usize) -> Instant {
        self.next(beat, Instant::now() + LEAD) - LEAD
    }

    /// The beat until which a core that last woke at `woke` may sleep.
    fn bedtime(&self, state: &State, woke: Instant) -> Option<Instant> {
        let is_crowded = state.players.iter().sum::<usize>() >= CROWD;
        let ticking = (0..BEATS).filter(|beat| state.players[*beat] > 0);
        let next = ticking.map(|beat| self.next(beat, woke)).min();
        next.filter(|_| is_crowded && state.hurried_until <= woke)
    }

    /// Sleeps until `lag` after the first beat with a tick since `woke`, unless that has passed.
    pub(super) fn rest(&self, woke: Instant, lag: Duration) {
        let state = self.state();
        if let Some(beat) = self.bedtime(&state, woke - lag) {
            let span = (beat + lag).saturating_duration_since(Instant::now());
            let hurried_until = state.hurried_until;
            let is_calm = |state: &mut State| state.hurried_until == hurried_until;
            drop(self.hurried.wait_timeout_while(state, span, is_calm));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_core_sleeps_only_under_a_crowd_and_never_through_a_tick_or_a_hurry() {
        let rhythm = Rhythm::new();
        let at = |beats: f64| rhythm.first_beat + BEAT.mul_f64(beats);
        let bedtime = |woke: f64| rhythm.bedtime(&rhythm.state(), at(woke));
        let beat = |number: u32| Some(rhythm.first_beat + BEAT * number);
        rhythm.recount(5, 0, CROWD - 1);
        assert_eq!(bedtime(0.5), None);

        rhythm.recount(2, 0, 1);
        assert_eq!([0.5, 2.1, 5.1].map(bedtime), [2, 5, 10].map(beat));
        rhythm.recount(2, 1, 0);
        rhythm.recount(5, CROWD - 1, CROWD);
        assert_eq!(bedtime(5.1), beat(13));

        rhythm.hurry(TICK * 10);
        assert_eq!(bedtime(5.1), None);
    }
}
