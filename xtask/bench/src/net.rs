//! `bench net`: its flags and its parts.

mod allocations;
mod capacity;
mod colyseus;
mod delay;
mod hall;
pub(crate) mod motion;
mod room;
mod trial;
mod wifi;

use crate::report::Report;
use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use parlor_bots::Motion;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

type Part = fn(&Bench, &mut Report) -> Result<()>;

/// Each part's name for `--only`, its heading, and what measures it.
#[rustfmt::skip]
const PARTS: &[(&str, &str, Part)] = &[
    ("room", "64 players on loopback, beside Colyseus", room::on_loopback),
    ("distance", "64 players at a 100 ms round trip", room::at_a_distance),
    ("capacity", "Rooms of 16 on one core", capacity::measure),
    ("hall", "One room of 256", hall::measure),
    ("allocations", "Allocations", allocations::measure),
    ("wifi", "150 ms round trip, 30 ms jitter and 5% loss, in memory", wifi::measure),
];

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A recording of a head and two hands [default: generated motion]
    #[arg(long, value_name = "CSV")]
    motion: Option<PathBuf>,
    /// How long each measurement lasts
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=600))]
    seconds: u64,
    /// Measure just this part; it may be given several times
    #[arg(long, value_name = "PART", value_parser = PossibleValuesParser::new(PARTS.iter().map(|part| part.0)))]
    only: Vec<String>,
    #[command(flatten)]
    tools: Tools,
}

/// What `cargo xtask` has built and installed.
#[derive(clap::Args)]
struct Tools {
    #[arg(long, env = "PARLOR_SERVER", hide = true)]
    server: PathBuf,
    #[arg(long, env = "PARLOR_NODE", hide = true)]
    node: PathBuf,
    /// The folder of the peer's scripts, with its packages installed.
    #[arg(long, env = "PARLOR_COLYSEUS", hide = true)]
    colyseus: PathBuf,
}

/// What every part works with.
struct Bench {
    tools: Tools,
    motion: Arc<Motion>,
    /// How long each measurement lasts.
    window: Duration,
}

/// Play before each measurement, for baselines and buffers to settle and V8 to compile.
const WARM_UP: Duration = Duration::from_secs(4);

pub(crate) fn run(flags: Flags, report: &mut Report) -> Result<()> {
    let motion = match &flags.motion {
        Some(file) => Motion::read(file).with_context(|| format!("cannot use {}", file.display())),
        None => Ok(motion::generate()),
    };
    let bench = Bench {
        tools: flags.tools,
        motion: Arc::new(motion?),
        window: Duration::from_secs(flags.seconds),
    };
    println!("The motion");
    for (ticks, age) in [(1, "one tick"), (4, "four ticks")] {
        let name = format!("motion: roughness from {age} back, bytes");
        report.figure(&name, motion::roughness(&bench.motion, ticks));
    }
    for (name, heading, measure) in PARTS {
        if flags.only.is_empty() || flags.only.iter().any(|wanted| wanted == name) {
            println!("\n{heading}");
            measure(&bench, report).with_context(|| format!("cannot measure the part {name}"))?;
        }
    }
    Ok(())
}
