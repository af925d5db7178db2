//! The leaderboard: one small record for everyone, since a client holds only the blobs near it.

use crate::Blobs;
use crate::blob::Each;
use parlor_play::Table;
use parlor_protocol::codec::Whole;
use parlor_protocol::{SeatId, TICK_RATE, fields, record};

const RUNGS: usize = 10;
/// Ticks between updates: as often as anyone can read it.
const UPDATE_TICKS: u32 = TICK_RATE / 2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rung {
    pub(crate) seat: SeatId,
    pub(crate) mass: u32,
}

fields!(Rung {
    seat: SeatId as Whole,
    mass: u32 as Whole,
});

record! {
    /// The best players on the whole field.
    pub(crate) struct Standings = 11 {
        /// How many play.
        public players: u16 as Whole,
        /// Best first, as far as there are players.
        public rungs: [Rung; RUNGS] as Each,
    }
}

/// Everyone, heaviest first. Those who are away come last, and so keep nobody from winning.
pub(crate) fn ranking(table: &Table<Blobs>) -> Vec<Rung> {
    let players = table.players.iter();
    let mut ranked: Vec<_> = players
        .map(|(seat, player)| (player.away, std::cmp::Reverse(player.body.mass()), *seat))
        .collect();
    ranked.sort_unstable();
    let rungs = ranked.into_iter();
    rungs
        .map(|(_, mass, seat)| Rung { seat, mass: mass.0 })
        .collect()
}

impl Standings {
    /// No seat is among them twice, whatever a server has sent.
    pub(crate) fn leaders(&self) -> &[Rung] {
        let rungs = &self.rungs[..RUNGS.min(self.players.into())];
        let repeats = |at: &usize| rungs[..*at].iter().any(|it| it.seat == rungs[*at].seat);
        &rungs[..(0..rungs.len()).find(repeats).unwrap_or(rungs.len())]
    }

    /// Ranks the players again if it is time, if one has come or gone, or if it is `urgent`.
    pub(crate) fn advance(&mut self, table: &mut Table<Blobs>, urgent: bool) {
        let players = table.players.len() as u16;
        if !urgent && players == self.players && !table.tick.0.is_multiple_of(UPDATE_TICKS) {
            return;
        }
        let ranked = ranking(table);
        self.players = players;
        self.rungs = std::array::from_fn(|index| ranked.get(index).copied().unwrap_or_default());
        for (rank, rung) in (1..).zip(ranked) {
            if let Some(player) = table.players.get_mut(&rung.seat) {
                player.body.rank = rank;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_leaders_end_where_a_seat_comes_again() {
        let mut standings = Standings {
            players: 40,
            ..Standings::default()
        };
        standings.rungs[1].seat = SeatId(3);
        assert_eq!(standings.leaders(), &standings.rungs[..2]);
    }
}
