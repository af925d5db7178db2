//! `bench golf`: whether a ball ever passes through anything, and what rolling it costs.

use crate::report::Report;
use crate::trials::{in_wasm, timed};
use anyhow::{Context, Result};
use parlor_catalogue::golf_trials::{self as trials, Tally};
use serde::Deserialize;

/// Of 72 Hz: five minutes of play.
const FRAMES: u32 = 21_600;
/// Shots that are played in wasm too, and must end in the same bits.
const COMPARED: u32 = 10_000;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Seeded shots at up to 30 m/s, over all holes
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1..))]
    shots: u32,
}

/// What `wasm/measure.mjs` prints. Its times are in milliseconds.
#[derive(Deserialize)]
struct Wasm {
    hash: u64,
    build: f64,
    rolling: f64,
}

/// Shares the shots among the cores.
fn play(shots: u32) -> Result<Vec<Tally>> {
    let share = shots.div_ceil(std::thread::available_parallelism()?.get() as u32);
    std::thread::scope(|scope| {
        let from = |first: u32| first..first.saturating_add(share).min(shots);
        let ranges = (0..shots).step_by(share as usize).map(from);
        let threads = Vec::from_iter(ranges.map(|range| scope.spawn(|| trials::shots(range))));
        let tallies = threads.into_iter().map(|thread| thread.join().ok());
        tallies.collect::<Option<_>>().context("a shot panicked")
    })
}

pub(crate) fn run(flags: &Flags, report: &mut Report) -> Result<()> {
    let (triangles, build) = timed(trials::build);
    let hash = trials::shots(0..COMPARED).hash;
    let (_, rolling) = timed(|| trials::frames(FRAMES));
    let wasm: Wasm = in_wasm("golf", [COMPARED, FRAMES])?;
    report.figure("triangles in the island", triangles as f64);
    for (place, build, rolling, target) in [
        ("natively", build, rolling, 0.1),
        ("in wasm", wasm.build, wasm.rolling, 0.25),
    ] {
        report.figure(&format!("ms to build and bake the island, {place}"), build);
        report.at_most(
            &format!("ms a frame for eight balls in motion, {place}"),
            rolling / f64::from(FRAMES),
            target,
        );
    }
    report.at_least(
        &format!("{COMPARED} shots end in the same bits in wasm"),
        f64::from(wasm.hash == hash),
        1.0,
    );

    let tallies = play(flags.shots)?;
    let sum = |count: &dyn Fn(&Tally) -> u32| f64::from(tallies.iter().map(count).sum::<u32>());
    for (index, outcome) in ["at rest", "holed", "out of bounds", "in water"]
        .into_iter()
        .enumerate()
    {
        report.figure(
            &format!("shots that end {outcome}"),
            sum(&|tally| tally.outcomes[index]),
        );
    }
    report.at_least("shots", flags.shots.into(), 1e6);
    report.at_most("escapes", sum(&|tally| tally.escapes), 0.0);
    Ok(())
}
