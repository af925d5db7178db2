//! The players who have been here, and those who are banned from the whole server.

use super::{DAY, Result, Row, Storage, now, query, unreadable};
use parlor_protocol::{Cause, Farewell, Name, PlayerId};
use std::net::{IpAddr, Ipv6Addr};
use std::{fmt, str::FromStr};

/// A name is kept for this long after its player's last visit, so that a yearly guest keeps theirs.
const REMEMBERED: i64 = 400 * DAY;

/// Whom a ban is against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Banned {
    Player(PlayerId),
    /// As [`Banned::address`] makes it.
    Network(IpAddr),
}

impl Banned {
    /// An IPv4 address, or the 64-bit network of an IPv6 one, within which a device picks its own.
    pub(crate) fn address(address: IpAddr) -> Self {
        Self::Network(match address.to_canonical() {
            IpAddr::V6(long) => Ipv6Addr::from_bits(long.to_bits() >> 64 << 64).into(),
            short => short,
        })
    }

    pub(crate) fn covers(self, player: Option<PlayerId>, address: IpAddr) -> bool {
        self == Self::address(address) || Some(self) == player.map(Self::Player)
    }
}

impl fmt::Display for Banned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(id) => id.fmt(formatter),
            Self::Network(IpAddr::V4(address)) => address.fmt(formatter),
            Self::Network(IpAddr::V6(network)) => write!(formatter, "{network}/64"),
        }
    }
}

impl FromStr for Banned {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let text = text.trim();
        let address = match text.strip_suffix("/64") {
            Some(network) => network.parse().map(IpAddr::V6),
            None => text.parse(),
        };
        let read = address.map(Self::address);
        read.or(text.parse().map(Self::Player))
            .map_err(|_| "a ban names an IP address or a player's id")
    }
}

/// A ban from the whole server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ban {
    pub(crate) target: Banned,
    /// For the banned to read. It may be empty.
    pub(crate) reason: String,
    /// What a banned player was last called.
    pub(crate) name: Option<String>,
    /// Seconds since 1970.
    pub(crate) made: i64,
}

impl Ban {
    pub(crate) fn new(target: Banned, reason: &str) -> Self {
        Self {
            target,
            reason: reason.to_owned(),
            name: None,
            made: now(),
        }
    }

    fn read(row: &Row) -> Result<Self> {
        let target: &str = row.try_get("target")?;
        Ok(Self {
            target: target.parse().map_err(|why| unreadable("a ban", why))?,
            reason: row.try_get("reason")?,
            name: row.try_get("name")?,
            made: row.try_get("made")?,
        })
    }

    pub(crate) fn farewell(&self) -> Farewell {
        let colon = if self.reason.is_empty() { "" } else { ": " };
        let text = format!("you are banned from this server{colon}{}", self.reason);
        Farewell::new(Cause::Banned, text)
    }
}

impl Storage {
    /// Notes that these players are here, and under which names.
    pub(crate) async fn meet(&self, mut players: Vec<(PlayerId, Name)>) -> Result<()> {
        let forget =
            query("DELETE FROM players WHERE seen < $1 AND id NOT IN (SELECT target FROM bans)");
        let mut changes = vec![forget.bind(now() - REMEMBERED)];
        // In one order, so that two servers never wait for each other's rows.
        players.sort_by_key(|(id, _)| *id);
        for (id, name) in players {
            let note = query(
                "INSERT INTO players (id, name, seen) VALUES ($1, $2, $3)
                 ON CONFLICT (id) DO UPDATE SET name = excluded.name, seen = excluded.seen",
            );
            changes.push(note.bind(id.to_string()).bind(name.as_str()).bind(now()));
        }
        self.write(changes).await.map(drop)
    }

    pub(crate) async fn add_ban(&self, ban: &Ban) -> Result<()> {
        let add = query(
            "INSERT INTO bans (target, reason, made) VALUES ($1, $2, $3)
             ON CONFLICT (target) DO UPDATE SET reason = excluded.reason",
        );
        let add = add.bind(ban.target.to_string()).bind(ban.reason.clone());
        self.write(vec![add.bind(ban.made)]).await.map(drop)
    }

