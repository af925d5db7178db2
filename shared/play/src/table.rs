//! What a game's rules work on, and how they ask for things.

use crate::errand::Request;
use crate::{Batch, Body, Game, Random, Regions, Rig, Ticket};
use parlor_protocol::codec::{Codec, Fields};
use parlor_protocol::{Name, PlayerId, SeatId, TICK_RATE, Tick, encode};
use parlor_space::Place;
use std::collections::{BTreeMap, VecDeque};

/// Ticks that the rules look back for a player's sake: 300 ms. Any more would be unfair to their
/// targets, who have long been behind cover by then.
const MAX_LAG: u32 = TICK_RATE * 3 / 10;

/// Someone who plays in a stage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Player<B> {
    /// Their state.
    pub body: B,
    /// Whether their intents have stopped while their seat is kept.
    pub away: bool,
}

impl<B> Player<B> {
    /// Someone who is there.
    pub const fn new(body: B) -> Self {
        Self { body, away: false }
    }
}

/// Who a player is, for what must outlast their seat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Guest {
    /// What they are called.
    pub name: Name,
    /// The same at each of their visits. Bots have none, and nor have clients that show no key. Two
    /// seats share one if a player has two tabs open.
    pub id: Option<PlayerId>,
    /// Whether the game itself plays their seat.
    pub bot: bool,
}

impl Guest {
    /// A person who shows no key.
    pub const fn new(name: Name) -> Self {
        Self {
            name,
            id: None,
            bot: false,
        }
    }
}

/// What it takes to judge a player's deeds by what they saw.
#[derive(Debug, Default)]
struct Trail {
    lag: f32,
    /// Their rig at the end of each of the last ticks, newest first.
    rigs: VecDeque<Rig>,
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
    /// Who each player is, from before [`Game::enter`] until after [`Game::leave`].
    pub guests: BTreeMap<SeatId, Guest>,
    /// From the room's seed.
    pub random: Random,
    /// Large, slow state.
    pub regions: Regions,
    /// Where the cameras of those without a body are, so that they can be sent regions too. Nothing
    /// else may depend on it: a recording does not hold it.
    pub watchers: BTreeMap<SeatId, Place>,
    pub(crate) effects: Effects,
    trails: BTreeMap<SeatId, Trail>,
    tickets: u32,
}

impl<G: Game> Table<G> {
    /// An empty table. The room makes one for each stage; tests of rules may too.
    pub fn new(tick: Tick, level: G::Level, random: Random) -> Self {
        Self {
            tick,
            level,
            players: BTreeMap::new(),
            guests: BTreeMap::new(),
            random,
            regions: Regions::default(),
            watchers: BTreeMap::new(),
            effects: Effects::default(),
            trails: BTreeMap::new(),
            tickets: 0,
        }
    }

    /// Ticks by which a player saw the others behind this tick, in their last step.
    pub fn lag(&self, seat: SeatId) -> f32 {
        self.trails.get(&seat).map_or(0.0, |trail| trail.lag)
    }

    /// A player's rig as someone saw it who has this [`lag`](Self::lag).
    pub fn rig_before(&self, seat: SeatId, lag: f32) -> Option<Rig> {
        let now = self.players.get(&seat)?.body.rig();
        let past = self
            .trails
            .get(&seat)
            .into_iter()
            .flat_map(|trail| &trail.rigs);
        let rigs = [now].into_iter().chain(past);
        let [later, earlier] =
            [1, 2].map(|more| rigs.clone().take(lag as usize + more).last().unwrap_or(now));
        Some(Fields::blend(later, earlier, lag.fract()))
    }

    /// Notes a player's lag. The room does so before each of their steps.
    pub fn set_lag(&mut self, seat: SeatId, ticks: f32) {
        self.trails.entry(seat).or_default().lag = ticks.clamp(0.0, MAX_LAG as f32);
    }

    /// Notes where everyone is. The room does so at the end of each tick.
    pub fn remember(&mut self) {
        for (seat, player) in &self.players {
            let rigs = &mut self.trails.entry(*seat).or_default().rigs;
            rigs.truncate(MAX_LAG as usize - 1);
            rigs.push_front(*player.body.rig());
        }
    }

    /// Takes someone off the table, so that nothing of theirs passes to the seat's next holder.
    pub(crate) fn remove(&mut self, seat: SeatId) -> Option<Player<G::Body>> {
        self.regions.forget(seat);
        self.trails.remove(&seat);
        self.watchers.remove(&seat);
        self.players.remove(&seat)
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
    ///
    /// A key has at most 256 bytes, and a batch 64 MiB. On a server, what is answered with
    /// [`Answer::Saved`](crate::Answer::Saved) is on the disk.
    pub fn save(&mut self, batch: Batch) -> Ticket {
        self.request(Request::Save(batch))
    }

    /// Asks for [`Game::work`] to be run on `job`.
    pub fn run_job(&mut self, job: Vec<u8>) -> Ticket {
        self.request(Request::Job(job))
    }

    /// Asks for a piece of the host's [content](Game::CONTENT). The answer is
    /// [`Answer::Done`](crate::Answer::Done), with no bytes if there is none of that name.
    pub fn fetch(&mut self, name: &str) -> Ticket {
        self.request(Request::Content(Some(name.to_owned())))
    }

    /// The same for the names of all that there is, as an encoded `Vec<String>`.
    pub fn fetch_names(&mut self) -> Ticket {
        self.request(Request::Content(None))
    }

    fn request(&mut self, request: Request) -> Ticket {
        self.tickets += 1;
        let ticket = Ticket(self.tickets);
        self.effects.requests.push((ticket, request));
        ticket
    }
}
