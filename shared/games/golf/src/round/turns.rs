//! Whose turn it is.

use super::{Event, Mode, State};
use crate::Golf;
use parlor_play::Table;
use parlor_protocol::{SeatId, TICK_RATE, Tick};
use std::collections::{BTreeMap, BTreeSet};

/// Ticks after which a player who keeps others waiting is passed over, until they stir.
pub(crate) const SHOT_CLOCK: u32 = 90 * TICK_RATE;

#[derive(Default)]
pub(crate) struct Turns {
    /// When each player's last turn ended.
    ended: BTreeMap<SeatId, Tick>,
    /// Ticks for which each has been up while others waited.
    clocks: BTreeMap<SeatId, u32>,
    dozing: BTreeSet<SeatId>,
}

impl Turns {
    pub(crate) fn wake(&mut self, seat: SeatId) {
        if self.dozing.remove(&seat) {
            self.clocks.remove(&seat);
        }
    }

    pub(super) fn is_dozing(&self, seat: SeatId) -> bool {
        self.dozing.contains(&seat)
    }

    pub(super) fn end(&mut self, seat: SeatId, tick: Tick, state: &mut State) {
        self.forget(seat, state);
        self.ended.insert(seat, tick);
    }

    pub(super) fn forget(&mut self, seat: SeatId, state: &mut State) {
        state.turn.take_if(|turn| *turn == seat);
        self.ended.remove(&seat);
        self.clocks.remove(&seat);
        self.dozing.remove(&seat);
    }

    /// The turn goes to whoever has finished the fewest holes, and of those to whoever has waited
    /// longest. It stays with them until their ball has stopped, unless they go away.
    pub(super) fn advance(&mut self, table: &mut Table<Golf>) {
        self.run_clocks(table);
        let (state, players) = (&mut table.level.state, &mut table.players);
        let (holes, is_on) = (state.holes, state.next.is_none());
        let ready = players
            .iter()
            .filter(|(_, player)| !player.away && player.body.ball.hole < holes);
        let first = ready.min_by_key(|(seat, player)| {
            (
                self.is_dozing(**seat),
                player.body.ball.hole,
                self.ended.get(seat),
            )
        });
        let keeps = |seat: &SeatId| {
            let rolls = players[seat].body.ball.stroke.is_some();
            let nobody_waits = first.is_some_and(|(first, _)| self.is_dozing(*first));
            rolls || !players[seat].away && (!self.is_dozing(*seat) || nobody_waits)
        };
        let turn = state.turn.filter(keeps).or(first.map(|(seat, _)| *seat));
        state.turn = turn.filter(|_| is_on && state.mode() == Mode::Turns);
        for (seat, player) in players {
            let together = is_on && state.mode() == Mode::Together && player.body.ball.hole < holes;
            player.body.up = together || state.turn == Some(*seat);
        }
    }

    fn run_clocks(&mut self, table: &mut Table<Golf>) {
        let players = &table.players;
        let waits = players
            .values()
            .any(|player| !player.away && !player.body.up);
        let mut skipped = Vec::new();
        for (seat, player) in players {
            if waits && player.body.up && player.body.ball.stroke.is_none() {
                let clock = self.clocks.entry(*seat).or_default();
                *clock += 1;
                if *clock > SHOT_CLOCK && self.dozing.insert(*seat) {
                    skipped.extend(table.level.state.turn);
                }
            }
        }
        for seat in skipped {
            table.announce(&Event::Skipped(seat));
        }
    }
}
