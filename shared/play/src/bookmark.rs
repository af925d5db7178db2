//! A round that outlasts its server: saved as that stops, and handed back as its players return.

use crate::room::KEEP_TICKS;
use crate::{Answer, Body, Document, Game, Guest, Room, Table, Ticket, Unreadable};
use parlor_protocol::{PlayerId, SeatId, TICK_RATE, Tick};
use parlor_space::Place;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The key of a game's [`Bookmark`]. A host need not keep a disused room for what is saved there.
pub const BOOKMARK_KEY: &str = "bookmark";
const VERSION: u64 = 1;
/// Ticks for which a round waits for its first player, and then for the others. A handover takes under 3 s.
const WAIT_TICKS: u32 = 5 * TICK_RATE;
/// Ticks between saves of who is still to come, so that a crowd's return takes few.
const SAVE_TICKS: u32 = TICK_RATE;
/// Ticks after which storage that has failed is tried again.
const RETRY_TICKS: u32 = 10 * TICK_RATE;
/// A full room, and as many again who were still to come when it stopped.
const MOST_PLAYERS: usize = 2 * Room::MAX_CAPACITY as usize;

#[derive(Serialize, Deserialize)]
struct Mark<S> {
    /// A bot has none, and takes any bot's.
    player: Option<PlayerId>,
    origin: Place,
    yaw: f32,
    share: S,
}

/// What is saved, as JSON.
#[derive(Serialize, Deserialize)]
struct Stored<R, S> {
    round: R,
    players: Vec<Mark<S>>,
}

/// What was read, while any person in it is still to come.
struct Pending<R, S> {
    stored: Stored<R, S>,
    /// When the round went on.
    resumed: Option<Tick>,
    /// Those who have had their share. A player with two tabs has two.
    served: Vec<(SeatId, Option<PlayerId>)>,
}

/// How far the stored bookmark has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Asked(Ticket),
    /// It is asked for again then.
    Failed(Tick),
    Done,
}

/// Lets a round go on after its server has stopped, on that server or on another.
///
/// `R` is what the round needs, and `S` each player's share beside where they stand. Both are saved
/// as JSON under [`BOOKMARK_KEY`], so they can gain fields with `#[serde(default)]`. Ticks and
/// seats start afresh, so keep neither: keep how long a thing has run, or has left.
pub struct Bookmark<R, S> {
    reading: Reading,
    /// When it was read, or until then when it was opened.
    since: Tick,
    pending: Option<Pending<R, S>>,
    /// When storage is next told who is still to come.
    rewrite: Option<Tick>,
    saving: Vec<Ticket>,
    document: Document,
    round: Option<R>,
    shares: Vec<(SeatId, S)>,
}

