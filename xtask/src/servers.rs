//! Provides the proxies and the ACME service that the tests run the server with.
//!
//! Their packages are unpacked and not installed, since installing would start them as services.

use crate::command::{Run, announce, cache, is_on_path};
use crate::packages;
use anyhow::{Result, ensure};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// Each has a program of its own name.
const PACKAGES: [&str; 3] = ["caddy", "nginx", "pebble"];

/// Returns the folder whose `usr/bin` and `usr/sbin` have those that the system lacks.
pub(crate) fn provide() -> Result<PathBuf> {
    let folder = cache().join("servers");
    let is_unpacked = |name: &str| {
        ["usr/bin", "usr/sbin"]
            .iter()
            .any(|programs| folder.join(programs).join(name).exists())
    };
    let missing = PACKAGES
        .into_iter()
        .filter(|name| !is_on_path(name) && !is_unpacked(name));
    let missing: Vec<_> = missing.collect();
    if missing.is_empty() {
        return Ok(folder);
    }
    let names = missing.join(", ");
    ensure!(
        is_on_path("apt-get"),
        "install your system's packages for these, and try again: {names}"
    );
    announce(&format!("Unpacking {names} into {}", folder.display()));
    let archives = folder.join("archives");
    fs::create_dir_all(&archives)?;
    let mut download = Command::new("apt-get");
    download
        .args(["download", "-qq"])
        .args(missing)
        .current_dir(&archives);
    if download.read().is_none() {
        packages::refresh()?;
        download.run()?;
    }
    for archive in fs::read_dir(&archives)? {
        Command::new("dpkg-deb")
            .arg("--extract")
            .args([&archive?.path(), &folder])
            .run()?;
    }
    fs::remove_dir_all(archives)?;
    Ok(folder)
}
