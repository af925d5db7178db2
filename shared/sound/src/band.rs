//! Plays a track: its notes when they are due, and its noises at random.

use crate::Track;
use crate::voice::{Source, Stroke, Voice, Voices};
use fastrand::Rng;
use parlor_scene::SoundKind;

/// Seconds of quiet before the first note, which leave room for the sound of arriving.
const COUNT_IN: f64 = 0.5;
/// Further noises are left out.
const MOST_NOISES: usize = 8;
/// The least seconds from one of a kind of noise to the next.
const LEAST_GAP: f32 = 0.02;

pub(crate) struct Band {
    track: Track,
    /// Seconds into the piece.
    time: f64,
    next_note: usize,
    /// Seconds until each noise comes again.
    waits: [f32; MOST_NOISES],
}

/// From -1 to 1.
fn either_way(random: &mut Rng) -> f32 {
    random.f32() * 2.0 - 1.0
}

impl Band {
    pub(crate) fn new(track: Track) -> Self {
        Self {
            track,
            time: -COUNT_IN,
            next_note: 0,
            waits: [0.0; MOST_NOISES],
        }
    }

    pub(crate) fn echo(&self) -> f32 {
        self.track.echo
    }

    pub(crate) fn advance(&mut self, seconds: f32, random: &mut Rng, voices: &mut Voices) {
        let track = &self.track;
        self.time += f64::from(seconds);
        while let Some(note) = track.notes.get(self.next_note)
            && f64::from(note.at) <= self.time
        {
            self.next_note += 1;
            let (tones, pan) = &track.instruments[note.instrument];
            let stroke = Stroke {
                // No two rounds of the piece are played quite alike.
                gain: note.gain * (0.9 + 0.1 * either_way(random)),
                pitch: libm::exp2f(f32::from(note.semitones) / 12.0),
                held: note.held,
            };
            let side = Source::Side(if pan.abs() <= 1.0 { *pan } else { 0.0 });
            voices.start(Voice::new(tones, SoundKind::Music, side, stroke));
        }
        // The last notes ring on into the next round, so there is no seam.
        if self.time >= track.seconds.into() {
            (self.time, self.next_note) = (self.time - f64::from(track.seconds), 0);
        }
        for (noise, wait) in track.noises.iter().zip(&mut self.waits) {
            *wait -= seconds;
            if *wait <= 0.0 {
                let [least, most] = noise.every;
                *wait = (least + (most - least) * random.f32()).max(LEAST_GAP);
                let stroke = Stroke {
                    gain: 0.75 + 0.25 * either_way(random),
                    pitch: 1.0 + noise.stray * either_way(random),
                    held: 0.0,
                };
                let side = Source::Side(0.9 * either_way(random));
                voices.start(Voice::new(&noise.tones, SoundKind::Ambience, side, stroke));
            }
        }
    }
}
