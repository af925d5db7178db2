//! Builds the web client and the two programs.

use crate::command::{Run, announce, executable, root, target};
use crate::packages;
use crate::toolchain::{Toolchain, WASM};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The licences of all that is built into the programs.
pub(crate) const LICENCES: &str = "THIRD-PARTY.txt";
const PACKER: &str = "parlor-bundle";

#[derive(Clone, Copy)]
pub(crate) enum Profile {
    /// Quick to build.
    Dev,
    /// Quick to fetch and to run.
    Release,
}

/// Builds the packer, and returns the command that runs it.
fn packer(toolchain: &Toolchain, profile: Profile) -> Result<Command> {
    let packages: &[&str] = match profile {
        // With the whole workspace's features, as the tests build it, so that it is built once.
        Profile::Dev => &["--workspace"],
        Profile::Release => &["--package", PACKER],
    };
    let build = ["build", "--locked", "--quiet", "--bin", PACKER];
    toolchain.cargo().args(build).args(packages).run()?;
    Ok(toolchain.command(target().join("debug").join(executable(PACKER))))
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
    packer(toolchain, profile)?
        .args([
            &built.join("parlor_web.wasm"),
            &root().join("assets/page"),
            &bundle,
        ])
        .arg(effort)
        .run()?;
    Ok(bundle)
}

/// Builds them together, so that what they share is built once, and returns their folder.
fn release(toolchain: &Toolchain, packages: &[&str], web: &Path) -> Result<PathBuf> {
    announce(&format!("Building {}", packages.join(" and ")));
    toolchain
        .cargo()
        .env("PARLOR_WEB", web)
        .args(["build", "--locked", "--release"])
        .args(packages.iter().flat_map(|package| ["--package", package]))
        .run()?;
    Ok(target().join("release"))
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
    let built = release(toolchain, &["parlor-server"], &web)?;
    let mut server = Command::new(built.join(executable("parlor-server")));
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
fn debug(toolchain: &Toolchain, web: &Path) -> Result<PathBuf> {
    let arguments = ["build", "--locked", "--workspace", "--bins"];
    toolchain
        .cargo()
        .env("PARLOR_WEB", web)
        .args(arguments)
        .run()?;
    Ok(target().join("debug"))
}

pub(crate) fn dist(toolchain: &Toolchain, profile: Profile) -> Result<()> {
    packages::install(&[packages::SERVER, packages::NATIVE_CLIENT])?;
    let folder = root().join("target/dist");
    fs::create_dir_all(&folder)?;
    let web = web(toolchain, profile)?;
    let programs = ["parlor-server", "parlor"];
    let built = match profile {
        Profile::Dev => debug(toolchain, &web)?,
        Profile::Release => release(toolchain, &programs, &web)?,
    };
    for name in programs.map(executable) {
        let (built, copy) = (built.join(&name), folder.join(name));
        // A program that is running can be unlinked, but not written to.
        let _ = fs::remove_file(&copy);
        fs::copy(built, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
    }
    packer(toolchain, profile)?
        .arg("licences")
        .arg(folder.join(LICENCES))
        .run()?;
    crate::release::pack(&folder)?;
    announce(&format!(
        "Both programs and their packages are in {}",
        folder.display()
    ));
    Ok(())
}
