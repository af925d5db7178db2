//! Avatars as clients are sent them, by the hashes of their files.

use super::{DAY, Result, Storage, now, query};
use parlor_protocol::ModelId;

/// Beyond this, those that have been worn least lately go. One takes 0.3 to 3 MB.
const MAX_AVATARS: i64 = 500;

impl Storage {
    pub(crate) async fn keep_avatar(&self, model: ModelId, bytes: Vec<u8>) -> Result<()> {
        let insert = query(
            "INSERT INTO avatars (id, worn, bytes) VALUES ($1, $2, $3)
             ON CONFLICT (id) DO UPDATE SET worn = excluded.worn, bytes = excluded.bytes",
        );
        let trim = query(
            "DELETE FROM avatars WHERE id NOT IN (SELECT id FROM avatars ORDER BY worn DESC LIMIT $1)",
        );
        let insert = insert.bind(model.to_string()).bind(now()).bind(bytes);
        self.write(vec![insert, trim.bind(MAX_AVATARS)])
            .await
            .map(drop)
    }

    /// It has no bytes if it is not kept.
    pub(crate) async fn avatar(&self, model: ModelId) -> Result<Vec<u8>> {
        let select = query("SELECT bytes, worn FROM avatars WHERE id = $1");
        let Some(row) = self.read(select.bind(model.to_string())).await?.pop() else {
            return Ok(Vec::new());
        };
        if row.try_get::<i64, _>(1)? < now() - DAY {
            let update = query("UPDATE avatars SET worn = $1 WHERE id = $2");
            let _ = self
                .write(vec![update.bind(now()).bind(model.to_string())])
                .await;
        }
        Ok(row.try_get(0)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn past_the_limit_the_avatar_that_was_worn_longest_ago_goes() {
        let (storages, _kept) = crate::storage::of_each_kind();
        let model = |number: i64| ModelId::of(&number.to_le_bytes());
        for storage in storages {
            let old = |number: i64| {
                let insert = query("INSERT INTO avatars (id, worn, bytes) VALUES ($1, $2, $3)");
                insert
                    .bind(model(number).to_string())
                    .bind(number)
                    .bind(vec![1])
            };
            storage
                .write((0..MAX_AVATARS).map(old).collect())
                .await
                .unwrap();
            assert_eq!(storage.avatar(model(0)).await, Ok(vec![1]));
            storage.keep_avatar(model(-1), vec![2]).await.unwrap();
            for (number, bytes) in [(-1, vec![2]), (0, vec![1]), (1, vec![]), (2, vec![1])] {
                assert_eq!(storage.avatar(model(number)).await, Ok(bytes));
            }
            let crowd = (MAX_AVATARS..10 * MAX_AVATARS).map(old);
            storage.write(crowd.collect()).await.unwrap();
            storage.keep_avatar(model(-2), vec![3]).await.unwrap();
            let kept = storage.read(query("SELECT id FROM avatars")).await;
            assert_eq!(kept.unwrap().len(), 500);
            assert_eq!(storage.avatar(model(-2)).await, Ok(vec![3]));
            storage.close().await;
        }
    }
}
