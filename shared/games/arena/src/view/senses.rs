//! What a fighter feels of their own travels, and whom their aim may be helped towards.

use super::{EYE_HEIGHT, Other};
use crate::Arena;
use crate::fighter::{GAIT, HEIGHT};
use glam::Vec3;
use parlor_play::{Sight, Trace};
use parlor_scene::{Haptic, HapticEffect, Scene, Target};

#[derive(Default)]
pub(super) struct Senses {
    /// The player's count of portals crossed, and whether they stood, in the last frame.
    before: Option<(u8, bool)>,
}

impl Senses {
    pub(super) fn draw(&mut self, sight: &Sight<'_, Arena>, others: &[Other], scene: &mut Scene) {
        let now = sight
            .own
            .map(|own| (own.rig.crossings(), own.is_standing()));
        if let Some((before, now)) = std::mem::replace(&mut self.before, now).zip(now) {
            let felt = [
                (HapticEffect::Portal, now.0 == before.0.wrapping_add(1)),
                (HapticEffect::Landing, now.1 && !before.1),
            ];
            let felt = felt.into_iter().filter(|(_, happened)| *happened);
            scene
                .haptics
                .extend(felt.map(|(effect, _)| Haptic::new(effect)));
        }
        let Some(own) = sight.own.filter(|own| own.is_standing()) else {
            return;
        };
        let eye = own.rig.origin + Vec3::Y * EYE_HEIGHT;
        for (seat, fighter, _) in others {
            let place = fighter.rig.origin + Vec3::Y * HEIGHT * 0.6;
            let present = sight.members.get(seat).is_some_and(|member| !member.away);
            // Help towards someone behind a wall would give them away.
            let in_sight = |way| matches!(sight.level.ground.trace(eye, way), Trace::Clear);
            if present && fighter.is_standing() && place.seen_from(eye).is_some_and(in_sight) {
                let radius = GAIT.radius;
                scene.targets.push(Target { place, radius });
            }
        }
    }
}
