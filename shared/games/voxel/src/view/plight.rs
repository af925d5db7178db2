//! How being hurt, burning, sleeping and dying show.

use super::effects::flames;
use super::{Seen, voices};
use crate::Event;
use crate::builder::Builder;
use glam::Vec2;
use parlor_scene::{Banner, Colour, Haptic, HapticEffect, Scene};

/// Seconds in which the view fades, in bed or in death.
const FADE_SECONDS: f32 = 1.2;

#[derive(Default)]
pub(super) struct Plight {
    hurts: Option<u8>,
    sting: f32,
    fade: f32,
    now: f64,
    epitaph: String,
}

impl Plight {
    pub(super) fn show(&mut self, sight: &Seen<'_>, own: &Builder, scene: &mut Scene) {
        let seconds =
            (sight.now - std::mem::replace(&mut self.now, sight.now)).clamp(0.0, 0.25) as f32;
        let is_hurt = self
            .hurts
            .replace(own.hurts)
            .is_some_and(|hurts| hurts != own.hurts);
        self.sting = (self.sting - seconds * 2.0).max(f32::from(is_hurt));
        if is_hurt {
            scene.sounds.push(voices::OUCH.here());
            scene.haptics.push(Haptic::new(HapticEffect::Hit));
        }
        for event in sight.events {
            if let Event::Died(seat, how) = &event.what
                && *seat == sight.seat
            {
                self.epitaph = format!("You {how}");
            }
        }
        let dark = 0.8 * f32::from(own.dead || own.sleeping);
        self.fade += (dark - self.fade).clamp(-seconds / FADE_SECONDS, seconds / FADE_SECONDS);
        (scene.hud.hurt, scene.fade) = (self.sting, scene.fade.max(self.fade));
        let words = match (own.dead, own.sleeping) {
            (true, _) => Some((self.epitaph.as_str(), 0xe0_4040)),
            (_, true) => Some(("Asleep until everyone is", 0x6a_8ae0)),
            _ => None,
        };
        scene.hud.banner = words
            .filter(|(text, _)| !text.is_empty())
            .map(|(text, colour)| Banner {
                text: text.to_owned(),
                colour: Colour::hex(colour),
            });
        if own.burning {
            flames(
                own.feet(),
                Vec2::new(0.9, 1.1),
                (sight.now % 64.0) as f32,
                scene,
            );
        }
    }
}
