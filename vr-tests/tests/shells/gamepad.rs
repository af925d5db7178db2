//! Fake pads play in the native window and in the page, and feel it.

use crate::harness::{
    Client, Native, Page, Screen, isolated, position, program, script, until, yaw,
};
use parlor_space::{heading, wrap_angle};
use serde_json::json;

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

/// A headset's controller, a spare that wobbles, a pad with trigger motors, and an unmapped one.
const PADS: &str = "window.effects = [];
    const make = (name, mapping, axes, kinds) => ({id: name, mapping, axes,
        buttons: Array.from({length: 16}, () => ({pressed: false})),
        vibrationActuator: {effects: kinds,
            playEffect: async (kind, effect) => effects.push({name, kind, ...effect}),
            reset: async () => effects.push({name, kind: 'reset'})}});
    window.pads = [null, make('hand', 'xr-standard', [1, 1, 1, 1]), make('spare', 'standard', [0.3, 0, 0, 0]),
        make('Xbox', 'standard', [0, 0.08, 0, 0], ['dual-rumble', 'trigger-rumble']),
        make('plain', '', [0, 0, -1, 0, 0, -1, 0, 0])];
    navigator.getGamepads = () => pads;";

#[test]
fn in_the_page_the_pad_in_hand_plays_and_rumbles_until_it_is_unplugged_or_focus_goes() {
    isolated(|| {
        let server = crate::harness::Server::start();
        let page = Page::open(&server.arena(1, 0), json!({"script": PADS}));
        let until_last = |name: &str, kind: &str| {
            let is_it =
                |effect: &serde_json::Value| effect["name"] == name && effect["kind"] == kind;
            until(
                &format!("{name} gets {kind}"),
                || page.evaluate("effects.at(-1)"),
                is_it,
            )
        };
        let start = page.until_still();
        page.evaluate("pads[3].axes[1] = -1; pads[3].buttons[7].pressed = true");
        page.until_moved(&start, 0.3);
        // A portal or a hit may be felt too, with other strengths than a shot's.
        let is_shot =
            |it: &serde_json::Value| it["leftTrigger"] == 0.0 && it["rightTrigger"] == 0.5;
        until(
            "a shot is felt",
            || until_last("Xbox", "trigger-rumble"),
            is_shot,
        );
        page.evaluate("pads[3] = null");
        until_last("Xbox", "reset");
        let stood = page.until_still();

        page.evaluate("pads[4].axes[1] = 1; pads[4].axes[5] = 1");
        page.until_moved(&stood, 0.3);
        let is_shot = |effect: &serde_json::Value| effect["weakMagnitude"] == 0.5;
        until(
            "a shot is felt",
            || until_last("plain", "dual-rumble"),
            is_shot,
        );
        page.evaluate("dispatchEvent(new Event('blur'))");
        until_last("plain", "reset");
        page.until_still();
        page.evaluate("dispatchEvent(new Event('focus'))");
        until_last("plain", "dual-rumble");
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn a_pad_that_no_table_knows_walks_turns_and_opens_the_menu_in_the_window() {
    isolated(|| {
        let (screen, server) = (Screen::start(), crate::harness::Server::start());
        let mut command = screen.command("umockdev-wrapper");
        command
            .env("PLAIN_PAD", "1")
            .arg("/usr/bin/python3")
            .arg(script("gamepad.py"))
            .arg(program("parlor"));
        let client = Native::start(command, &server.arena(1, 0));
        let start = client.until_still();
        client.process.type_line(&format!("{LEFT_STICK_Y} -32768"));
        let walked = position(&client.until_moved(&start, 0.2)) - position(&start);
        assert!(
            walked.normalize().dot(heading(yaw(&start))) > 0.5,
            "it walked {walked}"
        );
        client.process.type_line("3 2 16000");
        client.until("it turns right", |state| {
            wrap_angle(yaw(state) - yaw(&start)) < -0.1
        });
        // The tenth button.
        client.process.type_line("1 297 1");
        client.until("the menu opens", |state| state["menu"]["page"].is_string());
    });
}
