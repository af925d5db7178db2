//! What the ball and the round sound like.

use crate::ball::Outcome;
use crate::surface::Surface;
use parlor_scene::{Cue, Sound, Tone};
use parlor_space::Place;

const PUTT: Cue = Cue::effect(&[
    Tone::sine(1350.0, 0.045, 0.26).bright(2.4, 1.1),
    Tone::sine(520.0, 0.07, 0.18).to(430.0),
    Tone::noise(3600.0, 1.2, 0.018, 0.18),
])
.captioned("Putt");
const RAIL: Cue = Cue::effect(&[
    Tone::sine(560.0, 0.07, 0.28).bright(1.7, 1.2),
    Tone::noise(1900.0, 2.0, 0.025, 0.16),
]);
const THUD: Cue = Cue::effect(&[
    Tone::sine(190.0, 0.08, 0.25).to(130.0),
    Tone::noise(650.0, 1.0, 0.05, 0.1),
]);
const BUMPER: Cue = Cue::effect(&[
    Tone::sine(1174.7, 0.5, 0.2).bright(3.5, 0.9),
    Tone::sine(330.0, 0.06, 0.2).bright(1.5, 1.5),
]);
const CUP: Cue = Cue::effect(&[
    Tone::sine(620.0, 0.09, 0.26).bright(2.3, 1.2),
    Tone::sine(700.0, 0.07, 0.18).bright(2.3, 1.0).after(0.11),
    Tone::sine(660.0, 0.06, 0.12).bright(2.3, 1.0).after(0.19),
    Tone::sine(680.0, 0.05, 0.07).bright(2.3, 1.0).after(0.24),
    Tone::sine(784.0, 0.5, 0.1).after(0.36),
    Tone::sine(1174.7, 0.8, 0.1).after(0.48),
])
.captioned("In the cup");
const SPLASH: Cue = Cue::effect(&[
    Tone::sine(330.0, 0.12, 0.22).to(900.0),
    Tone::noise(2200.0, 0.8, 0.45, 0.14).swelling(0.03),
])
.captioned("Splash");
const OUT: Cue = Cue::effect(&[
    Tone::sine(293.7, 0.25, 0.14).bright(1.0, 1.6),
    Tone::sine(246.9, 0.5, 0.14)
        .bright(1.0, 1.6)
        .to(220.0)
        .after(0.22),
])
.captioned("Out of bounds");
pub(super) const PORTAL: Cue = Cue::effect(&[
    Tone::sine(392.0, 0.4, 0.14).to(1568.0).wobbling(22.0, 0.04),
    Tone::noise(1800.0, 4.0, 0.35, 0.07)
        .to(5000.0)
        .swelling(0.05),
]);
pub(super) const TURN: Cue = Cue::effect(&[
    Tone::sine(987.8, 0.35, 0.1).bright(4.0, 0.3),
    Tone::sine(1174.7, 0.5, 0.1).bright(4.0, 0.3).after(0.12),
])
.captioned("Your turn");
/// A small and well-bred crowd.
pub(super) const APPLAUSE: Cue = Cue::effect(&[
    Tone::noise(1500.0, 1.4, 1.6, 0.06)
        .wobbling(9.0, 0.45)
        .swelling(0.25)
        .after(0.4),
    Tone::noise(2300.0, 1.4, 1.8, 0.05)
        .wobbling(13.0, 0.4)
        .swelling(0.3)
        .after(0.45),
    Tone::noise(1100.0, 2.0, 0.04, 0.12).after(0.42),
    Tone::noise(1400.0, 2.0, 0.04, 0.12).after(0.61),
    Tone::noise(1200.0, 2.0, 0.04, 0.1).after(0.77),
    Tone::noise(1600.0, 2.0, 0.04, 0.09).after(0.98),
    Tone::noise(1300.0, 2.0, 0.04, 0.07).after(1.24),
])
.captioned("Applause");
pub(super) const FANFARE: Cue = Cue::effect(&[
    Tone::sine(392.0, 0.3, 0.12).bright(1.0, 2.0).after(1.0),
    Tone::sine(493.9, 0.3, 0.12).bright(1.0, 2.0).after(1.16),
    Tone::sine(587.3, 0.3, 0.12).bright(1.0, 2.0).after(1.32),
    Tone::sine(784.0, 1.3, 0.13).bright(1.0, 2.0).after(1.5),
    Tone::sine(493.9, 1.3, 0.08).bright(1.0, 1.5).after(1.5),
])
.captioned("The round is over");

/// A harder one is louder and sharper.
pub(super) fn putt(place: Place, speed: f32) -> Sound {
    PUTT.at(place)
        .scaled((0.3 + speed * 0.16).min(1.4))
        .pitched(0.88 + speed * 0.04)
}

pub(super) fn knock(place: Place, surface: Surface, speed: f32) -> Sound {
    let (cue, gain) = match surface {
        Surface::Bumper => (BUMPER, 1.0),
        Surface::Rail => (RAIL, 0.12 + speed * 0.35),
        _ => (THUD, speed * 0.4),
    };
    cue.at(place).scaled(gain.min(1.2))
}

pub(super) fn ending(place: Place, outcome: Outcome) -> Option<Sound> {
    match outcome {
        Outcome::Rest => None,
        Outcome::Holed => Some(CUP.at(place)),
        Outcome::Out => Some(OUT.at(place)),
        Outcome::Splash => Some(SPLASH.at(place)),
    }
}
