//! The native client, on a screen that exists only in memory.

use super::{Client, Picture, Process, program};
use serde_json::Value;
use std::process::Command;
use tempfile::TempDir;

pub(crate) struct Screen {
    display: String,
    sockets: TempDir,
    _server: Process,
}

impl Screen {
    pub(crate) fn start() -> Self {
        // With no socket among the files, it is seen from this network alone.
        let arguments = "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -nolisten unix -noreset";
        let server = Process::start(
            Command::new("sh").args(["-c", &format!("exec Xvfb {arguments} 2>/dev/null")]),
        );
        Self {
            display: format!(":{}", server.until_printed("\n").trim()),
            sockets: TempDir::new().unwrap(),
            _server: server,
        }
    }

    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.sockets.path())
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    /// The command that starts the client.
    pub(crate) fn parlor(&self) -> Command {
        self.command(program("parlor"))
    }

    pub(crate) fn xdotool(&self, arguments: &str) {
        assert!(
            self.command("xdotool")
                .args(arguments.split(' '))
                .status()
                .unwrap()
                .success()
        );
    }
}

pub(crate) struct Native {
    pub(crate) process: Process,
    folder: TempDir,
}

impl Native {
    /// `command` ends with the client. The window is small unless the arguments say otherwise.
    pub(crate) fn start(mut command: Command, arguments: &str) -> Self {
        let folder = TempDir::new().unwrap();
        command
            .args(arguments.split(' '))
            .env("XDG_DATA_HOME", folder.path());
        command
            .arg("--report")
            .arg(folder.path().join("report.json"));
        command
            .arg("--screenshot")
            .arg(folder.path().join("last.png"));
        if !arguments.contains("--settings") {
            command
                .arg("--settings")
                .arg(folder.path().join("settings.toml"));
        }
        // Only a test that brings a device of its own is heard.
        if !command
            .get_envs()
            .any(|(name, _)| name == "ALSA_CONFIG_PATH")
        {
            command.arg("--no-sound");
        }
        if !arguments.contains("--size") {
            command.args(["--size", "320x180"]);
        }
        Self {
            process: Process::start(&mut command),
            folder,
        }
    }

    /// Waits for it to end well, and gives its last frame.
    #[track_caller]
    pub(crate) fn last_frame(&mut self) -> Picture {
        assert!(self.process.finish().success(), "{}", self.process.output());
        Picture::read(&self.folder.path().join("last.png"))
    }
}

impl Client for Native {
    fn state(&self) -> Value {
        let report = std::fs::read(self.folder.path().join("report.json"));
        report.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
    }

    fn complaints(&self) -> String {
        self.process.output()
    }
}
