//! The mixer's samples, for the orders that it is given.

use glam::{Quat, Vec3};
use parlor_scene::{Cue, Music, Part, Scatter, Sound, SoundKind, Soundscape, Tone, Wave};
use parlor_sound::{Listener, Mixer, Order, Track, Volumes};
use parlor_space::{Place, SpaceId};
use std::f32::consts::PI;

const RATE: f32 = 48_000.0;
const PING: Cue = Cue::effect(&[Tone::sine(440.0, 0.5, 0.3)]);
const HISS: Cue = Cue::effect(&[Tone::noise(3000.0, 0.5, 0.5, 0.3)]);
const FLUTE: Part = Part {
    tones: &[Tone::sine(440.0, 0.2, 0.3)],
    pan: 0.5,
    phrases: &["A4 . A5 . | A3 - - ."],
    form: "a",
};
const TUNE: Soundscape = tune(&[FLUTE]);

/// A beat is a quarter of a second.
const fn tune(parts: &'static [Part]) -> Soundscape {
    Soundscape {
        music: Music {
            tempo: 240.0,
            beats: 4,
            bars: 2,
            swing: 0.0,
            parts,
        },
        ambience: &[],
        echo: 0.0,
    }
}

/// A mixer that gets a frame a hundred times a second.
struct Ears {
    mixer: Mixer,
    listener: Listener,
    volumes: Volumes,
}

impl Ears {
    fn with(volumes: Volumes) -> Self {
        let mut ears = Self {
            mixer: Mixer::new(RATE),
            listener: Listener::default(),
            volumes,
        };
        ears.listen(0.1);
        ears
    }

    fn new() -> Self {
        Self::with(Volumes::FULL)
    }

    fn frame(&mut self) {
        (self.mixer).handle(Order::Listen(self.listener, self.volumes));
    }

    fn accompany(&mut self, soundscape: &Soundscape) {
        (self.mixer).handle(Order::Accompany(Track::new(soundscape).unwrap()));
    }

    fn without_frames(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        Vec::from_iter((0..(seconds * RATE).round() as usize).map(|_| self.mixer.next_frame()))
    }

    fn listen(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let frame = |_| {
            self.frame();
            self.without_frames(0.01)
        };
        (0..(seconds * 100.0).round() as u32)
            .flat_map(frame)
            .collect()
    }

    fn hear(&mut self, sound: Sound) -> Vec<[f32; 2]> {
        self.frame();
        self.mixer.handle(sound.into());
        self.listen(0.6)
    }
}

fn at(x: f32, z: f32) -> Place {
    Place::at(Vec3::new(x, 0.0, z))
}

fn power(samples: &[[f32; 2]]) -> [f32; 2] {
    [0, 1].map(|ear| samples.iter().map(|frame| frame[ear].powi(2)).sum())
}

