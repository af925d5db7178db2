//! How the ball rolls, bounces, drops and stops.

use super::hole;
use crate::ball::{Happening, Outcome, RADIUS, Roll, STEP_RATE, TOP_SPEED};
use crate::course::Hole;
use crate::trials;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Random, level};

const FLAT: &str = "green -2,-1 2,-1 2,9 -2,9\ntee 0,0\n";

/// From the tee, at so many metres a second to the right and ahead.
fn putt(hole: &Hole, right: f32, ahead: f32) -> Roll {
    Roll::new(hole.tee, Vec3::new(right, 0.0, -ahead), 0)
}

fn rest(hole: &Hole, right: f32, ahead: f32) -> Roll {
    let mut roll = putt(hole, right, ahead);
    assert_eq!(roll.finish(hole), Outcome::Rest);
    roll
}

/// A plane 4 m by 10 that rises by `slope`, with two triangles in each cell.
fn tiled(columns: u8, rows: u8, slope: f32) -> Hole {
    let mut text = String::new();
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(right, ahead)| {
            let right = 4.0 * f32::from(column + right) / f32::from(columns) - 2.0;
            let ahead = 10.0 * f32::from(row + ahead) / f32::from(rows);
            format!("{right},{},{}", ahead - 1.0, ahead * slope)
        });
        text += &format!("triangle {a} {b} {c} leaf surface=green\n");
        text += &format!("triangle {a} {c} {d} leaf surface=green\n");
    }
    hole(&(text + "tee 0,0\ncup -1.8,8.8"))
}

#[test]
fn a_putt_over_two_triangles_and_over_two_thousand_ends_within_a_millimetre() {
    for slope in [0.0, 0.02] {
        let [plain, seamed] = [tiled(1, 1, slope), tiled(20, 50, slope)];
        assert_eq!([plain.floors.len(), seamed.floors.len()], [2, 2000]);
        // The first runs along a seam, and the second through the corners.
        for (right, ahead) in [(0.0, 2.5), (0.9, 0.9), (0.37, 2.9), (-0.2, 1.1)] {
            let [a, b] = [&plain, &seamed].map(|hole| rest(hole, right, ahead).position);
            assert!(a.distance(plain.tee) > 0.5);
            assert!(a.distance(b) < 0.001, "{a} and {b} on a slope of {slope}");
        }
    }
}

#[test]
fn a_ball_at_rest_stays_on_a_gentle_slope_and_runs_down_a_steep_one() {
    let drift = |rise: f32| {
        let hole = hole(&format!(
            "lane 0,-6,0 0,-2,0 0,2,{rise} 0,4 straight\ntee 0,0\ncup 0,3"
        ));
        rest(&hole, 0.0, 0.0).position.distance(hole.tee)
    };
    assert!(drift(0.2) < 0.001, "{}", drift(0.2));
    assert!(drift(0.6) > 2.0);
}

#[test]
fn a_putt_skids_until_it_rolls_and_sand_stops_it_sooner() {
    let green = hole(&format!("{FLAT}cup 1.5,8"));
    let mut roll = putt(&green, 0.0, 2.0);
    let slip = |roll: &Roll| roll.velocity.length() - roll.spin.length() * RADIUS;
    assert!(slip(&roll) > 0.9);
    roll.run_to(&green, (STEP_RATE / 4).into(), &mut |_| {});
    assert!(slip(&roll).abs() < 0.01 && roll.velocity.length() > 1.4);

    let bunker = hole(&format!("{FLAT}cup 1.5,8\nsand 0,1.5 2"));
    let [far, near] = [&green, &bunker].map(|hole| -rest(hole, 0.0, 2.0).position.z);
    assert!((2.0..3.5).contains(&far) && near < 1.2, "{far} {near}");
}

#[test]
fn a_rail_sends_the_ball_back_slower_and_a_bumper_faster() {
    for (surface, shares) in [("rail", 0.7..0.85), ("bumper", 1.05..1.2)] {
        let wall = format!("wall -1,0.5 1,0.5 surface={surface}");
        let hole = hole(&format!("{FLAT}cup 1.5,8\n{wall}"));
        let (mut roll, mut knock) = (putt(&hole, 0.0, 2.0), None);
        while knock.is_none() {
            roll.run_to(&hole, roll.time + 1, &mut |happening| {
                if let Happening::Knock(_, speed) = happening {
                    knock = Some(speed);
                }
            });
        }
        assert!(shares.contains(&(roll.velocity.z / knock.unwrap())));
    }
}

