//! What has passed over one connection, and how long the way there and back takes.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A connection's figures so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// Bytes of the messages that it was given to send.
    pub sent: u64,
    /// Bytes of the messages that came.
    pub received: u64,
    /// As the transport last measured it.
    pub round_trip: Option<Duration>,
}

#[derive(Debug, Default)]
struct Echo {
    asked: Option<Instant>,
    round_trip: Option<Duration>,
}

/// QUIC times itself. A WebSocket is timed by its pings.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    sent: AtomicU64,
    received: AtomicU64,
    wants_ping: AtomicBool,
    echo: Mutex<Echo>,
}

impl Meter {
    fn echo(&self) -> MutexGuard<'_, Echo> {
        self.echo.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn count_sent(&self, bytes: usize) {
        self.sent.fetch_add(bytes as u64, Relaxed);
    }

    pub(crate) fn count_received(&self, bytes: usize) {
        self.received.fetch_add(bytes as u64, Relaxed);
    }

    /// Whether someone has read the meter since the last ping.
    pub(crate) fn wants_ping(&self) -> bool {
        self.wants_ping.load(Relaxed)
    }

    pub(crate) fn note_ping(&self) {
        self.wants_ping.store(false, Relaxed);
        self.echo().asked.get_or_insert_with(Instant::now);
    }

    pub(crate) fn note_pong(&self) {
        let mut echo = self.echo();
        if let Some(asked) = echo.asked.take() {
            echo.round_trip = Some(asked.elapsed());
        }
    }

    pub(crate) fn read(&self) -> Reading {
        let echo = self.echo();
        self.wants_ping.store(echo.asked.is_none(), Relaxed);
        Reading {
            sent: self.sent.load(Relaxed),
            received: self.received.load(Relaxed),
            round_trip: echo.round_trip,
        }
    }
}
