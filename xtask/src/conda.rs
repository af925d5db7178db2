//! Installs programs from conda-forge into a folder, where the system has none that will do.

use crate::command::{Run, announce, is_on_path};
use anyhow::{Context, Result};
use std::path::Path;
use std::process::Command;

/// `need` says why the system's own will not do.
pub(crate) fn install(need: &str, packages: &[String], folder: &Path) -> Result<()> {
    let mut names = ["micromamba", "mamba", "conda"].into_iter();
    let conda = names.find(|name| is_on_path(name));
    let conda = conda
        .with_context(|| format!("{need}. Mend that, or install micromamba, and try again"))?;
    announce(&format!(
        "{need}. Installing {} from conda-forge into {}",
        packages.join(" and "),
        folder.display()
    ));
    Command::new(conda)
        .args(["create", "--yes", "--quiet", "--override-channels"])
        .args(["--channel", "conda-forge", "--prefix"])
        .arg(folder)
        .args(packages)
        .run()
}
