//! The authority: a party of seats, and a stage for each game that they are playing.

mod company;
mod decrees;
mod door;
mod inbox;
mod playback;
mod ration;
mod recording;
mod roster;
mod rules;
mod screens;
mod spectators;
mod stage;
mod voices;

pub use decrees::{Petition, Receipt};
pub use door::Charter;
pub use playback::Playback;
pub use recording::Footage;
pub(crate) use roster::KEEP_TICKS;
pub(crate) use rules::{Refereed, Rules, whole_step};

use crate::errand::{Errand, Reply};
use crate::{Catalogue, Entry};
use parlor_protocol::{
    Cause, ClientMessage, Down, Farewell, Fault, Hello, Lane, Packet, PlayerId, RoomCode, SeatId,
    ServerMessage, Setup, Tick, Token, Up,
};
use recording::{Cue, Recorder};
use roster::{Roster, is_spectator};
use stage::Stage;
use std::collections::{BTreeMap, VecDeque};

/// The number that a host gives to a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

/// What a room wants its host to do.
#[derive(Debug)]
pub enum Output {
    /// Send this.
    Send(ConnectionId, Packet),
    /// Close this, once what was sent has gone, and the farewell if there is one.
    Close(ConnectionId, Option<Farewell>),
    /// Do this, and bring the reply.
    Errand(Errand),
}

/// What a room is opened with.
#[derive(Clone, Debug)]
pub struct RoomSetup {
    /// Its code.
    pub code: RoomCode,
    /// The stage that players enter; with none, the catalogue's first game.
    pub game: Option<String>,
    /// The seed of every stage, and the options of that one.
    pub setup: Setup,
    /// The most people; with none, as many as that game takes.
    pub capacity: Option<u16>,
    /// Whether the first to come with a key owns it. A public room has no owner.
    pub owned: bool,
}

/// A room's state in brief.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// Its code.
    pub code: RoomCode,
    /// The stage that players enter.
    pub game: &'static str,
    /// Seats that clients hold, away or not.
    pub players: usize,
    /// The most that they can hold.
    pub capacity: u16,
    /// Whether newcomers are kept out.
    pub locked: bool,
    /// Whether newcomers are asked for a password.
    pub password: bool,
}

/// A room.
pub struct Room {
    catalogue: Catalogue,
    code: RoomCode,
    /// The game that the options are for.
    first_game: &'static str,
    entrance: Entry,
    setup: Setup,
    capacity: u16,
    tick: Tick,
    roster: Roster,
    stages: BTreeMap<&'static str, Stage>,
    stages_opened: u32,
    recorder: Recorder,
    petitions: VecDeque<Petition>,
    last_voice: Option<Tick>,
}

impl Room {
    /// The most people in any room.
    pub const MAX_CAPACITY: u16 = 256;
    /// The most bytes of a game's options. They travel in one ordered message.
    const MAX_OPTION_BYTES: usize = 8 * 1024;

    /// Opens a room, or says what is wrong with its set-up.
    pub fn new(catalogue: Catalogue, room: RoomSetup) -> Result<Self, String> {
        let entrance = *catalogue.find(room.game.as_deref())?;
        let capacity = room.capacity.unwrap_or(entrance.info.capacity);
        if !(1..=Self::MAX_CAPACITY).contains(&capacity) {
            return Err(format!("capacity must be from 1 to {}", Self::MAX_CAPACITY));
        }
        if room.setup.options.len() > Self::MAX_OPTION_BYTES {
            return Err(format!("options are over {} bytes", Self::MAX_OPTION_BYTES));
        }
        (entrance.local)(&room.setup)?;
        Ok(Self {
            catalogue,
            code: room.code,
            first_game: entrance.info.name,
            entrance,
            setup: room.setup,
            capacity,
            tick: Tick(0),
            roster: Roster::new(room.owned),
            stages: BTreeMap::new(),
            stages_opened: 0,
            recorder: Recorder::default(),
            petitions: VecDeque::new(),
            last_voice: None,
        })
    }

