//! `parlor-server bots`: its flags, and its report.

use anyhow::{Context, Result};
use parlor_bots::{Crowd, Motion, Outcome, Plan};
use parlor_link::Address;
use parlor_protocol::{Pass, Transport};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
pub(crate) struct Bots {
    /// The room's link
    link: Address,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=4096))]
    count: u16,
    /// How long each plays
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: Duration,
    /// quic, webtransport or websocket [default: QUIC, or WebSocket if UDP is blocked]
    #[arg(long, value_name = "T")]
    transport: Option<Transport>,
    /// Stand still and replay this recording of a head and two hands
    #[arg(long, value_name = "CSV")]
    motion: Option<PathBuf>,
    /// For a server that has sign-in, its admin token
    #[arg(long, value_name = "TEXT", env = "PARLOR_PASS", hide_env_values = true)]
    pass: Option<String>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .trim()
        .parse()
        .ok()
        .filter(|seconds| (0.1..=604_800.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("it must be a number from 0.1 to 604800, which is a week")
}

impl Bots {
    pub(crate) async fn run(mut self) -> Result<ExitCode> {
        let motion = self.motion.as_ref().map(|file| {
            Motion::read(file).with_context(|| format!("cannot use {}", file.display()))
        });
        self.link.pass = self.pass.map(Pass);
        let plan = Plan {
            address: self.link,
            transport: self.transport,
            motion: motion.transpose()?.map(Arc::new),
            key: None,
            skims: false,
            stay: self.seconds,
            witness: None,
        };
        let mut crowd = Crowd::default();
        (0..self.count).for_each(|_| crowd.add(plan.clone()));
        Ok(report(&crowd.finish().await))
    }
}

/// Prints each kind of trouble once, and then the totals as the last line. It is a failure if no
/// bot could join.
fn report(outcomes: &[Outcome]) -> ExitCode {
    let (mut troubles, mut transports) = (BTreeMap::new(), BTreeMap::new());
    for trouble in outcomes
        .iter()
        .filter_map(|outcome| outcome.trouble.as_ref())
    {
        *troubles.entry(trouble).or_insert(0) += 1;
    }
    let joined: Vec<_> = outcomes.iter().filter(|outcome| outcome.joined).collect();
    for transport in joined.iter().filter_map(|outcome| outcome.transport) {
        *transports.entry(transport.name()).or_insert(0) += 1;
    }
    for (trouble, count) in &troubles {
        eprintln!("{count} of {} bots: {trouble}", outcomes.len());
    }
    let total = |of: fn(&Outcome) -> u64| joined.iter().map(|outcome| of(outcome)).sum::<u64>();
    let pose_hz = Outcome::pose_hz(outcomes);
    let outages = joined.iter().flat_map(|outcome| &outcome.outages);
    let longest_outage = outages.copied().fold(0.0, f64::max);
    let totals = serde_json::json!({
        "joined": joined.len(),
        "dropped": total(|outcome| outcome.trouble.is_some().into()),
        "refused": outcomes.len() - joined.len(),
        "transports": transports,
        "snapshots": total(|outcome| outcome.tally.snapshots),
        "corrections": total(|outcome| outcome.tally.corrections),
        "bytes_down": total(|outcome| outcome.bytes_down),
        "bytes_up": total(|outcome| outcome.bytes_up),
        "outages": total(|outcome| outcome.outages.len() as u64),
        "longest_outage": (longest_outage * 100.0).round() / 100.0,
        "pose_hz": (pose_hz * 100.0).round() / 100.0,
    });
    println!("{totals}");
    if joined.is_empty() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}
