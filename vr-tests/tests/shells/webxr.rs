//! A WebXR session through what really happens to one: menus, lost tracking, and leaving.

use crate::harness::{
    Client, Page, Server, is_full_run, isolated, other, position, until, vector, yaw,
};
use parlor_space::{heading, wrap_angle};
use serde_json::{Value, json};

fn join(server: &Server) -> (String, Page) {
    let link = server.arena(1, 0);
    let page = Page::watch(&format!("{link}?name=Headset"), json!({"headset": true}));
    page.enter_vr();
    page.until_playing();
    (link, page)
}

#[test]
fn sticks_follow_their_hands_and_the_system_menu_lets_go_of_them() {
    isolated(|| {
        let server = Server::start();
        let (_, page) = join(&server);
        // The left hand comes back after the right, so that it is listed second.
        page.evaluate("headset.device.controllers.left.connected = false");
        page.pass_frames(2);
        page.evaluate("headset.device.controllers.left.connected = true");
        let start = page.until_still();
        page.tilt_stick("left", 0.0, -1.0);
        let walked = position(&page.until_moved(&start, 0.2)) - position(&start);
        assert!(
            walked.normalize().dot(heading(yaw(&start))) > 0.5,
            "it walked {walked}"
        );

        page.evaluate("headset.device.updateVisibilityState('visible-blurred')");
        let paused = page.until_still();
        page.tilt_stick("left", 0.0, 0.0);
        page.evaluate("headset.device.updateVisibilityState('visible')");
        page.tilt_stick("right", 1.0, 0.0);
        let turned = page.until("it turns", |state| yaw(state) != yaw(&paused));
        assert!((wrap_angle(yaw(&turned) - yaw(&paused)).to_degrees() + 30.0).abs() < 0.1);
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn without_a_pose_the_link_lives_and_others_see_the_last_good_one() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let (link, page) = join(&server);
        let watcher = Page::open(&link, json!({"width": 64, "height": 36}));
        let head = |state: &_| vector(&other(state, "Headset")["head"]);
        let before = head(&watcher.until("the head is seen", |state| head(state).is_finite()));
        page.evaluate("headset.tracked = false");
        page.pass_snapshots(60);
        assert_eq!(head(&watcher.state()).y, before.y);
        page.evaluate("headset.tracked = true");
        assert_eq!(page.pass_frames(2)["players"], 2);
    });
}

