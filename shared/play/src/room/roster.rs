//! Who is in a room, on which connection, and the mail that goes to them.

use super::company::Presence;
use super::ration::{Rate, Ration};
use super::{Charter, ConnectionId, Output};
use crate::Guest;
use crate::bounds::bound_tracking;
use parlor_protocol::{
    Cause, Epoch, Farewell, Fault, Hello, Lane, Member, Name, Packet, PlayerId, RoomCode, SeatId,
    ServerMessage, Showing, TICK_RATE, Tick, Token, Tracking, encode,
};
use std::collections::{BTreeMap, VecDeque};

/// A player whose intents have stopped for this long is away.
const AWAY_TICKS: u32 = 3 * TICK_RATE;
/// A seat with no connection is kept for this long: a two-minute cut, and time to dial again.
pub(crate) const KEEP_TICKS: u32 = 150 * TICK_RATE;
/// The same for one whose player has stepped out: time for a headset's browser to reload a page.
const STEP_OUT_TICKS: u32 = 20 * TICK_RATE;
/// Changes of stage. Each is news for the whole room, and may build a level, so it is rationed far
/// below other messages. More can be saved up than an impatient player clicks for.
const MOVES: Rate = (TICK_RATE as f64 / 2.0, 16);

/// Spectators' seats start here, so that no player's number depends on who looks on.
const FIRST_SPECTATOR: u16 = 0x8000;

pub(super) const fn is_spectator(seat: SeatId) -> bool {
    seat.0 >= FIRST_SPECTATOR
}

const BOT_NAMES: [&str; 8] = [
    "Bolt", "Pixel", "Sprocket", "Fizz", "Widget", "Nimbus", "Gizmo", "Ember",
];

fn or_default(name: &Name, seat: SeatId) -> Name {
    match name.as_str() {
        "" if is_spectator(seat) => Name::new("Spectator"),
        "" => Name::new(&format!("Player {}", seat.0 + 1)),
        _ => name.clone(),
    }
}

#[derive(Debug)]
pub(super) struct Occupant {
    name: Name,
    id: Option<PlayerId>,
    pub(super) muted: bool,
    pub(super) game: &'static str,
    /// A bot has none.
    token: Option<Token>,
    secret: Option<Token>,
    connection: Option<ConnectionId>,
    pub(super) away: bool,
    pub(super) stepped_out: bool,
    pub(super) tracking: Tracking,
    last_tracked: Tick,
    pub(super) epoch: Epoch,
    pub(super) region_tickets: u32,
    pub(super) last_intent: Tick,
    last_connected: Tick,
    moves: Ration,
    pub(super) presence: Presence,
}

impl Occupant {
    /// Where their picture is, while they share one.
    pub(super) fn showing(&self) -> Option<Showing> {
        self.presence.broadcast.as_ref()?.showing
    }

    fn stop_sharing(&mut self) {
        self.presence.broadcast.iter_mut().for_each(|it| it.stop());
    }

    /// Ticks for which their seat is kept without a connection.
    fn patience(&self) -> u32 {
        match self.stepped_out {
            true => STEP_OUT_TICKS,
            false => KEEP_TICKS,
        }
    }

    /// Takes the poses that they claim, as far as a body could have reached them.
    pub(super) fn track(&mut self, claimed: &Tracking, now: Tick) {
        let ticks = now.since(std::mem::replace(&mut self.last_tracked, now));
        self.tracking = bound_tracking(&self.tracking, claimed, ticks);
    }
}

#[derive(Debug)]
pub(super) struct Roster {
    occupants: BTreeMap<SeatId, Occupant>,
    connections: BTreeMap<ConnectionId, SeatId>,
    pub(super) owned: bool,
    pub(super) charter: Charter,
    /// Stands in while the owner has no seat.
    deputy: Option<SeatId>,
    pub(super) outputs: VecDeque<Output>,
}

impl Roster {
    pub(super) fn new(owned: bool) -> Self {
        Self {
            occupants: BTreeMap::new(),
            connections: BTreeMap::new(),
            owned,
            charter: Charter::default(),
            deputy: None,
            outputs: VecDeque::new(),
        }
    }

    pub(super) fn people(&self) -> impl Iterator<Item = SeatId> {
        let occupants = self.occupants.range(..SeatId(FIRST_SPECTATOR));
        occupants.filter_map(|(seat, occupant)| occupant.token.map(|_| *seat))
    }

    pub(super) fn spectators(&self) -> impl Iterator<Item = SeatId> {
        self.occupants
            .range(SeatId(FIRST_SPECTATOR)..)
            .map(|(seat, _)| *seat)
    }

    /// Those who have a connection.
    pub(super) fn clients(&mut self) -> impl Iterator<Item = (SeatId, &mut Occupant)> {
        let occupants = self.occupants.iter_mut();
        occupants.filter_map(|(seat, held)| held.connection.and(Some((*seat, held))))
    }

    pub(super) fn token_of(&self, seat: SeatId) -> Option<Token> {
        self.occupants.get(&seat)?.token
    }

