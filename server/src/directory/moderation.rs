//! What the host can do to rooms and to their players.

use super::{Absent, Awake, Directory, Listing};
use crate::room_task::Mail;
use crate::storage::{self, Ban};
use parlor_protocol::{Cause, Farewell, RoomCode};

impl Directory {
    pub(crate) fn awake(&self) -> Vec<Awake> {
        let rooms = self.surroundings.register.rooms();
        rooms.values().cloned().collect()
    }

    /// The `most` stored rooms in whose code, name or game `text` is, the last used first.
    pub(crate) async fn sleeping(&self, text: &str, most: u32) -> storage::Result<Vec<Listing>> {
        let stored = self.surroundings.storage.rooms_with(text, most).await?;
        Ok(stored.iter().flat_map(|room| self.asleep(room)).collect())
    }

    pub(crate) fn is_public(&self, code: RoomCode) -> bool {
        self.public.iter().any(|(_, public)| *public == code)
    }

    /// Shows a line of text to everyone in one room, or with no code in all.
    pub(crate) async fn announce(&self, only: Option<RoomCode>, text: &str) {
        for room in self.awake() {
            if only.is_none_or(|code| code == room.listing().summary.code) {
                let _ = room.mailbox.send(Mail::Notice(text.to_owned())).await;
            }
        }
    }

    /// Stores a ban, and sends away whoever it covers. They go even if it cannot be stored.
    pub(crate) async fn ban(&self, ban: Ban) -> storage::Result<()> {
        let stored = self.surroundings.storage.add_ban(&ban).await;
        for room in self.awake() {
            let _ = room.mailbox.send(Mail::Ban(ban.clone())).await;
        }
        stored
    }

    /// Sends everyone away with this text, and deletes the room with its saves. A public room is
    /// only emptied.
    pub(crate) async fn close(&self, code: RoomCode, text: &str) -> Result<(), Absent> {
        let _turn = self.waking.lock().await;
        let stored = self.stored(code).await?;
        let awake = self.surroundings.register.rooms().get(&stored.id).cloned();
        if let Some(room) = awake {
            let farewell = Farewell::new(Cause::Closed, text);
            let _ = room.mailbox.send(Mail::Close(farewell)).await;
            room.mailbox.closed().await;
        }
        if !stored.public {
            self.surroundings.storage.delete_room(stored.id).await?;
        }
        Ok(())
    }
}
