//! A service's servers, and what they tell each other. Only PostgreSQL has them.

use super::{Engine, Failure, Result, Storage, query};
use std::sync::Arc;
use std::time::Duration;

/// Names one run of one server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ServerId(pub(super) i64);

/// What a server says of itself.
pub(crate) struct Renewal {
    pub(crate) card: String,
    pub(crate) cores: usize,
    pub(crate) leaving: bool,
    pub(crate) lease: Duration,
}

pub(crate) struct StoredServer {
    pub(crate) id: ServerId,
    pub(crate) card: String,
    /// Whether it has been heard of lately, and is not stopping.
    pub(crate) is_open: bool,
    pub(crate) has_lapsed: bool,
}

/// A server that has been silent for this many milliseconds is sent nobody: three missed renewals.
pub(super) const SILENT: i64 = 3000;

impl Storage {
    /// This server.
    pub(crate) fn server(&self) -> ServerId {
        self.shared.server
    }

    /// Renews all of this server's leases, from the moment at which the database hears of it.
    pub(crate) async fn renew(&self, renewal: Renewal, patience: Duration) -> Result<()> {
        // A stopping server's last renewal may arrive after it has resigned, and must not enter it.
        let renew = query(match renewal.leaving {
            true => {
                "UPDATE servers SET card = $2, cores = $3, leaving = TRUE, heard = now(),
                     until = GREATEST(until, now() + $4 * INTERVAL '1 ms')
                 WHERE id = $1"
            }
            false => {
                "INSERT INTO servers (id, card, cores, leaving, heard, until)
                 VALUES ($1, $2, $3, FALSE, now(), now() + $4 * INTERVAL '1 ms')
                 ON CONFLICT (id) DO UPDATE SET card = excluded.card, heard = excluded.heard,
                     until = GREATEST(servers.until, excluded.until)"
            }
        });
        let renew = (renew.bind(self.server().0).bind(renewal.card))
            .bind(renewal.cores as i64)
            .bind(renewal.lease.as_millis() as i64);
        let Engine::Postgres(connections) = &self.shared.engine else {
            return Err(Failure::closed());
        };
        let connections = Arc::clone(connections);
        self.run(async move { connections.pulse(&renew, patience).await })
            .await
    }

    /// Frees every room that this server still has.
    pub(crate) async fn resign(&self) -> Result<()> {
        let resign = query("DELETE FROM servers WHERE id = $1").bind(self.server().0);
        self.write(vec![resign]).await.map(drop)
    }

    /// In the order of their ids.
    pub(crate) async fn servers(&self) -> Result<Vec<StoredServer>> {
        let select = query(
            "SELECT id, card, until <= now(),
                 NOT leaving AND until > now() AND heard > now() - $1 * INTERVAL '1 ms'
             FROM servers ORDER BY id",
        );
        let rows = self.read(select.bind(SILENT)).await?;
        let read = rows.iter().map(|row| {
            Ok(StoredServer {
                id: ServerId(row.try_get(0)?),
                card: row.try_get(1)?,
                has_lapsed: row.try_get(2)?,
                is_open: row.try_get(3)?,
            })
        });
        read.collect()
    }

    /// Ends the transactions of servers whose leases have lapsed. One that was paused in mid-save
    /// holds locks which its rooms' next server needs. After an hour such a server is forgotten.
    pub(crate) async fn evict_the_lapsed(&self) -> Result<()> {
        let end = query(
            "SELECT pg_terminate_backend(pid)
             FROM pg_stat_activity JOIN servers ON application_name = 'parlor ' || servers.id
             WHERE until <= now() AND xact_start < now() - INTERVAL '1 s'",
        );
        let forget = query("DELETE FROM servers WHERE until < now() - INTERVAL '1 hour'");
        self.write(vec![end, forget]).await.map(drop)
    }

    /// Leaves a bulletin for each other server.
    pub(crate) async fn post(&self, text: String) -> Result<()> {
        let post =
            query("INSERT INTO bulletins (server, text) SELECT id, $2 FROM servers WHERE id <> $1");
        let post = post.bind(self.server().0).bind(text);
        self.write(vec![post]).await.map(drop)
    }

    /// Takes this server's bulletins, the oldest first.
    pub(crate) async fn collect(&self) -> Result<Vec<String>> {
        let take = query(
            "WITH taken AS (DELETE FROM bulletins WHERE server = $1 RETURNING id, text)
             SELECT text FROM taken ORDER BY id",
        );
        let rows = self.read(take.bind(self.server().0)).await?;
        rows.iter().map(|row| Ok(row.try_get(0)?)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_stopping_server_is_closed_for_good_and_its_late_renewal_does_not_bring_it_back() {
        let ([_, storage], _kept) = crate::storage::of_each_kind();
        let open_after = async |leaving| {
            let lease = Duration::from_secs(600);
            let renewal = Renewal {
                card: String::new(),
                cores: 1,
                leaving,
                lease,
            };
            storage.renew(renewal, lease).await.unwrap();
            let servers = storage
                .read(query("SELECT NOT leaving FROM servers"))
                .await
                .unwrap();
            Vec::from_iter(servers.iter().map(|row| row.try_get::<bool, _>(0).unwrap()))
        };
        assert_eq!(open_after(false).await, [true]);
        assert_eq!(open_after(true).await, [false]);
        assert_eq!(open_after(false).await, [false]);
        storage.resign().await.unwrap();
        assert!(open_after(true).await.is_empty());
    }
}
