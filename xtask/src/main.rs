//! `cargo xtask`: sets up what is missing, then builds, hosts, tests or measures Parlor.

mod bench;
mod build;
mod chart;
mod checks;
mod command;
mod conda;
mod cross;
mod fuzz;
mod monado;
mod npm;
mod packages;
mod postgres;
mod release;
mod servers;
mod toolchain;

use anyhow::{Result, bail};
use std::process::ExitCode;
use toolchain::Toolchain;

const USAGE: &str = "\
cargo xtask host [FLAGS]   build the server and start it, with parlor-server's flags
cargo xtask test [--full]  lint and test everything; --full adds the slow tests
cargo xtask bench NAME     measure against the targets; `bench --help` lists names and flags
cargo xtask fuzz [TARGET]  fuzz one parser, or each, for a minute or --seconds N
cargo xtask dist [--debug] build both programs and their packages into target/dist
cargo xtask cross          lint both programs for Windows and macOS, on Linux
cargo xtask chart          check the Helm chart against a Kubernetes API server
cargo xtask web            build the web client for development, and print its folder";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["host", flags @ ..] => build::host(&Toolchain::find()?, flags),
        ["test"] => checks::run(&Toolchain::find()?, false),
        ["test", "--full"] => checks::run(&Toolchain::find()?, true),
        ["bench", arguments @ ..] => bench::run(&Toolchain::find()?, arguments),
        ["fuzz", arguments @ ..] => fuzz::run(&Toolchain::find()?, arguments),
        ["dist"] => build::dist(&Toolchain::find()?, build::Profile::Release),
        ["dist", "--debug"] => build::dist(&Toolchain::find()?, build::Profile::Dev),
        ["cross"] => cross::run(&Toolchain::find()?),
        ["chart"] => chart::run(),
        ["web"] => {
            println!(
                "{}",
                build::web(&Toolchain::find()?, build::Profile::Dev)?.display()
            );
            Ok(())
        }
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!(
            "{:?} is not a task. The tasks are:\n{USAGE}",
            arguments.join(" ")
        ),
    }
}
