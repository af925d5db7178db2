//! Every kind of controller, bare hands and gaze: what is read from each, and that each can play.

use crate::headset::travel;
use crate::rink::applied;
use crate::shell::{Evening, LEFT, RIGHT, Wearer};
use crate::tabletop::{point, standing};
use glam::{Quat, Vec2, Vec3};
use parlor_client::settings::Movement;
use parlor_client::{Controller, Joints, Source, Sources};
use parlor_scene::HapticEffect;
use parlor_space::{Hand, Pose, wrap_angle};

/// The distinct layouts of the WebXR input profiles registry: profile names, buttons in order with
/// `-` for a gap, and the number of axes.
const LAYOUTS: [(&str, &str, usize); 21] = [
    ("generic-button", "select", 0),
    ("generic-trigger", "select", 0),
    ("generic-touchpad", "- - select", 2),
    ("generic-touchscreen", "- - select", 2),
    ("google-daydream generic-touchpad", "select", 2),
    ("generic-trigger-squeeze", "select grip", 0),
    (
        "logitech-mx-ink generic-trigger",
        "select grip - - idle idle idle",
        0,
    ),
    ("generic-hand generic-hand-select", "select", 0),
    ("generic-hand-select-grasp", "select - - - grip", 0),
    (
        "meta-fixed-hand generic-fixed-hand generic-trigger",
        "select - - - menu",
        0,
    ),
    (
        "oculus-hand generic-hand",
        "select - - - menu idle idle idle idle idle",
        0,
    ),
    ("oculus-go generic-trigger-touchpad", "select - pad", 2),
    (
        "samsung-gearvr generic-trigger-touchpad",
        "select - pad - menu",
        2,
    ),
    (
        "htc-vive generic-trigger-squeeze-touchpad",
        "select grip pad",
        2,
    ),
    ("generic-trigger-thumbstick", "select - - menu", 4),
    (
        "generic-trigger-touchpad-thumbstick",
        "select - grip menu",
        4,
    ),
    ("microsoft-mixed-reality", "select grip grip menu", 4),
    ("valve-index", "select grip grip menu confirm", 4),
    ("pico-4", "select grip - menu confirm menu", 4),
    ("htc-vive-cosmos", "select grip - menu confirm menu idle", 4),
    (
        "meta-quest-touch-plus",
        "select grip - menu confirm menu idle menu",
        4,
    ),
];

fn read((names, buttons, axes): (&str, &str, usize), pressed: usize, tilt: Vec2) -> Controller {
    let held: Vec<_> = (0..buttons.split(' ').count())
        .map(|index| index == pressed)
        .collect();
    let mut all = vec![0.0; axes];
    if let Some(last) = all.last_chunk_mut() {
        *last = [tilt.x, -tilt.y];
    }
    Controller::from_gamepad(&Vec::from_iter(names.split(' ')), &held, &all)
}

#[test]
fn each_button_of_each_layout_does_its_one_thing() {
    for layout in LAYOUTS {
        let buttons = layout.1.split(' ').enumerate();
        for (index, button) in buttons.filter(|(_, button)| *button != "-") {
            let read = read(layout, index, Vec2::ZERO);
            let meant = if button == "pad" { "menu" } else { button };
            assert_eq!(
                [read.trigger, read.squeeze, read.confirm, read.menu],
                ["select", "grip", "confirm", "menu"].map(|name| name == meant),
                "{layout:?}, button {index}"
            );
        }
        let has_pad = layout.1.contains("pad");
        let [touched, pressed] = [usize::MAX, 2].map(|button| read(layout, button, Vec2::Y));
        assert_eq!(touched.stickless, !has_pad && layout.2 < 4, "{layout:?}");
        assert_eq!(touched.stick, Vec2::Y * f32::from(layout.2 == 4));
        assert!(!has_pad || (pressed.stick == Vec2::Y && !pressed.menu));
    }
}

fn dipped(radians: f32) -> Quat {
    Quat::from_rotation_x(-radians)
}

/// From a hand to the tray's key of this name.
pub(crate) fn towards_key(evening: &mut Evening, name: &str, from: Vec3) -> Quat {
    let me = evening.me();
    let label = me
        .scene
        .labels
        .iter()
        .find(|label| label.text.eq_ignore_ascii_case(name));
    let [left, right] = [0, 1].map(|eye| label.unwrap().place.minus(me.cameras[eye].place));
    let key = me.cameras[0].rotation.inverse() * (left + right) / 2.0 - Vec3::Y * 0.044;
    Quat::from_rotation_arc(Vec3::NEG_Z, (key - from).normalize())
}

