//! One room of 64: its bytes on each transport, and what it costs a server beside Colyseus.

use super::trial::{Measured, Trial};
use super::{Bench, colyseus};
use crate::report::Report;
use anyhow::Result;
use parlor_bots::Outcome;
use parlor_protocol::Transport;
use std::time::Duration;

const PLAYERS: usize = 64;
/// Each transport, and its share of Colyseus's CPU. WebTransport is QUIC.
const TRANSPORTS: [(Transport, f64); 3] = [
    (Transport::WebSocket, 0.6),
    (Transport::Quic, 1.0),
    (Transport::WebTransport, 1.0),
];
/// 30 Hz, less the odd tick for which a bot's input came just too late.
pub(super) const FULL_RATE: f64 = 29.0;

pub(super) fn on_loopback(bench: &Bench, report: &mut Report) -> Result<()> {
    // Parlor is held to the better of the two in each respect.
    let (mut peer_cores, mut peer_memory) = (f64::INFINITY, f64::INFINITY);
    for schema in ["float32", "quantised"] {
        let peer = colyseus::measure(bench, schema, PLAYERS)?;
        let name = |figure: &str| format!("colyseus {schema}: {figure}");
        let bytes = peer.bytes / peer.patches / PLAYERS as f64;
        report.figure(&name("bytes a player a tick"), bytes);
        let rate = peer.patches / peer.seconds / PLAYERS as f64;
        report.figure(&name("patches a second"), rate);
        report.figure(&name("server CPU, cores"), peer.cores);
        report.figure(&name("server memory, MiB"), peer.memory);
        (peer_cores, peer_memory) = (peer_cores.min(peer.cores), peer_memory.min(peer.memory));
    }
    for (transport, share) in TRANSPORTS {
        let measured = Trial::room(transport, PLAYERS).run(bench, || {})?;
        let measured = measured.untroubled()?;
        let name = |figure: &str| format!("{}: {figure}", transport.name());
        report_bytes(&measured, name, 11.0, report);
        let (cores, memory) = (measured.server_cores, measured.server_memory);
        report.figure(&name("server CPU, cores"), cores);
        report.figure(&name("server memory, MiB"), memory);
        report.at_most(&name("CPU over Colyseus's"), cores / peer_cores, share);
        report.at_most(&name("memory over Colyseus's"), memory / peer_memory, 0.25);
    }
    Ok(())
}

pub(super) fn at_a_distance(bench: &Bench, report: &mut Report) -> Result<()> {
    for (transport, _) in TRANSPORTS {
        let trial = Trial {
            round_trip: Duration::from_millis(100),
            ..Trial::room(transport, PLAYERS)
        };
        let name = |figure: &str| format!("{} at 100 ms: {figure}", transport.name());
        report_bytes(&trial.run(bench, || {})?.untroubled()?, name, 16.0, report);
    }
    Ok(())
}

fn report_bytes(
    measured: &Measured,
    name: impl Fn(&str) -> String,
    target: f64,
    report: &mut Report,
) {
    let ticks = measured.total(|bot| bot.tally.snapshots);
    let bytes = measured.total(|bot| bot.bytes_down) / ticks / PLAYERS as f64;
    report.at_most(&name("bytes a player a tick"), bytes, target);
    let rate = Outcome::pose_hz(&measured.bots);
    report.at_least(&name("pose_hz"), rate, FULL_RATE);
}
