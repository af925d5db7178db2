//! Rooms as they are while they sleep.

use super::{DAY, Query, Result, Row, Storage, now, query, unreadable};
use parlor_play::{BOOKMARK_KEY, Charter, Parts};
use parlor_protocol::{RoomCode, Setup};
use serde::{Deserialize, Serialize};

/// When the server is full, a room with no saves but a bookmark makes way once nobody has come for this long,
const IDLE: i64 = 90 * DAY;
/// or for this long if nobody ever came.
const UNUSED: i64 = DAY;

/// Names a room for good, whatever its code becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct RoomId(pub(super) i64);

#[cfg(test)]
impl RoomId {
    pub(crate) const FIRST: Self = Self(1);
}

#[derive(Clone, Debug)]
pub(crate) struct StoredRoom {
    pub(crate) id: RoomId,
    pub(crate) code: RoomCode,
    /// With none, it goes by its game's title.
    pub(crate) name: Option<String>,
    pub(crate) listed: bool,
    /// Whether it is its game's public room, which has no owner.
    pub(crate) public: bool,
    /// The game that the options are for.
    pub(crate) game: String,
    pub(crate) setup: Setup,
    pub(crate) capacity: Option<u16>,
    pub(crate) charter: Charter,
}

impl StoredRoom {
    /// A private room with a random code and seed.
    pub(crate) fn new(game: &str) -> Self {
        Self {
            id: RoomId(i64::from_le_bytes(crate::random())),
            code: RoomCode::from_random(u64::from_le_bytes(crate::random())),
            name: None,
            listed: false,
            public: false,
            game: game.to_owned(),
            setup: Setup {
                seed: u64::from_le_bytes(crate::random()),
                options: Vec::new(),
            },
            capacity: None,
            charter: Charter::default(),
        }
    }

    fn read(row: &Row) -> Result<Self> {
        let code: &str = row.try_get("code")?;
        let charter = serde_json::from_str(row.try_get("charter")?);
        let capacity: Option<i64> = row.try_get("capacity")?;
        Ok(Self {
            id: RoomId(row.try_get("id")?),
            code: code.parse().map_err(|why| unreadable("a code", why))?,
            name: row.try_get("name")?,
            listed: row.try_get("listed")?,
            public: row.try_get("public")?,
            game: row.try_get("game")?,
            setup: Setup {
                seed: row.try_get::<i64, _>("seed")?.cast_unsigned(),
                options: row.try_get("options")?,
            },
            capacity: capacity.and_then(|seats| seats.try_into().ok()),
            charter: charter.map_err(|why| unreadable(&format!("room {code}"), why))?,
        })
    }

    fn insertion(&self) -> Query {
        query(
            "INSERT INTO rooms (id, code, name, listed, public, game, seed, options, capacity, charter, made)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) ON CONFLICT DO NOTHING",
        )
        .bind(self.id.0)
        .bind(self.code.to_string())
        .bind(self.name.clone())
        .bind(self.listed)
        .bind(self.public)
        .bind(self.game.clone())
        .bind(self.setup.seed.cast_signed())
        .bind(self.setup.options.clone())
        .bind(self.capacity.map(i64::from))
        .bind(json(&self.charter))
        .bind(now())
    }
}

fn json(charter: &Charter) -> String {
    serde_json::to_string(charter).expect("a charter is plain data")
}

impl Storage {
    /// Adds those whose codes are free, and says whether the last was one.
    pub(crate) async fn add_rooms(&self, rooms: &[StoredRoom]) -> Result<bool> {
        let insertions = rooms.iter().map(StoredRoom::insertion).collect();
        Ok(self.write(insertions).await? > 0)
    }

    /// Adds a room together with its game's saves, and says whether its code was free.
    pub(crate) async fn add_room(&self, room: &StoredRoom, saves: &Parts) -> Result<bool> {
        let save = |(key, bytes): (&String, &Vec<u8>)| {
            query("INSERT INTO saves (room, game, key, bytes) SELECT id, game, $2, $3 FROM rooms WHERE id = $1")
                .bind(room.id.0)
                .bind(key.clone())
                .bind(bytes.clone())
        };
        let insertions = [room.insertion()].into_iter().chain(saves.iter().map(save));
        Ok(self.write(insertions.collect()).await? > 0)
    }

    pub(crate) async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>> {
        let select = query("SELECT * FROM rooms WHERE code = $1").bind(code.to_string());
        let rows = self.read(select).await?;
        rows.first().map(StoredRoom::read).transpose()
    }

    pub(crate) async fn public_rooms(&self) -> Result<Vec<StoredRoom>> {
        let rows = self.read(query("SELECT * FROM rooms WHERE public")).await?;
        rows.iter().map(StoredRoom::read).collect()
    }

    /// The `most` listed rooms: public ones, then those in use last. One that cannot be read hides no other.
    pub(crate) async fn listed_rooms(&self, most: u32) -> Result<Vec<StoredRoom>> {
        let select = "SELECT * FROM rooms WHERE listed ORDER BY public DESC, COALESCE(visited, made) DESC LIMIT $1";
        let rows = self.read(query(select).bind(i64::from(most))).await?;
        Ok(rows.iter().flat_map(StoredRoom::read).collect())
    }

