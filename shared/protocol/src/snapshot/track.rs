//! One entity's samples on a client, and its state at any moment among them.

use super::WINDOW;
use super::residue::State;
use crate::codec::Words;
use crate::{Record, Tick};
use std::collections::VecDeque;

/// An entity that was at rest is not mentioned. When it is, it started within this many ticks.
const WAKING_TICKS: u32 = 2;
/// Ticks for which an entity goes on as it went, when its next sample is late or beyond a jump.
const COASTING_TICKS: f64 = 3.0;
/// An entity's own delay changes by at most this share of the time that passes.
const DELAY_SLEW: f32 = 0.25;
/// The most ticks of that delay, which must leave samples to show.
const MAX_DELAY: f32 = 24.0;

#[derive(Debug, Default)]
struct Sample {
    tick: Tick,
    moving: u64,
    words: Vec<i64>,
}

/// An entity at a moment that lies between samples.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Between<R> {
    /// The number that the game gave it.
    pub key: u32,
    /// Its last sample before the moment.
    pub earlier: R,
    /// Ticks from that sample to the moment.
    pub age: f32,
    /// Its state at the moment, interpolated.
    pub blended: R,
}

#[derive(Debug, Default)]
pub(super) struct Track {
    /// Oldest first.
    samples: VecDeque<Sample>,
    /// Snapshots that had come when it was last in one.
    mentioned_at: u32,
    /// Ticks by which it is shown later than the rest, because snapshots have no room for it.
    delay: f32,
    wanted_delay: f32,
}

impl Track {
    pub(super) fn at(&self, tick: Tick) -> Option<State<'_>> {
        let sample = self.samples.iter().rfind(|sample| sample.tick == tick)?;
        Some(State {
            words: &sample.words,
            moving: sample.moving,
        })
    }

    /// Adds the state that came in the client's `count`th snapshot.
    pub(super) fn add(&mut self, tick: Tick, state: State<'_>, count: u32) {
        let passed_over = count.wrapping_sub(std::mem::replace(&mut self.mentioned_at, count)) - 1;
        if self.samples.back().is_some_and(|last| last.moving != 0) {
            self.wanted_delay = (self.wanted_delay * 0.9)
                .max(passed_over as f32)
                .min(MAX_DELAY);
        }
        let is_full = self.samples.len() > WINDOW as usize + 1;
        let mut sample = self.samples.pop_front_if(|_| is_full).unwrap_or_default();
        (sample.tick, sample.moving) = (tick, state.moving);
        state.words.clone_into(&mut sample.words);
        let later = self
            .samples
            .iter()
            .rev()
            .take_while(|other| other.tick > tick)
            .count();
        self.samples.insert(self.samples.len() - later, sample);
    }

    pub(super) fn advance(&mut self, ticks: f32) {
        let most = ticks * DELAY_SLEW;
        self.delay += (self.wanted_delay - self.delay).clamp(-most, most);
    }

    pub(super) fn between<R: Record>(&self, key: u32, moment: f64) -> Option<Between<R>> {
        let time = |sample: &Sample| f64::from(sample.tick.0);
        let read = |sample: &Sample| R::read(Words::new(&sample.words));
        let first = time(self.samples.front()?);
        if moment < first {
            return None;
        }
        let moment = (moment - f64::from(self.delay)).max(first);
        let last = self
            .samples
            .partition_point(|sample| time(sample) <= moment)
            - 1;
        let from = &self.samples[last];
        let (earlier, age) = (read(from), moment - time(from));
        let next = self.samples.get(last + 1).map(|to| (to, read(to)));
        let blended = match (
            next.filter(|(_, to)| !earlier.jumps(to)),
            last.checked_sub(1),
        ) {
            (Some((to, later)), _) => {
                let longest = if from.moving == 0 {
                    WAKING_TICKS
                } else {
                    WINDOW
                };
                let span = f64::from(to.tick.since(from.tick).min(longest));
                earlier.blend(&later, (1.0 - (time(to) - moment) / span).max(0.0) as f32)
            }
            (None, Some(before)) if from.moving != 0 => {
                let before = &self.samples[before];
                let share = age.min(COASTING_TICKS) / (time(before) - time(from));
                earlier.blend(&read(before), share as f32)
            }
            (None, _) => earlier.clone(),
        };
        Some(Between {
            key,
            earlier,
            age: age as f32,
            blended,
        })
    }
}
