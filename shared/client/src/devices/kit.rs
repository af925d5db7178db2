//! The controls of a game that has a kit, which borrows some of the usual ones.

use super::{Action, Control, Devices};
use parlor_scene::Wish;

/// Notches that one turn of the wheel counts for at most. A trackpad's fling has hundreds.
const MOST_NOTCHES: f32 = 3.0;

impl Devices {
    /// Points of scrolling that count as a notch of the wheel.
    pub const WHEEL_NOTCH: f32 = 50.0;

    /// Takes a turn of the mouse's wheel towards the player, in notches or parts of one.
    pub fn turn_wheel(&mut self, notches: f32) {
        if !notches.is_finite() {
            return;
        }
        let rest = self.wheel * f32::from(self.wheel * notches > 0.0);
        self.wheel = rest + notches.clamp(-MOST_NOTCHES, MOST_NOTCHES);
        let whole = self.wheel.trunc();
        self.wheel -= whole;
        match self.in_menu {
            _ if whole == 0.0 => {}
            true => self.taps.turn_wheel(whole.signum() as i8),
            false => self.wishes.push(Wish::Cycle(whole as i8)),
        }
    }

    /// Whether a control does an action in the game that is played. Of a kit's action and another
    /// that share it, it does the kit's, unless the player has chosen it for the other.
    pub(super) fn serves(&self, action: Action, control: &Control) -> bool {
        let bound = |action: Action| self.bindings.of(action).contains(control);
        let claim = |action: Action| {
            let chosen = !self.bindings.is_usual(action, control);
            (chosen, action.needs_kit())
        };
        let rivals = Action::all().filter(|rival| rival.works(false) && bound(*rival));
        match self.has_kit {
            _ if !bound(action) => false,
            true if action.works(false) => rivals.map(claim).max() == Some(claim(action)),
            _ => !action.needs_kit(),
        }
    }

    /// Takes a digit that is bound to nothing as the number of a slot, and says whether it is one.
    pub(super) fn press_digit(&mut self, code: &str, down: bool) -> bool {
        let digit = code.strip_prefix("Digit").and_then(|it| it.parse().ok());
        let slot = digit.and_then(|digit: usize| digit.checked_sub(1));
        let slot = slot.filter(|_| self.has_kit && !self.in_menu);
        self.wishes.extend(slot.filter(|_| down).map(Wish::Hold));
        slot.is_some()
    }
}
