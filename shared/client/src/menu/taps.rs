//! The mouse's clicks and the fingers' taps that belong to the menus, and so not to the game.

use crate::hud::Area;
use crate::kit::Pocket;
use glam::Vec2;

/// Stands for the mouse among the fingers.
const MOUSE: i64 = i64::MIN;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tap {
    /// The menu's button was pressed.
    Button,
    Pocket(Pocket),
    /// The wheel was turned down, or with -1 up.
    Wheel(i8),
    Hover(Vec2),
    /// A press began at the first point, and ended at the second.
    Click([Vec2; 2]),
}

#[derive(Debug, Default)]
pub(crate) struct Taps {
    /// While a menu is open, every press is theirs.
    pub(super) open: bool,
    /// Whether a mouse or a key has closed a menu, and the mouse has not been captured since.
    pub(crate) resumed: bool,
    /// Where a press opens the menu.
    pub(super) button: Area,
    /// A hotbar's boxes.
    pub(super) pockets: Vec<(Pocket, Area)>,
    pub(super) queue: Vec<Tap>,
    /// Unless it is captured.
    mouse: Option<Vec2>,
    /// Who presses, where they began, and where they are.
    held: Option<(i64, [Vec2; 2])>,
}

impl Taps {
    /// Says whether the press is the menus'.
    pub(crate) fn down(&mut self, finger: i64, at: Vec2) -> bool {
        if self.open {
            self.held = Some((finger, [at; 2]));
            self.queue.push(Tap::Hover(at));
        } else if self.button.holds(at) {
            self.queue.push(Tap::Button);
            return true;
        } else if let Some((pocket, _)) = self.pockets.iter().find(|(_, area)| area.holds(at)) {
            self.queue.push(Tap::Pocket(*pocket));
            return true;
        }
        self.open
    }

    pub(crate) fn turn_wheel(&mut self, way: i8) {
        self.queue.push(Tap::Wheel(way));
    }

    pub(crate) fn drag(&mut self, finger: i64, at: Vec2) {
        if let Some((_, [_, last])) = self.held.as_mut().filter(|(id, _)| *id == finger) {
            *last = at;
        }
    }

    pub(crate) fn up(&mut self, finger: i64) {
        let lifted = self.held.take_if(|(id, _)| *id == finger);
        self.queue.extend(lifted.map(|(_, ends)| Tap::Click(ends)));
    }

    /// With no place, the mouse is captured.
    pub(crate) fn point_mouse(&mut self, at: Option<Vec2>) {
        let moved = std::mem::replace(&mut self.mouse, at) != at;
        if let Some(at) = at.filter(|_| self.open && moved) {
            self.drag(MOUSE, at);
            self.queue.push(Tap::Hover(at));
        }
    }

    /// Says whether the press is the menus'.
    pub(crate) fn click_mouse(&mut self, down: bool) -> bool {
        if !down {
            self.up(MOUSE);
        }
        down && self.mouse.is_some_and(|at| self.down(MOUSE, at))
    }

    /// Whether a menu is open, or is about to be.
    pub(crate) fn want_mouse(&self) -> bool {
        let opens = |tap: &Tap| matches!(tap, Tap::Button | Tap::Pocket(Pocket::Picker));
        self.open || self.queue.iter().any(opens)
    }
}
