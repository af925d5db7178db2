//! The hint and the touch controls of a game that is played by pointing.

use super::Page;
use crate::devices::Device;
use crate::hud::canvas::PAPER;
use parlor_scene::Hud;

/// Points: just wider than the fingertip that covers it.
const FINGER_RING: f32 = 30.0;

/// With no device, it is for a headset.
pub(super) fn hint(device: Option<Device>, hud: &Hud) -> String {
    let (steer, [primary, secondary], more) = match device {
        None => ("Point to steer", ["Trigger", "Grip"], "A: table to you"),
        Some(Device::Desk) => ("Mouse or WASD: steer", ["Click or Space", "E"], ""),
        Some(Device::Pad) => ("Stick: steer", ["RT or A", "LT"], ""),
        Some(Device::Touch) => return "Hold a finger where you want to go".to_owned(),
    };
    let bound = |(control, action): (&str, &str)| match action {
        "" => String::new(),
        _ => format!("{control}: {action}"),
    };
    let actions = [
        (primary, hud.primary_action),
        (secondary, hud.secondary_action),
    ];
    let [primary, secondary] = actions.map(bound);
    let parts = [steer, &primary, &secondary, more].into_iter();
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join("  ·  ")
}

impl Page<'_> {
    pub(super) fn pointing_controls(&mut self, hud: &Hud) {
        let touches = &self.showing.devices.touches;
        if let Some(point) = touches.point() {
            self.canvas
                .ring(point, FINGER_RING, 2.0, PAPER.gamma_multiply(0.6));
        }
        let labels = [hud.primary_action, hud.secondary_action];
        for ((action, middle, radius), label) in touches.buttons().into_iter().zip(labels) {
            if !label.is_empty() {
                self.button(action, label, middle, radius);
            }
        }
    }
}
