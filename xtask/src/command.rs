//! Running other programs, and the folders that they work in.

use anyhow::{Context, Result, ensure};
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The repository.
pub(crate) fn root() -> PathBuf {
    // Asked of cargo at run time, since one build of this program can serve several checkouts.
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&package)
        .parent()
        .unwrap_or(Path::new("."))
        .to_owned()
}

/// Where cargo builds.
pub(crate) fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where tools are installed that the system lacks. It can be deleted at any time.
pub(crate) fn cache() -> PathBuf {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
        .into_iter()
        .find_map(env::var_os);
    let usual = named
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    usual.unwrap_or_else(target).join("parlor")
}

pub(crate) fn executable(name: &str) -> String {
    format!("{name}{}", env::consts::EXE_SUFFIX)
}

pub(crate) fn is_on_path(name: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(executable(name)).is_file())
}

/// Says what is about to take time.
pub(crate) fn announce(text: &str) {
    eprintln!("\n== {text}");
}

pub(crate) trait Run {
    /// Runs to the end, with its output shown.
    fn run(&mut self) -> Result<()>;

    /// What it prints, if it succeeds.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let words = [self.get_program()].into_iter().chain(self.get_args());
        let line = words
            .map(|word| word.to_string_lossy())
            .collect::<Vec<_>>()
            .join(" ");
        let status = self
            .status()
            .with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stderr(Stdio::null()).output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        output.status.success().then(|| text.trim().to_owned())
    }
}
