//! A room and its seats, joined in memory under a fake clock: minutes of play in moments.

mod network;

pub use network::Conditions;

use crate::{
    Catalogue, ConnectionId, Controls, Ending, Errand, Output, Random, Room, RoomSetup, Saves, Seat,
};
use glam::{Quat, Vec2, Vec3};
use network::{Network, Route};
use parlor_protocol::{
    Destination, Hello, Lane, Name, Packet, Password, PlayerKey, RoomCode, Setup, TICK_RATE, Token,
    Tracking,
};
use parlor_space::Pose;

/// Frames in a tick, for a display of 90 Hz.
const FRAMES: u32 = 3;

struct Client {
    seat: Seat,
    connection: Option<ConnectionId>,
    greeted: bool,
    ending: Option<Ending>,
}

/// A room with clients, for tests and self-checks. Clients are numbered as they join, from 0.
pub struct Rehearsal {
    /// The room.
    pub room: Room,
    /// The links' state from now on.
    pub conditions: Conditions,
    /// The room's storage.
    pub saves: Saves,
    catalogue: Catalogue,
    clients: Vec<Client>,
    network: Network,
    random: Random,
    connections: u64,
    frames: u32,
}

impl Rehearsal {
    /// A room of `game` with nobody in it, or what is wrong with that.
    pub fn new(catalogue: &Catalogue, game: &str, setup: Setup) -> Result<Self, String> {
        let mut random = Random::new(setup.seed);
        let room = RoomSetup {
            code: RoomCode::LOCAL,
            game: Some(game.to_owned()),
            setup,
            capacity: Some(Room::MAX_CAPACITY),
            owned: true,
        };
        Ok(Self {
            room: Room::new(catalogue.clone(), room)?,
            conditions: Conditions::default(),
            catalogue: catalogue.clone(),
            clients: Vec::new(),
            network: Network::new(random.bits()),
            saves: Saves::default(),
            random,
            connections: 0,
            frames: 0,
        })
    }

    /// Connects a client, and returns its number. With `autopilot`, the game's bot plays it.
    pub fn join(&mut self, name: &str, autopilot: bool) -> usize {
        let mut seat = self.new_seat(name);
        if autopilot {
            seat = seat.with_autopilot(self.random.bits());
        }
        self.connect(seat)
    }

    /// Connects a new client with an earlier one's key, as when that player returns another day,
    /// and returns its number. Client `n` has the same key in every rehearsal.
    pub fn come_back(&mut self, client: usize, name: &str) -> usize {
        self.connect(self.new_seat(name).with_key(key_of(client)))
    }

    /// Connects a spectator, and returns their number.
    pub fn spectate(&mut self) -> usize {
        self.connect(self.new_seat("").as_spectator())
    }

    fn new_seat(&self, name: &str) -> Seat {
        Seat::new(
            self.catalogue.clone(),
            Destination::Room(RoomCode::LOCAL),
            Name::new(name),
        )
        .with_secret(Token((!(self.clients.len() as u128)).to_le_bytes()))
        .with_key(key_of(self.clients.len()))
    }

    fn connect(&mut self, seat: Seat) -> usize {
        let (connection, greeted, ending) = (None, false, None);
        self.clients.push(Client {
            seat,
            connection,
            greeted,
            ending,
        });
        self.reconnect(self.clients.len() - 1);
        self.clients.len() - 1
    }

    /// Gives a client a new connection. The room is not told of the old one's end.
    pub fn reconnect(&mut self, client: usize) -> ConnectionId {
        self.connections += 1;
        let client = &mut self.clients[client];
        (client.greeted, client.ending) = (false, None);
        client.seat.handle_connect();
        *client.connection.insert(ConnectionId(self.connections))
    }

    /// Cuts a client's connection, and tells both ends.
    pub fn disconnect(&mut self, client: usize) {
        if let Some(connection) = self.clients[client].connection.take() {
            self.room.handle_disconnect(connection);
            self.clients[client].seat.handle_disconnect();
        }
    }

    /// A client's seat.
    pub fn seat(&mut self, client: usize) -> &mut Seat {
        &mut self.clients[client].seat
    }

    /// Why a client's seat ended, if it has.
    pub fn ending(&self, client: usize) -> Option<&Ending> {
        self.clients[client].ending.as_ref()
    }

    /// Sends a packet from a client that its seat did not write.
    pub fn inject(&mut self, client: usize, packet: Packet) {
        if let Some(connection) = self.clients[client].connection {
            self.launch(connection, true, packet);
        }
    }

