//! `bench soak`: three servers and 300 bots, through kills, pauses, database restarts and loss.

mod audit;
mod cast;
mod fleet;

use crate::process::Stopwatch;
use crate::report::Report;
use anyhow::{Context, Result, ensure};
use audit::Audit;
use cast::Cast;
use fleet::{Fault, Fleet};
use parlor_bots::Outcome;
use std::collections::BTreeMap;
use std::process::Command;
use std::time::{Duration, Instant};

/// Set in the copy of this program that has a network of its own.
const ISOLATED: &str = "PARLOR_ISOLATED";
/// For everyone to join, and then to measure cost before anything goes wrong.
const WARM_UP: Duration = Duration::from_secs(30);
const CALM: Duration = Duration::from_secs(30);
/// From one fault to the next.
const SPACING: Duration = Duration::from_secs(35);
/// The servers take turns, so that each has been given rooms since it lost its own. The first is
/// never ended, so that its memory shows what a long run does.
const ROUND: [Fault; 8] = [
    Fault::Kill(1),
    Fault::Pause(0),
    Fault::Loss,
    Fault::Terminate(2),
    Fault::Restart,
    Fault::Terminate(1),
    Fault::Pause(0),
    Fault::Kill(2),
];

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// How long it lasts. A round of all faults takes under five
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(2..=1440))]
    minutes: u32,
}

/// Runs this program again where its firewall rules touch nothing else, and ends as that does.
fn isolate() -> Result<()> {
    let status = Command::new("unshare")
        .args(["--map-root-user", "--net"])
        .arg(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .env(ISOLATED, "1")
        .status();
    let status = status.context("cannot start unshare, which is part of util-linux")?;
    std::process::exit(status.code().unwrap_or(1))
}

struct Soak {
    fleet: Fleet,
    cast: Cast,
    audit: Audit,
    /// The most that the first server has had resident, in each round.
    memory: Vec<f64>,
}

impl Soak {
    /// Looks at the database and the memory each second.
    fn watch(&mut self, until: Instant) -> Result<()> {
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            std::thread::sleep(left.min(Duration::from_secs(1)));
            self.audit.read_worlds(&self.fleet.postgres)?;
            let resident = self.fleet.servers[0].resident_megabytes()?;
            (self.memory.last_mut().into_iter()).for_each(|most| *most = most.max(resident));
        }
        Ok(())
    }

    fn measure_cost(&mut self, report: &mut Report) -> Result<()> {
        let commits = |fleet: &Fleet| {
            let count = "SELECT SUM(xact_commit) FROM pg_stat_database";
            fleet.postgres.ask(count).parse::<f64>()
        };
        let clocks = self
            .fleet
            .servers
            .iter()
            .map(|it| Stopwatch::start(it.id()));
        let clocks: Vec<_> = clocks.collect::<Result<_>>()?;
        let (before, committed) = (self.cast.outcomes(), commits(&self.fleet)?);
        std::thread::sleep(CALM);
        let cores: f64 = clocks.iter().map(Stopwatch::cores).sum::<Result<_>>()?;
        let after = self.cast.outcomes();
        let rate = |of: fn(&Outcome) -> u64| {
            let total = |all: &[Outcome]| all.iter().map(of).sum::<u64>() as f64;
            (total(&after) - total(&before)) / CALM.as_secs_f64() / after.len() as f64
        };
        let memory = self.fleet.servers.iter().map(|it| it.resident_megabytes());
        let commits = (commits(&self.fleet)? - committed) / CALM.as_secs_f64();
        let kilobits = |of| rate(of) * 8.0 / 1e3;
        for (name, value) in [
            ("cores, for the three servers together", cores),
            (
                "MB resident, for the three together",
                memory.sum::<Result<_>>()?,
            ),
            ("kbit/s to a player", kilobits(|bot| bot.bytes_down)),
            ("kbit/s from a player", kilobits(|bot| bot.bytes_up)),
            (
                "ticks that a bot keeps up with, a second",
                rate(|bot| bot.ticks),
            ),
            ("database transactions a second", commits),
        ] {
            report.figure(&format!("calm: {name}"), value);
        }
        Ok(())
    }

    /// Gives the seconds for which each bot that lost its room was without it.
    fn suffer(&mut self, fault: Fault) -> Result<Vec<f64>> {
        let (before, started) = (self.cast.outcomes(), Instant::now());
        self.fleet.inflict(fault)?;
        self.watch(started + fault.length())?;
        self.fleet.mend(fault)?;
        self.watch(started + SPACING)?;
        let bots = self.cast.outcomes().into_iter().zip(before);
        let new = bots.map(|(now, before)| now.outages[before.outages.len()..].to_vec());
        let new = new.filter(|outages| !outages.is_empty());
        Ok(new.map(|outages| outages.iter().sum()).collect())
    }
}

