//! Builds the benchmarks, installs the peers that they measure against, and runs one.

use crate::build::{self, Profile};
use crate::command::{Run, announce, cache, executable, root, target};
use crate::toolchain::{Toolchain, WASM};
use crate::{conda, npm, packages};
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The oldest that Colyseus runs on.
const NODE: u32 = 22;

pub(crate) fn run(toolchain: &Toolchain, arguments: &[&str]) -> Result<()> {
    packages::install(&[packages::SERVER, packages::NATIVE_CLIENT])?;
    let (node, colyseus) = (find_node()?, root().join("xtask/bench/colyseus"));
    // npm is a script for whichever Node comes first on the path.
    let beside = node.parent().map(Path::to_owned);
    let path = env::var_os("PATH").unwrap_or_default();
    let mut npm = Command::new("npm");
    npm.env(
        "PATH",
        env::join_paths(beside.into_iter().chain(env::split_paths(&path)))?,
    );
    npm::install(npm, &colyseus, "Colyseus")?;

    let (three, draws) = (
        root().join("xtask/bench/render"),
        arguments.contains(&"render"),
    );
    if draws {
        packages::install(&[packages::TESTS])?;
        npm::install(
            Command::new("npm"),
            &root(),
            "the browser driver and the headset emulator",
        )?;
        npm::install(Command::new("npm"), &three, "three.js")?;
    }

    if arguments.contains(&"golf") || arguments.contains(&"avatars") {
        announce("Building the trials as the web client is built");
        toolchain
            .cargo()
            .args(["build", "--locked", "--package", "parlor-bench-wasm"])
            .args(["--target", WASM, "--profile", "web"])
            .run()?;
    }
    let trials = target().join(WASM).join("web/parlor_bench_wasm.wasm");

    // Only these depend on the web client, which takes minutes to build.
    let web = match draws || arguments.contains(&"host") {
        true => build::web(toolchain, Profile::Release)?,
        false => "none".into(),
    };
    announce("Building the server and the benchmarks");
    toolchain
        .cargo()
        .env("PARLOR_WEB", web)
        .args(["build", "--locked", "--release"])
        .args(["--package", "parlor-server", "--package", "parlor-bench"])
        .run()?;
    let built = |name: &str| target().join("release").join(executable(name));
    let mut postgres = None;
    if arguments.contains(&"soak") {
        packages::install(&[packages::TESTS])?;
        postgres = Some(("PARLOR_POSTGRES", crate::postgres::provide()?));
    }
    announce("Measuring. Other work on this machine makes the figures worse");
    Command::new(built("parlor-bench"))
        .args(arguments)
        .envs(postgres)
        .env("PARLOR_SERVER", built("parlor-server"))
        .env("PARLOR_NODE", node)
        .env("PARLOR_THREE", three)
        .env("PARLOR_TRIALS", trials)
        .env("PARLOR_COLYSEUS", colyseus)
        .run()
}

fn find_node() -> Result<PathBuf> {
    let folder = cache().join(format!("node-{NODE}"));
    let cached = folder.join("bin/node");
    let serves = |node: &Path| {
        let answer = Command::new(node)
            .args([
                "--print",
                "parseInt(process.versions.node) + ' ' + process.execPath",
            ])
            .read()?;
        let (version, path) = answer.split_once(' ')?;
        (version.parse::<u32>().ok()? >= NODE).then(|| path.into())
    };
    if let Some(node) = serves(Path::new("node")).or_else(|| serves(&cached)) {
        return Ok(node);
    }
    let need = format!("Colyseus needs Node {NODE} or later, and this system has none");
    conda::install(&need, &[format!("nodejs={NODE}")], &folder)?;
    Ok(cached)
}
