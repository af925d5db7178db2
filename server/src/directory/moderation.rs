//! What the host can do to rooms and to their players.

use super::{Absent, Awake, Directory, Listing};
use crate::room_task::Mail;
use crate::service::Bulletin;
use crate::storage::{self, Ban, RoomId};
use parlor_protocol::{Cause, Farewell, Packet, RoomCode};

impl Directory {
    pub(crate) fn awake(&self) -> Vec<Awake> {
        let rooms = self.surroundings.register.rooms();
        rooms
            .values()
            .filter(|room| room.is_held())
            .cloned()
            .collect()
    }

    /// The `most` stored rooms in whose code, name or game `text` is, the last used first.
    pub(crate) async fn sleeping(&self, text: &str, most: u32) -> storage::Result<Vec<Listing>> {
        let stored = self.surroundings.storage.rooms_with(text, most).await?;
        Ok(self.away(&stored).await.into_iter().flatten().collect())
    }

    pub(crate) fn is_public(&self, code: RoomCode) -> bool {
        self.public.iter().any(|(_, public)| *public == code)
    }

    /// Tells the other servers of a service.
    pub(crate) async fn post(&self, bulletin: &Bulletin) -> storage::Result<()> {
        match &self.service {
            Some(service) => service.post(bulletin).await,
            None => Ok(()),
        }
    }

    /// The players in each room that is awake.
    pub(crate) fn attendance(&self) -> Vec<(RoomId, usize)> {
        let rooms = self.surroundings.register.rooms();
        let count = |(id, room): (&RoomId, &Awake)| (*id, room.status.borrow().summary.players);
        rooms.iter().map(count).collect()
    }

    /// Sends this to every client that has a seat.
    pub(crate) fn tell_clients(&self, packet: &Packet) {
        for room in self.awake() {
            let mail = Mail::ForAll(packet.clone());
            tokio::spawn(async move { room.mailbox.send(mail).await.is_ok() });
        }
    }

    /// Shows a line of text to everyone in one room, or with no code in all.
    pub(crate) async fn announce(&self, only: Option<RoomCode>, text: &str) -> storage::Result<()> {
        self.announce_here(only, text).await;
        self.post(&Bulletin::Announce(only, text.to_owned())).await
    }

    pub(crate) async fn announce_here(&self, only: Option<RoomCode>, text: &str) {
        for room in self.awake() {
            if only.is_none_or(|code| code == room.listing().summary.code) {
                let _ = room.mailbox.send(Mail::Notice(text.to_owned())).await;
            }
        }
    }

    /// Stores a ban, and sends away whoever it covers. Those here go even if it cannot be stored.
    pub(crate) async fn ban(&self, ban: Ban) -> storage::Result<()> {
        let stored = self.surroundings.storage.add_ban(&ban).await;
        self.ban_here(&ban).await;
        stored?;
        (self.post(&Bulletin::Ban(ban.target.to_string(), ban.reason))).await
    }

    pub(crate) async fn ban_here(&self, ban: &Ban) {
        for room in self.awake() {
            let _ = room.mailbox.send(Mail::Ban(ban.clone())).await;
        }
    }

    /// Sends everyone away with this text, and deletes the room with its saves. A public room is
    /// only emptied.
    pub(crate) async fn close(&self, code: RoomCode, text: &str) -> Result<(), Absent> {
        let _turn = self.waking.lock().await;
        let stored = self.stored(code).await?;
        self.close_here(stored.id, text).await;
        if !stored.public {
            self.surroundings.storage.delete_room(stored.id).await?;
        }
        Ok((self.post(&Bulletin::Close(stored.id, text.to_owned()))).await?)
    }

    pub(crate) async fn close_here(&self, room: RoomId, text: &str) {
        let awake = self.surroundings.register.rooms().get(&room).cloned();
        if let Some(room) = awake {
            let farewell = Farewell::new(Cause::Closed, text);
            let _ = room.mailbox.send(Mail::Close(farewell)).await;
            room.mailbox.closed().await;
        }
    }
}
