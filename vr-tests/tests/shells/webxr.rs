//! A WebXR session through what really happens to one: menus, lost tracking, and leaving.

use crate::harness::{Client, Page, Server, isolated, other, position, vector, yaw};
use parlor_space::{heading, wrap_angle};
use serde_json::json;

fn join(server: &Server) -> (String, Page) {
    let link = server.arena(1, 0);
    let page = Page::open(&format!("{link}?name=Headset"), json!({"headset": true}));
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
    isolated(|| {
        let server = Server::start();
        let (link, page) = join(&server);
        let watcher = Page::open(&link, json!({"width": 64, "height": 36}));
        let head = |state: &_| vector(&other(state, "Headset")["head"]);
        let before = head(&watcher.until("the head is seen", |state| head(state).is_finite()));
        page.evaluate("headset.tracked = false");
        let heard = page.state()["snapshots"].as_u64().unwrap();
        page.until("two seconds of snapshots come", |state| {
            state["snapshots"].as_u64() > Some(heard + 60)
        });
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
