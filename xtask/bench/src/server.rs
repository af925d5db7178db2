//! The server program, on a free port of this machine.

use crate::process::Process;
use anyhow::{Context, Result};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub(crate) fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().into()
}

pub(crate) fn program() -> Result<Command> {
    let path = std::env::var_os("PARLOR_SERVER");
    Ok(Command::new(path.context(
        "PARLOR_SERVER is not set; run `cargo xtask bench`",
    )?))
}

/// The server, its address, and the milliseconds from starting it until it says that it is ready.
pub(crate) fn start(data: &Path) -> Result<(Process, String, f64)> {
    let mut command = program()?;
    command
        .args(["--bind", "127.0.0.1", "--port", "0", "--data"])
        .arg(data);
    let agent = agent();
    let started = Instant::now();
    let mut server = Process::start(&mut command)?;
    let site =
        server.read(|line| Some(line.trim().strip_prefix("Start page:")?.trim().to_owned()))?;
    agent.get(format!("{site}readyz")).call()?;
    Ok((server, site, started.elapsed().as_secs_f64() * 1e3))
}
