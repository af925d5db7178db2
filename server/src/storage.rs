//! All that the server keeps: rooms, their games' saves, players, avatars and bans.
//!
//! Each call is atomic, and what it reports as done is on the disk. No caller sees the database:
//! the queries are plain SQL, and only `sqlite` and `postgres` know how it is reached.

mod avatars;
mod database;
mod leases;
mod moving;
mod people;
mod postgres;
mod query;
mod rooms;
mod saves;
mod secrets;
mod servers;
mod sqlite;

pub use database::Database;
pub(crate) use leases::{Holder, Standing};
pub(crate) use people::{Ban, Banned};
pub(crate) use rooms::{RoomId, StoredRoom};
pub(crate) use servers::{Renewal, ServerId};
pub use sqlite::Inventory;

use database::Kind;
use leases::Lease;
use prometheus_client::metrics::counter::Counter;
use query::{Query, Row, query};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// Between a room's attempts to reach a database that is away.
const RETRY: Duration = Duration::from_millis(100);

/// Why storage did not do what was asked. Players may read it, so it names no file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("the server's disk is full")]
    Full,
    #[error("the server's database is damaged ({0})")]
    Damaged(String),
    #[error("the server cannot reach its database")]
    Away,
    #[error("the room has passed to another server")]
    Fenced,
    #[error("the server's storage failed ({0})")]
    Other(String),
}

impl Failure {
    fn closed() -> Self {
        Self::Other("it is closed".to_owned())
    }
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone)]
enum Engine {
    Sqlite(Arc<sqlite::Connections>),
    Postgres(Arc<postgres::Connections>),
}

struct Shared {
    database: Database,
    engine: Engine,
    server: ServerId,
    /// A thread of its own, so that no room's core holds a transaction open while it rests.
    runtime: Handle,
    trouble: Mutex<Option<Failure>>,
    failures: Counter,
    /// Ends the thread when it is dropped.
    _running: oneshot::Sender<()>,
}

#[derive(Clone)]
pub(crate) struct Storage {
    shared: Arc<Shared>,
    lease: Option<Lease>,
}

impl Storage {
    /// Opens the database, or makes it. `failures` counts the calls that fail from now on.
    pub(crate) fn open(database: &Database, failures: Counter) -> anyhow::Result<Self> {
        let (running, dropped) = oneshot::channel();
        let (tell, told) = std::sync::mpsc::channel();
        let run = move || match Builder::new_current_thread().enable_all().build() {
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
        let server = ServerId(i64::from_le_bytes(crate::random()));
        let engine = match &database.0 {
            Kind::Sqlite(file) => {
                let connections = Arc::new(sqlite::Connections::open(file)?);
                runtime.spawn(Arc::clone(&connections).keep_a_spare());
                Engine::Sqlite(connections)
            }
            Kind::Postgres(address) => {
                let name = format!("parlor {}", server.0);
                let opening = runtime.spawn(postgres::Connections::open(address.clone(), name));
                Engine::Postgres(Arc::new(wait(opening)??))
            }
        };
        let shared = Arc::new(Shared {
            database: database.clone(),
            engine,
            server,
            runtime,
            trouble: Mutex::default(),
            failures,
            _running: running,
        });
        let lease = None;
        Ok(Self { shared, lease })
    }

    /// Finishes what was asked for, and leaves the database to the next server.
    pub(crate) async fn close(&self) {
        match self.shared.engine.clone() {
            Engine::Sqlite(connections) => {
                drop(self.shared.runtime.spawn(connections.close()).await)
            }
            Engine::Postgres(connections) => connections.close(),
        }
    }

    async fn read(&self, query: Query) -> Result<Vec<Row>> {
        let (engine, waits) = (self.shared.engine.clone(), self.lease.is_some());
        self.run(async move {
            match engine {
                Engine::Sqlite(connections) => connections.read(query).await,
                Engine::Postgres(connections) => persist(waits, || connections.read(&query)).await,
            }
        })
        .await
    }

    /// Makes all of these changes or none, and counts the rows that the last one touched. Under a
    /// lease they may be made twice, since a commit's answer can be lost.
    async fn write(&self, queries: Vec<Query>) -> Result<u64> {
        let (engine, guard) = (
            self.shared.engine.clone(),
            self.lease.as_ref().map(Lease::guard),
        );
        let writing = async move {
            match engine {
                Engine::Sqlite(connections) => connections.write(queries).await,
                Engine::Postgres(connections) => {
                    persist(guard.is_some(), || {
                        connections.write(&queries, guard.as_ref())
                    })
                    .await
                }
            }
        };
        let outcome = self.run(writing).await;
        match (&outcome, &self.lease) {
            (Err(Failure::Fenced), Some(lease)) => lease.lost.cancel(),
            (Ok(1..), _) if self.note(None) => tracing::info!("the database can be written again"),
            _ => {}
        }
        outcome
    }

    /// The work goes on to its end even if the caller gives up.
    async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let outcome = self.shared.runtime.spawn(work).await;
        let outcome = outcome.unwrap_or_else(|_| Err(Failure::closed()));
        outcome.inspect_err(|failure| {
            self.shared.failures.inc();
            // The log tells of these two where they arise.
            let is_told = matches!(failure, Failure::Away | Failure::Fenced);
            if !is_told && self.note(Some(failure.clone())) {
                let database = &self.shared.database;
                tracing::error!("cannot use {database}: {failure}; play goes on, unsaved");
            }
        })
    }

    /// Says whether this is news, so that a full disk is not made fuller by its log.
    fn note(&self, trouble: Option<Failure>) -> bool {
        let known = self.shared.trouble.lock();
        let mut known = known.unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *known, trouble) != *known
    }
}

/// Makes a call, and if it `waits` makes it again for as long as the database is away.
async fn persist<T, F: Future<Output = Result<T>>>(waits: bool, call: impl Fn() -> F) -> Result<T> {
    loop {
        match call().await {
            Err(Failure::Away) if waits => {}
            outcome => return outcome,
        }
        tokio::time::sleep(RETRY).await;
    }
}

/// Waits for storage on a thread that has nothing else to do, as while the server starts.
pub(crate) fn wait<T>(work: impl Future<Output = T>) -> T {
    pollster::block_on(tokio::task::coop::unconstrained(work))
}

/// Seconds since 1970.
fn now() -> i64 {
    let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since.as_secs() as i64
}

const DAY: i64 = 24 * 60 * 60;

/// A new database of each kind, with what must be kept while it is in use.
#[cfg(test)]
fn of_each_kind() -> ([Storage; 2], impl Sized) {
    let (folder, postgres) = (
        tempfile::tempdir().unwrap(),
        parlor_test_postgres::Postgres::start(),
    );
    let databases = [
        Database::in_folder(folder.path()),
        postgres.url().parse().unwrap(),
    ];
    let open = |database| Storage::open(&database, Counter::default()).unwrap();
    (databases.map(open), (folder, postgres))
}

/// For a value that the database holds whole, and that makes no sense.
fn unreadable(what: &str, reason: impl std::fmt::Display) -> Failure {
    Failure::Other(format!("{what} cannot be read: {reason}"))
}
