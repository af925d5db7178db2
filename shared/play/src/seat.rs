//! The client's side of a room: what it has been told, and the stage that it is in.

mod clock;
mod itinerary;
mod predicted;
mod roaming;
mod sight;
mod steering;
mod tally;
mod tidings;
mod visit;

pub(crate) use predicted::{Local, Predicted};
pub use sight::{Aged, Sight, Viewer, Viewpoint};
pub use steering::{Controls, Walk};
pub use tally::Tally;
pub use tidings::Tidings;

use crate::{Catalogue, Info, Rig, Subscriptions};
use glam::Vec2;
use itinerary::Itinerary;
use parlor_protocol::{
    ClientMessage, Decree, Destination, Door, Down, Farewell, Fault, Hello, Intent, Lane, Member,
    Name, Packet, Password, PlayerKey, RoomCode, SeatId, ServerMessage, Token, Up, World, decode,
    encode,
};
use parlor_scene::{Scene, Wish};
use parlor_space::Place;
use serde::Serialize;
use std::collections::{BTreeMap, VecDeque};
use visit::Visit;

const PING_SECONDS: f64 = 1.0;
const PINGS_KEPT: usize = 4;
/// Refusals and notices that are kept for the player to read. Older ones are dropped.
const MAX_REFUSALS: usize = 16;
/// Wishes that wait for a frame that is slow to come. Later ones are dropped.
const MAX_WISHES: usize = 32;

/// Why a seat can go on no longer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Ending {
    /// The server said goodbye.
    #[error("{}", .0.text)]
    Farewell(Farewell),
    /// The server's bytes were wrong.
    #[error("the server sent a {0}")]
    Fault(#[from] Fault),
    /// This client cannot play the stage that it was put in.
    #[error("this client cannot play there: {0}")]
    Unplayable(String),
    /// The seat is to be asked for again at once, at [`Seat::server`].
    #[error("the room is on another server")]
    Referred,
}

/// One player's end of a room. Times are seconds on any clock that never goes back.
pub struct Seat {
    catalogue: Catalogue,
    hello: Hello,
    itinerary: Itinerary,
    /// The name that the room has been told.
    known_as: Name,
    held: Option<(RoomCode, SeatId)>,
    /// Whether this connection has been welcomed.
    seated: bool,
    members: BTreeMap<SeatId, Member>,
    door: Option<Door>,
    /// The number of the world that a local room keeps its saves in.
    pub kept_in: Option<u64>,
    regions: Subscriptions,
    visit: Option<Visit>,
    autopilot: Option<u64>,
    outgoing: VecDeque<Packet>,
    refusals: VecDeque<String>,
    notices: VecDeque<String>,
    tidings: VecDeque<Tidings>,
    last_ping: (u16, f64),
    /// The last pings' seconds, newest first.
    round_trips: VecDeque<f32>,
}

impl Seat {
    /// A seat that is yet to be asked for.
    pub fn new(catalogue: Catalogue, destination: Destination, name: Name) -> Self {
        Self {
            catalogue,
            known_as: name.clone(),
            hello: Hello::new(destination, name),
            itinerary: Itinerary::default(),
            door: None,
            kept_in: None,
            held: None,
            seated: false,
            members: BTreeMap::new(),
            regions: Subscriptions::default(),
            visit: None,
            autopilot: None,
            outgoing: VecDeque::new(),
            refusals: VecDeque::new(),
            notices: VecDeque::new(),
            tidings: VecDeque::new(),
            last_ping: (0, f64::NEG_INFINITY),
            round_trips: VecDeque::new(),
        }
    }

    /// Lets each game's bot play this seat.
    pub fn with_autopilot(self, seed: u64) -> Self {
        let autopilot = Some(seed);
        Self { autopilot, ..self }
    }

    /// Asks only to look on, with a free camera.
    pub fn as_spectator(mut self) -> Self {
        self.hello.spectate = true;
        self
    }

    /// Lets the room know this client again even if its welcome is lost. It must be unguessable.
    pub fn with_secret(mut self, secret: Token) -> Self {
        self.hello.secret = Some(secret);
        self
    }

    /// Lets rooms know this player again on another day.
    pub fn with_key(mut self, key: PlayerKey) -> Self {
        self.hello.key = Some(key);
        self
    }

