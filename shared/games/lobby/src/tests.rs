//! The lobby in a real room, as its clients see it.

use crate::Lobby;
use crate::terrace::{HALF_SIDE, free_spot};
use glam::{Quat, Vec2, Vec3};
use parlor_play::{Catalogue, Controls, Entry, Game, Rehearsal, Viewer, Viewpoint, Walk};
use parlor_protocol::{Setup, TICK_RATE, Tracking};
use parlor_scene::Scene;
use parlor_space::{Place, Pose};

fn party(people: &[&str], autopilot: bool) -> Rehearsal {
    let catalogue = Catalogue::new(&[Entry::of::<Lobby>()]);
    let (seed, options) = (1, Vec::new());
    let mut party = Rehearsal::new(&catalogue, "lobby", Setup { seed, options }).unwrap();
    for name in people {
        party.join(name, autopilot);
    }
    party.run(5);
    party
}

fn position(party: &mut Rehearsal) -> Vec3 {
    party.seat(0).rig().unwrap().origin.minus(Place::ORIGIN)
}

#[test]
fn a_full_house_arrives_well_apart_and_inside_the_hedge() {
    let mut taken: Vec<Place> = Vec::new();
    for _ in 0..Lobby::INFO.capacity {
        let (place, _) = free_spot(taken.iter().copied());
        assert!(taken.iter().all(|other| other.minus(place).length() > 1.5));
        assert!(place.minus(Place::ORIGIN).length() < HALF_SIDE - 1.0);
        taken.push(place);
    }
}

#[test]
fn the_hedge_keeps_a_walker_in() {
    for way in [Vec2::ONE, Vec2::NEG_ONE] {
        let mut party = party(&["Ada"], false);
        party.seat(0).hold(Controls {
            walk: Walk::Across(way),
            ..Controls::default()
        });
        party.run(12 * TICK_RATE);
        let corner = position(&mut party).abs();
        assert!(corner.x.min(corner.z) > HALF_SIDE - 1.0, "{corner}");
        assert!(corner.max_element() < HALF_SIDE, "{corner}");
    }
}

#[test]
fn a_bot_keeps_wandering_and_the_lobby_adds_none_of_its_own() {
    let mut party = party(&["Ada"], true);
    for _ in 0..5 {
        let before = position(&mut party);
        party.run(10 * TICK_RATE);
        assert!(position(&mut party).distance(before) > 0.1);
    }
    assert_eq!(party.seat(0).members().len(), 1);
}

#[test]
fn others_are_shown_with_their_names_and_tracked_hands() {
    let mut party = party(&["Ada", "Ben"], false);
    let at = |height: f32| Some(Pose::new(Vec3::Y * height, Quat::IDENTITY));
    party.seat(1).hold(Controls {
        tracking: Tracking {
            head: at(1.5),
            left: at(2.0),
            right: None,
        },
        ..Controls::default()
    });
    party.run(TICK_RATE);
    let viewer = Viewer {
        viewpoint: Viewpoint::FirstPerson,
        aspect: 1.0,
    };
    let mut scene = Scene::default();
    assert!(party.seat(0).draw(viewer, &mut scene));
    let names: Vec<_> = scene.labels.iter().map(|label| &label.text).collect();
    assert_eq!(names, ["Ben"]);
    let heights = scene.instances.iter().map(|part| part.place.metres()[1]);
    assert_eq!(heights.filter(|height| *height == 2.0).count(), 1);
}