fn shots(evening: &mut Evening) -> usize {
    let felt = evening.me().felt.drain(..);
    felt.filter(|pulse| pulse.effect == HapticEffect::Shot)
        .count()
}

#[test]
fn one_controller_of_any_layout_in_either_hand_moves_turns_and_fires() {
    let mut evening = Evening::with_headset();
    for (number, layout) in LAYOUTS.into_iter().enumerate() {
        let (side, at) = (number % 2, Vec3::new(0.2, -0.35, -0.25));
        let select = layout
            .1
            .split(' ')
            .position(|name| name == "select")
            .unwrap();
        let hold = |evening: &mut Evening, button, tilt, rotation| {
            let yaw = evening.me().yaw();
            let mut moved = 0.0;
            for (button, tilt) in [(button, tilt), (usize::MAX, Vec2::ZERO)] {
                let aim = Some(Pose::new(at, rotation));
                let hands = &mut evening.me().wearer().hands;
                *hands = [None; 2];
                hands[side] = Some(Controller {
                    aim,
                    ..read(layout, button, tilt)
                });
                moved += travel(evening, 0.12);
            }
            let turned = wrap_angle(yaw - evening.me().yaw()).to_degrees().round();
            (moved > 0.1, turned, shots(evening))
        };
        let fired = hold(&mut evening, select, Vec2::ZERO, dipped(-1.0));
        assert_eq!(fired, (false, 0.0, 1), "{layout:?}");
        // Every other one goes back, so that no wall is reached.
        let back = Quat::from_rotation_y(std::f32::consts::PI * side as f32);
        let (moved, turned) = if read(layout, select, Vec2::ZERO).stickless {
            let moved = hold(&mut evening, select, Vec2::ZERO, back * dipped(1.3));
            let key = towards_key(&mut evening, "Right", at);
            (moved, hold(&mut evening, select, Vec2::ZERO, key))
        } else {
            let ahead = Vec2::Y * (back * Vec3::Z).z;
            let moved = hold(&mut evening, 2, ahead, Quat::IDENTITY);
            (moved, hold(&mut evening, 2, Vec2::X, Quat::IDENTITY))
        };
        assert_eq!(
            (moved, turned),
            ((true, 0.0, 0), (false, 30.0, 0)),
            "{layout:?}"
        );
    }
}

fn gaze(rotation: Quat) -> Controller {
    Controller {
        source: Source::Gaze,
        aim: Some(Pose::new(Vec3::ZERO, rotation)),
        stickless: true,
        trigger: true,
        ..Controller::default()
    }
}

fn pinch(evening: &mut Evening, rotation: Quat) {
    for hand in [Some(gaze(rotation)), None] {
        evening.me().wearer().hands = [None, hand];
        evening.run(0.1);
    }
}

#[test]
fn a_pinch_teleports_to_the_floor_that_is_looked_at_and_fires_at_anything_else() {
    let mut evening = Evening::with_headset();
    evening.me().app.settings.movement = Movement::Teleport;
    let (start, yaw) = (evening.me().position(), evening.me().yaw());
    pinch(&mut evening, dipped(1.0));
    let far = evening.me().position().distance(start);
    assert!((far - 1.625 / libm::tanf(1.0)).abs() < 0.01, "{far}");
    assert_eq!(shots(&mut evening), 0);
    pinch(&mut evening, Quat::IDENTITY);
    assert_eq!(shots(&mut evening), 1);
    let key = towards_key(&mut evening, "Left", Vec3::ZERO);
    pinch(&mut evening, key);
    assert_eq!(
        wrap_angle(evening.me().yaw() - yaw).to_degrees().round(),
        30.0
    );
    assert!((evening.me().position().distance(start) - far).abs() < 0.002);
}

#[test]
fn at_a_table_a_pinch_steers_without_acting_and_the_keys_act_without_steering() {
    let mut evening = standing();
    let aim = Vec2::new(-3.0, -2.0);
    evening.me().hand(RIGHT).aim = Some(Pose::default());
    point(&mut evening, RIGHT, aim);
    let at_aim = evening.me().hand(RIGHT).aim.unwrap().rotation;
    let check = |evening: &mut Evening, hands, buttons| {
        evening.me().wearer().hands = hands;
        let (target, held) = applied(evening);
        assert!(
            target.distance(aim) < 0.02 && held == buttons,
            "{target} {held:?}"
        );
    };
    check(&mut evening, [None, Some(gaze(at_aim))], [false; 2]);
    check(
        &mut evening,
        [Some(gaze(Quat::IDENTITY)), Some(gaze(at_aim))],
        [true, false],
    );
    let hud = evening.me().scene.hud.clone();
    for (name, buttons) in [
        (hud.primary_action, [true, false]),
        (hud.secondary_action, [false, true]),
    ] {
        check(&mut evening, [None; 2], [false; 2]);
        let key = towards_key(&mut evening, name, Vec3::ZERO);
        check(&mut evening, [None, Some(gaze(key))], buttons);
    }
}

