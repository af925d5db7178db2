//! Voices, pictures, words and uploaded avatars, between the page and the native client.

use crate::evening::players::Player;
use crate::harness::{
    Client, Native, Page, Picture, Screen, Server, is_full_run, isolated, other, position, run,
    script, tool, until, vector, yaw,
};
use crate::sound::{Heard, hear, sound_card};
use crate::window::FOCUS;
use glam::{Quat, Vec2, Vec3};
use parlor_models::mannequin::{Dialect, mannequin};
use parlor_opus::trial::babble;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};
use tempfile::TempDir;

const VOICES_ALONE: &str = "music_volume = 0\neffects_volume = 0\nambience_volume = 0\n";
/// The test picture's quarters, row by row: in sRGB, and as Y, Cb and Cr.
const QUARTERS: [([u8; 3], [u8; 3]); 4] = [
    ([255, 0, 0], [81, 90, 240]),
    ([0, 255, 0], [145, 54, 34]),
    ([0, 0, 255], [41, 240, 110]),
    ([255, 0, 255], [106, 202, 222]),
];

/// Chromium's flags for a fake device that plays a file.
fn fake(kind: &str, file: &Path) -> Value {
    let source = format!("--use-file-for-fake-{kind}-capture={}", file.display());
    json!([
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        source
    ])
}

fn wave(samples: &[f32]) -> Vec<u8> {
    let data = Vec::from_iter(
        samples
            .iter()
            .flat_map(|it| ((it * 32767.0) as i16).to_le_bytes()),
    );
    let word = |number: usize| (number as u32).to_le_bytes();
    let format = [
        word(16),
        [1, 0, 1, 0],
        word(48_000),
        word(96_000),
        [2, 0, 16, 0],
    ]
    .concat();
    [
        &b"RIFF"[..],
        &word(data.len() + 36),
        b"WAVEfmt ",
        &format,
        b"data",
        &word(data.len()),
        &data,
    ]
    .concat()
}

/// Speaks into the sound card's microphone, at the pace of a real one.
fn speak_into(folder: &Path) {
    let pipe = folder.join("microphone");
    run(tool("mkfifo").arg(&pipe));
    std::thread::spawn(move || {
        let mut pipe = std::fs::File::options().write(true).open(pipe).unwrap();
        let (speech, started) = (babble(3), Instant::now());
        for (period, count) in speech.chunks(480).cycle().zip(1..) {
            let _ = pipe.write_all(&Vec::from_iter(
                period.iter().flat_map(|it| it.to_le_bytes()),
            ));
            std::thread::sleep(
                (Duration::from_millis(10) * count).saturating_sub(started.elapsed()),
            );
        }
    });
}

/// A place, from a flat player's eyes.
fn seen_by(state: &Value, place: Vec3) -> Vec3 {
    Quat::from_rotation_y(-yaw(state)) * (place - position(state) - Vec3::Y * 1.6)
}

fn until_heard_on_their_side(listener: &impl Client, speaker: &str, hear: impl FnMut() -> Heard) {
    let state = listener.until("they are there", |state| {
        position(other(state, speaker)).is_finite()
    });
    let ear = usize::from(seen_by(&state, position(other(&state, speaker))).x > 0.0);
    until(&format!("{speaker} is heard in ear {ear}"), hear, |heard| {
        heard.peak > 0.05 && heard.treble[ear] > 1.4 * heard.treble[1 - ear]
    });
}

