//! Last saves of games that have closed, which storage refused. No game is left to try them again.

use crate::storage::{self, RoomId, Storage};
use parlor_play::Batch;
use std::collections::BTreeMap;

/// What is kept for one game: two of the largest saves.
const MAX_BYTES: usize = 128 << 20;

type Changes = BTreeMap<String, Option<Vec<u8>>>;

/// Stands between a room and its saves, so that what is owed is read back and is written in order.
#[derive(Default)]
pub(super) struct Arrears(BTreeMap<&'static str, Changes>);

impl Arrears {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) async fn load(
        &self,
        (storage, room): (&Storage, RoomId),
        game: &'static str,
        key: &str,
    ) -> storage::Result<Option<Vec<u8>>> {
        match self.0.get(game).and_then(|owed| owed.get(key)) {
            Some(bytes) => Ok(bytes.clone()),
            None => storage.load(room, game, key).await,
        }
    }

    /// Saves a batch together with what its game owes. If that fails, a batch that `is_last` is owed too.
    pub(super) async fn save(
        &mut self,
        (storage, room): (&Storage, RoomId),
        game: &'static str,
        batch: Batch,
        is_last: bool,
    ) -> storage::Result<()> {
        let mut changes = self.0.get(game).cloned().unwrap_or_default();
        changes.extend(batch);
        let size: usize = changes.values().flatten().map(Vec::len).sum();
        let owed = (is_last && size <= MAX_BYTES).then(|| changes.clone());
        let saved = storage.save(room, game, Batch::from_iter(changes)).await;
        if saved.is_ok() {
            self.0.remove(game);
        } else if let Some(owed) = owed {
            self.0.insert(game, owed);
        } else if is_last {
            tracing::error!(
                game,
                "a last save is lost: over 128 MiB would wait for storage"
            );
        }
        saved
    }

    /// Storage tells the host of a failure itself.
    pub(super) async fn pay(&mut self, place: (&Storage, RoomId)) {
        for game in Vec::from_iter(self.0.keys().copied()) {
            let _ = self.save(place, game, Batch::new(), false).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::Database;

    #[tokio::test]
    async fn last_saves_of_128_mib_wait_and_one_beyond_them_takes_none_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::in_folder(folder.path());
        let storage = Storage::open(&database, Default::default()).unwrap();
        storage.close().await;
        let (mut arrears, place) = (Arrears::default(), (&storage, RoomId::FIRST));
        let sizes = [("a", 64 << 20), ("b", 64 << 20), ("c", 1), ("d", 64 << 20)];
        for (key, size) in sizes {
            let batch = vec![(key.to_owned(), Some(vec![0; size]))];
            arrears.save(place, "game", batch, true).await.unwrap_err();
        }
        for (key, size) in sizes {
            let read = arrears.load(place, "game", key).await.ok().flatten();
            assert_eq!(read.map(|it| it.len()), (key < "c").then_some(size));
        }
    }
}
