//! What the rules save, and what they do with saves that they cannot read.

use super::lawn::named;
use super::party::Party;
use crate::gates::End;
use crate::grid::Tract;
use crate::{Command, Item, Voxel, saves};
use glam::IVec3;
use parlor_play::{Game, Parts};
use parlor_protocol::{Buttons, TICK_RATE};
use parlor_voxels::{Block, WorldType};

const TRACT: &str = "edits/0/0/0";

fn built() -> Party {
    let mut party = Party::of(1);
    party.order(0, Command::Place([2, 0, 2], named("bricks")));
    party.order(0, Command::Dig([-1, -1, -1]));
    party.run(TICK_RATE * 3);
    party
}

#[test]
fn three_seconds_after_a_change_a_kill_loses_no_block_place_hotbar_or_portal() {
    let mut party = built();
    let end = End::new(IVec3::new(9, -1, 0), IVec3::Y, IVec3::Z);
    party.order(0, Command::Open(true, end));
    party.order(0, Command::Select(3));
    party.order(0, Command::Take(Item::Block(named("lantern"))));
    party.order(0, Command::Fly(true));
    party.walk(0, [1.0, 0.0], Buttons::JUMP);
    party.run(20);
    party.walk(0, [0.0; 2], Buttons::NONE);
    party.run(TICK_RATE * 3);
    let before = party.body(0);
    let mut party = party.after_a_kill();
    let after = party.body(0);
    assert!(after.flying && after.feet() == before.feet());
    assert_eq!(after.held(), Item::Block(named("lantern")));
    assert_eq!(party.block(0, [2, 0, 2]), named("bricks"));
    assert_eq!(party.block(0, [-1, -1, -1]), Block::AIR);
    let pairs = party.level(0).gates.pairs().values();
    assert_eq!(Vec::from_iter(pairs.map(|pair| pair.second)), [Some(end)]);
}

#[test]
fn the_last_player_to_leave_takes_no_edit_with_them() {
    let mut party = Party::of(1);
    party.order(0, Command::Dig([2, -1, 2]));
    party.run(2);
    party.rehearsal.seat(0).leave();
    party.run(2);
    assert_eq!(party.after_a_kill().block(0, [2, -1, 2]), Block::AIR);
}

#[test]
fn a_block_that_is_put_back_as_it_was_takes_no_room() {
    let mut party = built();
    let saved = party.rehearsal.saves.get("voxel", TRACT).unwrap();
    assert_eq!(saves::check(TRACT, saved), Ok((1, 0)));
    party.order(0, Command::Dig([2, 0, 2]));
    party.run(TICK_RATE * 3);
    assert_eq!(party.rehearsal.saves.get("voxel", TRACT), None);
}

#[test]
fn a_saved_world_keeps_its_seed_and_type_whatever_the_room_is_opened_with() {
    let party = Party::with(1, 99, "generated", built().rehearsal.saves);
    let plan = party.level(0).plan;
    assert_eq!((plan.seed, plan.kind), (1, WorldType::Flat));
}

#[test]
fn a_save_that_is_empty_cut_short_or_from_a_later_version_is_never_written_over() {
    for (key, reason) in [(TRACT, "could not be read"), ("world", "cannot be opened")] {
        for damage in 0..3 {
            let mut party = built();
            let good = party.rehearsal.saves.get("voxel", key).unwrap();
            let later = [&[200], &good[1..]].concat();
            let bad = [&[], &good[..good.len() - 2], &later][damage].to_vec();
            party.rehearsal.saves.put("voxel", key, bad.clone());
            let mut party = party.after_a_kill();
            party.order(0, Command::Dig([3, -1, 3]));
            party.assert_refused(0, reason);
            party.run(TICK_RATE * 3);
            assert_eq!(party.rehearsal.saves.get("voxel", key), Some(&bad[..]));
            assert_eq!(party.block(0, [-1, -1, -1]), Block::AIR);
        }
    }
}

#[test]
fn a_block_that_is_due_over_a_border_is_saved_with_its_own_tract() {
    let mut party = Party::of(1);
    party.order(0, Command::Place([0, 0, 4], Block::LAVA));
    party.run(5);
    party.rehearsal.seat(0).leave();
    party.rehearsal.run(5);
    let key = "edits/0/-1/0";
    let saved = party.rehearsal.saves.get("voxel", key).unwrap();
    assert_eq!(saves::check(key, saved), Ok((0, 1)));
}

#[test]
fn a_small_file_that_would_fill_a_rooms_memory_is_refused() {
    let plan = crate::Plan::new(1, WorldType::Flat);
    let header = saves::of_edits(plan, []).into_iter();
    let mut parts = Parts::from_iter(header.map(|(key, bytes)| (key, bytes.unwrap())));
    for (due, cause) in [
        (1 << 20, None),
        ((1 << 20) + 1, Some("about to flow")),
        (7 << 20, Some("over 12 MiB")),
    ] {
        let tract = saves::write_tract(
            &Default::default(),
            std::iter::repeat_n(IVec3::ZERO, due),
            &Default::default(),
        );
        parts.insert(TRACT.to_owned(), tract);
        let refusal = (Voxel::WORLD.unwrap().survey)(&parts).err();
        assert_eq!(refusal.is_some(), cause.is_some(), "{refusal:?}");
        assert!(
            refusal
                .unwrap_or_default()
                .contains(cause.unwrap_or_default())
        );
    }
}

#[test]
fn tracts_at_opposite_ends_of_everything_are_far_apart() {
    let [least, most] = [i32::MIN, i32::MAX].map(|at| Tract::of(IVec3::splat(at)));
    assert_eq!(least.gap_squared(most), i64::MAX);
}
