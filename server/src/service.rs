//! This server's part in a service: several servers that share a PostgreSQL database.
//!
//! They never talk to each other, but only to the database. `docs/service.md` is the manual.

mod card;
mod news;
mod pulse;
mod term;

pub(crate) use card::Card;
pub(crate) use news::Bulletin;
pub(crate) use term::Term;

use crate::identity::Identity;
use crate::metrics::Metrics;
use crate::storage::{self, Storage};
use crate::vault::Vault;
use crate::{Host, Settings};
use anyhow::Context;
use parlor_protocol::{Lane, Packet, Referral, ServerMessage, Whereabouts, encode};
use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use url::Url;

/// How long a server that stops waits for the database to note that, and later that it has gone.
const PARTING_PATIENCE: Duration = Duration::from_millis(500);

pub(crate) struct Service {
    storage: Storage,
    identity: Identity,
    metrics: Arc<Metrics>,
    stopping: CancellationToken,
    card: Card,
    cores: usize,
    lease: Duration,
    /// A page's pass is good at another server only for a minute, so with sign-in a client that has
    /// lost its server starts again from the public URL.
    names_servers: bool,
    is_leaving: AtomicBool,
    term: watch::Sender<Arc<Term>>,
    wary_until: watch::Sender<Instant>,
    /// Those that are open.
    others: watch::Sender<Vec<Card>>,
    /// A page stays open after the server that it came from has gone.
    ever_seen: watch::Sender<VecDeque<Card>>,
    handovers: AtomicUsize,
    owes_sign_out: AtomicBool,
    /// Renewals go on until then, so that a stopping server's last saves can wait for the database.
    gone: CancellationToken,
}

fn ordered(message: &ServerMessage) -> Packet {
    Packet::new(Lane::Ordered, encode(message))
}

impl Service {
    /// Enters this server among the others.
    pub(crate) fn join(
        (settings, bound): (&Settings, SocketAddr),
        (storage, identity): (&Storage, &Identity),
        metrics: &Arc<Metrics>,
        stopping: &CancellationToken,
    ) -> anyhow::Result<Arc<Self>> {
        let shared = identity.share_webtransport(&Vault::Shared(storage.clone()));
        shared.context("cannot share the WebTransport certificate")?;
        let now = Instant::now();
        let service = Self {
            storage: storage.clone(),
            identity: identity.clone(),
            metrics: Arc::clone(metrics),
            stopping: stopping.clone(),
            card: Card::new(settings, bound),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            lease: settings.lease,
            names_servers: settings.sign_in.provider.is_none(),
            is_leaving: AtomicBool::new(false),
            term: watch::Sender::new(Arc::new(Term::new(now, stopping))),
            wary_until: watch::Sender::new(now + pulse::GRACE),
            others: watch::Sender::default(),
            ever_seen: watch::Sender::default(),
            owes_sign_out: AtomicBool::new(false),
            gone: CancellationToken::new(),
            handovers: AtomicUsize::new(0),
        };
        let joining = async {
            let until = service.renew().await?;
            *service.term().until() = until;
            service.look_around().await
        };
        storage::wait(joining).context("cannot join the other servers")?;
        let (site, others) = (service.card.site(), service.others.borrow().len());
        tracing::info!("this server is at {site}, and its service has {others} more");
        Ok(Arc::new(service))
    }

    /// Keeps it there until it leaves.
    pub(crate) fn stay(self: &Arc<Self>, host: &Arc<Host>) {
        let (service, host) = (Arc::clone(self), Arc::clone(host));
        let staying = async move {
            tokio::join!(
                service.keep_renewing(),
                service.watch_the_clock(),
                service.keep_in_touch(&host),
            )
        };
        tokio::spawn(self.gone.clone().run_until_cancelled_owned(staying));
    }

    /// Has the others send it no more rooms, and learns which of them are open.
    pub(crate) async fn give_notice(&self) {
        self.is_leaving.store(true, Ordering::Relaxed);
        let noting = async { self.renew().await.and(self.look_around().await) };
        let _ = timeout(PARTING_PATIENCE, noting).await;
    }

    /// Frees its rooms at once. None of them may be played any more.
    pub(crate) async fn leave(&self) {
        self.gone.cancel();
        let _ = timeout(PARTING_PATIENCE, self.storage.resign()).await;
    }

    pub(crate) fn term(&self) -> Arc<Term> {
        Arc::clone(&self.term.borrow())
    }

    /// Whether it leaves lapsed servers their rooms for now.
    pub(crate) fn is_wary(&self) -> bool {
        Instant::now() < *self.wary_until.borrow()
    }

    pub(crate) fn here(&self) -> Whereabouts {
        Whereabouts {
            hash: self.identity.webtransport_hash(),
            ..self.card.seen_from(&self.card)
        }
    }

    /// Where to send a client for that server, unless it would come back here.
    pub(crate) fn way_to(&self, card: &Card) -> Option<Whereabouts> {
        (!card.is_at(&self.card)).then(|| card.seen_from(&self.card))
    }

    fn others(&self) -> Vec<Whereabouts> {
        let others = self.others.borrow();
        others.iter().filter_map(|card| self.way_to(card)).collect()
    }

    /// Whether a page of this origin is another server's, for a client that came here by `host`.
    pub(crate) fn has_page_at(&self, origin: &Url, host: &str) -> bool {
        self.ever_seen.borrow().iter().any(|card| {
            let other = card.seen_from(&self.card);
            origin.host_str() == Some(other.host.as_deref().unwrap_or(host))
                && origin.port_or_known_default() == Some(other.port)
        })
    }

    pub(crate) fn referral(&self, to: Whereabouts, pass: Option<String>) -> Packet {
        self.metrics.referrals.inc();
        ordered(&ServerMessage::Referral(Referral { to, pass }))
    }

    /// Names the servers that a client may try when it has lost this one, which is the last.
    pub(crate) fn fallbacks(&self) -> Option<Packet> {
        let mut servers = self.others();
        servers.truncate(Whereabouts::MAX_NAMED - 1);
        servers.push(self.here());
        (self.names_servers).then(|| ordered(&ServerMessage::Servers(servers)))
    }

    /// Sends a client of this server, which is stopping, to the next of the others in turn.
    pub(crate) fn handover(&self) -> Option<Packet> {
        let (others, turn) = (
            self.others(),
            self.handovers.fetch_add(1, Ordering::Relaxed),
        );
        let next = others.get(turn.checked_rem(others.len())?)?;
        (self.names_servers).then(|| self.referral(next.clone(), None))
    }
}
