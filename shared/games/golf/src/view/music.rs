//! An afternoon by the sea: a beguine in G major for marimba and steel guitar, over surf and gulls.
//!
//! Its verse goes G Em Am D twice, and its bridge C Bm Am G, C Bm Am D.

use parlor_scene::{Music, Part, Scatter, Soundscape, Tone};

const BASS: Part = Part {
    tones: &[Tone::sine(440.0, 0.9, 0.12).bright(1.0, 1.2).swelling(0.01)],
    pan: 0.0,
    phrases: &[
        "G2 - - B2 - - D3 - | E2 - - G2 - - B2 - | A2 - - C3 - - E3 - | D3 - - A2 - - F#2 -",
        "C3 - - G2 - - C3 - | B2 - - F#2 - - B2 - | A2 - - E2 - - A2 - | G2 - - D3 - - B2 - |
         C3 - - G2 - - C3 - | B2 - - F#2 - - B2 - | A2 - - C3 - - E3 - | D3 - - D2 - - F#2 -",
    ],
    form: "aabaabaa",
};

const UKULELE: Part = Part {
    tones: &[Tone::sine(440.0, 0.5, 0.042).bright(2.0, 1.1).swelling(0.004)],
    pan: -0.4,
    phrases: &[
        ". B3+D4+G4 - B3+D4+G4 . B3+D4+G4 . B3+E4+G4 | . B3+E4+G4 - B3+E4+G4 . B3+E4+G4 . B3+D4+G4 |
         . C4+E4+A4 - C4+E4+A4 . C4+E4+G4 . C4+E4+G4 | . C4+F#4+A4 - C4+F#4+A4 . A3+D4+F#4 . A3+C4+F#4",
        ". C4+E4+G4 - . . C4+E4+A4 . . | . B3+D4+F#4 - . . B3+D4+A4 . . |
         . C4+E4+A4 - . . C4+E4+G4 . . | . B3+D4+G4 - . . B3+E4+G4 . . |
         . C4+E4+G4 - . . C4+E4+A4 . . | . B3+D4+F#4 - . . B3+D4+A4 . . |
         . C4+E4+A4 - . . C4+E4+G4 . . | . C4+F#4+A4 - . . A3+C4+F#4 . .",
    ],
    form: "aabaabaa",
};

const MARIMBA: Part = Part {
    tones: &[Tone::sine(440.0, 0.6, 0.1), Tone::sine(1760.0, 0.09, 0.025)],
    pan: 0.35,
    phrases: &[
        "D5 - B4 D5 E5 - D5 - | B4 - G4 B4 - - . . | C5 - A4 C5 E5 - D5 C5 | A4 - - - . . . . |
         D5 - B4 D5 G5 - F#5 - | E5 - B4 G4 - - . . | A4 B4 C5 E5 D5 - C5 - | A4 - F#4 - D4 - . .",
        ". G4 B4 D5 . B4 D5 G5 | . E5 . B4 . G4 . . | . A4 C5 E5 . C5 E5 A5 | . F#5 . D5 . A4 . . |
         . G4 B4 D5 . E5 D5 B4 | . G4 . B4 . E5 . . | E5 D5 C5 B4 A4 - C5 - | D5 - - - . . . .",
    ],
    form: ".a.b..ab",
};

const STEEL: Part = Part {
    tones: &[Tone::sine(440.0, 2.4, 0.07)
        .bright(1.0, 0.9)
        .wobbling(5.2, 0.006)
        .swelling(0.09)],
    pan: 0.1,
    phrases: &[
        "E5 - - G5 | F#5 - D5 - | C5 - - E5 | D5 - B4 - | G5 - E5 G5 | A5 - F#5 D5 | E5 - C5 B4 | A4 - - .",
        "B4+D5 - - - | G4+B4 - - - | A4+C5 - - E5 | F#4+D5 - - -",
    ],
    form: "..a.ba..",
};

const MARACAS: Part = Part {
    tones: &[Tone::noise(6400.0, 1.4, 0.08, 0.02).swelling(0.01)],
    pan: -0.15,
    phrases: &["x o o x o o x o"],
    form: ".aaa.aaa",
};

pub(super) static SEASIDE: Soundscape = Soundscape {
    music: Music {
        tempo: 96.0,
        beats: 4,
        bars: 8,
        swing: 0.0,
        parts: &[BASS, UKULELE, MARIMBA, STEEL, MARACAS],
    },
    ambience: &[
        Scatter {
            tones: &[Tone::noise(520.0, 0.7, 5.0, 0.022).to(1100.0).swelling(2.2)],
            every: [4.0, 7.0],
            stray: 0.25,
        },
        Scatter {
            tones: &[
                Tone::sine(1750.0, 0.3, 0.012)
                    .bright(1.0, 1.6)
                    .to(1250.0)
                    .swelling(0.05),
                Tone::sine(1650.0, 0.22, 0.009)
                    .bright(1.0, 1.6)
                    .to(1250.0)
                    .swelling(0.04)
                    .after(0.42),
            ],
            every: [9.0, 24.0],
            stray: 0.15,
        },
    ],
    echo: 0.1,
};
