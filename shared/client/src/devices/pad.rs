//! Gamepads in one layout, their makers' names for the buttons, and which of several is in hand.

use glam::Vec2;

/// Tilt at which a stick counts as a pressed button, and the less at which it is let go again.
const PRESS_TILT: f32 = 0.55;
const RELEASE_TILT: f32 = 0.4;

/// A button by its place, in the order of the W3C's standard gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    /// The lowest face button.
    South,
    /// The right one.
    East,
    /// The left one.
    West,
    /// The highest.
    North,
    /// Above the left trigger.
    LeftBumper,
    /// Above the right trigger.
    RightBumper,
    /// Under the left forefinger.
    LeftTrigger,
    /// Under the right one.
    RightTrigger,
    /// Left of the middle.
    Select,
    /// Right of the middle.
    Start,
    /// The left stick, pressed in.
    LeftStick,
    /// The right one.
    RightStick,
    /// On the direction pad.
    Up,
    /// On the direction pad.
    Down,
    /// On the direction pad.
    Left,
    /// On the direction pad.
    Right,
}

/// Whose names a pad's buttons bear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PadFamily {
    /// A, B, X and Y, with A lowest.
    Xbox,
    /// Cross, circle, square and triangle.
    PlayStation,
    /// A, B, X and Y, with B lowest.
    Nintendo,
    /// Unknown, so buttons are named by their place.
    #[default]
    Generic,
}

/// For each button: its name in the settings, and then on each family's pads.
#[rustfmt::skip]
pub(super) const BUTTON_NAMES: [(&str, [&str; 4]); 16] = [
    ("PadSouth", ["A", "Cross", "B", "Bottom button"]),
    ("PadEast", ["B", "Circle", "A", "Right button"]),
    ("PadWest", ["X", "Square", "Y", "Left button"]),
    ("PadNorth", ["Y", "Triangle", "X", "Top button"]),
    ("LeftBumper", ["LB", "L1", "L", "Left bumper"]),
    ("RightBumper", ["RB", "R1", "R", "Right bumper"]),
    ("LeftTrigger", ["LT", "L2", "ZL", "Left trigger"]),
    ("RightTrigger", ["RT", "R2", "ZR", "Right trigger"]),
    ("PadSelect", ["Back", "Share", "Minus", "Select"]),
    ("PadStart", ["Start", "Options", "Plus", "Start"]),
    ("LeftStickPress", ["LS", "L3", "Left stick press", "Left stick press"]),
    ("RightStickPress", ["RS", "R3", "Right stick press", "Right stick press"]),
    ("PadUp", ["D-pad up"; 4]),
    ("PadDown", ["D-pad down"; 4]),
    ("PadLeft", ["D-pad left"; 4]),
    ("PadRight", ["D-pad right"; 4]),
];

impl PadFamily {
    /// From a pad's name, with its USB vendor in it as browsers write that: `Vendor: 045e`, or
    /// `045e-` at the start.
    pub fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        let makers = [
            (Self::Xbox, "045e", &["xbox", "x-box", "xinput"][..]),
            (
                Self::PlayStation,
                "054c",
                &["playstation", "dualshock", "dualsense"],
            ),
            (
                Self::Nintendo,
                "057e",
                &["nintendo", "joy-con", "switch pro"],
            ),
        ];
        let vendor = name.split_once("vendor: ").map_or(&*name, |(_, rest)| rest);
        let vendor = vendor.split([' ', '-', ')']).next().unwrap_or_default();
        let by_vendor = makers
            .iter()
            .find(|(_, id, _)| id[1..] == *vendor.trim_start_matches('0'));
        let by_word =
            || (makers.iter()).find(|(.., words)| words.iter().any(|word| name.contains(word)));
        by_vendor
            .or_else(by_word)
            .map_or(Self::Generic, |(family, ..)| *family)
    }
}

/// A gamepad's state. Sticks have up as +1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pad {
    /// Any number that it keeps while it is connected.
    pub id: u32,
    /// Whose names its buttons bear.
    pub family: PadFamily,
    /// Usually walks.
    pub left_stick: Vec2,
    /// Usually looks or aims.
    pub right_stick: Vec2,
    /// A bit for each [`PadButton`] that is held, and above them for any others that it has.
    pub buttons: u32,
}

impl Pad {
    /// The same with a button held or not.
    pub fn with(self, button: PadButton, held: bool) -> Self {
        let bit = button as u32;
        Self {
            buttons: self.buttons & !(1 << bit) | u32::from(held) << bit,
            ..self
        }
    }

    /// A bit for each button, and above them for each way that a stick is pushed.
    fn pressed(&self, before: u64) -> u64 {
        let pushed = (32..).zip(tilts([self.left_stick, self.right_stick]));
        pushed.fold(self.buttons.into(), |all, (bit, tilt)| {
            let least = if before >> bit & 1 == 1 {
                RELEASE_TILT
            } else {
                PRESS_TILT
            };
            all | u64::from(tilt > least) << bit
        })
    }
}

/// How far the left stick and then the right are pushed up, down, left and right.
pub(super) fn tilts([left, right]: [Vec2; 2]) -> [f32; 8] {
    [
        left.y, -left.y, -left.x, left.x, right.y, -right.y, -right.x, right.x,
    ]
    .map(|tilt| tilt.max(0.0))
}

/// The connected pads. The one that was last pressed or pushed plays, so a spare moves nothing.
#[derive(Debug, Default)]
pub(super) struct Pads {
    pub(super) in_hand: Option<Pad>,
    /// Of the pad that was last in hand.
    pub(super) family: PadFamily,
    pressed: Vec<(u32, u64)>,
}

impl Pads {
    /// Returns what is pressed on the pad in hand: buttons from bit 0, and tilts from bit 32.
    pub(super) fn update(&mut self, pads: &[Pad]) -> u64 {
        let mut chosen = self.in_hand.map(|pad| pad.id);
        self.pressed
            .retain(|(id, _)| pads.iter().any(|pad| pad.id == *id));
        for pad in pads {
            let known = self.pressed.iter().position(|(id, _)| *id == pad.id);
            let before = known.map_or(0, |index| self.pressed.swap_remove(index).1);
            let pressed = pad.pressed(before);
            self.pressed.push((pad.id, pressed));
            if pressed & !before != 0 || (pressed != 0 && chosen.is_none()) {
                chosen = Some(pad.id);
            }
        }
        self.in_hand = pads.iter().find(|pad| Some(pad.id) == chosen).copied();
        self.family = self.in_hand.map_or(self.family, |pad| pad.family);
        let entry = self.pressed.iter().find(|(id, _)| Some(*id) == chosen);
        entry.map_or(0, |(_, pressed)| *pressed)
    }
}
