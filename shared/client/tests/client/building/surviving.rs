//! Survival through the app: the pack by a pad alone and by a finger alone, and a headset's gestures.

use super::Site;
use crate::shell::{Evening, LEFT, RIGHT};
use glam::{Quat, Vec2, Vec3};
use parlor_catalogue::catalogue;
use parlor_client::{MouseButton, PadButton};
use parlor_protocol::PlayerKey;
use parlor_scene::HapticEffect;
use parlor_space::Pose;
use parlor_voxel::saves::Tableau;
use parlor_voxel::{Hardships, Plan};
use parlor_voxels::{Block, WorldType};
use serde_json::json;

const HAND: Vec3 = Vec3::new(0.25, 1.25, -0.25);

impl Site {
    fn camp(in_headset: bool, items: &[(&str, u8)], set_up: impl FnOnce(&mut Tableau)) -> Self {
        let plan = Plan {
            survival: Some(Hardships::ALL),
            ..Plan::new(1, WorldType::Flat)
        };
        let mut tableau = Tableau::new(plan, 0.3);
        let id = PlayerKey([0; 16]).id();
        tableau.player(id, [0; 3], items).unwrap();
        set_up(&mut tableau);
        let mut evening = Evening::with_options(catalogue(), "voxel", "");
        for (key, bytes) in tableau.parts() {
            evening.saves.put("voxel", &key, bytes);
        }
        Self::entered(evening, in_headset)
    }

    fn has(&mut self, name: &str) -> u16 {
        let kit = self.kit();
        let carried = kit.slots.iter().chain(&kit.pack.as_ref().unwrap().bag);
        let named = carried.filter(|ware| ware.name == name);
        named.map(|ware| ware.count).sum()
    }

    fn stored(&mut self) -> Vec<u16> {
        let pack = self.kit().pack.unwrap();
        Vec::from_iter(
            pack.store
                .iter()
                .flat_map(|store| &store.slots)
                .map(|ware| ware.count),
        )
    }

