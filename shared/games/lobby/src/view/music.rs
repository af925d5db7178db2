//! An evening indoors: a slow, swung piece in F major that people can talk over.
//!
//! Its verse goes F Dm Gm C, Am Dm Gm-C F, and its bridge Bb Am Gm F, Bb Am-Dm Gm C, with sevenths.

use parlor_scene::{Music, Part, Scatter, Soundscape, Tone};

const BASS: Part = Part {
    tones: &[Tone::sine(440.0, 1.2, 0.12)
        .bright(1.0, 1.5)
        .swelling(0.012)],
    pan: 0.05,
    phrases: &[
        "F2 - C3 - | D3 - A2 - | G2 - D3 - | C3 - G2 Bb2 | A2 - E2 - | D3 - A2 - | G2 - C3 - | F2 - - .",
        "Bb2 - F2 - | A2 - E2 - | G2 - D3 - | F2 - G2 A2 | Bb2 - F2 - | A2 - D3 - | G2 - Bb2 - | C3 - E2 -",
        "F2 A2 C3 E3 | D3 C3 A2 F2 | G2 A2 Bb2 D3 | C3 G2 C3 Bb2 |
         A2 C3 E3 C3 | D3 A2 F2 A2 | G2 Bb2 C3 E2 | F2 C3 F2 .",
    ],
    form: "aabacbca.",
};

const PIANO: Part = Part {
    tones: &[
        Tone::sine(440.0, 2.3, 0.052)
            .bright(1.0, 1.4)
            .swelling(0.006),
        Tone::sine(1760.0, 0.45, 0.009),
    ],
    pan: -0.35,
    phrases: &[
        "A3+C4+E4 - - A3+C4+E4 - . . . | A3+C4+F4 - - - . . . . |
         Bb3+D4+F4 - - Bb3+D4+F4 - . . . | G3+Bb3+E4 - - - . . . . |
         G3+C4+E4 - - G3+C4+E4 - . . . | A3+C4+F4 - - - . . . . |
         Bb3+D4+F4 - . . G3+Bb3+E4 - . . | A3+C4+F4 - - - - - . .",
        "A3+D4+F4 - - - . . . . | G3+C4+E4 - - - . G3+C4+E4 . . |
         Bb3+D4+F4 - - - . . . . | A3+C4+E4 - - - . A3+C4+E4 . . |
         A3+D4+F4 - - - . . . . | G3+C4+E4 - . . A3+C4+F4 - . . |
         Bb3+D4+F4 - - - . . . . | G3+Bb3+E4 - - - . Bb3+E4+G4 . .",
        "F3 C4 E4 A4 - . . . | D3 A3 C4 F4 - . . . | G3 Bb3 D4 F4 - . A4 . | C3 G3 Bb3 E4 - . . . |
         A3 C4 E4 G4 - . . . | D3 A3 C4 F4 - . E4 . | G3 D4 F4 . C3 Bb3 E4 . | F3 C4 F4 A4 - - . .",
    ],
    form: "cabaabacc",
};

const VIBRAPHONE: Part = Part {
    tones: &[
        Tone::sine(440.0, 1.9, 0.1)
            .wobbling(4.6, 0.002)
            .swelling(0.005),
        Tone::sine(1760.0, 0.6, 0.022),
    ],
    pan: 0.35,
    phrases: &[
        ". . A4 C5 E5 - - D5 | C5 - A4 - - - . . | . . Bb4 D5 F5 - - E5 | D5 - C5 - - - . . |
         . . C5 E5 G5 - - E5 | F5 - D5 - - - . A4 | Bb4 - D5 - E5 - G4 - | F4 - - - - . . .",
        "D5 - - F5 A5 - - . | G5 - E5 - C5 - - . | Bb4 - - D5 F5 - - . | E5 - C5 - A4 - - . |
         D5 - - F5 A5 - G5 F5 | E5 - - C5 D5 - - . | . . Bb4 A4 Bb4 - D5 - | C5 - - - - . . .",
        "C5 - - - . A4 G4 A4 | F4 - - - . . . . | D5 - - - . Bb4 A4 Bb4 | G4 - - - . . . . |
         E5 - - - . C5 A4 C5 | D5 - - F5 - - E5 D5 | Bb4 - - A4 G4 - E4 G4 | A4 - - - - . . .",
    ],
    form: ".abc.bac.",
};

const BRUSHES: Part = Part {
    tones: &[Tone::noise(5200.0, 1.1, 0.22, 0.022).swelling(0.012)],
    pan: -0.1,
    phrases: &[". x . x", "o . x o o . x o"],
    form: ".aaabbba.",
};

pub(super) static FIRESIDE: Soundscape = Soundscape {
    music: Music {
        tempo: 84.0,
        beats: 4,
        bars: 8,
        swing: 0.14,
        parts: &[BASS, PIANO, VIBRAPHONE, BRUSHES],
    },
    // The night's wind at the windows.
    ambience: &[Scatter {
        tones: &[Tone::noise(260.0, 2.2, 8.0, 0.013).to(340.0).swelling(3.5)],
        every: [3.0, 5.0],
        stray: 0.3,
    }],
    echo: 0.65,
};
