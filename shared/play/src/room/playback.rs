//! Plays a recording through a room of its own, and checks that every state is as it was.

use super::recording::{Cue, MAGIC, Opening, VERSION, fold};
use super::{ConnectionId, Room, RoomSetup};
use crate::{Catalogue, Reply};
use parlor_protocol::{
    Destination, Hello, Lane, Name, Packet, SeatId, TICK_RATE, Tick, Token, decode,
};
use serde::de::DeserializeOwned;

/// The recorded players' connections are numbered from here, clear of any spectator's.
const FIRST_CONNECTION: u64 = 1 << 63;
/// The most that a recording's counters start at: two years of ticks. No file is long enough to
/// take one from here to the end of its type, which the rules need not expect.
const MAX_COUNT: u32 = u32::MAX / 2;

/// A recording that is being played.
pub struct Playback {
    bytes: Vec<u8>,
    at: usize,
    release: String,
    began: Tick,
    connections: u64,
    hash: u64,
    /// Why it has stopped, once it has.
    outcome: Option<Result<String, String>>,
}

impl Playback {
    /// The most bytes in a recording: about twelve hours of sixteen headsets.
    pub const MAX_BYTES: u64 = 2 << 30;

    /// The playback, and its room at the first tick. Or what is wrong with the file.
    pub fn open(catalogue: Catalogue, bytes: Vec<u8>) -> Result<(Self, Room), String> {
        let version = bytes
            .strip_prefix(MAGIC)
            .and_then(|rest| rest.first_chunk());
        match version.copied().map(u16::from_le_bytes) {
            None if bytes.is_empty() => return Err("it is empty".to_owned()),
            None => return Err("it is not a Parlor recording".to_owned()),
            Some(VERSION) => {}
            Some(other) => {
                return Err(format!(
                    "it is in format {other}, and this Parlor reads format {VERSION}"
                ));
            }
        }
        let mut playback = Self {
            bytes,
            at: MAGIC.len() + 2,
            release: String::new(),
            began: Tick(0),
            connections: FIRST_CONNECTION,
            hash: 0,
            outcome: None,
        };
        let opening: Opening = playback
            .next()?
            .ok_or("it is cut off before its first tick")?;
        if opening.tick.0.max(opening.stages_opened) > MAX_COUNT {
            return Err("it is damaged: its room is older than any can be".to_owned());
        }
        let entrance = *catalogue.find(Some(&opening.entrance))?;
        let setup = RoomSetup {
            code: opening.code,
            game: Some(opening.first_game),
            setup: opening.setup,
            capacity: Some(opening.capacity),
            owned: false,
        };
        let mut room = Room::new(catalogue, setup)?;
        (room.entrance, room.tick, room.stages_opened) =
            (entrance, opening.tick, opening.stages_opened);
        (playback.release, playback.began) = (opening.release, opening.tick);
        playback.tick(&mut room);
        match playback.outcome {
            Some(Err(reason)) => Err(reason),
            Some(Ok(_)) => Err("it ends before its first tick".to_owned()),
            None => Ok((playback, room)),
        }
    }

    /// Once it has stopped: that it has played to the recorded hash, or what went wrong.
    pub fn outcome(&self) -> Option<&Result<String, String>> {
        self.outcome.as_ref()
    }

    /// The hash of every state so far.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Gives the room all that it was given up to its next tick, and plays that.
    pub fn tick(&mut self, room: &mut Room) {
        while self.outcome.is_none() {
            let seconds = room.tick.since(self.began) / TICK_RATE;
            let (time, hash) = (format!("{}:{:02}", seconds / 60, seconds % 60), self.hash);
            self.outcome = match self.next() {
                Ok(Some(Cue::Tick)) => {
                    room.tick();
                    // The recording ends inside a tick that lets the last seat go.
                    if !room.stages.is_empty() {
                        self.hash = fold(hash, room.state_hash());
                    }
                    return;
                }
                Ok(Some(Cue::Hash(recorded))) if recorded != hash => Some(Err(format!(
                    "by {time} the replay differs from what was played: the file is damaged, or the \
                     rules have changed since Parlor {:?}",
                    self.release
                ))),
                Ok(Some(Cue::End)) => Some(Ok(format!(
                    "the replay ended after {time} with the recorded state hash, {hash:016x}"
                ))),
                Ok(None) => Some(Ok(format!(
                    "the recording is cut off after {time}, and played the same up to there"
                ))),
                Ok(Some(cue)) => {
                    self.follow(cue, room);
                    None
                }
                Err(reason) => Some(Err(reason)),
            };
        }
    }

    /// Nothing, if the file ends first.
    fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, String> {
        let framed = self.bytes[self.at..].split_first_chunk();
        let Some(bytes) =
            framed.and_then(|(length, rest)| rest.get(..u32::from_le_bytes(*length) as usize))
        else {
            return Ok(None);
        };
        let item = decode(bytes).map_err(|_| format!("it is damaged at byte {}", self.at))?;
        self.at += 4 + bytes.len();
        Ok(Some(item))
    }

    fn follow(&mut self, cue: Cue, room: &mut Room) {
        let mut through = |seat: SeatId, act: &dyn Fn(&mut Room, ConnectionId)| {
            if let Some(connection) = room.roster.connection_of(seat) {
                act(room, connection);
            }
        };
        match cue {
            Cue::Disconnected(seat) => through(seat, &Room::handle_disconnect),
            Cue::Dismissed(seat) => {
                if room.roster.token_of(seat).is_some() {
                    room.vacate(seat);
                }
            }
            Cue::Inputs(seat, bytes) => through(seat, &|room, on| {
                room.handle_packet(on, &Packet::new(Lane::Latest, bytes.clone()))
            }),
            Cue::Message(seat, bytes) => through(seat, &|room, on| {
                room.handle_packet(on, &Packet::new(Lane::Ordered, bytes.clone()))
            }),
            Cue::Joined(name, id) => {
                let (connection, hello, token) = self.greeting(room, name);
                room.admit_player(connection, &hello, id, token);
            }
            Cue::Resumed(seat) => {
                let (connection, mut hello, token) = self.greeting(room, Name::default());
                hello.resume = room.roster.token_of(seat);
                room.handle_hello(connection, &hello, token);
            }
            // A game that this release lacks shows as a hash that differs.
            Cue::Called(game) => drop(room.call(&game)),
            Cue::Answered(to, answer) => room.handle_reply(Reply { to, answer }),
            Cue::Tick | Cue::Hash(_) | Cue::End => {}
        }
    }

    fn greeting(&mut self, room: &Room, name: Name) -> (ConnectionId, Hello, Token) {
        self.connections += 1;
        (
            ConnectionId(self.connections),
            Hello::new(Destination::Room(room.code), name),
            Token(u128::from(self.connections).to_le_bytes()),
        )
    }
}