    /// The `most` rooms that were in use last, of those with `text` in their code, name or game.
    pub(crate) async fn rooms_with(&self, text: &str, most: u32) -> Result<Vec<StoredRoom>> {
        let select = query(
            "SELECT * FROM rooms
             WHERE LOWER(code || ' ' || game || ' ' || COALESCE(name, '')) LIKE LOWER($1) ESCAPE '!'
             ORDER BY COALESCE(visited, made) DESC, code LIMIT $2",
        );
        // PostgreSQL's text can hold no zero.
        let plain = text
            .replace('\0', " ")
            .replace('!', "!!")
            .replace('%', "!%")
            .replace('_', "!_");
        let select = select.bind(format!("%{plain}%")).bind(i64::from(most));
        Ok(self
            .read(select)
            .await?
            .iter()
            .flat_map(StoredRoom::read)
            .collect())
    }

    pub(crate) async fn count_rooms(&self) -> Result<usize> {
        let rows = self.read(query("SELECT COUNT(*) FROM rooms")).await?;
        Ok(rows[0].try_get::<i64, _>(0)? as usize)
    }

    /// Says whether there are fewer than `most` rooms, if need be by forgetting a disused one.
    pub(crate) async fn make_room(&self, most: usize) -> Result<bool> {
        if self.count_rooms().await? < most {
            return Ok(true);
        }
        let forget = query(
            "DELETE FROM rooms WHERE id = (
                 SELECT id FROM rooms
                 WHERE NOT public AND (visited < $1 OR (visited IS NULL AND made < $2))
                     AND NOT EXISTS (SELECT 1 FROM saves WHERE room = rooms.id AND key <> $3)
                 ORDER BY COALESCE(visited, 0), made LIMIT 1)",
        );
        let forget = forget
            .bind(now() - IDLE)
            .bind(now() - UNUSED)
            .bind(BOOKMARK_KEY);
        Ok(self.write(vec![forget]).await? > 0)
    }

    pub(crate) async fn keep_charter(&self, room: RoomId, charter: &Charter) -> Result<()> {
        let update = query("UPDATE rooms SET charter = $2 WHERE id = $1").bind(room.0);
        self.write(vec![update.bind(json(charter))]).await.map(drop)
    }

    /// Notes that a room is in use now.
    pub(crate) async fn visit(&self, room: RoomId) -> Result<()> {
        let update = query("UPDATE rooms SET visited = $2 WHERE id = $1").bind(room.0);
        self.write(vec![update.bind(now())]).await.map(drop)
    }

    /// Says whether the code was free.
    pub(crate) async fn change_code(&self, room: RoomId, code: RoomCode) -> Result<bool> {
        let update = query(
            "UPDATE rooms SET code = $2
             WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM rooms WHERE code = $2 AND id <> $1)",
        );
        let update = update.bind(room.0).bind(code.to_string());
        Ok(self.write(vec![update]).await? > 0)
    }

    /// Its saves go with it.
    pub(crate) async fn delete_room(&self, room: RoomId) -> Result<()> {
        let delete = query("DELETE FROM rooms WHERE id = $1").bind(room.0);
        self.write(vec![delete]).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_full_server_forgets_only_disused_rooms_that_have_no_saves() {
        let (storages, _kept) = crate::storage::of_each_kind();
        for storage in storages {
            // Days since it was made and since it was visited, and whether it may go.
            let cases = [
                (0, None, false),
                (2, None, true),
                (400, Some(89), false),
                (400, Some(91), true),
                (400, Some(400), false),
            ];
            let mut rooms = Vec::new();
            for ((made, visited, _), number) in cases.into_iter().zip(0..) {
                let code = RoomCode::from_random(number);
                let room = [StoredRoom {
                    code,
                    ..StoredRoom::new("game")
                }];
                assert_eq!(storage.add_rooms(&room).await, Ok(true));
                let age = query("UPDATE rooms SET made = $2, visited = $3 WHERE id = $1");
                let ago = |days: i64| now() - days * DAY;
                let age = age
                    .bind(room[0].id.0)
                    .bind(ago(made))
                    .bind(visited.map(ago));
                storage.write(vec![age]).await.unwrap();
                rooms.extend(room);
            }
            let world = vec![("world".to_owned(), Some(vec![1]))];
            storage.save(rooms[4].id, "game", world).await.unwrap();
            let round = vec![("bookmark".to_owned(), Some(vec![1]))];
            storage.save(rooms[3].id, "game", round).await.unwrap();
            assert_eq!(
                storage.change_code(rooms[0].id, rooms[1].code).await,
                Ok(false)
            );

            for (most, has_room) in [(6, true), (5, true), (4, true), (3, false)] {
                assert_eq!(storage.make_room(most).await, Ok(has_room));
            }
            for (room, (.., may_go)) in rooms.iter().zip(cases) {
                assert_eq!(storage.room(room.code).await.unwrap().is_none(), may_go);
            }
            storage.delete_room(rooms[4].id).await.unwrap();
            assert_eq!(storage.load(rooms[4].id, "game", "world").await, Ok(None));
            storage.close().await;
        }
    }
}
