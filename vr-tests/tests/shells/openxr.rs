//! An OpenXR session under Monado, through what really happens to one.

use crate::harness::{Client, Monado, Native, Server, isolated, position, yaw};
use glam::{Quat, Vec2, Vec3};
use parlor_space::heading;
use serde_json::json;

#[test]
fn the_seat_survives_late_controllers_hands_a_new_origin_sleep_and_a_lost_runtime() {
    isolated(|| {
        let (server, mut monado) = (Server::start(), Monado::start(20));
        monado.set_sources([false; 2], [false; 2]);
        let link = server.arena(1, 0);
        let client = Native::start(monado.parlor(false), &link);
        let first = client.until_playing();
        assert_eq!(first["hands"], json!([null, null]));
        let until_sources = |left: &str, right: &str| {
            client.until("the sources change", |state| {
                state["hands"][0]["source"] == left && state["hands"][1]["source"] == right
            })
        };

        monado.set_sources([false, true], [true, false]);
        assert_eq!(
            until_sources("hand", "controller")["hands"][0]["joints"],
            25
        );
        monado.set_sources([true; 2], [false; 2]);
        until_sources("controller", "controller");
        monado.tilt_left_stick(Vec2::Y * 0.4);
        let walked = position(&client.until_moved(&first, 0.1)) - position(&first);
        assert!(walked.normalize().dot(heading(yaw(&first))) > 0.9);

        // The system takes the input while the stick is held.
        monado.toggle_input();
        client.until("the hands are gone", |state| {
            state["hands"] == json!([null, null])
        });
        let paused = client.until_still();
        monado.tilt_left_stick(Vec2::ZERO);
        monado.toggle_input();
        until_sources("controller", "controller");

        monado.control("-c");
        monado.place_head(Vec3::new(20.0, 1.6, 0.0), Quat::from_rotation_y(1.57));
        assert!(position(&client.pass_frames(6)).distance(position(&paused)) < 0.01);

        // Frames stop, and with them the report. The link's own thread goes on.
        monado.service.signal("STOP");
        let watcher = Native::start(
            monado.flat_parlor(),
            &format!("{link} --spectate --size 64x36"),
        );
        watcher.until("the sleeper is away", |state| {
            state["others"][0]["away"] == true
        });
        monado.service.signal("CONT");
        watcher.until("they are back", |state| state["others"][0]["away"] == false);
        drop(watcher);
        Monado::assert_valid(&client.complaints());

        for views in [1, 2] {
            monado.press("F10");
            client.until("the display changes", |state| state["views"] == views);
        }
        monado.service.signal("KILL");
        client.until("it plays flat", |state| state["views"] == 1);
        monado.restart();
        monado.press("F10");
        client.until("it is back in the headset", |state| state["views"] == 2);
        let last = client.pass_frames(2);
        assert_eq!(
            json!([last["seat"], last["players"]]),
            json!([first["seat"], 1])
        );
    });
}

#[test]
fn while_another_program_has_the_headset_the_loop_goes_on_and_then_drawing_resumes() {
    isolated(|| {
        let (server, monado) = (Server::start(), Monado::start(20));
        let client = Native::start(monado.parlor(false), &server.arena(1, 0));
        let first = client.until_playing();
        let other = Native::start(monado.parlor(false), "--test-card");
        other.until_playing();
        let hidden = client.pass_snapshots(15);
        assert_eq!(client.pass_snapshots(15)["frame"], hidden["frame"]);
        drop(other);
        assert_eq!(client.pass_frames(2)["seat"], first["seat"]);
        Monado::assert_valid(&client.complaints());
    });
}
