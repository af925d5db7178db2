//! A player who finds things in the menus, and chooses them with one kind of device.

use crate::shell::{Evening, LEFT, RIGHT, Wearer, point};
use glam::{Quat, Vec2, Vec3};
use parlor_client::{Controller, Mode, MouseButton, Pad, PadButton, Source};
use parlor_space::Pose;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum By {
    Mouse,
    Touch,
    Keys,
    Pad,
    /// Two controllers.
    Ray,
    OneController,
    Fingertip,
    Gaze,
}

impl By {
    pub(super) const ALL: [Self; 8] = [
        Self::Mouse,
        Self::Touch,
        Self::Keys,
        Self::Pad,
        Self::Ray,
        Self::OneController,
        Self::Fingertip,
        Self::Gaze,
    ];
}

pub(super) struct Chooser {
    pub(super) evening: Evening,
    by: By,
}

impl Chooser {
    pub(super) fn new(by: By) -> Self {
        Self::within(Evening::new(), by)
    }

    pub(super) fn within(mut evening: Evening, by: By) -> Self {
        let hands = match by {
            By::Ray | By::Fingertip => Some([LEFT, RIGHT].map(Wearer::hand)),
            By::OneController => Some([None, Wearer::hand(RIGHT)]),
            By::Gaze => Some([None; 2]),
            _ => None,
        };
        evening.start(Mode::Online).wearer = hands.map(|hands| Wearer {
            head: Pose::new(Vec3::new(0.5, 1.625, -0.25), Quat::IDENTITY),
            hands,
            origin: Pose::default(),
        });
        evening.run(0.3);
        Self { evening, by }
    }

    pub(super) fn menu(&mut self) -> Value {
        self.evening.me().state()["menu"].take()
    }

    pub(super) fn item(&mut self, id: &str) -> Value {
        let menu = self.menu();
        let mut items = menu["items"].as_array().unwrap().iter();
        items
            .find(|item| item["id"] == id)
            .cloned()
            .unwrap_or_default()
    }

    pub(super) fn place(&mut self, id: &str) -> Vec3 {
        point(&self.item(id)["at"])
    }

    pub(super) fn open(&mut self) {
        match self.by {
            By::Keys | By::Pad => self.press("Escape", PadButton::Start),
            By::Mouse | By::Touch => {
                let button = self.menu()["button"].take();
                self.point_and_press(&button);
            }
            _ => {
                // Raise the wrist, or look down at the belt, a little at a time as a neck does.
                for pitch in [-0.4, -0.8] {
                    self.evening.me().wearer().head.rotation = Quat::from_rotation_x(pitch);
                    self.evening.step();
                }
                if let Some(left) = &mut self.evening.me().wearer().hands[LEFT] {
                    left.aim = Some(Pose::new(
                        Vec3::new(-0.1, -0.3, -0.3),
                        Quat::from_rotation_y(1.5),
                    ));
                }
                self.evening.step();
                let button = self.menu()["button"].take();
                self.point_and_press(&button);
                self.evening.me().wearer().head.rotation = Quat::IDENTITY;
            }
        }
        assert_eq!(self.menu()["page"], "home", "{:?}", self.by);
    }

    /// Chooses each of these ids in turn.
    pub(super) fn choose(&mut self, ids: &str) {
        ids.split(' ').for_each(|id| self.choose_one(id));
    }

    pub(super) fn step_until(&mut self, id: &str, value: &str) {
        let reached = (0..10).any(|_| {
            self.item(id)["value"] == value || {
                self.choose_one(id);
                false
            }
        });
        assert!(reached, "{id} is never {value}");
    }

    pub(super) fn choose_one(&mut self, id: &str) {
        for _ in 0..40 {
            let (focus, item) = (self.menu()["focus"].take(), self.item(id));
            assert!(item.is_object(), "there is no {id} in {}", self.menu());
            let row = self.item(focus.as_str().unwrap())["row"].take();
            match self.by {
                By::Keys | By::Pad if focus == id => return self.press("Enter", PadButton::South),
                By::Keys | By::Pad if row == item["row"] => {
                    self.press("ArrowRight", PadButton::Right)
                }
                By::Keys | By::Pad => self.press("ArrowDown", PadButton::Down),
                _ if item["at"].is_null() => self.choose_one("next"),
                _ => return self.point_and_press(&item["at"]),
            }
        }
        panic!("{:?} cannot reach {id}", self.by);
    }

    pub(super) fn tap_key(&mut self, key: &str) {
        for down in [true, false] {
            self.evening.me().app.devices.set_key(key, down);
            self.evening.step();
        }
    }

    fn press(&mut self, key: &str, button: PadButton) {
        if self.by == By::Keys {
            return self.tap_key(key);
        }
        for down in [true, false] {
            let pad = Pad::default().with(button, down);
            self.evening.me().app.devices.set_pads(&[pad]);
            self.evening.step();
        }
    }

    /// Points the right hand, or the gaze, at a place in the tracking space.
    pub(super) fn aim_at(&mut self, place: Vec3) {
        let from = match self.by {
            By::Gaze => Vec3::ZERO,
            _ => Vec3::new(0.2, -0.2, -0.1),
        };
        let wearer = self.evening.me().wearer();
        let way = (place - wearer.head.position - from).normalize();
        let aim = Some(Pose::new(from, Quat::from_rotation_arc(Vec3::NEG_Z, way)));
        wearer.hands[RIGHT].get_or_insert_default().aim = aim;
    }

    fn point_and_press(&mut self, at: &Value) {
        let flat = serde_json::from_value::<Vec2>(at.clone());
        match (self.by, flat) {
            (By::Mouse, Ok(at)) => {
                self.evening.me().app.devices.point_mouse(at);
                for down in [true, false] {
                    let devices = &mut self.evening.me().app.devices;
                    devices.set_mouse_button(MouseButton::Primary, down);
                    self.evening.step();
                }
            }
            (_, Ok(at)) => {
                self.evening.me().app.devices.touch_down(7, at);
                self.evening.step();
                self.evening.me().app.devices.touch_up(7);
                self.evening.step();
            }
            (By::Fingertip, _) => {
                let way = point(at) - self.evening.me().wearer().head.position;
                for depth in [-0.04, -0.005, 0.005, -0.002, 0.004, -0.1] {
                    self.evening.me().hand(RIGHT).fingertip = Some(way + way.normalize() * depth);
                    self.evening.step();
                }
                self.evening.me().hand(RIGHT).fingertip = None;
                self.rest();
            }
            (by, _) => {
                self.aim_at(point(at));
                let hand = self.evening.me().hand(RIGHT);
                *hand = Controller {
                    source: if by == By::Gaze {
                        Source::Gaze
                    } else {
                        hand.source
                    },
                    trigger: true,
                    ..*hand
                };
                self.evening.run(0.05);
                self.evening.me().hand(RIGHT).trigger = false;
                self.evening.me().wearer().hands[RIGHT].take_if(|_| by == By::Gaze);
                self.rest();
            }
        }
    }

    /// Lets the time between two clicks pass, with few frames drawn.
    fn rest(&mut self) {
        self.evening.step();
        self.evening.me().drawing = false;
        self.evening.run(0.2);
        self.evening.me().drawing = true;
        self.evening.step();
    }
}
