//! What to press for an action, in the words of the device in hand.

use super::{Action, Device, Devices};

impl Devices {
    /// The first control for an action on the device in hand, such as "RT", "Cross" or "Esc".
    /// For touch it is the keyboard's.
    pub fn prompt(&self, action: Action) -> String {
        self.prompts(action, self.last_used)
            .next()
            .unwrap_or_default()
    }

    /// Every control for an action on the device in hand, such as "Click, Space".
    pub(crate) fn binding(&self, action: Action) -> String {
        Vec::from_iter(self.prompts(action, self.last_used)).join(", ")
    }

    pub(crate) fn prompts(&self, action: Action, device: Device) -> impl Iterator<Item = String> {
        let device = if device == Device::Pad {
            device
        } else {
            Device::Desk
        };
        let controls = self.bindings.on(action, device);
        // The menu lists every control, and a hint only those that work in this game.
        let shown = controls.filter(move |control| self.in_menu || self.serves(action, control));
        shown.map(|control| control.prompt(self.pads.family))
    }

    /// One name for the controls of up, left, down and right: "WASD", or "Left stick".
    pub(crate) fn prompt_for_ways(&self, ways: [Action; 4]) -> String {
        let names = ways.map(|action| self.prompt(action));
        let stems = names
            .each_ref()
            .map(|name| name.rsplit_once(' ').map(|(stem, _)| stem));
        match stems[0] {
            Some(stem) if stems == [Some(stem); 4] => stem.to_owned(),
            _ if names.iter().all(|name| name.len() == 1) => names.concat(),
            _ => names.join("/"),
        }
    }
}
