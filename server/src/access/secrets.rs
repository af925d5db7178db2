//! `access.json`: the admin token, the key that seals passes, and the passes that were given up.

use crate::vault::{ACCESS, Vault};
use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ring::hmac;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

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
    vault: Vault,
    pub(crate) admin_token: String,
    key: hmac::Key,
    stored: Mutex<Stored>,
    /// Not the lock above, so that nobody waits for a disk to be let in.
    writing: Mutex<()>,
}

/// 192 random bits, fit for a link.
pub(crate) fn random_text() -> String {
    BASE64.encode(crate::random::<24>())
}

impl Secrets {
    /// Reads them, or makes them. Damaged ones are never overwritten.
    pub(crate) fn open(vault: &Vault, chosen_token: Option<&Secret>) -> Result<Self> {
        let stored = vault.amend(ACCESS, load_or_create).with_context(|| {
            let cure = "move it away to get a new admin token and sign everyone out";
            format!("cannot use {}; {cure}", vault.place(ACCESS))
        })?;
        Ok(Self {
            vault: vault.clone(),
            admin_token: chosen_token
                .map_or(&stored.admin_token, |token| &token.0)
                .clone(),
            key: hmac::Key::new(hmac::HMAC_SHA256, stored.key.as_bytes()),
            stored: Mutex::new(stored),
            writing: Mutex::default(),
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
        self.stored().signed_out.insert(pass.to_owned(), until);
        self.reconcile(now)
    }

    /// Stores the sign-outs that only this server knows of, and learns those of any others. It waits
    /// for the disk or the database.
    pub(crate) fn reconcile(&self, now: u64) -> Result<()> {
        let _turn = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let known = self.stored().clone();
        let amended = self.vault.amend(ACCESS, |text| {
            let before = text.map(parse).transpose()?;
            let mut stored = before.clone().unwrap_or_else(|| known.clone());
            stored.signed_out.extend(known.signed_out.clone());
            stored.trim(now);
            let is_same = before.is_some_and(|before| before.signed_out == stored.signed_out);
            let text = (!is_same).then(|| serde_json::to_string_pretty(&stored));
            Ok((stored.signed_out, text.transpose()?))
        });
        let all = amended.with_context(|| format!("cannot write {}", self.place()))?;
        let mut known = self.stored();
        known.signed_out.extend(all);
        known.trim(now);
        Ok(())
    }

    pub(crate) fn place(&self) -> String {
        self.vault.place(ACCESS)
    }
}

impl Stored {
    fn trim(&mut self, now: u64) {
        let mut passes = Vec::from_iter(std::mem::take(&mut self.signed_out));
        passes.retain(|(_, until)| *until > now);
        passes.sort_by_key(|(_, until)| *until);
        self.signed_out = passes.into_iter().rev().take(MAX_SIGNED_OUT).collect();
    }
}

/// With its text, if it is new.
fn load_or_create(text: Option<&str>) -> Result<(Stored, Option<String>)> {
    if let Some(text) = text {
        return Ok((parse(text)?, None));
    }
    let stored = Stored {
        version: VERSION,
        admin_token: random_text(),
        key: random_text(),
        signed_out: BTreeMap::new(),
    };
    let text = serde_json::to_string_pretty(&stored)?;
    Ok((stored, Some(text)))
}

fn parse(text: &str) -> Result<Stored> {
    let json: serde_json::Value = serde_json::from_str(text)?;
    if json["version"] != VERSION {
        let version = &json["version"];
        bail!("its version is {version}, and this server reads {VERSION}");
    }
    // The parser's own words could quote a secret.
    let stored = serde_json::from_value::<Stored>(json).ok();
    let stored = stored.filter(|stored| stored.admin_token.len().min(stored.key.len()) >= 16);
    stored.context("its token, its key or its list of passes is missing or damaged")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seal_holds_only_for_its_own_contents_purpose_and_server() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let open = |which: usize| {
            Secrets::open(&Vault::Folder(folders[which].path().into()), None).unwrap()
        };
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
        let open = || Secrets::open(&Vault::Folder(folder.path().into()), None).unwrap();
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
            let file = folder.path().join(ACCESS);
            std::fs::write(&file, contents).unwrap();
            let message = format!(
                "{:#}",
                Secrets::open(&Vault::Folder(folder.path().into()), None)
                    .err()
                    .unwrap()
            );
            assert!(
                message.contains(ACCESS) && message.contains(cause),
                "{message}"
            );
            assert_eq!(std::fs::read_to_string(file).unwrap(), contents);
        }
    }
}
