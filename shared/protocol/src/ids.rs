//! The small values that name things on the wire.

use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// A room's time, counted from its opening. It lasts four and a half years.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    /// The tick that is `ticks` later.
    pub const fn after(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }

    /// Ticks from `earlier` to this one, or 0 if it is not earlier.
    pub const fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

/// A seat in a room. A newcomer gets the lowest free number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SeatId(pub u16);

/// Counts the stages that a seat has entered, so that stragglers from an earlier one are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Epoch(pub u8);

/// The secret with which a player takes their seat back.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token(pub [u8; 16]);

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token(secret)")
    }
}

/// The six digits that name a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoomCode(u32);

impl RoomCode {
    /// The code of a room that runs on the player's own device.
    pub const LOCAL: Self = Self(0);

    /// Turns any random number into a code with no leading zero.
    pub const fn from_random(random: u64) -> Self {
        Self(100_000 + (random % 900_000) as u32)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:06}", self.0)
    }
}

impl FromStr for RoomCode {
    type Err = &'static str;

    /// Spaces and hyphens, which people put between the digits, are passed over.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits: String = text
            .chars()
            .filter(|letter| !letter.is_whitespace() && *letter != '-')
            .collect();
        let six = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_digit());
        let code = digits.parse().ok().filter(|_| six);
        code.map(Self).ok_or("a room code is six digits")
    }
}

/// A player's name: at most [`Name::MAX_CHARACTERS`] characters on one line, or empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Name(String);

impl Name {
    /// What fits above a head and in a scoreboard's row.
    pub const MAX_CHARACTERS: usize = 16;

    /// Makes a name of any text, by dropping what cannot be shown and cutting it to length.
    pub fn new(text: &str) -> Self {
        Self(one_line(text, Self::MAX_CHARACTERS))
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The text without what cannot be shown, on one line, and cut to `most` characters.
pub(crate) fn one_line(text: &str, most: usize) -> String {
    // Direction overrides would reorder the text around it.
    let hidden = |letter: char| {
        (letter.is_control() && !letter.is_whitespace())
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(letter, '\u{200b}' | '\u{feff}')
    };
    let shown = text.replace(hidden, "");
    let words = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    let cut: String = words.chars().take(most).collect();
    cut.trim_end().to_owned()
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_sixteen_characters_on_one_line() {
        assert_eq!(Name::new("  two\r\nlines\u{202e}\0 ").as_str(), "two lines");
        assert_eq!(Name::new(&"é".repeat(40)).as_str(), "é".repeat(16));
        assert_eq!(Name::new("<b>&'\"").as_str(), "<b>&'\"");
    }

    #[test]
    fn a_name_from_the_wire_is_cut_too() {
        let name: Name = crate::decode(&crate::encode(&"x".repeat(99))).unwrap();
        assert_eq!(name.as_str().len(), 16);
    }

    #[test]
    fn a_room_code_reads_as_people_type_it() {
        for text in ["123456", " 123 456\n", "123-456"] {
            assert_eq!(text.parse::<RoomCode>().unwrap().to_string(), "123456");
        }
        for text in ["12345", "1234567", "+12345", "12345x", ""] {
            assert_eq!(text.parse::<RoomCode>(), Err("a room code is six digits"));
        }
    }
}