    /// Its state in brief.
    pub fn summary(&self) -> Summary {
        Summary {
            code: self.code,
            game: self.entrance.info.name,
            players: self.roster.people().count(),
            capacity: self.capacity,
            locked: self.charter().locked,
            password: self.charter().password.is_some(),
        }
    }

    /// A hash of every stage's entities.
    pub fn state_hash(&self) -> u64 {
        let stages = self.stages.values();
        stages.fold(self.tick.0.into(), |hash, stage| stage.fingerprint(hash))
    }

    /// The next thing for the host to do.
    pub fn poll_output(&mut self) -> Option<Output> {
        self.roster.outputs.pop_front()
    }

    /// Seats a client that has greeted, or turns it away. `token` must be unguessable.
    pub fn handle_hello(&mut self, connection: ConnectionId, hello: &Hello, token: Token) {
        self.handle_hello_with_proof(connection, hello, token, None);
    }

    /// The same, once the host has found that the greeting's password is this stored one.
    pub fn handle_hello_with_proof(
        &mut self,
        connection: ConnectionId,
        hello: &Hello,
        token: Token,
        proof: Option<&str>,
    ) {
        let id = hello.key.map(|key| key.id());
        if let Some(seat) = self.roster.find(hello) {
            self.recorder.note(seat, || Cue::Resumed(seat));
            self.welcome(seat, connection);
            if let Some(stage) = self.stages.get_mut(self.roster.game_of(seat)) {
                stage.restart(seat, &mut self.roster);
            }
        } else if let Some(refusal) = self.charter().refusal(self.code, id, proof) {
            self.roster.dismiss(connection, refusal);
        } else if hello.spectate {
            self.admit_spectator(connection, hello, id, token);
        } else {
            self.admit_player(connection, hello, id, token);
        }
    }

    /// Whether a greeting asks for a seat that is being kept.
    pub fn has_seat_for(&self, hello: &Hello) -> bool {
        self.roster.find(hello).is_some()
    }

    fn admit_player(
        &mut self,
        connection: ConnectionId,
        hello: &Hello,
        id: Option<PlayerId>,
        token: Token,
    ) {
        if self.roster.people().count() >= self.capacity.into() {
            let text = format!("room {} is full: it has {} seats", self.code, self.capacity);
            return (self.roster).dismiss(connection, Farewell::new(Cause::Full, text));
        }
        self.begin_recording();
        self.receive(id, false);
        let seat = self.roster.add_person(hello, id, token, self.tick);
        self.recorder.write(|| Cue::Joined(hello.name.clone(), id));
        self.meet(seat);
        self.welcome(seat, connection);
        self.travel(seat, self.entrance);
    }

    fn welcome(&mut self, seat: SeatId, connection: ConnectionId) {
        self.roster.welcome(seat, connection, self.code);
        self.show_door(seat);
    }

    /// Takes a client's packet. One that breaks the protocol ends that connection and its seat.
    pub fn handle_packet(&mut self, connection: ConnectionId, packet: &Packet) {
        if let Some(seat) = self.roster.seat_of(connection)
            && let Err(fault) = self.read(seat, packet)
        {
            self.handle_fault(connection, fault);
        }
    }

    /// Ends a connection and its seat, and tells the client why.
    pub fn handle_fault(&mut self, connection: ConnectionId, fault: Fault) {
        self.expel(connection, fault.into());
    }

    /// Takes everyone off their stages before the room is put away, so that the games can save.
    pub fn adjourn(&mut self) {
        self.end_recording();
        for seat in self.roster.people().collect::<Vec<_>>() {
            self.vacate(seat);
        }
    }

    /// The same for a room whose players will be back, so that the games save their rounds too.
    pub fn suspend(&mut self) {
        for stage in self.stages.values_mut() {
            stage.suspend(&mut self.roster);
        }
        self.adjourn();
    }

