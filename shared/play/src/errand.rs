//! What rules ask their host to do, and what comes back.

use crate::{Entry, Shelf};
use parlor_protocol::encode;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Pairs an [`Answer`] with the request that a game made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticket(pub(crate) u32);

/// Far longer than a name for a chunk or a player.
const MAX_KEY_BYTES: usize = 256;
/// Four of the largest regions.
const MAX_BATCH_BYTES: usize = 64 << 20;

/// Keys with their new bytes, or with none if they are to be deleted.
pub type Batch = Vec<(String, Option<Vec<u8>>)>;

#[derive(Debug)]
pub(crate) enum Request {
    Load(String),
    Save(Batch),
    Job(Vec<u8>),
    /// One piece, or else the names of all.
    Content(Option<String>),
}

/// What came of a request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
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
    pub(crate) fn new(from: Address, entry: &Entry, shelf: &Shelf, request: Request) -> Self {
        let access = match request {
            Request::Load(key) => Access::Load(key),
            Request::Save(batch) => Access::Save(batch),
            // It goes round by the host as a job does, so that a recording holds it.
            Request::Content(name) => {
                let mut sound =
                    (shelf.iter()).filter_map(|(name, read)| Some((name, read.as_ref().ok()?)));
                let input = match name {
                    Some(name) => (sound.find(|(held, _)| **held == name))
                        .map_or(Vec::new(), |(_, content)| content.bytes.to_vec()),
                    None => encode(&Vec::from_iter(sound.map(|(name, _)| name))),
                };
                let work = <[u8]>::to_vec;
                return Self::Job(Job { from, work, input });
            }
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

/// What is asked of storage.
#[derive(Debug)]
pub enum Access {
    /// The bytes under this key.
    Load(String),
    /// All of this, or none of it.
    Save(Batch),
}

/// A load or a save.
#[derive(Debug)]
pub struct StorageErrand {
    pub(crate) from: Address,
    /// The game whose keys are meant.
    pub game: &'static str,
    /// What to do.
    pub access: Access,
}

impl StorageErrand {
    /// Its size in bytes, or the limit that it breaks. Every kind of storage has the same limits.
    pub fn measure(&self) -> Result<usize, String> {
        let measure =
            |key: &str, bytes: usize| match key.len() > MAX_KEY_BYTES || key.contains('\0') {
                true => Err(format!(
                    "a key has at most {MAX_KEY_BYTES} bytes, and no NUL"
                )),
                false => Ok(key.len() + bytes),
            };
        let size = match &self.access {
            Access::Load(key) => measure(key, 0)?,
            Access::Save(batch) => (batch.iter())
                .map(|(key, bytes)| measure(key, bytes.as_ref().map_or(0, Vec::len)))
                .sum::<Result<_, _>>()?,
        };
        match size > MAX_BATCH_BYTES {
            true => Err(format!("a save has at most {MAX_BATCH_BYTES} bytes")),
            false => Ok(size),
        }
    }

    /// Addresses an answer to whoever asked.
    pub fn reply(&self, answer: Answer) -> Reply {
        let to = self.from;
        Reply { to, answer }
    }
}

/// One room's saves in memory, by game and key, for local rooms and tests.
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
        if let Err(reason) = errand.measure() {
            return errand.reply(Answer::Failed(reason));
        }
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
