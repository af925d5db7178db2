//! A game that is played by pointing, on a table in a headset.

use crate::headset::is_finite;
use crate::rink::{RADIUS, applied, rink};
use crate::shell::{Evening, LEFT, RIGHT, Wearer};
use glam::{Quat, Vec2, Vec3};
use parlor_play::level;
use parlor_scene::Anchor;
use parlor_space::{Place, Pose};

/// From the eyes to the table's middle, for a wearer who has not moved.
const AHEAD: Vec3 = Vec3::new(0.0, -0.5, -0.88);

fn at_table(head: Pose) -> Evening {
    let mut evening = rink();
    evening.me().wearer = Some(Wearer {
        head,
        hands: [LEFT, RIGHT].map(Wearer::hand),
        origin: Pose::default(),
    });
    // The hands hang at rest.
    for side in [LEFT, RIGHT] {
        let aim = evening.me().hand(side).aim.as_mut().unwrap();
        aim.rotation = Quat::from_rotation_x(-2.4);
    }
    evening.run(0.1);
    evening
}

pub(crate) fn standing() -> Evening {
    at_table(Pose::new(Vec3::new(0.5, 1.7, -0.25), Quat::IDENTITY))
}

/// Where an instance is from between the eyes, in their own axes.
fn seen(evening: &mut Evening, instance: usize) -> Vec3 {
    let me = evening.me();
    let [left, right] = [0, 1].map(|eye| {
        me.scene.instances[instance]
            .place
            .minus(me.cameras[eye].place)
    });
    me.cameras[0].rotation.inverse() * (left + right) / 2.0
}

/// Points a hand at the floor this far from the puck. The head must face -Z.
pub(crate) fn point(evening: &mut Evening, side: usize, way: Vec2) {
    let puck = evening.me().scene.instances[0].clone();
    let spot = seen(evening, 0) + puck.rotation * (level(way) * puck.scale);
    let aim = evening.me().hand(side).aim.as_mut().unwrap();
    aim.rotation = Quat::from_rotation_arc(Vec3::NEG_Z, (spot - aim.position).normalize());
}

#[test]
fn the_table_is_set_in_front_of_the_wearer_whether_they_sit_or_stand() {
    for (height, yaw) in [(1.7, 0.0), (1.1, 2.0)] {
        let head = Pose::new(Vec3::new(3.0, height, 1.0), Quat::from_rotation_y(yaw));
        let mut evening = at_table(head);
        assert!(seen(&mut evening, 0).distance(AHEAD) < 1e-3);
        let me = evening.me();
        assert!((me.cameras[0].place.minus(Place::ORIGIN).y - height).abs() < 1e-3);
        assert!((me.scene.instances[0].scale.x * RADIUS - 0.6).abs() < 1e-3);
        let label = me
            .scene
            .sheets
            .iter()
            .find(|sheet| sheet.anchor == Anchor::World);
        let mut across = label.unwrap().vertices().map(|vertex| vertex.position.x);
        assert!(
            across.all(|x| x.abs() < 0.05),
            "a label is of the model's size"
        );
    }
}

#[test]
fn pointing_moves_the_puck_and_scrolls_the_table_but_never_moves_the_eyes() {
    let mut evening = standing();
    let eyes = evening.me().cameras.clone();
    let aim = Vec2::new(3.0, -2.0);
    point(&mut evening, RIGHT, aim);
    assert!(applied(&mut evening).0.distance(aim) < 0.02);
    evening.run(0.5);
    let moved = evening.me().position().length();
    assert!(moved > 0.5);
    assert_eq!(evening.me().cameras, eyes);
    let (puck, post) = (seen(&mut evening, 0), seen(&mut evening, 1));
    assert!(puck.distance(AHEAD) < 1e-3 && post.x < puck.x);
    assert!((post.distance(puck) - moved * 0.6 / RADIUS).abs() < 1e-3);
}

#[test]
fn leaning_moves_the_eyes_over_the_table_and_never_the_puck() {
    let mut evening = standing();
    for _ in 0..30 {
        evening.me().wearer().head.position.z -= 0.01;
        evening.step();
    }
    evening.run(0.2);
    assert!(seen(&mut evening, 0).distance(AHEAD + Vec3::Z * 0.3) < 1e-3);
    assert_eq!(
        (evening.me().position(), evening.me().scene.fade),
        (Vec3::ZERO, 0.0)
    );
}

#[test]
fn a_shifted_origin_or_the_a_button_brings_the_table_and_a_chattering_reset_does_not() {
    let mut evening = standing();
    for _ in 0..20 {
        evening.me().app.recentre();
        evening.me().wearer().head.position.x += 0.01;
        evening.step();
    }
    assert!(seen(&mut evening, 0).distance(AHEAD - Vec3::X * 0.2) < 1e-3);
    evening.me().hand(RIGHT).confirm = true;
    evening.step();
    assert!(seen(&mut evening, 0).distance(AHEAD) < 1e-3);

    let head = Pose::new(evening.me().wearer().head.position, Quat::IDENTITY);
    let turn = Pose::new(Vec3::ZERO, Quat::from_rotation_y(1.6));
    let shifts = [
        (head * turn * head.inverse(), true),
        (Pose::new(Vec3::X * 2.0, Quat::IDENTITY), false),
    ];
    for (origin, announced) in shifts {
        evening.me().wearer().origin = origin;
        if announced {
            evening.me().app.recentre();
        }
        evening.step();
        assert!(seen(&mut evening, 0).distance(AHEAD) < 1e-3);
    }
    assert_eq!(evening.me().position(), Vec3::ZERO);
}

#[test]
fn trigger_grip_and_the_other_hands_pinch_act_and_a_stick_steers_without_turning() {
    let mut evening = standing();
    evening.me().hand(RIGHT).trigger = true;
    assert_eq!(applied(&mut evening), (Vec2::ZERO, [true, false]));
    evening.me().hand(RIGHT).squeeze = true;
    assert_eq!(applied(&mut evening).1, [true, true]);
    (
        evening.me().hand(RIGHT).squeeze,
        evening.me().hand(LEFT).trigger,
    ) = (false, true);
    evening.me().hand(RIGHT).stick = Vec2::X;
    assert_eq!(applied(&mut evening), (Vec2::X * RADIUS, [true, true]));
    assert!(seen(&mut evening, 0).distance(AHEAD) < 1e-3);
}

#[test]
fn a_lost_hand_keeps_its_aim_a_lone_left_takes_over_and_no_hand_stops() {
    let mut evening = standing();
    point(&mut evening, RIGHT, Vec2::X * 2.0);
    point(&mut evening, LEFT, Vec2::Y * -20.0);
    evening.step();
    evening.me().hand(RIGHT).aim = None;
    evening.me().hand(RIGHT).trigger = true;
    let (target, held) = applied(&mut evening);
    assert!(target.distance(Vec2::X * 2.0) < 0.02 && held == [false; 2]);
    evening.me().wearer().hands[RIGHT] = None;
    assert!(applied(&mut evening).0.distance(Vec2::NEG_Y * RADIUS) < 0.02);
    evening.me().wearer().hands[LEFT] = None;
    assert_eq!(applied(&mut evening).0, Vec2::ZERO);
    assert!(is_finite(evening.me()));
}
