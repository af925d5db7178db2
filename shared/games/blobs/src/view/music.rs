//! A pond at night: a deep murmur and bubbles, under a bouncing piece in D major.
//!
//! Its verse goes D Bm G A, D F#m G-A D, and its bridge G A F#m Bm, Em A G A.

use parlor_scene::{Music, Part, Scatter, Soundscape, Tone};

const BASS: Part = Part {
    tones: &[Tone::sine(440.0, 0.55, 0.17)
        .bright(1.0, 1.4)
        .swelling(0.012)],
    pan: 0.0,
    phrases: &[
        "D3 . . . A2 . . . | B2 . . . F#2 . . A2 | G2 . . . D3 . . . | A2 . . . E2 . A2 C#3 |
         D3 . . . A2 . . . | F#2 . . . C#3 . . . | G2 . . . A2 . . . | D3 . A2 . D3 . . .",
        "G2 - . G2 . . D3 . | A2 - . A2 . . E2 . | F#2 - . F#2 . . C#3 . | B2 - . B2 . . F#2 . |
         E2 - . E2 . . B2 . | A2 - . A2 . . E2 . | G2 - . G2 . . B2 . | A2 . . A2 . . C#3 .",
    ],
    form: "aaababaab",
};

const MARIMBA: Part = Part {
    tones: &[
        Tone::sine(440.0, 0.5, 0.08),
        Tone::sine(1760.0, 0.12, 0.026),
    ],
    pan: -0.45,
    phrases: &[
        ". D4+F#4 . A3+F#4 | . D4+F#4 . B3+F#4 | . D4+G4 . B3+G4 | . C#4+E4 . A3+E4 |
         . D4+F#4 . A3+F#4 | . C#4+F#4 . A3+F#4 | . B3+G4 . C#4+E4 | . D4+F#4 . .",
        "G3 D4 G4 . B3 D4 G4 . | A3 E4 A4 . C#4 E4 A4 . | F#3 C#4 F#4 . A3 C#4 F#4 . |
         B3 D4 F#4 . B3 F#4 B4 . | G3 B3 E4 . B3 E4 G4 . | A3 C#4 E4 . C#4 E4 A4 . |
         G3 B3 D4 . B3 D4 G4 . | A3 C#4 E4 . A4 . . .",
    ],
    form: "aaabab.ab",
};

const KALIMBA: Part = Part {
    tones: &[
        Tone::sine(440.0, 1.0, 0.135).bright(2.0, 0.6),
        Tone::sine(2420.0, 0.07, 0.018),
    ],
    pan: 0.3,
    phrases: &[
        "F#4 A4 D5 . . A4 B4 A4 | F#4 . . . . . D4 F#4 | G4 B4 D5 . . B4 E5 D5 | C#5 . A4 . . . . . |
         F#4 A4 D5 . . E5 F#5 . | C#5 . A4 . . . F#4 A4 | B4 . D5 . C#5 . E5 . | D5 - - . . . . .",
        "B4 - . D5 . . G5 . | E5 - . C#5 . . A4 . | A4 - . C#5 . . F#5 . | D5 - . B4 . . . . |
         G4 - . B4 . . E5 . | C#5 - . E5 . . A4 . | B4 . D5 . B4 . G4 . | A4 - - . . . . .",
        ". . F#5 . E5 D5 . . | . . D5 . B4 F#4 . . | . . B4 . D5 E5 . D5 | E5 - . . . . . . |
         . . F#5 . A5 F#5 . . | . . C#5 . A4 C#5 . . | D5 B4 . G4 A4 . C#5 . | D5 - - . . . . .",
    ],
    form: ".ac..bcab",
};

const GLOW: Part = Part {
    tones: &[Tone::sine(440.0, 2.4, 0.032)
        .bright(1.0, 0.7)
        .wobbling(4.0, 0.003)
        .swelling(0.6)],
    pan: 0.15,
    phrases: &[
        "A3+F#4 - | B3+F#4 - | B3+G4 - | A3+E4 - | A3+F#4 - | C#4+F#4 - | B3+G4 A3+E4 | A3+F#4 -",
        "B3+G4 - | C#4+A4 - | C#4+A4 - | D4+F#4 - | B3+G4 - | C#4+E4 - | B3+D4 - | C#4+E4 -",
    ],
    form: "..ababa.b",
};

const SHAKER: Part = Part {
    tones: &[Tone::noise(6000.0, 1.8, 0.07, 0.035).swelling(0.015)],
    pan: 0.55,
    phrases: &["o . x o o . x o"],
    form: ".aaa.a.aa",
};

const WOODBLOCK: Part = Part {
    tones: &[Tone::sine(880.0, 0.05, 0.055).bright(1.6, 0.8)],
    pan: -0.2,
    phrases: &[". . . x . . o . | . . x . . . . ."],
    form: "..a.a..aa",
};

pub(super) static POND: Soundscape = Soundscape {
    music: Music {
        tempo: 104.0,
        beats: 4,
        bars: 8,
        swing: 0.1,
        parts: &[BASS, MARIMBA, KALIMBA, GLOW, SHAKER, WOODBLOCK],
    },
    ambience: &[
        Scatter {
            tones: &[Tone::noise(170.0, 2.0, 7.0, 0.032).swelling(3.0)],
            every: [2.5, 4.0],
            stray: 0.3,
        },
        Scatter {
            tones: &[
                Tone::sine(520.0, 0.08, 0.028).to(950.0).swelling(0.01),
                Tone::sine(700.0, 0.06, 0.016)
                    .to(1300.0)
                    .swelling(0.01)
                    .after(0.11),
            ],
            every: [0.8, 3.5],
            stray: 0.45,
        },
    ],
    echo: 0.7,
};
