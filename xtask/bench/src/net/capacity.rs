//! How many headsets one core serves, in rooms of 16.

use super::Bench;
use super::trial::Trial;
use crate::process::SpareCore;
use crate::report::Report;
use anyhow::Result;
use parlor_protocol::{TICK_RATE, Transport};

const ROOM_SIZE: usize = 16;
const MOST_LATE: f64 = 0.001;
/// The share of snapshots and of inputs that must have travelled, for the load to have been real.
const LEAST_TRAFFIC: f64 = 0.98;
/// Percentages of the target that are tried in turn, until one holds.
const STEPS: [usize; 5] = [100, 80, 60, 40, 20];

pub(super) fn measure(bench: &Bench, report: &mut Report) -> Result<()> {
    let core = SpareCore::take()?;
    for (transport, target) in [(Transport::WebSocket, 1000), (Transport::Quic, 600)] {
        let mut served = 0;
        for players in STEPS.map(|percent| target * percent / 100) {
            let trial = Trial {
                room_size: ROOM_SIZE,
                whole_one_in: 64,
                core: Some(core.number),
                ..Trial::room(transport, players)
            };
            if holds(&trial, bench, report)? {
                served = players;
                break;
            }
        }
        let name = format!("{}: headsets on one core", transport.name());
        report.at_least(&name, served as f64, target as f64);
    }
    Ok(())
}

fn holds(trial: &Trial, bench: &Bench, report: &mut Report) -> Result<bool> {
    let measured = trial.run(bench, || {})?;
    let load = format!("{} with {}", trial.transport.name(), trial.players);
    let name = |figure: &str| format!("{load}: {figure}");
    let due = (trial.players as f64) * f64::from(TICK_RATE) * bench.window.as_secs_f64();
    let heard = measured.total(|bot| bot.tally.snapshots) / due;
    let sent = measured.total(|bot| bot.ticks) / due;
    report.figure(&name("late ticks, %"), measured.late * 100.0);
    report.figure(&name("snapshots heard, %"), heard * 100.0);
    report.figure(&name("inputs sent, %"), sent * 100.0);
    report.figure(&name("server CPU, cores"), measured.server_cores);
    report.figure(&name("bots' CPU, cores"), measured.bots_cores);
    if let Some(trouble) = measured.trouble() {
        report.note(name(&format!("a bot did not play throughout: {trouble}")));
    }
    let is_timely = measured.late <= MOST_LATE;
    if is_timely && sent < LEAST_TRAFFIC {
        report.note(name("the server kept time, but the bots fell behind"));
    }
    Ok(is_timely && heard.min(sent) >= LEAST_TRAFFIC && measured.trouble().is_none())
}
