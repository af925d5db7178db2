//! What a game's rules work on, and how they ask for things.

use crate::errand::Request;
use crate::{Game, Random, Regions, Ticket};
use parlor_protocol::{SeatId, Tick, encode};
use std::collections::BTreeMap;

/// Someone who plays in a stage.
#[derive(Clone, Debug)]
pub struct Player<B> {
    /// Their state.
    pub body: B,
    /// Whether their intents have stopped while their seat is kept.
    pub away: bool,
}

/// What the rules have asked for since the room last looked.
#[derive(Debug, Default)]
pub(crate) struct Effects {
    pub(crate) events: Vec<Vec<u8>>,
    pub(crate) requests: Vec<(Ticket, Request)>,
    pub(crate) travels: Vec<(SeatId, String)>,
}

/// One stage, as its rules see it.
pub struct Table<G: Game> {
    /// The tick that is being played.
    pub tick: Tick,
    /// The level.
    pub level: G::Level,
    /// Everyone who plays, bots included.
    pub players: BTreeMap<SeatId, Player<G::Body>>,
    /// From the room's seed.
    pub random: Random,
    /// Large, slow state.
    pub regions: Regions,
    pub(crate) effects: Effects,
    tickets: u32,
}

impl<G: Game> Table<G> {
    /// An empty table. The room makes one for each stage; tests of rules may too.
    pub fn new(tick: Tick, level: G::Level, random: Random) -> Self {
        Self {
            tick,
            level,
            players: BTreeMap::new(),
            random,
            regions: Regions::default(),
            effects: Effects::default(),
            tickets: 0,
        }
    }

    /// Tells everyone who is in the stage now.
    pub fn announce(&mut self, event: &G::Event) {
        self.effects.events.push(encode(event));
    }

    /// Moves a player to another game's stage, as a doorway does.
    pub fn send_to(&mut self, seat: SeatId, game: &str) {
        self.effects.travels.push((seat, game.to_owned()));
    }

    /// Asks for what this game saved under `key` in this room.
    pub fn load(&mut self, key: &str) -> Ticket {
        self.request(Request::Load(key.to_owned()))
    }

    /// Asks for all of these to be saved, or none. A key with no bytes is deleted.
    pub fn save(&mut self, batch: Vec<(String, Option<Vec<u8>>)>) -> Ticket {
        self.request(Request::Save(batch))
    }

    /// Asks for [`Game::work`] to be run on `job`.
    pub fn run_job(&mut self, job: Vec<u8>) -> Ticket {
        self.request(Request::Job(job))
    }

    fn request(&mut self, request: Request) -> Ticket {
        self.tickets += 1;
        let ticket = Ticket(self.tickets);
        self.effects.requests.push((ticket, request));
        ticket
    }
}
