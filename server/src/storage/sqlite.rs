//! Storage in one SQLite file: a connection that writes, one that reads, and a spare copy.

mod copies;
mod database;
mod format;

pub(super) use database::DatabaseFile;
pub use format::Inventory;

use super::{Failure, Query, Result, Row};
use anyhow::Context;
use parlor_worlds::DiskFault;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor, SqliteConnection};
use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use tokio::sync::{Mutex, Notify};

/// The pause between spare copies doubles from the first of these to the second.
const SPARE_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(300)];
/// A pause is at least this many times as long as the copy before it took.
const SPARE_PATIENCE: u32 = 100;
/// How long a server that stops waits for its last spare copy.
const LAST_SPARE: Duration = Duration::from_secs(2);

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        match error.into() {
            DiskFault::Full => Self::Full,
            DiskFault::Damaged(how) => Self::Damaged(how),
            DiskFault::Other(cause) => Self::Other(cause),
        }
    }
}

async fn connect(file: &Path, read_only: bool) -> Result<SqliteConnection> {
    let options = SqliteConnectOptions::new().filename(file);
    let options = options.read_only(read_only).disable_statement_logging();
    Ok(options.connect().await?)
}

pub(super) struct Connections {
    database: DatabaseFile,
    /// Keeps other servers away.
    lock: File,
    writer: Mutex<Option<SqliteConnection>>,
    reader: Mutex<Option<SqliteConnection>>,
    /// Once damage has been seen, nothing more is written.
    damage: OnceLock<Failure>,
    changed: Notify,
    /// Whether the database has what the spare copy lacks.
    is_ahead: AtomicBool,
    /// Held while a spare copy is made. It is false once the database is closed.
    may_copy: Mutex<bool>,
}

impl Connections {
    pub(super) fn open(database: &DatabaseFile) -> anyhow::Result<Self> {
        Self::prepare(database).with_context(|| format!("cannot use the database {database}"))
    }

    fn prepare(database: &DatabaseFile) -> anyhow::Result<Self> {
        let lock = database.lock()?;
        database.make_sound()?;
        let (writer, reader) = pollster::block_on(async {
            let mut writer = connect(database.file(), false).await?;
            // With FULL, a commit outlasts a power cut too. The log shrinks after a large save.
            let habits = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
                PRAGMA fullfsync = ON; PRAGMA journal_size_limit = 4194304";
            writer.execute(habits).await?;
            format::migrate(&mut writer).await?;
            Ok::<_, Failure>((writer, connect(database.file(), true).await?))
        })?;
        Ok(Self {
            database: database.clone(),
            lock,
            writer: Mutex::new(Some(writer)),
            reader: Mutex::new(Some(reader)),
            damage: OnceLock::new(),
            changed: Notify::new(),
            is_ahead: AtomicBool::new(true),
            may_copy: Mutex::new(true),
        })
    }

    pub(super) async fn read(&self, query: Query) -> Result<Vec<Row>> {
        let mut reader = self.reader.lock().await;
        let reader = reader.as_mut().ok_or_else(Failure::closed)?;
        let rows = query.for_sqlite().fetch_all(reader).await;
        let rows = rows.map_err(|error| self.examine(error.into()))?;
        Ok(rows.into_iter().map(Row::Sqlite).collect())
    }

    pub(super) async fn write(&self, queries: Vec<Query>) -> Result<u64> {
        let mut writer = self.writer.lock().await;
        let writer = writer.as_mut().ok_or_else(Failure::closed)?;
        if let Some(damage) = self.damage.get() {
            return Err(damage.clone());
        }
        match commit(writer, queries).await {
            Ok(rows) => {
                self.is_ahead.store(true, Ordering::Relaxed);
                self.changed.notify_one();
                Ok(rows)
            }
            Err(error) => {
                // After some errors SQLite has rolled back by itself, and refuses this.
                let _ = writer.execute("ROLLBACK").await;
                Err(self.examine(error.into()))
            }
        }
    }

    fn examine(&self, failure: Failure) -> Failure {
        if matches!(failure, Failure::Damaged(_)) && self.damage.set(failure.clone()).is_ok() {
            self.database.suspect();
            tracing::error!(
                "{} is damaged, and nothing more is written to it; \
                 restart the server to go on from the spare copy",
                self.database
            );
        }
        failure
    }

    /// Renews the spare copy at the start, and after changes. An idle server has no timer.
    pub(super) async fn keep_a_spare(self: Arc<Self>) {
        let mut pause = SPARE_PAUSES[0];
        loop {
            let started = Instant::now();
            self.renew_spare().await;
            let took = started.elapsed();
            self.changed.notified().await;
            tokio::time::sleep(pause.max(took * SPARE_PATIENCE)).await;
            pause = (pause * 2).min(SPARE_PAUSES[1]);
        }
    }

    async fn renew_spare(&self) {
        let may_copy = self.may_copy.lock().await;
        if !*may_copy
            || self.damage.get().is_some()
            || !self.is_ahead.swap(false, Ordering::Relaxed)
        {
            return;
        }
        let database = self.database.clone();
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || database.renew_spare()).await {
            self.is_ahead.store(true, Ordering::Relaxed);
            tracing::warn!(
                "cannot renew the spare copy of {}: {error:#}",
                self.database
            );
            if let Ok(failure) = error.downcast() {
                self.examine(failure);
            }
        }
    }

    pub(super) async fn close(self: Arc<Self>) {
        let mut writer = self.writer.lock().await;
        let last_spare = async {
            self.renew_spare().await;
            *self.may_copy.lock().await = false;
        };
        let _ = tokio::time::timeout(LAST_SPARE, last_spare).await;
        let connections = [self.reader.lock().await.take(), writer.take()];
        for connection in connections.into_iter().flatten() {
            match self.damage.get() {
                // Closing would fold the log into the damaged file.
                Some(_) => std::mem::forget(connection),
                None => drop(connection.close().await),
            }
        }
        let _ = self.lock.unlock();
    }
}

async fn commit(writer: &mut SqliteConnection, queries: Vec<Query>) -> sqlx::Result<u64> {
    writer.execute("BEGIN IMMEDIATE").await?;
    let mut rows = 0;
    for query in queries {
        // The statement has a copy of the values, which may be large.
        let statement = query.for_sqlite();
        drop(query);
        rows = statement.execute(&mut *writer).await?.rows_affected();
    }
    writer.execute("COMMIT").await?;
    Ok(rows)
}
