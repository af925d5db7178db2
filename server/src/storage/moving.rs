//! Copies a SQLite installation into PostgreSQL, in one transaction.

use super::postgres::{Address, format, plainly};
use super::query::Value;
use super::sqlite::{DatabaseFile, Inventory};
use crate::vault;
use anyhow::{Result, ensure};
use futures_util::TryStreamExt;
use parlor_play::BOOKMARK_KEY;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, Row, SqliteConnection};
use sqlx::{query, query_as, query_scalar};
use std::io::ErrorKind;
use std::path::Path;

/// Each after those that it refers to.
const TABLES: [&str; 5] = ["rooms", "saves", "players", "bans", "avatars"];

pub(super) async fn copy(from: &DatabaseFile, to: &Address, data: &Path) -> Result<Inventory> {
    let (_lock, inventory, mut source) = from.open_whole().await?;
    let copying = async {
        let mut target = to.connect("parlor move").await?;
        format::begin(&mut target).await?;
        clear(&mut target).await?;
        for table in TABLES {
            copy_table(table, &mut source, &mut target).await?;
        }
        for name in vault::NAMES {
            let text = match std::fs::read_to_string(data.join(name)) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                text => text?,
            };
            let insert = query("INSERT INTO secrets (name, text) VALUES ($1, $2)");
            insert.bind(name).bind(text).execute(&mut target).await?;
        }
        target.execute("COMMIT").await?;
        anyhow::Ok(inventory)
    };
    let copied = copying.await.map_err(plainly);
    let _ = source.close().await;
    copied
}

/// A server that was started only to try the database has left public rooms, bookmarks and secrets.
async fn clear(target: &mut PgConnection) -> Result<()> {
    let running = query_scalar("SELECT EXISTS (SELECT FROM servers WHERE until > now())");
    let running: bool = running.fetch_one(&mut *target).await?;
    ensure!(!running, "servers are running on it; stop them first");
    let used = query_scalar(
        "SELECT EXISTS (SELECT FROM rooms WHERE NOT public)
             OR EXISTS (SELECT FROM saves WHERE key <> $1)
             OR EXISTS (SELECT FROM bans) OR EXISTS (SELECT FROM avatars)",
    );
    let used: bool = used.bind(BOOKMARK_KEY).fetch_one(&mut *target).await?;
    ensure!(
        !used,
        "it is in use, and is not written over; name an empty one"
    );
    let clearing = "DELETE FROM rooms; DELETE FROM players; DELETE FROM secrets";
    Ok(target.execute(clearing).await.map(drop)?)
}

async fn copy_table(
    table: &str,
    source: &mut SqliteConnection,
    target: &mut PgConnection,
) -> Result<()> {
    let columns = query_as("SELECT name, type FROM pragma_table_info($1)").bind(table);
    let columns: Vec<(String, String)> = columns.fetch_all(&mut *source).await?;
    // An older format lacks some tables.
    if columns.is_empty() {
        return Ok(());
    }
    let quoted = |(name, _): &(String, String)| format!("\"{}\"", name.replace('"', "\"\""));
    let names = Vec::from_iter(columns.iter().map(quoted)).join(", ");
    let places = Vec::from_iter((1..=columns.len()).map(|at| format!("${at}"))).join(", ");
    let insert = format!("INSERT INTO {table} ({names}) VALUES ({places})");
    let mut rows = query(AssertSqlSafe(format!("SELECT {names} FROM {table}"))).fetch(source);
    while let Some(row) = rows.try_next().await? {
        let mut statement = query(AssertSqlSafe(insert.clone()));
        for (at, (_, kind)) in columns.iter().enumerate() {
            let value = match kind.as_str() {
                "BOOLEAN" => Value::Flag(row.try_get(at)?),
                "TEXT" => Value::Text(row.try_get(at)?),
                "BLOB" => Value::Bytes(row.try_get(at)?),
                _ => Value::Number(row.try_get(at)?),
            };
            statement = value.bind_to(statement);
        }
        statement.execute(&mut *target).await?;
    }
    Ok(())
}
