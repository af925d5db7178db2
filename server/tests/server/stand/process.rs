//! The real `parlor-server` program, with its output in files.

use super::{Origin, eventually};
use std::fs::File;
use std::net::Ipv4Addr;
use std::path::Path;
use std::process::{Child, Command};
use tempfile::TempDir;

pub(crate) struct Process {
    child: Child,
    folder: TempDir,
}

impl Process {
    /// Runs it with `flags`, which are split at spaces, and whatever `adjust` adds.
    pub(crate) fn start(flags: &str, adjust: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = |name| File::create(folder.path().join(name)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_parlor-server"));
        command
            .args(flags.split_whitespace())
            .current_dir(&folder)
            .env_remove("PORT")
            .env_remove("SEED")
            .stdout(file("stdout"))
            .stderr(file("stderr"));
        let child = adjust(&mut command).spawn().unwrap();
        Self { child, folder }
    }

    pub(crate) fn run(flags: &str) -> Self {
        Self::start(flags, |command| command)
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn limit_file_size(&self, bytes: u64) {
        let (pid, limit) = (self.child.id().cast_signed(), Some((bytes, bytes)));
        rlimit::prlimit(pid, rlimit::Resource::FSIZE, limit, None).unwrap();
    }

    /// Its working folder.
    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn stdout(&self) -> String {
        self.read("stdout")
    }

    pub(crate) fn stderr(&self) -> String {
        self.read("stderr")
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.folder().join(name)).unwrap()).into_owned()
    }

    /// Waits for its invitation, and gives its IPv4 loopback origin and its first room's code.
    pub(crate) async fn invitation(&mut self) -> (Origin, String) {
        let text = eventually("the invitation", async || {
            let exit = self.child.try_wait().unwrap();
            assert_eq!(exit, None, "{}", self.stderr());
            Some(self.stdout()).filter(|text| text.contains("Ctrl+C"))
        })
        .await;
        let link = text
            .split_whitespace()
            .find(|word| word.starts_with("http:"));
        let (base, code) = link.unwrap().split_once("/r/").unwrap();
        let port = base.rsplit(':').next().unwrap().parse().unwrap();
        let origin = Origin::plain((Ipv4Addr::LOCALHOST, port).into());
        (origin, code.to_owned())
    }

    /// Stops it as a host does, where the system has a way.
    pub(crate) async fn stop(&mut self) {
        #[cfg(unix)]
        self.signal("TERM");
        #[cfg(not(unix))]
        self.child.kill().unwrap();
        self.exit_code().await;
    }

    pub(crate) async fn exit_code(&mut self) -> Option<i32> {
        let exit = eventually("the program's end", async || self.child.try_wait().unwrap());
        exit.await.code()
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        let status = Command::new("sh").args(["-c", &kill]).status();
        assert!(status.unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
