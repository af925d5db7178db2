//! The room that a seed lays out.

use super::bout::Bout;
use super::party::{level, open};
use crate::fighter::GAIT;
use crate::level::Level;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::Trace;
use parlor_space::{Place, heading};
use std::collections::BTreeSet;

fn has_room(level: &Level, point: Vec2) -> bool {
    let clear = |solid: &parlor_play::Solid| solid.clearance(point).length() >= GAIT.radius;
    let inside = point.abs().cmple(Vec2::new(14.0, 10.0) - GAIT.radius);
    inside.all() && level.obstacles().iter().all(clear)
}

#[test]
fn the_room_is_28_by_20_metres_with_3_metre_walls_and_no_roof() {
    let ground = level(0).ground;
    let reach = |height: f32, way: Vec3| match ground.trace(Place::at(Vec3::Y * height), way * 40.0)
    {
        Trace::Solid { share, .. } => Some((share * 40.0).round()),
        _ => None,
    };
    let ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y];
    let walls = [Some(14.0), Some(14.0), Some(10.0), Some(10.0), None];
    assert_eq!(ways.map(|way| reach(2.99, way)), walls);
    assert_eq!(ways.map(|way| reach(3.01, way)), [None; 5]);
}

#[test]
fn a_seed_always_gives_its_own_layout_of_five_to_seven_obstacles() {
    let counts: BTreeSet<_> = (0..300).map(|seed| level(seed).obstacles().len()).collect();
    assert_eq!(counts, [5, 6, 7].into());
    assert_eq!(level(9).ground, level(9).ground);
    assert_eq!(level(9).spawns, level(9).spawns);
    assert_ne!(level(9).ground, level(10).ground);
    assert_ne!(level(9).spawns, level(10).spawns);
}

#[test]
fn every_spawn_point_is_free_and_faces_the_middle() {
    for seed in (0..300).chain([u64::MAX]) {
        let level = level(seed);
        for (place, yaw) in &level.spawns {
            let point = place.minus(Place::ORIGIN);
            assert!(has_room(&level, point.xz()), "seed {seed}");
            assert!(heading(*yaw).dot(-point.normalize()) > 0.99);
        }
    }
}

#[test]
fn a_cone_can_walk_from_the_middle_to_every_spawn_point() {
    for seed in 0..40 {
        let level = level(seed);
        // Half-metre squares, flooded from the middle.
        let (mut reached, mut frontier) = (BTreeSet::new(), vec![(0, 0)]);
        while let Some((x, z)) = frontier.pop() {
            let point = Vec2::new(x as f32, z as f32) / 2.0;
            if !reached.contains(&(x, z)) && has_room(&level, point) {
                reached.insert((x, z));
                frontier.extend([(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)]);
            }
        }
        for (place, _) in &level.spawns {
            let square = (place.minus(Place::ORIGIN) * 2.0).round().as_ivec3();
            assert!(reached.contains(&(square.x, square.z)), "seed {seed}");
        }
    }
}

#[test]
fn sixteen_players_come_in_clear_of_each_other_in_every_round() {
    for seed in 0..40 {
        let mut bout = Bout::new(seed, 16);
        for _ in 0..2 {
            for (seat, other) in (0..16).flat_map(|seat| (0..seat).map(move |other| (seat, other)))
            {
                let apart = bout.position(seat).distance(bout.position(other));
                assert!(apart > 2.0 * GAIT.radius, "seed {seed}: {apart} m");
            }
            bout.run(1);
            (1..16).for_each(|seat| bout.player(seat).body.hearts = 0);
            bout.ticks_until(|bout| bout.fighter(1).is_standing());
        }
    }
}

#[test]
fn wrong_options_are_named() {
    let reason = |options| open(0, options).err().unwrap();
    assert!(reason(r#"{"bots": 16}"#).contains("at most 15"));
    assert!(reason(r#"{"robots": 1}"#).contains("robots"));
}
