//! Keys, mouse, pads and touch, turned into the same named actions and two sticks.

mod action;
mod bindings;
mod control;
mod kit;
mod pad;
mod prompts;
mod rebinding;
mod touch;
mod tuning;
mod unmapped;

pub use action::Action;
pub use control::MouseButton;
pub use pad::{Pad, PadButton, PadFamily};
pub use touch::Insets;
pub(crate) use touch::{STICK_RADIUS, Scheme, Touches};
pub use unmapped::Unmapped;

use crate::graphics::Shortcut;
use action::Actions;
use bindings::Bindings;
use control::Control;
use glam::Vec2;
use parlor_scene::Wish;

/// Stick travel that is ignored. Worn sticks rest at up to 0.1.
pub(crate) const DEAD_ZONE: f32 = 0.18;
/// Pixels. A lone mouse movement this long among short ones is the browser's error, not a flick.
const MOUSE_JUMP: f32 = 400.0;
/// Seconds until a held way through a menu repeats, and then between repeats.
pub(crate) const REPEAT_SECONDS: [f64; 2] = [0.45, 0.11];

/// Up, left, down and right.
pub(crate) const WALKING: [Action; 4] = [
    Action::Forward,
    Action::Left,
    Action::Backward,
    Action::Right,
];
pub(crate) const LOOKING: [Action; 4] = [
    Action::LookUp,
    Action::TurnLeft,
    Action::LookDown,
    Action::TurnRight,
];

/// What the player last used, which decides the hint, the aim and whether a pad rumbles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    Desk,
    Pad,
    Touch,
}

/// Rescales a stick so that it starts from nothing at the usual dead zone's edge.
pub(crate) fn live_zone(stick: Vec2) -> Vec2 {
    beyond(DEAD_ZONE, stick)
}

