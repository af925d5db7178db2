//! The database's format: bringing a file up to it, and telling what a file is.

use super::connect;
use crate::storage::{Failure, Result};
use anyhow::{bail, ensure};
use sqlx::{AssertSqlSafe, Connection, Executor, SqliteConnection, query_as, query_scalar};
use std::fmt;
use std::path::Path;

/// The one at index `n` makes format `n + 1` of format `n`. None of them may ever change.
const MIGRATIONS: [&str; 2] = [include_str!("format-1.sql"), include_str!("format-2.sql")];
const FORMAT: usize = MIGRATIONS.len();
/// Tells Parlor's databases from other programs'.
const APPLICATION: i32 = i32::from_be_bytes(*b"PRLR");

/// What a database holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inventory {
    format: usize,
    /// Rooms, saves, players and bans.
    counts: (i64, i64, i64, i64),
}

impl fmt::Display for Inventory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rooms, saves, players, bans) = self.counts;
        let format = self.format;
        write!(
            formatter,
            "a database of format {format} (rooms: {rooms}, saves: {saves}, players: {players}, bans: {bans})"
        )
    }
}

async fn format_of(connection: &mut SqliteConnection) -> Result<usize> {
    let format: u32 = query_scalar("PRAGMA user_version")
        .fetch_one(connection)
        .await?;
    Ok(format as usize)
}

/// A step that is cut short leaves the format before it.
pub(super) async fn migrate(connection: &mut SqliteConnection) -> Result<()> {
    let done = format_of(connection).await?;
    for (step, format) in MIGRATIONS.iter().zip(1..).skip(done) {
        let marks =
            format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {format}");
        let whole = format!("BEGIN IMMEDIATE; {step}; {marks}; COMMIT");
        connection.execute(AssertSqlSafe(whole)).await?;
    }
    Ok(())
}

/// Opens a file that this server can read, without changing it. Damage is a [`Failure::Damaged`].
pub(super) async fn open_known(file: &Path) -> anyhow::Result<SqliteConnection> {
    // SQLite would take an empty file for a new database, and delete the log beside it. A file's
    // length is asked by name, since closing it would drop the locks that SQLite holds on it.
    if file.metadata()?.len() == 0 {
        bail!(Failure::Damaged("the file is empty".to_owned()));
    }
    let mut connection = connect(file, true).await?;
    if let Err(error) = recognise(&mut connection).await {
        // Dropping it would close it later, and Windows renames no open file.
        let _ = connection.close().await;
        return Err(error);
    }
    Ok(connection)
}

async fn recognise(connection: &mut SqliteConnection) -> anyhow::Result<()> {
    let application = query_scalar("PRAGMA application_id").fetch_one(&mut *connection);
    let application: i32 = application.await.map_err(Failure::from)?;
    ensure!(application == APPLICATION, "it is not one of Parlor's");
    let format = format_of(connection).await?;
    ensure!(
        format <= FORMAT,
        "a newer Parlor wrote it in format {format}, and this one reads up to format {FORMAT}; \
         upgrade, or restore an older backup"
    );
    Ok(())
}

/// Reads every page of a file, and holds each index against its table.
pub(super) async fn inspect(file: &Path) -> anyhow::Result<Inventory> {
    let mut connection = open_known(file).await?;
    let inventory = take_stock(&mut connection).await;
    let _ = connection.close().await;
    Ok(inventory?)
}

async fn take_stock(connection: &mut SqliteConnection) -> Result<Inventory> {
    let verdict = query_scalar("PRAGMA integrity_check(1)").fetch_one(&mut *connection);
    let verdict: String = verdict.await?;
    if verdict != "ok" {
        let finding = verdict.lines().last().unwrap_or_default();
        return Err(Failure::Damaged(finding.to_owned()));
    }
    let counts = query_as(
        "SELECT (SELECT COUNT(*) FROM rooms), (SELECT COUNT(*) FROM saves),
                (SELECT COUNT(*) FROM players), (SELECT COUNT(*) FROM bans)",
    );
    Ok(Inventory {
        counts: counts.fetch_one(&mut *connection).await?,
        format: format_of(connection).await?,
    })
}