    /// Gives this password in each greeting, until one is welcomed.
    pub fn offer_password(&mut self, password: Password) {
        self.hello.password = Some(password);
    }

    /// Greets over a new connection. A seat that was held before is asked for again.
    pub fn handle_connect(&mut self) {
        self.handle_disconnect();
        self.regions = Subscriptions::default();
        if self.hello.resume.is_none() {
            self.known_as = self.hello.name.clone();
        }
        self.outgoing
            .push_back(Packet::new(Lane::Ordered, self.hello.encode()));
    }

    /// Stops predicting until there is a connection again.
    pub fn handle_disconnect(&mut self) {
        self.seated = false;
        self.round_trips.clear();
        self.outgoing.clear();
    }

    /// Takes a packet from the server.
    pub fn handle_packet(&mut self, now: f64, packet: &Packet) -> Result<(), Ending> {
        match packet.lane {
            Lane::Ordered => self.handle_message(now, decode(&packet.bytes)?)?,
            Lane::Bulk => self.handle_bulk(decode(&packet.bytes)?)?,
            Lane::Latest => match (Down::classify(&packet.bytes)?, &mut self.visit) {
                (Down::Pong(number), _) if number == self.last_ping.0 => {
                    self.round_trips.truncate(PINGS_KEPT - 1);
                    self.round_trips.push_front((now - self.last_ping.1) as f32);
                }
                (Down::Voice(speaker, voice), _) => self.hear(Tidings::Voice(speaker, voice)),
                (Down::Snapshot, Some(visit)) if self.seated => {
                    visit.handle_snapshot(now, &packet.bytes, &self.regions)?;
                }
                _ => {}
            },
        }
        Ok(())
    }

    fn handle_message(&mut self, now: f64, message: ServerMessage) -> Result<(), Ending> {
        match message {
            ServerMessage::Farewell(farewell) => {
                self.itinerary.note_farewell();
                return Err(Ending::Farewell(farewell));
            }
            ServerMessage::Welcome { code, seat, token } => {
                self.hello.destination = Destination::Room(code);
                // Under another token it is a new seat, even if its number is the old one.
                if self.hello.resume.replace(token) != Some(token) {
                    self.itinerary.former_game = self.visit.take().map(|visit| visit.info.name);
                }
                self.held = Some((code, seat));
                self.members.clear();
                // The room remembers whom it has let in, and its password may change.
                self.hello.password = None;
            }
            ServerMessage::Door(door) => {
                self.hello.destination = Destination::Room(door.code);
                self.held = self.held.map(|(_, seat)| (door.code, seat));
                self.door = Some(door);
            }
            ServerMessage::Notice(text) => {
                self.notices.truncate(MAX_REFUSALS - 1);
                self.notices.push_front(text);
            }
            ServerMessage::Member(member) => self.handle_member(member),
            ServerMessage::Left(seat) => self.handle_left(seat),
            ServerMessage::Gossip(gossip) => self.hear(Tidings::Gossip(gossip)),
            ServerMessage::Stage {
                epoch,
                game,
                setup,
                tick,
            } => {
                let early = Fault::OutOfOrder("a stage before the welcome");
                let (_, seat) = self.held.ok_or(early)?;
                let entry = self.catalogue.find(Some(&game));
                let visit =
                    entry.and_then(|entry| Visit::new(entry, &setup, seat, epoch, tick, now));
                let mut visit = visit.map_err(Ending::Unplayable)?;
                if let Some(seed) = self.autopilot {
                    visit.local.take_over(seed);
                }
                // A player who resumes goes on facing the way that they did.
                if let Some(old) = self.visit.as_ref().filter(|_| !self.seated) {
                    visit.carry_on_from(old);
                }
                self.visit = Some(visit);
                self.seated = true;
                self.itinerary.settle();
                self.regions.change_stage();
                if let Some(former) = self.itinerary.former_game.take().filter(|it| *it != game) {
                    self.travel(former);
                }
            }
            ServerMessage::Event { tick, body } => {
                if let Some(visit) = &mut self.visit {
                    visit.local.handle_event(tick, &body)?;
                }
            }
            ServerMessage::Region(key, news) => self.regions.handle_news(key, news)?,
            ServerMessage::Referral(referral) => return Err(self.itinerary.follow(referral)),
            ServerMessage::Servers(servers) => self.itinerary.learn(servers, self.seated),
            ServerMessage::World(world) => self.kept_in = Some(world),
            ServerMessage::Refused(reason) => {
                self.refusals.truncate(MAX_REFUSALS - 1);
                self.refusals.push_front(reason);
            }
            _ => return Err(Fault::OutOfOrder("an answer to no enquiry").into()),
        }
        Ok(())
    }

