//! Finds the one server of a service that has a room, and wakes it if that is this one.

use super::{Absent, Directory, Found};
use crate::room_task::Tenancy;
use crate::service::{Card, Service};
use crate::storage::{Failure, Holder, Standing, StoredRoom};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

/// How long a greeting is kept waiting for a room that is changing hands. A client takes 5 s of
/// silence for a dead link, so it is then asked to come again.
const WAIT: Duration = Duration::from_secs(3);
/// Between looks at such a room.
const POLL: Duration = Duration::from_millis(200);

impl Directory {
    pub(super) async fn place(
        &self,
        service: &Arc<Service>,
        room: &StoredRoom,
    ) -> Result<Found, Absent> {
        let (storage, started) = (&self.surroundings.storage, Instant::now());
        let mut has_assigned = false;
        while started.elapsed() < WAIT {
            let standing = storage.standing(room.id).await?;
            let is_free = match &standing.holder {
                Holder::Open(server, _) | Holder::Fading(server) | Holder::Lapsed(server)
                    if *server == storage.server() =>
                {
                    if let Some(found) = self.take_up(service, room, &standing).await? {
                        return Ok(found);
                    }
                    false
                }
                Holder::Open(_, card) => match service.way_to(&Card::read(card)?) {
                    Some(way) => return Ok(Found::There(room.code, way)),
                    None => false,
                },
                Holder::Fading(_) => false,
                Holder::Lapsed(_) => !service.is_wary(),
                Holder::Nobody => true,
            };
            if is_free && !std::mem::replace(&mut has_assigned, true) {
                // In turn, so that each room is counted when the next is placed.
                let _turn = self.placing.lock().await;
                storage.assign(&standing).await?;
            } else {
                has_assigned = false;
                tokio::time::sleep(POLL).await;
            }
        }
        Ok(Found::There(room.code, service.here()))
    }

    /// Gives nothing while the room's last task is still storing what it had, or if the room has
    /// changed hands meanwhile.
    async fn take_up(
        &self,
        service: &Arc<Service>,
        room: &StoredRoom,
        standing: &Standing,
    ) -> Result<Option<Found>, Absent> {
        let (_turn, term) = (self.waking.lock().await, service.term());
        if !term.holds() {
            return Err(Failure::Away.into());
        }
        if let Some(awake) = self.surroundings.register.rooms().get(&room.id) {
            return Ok(awake.is_held().then(|| Found::Here(awake.clone())));
        }
        let (shared, lost) = (&self.surroundings.storage, term.over.child_token());
        let Some(storage) = shared.take_up(standing, lost.clone()).await? else {
            return Ok(None);
        };
        // Only now is it sure that the server before has written its last.
        let stored = self.stored(room.code).await?;
        if stored.id != room.id {
            return Err(Absent::code(room.code));
        }
        let tenancy = Tenancy {
            service: Arc::clone(service),
            storage,
            term,
            lost,
        };
        let awake = self.launch(stored, Some(tenancy));
        Ok(Some(Found::Here(awake.map_err(Absent::Unplayable)?)))
    }
}
