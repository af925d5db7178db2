//! People's voices, each from its place.

use crate::ears::Ears;
use crate::jitter::Jitter;
use crate::listener::{Heard, Listener};
use crate::{BLOCK, Stereo};
use parlor_space::Place;
use serde::{Deserialize, Serialize};

/// A server sends four at once. The rest are remembered for how evenly their speech comes.
const MOST_SPEAKERS: usize = 16;
/// The least share of its level that a voice keeps when it carries.
const CARRYING: f32 = 0.7;

/// A frame of someone's voice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speech {
    /// Tells one voice from another.
    pub speaker: u16,
    /// Counts their frames, also those that are not given, and wraps.
    pub number: u16,
    /// [`Speech::FRAME`] of them.
    pub samples: Vec<i16>,
    /// Multiplies them.
    pub gain: f32,
    /// With none, it is in the middle of the head.
    pub place: Option<Place>,
    /// Whether it is heard well at any distance.
    pub carries: bool,
}

impl Speech {
    /// Samples a second.
    pub const RATE: u32 = 48_000;
    /// Samples in a frame of 20 ms.
    pub const FRAME: usize = 960;

    /// The loudness of some samples, in decibels above -100 of full scale.
    pub fn level(samples: &[f32]) -> u8 {
        let power = samples.iter().map(|it| it * it).sum::<f32>() / samples.len().max(1) as f32;
        (100.0 + 10.0 * libm::log10f(power)).min(100.0) as u8
    }
}

struct Speaker {
    /// Their last frame, without its samples.
    last: Speech,
    jitter: Jitter,
    ears: Ears,
    /// The two samples that the next lies between, and how far along.
    between: ([f32; 2], f32),
}

#[derive(Default)]
pub(crate) struct Speakers(Vec<Speaker>);

impl Speakers {
    pub(crate) fn hear(&mut self, mut speech: Speech) {
        let (number, samples) = (speech.number, std::mem::take(&mut speech.samples));
        let known = self
            .0
            .iter()
            .position(|it| it.last.speaker == speech.speaker);
        let mut speaker = known
            .map(|at| self.0.remove(at))
            .unwrap_or_else(|| Speaker {
                last: speech.clone(),
                jitter: Jitter::new(),
                ears: Ears::new(),
                between: ([0.0; 2], 0.0),
            });
        speaker.last = speech;
        speaker.jitter.push(number, samples);
        self.0.truncate(MOST_SPEAKERS - 1);
        self.0.insert(0, speaker);
    }

    pub(crate) fn are_silent(&self) -> bool {
        self.0.iter().all(|it| it.jitter.is_silent())
    }

    /// Adds everyone's next block to `out`.
    pub(crate) fn render(&mut self, listener: &Listener, mono: bool, rate: f32, out: &mut Stereo) {
        for Speaker {
            last,
            jitter,
            ears,
            between,
        } in self.0.iter_mut().filter(|it| !it.jitter.is_silent())
        {
            let (pair, along) = between;
            let fresh: [f32; BLOCK] = std::array::from_fn(|_| {
                *along += Speech::RATE as f32 / rate;
                while *along >= 1.0 {
                    (*pair, *along) = ([pair[1], jitter.next()], *along - 1.0);
                }
                pair[0] + (pair[1] - pair[0]) * *along
            });
            let within = Heard {
                gain: 1.0,
                ..Heard::default()
            };
            let heard = last.place.map_or(within, |place| listener.hear(place));
            let gain = if last.gain > 0.0 {
                last.gain.min(4.0)
            } else {
                0.0
            };
            let target = Heard {
                gain: heard.gain.max(CARRYING * f32::from(last.carries)) * gain,
                side: if mono { 0.0 } else { heard.side },
                // Words are told apart by their treble.
                dull: heard.dull / 2.0,
            };
            ears.render(&fresh, target, true, rate, out);
        }
    }
}
