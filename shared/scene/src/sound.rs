//! What to hear, as recipes: tones, the cues that are made of them, ambience and music.

use parlor_space::Place;
use serde::{Deserialize, Serialize};

/// What a tone is made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wave {
    /// A sine whose phase a second one bends. It grows purer as it dies away.
    Pitched {
        /// The second's frequency over the first's: whole for strings and reeds, odd for bells.
        ratio: f32,
        /// Radians that it bends by: 0 is pure, and 3 is brassy.
        brightness: f32,
    },
    /// Noise about the tone's frequency.
    Noise {
        /// The frequency over the band's width: 0.5 is a hiss, and 10 a whistle.
        focus: f32,
    },
}

/// One layer of a sound. It rises from silence, and falls back to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tone {
    /// What it is made of.
    pub wave: Wave,
    /// Its frequency at the start.
    pub hertz: f32,
    /// Its frequency at the end, over that at the start.
    pub glide: f32,
    /// The hertz of a wobble in its frequency, and the share that it wobbles by.
    pub wobble: [f32; 2],
    /// Seconds from the start of the cue to its own.
    pub delay: f32,
    /// Seconds to its loudest.
    pub attack: f32,
    /// Seconds from there to silence.
    pub decay: f32,
    /// Its peak, of a full scale of 1.
    pub gain: f32,
}

impl Tone {
    /// A sine that is struck, and rings for `decay` seconds.
    pub const fn sine(hertz: f32, decay: f32, gain: f32) -> Self {
        Self {
            wave: Wave::Pitched {
                ratio: 1.0,
                brightness: 0.0,
            },
            hertz,
            glide: 1.0,
            wobble: [0.0; 2],
            delay: 0.0,
            attack: 0.003,
            decay,
            gain,
        }
    }

    /// The same of noise; see [`Wave::Noise`].
    pub const fn noise(hertz: f32, focus: f32, decay: f32, gain: f32) -> Self {
        Self {
            wave: Wave::Noise { focus },
            ..Self::sine(hertz, decay, gain)
        }
    }

    /// The tone with overtones; see [`Wave::Pitched`].
    pub const fn bright(self, ratio: f32, brightness: f32) -> Self {
        let wave = Wave::Pitched { ratio, brightness };
        Self { wave, ..self }
    }

    /// The tone sliding to this frequency, quickly at first.
    pub const fn to(self, hertz: f32) -> Self {
        let glide = hertz / self.hertz;
        Self { glide, ..self }
    }

    /// The tone with a wobble in its frequency.
    pub const fn wobbling(self, hertz: f32, share: f32) -> Self {
        let wobble = [hertz, share];
        Self { wobble, ..self }
    }

    /// The tone starting this many seconds late.
    pub const fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }

    /// The tone taking this many seconds to rise.
    pub const fn swelling(self, attack: f32) -> Self {
        Self { attack, ..self }
    }
}

/// Which volume setting a sound follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SoundKind {
    /// Something happened.
    Effect,
    /// The place's own noises.
    Ambience,
    /// Notes of the music.
    Music,
}

/// The recipe of one sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    /// Its layers: at most [`Cue::MOST_TONES`].
    pub tones: &'static [Tone],
    /// Which volume setting it follows.
    pub kind: SoundKind,
    /// What it means, for a player who cannot hear it. Empty if it does not matter to play.
    pub caption: &'static str,
}

impl Cue {
    /// Further tones are left out.
    pub const MOST_TONES: usize = 8;

    /// A menu's item is chosen.
    pub const CLICK: Self = Self::effect(&[
        Tone::sine(880.0, 0.09, 0.2).bright(2.0, 0.6),
        Tone::sine(1318.5, 0.07, 0.1).after(0.03),
    ]);
    /// A menu's focus moves, or a key is typed.
    pub const TICK: Self = Self::effect(&[Tone::sine(1174.7, 0.05, 0.1).bright(3.0, 0.4)]);
    /// A menu is left.
    pub const BACK: Self = Self::effect(&[
        Tone::sine(880.0, 0.07, 0.12),
        Tone::sine(587.3, 0.1, 0.18).bright(2.0, 0.6).after(0.04),
    ]);

    /// An effect with no caption.
    pub const fn effect(tones: &'static [Tone]) -> Self {
        Self {
            tones,
            kind: SoundKind::Effect,
            caption: "",
        }
    }

    /// One of a place's own noises.
    pub const fn ambience(tones: &'static [Tone]) -> Self {
        Self {
            kind: SoundKind::Ambience,
            ..Self::effect(tones)
        }
    }

    /// The cue with a caption.
    pub const fn captioned(self, caption: &'static str) -> Self {
        Self { caption, ..self }
    }

    /// A sound that is the player's own, and so comes from nowhere.
    pub const fn here(self) -> Sound {
        Sound {
            cue: self,
            place: None,
            gain: 1.0,
            pitch: 1.0,
        }
    }

    /// A sound that comes from a place.
    pub const fn at(self, place: Place) -> Sound {
        Sound {
            place: Some(place),
            ..self.here()
        }
    }
}

/// A cue, starting now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    /// What is heard.
    pub cue: Cue,
    /// Where it comes from, if from anywhere.
    pub place: Option<Place>,
    /// Multiplies its level.
    pub gain: f32,
    /// Multiplies its frequencies.
    pub pitch: f32,
}

impl Sound {
    /// Seconds after which news is too old to be heard.
    pub const STALE_SECONDS: f32 = 1.0;

    /// The sound at this share of its level.
    pub const fn scaled(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// The sound at this multiple of its frequencies.
    pub const fn pitched(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }
}

/// A noise that comes again and again, at random times and from random sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scatter {
    /// What is heard.
    pub tones: &'static [Tone],
    /// The least and the most seconds from one to the next.
    pub every: [f32; 2],
    /// The share that its frequencies stray by.
    pub stray: f32,
}

/// What one instrument plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// The instrument playing A4, which is 440 Hz, for one step.
    pub tones: &'static [Tone],
    /// From -1 for the left to 1 for the right.
    pub pan: f32,
    /// Bars, parted by `|`, of steps that share a bar evenly. A step is a note (`F#4`, `Bb2`), a
    /// chord (`C4+E4`), the instrument as it is (`x`, or `o` softly), a rest (`.`) or a tie (`-`).
    pub phrases: &'static [&'static str],
    /// A letter for each section of the piece: `a` for the first phrase, and `.` for silence.
    pub form: &'static str,
}

/// A piece that goes round and round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Music {
    /// Beats a minute.
    pub tempo: f32,
    /// Beats in a bar.
    pub beats: u8,
    /// Bars in a section. A shorter phrase repeats to fill it.
    pub bars: u8,
    /// The share of a beat by which its middle is late.
    pub swing: f32,
    /// Who plays what.
    pub parts: &'static [Part],
}

/// What a place sounds like while nothing happens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soundscape {
    /// Its music.
    pub music: Music,
    /// Its own noises.
    pub ambience: &'static [Scatter],
    /// How much its walls give back, from 0 to 1.
    pub echo: f32,
}

/// Where a sound comes from, for the way that the player faces. From above, ahead is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bearing {
    /// In front.
    Ahead,
    /// To the left.
    Left,
    /// To the right.
    Right,
    /// At their back.
    Behind,
}

/// An important sound, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Caption {
    /// What was heard.
    pub text: &'static str,
    /// Where from, if from anywhere.
    pub bearing: Option<Bearing>,
}
