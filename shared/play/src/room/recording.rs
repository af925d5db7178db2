//! Writes down a sitting, from the first player's coming to the last one's going: the room's seed,
//! and all that came in. `docs/protocol.md` describes the file. It holds no token, key or password.

use super::Room;
use super::roster::is_spectator;
use crate::Answer;
use crate::errand::Address;
use parlor_protocol::framing::stream_frame;
use parlor_protocol::{
    Inputs, Name, PlayerId, RoomCode, SeatId, Setup, TICK_RATE, Tick, Up, encode,
};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

pub(super) const MAGIC: &[u8] = b"PRLRPLAY";
pub(super) const VERSION: u16 = 1;

/// A room while it is empty, which is all that a sitting starts from.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Opening {
    /// The version of Parlor that recorded it.
    pub(super) release: String,
    pub(super) code: RoomCode,
    pub(super) first_game: String,
    pub(super) entrance: String,
    pub(super) setup: Setup,
    pub(super) capacity: u16,
    pub(super) tick: Tick,
    pub(super) stages_opened: u32,
}

/// Something that the room was given. A variant's position is its number in the file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Cue {
    Tick,
    /// The hash of every state so far.
    Hash(u64),
    /// The sitting is over, and the recording whole.
    End,
    Joined(Name, Option<PlayerId>),
    Resumed(SeatId),
    Disconnected(SeatId),
    Dismissed(SeatId),
    Inputs(SeatId, Vec<u8>),
    Message(SeatId, Vec<u8>),
    Answered(Address, Answer),
    /// Everyone was called to this game.
    Called(String),
}

impl Cue {
    /// Leaves out all but the `fresh` intents, since the others are repeats.
    pub(super) fn inputs(seat: SeatId, mut inputs: Inputs, fresh: usize) -> Self {
        inputs.intents.drain(..inputs.intents.len() - fresh);
        Self::Inputs(seat, Up::Inputs(inputs).encode())
    }
}

/// The next part of a recording's file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footage {
    /// To be added to the file.
    pub bytes: Vec<u8>,
    /// Whether the file is whole with this. What follows belongs in a new one.
    pub is_last: bool,
}

#[derive(Debug, Default)]
pub(super) struct Recorder {
    wanted: bool,
    /// What has not been handed over yet, while a sitting is being recorded.
    unwritten: Option<Vec<u8>>,
    ready: VecDeque<Footage>,
    hash: u64,
}

/// Folds one more tick's state into the hash of a sitting.
pub(super) const fn fold(hash: u64, state: u64) -> u64 {
    hash.rotate_left(1) ^ state
}

impl Recorder {
    pub(super) fn write(&mut self, cue: impl FnOnce() -> Cue) {
        if let Some(bytes) = &mut self.unwritten {
            bytes.extend(stream_frame(&encode(&cue())));
        }
    }

    /// Writes what a seat did, unless it is a spectator's.
    pub(super) fn note(&mut self, seat: SeatId, cue: impl FnOnce() -> Cue) {
        if !is_spectator(seat) {
            self.write(cue);
        }
    }

    pub(super) fn end(&mut self) {
        let hash = self.hash;
        self.write(|| Cue::Hash(hash));
        self.write(|| Cue::End);
        self.ready
            .extend(self.unwritten.take().map(|bytes| Footage {
                bytes,
                is_last: true,
            }));
    }
}

impl Room {
    /// Records each sitting that begins from now on. Take the bytes from [`Room::poll_footage`].
    pub fn record(&mut self) {
        self.recorder.wanted = true;
    }

    /// Ends the recording of a sitting that is cut short, as when the server stops.
    pub fn end_recording(&mut self) {
        self.recorder.end();
    }

    /// What there is to write: about a second's worth at a time.
    pub fn poll_footage(&mut self) -> Option<Footage> {
        self.recorder.ready.pop_front()
    }

    pub(super) fn begin_recording(&mut self) {
        if self.recorder.wanted && self.stages.is_empty() {
            let opening = Opening {
                release: env!("CARGO_PKG_VERSION").to_owned(),
                code: self.code,
                first_game: self.first_game.to_owned(),
                entrance: self.entrance.info.name.to_owned(),
                setup: self.setup.clone(),
                capacity: self.capacity,
                tick: self.tick,
                stages_opened: self.stages_opened,
            };
            let start = [
                MAGIC,
                &VERSION.to_le_bytes(),
                &stream_frame(&encode(&opening)),
            ]
            .concat();
            (self.recorder.unwritten, self.recorder.hash) = (Some(start), 0);
        }
    }

    pub(super) fn record_state(&mut self) {
        if self.recorder.unwritten.is_none() {
            return;
        }
        let hash = fold(self.recorder.hash, self.state_hash());
        self.recorder.hash = hash;
        if self.tick.0.is_multiple_of(TICK_RATE) {
            self.recorder.write(|| Cue::Hash(hash));
            let bytes = self
                .recorder
                .unwritten
                .replace(Vec::new())
                .unwrap_or_default();
            self.recorder.ready.push_back(Footage {
                bytes,
                is_last: false,
            });
        }
    }
}
