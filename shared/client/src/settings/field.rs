//! The kinds of setting, and how each is declared, checked and written.

use super::Settings;

/// What a setting can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// On or off: a `bool`.
    Toggle,
    /// An `f32`.
    Number {
        /// The lowest value.
        least: f32,
        /// The highest.
        most: f32,
        /// What a menu changes it by.
        step: f32,
    },
    /// One of these words: an enum that `choice!` declares.
    Choice(&'static [&'static str]),
    /// A `String`.
    Text {
        /// Its most characters.
        most: usize,
    },
}

/// A setting's value, whatever its type.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// On or off.
    Toggle(bool),
    /// A number.
    Number(f32),
    /// The position of a word among its choices.
    Choice(usize),
    /// Text.
    Text(String),
}

/// One setting.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name in the stored text.
    pub key: &'static str,
    /// Its name in the menu.
    pub label: &'static str,
    /// The menu's page for it.
    pub section: &'static str,
    /// What it can hold.
    pub kind: Kind,
    /// Its value.
    pub get: fn(&Settings) -> Value,
    /// Changes it to a value of its kind.
    pub set: fn(&mut Settings, Value),
}

macro_rules! convert {
    ($($variant:ident: $type:ty),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }

        impl TryFrom<Value> for $type {
            type Error = ();

            fn try_from(value: Value) -> Result<Self, ()> {
                if let Value::$variant(value) = value { Ok(value) } else { Err(()) }
            }
        }
    )*};
}

convert!(Toggle: bool, Number: f32, Text: String);

/// One of a table's entries, counted from 1, or with 0 the one that goes with the player's seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pick(pub u8);

impl From<Pick> for Value {
    fn from(pick: Pick) -> Self {
        Self::Choice(pick.0.into())
    }
}

impl TryFrom<Value> for Pick {
    type Error = ();

    fn try_from(value: Value) -> Result<Self, ()> {
        if let Value::Choice(index) = value {
            index.try_into().map(Self).map_err(drop)
        } else {
            Err(())
        }
    }
}

/// Declares an enum that a setting can hold, with each variant's word. Its `KIND` goes in the table.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$about])* $variant),* }

        impl $name {
            pub(crate) const KIND: $crate::settings::Kind = $crate::settings::Kind::Choice(&[$($word),*]);
        }

        impl From<$name> for $crate::settings::Value {
            fn from(choice: $name) -> Self {
                Self::Choice(choice as usize)
            }
        }

        impl TryFrom<$crate::settings::Value> for $name {
            type Error = ();

            fn try_from(value: $crate::settings::Value) -> Result<Self, ()> {
                match value {
                    $crate::settings::Value::Choice(index) => [$(Self::$variant),*].get(index).copied().ok_or(()),
                    _ => Err(()),
                }
            }
        }
    };
}

pub(crate) use choice;

/// Declares [`Settings`]: by section, each field's key, type, default, label and [`Kind`].
macro_rules! settings {
    ($($section:literal {
        $($(#[$about:meta])* $key:ident: $type:ty = $default:expr, $label:literal, $kind:expr;)*
    })*) => {
        /// The player's settings. A change takes effect at once, and is stored.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings { $($($(#[$about])* pub $key: $type,)*)* }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($($key: $default,)*)* }
            }
        }

        impl Settings {
            /// Every setting, in the menu's order.
            pub const FIELDS: &[Field] = &[$($(Field {
                key: stringify!($key),
                label: $label,
                section: $section,
                kind: $kind,
                get: |settings| settings.$key.clone().into(),
                set: |settings, value| {
                    if let Ok(value) = value.try_into() {
                        settings.$key = value;
                    }
                },
            },)*)*];
        }
    };
}
pub(super) use settings;

/// A word as it is compared: whatever its case, and whatever joins its parts.
pub(super) fn plain(word: &str) -> String {
    word.trim().to_lowercase().replace([' ', '-'], "_")
}

impl Kind {
    /// Reads a value without its quotes, or says what it should have been.
    pub(super) fn parse(self, text: &str) -> Result<Value, String> {
        let word = plain(text);
        match self {
            Self::Toggle => match word.as_str() {
                "true" | "yes" | "on" | "1" => Ok(Value::Toggle(true)),
                "false" | "no" | "off" | "0" => Ok(Value::Toggle(false)),
                _ => Err("true or false".to_owned()),
            },
            Self::Number { least, most, .. } => {
                let number = text
                    .trim()
                    .replace(',', ".")
                    .replace('\u{2212}', "-")
                    .parse()
                    .ok();
                let fitting = number.filter(|number| (least..=most).contains(number));
                fitting
                    .map(Value::Number)
                    .ok_or(format!("a number from {least} to {most}"))
            }
            Self::Choice(words) => {
                let position = words.iter().position(|choice| plain(choice) == word);
                position
                    .map(Value::Choice)
                    .ok_or(format!("one of {}", words.join(", ")))
            }
            Self::Text { most } if text.chars().count() > most => {
                Err(format!("at most {most} characters"))
            }
            Self::Text { .. } => Ok(Value::Text(text.to_owned())),
        }
    }

    /// The value as TOML, whose strings are JSON's.
    pub(super) fn write(self, value: &Value) -> String {
        match (value, self) {
            (Value::Toggle(on), _) => on.to_string(),
            // Steps that were added up leave dust in the last digits.
            (Value::Number(number), _) => ((number * 1e4).round() / 1e4).to_string(),
            (Value::Choice(index), Self::Choice(words)) => format!("\"{}\"", words[*index]),
            (Value::Choice(index), _) => index.to_string(),
            (Value::Text(text), _) => serde_json::Value::from(text.as_str()).to_string(),
        }
    }
}
