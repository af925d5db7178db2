//! Brings a PostgreSQL database up to this release's format.

use anyhow::{Context, Result, ensure};
use sqlx::{Executor, PgConnection, query, query_scalar};

/// The one at index `n` makes format `n + 1` of format `n`. None of them may ever change.
const MIGRATIONS: [&str; 1] = [include_str!("format-1.sql")];
const FORMAT: usize = MIGRATIONS.len();
/// The advisory lock under which servers that start together take turns.
const TURN: i64 = i32::from_be_bytes(*b"PRLR") as i64;

/// Begins a transaction in which the database has the format, and no other server can start.
pub(in crate::storage) async fn begin(connection: &mut PgConnection) -> Result<()> {
    connection.execute("BEGIN").await?;
    let turn = query("SELECT pg_advisory_xact_lock($1)").bind(TURN);
    turn.execute(&mut *connection).await?;
    let encoding = query_scalar("SHOW server_encoding").fetch_one(&mut *connection);
    let encoding: String = encoding.await?;
    ensure!(
        ["UTF8", "SQL_ASCII"].contains(&encoding.as_str()),
        "its encoding is {encoding}, and players' names need UTF8"
    );
    let mark = "CREATE TABLE IF NOT EXISTS parlor_formats (format BIGINT NOT NULL PRIMARY KEY)";
    connection.execute(mark).await?;
    let done = query_scalar("SELECT COALESCE(MAX(format), 0) FROM parlor_formats");
    let done: i64 = done.fetch_one(&mut *connection).await?;
    ensure!(
        done as usize <= FORMAT,
        "a newer Parlor wrote it in format {done}, and this one reads up to format {FORMAT}; \
         upgrade, or restore an older backup"
    );
    for (step, format) in MIGRATIONS.into_iter().zip(1i64..).skip(done as usize) {
        let made = connection.execute(step).await;
        made.context("its tables cannot be made; give Parlor a database of its own")?;
        let mark = query("INSERT INTO parlor_formats VALUES ($1)").bind(format);
        mark.execute(&mut *connection).await?;
    }
    Ok(())
}
