//! An unbroken run of renewals, during which no other server can take this one's rooms.

use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

pub(crate) struct Term {
    until: Mutex<Instant>,
    /// Ends its rooms.
    pub(crate) over: CancellationToken,
}

impl Term {
    pub(super) fn new(until: Instant, stopping: &CancellationToken) -> Self {
        Self {
            until: Mutex::new(until),
            over: stopping.child_token(),
        }
    }

    pub(super) fn until(&self) -> MutexGuard<'_, Instant> {
        self.until.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It reads the clock, since after a pause a room may run before any timer does.
    pub(crate) fn holds(&self) -> bool {
        if Instant::now() >= *self.until() {
            self.over.cancel();
        }
        !self.over.is_cancelled()
    }

    /// Says whether that came in time. A term that has lapsed stays so.
    pub(super) fn extend(&self, until: Instant) -> bool {
        let holds = self.holds();
        if holds {
            *self.until() = until;
        }
        holds
    }
}