    /// The seats' clock, in seconds.
    pub fn now(&self) -> f64 {
        f64::from(self.frames) / f64::from(TICK_RATE * FRAMES)
    }

    /// Plays this many ticks.
    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.play_to((self.frames + 1).next_multiple_of(FRAMES));
        }
    }

    /// Plays one frame of a 90 Hz display. The room ticks in every third.
    pub fn run_frame(&mut self) {
        self.play_to(self.frames + 1);
    }

    fn play_to(&mut self, frame: u32) {
        self.frames = frame;
        let now = self.now();
        self.land();
        for client in 0..self.clients.len() {
            self.seat(client).advance(now, true);
            while let Some(packet) = self.seat(client).poll_packet() {
                self.inject(client, packet);
            }
        }
        self.land();
        if frame.is_multiple_of(FRAMES) {
            self.room.tick();
            self.serve_room();
            self.room.write_snapshots(|connection, bytes| {
                let route = Route {
                    connection,
                    upward: false,
                };
                self.network.launch(
                    now,
                    self.conditions,
                    route,
                    Packet::new(Lane::Latest, bytes.to_vec()),
                );
            });
            self.land();
        }
    }

    fn serve_room(&mut self) {
        self.room.waive_petitions();
        while let Some(output) = self.room.poll_output() {
            match output {
                Output::Send(connection, packet) => self.launch(connection, false, packet),
                Output::Close(connection, Some(farewell)) => {
                    self.launch(connection, false, farewell.into())
                }
                Output::Close(_, None) => {}
                Output::Errand(Errand::Job(job)) => self.room.handle_reply(job.run()),
                Output::Errand(Errand::Storage(errand)) => {
                    self.room.handle_reply(self.saves.serve(errand));
                }
            }
        }
    }

    fn launch(&mut self, connection: ConnectionId, upward: bool, packet: Packet) {
        self.network.launch(
            self.now(),
            self.conditions,
            Route { connection, upward },
            packet,
        );
    }

    fn land(&mut self) {
        while let Some((now, Route { connection, upward }, packet)) = self.network.land(self.now())
        {
            let holds = |client: &&mut Client| client.connection == Some(connection);
            let Some(client) = self.clients.iter_mut().find(holds) else {
                continue;
            };
            if !upward {
                if let Err(ending) = client.seat.handle_packet(now, &packet) {
                    client.ending = Some(ending);
                    client.connection = None;
                }
            } else if std::mem::replace(&mut client.greeted, true) {
                self.room.handle_packet(connection, &packet);
            } else if let Ok(hello) = Hello::decode(&packet.bytes) {
                let token = Token(u128::from(connection.0).to_le_bytes());
                let proof = hello.password.as_ref().map(Password::as_str);
                (self.room).handle_hello_with_proof(connection, &hello, token, proof);
            }
        }
    }
}

fn key_of(client: usize) -> PlayerKey {
    PlayerKey((client as u128).to_le_bytes())
}

/// Plays `ticks` of a game with four clients on lossy links, and hashes every state on the way.
///
/// Every build on every platform must give the same number, or its predictions will be wrong.
pub fn state_hash(catalogue: &Catalogue, game: &str, seed: u64, ticks: u32) -> Result<u64, String> {
    let options = Vec::new();
    let mut rehearsal = Rehearsal::new(catalogue, game, Setup { seed, options })?;
    rehearsal.conditions = Conditions {
        delay_ms: 60,
        jitter_ms: 30,
        loss: 0.05,
        duplication: 0.02,
    };
    let headset = rehearsal.join("", true);
    for _ in 0..3 {
        rehearsal.join("", true);
    }
    let mut hash = 0u64;
    for tick in 0..ticks {
        let sway = Vec2::from_angle(tick as f32 * 0.07);
        let pose = |x: f32| {
            Some(Pose::new(
                Vec3::new(x, 1.5, x * sway.x),
                Quat::from_rotation_x(sway.y),
            ))
        };
        let tracking = Tracking {
            head: pose(0.0),
            left: pose(-0.3),
            right: pose(0.3),
            ..Tracking::default()
        };
        let seat = rehearsal.seat(headset);
        seat.shift_head(sway * 0.02);
        seat.hold(Controls {
            tracking,
            ..Controls::default()
        });
        rehearsal.run(1);
        hash = hash.rotate_left(1) ^ rehearsal.room.state_hash();
    }
    Ok(hash)
}
