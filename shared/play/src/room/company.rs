//! What a room's people show of themselves: looks, chat and emotes. No rule depends on any of it,
//! so no recording holds it.

use super::ration::{Rate, Ration};
use super::screens::Broadcast;
use super::voices::{Ears, Throat};
use super::{ConnectionId, Petition, Room};
use parlor_protocol::{
    Bulk, Gesture, Gossip, Heed, Lane, Line, Look, ModelId, SeatId, ServerMessage, TICK_RATE,
    encode,
};

const SECOND: f64 = TICK_RATE as f64;
/// Lines and emotes: faster than anyone types for long.
const CHATTER: Rate = (SECOND, 6);
/// Changes of look or of sharing. A look that comes too soon is told when its turn comes.
pub(super) const CHANGES: Rate = (SECOND / 2.0, 8);
/// Avatars that a client is sent: those near a newcomer, and then as they walk about.
const FETCHES: Rate = (SECOND, 16);

/// One client's part in the company.
#[derive(Debug, Default)]
pub(super) struct Presence {
    pub(super) look: Look,
    wanted_look: Option<Look>,
    pub(super) heed: Heed,
    pub(super) ears: Ears,
    pub(super) throat: Throat,
    /// Once they have shared a picture.
    pub(super) broadcast: Option<Broadcast>,
    chatter: Ration,
    pub(super) changes: Ration,
    fetches: Ration,
}

impl Presence {
    /// Forgets a seat whose number may soon be someone else's.
    pub(super) fn forget(&mut self, seat: SeatId) {
        self.heed.muted.retain(|other| *other != seat);
        self.heed.blocked.retain(|other| *other != seat);
        self.broadcast.iter_mut().for_each(|it| it.forget(seat));
    }
}

impl Room {
    pub(super) fn read_gesture(&mut self, seat: SeatId, gesture: Gesture) {
        let presence = &mut self.roster.occupant(seat).presence;
        let outcome = match gesture {
            Gesture::Say(line) => self.say(seat, line),
            Gesture::Emote(emote) => self.spread(seat, Gossip::Emoted(seat, emote)),
            Gesture::Dress(look) => return presence.wanted_look = Some(look),
            Gesture::Heed(mut heed) => {
                for seats in [&mut heed.muted, &mut heed.blocked] {
                    seats.truncate(2 * usize::from(Self::MAX_CAPACITY));
                }
                return presence.heed = heed;
            }
            Gesture::Fetch(model) => return self.fetch(seat, model),
            Gesture::Share(showing) => self.share(seat, showing),
            Gesture::Watched(sharer, number) => return self.watched(seat, sharer, Some(number)),
            Gesture::Lost(sharer) => return self.watched(seat, sharer, None),
            _ => return,
        };
        if let Err(reason) = outcome {
            self.roster.tell(seat, &ServerMessage::Refused(reason));
        }
    }

    fn say(&mut self, seat: SeatId, line: Line) -> Result<(), String> {
        if line.as_str().is_empty() {
            return Ok(());
        }
        self.check_unmuted(seat)?;
        self.spread(seat, Gossip::Said(seat, self.roster.guest(seat).name, line))
    }

    pub(super) fn check_unmuted(&mut self, seat: SeatId) -> Result<(), String> {
        match self.roster.occupant(seat).muted {
            true => Err("the room's owner has muted you".to_owned()),
            false => Ok(()),
        }
    }

    fn spread(&mut self, seat: SeatId, gossip: Gossip) -> Result<(), String> {
        let chatter = &mut self.roster.occupant(seat).presence.chatter;
        if !chatter.spend(self.tick, CHATTER) {
            return Err("that is over one message a second: wait a moment".to_owned());
        }
        let (game, is_said) = (
            self.roster.game_of(seat),
            matches!(gossip, Gossip::Said(..)),
        );
        let audience = self.roster.clients().filter(|(_, other)| {
            (is_said || other.game == game) && !other.presence.heed.blocked.contains(&seat)
        });
        let audience = Vec::from_iter(audience.map(|(other, _)| other));
        let message = ServerMessage::Gossip(gossip);
        for other in audience {
            self.roster.tell(other, &message);
        }
        Ok(())
    }

    /// Tells everyone of the looks that have changed.
    pub(super) fn review_looks(&mut self) {
        let (now, mut changed) = (self.tick, Vec::new());
        for (seat, occupant) in self.roster.clients() {
            let presence = &mut occupant.presence;
            presence.wanted_look.take_if(|look| *look == presence.look);
            let is_due = |_: &mut Look| presence.changes.spend(now, CHANGES);
            if let Some(look) = presence.wanted_look.take_if(is_due) {
                presence.look = look;
                changed.push(seat);
            }
        }
        changed
            .into_iter()
            .for_each(|seat| self.roster.announce(seat));
    }

    /// One that nobody wears, or that is asked for too soon, is not answered. The client asks again.
    fn fetch(&mut self, seat: SeatId, model: ModelId) {
        let is_worn = (self.roster.clients()).any(|(_, it)| it.presence.look.model == Some(model));
        let fetches = &mut self.roster.occupant(seat).presence.fetches;
        if is_worn
            && fetches.spend(self.tick, FETCHES)
            && let Some(connection) = self.roster.connection_of(seat)
        {
            self.petitions.push_back(Petition::Model(connection, model));
        }
    }

    /// Takes the answer to a [`Petition::Model`]: its bytes, or none.
    pub fn handle_model(&mut self, connection: ConnectionId, model: ModelId, bytes: Vec<u8>) {
        if let Some(seat) = self.roster.seat_of(connection) {
            (self.roster).send(seat, Lane::Bulk, encode(&Bulk::Model(model, bytes)));
        }
    }
}
