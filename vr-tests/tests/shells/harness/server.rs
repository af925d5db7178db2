//! The server program, on its usual port.

use super::{Process, program};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub(crate) struct Server {
    pub(crate) process: Process,
    data: TempDir,
    flags: String,
}

impl Server {
    pub(crate) const ADDRESS: &str = "http://localhost:8787";

    pub(crate) fn start() -> Self {
        Self::start_program(&program("parlor-server"))
    }

    pub(crate) fn start_program(program: &Path) -> Self {
        Self::launch(program, "")
    }

    /// The flags are split at spaces.
    pub(crate) fn start_with(flags: &str) -> Self {
        Self::launch(&program("parlor-server"), flags)
    }

    pub(crate) fn launch(program: &Path, flags: &str) -> Self {
        let data = TempDir::new().unwrap();
        Self {
            process: launch(program, data.path(), flags),
            flags: flags.to_owned(),
            data,
        }
    }

    pub(crate) fn stop(&mut self) {
        self.process.signal("TERM");
        assert!(self.process.finish().success());
    }

    pub(crate) fn start_again(&mut self) {
        self.process = launch(&program("parlor-server"), self.data.path(), &self.flags);
    }

    /// The link of a new arena.
    pub(crate) fn arena(&self, seed: u64, bots: u32) -> String {
        self.room(&json!({"game": "arena", "seed": seed, "options": {"bots": bots}}))
    }

    pub(crate) fn room(&self, wish: &Value) -> String {
        let response = agent()
            .post(format!("{}/api/rooms", Self::ADDRESS))
            .send(wish.to_string());
        read(response)["link"].as_str().unwrap().to_owned()
    }

    pub(crate) fn players(&self, link: &str) -> Value {
        read(agent().get(link.replace("/r/", "/api/rooms/")).call())["players"].take()
    }
}

fn launch(program: &Path, data: &Path, flags: &str) -> Process {
    let process = Process::start(
        Command::new(program)
            .env_remove("PORT")
            .arg("--data")
            .arg(data)
            .args(flags.split_whitespace())
            .current_dir(data),
    );
    process.until_printed("Parlor is open");
    process
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().into()
}

fn read(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Value {
    serde_json::from_reader(response.unwrap().into_body().into_reader()).unwrap()
}
