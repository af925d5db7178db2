//! A round: strokes are checked and rolled, holes are scored, and the cards are kept.

mod starter;
mod turns;

pub(crate) use starter::{SIGN_RADIUS, Sign};
#[cfg(test)]
pub(crate) use turns::SHOT_CLOCK;

use crate::Golf;
use crate::ball::{Outcome, Roll, STEP_RATE, steps_at};
use crate::book::{self, Book, Progress};
use crate::golfer::{Command, Golfer};
use crate::level::{COURSE_REGION, Level};
use glam::Vec3;
use parlor_play::{Answer, Guest, Player, Table, Ticket};
use parlor_protocol::codec::{Maybe, Whole};
use parlor_protocol::{SeatId, TICK_RATE, Tick, record};
use parlor_space::Place;
use serde::{Deserialize, Serialize};
use starter::Starter;
use std::collections::BTreeMap;
use turns::Turns;

/// Steps by which a stroke can be before the room's time, and after it. A client shows the room a
/// little in the past, and its command then takes a while to come.
const LEEWAY: [u64; 2] = [2 * STEP_RATE as u64, STEP_RATE as u64 / 2];
/// Ticks from the end of a round to the next.
pub(crate) const INTERVAL: u32 = 30 * TICK_RATE;
/// Ticks for which those who have finished wait for those who are away.
const GRACE: u32 = 60 * TICK_RATE;

/// Who may play when.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    Turns,
    Together,
    Practice,
}

impl Mode {
    const ALL: [Self; 3] = [Self::Turns, Self::Together, Self::Practice];
}

/// What is being played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Format {
    /// One of the host's, or nothing for the island.
    pub(crate) course: String,
    pub(crate) holes: u8,
    pub(crate) mode: Mode,
}

record! {
    /// The round, as everyone sees it.
    pub(crate) struct State = 9 {
        /// The course's.
        public stamp: u32 as Whole,
        /// How many are played. It is 0 while the round is being set up.
        public holes: u8 as Whole,
        public mode: u8 as Whole,
        /// Whether no stroke has counted yet, so that the format can still be changed.
        public fresh: bool as Whole,
        /// Whether the host has courses of their own.
        public choice: bool as Whole,
        public turn: Option<SeatId> as Maybe<Whole>,
        /// When the next round begins, if this one is over.
        public next: Option<Tick> as Maybe<Whole>,
    }
}

impl State {
    pub(crate) fn mode(&self) -> Mode {
        Mode::ALL[usize::from(self.mode) % Mode::ALL.len()]
    }
}

/// What everyone is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// A player holed out, on the hole of this index, in this many.
    Holed(SeatId, u8, u8),
    /// They reached the stroke limit.
    PickedUp(SeatId),
    /// Their ball left the course, perhaps into water.
    Lost(SeatId, bool),
    /// They let their turn go by.
    Skipped(SeatId),
}

pub(crate) struct Round {
    pub(crate) turns: Turns,
    starter: Starter,
    book: Book,
    /// By player, and by whether the ball counts.
    rolls: BTreeMap<(SeatId, bool), Roll>,
    /// Since when only absent players have had holes to play.
    waiting: Option<Tick>,
}

impl Round {
    pub(crate) fn open(table: &mut Table<Golf>) -> Self {
        Self {
            turns: Turns::default(),
            starter: Starter::open(table),
            book: Book::open(table),
            rolls: BTreeMap::new(),
            waiting: None,
        }
    }

    pub(crate) fn enter(&mut self, table: &mut Table<Golf>, seat: SeatId) -> Golfer {
        let mut golfer = Golfer::default();
        self.recall_card(table, seat);
        self.seat(&table.level, seat, table.guests.get(&seat), &mut golfer);
        golfer
    }

    /// Shelves a newcomer's card, if a seat that is still kept for them has it, as after a crash.
    fn recall_card(&mut self, table: &mut Table<Golf>, seat: SeatId) -> Option<()> {
        let guest = table.guests.get(&seat).filter(|guest| guest.id.is_some())?;
        let (old, player) = table.players.iter_mut().find(|(old, player)| {
            let is_theirs = table.guests.get(old).is_some_and(|old| old.id == guest.id);
            is_theirs && player.away && player.body.ball.stroke.is_none()
        })?;
        self.book.shelve(Some(Progress::of(guest, &player.body)?));
        (player.body.scores, player.body.up) = Default::default();
        player.body.tee_up(&table.level, 0);
        self.turns.forget(*old, &mut table.level.state);
        Some(())
    }