#[test]
fn speech_goes_both_ways_between_page_and_window_to_the_correct_ear_and_not_from_a_muted_player() {
    isolated(|| {
        let (server, screen, folder) = (Server::start(), Screen::start(), TempDir::new().unwrap());
        let (link, file) = (server.room(&json!({"game": "lobby"})), |name| {
            folder.path().join(name)
        });
        std::fs::write(file("speech.wav"), wave(&babble(3))).unwrap();
        let tap = std::fs::read_to_string(script("speakers.js")).unwrap();
        let script = format!(
            "{tap}; localStorage['parlor.settings'] = {}",
            json!(VOICES_ALONE)
        );
        let options = json!({"script": script, "width": 480, "height": 400, "flags": fake("audio", &file("speech.wav"))});
        let page = Page::open(&format!("{link}?name=Page"), options);
        page.until_playing();
        let card = sound_card(folder.path());
        let from_card = || card.recv_timeout(Duration::from_secs(120)).unwrap();
        speak_into(folder.path());
        std::fs::write(file("mine.toml"), VOICES_ALONE).unwrap();
        let mut command = screen.parlor();
        command.env("ALSA_CONFIG_PATH", file("alsa.conf"));
        let native = Native::start(
            command,
            &format!(
                "{link} --name Window --size 64x36 --settings {}",
                file("mine.toml").display()
            ),
        );
        for state in [native.pass_frames(2), page.pass_frames(2)] {
            assert!(state["company"]["microphone"] == "off" && state["company"]["heard"] == 0);
        }

        page.click("Microphone");
        until_heard_on_their_side(&native, "Page", from_card);
        page.click("Microphone");
        until("the page is silent again", from_card, |heard| {
            heard.peak == 0.0
        });

        screen.xdotool(FOCUS);
        screen.xdotool("key b");
        until_heard_on_their_side(&page, "Window", || hear(&page));
        let owner = Player::mouse(&page);
        owner.open_menu();
        ["players", "player:1", "mute"]
            .into_iter()
            .for_each(|id| owner.choose(id));
        native.until("it shows that it is muted", |state| {
            state["company"]["microphone"] == "muted"
        });
        let before = page.pass_snapshots(15)["company"]["heard"].take();
        assert_eq!(page.pass_snapshots(45)["company"]["heard"], before);
        until(
            "the window is not heard",
            || hear(&page),
            |heard| heard.peak == 0.0,
        );
        assert_eq!(
            [page.complaints().trim(), native.complaints().trim()],
            ["Window is muted.", "WARN You are muted."]
        );
    });
}

/// Whether each quarter's colour is there, and where it belongs among the others.
fn shows_the_quarters(picture: &Picture) -> bool {
    let middles = QUARTERS.map(|(colour, _)| {
        let is_it =
            |(_, pixel): &(u32, &[u8; 3])| (0..3).all(|at| pixel[at].abs_diff(colour[at]) < 45);
        let place =
            |(at, _): (u32, _)| Vec2::new((at % picture.width) as f32, (at / picture.width) as f32);
        let places = Vec::from_iter((0..).zip(&picture.pixels).filter(is_it).map(place));
        (places.len() > 60).then(|| places.iter().sum::<Vec2>() / places.len() as f32)
    });
    matches!(middles, [Some(a), Some(b), Some(c), Some(d)] if a.x < b.x && c.x < d.x && a.y < c.y && b.y < d.y)
}

#[test]
fn a_shared_camera_is_read_back_from_the_frames_of_a_window_and_a_page_that_come_late() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, screen, folder) = (Server::start(), Screen::start(), TempDir::new().unwrap());
        let (link, file) = (
            server.room(&json!({"game": "lobby"})),
            folder.path().join("card.y4m"),
        );
        let plane = |channel: usize, width: usize, height: usize| {
            (0..width * height).map(move |at| {
                QUARTERS[at / width * 2 / height * 2 + at % width * 2 / width].1[channel]
            })
        };
        let frame = plane(0, 320, 180)
            .chain(plane(1, 160, 90))
            .chain(plane(2, 160, 90));
        let head = b"YUV4MPEG2 W320 H180 F15:1 Ip A1:1 C420jpeg\nFRAME\n";
        std::fs::write(&file, Vec::from_iter(head.iter().copied().chain(frame))).unwrap();
        let options = json!({"width": 480, "height": 400, "flags": fake("video", &file)});
        let sharer = Page::open(&format!("{link}?name=שרה&transport=webtransport"), options);
        sharer.until_playing();
        let player = Player::mouse(&sharer);
        player.open_menu();
        ["share", "camera", "close"]
            .into_iter()
            .for_each(|id| player.choose(id));
        let has_frames =
            |state: &Value| state["company"]["pictures"][0]["frames"].as_u64() > Some(3);
        sharer.until("it is captured", has_frames);
        let say = |text: &str| {
            sharer.order("key", json!({"code": "KeyT", "down": true}));
            sharer.order("key", json!({"code": "KeyT", "down": false}));
            sharer.order("fill", json!({"label": "A line of chat", "text": text}));
            [true, false]
                .into_iter()
                .for_each(|down| sharer.key("Enter", down));
        };
        let line = "مرحبا بالعالم (Parlor 12) שלום עולם 你好 🎉";

        let mut native = Native::start(
            screen.parlor(),
            &format!("{link} --size 640x400 --tier phone"),
        );
        native.until("the picture comes", has_frames);
        say(line);
        native.until("the line comes", |state| state["company"]["lines"] == 1);
        screen.xdotool(FOCUS);
        Player::desk(&native, &screen).take_the_way_out();
        assert!(shows_the_quarters(
            &native.last_frame().keep("shared-window")
        ));

        sharer.until("the window has gone", |state| state["players"] == 1);
        let page = Page::watch(
            &format!("{link}?tier=phone&transport=websocket"),
            json!({"width": 640, "height": 400}),
        );
        let both = || [page.state(), sharer.state()];
        until("the picture comes", both, |[late, _]| has_frames(late));
        say(line);
        page.until("the line comes", |state| state["company"]["lines"] == 1);
        page.pass_frames(2);
        assert!(shows_the_quarters(&page.screenshot().keep("shared-page")));
        assert_eq!(
            [sharer.complaints(), page.complaints(), native.complaints()],
            ["", "", ""]
        );
    });
}

