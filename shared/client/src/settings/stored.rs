//! Settings as text: TOML with one `key = value` on each line.
//!
//! Each line is read by itself, so a bad one costs only its own field. A change rewrites only its
//! own line, so comments, mistakes and a later version's keys all stay as they are.

use super::field::plain;
use super::{Field, Settings};

/// The format's version.
const VERSION: u32 = 1;

/// The text that is stored, and the settings that it stands for.
#[derive(Debug, Default)]
pub(crate) struct Stored {
    text: String,
    settings: Settings,
}

/// A line that sets something.
struct Line<'a> {
    key: String,
    value: String,
    comment: &'a str,
}

impl<'a> Line<'a> {
    /// Nothing, for a blank line, a comment or a heading.
    fn read(line: &'a str) -> Option<Result<Self, &'static str>> {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || line.starts_with(['#', ';', '[']) || line.starts_with("//") {
            return None;
        }
        let Some((key, rest)) = line.split_once(['=', ':']) else {
            return Some(Err("it is not of the form key = value"));
        };
        let key = plain(key.trim().trim_matches(['"', '\'']));
        Some(split_value(rest.trim()).map(|(value, comment)| Self {
            key,
            value,
            comment,
        }))
    }
}

/// A value without its quotes, and the comment after it.
fn split_value(text: &str) -> Result<(String, &str), &'static str> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let closing = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')]
        .into_iter()
        .find(|(opening, _)| text.starts_with(*opening));
    let (value, rest) = match (strings.next(), closing) {
        (Some(Ok(value)), _) => (value, &text[strings.byte_offset()..]),
        (_, Some((opening, closing))) => {
            let parts = text[opening.len_utf8()..].split_once(closing);
            parts
                .map(|(value, rest)| (value.to_owned(), rest))
                .ok_or("its quotes are not closed")?
        }
        _ => {
            let (value, rest) = text.split_at(text.find('#').unwrap_or(text.len()));
            (value.trim().to_owned(), rest)
        }
    };
    match rest.trim() {
        comment if comment.is_empty() || comment.starts_with('#') => Ok((value, comment)),
        _ => Err("something follows its closing quote"),
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

impl Stored {
    /// Takes new text. Returns the settings in it, and a complaint for each line that is left out.
    pub(crate) fn load(&mut self, text: &str) -> (Settings, Vec<String>) {
        let (mut settings, mut complaints, mut is_later) = (Settings::default(), Vec::new(), false);
        let mut apply = |Line { key, value, .. }: Line<'_>| {
            if key == "version" {
                is_later = value
                    .parse::<f32>()
                    .map_err(|_| "version must be a number")?
                    > VERSION as f32;
                return Ok(());
            }
            match Settings::FIELDS.iter().find(|field| field.key == key) {
                Some(field) => match field.kind.parse(&value) {
                    Ok(value) => (field.set)(&mut settings, value),
                    Err(wanted) => {
                        return Err(format!("{key} must be {wanted}, not {:?}", brief(&value)));
                    }
                },
                None if is_later => {}
                None => return Err(format!("there is no setting {:?}", brief(&key))),
            }
            Ok(())
        };
        for (line, number) in lines(text).zip(1..) {
            if let Some(Err(reason)) = Line::read(line).map(|line| apply(line?)) {
                complaints.push(format!(
                    "line {number} of the settings is left out: {reason}"
                ));
            }
        }
        (self.text, self.settings) = (text.to_owned(), settings.clone());
        (settings, complaints)
    }

    /// The text to store, if `settings` are not what it stands for.
    pub(crate) fn update(&mut self, settings: &Settings) -> Option<&str> {
        if *settings == self.settings {
            return None;
        }
        let mut lines: Vec<_> = lines(&self.text).map(str::to_owned).collect();
        if position(&lines, "version").is_none() {
            lines.insert(0, format!("version = {VERSION}"));
        }
        let changed = |field: &&Field| (field.get)(settings) != (field.get)(&self.settings);
        for field in Settings::FIELDS.iter().filter(changed) {
            let line = line(field, settings);
            match position(&lines, field.key) {
                Some((at, comment)) => {
                    lines[at] = format!("{line} {comment}").trim_end().to_owned()
                }
                None => lines.push(line),
            }
        }
        let ending = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        (self.text, self.settings) = (lines.join(ending) + ending, settings.clone());
        Some(&self.text)
    }
}

/// Every setting as stored `text` leaves it, in the same form, and a complaint for each line of it
/// that is left out.
pub fn explain(text: &str) -> (String, Vec<String>) {
    let (settings, mut complaints) = Stored::default().load(text);
    complaints.extend(crate::devices::Devices::check_bindings(&settings).err());
    let lines = Settings::FIELDS
        .iter()
        .map(|field| line(field, &settings) + "\n");
    (
        format!("version = {VERSION}\n{}", String::from_iter(lines)),
        complaints,
    )
}

