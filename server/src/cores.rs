//! A single-threaded runtime for each core, on which rooms run together with their connections.

mod rhythm;

pub(crate) use rhythm::TICK;

use rhythm::{Rhythm, Slot};
use std::io;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tokio::runtime::{Builder, Handle};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// Polls of tasks before a core looks at its sockets again. A room that yields before its tick must
/// come after every connection that woke with it.
const POLLS_AT_ONCE: u32 = 4096;

/// A room's place: a core, and the beat on which the room ticks.
pub(crate) struct Berth {
    cores: Arc<Cores>,
    slot: Slot,
    players: usize,
}

impl Berth {
    /// That of a vacant room.
    pub(crate) fn new(cores: Arc<Cores>) -> Self {
        let (slot, players) = (Slot::default(), 0);
        Self {
            cores,
            slot,
            players,
        }
    }

    /// Takes the least busy place for a vacant room's first player.
    pub(crate) fn choose(&mut self) {
        (self.slot, self.players) = (self.cores.rhythm.claim(), 1);
    }

    /// Notes how many players the room has now.
    pub(crate) fn recount(&mut self, players: usize) {
        let before = std::mem::replace(&mut self.players, players);
        self.cores.rhythm.recount(self.slot, before, players);
    }

    pub(crate) fn runtime(&self) -> &Handle {
        &self.cores.runtimes[self.slot.core]
    }

    /// When the room's next tick is due.
    pub(crate) fn next_tick(&self) -> Instant {
        self.cores.rhythm.next_tick(self.slot.beat)
    }

    pub(crate) fn hurry(&self, span: Duration) {
        self.cores.rhythm.hurry(span);
    }
}

pub(crate) struct Cores {
    pub(crate) rhythm: Arc<Rhythm>,
    runtimes: Vec<Handle>,
}

impl Cores {
    /// Starts the threads, which run until `ended` or the end of the present runtime.
    pub(crate) fn start(ended: &CancellationToken) -> io::Result<Self> {
        let guard = ended.clone().drop_guard();
        tokio::spawn(ended.clone().run_until_cancelled_owned(async move {
            let _guard = guard;
            std::future::pending::<()>().await;
        }));
        let count = std::thread::available_parallelism().map_or(1, NonZero::get);
        let rhythm = Arc::new(Rhythm::new(count));
        let start = |number| start_core(number, Arc::clone(&rhythm), ended.clone());
        Ok(Self {
            runtimes: (0..count).map(start).collect::<io::Result<_>>()?,
            rhythm,
        })
    }

    /// Waits until every core has had a turn, and says whether all of them still run.
    pub(crate) async fn answer(&self) -> bool {
        let turns = self.runtimes.iter().map(|core| core.spawn(async {}));
        futures_util::future::try_join_all(turns).await.is_ok()
    }

    pub(crate) fn first(&self) -> &Handle {
        &self.runtimes[0]
    }
}

fn start_core(number: usize, rhythm: Arc<Rhythm>, ended: CancellationToken) -> io::Result<Handle> {
    let woke = Mutex::new(Instant::now());
    let rest = move || {
        let mut woke = woke.lock().unwrap_or_else(PoisonError::into_inner);
        rhythm.rest(number, *woke);
        *woke = Instant::now();
    };
    let (tell, told) = std::sync::mpsc::channel();
    let run = move || {
        let mut builder = Builder::new_current_thread();
        builder.enable_all().event_interval(POLLS_AT_ONCE);
        match builder.on_thread_park(rest).build() {
            Ok(runtime) => {
                let _ = tell.send(Ok(runtime.handle().clone()));
                runtime.block_on(ended.cancelled());
            }
            Err(error) => drop(tell.send(Err(error))),
        }
    };
    let name = format!("core {number}");
    std::thread::Builder::new().name(name).spawn(run)?;
    told.recv().map_err(io::Error::other)?
}