/// A hand ahead of a shoulder, with these metres from its thumb to its index and middle fingers.
fn bare(hand: Hand, [index, middle]: [f32; 2]) -> (Option<Hand>, Controller) {
    let mut joints: Joints = [Vec3::new([-0.16, 0.16][hand as usize], -0.2, -0.4); 25];
    joints[9].y += index;
    joints[14].y += middle;
    let (source, joints) = (Source::Hand, Some(joints));
    (
        Some(hand),
        Controller {
            source,
            joints,
            ..Controller::default()
        },
    )
}

#[test]
fn bare_hands_are_drawn_and_one_pinch_walks_while_the_other_fires() {
    let (mut evening, mut sources) = (Evening::with_headset(), Sources::default());
    let drawn = evening.me().scene.instances.len();
    for (left, right, outcome) in [
        (0.08, 0.08, (false, 0)),
        (0.08, 0.01, (false, 1)),
        (0.01, 0.08, (true, 0)),
    ] {
        let listed = [
            bare(Hand::Right, [right, 0.08]),
            bare(Hand::Left, [left, 0.08]),
        ];
        evening.me().wearer().hands = sources.pair(Pose::default(), &listed);
        assert_eq!(
            (travel(&mut evening, 0.2) > 0.3, shots(&mut evening)),
            outcome
        );
        assert!(evening.me().scene.instances.len() > drawn + 2 * 25);
    }
}

#[test]
fn a_wavering_pinch_is_one_press_and_the_middle_finger_is_the_second_action() {
    let mut sources = Sources::default();
    let mut pressed = |gaps| {
        let hand = sources.pair(Pose::default(), &[bare(Hand::Left, gaps)])[LEFT].unwrap();
        assert!(hand.aim.unwrap().forward().distance(Vec3::NEG_Z) < 1e-4);
        [hand.trigger, hand.squeeze]
    };
    let seen = [0.025, 0.015, 0.025, 0.016, 0.04].map(|gap| pressed([gap, 0.08])[0]);
    assert_eq!(seen, [false, true, true, true, false]);
    assert_eq!(pressed([0.08, 0.01]), [false, true]);
    assert_eq!(pressed([0.01, 0.01]), [true, false]);
}

#[test]
fn a_pinch_that_is_both_joints_and_a_pointer_is_one_press() {
    let mut sources = Sources::default();
    for _ in 0..2 {
        let (mut presses, mut before) = (0, [false; 2]);
        for (gap, pointing) in [
            (0.08, false),
            (0.01, false),
            (0.01, true),
            (0.01, false),
            (0.08, false),
        ] {
            let mut listed = vec![bare(Hand::Right, [0.08; 2]), bare(Hand::Left, [gap, 0.08])];
            listed.extend(pointing.then_some((None, gaze(Quat::IDENTITY))));
            let held = sources
                .pair(Pose::default(), &listed)
                .map(|hand| hand.unwrap().trigger);
            presses += (0..2).filter(|side| held[*side] && !before[*side]).count();
            before = held;
        }
        assert_eq!(presses, 1);
    }
}

#[test]
fn sources_take_their_sides_by_handedness_in_any_order_and_any_mix() {
    let controller = Wearer::hand(RIGHT).unwrap();
    let kinds = |listed: &[_]| {
        let hands = Sources::default().pair(Pose::default(), listed);
        hands.map(|hand| Some(hand?.source))
    };
    let [held, hand] = [Source::Controller, Source::Hand].map(Some);
    let [left, right] = [Hand::Left, Hand::Right].map(|hand| bare(hand, [0.08; 2]));
    assert_eq!(
        kinds(&[(Some(Hand::Right), controller), left]),
        [hand, held]
    );
    assert_eq!(
        kinds(&[right, (Some(Hand::Left), controller)]),
        [held, hand]
    );
    assert_eq!(
        kinds(&[right, (Some(Hand::Right), controller)]),
        [None, held]
    );
    assert_eq!(kinds(&[(None, controller)]), [None, held]);
    assert_eq!(kinds(&[(None, controller), right]), [held, hand]);
}
