//! Lints both programs for Windows and macOS, from a machine that has neither's C compiler.

use crate::command::{Run, announce, cache};
use crate::toolchain::Toolchain;
use anyhow::Result;
use std::process::Command;

const TARGETS: [&str; 2] = ["x86_64-pc-windows-gnu", "aarch64-apple-darwin"];

/// Dependencies build their C even for a lint, which links nothing. So this leaves empty objects.
const COMPILER: &str = r#"#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in
    -o) : >"$2" ;;
    -Fo*) : >"${1#-Fo}" ;;
  esac
  shift
done
"#;

pub(crate) fn run(toolchain: &Toolchain) -> Result<()> {
    toolchain.add_linters()?;
    let compiler = cache().join("empty-cc.sh");
    std::fs::create_dir_all(cache())?;
    std::fs::write(&compiler, COMPILER)?;
    Command::new("chmod").arg("+x").arg(&compiler).run()?;
    for target in TARGETS {
        announce(&format!("Linting for {target}"));
        (Command::new("rustup").args(["target", "add", target])).run()?;
        toolchain
            .cargo()
            .args(["clippy", "--locked", "--target", target])
            // CMake would try the compiler out, so libopus is said to be built already.
            .args([
                "--config",
                &format!("target.{target}.opus.rustc-link-lib=[]"),
            ])
            .args(["--package", "parlor", "--package", "parlor-server"])
            .args(["--package", "xtask", "--", "--deny", "warnings"])
            .env(format!("CC_{target}"), &compiler)
            .env(format!("CXX_{target}"), &compiler)
            .env(format!("AR_{target}"), "ar")
            .env("SDKROOT", "/")
            .env("PARLOR_WEB", "none")
            .run()?;
    }
    Ok(())
}
