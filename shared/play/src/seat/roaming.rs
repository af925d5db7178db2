//! The free camera of someone who has no body.

use super::steering::Steering;
use crate::{Rig, level};
use glam::Vec3;
use parlor_protocol::Buttons;
use parlor_space::{Place, heading};

/// Metres a second: faster than any player walks, so that it can keep up with them.
const SPEED: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Roaming {
    /// Where its feet would be.
    pub(super) place: Place,
    /// The floor that it started above, and does not sink below.
    floor: Place,
}

impl Roaming {
    /// Looking over a player's shoulder, from above any wall that is behind them.
    pub(super) fn behind(player: &Rig) -> Self {
        let place = player.origin + (Vec3::Y * 2.0 - heading(player.yaw));
        Self {
            place,
            floor: player.origin,
        }
    }

    /// The primary action rises and the secondary sinks.
    pub(super) fn fly(&mut self, steering: &Steering, seconds: f32) {
        let held = |button| f32::from(steering.controls.buttons.has(button));
        let rise = (held(Buttons::PRIMARY) - held(Buttons::SECONDARY)) / 2.0;
        let mut way = level(steering.walk()).with_y(rise) * SPEED * seconds;
        way.y = way.y.max(-self.place.minus(self.floor).y);
        self.place = self.place + way;
    }
}