fn peak(samples: &[[f32; 2]]) -> f32 {
    let all = samples.as_flattened();
    assert!(all.iter().all(|sample| sample.is_finite()));
    all.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The largest step from one sample to the next, which is what a click is.
fn jolt(samples: &[[f32; 2]]) -> f32 {
    let steps = samples
        .windows(2)
        .map(|pair| [0, 1].map(|ear| pair[1][ear] - pair[0][ear]));
    peak(&steps.collect::<Vec<_>>())
}

fn hertz(samples: &[[f32; 2]]) -> f32 {
    let rises = samples
        .windows(2)
        .filter(|pair| pair[0][0] < 0.0 && pair[1][0] >= 0.0);
    rises.count() as f32 * RATE / samples.len() as f32
}

#[test]
fn a_source_is_louder_and_sooner_in_the_nearer_ear_and_fainter_from_afar() {
    let left = Ears::new().hear(PING.at(at(-3.0, 0.0)));
    let [near, far] = power(&left);
    assert!(near > 6.0 * far && far > 0.0);
    let onset = |ear: usize| left.iter().position(|frame| frame[ear] != 0.0).unwrap();
    assert!((26..=30).contains(&(onset(1) - onset(0))));
    assert_eq!(power(&Ears::new().hear(PING.at(at(3.0, 0.0)))), [far, near]);

    let [close, distant] = [-2.0, -20.0].map(|z| power(&Ears::new().hear(PING.at(at(0.0, z)))));
    assert!(close[0] == close[1] && close[0] > 15.0 * distant[0]);
    let [ahead, behind] = [-2.0, 2.0].map(|z| jolt(&Ears::new().hear(HISS.at(at(0.0, z)))));
    assert!(behind < 0.7 * ahead, "what is behind is duller");
}

#[test]
fn a_sound_that_is_ringing_stays_in_its_place_through_a_snap_turn_and_does_not_click() {
    let mut ears = Ears::new();
    ears.mixer.handle(PING.at(at(-3.0, 0.0)).into());
    let before = ears.listen(0.1);
    ears.listener.rotation = Quat::from_rotation_y(PI);
    let (turning, after) = (ears.listen(0.06), power(&ears.listen(0.2)));
    assert!(after[1] > 6.0 * after[0]);
    assert!(jolt(&turning) < jolt(&before));
}

#[test]
fn mono_gives_both_ears_the_same_and_each_volume_silences_its_own_kind() {
    let full = Volumes::FULL;
    let mut ears = Ears::with(Volumes { mono: true, ..full });
    ears.accompany(&Soundscape { echo: 1.0, ..TUNE });
    let mono = ears.hear(HISS.at(at(-3.0, 0.0)));
    assert!(peak(&mono) > 0.1 && mono.iter().all(|[left, right]| left == right));

    let kinds = [SoundKind::Effect, SoundKind::Ambience, SoundKind::Music];
    for (volumes, heard) in [
        (
            Volumes {
                master: 0.0,
                ..full
            },
            [false; 3],
        ),
        (
            Volumes {
                effects: 0.0,
                ..full
            },
            [false, true, true],
        ),
        (
            Volumes {
                ambience: 0.0,
                ..full
            },
            [true, false, true],
        ),
        (
            Volumes {
                music: f32::NAN,
                ..full
            },
            [true, true, false],
        ),
    ] {
        let is_heard = |kind| peak(&Ears::with(volumes).hear(Cue { kind, ..PING }.here())) > 0.0;
        assert_eq!(kinds.map(is_heard), heard, "{volumes:?}");
    }
}

#[test]
fn a_source_at_the_listener_and_numbers_that_are_not_finite_leave_every_sample_finite() {
    let mut ears = Ears::new();
    ears.accompany(&Soundscape { echo: 1.0, ..TUNE });
    let within = Ears::new().hear(PING.at(Place::ORIGIN));
    assert!(peak(&within) > 0.3 && within.iter().all(|[left, right]| left == right));
    let elsewhere = Place {
        space: SpaceId(1),
        ..Place::ORIGIN
    };
    assert_eq!(peak(&Ears::new().hear(PING.at(elsewhere))), 0.0);

    for bad in [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        -1.0,
        1e-40,
        0.0,
    ] {
        let place = Place {
            offset: Vec3::splat(bad),
            ..Place::ORIGIN
        };
        let good = Tone::sine(440.0, 0.5, 0.3);
        let tones = vec![
            Tone::sine(bad, 0.5, 0.3).wobbling(bad, bad).to(bad),
            Tone::noise(bad, bad, 0.5, bad).wobbling(5.0, bad),
            Tone {
                wave: Wave::Noise { focus: bad },
                glide: bad,
                ..good
            },
            good.bright(bad, bad),
            Tone::sine(440.0, bad, 0.3).swelling(bad).after(bad),
        ];
        let broken = Cue::effect(tones.leak());
        for sound in [
            PING.at(place),
            PING.here().scaled(bad),
            HISS.here().pitched(bad),
            broken.here(),
        ] {
            assert!(peak(&ears.hear(sound)) < 1.0, "{sound:?}");
        }
        let (rotation, usual) = (Quat::from_array([bad; 4]), Listener::default());
        for listener in [
            Listener { place, ..usual },
            Listener { rotation, ..usual },
            Listener {
                reach: bad,
                ..usual
            },
        ] {
            ears.listener = listener;
            assert!(
                peak(&ears.hear(PING.at(at(1.0, 0.0)))) < 1.0,
                "{listener:?}"
            );
        }
        ears.listener = usual;
    }
    ears.accompany(&tune(&[]));
    assert!(
        peak(&ears.hear(PING.here().scaled(4.0))) > 0.1,
        "it still plays"
    );
}

#[test]
fn a_thousand_sounds_at_once_take_few_voices_and_neither_clip_nor_keep_out_a_louder_one() {
    let mut ears = Ears::new();
    for _ in 0..20 {
        (0..1000).for_each(|_| ears.mixer.handle(PING.here().scaled(4.0).into()));
        assert!(ears.mixer.voices() <= Mixer::MOST_VOICES);
        let samples = ears.listen(0.05);
        // A sine that is turned down stays as smooth as one that was never loud.
        assert!((0.5..0.901).contains(&peak(&samples)) && jolt(&samples) < 0.1);
    }
    ears.listen(1.0);
    assert_eq!(ears.mixer.voices(), 0);
    (0..1000).for_each(|_| ears.mixer.handle(PING.at(at(1500.0, 0.0)).into()));
    let [left, right] = power(&ears.hear(HISS.at(at(-1.0, 0.0))));
    assert!(left > 2.0 * right);
}

#[test]
fn without_frames_it_falls_silent_and_nothing_is_saved_up_for_their_return() {
    const GONG: Cue = Cue::effect(&[Tone::sine(220.0, 15.0, 0.3)]);
    for (hushed, seconds) in [(true, 0.06), (false, 1.06)] {
        let mut ears = Ears::new();
        ears.accompany(&Soundscape {
            echo: 1.0,
            ..tune(&[])
        });
        assert!(peak(&ears.hear(GONG.here())) > 0.1);
        hushed.then(|| ears.mixer.handle(Order::Hush));
        assert!(jolt(&ears.without_frames(seconds)) < 0.03);
        ears.mixer.handle(GONG.here().into());
        assert_eq!(peak(&ears.without_frames(0.5)), 0.0);
        assert_eq!(peak(&ears.listen(0.5)), 0.0);
        assert!(peak(&ears.hear(PING.here())) > 0.1);
    }
}

#[test]
fn notes_come_at_their_time_and_pitch_and_go_round_without_a_slip() {
    let mut ears = Ears::new();
    ears.accompany(&TUNE);
    assert_eq!(peak(&ears.listen(0.5)), 0.0);
    for _ in 0..20 {
        let beats = [(); 8].map(|()| ears.listen(0.25));
        let pitches = beats.each_ref().map(|beat| hertz(&beat[1200..6000]));
        let written = [440.0, 0.0, 880.0, 0.0, 220.0, 220.0, 220.0, 0.0];
        let is_true = |(heard, written): (&f32, f32)| (heard - written).abs() <= 10.0;
        assert!(pitches.iter().zip(written).all(is_true), "{pitches:?}");
        assert!(peak(&beats[0][..480]) > 0.2 && jolt(&beats.concat()) < 0.07);
    }
}

#[test]
fn another_device_has_the_same_pitch_and_ambience_never_runs_dry() {
    let mut ears = Ears::new();
    ears.mixer.set_rate(2.0 * RATE);
    assert!((hertz(&ears.hear(PING.here())) - 220.0).abs() < 3.0);

    const WIND: Scatter = Scatter {
        tones: &[Tone::noise(300.0, 1.0, 2.0, 0.1).swelling(0.5)],
        every: [0.5, 1.0],
        stray: 0.2,
    };
    let mut ears = Ears::new();
    ears.accompany(&Soundscape {
        ambience: &[WIND],
        ..tune(&[])
    });
    ears.listen(0.5);
    assert!((0..100).all(|_| peak(&ears.listen(0.1)) > 0.01));
}

#[test]
fn a_slip_in_the_notation_is_named() {
    for (phrase, form, cause) in [
        ("A4 H4", "a", "part 2: \"H4\" is not a note"),
        ("A4 | A4 | A4", "a", "has 3 bars, which do not fill 2"),
        ("A4", "b", "a phrase 'b' that it lacks"),
        ("A4", "aa", "2 sections, not 1"),
    ] {
        let phrases = vec![phrase].leak();
        let parts = vec![
            FLUTE,
            Part {
                phrases,
                form,
                ..FLUTE
            },
        ];
        let fault = Track::new(&tune(parts.leak())).unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    }
}
