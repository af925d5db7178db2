//! All that the server keeps: rooms, their games' saves, players, avatars and bans.
//!
//! Each call is atomic, and what it reports as done is on the disk. No caller sees the database:
//! the queries are plain SQL, and only `sqlite` knows of files.

mod avatars;
mod people;
mod rooms;
mod saves;
mod sqlite;

pub(crate) use people::{Ban, Banned};
pub(crate) use rooms::{RoomId, StoredRoom};
pub use sqlite::{Database, Inventory};

use prometheus_client::metrics::counter::Counter;
use sqlite::{Connections, Query, Row};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// Why storage did not do what was asked. Players may read it, so it names no file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("the server's disk is full")]
    Full,
    #[error("the server's database is damaged ({0})")]
    Damaged(String),
    #[error("the server's storage failed ({0})")]
    Other(String),
}

impl Failure {
    fn closed() -> Self {
        Self::Other("it is closed".to_owned())
    }
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

struct Shared {
    connections: Arc<Connections>,
    /// A thread of its own, so that no room's core holds a transaction open while it rests.
    runtime: Handle,
    trouble: Mutex<Option<Failure>>,
    failures: Counter,
    /// Ends the thread when it is dropped.
    _running: oneshot::Sender<()>,
}

#[derive(Clone)]
pub(crate) struct Storage(Arc<Shared>);

impl Storage {
    /// Opens the database, or makes it. `failures` counts the calls that fail from now on.
    pub(crate) fn open(database: &Database, failures: Counter) -> anyhow::Result<Self> {
        let connections = Arc::new(Connections::open(database)?);
        let (running, dropped) = oneshot::channel();
        let (tell, told) = std::sync::mpsc::channel();
        let run = move || match Builder::new_current_thread().enable_time().build() {
            Ok(runtime) => {
                let _ = tell.send(Ok(runtime.handle().clone()));
                let _ = runtime.block_on(dropped);
            }
            Err(error) => drop(tell.send(Err(error))),
        };
        std::thread::Builder::new()
            .name("storage".to_owned())
            .spawn(run)?;
        let runtime = told.recv()??;
        runtime.spawn(Arc::clone(&connections).keep_a_spare());
        Ok(Self(Arc::new(Shared {
            connections,
            runtime,
            trouble: Mutex::default(),
            failures,
            _running: running,
        })))
    }

    /// Finishes what was asked for, and leaves the database to the next server.
    pub(crate) async fn close(&self) {
        let connections = Arc::clone(&self.0.connections);
        let _ = self.0.runtime.spawn(connections.close()).await;
    }

    async fn read(&self, query: Query) -> Result<Vec<Row>> {
        let connections = Arc::clone(&self.0.connections);
        self.run(async move { connections.read(query).await }).await
    }

    /// Makes all of these changes or none, and counts the rows that the last one touched.
    async fn write(&self, queries: Vec<Query>) -> Result<u64> {
        let connections = Arc::clone(&self.0.connections);
        let writing = async move { connections.write(queries).await };
        let rows = self.run(writing).await?;
        if rows > 0 && self.note(None) {
            tracing::info!("the database can be written again");
        }
        Ok(rows)
    }

    /// The work goes on to its end even if the caller gives up.
    async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let outcome = self.0.runtime.spawn(work).await;
        let outcome = outcome.unwrap_or_else(|_| Err(Failure::closed()));
        outcome.inspect_err(|failure| {
            self.0.failures.inc();
            if self.note(Some(failure.clone())) {
                let database = &self.0.connections.database;
                tracing::error!("cannot use {database}: {failure}; play goes on, unsaved");
            }
        })
    }

    /// Says whether this is news, so that a full disk is not made fuller by its log.
    fn note(&self, trouble: Option<Failure>) -> bool {
        let known = self.0.trouble.lock();
        let mut known = known.unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *known, trouble) != *known
    }
}

/// Waits for storage while the server starts, when there is nothing else to do.
pub(crate) fn wait<T>(work: impl Future<Output = T>) -> T {
    pollster::block_on(tokio::task::coop::unconstrained(work))
}

/// Seconds since 1970.
fn now() -> i64 {
    let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since.as_secs() as i64
}

const DAY: i64 = 24 * 60 * 60;

/// For a value that the database holds whole, and that makes no sense.
fn unreadable(what: &str, reason: impl std::fmt::Display) -> Failure {
    Failure::Other(format!("{what} cannot be read: {reason}"))
}