    /// Gives a player the card that they left, or a new one, and stands them by their hole.
    fn seat(&mut self, level: &Level, seat: SeatId, guest: Option<&Guest>, golfer: &mut Golfer) {
        (golfer.scores, golfer.up) = (Default::default(), false);
        golfer.tee_up(level, 0);
        let kept = guest
            .filter(|_| level.is_ready())
            .and_then(|guest| self.book.claim(guest));
        if let Some(progress) = kept {
            progress.restore(level, golfer);
        }
        let (hole, slot) = (level.hole(golfer.spare.hole), f32::from(seat.0 % 8));
        let aside = (slot / 2.0 + 0.5).floor()
            * if seat.0.is_multiple_of(2) {
                0.75
            } else {
                -0.75
            };
        let spot = hole.place((hole.tee + Vec3::X * aside).with_z(hole.bounds.maxs.z + 0.9));
        let rise = level.floor(spot) - spot.minus(Place::ORIGIN).y;
        (golfer.rig).place(spot + Vec3::Y * rise, hole.bearing(hole.tee));
    }

    pub(crate) fn leave(&mut self, table: &mut Table<Golf>, seat: SeatId, mut golfer: Golfer) {
        self.rolls.remove(&(seat, false));
        // Leaving takes no stroke back.
        if let Some(mut roll) = self.rolls.remove(&(seat, true)) {
            roll.finish(table.level.hole(golfer.ball.hole));
            self.score(table, seat, &mut golfer, &roll);
        }
        self.turns.forget(seat, &mut table.level.state);
        if table.level.is_ready() && table.level.state.next.is_none() {
            let guest = table.guests.get(&seat);
            self.book
                .shelve(guest.and_then(|guest| Progress::of(guest, &golfer)));
        }
        if table.players.is_empty() && table.level.state.next.is_some() {
            self.book.clear_round();
        }
        self.book.flush(table, &self.starter.format);
    }

