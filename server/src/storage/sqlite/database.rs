//! Where the database is, the files beside it, and seeing that a sound one is there at the start.

use super::copies::{Draft, create_private};
use super::format;
use crate::storage::Failure;
use anyhow::{Context, Result, bail};
use sqlx::Connection;
use std::fmt;
use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// A file up to this size is read whole before the server answers. A larger one is read just after.
const CHECKED_BYTES: u64 = 8 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::storage) struct DatabaseFile(pub(in crate::storage) PathBuf);

impl DatabaseFile {
    /// Reads what follows the scheme's colon.
    pub(in crate::storage) fn from_url(rest: &str) -> Result<Self, &'static str> {
        const SHAPE: &str =
            "it must look like sqlite:parlor.db or sqlite:///var/lib/parlor/parlor.db";
        let path = rest.strip_prefix("//").unwrap_or(rest);
        // Other programs need this to make a missing file.
        let path = path.strip_suffix("?mode=rwc").unwrap_or(path);
        let path = percent_encoding::percent_decode_str(path).decode_utf8();
        match &*path.map_err(|_| SHAPE)? {
            "" => Err(SHAPE),
            ":memory:" => Err("it must name a file, since a database in memory keeps nothing"),
            _ if rest.contains('?') && !rest.ends_with("?mode=rwc") => {
                Err("it takes no parameters")
            }
            path => Ok(Self(path.into())),
        }
    }
}

impl fmt::Display for DatabaseFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(formatter)
    }
}

pub(super) fn beside(file: &Path, ending: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

impl DatabaseFile {
    pub(super) fn file(&self) -> &Path {
        &self.0
    }

    pub(super) fn spare(&self) -> PathBuf {
        beside(&self.0, ".spare")
    }

    /// While this file exists, a start reads the whole database however large it is.
    fn suspicion(&self) -> PathBuf {
        beside(&self.0, ".suspect")
    }

    pub(super) fn suspect(&self) {
        // Without it the damage is only found again.
        let _ = File::create(self.suspicion());
    }

    /// Holds the database for this program, until the file is closed or the program ends in any way.
    pub(super) fn lock(&self) -> Result<File> {
        self.0.parent().map(std::fs::create_dir_all).transpose()?;
        let path = beside(&self.0, ".lock");
        let file = match create_private(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => File::open(path)?,
            made => made?,
        };
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => {
                bail!(
                    "a running server has it; stop that one, or choose another folder with --data"
                )
            }
            Err(TryLockError::Error(error)) => Err(error).context("it cannot be locked"),
        }
    }

    /// Leaves a database that can be opened: the one that is there, else the spare, else a new one.
    pub(super) fn make_sound(&self) -> Result<()> {
        let has_spare = self.spare().try_exists()?;
        if !self.0.try_exists()? {
            return match has_spare {
                true => self.fall_back("it is missing"),
                false => self
                    .replace_with(Draft::empty(&self.0)?, "damaged")
                    .map(drop),
            };
        }
        if let Err(error) = pollster::block_on(self.check()) {
            match error.downcast_ref() {
                Some(Failure::Damaged(how)) if has_spare => {
                    self.fall_back(&format!("it is damaged ({how})"))?;
                }
                Some(Failure::Damaged(how)) => bail!(
                    "it is damaged ({how}), and has been left as it is; bring a backup back with \
                     `parlor-server restore FILE`, or move it away to start afresh"
                ),
                _ => return Err(error),
            }
        }
        let _ = std::fs::remove_file(self.suspicion());
        Ok(())
    }

    async fn check(&self) -> Result<()> {
        match self.0.metadata()?.len() <= CHECKED_BYTES || self.suspicion().exists() {
            true => format::inspect(&self.0).await.map(drop),
            false => Ok(format::open_known(&self.0).await?.close().await?),
        }
    }

    fn fall_back(&self, fault: &str) -> Result<()> {
        let spare = self.spare();
        let (draft, _) = Draft::copy_of(&spare, &self.0)
            .with_context(|| format!("{fault}, and nor can {} be used", spare.display()))?;
        let made = time::OffsetDateTime::from(spare.metadata()?.modified()?);
        let made = format!(
            "{} {:02}:{:02} UTC",
            made.date(),
            made.hour(),
            made.minute()
        );
        let rest = match self.replace_with(draft, "damaged")? {
            Some(kept) => format!("the damaged file is kept as {}", kept.display()),
            None => format!("to start afresh, delete {} too", spare.display()),
        };
        tracing::error!(
            "cannot use {self}: {fault}; going on from the spare copy of {made}, \
             without what was saved since; {rest}"
        );
        Ok(())
    }

    /// Puts a draft in the database's place, and says under which name what was there is kept.
    pub(super) fn replace_with(&self, draft: Draft, label: &str) -> Result<Option<PathBuf>> {
        let is_free = |name: &PathBuf| !name.exists() && !beside(name, "-wal").exists();
        let mut names = (1..).map(|count| beside(&self.0, &format!(".{label}-{count}")));
        let aside = names.find(is_free).context("no name is free")?;
        let existed = self.0.try_exists()?;
        // The log holds the newest changes, and would be taken for the new file's.
        for ending in ["", "-wal", "-shm"] {
            let file = beside(&self.0, ending);
            if file.try_exists()? {
                std::fs::rename(file, beside(&aside, ending))?;
            }
        }
        draft.put_in_place()?;
        Ok(existed.then_some(aside))
    }
}
