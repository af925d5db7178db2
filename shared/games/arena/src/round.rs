//! Rounds: warm-up, the fight, a winner, and coming back in.

use crate::Arena;
use crate::level::Spawn;
use parlor_play::{Player, Table};
use parlor_protocol::codec::{Maybe, Whole};
use parlor_protocol::{SeatId, TICK_RATE, Tick, record};
use serde::{Deserialize, Serialize};

/// Ticks that a player with no hearts is out for.
pub(crate) const OUT_TICKS: u32 = 10 * TICK_RATE;
/// Ticks from a round's end to the next one's start, for which the banner shows.
pub(crate) const BANNER_TICKS: u32 = 4 * TICK_RATE;
/// Ticks into a round at which sudden death begins. In a crowd someone is always coming back, so
/// without it one player would never be left standing alone.
const SUDDEN_DEATH_TICKS: u32 = 60 * TICK_RATE;

/// What everyone in the arena is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// A bolt took a heart.
    Hit {
        /// Whose heart.
        victim: SeatId,
        /// Whose bolt.
        shooter: SeatId,
    },
    /// The round is over. It has no winner if the last two fell together.
    Decided(Option<SeatId>),
}

record! {
    /// The state of play.
    pub(crate) struct Round = 12 {
        /// Rounds that have been decided.
        public played: u32 as Whole,
        /// Whether two or more are playing. Otherwise it is warm-up.
        public contested: bool as Whole,
        /// When this round began. It wraps, for one that began on another server.
        public began: Tick as Whole,
        /// When the next round starts, once this one is decided.
        public next: Option<Tick> as Maybe<Whole>,
    }
}

impl Round {
    pub(crate) fn is_decided(&self) -> bool {
        self.next.is_some()
    }

    /// Ticks since it began, or 0 for a time before that.
    pub(crate) fn age(&self, now: Tick) -> u32 {
        let ticks = now.0.wrapping_sub(self.began.0).cast_signed();
        ticks.try_into().unwrap_or(0)
    }

    /// Whether those who are out, or come in, have lost this round for good.
    pub(crate) fn is_sudden_death(&self, now: Tick) -> bool {
        self.contested && self.age(now) >= SUDDEN_DEATH_TICKS
    }

    /// A round that `is_waiting` for its players to come back is not judged.
    pub(crate) fn advance(&mut self, table: &mut Table<Arena>, is_waiting: bool) {
        let now = table.tick;
        for Player { body, .. } in table.players.values_mut() {
            body.grace = body.grace.saturating_sub(1);
            body.fallen = self.is_sudden_death(now) && !body.is_contender();
        }
        match self.next {
            Some(next) if now < next => {}
            Some(_) => {
                self.begin(table);
                respawn(table, |_| true);
            }
            None => {
                if !is_waiting {
                    self.judge(table);
                }
                if !self.is_decided() {
                    respawn(table, |returns| {
                        returns.is_some_and(|returns| returns <= now)
                    });
                }
            }
        }
    }

    fn begin(&mut self, table: &mut Table<Arena>) {
        (self.began, self.next) = (table.tick, None);
        for Player { body, .. } in table.players.values_mut() {
            body.heal();
            body.fallen = false;
        }
    }

    fn judge(&mut self, table: &mut Table<Arena>) {
        let present = table.players.values().filter(|player| !player.away);
        let was_contested = std::mem::replace(&mut self.contested, present.count() >= 2);
        if !self.contested {
            return;
        }
        if !was_contested {
            // What happened in warm-up does not count.
            return self.begin(table);
        }
        let players = table.players.iter_mut();
        let mut standing = players.filter(|(_, player)| !player.away && player.body.is_contender());
        if let (last, None) = (standing.next(), standing.next()) {
            let winner = last.map(|(seat, player)| {
                player.body.points = player.body.points.saturating_add(1);
                *seat
            });
            self.played = self.played.saturating_add(1);
            self.next = Some(table.tick.after(BANNER_TICKS));
            table.announce(&Event::Decided(winner));
        }
    }
}

/// Brings in the players for whose time of return `is_due` holds.
fn respawn(table: &mut Table<Arena>, is_due: impl Fn(Option<Tick>) -> bool) {
    let due = table
        .players
        .iter()
        .filter(|(_, player)| is_due(player.body.returns));
    for seat in due.map(|(seat, _)| *seat).collect::<Vec<_>>() {
        let spawn = free_spawn(table, seat);
        if let Some(player) = table.players.get_mut(&seat) {
            player.body.spawn(spawn);
        }
    }
}

/// A spawn point that is far from everyone else who stands, with some luck in it.
pub(crate) fn free_spawn(table: &mut Table<Arena>, seat: SeatId) -> Spawn {
    let score = |spawn: &Spawn| {
        let others = table.players.iter().filter(|(other, _)| **other != seat);
        let distances = others
            .filter(|(_, player)| player.body.is_standing())
            .map(|(_, player)| player.body.rig.origin.minus(spawn.0).length());
        let nearest = distances.fold(12.0, f32::min);
        (nearest * table.random.between(0.8, 1.0), *spawn)
    };
    let scored = table.level.spawns.iter().map(score);
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, spawn)| spawn).unwrap_or_default()
}
