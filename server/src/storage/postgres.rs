//! Storage in PostgreSQL: a few connections, and knowing when the database is away.

mod address;
pub(super) mod format;

pub(super) use address::Address;

use super::{Failure, Query, Result, Row};
use anyhow::Context;
use sqlx::{Executor, PgConnection};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::sync::{Semaphore, watch};

/// For work, besides the one that renews leases. A default PostgreSQL allows 100 in all.
const CONNECTIONS: usize = 4;
/// For any one call: the largest save, at under 10 Mbit/s.
const LONGEST_CALL: Duration = Duration::from_secs(60);

pub(super) struct Connections {
    address: Address,
    /// What its sessions are called, by which other servers find them.
    name: String,
    idle: Mutex<Vec<PgConnection>>,
    turns: Semaphore,
    /// No long save can hold this one up.
    pulse: tokio::sync::Mutex<Option<PgConnection>>,
    /// While the pulse fails, every call fails at once, and so keeps no player waiting.
    is_away: watch::Sender<bool>,
}

/// What is done on a connection.
#[derive(Clone, Copy)]
enum Call<'a> {
    Fetch(&'a Query),
    /// With the query that must touch a row for the others to count.
    Commit(&'a [Query], Option<&'a Query>),
}

impl Connections {
    pub(super) async fn open(address: Address, name: String) -> anyhow::Result<Self> {
        let opening = async {
            let mut connection = address.connect(&name).await?;
            format::begin(&mut connection).await?;
            connection.execute("COMMIT").await?;
            anyhow::Ok(connection)
        };
        let opened = opening.await.map_err(plainly);
        let pulse = opened.with_context(|| format!("cannot use the database {address}"))?;
        Ok(Self {
            address,
            name,
            idle: Mutex::default(),
            turns: Semaphore::new(CONNECTIONS),
            pulse: Some(pulse).into(),
            is_away: watch::Sender::new(false),
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<PgConnection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn read(&self, query: &Query) -> Result<Vec<Row>> {
        Ok(self.call(Call::Fetch(query)).await?.0)
    }

    pub(super) async fn write(&self, queries: &[Query], guard: Option<&Query>) -> Result<u64> {
        Ok(self.call(Call::Commit(queries, guard)).await?.1)
    }

    /// A connection that fails or is given up on is closed, which undoes its transaction.
    async fn call(&self, call: Call<'_>) -> Result<(Vec<Row>, u64)> {
        let calling = async {
            let _turn = self.turns.acquire().await.map_err(|_| Failure::closed())?;
            let idle = self.idle().pop();
            let mut connection = match idle {
                Some(connection) => connection,
                None => (self.address.connect(&self.name).await).map_err(|_| Failure::Away)?,
            };
            let answer = carry_out(&mut connection, call).await.map_err(judge)?;
            self.idle().push(connection);
            answer.ok_or(Failure::Fenced)
        };
        let mut is_away = self.is_away.subscribe();
        tokio::select! {
            biased;
            _ = is_away.wait_for(|away| *away || self.turns.is_closed()) => match self.turns.is_closed() {
                true => Err(Failure::closed()),
                false => Err(Failure::Away),
            },
            outcome = tokio::time::timeout(LONGEST_CALL, calling) => outcome.unwrap_or(Err(Failure::Away)),
        }
    }

    /// Runs a statement on the connection that is kept for it. The database is away from when this
    /// fails until it works.
    pub(super) async fn pulse(&self, query: &Query, patience: Duration) -> Result<()> {
        let mut kept = self.pulse.lock().await;
        let pulsing = async {
            let mut connection = match kept.take() {
                Some(connection) => connection,
                None => self.address.connect(&self.name).await?,
            };
            query.for_postgres().execute(&mut connection).await?;
            Ok::<_, sqlx::Error>(connection)
        };
        let trouble = match tokio::time::timeout(patience, pulsing).await {
            Ok(Ok(connection)) => {
                *kept = Some(connection);
                None
            }
            Ok(Err(error)) => Some(error.to_string()),
            Err(_) => Some("it does not answer".to_owned()),
        };
        let (address, is_away) = (&self.address, trouble.is_some());
        match (self.is_away.send_replace(is_away), trouble) {
            (false, Some(cause)) => tracing::error!("{address} is away, and saves wait: {cause}"),
            (true, None) => tracing::info!("{address} is back"),
            _ => {}
        }
        if is_away {
            self.idle().clear();
            return Err(Failure::Away);
        }
        Ok(())
    }

    pub(super) fn close(&self) {
        self.turns.close();
        self.is_away.send_replace(true);
        self.idle().clear();
    }
}

/// Gives nothing if the guard refuses.
async fn carry_out(
    connection: &mut PgConnection,
    call: Call<'_>,
) -> sqlx::Result<Option<(Vec<Row>, u64)>> {
    let (queries, guard) = match call {
        Call::Commit(queries, guard) => (queries, guard),
        Call::Fetch(query) => {
            let rows = query.for_postgres().fetch_all(connection).await?;
            return Ok(Some((rows.into_iter().map(Row::Postgres).collect(), 0)));
        }
    };
    connection.execute("BEGIN").await?;
    let mut rows = 0;
    for query in queries {
        rows = (query.for_postgres().execute(&mut *connection).await?).rows_affected();
    }
    // It comes last, so that its lock is held only for the commit.
    if let Some(guard) = guard
        && (guard
            .for_postgres()
            .fetch_optional(&mut *connection)
            .await?)
            .is_none()
    {
        connection.execute("ROLLBACK").await?;
        return Ok(None);
    }
    connection.execute("COMMIT").await?;
    Ok(Some((Vec::new(), rows)))
}

/// Tells what may work on another try from what will not.
fn judge(error: sqlx::Error) -> Failure {
    const DISK_FULL: &str = "53100";
    /// As for a save in a room that the host has deleted.
    const NO_SUCH_PARENT: &str = "23503";
    /// A lost connection, a shutdown, a deadlock, a standby, an idle transaction, no connection free.
    const PASSING: [&str; 6] = ["08", "57", "40", "25006", "25P03", "53300"];
    let Some(error) = error.as_database_error() else {
        return Failure::Away;
    };
    match &*error.code().unwrap_or_default() {
        DISK_FULL => Failure::Full,
        NO_SUCH_PARENT => Failure::Fenced,
        code if PASSING.iter().any(|start| code.starts_with(start)) => Failure::Away,
        _ => Failure::Other(error.message().to_owned()),
    }
}

/// sqlx's errors repeat their causes, which a chain would then show twice.
pub(super) fn plainly(error: anyhow::Error) -> anyhow::Error {
    let words = error.chain().filter(|cause| !cause.is::<sqlx::Error>());
    match Vec::from_iter(words.map(ToString::to_string)).join(": ") {
        words if words.is_empty() => error,
        words => anyhow::Error::msg(words),
    }
}
