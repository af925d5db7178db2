//! What other OpenXR runtimes and GPUs do, and Monado and Mesa do only with the tests' layer on them.

use crate::evening::players::{Player, changing, towards};
use crate::harness::{Client, Layer, Monado, Native, Screen, Server, is_full_run, isolated, until};
use crate::window::FOCUS;
use glam::{Quat, Vec2, Vec3};
use serde_json::json;

/// Loses the GPU, and lets it be opened again only after an attempt has failed.
fn lose_the_gpu(layer: &Layer, client: &Native) {
    layer.order(json!({"lost_gpu": true}));
    client.process.until_printed("refused a device");
    layer.order(json!({}));
    client.until("it plays flat", |state| state["views"] == 1);
    client.pass_frames(2);
}

#[test]
fn the_seat_survives_a_headset_that_is_off_a_lost_head_an_exit_request_and_a_lost_gpu() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, monado, layer) = (Server::start(), Monado::start(20), Layer::new());
        let client = Native::start(layer.beneath(monado.parlor(false)), &server.arena(1, 0));
        let first = client.until_playing();
        for (orders, sign) in [
            (json!({"resting": true}), "ended for a rest"),
            (json!({"untracked": true}), "lost the head"),
        ] {
            layer.order(orders);
            client.process.until_printed(sign);
            let stopped = client.pass_snapshots(8);
            assert_eq!(client.pass_snapshots(8)["frame"], stopped["frame"]);
            layer.order(json!({}));
            assert_eq!(client.pass_frames(2)["hands"][1]["tracked"], true);
        }

        layer.order(json!({"exit": true}));
        client.until("it plays flat", |state| state["views"] == 1);
        let said = client.complaints();
        Monado::assert_valid(&said);
        for line in [
            "ended for good: SUCCESS",
            "frame OPAQUE, alpha false",
            "swapchain with Some(SWAPCHAIN_CREATE_INFO_FOVEATION_FB)",
            "foveation MEDIUM",
            "120 Hz",
            "pico4_controller SUCCESS",
            "pico_neo3_controller SUCCESS",
            "hand_interaction_ext SUCCESS",
            "eye_gaze_interaction SUCCESS",
        ] {
            assert!(said.contains(line), "no {line} in {said}");
        }

        layer.order(json!({}));
        monado.press("F10");
        client.until("it is back in the headset", |state| state["views"] == 2);
        lose_the_gpu(&layer, &client);
        let last = client.state();
        assert_eq!(
            json!([last["seat"], last["players"]]),
            json!([first["seat"], 1])
        );
    });
}

#[test]
fn a_window_whose_gpu_is_lost_draws_again_when_it_is_back() {
    isolated(|| {
        let (screen, layer) = (Screen::start(), Layer::new());
        let mut client = Native::start(layer.beneath(screen.parlor()), "--offline --seed 1");
        client.until_playing();
        lose_the_gpu(&layer, &client);
        assert!(client.complaints().contains("opening the GPU again"));
        screen.xdotool(FOCUS);
        Player::desk(&client, &screen).take_the_way_out();
        client.last_frame().assert_shows_a_scene();
    });
}

#[test]
fn in_ar_nothing_is_drawn_around_the_table_and_the_runtime_blends_the_room_in() {
    isolated(|| {
        let (mut monado, layer) = (Monado::start(20), Layer::new());
        monado.place_head(Vec3::Y * 1.6, Quat::from_rotation_x(-0.5));
        let command = layer.beneath(monado.parlor(false));
        let mut client = Native::start(command, "--ar --offline --game blobs --frames 3");
        let picture = client.last_frame().keep("openxr-ar");
        for eye in [0, 1].map(|eye| picture.view(eye, 2)) {
            assert_ne!(eye.at(eye.size() / 2.0), [0; 3]);
            assert_eq!(eye.at(Vec2::new(1.0, eye.size().y - 2.0)), [0; 3]);
        }
        let said = client.complaints();
        assert!(said.contains("frame ALPHA_BLEND, alpha true"), "{said}");
        Monado::assert_valid(&said);
    });
}

#[test]
fn a_stick_moves_the_menus_focus_and_then_eyes_and_a_pinch_choose_through_a_blink() {
    isolated(|| {
        let (mut monado, layer) = (Monado::start(20), Layer::new());
        let settings = tempfile::NamedTempFile::new().unwrap();
        let arguments = format!("--offline --settings {}", settings.path().display());
        monado.place_right_hand(Vec3::Y, Quat::from_rotation_x(-1.5));
        let client = Native::start(layer.beneath(monado.parlor(false)), &arguments);
        client.until("the controllers are read", |state| {
            state["hands"][1]["tracked"] == true && state["frame"] != 0
        });
        changing(&client, "page", || monado.press_b(true));
        changing(&client, "focus", || monado.tilt_left_stick(Vec2::NEG_Y));
        monado.tilt_left_stick(Vec2::ZERO);

        let until_source = |source: &str| {
            client.until("the source changes", |state| {
                state["hands"][1]["source"] == source
            })
        };
        layer.order(json!({"pinch": [0, 0]}));
        until_source("hand");
        std::fs::write(settings.path(), "pointing = \"gaze\"").unwrap();
        let menu = until_source("gaze")["menu"].take();
        let mut items = menu["items"].as_array().unwrap().iter();
        let join = items.find(|item| item["id"] == "join").unwrap();
        let eyes = Vec3::Y * 1.6;
        layer.order(json!({"pinch": [0, 0], "gaze": [eyes, towards(eyes, &join["at"])]}));
        // The report lags, so the first frames that it counts may be from before that order.
        client.pass_frames(1);
        client.pass_frames(1);
        layer.order(json!({"pinch": [1, 0], "gaze": []}));
        let page = || client.state()["menu"]["page"].take();
        assert_eq!(until("it chooses", page, |page| *page != "home"), "join");
        Monado::assert_valid(&client.complaints());
    });
}
