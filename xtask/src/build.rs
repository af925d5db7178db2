//! Builds the web client and the two programs.

use crate::command::{Run, announce, executable, root, target};
use crate::packages;
use crate::toolchain::{Toolchain, WASM};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy)]
pub(crate) enum Profile {
    /// Quick to build.
    Dev,
    /// Quick to fetch and to run.
    Release,
}

/// Builds and packs the web client, and returns the folder that the server embeds.
pub(crate) fn web(toolchain: &Toolchain, profile: Profile) -> Result<PathBuf> {
    let (name, folder, effort) = match profile {
        Profile::Dev => ("dev", "debug", "quick"),
        Profile::Release => ("web", "web", "small"),
    };
    announce("Building the web client");
    toolchain
        .cargo()
        .args([
            "build",
            "--locked",
            "--package",
            "parlor-web",
            "--target",
            WASM,
            "--profile",
            name,
        ])
        .run()?;
    announce("Packing the web client");
    let built = target().join(WASM).join(folder);
    let bundle = built.join("bundle");
    toolchain
        .cargo()
        .args([
            "run",
            "--locked",
            "--quiet",
            "--package",
            "parlor-bundle",
            "--",
        ])
        .args([
            &built.join("parlor_web.wasm"),
            &root().join("assets/page"),
            &bundle,
        ])
        .arg(effort)
        .run()?;
    Ok(bundle)
}

fn release(toolchain: &Toolchain, package: &str, web: &Path) -> Result<PathBuf> {
    let mut cargo = toolchain.cargo();
    cargo.env("PARLOR_WEB", web);
    announce(&format!("Building {package}"));
    cargo
        .args(["build", "--locked", "--release", "--package", package])
        .run()?;
    Ok(target().join("release").join(executable(package)))
}

pub(crate) fn host(toolchain: &Toolchain, flags: &[&str]) -> Result<()> {
    packages::install(&[packages::SERVER])?;
    if !target()
        .join("release")
        .join(executable("parlor-server"))
        .exists()
    {
        announce("This is the first build, which takes some minutes. Later starts take a moment");
    }
    let web = web(toolchain, Profile::Release)?;
    let mut server = Command::new(release(toolchain, "parlor-server", &web)?);
    become_program(server.args(flags))
}

/// In this program's place, the server gets its signals and gives its exit code.
#[cfg(unix)]
fn become_program(command: &mut Command) -> Result<()> {
    Err(std::os::unix::process::CommandExt::exec(command)).context("cannot start the server")
}

#[cfg(not(unix))]
fn become_program(command: &mut Command) -> Result<()> {
    command.run()
}

/// With the whole workspace's features, as the tests build it, so that nothing is built twice.
fn debug(toolchain: &Toolchain, package: &str, web: &Path) -> Result<PathBuf> {
    let arguments = ["build", "--locked", "--workspace", "--bins"];
    toolchain
        .cargo()
        .env("PARLOR_WEB", web)
        .args(arguments)
        .run()?;
    Ok(target().join("debug").join(executable(package)))
}

pub(crate) fn dist(toolchain: &Toolchain, profile: Profile) -> Result<()> {
    packages::install(&[packages::SERVER, packages::NATIVE_CLIENT])?;
    let folder = root().join("target/dist");
    fs::create_dir_all(&folder)?;
    let web = web(toolchain, profile)?;
    let build = match profile {
        Profile::Dev => debug,
        Profile::Release => release,
    };
    for package in ["parlor-server", "parlor"] {
        let (built, copy) = (
            build(toolchain, package, &web)?,
            folder.join(executable(package)),
        );
        // A program that is running can be unlinked, but not written to.
        let _ = fs::remove_file(&copy);
        fs::copy(built, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
    }
    crate::release::pack(&folder)?;
    announce(&format!(
        "Both programs and their packages are in {}",
        folder.display()
    ));
    Ok(())
}
