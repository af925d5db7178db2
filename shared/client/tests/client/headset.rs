//! Playing in a headset, through everything that tracking gets wrong.

use crate::connection::shoot_the_other;
use crate::shell::{Evening, LEFT, Player, RATE, RIGHT, Wearer, point};
use glam::{Quat, Vec2, Vec3};
use parlor_scene::{Anchor, HapticRole};
use parlor_space::{Place, Pose, heading, wrap_angle};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_6};

/// How far the first player moves in this time.
pub(crate) fn travel(evening: &mut Evening, seconds: f32) -> f32 {
    let before = evening.me().position();
    evening.run(seconds);
    evening.me().position().distance(before)
}

pub(crate) fn is_finite(player: &Player) -> bool {
    let scene = &player.scene;
    let cameras = player.cameras.iter().all(|camera| {
        camera.place.offset.is_finite()
            && camera.rotation.is_normalized()
            && camera.projection.is_finite()
    });
    let instances = scene.instances.iter().all(|instance| {
        (instance.place.offset + instance.scale).is_finite() && instance.rotation.is_finite()
    });
    let mut vertices = scene.sheets.iter().flat_map(|sheet| sheet.vertices());
    cameras && instances && vertices.all(|vertex| vertex.position.is_finite())
}

#[test]
fn a_step_in_the_room_is_the_same_step_in_the_game_for_everyone() {
    let mut evening = Evening::with_headset();
    let (start, ahead) = (evening.me().position(), heading(evening.me().yaw()));
    for _ in 0..50 {
        evening.me().wearer().head.position.z -= 0.01;
        evening.step();
    }
    assert!(evening.me().position().distance(start + ahead * 0.5) < 0.002);
    evening.run(0.3);
    let head = point(&evening.players[1].other()["head"]);
    assert!(head.distance(start + ahead * 0.5 + Vec3::Y * 1.625) < 0.003);
}

#[test]
fn the_left_stick_walks_where_the_head_looks_and_the_right_one_turns_by_snaps() {
    let mut evening = Evening::with_headset();
    let (start, yaw) = (evening.me().position(), evening.me().yaw());
    evening.me().wearer().head.rotation = Quat::from_rotation_y(0.5);
    evening.me().hand(LEFT).stick = Vec2::Y;
    evening.run(0.2);
    let way = (evening.me().position() - start).normalize();
    assert!(way.distance(heading(yaw + 0.5)) < 0.03);
    evening.me().hand(RIGHT).stick = Vec2::X;
    evening.run(0.3);
    assert!((wrap_angle(yaw - evening.me().yaw()) - FRAC_PI_6).abs() < 1e-3);
}

#[test]
fn a_stick_that_is_held_while_frames_stop_snaps_once_and_again_when_it_is_pushed_anew() {
    let mut evening = Evening::with_headset();
    let yaw = evening.me().yaw();
    let steps = [
        (1.0, true, 1.0),
        (1.0, false, 1.0),
        (1.0, true, 1.0),
        (0.0, true, 1.0),
        (1.0, true, 2.0),
    ];
    for (tilt, drawing, snaps) in steps {
        evening.me().hand(RIGHT).stick = Vec2::X * tilt;
        evening.me().drawing = drawing;
        evening.run(if drawing { 0.1 } else { 2.0 });
        assert!((wrap_angle(yaw - evening.me().yaw()) - FRAC_PI_6 * snaps).abs() < 1e-3);
    }
}

#[test]
fn a_system_menu_leaves_nothing_held_and_both_hands_work_after_it() {
    // One runtime goes on drawing without controllers, and another stops the frames.
    for (drawing, seconds_to_let_go) in [(true, 0.2), (false, 1.7)] {
        let mut evening = Evening::with_headset();
        evening.me().hand(LEFT).stick = Vec2::Y * 0.3;
        evening.me().hand(RIGHT).trigger = true;
        evening.run(0.1);
        evening.me().wearer().hands = [None; 2];
        evening.me().drawing = drawing;
        evening.run(seconds_to_let_go);
        assert_eq!(travel(&mut evening, 1.0), 0.0);
        evening.me().drawing = true;
        evening.step();
        evening.me().felt.clear();
        evening.run(0.5);
        assert_eq!(evening.me().felt, []);
        assert!(evening.me().cameras.len() == 2 && !evening.me().scene.instances.is_empty());

        evening.me().wearer().hands = [LEFT, RIGHT].map(Wearer::hand);
        assert_eq!(travel(&mut evening, 0.2), 0.0);
        evening.me().hand(LEFT).stick = Vec2::NEG_Y;
        evening.me().hand(RIGHT).trigger = true;
        assert!(travel(&mut evening, 0.2) > 0.5);
        assert_eq!(evening.me().felt.len(), 1);
    }
}

