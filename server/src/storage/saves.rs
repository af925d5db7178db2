//! Games' saves: bytes by room, game and key.

use super::{Result, RoomId, Storage};
use parlor_play::Batch;
use sqlx::{Row, query};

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
