//! Renews this server's leases, and ends its rooms before another server may take them.

use super::{Service, Term};
use crate::storage::{self, Renewal};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio::time::{Instant, sleep, sleep_until};

/// The share of a lease that its server counts on. The rest allows for clocks that run apart.
const TRUSTED: f32 = 0.9;
/// After its own outage a server leaves the others this long to renew, since theirs was likely the same.
pub(super) const GRACE: Duration = Duration::from_secs(3);
/// Between renewals that fail.
const RETRY: Duration = Duration::from_millis(200);

impl Service {
    /// Between renewals, and between looks at the other servers.
    pub(super) fn beat(&self) -> Duration {
        (self.lease / 5).min(Duration::from_secs(1))
    }

    /// Gives the time until which the renewal can be counted on.
    pub(super) async fn renew(&self) -> storage::Result<Instant> {
        let mut card = self.card.clone();
        card.hash = self.identity.webtransport_hash();
        let renewal = Renewal {
            card: serde_json::to_string(&card).expect("a card is plain data"),
            cores: self.cores,
            leaving: self.is_leaving.load(Ordering::Relaxed),
            lease: self.lease,
        };
        let (sent, patience) = (Instant::now(), (self.lease / 2).min(Duration::from_secs(3)));
        self.storage.renew(renewal, patience).await?;
        Ok(sent + self.lease.mul_f32(TRUSTED))
    }

    pub(super) async fn keep_renewing(&self) {
        let mut has_failed = false;
        loop {
            sleep(if has_failed { RETRY } else { self.beat() }).await;
            let Ok(until) = self.renew().await else {
                has_failed = true;
                continue;
            };
            let is_unbroken = self.term().extend(until);
            if std::mem::take(&mut has_failed) || !is_unbroken {
                self.wary_until.send_replace(Instant::now() + GRACE);
            }
            if !is_unbroken {
                self.term
                    .send_replace(Arc::new(Term::new(until, &self.stopping)));
            }
        }
    }

    pub(super) async fn watch_the_clock(&self) {
        let mut terms = self.term.subscribe();
        loop {
            let term = Arc::clone(&terms.borrow_and_update());
            while term.holds() {
                let until = *term.until();
                sleep_until(until).await;
            }
            if self.stopping.is_cancelled() {
                return;
            }
            self.metrics.lease_lapses.inc();
            tracing::error!("this server's leases have lapsed, so its rooms have stopped");
            let _ = terms.changed().await;
            tracing::info!("this server takes rooms again");
        }
    }
}
