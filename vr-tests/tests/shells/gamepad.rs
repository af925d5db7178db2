//! A fake evdev pad plays in the native window, and feels it.

use crate::harness::{Client, Native, Screen, isolated, position, program, script, until, yaw};
use parlor_space::{heading, wrap_angle};

/// An axis's event type and code. Up is negative.
const LEFT_STICK_Y: &str = "3 1";
const RIGHT_STICK_X: &str = "3 3";
const RIGHT_TRIGGER: &str = "3 5";

/// The heavy and light motors' strengths, each time that they were set.
fn motors(client: &Native) -> Vec<[u16; 2]> {
    let pair = |line: &str| {
        let (heavy, light) = line.split_once(' ')?;
        Some([heavy.parse().ok()?, light.parse().ok()?])
    };
    client.process.output().lines().filter_map(pair).collect()
}

#[track_caller]
fn assert_a_shot_rumbles_and_ends(client: &Native) {
    let before = motors(client).len();
    let pull = || {
        [200, 255].iter().for_each(|depth| {
            client
                .process
                .type_line(&format!("{RIGHT_TRIGGER} {depth}"))
        });
        motors(client)
    };
    until("the pad rumbles", pull, |all| {
        all[before..].iter().any(|[_, light]| *light > 0)
    });
    client.process.type_line(&format!("{RIGHT_TRIGGER} 0"));
    until(
        "the motors stop",
        || motors(client),
        |all| all.last() == Some(&[0, 0]),
    );
}

#[test]
fn a_pad_walks_turns_and_fires_and_works_again_after_being_unplugged() {
    isolated(|| {
        let (screen, server) = (Screen::start(), crate::harness::Server::start());
        let mut command = screen.command("umockdev-wrapper");
        command
            .arg("/usr/bin/python3")
            .arg(script("gamepad.py"))
            .arg(program("parlor"));
        let client = Native::start(command, &server.arena(1, 0));
        let send = |axis: &str, value: i32| client.process.type_line(&format!("{axis} {value}"));

        let start = client.until_still();
        send(LEFT_STICK_Y, -32768);
        let walked = position(&client.until_moved(&start, 0.2)) - position(&start);
        assert!(
            walked.normalize().dot(heading(yaw(&start))) > 0.5,
            "it walked {walked}"
        );
        // Eased back to where a worn stick rests.
        send(LEFT_STICK_Y, -2600);
        let stood = client.until_still();

        send(RIGHT_STICK_X, 16000);
        client.until("it turns right", |state| {
            wrap_angle(yaw(state) - yaw(&stood)) < -0.1
        });
        send(RIGHT_STICK_X, 0);
        assert_a_shot_rumbles_and_ends(&client);

        send(LEFT_STICK_Y, 32767);
        client.until_moved(&stood, 0.2);
        client.process.type_line("unplug");
        client.until_still();
        client.process.type_line("plug");
        assert_a_shot_rumbles_and_ends(&client);
    });
}