fn beyond(dead_zone: f32, stick: Vec2) -> Vec2 {
    let travel = ((stick.length() - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0);
    stick
        .try_normalize()
        .map_or(Vec2::ZERO, |direction| direction * travel)
}

/// Seconds that make a press a long one.
const LONG_PRESS: f64 = 0.6;

#[derive(Debug)]
struct Held {
    control: Control,
    /// A press that has closed a menu or been captured does nothing more until it is let go.
    spent: bool,
}

/// The flat devices' state. Positions are points from the top left.
#[derive(Debug)]
pub struct Devices {
    pub(crate) last_used: Device,
    pub(crate) touches: Touches,
    pub(crate) taps: crate::menu::Taps,
    /// Where the mouse is, while it is what the player aims with.
    pub(crate) pointer: Option<Vec2>,
    /// The screen's edges that a notch, round corners or the system's bars take. The shell sets it.
    pub safe_area: Insets,
    /// Frames read the pads. While none come, nothing counts as held, yet nothing is let go, since
    /// the next frame would take that for another press.
    pub(crate) pads_are_stale: bool,
    bindings: Bindings,
    /// The settings' text for the bindings, as it was last read.
    followed: String,
    /// Whether the bindings have been changed here since.
    rebound: bool,
    rebinding: rebinding::Rebinding,
    dead_zone: f32,
    /// Whether the game that is played has a kit, whose actions then work.
    pub(crate) has_kit: bool,
    /// What digits and the wheel have asked of it.
    pub(crate) wishes: Vec<Wish>,
    /// The part of a notch that the wheel has turned by.
    wheel: f32,
    pub(crate) now: f64,
    focused: bool,
    in_menu: bool,
    held: Vec<Held>,
    pads: pad::Pads,
    /// Went down since they were last taken.
    presses: Actions,
    /// The way through a menu that is held, and when it next repeats.
    repeating: Option<(Action, f64)>,
    /// Pressed since they were last taken.
    pub(crate) shortcuts: Vec<Shortcut>,
    held_shortcut: Option<Shortcut>,
    mouse_look: Vec2,
    last_mouse_step: f32,
    /// When the wheel was pressed, while it is held.
    wheel_pressed: Option<f64>,
}

impl Devices {
    pub(crate) fn new(touch: bool) -> Self {
        Self {
            last_used: if touch { Device::Touch } else { Device::Desk },
            touches: Touches::default(),
            taps: Default::default(),
            pointer: None,
            safe_area: Insets::default(),
            pads_are_stale: false,
            bindings: Bindings::default(),
            followed: String::new(),
            rebound: false,
            rebinding: rebinding::Rebinding::default(),
            dead_zone: DEAD_ZONE,
            has_kit: false,
            wishes: Vec::new(),
            wheel: 0.0,
            now: 0.0,
            focused: true,
            in_menu: false,
            held: Vec::new(),
            pads: pad::Pads::default(),
            presses: Actions::default(),
            repeating: None,
            shortcuts: Vec::new(),
            held_shortcut: None,
            mouse_look: Vec2::ZERO,
            last_mouse_step: 0.0,
            wheel_pressed: None,
        }
    }

    /// Takes a key by its W3C code, such as `KeyW`, and says whether the game uses it.
    pub fn set_key(&mut self, code: &str, down: bool) -> bool {
        let key = Control::key(code);
        let is_bound = |key| Action::all().any(|action| self.serves(action, key));
        let used = (key.as_ref()).is_some_and(|key| is_bound(key) || self.capturing().is_some());
        let used = used || self.press_digit(code, down);
        let shortcut = Shortcut::of(code).filter(|_| !used && !self.in_menu);
        let held = shortcut.filter(|_| down);
        if std::mem::replace(&mut self.held_shortcut, held) != held {
            self.shortcuts.extend(held);
        }
        key.into_iter().for_each(|key| self.set_control(key, down));
        used || shortcut.is_some()
    }

    /// Takes a mouse button.
    pub fn set_mouse_button(&mut self, button: MouseButton, down: bool) {
        let may_choose = button == MouseButton::Primary && self.capturing().is_none();
        if may_choose && self.taps.click_mouse(down) {
            return self.last_used = Device::Desk;
        }
        if button == MouseButton::Middle {
            self.wheel_pressed = (down && !self.in_menu).then_some(self.now);
        }
        self.set_control(Control::Mouse(button), down);
    }

    /// Says so once when the wheel has been held down, which is a captured mouse's way to the menu.
    pub(crate) fn take_long_press(&mut self) -> bool {
        let is_held = self
            .held
            .iter()
            .any(|held| held.control == Control::Mouse(MouseButton::Middle));
        let is_long = |since: &mut f64| self.now - *since > LONG_PRESS;
        self.wheel_pressed.take_if(is_long).is_some() && is_held
    }

    /// Makes Enter choose where it is not bound to, since the key that is may be one that types.
    pub(crate) fn press_enter(&mut self) -> bool {
        let is_bound = Control::key("Enter").is_some_and(|key| self.serves(Action::Confirm, &key));
        if !is_bound {
            self.presses.set(Action::Confirm, true);
        }
        !is_bound
    }

    /// Takes the place of a mouse that is not captured.
    pub fn point_mouse(&mut self, position: Vec2) {
        self.pointer = Some(position);
        self.taps.point_mouse(Some(position));
    }

    /// Takes the movement of a mouse that is captured.
    pub fn move_mouse(&mut self, pixels: Vec2) {
        self.taps.point_mouse(None);
        let before = std::mem::replace(&mut self.last_mouse_step, pixels.length());
        if pixels.length() < MOUSE_JUMP.max(before * 4.0) && !self.in_menu {
            self.mouse_look += pixels;
        }
    }

    /// Takes the state of every connected pad. The one that was last pressed or pushed plays.
    pub fn set_pads(&mut self, pads: &[Pad]) {
        let pressed = self.pads.update(if self.focused { pads } else { &[] });
        let controls = (0..32)
            .map(Control::Button)
            .chain((0..8).map(Control::Tilt));
        for (bit, control) in controls.enumerate() {
            self.set_control(control, pressed >> bit & 1 == 1);
        }
        if self.tilts() != [0.0; 8] {
            self.pointer = None;
        }
    }

    /// Takes a finger that has touched down, by any number that it keeps until it lifts.
    pub fn touch_down(&mut self, finger: i64, position: Vec2) {
        (self.last_used, self.pointer) = (Device::Touch, None);
        if self.end_capture(None) || self.taps.down(finger, position) || self.in_menu {
            return;
        }
        if let Some(action) = self.touches.down(finger, position) {
            self.presses.set(action, true);
        }
    }

    /// Takes a finger's new place.
    pub fn touch_move(&mut self, finger: i64, position: Vec2) {
        self.touches.drag(finger, position);
        self.taps.drag(finger, position);
    }

    /// Takes a finger that was lifted or cancelled.
    pub fn touch_up(&mut self, finger: i64) {
        self.touches.up(finger);
        self.taps.up(finger);
    }

    /// Without focus nothing is held, since no release would be heard.
    pub fn set_focus(&mut self, focused: bool) {
        self.focused = focused;
        if !focused {
            self.held.clear();
            self.taps.resumed = false;
            self.pointer = None;
            self.touches.clear();
            self.set_pads(&[]);
        }
    }

    /// While a menu is open, controls give the menu's actions and none of the game's: Esc is then
    /// `Back`, and not `Menu`. What is held over a change does nothing until it is pressed again.
    pub(crate) fn set_menu_open(&mut self, open: bool) {
        if std::mem::replace(&mut self.in_menu, open) != open {
            self.held.iter_mut().for_each(|held| held.spent = true);
            self.touches.clear();
            self.forget_unread();
            self.end_capture(None);
        }
    }

    /// Whether a menu or another program has the controls.
    pub(crate) fn is_interrupted(&self) -> bool {
        self.in_menu || !self.focused || self.pads_are_stale
    }

    /// The pad that haptics should go to, by its id. With none, every pad's motors should be still.
    pub fn rumbling_pad(&self) -> Option<u32> {
        let pad = self.pads.in_hand.filter(|_| self.last_used == Device::Pad);
        pad.map(|pad| pad.id)
    }

    /// Whether haptics should go to the vibrator of the device that is being touched.
    pub fn vibrates(&self) -> bool {
        self.focused && self.last_used == Device::Touch
    }

    /// Repeats what is held, and says whether the player has just restored the usual controls.
    pub(crate) fn advance(&mut self, now: f64) -> bool {
        self.now = now;
        self.repeating = self.repeating.filter(|(action, _)| self.is_held(*action));
        if let Some((action, due)) = self.repeating.as_mut().filter(|(_, due)| now >= *due) {
            *due = now + REPEAT_SECONDS[1];
            self.presses.set(*action, true);
        }
        self.advance_rebinding()
    }

    pub(crate) fn resize(&mut self, size: Vec2) {
        self.touches.lay_out(size, self.safe_area);
    }

    fn set_control(&mut self, control: Control, down: bool) {
        if !down {
            self.held.retain(|held| held.control != control);
        } else if self.held.iter().all(|held| held.control != control) {
            self.last_used = control.device();
            let spent = self.end_capture(Some(&control));
            if !spent {
                self.press(&control);
            }
            self.held.push(Held { control, spent });
        }
    }

    fn press(&mut self, control: &Control) {
        // Whatever else is bound, Esc leads into the menu and out of it.
        if control.is_escape() {
            let action = if self.in_menu {
                Action::Back
            } else {
                Action::Menu
            };
            return self.presses.set(action, true);
        }
        for action in Action::all() {
            // An offer is accepted in play too.
            let works = action.works(self.in_menu) || action == Action::Confirm;
            if works && self.serves(action, control) {
                self.presses.set(action, true);
                if action.repeats() {
                    self.repeating = Some((action, self.now + REPEAT_SECONDS[0]));
                }
                if LOOKING.contains(&action) {
                    self.pointer = None;
                }
            }
        }
    }

    /// Whether an action was pressed, or has repeated, since this was last asked.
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
        let held = self.acting().any(|control| self.serves(action, control));
        action.works(self.in_menu) && (held || self.touches.holds(action))
    }

    fn acting(&self) -> impl Iterator<Item = &Control> {
        let unspent = self.held.iter().filter(|held| !held.spent);
        let controls = unspent.map(|held| &held.control);
        controls.filter(|control| !self.pads_are_stale || control.device() != Device::Pad)
    }

    fn tilts(&self) -> [f32; 8] {
        let pad = self
            .pads
            .in_hand
            .filter(|_| !self.pads_are_stale)
            .unwrap_or_default();
        pad::tilts([pad.left_stick, pad.right_stick].map(|stick| beyond(self.dead_zone, stick)))
    }

    /// Right and up, from one device's controls for up, left, down and right.
    fn stick(&self, ways: [Action; 4], device: Device) -> Vec2 {
        if self.in_menu {
            return Vec2::ZERO;
        }
        let tilts = self.tilts();
        let depth = |control: &Control| match control {
            Control::Tilt(way) => tilts[usize::from(*way)],
            _ => f32::from(self.acting().any(|held| held == control)),
        };
        let [up, left, down, right] = ways.map(|action| {
            self.bindings
                .on(action, device)
                .filter(|control| self.serves(action, control))
                .map(depth)
                .fold(0.0, f32::max)
        });
        Vec2::new(right - left, up - down)
    }

    /// Right and forward, at most 1 long.
    pub(crate) fn walk_stick(&self) -> Vec2 {
        let [keys, pad] = [Device::Desk, Device::Pad].map(|device| self.stick(WALKING, device));
        (keys + pad + self.touches.walk_stick()).clamp_length_max(1.0)
    }

    /// Right and up, from a pad or a thumb.
    pub(crate) fn look_stick(&self) -> Vec2 {
        (self.stick(LOOKING, Device::Pad) + self.touches.look_stick()).clamp_length_max(1.0)
    }

    /// Right and up, from keys.
    pub(crate) fn look_keys(&self) -> Vec2 {
        self.stick(LOOKING, Device::Desk)
    }
}

#[cfg(test)]
mod tests;
