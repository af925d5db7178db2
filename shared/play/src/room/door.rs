//! Who may come into a room, and all that a room remembers of its owner's decisions.

use super::{ConnectionId, Room};
use parlor_protocol::{
    Cause, Door, Farewell, Member, Outcast, PlayerId, RoomCode, SeatId, ServerMessage,
};
use serde::{Deserialize, Serialize};

/// Players who are remembered as muted, or as let in: four full rooms. The earliest are forgotten.
const MAX_REMEMBERED: usize = 1024;

/// What a room keeps while it sleeps, besides its set-up and its games' saves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Charter {
    /// Nobody until a player with a key has come.
    pub owner: Option<PlayerId>,
    /// The game that everyone was last called to.
    pub entrance: Option<String>,
    /// Whether newcomers are kept out.
    pub locked: bool,
    /// The password, in whatever form the host gave to [`Room::handle_password`].
    pub password: Option<String>,
    pub(super) banned: Vec<Outcast>,
    pub(super) muted: Players,
    /// Those who pass the lock and the password, so that a reload or a restart shuts nobody out.
    pub(super) admitted: Players,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Players(Vec<PlayerId>);

impl Players {
    pub(super) fn has(&self, id: Option<PlayerId>) -> bool {
        id.is_some_and(|id| self.0.contains(&id))
    }

    pub(super) fn set(&mut self, id: Option<PlayerId>, among: bool) {
        self.0.retain(|other| Some(*other) != id);
        self.0.extend(id.filter(|_| among));
        self.0.drain(..self.0.len().saturating_sub(MAX_REMEMBERED));
    }
}

impl Charter {
    pub(super) fn is_owner(&self, id: Option<PlayerId>) -> bool {
        id.is_some() && id == self.owner
    }

    /// Why someone with no seat may not have one. `proof` is the stored password that they knew.
    pub(super) fn refusal(
        &self,
        code: RoomCode,
        id: Option<PlayerId>,
        proof: Option<&str>,
    ) -> Option<Farewell> {
        let (cause, why) = if self.banned.iter().any(|outcast| Some(outcast.id) == id) {
            (Cause::Banned, "has banned you")
        } else if self.is_owner(id) || self.admitted.has(id) {
            return None;
        } else if self.locked {
            (Cause::Locked, "has locked it")
        } else if self.password.is_some() && self.password.as_deref() != proof {
            (Cause::PasswordNeeded, "asks for a password")
        } else {
            return None;
        };
        let text = format!("the owner of room {code} {why}");
        Some(Farewell::new(cause, text))
    }
}

impl Room {
    /// What to keep for [`Room::with_charter`].
    pub fn charter(&self) -> &Charter {
        &self.roster.charter
    }

    /// Wakes a room as it was.
    pub fn with_charter(mut self, charter: Charter) -> Self {
        let called = charter.entrance.as_deref();
        if let Some(entry) = called.and_then(|game| self.catalogue.find(Some(game)).ok()) {
            self.entrance = *entry;
        }
        self.roster.charter = charter;
        self
    }

    /// Who is on a connection.
    pub fn member_on(&self, connection: ConnectionId) -> Option<Member> {
        Some(self.roster.describe(self.roster.seat_of(connection)?))
    }

    /// Ends a connection and its seat for a reason of the host's.
    pub fn expel(&mut self, connection: ConnectionId, farewell: Farewell) {
        if let Some(seat) = self.roster.seat_of(connection) {
            self.send_away(seat, farewell);
        }
    }

    /// Shows everyone a line of text.
    pub fn announce(&mut self, text: &str) {
        let notice = ServerMessage::Notice(text.to_owned());
        self.roster.tell_all(&notice);
    }

    /// Notes what a newcomer's coming changes: the first owns the room, and a password is asked once.
    pub(super) fn receive(&mut self, id: Option<PlayerId>, spectator: bool) {
        let charter = &mut self.roster.charter;
        if self.roster.owned && charter.owner.is_none() && id.is_some() && !spectator {
            charter.owner = id;
            self.keep(None);
        } else if charter.password.is_some() && id.is_some() && !charter.admitted.has(id) {
            charter.admitted.set(id, true);
            self.keep(None);
        }
    }

    pub(super) fn show_door(&mut self, seat: SeatId) {
        let charter = &self.roster.charter;
        let door = Door {
            code: self.code,
            locked: charter.locked,
            password: charter.password.is_some(),
            banned: match self.roster.is_owner(seat) {
                true => charter.banned.clone(),
                false => Vec::new(),
            },
        };
        self.roster.tell(seat, &ServerMessage::Door(door));
    }
}
