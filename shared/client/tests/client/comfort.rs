//! The comfort settings of a headset, each changed in mid-game.

use crate::connection::shoot_the_other;
use crate::headset::travel;
use crate::shell::{Evening, LEFT, RIGHT, point};
use glam::{Quat, Vec2, Vec3};
use parlor_client::settings::{Movement, Side, Turning};
use parlor_space::{Hand, Place, heading, wrap_angle};

fn teleporting() -> Evening {
    let mut evening = Evening::with_headset();
    evening.me().app.settings.movement = Movement::Teleport;
    evening
}

/// Aims the left hand along a direction of the game, and pushes its stick.
fn aim(evening: &mut Evening, way: Vec3) {
    let way = evening.me().in_room(way).normalize();
    let hand = evening.me().hand(LEFT);
    hand.aim.as_mut().unwrap().rotation = Quat::from_rotation_arc(Vec3::NEG_Z, way);
    hand.stick = Vec2::Y;
    evening.step();
}

fn let_go(evening: &mut Evening) {
    evening.me().hand(LEFT).stick = Vec2::ZERO;
    evening.step();
}

fn eye_height(evening: &mut Evening) -> f32 {
    evening.step();
    evening.me().cameras[0].place.minus(Place::ORIGIN).y
}

#[test]
fn a_teleport_lands_at_once_on_its_ring_and_the_room_agrees() {
    let mut evening = teleporting();
    let (start, ahead) = (evening.me().position(), heading(evening.me().yaw()));
    aim(&mut evening, ahead);
    assert_eq!(travel(&mut evening, 0.3), 0.0);
    let ring = evening.me().scene.instances.last().unwrap().place;
    let ring = ring.minus(Place::ORIGIN).with_y(0.0);
    assert!(ring.distance(start) > 1.0);
    let_go(&mut evening);
    assert!(evening.me().position().distance(ring) < 0.01);
    assert!(travel(&mut evening, 0.5) < 1e-3);
    assert!(point(&evening.players[1].other()["position"]).distance(ring) < 0.01);
    assert_eq!(evening.me().state()["corrections"], 0);
    assert_eq!(evening.me().scene.vignette, 0.0);
}

#[test]
fn teleporting_as_fast_as_the_thumb_can_is_about_as_fast_as_walking() {
    let mut evening = teleporting();
    let (mut covered, began) = (0.0, evening.now());
    let along = Vec3::X * -evening.me().position().x.signum();
    let corner = evening.me().position().signum() * Vec3::new(12.6, 0.0, 8.6);
    evening.walk_to(corner);
    let walked = evening.now() - began;
    for _ in 0..135 {
        let before = evening.me().position();
        aim(&mut evening, along);
        let_go(&mut evening);
        covered += evening.me().position().distance(before);
    }
    let on_foot = 5.0 * (evening.now() - began - walked) as f32;
    assert!(
        (on_foot * 0.9..on_foot + 3.6).contains(&covered),
        "{covered}"
    );
    assert_eq!(evening.me().state()["corrections"], 0);
}

#[test]
fn a_system_menu_in_mid_aim_teleports_nobody() {
    let mut evening = teleporting();
    let ahead = heading(evening.me().yaw());
    aim(&mut evening, ahead);
    evening.me().wearer().hands = [None; 2];
    assert_eq!(travel(&mut evening, 0.3), 0.0);
}

#[test]
fn the_games_own_menu_in_mid_aim_teleports_nobody_either() {
    let mut evening = teleporting();
    let ahead = heading(evening.me().yaw());
    aim(&mut evening, ahead);
    evening.me().hand(RIGHT).menu = true;
    assert_eq!(travel(&mut evening, 0.3), 0.0);
    assert!(evening.me().app.is_menu_open());
}

#[test]
fn a_teleport_through_a_portal_leaves_the_horizon_level() {
    let mut evening = teleporting();
    let window = evening.me().scene.windows[0];
    let (passage, out) = (window.passage, window.rotation * Vec3::Z);
    evening.walk_round_to(passage.from.minus(Place::ORIGIN).with_y(0.0) + out * 1.4);
    aim(&mut evening, -out - Vec3::Y * 0.2);
    let_go(&mut evening);
    let exit = passage.to.minus(Place::ORIGIN).with_y(0.0);
    assert!(evening.me().position().distance(exit) < 2.5);
    for _ in 0..20 {
        let mut ups = evening
            .me()
            .cameras
            .iter()
            .map(|eye| eye.rotation * Vec3::Y);
        assert!(ups.all(|up| up.distance(Vec3::Y) < 1e-5));
        evening.step();
    }
    assert_eq!(evening.me().state()["corrections"], 0);
}