impl<R, S> Bookmark<R, S>
where
    R: Clone + Serialize + DeserializeOwned,
    S: Serialize + DeserializeOwned,
{
    /// Asks for what the last stop has left. Call it in [`Game::open`].
    pub fn open<G: Game>(table: &mut Table<G>) -> Self {
        Self {
            reading: Reading::Asked(table.load(BOOKMARK_KEY)),
            since: table.tick,
            pending: None,
            rewrite: None,
            saving: Vec::new(),
            document: Document::new(BOOKMARK_KEY, VERSION),
            round: None,
            shares: Vec::new(),
        }
    }

    /// Takes an answer that is its own, and returns any other. Call it in [`Game::answer`].
    pub fn answer<G: Game>(
        &mut self,
        table: &mut Table<G>,
        ticket: Ticket,
        answer: Answer,
    ) -> Option<Answer> {
        let is_load = self.reading == Reading::Asked(ticket);
        if !is_load && !self.saving.contains(&ticket) {
            return Some(answer);
        }
        self.saving.retain(|own| *own != ticket);
        match answer {
            Answer::Loaded(bytes) => {
                (self.reading, self.since) = (Reading::Done, table.tick);
                self.pending = bytes.and_then(|bytes| self.read::<G>(table.tick, bytes));
            }
            Answer::Failed(reason) => {
                complain::<G>(&format!("is out of reach, and is tried again: {reason}"));
                let later = table.tick.after(RETRY_TICKS);
                match is_load {
                    true => self.reading = Reading::Failed(later),
                    false => self.rewrite = Some(later),
                }
            }
            _ => self.document.handle_saved(),
        }
        None
    }

    fn read<G: Game>(&mut self, now: Tick, bytes: Vec<u8>) -> Option<Pending<R, S>> {
        let is_sound = |mark: &Mark<S>| mark.origin.offset.is_finite() && mark.yaw.is_finite();
        let are_sound = |stored: &Stored<R, S>| stored.players.iter().all(is_sound);
        match self.document.read_if(bytes, are_sound) {
            Ok(stored) => return Some(Pending::of(stored)),
            Err(Unreadable::Newer(version)) => {
                complain::<G>(&format!("is of version {version}, and is passed over"));
            }
            Err(Unreadable::Damaged(copy)) => {
                complain::<G>(&format!("is damaged, and is kept as {copy}"));
                self.rewrite = Some(now);
            }
        }
        None
    }

    /// Stands those who have come back where they were. Call it first in [`Game::tick`], and then
    /// [`poll_round`](Self::poll_round) and [`poll_share`](Self::poll_share).
    pub fn advance<G: Game>(&mut self, table: &mut Table<G>) {
        let (now, is_young) = (table.tick, self.is_young(table.tick));
        self.shares.clear();
        if matches!(self.reading, Reading::Failed(again) if now >= again) {
            self.reading = Reading::Asked(table.load(BOOKMARK_KEY));
        }
        if let Some(pending) = &mut self.pending {
            let is_back = |guest: &Guest| guest.id.is_some() && pending.find(guest.id).is_some();
            if pending.resumed.is_none() && is_young && table.guests.values().any(is_back) {
                (pending.resumed, self.round) = (Some(now), Some(pending.stored.round.clone()));
            }
            self.shares = pending.hand_back(table);
            // A share is kept for as long as a seat with no connection.
            if !pending.stored.has_people() || now.since(self.since) > KEEP_TICKS {
                (self.pending, self.rewrite) = (None, Some(now));
            } else if !self.shares.is_empty() {
                self.rewrite.get_or_insert(now.after(SAVE_TICKS));
            }
        }
        if self.rewrite.take_if(|due| now >= *due).is_some() {
            self.write(table);
        }
    }

    /// The round, once, if one of its people is back within 5 s of the game's opening. After that
    /// the round belongs to those who have been playing it.
    pub fn poll_round(&mut self) -> Option<R> {
        self.round.take()
    }

    /// The share of someone who has come back in this tick, perhaps to a later round. Check that
    /// their place is still one to stand on. Bots have theirs only if the round has gone on.
    pub fn poll_share(&mut self) -> Option<(SeatId, S)> {
        self.shares.pop()
    }

    /// Whether the round has just gone on and some of its people are not back, so that it would be
    /// unfair to decide it. That lasts at most 5 s.
    pub fn is_waiting(&self, now: Tick) -> bool {
        let resumed = self.pending.as_ref().and_then(|pending| pending.resumed);
        resumed.is_some_and(|resumed| now.since(resumed) < WAIT_TICKS)
    }

    fn is_young(&self, now: Tick) -> bool {
        now.since(self.since) < WAIT_TICKS
    }

    /// Saves the round, with a share for each bot and for each person who has an id. Call it in
    /// [`Game::suspend`].
    pub fn place<G: Game>(
        &mut self,
        table: &mut Table<G>,
        round: R,
        share: impl Fn(SeatId, &G::Body) -> S,
    ) {
        // A round that has yet to go on is worth more than a few seconds of a new one.
        let has_waited = (self.pending.as_ref()).is_some_and(|it| it.resumed.is_none());
        if self.is_young(table.tick) && (has_waited || self.reading != Reading::Done) {
            return;
        }
        // A seat that a player has abandoned must not stand in for the one that they hold.
        let mut present = Vec::from_iter(&table.players);
        present.sort_by_key(|(_, player)| player.away);
        let present = present.into_iter().filter_map(|(seat, player)| {
            let guest = table.guests.get(seat)?;
            (guest.bot || guest.id.is_some()).then(|| Mark {
                player: guest.id,
                origin: player.body.rig().origin,
                yaw: player.body.rig().yaw,
                share: share(*seat, &player.body),
            })
        });
        let absent = (self.pending.take().into_iter())
            .flat_map(|pending| pending.stored.players)
            .filter(|mark| mark.player.is_some());
        let stored = Stored {
            round,
            players: present.chain(absent).take(MOST_PLAYERS).collect(),
        };
        if stored.has_people() {
            self.pending = Some(Pending::of(stored));
            self.write(table);
        }
    }

    /// Stores who is still to come, or deletes the bookmark if nobody is.
    fn write<G: Game>(&mut self, table: &mut Table<G>) {
        let batch = match &self.pending {
            Some(pending) => self.document.write(&pending.stored),
            None => Ok(self.document.delete()),
        };
        match batch {
            Ok(batch) => self.saving.push(table.save(batch)),
            Err(error) => complain::<G>(&format!("cannot be written as JSON: {error}")),
        }
    }
}

impl<R, S> Stored<R, S> {
    fn has_people(&self) -> bool {
        self.players.iter().any(|mark| mark.player.is_some())
    }
}

impl<R, S> Pending<R, S> {
    const fn of(stored: Stored<R, S>) -> Self {
        Self {
            stored,
            resumed: None,
            served: Vec::new(),
        }
    }

    fn find(&self, player: Option<PlayerId>) -> Option<usize> {
        (self.stored.players.iter()).position(|mark| mark.player == player)
    }

    fn hand_back<G: Game>(&mut self, table: &mut Table<G>) -> Vec<(SeatId, S)> {
        let guests = &table.guests;
        (self.served).retain(|(seat, id)| guests.get(seat).is_some_and(|guest| guest.id == *id));
        let mut shares = Vec::new();
        for (seat, player) in &mut table.players {
            if let Some(guest) = guests.get(seat)
                && (guest.id.is_some() || guest.bot && self.resumed.is_some())
                && !self.served.contains(&(*seat, guest.id))
                && let Some(index) = self.find(guest.id)
            {
                let mark = self.stored.players.remove(index);
                player.body.rig_mut().place(mark.origin, mark.yaw);
                shares.push((*seat, mark.share));
                self.served.push((*seat, guest.id));
            }
        }
        shares
    }
}

fn complain<G: Game>(how: &str) {
    log::warn!("the bookmark of a round of {} {how}", G::INFO.title);
}
