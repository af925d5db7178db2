//! The linters and the tests, with all that they need.

use crate::build::{self, Profile};
use crate::command::{Run, announce, cache, is_on_path, root, target};
use crate::toolchain::{Toolchain, WASM};
use crate::{conda, fuzz, monado, npm, packages, servers};
use anyhow::{Result, ensure};
use std::panic::resume_unwind;
use std::process::Command;

const CARGO_DENY: &str = "0.19.0";

pub(crate) fn run(toolchain: &Toolchain, full: bool) -> Result<()> {
    ensure!(
        cfg!(target_os = "linux"),
        "the tests need Linux, for Monado and the fake gamepad"
    );
    packages::install(&[packages::SERVER, packages::NATIVE_CLIENT, packages::TESTS])?;
    toolchain.add_linters()?;
    // These mostly wait for the network and the disk, so the first build goes on beside them.
    let (web, peers) = std::thread::scope(|scope| {
        let peers = scope.spawn(|| {
            let what = "the browser driver, the headset emulator and the script linters";
            npm::install(Command::new("npm"), &root(), what)?;
            anyhow::Ok((monado::provide()?, servers::provide()?))
        });
        (build::web(toolchain, Profile::Dev), peers.join())
    });
    let (web, (monado, servers)) = (web?, peers.unwrap_or_else(|panic| resume_unwind(panic))?);
    let cargo = |task: &str| {
        let mut cargo = toolchain.cargo();
        cargo.args([task, "--locked"]).env("PARLOR_WEB", &web);
        cargo
    };
    announce("Linting");
    toolchain.cargo().args(["fmt", "--all", "--check"]).run()?;
    let fuzz_targets = ["--manifest-path", fuzz::MANIFEST];
    (toolchain.cargo().args(["fmt", "--check"]))
        .args(fuzz_targets)
        .run()?;
    lint_scripts()?;
    check_licences(toolchain)?;
    let strictly = ["--", "--deny", "warnings"];
    cargo("clippy")
        .args(["--workspace", "--all-targets"])
        .args(strictly)
        .run()?;
    cargo("clippy")
        .args(["--package", "parlor-web", "--target", WASM])
        .args(strictly)
        .run()?;
    cargo("clippy")
        .args(fuzz_targets)
        .arg("--target-dir")
        .arg(target())
        .args(strictly)
        .run()?;

    announce("Building the programs and their tests");
    cargo("build")
        .args(["--workspace", "--all-targets"])
        .run()?;
    if full {
        lint_workflows()?;
        crate::chart::run()?;
        build::dist(toolchain, Profile::Release)?;
        announce("Testing terrain as wasm, where it must be the same");
        cargo("test")
            .args([
                "--package",
                "parlor-voxels",
                "--test",
                "voxels",
                "--target",
                WASM,
            ])
            .env(
                "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER",
                "node ../../xtask/run-wasm.js",
            )
            .run()?;
    }
    announce("Testing");
    cargo("test")
        .args(["--workspace", "--no-fail-fast"])
        .env("PARLOR_MONADO", monado)
        .env("PARLOR_SERVERS", servers)
        .env("PARLOR_POSTGRES", crate::postgres::provide()?)
        .envs(full.then_some(("PARLOR_FULL", "1")))
        .run()
}

fn lint_scripts() -> Result<()> {
    tool("npm").args(["run", "--silent", "lint"]).run()?;
    tool("/usr/bin/python3")
        .args(["-m", "flake8", "--max-line-length=100", "vr-tests"])
        .run()?;
    let scripts = ["postinst", "prerm", "postrm"].map(|name| format!("xtask/debian/{name}"));
    tool("shellcheck").arg(".ci/run").args(scripts).run()
}

fn check_licences(toolchain: &Toolchain) -> Result<()> {
    let folder = cache().join("cargo-deny");
    if !folder.exists() {
        let need = "Licences are checked with cargo-deny";
        if conda::install(need, &[format!("cargo-deny={CARGO_DENY}")], &folder).is_err() {
            announce("conda-forge's cargo-deny is not to be had, so it takes some minutes");
        }
    }
    toolchain
        .command(toolchain.install("cargo-deny", CARGO_DENY)?)
        .args(["--locked", "check", "licenses"])
        .run()
}

fn lint_workflows() -> Result<()> {
    let folder = cache().join("actionlint");
    let cached = folder.join("bin/actionlint");
    let program = if is_on_path("actionlint") {
        "actionlint".into()
    } else {
        cached.clone()
    };
    if program == cached && !cached.exists() {
        conda::install(
            "The release workflow is checked with actionlint, and this system has none",
            &["actionlint".to_owned()],
            &folder,
        )?;
    }
    Command::new(program)
        .current_dir(root())
        .arg(".github/workflows/release.yml")
        .run()
}

fn tool(program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    command
}