    /// Has the games save what has changed. A recording does not hold this.
    pub(crate) fn flush(&mut self) {
        for stage in self.stages.values_mut() {
            stage.flush(&mut self.roster);
        }
    }

    /// Notes that a connection is gone. Its seat is kept for a while.
    pub fn handle_disconnect(&mut self, connection: ConnectionId) {
        if let Some(seat) = self.roster.seat_of(connection) {
            self.recorder.note(seat, || Cue::Disconnected(seat));
        }
        self.roster.detach(connection);
    }

    /// Whether the game that asked is still open, and so will hear the answer.
    pub fn awaits(&self, errand: &crate::StorageErrand) -> bool {
        (self.stages.values()).any(|open| open.is_at(errand.from))
    }

    /// Takes the answer to an errand. The rules get it at the start of the next tick.
    pub fn handle_reply(&mut self, reply: Reply) {
        if let Some(stage) = self.stages.values_mut().find(|open| open.is_at(reply.to)) {
            self.recorder
                .write(|| Cue::Answered(reply.to, reply.answer.clone()));
            stage.answers.push((reply.to.ticket, reply.answer));
        }
    }

    /// Plays one tick. Send its outputs first, and then its snapshots.
    pub fn tick(&mut self) {
        self.recorder.write(|| Cue::Tick);
        self.tick = self.tick.after(1);
        for seat in self.roster.review(self.tick) {
            self.vacate(seat);
        }
        let mut travels = Vec::new();
        for stage in self.stages.values_mut() {
            travels.extend(stage.tick(self.tick, &mut self.roster));
        }
        for (seat, game) in travels {
            if self.roster.people().any(|person| person == seat) {
                self.travel_by_name(seat, &game);
            }
        }
        self.seat_spectators();
        self.review_looks();
        self.record_state();
    }

    /// Gives `send` each client's snapshot of the last tick, for the latest lane.
    pub fn write_snapshots(&mut self, mut send: impl FnMut(ConnectionId, &[u8])) {
        for stage in self.stages.values_mut() {
            stage.write_snapshots(&self.roster, &mut send);
        }
    }

    fn read(&mut self, seat: SeatId, packet: &Packet) -> Result<(), Fault> {
        // A local room has no framing to hold a packet to its limit.
        Fault::check_size(packet.bytes.len(), packet.lane.limit())?;
        let stage = self.stages.get_mut(self.roster.game_of(seat));
        match (packet.lane, stage) {
            (Lane::Bulk, _) => self.read_frame(seat, &packet.bytes)?,
            (Lane::Latest, stage) => match (Up::decode(&packet.bytes)?, stage) {
                (Up::Ping(number), _) => self.roster.send(seat, Lane::Latest, Down::pong(number)),
                (Up::Inputs(inputs), Some(stage)) => {
                    if let Some(fresh) = stage.handle_inputs(seat, &inputs, &mut self.roster) {
                        self.recorder
                            .note(seat, || Cue::inputs(seat, inputs, fresh));
                    }
                }
                (Up::Inputs(_), None) => {}
                (Up::Voice(voice), _) => self.read_voice(seat, &voice),
            },
            (Lane::Ordered, _) => {
                let message = ClientMessage::decode(&packet.bytes)?;
                // These are recorded by what comes of them, so a recording has no password, and
                // needs no charter.
                use ClientMessage::{Call, Decree, Gesture};
                if !matches!(message, Decree(_) | Call(_) | Gesture(_)) {
                    let cue = || Cue::Message(seat, packet.bytes.clone());
                    self.recorder.note(seat, cue);
                }
                self.read_message(seat, message)?;
            }
        }
        Ok(())
    }

