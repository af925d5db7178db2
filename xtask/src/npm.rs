//! Installs a folder's npm packages, unless they are already as its lock file has them.

use crate::command::{Run, announce};
use anyhow::Result;
use std::fs;
use std::path::Path;
use std::process::Command;

/// `what` names the packages for people.
pub(crate) fn install(mut npm: Command, folder: &Path, what: &str) -> Result<()> {
    let lock = folder.join("package-lock.json");
    let installed = folder.join("node_modules/.parlor-lock.json");
    if fs::read(&installed).ok() != Some(fs::read(&lock)?) {
        announce(&format!("Installing {what} from npm"));
        npm.current_dir(folder)
            .args(["ci", "--no-audit", "--no-fund", "--ignore-scripts"])
            .run()?;
        fs::copy(lock, installed)?;
    }
    Ok(())
}
