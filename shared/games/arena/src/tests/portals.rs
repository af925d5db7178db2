//! The two pairs: where they go, when they move, and what passes through them.

use super::bout::{Bout, EAST, WEST, firing, walking};
use crate::fighter::GAIT;
use crate::level::Wall;
use crate::portals::{End, HALF_SIZE};
use glam::{Quat, Vec2, Vec3};
use parlor_protocol::{SeatId, TICK_RATE};
use parlor_space::{Pose, heading};
use std::collections::BTreeSet;

fn ends(bout: &Bout) -> Vec<End> {
    let pairs = bout.table.level.pairs().iter();
    pairs.flat_map(|pair| [pair.first, pair.second]).collect()
}

#[test]
fn two_pairs_sit_on_the_walls_with_no_pair_on_one_wall_and_no_overlap() {
    for seed in 0..60 {
        let mut bout = Bout::new(seed, 0);
        for _ in 0..20 {
            let ends = ends(&bout);
            assert_eq!(ends.len(), 4);
            assert!(ends[0].wall != ends[1].wall && ends[2].wall != ends[3].wall);
            for (index, end) in ends.iter().enumerate() {
                assert!(end.along.abs() + HALF_SIZE.x < Wall::new(end.wall).half_length());
                let mut neighbours = ends[..index].iter().filter(|other| other.wall == end.wall);
                assert!(
                    neighbours.all(|other| (other.along - end.along).abs() > 2.0 * HALF_SIZE.x)
                );
            }
            bout.table.tick = bout.table.tick.after(24 * TICK_RATE);
            bout.run(1);
        }
    }
}

#[test]
fn each_pair_moves_after_18_seconds_and_up_to_6_more() {
    let mut stays = BTreeSet::new();
    for pair in 0..2 {
        let mut bout = Bout::new(3, 0);
        for _ in 0..30 {
            let before = ends(&bout)[pair * 2];
            stays.insert(bout.ticks_until(|bout| ends(bout)[pair * 2] != before));
        }
    }
    let seconds = [stays.first(), stays.last()].map(|ticks| *ticks.unwrap() as f32 / 30.0);
    assert!((18.0..19.0).contains(&seconds[0]), "{seconds:?}");
    assert!((23.0..=24.0).contains(&seconds[1]), "{seconds:?}");
}

#[test]
fn a_player_walks_in_at_one_wall_and_out_at_another_at_full_speed() {
    let mut bout = Bout::lined_up(&[12.0]);
    bout.fix_portals([(3, 0.0), (0, 0.0)]);
    bout.intents.insert(0, walking(Vec2::X));
    bout.ticks_until(|bout| bout.position(0).x < 12.0);
    assert!(bout.position(0).distance(Vec3::NEG_Z * 10.0) < 0.2);
    assert!(bout.fighter(0).velocity.distance(Vec2::Y * 5.0) < 0.01);
    assert!(heading(bout.fighter(0).rig.yaw).distance(Vec3::Z) < 1e-3);
}

#[test]
fn a_bolt_goes_through_and_hits_someone_at_the_other_end() {
    let mut bout = Bout::lined_up(&[0.0, 0.0]);
    bout.fix_portals([(3, 0.0), (0, 0.0)]);
    bout.stand(0, Vec2::new(10.0, 1.0), EAST);
    bout.stand(1, Vec2::new(-1.0, -5.0), EAST);
    bout.fire(0);
    bout.run(20);
    assert_eq!(bout.fighter(1).hearts, 2);
}

#[test]
fn a_player_can_shoot_themselves_through_a_portal() {
    let mut bout = Bout::lined_up(&[0.0]);
    bout.fix_portals([(3, 0.0), (1, 0.0)]);
    bout.fire(0);
    bout.ticks_until(|bout| bout.bolts().is_empty());
    assert_eq!(bout.fighter(0).hearts, 2);
    assert_eq!(bout.sparks()[0].victim, Some(SeatId(0)));
}

#[test]
fn a_hand_held_through_a_portal_fires_from_the_other_end_and_can_hit_its_owner() {
    let mut bout = Bout::lined_up(&[13.6]);
    bout.fix_portals([(3, 0.0), (1, 0.0)]);
    let hand = Pose::new(Vec3::new(0.0, 1.2, -0.8), Quat::IDENTITY);
    bout.intents.insert(0, firing(hand));
    bout.run(1);
    bout.intents.clear();
    assert!(bout.bolts()[0].place.metres()[0] < -12.0);
    bout.stand(0, Vec2::ZERO, WEST);
    bout.run(25);
    assert_eq!(bout.fighter(0).hearts, 2);
}

#[test]
fn someone_in_the_opening_is_in_the_room_when_it_moves() {
    for seed in 0..40 {
        let mut bout = Bout::new(seed, 1);
        let pair = bout.table.level.pairs()[0].clone();
        let wall = Wall::new(pair.first.wall);
        bout.player(0).body.rig.origin = parlor_space::Place::at(wall.foot(pair.first.along));
        bout.table.tick = pair.moves;
        bout.run(1);
        let ground = &bout.table.level.ground;
        let origin = bout.fighter(0).rig.origin;
        assert!(ground.settle(origin, GAIT.radius).minus(origin).length() < 0.002);
        assert!(
            bout.position(0)
                .abs()
                .cmple(Vec3::new(14.0, 0.0, 10.0))
                .all()
        );
    }
}
