//! Water, lava and plants under block ticks.

use super::lawn::{Lawn, named};
use super::party::Party;
use crate::Command;
use crate::agenda::Agenda;
use crate::flow::{self, MOST_IN_A_TICK};
use glam::IVec3;
use parlor_protocol::{TICK_RATE, Tick};
use parlor_voxels::{Block, Fluid};

fn wet(party: &Party, fluid: Fluid) -> usize {
    let cells = (-12..16).flat_map(|x| (-12..16).map(move |z| [x, 0, z]));
    let blocks = cells.map(|at| party.block(0, at));
    blocks.filter(|block| block.fluid() == Some(fluid)).count()
}

#[test]
fn water_spreads_seven_blocks_at_five_a_second_and_dries_up_with_its_source() {
    let mut party = Party::of(1);
    party.order(0, Command::Place([3, 0, 3], Block::WATER));
    party.run(TICK_RATE * 7 / 10);
    assert_eq!(wet(&party, Fluid::Water), 25);
    party.run(TICK_RATE * 2);
    assert_eq!(wet(&party, Fluid::Water), 113);
    assert_eq!(party.block(0, [10, 0, 3]), Block::WATER.with_flow(7));
    party.order(0, Command::Undo);
    party.run(TICK_RATE * 4);
    assert_eq!(party.level(0).edited_chunks().count(), 0);
}

#[test]
fn water_falls_and_two_sources_make_a_third() {
    let mut party = Party::of(1);
    for x in 2..5 {
        party.order(0, Command::Dig([x, -1, 2]));
    }
    party.order(0, Command::Place([2, -1, 2], Block::WATER));
    party.order(0, Command::Place([4, -1, 2], Block::WATER));
    party.run(TICK_RATE);
    assert_eq!(party.block(0, [3, -1, 2]), Block::WATER);
    party.order(0, Command::Dig([3, -2, 2]));
    party.run(TICK_RATE);
    let falling = Block::WATER.with_flow(Block::FALLING);
    assert_eq!(party.block(0, [3, -2, 2]), falling);
}

#[test]
fn lava_creeps_three_blocks_and_hardens_where_water_meets_it() {
    let mut party = Party::of(1);
    party.order(0, Command::Place([4, 0, 4], Block::LAVA));
    party.run(TICK_RATE * 5);
    assert_eq!(wet(&party, Fluid::Lava), 25);
    party.order(0, Command::Place([4, 1, 4], Block::WATER));
    party.run(TICK_RATE * 3);
    assert_eq!(party.block(0, [4, 0, 4]), Block::OBSIDIAN);
    assert_eq!(party.block(0, [5, 0, 4]), Block::COBBLE);
    assert_eq!(wet(&party, Fluid::Lava), 0);
}

#[test]
fn a_flower_goes_with_the_ground_beneath_it() {
    let mut party = Party::of(1);
    party.order(0, Command::Place([2, 0, 2], named("poppy")));
    party.order(0, Command::Dig([2, -1, 2]));
    party.run(5);
    assert_eq!(party.block(0, [2, 0, 2]), Block::AIR);
}

#[test]
fn a_flood_takes_a_bounded_share_of_each_tick_and_still_runs_its_course() {
    let (mut lawn, mut agenda) = (Lawn::new(), Agenda::default());
    lawn.fill([0, 3, 0], [19, 3, 19], Block::WATER);
    for index in 0..400 {
        let at = IVec3::new(index % 20, 3, index / 20);
        flow::stir(&mut agenda, &lawn.level, Tick(0), at, Block::AIR);
    }
    let mut busiest = 0;
    for now in (0..300).map(Tick) {
        let mut changes = 0;
        for _ in 0..MOST_IN_A_TICK {
            if let Some((at, Some(block))) = flow::next(&mut agenda, &lawn.level, now) {
                let was = lawn.level.block(at);
                lawn.level.set(at, block);
                flow::stir(&mut agenda, &lawn.level, now, at, was);
                changes += 1;
            }
        }
        busiest = busiest.max(changes);
    }
    assert!(busiest > MOST_IN_A_TICK / 3, "{busiest}");
    assert!(flow::next(&mut agenda, &lawn.level, Tick(u32::MAX)).is_none());
    assert!(lawn.level.block(IVec3::new(-7, 0, 9)).fluid().is_some());
}

#[test]
fn a_flow_that_a_kill_interrupts_goes_on_afterwards() {
    let mut party = Party::of(1);
    party.order(0, Command::Place([4, 0, 4], Block::LAVA));
    party.run(TICK_RATE * 2);
    let mut party = party.after_a_kill();
    assert!((1..25).contains(&wet(&party, Fluid::Lava)));
    party.run(TICK_RATE * 4);
    assert_eq!(wet(&party, Fluid::Lava), 25);
}
