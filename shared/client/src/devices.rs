//! Keys, mouse, pads and touch, turned into the same named actions and two sticks.

mod touch;

pub(crate) use touch::{STICK_RADIUS, Touches};

use glam::Vec2;
use std::collections::BTreeMap;

/// Stick travel that is ignored. Worn sticks rest at up to 0.1.
const DEAD_ZONE: f32 = 0.18;
/// Pixels. A lone mouse movement this long among short ones is the browser's error, not a flick.
const MOUSE_JUMP: f32 = 400.0;

/// Something that a player can ask for, on any device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    Primary,
    Secondary,
    ToggleView,
    Confirm,
}

/// By a key's place on the keyboard, in the W3C's names, so that WASD is ZQSD in France.
const KEYS: [(&str, Action); 13] = [
    ("KeyW", Action::Forward),
    ("KeyS", Action::Back),
    ("KeyA", Action::Left),
    ("KeyD", Action::Right),
    ("ArrowUp", Action::Forward),
    ("ArrowDown", Action::Back),
    ("ArrowLeft", Action::TurnLeft),
    ("ArrowRight", Action::TurnRight),
    ("Space", Action::Primary),
    ("KeyE", Action::Secondary),
    ("KeyV", Action::ToggleView),
    ("Enter", Action::Confirm),
    ("NumpadEnter", Action::Confirm),
];

/// A set of actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Actions(u16);

impl Actions {
    fn has(self, action: Action) -> bool {
        self.0 >> action as u16 & 1 == 1
    }

    fn set(&mut self, action: Action, on: bool) {
        self.0 = self.0 & !(1 << action as u16) | u16::from(on) << action as u16;
    }
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseButton {
    /// Usually the left.
    Primary,
    /// Usually the right.
    Secondary,
}

/// A gamepad's state. Sticks have up as +1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pad {
    /// Walks.
    pub left_stick: Vec2,
    /// Looks or aims.
    pub right_stick: Vec2,
    /// The right trigger or bumper.
    pub right_trigger: bool,
    /// The left trigger or bumper.
    pub left_trigger: bool,
    /// The lowest face button: A or cross.
    pub south: bool,
    /// The highest: Y or triangle.
    pub north: bool,
}

/// What the player last used, which decides the hint, the aim and whether a pad rumbles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    Desk,
    Pad,
    Touch,
}

/// Rescales a stick so that it starts from nothing at the dead zone's edge.
pub(crate) fn live_zone(stick: Vec2) -> Vec2 {
    let travel = ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    stick
        .try_normalize()
        .map_or(Vec2::ZERO, |direction| direction * travel)
}

/// The flat devices' state. Positions are points from the top left.
#[derive(Debug)]
pub struct Devices {
    pub(crate) last_used: Device,
    pub(crate) touches: Touches,
    /// Where the mouse is, while it is what the player aims with.
    pub(crate) pointer: Option<Vec2>,
    focused: bool,
    keys: BTreeMap<&'static str, Action>,
    mouse: Actions,
    pad: Actions,
    pad_sticks: [Vec2; 2],
    /// Went down since they were last taken.
    presses: Actions,
    mouse_look: Vec2,
    last_mouse_step: f32,
}

impl Devices {
    pub(crate) fn new(touch: bool) -> Self {
        Self {
            last_used: if touch { Device::Touch } else { Device::Desk },
            touches: Touches::default(),
            pointer: None,
            focused: true,
            keys: BTreeMap::new(),
            mouse: Actions::default(),
            pad: Actions::default(),
            pad_sticks: [Vec2::ZERO; 2],
            presses: Actions::default(),
            mouse_look: Vec2::ZERO,
            last_mouse_step: 0.0,
        }
    }

