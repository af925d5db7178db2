//! Giving an action the next control that is pressed, and the ways back to the usual ones.

use super::control::Control;
use super::{Action, Bindings, Devices, PadButton};

/// Seconds that a capture waits. Any button can be bound, so on a pad only waiting cancels it.
const CAPTURE_SECONDS: f64 = 5.0;
/// Seconds that Esc or Start is held to bring back the usual controls, whatever it is bound to.
const RESCUE_SECONDS: f64 = 5.0;

#[derive(Debug, Default)]
pub(super) struct Rebinding {
    /// The action that waits for a control, and since when.
    capture: Option<(Action, f64)>,
    rescue_since: Option<f64>,
}

impl Devices {
    /// Binds the next key, button or push of a stick to `action`, and that press does nothing else.
    /// Esc, a touch, closing the menu or five seconds cancel it.
    pub fn capture(&mut self, action: Action) {
        self.rebinding.capture = Some((action, self.now));
        self.repeating = None;
    }

    /// The action that waits for a control, and the whole seconds that it still will.
    pub(crate) fn capturing(&self) -> Option<(Action, u32)> {
        let (action, since) = self.rebinding.capture?;
        Some((action, (since + CAPTURE_SECONDS - self.now).ceil() as u32))
    }

    /// Brings back the usual controls.
    pub(crate) fn restore_bindings(&mut self) {
        (self.bindings, self.rebound) = (Bindings::default(), true);
    }

    /// Says whether a capture was waiting.
    pub(super) fn end_capture(&mut self, pressed: Option<&Control>) -> bool {
        let Some((action, _)) = self.rebinding.capture.take() else {
            return false;
        };
        if let Some(control) = pressed.filter(|control| !control.is_escape()) {
            self.bindings.bind(action, control);
            self.rebound = true;
        }
        true
    }

    /// Says whether the player has just brought the usual controls back.
    pub(super) fn advance_rebinding(&mut self) -> bool {
        let now = self.now;
        let rebinding = &mut self.rebinding;
        rebinding
            .capture
            .take_if(|(_, since)| now - *since >= CAPTURE_SECONDS);
        let start = Control::Button(PadButton::Start as u8);
        let held = (self.held.iter()).any(|held| held.control == start || held.control.is_escape());
        let held = held && !self.pads_are_stale;
        rebinding.rescue_since = held.then(|| rebinding.rescue_since.unwrap_or(now));
        let due = rebinding
            .rescue_since
            .is_some_and(|since| now - since >= RESCUE_SECONDS);
        let rescued = due && self.bindings != Bindings::default();
        if rescued {
            self.restore_bindings();
        }
        rescued
    }
}