#[test]
fn an_uploaded_avatar_is_seen_facing_the_right_way_with_its_hands_at_the_controllers() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, folder) = (Server::start(), TempDir::new().unwrap());
        let (link, file) = (
            server.room(&json!({"game": "lobby"})),
            folder.path().join("me.vrm"),
        );
        std::fs::write(&file, mannequin(Dialect::Vrm0, 12)).unwrap();
        let wearer = Page::open(
            &format!("{link}?name=Wearer"),
            json!({"headset": true, "width": 480, "height": 400}),
        );
        wearer.until_playing();
        let data = json!({"items": [], "files": [file], "dragOperationsMask": 1});
        for step in ["dragEnter", "dragOver", "drop"] {
            let event = json!({"type": step, "x": 300, "y": 300, "data": data});
            wearer.order("devtools", json!(["Input.dispatchDragEvent", event]));
        }
        wearer.enter_vr();
        let viewer = Page::watch(
            &format!("{link}?tier=phone"),
            json!({"width": 480, "height": 400}),
        );
        viewer.until("the upload is worn", |state| {
            state["company"]["uploads"] == json!([0])
        });

        // Which channels are strong: red for its front, blue for its back, and green and yellow for its hands.
        for (turn, trunk) in [(0.45, [true, false, false]), (3.6, [false, false, true])] {
            let turn = Quat::from_rotation_y(turn);
            wearer.evaluate(&format!(
                "headset.device.position.set(0, 1.6, 0); headset.device.quaternion.set(...{}); 0",
                json!(turn)
            ));
            wearer.place_hand("left", turn * Vec3::new(-0.5, 1.5, -0.2), turn);
            wearer.place_hand("right", turn * Vec3::new(0.5, 1.15, -0.2), turn);
            let look = || {
                let (state, picture) = (viewer.pass_frames(2), viewer.screenshot().keep("upload"));
                let [head, left, right] =
                    ["head", "left", "right"].map(|part| vector(&other(&state, "Wearer")[part]));
                [head - Vec3::Y * 0.42, left, right].map(|place| {
                    let way = seen_by(&state, place);
                    let at = picture.size() / 2.0
                        + Vec2::new(way.x, -way.y) / -way.z / 0.65 * picture.size().y / 2.0;
                    let pixel = picture.at(at.clamp(Vec2::ZERO, picture.size() - 1.0));
                    pixel.map(|channel| {
                        u16::from(channel) * 3 > u16::from(*pixel.iter().max().unwrap()) * 2
                    })
                })
            };
            until("it stands as its wearer does", look, |seen| {
                *seen == [trunk, [false, true, false], [true, true, false]]
            });
        }
        assert_eq!([wearer.complaints(), viewer.complaints()], ["", ""]);
    });
}
