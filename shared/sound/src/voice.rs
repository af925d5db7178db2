//! The sounds that are playing: each one's way to the two ears, and which gives way in a crowd.

use crate::listener::{Heard, Listener};
use crate::partial::Partial;
use crate::{BLOCK, Fader, Stereo, Volumes, flushed, line};
use fastrand::Rng;
use parlor_scene::{Cue, SoundKind, Tone};
use parlor_space::Place;
use std::f32::consts::TAU;

/// Seconds by which a sound from one side reaches the far ear late.
const EAR_LAG: f32 = 0.0006;
/// Samples that are remembered for that, which is enough at 192 kHz.
const MEMORY: usize = 2 * BLOCK;
/// How far a source is panned at most. The far ear of a real head is never deaf.
const WIDTH: f32 = 0.8;
/// Seconds in which a source covers two thirds of its way to a new direction.
const TURN_SECONDS: f32 = 0.015;
/// Seconds that a voice takes to give way.
const RELEASE_SECONDS: f32 = 0.02;
/// A level that is not worth a voice: 66 dB below full scale.
const INAUDIBLE: f32 = 0.0005;

#[derive(Clone, Copy)]
pub(crate) enum Source {
    World(Place),
    /// Fixed to the head, from -1 for its left to 1 for its right.
    Side(f32),
}

pub(crate) struct Voice {
    partials: [Option<Partial>; Cue::MOST_TONES],
    kind: SoundKind,
    source: Source,
    gain: f32,
    /// As of the last block, with the voice's gain and its kind's volume.
    heard: Heard,
    released: bool,
    fader: Fader,
    /// The last samples, and then this block's.
    samples: [f32; MEMORY + BLOCK],
    /// Each ear's low-pass filter.
    muffled: [f32; 2],
}

impl Voice {
    pub(crate) fn new(tones: &[Tone], kind: SoundKind, source: Source, stroke: Stroke) -> Self {
        let partial = |tone| Partial::new(tone, stroke.pitch, stroke.held);
        Self {
            partials: std::array::from_fn(|index| tones.get(index).map(partial)),
            kind,
            source,
            gain: if stroke.gain > 0.0 {
                stroke.gain.min(4.0)
            } else {
                0.0
            },
            heard: Heard::default(),
            released: false,
            fader: Fader(1.0),
            samples: [0.0; MEMORY + BLOCK],
            muffled: [0.0; 2],
        }
    }

    fn target(&self, listener: &Listener, volumes: &Volumes) -> Heard {
        let heard = match self.source {
            Source::World(place) => listener.hear(place),
            Source::Side(side) => Heard {
                gain: 1.0,
                side,
                dull: 0.0,
            },
        };
        Heard {
            gain: heard.gain * self.gain * volumes.gain_of(self.kind),
            // The far ear's lag would hollow out a sum of both.
            side: if volumes.mono { 0.0 } else { heard.side },
            ..heard
        }
    }

    /// The loudest that it could still be at its source.
    fn remaining(&self) -> f32 {
        self.partials.iter().flatten().map(Partial::remaining).sum()
    }

    fn loudness(&self) -> f32 {
        self.remaining() * self.heard.gain
    }

    fn render(&mut self, target: Heard, rate: f32, random: &mut Rng, out: &mut Stereo) {
        let seconds = BLOCK as f32 / rate;
        let mut fresh = [0.0; BLOCK];
        for partial in self.partials.iter_mut().flatten() {
            partial.render(rate, random, &mut fresh);
        }
        self.samples.copy_within(BLOCK.., 0);
        self.samples[MEMORY..].copy_from_slice(&fresh);

        let (before, share) = (self.heard, (seconds / TURN_SECONDS).min(1.0));
        let follow = |from: f32, to: f32| flushed(from + (to - from) * share);
        let after = Heard {
            gain: follow(before.gain, target.gain),
            side: follow(before.side, target.side),
            dull: follow(before.dull, target.dull),
        };
        self.heard = after;
        let fade = (self.fader).ramp(f32::from(!self.released), seconds / RELEASE_SECONDS);
        // Music is panned by level alone, which keeps it whole on loudspeakers.
        let head = f32::from(matches!(self.source, Source::World(_)));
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
                *sample += *muffled * level(index) * fade(index);
            }
            *muffled = flushed(*muffled);
        }
    }
}

/// How a recipe is played this once.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub(crate) gain: f32,
    pub(crate) pitch: f32,
    /// Seconds that it rings for beyond its own length.
    pub(crate) held: f32,
}

pub(crate) struct Voices {
    playing: Vec<Voice>,
    pub(crate) listener: Listener,
    pub(crate) volumes: Volumes,
}

impl Voices {
    /// The kinds' shares, and a few more for voices that are giving way.
    pub(crate) const MOST: usize = 64;

    /// Each kind has its own share, so that a battle cannot silence the music.
    const fn share(kind: SoundKind) -> usize {
        match kind {
            SoundKind::Effect => 20,
            SoundKind::Ambience => 14,
            SoundKind::Music => 22,
        }
    }

    pub(crate) fn new() -> Self {
        Self {
            playing: Vec::with_capacity(Self::MOST),
            listener: Listener::default(),
            volumes: Volumes::FULL,
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.playing.len()
    }

    /// Where its kind has no room, the faintest gives way, which may be this one.
    pub(crate) fn start(&mut self, mut voice: Voice) {
        voice.heard = voice.target(&self.listener, &self.volumes);
        if voice.loudness() < INAUDIBLE {
            return;
        }
        let is_rival = |other: &Voice| other.kind == voice.kind && !other.released;
        if self.playing.iter().filter(|other| is_rival(other)).count() >= Self::share(voice.kind) {
            let rivals = self.playing.iter_mut().filter(|other| is_rival(other));
            match rivals.min_by(|a, b| a.loudness().total_cmp(&b.loudness())) {
                Some(faintest) if faintest.loudness() < voice.loudness() => {
                    faintest.released = true
                }
                _ => return,
            }
        }
        if self.playing.len() < Self::MOST {
            self.playing.push(voice);
        } else if let Some(leaving) = self.playing.iter_mut().rfind(|other| other.released) {
            *leaving = voice;
        }
    }

    /// Ends the music and the ambience, and lets effects ring on.
    pub(crate) fn release_backdrop(&mut self) {
        for voice in &mut self.playing {
            voice.released |= voice.kind != SoundKind::Effect;
        }
    }

    pub(crate) fn clear(&mut self) {
        self.playing.clear();
    }

    /// Adds every voice's next block to `out`.
    pub(crate) fn render(&mut self, rate: f32, random: &mut Rng, out: &mut Stereo) {
        self.playing.retain_mut(|voice| {
            let target = voice.target(&self.listener, &self.volumes);
            voice.render(target, rate, random, out);
            voice.fader.0 > 0.0 && voice.remaining() > 0.0
        });
    }
}
