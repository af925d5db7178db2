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
const BEATS: usize = 8;
const BEAT: Duration = Duration::from_nanos(1_000_000_000 / TICK_RATE as u64 / BEATS as u64);
pub(crate) const TICK: Duration = BEAT.saturating_mul(BEATS as u32);
/// A tick falls due this long before its beat, since timers round up to a millisecond, twice.
const LEAD: Duration = Duration::from_millis(2);
/// Fewer players than this cost little however they are served, so they are answered at once.
const CROWD: usize = 24;
/// The first core reads the UDP socket. The others wake this much later, to take what it has read.
const HANDOVER: Duration = Duration::from_millis(1);

/// Where and when a room ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Slot {
    pub(super) core: usize,
    pub(super) beat: usize,
}

struct State {
    /// In the rooms that tick on each core and beat.
    players: Vec<[usize; BEATS]>,
    hurried_until: Instant,
}

pub(crate) struct Rhythm {
    first_beat: Instant,
    state: Mutex<State>,
    hurried: Condvar,
}

impl Rhythm {
    pub(super) fn new(cores: usize) -> Self {
        let (players, now) = (vec![[0; BEATS]; cores], Instant::now());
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

    /// Counts one player on the emptiest beat of the emptiest core. Of equals it takes the first,
    /// so a room that is alone shares its thread with the UDP socket.
    pub(super) fn claim(&self) -> Slot {
        let players = &mut self.state().players;
        let core = (0..players.len()).min_by_key(|core| players[*core].iter().sum::<usize>());
        let core = core.unwrap_or(0);
        let beat = (0..BEATS)
            .min_by_key(|beat| players[core][*beat])
            .unwrap_or(0);
        players[core][beat] += 1;
        Slot { core, beat }
    }

    pub(super) fn recount(&self, slot: Slot, before: usize, now: usize) {
        let players = &mut self.state().players[slot.core][slot.beat];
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

    /// Until when a core that last woke at `woke` may sleep.
    fn alarm(&self, state: &State, core: usize, woke: Instant) -> Option<Instant> {
        let (served, lag) = match core {
            0 => (&state.players[..], Duration::ZERO),
            _ => (&state.players[core..=core], HANDOVER),
        };
        let is_crowded = state.players.as_flattened().iter().sum::<usize>() >= CROWD;
        let ticking = (0..BEATS).filter(|beat| served.iter().any(|beats| beats[*beat] > 0));
        let next = ticking.map(|beat| self.next(beat, woke - lag) + lag).min();
        next.filter(|_| is_crowded && state.hurried_until <= woke)
    }

    /// Sleeps until the core's first tick since `woke`, unless that is already due.
    pub(super) fn rest(&self, core: usize, woke: Instant) {
        let state = self.state();
        if let Some(alarm) = self.alarm(&state, core, woke) {
            let span = alarm.saturating_duration_since(Instant::now());
            let hurried_until = state.hurried_until;
            let is_calm = |state: &mut State| state.hurried_until == hurried_until;
            drop(self.hurried.wait_timeout_while(state, span, is_calm));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn slot(core: usize, beat: usize) -> Slot {
        Slot { core, beat }
    }

    #[test]
    fn a_room_gets_the_emptiest_beat_of_the_emptiest_core() {
        let rhythm = Rhythm::new(2);
        assert_eq!(rhythm.claim(), slot(0, 0));
        rhythm.recount(slot(0, 0), 1, 3);
        let slots = [(); 4].map(|()| rhythm.claim());
        assert_eq!(slots, [slot(1, 0), slot(1, 1), slot(1, 2), slot(0, 1)]);
    }

    #[test]
    fn a_core_sleeps_only_under_a_crowd_and_never_through_a_tick_or_a_hurry() {
        let rhythm = Rhythm::new(2);
        let at = |beats: f64| rhythm.first_beat + BEAT.mul_f64(beats);
        let alarm = |core: usize, woke: f64| rhythm.alarm(&rhythm.state(), core, at(woke));
        let beat = |number: u32| rhythm.first_beat + BEAT * number;
        rhythm.recount(slot(0, 5), 0, CROWD - 1);
        assert_eq!(alarm(0, 0.5), None);

        rhythm.recount(slot(1, 2), 0, 1);
        let alarms = [0.5, 2.1, 5.1].map(|woke| alarm(0, woke));
        assert_eq!(alarms, [2, 5, 10].map(beat).map(Some));
        assert_eq!(alarm(1, 2.5), Some(beat(10) + HANDOVER));

        rhythm.hurry(TICK * 10);
        assert_eq!(alarm(0, 5.1), None);
    }
}