    /// Lets time pass under the controls that were last held, and sends each tick's intent. A
    /// player who is not `present` sends none, and so shows as away.
    pub fn advance(&mut self, now: f64, present: bool) {
        if self.seated && self.known_as != self.hello.name {
            self.known_as = self.hello.name.clone();
            self.send(&ClientMessage::Rename(self.hello.name.clone()));
        }
        let Some(visit) = self.visit.as_mut().filter(|_| self.seated) else {
            return;
        };
        let mut send = |up: Up| {
            self.outgoing
                .push_back(Packet::new(Lane::Latest, up.encode()))
        };
        visit.advance(now, present, |inputs| send(Up::Inputs(inputs)));
        // A ping that is still on its way gets time to come back, but not for ever.
        let (number, sent) = self.last_ping;
        if now - sent >= PING_SECONDS + self.round_trips.front().copied().map_or(0.0, f64::from) {
            self.last_ping = (number.wrapping_add(1), now);
            send(Up::Ping(self.last_ping.0));
        }
        self.send_commands();
    }

    /// Sends what the game's view or bot has asked for. Without a link it comes to nothing.
    fn send_commands(&mut self) {
        while let Some(visit) = &mut self.visit
            && let Some(body) = visit.local.poll_command()
        {
            if self.seated {
                self.outgoing.extend(visit.command(body));
            }
        }
    }

    /// Holds these controls from now on. A button counts even if it is let go within the tick.
    pub fn hold(&mut self, controls: Controls) {
        if let Some(visit) = &mut self.visit {
            visit.steering.hold(controls);
        }
    }

    /// Asks something of the game's kit. Its view hears of it in the next frame.
    pub fn wish(&mut self, wish: Wish) {
        if let Some(visit) = &mut self.visit
            && visit.wishes.len() < MAX_WISHES
        {
            visit.wishes.push(wish);
        }
    }

    /// Turns the rig to the left, at once.
    pub fn turn(&mut self, radians: f32) {
        if let Some(visit) = &mut self.visit {
            visit.steering.face(visit.steering.yaw() + radians);
        }
    }

    /// Turns the rig to a yaw, at once.
    pub fn face(&mut self, yaw: f32) {
        if let Some(visit) = &mut self.visit {
            visit.steering.face(yaw);
        }
    }

    /// Notes that the head has moved over the floor, by this x and z of the rig's axes.
    pub fn shift_head(&mut self, shift: Vec2) {
        if let Some(visit) = &mut self.visit {
            visit.steering.shift_head(shift);
        }
    }

    /// Teleports by this x and z of the rig's axes, if [`Rig::can_leap`].
    pub fn leap(&mut self, way: Vec2) {
        if let Some(visit) = &mut self.visit {
            visit.steering.leap(way);
        }
    }

    /// Where that teleport would take a player who has a body.
    pub fn landing(&self, way: Vec2) -> Option<Place> {
        let visit = self.visit.as_ref()?;
        visit.local.landing(&Intent {
            leap: visit.steering.leap_of(way),
            ..Intent::default()
        })
    }

    /// How far a headset's view should be faded, because the head is pushed towards a wall.
    pub fn fade(&self) -> f32 {
        let fade = |visit: &Visit| Some(visit.shown_rig()?.fade(visit.local.radius()));
        self.visit.as_ref().and_then(fade).unwrap_or_default()
    }

    /// Sends one of the game's commands, and predicts it until it is accepted or refused.
    pub fn command(&mut self, command: &impl Serialize) -> Result<(), Fault> {
        let visit = self.visit.as_mut().filter(|_| self.seated);
        let visit = visit.ok_or(Fault::OutOfOrder("a command from outside any stage"))?;
        self.outgoing.push_back(visit.command(encode(command))?);
        Ok(())
    }

    /// Asks to move to another game's stage.
    pub fn travel(&mut self, game: &str) {
        self.send(&ClientMessage::Travel(game.to_owned()));
    }

