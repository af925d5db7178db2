//! Generated motion of someone who talks with their hands, and how hard any motion is to predict.

use glam::{Quat, Vec3};
use parlor_bots::Motion;
use parlor_play::Random;
use parlor_protocol::TICK_RATE;
use parlor_space::Pose;

const SECONDS: u32 = 60;

/// A mass on a damped spring that muscles push at random, seen through a tracker's noise. It does
/// not repeat, so no predictor can learn more than the inertia that real limbs have too. Units are
/// metres or radians, and ticks.
#[derive(Clone, Copy, Default)]
struct Limb {
    /// The spread of each new push.
    vigour: f32,
    /// The share of a push that lasts into the next tick.
    persistence: f32,
    spring: f32,
    drag: f32,
    noise: f32,
    push: Vec3,
    velocity: Vec3,
    offset: Vec3,
}

impl Limb {
    fn new([vigour, persistence, spring, drag, noise]: [f32; 5]) -> Self {
        Self {
            vigour,
            persistence,
            spring,
            drag,
            noise,
            ..Self::default()
        }
    }

    fn step(&mut self, liveliness: f32, random: &mut Random) -> Vec3 {
        self.push = self.push * self.persistence + scatter(random) * self.vigour * liveliness;
        self.velocity += self.push - self.offset * self.spring - self.velocity * self.drag;
        self.offset += self.velocity;
        self.offset + scatter(random) * self.noise
    }
}

/// Three numbers that are close to normal, with a spread of 1.
fn scatter(random: &mut Random) -> Vec3 {
    Vec3::from([(); 3].map(|()| (0..3).map(|_| random.between(-1.0, 1.0)).sum()))
}

/// The same minute at every call.
pub(crate) fn generate() -> Motion {
    let head = [
        [0.000_26, 0.8, 0.003, 0.06, 0.000_1],
        [0.002_4, 0.7, 0.008, 0.12, 0.000_3],
    ];
    let hand = [
        [0.001_8, 0.6, 0.02, 0.15, 0.000_2],
        [0.014, 0.55, 0.015, 0.2, 0.001],
    ];
    let mut limbs = [head, hand, hand].map(|part| part.map(Limb::new));
    // Controllers are held in front of the chest, with the palms turned in.
    let held = |side: f32| {
        let position = Vec3::new(0.18 * side, 1.3, -0.3);
        Pose::new(position, Quat::from_rotation_z(-1.6 * side))
    };
    let eyes = Pose::new(Vec3::Y * 1.62, Quat::IDENTITY);
    let rest = [eyes, held(-1.0), held(1.0)];
    let (mut random, mut mood) = (Random::new(1), 0.0f32);
    let poses = (0..SECONDS * TICK_RATE).map(|_| {
        // Calm and lively spells of a few seconds.
        mood = mood * 0.98 + scatter(&mut random).x * 0.1;
        let moves = limbs.each_mut().map(|part| {
            part.each_mut()
                .map(|limb| limb.step(mood.exp(), &mut random))
        });
        let sway = moves[0][0] * Vec3::new(1.0, 0.5, 1.0);
        [0, 1, 2].map(|part| {
            let [reach, turn] = moves[part];
            let position = rest[part].position + sway + if part == 0 { Vec3::ZERO } else { reach };
            Pose::new(position, Quat::from_scaled_axis(turn) * rest[part].rotation)
        })
    });
    Motion::sampled(TICK_RATE.into(), poses)
}

/// Bytes a tick that a plain variable-length code would need for what is left of the motion, in
/// millimetres and quarter degrees, after a straight-line guess from `age` ticks before.
pub(super) fn roughness(motion: &Motion, age: u32) -> f64 {
    let at = |tick: u32| motion.at(f64::from(tick) / f64::from(TICK_RATE));
    let bits = |left: Vec3| {
        left.abs()
            .round()
            .map(|size| (1.0 + 2.0 * size).log2() + 1.0)
    };
    let ticks = ((motion.length() * f64::from(TICK_RATE)) as u32).saturating_sub(age);
    let mut total = 0.0;
    for tick in 0..ticks.max(1) {
        let (before, base, actual) = (at(tick), at(tick + 1), at(tick + 1 + age));
        for part in 0..3 {
            let change = |from: &[Pose; 3], to: &[Pose; 3]| {
                let turn = to[part].rotation * from[part].rotation.inverse();
                let turn = if turn.w < 0.0 { -turn } else { turn };
                let way = to[part].position - from[part].position;
                [way * 1000.0, turn.to_scaled_axis() / 0.25f32.to_radians()]
            };
            for (last, whole) in change(&before, &base)
                .into_iter()
                .zip(change(&base, &actual))
            {
                total += f64::from(bits(whole - last * age as f32).element_sum());
            }
        }
    }
    total / 8.0 / f64::from(ticks.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_motion_is_a_little_rougher_than_a_real_recording() {
        // Measured on the recording that `docs/benchmarks.md` names.
        for (age, real) in [(1, 5.63), (4, 10.58)] {
            let roughness = roughness(&generate(), age);
            assert!((real..real * 1.15).contains(&roughness), "{roughness}");
        }
    }
}
