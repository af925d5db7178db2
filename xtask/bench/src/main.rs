//! The program behind `cargo xtask bench`, which builds it and says where its tools are.

mod avatars;
mod effects;
mod golf;
mod host;
mod net;
mod process;
mod render;
mod report;
mod server;
mod soak;
mod survival;
mod trials;
mod voice;
mod voxel;
mod worlds;

use anyhow::{Result, ensure};
use clap::{Parser, Subcommand};
use report::Report;
use std::process::ExitCode;

/// Measures Parlor against its targets, and beside its peer where it has one.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// End with a line of JSON that holds every figure and target
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Benchmark {
    /// Bytes, server CPU and capacity, beside Colyseus
    Net(net::Flags),
    /// How soon the server answers, and its memory and CPU while idle
    Host(host::Flags),
    /// Joining a hosted world with a thousand edits, and with a million
    Worlds,
    /// Draws, memory and main-thread time of a headset's frame, beside three.js
    Render(render::Flags),
    /// What each outdoor effect costs, and a headset's budgets in every weather
    Effects(effects::Flags),
    /// Generating, lighting and meshing terrain, beside two meshing crates
    Voxel(voxel::Flags),
    /// The tick and the bytes of sixteen survivors far apart, among 300 creatures
    Survival,
    /// Whether a golf ball ever passes through anything, and what rolling it costs
    Golf(golf::Flags),
    /// What posing a crowd costs a frame
    Avatars,
    /// How late and how clear speech is
    Voice,
    /// Three servers and 300 bots, through kills, pauses, database restarts and packet loss
    Soak(soak::Flags),
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    ensure!(
        cfg!(target_os = "linux"),
        "the benchmarks need Linux, to read a program's CPU time and memory"
    );
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mut report = Report::default();
    match arguments.benchmark {
        Benchmark::Avatars => avatars::run(&mut report)?,
        Benchmark::Survival => survival::run(&mut report)?,
        Benchmark::Voice => voice::run(&mut report)?,
        Benchmark::Worlds => worlds::run(&mut report)?,
        Benchmark::Effects(flags) => effects::run(&flags, &mut report)?,
        Benchmark::Golf(flags) => golf::run(&flags, &mut report)?,
        Benchmark::Host(flags) => host::run(&flags, &mut report)?,
        Benchmark::Render(flags) => render::run(&flags, &mut report)?,
        Benchmark::Voxel(flags) => voxel::run(&flags, &mut report),
        Benchmark::Soak(flags) => soak::run(&flags, &mut report)?,
        Benchmark::Net(flags) => net::run(flags, &mut report)?,
    }
    report.finish(arguments.json)
}
