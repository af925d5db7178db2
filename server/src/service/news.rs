//! What passes between a service's servers: who is there, how full rooms are, and bulletins.

use super::{Card, Service};
use crate::Host;
use crate::storage::{self, Ban, RoomId};
use crate::vault::Vault;
use parlor_protocol::RoomCode;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// Far more than a service has at once, or goes through while one page stays open.
const MAX_SEEN: usize = 1024;

/// What one server has done that the others must do too. One that a server cannot read, because a
/// newer release wrote it, is passed over.
#[derive(Serialize, Deserialize)]
pub(crate) enum Bulletin {
    /// For one room, or with no code for all.
    Announce(Option<RoomCode>, String),
    /// Its target and its reason.
    Ban(String, String),
    Close(RoomId, String),
    SignOut,
}

impl Service {
    pub(crate) async fn post(&self, bulletin: &Bulletin) -> storage::Result<()> {
        let text = serde_json::to_string(bulletin).expect("a bulletin is plain data");
        self.storage.post(text).await
    }

    /// Has the others told of it, even if the database is away just now.
    pub(crate) fn note_sign_out(&self) {
        self.owes_sign_out.store(true, Ordering::Relaxed);
    }

    pub(super) async fn look_around(&self) -> storage::Result<()> {
        let servers = self.storage.servers().await?;
        self.ever_seen.send_modify(|seen| {
            for card in servers.iter().flat_map(|server| Card::read(&server.card)) {
                if !seen.iter().any(|other| other.is_at(&card)) {
                    seen.truncate(MAX_SEEN - 1);
                    seen.push_front(card);
                }
            }
        });
        let open = servers.iter().filter(|server| server.is_open);
        let mut open = Vec::from_iter(open.filter(|server| server.id != self.storage.server()));
        // Each server names those that follow it, so that the players of one spread over the rest.
        let before = open.partition_point(|server| server.id < self.storage.server());
        open.rotate_left(before);
        let cards = Vec::from_iter(open.iter().flat_map(|server| Card::read(&server.card)));
        self.metrics.servers.set(cards.len() as i64 + 1);
        self.others.send_replace(cards);
        if servers.iter().any(|server| server.has_lapsed) && !self.is_wary() {
            self.storage.evict_the_lapsed().await?;
        }
        Ok(())
    }

    /// Storage tells the host of a failure itself, and the next round makes up for it.
    pub(super) async fn keep_in_touch(&self, host: &Arc<Host>) {
        let mut named = self.fallbacks();
        loop {
            tokio::time::sleep(self.beat()).await;
            if self.identity.is_webtransport_ageing() {
                let (identity, vault) =
                    (self.identity.clone(), Vault::Shared(self.storage.clone()));
                let _ =
                    tokio::task::spawn_blocking(move || identity.share_webtransport(&vault)).await;
            }
            let _ = self.look_around().await;
            let _ = self.storage.report(&host.rooms.attendance()).await;
            let fallbacks = self.fallbacks();
            if let Some(packet) = fallbacks.as_ref().filter(|_| fallbacks != named) {
                host.rooms.tell_clients(packet);
            }
            named = fallbacks;
            if self.owes_sign_out.swap(false, Ordering::Relaxed)
                && !(reconcile(host).await && self.post(&Bulletin::SignOut).await.is_ok())
            {
                self.note_sign_out();
            }
            let texts = self.storage.collect().await.unwrap_or_default();
            if !texts.is_empty() {
                // A room that is stuck must not hold up the next round.
                tokio::spawn(heed(Arc::clone(host), texts));
            }
        }
    }
}

async fn heed(host: Arc<Host>, texts: Vec<String>) {
    for bulletin in texts.iter().flat_map(|text| serde_json::from_str(text)) {
        match bulletin {
            Bulletin::Announce(room, text) => host.rooms.announce_here(room, &text).await,
            Bulletin::Close(room, text) => host.rooms.close_here(room, &text).await,
            Bulletin::Ban(target, reason) => {
                if let Ok(target) = target.parse() {
                    host.rooms.ban_here(&Ban::new(target, &reason)).await;
                }
            }
            Bulletin::SignOut => {
                // Failing that, the next round tries again.
                if !reconcile(&host).await {
                    (host.service.iter()).for_each(|service| service.note_sign_out());
                }
            }
        }
    }
}

/// Says whether this server and the database now know of the same sign-outs.
async fn reconcile(host: &Host) -> bool {
    let secrets = Arc::clone(&host.access.secrets);
    let reconciling = tokio::task::spawn_blocking(move || secrets.reconcile(crate::sign_in::now()));
    matches!(reconciling.await, Ok(Ok(())))
}
