//! Players who have one kind of device each, and find their way by the menus' diagnostics.

use crate::harness::{Client, Native, Page, until, vector};
use glam::{Quat, Vec3};
use serde_json::{Value, json};

pub(super) trait Player {
    fn client(&self) -> &impl Client;

    fn ask_for_menu(&self);

    /// Chooses an item if it can, and otherwise comes one step nearer. Says whether it chose.
    fn approach(&self, item: &Value) -> bool;

    fn keep_picture(&self, _name: &str) {}

    fn item(&self, id: &str) -> Value {
        let menu = self.client().state()["menu"].take();
        let mut items = menu["items"].as_array().unwrap().iter();
        let item = items.find(|item| item["id"] == id).cloned();
        item.unwrap_or_else(|| panic!("there is no {id} in {menu}"))
    }

    fn open_menu(&self) {
        self.ask_for_menu();
        (self.client()).until("the menu opens", |state| state["menu"]["page"] == "home");
    }

    fn choose(&self, id: &str) {
        let approach = || self.approach(&self.item(id));
        until(&format!("{id} is chosen"), approach, |chosen| *chosen);
    }
}

/// Does something, and waits until it has changed this part of the menu.
fn changing(client: &impl Client, part: &str, act: impl FnOnce()) {
    let before = client.state()["menu"][part].take();
    act();
    client.until(&format!("the menu's {part} changes"), |state| {
        state["menu"][part] != before
    });
}

fn approach_by_pointing(player: &impl Player, item: &Value, press: impl Fn(&Value)) -> bool {
    let shown = item["at"].is_array();
    match shown {
        true => press(&item["at"]),
        false => press(&player.item("next")["at"]),
    }
    shown
}

#[derive(Clone, Copy)]
enum Button {
    South,
    Start,
    Up,
    Down,
    Right,
}

fn approach_by_steps(player: &impl Player, item: &Value, tap: impl Fn(Button)) -> bool {
    let focus = player.client().state()["menu"]["focus"].take();
    if focus == item["id"] {
        changing(player.client(), "clicks", || tap(Button::South));
        return true;
    }
    let from = player.item(focus.as_str().unwrap())["row"].as_u64();
    let button = match item["row"].as_u64().cmp(&from) {
        std::cmp::Ordering::Less => Button::Up,
        std::cmp::Ordering::Equal => Button::Right,
        std::cmp::Ordering::Greater => Button::Down,
    };
    changing(player.client(), "focus", || tap(button));
    false
}

fn keeps_pictures() -> bool {
    std::env::var_os("PARLOR_PICTURES").is_some()
}

/// Aims the emulator's right controller or hand, presses, and lets go.
fn press_in_headset(page: &Page, kind: &str, at: &Value, press: impl Fn(u8) -> String) {
    let from = Vec3::new(0.2, 1.35, -0.2);
    let turn = Quat::from_rotation_arc(Vec3::NEG_Z, (vector(at) - from).normalize());
    let (right, from, turn) = (
        format!("headset.device.{kind}.right"),
        json!(from),
        json!(turn),
    );
    page.evaluate(&format!(
        "{right}.position.set(...{from}); {right}.quaternion.set(...{turn}); 0"
    ));
    pass_headset_frames(page);
    changing(page, "clicks", || {
        drop(page.evaluate(&format!("{right}.{}", press(1))))
    });
    page.evaluate(&format!("{right}.{}", press(0)));
    pass_headset_frames(page);
}

/// Three frames and a tenth of a second at least, also where no game counts them.
fn pass_headset_frames(page: &Page) {
    page.evaluate(
        "(async () => {
            const [session, start] = [headset.device.activeSession, performance.now()];
            for (let count = 0; count < 3 || performance.now() < start + 100; count++)
                await new Promise((resolve) => session.requestAnimationFrame(resolve));
        })()",
    );
}

pub(super) struct Controllers<'a>(pub(super) &'a Page);

impl Player for Controllers<'_> {
    fn client(&self) -> &impl Client {
        self.0
    }

    fn ask_for_menu(&self) {
        let b = "headset.device.controllers.right.updateButtonValue('b-button', ";
        changing(self.0, "clicks", || {
            drop(self.0.evaluate(&format!("{b} 1)")))
        });
        self.0.evaluate(&format!("{b} 0)"));
        pass_headset_frames(self.0);
    }

    fn approach(&self, item: &Value) -> bool {
        let pull = |depth| format!("updateButtonValue('trigger', {depth})");
        approach_by_pointing(self, item, |at| {
            press_in_headset(self.0, "controllers", at, pull)
        })
    }

    fn keep_picture(&self, name: &str) {
        if keeps_pictures() {
            self.0
                .headset_picture()
                .keep(&format!("menu-controllers-{name}"));
        }
    }
}

