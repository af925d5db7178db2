//! Which server has which room. Only PostgreSQL has this.
//!
//! A room changes hands only by a statement that shows the fencing number which was read, and that
//! raises it. Every write for a room shows the number that its server was given.

use super::servers::SILENT;
use super::{Query, Result, RoomId, ServerId, Storage, query};
use std::collections::BTreeMap;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

/// A room counts for at least this many players, so that those made in one second spread out.
const LEAST_LOAD: i64 = 4;

/// One server's right to write one room.
#[derive(Clone)]
pub(super) struct Lease {
    room: RoomId,
    fence: i64,
    pub(super) lost: CancellationToken,
}

impl Lease {
    /// Finds a row only while the lease stands, and then keeps it standing until the commit.
    pub(super) fn guard(&self) -> Query {
        let guard = query("SELECT 1 FROM leases WHERE room = $1 AND fence = $2 FOR SHARE");
        guard.bind(self.room.0).bind(self.fence)
    }
}

/// Who has a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Nobody,
    /// A server whose leases have lapsed.
    Lapsed(ServerId),
    /// A server that is stopping or silent, and whose leases still stand.
    Fading(ServerId),
    /// With its card.
    Open(ServerId, String),
}

/// A room's lease, as it was read.
pub(crate) struct Standing {
    pub(crate) holder: Holder,
    room: RoomId,
    fence: i64,
}

/// An array, as text that PostgreSQL casts.
fn array(numbers: impl Iterator<Item = i64>) -> String {
    let items = Vec::from_iter(numbers.map(|number| number.to_string()));
    format!("{{{}}}", items.join(","))
}

impl Storage {
    pub(crate) async fn standing(&self, room: RoomId) -> Result<Standing> {
        let select = query(
            "SELECT fence, servers.id, card, until > now(),
                 NOT leaving AND heard > now() - $2 * INTERVAL '1 ms'
             FROM leases LEFT JOIN servers ON servers.id = server WHERE room = $1",
        );
        let rows = self.read(select.bind(room.0).bind(SILENT)).await?;
        let (mut holder, mut fence) = (Holder::Nobody, 0);
        if let Some(row) = rows.first() {
            fence = row.try_get(0)?;
            if let Some(server) = row.try_get::<Option<i64>, _>(1)?.map(ServerId) {
                holder = match (row.try_get(3)?, row.try_get(4)?) {
                    (false, _) => Holder::Lapsed(server),
                    (true, false) => Holder::Fading(server),
                    (true, true) => Holder::Open(server, row.try_get(2)?),
                };
            }
        }
        Ok(Standing {
            holder,
            room,
            fence,
        })
    }

    /// Gives a room that is still free or lapsed to the open server with the least load for each core.
    pub(crate) async fn assign(&self, standing: &Standing) -> Result<()> {
        let assign = query(
            "INSERT INTO leases (room, server, fence, since, players)
             SELECT rooms.id, servers.id, $2 + 1, now(), 0 FROM rooms, servers
             WHERE rooms.id = $1 AND NOT leaving AND until > now()
                 AND heard > now() - $3 * INTERVAL '1 ms'
             ORDER BY (SELECT COALESCE(SUM(GREATEST(players, $4)), 0) FROM leases
                       WHERE server = servers.id) / cores, servers.id <> $5
             LIMIT 1
             ON CONFLICT (room) DO UPDATE
             SET server = excluded.server, fence = excluded.fence, since = now(), players = 0
             WHERE leases.fence = $2
                 AND NOT EXISTS (SELECT FROM servers WHERE id = leases.server AND until > now())",
        );
        let assign = (assign.bind(standing.room.0).bind(standing.fence))
            .bind(SILENT)
            .bind(LEAST_LOAD)
            .bind(self.server().0);
        self.write(vec![assign]).await.map(drop)
    }

    /// Takes up a room that is still this server's. All that is written through the storage which
    /// it gives is fenced, and waits while the database is away. A refused write cancels `lost`.
    pub(crate) async fn take_up(
        &self,
        standing: &Standing,
        lost: CancellationToken,
    ) -> Result<Option<Self>> {
        let (room, fence) = (standing.room, standing.fence + 1);
        let take = query(
            "UPDATE leases SET fence = $2, since = now(), players = 0
             WHERE room = $1 AND fence = $2 - 1 AND server = $3",
        );
        let take = take.bind(room.0).bind(fence).bind(self.server().0);
        Ok((self.write(vec![take]).await? > 0).then(|| Self {
            shared: Arc::clone(&self.shared),
            lease: Some(Lease { room, fence, lost }),
        }))
    }

    /// Frees the room that this storage was taken up for, if it is still this server's.
    pub(crate) async fn release(&self) {
        if let Some(Lease { room, fence, .. }) = &self.lease {
            let release = query(
                "UPDATE leases SET server = NULL, players = 0 WHERE room = $1 AND fence = $2",
            );
            // Failing that, a later report frees it.
            let _ = self.write(vec![release.bind(room.0).bind(*fence)]).await;
        }
    }

    /// Notes the players in each room that is awake here, and frees the rooms that nobody came for.
    pub(crate) async fn report(&self, awake: &[(RoomId, usize)]) -> Result<()> {
        let rooms = array(awake.iter().map(|(room, _)| room.0));
        let players = array(awake.iter().map(|(_, players)| *players as i64));
        let count = query(
            "UPDATE leases SET players = seated
             FROM UNNEST($2::BIGINT[], $3::BIGINT[]) AS awake (id, seated)
             WHERE room = awake.id AND server = $1 AND players <> seated",
        );
        let free = query(
            "UPDATE leases SET server = NULL, players = 0
             WHERE server = $1 AND room <> ALL ($2::BIGINT[]) AND since < now() - INTERVAL '30 s'",
        );
        let server = self.server().0;
        let count = count.bind(server).bind(rooms.clone()).bind(players);
        let changes = vec![count, free.bind(server).bind(rooms)];
        self.write(changes).await.map(drop)
    }

    /// Those of these rooms that other servers have: each with its players, and its server's card.
    pub(crate) async fn held_elsewhere(
        &self,
        rooms: impl Iterator<Item = RoomId>,
    ) -> Result<BTreeMap<RoomId, (usize, String)>> {
        let select = query(
            "SELECT room, players, card FROM leases JOIN servers ON servers.id = server
             WHERE room = ANY ($2::BIGINT[]) AND server <> $1 AND until > now()",
        );
        let rooms = array(rooms.map(|room| room.0));
        let rows = self.read(select.bind(self.server().0).bind(rooms)).await?;
        let read = rows.iter().map(|row| {
            let players = row.try_get::<i64, _>(1)? as usize;
            Ok((RoomId(row.try_get(0)?), (players, row.try_get(2)?)))
        });
        read.collect()
    }
}
