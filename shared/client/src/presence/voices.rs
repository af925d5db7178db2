//! Others' speech: in order to the shell's decoders, and from those to the mixer with its place.

use super::Media;
use parlor_protocol::{SeatId, Voice};
use parlor_sound::Speech;
use parlor_space::Place;
use std::collections::{BTreeMap, VecDeque};

/// Seconds after a frame for which its speaker counts as speaking.
const SPEAKING_SECONDS: f64 = 0.25;
/// After so many seconds any number may follow, since the speaker may have started again.
const FORGETTING_SECONDS: f64 = 1.0;
/// Frames that wait for a shell that has no speakers yet: a tenth of a second of four voices.
const MAX_WAITING: usize = 40;

crate::settings::choice! {
    /// Whose voices the player hears.
    Listening {
        /// Those in the same game, fainter with distance.
        Nearby = "nearby",
        /// The whole room's, at any distance.
        Party = "everyone",
    }
}

#[derive(Default)]
pub(super) struct Voices {
    /// Each one's last frame: when it came, its number and its level.
    last: BTreeMap<SeatId, (f64, u16, u8)>,
    /// Where mouths were in the last frame.
    pub(super) places: Vec<(u16, Place)>,
    pub(super) waiting: VecDeque<Speech>,
    /// Frames that have been decoded.
    pub(super) heard: u64,
}

impl Voices {
    pub(super) fn hear(
        &mut self,
        now: f64,
        speaker: SeatId,
        voice: Voice,
        media: &mut VecDeque<Media>,
    ) {
        let before = self
            .last
            .get(&speaker)
            .filter(|(at, ..)| now - at < FORGETTING_SECONDS);
        let step = before.map_or(i16::MAX, |(_, number, _)| {
            voice.number.wrapping_sub(*number) as i16
        });
        if step <= 0 {
            return;
        }
        self.note(now, speaker, &voice);
        if step > 1 && !voice.earlier.is_empty() {
            media.push_back(Media::Hear(
                speaker,
                voice.number.wrapping_sub(1),
                voice.earlier,
            ));
        }
        media.extend((!voice.frame.is_empty()).then_some(Media::Hear(
            speaker,
            voice.number,
            voice.frame,
        )));
    }

    pub(super) fn note(&mut self, now: f64, speaker: SeatId, voice: &Voice) {
        self.last.insert(speaker, (now, voice.number, voice.level));
    }

    pub(super) fn forget(&mut self, speaker: SeatId) {
        self.last.remove(&speaker);
    }

    pub(super) fn is_idle(&self, now: f64) -> bool {
        self.last
            .values()
            .all(|(at, ..)| now - at > FORGETTING_SECONDS)
    }

    /// From 0 to 1, while they speak.
    pub(super) fn level(&self, speaker: SeatId, now: f64) -> Option<f32> {
        let (_, _, level) = self
            .last
            .get(&speaker)
            .filter(|(at, ..)| now - at < SPEAKING_SECONDS)?;
        Some(((f32::from(*level) - 55.0) / 28.0).clamp(0.0, 1.0))
    }

    pub(super) fn play(&mut self, speech: Speech) {
        self.heard += 1;
        self.waiting
            .drain(..self.waiting.len().saturating_sub(MAX_WAITING));
        self.waiting.push_back(speech);
    }
}
