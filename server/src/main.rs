//! The `parlor-server` program: its commands, and running until it is told to stop.

mod backup;
mod bots;
mod bounded;
mod check;
mod configuration;
mod doctor;
mod invitation;
mod moving;

use anyhow::Result;
use clap::{Parser, Subcommand};
use configuration::{Configuration, Flags};
use parlor_server::{Server, Settings, WebFile};
use std::io::IsTerminal;
use std::process::ExitCode;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, prelude::*};

const WEB_FILES: &[WebFile] = parlor_server::web_files!();

/// Hosts games night: prints a link for friends to open in a headset, a browser or `parlor`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = configuration::HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Joins a room with real clients that have no picture, and reports what they saw
    Bots(bots::Bots),
    /// Copies the database to a new file, also while the server runs
    Backup(backup::Backup),
    /// Puts a backup in the database's place, and keeps what was there
    Restore(backup::Backup),
    /// Copies the SQLite database and the server's secrets to PostgreSQL, for several servers to share
    Move(moving::Move),
    /// Says what a file holds, or why it cannot be used
    Check(check::Check),
    /// Tries HTTPS and every transport from here, and says what fails and what to do
    Doctor(doctor::Doctor),
}

#[tokio::main]
async fn main() -> ExitCode {
    run(Arguments::parse()).await.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

async fn run(arguments: Arguments) -> Result<ExitCode> {
    let Some(command) = arguments.command else {
        let Configuration { server, log, .. } = arguments.flags.configuration()?;
        prepare(log);
        return serve(server).await.map(|()| ExitCode::SUCCESS);
    };
    prepare(match command {
        // It gives the causes in its own words.
        Command::Doctor(_) => LevelFilter::OFF,
        _ => LevelFilter::INFO,
    });
    match command {
        Command::Bots(bots) => bots.run().await,
        Command::Backup(backup) => backup.make(),
        Command::Restore(backup) => backup.restore(),
        Command::Move(moving) => moving.run().await,
        Command::Check(check) => check.run(),
        Command::Doctor(doctor) => doctor.run().await,
    }
}

/// Starts the log, and lets the process hold many connections.
fn prepare(log: LevelFilter) {
    let wanted = Targets::new()
        // Libraries' finer lines can hold what clients sent, tokens included.
        .with_default(log.min(LevelFilter::INFO))
        .with_target("parlor", log)
        // That one repeats any part of a database's URL that it does not know.
        .with_target("sqlx_postgres::options", log.min(LevelFilter::ERROR))
        // That library warns whenever a player hangs up.
        .with_target("web_transport_quinn", log.min(LevelFilter::ERROR));
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(log)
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
}

async fn serve(settings: Settings) -> Result<()> {
    let settings = Settings {
        web: WEB_FILES,
        ..settings
    };
    let stop = stop_signal()?;
    let server = Server::start(settings.clone(), parlor_catalogue::catalogue())?;
    let coloured = std::io::stdout().is_terminal();
    invitation::print(&server, &settings, coloured);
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
    // Heeding SIGXFSZ makes a file that outgrows its limit fail to be written, and not end the program.
    drop(signal(SignalKind::from_raw(25))?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut close, mut shutdown) = (ctrl_c()?, ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
