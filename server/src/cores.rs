//! A single-threaded runtime for each core, on which rooms run together with their connections.

mod rhythm;

pub(crate) use rhythm::{Rhythm, TICK};

use rhythm::BEATS;
use std::io;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tokio::runtime::{Builder, Handle};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// The first core reads the UDP socket. The others wake this much later, to take what it has read.
const HANDOVER: Duration = Duration::from_millis(1);
/// Polls of tasks before a core looks at its sockets again. A room that yields before its tick must
/// come after every connection that woke with it.
const POLLS_AT_ONCE: u32 = 4096;

/// A room's place: a core, and the beat on which the room ticks.
pub(crate) struct Berth {
    pub(crate) runtime: Handle,
    pub(crate) rhythm: Arc<Rhythm>,
    beat: usize,
}

impl Berth {
    /// When the room's next tick is due.
    pub(crate) fn next_tick(&self) -> Instant {
        self.rhythm.next_tick(self.beat)
    }

    /// Notes that the number of the room's players has changed.
    pub(crate) fn recount(&self, before: usize, now: usize) {
        self.rhythm.recount(self.beat, before, now);
    }
}

pub(crate) struct Cores {
    pub(crate) rhythm: Arc<Rhythm>,
    runtimes: Vec<Handle>,
    berths_given: AtomicUsize,
}

impl Cores {
    /// Starts the threads, which run until `ended` or the end of the present runtime.
    pub(crate) fn start(ended: &CancellationToken) -> io::Result<Self> {
        let guard = ended.clone().drop_guard();
        tokio::spawn(ended.clone().run_until_cancelled_owned(async move {
            let _guard = guard;
            std::future::pending::<()>().await;
        }));
        let rhythm = Arc::new(Rhythm::new());
        let count = std::thread::available_parallelism().map_or(1, NonZero::get);
        let start = |number| start_core(number, Arc::clone(&rhythm), ended.clone());
        Ok(Self {
            runtimes: (0..count).map(start).collect::<io::Result<_>>()?,
            rhythm,
            berths_given: AtomicUsize::new(0),
        })
    }

    pub(crate) fn first(&self) -> &Handle {
        &self.runtimes[0]
    }

    /// Rooms are dealt round the cores, and then round the beats, so that few tick at once.
    pub(crate) fn berth(&self) -> Berth {
        let number = self.berths_given.fetch_add(1, Ordering::Relaxed);
        Berth {
            runtime: self.runtimes[number % self.runtimes.len()].clone(),
            rhythm: Arc::clone(&self.rhythm),
            beat: number / self.runtimes.len() % BEATS,
        }
    }
}

fn start_core(number: usize, rhythm: Arc<Rhythm>, ended: CancellationToken) -> io::Result<Handle> {
    let woke = Mutex::new(Instant::now());
    let rest = move || {
        let mut woke = woke.lock().unwrap_or_else(PoisonError::into_inner);
        rhythm.rest(*woke, HANDOVER * u32::from(number > 0));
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
