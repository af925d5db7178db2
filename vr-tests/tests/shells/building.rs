//! A headset and a pad build together in the voxel world, and their work outlasts a killed server.

use crate::harness::{
    Client, Native, Page, Screen, Server, isolated, position, program, script, vector,
};
use glam::{Quat, Vec3};
use parlor_protocol::TICK_RATE;
use serde_json::{Value, json};

/// The least that there is to draw, since software draws it.
const SETTINGS: &str = "view_distance = \"near\"\nshadows = \"off\"\n";
/// A pad's event type and code, and its value when it is pressed.
const LEFT_TRIGGER: (&str, u8) = ("3 2", 255);
const RIGHT_TRIGGER: (&str, u8) = ("3 5", 255);
const RIGHT_BUMPER: (&str, u8) = ("1 311", 1);
/// From the floor beneath the head, where both players stand: high enough to see each block's top.
const HIGH_HAND: Vec3 = Vec3::new(0.0, 3.0, 0.0);
/// The beam that they build at the pad player's eye level, by how many blocks ahead each is.
const BEAM: [(f32, &str); 4] = [
    (2.0, "Bricks"),
    (3.0, "Oak planks"),
    (4.0, "Stone"),
    (5.0, "Bricks"),
];

#[track_caller]
fn until_aimed(client: &impl Client, name: &str) {
    client.until(&format!("{name} is aimed at"), |state| {
        state["hud"]["kit"]["aimed"] == name
    });
}

#[track_caller]
fn until_held(client: &impl Client, slot: usize) {
    client.until("the slot is held", |state| {
        state["hud"]["kit"]["held"] == slot
    });
}

fn point(page: &Page, from: Vec3, to: Vec3) {
    let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, (to - from).normalize());
    page.place_hand("right", from, rotation);
    page.pass_frames(2);
}

/// Holds a button of the right controller for one frame, however slow frames are.
fn tap_controller(page: &Page, button: &str) {
    page.evaluate(&format!("headset.tap('right', '{button}')"));
}

fn tap_pad(pad: &Native, (control, pressed): (&str, u8)) {
    (pad.process).type_line(&format!("{control} {pressed}\n{control} 0"));
}

#[test]
fn a_headset_and_a_pad_build_together_and_find_every_block_after_the_server_is_killed() {
    isolated(|| {
        let (screen, mut server) = (Screen::start(), Server::start());
        let link = server.room(&json!({"game": "voxel", "options": {"type": "flat"}}));
        let stored = format!("localStorage['parlor.settings'] = {}", json!(SETTINGS));
        let options = json!({"graphics": "checked", "headset": true, "script": stored});
        let headset = Page::open(&format!("{link}?name=Headset"), options);
        headset.enter_vr();
        let mut command = screen.command("umockdev-wrapper");
        command
            .arg("/usr/bin/python3")
            .arg(script("gamepad.py"))
            .arg(program("parlor"));
        let settings = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&settings, SETTINGS).unwrap();
        let flags = format!("--size 96x54 --settings {}", settings.path().display());
        let pad = Native::start(command, &format!("{link} --tier headset {flags}"));
        let is_cut_off = |state: &Value| state["link"] == "reconnecting";
        let are_together = |state: &Value| {
            // A seat has no body until its first snapshot.
            let plays = state["position"].is_array() && state["hud"]["kit"].is_object();
            state["players"] == 2 && !is_cut_off(state) && plays
        };
        pad.until("both are in", are_together);
        let start = position(&headset.until("both are in", are_together));

        headset.place_hand("left", Vec3::new(-0.1, 1.4, -0.4), Quat::IDENTITY);
        let pocket = vector(&headset.pass_frames(2)["menu"]["pockets"][3]);
        point(&headset, pocket + Vec3::Z * 0.2, pocket);
        tap_controller(&headset, "trigger");
        until_held(&headset, 3);
        headset.place_hand("left", Vec3::new(-0.4, 0.8, 0.2), Quat::IDENTITY);

        // The beam's far end goes on a post, which is then dug away.
        let (low_hand, post) = (Vec3::Y * 0.5, Vec3::new(0.0, 0.0, -5.0));
        point(&headset, HIGH_HAND, post);
        tap_controller(&headset, "squeeze");
        until_aimed(&headset, "Bricks");
        point(&headset, HIGH_HAND, post + Vec3::Y);
        tap_controller(&headset, "squeeze");
        until_aimed(&pad, "Bricks");
        point(&headset, low_hand, post + low_hand);
        tap_controller(&headset, "trigger");
        until_aimed(&headset, "");

        point(&headset, Vec3::Y * 1.5, post + Vec3::Y * 1.5);
        for (slot, name) in [(1, "Stone"), (2, "Oak planks")] {
            tap_pad(&pad, RIGHT_BUMPER);
            until_held(&pad, slot);
            tap_pad(&pad, LEFT_TRIGGER);
            until_aimed(&headset, name);
        }
        tap_controller(&headset, "squeeze");
        until_aimed(&pad, "Bricks");

        pad.pass_snapshots(5 * u64::from(TICK_RATE));
        server.process.signal("KILL");
        assert!(!server.process.finish().success());
        headset.until("the link is lost", is_cut_off);
        pad.until("the link is lost", is_cut_off);
        server.start_again();
        pad.until("both are back", are_together);
        assert_eq!(
            position(&headset.until("both are back", are_together)),
            start
        );
        // What each shows from here on is what the new server has sent.
        headset.pass_frames(2);
        pad.pass_frames(2);
        until_held(&headset, 3);
        until_held(&pad, 2);

        for (ahead, name) in BEAM {
            point(&headset, HIGH_HAND, Vec3::new(0.0, 2.0, -ahead));
            until_aimed(&headset, name);
        }
        point(&headset, low_hand, post + low_hand);
        until_aimed(&headset, "");
        for (_, name) in BEAM {
            until_aimed(&pad, name);
            tap_pad(&pad, RIGHT_TRIGGER);
        }
        until_aimed(&pad, "");
    });
}