    /// The seat that a greeting asks to have back.
    pub(super) fn find(&self, hello: &Hello) -> Option<SeatId> {
        let shows = |held: Option<Token>, shown: Option<Token>| held.is_some() && held == shown;
        let is_theirs =
            |held: &Occupant| shows(held.token, hello.resume) || shows(held.secret, hello.secret);
        self.occupants
            .iter()
            .find_map(|(seat, held)| is_theirs(held).then_some(*seat))
    }

    pub(super) fn seat_of(&self, connection: ConnectionId) -> Option<SeatId> {
        self.connections.get(&connection).copied()
    }

    /// Empty for a seat that is in no stage yet.
    pub(super) fn game_of(&self, seat: SeatId) -> &'static str {
        self.occupants.get(&seat).map_or("", |held| held.game)
    }

    /// An owner who only looks on has no powers, since nothing may depend on a spectator.
    pub(super) fn is_owner(&self, seat: SeatId) -> bool {
        let id = self.occupants.get(&seat).and_then(|held| held.id);
        !is_spectator(seat) && self.charter.is_owner(id)
    }

    pub(super) fn may_call(&self, seat: SeatId) -> bool {
        self.is_owner(seat) || self.deputy == Some(seat)
    }

    pub(super) fn seats_of(&self, id: Option<PlayerId>) -> Vec<SeatId> {
        let occupants = self.occupants.iter();
        let theirs = occupants.filter(|(_, held)| id.is_some() && held.id == id);
        theirs.map(|(seat, _)| *seat).collect()
    }

    /// Appoints a deputy when the owner goes, and dismisses them when the owner is back.
    fn review_deputy(&mut self) {
        let wanted = self.owned && !self.people().any(|seat| self.is_owner(seat));
        let staying = self.deputy.filter(|seat| self.occupants.contains_key(seat));
        let deputy = staying.or(self.people().next()).filter(|_| wanted);
        if std::mem::replace(&mut self.deputy, deputy) != deputy {
            for seat in staying.into_iter().chain(deputy) {
                // A newcomer is announced when they enter their stage.
                if !self.game_of(seat).is_empty() {
                    self.announce(seat);
                }
            }
        }
    }

    pub(super) fn set_muted(&mut self, seat: SeatId, muted: bool) {
        self.occupant(seat).muted = muted;
        if muted {
            self.occupant(seat).stop_sharing();
        }
        self.announce(seat);
    }

    pub(super) fn connection_of(&self, seat: SeatId) -> Option<ConnectionId> {
        self.occupants.get(&seat)?.connection
    }

    pub(super) fn occupant(&mut self, seat: SeatId) -> &mut Occupant {
        let occupant = self.occupants.get_mut(&seat);
        occupant.expect("a seat leaves its stage before it leaves the roster")
    }

    pub(super) fn add_person(
        &mut self,
        hello: &Hello,
        id: Option<PlayerId>,
        token: Token,
        now: Tick,
    ) -> SeatId {
        let named = |seat: SeatId| or_default(&hello.name, seat);
        let first = if hello.spectate { FIRST_SPECTATOR } else { 0 };
        let seat = self.add(first, named, Some(token), now);
        let muted = self.charter.muted.has(id);
        let person = self.occupant(seat);
        (person.secret, person.id, person.muted) = (hello.secret, id, muted);
        self.review_deputy();
        seat
    }

    pub(super) fn add_bot(&mut self, game: &'static str) -> SeatId {
        let named = |seat: SeatId| {
            let (name, round) = (seat.0 % 8, seat.0 / 8);
            match (BOT_NAMES[usize::from(name)], round) {
                (name, 0) => Name::new(name),
                (name, round) => Name::new(&format!("{name} {}", round + 1)),
            }
        };
        let seat = self.add(0, named, None, Tick(0));
        self.move_to(seat, game);
        seat
    }

    fn add(
        &mut self,
        first: u16,
        name: impl Fn(SeatId) -> Name,
        token: Option<Token>,
        now: Tick,
    ) -> SeatId {
        let taken = self.occupants.range(SeatId(first)..).zip(first..);
        let seat = SeatId(first + taken.take_while(|((seat, _), n)| seat.0 == *n).count() as u16);
        let occupant = Occupant {
            name: name(seat),
            id: None,
            muted: false,
            game: "",
            token,
            secret: None,
            connection: None,
            away: false,
            stepped_out: false,
            tracking: Tracking::default(),
            last_tracked: now,
            epoch: Epoch(0),
            region_tickets: 0,
            last_intent: now,
            last_connected: now,
            moves: Ration::default(),
            presence: Presence::default(),
        };
        self.occupants.insert(seat, occupant);
        seat
    }

    pub(super) fn guest(&self, seat: SeatId) -> Guest {
        let occupant = &self.occupants[&seat];
        Guest {
            name: occupant.name.clone(),
            id: occupant.id,
            bot: occupant.token.is_none(),
        }
    }

    /// Counts a request to change stage, name or door, unless there have been too many.
    pub(super) fn spend_move(&mut self, seat: SeatId, now: Tick) -> Result<(), Fault> {
        let spent = self.occupant(seat).moves.spend(now, MOVES);
        (spent.then_some(())).ok_or(Fault::Flood("over two changes of game or name a second"))
    }

    pub(super) fn rename(&mut self, seat: SeatId, name: &Name) {
        self.occupant(seat).name = or_default(name, seat);
        self.announce(seat);
    }

    pub(super) fn move_to(&mut self, seat: SeatId, game: &'static str) {
        self.occupant(seat).game = game;
        self.announce(seat);
    }

    pub(super) fn remove(&mut self, seat: SeatId) {
        let gone = self.occupants.remove(&seat);
        (self.occupants.values_mut()).for_each(|other| other.presence.forget(seat));
        if let Some(connection) = gone.and_then(|gone| gone.connection) {
            self.connections.remove(&connection);
            self.outputs.push_back(Output::Close(connection, None));
        }
        self.tell_all(&ServerMessage::Left(seat));
        self.review_deputy();
    }

    /// Gives a seat to a connection, in place of any that held it, and tells it who is here.
    pub(super) fn welcome(&mut self, seat: SeatId, connection: ConnectionId, code: RoomCode) {
        if let Some(old) = self.occupant(seat).connection {
            let text = "this seat was taken up on another connection";
            self.dismiss(old, Farewell::new(Cause::Replaced, text));
        }
        self.connections.insert(connection, seat);
        let occupant = self.occupant(seat);
        occupant.connection = Some(connection);
        occupant.stepped_out = false;
        if let Some(token) = occupant.token {
            self.tell(seat, &ServerMessage::Welcome { code, seat, token });
        }
        let staged = self
            .occupants
            .iter()
            .filter(|(_, held)| !held.game.is_empty());
        let members: Vec<_> = staged.map(|(other, _)| self.member(*other)).collect();
        members.iter().for_each(|member| self.tell(seat, member));
    }

    pub(super) fn detach(&mut self, connection: ConnectionId) {
        if let Some(seat) = self.connections.remove(&connection) {
            self.occupant(seat).connection = None;
            // The frames that were on their way, in either direction, are lost.
            let all = self.occupants.values_mut();
            (all.flat_map(|other| &mut other.presence.broadcast)).for_each(|it| it.forget(seat));
            if self.occupant(seat).showing().is_some() {
                self.occupant(seat).stop_sharing();
                self.announce(seat);
            }
        }
    }

    pub(super) fn dismiss(&mut self, connection: ConnectionId, farewell: Farewell) {
        self.detach(connection);
        self.outputs
            .push_back(Output::Close(connection, Some(farewell)));
    }

    /// Announces who has gone away or come back, and returns the seats that are kept no longer.
    pub(super) fn review(&mut self, now: Tick) -> Vec<SeatId> {
        let (mut changed, mut expired) = (Vec::new(), Vec::new());
        for (seat, person) in &mut self.occupants {
            if person.token.is_none() {
                continue;
            }
            if person.connection.is_some() {
                person.last_connected = now;
            } else if now.since(person.last_connected) > person.patience() {
                expired.push(*seat);
            }
            let away = person.connection.is_none() || now.since(person.last_intent) > AWAY_TICKS;
            if std::mem::replace(&mut person.away, away) != away {
                changed.push(*seat);
            }
        }
        changed.into_iter().for_each(|seat| self.announce(seat));
        expired
    }

    pub(super) fn send(&mut self, seat: SeatId, lane: Lane, bytes: Vec<u8>) {
        if let Some(connection) = self.connection_of(seat) {
            let packet = Packet::new(lane, bytes);
            self.outputs.push_back(Output::Send(connection, packet));
        }
    }

    pub(super) fn tell(&mut self, seat: SeatId, message: &ServerMessage) {
        self.send(seat, Lane::Ordered, encode(message));
    }

    pub(super) fn tell_all(&mut self, message: &ServerMessage) {
        let packet = Packet::new(Lane::Ordered, encode(message));
        let send = |connection: &ConnectionId| Output::Send(*connection, packet.clone());
        self.outputs.extend(self.connections.keys().map(send));
    }

    pub(super) fn announce(&mut self, seat: SeatId) {
        self.tell_all(&self.member(seat));
    }

    fn member(&self, seat: SeatId) -> ServerMessage {
        ServerMessage::Member(self.describe(seat))
    }

    pub(super) fn describe(&self, seat: SeatId) -> Member {
        let occupant = &self.occupants[&seat];
        Member {
            seat,
            name: occupant.name.clone(),
            game: occupant.game.to_owned(),
            bot: occupant.token.is_none(),
            away: occupant.away,
            owner: self.is_owner(seat),
            deputy: self.deputy == Some(seat),
            muted: occupant.muted,
            spectator: is_spectator(seat),
            id: occupant.id,
            look: occupant.presence.look,
            showing: occupant.showing(),
        }
    }
}
