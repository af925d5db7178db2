//! What a seat says and hears of the room's company: chat, voices and pictures.

use super::Seat;
use parlor_protocol::{
    Bulk, ClientMessage, Fault, Frame, Gesture, Gossip, Lane, Member, ModelId, Packet, SeatId, Up,
    Voice, encode,
};

/// Tidings that wait for a client that is slow to ask. Older ones are dropped.
const MAX_TIDINGS: usize = 512;

/// News of the room's company.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tidings {
    /// Someone has come into the room.
    Came(Member),
    /// Someone has left it.
    Went(Member),
    /// The room says this.
    Gossip(Gossip),
    /// Someone speaks.
    Voice(SeatId, Voice),
    /// A frame of someone's picture, perhaps out of order.
    Frame(SeatId, Frame),
    /// An avatar that was asked for, or no bytes if the server has none.
    Model(ModelId, Vec<u8>),
}

impl Seat {
    /// The next piece of news.
    pub fn poll_tidings(&mut self) -> Option<Tidings> {
        self.tidings.pop_front()
    }

    /// Asks something of the room's company. Without a link it comes to nothing.
    pub fn gesture(&mut self, gesture: Gesture) {
        self.send(&ClientMessage::Gesture(gesture));
    }

    /// Sends a frame of speech.
    pub fn speak(&mut self, voice: Voice) {
        let packet = Packet::new(Lane::Latest, Up::Voice(voice).encode());
        self.outgoing.extend(self.seated.then_some(packet));
    }

    /// Sends a frame of the picture that the room has let this seat share.
    pub fn show(&mut self, frame: &Frame) -> Result<(), Fault> {
        let packet = Packet::new(Lane::Bulk, encode(frame));
        Fault::check_size(packet.bytes.len(), Frame::MAX_BYTES)?;
        self.outgoing.extend(self.seated.then_some(packet));
        Ok(())
    }

    /// This seat, as the room describes it.
    pub fn member(&self) -> Option<&Member> {
        self.members.get(&self.held?.1)
    }

    pub(super) fn hear(&mut self, tidings: Tidings) {
        if self.tidings.len() == MAX_TIDINGS {
            self.tidings.pop_front();
        }
        self.tidings.push_back(tidings);
    }

    pub(super) fn handle_bulk(&mut self, bulk: Bulk) -> Result<(), Fault> {
        match bulk {
            Bulk::Region(state) => self.regions.handle_state(state)?,
            Bulk::Frame(seat, frame) => self.hear(Tidings::Frame(seat, frame)),
            Bulk::Model(model, bytes) => self.hear(Tidings::Model(model, bytes)),
            _ => {}
        }
        Ok(())
    }

    /// Those who are listed with the welcome were here already.
    pub(super) fn handle_member(&mut self, member: Member) {
        if self.seated && !member.bot && !self.members.contains_key(&member.seat) {
            self.hear(Tidings::Came(member.clone()));
        }
        self.members.insert(member.seat, member);
    }

    pub(super) fn handle_left(&mut self, seat: SeatId) {
        if let Some(member) = self.members.remove(&seat).filter(|member| !member.bot) {
            self.hear(Tidings::Went(member));
        }
    }
}