    /// Takes a key by its W3C code, such as `KeyW`, and says whether the game uses it.
    pub fn set_key(&mut self, code: &str, down: bool) -> bool {
        let Some((name, action)) = KEYS.into_iter().find(|(name, _)| *name == code) else {
            return false;
        };
        if !down {
            self.keys.remove(name);
        } else if self.keys.insert(name, action).is_none() {
            self.press(action, Device::Desk);
            if matches!(action, Action::TurnLeft | Action::TurnRight) {
                self.pointer = None;
            }
        }
        true
    }

    /// Takes a mouse button.
    pub fn set_mouse_button(&mut self, button: MouseButton, down: bool) {
        let action = match button {
            MouseButton::Primary => Action::Primary,
            MouseButton::Secondary => Action::Secondary,
        };
        if down && !self.mouse.has(action) {
            self.press(action, Device::Desk);
        }
        self.mouse.set(action, down);
    }

    /// Takes the place of a mouse that is not captured.
    pub fn point_mouse(&mut self, position: Vec2) {
        self.pointer = Some(position);
    }

    /// Takes the movement of a mouse that is captured.
    pub fn move_mouse(&mut self, pixels: Vec2) {
        let before = std::mem::replace(&mut self.last_mouse_step, pixels.length());
        if pixels.length() < MOUSE_JUMP.max(before * 4.0) {
            self.mouse_look += pixels;
        }
    }

    /// Takes the state of every connected pad. Any of them plays.
    pub fn set_pads(&mut self, pads: &[Pad]) {
        let pads = if self.focused { pads } else { &[] };
        let strongest = |stick: fn(&Pad) -> Vec2| {
            let sticks = pads.iter().map(|pad| live_zone(stick(pad)));
            sticks
                .max_by(|a, b| a.length().total_cmp(&b.length()))
                .unwrap_or_default()
        };
        self.pad_sticks = [
            strongest(|pad| pad.left_stick),
            strongest(|pad| pad.right_stick),
        ];
        if self.pad_sticks != [Vec2::ZERO; 2] {
            (self.last_used, self.pointer) = (Device::Pad, None);
        }
        let any = |held: fn(&Pad) -> bool| pads.iter().any(held);
        for (action, down) in [
            (Action::Primary, any(|pad| pad.right_trigger || pad.south)),
            (Action::Secondary, any(|pad| pad.left_trigger)),
            (Action::ToggleView, any(|pad| pad.north)),
            (Action::Confirm, any(|pad| pad.south)),
        ] {
            if down && !self.pad.has(action) {
                self.press(action, Device::Pad);
            }
            self.pad.set(action, down);
        }
    }

    /// Takes a finger that has touched down, by any number that it keeps until it lifts.
    pub fn touch_down(&mut self, finger: i64, position: Vec2) {
        (self.last_used, self.pointer) = (Device::Touch, None);
        if let Some(action) = self.touches.down(finger, position) {
            self.presses.set(action, true);
        }
    }

    /// Takes a finger's new place.
    pub fn touch_move(&mut self, finger: i64, position: Vec2) {
        self.touches.drag(finger, position);
    }

    /// Takes a finger that was lifted or cancelled.
    pub fn touch_up(&mut self, finger: i64) {
        self.touches.up(finger);
    }

    /// Without focus nothing is held, since no release would be heard.
    pub fn set_focus(&mut self, focused: bool) {
        self.focused = focused;
        if !focused {
            self.keys.clear();
            self.pointer = None;
            self.mouse = Actions::default();
            self.touches.clear();
            self.set_pads(&[]);
        }
    }

    /// Whether haptics should go to the gamepads.
    pub fn rumbles(&self) -> bool {
        self.focused && self.last_used == Device::Pad
    }

    pub(crate) fn resize(&mut self, size: Vec2) {
        self.touches.screen = size;
    }

    fn press(&mut self, action: Action, device: Device) {
        self.presses.set(action, true);
        self.last_used = device;
    }

    pub(crate) fn take_press(&mut self, action: Action) -> bool {
        let pressed = self.presses.has(action);
        self.presses.set(action, false);
        pressed
    }

    pub(crate) fn take_mouse_look(&mut self) -> Vec2 {
        std::mem::take(&mut self.mouse_look)
    }

