//! Whom the bots leave alone: a newcomer who is still finding the controls, and anyone away.

use crate::Arena;
use parlor_play::Table;
use parlor_protocol::{SeatId, TICK_RATE, Tick};
use std::collections::BTreeMap;

/// Ticks that a newcomer who does not fire is spared for: time to read the hint and look around.
const TRUCE_TICKS: u32 = 15 * TICK_RATE;

/// When each newcomer's truce ends.
#[derive(Debug, Default)]
pub(crate) struct Truces(BTreeMap<SeatId, Tick>);

impl Truces {
    pub(crate) fn grant(&mut self, seat: SeatId, now: Tick) {
        self.0.insert(seat, now.after(TRUCE_TICKS));
    }

    pub(crate) fn end(&mut self, seat: SeatId) {
        self.0.remove(&seat);
    }

    /// Marks the fighters who are spared now.
    pub(crate) fn advance(&mut self, table: &mut Table<Arena>) {
        self.0.retain(|_, ends| table.tick < *ends);
        for (seat, player) in &mut table.players {
            player.body.spared = player.away || self.0.contains_key(seat);
        }
    }
}
