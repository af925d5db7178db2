//! Golf with each device: a swing in a headset, and a wound-up stroke on a screen.

use crate::shell::{Evening, LEFT, RATE, RIGHT, Wearer};
use crate::sources::towards_key;
use glam::{Quat, Vec2, Vec3};
use parlor_catalogue::catalogue;
use parlor_client::{Controller, Mode, MouseButton, Pad, PadButton, Source};
use parlor_play::Shelf;
use parlor_scene::{CameraWish, Finish, HapticEffect};
use parlor_space::{Place, Pose};
use std::f32::consts::FRAC_PI_2;

const HOLE: &str = "format 1\nname Straight\npar 2\nlane 0,-1 0,8 width=2\ntee 0,0\ncup 0,1";
const COURSE: &str = "format 1\nname Short\nhole a.hole 0,0\nhole a.hole 20,0";
const EYES: f32 = 1.6;
/// Metres a second at which a putter's head holes the ball.
const SINK: f32 = 0.95;

fn links() -> Evening {
    let kind = catalogue().find(Some("golf")).unwrap().content.unwrap();
    let course = (kind.import)("a.course", &mut |name| {
        Ok(if name == "a.hole" { HOLE } else { COURSE }.into())
    });
    let catalogue = catalogue().with_content("golf", Shelf::from([("short".into(), course)]));
    let mut evening = Evening::with_options(catalogue, "golf", r#"{"course": "short"}"#);
    evening.start(Mode::Online);
    evening
}

fn flat() -> Evening {
    let mut evening = links();
    evening.run(0.8);
    evening
}

/// A wearer who has been taken to their ball, and holds the putter 20 cm behind it.
fn addressing(leading: usize) -> Evening {
    let mut evening = links();
    evening.me().wearer = Some(Wearer {
        head: Pose::new(Vec3::new(0.5, EYES, -0.25), Quat::IDENTITY),
        hands: [LEFT, RIGHT].map(Wearer::hand),
        origin: Pose::default(),
    });
    let side = ["left", "right"][leading];
    (evening.me().app).load_settings(&format!("leading_hand = \"{side}\""));
    evening.run(0.6);
    grip(&mut evening, leading, 0.05);
    hold_at(&mut evening, leading, [-0.2, 0.2][leading]);
    evening.run(0.1);
    evening
}

fn grip(evening: &mut Evening, side: usize, seconds: f32) {
    for (held, seconds) in [(true, seconds), (false, 0.2)] {
        evening.me().hand(side).squeeze = held;
        evening.run(seconds);
    }
}

/// Puts the putter's head this far to the right of the ball.
fn hold_at(evening: &mut Evening, side: usize, x: f32) {
    let shaft = Vec3::new(0.0, -0.83, -0.17).normalize();
    let turn = Quat::from_rotation_arc(Vec3::NEG_Z, shaft);
    evening.me().hand(side).aim = Some(Pose::new(Vec3::new(x, 0.85 - EYES, -0.25), turn));
}

/// Carries it at `speed` from one such place to another.
fn carry(evening: &mut Evening, side: usize, [from, to]: [f32; 2], speed: f32) {
    let stride = speed / RATE as f32;
    for frame in 0..=((to - from).abs() / stride) as u32 {
        hold_at(
            evening,
            side,
            from + stride.copysign(to - from) * frame as f32,
        );
        evening.step();
    }
}

fn arm(evening: &mut Evening, side: usize) {
    evening.me().hand(side).trigger = true;
    evening.run(0.05);
}

fn strokes(evening: &mut Evening) -> u32 {
    evening.run(0.3);
    evening.me().scene.hud.scores[0].points
}

#[track_caller]
fn assert_holed_in_one(evening: &mut Evening) {
    evening.run(1.6);
    let banner = evening.me().scene.hud.banner.clone();
    assert_eq!(banner.unwrap().text, "Hole in one!");
}

#[test]
fn a_practice_swing_passes_through_the_ball_and_an_armed_one_holes_it_with_either_hand() {
    for (side, back) in [(RIGHT, 0.2), (LEFT, -0.2)] {
        let mut evening = addressing(side);
        carry(&mut evening, side, [back, -back], SINK);
        carry(&mut evening, side, [-back, back], SINK);
        assert_eq!(strokes(&mut evening), 0);
        arm(&mut evening, side);
        carry(&mut evening, side, [back, -back], SINK);
        assert_holed_in_one(&mut evening);
    }
}

#[test]
fn a_harder_putt_is_felt_more() {
    let [soft, hard] = [0.3, 2.0].map(|speed| {
        let mut evening = addressing(RIGHT);
        arm(&mut evening, RIGHT);
        evening.me().felt.clear();
        carry(&mut evening, RIGHT, [0.2, -0.1], speed);
        let pulse = evening.me().felt[0];
        assert_eq!(pulse.effect, HapticEffect::Knock);
        pulse.strength
    });
    assert!(hard > soft * 2.0, "{soft} {hard}");
}

#[test]
fn an_origin_that_shifts_in_mid_putt_makes_no_stroke_however_it_is_announced() {
    for announcements in [0, 1, 60] {
        let mut evening = addressing(RIGHT);
        let stood = evening.me().position();
        arm(&mut evening, RIGHT);
        carry(&mut evening, RIGHT, [0.2, 0.06], SINK);
        let (wearer, turn) = (evening.me().wearer(), Quat::from_rotation_y(FRAC_PI_2));
        let head = wearer.head.position;
        wearer.origin = Pose::new(head + Vec3::X - turn * head, turn);
        for frame in 0..60 {
            if frame < announcements {
                evening.me().app.recentre();
            }
            hold_at(&mut evening, RIGHT, 0.06 - frame as f32 * 0.01);
            evening.step();
        }
        assert_eq!(strokes(&mut evening), 0);
        assert!(evening.me().position().distance(stood) < 0.01);
    }
}

#[test]
fn a_controller_that_is_lost_behind_the_ball_and_found_beyond_it_hits_nothing() {
    let mut evening = addressing(RIGHT);
    arm(&mut evening, RIGHT);
    for lost in [0.02, 2.0] {
        carry(&mut evening, RIGHT, [0.2, 0.06], SINK);
        evening.me().hand(RIGHT).aim = None;
        evening.run(lost);
        carry(&mut evening, RIGHT, [-0.02, -0.2], SINK);
        assert_eq!(strokes(&mut evening), 0);
    }
}

#[test]
fn walking_or_turning_an_armed_putter_through_the_ball_is_no_stroke() {
    for (settings, side) in [
        ("movement = \"smooth\"", LEFT),
        ("movement = \"teleport\"", LEFT),
        ("turning = \"snap\"", RIGHT),
        ("turning = \"smooth\"", RIGHT),
    ] {
        let mut evening = addressing(RIGHT);
        evening.me().app.load_settings(settings);
        hold_at(&mut evening, RIGHT, 0.08);
        let before = (evening.me().position(), evening.me().yaw());
        arm(&mut evening, RIGHT);
        let aims = settings.contains("teleport");
        evening.me().hand(side).stick = if aims { Vec2::Y } else { Vec2::NEG_X };
        evening.run(0.4);
        evening.me().hand(side).stick = Vec2::ZERO;
        assert_eq!(strokes(&mut evening), 0, "{settings}");
        assert_ne!((evening.me().position(), evening.me().yaw()), before);
    }
}

#[test]
fn the_card_is_in_the_free_hand_while_that_is_raised() {
    let mut evening = addressing(RIGHT);
    for (hand, shown) in [([-0.1, -0.15, -0.4], true), ([-0.2, -0.8, -0.1], false)] {
        evening.me().hand(LEFT).aim = Some(Pose::new(hand.into(), Quat::IDENTITY));
        evening.step();
        let me = evening.me();
        let held = me.scene.hud.paper.as_ref().and_then(|paper| paper.held);
        let reach = held.map(|(place, _)| place.minus(me.cameras[0].place).length());
        assert_eq!(reach.is_some_and(|metres| metres < 0.6), shown);
    }
}

/// The width of what stands still, in the wearer's metres.
fn span(evening: &mut Evening) -> f32 {
    let scene = &evening.me().scene;
    let mut things = scene.instances.iter();
    let ground = things
        .find(|it| it.material.finish == Finish::Baked)
        .unwrap();
    let slot = scene.meshes.slots().nth(ground.mesh.index());
    let vertices = slot.flatten().unwrap().1.vertices.iter();
    let across = vertices.map(|vertex| vertex.position.x * ground.scale.x);
    across.clone().fold(f32::MIN, f32::max) - across.fold(f32::MAX, f32::min)
}

#[test]
fn in_ar_one_hole_stands_on_the_floor_and_then_on_a_table_where_it_is_played_by_pointing() {
    let mut evening = addressing(RIGHT);
    assert!(span(&mut evening) > 100.0);
    evening.me().see_through = true;
    evening.step();
    assert!(evening.me().scene.see_through && (2.0..4.0).contains(&span(&mut evening)));
    let eyes = evening.me().cameras[0].place.minus(Place::ORIGIN).y;
    assert!((eyes - EYES).abs() < 0.01, "the green is the floor");

    grip(&mut evening, RIGHT, 1.1);
    assert!(evening.me().scene.see_through && span(&mut evening) < 0.6);
    evening.me().hand(RIGHT).stick = Vec2::Y;
    arm(&mut evening, RIGHT);
    evening.run(0.85);
    evening.me().hand(RIGHT).trigger = false;
    assert_holed_in_one(&mut evening);
}

#[test]
fn a_wearer_with_only_gaze_and_pinch_putts_on_the_table_unless_the_system_breaks_in() {
    let mut evening = addressing(RIGHT);
    let pinch = Controller {
        source: Source::Gaze,
        trigger: true,
        ..Wearer::hand(RIGHT).unwrap()
    };
    evening.me().wearer().hands = [None, Some(pinch)];
    evening.run(0.1);
    assert!(evening.me().scene.camera.disc().is_some());
    for (unfocused, strokes) in [(true, 0), (false, 1)] {
        evening.me().wearer().hands = [None; 2];
        evening.me().unfocused = false;
        evening.run(0.6);
        let name = evening.me().scene.hud.primary_action;
        let aim = Some(Pose::new(
            Vec3::ZERO,
            towards_key(&mut evening, name, Vec3::ZERO),
        ));
        evening.me().wearer().hands = [
            None,
            Some(Controller {
                aim,
                stickless: true,
                ..pinch
            }),
        ];
        evening.run(0.5);
        assert!(evening.me().scene.hud.gauge.is_some());
        evening.me().wearer().hands = [None; 2];
        evening.me().unfocused = unfocused;
        evening.run(0.3);
        assert_eq!(evening.me().scene.hud.scores[0].points, strokes);
    }
}

type Press = fn(&mut Evening, bool);

const PRESSES: [Press; 3] = [
    |evening, down| (evening.me().app.devices).set_mouse_button(MouseButton::Primary, down),
    |evening, down| {
        let pad = Pad::default().with(PadButton::RightTrigger, down);
        evening.me().app.devices.set_pads(&[pad]);
    },
    |evening, down| match down {
        true => (evening.me().app.devices).touch_down(1, Vec2::new(1218.0, 620.0)),
        false => evening.me().app.devices.touch_up(1),
    },
];

#[test]
fn mouse_pad_and_touch_each_hole_a_putt_and_a_plain_click_is_none() {
    for press in PRESSES {
        let mut evening = flat();
        for (seconds, count) in [(0.05, 0), (0.9, 1)] {
            press(&mut evening, true);
            evening.run(seconds);
            assert!(evening.me().scene.hud.gauge.is_some());
            press(&mut evening, false);
            assert_eq!(strokes(&mut evening), count);
        }
        assert_holed_in_one(&mut evening);
    }
}

#[test]
fn the_mouse_aims_and_then_pulls_the_power_back_and_the_camera_follows_the_ball() {
    let mut evening = flat();
    let nudge = |evening: &mut Evening, pixels: Vec2| {
        for _ in 0..4 {
            evening.me().app.devices.move_mouse(pixels / 4.0);
            evening.step();
        }
    };
    nudge(&mut evening, Vec2::X * 100.0);
    PRESSES[0](&mut evening, true);
    nudge(&mut evening, Vec2::new(60.0, 210.0));
    evening.run(1.0);
    assert!((evening.me().scene.hud.gauge.unwrap() - 0.5).abs() < 0.02);
    PRESSES[0](&mut evening, false);
    evening.run(2.0);
    let CameraWish::Chase { focus, .. } = evening.me().scene.camera else {
        panic!("the camera chases the ball");
    };
    let way = focus.minus(Place::ORIGIN);
    assert!(
        way.z < -1.5 && (way.x / -way.z - 0.161).abs() < 0.01,
        "{way}"
    );
}

#[test]
fn a_stroke_that_is_being_wound_up_is_called_off_by_a_menu_lost_focus_or_the_second_button() {
    let interruptions: [fn(&mut Evening); 3] = [
        |evening| assert!(evening.me().app.devices.set_key("Escape", true)),
        |evening| evening.me().app.devices.set_focus(false),
        |evening| assert!(evening.me().app.devices.set_key("KeyE", true)),
    ];
    for interrupt in interruptions {
        let mut evening = flat();
        PRESSES[0](&mut evening, true);
        evening.run(0.5);
        interrupt(&mut evening);
        evening.run(0.1);
        PRESSES[0](&mut evening, false);
        assert_eq!(strokes(&mut evening), 0);
    }
}