    /// Asks, as the room's owner, for everyone to move to a game's stage.
    pub fn call_everyone(&mut self, game: &str) {
        self.send(&ClientMessage::Call(game.to_owned()));
    }

    /// Uses one of the owner's powers.
    pub fn decree(&mut self, decree: Decree) {
        self.send(&ClientMessage::Decree(decree));
    }

    /// Goes by another name from now on.
    pub fn rename(&mut self, name: Name) {
        self.hello.name = name;
    }

    /// Gives up the seat.
    pub fn leave(&mut self) {
        self.send(&ClientMessage::Leave);
        self.seated = false;
    }

    /// Gives up the seat, unless another with the same secret asks for it within some seconds.
    pub fn step_out(&mut self) {
        self.send(&ClientMessage::StepOut);
        self.seated = false;
    }

    fn send(&mut self, message: &ClientMessage) {
        if self.seated {
            let packet = Packet::new(Lane::Ordered, encode(message));
            self.outgoing.push_back(packet);
        }
    }

    /// The next packet for the server.
    pub fn poll_packet(&mut self) -> Option<Packet> {
        self.outgoing.pop_front()
    }

    /// The next reason for which something was refused.
    pub fn poll_refusal(&mut self) -> Option<String> {
        self.refusals.pop_back()
    }

    /// The next line from the room or its host for the player to read.
    pub fn poll_notice(&mut self) -> Option<String> {
        self.notices.pop_back()
    }

    /// How the room lets people in.
    pub fn door(&self) -> Option<&Door> {
        self.door.as_ref()
    }

    /// Lets the game fill a frame, once its first snapshot has come. Says whether it did.
    pub fn draw(&mut self, viewer: Viewer, scene: &mut Scene) -> bool {
        let visit = self.visit.as_mut();
        let drawn =
            visit.is_some_and(|visit| visit.draw(viewer, &self.members, &self.regions, scene));
        self.send_commands();
        drawn
    }

    /// The player's own rig as it should be drawn now. A watcher's is their free camera.
    pub fn rig(&self) -> Option<Rig> {
        self.visit.as_ref()?.shown_rig()
    }

    /// Whether the player has a free camera, and no body.
    pub fn is_watching(&self) -> bool {
        self.visit
            .as_ref()
            .is_some_and(|visit| visit.roaming.is_some())
    }

    /// Every player's rig in the newest snapshot.
    pub fn rigs(&self) -> Vec<(SeatId, Rig)> {
        (self.visit.as_ref()).map_or_else(Vec::new, |visit| visit.rigs(false))
    }

    /// Every player's rig as the others are drawn now.
    pub fn shown_rigs(&self) -> Vec<(SeatId, Rig)> {
        (self.visit.as_ref()).map_or_else(Vec::new, |visit| visit.rigs(true))
    }

    /// Seconds by which the others are drawn behind the newest snapshot.
    pub fn delay(&self) -> Option<f32> {
        self.visit.as_ref()?.delay()
    }

    /// The newest state heard of the stage's entities.
    pub fn world(&self) -> Option<&World> {
        Some(self.visit.as_ref()?.replica.newest())
    }

    /// The stage's regions that this client has been sent.
    pub fn regions(&self) -> &Subscriptions {
        &self.regions
    }

    /// The game whose stage this seat is in.
    pub fn game(&self) -> Option<Info> {
        Some(self.visit.as_ref()?.info)
    }

    /// The room, and this seat's number in it.
    pub fn held(&self) -> Option<(RoomCode, SeatId)> {
        self.held
    }

    /// The secret that stands for this seat.
    pub fn token(&self) -> Option<Token> {
        self.hello.resume
    }

    /// Whether the present connection has been given its stage.
    pub fn is_seated(&self) -> bool {
        self.seated
    }

    /// Everyone in the room.
    pub fn members(&self) -> &BTreeMap<SeatId, Member> {
        &self.members
    }

    /// The least seconds that the last few pings took. A busy server answers one only with its tick.
    pub fn round_trip(&self) -> Option<f32> {
        self.round_trips.iter().copied().reduce(f32::min)
    }

    /// What has been counted in this stage.
    pub fn tally(&self) -> Tally {
        self.visit
            .as_ref()
            .map(|visit| visit.counter.tally)
            .unwrap_or_default()
    }
}
