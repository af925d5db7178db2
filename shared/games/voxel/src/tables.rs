//! The tables in `assets/` that survival's numbers come from. They are part of the program, so a
//! faulty line is its bug: reading one panics with the line, and a test reads them all.

mod harvest;
mod recipes;
mod species;
mod things;
mod tuning;

pub(crate) use harvest::{Yield, dig_seconds, finds, leavings};
pub(crate) use recipes::{RECIPES, Recipe, Station, cooked, fuel_seconds};
pub(crate) use species::{Goal, Species, Trait};
pub use things::Thing;
pub(crate) use things::{Role, ToolKind};
pub(crate) use tuning::{TUNING, ticks};

use crate::item::Item;
use std::str::{FromStr, SplitWhitespace};

/// A table's text, by its name in `assets/`.
macro_rules! asset {
    ($name:literal) => {
        include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../../assets/",
            $name
        ))
    };
}
pub(crate) use asset;

/// The words of one line.
#[derive(Clone)]
pub(crate) struct Row {
    line: &'static str,
    words: SplitWhitespace<'static>,
}

pub(crate) fn rows(text: &'static str) -> impl Iterator<Item = Row> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let said = lines.filter(|line| !matches!(line.trim().bytes().next(), None | Some(b'#')));
    said.map(|line| Row {
        line,
        words: line.split_whitespace(),
    })
}

impl Iterator for Row {
    type Item = &'static str;

    fn next(&mut self) -> Option<&'static str> {
        self.words.next()
    }
}

impl Row {
    pub(crate) fn is_indented(&self) -> bool {
        self.line.starts_with(char::is_whitespace)
    }

    pub(crate) fn sure<T>(&self, found: Option<T>) -> T {
        found.unwrap_or_else(|| panic!("a table has a faulty line: {}", self.line))
    }

    pub(crate) fn word(&mut self) -> &'static str {
        let word = self.next();
        self.sure(word)
    }

    pub(crate) fn number<T: FromStr>(&mut self) -> T {
        let number = self.word().parse().ok();
        self.sure(number)
    }

    /// Six hexadecimal digits, in sRGB.
    pub(crate) fn colour(&mut self) -> [u8; 3] {
        let colour = colour(self.word());
        self.sure(colour)
    }

    /// What `read` makes of each word that is left.
    pub(crate) fn rest<T>(&mut self, read: impl Fn(&'static str) -> Option<T>) -> Vec<T> {
        let all = self.by_ref().map(read).collect();
        self.sure(all)
    }

    fn item(&mut self) -> Item {
        let item = Item::named(self.word());
        self.sure(item)
    }
}

pub(crate) fn colour(digits: &str) -> Option<[u8; 3]> {
    let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(colour)
}

/// Whether a name is a pattern, or ends as one that starts with `*` does.
fn fits(pattern: &str, name: &str) -> bool {
    (pattern.strip_prefix('*')).map_or(name == pattern, |ending| name.ends_with(ending))
}
