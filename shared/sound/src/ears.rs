//! One source's way to the two ears.

use crate::listener::Heard;
use crate::{BLOCK, Stereo, flushed, line};
use std::f32::consts::TAU;

/// Seconds by which a sound from one side reaches the far ear late.
const EAR_LAG: f32 = 0.0006;
/// Samples that are remembered for that, which is enough at 192 kHz.
const MEMORY: usize = 2 * BLOCK;
/// How far a source is panned at most. The far ear of a real head is never deaf.
const WIDTH: f32 = 0.8;
/// Seconds in which a source covers two thirds of its way to a new direction.
const TURN_SECONDS: f32 = 0.015;

pub(crate) struct Ears {
    /// As of the last block, with the source's own gain.
    pub(crate) heard: Heard,
    /// The last samples, and then this block's.
    samples: [f32; MEMORY + BLOCK],
    /// Each ear's low-pass filter.
    muffled: [f32; 2],
}

impl Ears {
    pub(crate) fn new() -> Self {
        Self {
            heard: Heard::default(),
            samples: [0.0; MEMORY + BLOCK],
            muffled: [0.0; 2],
        }
    }

    /// Adds a block to `out`. With `has_head`, the far ear hears it late and dull.
    pub(crate) fn render(
        &mut self,
        fresh: &[f32; BLOCK],
        target: Heard,
        has_head: bool,
        rate: f32,
        out: &mut Stereo,
    ) {
        let seconds = BLOCK as f32 / rate;
        self.samples.copy_within(BLOCK.., 0);
        self.samples[MEMORY..].copy_from_slice(fresh);

        let (before, share) = (self.heard, (seconds / TURN_SECONDS).min(1.0));
        let follow = |from: f32, to: f32| flushed(from + (to - from) * share);
        let after = Heard {
            gain: follow(before.gain, target.gain),
            side: follow(before.side, target.side),
            dull: follow(before.dull, target.dull),
        };
        self.heard = after;
        let head = f32::from(has_head);
        for ((out, muffled), ear) in out.iter_mut().zip(&mut self.muffled).zip([-1.0, 1.0]) {
            let level = |heard: Heard| heard.gain * (1.0 + ear * heard.side * WIDTH).sqrt();
            let shade = |heard: Heard| head * (-ear * heard.side).max(0.0);
            let lag = |heard| (shade(heard) * EAR_LAG * rate).min(MEMORY as f32 - 2.0);
            let (level, lag) = (
                line(level(before), level(after)),
                line(lag(before), lag(after)),
            );
            let cutoff = 16_000.0 * libm::exp2f(-3.0 * after.dull - 2.0 * shade(after));
            let openness = 1.0 - libm::expf(-TAU * cutoff / rate);
            for (index, sample) in out.iter_mut().enumerate() {
                let (lag, whole) = (lag(index), lag(index) as i32);
                let at = MEMORY + index - whole as usize;
                let (near, far) = (self.samples[at], self.samples[at - 1]);
                *muffled += openness * (near + (far - near) * (lag - whole as f32) - *muffled);
                *sample += *muffled * level(index);
            }
            *muffled = flushed(*muffled);
        }
    }
}
