//! Walking, jumping, climbing, swimming and flying.

use super::lawn::{Lawn, assert_near, named};
use crate::Command;
use crate::grid::block_at;
use crate::motion::{Deed, touches};
use glam::{IVec3, Vec2, Vec3};
use parlor_play::Random;
use parlor_protocol::{Buttons, Intent};
use parlor_voxels::{Block, TOP};

#[test]
fn a_body_walks_sprints_and_sneaks_at_the_stated_speeds_in_any_direction() {
    let paces = [
        (Buttons::NONE, 4.3),
        (Buttons::SPRINT, 7.0),
        (Buttons::SNEAK, 1.3),
    ];
    for (buttons, speed) in paces {
        for way in [Vec2::X, Vec2::new(-0.6, 0.8)] {
            let mut lawn = Lawn::new();
            lawn.go(way, buttons, 0.5);
            let start = lawn.feet();
            lawn.go(way, buttons, 2.0);
            assert_near(lawn.feet().distance(start) / 2.0, speed, 0.07);
            assert_eq!(lawn.feet().y, 0.0);
        }
    }
}

#[test]
fn a_body_is_six_tenths_wide_and_fits_a_doorway_of_one_by_two_but_not_under_a_slab() {
    let mut lawn = Lawn::new();
    lawn.fill([3, 0, -3], [3, 3, 3], Block::STONE);
    lawn.go(Vec2::X, Buttons::SPRINT, 1.0);
    assert_near(lawn.feet().x, 2.7, 0.002);
    lawn.fill([3, 0, 0], [3, 0, 0], Block::AIR);
    lawn.fill([3, 1, 0], [3, 1, 0], named("oak_slab").with_state(1));
    lawn.go(Vec2::X, Buttons::NONE, 1.0);
    assert_near(lawn.feet().x, 2.7, 0.002);
    lawn.fill([3, 1, 0], [3, 1, 0], Block::AIR);
    lawn.go(Vec2::X, Buttons::NONE, 1.0);
    assert!(lawn.feet().x > 5.0);
}

#[test]
fn a_jump_clears_one_block_and_not_two_and_ends_with_a_landing() {
    let mut lawn = Lawn::new();
    lawn.go(Vec2::ZERO, Buttons::JUMP, 0.04);
    assert_near(lawn.rest(1.0), 1.25, 0.03);
    assert!(matches!(lawn.deeds[..], [Deed::Landed(7.0..9.0)]));
    lawn.fill([2, 0, -1], [4, 0, 1], Block::STONE);
    lawn.fill([5, 0, -1], [5, 2, 1], Block::STONE);
    lawn.go(Vec2::X, Buttons::JUMP, 4.0);
    lawn.rest(1.0);
    assert!(lawn.feet().abs_diff_eq(Vec3::new(4.7, 1.0, 0.5), 0.002));
}

#[test]
fn slabs_and_stairs_are_walked_up_and_a_whole_block_only_by_those_who_climb() {
    let mut lawn = Lawn::new();
    lawn.fill([2, 0, 0], [2, 0, 0], named("oak_slab"));
    lawn.fill([3, 0, 0], [20, 0, 0], Block::STONE);
    lawn.fill([4, 1, 0], [4, 1, 0], named("oak_stairs").with_state(1));
    lawn.fill([5, 1, 0], [20, 1, 0], Block::STONE);
    lawn.fill([7, 2, 0], [20, 2, 0], Block::STONE);
    lawn.go(Vec2::X, Buttons::NONE, 3.0);
    assert!(lawn.feet().abs_diff_eq(Vec3::new(6.7, 2.0, 0.5), 0.002));
    lawn.go(Vec2::X, Buttons::CLIMB, 0.5);
    assert_eq!(lawn.feet().y, 3.0);
}

#[test]
fn a_sneaking_body_stops_at_an_edge_and_a_walking_one_falls() {
    let mut lawn = Lawn::new();
    lawn.fill([2, -3, -3], [9, -1, 3], Block::AIR);
    lawn.go(Vec2::X, Buttons::SNEAK, 4.0);
    assert!(lawn.feet().y == 0.0 && (2.0..2.3).contains(&lawn.feet().x));
    lawn.go(Vec2::X, Buttons::NONE, 1.0);
    assert_eq!(lawn.feet().y, -3.0);
}

#[test]
fn a_swimmer_sinks_slowly_rises_and_climbs_out() {
    let mut lawn = Lawn::new();
    lawn.fill([-3, -6, -3], [3, -1, 3], Block::WATER);
    lawn.rest(2.0);
    let depth = lawn.feet().y;
    lawn.rest(1.0);
    assert_near(depth - lawn.feet().y, 0.6, 0.02);
    lawn.go(Vec2::X, Buttons::JUMP, 4.0);
    lawn.rest(1.0);
    assert!(lawn.feet().y == 0.0 && lawn.feet().x > 4.0);
}

