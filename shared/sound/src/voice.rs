//! The sounds that are playing: how loud each is, and which gives way in a crowd.

use crate::ears::Ears;
use crate::listener::{Heard, Listener};
use crate::partial::Partial;
use crate::{BLOCK, Fader, Stereo, Volumes};
use fastrand::Rng;
use parlor_scene::{Cue, SoundKind, Tone};
use parlor_space::Place;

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
    ears: Ears,
    released: bool,
    fader: Fader,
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
            ears: Ears::new(),
            released: false,
            fader: Fader(1.0),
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
        self.remaining() * self.ears.heard.gain
    }

    fn render(&mut self, target: Heard, rate: f32, random: &mut Rng, out: &mut Stereo) {
        let seconds = BLOCK as f32 / rate;
        let mut fresh = [0.0; BLOCK];
        for partial in self.partials.iter_mut().flatten() {
            partial.render(rate, random, &mut fresh);
        }
        let fade = (self.fader).ramp(f32::from(!self.released), seconds / RELEASE_SECONDS);
        fresh
            .iter_mut()
            .enumerate()
            .for_each(|(index, sample)| *sample *= fade(index));
        // Music is panned by level alone, which keeps it whole on loudspeakers.
        let has_head = matches!(self.source, Source::World(_));
        self.ears.render(&fresh, target, has_head, rate, out);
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
            SoundKind::Ambience => 14,
            SoundKind::Music => 22,
            _ => 20,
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
        voice.ears.heard = voice.target(&self.listener, &self.volumes);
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
