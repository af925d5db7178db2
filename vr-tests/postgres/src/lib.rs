//! A real PostgreSQL for one test or benchmark, on a loopback port and in a folder of its own.
//!
//! Its programs are those in `PARLOR_POSTGRES`, which `cargo xtask` sets, or else those on the path.
//! Whatever fails here panics.

use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

/// It is stopped and deleted when it is dropped.
pub struct Postgres {
    folder: TempDir,
    port: u16,
    /// The same port over UDP, which keeps others of these off it while PostgreSQL is not running.
    _claim: UdpSocket,
    /// Whether a commit waits for the disk.
    fsync: bool,
}

fn succeed(command: &mut Command) -> String {
    let output = command.output();
    let hint = "`cargo xtask test` provides PostgreSQL, and names it in PARLOR_POSTGRES";
    let Output {
        status,
        stdout,
        stderr,
    } = output.expect(hint);
    let said = String::from_utf8_lossy(&stderr);
    assert!(status.success(), "{command:?} failed; {hint}: {said}");
    String::from_utf8_lossy(&stdout).trim().to_owned()
}

/// One below those that the system gives out, so that no connection takes it during a restart.
fn free_port() -> (u16, UdpSocket) {
    use std::hash::{BuildHasher, RandomState};
    let ports = (0..).map(|turn| 20_000 + (RandomState::new().hash_one(turn) % 10_000) as u16);
    let mut free = ports.filter_map(|port| {
        let claim = UdpSocket::bind((Ipv4Addr::LOCALHOST, port)).ok()?;
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok()?;
        Some((port, claim))
    });
    free.next().expect("the search has no end")
}

impl Postgres {
    /// Makes an empty one, and waits until it answers. A busy disk does not hold up its commits,
    /// which outlast a [`crash`](Self::crash) all the same.
    pub fn start() -> Self {
        Self::new(false)
    }

    /// The same for a benchmark: its commits wait for the disk, as a host's do.
    pub fn start_durable() -> Self {
        Self::new(true)
    }

    fn new(fsync: bool) -> Self {
        let folder = tempfile::tempdir().expect("there is a folder for temporary files");
        let (port, _claim) = free_port();
        let this = Self {
            folder,
            port,
            _claim,
            fsync,
        };
        let password = this.folder.path().join("password");
        std::fs::write(&password, "owl").expect("the folder can be written");
        let flags = "--no-sync --encoding=UTF8 --locale=C --username=parlor --auth=scram-sha-256";
        succeed(
            this.program("initdb")
                .args(flags.split(' '))
                .arg("--pwfile")
                .arg(password),
        );
        this.resume();
        this
    }

    /// PostgreSQL refuses to run as root, so it runs in a namespace in which this user is another.
    fn program(&self, name: &str) -> Command {
        let programs = std::env::var_os("PARLOR_POSTGRES").map(PathBuf::from);
        let mut command = Command::new("unshare");
        command
            .args(["--map-user=1", "--map-group=1"])
            .arg(programs.unwrap_or_default().join(name))
            .env("PGDATA", self.folder.path().join("data"))
            .current_dir(&self.folder);
        command
    }

    /// Its port on 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// For `--database`. Its password is `owl`.
    pub fn url(&self) -> String {
        format!("postgres://parlor:owl@127.0.0.1:{}/postgres", self.port)
    }

    /// psql, connected to it, which prints bare values.
    pub fn psql(&self) -> Command {
        let mut psql = self.program("psql");
        psql.args([
            "--no-psqlrc",
            "--quiet",
            "--no-align",
            "--tuples-only",
            &self.url(),
        ]);
        psql
    }

    /// Runs a statement, and gives its rows as lines.
    pub fn ask(&self, sql: &str) -> String {
        succeed(self.psql().args(["--command", sql]))
    }

    /// Stops it with no warning, so that it must recover from its log.
    pub fn crash(&self) {
        succeed(self.program("pg_ctl").args(["stop", "--mode=immediate"]));
    }

    /// Starts it again, and waits until it answers.
    pub fn resume(&self) {
        let options = format!(
            "-p {} -h 127.0.0.1 -k '' -c shared_buffers=16MB -c fsync={}",
            self.port, self.fsync
        );
        succeed(
            self.program("pg_ctl")
                .args(["start", "--log=log", "--options", &options]),
        );
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self
            .program("pg_ctl")
            .args(["stop", "--mode=immediate"])
            .output();
    }
}
