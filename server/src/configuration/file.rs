//! Reads the settings file, and names each mistake in it with its line.

use super::Configuration;
use super::given::Given;
use super::keys::KEYS;
use anyhow::{Result, anyhow, bail, ensure};
use std::path::Path;
use toml::de::{DeTable, DeValue};

/// Room for a guest list of thousands.
pub(super) const MAX_BYTES: u64 = 1 << 20;
const VERSION: &str = "1";

/// A key with its value, from under any headings.
struct Entry<'a> {
    /// In bytes from the start.
    position: usize,
    name: String,
    value: &'a DeValue<'a>,
}

/// Sets what the file sets, and returns those keys with their values.
pub(super) fn apply(
    path: &Path,
    bytes: &[u8],
    configuration: &mut Configuration,
) -> Result<Vec<(&'static str, Given)>> {
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        "it is over 1 MiB, which is too long for settings"
    );
    let text = encoding_rs::UTF_8
        .decode(bytes)
        .0
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        // Text that is copied from a web page has these for spaces.
        .replace('\u{a0}', " ");
    ensure!(
        !text.contains('\0'),
        "it is not text, nor any other kind of file that Parlor reads"
    );
    let line = |position| {
        1 + text
            .bytes()
            .take(position)
            .filter(|byte| *byte == b'\n')
            .count()
    };
    // The parser's own report quotes the line, which may hold a secret.
    let table = DeTable::parse(&text).map_err(|error| {
        let number = line(error.span().unwrap_or_default().start);
        let hint = hint(text.lines().nth(number - 1).unwrap_or_default());
        anyhow!("line {number}: {}{hint}", error.message())
    })?;
    let mut entries = Vec::new();
    flatten(table.get_ref(), "", &mut entries);
    entries.sort_by_key(|entry| entry.position);

    let folder = path.parent().unwrap_or(Path::new(""));
    let (mut set, mut mistakes) = (Vec::new(), Vec::new());
    for entry in entries {
        if let Err(why) = take(&entry, folder, configuration, &mut set) {
            mistakes.push(format!("line {}: {why}", line(entry.position)));
        }
        if mistakes.len() == 20 {
            break;
        }
    }
    match &mistakes[..] {
        [] => Ok(set),
        [mistake] => bail!("{mistake}"),
        _ => bail!("it has several mistakes:\n  {}", mistakes.join("\n  ")),
    }
}

fn hint(line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        ". Use straight quotes"
    } else if line.contains('\\') {
        r". Put a Windows path in single quotes, as in 'C:\Parlor'"
    } else {
        ". A setting looks like port = 8787 or bind = \"127.0.0.1\""
    }
}

fn flatten<'a>(table: &'a DeTable<'a>, heading: &str, entries: &mut Vec<Entry<'a>>) {
    for (key, value) in table {
        let plain = key
            .get_ref()
            .trim()
            .to_lowercase()
            .replace(['-', ' ', '.'], "_");
        let name = format!("{heading}{plain}");
        match value.get_ref() {
            DeValue::Table(inner) => flatten(inner, &format!("{name}_"), entries),
            value => entries.push(Entry {
                position: key.span().start,
                name,
                value,
            }),
        }
    }
}

fn take(
    Entry { name, value, .. }: &Entry,
    folder: &Path,
    configuration: &mut Configuration,
    set: &mut Vec<(&'static str, Given)>,
) -> Result<(), String> {
    if name == "version" {
        return match text_of(value)? {
            version if version == VERSION => Ok(()),
            other => Err(format!(
                "its version is {other}, and this server reads {VERSION}"
            )),
        };
    }
    let key = KEYS.iter().find(|key| key.name == name);
    let key = key.ok_or_else(|| unknown(name))?;
    if set.iter().any(|(other, _)| other == name) {
        return Err(format!("{name} is set twice"));
    }
    let texts = match value {
        DeValue::Array(items) => items.iter().map(|item| text_of(item.get_ref())).collect(),
        DeValue::String(text) if text.trim().is_empty() => return Ok(()),
        one => text_of(one).map(|text| vec![text]),
    };
    let given = Given::new(texts.map_err(|why| format!("{name}: {why}"))?, folder);
    (key.set)(configuration, &given)
        .map_err(|why| format!("{name} is {}: {why}", key.show(&given)))?;
    set.push((key.name, given));
    Ok(())
}

/// A number reads the same with quotes and without.
fn text_of(value: &DeValue) -> Result<String, String> {
    Ok(match value {
        DeValue::String(text) if text.contains('\u{fffd}') => {
            return Err("its text is not UTF-8; save the file as that".to_owned());
        }
        DeValue::String(text) => text.trim().to_owned(),
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |number| number.to_string()),
        DeValue::Float(number) => number.as_str().to_owned(),
        DeValue::Boolean(switch) => switch.to_string(),
        other => return Err(format!("no {} belongs here", other.type_str())),
    })
}

fn unknown(name: &str) -> String {
    let names = || KEYS.iter().map(|key| key.name);
    let likeness = |other: &str| strsim::jaro_winkler(name, other);
    // One that has slipped under a heading, or else one that is mistyped.
    let meant = names().find(|other| name.ends_with(&format!("_{other}")));
    if let Some(meant) = meant {
        return format!("there is no key {name:?}; {meant} belongs above the first heading");
    }
    match names().max_by(|one, other| likeness(one).total_cmp(&likeness(other))) {
        Some(meant) if likeness(meant) > 0.8 => {
            format!("there is no key {name:?}; did you mean {meant}?")
        }
        _ => format!("there is no key {name:?}; `parlor-server --help` lists them"),
    }
}
