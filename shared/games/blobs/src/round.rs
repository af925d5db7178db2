//! Timed rounds: the clock, the winner, the pause, and the size of the field.

use crate::Blobs;
use crate::level::Level;
use crate::standings::ranking;
use parlor_play::Table;
use parlor_protocol::codec::{Maybe, Whole};
use parlor_protocol::{SeatId, TICK_RATE, Tick, record};

/// Ticks between rounds, in which nothing is eaten and the hall of fame shows.
pub(crate) const PAUSE_TICKS: u32 = 8 * TICK_RATE;

record! {
    /// The state of play.
    pub(crate) struct Round = 10 {
        /// From 1.
        public number: u32 as Whole,
        /// When it ends, or once it is over, when the next begins.
        public ends: Tick as Whole,
        /// Whether it has been decided.
        public over: bool as Whole,
        /// Who was heaviest then, unless everyone was away or eaten, or they have left since.
        public winner: Option<SeatId> as Maybe<Whole>,
        /// Tiles from the middle of the field to its walls.
        public reach: u8 as Whole,
    }
}

impl Round {
    pub(crate) fn first(table: &mut Table<Blobs>) -> Self {
        let mut round = Self::default();
        round.begin_next(table);
        round
    }

    pub(crate) fn begin_next(&mut self, table: &mut Table<Blobs>) {
        *self = Self {
            number: self.number.saturating_add(1),
            ends: table.tick.after(table.level.round_ticks),
            ..Self::default()
        };
        self.make_room(table.players.len(), table);
    }

    /// Widens the field for a crowd. It narrows only between rounds, when everyone is moved.
    pub(crate) fn make_room(&mut self, players: usize, table: &mut Table<Blobs>) {
        self.widen(Level::reach_for(players), table);
    }

    pub(crate) fn widen(&mut self, reach: u8, table: &mut Table<Blobs>) {
        self.reach = self.reach.max(reach);
        table.level.set_reach(self.reach);
    }

    pub(crate) fn decide(&mut self, table: &Table<Blobs>) {
        let first = ranking(table).first().copied();
        let able = first.filter(|rung| rung.mass > 0 && !table.players[&rung.seat].away);
        self.winner = able.map(|rung| rung.seat);
        (self.over, self.ends) = (true, table.tick.after(PAUSE_TICKS));
    }

    /// The next player in this seat has won nothing.
    pub(crate) fn forget(&mut self, seat: SeatId) {
        self.winner.take_if(|winner| *winner == seat);
    }
}
