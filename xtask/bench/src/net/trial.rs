//! One measurement of Parlor: a fresh server, lobbies full of bots, and a steady stretch of play.

use super::{Bench, WARM_UP, delay};
use crate::process::{Process, Stopwatch};
use anyhow::{Context, Result, anyhow, bail};
use parlor_bots::{Crowd, Outcome, Plan, Witness};
use parlor_protocol::Transport;
use serde_json::{Value, json};
use std::net::{Ipv4Addr, SocketAddr};
use std::process::Command;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// The longest that rooms are filled one after another. An overloaded machine would take minutes.
const GATHERING: Duration = Duration::from_secs(20);

/// What to measure.
pub(super) struct Trial {
    pub(super) transport: Transport,
    pub(super) players: usize,
    pub(super) room_size: usize,
    pub(super) round_trip: Duration,
    /// One bot in this many is a whole client, and the others only skim their snapshots.
    pub(super) whole_one_in: usize,
    /// The one core that the server may use.
    pub(super) core: Option<u32>,
    /// Each is shown the seat of one bot. They are spread evenly over the bots.
    pub(super) witnesses: Vec<Witness>,
}

/// What happened between the warm-up and the end.
pub(super) struct Measured {
    pub(super) bots: Vec<Outcome>,
    pub(super) server_cores: f64,
    /// In MiB.
    pub(super) server_memory: f64,
    pub(super) bots_cores: f64,
    /// The share of the rooms' ticks that were late.
    pub(super) late: f64,
}

impl Measured {
    pub(super) fn total(&self, of: impl Fn(&Outcome) -> u64) -> f64 {
        self.bots.iter().map(of).sum::<u64>() as f64
    }

    /// The first reason for which a bot did not play throughout.
    pub(super) fn trouble(&self) -> Option<&str> {
        self.bots.iter().find_map(|bot| {
            let unseated = (!bot.joined).then_some("it got no seat in time");
            bot.trouble.as_deref().or(unseated)
        })
    }

    pub(super) fn untroubled(self) -> Result<Self> {
        match self.trouble() {
            Some(trouble) => bail!("a bot did not play throughout: {trouble}"),
            None => Ok(self),
        }
    }
}

impl Trial {
    /// One room on loopback.
    pub(super) fn room(transport: Transport, players: usize) -> Self {
        Self {
            transport,
            players,
            room_size: players,
            round_trip: Duration::ZERO,
            whole_one_in: 1,
            core: None,
            witnesses: Vec::new(),
        }
    }

    /// `begin` is called when the warm-up is over.
    pub(super) fn run(&self, bench: &Bench, begin: impl FnOnce()) -> Result<Measured> {
        let server = Server::start(bench, self.core)?;
        let runtime = tokio::runtime::Runtime::new()?;
        let _entered = runtime.enter();
        let door = match self.round_trip.is_zero() {
            true => server.address,
            false => runtime.block_on(delay::relay(server.address, self.round_trip / 2))?,
        };
        let crowd = self.gather(bench, &server, door)?;
        sleep(WARM_UP);

        begin();
        let (before, ticks_before) = (crowd.outcomes(), server.ticks()?);
        let server_time = Stopwatch::start(server.process.id())?;
        let bots_time = Stopwatch::start(std::process::id())?;
        sleep(bench.window);
        let (server_cores, bots_cores) = (server_time.cores()?, bots_time.cores()?);
        let (after, ticks_after) = (crowd.outcomes(), server.ticks()?);
        let [due, late] = [0, 1].map(|count| ticks_after[count] - ticks_before[count]);
        let spans = after.iter().zip(&before);
        Ok(Measured {
            bots: spans.map(|(after, before)| after.since(before)).collect(),
            server_cores,
            server_memory: server.process.peak_memory()?,
            bots_cores,
            late: late / due,
        })
    }

    /// Fills the rooms one after another.
    fn gather(&self, bench: &Bench, server: &Server, door: SocketAddr) -> Result<Crowd> {
        let (mut crowd, deadline) = (Crowd::default(), Instant::now() + GATHERING);
        let mut witnesses = self.witnesses.iter().cloned();
        let spacing = self.players / self.witnesses.len().max(1);
        for first in (0..self.players).step_by(self.room_size) {
            let link = format!("http://{door}/r/{}", server.open_lobby()?);
            for number in first..self.players.min(first + self.room_size) {
                crowd.add(Plan {
                    address: link.parse().map_err(|reason: String| anyhow!(reason))?,
                    transport: Some(self.transport),
                    motion: Some(Arc::clone(&bench.motion)),
                    key: None,
                    skims: number % self.whole_one_in != 0,
                    stay: Duration::MAX,
                    witness: (number % spacing == 0).then(|| witnesses.next()).flatten(),
                });
            }
            let is_settled = |bot: &Outcome| bot.joined || bot.trouble.is_some();
            while !crowd.outcomes().iter().all(is_settled) && Instant::now() < deadline {
                sleep(Duration::from_millis(20));
            }
        }
        Ok(crowd)
    }
}

struct Server {
    process: Process,
    address: SocketAddr,
    agent: ureq::Agent,
    _data: tempfile::TempDir,
}

impl Server {
    fn start(bench: &Bench, core: Option<u32>) -> Result<Self> {
        let mut command = Command::new(&bench.tools.server);
        if let Some(core) = core {
            command = Command::new("taskset");
            command.args(["--cpu-list", &core.to_string()]);
            command.arg(&bench.tools.server);
        }
        let data = tempfile::tempdir()?;
        command.args(["--bind", "127.0.0.1", "--port", "0", "--seed", "1"]);
        let mut process = Process::start(command.arg("--data").arg(data.path()))?;
        let port = process.read(|line| {
            let (base, _) = line.split_once("/r/")?;
            base.rsplit(':').next()?.parse().ok()
        })?;
        Ok(Self {
            process,
            address: (Ipv4Addr::LOCALHOST, port).into(),
            agent: ureq::Agent::config_builder().proxy(None).build().into(),
            _data: data,
        })
    }

    /// Gives its code.
    fn open_lobby(&self) -> Result<String> {
        let request = self
            .agent
            .post(format!("http://{}/api/rooms", self.address));
        let mut reply = request.send(json!({"game": "lobby"}).to_string())?;
        let room: Value = serde_json::from_reader(reply.body_mut().as_reader())?;
        let code = room["code"].as_str().context("the new room has no code")?;
        Ok(code.to_owned())
    }

    /// Those that have fallen due, and those that were late.
    fn ticks(&self) -> Result<[f64; 2]> {
        let request = self.agent.get(format!("http://{}/metrics", self.address));
        let text = request.call()?.body_mut().read_to_string()?;
        let count = |name: &str| {
            let value = text.lines().find_map(|line| line.strip_prefix(name));
            let count = value.and_then(|value| value.trim().parse().ok());
            count.with_context(|| format!("the server has no metric {name}"))
        };
        Ok([
            count("parlor_ticks_total")?,
            count("parlor_late_ticks_total")?,
        ])
    }
}
