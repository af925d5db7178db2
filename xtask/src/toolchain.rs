//! Finds or installs one Rust toolchain that builds for both this machine and the web.

use crate::command::{Run, announce, cache, executable, root};
use crate::conda;
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) const WASM: &str = "wasm32-unknown-unknown";
/// The version that is installed from conda-forge when rustup cannot add the wasm target.
const CONDA_RUST: &str = "1.96.0";

pub(crate) struct Toolchain {
    /// The programs' folder, unless the user's own Rust serves.
    programs: Option<PathBuf>,
}

impl Toolchain {
    pub(crate) fn find() -> Result<Self> {
        let own = Self { programs: None };
        let folder = cache().join(format!("rust-{CONDA_RUST}"));
        let cached = Self {
            programs: Some(folder.join(if cfg!(windows) { "Library/bin" } else { "bin" })),
        };
        if own.has_wasm() {
            return Ok(own);
        }
        if cached.has_wasm() {
            return Ok(cached);
        }
        announce("Adding Rust's wasm target, for the web client");
        let mut rustup = Command::new("rustup");
        if rustup.args(["target", "add", WASM]).read().is_some() && own.has_wasm() {
            return Ok(own);
        }
        let packages = [
            format!("rust={CONDA_RUST}"),
            format!("rust-std-{WASM}={CONDA_RUST}"),
        ];
        conda::install(
            &format!("`rustup target add {WASM}` failed"),
            &packages,
            &folder,
        )?;
        Ok(cached)
    }

    fn has_wasm(&self) -> bool {
        let folder = self
            .command("rustc")
            .args(["--print", "target-libdir", "--target", WASM])
            .read();
        folder.is_some_and(|folder| Path::new(&folder).is_dir())
    }

    /// A minimal rustup profile has neither.
    pub(crate) fn add_linters(&self) -> Result<()> {
        let has = |tool: &str| self.cargo().args([tool, "--version"]).read().is_some();
        if has("clippy") && has("fmt") {
            return Ok(());
        }
        announce("Adding clippy and rustfmt");
        Command::new("rustup")
            .args(["component", "add", "clippy", "rustfmt"])
            .run()
    }

    /// Builds a crate's program into the cache, unless it is there.
    pub(crate) fn install(&self, name: &str, version: &str) -> Result<PathBuf> {
        let folder = cache().join(name);
        let program = folder.join("bin").join(executable(name));
        if !program.exists() {
            announce(&format!("Building {name} into {}", folder.display()));
            self.cargo()
                .args(["install", "--locked", "--debug", name])
                .args(["--version", version, "--root"])
                .arg(&folder)
                .run()?;
        }
        Ok(program)
    }

    pub(crate) fn cargo(&self) -> Command {
        self.command("cargo")
    }

    /// One of its programs, or by a whole path another that uses them.
    pub(crate) fn command(&self, name: impl AsRef<Path>) -> Command {
        let mut command = Command::new(self.programs.clone().unwrap_or_default().join(name));
        command.current_dir(root());
        // What `cargo run` told this program about itself would make build scripts run again.
        let own = |name: &str| {
            name == "CARGO" || name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        };
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(own)) {
            command.env_remove(name);
        }
        if let Some(programs) = &self.programs {
            let path = env::var_os("PATH").unwrap_or_default();
            let folders = [programs.clone()]
                .into_iter()
                .chain(env::split_paths(&path));
            command.env("PATH", env::join_paths(folders).unwrap_or(path.clone()));
            command
                .env_remove("RUSTUP_TOOLCHAIN")
                .env_remove("LD_LIBRARY_PATH");
            // conda's own linker looks in its own folders, where the system's libraries are not.
            let linker = format!(
                "CARGO_TARGET_{}_UNKNOWN_LINUX_GNU_LINKER",
                env::consts::ARCH.to_uppercase()
            );
            if env::var_os(&linker).is_none() {
                command.env(linker, "cc");
            }
        }
        command
    }
}
