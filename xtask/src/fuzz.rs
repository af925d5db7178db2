//! Runs the fuzz targets one after another, under caps on memory and time.

use crate::command::{Run, announce, root, target};
use crate::packages;
use crate::toolchain::Toolchain;
use anyhow::{Context, Result, bail, ensure};
use std::fs;

pub(crate) const MANIFEST: &str = "vr-tests/fuzz/Cargo.toml";
const FOLDER: &str = "vr-tests/fuzz";
/// conda-forge has no build of it.
const CARGO_FUZZ: &str = "0.13.2";
const USUAL_SECONDS: u32 = 60;

const CAPS: [&str; 4] = [
    "-rss_limit_mb=1024",
    // The largest picture that an avatar may have takes 256 MiB.
    "-malloc_limit_mb=320",
    "-timeout=10",
    "-max_len=65536",
];
const HABITS: [&str; 3] = [
    // Some inputs take a thousand times as long as others.
    "-entropic_scale_per_exec_time=1",
    "-print_funcs=0",
    "-print_final_stats=1",
];

pub(crate) fn run(toolchain: &Toolchain, arguments: &[&str]) -> Result<()> {
    let (names, seconds) = choose(arguments, targets()?)?;
    ensure!(cfg!(unix), "fuzzing needs Linux or macOS");
    packages::install(&[packages::FUZZING])?;
    let program = toolchain.install("cargo-fuzz", CARGO_FUZZ)?;
    let folder = target().join("fuzz");
    for name in names {
        let [corpus, findings] = ["corpus", "findings"].map(|kind| folder.join(kind).join(&name));
        fs::create_dir_all(&corpus)?;
        fs::create_dir_all(&findings)?;
        announce(&format!("Fuzzing {name} for {seconds} s"));
        toolchain
            .command(&program)
            .args(["run", "--fuzz-dir", FOLDER, "--features", "libfuzzer"])
            // Sanitizers need a nightly Rust, and no parser of ours has unsafe code.
            .args(["--sanitizer", "none", "--debug-assertions"])
            .args(["--codegen-units", "16", "--target-dir"])
            .args([folder.as_os_str(), name.as_ref(), corpus.as_os_str()])
            .args(["--", &format!("-max_total_time={seconds}")])
            .arg(format!("-artifact_prefix={}/", findings.display()))
            .args(CAPS)
            .args(HABITS)
            .env("PARLOR_FUZZ_CORPUS", &corpus)
            .run()
            .with_context(|| format!("any input that failed is in {}", findings.display()))?;
    }
    Ok(())
}

fn targets() -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(root().join(FOLDER).join("targets"))? {
        let name = entry?.file_name();
        let name = name.to_str().and_then(|name| name.strip_suffix(".rs"));
        names.extend(name.map(str::to_owned));
    }
    names.sort();
    Ok(names)
}

/// The targets that are asked for, and the seconds for each.
fn choose(mut arguments: &[&str], known: Vec<String>) -> Result<(Vec<String>, u32)> {
    let (mut names, mut seconds) = (Vec::new(), USUAL_SECONDS);
    loop {
        arguments = match arguments {
            [] if names.is_empty() => return Ok((known, seconds)),
            [] => return Ok((names, seconds)),
            ["--seconds", number, rest @ ..] => {
                // To libFuzzer, 0 is for ever.
                let number = number.parse().ok().filter(|number| *number > 0);
                seconds = number.context("--seconds takes a whole number from 1 up")?;
                rest
            }
            [name, rest @ ..] if known.iter().any(|known| known == name) => {
                names.push((*name).to_owned());
                rest
            }
            [other, ..] => bail!(
                "{other:?} is neither `--seconds N` nor a target. The targets are: {}",
                known.join(", ")
            ),
        };
    }
}
