//! The recipes of the arena's sounds: toy lasers, tuned to its music's A minor.

use parlor_scene::{Cue, Tone};

const fn horn(hertz: f32, delay: f32, decay: f32) -> Tone {
    let tone = Tone::sine(hertz, decay, 0.15).bright(1.0, 1.8);
    tone.swelling(0.02).after(delay)
}

const fn bell(hertz: f32, delay: f32) -> Tone {
    Tone::sine(hertz, 0.6, 0.12).bright(3.0, 0.7).after(delay)
}

/// The band of noise gives the ears something to place it by.
pub(super) const SHOT: Cue = Cue::effect(&[
    Tone::sine(1320.0, 0.24, 0.24).to(260.0).bright(0.5, 1.1),
    Tone::sine(220.0, 0.1, 0.12).to(110.0),
    Tone::noise(3200.0, 1.2, 0.06, 0.08),
]);
pub(super) const LANDING: Cue = Cue::effect(&[
    Tone::noise(2600.0, 1.4, 0.2, 0.2).to(800.0),
    Tone::sine(260.0, 0.11, 0.2).to(120.0).bright(1.4, 1.0),
]);
pub(super) const BOLT_THROUGH: Cue = Cue::effect(&[Tone::sine(440.0, 0.28, 0.2)
    .to(1320.0)
    .bright(2.0, 0.8)
    .wobbling(28.0, 0.06)])
.captioned("A bolt comes through a portal");

pub(super) const HIT: Cue = Cue::effect(&[
    Tone::sine(440.0, 0.25, 0.32).to(165.0).bright(1.5, 1.6),
    Tone::noise(1500.0, 1.0, 0.14, 0.2),
]);
pub(super) const HURT: Cue = Cue::effect(&[
    Tone::sine(165.0, 0.45, 0.34).to(65.0).bright(1.0, 2.0),
    Tone::sine(466.0, 0.35, 0.16).to(233.0).bright(1.41, 1.5),
    Tone::noise(900.0, 0.8, 0.2, 0.18).to(300.0),
])
.captioned("You are hit");
pub(super) const SCORED: Cue =
    Cue::effect(&[bell(1318.5, 0.0), bell(1760.0, 0.06)]).captioned("Your bolt hits");
/// A party popper, and a slide whistle going down.
pub(super) const KNOCKOUT: Cue = Cue::effect(&[
    Tone::noise(1200.0, 0.7, 0.25, 0.36).to(400.0),
    Tone::sine(150.0, 0.3, 0.3).to(55.0),
    Tone::noise(5000.0, 2.0, 0.7, 0.06).after(0.05),
    Tone::sine(880.0, 0.9, 0.2)
        .to(220.0)
        .wobbling(9.0, 0.04)
        .after(0.08),
])
.captioned("Someone is knocked out");
pub(super) const RETURN: Cue = Cue::effect(&[
    Tone::noise(600.0, 3.0, 0.4, 0.1).to(3000.0).swelling(0.2),
    bell(440.0, 0.05),
    bell(659.3, 0.13),
    bell(880.0, 0.21),
    bell(1318.5, 0.29),
])
.captioned("Someone is back in");
pub(super) const COUNT: Cue = Cue::effect(&[Tone::sine(659.3, 0.16, 0.13).bright(2.0, 0.5)]);

pub(super) const STEP: Cue = Cue::effect(&[
    Tone::sine(140.0, 0.08, 0.1).to(80.0),
    Tone::noise(1100.0, 1.2, 0.06, 0.06),
]);
pub(super) const CROSSING: Cue = Cue::effect(&[
    Tone::noise(300.0, 2.0, 0.55, 0.26)
        .to(2400.0)
        .swelling(0.05),
    Tone::sine(220.0, 0.55, 0.18)
        .to(440.0)
        .bright(2.0, 1.0)
        .wobbling(12.0, 0.03)
        .swelling(0.03),
])
.captioned("Someone comes through a portal");
pub(super) const HUM: Cue = Cue::ambience(&[
    Tone::noise(220.0, 30.0, 3.0, 0.09).swelling(1.0),
    Tone::noise(660.0, 30.0, 3.0, 0.04).swelling(1.0),
]);
pub(super) const PORTAL_WANES: Cue = Cue::effect(&[Tone::sine(440.0, 2.2, 0.09)
    .to(330.0)
    .bright(2.0, 0.8)
    .wobbling(6.0, 0.04)
    .swelling(0.7)])
.captioned("A portal is about to move");
pub(super) const PORTAL_CLOSES: Cue = Cue::effect(&[
    Tone::noise(1800.0, 2.5, 0.4, 0.16).to(200.0).swelling(0.03),
    Tone::sine(330.0, 0.35, 0.16).to(82.0),
]);
pub(super) const PORTAL_OPENS: Cue = Cue::effect(&[
    Tone::noise(200.0, 2.5, 0.7, 0.18).to(2000.0).swelling(0.25),
    bell(659.3, 0.25),
    bell(987.8, 0.33),
])
.captioned("A portal opens");

pub(super) const ROUND_BEGINS: Cue = Cue::effect(&[
    horn(329.6, 0.0, 0.25),
    horn(329.6, 0.14, 0.25),
    horn(440.0, 0.28, 1.0),
    horn(659.3, 0.28, 1.0),
])
.captioned("The round begins");
pub(super) const SUDDEN_DEATH: Cue = Cue::effect(&[
    Tone::sine(110.0, 2.5, 0.26).bright(1.41, 2.5),
    horn(220.0, 0.0, 0.7),
    horn(233.1, 0.35, 0.7),
    horn(220.0, 0.7, 1.2),
])
.captioned("Sudden death");
pub(super) const WON: Cue = Cue::effect(&[
    horn(392.0, 0.3, 0.3),
    horn(523.3, 0.43, 0.3),
    horn(659.3, 0.56, 0.3),
    horn(784.0, 0.69, 1.8),
    horn(659.3, 0.7, 1.8),
    horn(261.6, 0.71, 1.8),
    bell(2093.0, 0.82),
])
.captioned("A fanfare: you win");
pub(super) const ROUND_ENDS: Cue = Cue::effect(&[
    horn(440.0, 0.3, 0.4),
    horn(392.0, 0.5, 0.4),
    horn(329.6, 0.7, 1.4),
    horn(220.0, 0.71, 1.4),
])
.captioned("The round ends");
