//! Feet that stay where they were put, and step when the body has left them behind.

use glam::Vec3;

/// Metres from its place at which a foot steps, and the most that it trails before it is dragged.
const STRAY: [f32; 2] = [0.14, 0.5];
/// Seconds of a step at rest, and at a run.
const STEP_SECONDS: [f32; 2] = [0.32, 0.14];
/// Metres a second of that run.
const RUN: f32 = 4.5;

/// Positions are level, in the world's axes, from the floor beneath the head.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gait {
    planted: Option<[Vec3; 2]>,
    /// The foot that is in the air, and how far through its step it is.
    step: Option<(usize, f32)>,
    pub(crate) velocity: Vec3,
}

impl Gait {
    /// Lets `seconds` pass in which the body has `moved`. Returns each foot, raised if it steps.
    pub(crate) fn advance(&mut self, homes: [Vec3; 2], moved: Vec3, seconds: f32) -> [Vec3; 2] {
        let velocity = moved / seconds.max(1e-3);
        self.velocity = self.velocity.lerp(velocity, (seconds * 12.0).min(1.0));
        let pace = (self.velocity.length() / RUN).min(1.0);
        let duration = STEP_SECONDS[0] + (STEP_SECONDS[1] - STEP_SECONDS[0]) * pace.sqrt();
        // It lands as far ahead as it will be behind when its next step begins.
        let lead = (self.velocity * duration * 0.5).clamp_length_max(STRAY[1] * 0.8);
        let planted = self.planted.get_or_insert(homes);
        for (foot, home) in planted.iter_mut().zip(homes) {
            *foot = home + (*foot - moved - home).clamp_length_max(STRAY[1]);
        }
        let strays = [0, 1].map(|side| planted[side].distance(homes[side] + lead));
        let further = usize::from(strays[1] > strays[0]);
        let fresh = (strays[further] > STRAY[0]).then_some((further, 0.0));
        let Some((side, before)) = self.step.or(fresh) else {
            return *planted;
        };
        let progress = (before + seconds / duration).min(1.0);
        let share = (progress - before) / (1.0 - before);
        planted[side] = planted[side].lerp(homes[side] + lead, share);
        self.step = (progress < 1.0).then_some((side, progress));
        let mut feet = *planted;
        feet[side].y = 4.0 * progress * (1.0 - progress) * (0.06 + 0.14 * pace);
        feet
    }
}
