//! Allocations while a steady tick is encoded: from the rules' records to every client's bytes.

use super::Bench;
use crate::report::Report;
use anyhow::Result;
use glam::Vec3;
use parlor_bots::Replay;
use parlor_protocol::snapshot::{Eye, Feed, History, Interest, Progress, Replica};
use parlor_protocol::{Epoch, Lane, Record, SeatId, TICK_RATE, Tick, Tracking, World};
use parlor_space::Place;
use std::sync::Arc;

const WARM_UP_TICKS: u32 = 10 * TICK_RATE;
const COUNTED_TICKS: u32 = 5 * TICK_RATE;

struct Client {
    seat: SeatId,
    place: Place,
    replay: Replay,
    feed: Feed,
    datagram: Vec<u8>,
    replica: Replica,
}

pub(super) fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    for players in [64, 256] {
        let name = format!("room of {players}: allocations in a steady tick's encoding");
        report.at_most(
            &name,
            count(bench, players)? as f64 / f64::from(COUNTED_TICKS),
            0.0,
        );
    }
    Ok(())
}

fn count(bench: &Bench, players: u16) -> Result<u64> {
    let client = |number: u16| Client {
        seat: SeatId(number),
        place: Place::at(Vec3::new(f32::from(number % 16), 0.0, f32::from(number / 16)) * 2.0),
        replay: Replay::new(Arc::clone(&bench.motion), number),
        feed: Feed::new(SeatId(number), Epoch(0)),
        datagram: Vec::with_capacity(Lane::Latest.limit()),
        replica: Replica::new(Epoch(0), vec![Tracking::SCHEMA]),
    };
    let mut clients: Vec<_> = (0..players).map(client).collect();
    let (mut world, mut history, mut total) = (World::default(), History::default(), 0);
    for tick in 1..=WARM_UP_TICKS + COUNTED_TICKS {
        let counted = allocation_counter::measure(|| {
            world.renew(|world| {
                for Client {
                    seat,
                    place,
                    replay,
                    ..
                } in &clients
                {
                    let [head, left, right] =
                        replay.at(f64::from(tick) / f64::from(TICK_RATE)).map(Some);
                    world.put_at(
                        seat.0.into(),
                        Some(*seat),
                        Some(*place),
                        &Tracking {
                            head,
                            left,
                            right,
                            left_leads: false,
                            ..Tracking::default()
                        },
                    );
                }
            });
            history.record(Tick(tick), &world);
            for client in &mut clients {
                let eyes = &[Eye {
                    place: client.place,
                    distance: 0.0,
                }];
                let interest = Interest {
                    eyes,
                    ..Interest::EVERYTHING
                };
                client.feed.acknowledge(client.replica.acks());
                client
                    .feed
                    .write(&mut history, Progress::default(), interest)
                    .clone_into(&mut client.datagram);
            }
        });
        total += if tick > WARM_UP_TICKS {
            counted.count_total
        } else {
            0
        };
        for client in &mut clients {
            client.replica.read(&client.datagram)?;
        }
    }
    Ok(total)
}
