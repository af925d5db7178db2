//! Players who have one kind of device each, and find their way by the menus' diagnostics.

use crate::harness::{Client, Monado, Native, Page, Picture, Screen, until, vector};
use glam::{Quat, Vec3};
use serde_json::{Value, json};
use std::cell::RefCell;

/// Where a right hand is held in a headset's tracking space.
const HAND: Vec3 = Vec3::new(0.2, 1.35, -0.2);

#[derive(Clone, Copy)]
enum Button {
    South,
    Start,
    Up,
    Down,
    Right,
}

type Deed<'a, T> = Box<dyn Fn(T) + 'a>;

enum Device<'a> {
    /// Presses at a place, and waits until that has counted.
    Pointer(Deed<'a, Value>),
    /// Taps a button.
    Pad(Deed<'a, Button>),
}

pub(crate) struct Player<'a, C> {
    pub(crate) client: &'a C,
    device: Device<'a>,
    /// A button that opens the menu, which spares a pointer finding the one that is drawn.
    menu_button: Option<Deed<'a, ()>>,
    /// Keeps a picture under a name.
    camera: Option<Deed<'a, &'static str>>,
}

/// Does something, and waits until it has changed this part of the menu.
pub(crate) fn changing<T>(client: &impl Client, part: &str, act: impl FnOnce() -> T) {
    let before = client.state()["menu"][part].take();
    act();
    client.until(&format!("the menu's {part} changes"), |state| {
        state["menu"][part] != before
    });
}

/// The turn that points from one place at another.
pub(crate) fn towards(from: Vec3, at: &Value) -> Quat {
    Quat::from_rotation_arc(Vec3::NEG_Z, (vector(at) - from).normalize())
}

impl<'a, C: Client> Player<'a, C> {
    fn new(client: &'a C, device: Device<'a>) -> Self {
        Self {
            client,
            device,
            menu_button: None,
            camera: None,
        }
    }

    fn pointing(client: &'a C, press: impl Fn(Value) + 'a) -> Self {
        Self::new(client, Device::Pointer(Box::new(press)))
    }

    fn with_menu_button(mut self, press: impl Fn(()) + 'a) -> Self {
        self.menu_button = Some(Box::new(press));
        self
    }

    fn pictured(mut self, kind: &'a str, take: impl Fn() -> Picture + 'a) -> Self {
        let keep = move |name| drop(take().keep(&format!("menu-{kind}-{name}")));
        self.camera = std::env::var_os("PARLOR_PICTURES").map(|_| Box::new(keep) as _);
        self
    }

    pub(crate) fn keep_picture(&self, name: &'static str) {
        self.camera.iter().for_each(|keep| keep(name));
    }

    pub(crate) fn item(&self, id: &str) -> Value {
        let menu = self.client.state()["menu"].take();
        let mut items = menu["items"].as_array().unwrap().iter();
        let item = items.find(|item| item["id"] == id).cloned();
        item.unwrap_or_else(|| panic!("there is no {id} in {menu}"))
    }

    pub(crate) fn open_menu(&self) {
        match (&self.menu_button, &self.device) {
            (Some(press), _) => press(()),
            (_, Device::Pointer(press)) => press(self.client.state()["menu"]["button"].take()),
            (_, Device::Pad(tap)) => tap(Button::Start),
        }
        (self.client).until("the menu opens", |state| state["menu"]["page"] == "home");
    }

    pub(crate) fn choose(&self, id: &str) {
        let approach = || self.approach(self.item(id));
        until(&format!("{id} is chosen"), approach, |chosen| *chosen);
    }

    /// Quits, or leaves VR.
    pub(crate) fn take_the_way_out(self) {
        self.open_menu();
        self.choose("leave");
        self.choose("exit");
    }

    /// Chooses an item if it can, and otherwise comes one step nearer. Says whether it chose.
    fn approach(&self, mut item: Value) -> bool {
        let tap = match &self.device {
            Device::Pad(tap) => tap,
            Device::Pointer(press) => {
                let shown = item["at"].is_array();
                match shown {
                    true => press(item["at"].take()),
                    false => press(self.item("next")["at"].take()),
                }
                return shown;
            }
        };
        let focus = self.client.state()["menu"]["focus"].take();
        if focus == item["id"] {
            changing(self.client, "clicks", || tap(Button::South));
            return true;
        }
        let from = self.item(focus.as_str().unwrap())["row"].as_u64();
        let button = match item["row"].as_u64().cmp(&from) {
            std::cmp::Ordering::Less => Button::Up,
            std::cmp::Ordering::Equal => Button::Right,
            std::cmp::Ordering::Greater => Button::Down,
        };
        changing(self.client, "focus", || tap(button));
        false
    }
}

/// Three frames and a tenth of a second at least, also where no game counts them or the session ends.
fn pass_headset_frames(page: &Page) {
    page.evaluate(
        "(async () => {
            const [session, start] = [headset.device.activeSession, performance.now()];
            for (let count = 0; session && (count < 3 || performance.now() < start + 100); count++)
                await new Promise((resolve) => session.requestAnimationFrame(resolve));
        })()",
    );
}

