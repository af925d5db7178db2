//! A key, button or way of a stick: its name in the settings, and what the player calls it.

use super::Device;
use super::pad::{BUTTON_NAMES, PadFamily};
use std::fmt;
use std::str::FromStr;

/// The keys that can be bound, by the W3C's codes, besides letters, digits and the number pad's.
/// Modifiers that make shortcuts, Tab and the function keys stay with the system.
const NAMED_KEYS: &str = "ArrowUp ArrowDown ArrowLeft ArrowRight Space Enter Escape Backspace \
    ShiftLeft ShiftRight Insert Delete Home End PageUp PageDown Backquote Minus Equal BracketLeft \
    BracketRight Backslash IntlBackslash Semicolon Quote Comma Period Slash NumpadEnter NumpadAdd \
    NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal";
const TILT_NAMES: [&str; 8] = [
    "LeftStickUp",
    "LeftStickDown",
    "LeftStickLeft",
    "LeftStickRight",
    "RightStickUp",
    "RightStickDown",
    "RightStickLeft",
    "RightStickRight",
];

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseButton {
    /// Usually the left.
    Primary,
    /// Usually the right.
    Secondary,
    /// The wheel, pressed.
    Middle,
}

/// Something to press.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Control {
    Key(String),
    Mouse(MouseButton),
    /// By its bit in a pad's buttons.
    Button(u8),
    /// By its place among a pad's tilts.
    Tilt(u8),
}

impl Control {
    pub(super) fn key(code: &str) -> Option<Self> {
        key_codes().find(|known| known == code).map(Self::Key)
    }

    pub(super) fn is_escape(&self) -> bool {
        matches!(self, Self::Key(code) if code == "Escape")
    }

    pub(super) fn device(&self) -> Device {
        match self {
            Self::Key(_) | Self::Mouse(_) => Device::Desk,
            Self::Button(_) | Self::Tilt(_) => Device::Pad,
        }
    }

    pub(super) fn prompt(&self, family: PadFamily) -> String {
        match self {
            Self::Mouse(MouseButton::Primary) => "Click".to_owned(),
            Self::Mouse(MouseButton::Secondary) => "Right click".to_owned(),
            Self::Mouse(MouseButton::Middle) => "Middle click".to_owned(),
            Self::Button(bit) => match BUTTON_NAMES.get(usize::from(*bit)) {
                Some((_, names)) => names[family as usize].to_owned(),
                None => format!("Button {bit}"),
            },
            Self::Tilt(way) => in_words(TILT_NAMES[usize::from(*way)]),
            Self::Key(_) if self.is_escape() => "Esc".to_owned(),
            Self::Key(code) => {
                let mut prefixes = ["Key", "Digit", "Arrow"].into_iter();
                in_words(
                    prefixes
                        .find_map(|prefix| code.strip_prefix(prefix))
                        .unwrap_or(code),
                )
            }
        }
    }
}

/// Every key that can be bound.
fn key_codes() -> impl Iterator<Item = String> {
    let letters = ('A'..='Z').map(|letter| format!("Key{letter}"));
    let digits = (0..10).flat_map(|digit| [format!("Digit{digit}"), format!("Numpad{digit}")]);
    (NAMED_KEYS.split(' ').map(str::to_owned))
        .chain(letters)
        .chain(digits)
}

/// `PageUp` as "Page up".
fn in_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        match words.is_empty() || letter.is_ascii_lowercase() {
            true => words.push(letter),
            false => words.extend([' ', letter.to_ascii_lowercase()]),
        }
    }
    words
}

impl fmt::Display for Control {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Key(code) => code,
            Self::Mouse(MouseButton::Primary) => "MouseLeft",
            Self::Mouse(MouseButton::Secondary) => "MouseRight",
            Self::Mouse(MouseButton::Middle) => "MouseMiddle",
            Self::Tilt(way) => TILT_NAMES[usize::from(*way)],
            Self::Button(bit) => match BUTTON_NAMES.get(usize::from(*bit)) {
                Some((name, _)) => name,
                None => return write!(out, "Pad{bit}"),
            },
        })
    }
}

impl FromStr for Control {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mouse = [
            MouseButton::Primary,
            MouseButton::Secondary,
            MouseButton::Middle,
        ]
        .map(Self::Mouse);
        let pad = (0..32).map(Self::Button).chain((0..8).map(Self::Tilt));
        let is_named = |control: &Self| control.to_string().eq_ignore_ascii_case(name);
        (pad.chain(mouse).chain(key_codes().map(Self::Key)))
            .find(is_named)
            .ok_or_else(|| format!("“{name}” is no key, button or way of a stick"))
    }
}
