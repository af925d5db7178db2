//! What a place's walls give back: delay lines that feed one another.

use crate::{Stereo, flushed};
use std::f32::consts::TAU;

/// No length is near a multiple of another, so that no pitch rings.
const LINE_SECONDS: [f32; 8] = [
    0.0233, 0.0299, 0.0371, 0.0437, 0.0533, 0.0619, 0.0713, 0.0839,
];
/// Seconds in which the echo falls by 60 dB.
const RING_SECONDS: f32 = 1.3;
/// Hertz below which nothing is given back, since it would boom, and above which walls absorb.
const BAND: [f32; 2] = [220.0, 4500.0];

struct Line {
    samples: Vec<f32>,
    at: usize,
    /// What is kept of each pass.
    keep: f32,
    muffled: f32,
}

pub(crate) struct Echo {
    lines: [Line; 8],
    /// The low-pass filters' coefficients for the band's edges.
    openness: [f32; 2],
    bass: f32,
}

impl Echo {
    pub(crate) fn new(rate: f32) -> Self {
        Self {
            lines: LINE_SECONDS.map(|seconds| Line {
                samples: vec![0.0; (seconds * rate) as usize | 1],
                at: 0,
                keep: libm::powf(0.001, seconds / RING_SECONDS),
                muffled: 0.0,
            }),
            openness: BAND.map(|hertz| 1.0 - libm::expf(-TAU * hertz / rate)),
            bass: 0.0,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.bass = 0.0;
        for line in &mut self.lines {
            line.samples.fill(0.0);
            line.muffled = 0.0;
        }
    }

    /// Adds the echo to a block. `amount` gives a share from 0 to 1 for each sample.
    pub(crate) fn add(&mut self, [left, right]: &mut Stereo, amount: impl Fn(usize) -> f32) {
        for (index, (left, right)) in left.iter_mut().zip(right).enumerate() {
            let dry = (*left + *right) * 0.1 * amount(index);
            self.bass = flushed(self.bass + self.openness[0] * (dry - self.bass));
            let out = self.lines.each_mut().map(|line| {
                line.muffled += self.openness[1] * (line.samples[line.at] - line.muffled);
                line.muffled = flushed(line.muffled);
                line.muffled * line.keep
            });
            // A reflection about the lines' mean mixes them all, and adds no energy.
            let mean = out.iter().sum::<f32>() / 4.0;
            for (number, line) in self.lines.iter_mut().enumerate() {
                line.samples[line.at] = dry - self.bass + out[(number + 3) % 8] - mean;
                line.at = if line.at + 1 < line.samples.len() {
                    line.at + 1
                } else {
                    0
                };
            }
            *left += out[0] - out[3] + out[4] - out[7];
            *right += out[1] - out[2] + out[5] - out[6];
        }
    }
}