    /// Says whether there was such a ban.
    pub(crate) async fn lift_ban(&self, target: Banned) -> Result<bool> {
        let lift = query("DELETE FROM bans WHERE target = $1").bind(target.to_string());
        Ok(self.write(vec![lift]).await? > 0)
    }

    /// The newest first.
    pub(crate) async fn bans(&self) -> Result<Vec<Ban>> {
        let select = query(
            "SELECT target, reason, made, name FROM bans LEFT JOIN players ON id = target
             ORDER BY made DESC, target",
        );
        self.read(select).await?.iter().map(Ban::read).collect()
    }

    /// A ban that keeps this client out.
    pub(crate) async fn ban_on(
        &self,
        player: Option<PlayerId>,
        address: IpAddr,
    ) -> Result<Option<Ban>> {
        let select = query(
            "SELECT target, reason, made, name FROM bans LEFT JOIN players ON id = target
             WHERE target IN ($1, $2)",
        );
        let select = select.bind(Banned::address(address).to_string());
        let rows = self.read(select.bind(player.map(String::from))).await?;
        rows.first().map(Ban::read).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use parlor_protocol::PlayerKey;

    #[tokio::test]
    async fn a_ban_covers_its_player_its_address_or_its_network_until_it_is_lifted() {
        let (storages, _kept) = crate::storage::of_each_kind();
        for storage in storages {
            let [pest, friend] = [1, 2].map(|byte| PlayerKey([byte; 16]).id());
            let name = "'); DROP TABLE--";
            storage.meet(vec![(pest, Name::new(name))]).await.unwrap();
            let targets = [&pest.to_string(), " 192.0.2.7\n", "2001:db8::1"];
            let targets = targets.map(|text| text.parse::<Banned>().unwrap());
            for target in targets {
                storage.add_ban(&Ban::new(target, "")).await.unwrap();
            }
            for (player, address, is_banned) in [
                (Some(pest), "192.0.2.1", true),
                (Some(friend), "192.0.2.1", false),
                (None, "::ffff:192.0.2.7", true),
                (Some(friend), "2001:db8::abcd:2", true),
                (None, "2001:db8:0:1::1", false),
            ] {
                let address = address.parse().unwrap();
                let found = storage.ban_on(player, address).await.unwrap();
                let covered = targets.iter().any(|target| target.covers(player, address));
                assert_eq!([found.is_some(), covered], [is_banned; 2], "{address}");
            }
            for (target, was_banned) in [(1, true), (1, false), (2, true)] {
                assert_eq!(storage.lift_ban(targets[target]).await, Ok(was_banned));
            }
            let left = storage.bans().await.unwrap();
            assert_eq!((left.len(), left[0].name.as_deref()), (1, Some(name)));
            storage.close().await;
        }
    }

    #[tokio::test]
    async fn a_name_is_kept_for_400_days_after_a_visit_and_for_as_long_as_a_ban() {
        let (storages, _kept) = crate::storage::of_each_kind();
        for storage in storages {
            let visits = [(1, 399), (2, 401), (3, 4000), (4, 4000), (5, 0)];
            let id = |number| PlayerKey([number; 16]).id();
            let ban = Ban::new(Banned::Player(id(4)), "");
            storage.add_ban(&ban).await.unwrap();
            for (number, days) in visits {
                let guest = (id(number), Name::new(&number.to_string()));
                storage.meet(vec![guest]).await.unwrap();
                let age = query("UPDATE players SET seen = $1 WHERE id = $2");
                let age = age.bind(now() - days * DAY).bind(id(number).to_string());
                storage.write(vec![age]).await.unwrap();
            }
            let rows = storage.read(query("SELECT name FROM players ORDER BY name"));
            let name = |row: &Row| row.try_get::<String, _>("name").unwrap();
            let names = Vec::from_iter(rows.await.unwrap().iter().map(name));
            assert_eq!(names, ["1", "4", "5"]);
            storage.close().await;
        }
    }
}
