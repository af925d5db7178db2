//! Games' saves: bytes by room, game and key.

use super::{Result, RoomId, Storage, query};
use parlor_play::{Batch, Parts};

impl Storage {
    pub(crate) async fn load(
        &self,
        room: RoomId,
        game: &str,
        key: &str,
    ) -> Result<Option<Vec<u8>>> {
        let select = query("SELECT bytes FROM saves WHERE room = $1 AND game = $2 AND key = $3");
        let rows = self.read(select.bind(room.0).bind(game).bind(key)).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    /// All that a game has saved in a room, unless that is over `most` bytes.
    pub(crate) async fn saves(
        &self,
        room: RoomId,
        game: &str,
        most: usize,
    ) -> Result<Option<Parts>> {
        let of_game = |sql: &'static str| query(sql).bind(room.0).bind(game);
        let size =
            "SELECT COALESCE(SUM(LENGTH(bytes)), 0) FROM saves WHERE room = $1 AND game = $2";
        if self.read(of_game(size)).await?[0].try_get::<i64, _>(0)? > most as i64 {
            return Ok(None);
        }
        let select = of_game("SELECT key, bytes FROM saves WHERE room = $1 AND game = $2");
        let rows = self.read(select).await?.into_iter();
        let parts = rows.map(|row| Ok((row.try_get(0)?, row.try_get(1)?)));
        parts.collect::<Result<_>>().map(Some)
    }

    pub(crate) async fn save(&self, room: RoomId, game: &str, batch: Batch) -> Result<()> {
        let change = |(key, bytes): (String, Option<Vec<u8>>)| {
            let at = |sql: &'static str| query(sql).bind(room.0).bind(game).bind(key);
            match bytes {
                Some(bytes) => at(
                    "INSERT INTO saves (room, game, key, bytes) VALUES ($1, $2, $3, $4)
                     ON CONFLICT (room, game, key) DO UPDATE SET bytes = excluded.bytes",
                )
                .bind(bytes),
                None => at("DELETE FROM saves WHERE room = $1 AND game = $2 AND key = $3"),
            }
        };
        let changes = batch.into_iter().map(change).collect();
        self.write(changes).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::StoredRoom;

    #[tokio::test]
    async fn a_room_comes_with_its_saves_and_gives_them_back_unless_they_are_too_large() {
        let (storages, _kept) = crate::storage::of_each_kind();
        let parts = Parts::from([
            ("é".to_owned(), vec![0; 9]),
            ("empty".to_owned(), Vec::new()),
        ]);
        for storage in storages {
            let room = StoredRoom::new("game");
            assert_eq!(storage.add_room(&room, &parts).await, Ok(true));
            let twin = StoredRoom {
                code: room.code,
                ..StoredRoom::new("game")
            };
            assert_eq!(storage.add_room(&twin, &parts).await, Ok(false));
            assert_eq!(
                storage.saves(room.id, "game", 9).await,
                Ok(Some(parts.clone()))
            );
            assert_eq!(storage.saves(room.id, "game", 8).await, Ok(None));
            storage.close().await;
        }
    }
}
