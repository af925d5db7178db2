//! The options that a game's room can be opened with, declared so that a menu can offer them.

/// One field of a game's options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameOption {
    /// Its key in the JSON object that [`Game::level`](crate::Game::level) is given.
    pub key: &'static str,
    /// Its name for people.
    pub label: &'static str,
    /// What it can be.
    pub kind: OptionKind,
}

/// The values of a [`GameOption`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// True or false, with its default.
    Switch(bool),
    /// One of these words, which are in lower case. The first is its default.
    Choice(&'static [&'static str]),
    /// A whole number.
    Number {
        /// What it is unless it is set.
        default: u32,
        /// The least and the most.
        range: [u32; 2],
        /// How far one press moves it.
        step: u32,
    },
}

impl GameOption {
    /// The range of the first of `options` whose `given` number is not a whole one within it. That
    /// tells more than a reader's complaint of a number that does not fit its type.
    pub fn range_fault(options: &[Self], given: impl Fn(&str) -> Option<f64>) -> Option<String> {
        options.iter().find_map(|Self { key, kind, .. }| {
            let (OptionKind::Number { range, .. }, number) = (kind, given(key)?) else {
                return None;
            };
            let [least, most] = range.map(f64::from);
            (number.fract() != 0.0 || !(least..=most).contains(&number))
                .then(|| format!("{key} must be a whole number from {least} to {most}"))
        })
    }
}