    /// Drops the presses and mouse movement that nobody has taken.
    pub(crate) fn forget_unread(&mut self) {
        (self.presses, self.mouse_look) = (Actions::default(), Vec2::ZERO);
    }

    pub(crate) fn is_held(&self, action: Action) -> bool {
        self.touches.holds(action)
            || self.mouse.has(action)
            || self.pad.has(action)
            || self.keys.values().any(|held| *held == action)
    }

    pub(crate) fn axis(&self, negative: Action, positive: Action) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }

    /// Right and forward, at most 1 long.
    pub(crate) fn walk_stick(&self) -> Vec2 {
        let keys = Vec2::new(
            self.axis(Action::Left, Action::Right),
            self.axis(Action::Back, Action::Forward),
        );
        (keys + self.pad_sticks[0] + self.touches.walk_stick()).clamp_length_max(1.0)
    }

    /// Right and up.
    pub(crate) fn look_stick(&self) -> Vec2 {
        self.pad_sticks[1] + self.touches.look_stick()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tilted(left_stick: Vec2) -> Pad {
        Pad {
            left_stick,
            ..Pad::default()
        }
    }

    #[test]
    fn a_resting_stick_a_wobbling_spare_and_a_broken_one_move_nothing() {
        let mut devices = Devices::new(false);
        let idle = [Vec2::X * 0.08, Vec2::new(0.1, -0.1), Vec2::NAN].map(tilted);
        devices.set_pads(&idle);
        assert_eq!(
            (devices.walk_stick(), devices.rumbles()),
            (Vec2::ZERO, false)
        );
        devices.set_pads(&[idle[1], tilted(Vec2::Y), idle[2]]);
        assert_eq!((devices.walk_stick(), devices.rumbles()), (Vec2::Y, true));
    }

    #[test]
    fn losing_focus_lets_go_of_everything_until_it_is_back() {
        let mut devices = Devices::new(false);
        devices.set_key("KeyD", true);
        devices.set_mouse_button(MouseButton::Primary, true);
        devices.set_pads(&[tilted(Vec2::Y)]);
        devices.set_focus(false);
        devices.set_pads(&[tilted(Vec2::Y)]);
        assert_eq!(devices.walk_stick(), Vec2::ZERO);
        assert!(!devices.is_held(Action::Primary) && !devices.rumbles());
        devices.set_focus(true);
        devices.set_pads(&[tilted(Vec2::Y)]);
        assert_eq!(devices.walk_stick(), Vec2::Y);
    }

    #[test]
    fn one_huge_mouse_jump_is_ignored_and_a_real_flick_is_not() {
        let mut devices = Devices::new(false);
        let mut travel = |steps: &[f32]| {
            steps
                .iter()
                .for_each(|step| devices.move_mouse(Vec2::X * *step));
            devices.take_mouse_look().x
        };
        assert_eq!(travel(&[3.0, 900.0, 4.0]), 7.0);
        assert_eq!(travel(&[200.0, 600.0, 900.0]), 1700.0);
    }

    #[test]
    fn three_fingers_all_act_and_then_all_rest() {
        let mut devices = Devices::new(true);
        devices.resize(Vec2::new(800.0, 400.0));
        devices.touches.has_fire_button = true;
        for (finger, x) in [(1, 100.0), (2, 450.0)] {
            devices.touch_down(finger, Vec2::new(x, 300.0));
            devices.touch_move(finger, Vec2::new(x, 100.0));
        }
        devices.touch_down(3, devices.touches.fire_button());
        let state = |devices: &Devices| {
            (
                devices.walk_stick(),
                devices.look_stick(),
                devices.is_held(Action::Primary),
            )
        };
        assert_eq!(state(&devices), (Vec2::Y, Vec2::Y, true));
        (1..=3).for_each(|finger| devices.touch_up(finger));
        assert_eq!(state(&devices), (Vec2::ZERO, Vec2::ZERO, false));
    }
}
