//! Open country: a slow piece in D major, with room between its notes for the sounds of work.
//!
//! Its verse goes D A Bm G, D F#m G A, and its bridge Em Bm G D, Em F#m G A.

use parlor_scene::{Music, Part, Scatter, Soundscape, Tone};

const BASS: Part = Part {
    tones: &[Tone::sine(440.0, 3.4, 0.09).bright(1.0, 0.7).swelling(0.05)],
    pan: 0.0,
    phrases: &[
        "D2 A2 | A2 E2 | B2 F#2 | G2 D2 | D2 A2 | F#2 C#3 | G2 B2 | A2 E2",
        "E2 B2 | B2 F#2 | G2 D3 | D2 A2 | E2 G2 | F#2 A2 | G2 B2 | A2 C#3",
    ],
    form: "aababa",
};

const HARP: Part = Part {
    tones: &[
        Tone::sine(440.0, 2.0, 0.06).bright(2.0, 0.7),
        Tone::sine(1320.0, 0.3, 0.008),
    ],
    pan: -0.3,
    phrases: &[
        "D3 A3 E4 F#4 . A3 E4 . | C#3 A3 B3 E4 . A3 C#4 . | B2 F#3 C#4 D4 . F#3 A3 . |
         G3 B3 D4 F#4 . B3 A3 . | D3 A3 E4 F#4 . A4 F#4 . | F#3 A3 C#4 E4 . C#4 A3 . |
         G3 D4 F#4 A4 . D4 B3 . | A3 D4 E4 A4 . E4 C#4 .",
        "E3 . B3 G4 . F#4 D4 . | B2 . F#3 D4 . C#4 A3 . | G3 . D4 B4 . A4 F#4 . |
         D3 . A3 F#4 . E4 A3 . | E3 . B3 G4 . B4 G4 . | F#3 . C#4 A4 . E4 C#4 . |
         G3 . D4 B4 . A4 D4 . | A3 . E4 A4 . G4 E4 C#4",
    ],
    form: "aababa",
};

const OCARINA: Part = Part {
    tones: &[Tone::sine(440.0, 1.7, 0.055)
        .bright(2.0, 0.25)
        .wobbling(4.8, 0.003)
        .swelling(0.09)],
    pan: 0.3,
    phrases: &[
        ". . F#5 A5 | E5 - - . | . D5 C#5 D5 | B4 - - . | . A4 D5 E5 | F#5 - C#5 - | D5 - B4 D5 |
         E5 - - .",
        "G5 - F#5 E5 | D5 - - . | B4 D5 G5 A5 | F#5 - - . | . G5 B5 G5 | A5 - F#5 C#5 | D5 - E5 G5 |
         E5 - - .",
        "A5 - - F#5 | . . E5 C#5 | F#5 - - D5 | . . . . | A4 - F#5 - | E5 - - C#5 | B4 - - D5 |
         C#5 - - .",
    ],
    form: ".abc.a",
};

pub(super) static MEADOW: Soundscape = Soundscape {
    music: Music {
        tempo: 66.0,
        beats: 4,
        bars: 8,
        swing: 0.0,
        parts: &[BASS, HARP, OCARINA],
    },
    // Wind.
    ambience: &[Scatter {
        tones: &[Tone::noise(420.0, 1.4, 7.0, 0.012).to(560.0).swelling(3.0)],
        every: [3.5, 6.0],
        stray: 0.35,
    }],
    echo: 0.15,
};
