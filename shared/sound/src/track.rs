//! A soundscape read into notes with times, ready to be played.

use parlor_scene::{Music, Part, Soundscape, Tone};
use serde::{Deserialize, Serialize};

/// A soundscape, ready to be played. The default is silence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// Each with its pan.
    pub(crate) instruments: Vec<(Vec<Tone>, f32)>,
    /// In order of time.
    pub(crate) notes: Vec<Note>,
    pub(crate) seconds: f32,
    pub(crate) noises: Vec<Noise>,
    pub(crate) echo: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    /// Seconds into the piece.
    pub(crate) at: f32,
    pub(crate) instrument: usize,
    /// Above A4.
    pub(crate) semitones: i8,
    pub(crate) gain: f32,
    /// Seconds that ties add to it.
    pub(crate) held: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Noise {
    pub(crate) tones: Vec<Tone>,
    pub(crate) every: [f32; 2],
    pub(crate) stray: f32,
}

impl Track {
    /// Reads the music's notation, or says what is wrong with it.
    pub fn new(soundscape: &Soundscape) -> Result<Self, String> {
        let music = &soundscape.music;
        if !(20.0..=400.0).contains(&music.tempo) || music.beats == 0 || music.bars == 0 {
            return Err("the music needs a tempo from 20 to 400, and beats and bars".to_owned());
        }
        let sections = music.parts.first().map_or(0, |part| part.form.len());
        let mut notes = Vec::new();
        for (instrument, part) in music.parts.iter().enumerate() {
            let read = match part.form.len() {
                length if length == sections => read_part(music, part, instrument),
                length => Err(format!("its form has {length} sections, not {sections}")),
            };
            notes.extend(read.map_err(|fault| format!("part {}: {fault}", instrument + 1))?);
        }
        notes.sort_by(|a, b| a.at.total_cmp(&b.at));
        let noises = soundscape.ambience.iter().map(|scatter| Noise {
            tones: scatter.tones.to_vec(),
            every: scatter.every,
            stray: scatter.stray,
        });
        let instrument = |part: &Part| (part.tones.to_vec(), part.pan);
        let beats = sections as f32 * f32::from(music.bars) * f32::from(music.beats);
        Ok(Self {
            instruments: music.parts.iter().map(instrument).collect(),
            notes,
            seconds: seconds(music, beats),
            noises: noises.collect(),
            echo: soundscape.echo,
        })
    }

    /// How long the music takes to come round.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// Each note's pitch, in semitones above A4.
    pub fn pitches(&self) -> impl Iterator<Item = i8> {
        self.notes.iter().map(|note| note.semitones)
    }
}

/// When a beat comes. Swing stretches the first half of each.
fn seconds(music: &Music, beats: f32) -> f32 {
    let late = music.swing * (1.0 - (2.0 * beats.fract() - 1.0).abs());
    (beats + late) * 60.0 / music.tempo
}

fn read_part(music: &Music, part: &Part, instrument: usize) -> Result<Vec<Note>, String> {
    let (mut notes, bars) = (Vec::new(), usize::from(music.bars));
    // Where the notes begin that a tie would hold.
    let mut sounding = 0;
    for (section, letter) in part.form.chars().enumerate() {
        let phrase = match (letter, part.phrases.get((letter as usize).wrapping_sub(97))) {
            ('.', _) => ".",
            (_, Some(phrase)) => phrase,
            (_, None) => return Err(format!("its form names a phrase {letter:?} that it lacks")),
        };
        let written = phrase.split('|').count();
        if !bars.is_multiple_of(written) {
            return Err(format!(
                "phrase {letter:?} has {written} bars, which do not fill {bars}"
            ));
        }
        for (bar, text) in (section * bars..).zip(phrase.split('|').cycle().take(bars)) {
            let steps = text.split_whitespace().count() as f32;
            let time = |step: usize| {
                seconds(
                    music,
                    (bar as f32 + step as f32 / steps) * f32::from(music.beats),
                )
            };
            for (step, word) in text.split_whitespace().enumerate() {
                if word == "-" {
                    let hold = |note: &mut Note| note.held += time(step + 1) - time(step);
                    notes[sounding..].iter_mut().for_each(hold);
                    continue;
                }
                sounding = notes.len();
                for (order, name) in word.split('+').filter(|name| *name != ".").enumerate() {
                    let (semitones, gain) = match name {
                        "x" => (0, 1.0),
                        "o" => (0, 0.45),
                        _ => (pitch(name).ok_or(format!("{name:?} is not a note"))?, 1.0),
                    };
                    notes.push(Note {
                        // A hand never strikes a chord's notes quite together.
                        at: time(step) + order as f32 * 0.009,
                        instrument,
                        semitones,
                        gain,
                        held: 0.0,
                    });
                }
            }
        }
    }
    Ok(notes)
}

/// Semitones above A4.
fn pitch(name: &str) -> Option<i8> {
    let (letter, shift, octave) = match *name.as_bytes() {
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        [letter, b'b', octave] => (letter, -1, octave),
        _ => return None,
    };
    let degree = b"C.D.EF.G.A.B".iter().position(|other| *other == letter);
    let degree = degree.filter(|_| letter != b'.')? as i8;
    Some(degree + shift - 9 + 12 * (char::from(octave).to_digit(10)? as i8 - 4))
}