#[test]
fn a_flyer_hovers_rises_to_a_ceiling_above_the_world_and_lands() {
    let mut lawn = Lawn::new();
    lawn.body.heed(&Command::Fly(true));
    lawn.go(Vec2::ZERO, Buttons::JUMP, 1.0);
    lawn.rest(0.5);
    let height = lawn.feet().y;
    lawn.go(Vec2::X, Buttons::NONE, 1.0);
    assert!(height > 7.0 && lawn.feet().y == height && lawn.feet().x > 9.0);
    lawn.go(Vec2::ZERO, Buttons::SNEAK, 2.0);
    assert!(lawn.body.grounded && !lawn.body.flying);
    lawn.put([0.5, TOP as f32 + 60.0, 0.5]);
    lawn.body.heed(&Command::Fly(true));
    assert_eq!(lawn.go(Vec2::ZERO, Buttons::JUMP, 2.0), TOP as f32 + 64.0);
}

#[test]
fn the_fastest_fall_stops_on_a_carpet_in_the_air() {
    let mut lawn = Lawn::new();
    lawn.fill([0, 20, 0], [0, 20, 0], named("red_carpet"));
    lawn.put([0.5, 250.0, 0.5]);
    lawn.rest(8.0);
    assert_eq!(lawn.feet().y, 20.0625);
    assert_eq!(lawn.deeds, [Deed::Landed(50.0)]);
}

#[test]
fn a_body_that_was_built_over_rises_to_the_top() {
    let mut lawn = Lawn::new();
    lawn.fill([-1, 0, -1], [1, 5, 1], Block::STONE);
    lawn.rest(2.0);
    assert_eq!(lawn.feet().y, 6.0);
}

#[test]
fn a_head_that_leans_into_a_wall_leaves_the_body_outside_and_a_teleport_stops_there() {
    let mut lawn = Lawn::new();
    lawn.fill([2, 0, -3], [2, 3, 3], Block::STONE);
    for _ in 0..40 {
        lawn.step(Intent {
            head_shift: Vec2::X * 0.05,
            ..Intent::default()
        });
    }
    assert_near(lawn.feet().x, 1.7, 0.002);
    assert_eq!(lawn.body.rig.fade(0.3), 1.0);

    lawn.body.rig.overreach = Vec2::ZERO;
    lawn.fill([-3, 0, -3], [-1, 0, 3], Block::STONE);
    lawn.fill([-3, 1, -3], [-3, 3, 3], Block::STONE);
    lawn.step(Intent {
        leap: Vec2::NEG_X * 5.0,
        ..Intent::default()
    });
    assert!(lawn.feet().abs_diff_eq(Vec3::new(-1.7, 1.0, 0.5), 0.002));
}

#[test]
fn the_free_camera_passes_through_stone_and_comes_back_to_the_body() {
    let mut lawn = Lawn::new();
    lawn.body.heed(&Command::FreeCamera(true));
    lawn.go(Vec2::X, Buttons::SNEAK, 1.0);
    assert!(lawn.feet().y < -6.0 && block_at(lawn.body.feet()) == IVec3::ZERO);
    lawn.body.heed(&Command::FreeCamera(false));
    assert_eq!(lawn.feet(), Vec3::new(0.5, 0.0, 0.5));
}

/// Each place that a body comes to, stumbling through a walled heap of every shape of block.
fn stumble(home: IVec3, seed: u64) -> Vec<Vec3> {
    let (mut lawn, mut random) = (Lawn::around(home), Random::new(seed));
    lawn.fill([-6, 0, -6], [6, 8, 6], Block::STONE);
    lawn.fill([-5, 0, -5], [5, 7, 5], Block::AIR);
    let names = ["stone", "oak_slab", "oak_stairs", "oak_fence", "lantern"];
    for _ in 0..90 {
        let [x, z, y] = [11, 11, 3].map(|bound| random.below(bound) as i32);
        let block = named(names[random.below(5) as usize]).with_state(random.below(8) as u8);
        lawn.fill([x - 5, y, z - 5], [x - 5, y, z - 5], block);
    }
    lawn.put([0.5, 4.0, 0.5]);
    let (mut path, mut walk, mut buttons) = (Vec::new(), Vec2::ZERO, Buttons::NONE);
    for tick in 0..500 {
        if tick % 12 == 0 {
            walk = Vec2::from_angle(random.between(-3.2, 3.2));
            let all = [
                Buttons::JUMP,
                Buttons::SNEAK,
                Buttons::SPRINT,
                Buttons::CLIMB,
            ];
            let held = all.map(|button| button.when(random.chance(0.35)));
            buttons = held.into_iter().fold(Buttons::NONE, Buttons::with);
        }
        lawn.go(walk, buttons, 0.04);
        let feet = lawn.body.rig.origin;
        for index in 0..27 {
            let at = block_at(feet) + IVec3::new(index % 3 - 1, index / 9, index / 3 % 3 - 1);
            assert!(!touches(feet, at, lawn.level.block(at)), "{seed}, {tick}");
        }
        path.push(lawn.feet());
    }
    path
}

#[test]
fn no_stumbling_ends_inside_a_block_and_a_million_blocks_out_it_goes_exactly_the_same() {
    for seed in 0..4 {
        let path = stumble(IVec3::ZERO, seed);
        assert!(path.iter().any(|feet| feet.distance(path[0]) > 4.0));
        assert_eq!(path, stumble(IVec3::new(1_000_000, 0, -1_000_000), seed));
    }
}
