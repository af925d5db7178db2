//! The `parlor` program: its flags, and starting the link and the window.

mod account;
mod chores;
mod clipboard;
mod desk;
mod hardware;
mod hosting;
mod key;
mod media;
mod output;
mod pads;
mod player;
mod settings;
mod shaders;
mod shell;
mod solo;
mod speakers;
mod window;
mod worlds;

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use parlor_client::{Mode, Start};
use parlor_link::{Address, KnownServers};
use parlor_protocol::{Destination, Name, Token, Transport};
use parlor_scene::Tier;
use std::path::PathBuf;
use std::process::ExitCode;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// Plays Parlor in a window, or in a headset through OpenXR.
#[derive(Parser)]
#[command(version)]
struct Flags {
    /// A room's link [default: the public room of a server on this machine]
    link: Option<Address>,
    /// Play in a headset; the window mirrors it
    #[arg(long)]
    vr: bool,
    /// The same, with a tabletop game in your own room if the headset can show it
    #[arg(long)]
    ar: bool,
    /// The game of a local room, or of the server's public room if the link has no code
    #[arg(long, value_name = "G")]
    game: Option<String>,
    /// Play in a local room with bots
    #[arg(long)]
    offline: bool,
    /// Look on with a free camera, and take no part
    #[arg(long, conflicts_with = "offline")]
    spectate: bool,
    /// Record the local room to this new file
    #[arg(long, value_name = "FILE", requires = "offline")]
    record: Option<PathBuf>,
    /// Watch a recording with a free camera, and check that it plays to the same state hash
    #[arg(long, value_name = "FILE", conflicts_with_all = ["link", "offline", "game", "seed", "test_card"])]
    replay: Option<PathBuf>,
    /// Add the world in this file to your own, and play it: an exported one, or a build
    #[arg(long, value_name = "FILE", conflicts_with_all = ["replay", "game", "seed", "spectate"])]
    import: Option<PathBuf>,
    /// The settings' file [default: settings.toml in the user's folder for settings]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Print every setting as that file leaves it, name its wrong lines, and end
    #[arg(long)]
    show_settings: bool,
    /// Forget your sign-in to the link's server, or to every server, and end
    #[arg(long)]
    sign_out: bool,
    /// Your name for this once, of up to 16 characters
    #[arg(long, default_value = "", hide_default_value = true)]
    name: String,
    /// quic, webtransport or websocket [default: QUIC, or WebSocket if UDP is blocked]
    #[arg(long, value_name = "T")]
    transport: Option<Transport>,
    /// headset, phone, desktop or ultra [default: the settings', or the one that suits the machine]
    #[arg(long, value_name = "NAME")]
    tier: Option<Tier>,
    /// The window's size [default: 1280x720, or less on a small screen]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// The seed of a local room [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Open no audio device
    #[arg(long)]
    no_sound: bool,
    /// Show the display's test card, and no game
    #[arg(long)]
    test_card: bool,
    /// Show a still scene with every effect, and no game
    #[arg(long, conflicts_with_all = ["test_card", "replay"])]
    showroom: bool,
    /// End this many frames after play starts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Save the last frame, with all views side by side
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Keep diagnostics in this file, up to date while running and at the end
    #[arg(long, value_name = "JSON")]
    report: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|side| (16..=16_384).contains(side))
    };
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("it must look like 1280x720, with each side from 16 to 16384")
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    // These libraries' warnings are about the desktop, and nothing that a player can act on.
    let levels = Targets::new()
        .with_default(LevelFilter::WARN)
        .with_target("arboard", LevelFilter::ERROR)
        .with_target("egui_system_font_provider", LevelFilter::ERROR)
        .with_target("winit", LevelFilter::ERROR);
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(LevelFilter::WARN)
        .with_target(false)
        .without_time()
        .finish()
        .with(levels)
        .init();
    match run(flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(flags: Flags) -> Result<()> {
    let settings = settings::SettingsFile::new(flags.settings.clone());
    if flags.show_settings {
        return settings
            .context("this user has no folder for settings; name a file with --settings")?
            .show();
    }
    if flags.sign_out {
        return account::sign_out(flags.link.as_ref());
    }
    let address = flags.link.clone().unwrap_or_else(Address::this_machine);
    let (destination, game) = match address.destination.clone() {
        Destination::Public(linked) => {
            let game = flags.game.clone().or(linked);
            (Destination::Public(game.clone()), game)
        }
        room => (room, flags.game.clone()),
    };
    let catalogue = parlor_catalogue::catalogue();
    catalogue
        .find(game.as_deref())
        .map_err(|reason| anyhow!(reason))?;
    let imported = flags
        .import
        .as_ref()
        .map(|file| worlds::import(file, &catalogue));
    let destination = imported.transpose()?.unwrap_or(destination);
    let is_local = flags.offline || flags.replay.is_some() || flags.import.is_some();
    let mode = match (flags.test_card, is_local) {
        (true, _) => Mode::TestCard,
        _ if flags.showroom => Mode::Showroom,
        (_, true) => Mode::Offline,
        _ => Mode::Online,
    };
    let known = match directories::ProjectDirs::from("", "", "parlor").filter(|_| !mode.is_card()) {
        Some(folders) => KnownServers::open(&folders.data_dir().join("known-servers.txt"))
            .or_else(|reason| match mode {
                Mode::Online => Err(anyhow!(reason)),
                _ => Ok(KnownServers::unusable(reason)),
            })?,
        None => KnownServers::default(),
    };
    let mut secret = Token([0; 16]);
    getrandom::fill(&mut secret.0)
        .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    let start = Start {
        destination,
        game,
        name: Name::new(&flags.name),
        mode,
        touch: false,
        spectate: flags.spectate,
        secret,
        key: key::load()?.for_host(&address.host()),
    };
    let route = player::Route {
        address,
        only: flags.transport,
        known,
    };
    // A script gets the same room each time, and takes no world from a player.
    let keeps_worlds = flags.frames.is_none() || flags.import.is_some();
    let mut rooms = solo::Rooms::new(catalogue.clone(), flags.seed, keeps_worlds);
    flags
        .replay
        .iter()
        .try_for_each(|file| rooms.replay(file))?;
    flags
        .record
        .iter()
        .try_for_each(|file| rooms.record(file))?;
    let player = player::Player::start(catalogue, start, route, rooms, settings)
        .context("cannot start the network thread")?;
    shell::run(&flags, &player)?;
    if let Some(verdict) = player.verdict.get() {
        println!(
            "{}",
            verdict.as_ref().map_err(|reason| anyhow!("{reason}"))?
        );
    }
    Ok(())
}
