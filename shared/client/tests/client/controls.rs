//! The settings for pads, mouse and touch, as they change play.

use crate::shell::Evening;
use glam::{Vec2, Vec3};
use parlor_client::{Action, Insets, Pad, PadButton};
use parlor_scene::HapticEffect;
use parlor_space::{Place, wrap_angle, yaw_of};

fn sticks(left_stick: Vec2, right_stick: Vec2) -> [Pad; 1] {
    [Pad {
        left_stick,
        right_stick,
        ..Pad::default()
    }]
}

fn tap(evening: &mut Evening, button: PadButton, seconds: f32) {
    for (held, seconds) in [(true, seconds), (false, 0.02)] {
        let pad = Pad::default().with(button, held);
        evening.me().app.devices.set_pads(&[pad]);
        evening.run(seconds);
    }
}

/// Radians right and up that a tenth of a second of these sticks turns the view by.
fn turn(evening: &mut Evening, pads: [Pad; 1]) -> Vec2 {
    let angles = |evening: &mut Evening| {
        let ahead = evening.me().cameras[0].rotation * Vec3::NEG_Z;
        Vec2::new(-yaw_of(ahead), libm::asinf(ahead.y))
    };
    let before = angles(evening);
    evening.me().app.devices.set_pads(&pads);
    evening.run(0.1);
    evening.me().app.devices.set_pads(&[Pad::default()]);
    (angles(evening) - before).map(wrap_angle)
}

#[test]
fn dead_zone_curve_speed_and_inversion_shape_a_sticks_turn() {
    let mut evening = Evening::flat();
    tap(&mut evening, PadButton::West, 0.02);
    for (settings, tilt, expected) in [
        ("", Vec2::X, Vec2::X * 0.32),
        ("", Vec2::Y, Vec2::Y * 0.18),
        ("invert_look = true", Vec2::Y, Vec2::Y * -0.18),
        ("stick_sensitivity = 2", Vec2::X, Vec2::X * 0.64),
        ("dead_zone = 0", Vec2::X * 0.5, Vec2::X * 0.08),
        (
            "dead_zone = 0\nresponse_curve = 1",
            Vec2::X * 0.5,
            Vec2::X * 0.16,
        ),
        ("dead_zone = 0.4", Vec2::X * 0.39, Vec2::ZERO),
        // Each axis is inside the dead zone, and the two together are not.
        (
            "dead_zone = 0.5\nresponse_curve = 1",
            Vec2::new(0.36, 0.48),
            Vec2::new(0.0384, 0.0288),
        ),
    ] {
        evening.me().app.load_settings(settings);
        let turned = turn(&mut evening, sticks(Vec2::ZERO, tilt));
        assert!(turned.distance(expected) < 2e-3, "{settings}: {turned}");
    }
    evening
        .me()
        .app
        .load_settings("mouse_sensitivity = 2\ninvert_look = true");
    evening.me().app.devices.move_mouse(Vec2::splat(50.0));
    assert!(turn(&mut evening, [Pad::default()]).distance(Vec2::splat(0.24)) < 2e-3);
}

#[test]
fn a_rebinding_plays_is_stored_and_is_undone_by_holding_start() {
    let mut evening = Evening::flat();
    for (action, pads) in [
        (
            Action::Primary,
            [Pad::default().with(PadButton::West, true)],
        ),
        (Action::TurnRight, sticks(Vec2::NEG_Y, Vec2::ZERO)),
    ] {
        evening.me().app.devices.capture(action);
        turn(&mut evening, pads);
    }
    let stored = evening.me().app.poll_settings().unwrap();
    assert!(
        stored.contains("primary=PadWest,MouseLeft,Space"),
        "{stored}"
    );

    let mut evening = Evening::flat();
    evening.me().app.load_settings(&stored);
    evening.step();
    for (button, shots) in [(PadButton::RightTrigger, 0), (PadButton::West, 1)] {
        tap(&mut evening, button, 0.1);
        assert_eq!(evening.me().felt.len(), shots);
    }
    assert!((turn(&mut evening, sticks(Vec2::NEG_Y, Vec2::ZERO)).x - 0.32).abs() < 2e-3);

    tap(&mut evening, PadButton::Start, 5.1);
    assert_eq!(evening.me().app.settings.bindings, "");
    assert_eq!(
        evening.me().app.devices.prompt(Action::Primary),
        "Right trigger"
    );
}

#[test]
fn bindings_that_cannot_be_read_are_named_and_cost_no_other_setting() {
    let mut evening = Evening::flat();
    evening
        .me()
        .app
        .load_settings("bindings = \"primary=Banana\"\nhaptics = 0.5");
    tap(&mut evening, PadButton::RightTrigger, 0.1);
    assert!(
        evening.me().state()["notice"]
            .as_str()
            .unwrap()
            .contains("“Banana” is no key")
    );
    let [shot] = evening.me().felt[..] else {
        panic!("one shot is felt");
    };
    assert_eq!((shot.effect, shot.strength), (HapticEffect::Shot, 0.25));

    evening.me().app.settings.haptics = 0.0;
    tap(&mut evening, PadButton::RightTrigger, 0.5);
    assert_eq!(evening.me().felt.len(), 1);
}