    fn id_of(&mut self, label: &str) -> String {
        let menu = self.menu();
        let mut items = menu["items"].as_array().unwrap().iter();
        let item = items.find(|item| item["label"] == label);
        item.unwrap_or_else(|| panic!("no {label} in {menu}"))["id"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// By the cross and the south button.
    fn pad_to(&mut self, id: &str) {
        for _ in 0..40 {
            let focus = self.menu()["focus"].as_str().unwrap().to_owned();
            if focus == id {
                self.press(PadButton::South);
                return self.run(0.1);
            }
            let [from, to] = [&focus, id].map(|id| self.item(id));
            let rows = [&from, &to].map(|item| item["row"].as_u64());
            self.press(match rows[0].cmp(&rows[1]) {
                std::cmp::Ordering::Less => PadButton::Down,
                std::cmp::Ordering::Greater => PadButton::Up,
                _ if from["at"][0].as_f64() < to["at"][0].as_f64() => PadButton::Right,
                _ => PadButton::Left,
            });
        }
        panic!("the pad never got to {id}: {}", self.menu());
    }

    /// Moves a hand from one pose to another, frame by frame. They are measured from the floor.
    fn sweep(&mut self, side: usize, [from, to]: [(Vec3, f32); 2], seconds: f32) {
        let (frames, head) = ((seconds * 90.0) as u32, self.0.me().wearer().head.position);
        self.0.me().drawing = true;
        for frame in 1..=frames {
            let share = frame as f32 / frames as f32;
            let pitch = Quat::from_rotation_x(from.1 + (to.1 - from.1) * share);
            self.0.me().hand(side).aim = Some(Pose::new(from.0.lerp(to.0, share) - head, pitch));
            self.0.step();
        }
    }

    /// Slowly up, and down in so many seconds.
    fn chop(&mut self, seconds: f32) {
        let (up, down) = (
            (HAND + Vec3::Y * 0.3, 0.6),
            (HAND + Vec3::NEG_Z * 0.3, -0.9),
        );
        self.sweep(RIGHT, [down, up], 0.6);
        self.sweep(RIGHT, [up, down], seconds);
    }

    fn food(&mut self) -> u8 {
        self.kit().meters[1].left
    }
}

/// Planks, a workbench from them, and half of what is left to another slot.
fn craft_and_share(site: &mut Site, choose: fn(&mut Site, &str)) {
    choose(site, "recipes");
    for made in [
        "Oak planks",
        "Oak planks",
        "Oak planks",
        "Workbench",
        "Workbench",
    ] {
        let id = site.id_of(made);
        choose(site, &id);
    }
    assert_eq!(
        ["Oak log", "Oak planks", "Workbench"].map(|name| site.has(name)),
        [1, 4, 1]
    );
    choose(site, "back");
    let planks = site.id_of("Oak planks");
    for id in [&planks, "half", "slot:20"] {
        choose(site, id);
    }
    assert_eq!(site.kit().pack.unwrap().bag[11].count, 2);
    for id in ["slot:20", "one", "drop"] {
        choose(site, id);
    }
    assert_eq!(site.has("Oak planks"), 3);
}

#[test]
fn a_pad_alone_crafts_shares_and_drops() {
    let mut site = Site::camp(false, &[("oak_log", 3)], |_| {});
    site.press(PadButton::West);
    craft_and_share(&mut site, |site, id| match id {
        "back" => site.press(PadButton::East),
        id => site.pad_to(id),
    });
}

#[test]
fn a_finger_alone_crafts_shares_and_drops() {
    let mut site = Site::camp(false, &[("oak_log", 3)], |_| {});
    site.0.me().screen = Vec2::new(390.0, 844.0);
    site.touch(&json!([100, 400]));
    let pockets = site.menu()["pockets"].take();
    site.touch(&pockets[9]);
    craft_and_share(&mut site, |site, id| {
        site.touch_item(id);
        site.run(0.1);
    });
}

#[test]
fn a_pad_opens_a_chest_fills_it_and_shuts_it_and_every_slot_fits_a_phone() {
    let mut site = Site::camp(false, &[("cobble", 9)], |tableau| {
        tableau.fill([0, 1, -2], [0, 1, -2], Block::CHEST);
    });
    site.press(PadButton::LeftTrigger);
    site.run(0.3);
    (0..2).for_each(|_| site.pad_to("slot:0"));
    assert!(site.stored()[0] == 9 && site.has("Cobble") == 0);
    for screen in [[390.0, 844.0], [844.0, 390.0]] {
        site.0.me().screen = screen.into();
        site.run(0.1);
        for slot in (0..36).chain(40..67) {
            let at: Vec2 =
                serde_json::from_value(site.item(&format!("slot:{slot}"))["at"].take()).unwrap();
            assert_eq!(at, at.clamp(Vec2::ZERO, screen.into()));
        }
    }
    site.press(PadButton::East);
    site.run(0.2);
    assert!(site.stored().is_empty());
}

#[test]
fn a_held_button_digs_in_its_own_time_and_what_falls_is_picked_up() {
    let mut site = Site::camp(false, &[], |tableau| {
        tableau.fill([0, 1, -1], [0, 1, -1], Block::named("oak_log").unwrap());
    });
    site.click(MouseButton::Primary);
    assert_eq!(site.kit().aimed, "Oak log");
    (site.0.me().app.devices).set_mouse_button(MouseButton::Primary, true);
    site.run(5.0);
    assert_eq!(site.has("Oak log"), 1);
}

#[test]
fn a_swung_pick_digs_and_a_slow_one_does_not() {
    let mut site = Site::camp(true, &[("iron_pick", 1)], |tableau| {
        tableau.fill([0, 1, -1], [0, 1, -1], Block::named("stone").unwrap());
    });
    (0..2).for_each(|_| site.chop(0.8));
    assert!(!site.has_felt(HapticEffect::Knock));
    (0..2).for_each(|_| site.chop(0.15));
    site.run(1.5);
    assert!(site.has_felt(HapticEffect::Knock) && site.has("Cobble") == 1);
    assert!(site.kit().slots[0].left.is_some(), "it wears");
}

#[test]
fn a_bow_is_drawn_by_two_hands_or_by_a_button() {
    let mut site = Site::camp(true, &[("bow", 1), ("arrow", 5)], |_| {});
    let bow = (Vec3::new(0.0, 1.5, -0.6), 0.0);
    let string = |back: f32| (bow.0 + Vec3::Z * back, 0.0);
    site.sweep(RIGHT, [bow, bow], 0.1);
    for (back, left) in [(0.12, 5), (0.6, 4)] {
        site.sweep(LEFT, [string(0.1); 2], 0.1);
        site.0.me().hand(RIGHT).squeeze = true;
        site.sweep(LEFT, [string(0.1), string(back)], 1.2);
        site.0.me().hand(RIGHT).squeeze = false;
        site.run(0.3);
        assert_eq!(site.has("Arrow"), left, "{back} m");
    }
    assert!(site.has_felt(HapticEffect::Shot));
    site.0.me().wearer().hands[LEFT] = None;
    site.0.me().hand(RIGHT).squeeze = true;
    site.run(1.0);
    site.0.me().hand(RIGHT).squeeze = false;
    site.run(0.3);
    assert_eq!(site.has("Arrow"), 3);
}

#[test]
fn a_flick_or_a_button_casts_and_a_tug_or_a_button_lands_the_fish_that_is_felt_to_bite() {
    let mut site = Site::camp(true, &[("fishing_rod", 1)], |tableau| {
        tableau.fill([-9, -2, -24], [9, -1, -2], Block::WATER);
    });
    let (back, out) = ((HAND, 0.9), (HAND + Vec3::NEG_Z * 0.3, -0.2));
    for by_hand in [true, false] {
        let before = site.kit().slots[0].left;
        site.sweep(RIGHT, [out, back], 1.0);
        site.sweep(RIGHT, [back, out], if by_hand { 0.15 } else { 1.0 });
        if !by_hand {
            site.tap(RIGHT, |hand| &mut hand.squeeze);
        }
        let bites = (0..300).any(|_| {
            site.run(0.1);
            site.has_felt(HapticEffect::Shot)
        });
        assert!(bites, "by hand: {by_hand}");
        match by_hand {
            true => site.sweep(RIGHT, [out, (HAND + Vec3::Y * 0.4, 0.6)], 0.15),
            false => site.tap(RIGHT, |hand| &mut hand.squeeze),
        }
        site.run(2.0);
        assert_ne!(site.kit().slots[0].left, before, "by hand: {by_hand}");
    }
    assert_ne!(site.kit().slots[1].count, 0);
}

#[test]
fn food_is_eaten_at_the_mouth_or_by_a_button_and_only_by_the_hungry() {
    let mut site = Site::camp(true, &[("carrot", 3)], |_| {});
    let (mouth, away) = ((Vec3::new(0.0, 1.5, -0.1), 0.0), (HAND, 0.0));
    site.sweep(RIGHT, [away, mouth], 0.5);
    site.run(2.0);
    assert_eq!(site.has("Carrot"), 3);
    site.sweep(RIGHT, [mouth, away], 0.5);
    for (by_hand, left) in [(true, 2), (false, 1)] {
        site.0.me().drawing = false;
        while site.food() == 20 {
            (0..450).for_each(|_| site.0.step());
            site.run(0.05);
        }
        site.sweep(RIGHT, [away, if by_hand { mouth } else { away }], 0.3);
        site.0.me().hand(RIGHT).squeeze = !by_hand;
        site.run(2.0);
        assert_eq!((site.has("Carrot"), site.food()), (left, 20));
        site.sweep(RIGHT, [away; 2], 0.1);
    }
}
