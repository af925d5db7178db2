//! A headset's stick as the four ways through a menu.

use crate::devices::{Action, REPEAT_SECONDS};
use glam::Vec2;

/// The tilt at which a push begins, and the tilt at which it ends.
const TILT: [f32; 2] = [0.6, 0.35];

/// The way that it was pushed, and when that next repeats.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stick(Option<(Action, f64)>);

impl Stick {
    /// A push that began before the menu was `open` is a walk, and moves no focus.
    pub(super) fn read(&mut self, tilt: Vec2, open: bool, now: f64) -> Option<Action> {
        let pushed = tilt.length() > TILT[usize::from(self.0.is_some())];
        let leaning = match tilt.x.abs() > tilt.y.abs() {
            true => [Action::NavLeft, Action::NavRight][usize::from(tilt.x > 0.0)],
            false => [Action::NavDown, Action::NavUp][usize::from(tilt.y > 0.0)],
        };
        let (way, wait) = match self.0 {
            _ if !pushed || !open => {
                self.0 = pushed.then_some((leaning, f64::INFINITY));
                return None;
            }
            None => (leaning, REPEAT_SECONDS[0]),
            Some((way, due)) if now >= due => (way, REPEAT_SECONDS[1]),
            Some(_) => return None,
        };
        self.0 = Some((way, now + wait));
        Some(way)
    }
}