#[test]
fn turns_are_snaps_of_the_set_angle_or_smooth_unless_motion_is_reduced() {
    let mut evening = Evening::with_headset();
    evening.me().app.settings.snap_angle = 45.0;
    for (turning, reduced, degrees, darkens) in [
        (Turning::Snap, false, 45.0, false),
        (Turning::Smooth, false, 27.0, true),
        (Turning::Smooth, true, 45.0, false),
    ] {
        let (yaw, settings) = (evening.me().yaw(), &mut evening.players[0].app.settings);
        (settings.turning, settings.reduced_motion) = (turning, reduced);
        evening.me().hand(RIGHT).stick = Vec2::X;
        evening.run(0.3);
        let turned = wrap_angle(yaw - evening.me().yaw()).to_degrees();
        assert!((turned - degrees).abs() < 1.5, "{turning:?}: {turned}");
        assert_eq!(evening.me().scene.vignette > 0.0, darkens);
        evening.me().hand(RIGHT).stick = Vec2::ZERO;
        evening.run(0.3);
    }
    evening.me().hand(LEFT).stick = Vec2::Y;
    assert_eq!(travel(&mut evening, 0.2), 0.0);
}

#[test]
fn the_vignette_closes_while_gliding_as_far_as_it_is_set() {
    let mut evening = Evening::with_headset();
    for (set, tilt, shown) in [(0.7, 1.0, 0.7), (0.7, 0.0, 0.0), (0.0, 1.0, 0.0)] {
        evening.me().app.settings.vignette = set;
        evening.me().hand(LEFT).stick = Vec2::Y * tilt;
        evening.run(0.3);
        assert!((evening.me().scene.vignette - shown).abs() < 0.01);
    }
}

#[test]
fn a_seated_wearer_stands_for_everyone_and_can_still_duck_and_set_their_height() {
    let mut evening = Evening::with_headset();
    evening.me().wearer().head.position.y = 1.15;
    let start = evening.me().position();
    evening.me().app.settings.seated = true;
    assert!((eye_height(&mut evening) - 1.6).abs() < 1e-3);
    evening.me().wearer().head.position.y = 1.05;
    evening.me().app.settings.height = 0.25;
    assert!((eye_height(&mut evening) - 1.75).abs() < 1e-3);
    evening.run(0.3);
    let seen = evening.players[1].other();
    assert!((point(&seen["head"]).y - 1.75).abs() < 0.002);
    assert!((point(&seen["right"]).y - 1.375).abs() < 0.002);
    evening.me().app.settings.seated = false;
    assert!((eye_height(&mut evening) - 1.3).abs() < 1e-3);
    assert_eq!(evening.me().position(), start);
}

#[test]
fn with_the_left_hand_leading_it_fires_and_feels_the_shot_and_the_right_one_walks() {
    let mut evening = Evening::with_headset();
    evening.me().app.settings.leading_hand = Side::Left;
    shoot_the_other(&mut evening, 0.05);
    assert_eq!(evening.me().felt, []);
    evening.me().hand(LEFT).trigger = true;
    evening.run(0.05);
    let me = evening.me();
    assert_eq!(me.felt[0].role.hands(me.scene.left_leads), [Hand::Left]);
    evening.me().hand(RIGHT).stick = Vec2::Y;
    assert!(travel(&mut evening, 0.2) > 0.5);
}

#[test]
fn a_head_that_is_pushed_into_a_wall_is_in_the_dark_before_it_gets_there() {
    let mut evening = Evening::with_headset();
    let corner = evening.me().position().signum() * Vec3::new(12.6, 0.0, 8.6);
    evening.walk_to(corner);
    let step = evening.me().in_room(Vec3::X * corner.x.signum()) * 0.02;
    assert_eq!(evening.me().scene.fade, 0.0);
    let at_wall = (0..100).any(|_| {
        evening.me().wearer().head.position += step;
        evening.step();
        evening.me().cameras[0].place.minus(Place::ORIGIN).x.abs() > 13.95
    });
    assert!(at_wall && evening.me().scene.fade == 1.0);
}
