//! Poor Wi-Fi, in memory: a lone player runs about the arena, and a spectator looks on.

use super::Bench;
use crate::report::Report;
use anyhow::{Context, Result, anyhow};
use glam::Vec2;
use parlor_play::{Conditions, Controls, Random, Rehearsal, Walk};
use parlor_protocol::Setup;
use parlor_space::Place;
use std::collections::VecDeque;

const POOR_WIFI: Conditions = Conditions {
    delay_ms: 75,
    jitter_ms: 30,
    loss: 0.05,
    duplication: 0.0,
};
const FRAME_RATE: u32 = 90;
/// Seconds to join and for the delay to settle, and then to measure, for each seed.
const SECONDS: [u32; 2] = [4, 120];
/// Metres in a frame above which the runner moves, below which a picture of them stands still, and
/// above which they have gone through a portal.
const RUNNING: f32 = 1.0 / FRAME_RATE as f32;
const STILL: f32 = RUNNING / 4.0;
const CROSSED: f32 = 2.0;
/// Frames for which the runner must have moved, for a picture that stands still to be a freeze.
/// It is longer than the way from their controls to the spectator's picture.
const LOOK_BACK: usize = 54;

#[derive(Debug, Default)]
struct Counts {
    ticks: u32,
    corrections: u32,
    crossings: u32,
    /// Those in which the runner should have been seen to move.
    frames: u32,
    frozen: u32,
    longest_delay: f32,
}

pub(super) fn measure(_: &Bench, report: &mut Report) -> Result<()> {
    let mut counts = Counts::default();
    (1..=8).try_for_each(|seed| run(seed, &mut counts))?;
    let percent = |part: u32, whole: u32| 100.0 * f64::from(part) / f64::from(whole);
    report.figure("poor Wi-Fi: crossings of a portal", counts.crossings.into());
    report.at_most(
        "poor Wi-Fi: ticks with a correction of over 1 cm, %",
        percent(counts.corrections, counts.ticks),
        1.0,
    );
    report.at_least(
        "poor Wi-Fi: frames in which others move without a freeze, %",
        100.0 - percent(counts.frozen, counts.frames),
        99.0,
    );
    report.at_most(
        "poor Wi-Fi: the most that others are behind their newest snapshot, ms",
        f64::from(counts.longest_delay) * 1000.0,
        120.0,
    );
    Ok(())
}

/// The runner slides along whatever wall they meet, and so into its portals.
fn run(seed: u64, counts: &mut Counts) -> Result<()> {
    let setup = Setup {
        seed,
        options: br#"{"bots": 0}"#.to_vec(),
    };
    let mut rehearsal = Rehearsal::new(&parlor_catalogue::catalogue(), "arena", setup)
        .map_err(|reason| anyhow!(reason))?;
    let runner = rehearsal.join("", false);
    rehearsal.run(1);
    rehearsal.conditions = POOR_WIFI;
    let spectator = rehearsal.spectate();
    rehearsal.seat(runner).hold(Controls {
        walk: Walk::Ahead(Vec2::NEG_Y),
        ..Controls::default()
    });
    rehearsal.run(SECONDS[0] * 30);

    let (mut random, mut steps) = (Random::new(seed), VecDeque::new());
    let (mut before, start) = (None::<[Place; 2]>, rehearsal.seat(runner).tally());
    for _ in 0..SECONDS[1] * FRAME_RATE {
        rehearsal.run_frame();
        let own = rehearsal
            .seat(runner)
            .rig()
            .context("the runner has no body")?;
        let (_, seen) = rehearsal
            .seat(spectator)
            .shown_rigs()
            .pop()
            .context("the runner is not seen")?;
        let Some([own_before, seen_before]) = before.replace([own.origin, seen.origin]) else {
            continue;
        };
        let step = own.origin.minus(own_before).length();
        if step < 2.0 * RUNNING {
            rehearsal.seat(runner).turn(random.between(0.0, 0.15));
        }
        counts.crossings += u32::from(step > CROSSED);
        steps.truncate(LOOK_BACK - 1);
        steps.push_front(step);
        if steps.len() == LOOK_BACK && steps.iter().all(|step| *step > RUNNING) {
            counts.frames += 1;
            counts.frozen += u32::from(seen.origin.minus(seen_before).length() < STILL);
        }
        counts.longest_delay = counts
            .longest_delay
            .max(rehearsal.seat(spectator).delay().unwrap_or_default());
    }
    let end = rehearsal.seat(runner).tally();
    counts.ticks += (end.snapshots - start.snapshots) as u32;
    counts.corrections += (end.corrections - start.corrections) as u32;
    Ok(())
}
