//! The native client with a keyboard and a mouse, and what it says when something is missing.

use crate::harness::{Client, Native, Process, Screen, Server, isolated, until, yaw};
use parlor_space::wrap_angle;
use serde_json::json;

pub(crate) const FOCUS: &str = "search --sync --onlyvisible --name ^Parlor$ windowfocus --sync";

#[test]
fn keys_walk_and_a_captured_mouse_turns() {
    isolated(|| {
        let (screen, server) = (Screen::start(), Server::start());
        // QUIC has a head start of half a second, which a start on a busy machine can use up.
        let join = || {
            let client = Native::start(screen.parlor(), &server.arena(1, 0));
            let start = client.until_playing();
            (start["link"] != "websocket").then_some((client, start))
        };
        let (client, start) = (0..3).find_map(|_| join()).expect("QUIC wins its race");
        assert_eq!(
            json!([start["game"], start["link"], start["views"]]),
            json!(["arena", "quic", 1])
        );
        screen.xdotool(FOCUS);
        screen.xdotool("keydown w");
        client.until_moved(&start, 0.3);
        screen.xdotool("keyup w");
        let stood = client.until_still();

        screen.xdotool("mousemove 100 90 click 1");
        client.pass_frames(2);
        screen.xdotool("mousemove_relative 100 0");
        let turned = client.until("it turns", |state| yaw(state) != yaw(&stood));
        // A hundred pixels, counted once.
        assert!(
            (wrap_angle(yaw(&turned) - yaw(&stood)) + 0.24).abs() < 0.01,
            "{turned} after {stood}"
        );
        assert_eq!(client.complaints(), "");
    });
}

#[test]
fn a_run_of_some_frames_leaves_a_picture_and_a_report_and_frees_its_seat() {
    isolated(|| {
        let (screen, server) = (Screen::start(), Server::start());
        let link = server.arena(1, 2);
        let mut client = Native::start(
            screen.parlor(),
            &format!("{link} --frames 5 --tier headset"),
        );
        client.last_frame().assert_shows_a_scene();
        let report = client.state();
        assert_eq!(
            json!([report["frame"], report["players"], report["tier"]]),
            json!([5, 1, "headset"])
        );
        assert!(
            link.ends_with(report["room"].as_str().unwrap()) && report["draws"].as_u64() > Some(0)
        );
        until(
            "the seat is free",
            || server.players(&link),
            |players| *players == 0,
        );
    });
}

#[test]
fn with_no_server_a_local_room_with_bots_is_offered() {
    isolated(|| {
        let screen = Screen::start();
        let client = Native::start(screen.parlor(), "http://localhost:8787/r/123456");
        client.until("a local room is offered", |state| {
            state["offers_local"] == true
        });
        screen.xdotool(FOCUS);
        screen.xdotool("key Return");
        let state = client.until_playing();
        assert_eq!(
            json!([state["link"], state["others"][0]["bot"]]),
            json!(["local", true])
        );
    });
}

#[test]
fn with_no_openxr_runtime_it_says_why_and_plays_flat() {
    isolated(|| {
        let screen = Screen::start();
        let mut command = screen.parlor();
        command.env("XR_RUNTIME_JSON", "/nonexistent/runtime.json");
        let mut client = Native::start(command, "--vr --offline --seed 1 --frames 3");
        client.last_frame().assert_shows_a_scene();
        assert_eq!(client.state()["views"], 1);
        assert!(
            client.complaints().contains("OpenXR") && client.complaints().contains("Playing flat")
        );
    });
}

#[test]
fn no_gpu_and_an_unknown_room_end_a_scripted_run_with_their_cause() {
    isolated(|| {
        let (screen, _server) = (Screen::start(), Server::start());
        let mut without_driver = screen.parlor();
        without_driver.env("VK_DRIVER_FILES", "/nonexistent/driver.json");
        for (command, arguments, cause) in [
            (without_driver, "--offline --frames 1", "no usable GPU"),
            (
                screen.parlor(),
                "http://localhost:8787/r/012345 --frames 1",
                "012345",
            ),
        ] {
            let mut client = Native::start(command, arguments);
            assert_eq!(client.process.finish().code(), Some(1));
            assert!(
                client.complaints().contains(cause),
                "{}",
                client.complaints()
            );
        }
    });
}

#[test]
fn a_damaged_list_of_known_servers_stops_only_what_needs_it_and_is_kept() {
    isolated(|| {
        let (screen, _server) = (Screen::start(), Server::start());
        let home = tempfile::TempDir::new().unwrap();
        let file = home.path().join("parlor/known-servers.txt");
        std::fs::create_dir(file.parent().unwrap()).unwrap();
        std::fs::write(&file, "oops").unwrap();
        for (place, plays) in [("--offline", true), (Server::ADDRESS, false)] {
            let mut command = screen.parlor();
            command.envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, home.path())));
            command.args([place, "--frames=1", "--size=64x36", "--no-sound"]);
            let mut client = Process::start(&mut command);
            assert_eq!(client.finish().success(), plays, "{}", client.output());
            assert_eq!(
                client.output().contains("known-servers.txt: line 1"),
                !plays
            );
        }
        assert_eq!(std::fs::read_to_string(file).unwrap(), "oops");
    });
}
