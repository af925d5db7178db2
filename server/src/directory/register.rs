//! The rooms that are awake, and the way to each.

use super::Listing;
use crate::room_task::{Mail, Tenancy};
use crate::storage::RoomId;
use parlor_play::Summary;
use parlor_protocol::RoomCode;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::{mpsc, watch};

/// How a room stands now.
#[derive(Clone)]
pub(crate) struct Status {
    pub(crate) summary: Summary,
    /// As it is stored.
    pub(crate) password: Option<String>,
    /// Its last few codes, which players who were cut off at the time still dial.
    pub(crate) former_codes: Vec<RoomCode>,
}

/// A room with a task. It does not fall asleep while anyone holds one of these.
#[derive(Clone)]
pub(crate) struct Awake {
    pub(super) name: String,
    pub(super) listed: bool,
    pub(crate) status: watch::Receiver<Status>,
    pub(crate) mailbox: mpsc::Sender<Mail>,
    pub(super) tenancy: Option<Tenancy>,
}

impl Awake {
    /// False for a room of a service that this server may play no longer.
    pub(super) fn is_held(&self) -> bool {
        self.tenancy.as_ref().is_none_or(Tenancy::holds)
    }

    pub(crate) fn listing(&self) -> Listing {
        Listing {
            name: self.name.clone(),
            listed: self.listed,
            server: None,
            summary: self.status.borrow().summary,
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Register(Arc<Mutex<BTreeMap<RoomId, Awake>>>);

impl Register {
    pub(super) fn rooms(&self) -> MutexGuard<'_, BTreeMap<RoomId, Awake>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn find(&self, fits: impl Fn(&Status) -> bool) -> Option<Awake> {
        let rooms = self.rooms();
        let mut rooms = rooms.values();
        rooms
            .find(|room| room.is_held() && fits(&room.status.borrow()))
            .cloned()
    }

    pub(super) fn by_code(&self, code: RoomCode) -> Option<Awake> {
        self.find(|status| status.summary.code == code)
    }

    pub(crate) fn strike(&self, room: RoomId) {
        self.rooms().remove(&room);
    }

    /// Strikes a room off unless someone is on their way to it, and says whether it did.
    pub(crate) fn strike_if_unsought(&self, room: RoomId, mail: &mpsc::Receiver<Mail>) -> bool {
        let mut rooms = self.rooms();
        let unsought = mail.sender_strong_count() == 1 && mail.is_empty();
        unsought && rooms.remove(&room).is_some()
    }
}