fn longest(outages: &[f64]) -> f64 {
    outages.iter().copied().fold(0.0, f64::max)
}

pub(crate) fn run(flags: &Flags, report: &mut Report) -> Result<()> {
    if std::env::var_os(ISOLATED).is_none() {
        return isolate();
    }
    let runtime = tokio::runtime::Runtime::new()?;
    let (_entered, started) = (runtime.enter(), Instant::now());
    let fleet = Fleet::start()?;
    let mut soak = Soak {
        audit: Audit::start(&fleet.postgres),
        cast: Cast::start()?,
        memory: Vec::new(),
        fleet,
    };
    soak.watch(started + WARM_UP)?;
    let bots = soak.cast.outcomes();
    let trouble = bots.iter().find(|bot| !bot.joined).map(|bot| &bot.trouble);
    ensure!(trouble.is_none(), "a bot did not join: {trouble:?}");
    soak.measure_cost(report)?;

    let end = started + Duration::from_secs(u64::from(flags.minutes) * 60);
    let mut outages = BTreeMap::<_, Vec<f64>>::new();
    for (turn, fault) in ROUND.into_iter().cycle().enumerate() {
        if Instant::now() + SPACING > end {
            break;
        } else if turn % ROUND.len() == 0 {
            soak.memory.push(0.0);
        }
        let (at, mut felt) = (started.elapsed().as_secs(), soak.suffer(fault)?);
        let (bots, worst) = (felt.len(), longest(&felt));
        println!("  {at:>5} s  {fault:?}: {bots} bots were away, for at most {worst:.2} s");
        outages.entry(fault.name()).or_default().append(&mut felt);
    }
    soak.watch(end)?;
    conclude(&soak, outages, report)
}

fn conclude(
    soak: &Soak,
    outages: BTreeMap<(&str, u8), Vec<f64>>,
    report: &mut Report,
) -> Result<()> {
    for ((name, target), mut outages) in outages {
        outages.sort_by(f64::total_cmp);
        report.figure(
            &format!("{name}: bots that were away"),
            outages.len() as f64,
        );
        if let Some(median) = outages.get(outages.len() / 2) {
            report.figure(&format!("{name}: seconds until back, median"), *median);
        }
        report.at_most(
            &format!("{name}: seconds until back, at worst"),
            longest(&outages),
            target.into(),
        );
    }
    report.at_least(
        "saved edits that were followed",
        soak.audit.saved() as f64,
        1.0,
    );
    report.at_most("saved edits lost", soak.audit.lost() as f64, 0.0);
    let doubled = soak.cast.rooms_heard_from_two_servers();
    report.at_most(
        "rooms with two owners, as bots heard them",
        doubled as f64,
        0.0,
    );
    let (saves, strays) = Audit::saves_and_strays(&soak.fleet.postgres)?;
    report.figure("saves committed", saves);
    report.at_most("saves committed by a server without the lease", strays, 0.0);
    let (bookmarks, left) = Audit::bookmarks(&soak.fleet.postgres)?;
    report.figure("bookmarks of rounds saved", bookmarks);
    report.at_most("bookmarks not handed back in full", left, 0.0);
    report.at_most(
        "bots without a room at the end",
        soak.cast.absent() as f64,
        0.0,
    );
    for (round, megabytes) in (1..).zip(&soak.memory) {
        report.figure(
            &format!("the first server's most MB resident in round {round}"),
            *megabytes,
        );
    }
    match &soak.memory[..] {
        [_, second, .., last] => {
            report.at_most("its last round's against its second's", last / second, 1.1)
        }
        _ => report.note("a run of under three rounds says nothing of memory".to_owned()),
    }
    report.note("the servers, the database and the bots share this machine's cores".to_owned());
    Ok(())
}
