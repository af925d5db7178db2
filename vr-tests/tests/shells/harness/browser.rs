//! A Chromium page, driven through `scripts/browser.js`.

use super::{Client, Picture, script, until};
use glam::{Quat, Vec3};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub(crate) struct Page {
    driver: Child,
    answers: RefCell<BufReader<ChildStdout>>,
}

impl Page {
    /// The same as [`Page::open`], for a test that looks at the picture.
    pub(crate) fn watch(url: &str, mut options: Value) -> Self {
        if options["graphics"].is_null() {
            options["graphics"] = "webgl".into();
        }
        Self::open(url, options)
    }

    /// The options are those of the script's `launch`. Unless pictures are kept, the browser checks
    /// every WebGL call and draws nothing, which leaves the cores to the game.
    pub(crate) fn open(url: &str, options: Value) -> Self {
        let mut node = Command::new("node");
        node.arg(script("browser.js"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut driver = node.spawn().unwrap();
        let answers = RefCell::new(BufReader::new(driver.stdout.take().unwrap()));
        let page = Self { driver, answers };
        page.order("launch", options);
        page.order("visit", url.into());
        page
    }

    fn try_order(&self, command: &str, argument: Value) -> Value {
        writeln!(
            self.driver.stdin.as_ref().unwrap(),
            "{}",
            json!([command, argument])
        )
        .unwrap();
        let mut line = String::new();
        self.answers.borrow_mut().read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect("the browser's driver answers")
    }

    #[track_caller]
    pub(crate) fn order(&self, command: &str, argument: Value) -> Value {
        let mut answer = self.try_order(command, argument);
        assert!(
            answer["error"].is_null(),
            "{command}: {}\n{}",
            answer["error"],
            self.complaints()
        );
        answer["value"].take()
    }

    #[track_caller]
    pub(crate) fn evaluate(&self, code: &str) -> Value {
        self.order("evaluate", code.into())
    }

    /// The page may be on its way to another meanwhile.
    #[track_caller]
    pub(crate) fn until_shown(&self, text: &str) -> String {
        let look =
            || self.try_order("evaluate", "document.body.innerText".into())["value"].to_string();
        until(&format!("the page shows {text:?}"), look, |shown| {
            shown.contains(text)
        })
    }

    #[track_caller]
    pub(crate) fn click(&self, button: &str) {
        self.order("click", json!({"role": "button", "name": button}));
    }

    pub(crate) fn key(&self, code: &str, down: bool) {
        self.order("key", json!({"code": code, "down": down}));
    }

    pub(crate) fn screenshot(&self) -> Picture {
        let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
        self.order("screenshot", json!(file.path()));
        Picture::read(file.path())
    }

    #[track_caller]
    pub(crate) fn enter_vr(&self) -> Value {
        self.click("Enter VR");
        self.until("both eyes are drawn", |state| state["views"] == 2)
    }

    /// Both eyes, from the headset's own framebuffer.
    pub(crate) fn headset_picture(&self) -> Picture {
        let frame = self.evaluate("headset.picture()");
        let [width, height] = ["width", "height"].map(|side| frame[side].as_u64().unwrap() as u32);
        let hex = frame["hex"].as_str().unwrap();
        let pixel = |index: u32| {
            let start = ((height - 1 - index / width) * width + index % width) as usize * 8;
            [0, 2, 4].map(|channel| u8::from_str_radix(&hex[start + channel..][..2], 16).unwrap())
        };
        Picture {
            width,
            height,
            pixels: (0..width * height).map(pixel).collect(),
        }
    }

    pub(crate) fn place_hand(&self, hand: &str, at: Vec3, rotation: Quat) {
        let controller = format!("headset.device.controllers.{hand}");
        let (at, rotation) = (json!(at), json!(rotation));
        self.evaluate(&format!(
            "{controller}.position.set(...{at}); {controller}.quaternion.set(...{rotation}); 0"
        ));
    }

    pub(crate) fn pull_trigger(&self, pulled: bool) {
        self.evaluate(&format!(
            "headset.device.controllers.right.updateButtonValue('trigger', {})",
            u8::from(pulled)
        ));
    }

    /// Up is -1, as on the web.
    pub(crate) fn tilt_stick(&self, hand: &str, x: f32, y: f32) {
        self.evaluate(&format!(
            "headset.device.controllers.{hand}.updateAxes('thumbstick', {x}, {y})"
        ));
    }
}

impl Client for Page {
    fn state(&self) -> Value {
        self.try_order("evaluate", "globalThis.parlor?.state()".into())["value"].take()
    }

    fn complaints(&self) -> String {
        let lines: Vec<String> =
            serde_json::from_value(self.try_order("complaints", Value::Null)["value"].take())
                .unwrap();
        lines.join("\n")
    }
}

impl Drop for Page {
    /// At the end of its input the driver closes the browser.
    fn drop(&mut self) {
        let _ = self.driver.wait();
    }
}
