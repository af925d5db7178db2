//! What rules ask their host to do, and what comes back.

use crate::Entry;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Pairs an [`Answer`] with the request that a game made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticket(pub(crate) u32);

type Batch = Vec<(String, Option<Vec<u8>>)>;

#[derive(Debug)]
pub(crate) enum Request {
    Load(String),
    Save(Batch),
    Job(Vec<u8>),
}

/// What came of a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    /// What was saved under the key, if anything was.
    Loaded(Option<Vec<u8>>),
    /// The whole batch is saved.
    Saved,
    /// What the job returned.
    Done(Vec<u8>),
    /// It could not be done, for this reason, and nothing has changed.
    Failed(String),
}

/// Who asked. A stage that has closed since gets no answer, and nor does its successor.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Address {
    pub(crate) stage: u32,
    pub(crate) ticket: Ticket,
}

/// An answer on its way to [`Room::handle_reply`](crate::Room::handle_reply).
#[derive(Debug)]
pub struct Reply {
    pub(crate) to: Address,
    pub(crate) answer: Answer,
}

/// Something that a room needs done.
#[derive(Debug)]
pub enum Errand {
    /// Serve these in the order given, so that a load sees every earlier save.
    Storage(StorageErrand),
    /// Run this on any thread, at any time.
    Job(Job),
}

impl Errand {
    pub(crate) fn new(from: Address, entry: &Entry, request: Request) -> Self {
        let access = match request {
            Request::Load(key) => Access::Load(key),
            Request::Save(batch) => Access::Save(batch),
            Request::Job(input) => {
                let work = entry.work;
                return Self::Job(Job { from, work, input });
            }
        };
        let game = entry.info.name;
        Self::Storage(StorageErrand { from, game, access })
    }
}

/// A pure function and its input.
#[derive(Debug)]
pub struct Job {
    from: Address,
    work: fn(&[u8]) -> Vec<u8>,
    input: Vec<u8>,
}

impl Job {
    /// Does the work. A job that panics has failed, and takes nothing else down.
    pub fn run(self) -> Reply {
        let answer = match std::panic::catch_unwind(|| (self.work)(&self.input)) {
            Ok(output) => Answer::Done(output),
            Err(_) => Answer::Failed("the job panicked".to_owned()),
        };
        let to = self.from;
        Reply { to, answer }
    }
}

#[derive(Debug)]
enum Access {
    Load(String),
    Save(Batch),
}

/// A load or a save, for [`Saves::serve`].
#[derive(Debug)]
pub struct StorageErrand {
    from: Address,
    game: &'static str,
    access: Access,
}

/// One room's saves, by game and key. They are in memory, and last as long as the room.
#[derive(Debug, Default)]
pub struct Saves(BTreeMap<(&'static str, String), Vec<u8>>);

impl Saves {
    /// What a game has saved under a key.
    pub fn get(&self, game: &'static str, key: &str) -> Option<&[u8]> {
        self.0.get(&(game, key.to_owned())).map(Vec::as_slice)
    }

    /// Sets what a game will load from a key.
    pub fn put(&mut self, game: &'static str, key: &str, bytes: Vec<u8>) {
        self.0.insert((game, key.to_owned()), bytes);
    }

    /// Loads or saves.
    pub fn serve(&mut self, errand: StorageErrand) -> Reply {
        let game = errand.game;
        let answer = match errand.access {
            Access::Load(key) => Answer::Loaded(self.0.get(&(game, key)).cloned()),
            Access::Save(batch) => {
                for (key, value) in batch {
                    match value {
                        Some(bytes) => self.0.insert((game, key), bytes),
                        None => self.0.remove(&(game, key)),
                    };
                }
                Answer::Saved
            }
        };
        let to = errand.from;
        Reply { to, answer }
    }
}