/// A player at a screen, and one in a headset who has walked into their sight.
fn duel() -> Evening {
    let mut evening = Evening::with_headset();
    evening.players[1].drawing = true;
    evening.run(0.1);
    let there = evening.players[1].position();
    evening.players[1].drawing = false;
    evening.walk_round_to(there.signum() * Vec3::new(12.6, 0.0, 8.6));
    let corner = evening.me().position();
    evening.walk_to(corner.with_x(corner.x * 0.3));
    assert!(
        evening.me().scene.targets.is_empty(),
        "an absent player is no target"
    );
    evening.players.swap(0, 1);
    evening.me().drawing = true;
    evening.run(0.5);
    evening
}

/// Radians right of the target that the player faces.
fn miss(evening: &mut Evening) -> f32 {
    let me = evening.me();
    let way = me.scene.targets[0].place.minus(Place::ORIGIN) - me.position();
    wrap_angle(yaw_of(way) - me.yaw())
}

#[test]
fn aim_assist_slows_and_draws_a_stick_near_a_target_but_no_mouse_and_no_resting_view() {
    let mut evening = duel();
    let mut from_beside = |assist: f32, pads: [Pad; 1]| {
        evening.me().app.settings.aim_assist = assist;
        evening.run(0.3);
        let pixels = (-0.06 - miss(&mut evening)) / 0.0024;
        (0..10).for_each(|_| evening.me().app.devices.move_mouse(Vec2::X * pixels / 10.0));
        evening.step();
        assert!((miss(&mut evening) + 0.06).abs() < 1e-3);
        tap(&mut evening, PadButton::West, 0.02);
        turn(&mut evening, pads).x
    };
    assert_eq!(from_beside(1.0, [Pad::default()]), 0.0);
    let sweep = sticks(Vec2::ZERO, Vec2::X * 0.8);
    let [free, slowed] = [0.0, 1.0].map(|assist| from_beside(assist, sweep));
    assert!((0.4..0.7).contains(&(slowed / free)), "{slowed} of {free}");
    let walk = sticks(Vec2::Y, Vec2::ZERO);
    let [free, drawn] = [0.0, 1.0].map(|assist| from_beside(assist, walk));
    assert!(
        free.abs() < 1e-4 && (0.01..0.04).contains(&drawn),
        "{drawn}"
    );

    evening.me().app.devices.set_key("KeyW", true);
    assert!(turn(&mut evening, [Pad::default()]).length() < 1e-4);
}

#[test]
fn from_above_a_thumbs_aim_is_bent_halfway_to_a_target() {
    let mut evening = duel();
    let aim = evening.me().yaw() + miss(&mut evening) - 0.05;
    evening.me().app.toggle_view();
    evening.step();
    let thumb = Vec2::new(900.0, 300.0);
    evening.me().app.devices.touch_down(1, thumb);
    evening.me().app.devices.touch_move(
        1,
        thumb - Vec2::new(libm::sinf(aim), libm::cosf(aim)) * 20.0,
    );
    evening.run(0.05);
    assert!((miss(&mut evening) - 0.025).abs() < 2e-3);
}

#[test]
fn the_fire_button_keeps_inside_the_safe_area_and_a_rotation_lets_go() {
    let mut evening = Evening::flat();
    evening.me().screen = Vec2::new(844.0, 390.0);
    evening.me().app.devices.safe_area = Insets {
        low: Vec2::new(59.0, 0.0),
        high: Vec2::new(59.0, 21.0),
    };
    evening.step();
    for (x, shots) in [(800.0, 0), (721.0, 1)] {
        evening.me().app.devices.touch_down(1, Vec2::new(x, 190.0));
        evening.run(0.1);
        assert_eq!(evening.me().felt.len(), shots);
    }
    evening.me().screen = Vec2::new(390.0, 844.0);
    evening.run(0.6);
    assert_eq!(evening.me().felt.len(), 1);
}

#[test]
fn while_frames_stop_a_held_pad_moves_nothing_and_their_return_is_no_second_press() {
    let mut evening = Evening::flat();
    let held = [Pad::default().with(PadButton::North, true)];
    evening.me().app.devices.set_pads(&held);
    evening.step();
    let pushed = held.map(|pad| Pad {
        left_stick: Vec2::X * 0.3,
        ..pad
    });
    evening.me().app.devices.set_pads(&pushed);
    evening.me().drawing = false;
    evening.run(2.0);
    let rested = evening.me().position();
    evening.run(0.5);
    assert!(evening.me().position().distance(rested) < 1e-3);

    evening.me().drawing = true;
    evening.me().app.devices.set_pads(&pushed);
    evening.run(0.3);
    assert!(evening.me().cameras[0].is_orthographic());
    assert!(evening.me().position().distance(rested) > 0.05);
}

#[test]
fn the_hint_gives_way_to_the_chat_only_on_a_phone_that_has_no_room_for_both() {
    for (screen, has_room) in [
        ([568.0, 320.0], false),
        ([844.0, 390.0], true),
        ([390.0, 844.0], true),
    ] {
        let mut evening = Evening::flat();
        evening.start(parlor_client::Mode::Online);
        evening.me().screen = screen.into();
        evening.step();
        evening
            .me()
            .app
            .devices
            .touch_down(1, Vec2::new(100.0, 300.0));
        // The news of the other's coming passes, and the hint is still there.
        evening.run(16.0);
        let written = |evening: &mut Evening| -> usize {
            let sheets = evening.me().scene.sheets.iter();
            sheets.map(|sheet| sheet.vertices().count()).sum()
        };
        let before = written(&mut evening);
        assert!(evening.players[1].app.say("Hi"));
        evening.run(0.5);
        assert_eq!(written(&mut evening) > before, has_room, "{screen:?}");
    }
}
