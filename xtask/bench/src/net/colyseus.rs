//! One measurement of Colyseus: its server and its clients, each a Node program.

use super::{Bench, WARM_UP};
use crate::process::{Process, Stopwatch};
use anyhow::Result;
use parlor_bots::Replay;
use parlor_protocol::TICK_RATE;
use serde::Deserialize;
use std::io::{BufWriter, Write};
use std::process::Command;
use std::sync::Arc;
use tempfile::NamedTempFile;

/// What happened between the warm-up and the end.
#[derive(Deserialize)]
pub(super) struct Measured {
    /// Of WebSocket messages, to all clients together.
    pub(super) bytes: f64,
    pub(super) patches: f64,
    pub(super) seconds: f64,
    #[serde(skip)]
    pub(super) cores: f64,
    /// In MiB.
    #[serde(skip)]
    pub(super) memory: f64,
}

pub(super) fn measure(bench: &Bench, schema: &str, players: usize) -> Result<Measured> {
    let node = |script: &str| {
        let mut command = Command::new(&bench.tools.node);
        command.arg(bench.tools.colyseus.join(script));
        command.env("NODE_ENV", "production");
        command
    };
    let mut server = Process::start(node("server.js").arg(schema))?;
    let port = server.read(|line| line.strip_prefix("port ").map(str::to_owned))?;
    let poses = write_poses(bench, players)?;
    let mut clients = Process::start(
        node("clients.js")
            .args([port, players.to_string()])
            .args([WARM_UP, bench.window].map(|span| span.as_secs().to_string()))
            .arg(poses.path()),
    )?;
    clients.read(|line| (line == "counting").then_some(()))?;
    let time = Stopwatch::start(server.id())?;
    let counts = clients.read(|line| serde_json::from_str(line).ok())?;
    Ok(Measured {
        cores: time.cores()?,
        memory: server.peak_memory()?,
        ..counts
    })
}

/// What Parlor's bots would replay: for each tick and player, 21 numbers as `f32`.
fn write_poses(bench: &Bench, players: usize) -> Result<NamedTempFile> {
    let replay = |number| Replay::new(Arc::clone(&bench.motion), number);
    let replays: Vec<_> = (0..players as u16).map(replay).collect();
    let mut file = BufWriter::new(NamedTempFile::new()?);
    let seconds = (WARM_UP + bench.window).as_secs() + 1;
    for tick in 0..seconds as u32 * TICK_RATE {
        let now = f64::from(tick) / f64::from(TICK_RATE);
        for pose in replays.iter().flat_map(|replay| replay.at(now)) {
            let numbers = pose.position.to_array().into_iter();
            for number in numbers.chain(pose.rotation.to_array()) {
                file.write_all(&number.to_ne_bytes())?;
            }
        }
    }
    Ok(file.into_inner().map_err(|error| error.into_error())?)
}
