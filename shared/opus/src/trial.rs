//! Made-up speech for tests and benchmarks, and a measure of how well it was heard.

use parlor_sound::Speech;
use std::f32::consts::{PI, TAU};

const RATE: usize = Speech::RATE as usize;
/// Samples in a step of a band's envelope (4 ms), and steps in a stretch that is compared (384 ms).
const HOP: usize = 192;
const STRETCH: usize = 96;
/// The most steps by which what is heard may follow what was said.
const MOST_LAG: usize = 125;
/// The first three formants of five vowels, in hertz.
const VOWELS: [[f32; 3]; 5] = [
    [730.0, 1090.0, 2440.0],
    [270.0, 2290.0, 3010.0],
    [530.0, 1840.0, 2480.0],
    [300.0, 870.0, 2240.0],
    [570.0, 840.0, 2410.0],
];

/// A band-pass filter whose gain at its middle is 1.
fn band(hertz: f32, width: f32) -> impl FnMut(f32) -> f32 {
    let (sin, cos) = libm::sincosf(TAU * hertz / RATE as f32);
    let (alpha, mut held) = (sin * width / hertz / 2.0, [0.0; 2]);
    move |sample| {
        let inner = (sample + 2.0 * cos * held[0] - (1.0 - alpha) * held[1]) / (1.0 + alpha);
        let out = alpha * (inner - held[1]);
        held = [inner, held[0]];
        out
    }
}

/// Syllables of a hiss and a vowel, about four a second, with a breath after every twelve.
pub fn babble(seconds: usize) -> Vec<f32> {
    let (mut samples, mut random) = (Vec::new(), fastrand::Rng::with_seed(3));
    for syllable in (1usize..).take(seconds * 8) {
        let mut hiss = band(1500.0 + 3500.0 * random.f32(), 1200.0);
        let length = RATE * random.usize(25..70) / 1000;
        let swell =
            |at: usize, length: usize| libm::sinf(PI * at as f32 / length as f32).max(0.0).sqrt();
        samples.extend((0..length).map(|at| hiss(random.f32() - 0.5) * 0.25 * swell(at, length)));
        let mut formants = VOWELS[random.usize(..VOWELS.len())].map(|hertz| band(hertz, 110.0));
        let (length, pitch) = (
            RATE * random.usize(110..240) / 1000,
            105.0 + 60.0 * random.f32(),
        );
        let (glide, mut phase) = (0.4 * random.f32() - 0.2, 0.0f32);
        samples.extend((0..length).map(|at| {
            phase =
                (phase + pitch * (1.0 + glide * at as f32 / length as f32) / RATE as f32).fract();
            let buzz = (phase - 0.5) * swell(at, length);
            (0..3)
                .map(|formant| formants[formant](buzz) * [1.5, 1.8, 1.8][formant])
                .sum::<f32>()
        }));
        let pause = if syllable.is_multiple_of(12) {
            600
        } else {
            random.usize(10..60)
        };
        samples.extend(std::iter::repeat_n(0.0, RATE * pause / 1000));
    }
    samples.truncate(seconds * RATE);
    samples
}

/// The loudness over time in each of 15 bands, a third of an octave apart from 150 Hz.
fn envelopes(samples: &[f32]) -> Vec<Vec<f32>> {
    let envelope = |index: u8| {
        let hertz = 150.0 * (f32::from(index) / 3.0).exp2();
        let mut filter = band(hertz, 0.23 * hertz);
        let power = |hop: &[f32]| {
            hop.iter()
                .map(|sample| filter(*sample + 1e-9).powi(2))
                .sum::<f32>()
        };
        let powers = Vec::from_iter(samples.chunks(HOP).map(power));
        // Over 24 ms, which smooths the pitch away.
        powers
            .windows(6)
            .map(|run| run.iter().sum::<f32>().sqrt())
            .collect()
    };
    (0..15).map(envelope).collect()
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let means = [a, b].map(|all| all.iter().sum::<f32>() / all.len() as f32);
    let pairs = a.iter().zip(b).map(|(a, b)| (a - means[0], b - means[1]));
    let [both, first, second] = pairs.fold([0.0, 1e-12, 1e-12], |[ab, aa, bb], (a, b)| {
        [ab + a * b, aa + a * a, bb + b * b]
    });
    both / (first * second).sqrt()
}

/// How speech was heard.
#[derive(Debug)]
pub struct Hearing {
    /// From 0 to 1: the mean correlation of the bands' envelopes, over stretches of 384 ms that hold
    /// speech. It is the core of the short-time objective intelligibility measure, STOI.
    pub clarity: f32,
    /// Milliseconds by which each of those stretches was late, the least first.
    pub delays: Vec<f32>,
}

impl Hearing {
    /// Compares two recordings that began at the same moment.
    pub fn of(said: &[f32], heard: &[f32]) -> Self {
        let (voice, echo) = (envelopes(said), envelopes(heard));
        let end = voice[0]
            .len()
            .min(echo[0].len())
            .saturating_sub(STRETCH + MOST_LAG);
        let is_speech = |start: &usize| Speech::level(&said[start * HOP..][..STRETCH * HOP]) > 70;
        let best = |start: usize| {
            let bands = |lag: usize| {
                voice.iter().zip(&echo).map(move |(a, b)| {
                    correlation(&a[start..][..STRETCH], &b[start + lag..][..STRETCH])
                })
            };
            let scores = (0..MOST_LAG).map(|lag| {
                (
                    bands(lag).sum::<f32>() / 15.0,
                    (lag * HOP * 1000 / RATE) as f32,
                )
            });
            scores
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap_or_default()
        };
        let (scores, mut delays): (Vec<f32>, Vec<f32>) = (0..end)
            .step_by(STRETCH)
            .filter(is_speech)
            .map(best)
            .unzip();
        delays.sort_by(f32::total_cmp);
        Self {
            clarity: scores.iter().sum::<f32>() / scores.len() as f32,
            delays,
        }
    }
}
