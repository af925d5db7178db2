//! Whole copies of a database: backups, the spare, and bringing either back.
//!
//! A copy is written under another name, checked, flushed, and only then put in its place.

use super::database::beside;
use super::{DatabaseFile, Inventory, connect, format};
use crate::storage::Failure;
use anyhow::{Context, Result, ensure};
use sqlx::{Connection, Executor, SqliteConnection, query};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// Makes a file that only the folder's owner can read, even when root runs a command for them. It
/// must be new, or a link in its place would have root give away some other file.
pub(super) fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.open(path)?;
    #[cfg(unix)]
    if let Ok(folder) = folder_of(path)?.metadata() {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may, and nobody else needs to.
        let _ = fchown(&file, Some(folder.uid()), None);
    }
    Ok(file)
}

#[cfg(unix)]
fn folder_of(path: &Path) -> io::Result<PathBuf> {
    Ok(std::path::absolute(path)?.with_file_name(""))
}

/// A database that is not in its place yet. It is deleted unless it gets there.
pub(super) struct Draft {
    file: PathBuf,
    place: PathBuf,
}

impl Draft {
    fn begin(place: &Path) -> Result<Self> {
        // Absolute, since SQLite reads a name that starts with `file:` as a URL.
        let (file, place) = (std::path::absolute(beside(place, ".part"))?, place.into());
        let draft = Self { file, place };
        draft.clear();
        create_private(&draft.file)
            .with_context(|| format!("cannot write {}", draft.file.display()))?;
        Ok(draft)
    }

    /// A database with nothing in it.
    pub(super) fn empty(place: &Path) -> Result<Self> {
        let draft = Self::begin(place)?;
        pollster::block_on(async {
            let mut connection = connect(&draft.file, false).await?;
            connection.execute("PRAGMA synchronous = OFF").await?;
            format::migrate(&mut connection).await?;
            connection.execute("PRAGMA journal_mode = WAL").await?;
            Ok::<_, Failure>(connection.close().await?)
        })?;
        Ok(draft)
    }

    /// The database `original` at one moment, even while a server writes to it.
    pub(super) fn copy_of(original: &Path, place: &Path) -> Result<(Self, Inventory)> {
        pollster::block_on(async {
            let mut connection = format::open_known(original).await?;
            let draft = Self::begin(place)?;
            let name = draft.file.to_str().context("its path is not Unicode")?;
            let copied = query("VACUUM INTO $1").bind(name);
            let copied = copied.execute(&mut connection).await;
            let _ = connection.close().await;
            copied.map_err(Failure::from)?;
            let inventory = format::inspect(&draft.file).await?;
            Ok((draft, inventory))
        })
    }

    pub(super) fn put_in_place(self) -> io::Result<()> {
        File::options().write(true).open(&self.file)?.sync_all()?;
        std::fs::rename(&self.file, &self.place)?;
        // Some file systems cannot flush a folder, and the file is whole under either name.
        #[cfg(unix)]
        let _ = File::open(folder_of(&self.place)?).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn clear(&self) {
        for ending in ["", "-journal", "-wal", "-shm"] {
            let _ = std::fs::remove_file(beside(&self.file, ending));
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.clear();
    }
}

impl DatabaseFile {
    /// Says what a database or a backup holds, after reading all of it.
    pub(in crate::storage) fn inspect(file: &Path) -> Result<Inventory> {
        pollster::block_on(format::inspect(file))
    }

    /// Copies it to a new file. A server may be running.
    pub(in crate::storage) fn back_up(&self, backup: &Path) -> Result<Inventory> {
        let copy = || {
            ensure!(
                !backup.try_exists()?,
                "that file exists, and is not written over"
            );
            self.require()?;
            let (draft, inventory) = Draft::copy_of(self.file(), backup)?;
            draft.put_in_place()?;
            Ok(inventory)
        };
        copy().with_context(|| format!("cannot back {self} up to {}", backup.display()))
    }

    /// Puts a backup in its place, and says under which name what was there is kept.
    pub(in crate::storage) fn restore(
        &self,
        backup: &Path,
    ) -> Result<(Inventory, Option<PathBuf>)> {
        let copy = || -> Result<_> {
            Self::inspect(backup)?;
            let _lock = self.lock()?;
            let (draft, inventory) = Draft::copy_of(backup, self.file())?;
            Ok((inventory, self.replace_with(draft, "before-restore")?))
        };
        copy().with_context(|| format!("cannot restore {self} from {}", backup.display()))
    }

    fn require(&self) -> Result<()> {
        let is_there = self.file().try_exists()?;
        ensure!(
            is_there,
            "there is none; give the server's --data or --config"
        );
        Ok(())
    }

    /// Checks all of it, and opens it to be read. No server can use it while the file is held.
    pub(in crate::storage) async fn open_whole(
        &self,
    ) -> Result<(File, Inventory, SqliteConnection)> {
        self.require()?;
        let (lock, inventory) = (self.lock()?, format::inspect(self.file()).await?);
        Ok((lock, inventory, format::open_known(self.file()).await?))
    }

    pub(super) fn renew_spare(&self) -> Result<()> {
        let (draft, _) = Draft::copy_of(self.file(), &self.spare())?;
        Ok(draft.put_in_place()?)
    }
}
