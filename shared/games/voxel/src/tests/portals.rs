//! Portals on walls, floors and ceilings.

use super::lawn::{Lawn, assert_near, named};
use super::party::Party;
use crate::Command;
use crate::gates::End;
use crate::motion::Deed;
use glam::{IVec3, Vec2, Vec3};
use parlor_protocol::{Buttons, Intent};
use parlor_space::heading;
use parlor_voxels::Block;

/// A wall at this x, and the portal at its foot that faces west.
fn wall(lawn: &mut Lawn, x: i32) -> End {
    lawn.fill([x, 0, -2], [x, 3, 2], Block::STONE);
    End::new(IVec3::X * x, IVec3::NEG_X, IVec3::Y)
}

fn floor(x: i32) -> End {
    End::new(IVec3::new(x, -1, 0), IVec3::Y, IVec3::Z)
}

impl Lawn {
    fn link(&mut self, ends: [End; 2]) {
        assert!(
            ends.iter()
                .all(|end| end.is_sound() && end.fits(&self.level))
        );
        self.level.gates.set(0, ends.map(Some));
    }

    /// Returns the velocity of the tick before.
    fn cross_by(&mut self, walk: Vec2, buttons: Buttons) -> Vec3 {
        self.deeds.clear();
        let before = (0..300).find_map(|_| {
            let before = self.body.velocity;
            self.go(walk, buttons, 0.04);
            self.deeds.contains(&Deed::Crossed).then_some(before)
        });
        before.expect("a crossing")
    }
}

#[test]
fn a_sprint_into_a_wall_goes_on_from_the_other_wall_turned_and_as_fast() {
    let mut lawn = Lawn::new();
    let entry = wall(&mut lawn, 5);
    lawn.fill([18, 0, 30], [22, 3, 30], Block::STONE);
    lawn.link([entry, End::new(IVec3::new(20, 0, 30), IVec3::Z, IVec3::Y)]);
    lawn.body.rig.yaw = -std::f32::consts::FRAC_PI_2;
    lawn.cross_by(Vec2::X, Buttons::SPRINT);
    assert!(
        lawn.body
            .velocity
            .with_y(0.0)
            .abs_diff_eq(Vec3::Z * 7.0, 0.01)
    );
    assert!(heading(lawn.body.rig.yaw).abs_diff_eq(Vec3::Z, 0.01));
    assert!(lawn.feet().abs_diff_eq(Vec3::new(20.5, 0.0, 31.1), 0.2));
    lawn.go(Vec2::Y, Buttons::NONE, 1.0);
    assert!(lawn.feet().z > 35.0 && lawn.feet().y == 0.0);
}

#[test]
fn a_fall_into_a_floor_flings_the_body_from_a_wall_at_the_speed_of_the_fall() {
    let mut lawn = Lawn::new();
    lawn.fill([40, 10, 0], [40, 11, 0], Block::STONE);
    let exit = End::new(IVec3::new(40, 10, 0), IVec3::X, IVec3::Y);
    lawn.link([floor(0), exit]);
    lawn.put([0.5, 20.0, 1.0]);
    let speed = -lawn.cross_by(Vec2::ZERO, Buttons::NONE).y;
    assert!(speed > 30.0);
    assert_near(lawn.body.velocity.x, speed, 1.0);
    lawn.rest(0.8);
    assert!(lawn.feet().x > 41.0 + speed * 0.75);
}

#[test]
fn a_floor_under_a_ceiling_is_an_endless_fall_and_two_floors_toss_the_body_back_as_high() {
    let mut lawn = Lawn::new();
    lawn.fill([0, 6, 0], [0, 6, 1], Block::STONE);
    let ceiling = End::new(IVec3::Y * 6, IVec3::NEG_Y, IVec3::Z);
    lawn.link([floor(0), ceiling]);
    lawn.put([0.5, 1.0, 1.0]);
    lawn.rest(4.0);
    assert!(lawn.deeds.len() > 15 && lawn.deeds.iter().all(|deed| *deed == Deed::Crossed));
    assert_eq!(lawn.body.velocity.y, -50.0);

    lawn.link([floor(10), floor(20)]);
    lawn.put([10.5, 10.0, 1.0]);
    lawn.cross_by(Vec2::ZERO, Buttons::NONE);
    assert_near(lawn.feet().x, 20.5, 0.01);
    assert_near(lawn.rest(1.2), 10.0, 0.6);
}

#[test]
fn someone_who_walks_into_a_floor_can_walk_off_the_other() {
    let mut lawn = Lawn::new();
    lawn.link([floor(0), floor(20)]);
    lawn.put([0.5, 0.0, -1.0]);
    lawn.cross_by(Vec2::Y * 0.4, Buttons::NONE);
    lawn.go(Vec2::X, Buttons::NONE, 1.5);
    assert!(
        lawn.feet().y == 0.0 && lawn.feet().x > 22.0,
        "{}",
        lawn.feet()
    );
}

#[test]
fn a_head_that_creeps_through_crosses_once_and_a_lone_portal_is_a_wall() {
    let mut lawn = Lawn::new();
    let ends = [2, 20].map(|x| wall(&mut lawn, x));
    lawn.level.gates.set(0, [Some(ends[0]), None]);
    lawn.go(Vec2::X, Buttons::NONE, 1.0);
    assert_near(lawn.feet().x, 1.7, 0.002);
    lawn.link(ends);
    for _ in 0..200 {
        let crossed = lawn.deeds.contains(&Deed::Crossed);
        lawn.step(Intent {
            head_shift: Vec2::X * if crossed { -0.004 } else { 0.004 },
            ..Intent::default()
        });
    }
    assert_eq!(lawn.deeds, [Deed::Crossed]);
    assert_near(lawn.feet().x, 19.5, 0.1);
}

#[test]
fn the_tool_takes_the_lower_place_on_a_wall_and_no_face_that_is_not_flat() {
    let mut lawn = Lawn::new();
    let low = wall(&mut lawn, 3);
    let aimed =
        |lawn: &Lawn, y| End::around(&lawn.level, IVec3::new(3, y, 0), IVec3::NEG_X, Vec3::X);
    assert_eq!([aimed(&lawn, 0), aimed(&lawn, 1)], [Some(low); 2]);
    lawn.fill([3, 1, 0], [3, 1, 0], named("oak_slab"));
    assert_eq!(aimed(&lawn, 0), None);
}

#[test]
fn everyone_sees_a_pair_which_takes_no_rival_and_closes_when_it_is_dug() {
    let mut party = Party::of(2);
    party.order(0, Command::Open(false, floor(3)));
    party.order(0, Command::Open(true, floor(40)));
    party.run(10);
    assert_eq!(party.level(1).openings().len(), 2);
    let aslant = End::new(IVec3::new(5, -1, 0), IVec3::Y, IVec3::Y);
    for (end, reason) in [
        (floor(3), "a portal there already"),
        (floor(90), "out of reach"),
        (aslant, "flat face"),
    ] {
        party.order(1, Command::Open(false, end));
        party.assert_refused(1, reason);
    }
    party.order(1, Command::Dig([3, -1, 1]));
    party.run(10);
    assert!(party.level(0).openings().is_empty());
    let left = party
        .level(0)
        .gates
        .pairs()
        .values()
        .map(|pair| pair.ends());
    assert_eq!(Vec::from_iter(left), [[None, Some(floor(40))]]);
}