#[test]
fn an_origin_that_shifts_moves_nobody_with_an_event_without_one_or_with_one_each_frame() {
    for events in [0, 1, u32::MAX] {
        let mut evening = Evening::with_headset();
        let start = evening.me().position();
        let wearer = evening.me().wearer();
        // A quarter turn about the head, and a metre's shift.
        let turn = Quat::from_rotation_y(FRAC_PI_2);
        let beneath = wearer.head.position.with_y(0.0);
        wearer.origin = Pose::new(beneath + Vec3::X - turn * beneath, turn);
        for frame in 0..RATE {
            if frame < events {
                evening.me().app.recentre();
            }
            evening.step();
            assert!(evening.me().position().distance(start) < 0.002, "{events}");
        }
        let me = evening.me();
        assert_eq!(me.felt, []);
        let panels = me.scene.sheets.iter();
        let mut panels = panels.filter(|sheet| sheet.anchor == Anchor::Panel);
        let (eye, origin) = (me.cameras[0], me.scene.origin);
        assert!(panels.next().unwrap().vertices().all(|vertex| {
            let seen = eye.rotation.inverse() * (origin + vertex.position).minus(eye.place);
            (-2.0..-1.6).contains(&seen.z)
        }));
    }
}

#[test]
fn a_reset_event_on_every_frame_does_not_freeze_the_head() {
    let mut evening = Evening::with_headset();
    let start = evening.me().position();
    for _ in 0..30 {
        evening.me().app.recentre();
        evening.me().wearer().head.position.z -= 0.01;
        evening.step();
    }
    assert!((evening.me().position().distance(start) - 0.3).abs() < 0.002);
}

#[test]
fn a_head_that_sways_and_comes_back_has_not_crept() {
    let mut evening = Evening::with_headset();
    let (start, rest) = (evening.me().position(), evening.me().wearer().head.position);
    for frame in 0..10 * RATE {
        let sway = Vec2::from_angle(frame as f32 * 0.037) * 0.11;
        evening.me().wearer().head.position = rest + Vec3::new(sway.x - 0.11, 0.0, sway.y);
        evening.step();
    }
    evening.me().wearer().head.position = rest;
    evening.run(0.3);
    assert!(point(&evening.players[1].other()["position"]).distance(start) < 0.002);
    assert_eq!(evening.me().state()["corrections"], 0);
}

#[test]
fn with_no_pose_for_sixty_frames_the_link_lives_and_others_see_the_last_good_one() {
    let mut evening = Evening::with_headset();
    let before = evening.players[1].other();
    assert!(before["head"].is_array() && before["right"].is_array());
    evening.me().drawing = false;
    for _ in 0..60 {
        evening.step();
        assert_eq!(evening.players[1].other(), before);
    }
    assert_eq!(evening.me().state()["link"], "quic");
}

#[test]
fn a_controller_that_loses_its_pose_stays_where_it_was_and_fires_nothing() {
    let mut evening = Evening::with_headset();
    let before = evening.players[1].other();
    evening.me().hand(RIGHT).aim = None;
    evening.me().hand(RIGHT).trigger = true;
    for _ in 0..20 {
        evening.run(0.1);
        assert_eq!(evening.players[1].other(), before);
    }
    evening.me().wearer().hands[RIGHT] = Wearer::hand(RIGHT);
    evening.run(0.3);
    assert_eq!(evening.me().felt, []);
}

