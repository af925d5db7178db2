//! `bench render`: what a headset's frame costs in each game, beside three.js in the same browser.

use crate::process::Process;
use crate::report::Report;
use crate::server;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::Command;

/// The players of a busy scene, where a game has room for them.
const PLAYERS: u16 = 16;
/// The objects of the peer's two scenes.
const USUAL: u32 = 100;
const CROWD: u32 = 400;
/// The people who make a crowd in the lobby, which comes to 324 objects on average.
const CROWD_PLAYERS: u16 = 256;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Frames of warming up, then of timing, then of counting, for each scene
    #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(10..))]
    frames: u32,
    /// Measure this game alone, or `crowd`
    #[arg(long, value_name = "G")]
    game: Option<String>,
}

#[derive(Deserialize)]
struct Frame {
    draws: f64,
    triangles: f64,
    #[serde(default)]
    drawn: Value,
}

/// What `render/measure.js` prints.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Measured {
    first_frame_bytes: f64,
    milliseconds: Vec<f64>,
    frames: Vec<Frame>,
    created: Vec<String>,
    grown: f64,
    large: Value,
}

impl Measured {
    fn take(page: &str, flags: &Flags) -> Result<Self> {
        let variable = |name| {
            std::env::var_os(name)
                .with_context(|| format!("{name} is not set; run `cargo xtask bench`"))
        };
        let mut node = Command::new(variable("PARLOR_NODE")?);
        node.arg(PathBuf::from(variable("PARLOR_THREE")?).join("measure.js"));
        Process::start(node.args([page, &flags.frames.to_string()]))?
            .read(|line| serde_json::from_str(line).ok())
    }

    /// The mean of the middle half.
    fn time(&self) -> f64 {
        let mut sorted = self.milliseconds.clone();
        sorted.sort_by(f64::total_cmp);
        let middle = &sorted[sorted.len() / 4..sorted.len() * 3 / 4];
        middle.iter().sum::<f64>() / middle.len() as f64
    }

    fn most(&self, count: impl Fn(&Frame) -> Option<f64>) -> Option<f64> {
        self.frames.iter().filter_map(count).reduce(f64::max)
    }
}

pub(crate) fn run(flags: &Flags, report: &mut Report) -> Result<()> {
    report.note(
        "the headset is the IWER emulator, and the browser checks WebGL calls but draws nothing"
            .into(),
    );
    let mut peer = |objects: u32| -> Result<f64> {
        let [ordinary, instanced] = ["", "&instanced"]
            .map(|kind| Measured::take(&format!("three?objects={objects}{kind}"), flags));
        let ordinary = ordinary?;
        let name = format!("three.js, {objects} objects");
        report.figure(
            &format!("{name}: draws"),
            ordinary.most(|frame| Some(frame.draws)).unwrap_or(f64::NAN),
        );
        report.figure(
            &format!("{name}: ms in the frame callback"),
            ordinary.time(),
        );
        report.figure(
            &format!("{name}, instanced: ms in the frame callback"),
            instanced?.time(),
        );
        Ok(ordinary.time())
    };
    let allowed = [peer(USUAL)?, peer(CROWD)? / 2.0];

    let catalogue = parlor_catalogue::catalogue();
    let games = catalogue.entries().iter().map(|entry| entry.info);
    let mut scenes: Vec<_> = games
        .map(|game| (game.name, game.name, game.capacity.min(PLAYERS)))
        .collect();
    scenes.push(("crowd", catalogue.entrance(), CROWD_PLAYERS));
    scenes.retain(|(name, ..)| flags.game.as_ref().is_none_or(|game| game == name));
    ensure!(!scenes.is_empty(), "there is no such game");
    for (name, game, players) in scenes {
        let data = tempfile::tempdir()?;
        let (_server, site, _) = server::start(data.path())?;
        let wish = json!({"game": game, "seed": 3}).to_string();
        let answer = server::agent()
            .post(format!("{site}api/rooms"))
            .send(wish)?;
        let room: Value = serde_json::from_reader(answer.into_body().into_reader())?;
        let link = room["link"].as_str().context("a new room has a link")?;
        let others = (players - 1).to_string();
        let _bots = Process::start(server::program()?.args([
            "bots",
            link,
            "--count",
            &others,
            "--seconds",
            "3600",
        ]))?;
        judge(
            name,
            &Measured::take(&format!("{link}?tier=headset"), flags)?,
            allowed,
            report,
        );
    }
    Ok(())
}

/// `allowed` is the milliseconds of a usual scene, and of one with a crowd's objects.
fn judge(name: &str, measured: &Measured, allowed: [f64; 2], report: &mut Report) {
    let number = |value: &Value| value.as_f64().unwrap_or(f64::NAN);
    let frames = &measured.frames;
    let objects = frames
        .iter()
        .map(|frame| number(&frame.drawn["objects"]))
        .sum::<f64>()
        / frames.len() as f64;
    report.figure(&format!("{name}: objects, on average"), objects.round());
    let mut at_most = |what: &str, value: f64, target: f64| {
        report.at_most(&format!("{name}: {what}"), value, target)
    };
    for (what, portals, target) in [
        ("draws", false, 60.0),
        ("draws with portals in view", true, 100.0),
    ] {
        let draws =
            |frame: &Frame| ((frame.drawn["windows"] != 0) == portals).then_some(frame.draws);
        if let Some(most) = measured.most(draws) {
            at_most(what, most, target);
        }
    }
    let triangles = measured.most(|frame| Some(frame.triangles / 2.0));
    at_most("triangles an eye", triangles.unwrap_or(f64::NAN), 300_000.0);
    at_most("bytes a pixel", number(&measured.large["traffic"]), 48.0);
    at_most(
        "MB of GPU memory at 2064×2240 an eye",
        number(&measured.large["memory"]) / 1e6,
        256.0,
    );
    at_most(
        "ms in the frame callback",
        measured.time(),
        allowed[usize::from(objects >= CROWD.into())],
    );
    at_most(
        "pipelines, textures and buffers created",
        measured.created.len() as f64,
        0.0,
    );
    at_most("bytes by which wasm memory grew", measured.grown, 0.0);
    at_most(
        "MB fetched before the first frame",
        measured.first_frame_bytes / 1e6,
        2.5,
    );
}
