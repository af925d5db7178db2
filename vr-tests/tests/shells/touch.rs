//! A phone: fingers, its notch, its rotation and its vibrator.

use crate::harness::{Client, Page, Server, is_full_run, isolated, until, yaw};
use parlor_space::wrap_angle;
use serde_json::json;

/// Each finger is its number and its place.
fn touch(page: &Page, kind: &str, fingers: &[[i32; 3]]) {
    let points = fingers
        .iter()
        .map(|[id, x, y]| json!({"id": id, "x": x, "y": y}));
    page.order(
        "touch",
        json!({"type": kind, "points": Vec::from_iter(points)}),
    );
}

/// The insets are left, top, right and bottom.
fn turn_to(page: &Page, [width, height]: [u32; 2], [left, top, right, bottom]: [u32; 4]) {
    let insets = json!({"insets": {"left": left, "top": top, "right": right, "bottom": bottom}});
    page.order("resize", json!({"width": width, "height": height}));
    page.order(
        "devtools",
        json!(["Emulation.setSafeAreaInsetsOverride", insets]),
    );
    page.pass_frames(2);
}

#[test]
fn a_phone_plays_with_three_fingers_after_a_rotation_and_never_zooms() {
    isolated(|| {
        let server = Server::start();
        let vibrator = "window.buzzes = []; navigator.vibrate = (length) => buzzes.push(length)";
        let phone = json!({"phone": true, "width": 240, "height": 480, "script": vibrator});
        let page = Page::open(&server.arena(1, 0), phone);
        let start = page.until_playing();
        assert_eq!(start["tier"], "phone");
        touch(&page, "touchStart", &[[0, 60, 400], [1, 180, 400]]);
        touch(&page, "touchMove", &[[0, 100, 360], [1, 170, 415]]);
        page.until("it aims", |state| {
            wrap_angle(yaw(state) - yaw(&start)).abs() > 0.05
        });
        page.until_moved(&start, 0.3);
        touch(&page, "touchCancel", &[]);
        for _ in 0..2 {
            touch(&page, "touchStart", &[[0, 120, 30]]);
            touch(&page, "touchEnd", &[]);
        }

        let long_press = "document.querySelector('canvas').dispatchEvent(new Event('contextmenu', {bubbles: true, cancelable: true}))";
        assert_eq!(page.evaluate(long_press), false, "the browser's menu shows");

        // Upright, the arena fills the middle of the screen.
        let foot = page.evaluate("document.querySelector('#tools').getBoundingClientRect().bottom");
        assert!(foot.as_f64().unwrap() < 140.0, "{foot}");
        page.click("View");
        turn_to(&page, [480, 240], [60, 0, 60, 0]);
        let layout = "{ const canvas = document.querySelector('canvas'); [canvas.width, canvas.height, visualViewport.scale] }";
        let (look, fitted) = (|| page.evaluate(layout), json!([480, 240, 1]));
        until("the game fills the page", look, |seen| *seen == fitted);
        let stood = page.until_still();
        // Without the insets, the fire button would be out of this finger's reach.
        let fire = [2, 340, 130];
        touch(&page, "touchStart", &[[0, 150, 200], [1, 260, 200], fire]);
        touch(&page, "touchMove", &[[0, 150, 150], [1, 290, 200], fire]);
        page.until("it turns", |state| {
            wrap_angle(yaw(state) - yaw(&stood)) < -0.1
        });
        page.until_moved(&stood, 0.3);
        // A step is shorter than a shot, and a hit by one's own bolt is longer.
        let buzzes = || {
            page.evaluate("buzzes.filter((length) => length > 30 && length <= 60).length")
                .as_u64()
        };
        until("shots are felt", buzzes, |count| *count >= Some(2));
        touch(&page, "touchEnd", &[[0, 150, 150], [1, 290, 200]]);
        touch(&page, "touchCancel", &[]);
        let (rested, felt) = (page.until_still(), buzzes());
        assert_eq!((yaw(&page.pass_frames(10)), buzzes()), (yaw(&rested), felt));

        page.click("Full screen");
        let filled = || page.evaluate("!!document.fullscreenElement");
        until("the screen is filled", filled, |filled| *filled == true);
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn a_dense_screen_with_a_notch_is_drawn_at_two_pixels_a_point_in_every_game() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let page = Page::watch(
            "about:blank",
            json!({"phone": true, "scale": 3, "width": 390, "height": 844}),
        );
        for game in parlor_catalogue::catalogue()
            .entries()
            .iter()
            .map(|entry| entry.info.name)
        {
            page.order("visit", server.room(&json!({"game": game})).into());
            page.until_playing();
            for (name, size, insets) in [
                ("tall", [390, 844], [0, 59, 0, 34]),
                ("wide", [844, 390], [59, 0, 59, 21]),
            ] {
                turn_to(&page, size, insets);
                assert_eq!(
                    page.evaluate("document.querySelector('canvas').width"),
                    size[0] * 2
                );
                page.screenshot()
                    .keep(&format!("touch-{game}-{name}"))
                    .assert_shows_a_scene();
            }
        }
    });
}
