//! Whole matches against the bots, held to what makes a good game.

use super::party::{aiming, fighters, level, open, party, round};
use crate::bolt::Spark;
use crate::level::Level;
use glam::{Vec2, Vec3};
use parlor_play::{Controls, Random, Rehearsal, Trace, Walk};
use parlor_protocol::{SeatId, TICK_RATE};
use parlor_space::{Place, wrap_angle, yaw_of};
use std::collections::{BTreeMap, VecDeque};

/// Someone in their first minutes: they see a fifth of a second late, turn slowly, aim at where a
/// rival was with a shaky hand, hold the trigger, and only ever walk forwards.
struct Newcomer {
    level: Level,
    random: Random,
    /// What they are about to notice: whether the best target is hidden, and where it is.
    glimpses: VecDeque<Option<(bool, Place)>>,
    tremor: f32,
}

impl Newcomer {
    fn new(seed: u64) -> Self {
        Self {
            level: level(seed),
            random: Random::new(seed),
            glimpses: [None; 6].into(),
            tremor: 0.0,
        }
    }

    fn play(&mut self, rehearsal: &mut Rehearsal) {
        let rig = rehearsal.seat(0).rig().unwrap();
        let way_to = |place: Place| place.minus(rig.origin);
        let rivals = fighters(rehearsal).into_iter().skip(1);
        let glimpse = rivals
            .filter(|(_, rival)| rival.is_standing())
            .map(|(_, rival)| {
                let place = rival.rig.origin;
                let trace = self.level.ground.trace(rig.origin + Vec3::Y, way_to(place));
                (trace != Trace::Clear, place)
            })
            .min_by_key(|(hidden, place)| (*hidden, way_to(*place).length() as u32));
        self.glimpses.push_back(glimpse);
        let Some((hidden, place)) = self.glimpses.pop_front().flatten() else {
            return rehearsal.seat(0).hold(aiming(false));
        };
        self.tremor = self.tremor * 0.9 + self.random.between(-0.06, 0.06);
        let error = wrap_angle(yaw_of(way_to(place)) + self.tremor - rig.yaw);
        let advancing = hidden || way_to(place).length() > 4.0;
        rehearsal.seat(0).turn(error.clamp(-0.08, 0.08));
        rehearsal.seat(0).hold(Controls {
            walk: Walk::Ahead(Vec2::NEG_Y * f32::from(advancing)),
            ..aiming(!hidden && error.abs() < 0.4)
        });
    }
}

/// Plays until this many rounds are decided or five minutes a round have passed, and returns each
/// round's seconds.
fn play_rounds(
    rehearsal: &mut Rehearsal,
    rounds: usize,
    mut each_tick: impl FnMut(&mut Rehearsal),
) -> Vec<u32> {
    let (mut lengths, mut ticks) = (Vec::new(), 0);
    while lengths.len() < rounds {
        each_tick(rehearsal);
        rehearsal.run(1);
        let round = round(rehearsal);
        ticks += u32::from(!round.is_decided());
        if round.played as usize > lengths.len() || ticks == 300 * TICK_RATE {
            lengths.push(std::mem::take(&mut ticks) / TICK_RATE);
        }
    }
    lengths
}

#[test]
fn a_newcomer_wins_some_rounds_and_loses_some_and_none_drags() {
    let mut wins = 0;
    for seed in 0..8 {
        let (mut rehearsal, mut newcomer) = (party(seed, "", 1), Newcomer::new(seed));
        let lengths = play_rounds(&mut rehearsal, 3, |rehearsal| newcomer.play(rehearsal));
        assert!(lengths.iter().all(|seconds| *seconds < 90), "{lengths:?}");
        wins += fighters(&mut rehearsal)[0].1.points;
    }
    assert!((6..=19).contains(&wins), "{wins} of 24");
}

#[test]
fn someone_who_stands_idle_is_still_standing_after_fifteen_seconds() {
    for seed in 0..8 {
        let mut rehearsal = party(seed, "", 1);
        for _ in 0..15 {
            rehearsal.run(TICK_RATE);
            assert!(fighters(&mut rehearsal)[0].1.is_standing(), "seed {seed}");
        }
    }
}

#[test]
fn bots_never_get_stuck_and_end_a_round_with_no_help_within_two_minutes() {
    for seed in 0..6 {
        let mut spots = BTreeMap::new();
        let lengths = play_rounds(&mut party(seed, "", 1), 1, |rehearsal| {
            let now = rehearsal.now();
            for (key, bot) in fighters(rehearsal).into_iter().skip(1) {
                let (spot, since) = spots.entry(key).or_insert((bot.rig.origin, now));
                if bot.rig.origin.minus(*spot).length() > 1.5 {
                    (*spot, *since) = (bot.rig.origin, now);
                }
                assert!(now - *since < 6.0, "seed {seed}: stuck at {spot:?}");
            }
        });
        assert!(lengths[0] < 120, "seed {seed}: {lengths:?}");
    }
}

#[test]
fn a_round_of_sixteen_ends_within_two_minutes() {
    let lengths = play_rounds(&mut party(0, r#"{"bots": 15}"#, 1), 1, |_| {});
    assert!(lengths[0] < 120, "{lengths:?}");
}

#[test]
fn bots_waste_no_shots_on_someone_who_is_away() {
    let mut rehearsal = open(0, r#"{"bots": 2}"#).unwrap();
    let [_, absent] = [(); 2].map(|()| rehearsal.join("", false));
    rehearsal.run(5);
    rehearsal.disconnect(absent);
    let (_, SeatId(seat)) = rehearsal.seat(absent).held().unwrap();
    // The one who stays is the only target, so all of the bot's hits soon fall on them.
    let hit = (0..60 * TICK_RATE).any(|_| {
        rehearsal.run(1);
        let world = rehearsal.seat(0).world().unwrap();
        let mut sparks = world.all::<Spark>();
        sparks.any(|(_, spark)| spark.victim == Some(SeatId(0)))
    });
    let fighters = BTreeMap::from_iter(fighters(&mut rehearsal));
    assert!(hit && !fighters[&0].spared && fighters[&seat.into()].spared);
}
