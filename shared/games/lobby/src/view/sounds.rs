//! What is heard in the lobby: steps on the boards, which their maker feels too, the fire and the clock above it.

use super::music;
use crate::room::{self, Kind};
use glam::Vec3;
use parlor_play::{Footfalls, Random};
use parlor_protocol::SeatId;
use parlor_scene::{Cue, Haptic, HapticEffect, Scene, Tone};
use parlor_space::Place;

/// Metres: three steps a second at full speed.
const STRIDE: f32 = 1.45;
/// The share of tenths of a second in which a log crackles.
const CRACKLING: f32 = 0.4;

const STEP: Cue = Cue::effect(&[
    Tone::sine(120.0, 0.09, 0.08).to(85.0).bright(1.7, 0.8),
    Tone::noise(700.0, 1.0, 0.07, 0.06),
]);
const FLAMES: Cue = Cue::ambience(&[
    Tone::noise(190.0, 1.0, 2.6, 0.06).swelling(0.8),
    Tone::noise(2400.0, 0.7, 2.6, 0.005).swelling(0.8),
]);
const CRACKLE: Cue = Cue::ambience(&[
    Tone::noise(2600.0, 1.5, 0.02, 0.2),
    Tone::noise(1500.0, 3.0, 0.015, 0.06).after(0.035),
]);
const TICK: Cue = Cue::ambience(&[Tone::sine(1400.0, 0.03, 0.025).bright(1.6, 1.0)]);

#[derive(Default)]
pub(super) struct Sounds {
    footfalls: Footfalls,
    /// The last frame's time, in tenths of a second.
    tenth: u64,
}

impl Sounds {
    pub(super) fn play(
        &mut self,
        now: f64,
        own: SeatId,
        guests: impl Iterator<Item = (SeatId, Place)>,
        scene: &mut Scene,
    ) {
        scene.soundscape = Some(&music::FIRESIDE);
        for footfall in self.footfalls.follow(STRIDE, guests) {
            let step = STEP.at(footfall.place).pitched(footfall.pitch);
            let gain = if footfall.seat == own { 0.7 } else { 1.0 };
            scene.sounds.push(step.scaled(gain));
            let felt = (footfall.seat == own).then_some(Haptic::new(HapticEffect::Step));
            scene.haptics.extend(felt);
        }
        let tenth = (now * 10.0) as u64;
        let before = std::mem::replace(&mut self.tenth, tenth);
        let hearths = room::furniture().filter(|(kind, ..)| *kind == Kind::Hearth);
        for (_, foot, _) in hearths.filter(|_| tenth != before) {
            let (logs, mut random) = (Place::at(foot + Vec3::Y * 0.4), Random::new(tenth));
            if tenth / 10 != before / 10 {
                let pitch = [1.0, 0.8][(tenth / 10 % 2) as usize];
                scene.sounds.extend([
                    FLAMES.at(logs).pitched(random.between(0.8, 1.25)),
                    TICK.at(logs + Vec3::Y * 1.6).pitched(pitch),
                ]);
            }
            if random.between(0.0, 1.0) < CRACKLING {
                let crackle = CRACKLE.at(logs).pitched(random.between(0.5, 1.7));
                scene
                    .sounds
                    .push(crackle.scaled(random.between(0.4, 1.0).powi(2)));
            }
        }
    }
}
