//! Building by hand, with the hotbar on the wrist.

use super::Site;
use crate::shell::{LEFT, RIGHT, point};
use glam::{Quat, Vec2, Vec3};
use parlor_client::Controller;
use parlor_scene::HapticEffect;
use parlor_space::Pose;

impl Site {
    /// Both are measured from the floor beneath the head.
    fn aim(&mut self, from: Vec3, to: Vec3) {
        let rotation = Quat::from_rotation_arc(Vec3::NEG_Z, (to - from).normalize());
        let position = from - self.0.me().wearer().head.position;
        self.0.me().hand(RIGHT).aim = Some(Pose::new(position, rotation));
        self.run(0.1);
    }

    pub(super) fn tap(&mut self, side: usize, button: fn(&mut Controller) -> &mut bool) {
        for down in [true, false] {
            *button(self.0.me().hand(side)) = down;
            self.run(0.05);
        }
    }

    /// Returns where a pocket is.
    fn raise_wrist(&mut self, pocket: usize) -> Vec3 {
        let raised = Pose::new(Vec3::new(-0.05, -0.2, -0.4), Quat::IDENTITY);
        self.0.me().hand(LEFT).aim = Some(raised);
        self.run(0.2);
        point(&self.menu()["pockets"][pocket])
    }
}

const HAND: Vec3 = Vec3::new(0.25, 1.25, -0.25);

#[test]
fn a_ray_or_a_fingertip_on_the_wrist_chooses_a_slot_or_the_picker_and_digs_nothing() {
    let mut site = Site::new(true);
    site.0.me().wearer().head.rotation = Quat::from_rotation_x(-0.3);
    let pocket = site.raise_wrist(3);
    site.aim(pocket + Vec3::new(0.0, 0.2, 0.2), pocket);
    assert_eq!(site.kit().aimed, "Grass");
    site.tap(RIGHT, |hand| &mut hand.trigger);
    site.run(0.3);
    assert!(site.held() == "Bricks" && !site.has_felt(HapticEffect::Shot));

    let pocket = site.raise_wrist(9) - site.0.me().wearer().head.position;
    for before in [0.05, -0.01] {
        site.0.me().hand(RIGHT).fingertip = Some(pocket - pocket.normalize() * before);
        site.run(0.05);
    }
    assert_eq!(site.menu()["page"], "picker");
}

#[test]
fn a_hand_places_and_digs_where_it_points_and_x_picks() {
    let mut site = Site::new(true);
    site.key("Digit4");
    site.aim(HAND, Vec3::new(3.0, 0.0, -2.0));
    site.tap(RIGHT, |hand| &mut hand.squeeze);
    assert_eq!(site.kit().aimed, "Bricks");
    site.key("Digit1");
    site.tap(LEFT, |hand| &mut hand.confirm);
    assert_eq!(site.held(), "Bricks");
    site.tap(RIGHT, |hand| &mut hand.trigger);
    site.run(0.3);
    assert!(site.kit().aimed == "Grass" && site.has_felt(HapticEffect::Shot));
}

#[test]
fn a_hand_sets_a_block_down_where_it_is_held_and_feels_one_that_it_reaches_into() {
    let mut site = Site::new(true);
    site.key("Digit4");
    let (beside, up) = (Vec3::new(0.8, 0.5, 0.0), Vec3::Y);
    site.aim(beside + up, beside + up * 2.0);
    site.tap(RIGHT, |hand| &mut hand.squeeze);
    assert_eq!(site.kit().aimed, "", "nothing is there to set it on");
    site.aim(beside, beside + up);
    site.tap(RIGHT, |hand| &mut hand.squeeze);
    assert!(site.kit().aimed == "Bricks" && site.has_felt(HapticEffect::Click));
}

#[test]
fn a_wearer_steps_up_a_whole_block_and_flies_by_two_presses_of_a_and_the_stick() {
    let mut site = Site::new(true);
    site.aim(HAND, Vec3::NEG_Z * 2.0);
    site.tap(RIGHT, |hand| &mut hand.squeeze);
    site.0.me().hand(LEFT).stick = Vec2::Y;
    site.run(0.45);
    site.0.me().hand(LEFT).stick = Vec2::ZERO;
    site.run(0.2);
    assert_eq!(site.0.me().position().y, 1.0);
    (0..2).for_each(|_| site.tap(RIGHT, |hand| &mut hand.confirm));
    site.0.me().hand(RIGHT).stick = Vec2::Y;
    site.run(1.0);
    assert!(site.kit().flying && site.0.me().position().y > 7.0);
    site.0.me().hand(RIGHT).stick = Vec2::NEG_Y;
    site.run(2.0);
    assert!(!site.kit().flying);
}

#[test]
fn jumping_through_an_outage_keeps_the_seat() {
    let mut site = Site::new(true);
    let (now, held) = (site.0.now(), site.0.me().app.held_seat());
    site.0.me().reachable = false;
    let lost = parlor_client::LinkEvent::Lost("reset".to_owned());
    site.0.me().app.handle_link(now, lost);
    (0..25).for_each(|_| site.tap(RIGHT, |hand| &mut hand.confirm));
    assert_eq!(site.0.me().app.held_seat(), held);
    site.run(1.5);
    site.tap(RIGHT, |hand| &mut hand.confirm);
    assert_eq!(site.0.me().state()["link"], "local");
}