#[test]
fn a_head_that_inches_sideways_through_a_portal_crosses_once_with_no_jump_in_either_eye() {
    let mut evening = Evening::with_headset();
    let window = evening.me().scene.windows[0];
    let (passage, out) = (window.passage, window.rotation * Vec3::Z);
    let middle = passage.from.minus(Place::ORIGIN).with_y(0.0);
    evening.walk_round_to(middle + out * 1.4);
    evening.walk_to(middle + out * 0.1);
    let inwards = evening.me().in_room(-out);
    evening.me().wearer().head.rotation = Quat::from_rotation_arc(Vec3::X, inwards);
    evening.run(0.1);

    let (eyes, mut crossings) = (evening.me().cameras.clone(), 0);
    for millimetres in 1..=200u8 {
        let before = evening.me().position();
        evening.me().wearer().head.position += inwards * 0.001;
        evening.step();
        crossings += u32::from(evening.me().position().distance(before) > 1.0);
        let feet = evening.me().position();
        for (start, eye) in eyes.iter().zip(&evening.me().cameras) {
            let place = start.place + out * -0.001 * f32::from(millimetres);
            let depth = place.minus(passage.from).dot(out);
            let is_at = |place: Place, rotation: Quat| {
                eye.place.minus(place).length() < 0.002
                    && eye.rotation.angle_between(rotation) < 0.002
            };
            let here = depth > -0.002 && is_at(place, start.rotation);
            let there = depth < 0.002 && is_at(passage.carry(place), passage.turn * start.rotation);
            assert!(here || there, "after {millimetres} mm: {eye:?}");
            let home = eye.carried_from.map_or(eye.place, |(place, _)| place);
            let rig = feet.with_y(home.minus(Place::ORIGIN).y);
            assert!(
                home.minus(Place::at(rig)).length() < 0.5,
                "panels are seen from the head"
            );
        }
    }
    assert_eq!(crossings, 1);
    let felt = Vec::from_iter(evening.me().felt.iter().map(|pulse| pulse.effect));
    assert_eq!(felt, [parlor_scene::HapticEffect::Portal]);
}

#[test]
fn poses_that_are_not_numbers_and_repeated_snapshots_leave_everything_finite_for_everyone() {
    let zero = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
    let mut evening = Evening::with_headset();
    let (start, head) = (evening.me().position(), evening.me().wearer().head);
    for player in &mut evening.players {
        (player.drawing, player.echoing) = (true, true);
    }
    evening.me().hand(RIGHT).trigger = true;
    evening.me().hand(LEFT).stick = Vec2::NAN;
    for bad in [
        Pose::new(Vec3::NAN, Quat::IDENTITY),
        Pose::new(Vec3::INFINITY, Quat::NAN),
        Pose::new(head.position, zero),
    ] {
        for is_head in [false, true] {
            evening.me().wearer().head = if is_head { bad } else { head };
            evening.me().hand(RIGHT).aim = Some(bad);
            for _ in 0..12 {
                evening.step();
                // A second frame at the very same time.
                let now = evening.now();
                evening.me().frame(now);
                assert!(evening.players.iter().all(is_finite), "{bad:?}");
            }
        }
    }
    assert!(evening.me().position().distance(start) < 0.002);
    let notice = evening.me().state()["notice"].to_string();
    assert!(notice.contains("not a number"), "{notice}");
}

#[test]
fn a_shot_and_its_hit_are_felt_in_the_hand_and_the_victim_feels_it_all_over() {
    let mut evening = Evening::with_headset();
    shoot_the_other(&mut evening, 0.05);
    evening.players[1].drawing = true;
    let roles = |player: &Player| Vec::from_iter(player.felt.iter().map(|pulse| pulse.role));
    assert_eq!(roles(evening.me()), [HapticRole::LeadingHand]);
    evening.run(0.5);
    assert_eq!(roles(evening.me()), [HapticRole::LeadingHand; 2]);
    assert_eq!(roles(&evening.players[1]), [HapticRole::Body]);
    assert_eq!(evening.players[1].scene.hud.lives.unwrap().left, 2);
}

#[test]
fn clicks_on_the_desk_during_a_session_are_not_saved_up_for_its_end() {
    let mut evening = Evening::with_headset();
    let wearer = evening.me().wearer.take();
    evening.step();
    evening.me().wearer = wearer;
    evening.step();
    let yaw = evening.me().yaw();
    let devices = &mut evening.me().app.devices;
    devices.set_key("Space", true);
    devices.set_key("Space", false);
    devices.move_mouse(Vec2::X * 100.0);
    evening.run(0.1);
    evening.me().wearer = None;
    evening.run(0.1);
    assert_eq!((evening.me().felt.len(), evening.me().yaw()), (0, yaw));
}

#[test]
fn a_trigger_that_is_still_held_after_a_very_slow_frame_fires_again() {
    let mut evening = Evening::with_headset();
    evening.me().hand(RIGHT).trigger = true;
    evening.step();
    evening.me().drawing = false;
    evening.run(2.0);
    evening.me().drawing = true;
    evening.step();
    evening.me().felt.clear();
    evening.run(0.4);
    assert_ne!(evening.me().felt, []);
}
