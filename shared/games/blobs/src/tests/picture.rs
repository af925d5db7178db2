//! What the view puts in a scene.

use super::party::Party;
use crate::level::point;
use crate::standings::Standings;
use glam::{Vec2, Vec3Swizzles};
use parlor_play::{Controls, Viewpoint, Walk};
use parlor_protocol::Buttons;
use parlor_scene::{CameraWish, Finish, HapticEffect, HapticRole, Scene};

fn feed(scene: &Scene) -> Vec<(String, bool)> {
    let lines = scene.hud.feed.iter();
    lines.map(|line| (line.text.clone(), line.own)).collect()
}

#[test]
fn the_feed_has_its_own_words_for_the_eater_and_the_eaten() {
    let options = r#"{"bots": 0, "mass": 80, "burrs": false}"#;
    let mut party = Party::of(options, &["Ada", "Ben", "Cy"]);
    party.first_eats_second();
    party.rehearsal.run(5);
    let eaten = party.draw(1);
    assert_eq!(feed(eaten), [("Ada ate you".to_owned(), true)]);
    assert_eq!(eaten.hud.countdown, Some(2));
    assert!(eaten.hud.hurt > 0.5 && eaten.haptics.last().unwrap().role == HapticRole::Body);
    assert_eq!(feed(party.draw(0)), [("You ate Ben!".to_owned(), true)]);
    assert_eq!(feed(party.draw(2)), [("Ada ate Ben".to_owned(), false)]);
    party.rehearsal.run(200);
    assert_eq!(feed(party.draw(2)), []);
}

#[test]
fn a_heavier_blob_is_seen_from_further_and_only_a_tiny_one_has_no_name() {
    let [tiny, large] = [16, 400].map(|mass| {
        let options = format!(r#"{{"bots": 0, "burrs": false, "mass": {mass}}}"#);
        let mut party = Party::of(&options, &["Ada"]);
        let at = party.shown(0);
        let scene = party.draw(0);
        let CameraWish::Follow { centre, radius, .. } = scene.camera else {
            panic!("{:?}", scene.camera);
        };
        assert_eq!(point(centre), at);
        let names = scene.labels.iter().map(|label| label.text.clone());
        (radius, Vec::from_iter(names))
    });
    assert!(large.0 > tiny.0 * 1.4);
    assert_eq!((tiny.1, large.1), (vec![], vec!["Ada".to_owned()]));
}

#[test]
fn a_split_and_an_ejection_are_felt_once_and_before_the_room_knows() {
    let mut party = Party::of(r#"{"bots": 0, "mass": 100}"#, &["Ada"]);
    party.draw(0);
    party.rehearsal.conditions.delay_ms = 200;
    for (buttons, effect) in [
        (Buttons::PRIMARY, HapticEffect::Shot),
        (Buttons::SECONDARY, HapticEffect::Knock),
    ] {
        party.hold(0, Vec2::ZERO, buttons);
        party.hold(0, Vec2::ZERO, Buttons::NONE);
        let felt = [(); 20].map(|()| {
            party.rehearsal.run(1);
            let mut pulses = party.draw(0).haptics.iter();
            pulses.any(|pulse| pulse.effect == effect)
        });
        assert!(felt[0] && !felt[1..].contains(&true), "{felt:?}");
    }
}

#[test]
fn nothing_spills_beyond_the_tables_edge_and_everything_is_finite() {
    let mut party = Party::open(r#"{"bots": 35, "mass": 300}"#).unwrap();
    party.join("Ada", true);
    party.rehearsal.run(60);
    let mut touching = 0;
    for frame in 0..40 {
        party.rehearsal.run(if frame % 2 == 0 { 12 } else { 2 });
        let scene = party.draw_as(0, Viewpoint::Headset);
        let CameraWish::Tabletop { centre, radius } = scene.camera else {
            panic!("{:?}", scene.camera);
        };
        for instance in &scene.instances {
            let slot = scene.meshes.slots().nth(instance.mesh.index());
            for vertex in &slot.flatten().unwrap().1.vertices {
                let within = instance.rotation * (vertex.position * instance.scale);
                let at = instance.place.minus(centre) + within;
                let reach = at.xz().length() / radius;
                assert!(reach < 1.01 && vertex.normal.is_finite(), "{instance:?}");
                touching += u32::from(reach > 0.999 && at.y > radius * 0.03);
            }
        }
        let mut labels = scene.labels.iter();
        assert!(labels.all(|label| label.place.minus(centre).xz().length() < radius));
    }
    assert!(touching > 0, "no blob was cut by the edge");
}

#[test]
fn someone_who_is_away_is_see_through_and_says_so() {
    let mut party = Party::of(
        r#"{"bots": 0, "mass": 80, "burrs": false}"#,
        &["Ada", "Ben"],
    );
    party.rehearsal.disconnect(1);
    let sleeper = party.blob(1).centre();
    party.until(2400, |party| {
        let way = sleeper - party.shown(0);
        party.hold(0, way, Buttons::NONE);
        way.length() < 5.0
    });
    let scene = party.draw(0);
    assert!(scene.labels.iter().any(|label| label.text == "Ben (away)"));
    let mut finishes = scene.instances.iter().map(|shown| shown.material.finish);
    assert!(finishes.any(|finish| matches!(finish, Finish::Glass(_))));
    assert_eq!(scene.hud.scores[1].note, "away");
}

#[test]
fn a_watcher_follows_the_leader_among_pellets_until_they_move_their_camera() {
    let mut party = Party::of(r#"{"bots": 2, "mass": 50}"#, &["Ada"]);
    let watcher = party.spectate();
    party.rehearsal.run(35);
    let seat = party.rehearsal.seat(watcher);
    let standings: Standings = seat.world().unwrap().get(0).unwrap();
    let leads = |(seat, _): &(_, _)| *seat == standings.leaders()[0].seat;
    let (_, leader) = seat.rigs().into_iter().find(leads).unwrap();
    let middle = |scene: &Scene| point(scene.camera.disc().unwrap().0);
    let scene = party.draw(watcher);
    assert!(middle(scene).distance(point(leader.origin)) < 20.0);
    assert!(scene.hud.status.starts_with("Watching") && scene.hud.scores.len() == 3);
    assert!(scene.instances.len() > 100);

    let inward = -party.shown(watcher).normalize();
    for (walk, ticks) in [(inward, 20), (Vec2::ZERO, 90)] {
        party.rehearsal.seat(watcher).hold(Controls {
            walk: Walk::Across(walk),
            ..Controls::default()
        });
        party.rehearsal.run(ticks);
    }
    let camera = party.shown(watcher);
    let scene = party.draw(watcher);
    assert!(middle(scene).distance(camera) < 1.0 && scene.instances.len() > 400);
}
