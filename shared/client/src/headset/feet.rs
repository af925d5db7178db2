//! Jumping, flying, sprinting and picking in a headset.

use super::HeadsetPilot;
use super::gestures::Purpose;
use crate::kit::Jumps;
use parlor_play::Seat;
use parlor_protocol::Buttons;
use parlor_scene::Wish;

/// The tilt of the leading stick that means up or down.
const TILT: f32 = 0.7;
/// The sine of the angle, 24°, by which a hand that points the way must rise or dip to mean that.
const SLOPE: f32 = 0.4;

#[derive(Default)]
pub(super) struct Feet {
    /// While the game has a kit: whether the wearer flies.
    pub(super) flying: Option<bool>,
    /// Whether its kit has a pack, and so no flight.
    pub(super) is_earthbound: bool,
    jumps: Jumps,
    /// A or X of the leading hand, and of the other.
    held: [bool; 2],
}

impl HeadsetPilot {
    pub(super) fn steer_feet(&mut self, seat: &mut Seat) -> Buttons {
        let Some(flying) = self.feet.flying else {
            return Buttons::NONE;
        };
        let [leading, other] =
            [self.leading, 1 - self.leading].map(|side| self.hands[side].unwrap_or_default());
        let before = std::mem::replace(&mut self.feet.held, [leading.confirm, other.confirm]);
        if leading.confirm && !before[0] && self.feet.jumps.press(self.now) {
            seat.wish(Wish::Fly);
        }
        if other.confirm && !before[1] {
            seat.wish(Wish::Pick);
        }
        // A lone stick is for walking.
        let has_two = (self.hands.iter()).all(|hand| hand.is_some_and(|hand| !hand.stickless));
        let pointing = self.gestures.side_of(Purpose::Move).filter(|_| flying);
        let rise = match pointing.and_then(|side| self.poses[side]) {
            Some(aim) => aim.forward().y / SLOPE,
            None => leading.stick.y / TILT * f32::from(has_two),
        };
        Buttons::CLIMB
            .with(Buttons::JUMP.when(leading.confirm || rise > 1.0))
            .with(Buttons::SNEAK.when(rise < -1.0))
            .with(Buttons::SPRINT.when(other.squeeze))
    }
}
