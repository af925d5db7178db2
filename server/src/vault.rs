//! Where the server's own secrets are kept: as files, or in the database that a service shares.

use crate::storage::{self, Storage};
use anyhow::Result;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

pub(crate) const IDENTITY: &str = "identity.json";
pub(crate) const ACCESS: &str = "access.json";
/// Only a service has this one.
pub(crate) const WEBTRANSPORT: &str = "webtransport.json";
/// Those that a single server has.
pub(crate) const NAMES: [&str; 2] = [IDENTITY, ACCESS];

#[derive(Clone)]
pub(crate) enum Vault {
    Folder(PathBuf),
    Shared(Storage),
}

impl Vault {
    /// Where a host finds one.
    pub(crate) fn place(&self, name: &str) -> String {
        match self {
            Self::Folder(folder) => folder.join(name).display().to_string(),
            Self::Shared(_) => format!("the row {name} of the database's table secrets"),
        }
    }

    /// Has `change` read one, if it is there, and keeps any new text that it gives. It is asked
    /// again if another server was quicker. This waits for the disk or the database.
    pub(crate) fn amend<T>(
        &self,
        name: &str,
        change: impl Fn(Option<&str>) -> Result<(T, Option<String>)>,
    ) -> Result<T> {
        loop {
            let old = self.read(name)?;
            let (read, new) = change(old.as_deref().map(|old| old.trim_start_matches('\u{feff}')))?;
            if new.map_or(Ok(true), |new| self.swap(name, old, &new))? {
                return Ok(read);
            }
        }
    }

    fn read(&self, name: &str) -> Result<Option<String>> {
        match self {
            Self::Shared(storage) => Ok(storage::wait(storage.secret(name))?),
            Self::Folder(folder) => match std::fs::read_to_string(folder.join(name)) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                text => Ok(Some(text?)),
            },
        }
    }

    /// A file is replaced in one step, and is readable by its owner alone.
    fn swap(&self, name: &str, old: Option<String>, new: &str) -> Result<bool> {
        let folder = match self {
            Self::Shared(storage) => {
                return Ok(storage::wait(storage.swap_secret(name, old, new))?);
            }
            Self::Folder(folder) => folder,
        };
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(new.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(folder.join(name))?;
        Ok(true)
    }
}
