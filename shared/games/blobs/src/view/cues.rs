//! The recipes of the blob arena's sounds: wet and round, and tuned to its music's D major.

use parlor_scene::{Cue, Tone};

const fn bar(hertz: f32, delay: f32, decay: f32) -> Tone {
    Tone::sine(hertz, decay, 0.17).bright(4.0, 0.8).after(delay)
}

/// A bubble rises in pitch as it bursts.
const fn bubble(hertz: f32, delay: f32, gain: f32) -> Tone {
    let tone = Tone::sine(hertz, 0.13, gain).to(hertz * 2.0);
    tone.swelling(0.008).after(delay)
}

/// It slides from A to D.
pub(super) const NIBBLE: Cue =
    Cue::effect(&[Tone::sine(440.0, 0.1, 0.13).to(587.3).bright(2.0, 0.3)]);
pub(super) const GULP: Cue = Cue::effect(&[
    Tone::sine(330.0, 0.16, 0.28).to(120.0).bright(1.0, 1.0),
    bubble(147.0, 0.09, 0.3),
    bubble(294.0, 0.17, 0.14),
]);
pub(crate) const SPLIT: Cue = Cue::effect(&[
    Tone::sine(196.0, 0.34, 0.26)
        .to(587.0)
        .bright(1.0, 1.2)
        .wobbling(22.0, 0.1),
    Tone::noise(900.0, 2.0, 0.18, 0.16).to(2600.0),
])
.captioned("A blob splits");
pub(crate) const MERGE: Cue = Cue::effect(&[Tone::sine(392.0, 0.32, 0.2)
    .to(196.0)
    .bright(1.0, 0.8)
    .wobbling(14.0, 0.08)
    .swelling(0.03)]);
pub(crate) const EJECT: Cue = Cue::effect(&[
    Tone::sine(620.0, 0.09, 0.15).to(260.0),
    Tone::noise(1700.0, 2.0, 0.04, 0.07),
]);
pub(super) const BURST: Cue = Cue::effect(&[
    Tone::noise(2200.0, 0.9, 0.3, 0.3).to(500.0),
    Tone::sine(220.0, 0.22, 0.26).to(70.0),
    bubble(440.0, 0.07, 0.13),
    bubble(587.0, 0.13, 0.11),
    bubble(370.0, 0.2, 0.1),
    bubble(659.0, 0.26, 0.08),
])
.captioned("A blob bursts");
pub(super) const BITTEN: Cue = Cue::effect(&[
    Tone::noise(1100.0, 1.2, 0.16, 0.2).to(400.0),
    Tone::sine(392.0, 0.35, 0.26).to(147.0).bright(1.41, 1.4),
])
.captioned("A piece of you is eaten");
pub(super) const EATEN: Cue = Cue::effect(&[
    Tone::sine(196.0, 0.4, 0.32).to(60.0).bright(1.0, 1.6),
    Tone::noise(800.0, 1.2, 0.3, 0.18).to(250.0),
    Tone::sine(587.0, 1.0, 0.16)
        .to(147.0)
        .bright(1.0, 1.0)
        .wobbling(8.0, 0.06)
        .after(0.15),
])
.captioned("You are eaten");
pub(super) const ATE: Cue = Cue::effect(&[
    bar(587.3, 0.12, 0.4),
    bar(740.0, 0.19, 0.4),
    bar(1174.7, 0.26, 0.7),
])
.captioned("You eat a blob");
pub(super) const BORN: Cue = Cue::effect(&[
    bubble(147.0, 0.0, 0.2),
    bubble(220.0, 0.08, 0.18),
    bubble(294.0, 0.16, 0.16),
    bar(880.0, 0.26, 0.6),
]);

pub(super) const COUNT: Cue =
    Cue::effect(&[bar(880.0, 0.0, 0.18)]).captioned("The last seconds tick");
pub(super) const ROUND_BEGINS: Cue = Cue::effect(&[
    bar(293.7, 0.0, 0.4),
    bar(440.0, 0.15, 0.4),
    bar(587.3, 0.3, 1.0),
    bar(740.0, 0.31, 1.0),
])
.captioned("The round begins");
pub(super) const BELL: Cue = Cue::effect(&[
    Tone::sine(587.3, 2.6, 0.2).bright(3.5, 1.3),
    Tone::sine(293.7, 3.0, 0.12),
    Tone::sine(1177.0, 1.5, 0.05),
])
.captioned("The bell ends the round");
pub(super) const WON: Cue = Cue::effect(&[
    bar(587.3, 0.5, 0.4),
    bar(740.0, 0.62, 0.4),
    bar(880.0, 0.74, 0.4),
    bar(740.0, 0.92, 0.3),
    bar(880.0, 1.04, 1.5),
    bar(1174.7, 1.05, 1.5),
])
.captioned("A fanfare: you win");
