//! A real room with a real seat in it, which must be able to read all that the room sends.

use crate::tape;
use parlor_play::{
    Access, Answer, Catalogue, ConnectionId, Ending, Errand, Output, Parts, Room, RoomSetup, Seat,
    Viewer, Viewpoint,
};
use parlor_protocol::{
    Destination, Hello, Lane, Name, Packet, PlayerKey, RoomCode, Setup, TICK_SECONDS, Token,
};
use parlor_scene::Scene;
use std::sync::LazyLock;

/// The shipped games.
pub static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(parlor_catalogue::catalogue);

/// Each game, with options that make a tick cheap.
pub const STAGES: [(&str, &str); 6] = [
    ("lobby", ""),
    ("arena", r#"{"bots":1}"#),
    (
        "blobs",
        r#"{"bots":1,"seconds":60,"mass":100,"burrs":true}"#,
    ),
    ("golf", r#"{"holes":2,"together":true,"limit":6,"bots":0}"#),
    ("voxel", r#"{"type":"flat"}"#),
    ("voxel", r#"{"type":"flat","mode":"survival","wear":true}"#),
];

/// Every way to look at a game.
pub const VIEWPOINTS: [Viewpoint; 3] = [
    Viewpoint::Headset,
    Viewpoint::FirstPerson,
    Viewpoint::Overview,
];

/// The witness's.
pub const KEY: PlayerKey = PlayerKey([1; 16]);
/// A tag of the pieces in [`Sitting::sent`] and [`Sitting::heard`], after those of packets.
pub const TICK: u8 = 3;
const WITNESS: ConnectionId = ConnectionId(0);

/// The first piece of an input that names a stage: a number among [`STAGES`], and its options.
pub fn heading(stage: usize) -> Vec<u8> {
    tape::tagged(stage as u8, STAGES[stage].1.as_bytes())
}

/// The room that a [`heading`] describes, unless its options are refused.
pub fn room(catalogue: &Catalogue, heading: &[u8]) -> Option<Room> {
    let (stage, options) = heading.split_first()?;
    let setup = RoomSetup {
        code: RoomCode::LOCAL,
        game: Some(STAGES[usize::from(*stage) % STAGES.len()].0.to_owned()),
        setup: Setup {
            seed: 7,
            options: options.to_vec(),
        },
        capacity: None,
        owned: true,
    };
    Room::new(catalogue.clone(), setup).ok()
}

/// A seat that has greeted.
pub fn seat() -> Seat {
    let destination = Destination::Room(RoomCode::LOCAL);
    let mut seat = Seat::new(CATALOGUE.clone(), destination, Name::new("Witness")).with_key(KEY);
    seat.handle_connect();
    seat
}

/// Has the seat's game fill one frame.
pub fn draw(seat: &mut Seat, viewpoint: Viewpoint, scene: &mut Scene) {
    scene.begin_frame();
    let aspect = 1.5;
    seat.draw(Viewer { viewpoint, aspect }, scene);
}

/// A room and its witness. Other connections are the target's own.
pub struct Sitting {
    /// The room.
    pub room: Room,
    /// The witness.
    pub seat: Seat,
    /// The room's storage.
    pub saves: Parts,
    /// What the witness has sent since its greeting, as pieces.
    pub sent: Vec<Vec<u8>>,
    /// What it has heard.
    pub heard: Vec<Vec<u8>>,
    now: f64,
}

impl Sitting {
    /// Seats the witness.
    pub fn new(mut room: Room, mut seat: Seat, saves: Parts) -> Self {
        let greeting = seat.poll_packet().expect("a seat greets");
        let hello = Hello::decode(&greeting.bytes).expect("its greeting is sound");
        room.handle_hello(WITNESS, &hello, Token([0; 16]));
        Self {
            room,
            seat,
            saves,
            sent: Vec::new(),
            heard: Vec::new(),
            now: 0.0,
        }
    }

    /// One of [`STAGES`], in which the game's bot plays the witness.
    pub fn of_bot(stage: usize) -> Self {
        let mut room = room(&CATALOGUE, &heading(stage)).expect("the stage's options are sound");
        room.record();
        Self::new(room, seat().with_autopilot(1), crate::voxel::saves(stage))
    }

    /// Plays this many ticks.
    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.now += f64::from(TICK_SECONDS);
            self.seat.advance(self.now, true);
            while let Some(packet) = self.seat.poll_packet() {
                self.sent.push(tape::of_packet(&packet));
                self.room.handle_packet(WITNESS, &packet);
            }
            self.room.tick();
            self.serve();
            let mut snapshots = Vec::new();
            self.room.write_snapshots(|connection, bytes| {
                snapshots.push((connection, Packet::new(Lane::Latest, bytes.to_vec())));
            });
            for (connection, snapshot) in snapshots {
                self.deliver(connection, &snapshot);
            }
            self.sent.push(vec![TICK]);
            self.heard.push(vec![TICK]);
        }
    }

    /// Stops as a server does, so that the game saves.
    pub fn adjourn(&mut self) {
        self.room.suspend();
        self.serve();
    }

    fn serve(&mut self) {
        self.room.waive_petitions();
        while let Some(output) = self.room.poll_output() {
            match output {
                Output::Send(connection, packet) => self.deliver(connection, &packet),
                Output::Close(..) => {}
                Output::Errand(Errand::Job(job)) => self.room.handle_reply(job.run()),
                Output::Errand(Errand::Storage(errand)) => {
                    let answer = self.access(&errand.access);
                    self.room.handle_reply(errand.reply(answer));
                }
            }
        }
    }

    fn access(&mut self, access: &Access) -> Answer {
        match access {
            Access::Load(key) => Answer::Loaded(self.saves.get(key).cloned()),
            Access::Save(batch) => {
                for (key, value) in batch {
                    match value {
                        Some(bytes) => self.saves.insert(key.clone(), bytes.clone()),
                        None => self.saves.remove(key),
                    };
                }
                Answer::Saved
            }
        }
    }

    fn deliver(&mut self, connection: ConnectionId, packet: &Packet) {
        let size = packet.bytes.len();
        assert!(size <= packet.lane.limit(), "the room sent {size} bytes");
        if connection == WITNESS {
            self.heard.push(tape::of_packet(packet));
            let outcome = self.seat.handle_packet(self.now, packet);
            let is_sound = matches!(outcome, Ok(()) | Err(Ending::Farewell(_)));
            assert!(is_sound, "the witness cannot go on: {outcome:?}");
        }
    }
}