pub(super) struct Hands<'a>(&'a Page);

impl<'a> Hands<'a> {
    /// With the left wrist raised.
    pub(super) fn new(page: &'a Page) -> Self {
        page.evaluate(
            "headset.device.primaryInputMode = 'hand';
             headset.device.hands.left.position.set(-0.1, 1.42, -0.42); 0",
        );
        pass_headset_frames(page);
        Self(page)
    }

    fn pinch(&self, at: &Value) {
        press_in_headset(self.0, "hands", at, |depth| {
            format!("updatePinchValue({depth})")
        });
    }
}

impl Player for Hands<'_> {
    fn client(&self) -> &impl Client {
        self.0
    }

    fn ask_for_menu(&self) {
        self.pinch(&self.0.state()["menu"]["button"]);
    }

    fn approach(&self, item: &Value) -> bool {
        approach_by_pointing(self, item, |at| self.pinch(at))
    }

    fn keep_picture(&self, name: &str) {
        if keeps_pictures() {
            self.0.headset_picture().keep(&format!("menu-hands-{name}"));
        }
    }
}

pub(super) struct Thumb<'a>(pub(super) &'a Page);

impl Thumb<'_> {
    fn tap(&self, at: &Value) {
        changing(self.0, "clicks", || {
            let finger = json!([{"id": 1, "x": at[0], "y": at[1]}]);
            for (kind, points) in [("touchStart", finger), ("touchEnd", json!([]))] {
                self.0
                    .order("touch", json!({"type": kind, "points": points}));
            }
        });
    }
}

impl Player for Thumb<'_> {
    fn client(&self) -> &impl Client {
        self.0
    }

    fn ask_for_menu(&self) {
        self.tap(&self.0.state()["menu"]["button"]);
    }

    fn approach(&self, item: &Value) -> bool {
        approach_by_pointing(self, item, |at| self.tap(at))
    }

    fn keep_picture(&self, name: &str) {
        if keeps_pictures() {
            self.0.screenshot().keep(&format!("menu-touch-{name}"));
        }
    }
}

pub(super) struct PagePad<'a>(pub(super) &'a Page);

impl PagePad<'_> {
    /// A pad that holds each queued button for one reading.
    pub(super) const SCRIPT: &'static str = "window.queue = [];
        navigator.getGamepads = () => {
            const held = queue.shift();
            const buttons = Array.from({length: 17}, (_, at) => ({pressed: at === held, value: +(at === held)}));
            return [{id: 'Xbox', index: 0, connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons}];
        };";

    fn tap(&self, button: Button) {
        let index = [0, 9, 12, 13, 15][button as usize];
        self.0.evaluate(&format!("queue.push({index}, -1)"));
        until(
            "the pad is read",
            || self.0.evaluate("queue.length"),
            |left| *left == 0,
        );
    }
}

impl Player for PagePad<'_> {
    fn client(&self) -> &impl Client {
        self.0
    }

    fn ask_for_menu(&self) {
        self.tap(Button::Start);
    }

    fn approach(&self, item: &Value) -> bool {
        approach_by_steps(self, item, |button| self.tap(button))
    }

    fn keep_picture(&self, name: &str) {
        if keeps_pictures() {
            self.0.screenshot().keep(&format!("menu-pad-{name}"));
        }
    }
}

pub(super) struct NativePad<'a>(pub(super) &'a Native);

impl NativePad<'_> {
    fn tap(&self, button: Button) {
        // An evdev event's type and code, and its value while the button is held.
        let events = [
            ("1 304", 1),
            ("1 315", 1),
            ("3 17", -1),
            ("3 17", 1),
            ("3 16", 1),
        ];
        let (event, held) = events[button as usize];
        (self.0.process).type_line(&format!("{event} {held}\n{event} 0"));
    }
}

impl Player for NativePad<'_> {
    fn client(&self) -> &impl Client {
        self.0
    }

    fn ask_for_menu(&self) {
        self.tap(Button::Start);
    }

    fn approach(&self, item: &Value) -> bool {
        approach_by_steps(self, item, |button| self.tap(button))
    }
}
