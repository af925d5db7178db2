//! Text entry: a keyboard for names, and a keypad for a room's code.

use super::page::{Deed, Item, Look, Page};
use crate::hud::Icon;
use parlor_protocol::Password;

/// Plain, with Shift, and the symbols.
const LAYERS: [[&str; 4]; 3] = [
    ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm"],
    ["1234567890", "QWERTYUIOP", "ASDFGHJKL-", "ZXCVBNM"],
    ["!?.,:&+_#@", "áàâäãåæçéè", "êëíîïñóôöõ", "øßúùûüý"],
];
const CODE_DIGITS: usize = 6;
/// Of a long text, the last so many are shown.
const SHOWN_LETTERS: usize = 36;
/// The page whose text the diagnostics leave out.
pub(super) const PASSWORD_PAGE: &str = "password";

/// What is being typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Subject {
    Code,
    Chat,
    RoomName,
    /// What the picker should show.
    Search,
    /// The one that a room asks for.
    Password,
    NewPassword,
    Seed,
    WorldName(u64),
    /// By its index among the settings' fields.
    Setting(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Key {
    Letter(char),
    Erase,
    Shift,
    Symbols,
    Done,
}

#[derive(Debug, Default)]
pub(super) struct Typist {
    pub(super) text: String,
    title: &'static str,
    most: usize,
    digits_only: bool,
    is_secret: bool,
    layer: usize,
}

impl Typist {
    pub(super) fn code() -> Self {
        Self {
            digits_only: true,
            ..Self::words("Join by code", "", CODE_DIGITS)
        }
    }

    /// It is shown as it is typed, since a party's password is said aloud, and starts in lower case.
    pub(super) fn password(title: &'static str) -> Self {
        Self {
            is_secret: true,
            layer: 0,
            ..Self::words(title, "", Password::MAX_CHARACTERS)
        }
    }

    /// Edits `text`, up to `most` characters.
    pub(super) fn words(title: &'static str, text: &str, most: usize) -> Self {
        Self {
            text: text.to_owned(),
            title,
            most,
            digits_only: false,
            is_secret: false,
            layer: usize::from(text.is_empty()),
        }
    }

    pub(super) fn press(&mut self, key: Key) {
        match key {
            Key::Letter(letter) => {
                let fit = !letter.is_control() && (letter.is_ascii_digit() || !self.digits_only);
                if fit && self.text.chars().count() < self.most {
                    self.text.push(letter);
                }
                self.layer = 0;
            }
            Key::Erase => drop(self.text.pop()),
            Key::Shift => self.layer = usize::from(self.layer != 1),
            Key::Symbols => self.layer = if self.layer == 2 { 0 } else { 2 },
            Key::Done => {}
        }
    }

    pub(super) fn page(&self) -> Page {
        let key =
            |id: &str, label: &str, key| Item::new(id, label, Deed::Press(key)).look(Look::Key);
        // A key is named by its plain letter, so that it keeps the focus when the layer changes.
        let letters = |plain: &str, shown: &str| -> Vec<_> {
            let pairs = plain.chars().zip(shown.chars());
            let letter = |(id, shown): (char, char)| {
                key(&id.to_string(), &shown.to_string(), Key::Letter(shown))
            };
            pairs.map(letter).collect()
        };
        let erase = key("erase", "Erase", Key::Erase).icon(Icon::Erase);
        let done = |label| key("done", label, Key::Done).look(Look::Main);
        let mut page = Page::new("keyboard", self.title, "");
        page.whole = true;
        if self.digits_only {
            (page.name, page.subtitle) = ("join", "The six digits of a friend's room".to_owned());
            let digits = self.text.chars().chain(std::iter::repeat('_'));
            let digits: Vec<_> = digits.take(CODE_DIGITS).map(String::from).collect();
            page.add(Item::inert(Look::Key, digits.join("  ")).detail(&self.text));
            page.rows
                .extend(["123", "456", "789"].map(|row| letters(row, row)));
            page.rows
                .push([vec![erase], letters("0", "0"), vec![done("Join")]].concat());
            return page;
        }
        page.subtitle = format!("{} of {} characters", self.text.chars().count(), self.most);
        if self.is_secret {
            page.name = PASSWORD_PAGE;
        }
        let hidden = self.text.chars().count().saturating_sub(SHOWN_LETTERS);
        page.add(Item::inert(
            Look::Typed,
            match hidden {
                1.. if self.most > 2 * SHOWN_LETTERS => {
                    String::from_iter(['…'].into_iter().chain(self.text.chars().skip(hidden)))
                }
                _ => self.text.clone(),
            },
        ));
        let [digits, top, middle, bottom] =
            [0, 1, 2, 3].map(|row| letters(LAYERS[0][row], LAYERS[self.layer][row]));
        let shift = key("shift", "Shift", Key::Shift).icon(Icon::Shift);
        let bottom = [vec![shift.span(1.5)], bottom, vec![erase.span(1.5)]].concat();
        let symbols = if self.layer == 2 { "abc" } else { "é?!" };
        let last = vec![
            key("symbols", symbols, Key::Symbols).span(2.0),
            key("space", "Space", Key::Letter(' ')).span(5.0),
            done("Done").span(3.0),
        ];
        page.rows.extend([digits, top, middle, bottom, last]);
        page
    }
}
