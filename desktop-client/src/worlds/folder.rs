//! The store of worlds in the user's data folder: an SQLite file for each, and a spare copy.

use parlor_play::{Batch, Parts};
use parlor_worlds::{DiskFault, Expected, NOTE, REVISION, Store};
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Executor, SqliteConnection, query, query_as, query_scalar};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// SQLite's `user_version`, which [`SCHEMA`] sets.
const FORMAT: i64 = 1;
const SCHEMA: &str = "CREATE TABLE keys (key TEXT NOT NULL PRIMARY KEY, bytes BLOB NOT NULL); PRAGMA user_version = 1";

/// With no path, the user has no data folder.
pub(super) struct Folder(pub(super) Option<PathBuf>);

type Result<T, E = DiskFault> = std::result::Result<T, E>;

/// Lends a connection, and has closed it on return, since Windows renames no open file.
async fn with_file<T>(
    file: &Path,
    new: bool,
    work: impl AsyncFnOnce(&mut SqliteConnection) -> Result<T>,
) -> Result<T> {
    let options = SqliteConnectOptions::new()
        .filename(file)
        .create_if_missing(new);
    let options = options
        .synchronous(SqliteSynchronous::Full)
        .disable_statement_logging();
    let mut connection = options.connect().await?;
    let outcome = async {
        if new {
            connection.execute(SCHEMA).await?;
        }
        match query_scalar("PRAGMA user_version")
            .fetch_one(&mut connection)
            .await?
        {
            FORMAT => work(&mut connection).await,
            0 => Err(DiskFault::Damaged("it holds no world".to_owned())),
            format => Err(DiskFault::Other(format!(
                "it is in format {format}, and this version of Parlor reads {FORMAT}"
            ))),
        }
    };
    let outcome = outcome.await;
    let _ = connection.close().await;
    outcome
}

/// Closing the connection takes back whatever is not committed.
async fn change(
    connection: &mut SqliteConnection,
    expected: Expected,
    batch: &Batch,
) -> Result<bool> {
    connection.execute("BEGIN IMMEDIATE").await?;
    let revision = query_scalar("SELECT bytes FROM keys WHERE key = $1").bind(REVISION);
    let revision: Option<Vec<u8>> = revision.fetch_optional(&mut *connection).await?;
    if !expected.holds(revision.as_deref()) {
        return Ok(false);
    }
    for (key, bytes) in batch {
        let step = match bytes {
            Some(bytes) => query("REPLACE INTO keys VALUES ($1, $2)")
                .bind(key)
                .bind(bytes),
            None => query("DELETE FROM keys WHERE key = $1").bind(key),
        };
        step.execute(&mut *connection).await?;
    }
    connection.execute("COMMIT").await?;
    Ok(true)
}

/// A name for a file that is not whole yet, which no other program is using.
fn draft_of(file: &Path) -> PathBuf {
    let draft = file.with_added_extension(format!("{}.part", std::process::id()));
    let _ = std::fs::remove_file(&draft);
    draft
}

/// Gives a draft its name if it has been `made`, and otherwise deletes it.
fn settle(draft: &Path, file: &Path, made: Result<()>) -> Result<()> {
    let placed = made.and_then(|()| Ok(std::fs::rename(draft, file)?));
    placed.inspect_err(|_| drop(std::fs::remove_file(draft)))
}

impl Folder {
    fn file(&self, world: u64) -> Result<PathBuf> {
        let folder = self
            .0
            .as_ref()
            .ok_or(DiskFault::Other("this user has no data folder".to_owned()));
        Ok(folder?.join(format!("{world}.db")))
    }

    /// Copies a world that is sound, to go on from if its file is ever damaged.
    pub(super) async fn renew_spare(&self, world: u64) -> Result<()> {
        let file = self.file(world)?;
        let (spare, draft) = (file.with_added_extension("spare"), draft_of(&file));
        let copied = with_file(&file, false, async |connection| {
            let copy = query("VACUUM INTO $1").bind(draft.to_string_lossy().into_owned());
            copy.execute(connection).await?;
            Ok(std::fs::File::options()
                .write(true)
                .open(&draft)?
                .sync_all()?)
        });
        settle(&draft, &spare, copied.await)
    }

    /// Puts the spare in a damaged file's place, and keeps that file.
    async fn mend(file: &Path) -> Result<()> {
        let names = (1..).map(|count| file.with_added_extension(format!("damaged-{count}")));
        let aside = names
            .into_iter()
            .find(|name| !name.exists())
            .unwrap_or_default();
        let note = format!(
            "This world's file was damaged, so it is as it was when you last left it. \
             The damaged file is kept as {}.",
            aside.display()
        );
        let draft = draft_of(file);
        let made = async {
            std::fs::copy(file.with_added_extension("spare"), &draft)?;
            let note = vec![(NOTE.to_owned(), Some(note.into()))];
            with_file(&draft, false, async |it| {
                change(it, Expected::Anything, &note).await
            })
            .await?;
            // Left there, it would be taken for the spare's.
            let [from, to] =
                [file, &aside].map(|it| PathBuf::from(format!("{}-journal", it.display())));
            let _ = std::fs::rename(from, to);
            Ok(std::fs::rename(file, aside)?)
        };
        let made = made.await;
        settle(&draft, file, made)
    }
}

impl Store for Folder {
    fn now(&self) -> u64 {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .map_or(0, |since| since.as_millis() as u64)
    }

    async fn worlds(&self) -> Result<Vec<u64>, String> {
        let entries = match self.0.as_ref().map(std::fs::read_dir) {
            Some(Ok(entries)) => entries,
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => {
                return Err(error.to_string());
            }
            _ => return Ok(Vec::new()),
        };
        let number = |name: &str| name.strip_suffix(".db")?.parse().ok();
        Ok(entries
            .flatten()
            .filter_map(|entry| number(entry.file_name().to_str()?))
            .collect())
    }

    async fn read(&self, world: u64, [first, last]: [&str; 2]) -> Result<Parts, String> {
        let file = self.file(world)?;
        let select = async |connection: &mut SqliteConnection| {
            let rows = query_as("SELECT key, bytes FROM keys WHERE key BETWEEN $1 AND $2");
            let rows: Vec<(String, Vec<u8>)> =
                rows.bind(first).bind(last).fetch_all(connection).await?;
            Ok(Parts::from_iter(rows))
        };
        match with_file(&file, false, select).await {
            Err(_) if file.try_exists().is_ok_and(|exists| !exists) => Ok(Parts::new()),
            Err(DiskFault::Damaged(_)) if Self::mend(&file).await.is_ok() => {
                Ok(with_file(&file, false, select).await?)
            }
            outcome => Ok(outcome?),
        }
    }

    async fn write(&self, world: u64, expected: Expected, batch: Batch) -> Result<bool, String> {
        let file = self.file(world)?;
        let work =
            async |connection: &mut SqliteConnection| change(connection, expected, &batch).await;
        if file.try_exists().map_err(DiskFault::from)? {
            return Ok(with_file(&file, false, work).await?);
        } else if expected != Expected::Nothing {
            return Ok(false);
        }
        (file.parent().map(std::fs::create_dir_all).transpose()).map_err(DiskFault::from)?;
        let draft = draft_of(&file);
        settle(&draft, &file, with_file(&draft, true, work).await.map(drop))?;
        Ok(true)
    }

    async fn remove(&self, world: u64) -> Result<(), String> {
        let file = self.file(world)?;
        for path in [
            file.with_added_extension("spare"),
            file.clone(),
            file.with_extension("db-journal"),
        ] {
            match std::fs::remove_file(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.to_string()),
                _ => {}
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