#[test]
fn leaving_vr_goes_on_flat_and_it_can_be_entered_again() {
    isolated(|| {
        let server = Server::start();
        let (_, page) = join(&server);
        page.evaluate("headset.device.activeSession.end()");
        page.until("it is flat", |state| state["views"] == 1);
        page.pass_frames(2);
        page.screenshot().assert_shows_a_scene();
        page.enter_vr();
        page.headset_picture().view(1, 2).assert_shows_a_scene();
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn the_seat_survives_a_new_origin_lost_poses_a_headset_that_is_off_and_a_lost_context() {
    isolated(|| {
        let server = Server::start();
        let (_, page) = join(&server);
        let first = page.until_still();
        let asked =
            "[headset.rates[0], headset.device.activeSession.renderState.baseLayer.fixedFoveation]";
        assert_eq!(page.evaluate(asked), json!([120, 0.5]));

        page.evaluate(
            "headset.device.position.x += 20; headset.device.quaternion.set(0, 0.707, 0, 0.707); 0",
        );
        page.pass_frames(2);
        page.evaluate("headset.device.recenter()");
        assert!(position(&page.pass_frames(3)).distance(position(&first)) < 0.01);

        page.evaluate("headset.handsTracked = false");
        page.until("the pose is lost", |state| {
            state["hands"][1]["tracked"] == false
        });
        page.evaluate(
            "headset.handsTracked = true; headset.device.updateVisibilityState('hidden')",
        );
        page.pass_snapshots(20);
        page.evaluate("headset.device.updateVisibilityState('visible')");
        page.until("the hands are back", |state| {
            state["hands"][1]["tracked"] == true
        });
        assert_eq!(page.complaints(), "");

        page.evaluate("headset.device.appCanvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
        page.until("it is flat", |state| state["views"] == 1);
        page.enter_vr();
        page.headset_picture().view(1, 2).assert_shows_a_scene();
        let last = page.state();
        assert_eq!(
            json!([last["seat"], last["players"]]),
            json!([first["seat"], 1])
        );
    });
}

#[test]
fn bare_hands_and_then_gaze_take_over_from_controllers_and_teleport() {
    isolated(|| {
        let server = Server::start();
        let stored = "localStorage['parlor.settings'] = 'movement = \"teleport\"'";
        let page = Page::open(
            &server.arena(1, 0),
            pictured(json!({"headset": true, "script": stored})),
        );
        page.enter_vr();
        let start = page.until_playing();
        page.evaluate("headset.device.primaryInputMode = 'hand'; headset.device.quaternion.set(-0.2, 0, 0, 0.98); 0");
        page.until("both hands are tracked", |state| {
            (0..2).all(|side| state["hands"][side]["joints"] == 25)
        });
        page.evaluate("headset.device.hands.left.updatePinchValue(1)");
        page.until("it pinches", |state| state["hands"][0]["trigger"] == true);
        assert!(position(&page.pass_frames(2)).distance(position(&start)) < 0.01);
        page.headset_picture().keep("hands");
        // A teleport is dropped if frames stop in mid-aim, as they may on a busy machine.
        let teleport = |from: &Value, metres: f32, steps: &[&str]| {
            let attempt = || {
                for step in steps {
                    page.evaluate(step);
                    page.pass_frames(2);
                }
                page.until_still()
            };
            until("it teleports", attempt, |state| {
                position(state).distance(position(from)) > metres
            })
        };
        let pinch =
            [1, 0].map(|depth| format!("headset.device.hands.left.updatePinchValue({depth})"));
        let landed = teleport(&start, 1.0, &[&pinch[0], &pinch[1]]);
        // This pinch is over before a frame sees it.
        teleport(
            &landed,
            0.5,
            &["headset.pinch([0, 1.6, 0], [0, 0.866, 0.5, 0])"],
        );
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn in_ar_the_table_is_opaque_and_the_room_shows_all_around_it() {
    isolated(|| {
        let server = Server::start();
        let link = server.room(&json!({"game": "blobs", "seed": 1, "options": {"bots": 2}}));
        // This headset does not know where the floor is.
        let no_floor = "const request = XRSession.prototype.requestReferenceSpace;
            XRSession.prototype.requestReferenceSpace = function (kind) {
                return kind == 'local' ? request.call(this, kind) : Promise.reject(new Error('no floor'));
            }";
        let page = Page::watch(
            &link,
            pictured(json!({"headset": true, "script": no_floor})),
        );
        page.click("Enter AR");
        page.until("both eyes are drawn", |state| state["views"] == 2);
        page.pass_frames(2);
        page.evaluate("headset.device.primaryInputMode = 'hand'; headset.device.quaternion.set(-0.26, 0, 0, 0.966); 0");
        page.pass_frames(2);
        page.headset_picture().keep("ar");
        let frame = page.evaluate("headset.picture()");
        let [width, height] =
            ["width", "height"].map(|side| frame[side].as_u64().unwrap() as usize);
        let pixel =
            |x: usize, y: usize| &frame["hex"].as_str().unwrap()[(y * width + x) * 8..][..8];
        for eye in [0, width / 2] {
            assert!(pixel(eye + width / 4, height / 2).ends_with("ff"));
            assert_eq!(
                [pixel(eye + 1, 1), pixel(eye + 1, height - 2)],
                ["00000000"; 2]
            );
        }
        assert_eq!(page.complaints(), "");
    });
}

/// A larger view, where its picture is to be kept.
fn pictured(mut options: Value) -> Value {
    if std::env::var_os("PARLOR_PICTURES").is_some() {
        (options["width"], options["height"]) = (1120.into(), 560.into());
    }
    options
}
