//! Counts that show how well a stage's snapshots are arriving.

use parlor_protocol::snapshot::{Header, Replica};
use parlor_protocol::{Record, SeatId, Tick, Tracking};
use std::collections::BTreeMap;

/// What a seat has counted in its stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Ticks of which a snapshot came.
    pub snapshots: u64,
    /// Those that moved the predicted body by over a centimetre.
    pub corrections: u64,
    /// The other players in the stage, summed over those ticks.
    pub company: u64,
    /// Those of them of whose body, head or hands there was news. Nothing is sent of the still.
    pub poses: u64,
}

#[derive(Debug)]
pub(super) struct Counter {
    pub(super) tally: Tally,
    own: u32,
    body_kind: u8,
    heard: BTreeMap<u32, Tick>,
}

impl Counter {
    pub(super) fn new(seat: SeatId, body_kind: u8) -> Self {
        Self {
            tally: Tally::default(),
            own: seat.0.into(),
            body_kind,
            heard: BTreeMap::new(),
        }
    }

    /// Counts the snapshot that `replica` has just read.
    pub(super) fn count(&mut self, header: &Header, replica: &Replica) {
        self.tally.snapshots += 1;
        self.tally.company += replica.newest().count(self.body_kind).saturating_sub(1) as u64;
        for (kind, key) in replica.mentioned() {
            if [self.body_kind, Tracking::SCHEMA.kind()].contains(&kind) && key != self.own {
                let before = self.heard.insert(key, header.tick);
                self.tally.poses += u64::from(before != Some(header.tick));
            }
        }
    }
}