    pub(crate) fn obey(
        &mut self,
        table: &mut Table<Golf>,
        seat: SeatId,
        command: &Command,
    ) -> Result<(), &'static str> {
        let golfer = &mut table
            .players
            .get_mut(&seat)
            .ok_or("You are not playing.")?
            .body;
        let Command::Strike {
            counted, stroke, ..
        } = *command
        else {
            return golfer.obey(&table.level, command);
        };
        let now = steps_at(table.tick);
        if !(now.saturating_sub(LEEWAY[0])..=now + LEEWAY[1]).contains(&stroke.time()) {
            return Err("That stroke took too long to get here. It does not count.");
        }
        golfer.obey(&table.level, command)?;
        self.rolls
            .insert((seat, counted), golfer.ball(counted).roll(stroke));
        table.level.state.fresh &= !counted;
        Ok(())
    }

    pub(crate) fn answer(&mut self, table: &mut Table<Golf>, ticket: Ticket, answer: Answer) {
        match answer {
            Answer::Done(bytes) => self.starter.answer(table, ticket, bytes),
            Answer::Failed(_) if self.starter.awaits(ticket) => {
                self.starter.answer(table, ticket, Vec::new());
            }
            answer => {
                let untouched = table.level.state.fresh || !table.level.is_ready();
                if let Some(format) = self.book.answer(table, ticket, answer, untouched) {
                    self.starter.adopt(table, format);
                }
            }
        }
    }

    pub(crate) fn tick(&mut self, table: &mut Table<Golf>) {
        for seat in table.players.keys().chain(table.watchers.keys()) {
            table.regions.subscribe(*seat, COURSE_REGION);
            table.regions.subscribe(*seat, book::REGION);
        }
        if table.level.state.holes == 0 {
            let State { fresh, stamp, .. } = table.level.state;
            if self.book.is_opening() || !self.starter.set_up(table) {
                return table
                    .players
                    .values_mut()
                    .for_each(|player| player.body.up = false);
            }
            self.begin(table, fresh && stamp == table.level.stamp);
        }
        self.roll(table);
        self.turns.advance(table);
        let is_changed = self.starter.watch_signs(table);
        match table.level.state.next {
            _ if is_changed => self.book.clear_round(),
            Some(next) if table.tick >= next => {
                self.book.clear_round();
                self.begin(table, false);
            }
            Some(_) => {}
            None => self.conclude(table),
        }
        self.book.flush(table, &self.starter.format);
    }

    /// Seats everyone afresh. Those who are choosing at the signs can `stay` where they stand.
    fn begin(&mut self, table: &mut Table<Golf>, stay: bool) {
        (self.rolls, self.turns, self.waiting) = Default::default();
        let state = &mut table.level.state;
        (state.turn, state.next, state.fresh) = (None, None, !self.book.has_cards());
        for (seat, player) in &mut table.players {
            let rig = player.body.rig;
            self.seat(
                &table.level,
                *seat,
                table.guests.get(seat),
                &mut player.body,
            );
            let by_the_signs = rig.origin.minus(table.level.forecourt(0.0, 2.0)).length() < 5.0;
            if (stay || rig.origin == player.body.rig.origin) && by_the_signs {
                player.body.rig = rig;
            }
        }
        self.book.show(table, &self.starter.format);
    }

    fn roll(&mut self, table: &mut Table<Golf>) {
        for ((seat, counted), mut roll) in std::mem::take(&mut self.rolls) {
            let Some(mut golfer) = table.players.get(&seat).map(|player| player.body.clone())
            else {
                continue;
            };
            let (level, ball) = (&table.level, *golfer.ball(counted));
            // A practice ball is taken off when its owner moves on.
            if ball.stroke.is_none() {
                continue;
            }
            roll.run_to(level.hole(ball.hole), steps_at(table.tick), &mut |_| {});
            match roll.outcome {
                None => drop(self.rolls.insert((seat, counted), roll)),
                Some(_) if counted => self.score(table, seat, &mut golfer, &roll),
                Some(Outcome::Rest) => golfer.spare.lay(ball.hole, roll.position),
                Some(Outcome::Holed) => {
                    let moves_on = level.state.mode() == Mode::Practice;
                    let next = (ball.hole + u8::from(moves_on)) % level.course().holes.len() as u8;
                    golfer.spare.lay(next, level.hole(next).tee);
                }
                Some(_) => golfer.spare.lay(ball.hole, ball.lie),
            }
            table
                .players
                .entry(seat)
                .and_modify(|player| player.body = golfer);
        }
    }

    /// Ends a turn whose ball has stopped.
    fn score(&mut self, table: &mut Table<Golf>, seat: SeatId, golfer: &mut Golfer, roll: &Roll) {
        let (ball, limit) = (golfer.ball, table.level.options.limit);
        let score = &mut golfer.scores[usize::from(ball.hole)];
        let holed = roll.outcome == Some(Outcome::Holed);
        match roll.outcome {
            Some(Outcome::Holed) => table.announce(&Event::Holed(seat, ball.hole, *score)),
            Some(Outcome::Rest) => golfer.ball.lay(ball.hole, roll.position),
            outcome => {
                *score += 1;
                golfer.ball.lay(ball.hole, ball.lie);
                table.announce(&Event::Lost(seat, outcome == Some(Outcome::Splash)));
            }
        }
        if !holed && *score >= limit {
            *score = limit + 1;
            table.announce(&Event::PickedUp(seat));
        }
        if holed || *score > limit {
            golfer.tee_up(&table.level, ball.hole + 1);
        }
        if golfer.ball.hole == table.level.state.holes {
            self.book
                .record(table, &self.starter.format, seat, golfer.total());
        }
        self.turns.end(seat, table.tick, &mut table.level.state);
        self.book.touch();
    }

    /// Ends the round when all have finished, or when those who have not have been gone too long.
    fn conclude(&mut self, table: &mut Table<Golf>) {
        let holes = table.level.state.holes;
        let playing = || {
            table
                .players
                .iter()
                .filter(|(_, player)| player.body.ball.hole < holes)
        };
        let is_absent = |(seat, player): (&SeatId, &Player<Golfer>)| {
            (player.away || self.turns.is_dozing(*seat)) && player.body.ball.stroke.is_none()
        };
        let left = playing().count();
        if left == table.players.len() || !playing().all(is_absent) {
            return self.waiting = None;
        }
        let all_are_in = left == 0 && !self.book.awaits_anyone(holes);
        if all_are_in || table.tick.since(*self.waiting.get_or_insert(table.tick)) > GRACE {
            table.level.state.next = Some(table.tick.after(INTERVAL));
            self.book.clear_round();
        }
    }
}
