//! One tone, while it sounds.

use crate::{BLOCK, line};
use fastrand::Rng;
use parlor_scene::{Tone, Wave};
use std::f32::consts::{PI, TAU};

/// The most seconds of any stage of a tone, so that every voice comes free.
const LONGEST: f32 = 20.0;
/// The least seconds of an attack or a decay. Anything quicker clicks.
const SHORTEST: f32 = 0.002;

#[derive(Clone, Copy)]
pub(crate) struct Partial {
    /// With every number in range.
    tone: Tone,
    /// Seconds since its start, which are below 0 during its delay.
    age: f32,
    /// The two sines', in turns.
    phases: [f32; 2],
    /// The memories of the noise's two filters.
    filters: [[f32; 2]; 2],
}

/// The nearest value in the range. What is not a number becomes the least.
fn within(value: f32, least: f32, most: f32) -> f32 {
    if value >= least {
        value.min(most)
    } else {
        least
    }
}

impl Partial {
    /// The tone at `pitch` times its frequency, and ringing for `held` seconds more.
    pub(crate) fn new(tone: &Tone, pitch: f32, held: f32) -> Self {
        let tone = Tone {
            wave: match tone.wave {
                Wave::Pitched { ratio, brightness } => Wave::Pitched {
                    ratio: within(ratio, 0.0, 16.0),
                    brightness: within(brightness, 0.0, 16.0),
                },
                Wave::Noise { focus } => Wave::Noise {
                    focus: within(focus, 0.3, 50.0),
                },
                other => other,
            },
            hertz: within(tone.hertz * pitch, 20.0, 16_000.0),
            glide: within(tone.glide, 0.01, 100.0),
            wobble: tone.wobble.map(|value| within(value, 0.0, 200.0)),
            delay: within(tone.delay, 0.0, LONGEST),
            attack: within(tone.attack, SHORTEST, LONGEST),
            decay: within(tone.decay + held, SHORTEST, LONGEST),
            gain: within(tone.gain, 0.0, 1.0),
        };
        Self {
            tone,
            age: -tone.delay,
            phases: [0.0; 2],
            filters: [[0.0; 2]; 2],
        }
    }

    /// The loudest that it will still be. It is 0 once it is over.
    pub(crate) fn remaining(&self) -> f32 {
        self.tone.gain * self.envelope(self.age.max(self.tone.attack))
    }

    fn envelope(&self, age: f32) -> f32 {
        let Tone { attack, decay, .. } = self.tone;
        if age < attack {
            let risen = age.max(0.0) / attack;
            risen * risen * (3.0 - 2.0 * risen)
        } else {
            (1.0 - (age - attack) / decay).max(0.0).powi(3)
        }
    }

    fn hertz(&self) -> f32 {
        let tone = &self.tone;
        let left = 1.0 - (self.age / (tone.attack + tone.decay)).clamp(0.0, 1.0);
        let wobble = 1.0 + tone.wobble[1] * sine(tone.wobble[0] * self.age);
        tone.hertz * libm::powf(tone.glide, 1.0 - left.powi(3)) * wobble
    }

    /// Adds its next block to `out`.
    pub(crate) fn render(&mut self, rate: f32, random: &mut Rng, out: &mut [f32; BLOCK]) {
        let before = self.envelope(self.age);
        self.age += BLOCK as f32 / rate;
        let after = self.envelope(self.age);
        if before + after == 0.0 {
            return;
        }
        let (envelope, gain) = (line(before, after), self.tone.gain);
        let step = (self.hertz().max(10.0) / rate).min(0.45);
        match self.tone.wave {
            Wave::Pitched { ratio, brightness } => {
                let [first, second] = &mut self.phases;
                let steps = [step, step * ratio].map(|step| step * BLOCK as f32);
                let carrier = line(*first, *first + steps[0]);
                let bender = line(*second, *second + steps[1]);
                for (index, sample) in out.iter_mut().enumerate() {
                    let level = envelope(index);
                    let bend = brightness / TAU * level * sine(bender(index));
                    *sample += gain * level * sine(carrier(index) + bend);
                }
                (*first, *second) = ((*first + steps[0]).fract(), (*second + steps[1]).fract());
            }
            Wave::Noise { focus } => {
                // State-variable filters stay stable while their frequency moves. One alone would
                // let a hiss through far above its band.
                let (tuning, damping) = (libm::tanf(PI * step), focus.recip());
                let share = (1.0 + tuning * (tuning + damping)).recip();
                let filter = |input: f32, [first, second]: &mut [f32; 2]| {
                    let band = share * (*first + tuning * (input - *second));
                    *first = 2.0 * band - *first;
                    *second += 2.0 * tuning * band;
                    band * damping
                };
                // Whatever the band, the peaks come near the tone's gain.
                let gain = gain * 0.8 / (PI * step * damping).min(1.0).sqrt();
                for (index, sample) in out.iter_mut().enumerate() {
                    let white = random.f32() * 2.0 - 1.0;
                    *sample += gain * envelope(index) * self.filters.iter_mut().fold(white, filter);
                }
            }
            _ => {}
        }
    }
}

/// The sine of an angle in turns, to within 0.0001. It has no branch, so loops over it vectorise.
fn sine(turns: f32) -> f32 {
    // Adding 1.5 × 2²³ and taking it away again rounds to a whole number.
    const ROUNDING: f32 = 12_582_912.0;
    let x = 2.0 * (turns - ((turns + ROUNDING) - ROUNDING));
    let square = x * x;
    let series =
        PI + square * (-2.02612 + square * (0.52404 + square * (-0.07522 + square * 0.00693)));
    x * (1.0 - square) * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_sine_is_true() {
        for step in -3000..3000 {
            let turns = step as f32 / 997.0;
            assert!((sine(turns) - libm::sinf(turns * TAU)).abs() < 1e-4);
        }
    }
}
