//! The voxel world played through the app: digging, placing and the kit, by every kind of device.

mod headset;
mod surviving;

use crate::shell::{Evening, LEFT, RIGHT, Wearer};
use glam::{Quat, Vec2, Vec3};
use parlor_catalogue::catalogue;
use parlor_client::{Action, Mode, MouseButton, Pad, PadButton};
use parlor_scene::{HapticEffect, Kit};
use parlor_space::{Place, Pose};
use serde_json::Value;

/// One player in the middle of the block at the origin of a flat world, who faces -Z.
struct Site(Evening);

impl Site {
    fn new(in_headset: bool) -> Self {
        let evening = Evening::with_options(catalogue(), "voxel", r#"{"type": "flat"}"#);
        Self::entered(evening, in_headset)
    }

    fn entered(mut evening: Evening, in_headset: bool) -> Self {
        evening.start(Mode::Online).wearer = in_headset.then(|| Wearer {
            head: Pose::new(Vec3::Y * 1.625, Quat::IDENTITY),
            hands: [LEFT, RIGHT].map(Wearer::hand),
            origin: Pose::default(),
        });
        let mut site = Self(evening);
        site.run(0.6);
        site
    }

    /// With few frames, since they are most of a test's time.
    fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds * 15.0).ceil() as u32 {
            for frame in 0..6 {
                self.0.me().drawing = frame == 5;
                self.0.step();
            }
        }
    }

    fn kit(&mut self) -> Kit {
        self.0.me().scene.hud.kit.clone().unwrap()
    }

    fn held(&mut self) -> String {
        let kit = self.kit();
        kit.slots[kit.held].name.clone()
    }

    fn menu(&mut self) -> Value {
        self.0.me().state()["menu"].take()
    }

    /// Shorter than a frame.
    fn key(&mut self, code: &str) {
        for down in [true, false] {
            self.0.me().app.devices.set_key(code, down);
        }
        self.run(0.1);
    }

    fn click(&mut self, button: MouseButton) {
        for down in [true, false] {
            self.0.me().app.devices.set_mouse_button(button, down);
        }
        self.run(0.4);
    }

    fn press(&mut self, button: PadButton) {
        for down in [true, false] {
            let pad = Pad::default().with(button, down);
            self.0.me().app.devices.set_pads(&[pad]);
        }
        self.run(0.1);
    }

    fn touch(&mut self, at: &Value) {
        let at = serde_json::from_value(at.clone()).unwrap();
        self.0.me().app.devices.touch_down(1, at);
        self.0.me().app.devices.touch_up(1);
        self.run(0.1);
    }

    fn item(&mut self, id: &str) -> Value {
        let menu = self.menu();
        let mut items = menu["items"].as_array().unwrap().iter();
        items.find(|item| item["id"] == id).unwrap().clone()
    }

    fn touch_item(&mut self, id: &str) {
        let item = self.item(id);
        self.touch(&item["at"]);
    }

    /// At the ground two blocks ahead.
    fn look_down(&mut self) {
        self.0.me().app.devices.move_mouse(Vec2::Y * 275.0);
        self.run(0.1);
    }

    fn has_felt(&mut self, effect: HapticEffect) -> bool {
        let felt = std::mem::take(&mut self.0.me().felt);
        felt.iter().any(|haptic| haptic.effect == effect)
    }
}

#[test]
fn a_mouse_places_picks_and_digs_and_a_key_takes_it_back() {
    let mut site = Site::new(false);
    site.look_down();
    site.key("Digit4");
    site.click(MouseButton::Secondary);
    assert_eq!(site.kit().aimed, "Bricks");
    assert!(site.has_felt(HapticEffect::Knock));
    site.0.me().app.devices.turn_wheel(0.6);
    site.0.me().app.devices.turn_wheel(0.6);
    site.run(0.1);
    assert_eq!(site.held(), "Glass");
    site.click(MouseButton::Middle);
    assert_eq!(site.kit().held, 3);

    site.click(MouseButton::Primary);
    assert!(site.kit().aimed == "Grass" && site.has_felt(HapticEffect::Shot));
    site.click(MouseButton::Primary);
    site.key("KeyQ");
    assert_eq!((site.held(), site.kit().held), ("Grass".to_owned(), 0));
    site.key("KeyZ");
    site.key("KeyZ");
    assert_eq!(site.kit().aimed, "Bricks");
    assert_eq!(site.0.me().state()["notice"], Value::Null);
}

