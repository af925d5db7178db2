//! Timing the same work here and in wasm.

use crate::process::Process;
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

/// Its result, and its milliseconds.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64() * 1e3)
}

/// What `wasm/measure.mjs` prints.
pub(crate) fn in_wasm<T: DeserializeOwned>(kind: &str, counts: [u32; 2]) -> Result<T> {
    let variable = |name| {
        std::env::var_os(name)
            .with_context(|| format!("{name} is not set; run `cargo xtask bench`"))
    };
    let mut node = Command::new(variable("PARLOR_NODE")?);
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/wasm/measure.mjs"))
        .arg(variable("PARLOR_TRIALS")?)
        .arg(kind)
        .args(counts.map(|count| count.to_string()));
    Process::start(&mut node)?.read(|line| serde_json::from_str(line).ok())
}