/// `call` lacks its last argument: how far it presses.
fn click_in_headset(page: &Page, call: &str) {
    changing(page, "clicks", || page.evaluate(&format!("{call} 1)")));
    page.evaluate(&format!("{call} 0)"));
    pass_headset_frames(page);
}

impl<'a> Player<'a, Page> {
    /// A pad that holds each queued button for one reading.
    pub(crate) const PAD_SCRIPT: &'static str = "window.queue = [];
        navigator.getGamepads = () => {
            const held = queue.shift();
            const buttons = Array.from({length: 17}, (_, at) => ({pressed: at === held, value: +(at === held)}));
            return [{id: 'Xbox', index: 0, connected: true, mapping: 'standard', axes: [0, 0, 0, 0], buttons}];
        };";

    /// Aims the right one of the emulator's controllers or hands, and presses by this call.
    fn in_headset(page: &'a Page, kind: &'a str, call: &'a str) -> Self {
        let press = move |at| {
            let right = format!("headset.device.{kind}.right");
            let (from, turn) = (json!(HAND), json!(towards(HAND, &at)));
            page.evaluate(&format!(
                "{right}.position.set(...{from}); {right}.quaternion.set(...{turn}); 0"
            ));
            pass_headset_frames(page);
            click_in_headset(page, &format!("{right}.{call}"));
        };
        Self::pointing(page, press).pictured(kind, || page.headset_picture())
    }

    pub(crate) fn controllers(page: &'a Page) -> Self {
        let b = "headset.device.controllers.right.updateButtonValue('b-button',";
        Self::in_headset(page, "controllers", "updateButtonValue('trigger',")
            .with_menu_button(move |()| click_in_headset(page, b))
    }

    /// With the left wrist raised.
    pub(crate) fn hands(page: &'a Page) -> Self {
        page.evaluate(
            "headset.device.primaryInputMode = 'hand';
             headset.device.hands.left.position.set(-0.1, 1.42, -0.42); 0",
        );
        pass_headset_frames(page);
        Self::in_headset(page, "hands", "updatePinchValue(")
    }

    pub(crate) fn thumb(page: &'a Page) -> Self {
        let tap = |at: Value| {
            let finger = json!([{"id": 1, "x": at[0], "y": at[1]}]);
            changing(page, "clicks", || {
                [("touchStart", finger), ("touchEnd", json!([]))].map(|(kind, points)| {
                    page.order("touch", json!({"type": kind, "points": points}))
                })
            });
        };
        Self::pointing(page, tap).pictured("touch", || page.screenshot())
    }

    pub(crate) fn mouse(page: &'a Page) -> Self {
        let click = |at: Value| {
            let click = json!({"action": "click", "x": at[0], "y": at[1]});
            changing(page, "clicks", || page.order("mouse", click));
        };
        Self::pointing(page, click).pictured("mouse", || page.screenshot())
    }

    /// The page must have been opened with [`Self::PAD_SCRIPT`].
    pub(crate) fn page_pad(page: &'a Page) -> Self {
        let tap = |button: Button| {
            let index = [0, 9, 12, 13, 15][button as usize];
            page.evaluate(&format!("queue.push({index}, -1)"));
            let left = || page.evaluate("queue.length");
            until("the pad is read", left, |left| *left == 0);
        };
        Self::new(page, Device::Pad(Box::new(tap))).pictured("pad", || page.screenshot())
    }
}

impl<'a> Player<'a, Native> {
    /// The client must have been started by `gamepad.py`.
    pub(crate) fn native_pad(client: &'a Native) -> Self {
        // An evdev event's type and code, and its value while the button is held.
        const EVENTS: [(&str, i8); 5] = [
            ("1 304", 1),
            ("1 315", 1),
            ("3 17", -1),
            ("3 17", 1),
            ("3 16", 1),
        ];
        let tap = |button: Button| {
            let (event, held) = EVENTS[button as usize];
            (client.process).type_line(&format!("{event} {held}\n{event} 0"));
        };
        Self::new(client, Device::Pad(Box::new(tap)))
    }

    /// The window must have the focus.
    pub(crate) fn desk(client: &'a Native, screen: &'a Screen) -> Self {
        let click = |at: Value| {
            let [x, y] = [0, 1].map(|axis| at[axis].as_f64().unwrap().round());
            let click = format!("mousemove {x} {y} click 1");
            changing(client, "clicks", || screen.xdotool(&click));
        };
        Self::pointing(client, click).with_menu_button(|()| screen.xdotool("key Escape"))
    }

    pub(crate) fn openxr(client: &'a Native, monado: &'a RefCell<Monado>) -> Self {
        let click = |press: fn(&mut Monado, bool)| {
            // The last press must be seen to end, and long enough ago to be another.
            client.pass_frames(2);
            client.pass_snapshots(6);
            changing(client, "clicks", || press(&mut monado.borrow_mut(), true));
            press(&mut monado.borrow_mut(), false);
        };
        let point = move |at| {
            (monado.borrow_mut()).place_right_hand(HAND, towards(HAND, &at));
            click(Monado::pull_trigger);
        };
        Self::pointing(client, point).with_menu_button(move |()| click(Monado::press_b))
    }
}
