//! The soak's servers, their database and their network, and what goes wrong with them.

use crate::process::Process;
use crate::server::program;
use anyhow::{Context, Result, ensure};
use parlor_test_postgres::Postgres;
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

/// Any will do, since the network is the soak's own.
pub(super) const PORTS: [u16; 3] = [8801, 8802, 8803];

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    Kill(usize),
    /// For longer than its lease.
    Pause(usize),
    Terminate(usize),
    /// Of the database, after a crash.
    Restart,
    /// Of one packet in twenty, each way, between bots and servers.
    Loss,
}

impl Fault {
    /// With the seconds within which players are to be back.
    pub(super) fn name(self) -> (&'static str, u8) {
        match self {
            Self::Kill(_) => ("a kill", 15),
            Self::Pause(_) => ("a pause", 15),
            Self::Terminate(_) => ("SIGTERM", 3),
            Self::Restart => ("a database restart", 0),
            Self::Loss => ("5% loss", 15),
        }
    }

    /// Until it is mended. A killed server stays away until its rooms have woken on the others.
    pub(super) fn length(self) -> Duration {
        Duration::from_secs(match self {
            Self::Kill(_) | Self::Pause(_) => 16,
            Self::Terminate(_) => 6,
            Self::Restart => 3,
            Self::Loss => 25,
        })
    }
}

pub(super) struct Fleet {
    pub(super) servers: Vec<Process>,
    pub(super) postgres: Postgres,
    data: TempDir,
}

fn system(program: &str, arguments: &[&str]) -> Result<()> {
    let path = format!("{}:/sbin:/usr/sbin", std::env::var("PATH")?);
    let output = Command::new(program)
        .env("PATH", path)
        .args(arguments)
        .output();
    let output = output.with_context(|| format!("cannot start {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} failed: {complaint}");
    Ok(())
}

impl Fleet {
    pub(super) fn start() -> Result<Self> {
        system("ip", &["link", "set", "lo", "up"])?;
        let mut fleet = Self {
            servers: Vec::new(),
            postgres: Postgres::start_durable(),
            data: TempDir::new()?,
        };
        fleet.servers = (0..PORTS.len())
            .map(|it| fleet.serve(it))
            .collect::<Result<_>>()?;
        Ok(fleet)
    }

    fn serve(&self, server: usize) -> Result<Process> {
        let mut command = program()?;
        command
            .args(["--bind", "127.0.0.1", "--port", &PORTS[server].to_string()])
            .args(["--database", &self.postgres.url(), "--data"])
            .arg(self.data.path());
        let mut process = Process::start(&mut command)?;
        process.read(|line| line.contains("Ctrl+C").then_some(()))?;
        Ok(process)
    }

    fn signal(&self, server: usize, name: &str) -> Result<()> {
        system(
            "sh",
            &["-c", &format!("kill -{name} {}", self.servers[server].id())],
        )
    }

    pub(super) fn inflict(&self, fault: Fault) -> Result<()> {
        match fault {
            Fault::Kill(server) => self.signal(server, "KILL")?,
            Fault::Pause(server) => self.signal(server, "STOP")?,
            Fault::Terminate(server) => self.signal(server, "TERM")?,
            Fault::Restart => self.postgres.crash(),
            Fault::Loss => {
                let [first, .., last] = PORTS;
                let rule = |end| {
                    format!(
                        "meta l4proto {{ tcp, udp }} th {end} {first}-{last} numgen random mod 100 < 5 drop;"
                    )
                };
                let rules = ["sport", "dport"].map(rule).join(" ");
                let chain = format!("chain in {{ type filter hook input priority 0; {rules} }}");
                system("nft", &[&format!("table inet weather {{ {chain}; }}")])?;
            }
        }
        Ok(())
    }

    pub(super) fn mend(&mut self, fault: Fault) -> Result<()> {
        match fault {
            Fault::Kill(server) | Fault::Terminate(server) => {
                self.servers[server] = self.serve(server)?
            }
            Fault::Pause(server) => self.signal(server, "CONT")?,
            Fault::Restart => self.postgres.resume(),
            Fault::Loss => system("nft", &["flush ruleset"])?,
        }
        Ok(())
    }
}
