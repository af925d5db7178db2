//! One room of 256: each client's bandwidth, its nearest neighbours' rate, and how the cost grows.

use super::Bench;
use super::room::FULL_RATE;
use super::trial::Trial;
use crate::report::Report;
use anyhow::Result;
use parlor_bots::{Outcome, Witness};
use parlor_play::Seat;
use parlor_protocol::{SeatId, TICK_RATE, Tracking, Transport};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const SIZES: [usize; 3] = [64, 128, 256];
const NEAREST: usize = 16;
/// Bots that keep an eye on their neighbours, from the middle of the crowd to its edge.
const WATCHERS: usize = 8;

/// What one bot sees of its nearest neighbours.
#[derive(Default)]
struct Neighbours {
    poses: BTreeMap<SeatId, Option<Tracking>>,
    snapshots: u64,
    /// Neighbours, summed over the looks that came after a new snapshot.
    looks: u64,
    /// Those of them whose head or hands had changed.
    news: u64,
}

impl Neighbours {
    fn look(&mut self, seat: &Seat) -> Option<()> {
        let snapshots = seat.tally().snapshots;
        if std::mem::replace(&mut self.snapshots, snapshots) == snapshots {
            return None;
        }
        let (own, here, world) = (seat.held()?.1, seat.rig()?.origin, seat.world()?);
        let others = seat.rigs().into_iter().filter(|(other, _)| *other != own);
        let mut others: Vec<_> = others
            .map(|(other, rig)| (rig.origin.minus(here).length(), other))
            .collect();
        others.sort_by(|one, other| one.0.total_cmp(&other.0));
        let nearest = others.into_iter().take(NEAREST);
        let poses = nearest.map(|(_, other)| (other, world.get(other.0.into())));
        let before = std::mem::replace(&mut self.poses, poses.collect());
        for (other, now) in &self.poses {
            if let Some(then) = before.get(other) {
                self.looks += 1;
                self.news += u64::from(then != now);
            }
        }
        Some(())
    }
}

fn open(watcher: &Mutex<Neighbours>) -> MutexGuard<'_, Neighbours> {
    watcher.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let mut costs = Vec::new();
    for players in SIZES {
        let watchers = [(); WATCHERS].map(|()| Arc::<Mutex<Neighbours>>::default());
        let witness = |watcher: Arc<Mutex<Neighbours>>| -> Witness {
            Arc::new(move |seat| _ = open(&watcher).look(seat))
        };
        let trial = Trial {
            whole_one_in: players / WATCHERS,
            witnesses: watchers.clone().map(witness).into(),
            ..Trial::room(Transport::Quic, players)
        };
        let forget = |watcher: &Arc<_>| *open(watcher) = Neighbours::default();
        let measured = trial.run(bench, || watchers.iter().for_each(forget))?;
        let measured = measured.untroubled()?;

        let name = |figure: &str| format!("room of {players}: {figure}");
        let kilobits = |bot: &Outcome| bot.bytes_down as f64 * 8.0 / 1000.0 / bot.seconds;
        let busiest = measured.bots.iter().map(kilobits).fold(0.0, f64::max);
        report.at_most(&name("the busiest client, kbit/s"), busiest, 256.0);
        let [news, looks] = watchers.iter().fold([0.0; 2], |[news, looks], watcher| {
            let seen = open(watcher);
            [news + seen.news as f64, looks + seen.looks as f64]
        });
        let seconds: f64 = measured.bots.iter().map(|bot| bot.seconds).sum();
        let snapshot_rate = measured.total(|bot| bot.tally.snapshots) / seconds;
        let rate = news / looks * snapshot_rate;
        report.at_least(&name("the nearest 16, Hz"), rate, FULL_RATE);
        report.figure(&name("pose_hz"), Outcome::pose_hz(&measured.bots));
        report.figure(&name("server CPU, cores"), measured.server_cores);
        let each = measured.server_cores * 1e6 / f64::from(TICK_RATE) / players as f64;
        report.figure(&name("server CPU a client a tick, µs"), each);
        costs.push(measured.server_cores / measured.total(|bot| bot.bytes_down));
    }
    let name = "CPU for each byte sent, in a room of 256 over one of 64";
    report.at_most(name, costs[2] / costs[0], 1.0);
    let name = "CPU for each byte sent, in a room of 256 over one of 128";
    report.figure(name, costs[2] / costs[1]);
    Ok(())
}
