//! `bench avatars`: what posing a crowd costs a headset's frame.

use crate::report::Report;
use crate::trials::{in_wasm, timed};
use anyhow::Result;
use parlor_avatar::trial::Trial;

const PEOPLE: u16 = 64;
/// Of 72 Hz: five minutes.
const FRAMES: u32 = 21_600;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let mut trial = Trial::default();
    report.figure(
        "ms to make the built-in avatars, natively",
        timed(|| trial.run(1, 1)).1,
    );
    let (posed, native) = timed(|| trial.run(PEOPLE, FRAMES));
    report.at_least("avatars", posed as f64, PEOPLE.into());
    let wasm: f64 = in_wasm("avatars", [PEOPLE.into(), FRAMES])?;
    for (place, all, target) in [("natively", native, 0.5), ("in wasm", wasm, 1.0)] {
        report.at_most(
            &format!("ms a frame for all of them, {place}"),
            all / f64::from(FRAMES),
            target,
        );
    }
    Ok(())
}
