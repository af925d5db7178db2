//! The court at dusk: wind and crickets, under a driving piece in A minor.
//!
//! Its verse has two bars each of Am, F, C and G, and its bridge goes Dm Dm Am Am F G Em Em.

use parlor_scene::{Music, Part, Scatter, Soundscape, Tone};

const BASS: Part = Part {
    tones: &[Tone::sine(440.0, 0.48, 0.15)
        .bright(1.0, 1.9)
        .swelling(0.006)],
    pan: 0.0,
    phrases: &[
        "A2 . . A2 . . A2 . | A2 . . A2 . E2 G2 . | F2 . . F2 . . F2 . | F2 . . F2 . A2 B2 . |
         C3 . . C3 . . C3 . | C3 . . C3 . G2 E2 . | G2 . . G2 . . G2 . | G2 . . G2 . D3 B2 .",
        "D3 - . D3 . . A2 . | D3 - . D3 . C3 B2 . | A2 - . A2 . . E2 . | A2 - . A2 . . G2 . |
         F2 - . F2 . . F2 . | G2 - . G2 . . G2 . | E2 - . E2 . . B2 . | E2 . E2 . G2 . B2 .",
    ],
    form: "aaabaa.bab",
};

const PAD: Part = Part {
    tones: &[
        Tone::sine(439.0, 3.4, 0.028).bright(1.0, 1.1).swelling(0.7),
        Tone::sine(441.2, 3.1, 0.02).bright(2.0, 0.6).swelling(1.0),
    ],
    pan: -0.25,
    phrases: &[
        "A3+C4+E4 - | - - | A3+C4+F4 - | - - | G3+C4+E4 - | - - | G3+B3+D4 - | - -",
        "A3+D4+F4 - | - - | A3+C4+E4 - | - - | A3+C4+F4 - | B3+D4+G4 - | G3+B3+E4 - | - -",
    ],
    form: "aaabaaabab",
};

const PLUCK: Part = Part {
    tones: &[
        Tone::sine(440.0, 0.4, 0.085).bright(2.0, 1.2),
        // Its own echo, three sixteenths later.
        Tone::sine(440.0, 0.3, 0.026).bright(2.0, 0.5).after(0.402),
    ],
    pan: 0.45,
    phrases: &[
        "A4 E4 . A4 C5 . E4 . | A4 E4 . B4 C5 . E5 . | A4 F4 . A4 C5 . F4 . | A4 F4 . C5 E5 . C5 . |
         G4 E4 . G4 C5 . E4 . | G4 E4 . C5 D5 . E5 . | G4 D4 . G4 B4 . D4 . | G4 D4 . B4 D5 . B4 .",
        ". F4 A4 D5 . A4 F4 . | . F4 A4 E5 . D5 A4 . | . E4 A4 C5 . A4 E4 . | . E4 A4 B4 . C5 A4 . |
         . F4 A4 C5 . A4 F4 . | . G4 B4 D5 . B4 G4 . | . E4 G4 B4 . G4 E4 . | . E4 G4 B4 . D5 E5 .",
    ],
    form: ".a.ba.a.ab",
};

const LEAD: Part = Part {
    tones: &[Tone::sine(440.0, 1.0, 0.105)
        .bright(1.0, 1.6)
        .wobbling(5.2, 0.004)
        .swelling(0.025)],
    pan: -0.1,
    phrases: &[
        "E5 - - A4 - - C5 D5 | E5 - - - . . D5 C5 | C5 - - A4 - - F4 G4 | A4 - - - - . . . |
         G4 - - C5 - - E5 - | G5 - - E5 - - D5 C5 | D5 - - B4 - - G4 A4 | B4 - - - - . . .",
        "F5 - - - E5 - D5 - | A4 - - - . . D5 E5 | E5 - - - D5 - C5 - | A4 - - - - . . . |
         A4 - C5 - F5 - E5 - | D5 - - B4 - - D5 - | E5 - - - B4 - G4 - | B4 - - - - . . .",
        ". . A4 C5 E5 - A5 - | G5 - E5 - - - . . | . . A4 C5 F5 - E5 - | C5 - A4 - - - . . |
         . . G4 C5 E5 - G5 - | E5 - C5 - - - D5 E5 | D5 - - - B4 - G4 - | D5 - - - - . . .",
    ],
    form: "..a..c.bab",
};

const KICK: Part = Part {
    tones: &[Tone::sine(130.0, 0.22, 0.18).to(46.0)],
    pan: 0.0,
    phrases: &["x . x .", "x . . o x . . . | x . . o x . o ."],
    form: "aabbab.abb",
};

const SNARE: Part = Part {
    tones: &[
        Tone::noise(1900.0, 1.0, 0.16, 0.07),
        Tone::sine(220.0, 0.08, 0.05).to(165.0),
    ],
    pan: 0.1,
    phrases: &[". x . x | . x . x | . x . x | . . x . . . x o"],
    form: "..aa.a..aa",
};

const HAT: Part = Part {
    tones: &[Tone::noise(7500.0, 2.0, 0.06, 0.04)],
    pan: -0.5,
    phrases: &[". x . x . x . x", "o x o x o x o x"],
    form: ".aabab.abb",
};

const fn chirp(delay: f32) -> Tone {
    Tone::sine(4200.0, 0.035, 0.018)
        .swelling(0.012)
        .after(delay)
}

pub(super) static DUSK: Soundscape = Soundscape {
    music: Music {
        tempo: 112.0,
        beats: 4,
        bars: 8,
        swing: 0.0,
        parts: &[BASS, PAD, PLUCK, LEAD, KICK, SNARE, HAT],
    },
    ambience: &[
        Scatter {
            tones: &[Tone::noise(320.0, 1.3, 7.0, 0.03).to(460.0).swelling(3.0)],
            every: [2.5, 4.0],
            stray: 0.35,
        },
        Scatter {
            tones: &[chirp(0.0), chirp(0.06), chirp(0.12), chirp(0.18)],
            every: [0.6, 2.8],
            stray: 0.08,
        },
    ],
    echo: 0.5,
};
