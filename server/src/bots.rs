//! `parlor-server bots`: real clients without a picture, for trying a server and loading it.

mod motion;

use anyhow::{Context, Result};
use motion::{Motion, Replay};
use parlor_link::{Address, KnownServers, Link, dial};
use parlor_play::{Seat, Tally};
use parlor_protocol::{Name, TICK_RATE, Transport};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior};

/// Handshakes at once. More would time out on a small machine, and measure nothing.
const DIALLING: usize = 32;
/// A bot gives up after this many of its own ticks with no packet, or with no seat. Time in which
/// it was itself stalled does not count.
const PATIENCE_TICKS: u32 = 5 * TICK_RATE;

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

/// What one bot saw.
#[derive(Default)]
struct Outcome {
    joined: bool,
    /// Why it could not join, or could not stay.
    trouble: Option<String>,
    transport: Option<Transport>,
    tally: Tally,
    bytes_down: usize,
    bytes_up: usize,
    seconds: f64,
}

impl Bots {
    pub(crate) async fn run(self) -> Result<ExitCode> {
        let motion = self.motion.as_ref().map(|file| {
            Motion::read(file).with_context(|| format!("cannot use {}", file.display()))
        });
        let motion = motion.transpose()?.map(Arc::new);
        let shared = Arc::new((self, KnownServers::default(), Semaphore::new(DIALLING)));
        let mut bots = JoinSet::new();
        for number in 0..shared.0.count {
            let shared = Arc::clone(&shared);
            let replay = motion.clone().map(|motion| Replay::new(motion, number));
            bots.spawn(async move {
                let (flags, known, dialling) = &*shared;
                let turn = dialling.acquire().await;
                let link = dial(&flags.link, flags.transport, known).await;
                drop(turn);
                match link {
                    Ok(link) => flags.play(number, link, replay).await,
                    Err(error) => Outcome {
                        trouble: Some(error.to_string()),
                        ..Outcome::default()
                    },
                }
            });
        }
        Ok(report(&bots.join_all().await))
    }

    async fn play(&self, number: u16, mut link: Link, mut replay: Option<Replay>) -> Outcome {
        let name = Name::new(&format!("Bot {}", number + 1));
        let mut seat = Seat::new(
            parlor_catalogue::catalogue(),
            self.link.destination.clone(),
            name,
        );
        if replay.is_none() {
            seat = seat.with_autopilot(number.into());
        }
        seat.handle_connect();
        let mut outcome = Outcome {
            transport: Some(link.transport),
            ..Outcome::default()
        };
        let mut ticks = tokio::time::interval(Duration::from_secs(1) / TICK_RATE);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let (started, mut seated, mut waited) = (Instant::now(), None::<Instant>, 0);
        while outcome.trouble.is_none() && seated.is_none_or(|at| at.elapsed() < self.seconds) {
            tokio::select! {
                _ = ticks.tick() => {
                    let now = started.elapsed().as_secs_f64();
                    replay.iter_mut().for_each(|replay| replay.pose(&mut seat, now));
                    seat.advance(now, true);
                    waited += 1;
                    if waited > PATIENCE_TICKS {
                        outcome.trouble = Some("the server fell silent".to_owned());
                    }
                }
                packet = link.inbox.next() => {
                    let handled = packet.map_err(|closed| closed.to_string()).and_then(|packet| {
                        outcome.bytes_down += packet.bytes.len();
                        let now = started.elapsed().as_secs_f64();
                        seat.handle_packet(now, &packet).map_err(|ending| ending.to_string())
                    });
                    outcome.trouble = handled.err();
                    if seat.is_seated() {
                        seated.get_or_insert_with(Instant::now);
                        waited = 0;
                    }
                }
            }
            while let Some(packet) = seat.poll_packet() {
                outcome.bytes_up += packet.bytes.len();
                link.outbox.send(packet);
            }
        }
        (outcome.joined, outcome.tally) = (seat.is_seated(), seat.tally());
        outcome.seconds = seated.map_or(0.0, |at| at.elapsed().as_secs_f64());
        seat.leave();
        std::iter::from_fn(|| seat.poll_packet()).for_each(|packet| link.outbox.send(packet));
        drop(link.outbox);
        link.inbox.finish().await;
        outcome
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
    let player_seconds = joined.iter().map(|outcome| {
        outcome.tally.company as f64 / outcome.tally.snapshots.max(1) as f64 * outcome.seconds
    });
    let pose_hz =
        total(|outcome| outcome.tally.poses) as f64 / player_seconds.sum::<f64>().max(1e-9);
    let totals = serde_json::json!({
        "joined": joined.len(),
        "dropped": total(|outcome| outcome.trouble.is_some().into()),
        "refused": outcomes.len() - joined.len(),
        "transports": transports,
        "snapshots": total(|outcome| outcome.tally.snapshots),
        "corrections": total(|outcome| outcome.tally.corrections),
        "bytes_down": total(|outcome| outcome.bytes_down as u64),
        "bytes_up": total(|outcome| outcome.bytes_up as u64),
        "pose_hz": (pose_hz * 100.0).round() / 100.0,
    });
    println!("{totals}");
    if joined.is_empty() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}
