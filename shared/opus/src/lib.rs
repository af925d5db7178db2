//! Speech to Opus and back, for native programs. A page has its browser do the same.
//!
//! This crate is inside the programs, and its Rust interface may change: see `docs/api.md`.

pub mod trial;

use opus::{Application, Bitrate, Channels};
use parlor_protocol::{SeatId, Voice};
use parlor_sound::Speech;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

/// Bits a second, which is enough for a full-band voice.
const BITRATE: i32 = 24_000;

/// Makes frames of a microphone's samples.
pub struct Encoder {
    opus: opus::Encoder,
    frame: Vec<f32>,
    /// The sample before, and how far past it the next one at our rate lies.
    between: (f32, f64),
}

impl Encoder {
    /// It fails only for want of memory.
    pub fn new() -> Result<Self, String> {
        let open = || {
            let mut opus = opus::Encoder::new(Speech::RATE, Channels::Mono, Application::Voip)?;
            opus.set_bitrate(Bitrate::Bits(BITRATE)).map(|()| opus)
        };
        Ok(Self {
            opus: open().map_err(|error| error.to_string())?,
            frame: Vec::with_capacity(Speech::FRAME),
            between: (0.0, 1.0),
        })
    }

    /// Takes one channel's samples at any rate, and gives each frame that they complete, with its level.
    pub fn encode(&mut self, samples: &[f32], rate: u32) -> Vec<(u8, Vec<u8>)> {
        let (mut frames, step) = (
            Vec::new(),
            f64::from(rate.max(1000)) / f64::from(Speech::RATE),
        );
        for sample in samples
            .iter()
            .map(|it| if it.is_finite() { *it } else { 0.0 })
        {
            let (before, mut along) = self.between;
            while along <= 1.0 {
                self.frame.push(before + (sample - before) * along as f32);
                along += step;
                if self.frame.len() == Speech::FRAME {
                    let bytes = self
                        .opus
                        .encode_vec_float(&self.frame, Voice::MAX_FRAME_BYTES);
                    frames.extend(bytes.map(|bytes| (Speech::level(&self.frame), bytes)));
                    self.frame.clear();
                }
            }
            self.between = (sample, along - 1.0);
        }
        frames
    }
}

/// A decoder for each seat that has spoken.
#[derive(Default)]
pub struct Decoders(BTreeMap<SeatId, opus::Decoder>);

impl Decoders {
    /// The samples of a seat's next frame, unless it is not 20 ms of Opus.
    pub fn decode(&mut self, seat: SeatId, frame: &[u8]) -> Option<Vec<i16>> {
        let decoder = match self.0.entry(seat) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(opus::Decoder::new(Speech::RATE, Channels::Mono).ok()?)
            }
        };
        let mut samples = vec![0; Speech::FRAME];
        (decoder.decode(frame, &mut samples, false).ok()? == Speech::FRAME).then_some(samples)
    }

    /// Frees a seat's decoder.
    pub fn forget(&mut self, seat: SeatId) {
        self.0.remove(&seat);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_at_any_rate_keeps_its_pitch_and_its_level() {
        for rate in [16_000, 44_100, 48_000, 96_000] {
            let tone = |at: u32| {
                0.25 * libm::sinf(at as f32 * 440.0 / rate as f32 * std::f32::consts::TAU)
            };
            let frames = Encoder::new()
                .unwrap()
                .encode(&Vec::from_iter((0..rate + 9).map(tone)), rate);
            assert!(
                frames.len() == 50 && frames.iter().all(|(level, _)| (84..=85).contains(level))
            );
            let mut decoders = Decoders::default();
            let heard = Vec::from_iter(
                frames
                    .iter()
                    .flat_map(|(_, frame)| decoders.decode(SeatId(1), frame).unwrap()),
            );
            let rises = heard[24_000..]
                .windows(2)
                .filter(|pair| pair[0] < 0 && pair[1] >= 0);
            assert!((219..=221).contains(&rises.count()), "{rate}");
            assert_eq!(decoders.decode(SeatId(1), &[0xff; 9]), None);
        }
    }
}
