//! The `parlor-server` program: its flags, and running until it is told to stop.

mod bots;
mod invitation;

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand};
use parlor_server::{Server, Settings, WebFile};
use std::io::IsTerminal;
use std::net::IpAddr;
use std::path::PathBuf;
use std::process::ExitCode;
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
    /// The port, for both TCP and UDP; 0 picks a free one
    #[arg(long, value_name = "N", env = "PORT", default_value_t = 8787)]
    port: u16,
    /// The folder for the server's identity [default: the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The seed of every room that names none [default: a new one for each]
    #[arg(long, value_name = "N", env = "SEED")]
    seed: Option<u64>,
    /// The address at which players reach this server, for the links that it gives out
    #[arg(long, value_name = "URL", value_parser = parse_public_url)]
    public_url: Option<Url>,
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
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_target(false)
        .init();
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
        port: flags.port,
        data: flags
            .data
            .or_else(usual)
            .context("this user has no data folder; name one with --data")?,
        seed: flags.seed,
        public_url: flags.public_url.clone(),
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
