//! A room and its seats, joined in memory under a fake clock: minutes of play in moments.

use crate::{
    Catalogue, ConnectionId, Controls, Ending, Errand, Output, Random, Room, RoomSetup, Saves, Seat,
};
use glam::{Quat, Vec2, Vec3};
use parlor_protocol::{
    Destination, Hello, Lane, Name, Packet, RoomCode, Setup, TICK_RATE, Token, Tracking,
};
use parlor_space::Pose;

/// What the link between each seat and the room does to packets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Ticks each way.
    pub delay: u32,
    /// Up to this many more ticks, for datagrams. It reorders them.
    pub jitter: u32,
    /// The share of datagrams that is lost.
    pub loss: f32,
}

struct Flight {
    due: u32,
    connection: ConnectionId,
    upward: bool,
    packet: Packet,
}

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
    catalogue: Catalogue,
    clients: Vec<Client>,
    flights: Vec<Flight>,
    saves: Saves,
    random: Random,
    connections: u64,
    ticks: u32,
}

impl Rehearsal {
    /// A room of `game` with nobody in it, or what is wrong with that.
    pub fn new(catalogue: &Catalogue, game: &str, setup: Setup) -> Result<Self, String> {
        let random = Random::new(setup.seed);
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
            flights: Vec::new(),
            saves: Saves::default(),
            random,
            connections: 0,
            ticks: 0,
        })
    }

    /// Connects a client, and returns its number. With `autopilot`, the game's bot plays it.
    pub fn join(&mut self, name: &str, autopilot: bool) -> usize {
        let destination = Destination::Room(RoomCode::LOCAL);
        let mut seat = Seat::new(self.catalogue.clone(), destination, Name::new(name));
        if autopilot {
            seat = seat.with_autopilot(self.random.bits());
        }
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
        client.greeted = false;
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
        f64::from(self.ticks) / f64::from(TICK_RATE)
    }

    /// Plays this many ticks.
    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.ticks += 1;
            let now = self.now();
            for client in 0..self.clients.len() {
                self.seat(client).advance(now, true);
                while let Some(packet) = self.seat(client).poll_packet() {
                    self.inject(client, packet);
                }
            }
            self.land();
            self.room.tick();
            self.serve_room();
            let mut snapshots = Vec::new();
            self.room
                .write_snapshots(|connection, bytes| snapshots.push((connection, bytes.to_vec())));
            for (connection, bytes) in snapshots {
                self.launch(connection, false, Packet::new(Lane::Latest, bytes));
            }
            self.land();
        }
    }

    fn serve_room(&mut self) {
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
        let mut due = self.ticks + self.conditions.delay;
        if packet.lane == Lane::Latest {
            if self.random.chance(self.conditions.loss) {
                return;
            }
            due += self.random.below(self.conditions.jitter + 1);
        }
        self.flights.push(Flight {
            due,
            connection,
            upward,
            packet,
        });
    }

    fn land(&mut self) {
        let (ticks, now) = (self.ticks, self.now());
        for flight in self.flights.extract_if(.., |flight| flight.due <= ticks) {
            let holds = |client: &&mut Client| client.connection == Some(flight.connection);
            let Some(client) = self.clients.iter_mut().find(holds) else {
                continue;
            };
            if !flight.upward {
                if let Err(ending) = client.seat.handle_packet(now, &flight.packet) {
                    client.ending = Some(ending);
                    client.connection = None;
                }
            } else if std::mem::replace(&mut client.greeted, true) {
                self.room.handle_packet(flight.connection, &flight.packet);
            } else if let Ok(hello) = Hello::decode(&flight.packet.bytes) {
                let token = Token(u128::from(flight.connection.0).to_le_bytes());
                self.room.handle_hello(flight.connection, &hello, token);
            }
        }
    }
}

/// Plays `ticks` of a game with four clients on lossy links, and hashes every state on the way.
///
/// Every build on every platform must give the same number, or its predictions will be wrong.
pub fn state_hash(catalogue: &Catalogue, game: &str, seed: u64, ticks: u32) -> Result<u64, String> {
    let options = Vec::new();
    let mut rehearsal = Rehearsal::new(catalogue, game, Setup { seed, options })?;
    rehearsal.conditions = Conditions {
        delay: 2,
        jitter: 1,
        loss: 0.05,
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
