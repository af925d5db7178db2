//! Those who only look on. Nothing that the rules decide depends on them: they open no stage, keep
//! none open, and take no player's number.

use super::{ConnectionId, Room};
use parlor_protocol::{Cause, Farewell, Hello, PlayerId, Token};

impl Room {
    /// The most spectators in a room, besides its people.
    pub const MAX_SPECTATORS: usize = 64;

    pub(super) fn admit_spectator(
        &mut self,
        connection: ConnectionId,
        hello: &Hello,
        id: Option<PlayerId>,
        token: Token,
    ) {
        let code = self.code;
        if self.stages.is_empty() {
            let text = format!("there is nothing to watch: nobody is playing in room {code}");
            self.roster
                .dismiss(connection, Farewell::new(Cause::Over, text));
        } else if self.roster.spectators().count() >= Self::MAX_SPECTATORS {
            let text = format!(
                "room {code} is full: it takes {} spectators",
                Self::MAX_SPECTATORS
            );
            self.roster
                .dismiss(connection, Farewell::new(Cause::Full, text));
        } else {
            self.receive(id, true);
            let seat = self.roster.add_person(hello, id, token, self.tick);
            self.meet(seat);
            self.welcome(seat, connection);
            self.seat_spectators();
        }
    }

    /// Puts each spectator who is in no stage into the one with the most people.
    pub(super) fn seat_spectators(&mut self) {
        loop {
            let idle = self
                .roster
                .spectators()
                .find(|seat| self.roster.game_of(*seat).is_empty());
            let Some(seat) = idle else { return };
            let Some(stage) = self.stages.values_mut().max_by_key(|stage| stage.people()) else {
                return;
            };
            stage.enter(seat, &mut self.roster);
        }
    }

    pub(super) fn unseat_spectators(&mut self, game: &str) {
        for seat in self.roster.spectators().collect::<Vec<_>>() {
            if self.roster.game_of(seat) == game {
                self.roster.move_to(seat, "");
            }
        }
    }

    pub(super) fn dismiss_spectators(&mut self) {
        for seat in self.roster.spectators().collect::<Vec<_>>() {
            if let Some(connection) = self.roster.connection_of(seat) {
                self.roster
                    .dismiss(connection, Farewell::new(Cause::Over, "everyone has left"));
            }
            self.roster.remove(seat);
        }
    }
}
