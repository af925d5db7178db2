//! Starting the programs, and waiting for what they should do.

mod browser;
mod layer;
mod monado;
mod native;
mod picture;
mod process;
mod server;
mod tools;

pub(crate) use crate::slow::is_full_run;
pub(crate) use browser::Page;
pub(crate) use layer::Layer;
pub(crate) use monado::Monado;
pub(crate) use native::{Native, Screen};
pub(crate) use picture::Picture;
pub(crate) use process::Process;
pub(crate) use server::Server;
pub(crate) use tools::{fetch_trusting, issue, outcome, run, tool};

use glam::Vec3;
use serde_json::Value;
use std::fmt::Debug;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Far more than anything takes, even when software draws on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

/// Runs a test by itself, in a network of its own that has only loopback.
///
/// Monado listens on every address, and software drawing leaves no core for a second test.
pub(crate) fn isolated(test: impl FnOnce()) {
    static TURN: Mutex<()> = Mutex::new(());
    if std::env::var_os("PARLOR_ISOLATED").is_some() {
        ip("link set lo up");
        return test();
    }
    let _turn = TURN.lock();
    let name = std::thread::current().name().unwrap().to_owned();
    let output = Command::new("unshare")
        .args(["--map-root-user", "--net"])
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", &name, "--nocapture"])
        .env("PARLOR_ISOLATED", "1")
        .output()
        .unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if let Some(at) = errors.find("panicked at") {
        // At once, and past the test harness: a log that is cut short then still has the cause.
        let cause = String::from_iter(errors[at..].chars().take(1000));
        let _ = writeln!(std::io::stderr(), "{name} {cause}");
    }
    assert!(
        output.status.success() && out.contains("1 passed"),
        "{errors}\n{out}"
    );
}

pub(crate) fn ip(arguments: &str) {
    let path = format!("{}:/sbin", std::env::var("PATH").unwrap());
    assert!(
        Command::new("ip")
            .env("PATH", path)
            .args(arguments.split(' '))
            .status()
            .unwrap()
            .success()
    );
}

/// Looks again and again until `holds`, and returns what it saw then.
#[track_caller]
pub(crate) fn until<T: Debug>(
    what: &str,
    mut look: impl FnMut() -> T,
    holds: impl Fn(&T) -> bool,
) -> T {
    let started = Instant::now();
    loop {
        let seen = look();
        if holds(&seen) {
            return seen;
        }
        assert!(
            started.elapsed() < PATIENCE,
            "waited in vain until {what}; last seen: {seen:?}"
        );
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// A page or a native client.
pub(crate) trait Client {
    /// Its diagnostics, or null while it has none.
    fn state(&self) -> Value;

    /// What it has logged.
    fn complaints(&self) -> String;

    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        until(
            what,
            || (self.state(), self.complaints()),
            |(state, _)| holds(state),
        )
        .0
    }

    #[track_caller]
    fn until_playing(&self) -> Value {
        self.until("play starts", |state| state["frame"].as_u64() > Some(0))
    }

    /// Waits for frames that were all begun after this call.
    #[track_caller]
    fn pass_frames(&self, count: u64) -> Value {
        let now = self.until_playing()["frame"].as_u64().unwrap();
        self.until("frames pass", |state| {
            state["frame"].as_u64() > Some(now + count)
        })
    }

    /// Waits for the room's ticks, which go on when frames do not.
    #[track_caller]
    fn pass_snapshots(&self, count: u64) -> Value {
        let heard = self.state()["snapshots"].as_u64().unwrap();
        self.until("snapshots come", |state| {
            state["snapshots"].as_u64() > Some(heard + count)
        })
    }

    #[track_caller]
    fn until_moved(&self, from: &Value, metres: f32) -> Value {
        self.until("the player moves", |state| {
            position(state).distance(position(from)) > metres
        })
    }

    /// Waits until two frames in a row show one place.
    #[track_caller]
    fn until_still(&self) -> Value {
        let look = || [self.pass_frames(1), self.pass_frames(3)];
        let [_, last] = until("the player stands still", look, |[a, b]| {
            position(a).distance(position(b)) < 1e-3
        });
        last
    }
}

pub(crate) fn vector(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap_or(Vec3::NAN)
}

pub(crate) fn position(state: &Value) -> Vec3 {
    vector(&state["position"])
}

pub(crate) fn yaw(state: &Value) -> f32 {
    state["yaw"].as_f64().unwrap() as f32
}

/// What a client knows of another player.
pub(crate) fn other<'a>(state: &'a Value, name: &str) -> &'a Value {
    let mut others = state["others"].as_array().into_iter().flatten();
    others
        .find(|other| other["name"] == name)
        .unwrap_or(&Value::Null)
}

pub(crate) fn repository() -> PathBuf {
    let package = std::env::var("CARGO_MANIFEST_DIR").unwrap();
    Path::new(&package).parent().unwrap().to_owned()
}

pub(crate) fn script(name: &str) -> PathBuf {
    repository().join("vr-tests/scripts").join(name)
}

/// One of the programs that were built with these tests.
pub(crate) fn program(name: &str) -> PathBuf {
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
    let built = repository().join(target).join("debug").join(name);
    assert!(
        built.exists(),
        "{name} is not built; run `cargo xtask test`"
    );
    built
}
