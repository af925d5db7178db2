//! Carries out orders, and sums the voices into two channels.

use crate::band::Band;
use crate::echo::Echo;
use crate::limiter::Limiter;
use crate::speech::Speakers;
use crate::voice::{Source, Stroke, Voice, Voices};
use crate::{BLOCK, Fader, Order, Stereo, Track, Volumes};
use fastrand::Rng;
use std::ops::RangeInclusive;

/// Seconds without a frame after which the player has put the game aside.
const PATIENCE_SECONDS: f32 = 1.0;
/// Seconds that a level takes to cross its whole range.
const FADE_SECONDS: f32 = 0.05;
/// What the master volume's top multiplies by, so that it can be raised above the usual level.
const BOOST: f32 = 1.5;
/// The frames a second that devices have.
const RATES: RangeInclusive<f32> = 3000.0..=768_000.0;

/// Makes all of a player's sound. It belongs on the audio thread, and never waits.
pub struct Mixer {
    rate: f32,
    voices: Voices,
    speakers: Speakers,
    band: Band,
    echo: Echo,
    limiter: Limiter,
    random: Rng,
    /// Seconds that it goes on for unless another frame comes.
    patience: f32,
    presence: Fader,
    master: Fader,
    mono: Fader,
    walls: Fader,
    block: Stereo,
    /// Frames of the block that have gone out.
    taken: usize,
}

impl Mixer {
    /// The most sounds that play at once.
    pub const MOST_VOICES: usize = Voices::MOST;

    /// A silent mixer for this many frames a second.
    pub fn new(rate: f32) -> Self {
        let rate = rate.max(*RATES.start()).min(*RATES.end());
        Self {
            rate,
            voices: Voices::new(),
            speakers: Speakers::default(),
            band: Band::new(Track::default()),
            echo: Echo::new(rate),
            limiter: Limiter::new(),
            random: Rng::with_seed(1),
            patience: 0.0,
            presence: Fader(0.0),
            master: Fader(0.0),
            mono: Fader(0.0),
            walls: Fader(0.0),
            block: [[0.0; BLOCK]; 2],
            taken: BLOCK,
        }
    }

    /// Follows a change of device. It does nothing if the rate is as it was.
    pub fn set_rate(&mut self, rate: f32) {
        if rate != self.rate && RATES.contains(&rate) {
            (self.rate, self.echo) = (rate, Echo::new(rate));
        }
    }

    /// Carries out an order.
    pub fn handle(&mut self, order: Order) {
        match order {
            Order::Listen(listener, volumes) => {
                self.voices.listener = listener.checked().unwrap_or(self.voices.listener);
                self.voices.volumes = volumes;
                self.patience = PATIENCE_SECONDS;
            }
            Order::Play(play) if self.patience > 0.0 => {
                let source = play.place.map_or(Source::Side(0.0), Source::World);
                let stroke = Stroke {
                    gain: play.gain,
                    pitch: play.pitch,
                    held: 0.0,
                };
                self.voices
                    .start(Voice::new(&play.tones, play.kind, source, stroke));
            }
            Order::Play(_) => {}
            Order::Accompany(track) => {
                self.voices.release_backdrop();
                self.band = Band::new(track);
            }
            Order::Hush => self.patience = 0.0,
            Order::Speak(speech) => self.speakers.hear(speech),
        }
    }

    /// How many sounds are playing.
    pub fn voices(&self) -> usize {
        self.voices.count()
    }

    /// The next left and right samples, which are finite and within full scale.
    pub fn next_frame(&mut self) -> [f32; 2] {
        if self.taken == BLOCK {
            let block = self.mix();
            self.block = self.limiter.pass(block, BLOCK as f32 / self.rate);
            self.taken = 0;
        }
        self.taken += 1;
        self.block.each_ref().map(|channel| channel[self.taken - 1])
    }

    fn mix(&mut self) -> Stereo {
        let (mut block, seconds) = ([[0.0; BLOCK]; 2], BLOCK as f32 / self.rate);
        let is_aside = self.patience <= 0.0 && self.presence.0 == 0.0;
        if is_aside && self.speakers.are_silent() {
            return block;
        }
        if !is_aside {
            self.mix_game(&mut block, seconds);
        }
        let (step, volumes) = (seconds / FADE_SECONDS, self.voices.volumes);
        (self.speakers).render(&self.voices.listener, volumes.mono, self.rate, &mut block);
        let master = self.master.ramp(Volumes::gain(volumes.master), step);
        let mono = self.mono.ramp(volumes.mono.into(), step);
        let [left, right] = &mut block;
        for (index, (left, right)) in left.iter_mut().zip(right).enumerate() {
            let gain = BOOST * master(index) / 2.0;
            let (middle, spread) = (*left + *right, (*left - *right) * (1.0 - mono(index)));
            (*left, *right) = ((middle + spread) * gain, (middle - spread) * gain);
        }
        block
    }

    fn mix_game(&mut self, block: &mut Stereo, seconds: f32) {
        let (present, step) = (self.patience > 0.0, seconds / FADE_SECONDS);
        self.patience -= seconds;
        self.band
            .advance(seconds, &mut self.random, &mut self.voices);
        self.voices.render(self.rate, &mut self.random, block);
        let walls = Some(self.band.echo()).filter(|echo| (0.0..=1.0).contains(echo));
        self.echo
            .add(block, self.walls.ramp(walls.unwrap_or(0.0), step));
        let presence = self.presence.ramp(present.into(), step);
        for channel in block {
            channel
                .iter_mut()
                .enumerate()
                .for_each(|(index, sample)| *sample *= presence(index));
        }
        // What was ringing when the player left must not greet them when they come back.
        if self.presence.0 == 0.0 {
            self.voices.clear();
            self.echo.clear();
        }
    }
}
