//! Provides PostgreSQL's programs, for the tests and the benchmarks to start their own.

use crate::command::{Run, cache};
use crate::conda;
use anyhow::Result;
use std::path::PathBuf;
use std::process::Command;

/// Where Debian keeps each version, off the path.
const VERSIONS: &str = "/usr/lib/postgresql";

/// Returns the folder that has them: the system's, or else conda-forge's.
pub(crate) fn provide() -> Result<PathBuf> {
    let cached = cache().join("postgres");
    let versions = std::fs::read_dir(VERSIONS).into_iter().flatten().flatten();
    let named = Command::new("pg_config").arg("--bindir").read();
    let mut folders = (versions.map(|version| version.path().join("bin")))
        .chain(named.map(|folder| folder.trim().into()))
        .chain([cached.join("bin")]);
    if let Some(folder) = folders.find(|folder| folder.join("initdb").exists()) {
        return Ok(folder);
    }
    let need = "The tests need PostgreSQL's server programs, and this system has none";
    conda::install(need, &["postgresql".to_owned()], &cached)?;
    Ok(cached.join("bin"))
}
