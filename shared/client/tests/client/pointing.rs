//! A game that is played by pointing, on a screen.

use crate::flat::project;
use crate::headset::is_finite;
use crate::rink::{FEED_COLOUR, RADIUS, applied, rink};
use crate::shell::Evening;
use glam::{Vec2, Vec3};
use parlor_client::{Devices, Mode, MouseButton, Pad, PadButton};
use parlor_play::level;
use parlor_scene::{Anchor, SheetVertex};

const WIDE: Vec2 = Vec2::new(1280.0, 720.0);
const PHONE: Vec2 = Vec2::new(390.0, 780.0);

fn on(screen: Vec2) -> Evening {
    let mut evening = rink();
    evening.me().screen = screen;
    evening.step();
    evening
}

/// The point of the screen that shows the floor this far from the player.
fn over(evening: &mut Evening, way: Vec2) -> Vec2 {
    let me = evening.me();
    let seen = project(&me.cameras[0], me.position() + level(way)).truncate();
    (seen * Vec2::new(0.5, -0.5) + 0.5) * me.screen
}

fn overlay(evening: &mut Evening) -> Vec<SheetVertex> {
    let sheets = evening.me().scene.sheets.iter();
    let overlay = sheets.filter(|sheet| sheet.anchor == Anchor::Screen);
    overlay.flat_map(|sheet| sheet.vertices()).collect()
}

#[test]
fn the_aim_is_the_floor_under_the_mouse_and_the_camera_keeps_the_player_in_the_middle() {
    for screen in [WIDE, PHONE] {
        let mut evening = on(screen);
        let aim = Vec2::new(1.5, -2.0);
        let pointer = over(&mut evening, aim);
        evening.me().app.devices.point_mouse(pointer);
        assert!(applied(&mut evening).0.distance(aim) < 0.01);
        evening.run(0.3);
        assert!(
            evening
                .me()
                .position()
                .normalize()
                .distance(level(aim) / 2.5)
                < 0.02
        );
        assert!(over(&mut evening, Vec2::ZERO).distance(screen / 2.0) < 0.1);
    }
}

#[test]
fn the_mouse_is_never_captured_and_there_is_no_crosshair() {
    let mut evening = on(WIDE);
    for _ in 0..2 {
        assert!(!evening.me().app.wants_pointer());
        let in_middle =
            |vertex: &SheetVertex| vertex.position.distance(Vec3::new(0.5, 0.5, 0.0)) < 0.1;
        assert!(!overlay(&mut evening).iter().any(in_middle));
        evening.me().app.toggle_view();
        evening.step();
    }
}

#[test]
fn keys_and_either_stick_point_along_the_screen_and_letting_go_stops() {
    let mut evening = on(WIDE);
    evening.me().app.devices.point_mouse(Vec2::ZERO);
    evening.me().app.devices.set_key("KeyW", true);
    assert_eq!(applied(&mut evening).0, Vec2::NEG_Y * RADIUS / 2.0);
    evening.me().app.devices.set_key("KeyW", false);
    assert_eq!(applied(&mut evening).0, Vec2::ZERO);
    for (left_stick, right_stick) in [(Vec2::X, Vec2::ZERO), (Vec2::ZERO, Vec2::X)] {
        evening.me().app.devices.set_pads(&[Pad {
            left_stick,
            right_stick,
            ..Pad::default().with(PadButton::LeftTrigger, true)
        }]);
        assert_eq!(
            applied(&mut evening),
            (Vec2::X * RADIUS / 2.0, [false, true])
        );
    }
}

#[test]
fn a_watchers_camera_moves_by_keys_or_a_held_click_and_not_by_a_resting_mouse() {
    let mut evening = rink();
    evening.start(Mode::Online);
    evening.run(0.3);
    let mut travel = |act: fn(&mut Devices)| {
        let before = evening.players[1].position();
        act(&mut evening.players[1].app.devices);
        evening.run(0.2);
        (evening.players[1].position() - before).with_y(0.0)
    };
    let rested = travel(|devices| devices.point_mouse(WIDE * Vec2::new(1.0, 0.5)));
    assert_eq!(rested, Vec3::ZERO);
    assert!(travel(|devices| devices.set_mouse_button(MouseButton::Primary, true)).x > 0.5);
    assert!(travel(|devices| assert!(devices.set_key("KeyW", true))).z < -0.5);
}

#[test]
fn losing_focus_stops_a_player_who_steers_by_mouse() {
    let mut evening = on(WIDE);
    evening.me().app.devices.point_mouse(Vec2::ZERO);
    assert!(applied(&mut evening).0.length() > RADIUS * 0.99);
    evening.me().app.devices.set_focus(false);
    assert_eq!(applied(&mut evening).0, Vec2::ZERO);
}

#[test]
fn one_finger_points_while_two_hold_the_buttons_and_then_all_rest() {
    let mut evening = on(PHONE);
    let aim = Vec2::new(1.0, 2.0);
    let pointer = over(&mut evening, aim);
    let devices = &mut evening.me().app.devices;
    devices.touch_down(1, PHONE - Vec2::new(62.0, 100.0));
    devices.touch_move(1, Vec2::ZERO);
    assert_eq!(applied(&mut evening), (Vec2::ZERO, [true, false]));
    let devices = &mut evening.me().app.devices;
    devices.touch_down(2, PHONE - Vec2::new(150.0, 56.0));
    devices.touch_down(3, Vec2::splat(50.0));
    devices.touch_move(3, pointer);
    let (target, held) = applied(&mut evening);
    assert!(target.distance(aim) < 0.01 && held == [true; 2]);
    (1..=3).for_each(|finger| evening.me().app.devices.touch_up(finger));
    assert_eq!(applied(&mut evening), (Vec2::ZERO, [false; 2]));
}

#[test]
fn the_feed_and_a_long_board_are_drawn_within_any_screen() {
    let [_, red, green, blue] = FEED_COLOUR.to_be_bytes();
    for screen in [WIDE, PHONE, Vec2::new(780.0, 390.0)] {
        let mut evening = on(screen);
        let plain = overlay(&mut evening).len();
        for button in [MouseButton::Primary, MouseButton::Secondary] {
            evening.me().app.devices.set_mouse_button(button, true);
            applied(&mut evening);
            let vertices = overlay(&mut evening);
            let within = |vertex: &SheetVertex| vertex.position.abs_diff_eq(Vec3::splat(0.5), 0.5);
            assert!(vertices.len() > plain && vertices.iter().all(within));
            let marked = |vertex: &SheetVertex| vertex.colour == [red, green, blue, 255];
            assert_eq!(vertices.iter().any(marked), button == MouseButton::Primary);
        }
    }
}

#[test]
fn a_window_with_no_size_and_a_pointer_that_is_no_number_leave_everything_finite() {
    for screen in [Vec2::ZERO, Vec2::new(0.0, 600.0), WIDE] {
        let mut evening = on(screen);
        evening.me().app.devices.point_mouse(Vec2::NAN);
        assert_eq!(applied(&mut evening).0, Vec2::ZERO);
        assert!(is_finite(evening.me()));
    }
}