#[test]
fn a_block_is_there_in_the_next_frame_with_its_sound_and_cracks_before_it_flies_apart() {
    let mut site = Site::new(false);
    site.look_down();
    site.key("Digit2");
    site.0.stalled = true;
    let tap = |site: &mut Site, button| {
        site.0.me().app.devices.set_mouse_button(button, true);
        site.0.step();
        site.0.me().app.devices.set_mouse_button(button, false);
        site.0.step();
    };
    tap(&mut site, MouseButton::Secondary);
    assert!(site.kit().aimed == "Stone" && !site.0.me().scene.sounds.is_empty());
    site.0.stalled = false;
    site.run(1.0);
    let plain = site.0.me().scene.instances.len();
    tap(&mut site, MouseButton::Primary);
    assert_eq!(site.0.me().scene.instances.len(), plain + 1);
    site.0.run(0.15);
    assert!(site.kit().aimed == "Grass" && site.0.me().scene.instances.len() > plain + 10);
}

#[test]
fn nobody_builds_into_their_own_body_and_a_held_button_goes_on_digging() {
    let mut site = Site::new(false);
    (0..3).for_each(|_| site.look_down());
    site.key("Digit2");
    site.click(MouseButton::Secondary);
    assert!(site.kit().aimed == "Grass" && site.0.me().state()["notice"].is_null());
    (site.0.me().app.devices).set_mouse_button(MouseButton::Primary, true);
    site.run(2.0);
    assert!(site.0.me().position().y < -2.0);
}

#[test]
fn space_jumps_and_does_not_dig_twice_it_flies_and_r_sprints_until_the_walk_ends() {
    let mut site = Site::new(false);
    site.look_down();
    site.key("Space");
    assert!(site.0.me().position().y > 0.3 && !site.kit().flying);
    site.key("Space");
    site.run(1.0);
    assert!(site.kit().flying && site.0.me().position().y > 0.5);
    site.key("KeyF");
    site.run(1.0);
    assert!(site.0.me().position().y == 0.0 && site.kit().aimed == "Grass");
    for (sprints, speed) in [(true, 7.0), (false, 4.3)] {
        site.0.me().app.devices.set_key("KeyW", true);
        site.key(if sprints { "KeyR" } else { "KeyX" });
        site.run(0.4);
        let start = site.0.me().position();
        site.run(1.0);
        assert!((site.0.me().position().distance(start) - speed).abs() < 0.1);
        site.0.me().app.devices.set_key("KeyW", false);
        site.run(0.1);
    }
}

#[test]
fn a_key_that_the_player_has_chosen_for_another_action_is_not_borrowed() {
    let mut site = Site::new(false);
    site.0.me().app.settings.bindings = "forward=KeyZ".to_owned();
    site.run(0.1);
    site.0.me().app.devices.set_key("KeyZ", true);
    site.run(0.5);
    assert!(site.0.me().position().z < -0.5 && site.0.me().state()["notice"].is_null());
    assert_eq!(
        site.0.me().app.devices.prompt(Action::Secondary),
        "Right click"
    );
}

#[test]
fn typing_in_the_picker_narrows_it_and_enter_takes_the_best() {
    let mut site = Site::new(false);
    site.key("KeyE");
    assert!(site.menu()["items"].as_array().unwrap().len() > 200);
    for (search, name) in [
        ("GOLD  bl", "Gold block"),
        ("glass", "Glass"),
        ("red light", "Red lamp"),
    ] {
        for _ in 0..12 {
            site.0.me().app.type_key("Backspace");
        }
        for letter in search.chars() {
            assert!(site.0.me().app.type_key(&letter.to_string()));
        }
        site.key("Enter");
        assert_eq!(site.held(), name);
    }
    site.0.me().app.type_key("é");
    assert!(site.menu()["texts"].to_string().contains("Nothing"));
    site.key("Escape");
    assert!(!site.0.me().app.is_menu_open());
}

#[test]
fn a_pad_builds_and_reaches_the_picker_and_every_tool() {
    let mut site = Site::new(false);
    site.look_down();
    for button in [PadButton::RightBumper, PadButton::LeftTrigger] {
        site.press(button);
    }
    assert_eq!(site.kit().aimed, "Stone");
    site.press(PadButton::Left);
    assert!(site.kit().aimed == "Grass" && site.0.me().position().x == 0.5);
    site.press(PadButton::Down);
    site.press(PadButton::Right);
    let scene = &site.0.me().scene;
    assert!(scene.spots.len() == 1 && scene.hud.chart.is_none());

    use PadButton::{Down, East, Right, South, West};
    for button in [West, Down, South] {
        site.press(button);
    }
    assert_ne!(site.held(), "Stone");
    for button in [East, West, Right, South, Down, South] {
        site.press(button);
    }
    site.run(0.2);
    assert_eq!(site.item("tool:1")["value"], true, "time is paused");
}

