//! A value that is saved as JSON with a version, and never over bytes that could not be read.

use crate::Batch;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Reads and writes one key of a game's saves: a JSON object, to which it adds `version`.
///
/// Bytes that cannot be read are saved aside as `KEY.damaged-HASH`, in the batch that replaces them.
/// They are named after their contents, so a second mishap does not replace the copy of the first.
pub struct Document {
    key: &'static str,
    version: u64,
    aside: Option<(String, Vec<u8>)>,
}

/// Why a [`Document`] could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// It is of this later version.
    Newer(u64),
    /// It makes no sense, and the next batch keeps it under this key.
    Damaged(String),
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    value: &'a T,
}

impl Document {
    /// What is saved under `key`, in a format of this `version`. Versions count from 1.
    pub const fn new(key: &'static str, version: u64) -> Self {
        Self {
            key,
            version,
            aside: None,
        }
    }

    /// Reads the bytes that a load of its key gave. Earlier versions are read as `T` too, so let a
    /// format grow by fields with `#[serde(default)]`.
    pub fn read<T: DeserializeOwned>(&mut self, bytes: Vec<u8>) -> Result<T, Unreadable> {
        self.read_if(bytes, |_| true)
    }

    pub(crate) fn read_if<T: DeserializeOwned>(
        &mut self,
        bytes: Vec<u8>,
        is_sound: impl FnOnce(&T) -> bool,
    ) -> Result<T, Unreadable> {
        let json: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        match (json["version"].as_u64(), T::deserialize(&json)) {
            (Some(version), _) if version > self.version => Err(Unreadable::Newer(version)),
            (Some(1..), Ok(value)) if is_sound(&value) => Ok(value),
            _ => {
                let key = format!("{}.damaged-{:08x}", self.key, fingerprint(&bytes));
                self.aside = Some((key.clone(), bytes));
                Err(Unreadable::Damaged(key))
            }
        }
    }

    /// The batch that saves `value`. It fails for what is no JSON object, such as a list.
    pub fn write<T: Serialize>(&self, value: &T) -> serde_json::Result<Batch> {
        let version = self.version;
        Ok(self.batch(Some(serde_json::to_vec(&Versioned { version, value })?)))
    }

    /// The batch that deletes it.
    pub fn delete(&self) -> Batch {
        self.batch(None)
    }

    /// Call it when one of its batches has been saved. Until then, each carries the damaged bytes.
    pub fn handle_saved(&mut self) {
        self.aside = None;
    }

    fn batch(&self, json: Option<Vec<u8>>) -> Batch {
        let aside = self.aside.clone().map(|(key, bytes)| (key, Some(bytes)));
        Batch::from_iter(aside.into_iter().chain([(self.key.to_owned(), json)]))
    }
}

/// FNV-1a of 32 bits: tells files apart, is the same on every system, and stops no forger.
pub fn fingerprint(bytes: &[u8]) -> u32 {
    let mix = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    bytes.iter().fold(0x811c_9dc5, mix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    #[test]
    fn what_is_written_has_a_version_and_is_read_back_unless_that_is_later() {
        let batch = Document::new("notes", 2)
            .write(&json!({"best": 3}))
            .unwrap();
        let bytes = br#"{"version":2,"best":3}"#.to_vec();
        assert_eq!(batch, [("notes".to_owned(), Some(bytes.clone()))]);
        let read = |version| Document::new("notes", version).read::<Value>(bytes.clone());
        assert_eq!(read(2).unwrap()["best"], 3);
        assert_eq!(read(1), Err(Unreadable::Newer(2)));
        assert_eq!(read(3), read(2));
        let unnumbered = Document::new("notes", 1).read::<Value>(br#"{"version":0}"#.into());
        assert!(matches!(unnumbered, Err(Unreadable::Damaged(_))));
        assert!(Document::new("notes", 2).write(&[1]).is_err());
    }

    #[test]
    fn each_mishap_has_its_own_copy_which_every_batch_carries_until_one_is_saved() {
        let mut notes = Document::new("notes", 1);
        let deletion = ("notes".to_owned(), None);
        for (bytes, key) in [
            ("", "notes.damaged-811c9dc5"),
            ("a", "notes.damaged-e40c292c"),
        ] {
            let read = notes.read::<Value>(bytes.into());
            assert_eq!(read, Err(Unreadable::Damaged(key.into())));
            let copy = (key.to_owned(), Some(bytes.into()));
            assert_eq!(notes.write(&json!({})).unwrap()[0], copy);
            assert_eq!(notes.delete(), [copy, deletion.clone()]);
            notes.handle_saved();
            assert_eq!(notes.delete(), std::slice::from_ref(&deletion));
        }
    }
}
