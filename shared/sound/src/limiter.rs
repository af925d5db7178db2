//! Turns a loud moment down just before it comes, so that nothing clips.

use crate::{BLOCK, Stereo, line};

/// The highest sample, with room for the peaks that resampling adds.
pub(crate) const CEILING: f32 = 0.9;
/// Seconds to come back from silence to full level.
const RECOVERY_SECONDS: f32 = 0.6;

pub(crate) struct Limiter {
    /// The block that goes out next.
    held: Stereo,
    /// Low enough for all of that block.
    gain: f32,
}

fn allowed(block: &Stereo) -> f32 {
    let samples = block.as_flattened().iter();
    CEILING / samples.fold(CEILING, |peak, sample| peak.max(sample.abs()))
}

impl Limiter {
    pub(crate) fn new() -> Self {
        Self {
            held: [[0.0; BLOCK]; 2],
            gain: 1.0,
        }
    }

    /// Takes a block of this length, and gives the one before it.
    pub(crate) fn pass(&mut self, block: Stereo, seconds: f32) -> Stereo {
        let mut out = std::mem::replace(&mut self.held, block);
        let recovered = self.gain + seconds / RECOVERY_SECONDS;
        let target = recovered.min(allowed(&out)).min(allowed(&self.held));
        let gain = line(std::mem::replace(&mut self.gain, target), target);
        for channel in &mut out {
            for (index, sample) in channel.iter_mut().enumerate() {
                *sample *= gain(index);
            }
        }
        out
    }
}
