//! The `parlor-server` program: its flags, and running until it is told to stop.

mod bots;
mod invitation;

use anyhow::{Context, Result, anyhow};
use clap::{Args, Parser, Subcommand};
use parlor_link::DEFAULT_PORT;
use parlor_server::{Server, Settings, WebFile};
use std::io::IsTerminal;
use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use tracing::Level;
use tracing_subscriber::{filter::Targets, prelude::*};
use url::Url;

const WEB_FILES: &[WebFile] = include!(concat!(env!("OUT_DIR"), "/web_files.rs"));

/// Hosts games night: prints a link for friends to open in a headset, a browser or `parlor`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Joins a room with real clients that have no picture, and reports what they saw
    Bots(bots::Bots),
}

#[derive(Args)]
struct Serve {
    /// The address to listen on [default: every IPv4 and IPv6 address]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    bind: Option<IpAddr>,
    /// The port, for both TCP and UDP; 0 picks a free one [default: $PORT, or 8787]
    #[arg(long, value_name = "N", value_parser = parse_port)]
    port: Option<u16>,
    /// The folder for the server's identity [default: the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The seed of every room that names none [default: $SEED, or a new one for each]
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    /// The address at which players reach this server, for the links that it gives out
    #[arg(long, value_name = "URL", value_parser = parse_public_url)]
    public_url: Option<Url>,
    /// Record every room into this folder, for `parlor --replay`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
}

fn parse_port(text: &str) -> Result<u16, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "it must be a whole number from 0 to 65535")
}

fn parse_seed(text: &str) -> Result<u64, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "it must be a whole number from 0 to 2^64 - 1")
}

/// A flag's value, or else its variable's. Container files leave variables blank to mean unset.
fn flag_or_variable<T>(
    flag: Option<T>,
    name: &str,
    parse: fn(&str) -> Result<T, &'static str>,
) -> Result<Option<T>> {
    let text = std::env::var_os(name).unwrap_or_default();
    let text = text.to_string_lossy();
    if flag.is_some() || text.trim().is_empty() {
        return Ok(flag);
    }
    let value = parse(&text).map_err(|why| anyhow!("the variable {name} is {text:?}: {why}"));
    value.map(Some)
}

fn parse_address(text: &str) -> Result<IpAddr, &'static str> {
    let text = text.trim().trim_matches(['[', ']']);
    let text = if text.eq_ignore_ascii_case("localhost") {
        "127.0.0.1"
    } else {
        text
    };
    text.parse()
        .map_err(|_| "it must be an IP address with no port, such as 127.0.0.1 or ::")
}

fn parse_public_url(text: &str) -> Result<Url, &'static str> {
    let fit = |url: &Url| {
        ["http", "https"].contains(&url.scheme()) && url.query().or(url.fragment()).is_none()
    };
    Url::parse(text)
        .ok()
        .filter(fit)
        .ok_or("it must look like https://games.example or https://games.example/parlor")
}

#[tokio::main]
async fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // That library warns whenever a player hangs up.
    let wanted = Targets::new()
        .with_default(Level::INFO)
        .with_target("web_transport_quinn", Level::ERROR);
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        // Reporting that the log is closed would panic, in whichever room was logging.
        .log_internal_errors(false)
        .finish()
        .with(wanted)
        .init();
    // Each WebSocket is an open file, and many systems allow only 1,024 unless asked for more.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
    let outcome = match arguments.command {
        Some(Command::Bots(bots)) => bots.run().await,
        None => serve(arguments.serve).await.map(|()| ExitCode::SUCCESS),
    };
    match outcome {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(flags: Serve) -> Result<()> {
    let usual = || {
        Some(
            directories::ProjectDirs::from("", "", "parlor-server")?
                .data_dir()
                .to_owned(),
        )
    };
    let settings = Settings {
        bind: flags.bind,
        port: flag_or_variable(flags.port, "PORT", parse_port)?.unwrap_or(DEFAULT_PORT),
        data: flags
            .data
            .or_else(usual)
            .context("this user has no data folder; name one with --data")?,
        seed: flag_or_variable(flags.seed, "SEED", parse_seed)?,
        public_url: flags.public_url.clone(),
        record: flags.record,
        web: WEB_FILES,
    };
    let stop = stop_signal()?;
    let server = Server::start(settings, parlor_catalogue::catalogue())?;
    let coloured = std::io::stdout().is_terminal();
    invitation::print(&server, flags.public_url.as_ref(), coloured);
    stop.await;
    tracing::info!("shutting down");
    server.stop().await;
    Ok(())
}

/// Listens from now on, so that a signal during start-up is not missed.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
