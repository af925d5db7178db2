//! What is saved: the round in play, with everyone's card, and the best rounds so far.

use crate::Golf;
use crate::ball::RADIUS;
use crate::course::MOST_HOLES;
use crate::golfer::Golfer;
use crate::level::Level;
use crate::round::Format;
use glam::Vec3;
use parlor_play::{Answer, Document, Guest, Table, Ticket, Unreadable};
use parlor_protocol::{Name, PlayerId, RegionKey, SeatId, TICK_RATE, Tick, encode};
use serde::{Deserialize, Serialize};

/// [`Notices`].
pub(crate) const REGION: RegionKey = 1;
pub(crate) const KEY: &str = "book";
const VERSION: u64 = 1;
/// Best rounds for each course and length.
const PLACES: usize = 8;
/// Best rounds in all. Those of the course that was played longest ago go first.
const MOST_BEST: usize = 400;
/// Cards of players who have left. The oldest is dropped.
const MOST_ABSENT: usize = 64;
/// Ticks after which storage that has failed is tried again.
const RETRY: u32 = 10 * TICK_RATE;

/// A player's card, and where their ball lies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// A bot has none, and takes any bot's card.
    player: Option<PlayerId>,
    finished: u8,
    scores: [u8; MOST_HOLES],
    lie: Vec3,
    /// Whether its owner has left since the book was read, as against not having come back yet.
    #[serde(skip)]
    has_left: bool,
}

impl Progress {
    /// Nothing for someone who has not begun, or cannot be known again. A stroke that still rolls
    /// is left out.
    pub(crate) fn of(guest: &Guest, golfer: &Golfer) -> Option<Self> {
        let mut scores = golfer.scores;
        if let Some(score) = scores.get_mut(usize::from(golfer.ball.hole)) {
            *score = score.saturating_sub(golfer.ball.stroke.is_some().into());
        }
        (scores[0] > 0 && (guest.bot || guest.id.is_some())).then_some(Self {
            player: guest.id,
            finished: golfer.ball.hole,
            scores,
            lie: golfer.ball.lie,
            has_left: true,
        })
    }

    /// The course may have been changed since. A ball with no green beneath it goes to the tee.
    pub(crate) fn restore(self, level: &Level, golfer: &mut Golfer) {
        let index = self.finished.min(level.state.holes);
        golfer.scores = self.scores.map(|score| score.min(level.options.limit + 1));
        golfer
            .scores
            .iter_mut()
            .skip(level.state.holes.into())
            .for_each(|score| *score = 0);
        golfer.tee_up(level, index);
        let floor = level.hole(index).collider.floor_beneath(self.lie);
        let lies_well = floor.is_some_and(|(height, facet)| {
            facet.surface.is_in_bounds() && (0.9..1.5).contains(&((self.lie.y - height) / RADIUS))
        });
        if lies_well {
            golfer.ball.lay(index, self.lie);
        }
    }
}

/// One player's best round on a course.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Best {
    course: String,
    holes: u8,
    strokes: u32,
    name: Name,
    player: Option<PlayerId>,
}

/// What is saved, as JSON.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// While a round is in play.
    format: Option<Format>,
    cards: Vec<Progress>,
    best: Vec<Best>,
}

/// What players are sent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Notices {
    /// Of the course and length that are being played, best first.
    pub(crate) best: Vec<(Name, u32)>,
    /// Whether what is played now is not being saved.
    pub(crate) unsaved: bool,
}

/// What is known of the saved book. Nothing is written over it until it has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shelf {
    /// For the first time, or again.
    Asked(Ticket, bool),
    Unread,
    Read,
    /// It is a later version's, and must be left as it is.
    Foreign,
}

pub(crate) struct Book {
    shelf: Shelf,
    absent: Vec<Progress>,
    best: Vec<Best>,
    /// Whether there is something new to save.
    unsaved: bool,
    /// Whether there is something new to show.
    unshown: bool,
    /// When storage last failed, unless it has worked since.
    failed: Option<Tick>,
    document: Document,
}

impl Book {
    pub(crate) fn open(table: &mut Table<Golf>) -> Self {
        Self {
            shelf: Shelf::Asked(table.load(KEY), true),
            absent: Vec::new(),
            best: Vec::new(),
            unsaved: false,
            unshown: false,
            failed: None,
            document: Document::new(KEY, VERSION),
        }
    }

    pub(crate) const fn is_opening(&self) -> bool {
        matches!(self.shelf, Shelf::Asked(_, true))
    }

    pub(crate) const fn has_cards(&self) -> bool {
        !self.absent.is_empty()
    }

    /// Whether someone with holes to play has yet to come back after a restart.
    pub(crate) fn awaits_anyone(&self, holes: u8) -> bool {
        let is_due = |card: &Progress| card.player.is_some() && card.finished < holes;
        self.absent
            .iter()
            .any(|card| is_due(card) && !card.has_left)
    }

    /// Takes the card that a player left.
    pub(crate) fn claim(&mut self, guest: &Guest) -> Option<Progress> {
        let index = self
            .absent
            .iter()
            .position(|card| card.player == guest.id && guest.bot == guest.id.is_none())?;
        Some(self.absent.remove(index))
    }

