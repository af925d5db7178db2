//! `bench host`: how soon the server answers, and what it costs while nobody plays.

use crate::process::Stopwatch;
use crate::report::Report;
use crate::server::{program, start};
use anyhow::{Result, ensure};
use std::time::Duration;

const STARTS: usize = 9;
/// A thousandth of a core is what `top` shows as nothing.
const NO_CPU: f64 = 0.001;
/// For the rooms that the bots have left to fall asleep, and their connections to close.
const SETTLING: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// How long the idle server is watched, before play and after it
    #[arg(long, value_name = "S", default_value_t = 15, value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
}

pub(crate) fn run(flags: &Flags, report: &mut Report) -> Result<()> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..STARTS {
        let data = tempfile::tempdir()?;
        for times in &mut times {
            times.push(start(data.path())?.2);
        }
    }
    for (kind, mut times) in ["first start", "later start"].into_iter().zip(times) {
        times.sort_by(f64::total_cmp);
        report.at_most(
            &format!("{kind}: ms until it answers, median"),
            times[STARTS / 2],
            200.0,
        );
        report.figure(
            &format!("{kind}: ms until it answers, slowest of {STARTS}"),
            times[STARTS - 1],
        );
    }

    let data = tempfile::tempdir()?;
    let (server, site, _) = start(data.path())?;
    let mut idle = |when: &str| {
        std::thread::sleep(SETTLING);
        let stopwatch = Stopwatch::start(server.id())?;
        std::thread::sleep(Duration::from_secs(flags.seconds));
        report.at_most(&format!("idle {when}: cores"), stopwatch.cores()?, NO_CPU);
        report.at_most(
            &format!("idle {when}: resident MB"),
            server.resident_megabytes()?,
            30.0,
        );
        anyhow::Ok(())
    };
    idle("before play")?;
    let bots = program()?
        .args(["bots", &site, "--count", "8", "--seconds", "3"])
        .output()?;
    ensure!(
        bots.status.success(),
        "{}",
        String::from_utf8_lossy(&bots.stderr)
    );
    idle("after eight have played")
}
