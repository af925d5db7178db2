//! Passes shared pictures on. A viewer who falls behind is sent nothing until they have caught up,
//! and then a key frame, so that no queue grows in front of their game.

use super::Room;
use super::company::CHANGES;
use super::ration::{Rate, Ration};
use parlor_protocol::{
    Bulk, Fault, Frame, Gossip, Lane, SeatId, ServerMessage, Showing, Splicer, TICK_RATE, Tick,
    decode, encode,
};
use std::collections::{BTreeMap, VecDeque};

/// Pictures that are shared in a room at once. Each costs every viewer a decoder.
const MOST_SHARED: usize = 4;
/// What may be on its way to a viewer when another frame is sent: frames, and bytes.
const WINDOW: [usize; 2] = [8, 96 * 1024];
/// Ticks between calls for a key frame, which costs every viewer as much as a dozen others.
const KEY_TICKS: u32 = TICK_RATE;
/// Ticks after which a viewer who has not answered a frame is taken to have lost it.
const PATIENCE_TICKS: u32 = 5 * TICK_RATE;
/// Every viewer answers each frame, and those answers count among their own messages.
const FRAMES: Rate = (1.0, 15);
/// Bytes that a sharer earns in a tick (4 Mbit/s), and can save up.
const BUDGET: [usize; 2] = [500_000 / TICK_RATE as usize, 2 * Frame::MAX_BYTES];

#[derive(Debug, Default)]
struct Viewer {
    /// Whether they have been sent every frame since a key frame.
    follows: bool,
    /// The numbers and sizes of those that they have not dealt with yet, and when each was sent.
    unwatched: VecDeque<(u32, usize, Tick)>,
}

impl Viewer {
    /// Whether they get this frame. One who has fallen behind must first have dealt with all.
    fn takes(&mut self, frame: &Frame, now: Tick) -> bool {
        if (self.unwatched.front()).is_some_and(|(.., sent)| now.since(*sent) > PATIENCE_TICKS) {
            *self = Self::default();
        }
        let bytes: usize = self.unwatched.iter().map(|(_, size, _)| size).sum();
        self.follows = match self.follows {
            true => self.unwatched.len() < WINDOW[0] && bytes < WINDOW[1],
            false => frame.key && self.unwatched.is_empty(),
        };
        (self.unwatched).extend(
            self.follows
                .then_some((frame.number, frame.bytes.len(), now)),
        );
        self.follows
    }
}

/// One client's picture.
#[derive(Debug, Default)]
pub(super) struct Broadcast {
    pub(super) showing: Option<Showing>,
    splicer: Splicer,
    viewers: BTreeMap<SeatId, Viewer>,
    key_asked: Option<Tick>,
    /// Bytes that have not been earned yet, as of a tick.
    debt: (usize, Tick),
    frames: Ration,
}

impl Broadcast {
    pub(super) fn forget(&mut self, viewer: SeatId) {
        self.viewers.remove(&viewer);
    }

    /// Ends it. Frames that are still on their way are no fault.
    pub(super) fn stop(&mut self) {
        *self = Self {
            debt: self.debt,
            frames: self.frames,
            ..Self::default()
        };
    }

    fn affords(&mut self, bytes: usize, now: Tick) -> bool {
        let earned = BUDGET[0].saturating_mul(now.since(self.debt.1) as usize);
        let owed = self.debt.0.saturating_sub(earned);
        let affords = owed + bytes <= BUDGET[1] && self.frames.spend(now, FRAMES);
        self.debt = (owed + bytes * usize::from(affords), now);
        affords
    }
}

impl Room {
    pub(super) fn share(&mut self, seat: SeatId, showing: Option<Showing>) -> Result<(), String> {
        let before = self.roster.occupant(seat).showing();
        if showing == before {
            return Ok(());
        }
        if showing.is_some() {
            self.check_unmuted(seat)?;
            let sharers = self
                .roster
                .clients()
                .filter(|(_, it)| it.showing().is_some());
            if sharers.count() >= MOST_SHARED && before.is_none() {
                return Err(format!("{MOST_SHARED} pictures are being shared already"));
            }
            if !(self.roster.occupant(seat).presence.changes).spend(self.tick, CHANGES) {
                return Err("that is too much at once: wait a moment".to_owned());
            }
        }
        let broadcast = &mut self.roster.occupant(seat).presence.broadcast;
        match (broadcast.get_or_insert_default(), showing) {
            (broadcast, None) => broadcast.stop(),
            (broadcast, showing) => broadcast.showing = showing,
        }
        self.roster.announce(seat);
        Ok(())
    }

    /// Notes that a viewer has dealt with frames up to a number, or with none that they are lost.
    pub(super) fn watched(&mut self, viewer: SeatId, sharer: SeatId, number: Option<u32>) {
        let sharer = self.roster.clients().find(|(seat, _)| *seat == sharer);
        let broadcast = sharer.and_then(|(_, sharer)| sharer.presence.broadcast.as_mut());
        if let Some(viewer) = broadcast.and_then(|it| it.viewers.get_mut(&viewer)) {
            match number {
                Some(number) => viewer.unwatched.retain(|(sent, ..)| *sent > number),
                None => *viewer = Viewer::default(),
            }
        }
    }

    pub(super) fn read_frame(&mut self, seat: SeatId, bytes: &[u8]) -> Result<(), Fault> {
        let game = self.roster.game_of(seat);
        let audience = self.roster.clients().filter(|(other, viewer)| {
            let heed = &viewer.presence.heed;
            *other != seat && viewer.game == game && heed.pictures && !heed.blocked.contains(&seat)
        });
        let audience = Vec::from_iter(audience.map(|(other, _)| other));
        let (now, mut mail) = (self.tick, Vec::new());
        let broadcast = self.roster.occupant(seat).presence.broadcast.as_mut();
        let broadcast = broadcast.ok_or(Fault::OutOfOrder("no upload was asked for"))?;
        Fault::check_size(bytes.len(), Frame::MAX_BYTES)?;
        let frame: Frame = decode(bytes)?;
        if broadcast.showing.is_none() {
            return Ok(());
        }
        let taken = frame.number;
        broadcast.splicer.push(frame);
        broadcast
            .viewers
            .retain(|other, _| audience.contains(other));
        let mut wants_key = false;
        while let Some(frame) = broadcast.splicer.pop() {
            let (affords, mut takers) = (broadcast.affords(frame.bytes.len(), now), Vec::new());
            for other in &audience {
                let viewer = broadcast.viewers.entry(*other).or_default();
                viewer.follows &= affords;
                takers.extend((affords && viewer.takes(&frame, now)).then_some(*other));
                wants_key |= !viewer.follows && viewer.unwatched.is_empty();
            }
            mail.push((takers, encode(&Bulk::Frame(seat, frame))));
        }
        wants_key |= broadcast.splicer.is_stuck();
        let is_due = (broadcast.key_asked).is_none_or(|asked| now.since(asked) >= KEY_TICKS);
        if wants_key && is_due {
            broadcast.key_asked = Some(now);
            (self.roster).tell(seat, &ServerMessage::Gossip(Gossip::KeyWanted));
        }
        (self.roster).tell(seat, &ServerMessage::Gossip(Gossip::Taken(taken)));
        for (takers, bytes) in mail {
            for other in takers {
                self.roster.send(other, Lane::Bulk, bytes.clone());
            }
        }
        Ok(())
    }
}