fn line(field: &Field, settings: &Settings) -> String {
    format!(
        "{} = {}",
        field.key,
        field.kind.write(&(field.get)(settings))
    )
}

/// The last line that sets `key`, which is the one that counts, and its comment.
fn position(lines: &[String], key: &str) -> Option<(usize, String)> {
    lines.iter().enumerate().rev().find_map(|(at, line)| {
        let line = Line::read(line)?.ok().filter(|line| line.key == key)?;
        Some((at, line.comment.to_owned()))
    })
}

fn brief(text: &str) -> String {
    text.chars().take(40).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Kind, Value};

    fn load(text: &str) -> (Settings, Vec<String>) {
        Stored::default().load(text)
    }

    #[test]
    fn a_name_reads_however_it_is_saved_or_quoted() {
        for text in [
            "name = \"Zo\\u00eb #1\"",
            "\u{feff}Name='Zoë #1' # mine\r\n\r\n",
            "[player]\r; old\r\tNAME : “Zoë #1”\r",
            "name = \"other\"\n\"name\" = \"Zoë #1\"",
        ] {
            let (settings, complaints) = load(text);
            assert_eq!(
                (settings.name.as_str(), complaints),
                ("Zoë #1", vec![]),
                "{text}"
            );
        }
    }

    #[test]
    fn what_is_explained_reads_back_whole_and_the_manual_has_every_key() {
        let (text, _) = explain("NAME: Zoë");
        assert_eq!(load(&text), load("name = Zoë"));
        let manual = include_str!("../../../../docs/settings.md");
        for field in Settings::FIELDS {
            assert!(
                text.contains(field.key) && manual.contains(&format!("| `{}` |", field.key)),
                "{}",
                field.key
            );
        }
    }

    #[test]
    fn a_bad_line_costs_only_itself_and_is_named() {
        let (settings, complaints) =
            load("what\nname = Kept\ncolour = 3\nname = \"open\nname = \"seventeen letters\"");
        assert_eq!(settings, load("name = Kept").0);
        let causes = [
            "1 of the settings is left out: it is not",
            "3 of the settings is left out: there is no setting \"colour\"",
            "4 of the settings is left out: its quotes",
            "5 of the settings is left out: name must be at most 16",
        ];
        assert_eq!(complaints.len(), causes.len());
        assert!(
            complaints
                .iter()
                .zip(causes)
                .all(|(complaint, cause)| complaint.contains(cause)),
            "{complaints:?}"
        );
    }

    #[test]
    fn a_change_rewrites_its_own_line_and_keeps_a_later_versions_keys() {
        let mut stored = Stored::default();
        let (mut settings, complaints) =
            stored.load("version = 7\r\n# Mine\r\nname = Old # first\r\nnovelty = 3\r\n");
        assert_eq!((stored.update(&settings), complaints), (None, vec![]));
        settings.name = "\"New\"".to_owned();
        assert_eq!(
            stored.update(&settings),
            Some("version = 7\r\n# Mine\r\nname = \"\\\"New\\\"\" # first\r\nnovelty = 3\r\n")
        );
    }

    #[test]
    fn every_setting_comes_back_at_both_ends_of_its_range_and_none_goes_beyond() {
        for field in Settings::FIELDS {
            let (values, wrong) = match field.kind {
                Kind::Toggle => ([false, true].map(Value::Toggle), "maybe".to_owned()),
                Kind::Number { least, most, step } => {
                    ([least, most].map(Value::Number), (most + step).to_string())
                }
                Kind::Choice(words) => ([0, words.len() - 1].map(Value::Choice), "other".repeat(2)),
                Kind::Text { most } => (
                    ["\\".to_owned(), "é".repeat(most)].map(Value::Text),
                    "x".repeat(most + 1),
                ),
            };
            for value in values {
                let mut settings = Settings::default();
                (field.set)(&mut settings, value.clone());
                let text = Stored::default()
                    .update(&settings)
                    .unwrap_or_default()
                    .to_owned();
                assert_eq!((field.get)(&load(&text).0), value, "{text}");
            }
            for wrong in [wrong.as_str(), "NaN"]
                .into_iter()
                .take(1 + usize::from(!matches!(field.kind, Kind::Text { .. })))
            {
                let (settings, complaints) = load(&format!("{} = {wrong}", field.key));
                assert_eq!(
                    (settings, complaints.len()),
                    (Settings::default(), 1),
                    "{}",
                    field.key
                );
            }
        }
    }
}
