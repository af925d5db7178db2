//! What the menus do with a headset's sticks and height, and with the mouse that they have freed.

use super::chooser::{By, Chooser};
use crate::shell::{LEFT, RIGHT};
use glam::{Quat, Vec2};
use parlor_scene::Cue;
use parlor_space::Place;

impl Chooser {
    fn push(&mut self, tilt: Vec2, seconds: f32) -> serde_json::Value {
        for (tilt, seconds) in [(tilt, seconds), (Vec2::ZERO, 0.2)] {
            self.evening.me().hand(LEFT).stick = tilt;
            self.evening.run(seconds);
        }
        self.menu()["focus"].take()
    }
}

#[test]
fn a_stick_takes_the_focus_from_a_resting_ray_and_a_or_a_trigger_that_points_away_chooses() {
    let mut me = Chooser::new(By::Ray);
    me.evening.me().hand(LEFT).stick = Vec2::NEG_Y;
    me.open();
    me.evening.run(0.1);
    let resume = me.place("resume");
    me.aim_at(resume);
    assert_eq!(me.push(Vec2::NEG_Y, 0.6), "resume", "a walk moved it");
    assert_eq!(me.push(Vec2::NEG_Y, 0.05), "games");
    assert_eq!(me.push(Vec2::X, 0.05), "invite");
    assert_eq!(me.push(Vec2::NEG_Y, 0.5), "join", "it repeats");
    me.evening.me().hand(LEFT).confirm = true;
    me.evening.run(0.3);
    assert_eq!(me.menu()["page"], "join");

    let five = me.place("5");
    me.aim_at(five);
    assert_eq!(me.push(Vec2::ZERO, 0.0), "5");
    me.evening.me().hand(RIGHT).aim.as_mut().unwrap().rotation = Quat::from_rotation_x(-1.5);
    // Only after a stick is a miss meant as a choice.
    for tilt in [Vec2::ZERO, Vec2::X] {
        me.push(tilt, 0.05);
        for pulled in [true, false] {
            me.evening.me().hand(RIGHT).trigger = pulled;
            me.evening.step();
        }
    }
    assert_eq!(me.menu()["texts"][1], "6");
}

#[test]
fn two_rays_at_rest_on_two_items_make_no_sound() {
    let mut me = Chooser::new(By::Ray);
    me.open();
    for id in ["games", "settings"] {
        me.evening.me().wearer().hands.swap(LEFT, RIGHT);
        let place = me.place(id);
        me.aim_at(place);
    }
    me.evening.run(0.1);
    assert_eq!(me.menu()["focus"], "settings");
    assert!(!me.evening.me().scene.sounds.contains(&Cue::TICK.here()));
}

#[test]
fn measuring_brings_a_wearers_eyes_to_the_usual_height_and_a_screen_has_no_such_button() {
    let mut me = Chooser::new(By::Ray);
    me.open();
    me.choose("settings section:Comfort");
    for (eyes, seated, height) in [(1.31, false, 0.3), (1.9, false, -0.3), (1.2, true, 0.0)] {
        me.evening.me().app.settings.seated = seated;
        me.evening.step();
        me.evening.me().wearer().head.position.y = eyes;
        me.evening.step();
        me.choose("measure");
        assert!(me.says(&format!("{eyes:.2} m")), "{}", me.menu());
        let player = me.evening.me();
        assert!((player.app.settings.height - height).abs() < 1e-4);
        assert!((player.cameras[0].place.minus(Place::ORIGIN).y - 1.6).abs() < 0.025);
    }
    me.evening.me().wearer = None;
    me.evening.run(0.05);
    assert!(me.item("measure").is_null() && me.item("setting:height").is_object());
}

#[test]
fn the_floating_keys_are_put_away_while_a_menu_is_open() {
    let mut me = Chooser::new(By::Gaze);
    let has_keys = |me: &mut Chooser| {
        let mut labels = me.evening.me().scene.labels.iter();
        labels.any(|label| label.text == "Left")
    };
    assert!(has_keys(&mut me));
    me.open();
    assert!(!has_keys(&mut me));
    me.choose("resume");
    assert!(has_keys(&mut me));
}

#[test]
fn the_mouse_is_taken_back_once_after_a_menu_that_the_desk_closed() {
    for by in [By::Mouse, By::Keys, By::Pad, By::Touch] {
        let mut me = Chooser::new(by);
        me.open();
        assert!(!me.evening.me().app.poll_capture());
        me.choose("resume");
        let captures = [(); 2].map(|()| me.evening.me().app.poll_capture());
        assert_eq!(captures, [matches!(by, By::Mouse | By::Keys), false]);
    }
}
