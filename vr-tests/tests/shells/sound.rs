//! Real samples out of kira's ALSA device and Chromium's Web Audio.
//!
//! The first to come to the lobby has its fire on their left. Nothing else there has any treble
//! once the music and the effects are off.

use crate::harness::{Client, Native, Page, Screen, Server, isolated, script, until};
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use tempfile::TempDir;

const FIRE_ALONE: &str = "music_volume = 0\neffects_volume = 0\nvolume = 1\n";

/// A third of a second of sound.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Heard {
    pub(crate) peak: f32,
    /// The power of each ear's steps from one sample to the next.
    pub(crate) treble: [f32; 2],
    /// The most that the ears differ by.
    spread: f32,
}

fn until_fire_is_on_the_left(hear: impl FnMut() -> Heard) {
    until("the fire crackles on the left", hear, |heard| {
        let [left, right] = heard.treble;
        (0.005..0.2).contains(&heard.peak) && left > 4.0 * right && right > 0.0
    });
}

fn check_settings(mut hear: impl FnMut() -> Heard, set: impl Fn(&str)) {
    until_fire_is_on_the_left(&mut hear);
    set("mono = true");
    until("both ears hear the same music", &mut hear, |heard| {
        (0.04..0.9).contains(&heard.peak) && heard.spread == 0.0
    });
    set("volume = 0");
    until("it is silent", &mut hear, |heard| heard.peak == 0.0);
}

/// An ALSA device that writes into a pipe. Its reader keeps the time, as a sound card would.
/// Its microphone is the file of that name.
pub(crate) fn sound_card(folder: &Path) -> Receiver<Heard> {
    const FRAMES: usize = 16_000;
    let pipe = folder.join("samples");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let device = format!(
        r#"pcm.default {{ type asym
           playback.pcm {{ type plug slave {{ format FLOAT_LE channels 2 rate 48000
             pcm {{ type file file "{}" format raw slave.pcm {{ type null }} }} }} }}
           capture.pcm {{ type plug slave {{ format FLOAT_LE channels 1 rate 48000
             pcm {{ type file file "/dev/null" infile "{}" format raw slave.pcm {{ type null }} }} }} }} }}"#,
        pipe.display(),
        folder.join("microphone").display()
    );
    std::fs::write(folder.join("alsa.conf"), device).unwrap();
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut options = std::fs::File::options();
        let mut pipe = options.read(true).write(true).open(pipe).unwrap();
        let (mut heard, mut last) = (Heard::default(), [0.0; 2]);
        for count in 1_usize.. {
            let mut bytes = [[[0; 4]; 2]; FRAMES / 10];
            (pipe.read_exact(bytes.as_flattened_mut().as_flattened_mut())).unwrap();
            for frame in bytes.map(|frame| frame.map(f32::from_le_bytes)) {
                assert!(frame.iter().all(|sample| sample.is_finite()));
                heard.peak = heard.peak.max(frame[0].abs()).max(frame[1].abs());
                heard.spread = heard.spread.max((frame[0] - frame[1]).abs());
                heard.treble =
                    [0, 1].map(|ear| heard.treble[ear] + (frame[ear] - last[ear]).powi(2));
                last = frame;
            }
            if count % 10 == 0 && sender.send(std::mem::take(&mut heard)).is_err() {
                break;
            }
            std::thread::sleep(Duration::from_secs(1) / 30);
        }
    });
    receiver
}

fn start_native(screen: &Screen, folder: &Path, arguments: &str) -> Native {
    let mut command = screen.parlor();
    command.env("ALSA_CONFIG_PATH", folder.join("alsa.conf"));
    Native::start(
        command,
        &format!("--offline --game lobby --size 64x36 {arguments}"),
    )
}

#[test]
fn the_window_plays_on_the_audio_device_and_follows_the_settings() {
    isolated(|| {
        let (screen, folder) = (Screen::start(), TempDir::new().unwrap());
        let (card, file) = (sound_card(folder.path()), folder.path().join("mine.toml"));
        let set = |text: &str| std::fs::write(&file, text).unwrap();
        set(FIRE_ALONE);
        let client = start_native(
            &screen,
            folder.path(),
            &format!("--settings {}", file.display()),
        );
        client.until_playing();
        assert_eq!(client.complaints(), "");
        check_settings(|| card.recv_timeout(Duration::from_secs(120)).unwrap(), set);
    });
}

#[test]
fn with_no_audio_device_the_window_says_so_and_plays_in_silence() {
    isolated(|| {
        let (screen, folder) = (Screen::start(), TempDir::new().unwrap());
        std::fs::write(folder.path().join("alsa.conf"), "").unwrap();
        let mut client = start_native(&screen, folder.path(), "--frames 2");
        client.last_frame();
        let said = client.complaints();
        assert!(said.contains("No sound: no audio device"), "{said}");
        assert_eq!(said.lines().count(), 1, "{said}");
    });
}

/// Opens the lobby with the page's output tapped, after `prelude` has run.
fn open_page(server: &Server, prelude: &str) -> Page {
    let tap = std::fs::read_to_string(script("speakers.js")).unwrap();
    let settings = json!(FIRE_ALONE);
    let script = format!("{tap}; localStorage['parlor.settings'] = {settings}; {prelude}");
    let link = server.room(&json!({"game": "lobby"}));
    Page::open(&link, json!({"script": script, "width": 64, "height": 36}))
}

pub(crate) fn hear(page: &Page) -> Heard {
    serde_json::from_value(page.evaluate("speakers.hear()")).unwrap()
}

#[test]
fn the_page_lets_the_player_in_while_audio_is_suspended_and_is_heard_after_the_first_click() {
    isolated(|| {
        let server = Server::start();
        let page = open_page(&server, "");
        let peek = |code: &str| page.order("peek", code.into());
        let frames = || peek("globalThis.parlor?.state().frame").as_u64();
        until("play starts", frames, |frames| *frames > Some(3));
        assert_eq!(peek("speakers.context.state"), "suspended");
        page.order("mouse", json!({"action": "click", "x": 32, "y": 18}));
        let state = || peek("speakers.context.state");
        until("audio starts", state, |state| state == "running");
        until_fire_is_on_the_left(|| hear(&page));
        assert_eq!(peek("speakers.source"), "AudioWorkletNode");

        page.evaluate("speakers.hideTab()");
        until(
            "the hidden tab is silent",
            || hear(&page),
            |heard| heard.peak == 0.0,
        );
        page.evaluate("speakers.showTab()");
        check_settings(
            || hear(&page),
            |text| {
                let store = format!("localStorage['parlor.settings'] = {}", Value::from(text));
                page.evaluate(&format!("{store}; dispatchEvent(new Event('storage'))"));
            },
        );
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn a_page_with_no_worklets_is_heard_and_one_with_no_web_audio_still_plays() {
    isolated(|| {
        let server = Server::start();
        let lacking = "if (location.hash) delete globalThis.AudioContext;
                       else delete BaseAudioContext.prototype.audioWorklet";
        let page = open_page(&server, lacking);
        page.until_playing();
        until_fire_is_on_the_left(|| hear(&page));
        assert_eq!(page.evaluate("speakers.source"), "AudioBufferSourceNode");
        assert_eq!(page.complaints(), "");

        page.order(
            "visit",
            format!("{}/?game=lobby#deaf", Server::ADDRESS).into(),
        );
        page.until_playing();
        let said = page.complaints();
        assert!(
            said.contains("No sound: this browser has no Web Audio"),
            "{said}"
        );
    });
}
