//! Jumping, sneaking and sprinting on a screen.

use crate::devices::{Action, Device, Devices};
use crate::kit::Jumps;
use parlor_play::Seat;
use parlor_protocol::Buttons;
use parlor_scene::Wish;

#[derive(Default)]
pub(super) struct Feet {
    jumps: Jumps,
    /// A sprint lasts from a press until the player stops walking.
    sprinting: bool,
}

impl Feet {
    /// What has been pressed since the last call, and what is held now.
    pub(super) fn steer(&mut self, seat: &mut Seat, devices: &mut Devices) -> [Buttons; 2] {
        if !devices.has_kit {
            return [Buttons::NONE; 2];
        }
        let jumped = devices.take_press(Action::Jump);
        if jumped && self.jumps.press(devices.now) {
            seat.wish(Wish::Fly);
        }
        let sprints = devices.take_press(Action::Sprint) || devices.is_held(Action::Sprint);
        let sprints = sprints || devices.touches.sprints();
        self.sprinting = (self.sprinting || sprints) && devices.walk_stick().length() > 0.3;
        let held = Buttons::AIM
            .with(Buttons::JUMP.when(devices.is_held(Action::Jump)))
            .with(Buttons::SNEAK.when(devices.is_held(Action::Sneak)))
            .with(Buttons::SPRINT.when(self.sprinting))
            .with(Buttons::CLIMB.when(devices.last_used != Device::Desk));
        [held.with(Buttons::JUMP.when(jumped)), held]
    }
}
