//! The arena's snapshots, into a replica that is then read at moments among them.

#![no_main]

use parlor_arena::Arena;
use parlor_fuzz::sitting::Sitting;
use parlor_fuzz::tape;
use parlor_play::Game;
use parlor_protocol::snapshot::{Acks, Replica};
use parlor_protocol::{Down, Epoch, Lane, Record, Tracking};

type Body = <Arena as Game>::Body;

fn seeds() -> Vec<Vec<u8>> {
    let mut sitting = Sitting::of_bot(1);
    sitting.run(60);
    let packets = sitting.heard.iter().filter_map(|piece| tape::packet(piece));
    let datagrams = packets.filter(|it| it.lane == Lane::Latest);
    let snapshots = datagrams.filter(|it| Down::classify(&it.bytes) == Ok(Down::Snapshot));
    let snapshots = Vec::from_iter(snapshots.map(|it| it.bytes));
    Vec::from([1, 3, 8, 40].map(|count| tape::join(&snapshots[..count])))
}

fn run(input: &[u8]) {
    let schemas = [&[Tracking::SCHEMA, Body::SCHEMA], Arena::RECORDS].concat();
    let epoch = Epoch(input.get(1).copied().unwrap_or_default());
    let (mut replica, mut acks) = (Replica::new(epoch, schemas), Acks::default());
    for snapshot in tape::pieces(input) {
        let _ = acks.skim(snapshot);
        let Ok(Some(header)) = replica.read(snapshot) else {
            continue;
        };
        replica.advance(1.0);
        for moment in [-2.5, 0.0, 1.5].map(|ticks| f64::from(header.tick.0) + ticks) {
            replica.between::<Body>(moment).for_each(drop);
            for tracking in replica.between::<Tracking>(moment) {
                let head = tracking.blended.head.unwrap_or_default();
                assert!(head.position.is_finite() && head.rotation.is_finite());
            }
        }
        replica.newest().all::<Body>().for_each(drop);
    }
}

parlor_fuzz::target!();
