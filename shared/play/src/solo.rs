//! A room for one player on their own device. A thread or a worker gives it time and packets.

use crate::{Catalogue, ConnectionId, Errand, Job, Output, Reply, Room, RoomSetup, Saves};
use parlor_protocol::{
    Cause, Destination, Farewell, Hello, Lane, Packet, RoomCode, Setup, TICK_RATE, Token,
};
use std::collections::VecDeque;

const CONNECTION: ConnectionId = ConnectionId(0);
const TICK: f64 = 1.0 / TICK_RATE as f64;
/// The most ticks that are made up for after a pause, such as the device's sleep.
const MAX_CATCH_UP: f64 = 4.0;

/// A [`Room`] that opens for the game that its one client greets it with.
pub struct Solo {
    catalogue: Catalogue,
    seed: u64,
    room: Option<Room>,
    saves: Saves,
    next_tick: f64,
    packets: VecDeque<Packet>,
    jobs: VecDeque<Job>,
}

impl Solo {
    /// A room that waits for its greeting.
    pub fn new(catalogue: Catalogue, seed: u64) -> Self {
        Self {
            catalogue,
            seed,
            room: None,
            saves: Saves::default(),
            next_tick: f64::NEG_INFINITY,
            packets: VecDeque::new(),
            jobs: VecDeque::new(),
        }
    }

    /// Takes a packet from the client.
    pub fn handle_packet(&mut self, packet: &Packet) {
        match &mut self.room {
            Some(room) => room.handle_packet(CONNECTION, packet),
            None => {
                if let Err(farewell) = self.open(packet) {
                    self.packets.push_back(farewell.into());
                }
            }
        }
        self.collect();
    }

    fn open(&mut self, greeting: &Packet) -> Result<(), Farewell> {
        let hello = Hello::decode(&greeting.bytes)?;
        let setup = RoomSetup {
            code: RoomCode::LOCAL,
            game: match &hello.destination {
                Destination::Public(game) => game.clone(),
                Destination::Room(_) => None,
            },
            setup: Setup {
                seed: self.seed,
                options: Vec::new(),
            },
            capacity: None,
            owned: true,
        };
        let room = Room::new(self.catalogue.clone(), setup);
        let room = room.map_err(|reason| Farewell::new(Cause::Unknown, reason))?;
        self.room
            .insert(room)
            .handle_hello(CONNECTION, &hello, Token([0; 16]));
        Ok(())
    }

    /// Takes what a job from [`Solo::poll_job`] returned.
    pub fn handle_reply(&mut self, reply: Reply) {
        if let Some(room) = &mut self.room {
            room.handle_reply(reply);
        }
    }

    /// Plays the ticks that are due at `now`, and returns the seconds until the next.
    pub fn advance(&mut self, now: f64) -> f64 {
        self.next_tick = self.next_tick.max(now - MAX_CATCH_UP * TICK);
        while self.next_tick <= now {
            self.next_tick += TICK;
            self.room.iter_mut().for_each(Room::tick);
            self.collect();
            if let Some(room) = &mut self.room {
                room.write_snapshots(|_, bytes| {
                    self.packets
                        .push_back(Packet::new(Lane::Latest, bytes.to_vec()))
                });
            }
        }
        self.next_tick - now
    }

    fn collect(&mut self) {
        let Some(room) = &mut self.room else {
            return;
        };
        while let Some(output) = room.poll_output() {
            match output {
                Output::Send(_, packet) => self.packets.push_back(packet),
                Output::Close(_, farewell) => self.packets.extend(farewell.map(Packet::from)),
                Output::Errand(Errand::Job(job)) => self.jobs.push_back(job),
                Output::Errand(Errand::Storage(errand)) => {
                    room.handle_reply(self.saves.serve(errand));
                }
            }
        }
    }

    /// The next packet for the client.
    pub fn poll_packet(&mut self) -> Option<Packet> {
        self.packets.pop_front()
    }

    /// The next job to run.
    pub fn poll_job(&mut self) -> Option<Job> {
        self.jobs.pop_front()
    }
}
