//! `access.json`: the admin token, the key that seals passes, and the passes that were given up.

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ring::hmac;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const FILE: &str = "access.json";
const VERSION: u32 = 1;
/// Passes that are remembered as given up. Beyond it, those that end soonest are forgotten.
const MAX_SIGNED_OUT: usize = 10_000;

/// Text that no `Debug` shows.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(pub String);

impl std::fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Secret")
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    version: u32,
    admin_token: String,
    key: String,
    /// Each pass's id, and the second since 1970 at which it would have ended.
    signed_out: BTreeMap<String, u64>,
}

pub(crate) struct Secrets {
    pub(crate) file: PathBuf,
    pub(crate) admin_token: String,
    key: hmac::Key,
    stored: Mutex<Stored>,
}

/// 192 random bits, fit for a link.
pub(crate) fn random_text() -> String {
    BASE64.encode(crate::random::<24>())
}

impl Secrets {
    /// Reads the file, or makes it. A damaged one is never overwritten.
    pub(crate) fn open(folder: &Path, chosen_token: Option<&Secret>) -> Result<Self> {
        let file = folder.join(FILE);
        let stored = load_or_create(&file).with_context(|| {
            let cure = "move it away to get a new admin token and sign everyone out";
            format!("cannot use {}; {cure}", file.display())
        })?;
        Ok(Self {
            file,
            admin_token: chosen_token
                .map_or(&stored.admin_token, |token| &token.0)
                .clone(),
            key: hmac::Key::new(hmac::HMAC_SHA256, stored.key.as_bytes()),
            stored: Mutex::new(stored),
        })
    }

    /// It takes as long for a near miss as for a far one.
    pub(crate) fn is_admin_token(&self, shown: &str) -> bool {
        let right = hmac::sign(&self.key, self.admin_token.as_bytes());
        hmac::verify(&self.key, shown.as_bytes(), right.as_ref()).is_ok()
    }

    /// Text that anyone can read and nobody can change, good for this `purpose` alone.
    pub(crate) fn seal(&self, purpose: &str, contents: &impl Serialize) -> String {
        let json = serde_json::to_vec(contents).expect("what is sealed is plain data");
        let body = BASE64.encode(json);
        let tag = hmac::sign(&self.key, format!("{purpose}\n{body}").as_bytes());
        format!("{body}.{}", BASE64.encode(tag))
    }

    pub(crate) fn unseal<T: DeserializeOwned>(&self, purpose: &str, text: &str) -> Option<T> {
        let (body, tag) = text.split_once('.')?;
        let signed = format!("{purpose}\n{body}");
        hmac::verify(&self.key, signed.as_bytes(), &BASE64.decode(tag).ok()?).ok()?;
        serde_json::from_slice(&BASE64.decode(body).ok()?).ok()
    }

    fn stored(&self) -> MutexGuard<'_, Stored> {
        self.stored.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn is_signed_out(&self, pass: &str) -> bool {
        self.stored().signed_out.contains_key(pass)
    }

    /// Voids a pass that would have been good `until` then. It waits for the disk.
    pub(crate) fn sign_out(&self, pass: &str, until: u64, now: u64) -> Result<()> {
        let mut stored = self.stored();
        let passes = &mut stored.signed_out;
        let is_full = passes.len() >= MAX_SIGNED_OUT;
        let soonest = passes.values().copied().min().filter(|_| is_full);
        passes.retain(|_, until| *until > soonest.unwrap_or(0).max(now));
        passes.insert(pass.to_owned(), until);
        save(&self.file, &stored).with_context(|| format!("cannot write {}", self.file.display()))
    }
}

fn load_or_create(file: &Path) -> Result<Stored> {
    let text = match std::fs::read_to_string(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let stored = Stored {
                version: VERSION,
                admin_token: random_text(),
                key: random_text(),
                signed_out: BTreeMap::new(),
            };
            save(file, &stored)?;
            return Ok(stored);
        }
        text => text?,
    };
    let json: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    if json["version"] != VERSION {
        let version = &json["version"];
        bail!("its version is {version}, and this server reads {VERSION}");
    }
    // The parser's own words could quote a secret.
    let stored = serde_json::from_value::<Stored>(json).ok();
    let stored = stored.filter(|stored| stored.admin_token.len().min(stored.key.len()) >= 16);
    stored.context("its token, its key or its list of passes is missing or damaged")
}

/// Replaces the file in one step, readable by its owner alone.
fn save(file: &Path, stored: &Stored) -> Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&serde_json::to_vec_pretty(stored)?)?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seal_holds_only_for_its_own_contents_purpose_and_server() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let open = |which: usize| Secrets::open(folders[which].path(), None).unwrap();
        let sealed = open(0).seal("pass", &7);
        assert_eq!(open(0).unseal("pass", &sealed), Some(7));
        assert_eq!(open(0).unseal::<u8>("attempt", &sealed), None);
        assert_eq!(open(1).unseal::<u8>("pass", &sealed), None);
        let changed = sealed.replacen(&BASE64.encode("7"), &BASE64.encode("8"), 1);
        assert_eq!(open(0).unseal::<u8>("pass", &changed), None);
    }

    #[test]
    fn a_sign_out_outlasts_a_restart_and_is_dropped_once_the_pass_has_ended() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Secrets::open(folder.path(), None).unwrap();
        open().sign_out("first", 100, 0).unwrap();
        assert!(open().is_signed_out("first"));
        open().sign_out("second", 300, 200).unwrap();
        assert!(!open().is_signed_out("first") && open().is_signed_out("second"));
    }

    #[test]
    fn a_damaged_or_newer_file_is_reported_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let blank = r#"{"version": 1, "admin_token": "", "key": "", "signed_out": {}}"#;
        for (contents, cause) in [
            ("", "EOF"),
            (r#"{"version": 7}"#, "its version is 7"),
            (blank, "damaged"),
        ] {
            let file = folder.path().join(FILE);
            std::fs::write(&file, contents).unwrap();
            let message = format!("{:#}", Secrets::open(folder.path(), None).err().unwrap());
            assert!(
                message.contains(FILE) && message.contains(cause),
                "{message}"
            );
            assert_eq!(std::fs::read_to_string(file).unwrap(), contents);
        }
    }
}
