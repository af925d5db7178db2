//! A single-threaded runtime for each core, on which rooms run together with their connections.
//!
//! Waking a thread costs more than handling the input that woke it. So a core works in beats: once
//! it has run out of work it sleeps until the next one, and then takes all that has come at once.

use parlor_protocol::TICK_RATE;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use tokio::runtime::{Builder, Handle};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

/// An input never waits beyond its tick for a beat. A ping waits 2 ms on average.
const BEATS_IN_A_TICK: u32 = 8;
const BEAT: Duration = Duration::from_nanos(1_000_000_000 / (TICK_RATE * BEATS_IN_A_TICK) as u64);
pub(crate) const TICK: Duration = BEAT.saturating_mul(BEATS_IN_A_TICK);
/// A tick falls due this long before its beat, since timers round up to a millisecond, twice.
const LEAD: Duration = Duration::from_millis(2);
/// The first core reads the UDP socket. The others beat this much later, to take what it has read.
const HANDOVER: Duration = Duration::from_micros(400);

/// The first of `start`, `start + period` and so on that is still to come.
fn next_after(start: Instant, period: Duration) -> Instant {
    let into = start.elapsed().as_nanos() % period.as_nanos();
    Instant::now() + period - Duration::from_nanos(into as u64)
}

/// A room's place: a core, and the one of its beats on which the room ticks.
#[derive(Clone)]
pub(crate) struct Berth {
    pub(crate) runtime: Handle,
    first_tick: Instant,
}

impl Berth {
    /// When the room's next tick is due.
    pub(crate) fn next_tick(&self) -> Instant {
        next_after(self.first_tick, TICK)
    }
}

pub(crate) struct Cores {
    /// Each one's runtime, and its first beat.
    cores: Vec<(Handle, Instant)>,
    berths_given: AtomicUsize,
}

impl Cores {
    /// Starts the threads, which run until `ended` or the end of the present runtime.
    pub(crate) fn start(ended: &CancellationToken) -> std::io::Result<Self> {
        let guard = ended.clone().drop_guard();
        tokio::spawn(ended.clone().run_until_cancelled_owned(async move {
            let _guard = guard;
            std::future::pending::<()>().await;
        }));
        let count = std::thread::available_parallelism().map_or(1, NonZero::get);
        let started = Instant::now() - 2 * TICK;
        let cores = (0..count).map(|number| {
            let first_beat = started + HANDOVER * u32::from(number > 0);
            Ok((start_core(number, first_beat, ended.clone())?, first_beat))
        });
        Ok(Self {
            cores: cores.collect::<std::io::Result<_>>()?,
            berths_given: AtomicUsize::new(0),
        })
    }

    pub(crate) fn first(&self) -> &Handle {
        &self.cores[0].0
    }

    /// Rooms are dealt round the cores, and then round the beats, so that few tick at once.
    pub(crate) fn berth(&self) -> Berth {
        let number = self.berths_given.fetch_add(1, Ordering::Relaxed);
        let (runtime, first_beat) = &self.cores[number % self.cores.len()];
        let beat = (number / self.cores.len()) as u32 % BEATS_IN_A_TICK;
        Berth {
            runtime: runtime.clone(),
            first_tick: *first_beat + BEAT * beat - LEAD,
        }
    }
}

fn start_core(
    number: usize,
    first_beat: Instant,
    ended: CancellationToken,
) -> std::io::Result<Handle> {
    let next_beat = Mutex::new(first_beat);
    // Work that has run into the next beat is followed by no sleep.
    let rest = move || {
        let mut next_beat = next_beat.lock().unwrap_or_else(PoisonError::into_inner);
        std::thread::sleep(next_beat.saturating_duration_since(Instant::now()));
        *next_beat = next_after(first_beat, BEAT);
    };
    let (tell, told) = std::sync::mpsc::channel();
    let run = move || {
        let mut builder = Builder::new_current_thread();
        match builder.enable_all().on_thread_park(rest).build() {
            Ok(runtime) => {
                let _ = tell.send(Ok(runtime.handle().clone()));
                runtime.block_on(ended.cancelled());
            }
            Err(error) => drop(tell.send(Err(error))),
        }
    };
    let name = format!("core {number}");
    std::thread::Builder::new().name(name).spawn(run)?;
    told.recv().map_err(std::io::Error::other)?
}