    fn read_message(&mut self, seat: SeatId, message: ClientMessage) -> Result<(), Fault> {
        let stage = self.stages.get_mut(self.roster.game_of(seat));
        match message {
            ClientMessage::Leave => self.vacate(seat),
            ClientMessage::StepOut => self.roster.occupant(seat).stepped_out = true,
            ClientMessage::Travel(game) => {
                self.roster.spend_move(seat, self.tick)?;
                self.travel_by_name(seat, &game);
            }
            ClientMessage::Rename(name) => {
                self.roster.spend_move(seat, self.tick)?;
                self.roster.rename(seat, &name);
                if let Some(stage) = stage {
                    stage.rename(seat, &self.roster);
                }
                self.meet(seat);
            }
            ClientMessage::Call(game) => {
                self.roster.spend_move(seat, self.tick)?;
                let outcome = match self.roster.may_call(seat) {
                    true => self.call(&game),
                    false => Err("only the room's owner can call everyone".to_owned()),
                };
                if let Err(reason) = outcome {
                    self.roster.tell(seat, &ServerMessage::Refused(reason));
                }
            }
            ClientMessage::Command {
                epoch,
                before,
                body,
            } => {
                if let Some(stage) = stage {
                    stage.handle_command(seat, epoch, before, body)?;
                }
            }
            ClientMessage::Decree(decree) => self.decree(seat, decree),
            ClientMessage::Gesture(gesture) => self.read_gesture(seat, gesture),
            _ => return Err(Fault::Malformed("this room knows no such message")),
        }
        Ok(())
    }

    fn call(&mut self, game: &str) -> Result<(), String> {
        self.entrance = *self.catalogue.find(Some(game))?;
        let game = self.entrance.info.name;
        self.recorder.write(|| Cue::Called(game.to_owned()));
        self.roster.charter.entrance = Some(game.to_owned());
        self.keep(None);
        for seat in self.roster.people().collect::<Vec<_>>() {
            self.travel(seat, self.entrance);
        }
        Ok(())
    }

    fn travel_by_name(&mut self, seat: SeatId, game: &str) {
        match self.catalogue.find(Some(game)) {
            Ok(entry) => self.travel(seat, *entry),
            Err(reason) => self.roster.tell(seat, &ServerMessage::Refused(reason)),
        }
    }

    fn travel(&mut self, seat: SeatId, entry: Entry) {
        let game = entry.info.name;
        if self.roster.game_of(seat) == game {
            return;
        }
        if !self.stages.contains_key(game) {
            if is_spectator(seat) {
                let reason = format!("nobody is playing {}", entry.info.title);
                return self.roster.tell(seat, &ServerMessage::Refused(reason));
            }
            let mut setup = self.setup.clone();
            if game != self.first_game {
                setup.options.clear();
            }
            self.stages_opened += 1;
            let shelf = self.catalogue.content(game);
            match Stage::open(entry, shelf, setup, self.stages_opened, self.tick) {
                Ok(stage) => self.stages.insert(game, stage),
                Err(reason) => return self.roster.tell(seat, &ServerMessage::Refused(reason)),
            };
        }
        self.leave_stage(seat);
        if let Some(stage) = self.stages.get_mut(game) {
            stage.enter(seat, &mut self.roster);
        }
    }

    fn leave_stage(&mut self, seat: SeatId) {
        let game = self.roster.game_of(seat);
        if let Some(stage) = self.stages.get_mut(game) {
            stage.leave(seat, &mut self.roster);
            if stage.people() == 0 {
                self.stages.remove(game);
                self.unseat_spectators(game);
            }
        }
    }

    fn send_away(&mut self, seat: SeatId, farewell: Farewell) {
        self.recorder.note(seat, || Cue::Dismissed(seat));
        if let Some(connection) = self.roster.connection_of(seat) {
            self.roster.dismiss(connection, farewell);
        }
        self.vacate(seat);
    }

    fn vacate(&mut self, seat: SeatId) {
        self.leave_stage(seat);
        self.roster.remove(seat);
        if !is_spectator(seat) && self.stages.is_empty() {
            self.dismiss_spectators();
            self.recorder.end();
        }
    }
}