#[test]
fn a_finger_chooses_a_slot_searches_on_the_screens_keyboard_and_sets_the_time() {
    let mut site = Site::new(false);
    site.0.me().screen = Vec2::new(390.0, 844.0);
    site.touch(&serde_json::json!([100, 400]));
    let pockets = site.menu()["pockets"].take();
    site.touch(&pockets[6]);
    assert_eq!(site.held(), "Torch");
    assert_eq!(
        site.0.me().scene.lights.len(),
        1,
        "a torch in the hand gives light"
    );
    site.touch(&pockets[9]);
    for id in ["search", "r", "u", "b", "y", "done"] {
        site.touch_item(id);
    }
    let best = site.menu()["focus"].take();
    site.touch_item(best.as_str().unwrap());
    assert!(site.held() == "Ruby ore" && site.0.me().scene.lights.is_empty());
    site.touch_item("tools");
    let times = [(); 3].map(|()| {
        site.touch_item("tool:0");
        site.run(0.2);
        site.item("tool:0")["value"].to_string()
    });
    assert!(times[0] < times[1] && times[1] < times[2], "{times:?}");
}

#[test]
fn the_free_camera_leaves_a_figure_behind_changes_nothing_and_comes_back() {
    let mut site = Site::new(false);
    site.key("KeyV");
    site.0.me().app.devices.set_key("KeyS", true);
    site.run(0.5);
    site.0.me().app.devices.set_key("KeyS", false);
    site.look_down();
    site.click(MouseButton::Primary);
    let me = site.0.me();
    assert!(me.position().z > 3.0 && me.scene.hud.status.contains("Free camera"));
    let mut seen = me
        .scene
        .instances
        .iter()
        .filter(|part| !part.own_body && part.skeleton.is_some());
    assert!(seen.any(|part| {
        part.place
            .minus(Place::at(Vec3::new(0.5, 0.0, 0.5)))
            .length()
            < 0.01
    }));
    assert!(
        me.felt
            .iter()
            .all(|haptic| haptic.effect != HapticEffect::Shot)
    );
    site.key("KeyV");
    assert_eq!(site.0.me().position(), Vec3::new(0.5, 0.0, 0.5));
}

#[test]
fn the_portal_tool_opens_a_pair_in_the_floor_that_a_walk_falls_through() {
    let mut site = Site::new(false);
    site.key("Digit9");
    site.0.me().app.devices.move_mouse(Vec2::Y * 40.0);
    site.click(MouseButton::Secondary);
    site.look_down();
    site.click(MouseButton::Primary);
    assert_eq!(site.0.me().scene.windows.len(), 2);
    site.0.me().app.devices.set_key("KeyW", true);
    site.run(0.2);
    site.0.me().app.devices.set_key("KeyW", false);
    site.run(1.0);
    assert!(site.has_felt(HapticEffect::Portal) && site.0.me().position().z < -10.0);
}

#[test]
fn the_map_shows_what_is_built_and_who_else_is_there() {
    let mut site = Site::new(false);
    site.0.start(Mode::Online).drawing = false;
    site.look_down();
    let bricks = |site: &mut Site| {
        let scene = &site.0.me().scene;
        let chart = scene.hud.chart.as_ref().unwrap();
        let slot = scene.textures.slots().nth(chart.picture.texture.index());
        let texels = slot.flatten().unwrap().1.texels.iter();
        texels
            .filter(|[red, green, ..]| *red > 150 && green < red)
            .count()
    };
    // Both stand where everyone starts.
    site.0.me().app.settings.personal_space = false;
    assert_eq!(bricks(&mut site), 0);
    site.key("Digit4");
    site.click(MouseButton::Secondary);
    assert_eq!(bricks(&mut site), 4);
    let scene = &site.0.me().scene;
    assert_eq!(
        (
            scene.hud.chart.as_ref().unwrap().marks.len(),
            scene.labels.len()
        ),
        (2, 1)
    );
}

#[test]
fn a_captured_mouse_opens_the_menu_by_holding_the_wheel_down() {
    let mut site = Site::new(false);
    site.click(MouseButton::Middle);
    site.run(0.5);
    assert!(!site.0.me().app.is_menu_open());
    (site.0.me().app.devices).set_mouse_button(MouseButton::Middle, true);
    site.run(1.5);
    assert!(site.0.me().app.is_menu_open());
}
