//! A room for one player on their own device. A thread or a worker gives it time and packets.

mod keeping;

use crate::{
    Catalogue, ConnectionId, Errand, Footage, Job, Output, Playback, Reply, Room, RoomSetup, Saves,
};
use parlor_protocol::{
    Cause, Destination, Farewell, Hello, Lane, Packet, PlayerKey, RoomCode, Setup, TICK_RATE, Token,
};
use std::collections::VecDeque;

const CONNECTION: ConnectionId = ConnectionId(0);
/// A local room has one player, who is the same on whichever device its world is opened.
const KEY: PlayerKey = PlayerKey([0; 16]);
const TICK: f64 = 1.0 / TICK_RATE as f64;
/// The most ticks that are made up for after a pause, such as the device's sleep.
const MAX_CATCH_UP: f64 = 4.0;

/// A [`Room`] that opens for the game that its one client greets it with, or that plays them a
/// recording.
pub struct Solo {
    catalogue: Catalogue,
    seed: u64,
    room: Option<Room>,
    greeted: bool,
    records: bool,
    playback: Option<Playback>,
    saves: Saves,
    keeping: Option<keeping::Keeping>,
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
            greeted: false,
            records: false,
            playback: None,
            saves: Saves::default(),
            keeping: None,
            next_tick: f64::NEG_INFINITY,
            packets: VecDeque::new(),
            jobs: VecDeque::new(),
        }
    }

    /// Shows its client a recording, or says what is wrong with the file.
    pub fn replay(catalogue: Catalogue, recording: Vec<u8>) -> Result<Self, String> {
        let (playback, room) = Playback::open(catalogue.clone(), recording)?;
        Ok(Self {
            room: Some(room),
            playback: Some(playback),
            ..Self::new(catalogue, 0)
        })
    }

    /// Has the room recorded; see [`Solo::poll_footage`].
    pub fn recorded(self) -> Self {
        Self {
            records: true,
            ..self
        }
    }

    /// How the recording that it shows has ended, once it has.
    pub fn outcome(&self) -> Option<&Result<String, String>> {
        self.playback.as_ref()?.outcome()
    }

    /// The next part of its own recording.
    pub fn poll_footage(&mut self) -> Option<Footage> {
        self.room.as_mut()?.poll_footage()
    }

    /// Takes a packet from the client.
    pub fn handle_packet(&mut self, packet: &Packet) {
        self.keeping.iter_mut().for_each(|it| it.note(packet));
        match &mut self.room {
            Some(room) if self.greeted => room.handle_packet(CONNECTION, packet),
            _ => {
                if let Err(farewell) = self.open(packet) {
                    self.packets.push_back(farewell.into());
                }
            }
        }
        self.collect();
    }

    fn open(&mut self, greeting: &Packet) -> Result<(), Farewell> {
        let mut hello = Hello::decode(&greeting.bytes)?;
        hello.spectate |= self.playback.is_some();
        hello.key = Some(KEY);
        if let Some(keeping) = &mut self.keeping {
            keeping.choose(&hello.destination);
        }
        let room = self.room.take().map_or_else(|| self.new_room(&hello), Ok)?;
        self.room
            .insert(room)
            .handle_hello(CONNECTION, &hello, Token([0; 16]));
        self.greeted = true;
        Ok(())
    }

    fn new_room(&self, hello: &Hello) -> Result<Room, Farewell> {
        let (game, options, seed) = match hello.destination.clone() {
            Destination::Public(game) => (game, Vec::new(), None),
            Destination::Local {
                game,
                options,
                seed,
                ..
            } => (Some(game), options, seed),
            _ => (None, Vec::new(), None),
        };
        let setup = RoomSetup {
            code: RoomCode::LOCAL,
            game,
            setup: Setup {
                seed: seed.unwrap_or(self.seed),
                options,
            },
            capacity: None,
            owned: true,
        };
        let room = Room::new(self.catalogue.clone(), setup);
        let mut room = room.map_err(|reason| Farewell::new(Cause::Unknown, reason))?;
        if self.records {
            room.record();
        }
        Ok(room)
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
            self.tick();
            self.collect();
            if let Some(room) = &mut self.room {
                room.write_snapshots(|to, bytes| {
                    if to == CONNECTION {
                        self.packets
                            .push_back(Packet::new(Lane::Latest, bytes.to_vec()));
                    }
                });
            }
        }
        self.hurry(now);
        self.next_tick - now
    }

    fn tick(&mut self) {
        match (
            self.room.as_mut().filter(|_| self.greeted),
            &mut self.playback,
        ) {
            (Some(room), None) => room.tick(),
            (Some(room), Some(playback)) if playback.outcome().is_none() => {
                playback.tick(room);
                if let Some(Ok(text) | Err(text)) = playback.outcome() {
                    self.packets
                        .push_back(Farewell::new(Cause::Over, text).into());
                    self.room = None;
                }
            }
            _ => {}
        }
    }

    fn collect(&mut self) {
        let Some(room) = &mut self.room else {
            return;
        };
        room.waive_petitions();
        while let Some(output) = room.poll_output() {
            match output {
                Output::Send(CONNECTION, packet) => self.packets.push_back(packet),
                // The rest is for the recorded players, or is answered by the recording.
                _ if self.playback.is_some() => {}
                Output::Send(..) => {}
                Output::Close(_, farewell) => self.packets.extend(farewell.map(Packet::from)),
                Output::Errand(Errand::Job(job)) => self.jobs.push_back(job),
                Output::Errand(Errand::Storage(errand)) => {
                    let entry = self.catalogue.find(Some(errand.game));
                    match &mut self.keeping {
                        Some(keeping) if entry.is_ok_and(|it| it.world.is_some()) => {
                            keeping.take(errand)
                        }
                        _ => room.handle_reply(self.saves.serve(errand)),
                    }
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
