//! Turns a scene's recipes into samples, for any shell.
//!
//! The client writes [`Order`]s, and the shell carries them to a [`Mixer`] on its audio thread.
//! Every sample is made there as it is needed, so no frame waits for one and nothing loops.
//!
//! This crate is inside the programs, and its Rust interface may change: see `docs/api.md`.

mod band;
mod ears;
mod echo;
mod jitter;
mod limiter;
mod listener;
mod mixer;
mod partial;
mod speech;
mod track;
mod voice;

pub use listener::Listener;
pub use mixer::Mixer;
pub use speech::Speech;
pub use track::Track;

use parlor_scene::{Sound, SoundKind, Tone};
use parlor_space::Place;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Frames that are made at a time. Levels and pitches are worked out once for each block.
const BLOCK: usize = 64;

/// A block's left and right samples.
type Stereo = [[f32; BLOCK]; 2];

/// The player's volumes, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Volumes {
    /// Of everything.
    pub master: f32,
    /// Of what happens.
    pub effects: f32,
    /// Of the place's own noises.
    pub ambience: f32,
    /// Of the music.
    pub music: f32,
    /// Whether both ears get the same.
    pub mono: bool,
}

impl Volumes {
    /// Everything at its loudest, in stereo.
    pub const FULL: Self = Self {
        master: 1.0,
        effects: 1.0,
        ambience: 1.0,
        music: 1.0,
        mono: false,
    };

    /// Squared, so that equal steps of a slider sound about equal.
    fn gain(volume: f32) -> f32 {
        if volume > 0.0 {
            volume.min(1.0).powi(2)
        } else {
            0.0
        }
    }

    fn gain_of(&self, kind: SoundKind) -> f32 {
        Self::gain(match kind {
            SoundKind::Ambience => self.ambience,
            SoundKind::Music => self.music,
            _ => self.effects,
        })
    }
}

/// A [`Sound`] that can travel to another thread, or another wasm instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play {
    tones: Cow<'static, [Tone]>,
    kind: SoundKind,
    place: Option<Place>,
    gain: f32,
    pitch: f32,
}

/// What a [`Mixer`] is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// Begins each frame's orders. When these stop coming, the mixer falls silent.
    Listen(Listener, Volumes),
    /// Starts a sound.
    Play(Play),
    /// Changes the music and ambience.
    Accompany(Track),
    /// Falls silent at once, until the next frame.
    Hush,
    /// Plays a frame of speech in its turn, also while the rest is silent.
    Speak(Speech),
}

impl From<Sound> for Order {
    fn from(sound: Sound) -> Self {
        Self::Play(Play {
            tones: sound.cue.tones.into(),
            kind: sound.cue.kind,
            place: sound.place,
            gain: sound.gain,
            pitch: sound.pitch,
        })
    }
}

/// A level that moves to its target in a straight line, since a jump would click.
#[derive(Clone, Copy, Default)]
struct Fader(f32);

impl Fader {
    /// Moves by at most `step` in this block, and gives the level for each of its samples.
    fn ramp(&mut self, target: f32, step: f32) -> impl Fn(usize) -> f32 + use<> {
        let from = self.0;
        self.0 = target.clamp(from - step, from + step);
        line(from, self.0)
    }
}

/// The value at each sample of a block, on the way from `from` to `to`.
fn line(from: f32, to: f32) -> impl Fn(usize) -> f32 {
    let slope = (to - from) / BLOCK as f32;
    move |index| from + slope * index as i32 as f32
}

/// Zero for what is far too faint to hear. Sums of such numbers are very slow on some processors.
fn flushed(sample: f32) -> f32 {
    if sample.abs() < 1e-15 { 0.0 } else { sample }
}