    pub(crate) fn shelve(&mut self, card: Option<Progress>) {
        self.absent.extend(card);
        self.absent
            .drain(..self.absent.len().saturating_sub(MOST_ABSENT));
    }

    pub(crate) const fn touch(&mut self) {
        self.unsaved = true;
    }

    pub(crate) fn clear_round(&mut self) {
        self.absent.clear();
        self.touch();
    }

    /// Enters a round that a person has finished.
    pub(crate) fn record(
        &mut self,
        table: &Table<Golf>,
        format: &Format,
        seat: SeatId,
        strokes: u32,
    ) {
        if let Some(guest) = table.guests.get(&seat).filter(|guest| !guest.bot) {
            self.add(Best {
                course: format.course.clone(),
                holes: table.level.state.holes,
                strokes,
                name: guest.name.clone(),
                player: guest.id,
            });
        }
    }

    fn add(&mut self, new: Best) {
        let is_rival = |old: &Best| (&old.course, old.holes) == (&new.course, new.holes);
        let is_theirs =
            |old: &Best| old.player == new.player && (new.player.is_some() || old.name == new.name);
        let mut rivals = Vec::from_iter(self.best.extract_if(.., |old| is_rival(old)));
        rivals.retain(|old| !is_theirs(old) || old.strokes <= new.strokes);
        if !rivals.iter().any(is_theirs) {
            rivals.push(new);
        }
        rivals.sort_by_key(|best| best.strokes);
        self.best.splice(..0, rivals.into_iter().take(PLACES));
        self.best.truncate(MOST_BEST);
        self.unshown = true;
    }

    /// Returns the format of a saved round, if there is one and the present one is `untouched`.
    pub(crate) fn answer(
        &mut self,
        table: &Table<Golf>,
        ticket: Ticket,
        answer: Answer,
        untouched: bool,
    ) -> Option<Format> {
        self.unshown |= self.failed.take().is_some();
        match answer {
            Answer::Loaded(bytes) => {
                self.shelf = Shelf::Read;
                let stored = self.read(bytes?)?;
                let played = std::mem::replace(&mut self.best, stored.best);
                played.into_iter().for_each(|best| self.add(best));
                self.unshown = true;
                let format = stored.format.filter(|_| untouched)?;
                stored
                    .cards
                    .into_iter()
                    .for_each(|card| self.shelve(Some(card)));
                return Some(format);
            }
            Answer::Failed(reason) => {
                log::warn!("golf's storage failed, and is tried again: {reason}");
                match self.shelf {
                    Shelf::Asked(asked, _) if asked == ticket => self.shelf = Shelf::Unread,
                    _ => self.touch(),
                }
                (self.failed, self.unshown) = (Some(table.tick), true);
            }
            Answer::Saved => self.document.handle_saved(),
            _ => {}
        }
        None
    }

    fn read(&mut self, bytes: Vec<u8>) -> Option<Stored> {
        match self.document.read(bytes) {
            Ok(stored) => return Some(stored),
            Err(Unreadable::Newer(version)) => {
                log::warn!(
                    "golf's book is of version {version}, so it is left alone and nothing is saved"
                );
                (self.shelf, self.unshown) = (Shelf::Foreign, true);
            }
            Err(Unreadable::Damaged(copy)) => {
                log::warn!("golf's book is damaged. A copy is kept as {copy}");
            }
        }
        None
    }

    /// Saves and shows what has changed.
    pub(crate) fn flush(&mut self, table: &mut Table<Golf>, format: &Format) {
        if std::mem::take(&mut self.unshown) {
            self.show(table, format);
        }
        let is_due =
            self.failed.is_none_or(|at| table.tick.since(at) >= RETRY) || table.players.is_empty();
        match self.shelf {
            Shelf::Unread if is_due => self.shelf = Shelf::Asked(table.load(KEY), false),
            Shelf::Read if is_due && std::mem::take(&mut self.unsaved) => self.save(table, format),
            _ => {}
        }
    }

    fn save(&self, table: &mut Table<Golf>, format: &Format) {
        let is_on = table.level.is_ready() && table.level.state.next.is_none();
        let present = table.players.iter().filter(|_| is_on);
        let present = present
            .filter_map(|(seat, player)| Progress::of(table.guests.get(seat)?, &player.body));
        let cards = Vec::from_iter(self.absent.iter().cloned().chain(present));
        let stored = Stored {
            format: (!cards.is_empty()).then(|| format.clone()),
            cards,
            best: self.best.clone(),
        };
        let batch = self.document.write(&stored);
        table.save(batch.expect("names and numbers are valid JSON"));
    }

    pub(crate) fn show(&self, table: &mut Table<Golf>, format: &Format) {
        let is_shown =
            |best: &&Best| best.course == format.course && best.holes == table.level.state.holes;
        let best = self.best.iter().filter(is_shown);
        let notices = Notices {
            best: (best
                .take(PLACES)
                .map(|best| (best.name.clone(), best.strokes)))
            .collect(),
            unsaved: self.failed.is_some() || self.shelf == Shelf::Foreign,
        };
        let shown = table.regions.put(REGION, encode(&notices));
        shown.expect("eight names fit in a region");
    }
}
