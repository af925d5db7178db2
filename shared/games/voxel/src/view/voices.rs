//! What creatures say, and the sounds of survival.

use crate::tables::Species;
use parlor_scene::{Cue, Tone};

const QUACK: &[Tone] = &[
    Tone::sine(520.0, 0.12, 0.13)
        .to(380.0)
        .bright(1.0, 4.0)
        .swelling(0.015),
    Tone::sine(480.0, 0.14, 0.11)
        .to(340.0)
        .bright(1.0, 4.0)
        .swelling(0.015)
        .after(0.19),
];
const OINK: &[Tone] = &[
    Tone::sine(130.0, 0.2, 0.18)
        .to(190.0)
        .bright(1.5, 4.5)
        .wobbling(38.0, 0.12)
        .swelling(0.03),
    Tone::noise(600.0, 3.0, 0.16, 0.06).swelling(0.03),
];
const SQUEAK: &[Tone] = &[Tone::sine(1900.0, 0.07, 0.06).to(2600.0).swelling(0.01)];
const BUZZ: &[Tone] = &[Tone::sine(210.0, 0.9, 0.05)
    .to(235.0)
    .bright(1.0, 3.5)
    .wobbling(9.0, 0.03)
    .swelling(0.35)];
const MEOW: &[Tone] = &[
    Tone::sine(560.0, 0.2, 0.08)
        .to(860.0)
        .bright(1.0, 1.8)
        .swelling(0.08),
    Tone::sine(840.0, 0.4, 0.09)
        .to(520.0)
        .bright(1.0, 1.4)
        .wobbling(7.0, 0.015)
        .swelling(0.06)
        .after(0.17),
];
const GROAN: &[Tone] = &[
    Tone::sine(105.0, 1.1, 0.2)
        .to(72.0)
        .bright(1.0, 3.2)
        .wobbling(6.0, 0.05)
        .swelling(0.25),
    Tone::noise(380.0, 4.0, 0.9, 0.05).swelling(0.3),
];
const RATTLE: &[Tone] = &[
    Tone::noise(1700.0, 7.0, 0.04, 0.2),
    Tone::noise(2200.0, 7.0, 0.04, 0.18).after(0.07),
    Tone::noise(1400.0, 7.0, 0.04, 0.2).after(0.12),
    Tone::noise(2000.0, 7.0, 0.05, 0.16).after(0.21),
];
const CHITTER: &[Tone] = &[Tone::noise(3300.0, 3.0, 0.4, 0.12)
    .to(2300.0)
    .wobbling(26.0, 0.3)
    .swelling(0.05)];
const BURBLE: &[Tone] = &[Tone::sine(240.0, 0.3, 0.06)
    .to(420.0)
    .wobbling(16.0, 0.2)
    .swelling(0.05)];
const GROWL: &[Tone] = &[
    Tone::sine(70.0, 0.6, 0.2)
        .to(95.0)
        .bright(2.4, 5.0)
        .wobbling(24.0, 0.1)
        .swelling(0.08),
    Tone::noise(2600.0, 1.0, 0.5, 0.05).wobbling(30.0, 0.4),
];
const WAIL: &[Tone] = &[Tone::sine(620.0, 1.2, 0.07)
    .to(410.0)
    .bright(1.5, 0.6)
    .wobbling(5.0, 0.04)
    .swelling(0.4)];

/// A monster's has a caption. A firefly has none at all.
pub(super) fn of(species: Species) -> Option<Cue> {
    let (tones, caption) = match species.nature().name {
        "duck" => (QUACK, ""),
        "pig" => (OINK, ""),
        "rabbit" => (SQUEAK, ""),
        "bee" => (BUZZ, ""),
        "cat" => (MEOW, ""),
        "shambler" => (GROAN, "A shambler groans"),
        "archer" => (RATTLE, "Bones rattle"),
        "spider" => (CHITTER, "A spider chitters"),
        "fizzer" => (BURBLE, "A fizzer burbles"),
        "cinderling" => (GROWL, "A cinderling growls"),
        "wisp" => (WAIL, "A wisp wails"),
        _ => return None,
    };
    Some(Cue::effect(tones).captioned(caption))
}

pub(super) const FUSE: Cue =
    Cue::effect(&[Tone::noise(4200.0, 0.8, 1.4, 0.22).to(6500.0).swelling(1.0)])
        .captioned("A fuse hisses");
pub(super) const BLAST: Cue = Cue::effect(&[
    Tone::noise(900.0, 0.5, 1.3, 0.5).to(90.0),
    Tone::sine(75.0, 0.8, 0.4).to(32.0),
])
.captioned("An explosion");
pub(super) const PUFF: Cue =
    Cue::effect(&[Tone::noise(900.0, 0.9, 0.25, 0.14).to(300.0).swelling(0.02)]);
pub(super) const CHIME: Cue = Cue::effect(&[
    Tone::sine(1046.5, 0.2, 0.09),
    Tone::sine(1568.0, 0.35, 0.08).after(0.09),
]);
pub(super) const SPLASH: Cue = Cue::effect(&[
    Tone::noise(900.0, 1.2, 0.3, 0.24)
        .to(2300.0)
        .swelling(0.015),
    Tone::sine(300.0, 0.1, 0.14).to(800.0),
])
.captioned("A splash");
pub(super) const TWANG: Cue = Cue::effect(&[
    Tone::sine(190.0, 0.22, 0.2).to(150.0).bright(2.0, 2.5),
    Tone::noise(2500.0, 1.5, 0.18, 0.08).to(900.0),
])
.captioned("Something is shot");
pub(super) const THUD: Cue = Cue::effect(&[
    Tone::sine(150.0, 0.1, 0.28).to(80.0),
    Tone::noise(700.0, 1.2, 0.06, 0.2),
]);
pub(super) const RIFT: Cue = Cue::effect(&[
    Tone::sine(55.0, 2.2, 0.3)
        .to(110.0)
        .bright(1.5, 2.0)
        .swelling(0.3),
    Tone::noise(300.0, 3.0, 2.0, 0.12).to(2400.0).swelling(0.5),
])
.captioned("A gate opens");
pub(super) const POP: Cue = Cue::effect(&[Tone::sine(520.0, 0.07, 0.14).to(1150.0)]);
pub(super) const MUNCH: Cue = Cue::effect(&[
    Tone::noise(1100.0, 1.6, 0.06, 0.16),
    Tone::noise(700.0, 1.6, 0.06, 0.12).after(0.07),
]);
pub(super) const SNAP: Cue = Cue::effect(&[
    Tone::noise(2600.0, 2.0, 0.09, 0.3),
    Tone::sine(700.0, 0.2, 0.14).to(260.0).bright(1.41, 2.0),
])
.captioned("It wears out");
pub(super) const OUCH: Cue = Cue::effect(&[
    Tone::sine(230.0, 0.18, 0.26).to(120.0).bright(1.0, 2.0),
    Tone::noise(500.0, 1.0, 0.08, 0.2),
])
.captioned("You are hurt");
pub(super) const SWISH: Cue = Cue::effect(&[Tone::noise(900.0, 1.4, 0.14, 0.08)
    .to(2400.0)
    .swelling(0.04)]);
pub(super) const CLACK: Cue = Cue::effect(&[
    Tone::noise(1900.0, 3.0, 0.035, 0.2),
    Tone::sine(330.0, 0.07, 0.14).to(260.0),
]);