#[test]
fn a_slow_ball_drops_and_a_fast_one_lips_out() {
    let hole = hole(&format!("{FLAT}cup 0,0.5"));
    let outcome = |right, ahead| putt(&hole, right, ahead).finish(&hole);
    assert_eq!(outcome(0.0, 1.0), Outcome::Holed);
    assert_eq!(outcome(0.0, 1.6), Outcome::Holed);
    assert_ne!(outcome(0.0, 3.5), Outcome::Holed);
    // At the edge less speed is too much, and the rim turns the ball towards the cup's side.
    assert_eq!(outcome(0.085, 0.9), Outcome::Holed);
    let lipped = rest(&hole, 0.17, 1.6).position;
    assert!(lipped.x < -lipped.z * 0.17 / 1.6 - 0.05, "{lipped}");
}

#[test]
fn the_cup_goes_through_a_floor_that_is_thinner_than_it_is_deep() {
    let hole = hole("round 0,0,1 3 bridge\ntee 0,0\ncup 0,0.5");
    assert_eq!(putt(&hole, 0.0, 1.0).finish(&hole), Outcome::Holed);
}

#[test]
fn a_ball_keeps_its_speed_through_a_portal_and_leaves_as_the_other_faces() {
    let hole = hole(&format!("{FLAT}cup 0,8\nportal 0,1 0,0 -1.5,5 2,5"));
    for speed in [1.5, 6.0, TOP_SPEED] {
        let (mut roll, mut before, mut passed) = (putt(&hole, 0.0, speed), 0.0, false);
        while !passed {
            assert_eq!(roll.outcome, None);
            before = roll.velocity.length();
            roll.run_to(&hole, roll.time + 1, &mut |happening| {
                passed |= matches!(happening, Happening::Portal);
            });
        }
        // All that it loses is one step's friction.
        assert!((before - roll.velocity.x).abs() < 0.03, "{}", roll.velocity);
        assert!(roll.position.xz().distance(Vec2::new(-1.5, -5.0)) < 0.15);
    }
}

#[test]
fn a_cage_of_one_centimetre_walls_holds_a_ball_at_thirty_metres_a_second() {
    let cage = "wall -0.5,-0.5 0.5,-0.5 0.7,0.6 -0.5,0.5 -0.5,-0.52 thick=0.01 high=3";
    let hole = hole(&format!("{FLAT}cup 0,8\n{cage}"));
    let mut random = Random::new(1);
    for _ in 0..200 {
        let way = level(Vec2::from_angle(random.between(-3.2, 3.2)));
        let mut roll = Roll::new(hole.tee, way * TOP_SPEED, 0);
        assert_eq!(roll.finish(&hole), Outcome::Rest);
        assert!(roll.position.xz().abs().max_element() < 0.7, "{way}");
    }
}

#[test]
fn a_moving_part_that_pins_the_ball_to_a_wall_never_pushes_it_through() {
    let press = "define ram\nbox 0,0,0 0.1,1,0.2 red\nend\nslide ram 1,2 by=0.6,0 seconds=2";
    let wall = "wall 1.5,1 1.5,3 thick=0.01 high=0.3";
    let hole = hole(&format!("{FLAT}cup 0,8\n{press}\n{wall}"));
    for time in (0..480).step_by(16) {
        let mut roll = Roll::new(Vec3::new(1.4, RADIUS, -1.2), Vec3::NEG_Z * 1.1, time);
        assert!(!trials::escapes(&hole, &mut roll));
        assert!(roll.position.x < 1.5 && !hole.machines[0].sweeps(roll.position));
    }
}

#[test]
fn a_roll_ends_at_once_at_rest_and_after_three_seconds_of_being_slow() {
    let flat = hole(&format!("{FLAT}cup 1.5,8"));
    let mut roll = putt(&flat, 0.0, 0.5);
    while roll.velocity.length() > 0.003 {
        roll.run_to(&flat, roll.time + 1, &mut |_| {});
    }
    roll.run_to(&flat, roll.time + u64::from(STEP_RATE / 30), &mut |_| {});
    assert_eq!(roll.outcome, Some(Outcome::Rest));

    // Two bumpers keep a ball rattling between them for ever.
    let bumpers = "box -0.1,0 0.1,1,0.2 red surface=bumper copies=2 step=0.2,0";
    let rattle = hole(&format!("{FLAT}cup 1.5,8\n{bumpers}"));
    assert_eq!(rest(&rattle, 2.0, 0.0).time, u64::from(3 * STEP_RATE));
}
