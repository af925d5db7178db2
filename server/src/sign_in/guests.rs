//! The guest list: a text file with a guest on each line, read again whenever it changes.

use super::Account;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// Room for tens of thousands of guests.
const MAX_BYTES: u64 = 4 * 1024 * 1024;

/// Logins, addresses and `*@domain` in lower case, and `id:` with an id as it was written.
#[derive(Debug, PartialEq, Eq)]
struct Guests(BTreeSet<String>);

impl Guests {
    fn read(file: &Path) -> Result<Self> {
        let read = || Self::decode(&crate::bounded::read(file, MAX_BYTES)?);
        read().with_context(|| format!("cannot use the guest list {}", file.display()))
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() as u64 <= MAX_BYTES, "it is over 4 MiB");
        Self::parse(str::from_utf8(bytes).context("it must be saved as UTF-8")?)
    }

    fn parse(text: &str) -> Result<Self> {
        let mut guests = BTreeSet::new();
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let words = line.split_whitespace();
            let words = Vec::from_iter(words.take_while(|word| !word.starts_with('#')));
            let guest = match words[..] {
                [] => continue,
                [key, version] if key.eq_ignore_ascii_case("version") => match version {
                    "1" => continue,
                    _ => bail!("line {number} gives version {version}, and this server reads 1"),
                },
                // As a mail program gives it.
                [.., last] if last.starts_with('<') => entry(last.trim_matches(['<', '>', ','])),
                [word] => entry(word.trim_end_matches([',', ';'])),
                _ => None,
            };
            let Some(guest) = guest else {
                let (line, forms) = (line.trim(), "a login, an email address, *@DOMAIN or id:ID");
                bail!("line {number} is {line:?}, and must be one guest: {forms}");
            };
            guests.insert(guest);
        }
        Ok(Self(guests))
    }

    fn has(&self, account: &Account) -> bool {
        let domain = |email: &String| Some(format!("*@{}", email.rsplit_once('@')?.1));
        let names = account.login.iter().chain(&account.emails).cloned();
        names
            .chain(account.emails.iter().filter_map(domain))
            .map(|name| name.to_lowercase())
            .chain([format!("id:{}", account.id)])
            .any(|name| self.0.contains(&name))
    }
}

/// What a guest list holds, for a host who checks it.
pub fn describe_guests(bytes: &[u8]) -> Result<String> {
    let guests = Vec::from_iter(Guests::decode(bytes)?.0);
    Ok(format!(
        "A guest list of {}:\n  {}",
        guests.len(),
        guests.join("\n  ")
    ))
}

fn entry(word: &str) -> Option<String> {
    if let Some((_, id)) = word
        .split_once(':')
        .filter(|(key, _)| key.eq_ignore_ascii_case("id"))
    {
        return (!id.is_empty()).then(|| format!("id:{id}"));
    }
    let made_of = |text: &str, marks: &str| {
        let is_fit = |letter: char| letter.is_alphanumeric() || marks.contains(letter);
        !text.is_empty() && text.chars().all(is_fit)
    };
    let word = word.strip_prefix('@').unwrap_or(word).to_lowercase();
    let is_fit = match word.split_once('@') {
        Some((user, domain)) => (user == "*" || made_of(user, "-_.+'%=")) && made_of(domain, "-."),
        None => made_of(&word, "-_"),
    };
    is_fit.then_some(word)
}

/// What tells one saving of a file from another. One that cannot be opened has none, so it is read
/// when it can be.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    let about = File::open(file).ok()?.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}

pub(super) struct GuestList {
    file: PathBuf,
    known: Mutex<(Stamp, Guests)>,
}

impl GuestList {
    pub(super) fn open(file: &Path) -> Result<Self> {
        Ok(Self {
            file: file.to_owned(),
            known: Mutex::new((stamp(file), Guests::read(file)?)),
        })
    }

    pub(super) fn has(&self, account: &Account) -> bool {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let now = stamp(&self.file);
        if std::mem::replace(&mut known.0, now) != now {
            match Guests::read(&self.file) {
                Ok(guests) => known.1 = guests,
                Err(error) => tracing::error!("{error:#}; the list stays as it was"),
            }
        }
        known.1.has(account)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn account(id: &str, login: Option<&str>, email: &str) -> Account {
        Account {
            id: id.to_owned(),
            login: login.map(str::to_owned),
            emails: vec![email.to_owned()],
        }
    }

    #[test]
    fn a_list_as_people_save_it_reads_like_a_clean_one() {
        let clean = Guests::parse("one\ntwo@a.example\n*@b.example\nid:Xy|1\n").unwrap();
        let saved = "\u{feff}# Friday\r\nVersion 1\r\n\r\n @One,\t# hosts\r\nGuest Two <TWO@a.example>\r\
                     *@B.Example\u{a0}\r\nID:Xy|1";
        assert_eq!(Guests::parse(saved).unwrap(), clean);
    }

    #[test]
    fn a_wrong_line_is_named() {
        for line in [
            "version 2",
            "one two",
            "one,two",
            "@a.example",
            "id:",
            "o*@a.example",
        ] {
            let error = Guests::parse(&format!("fine\r\n\r\n{line}")).unwrap_err();
            assert!(error.to_string().contains("line 3"), "{line}: {error}");
        }
    }

    #[test]
    fn a_guest_is_known_by_login_address_domain_or_id_and_by_nothing_like_them() {
        let guests = Guests::parse("one\ntwo@a.example\n*@b.example\nid:Xy").unwrap();
        for (id, login, email, expected) in [
            ("1", Some("ONE"), "x@c.example", true),
            ("1", None, "Two@A.example", true),
            ("1", None, "x@b.example", true),
            ("Xy", None, "x@c.example", true),
            ("xy", Some("one2"), "one@a.example", false),
            ("one", None, "x@sub.b.example", false),
            ("1", None, "x@b.example@c.example", false),
        ] {
            assert_eq!(guests.has(&account(id, login, email)), expected, "{email}");
        }
    }

    #[test]
    fn a_changed_file_counts_at_once_and_a_broken_or_missing_one_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let (file, two) = (
            folder.path().join("guests.txt"),
            account("2", Some("two"), ""),
        );
        std::fs::write(&file, "one").unwrap();
        let list = GuestList::open(&file).unwrap();
        assert!(!list.has(&two));
        for text in ["one\ntwo", "not a guest"] {
            std::fs::write(&file, text).unwrap();
            assert!(list.has(&two));
        }
        std::fs::remove_file(&file).unwrap();
        assert!(list.has(&two));
    }
}
