//! The lobby in a real room, as its clients see it.

use crate::room::{HALF_FLOOR, OPEN_FLOOR, Room, free_spot};
use crate::{GAIT, Programme};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Catalogue, Controls, Entry, Game, Rehearsal, Viewer, Viewpoint, Walk};
use parlor_protocol::{Setup, TICK_RATE, Tracking};
use parlor_scene::Scene;
use parlor_space::{Place, Pose};

struct Nothing;

impl Programme for Nothing {
    const GAMES: &[Entry] = &[];
}

type Lobby = crate::Lobby<Nothing>;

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
fn sixty_four_arrive_a_metre_apart_and_a_full_house_clear_of_each_other_and_the_furniture() {
    let (room, mut taken) = (Room::new([].into_iter()), Vec::<Place>::new());
    for count in 0..Lobby::INFO.capacity {
        let (place, _) = free_spot(taken.iter().copied());
        let least = if count < 64 { 1.0 } else { 0.35 };
        assert!(
            taken
                .iter()
                .all(|other| other.minus(place).length() > least),
            "{count}"
        );
        assert_eq!(room.ground.settle(place, GAIT.radius), place);
        taken.push(place);
    }
    assert!(
        room.ground
            .solids
            .iter()
            .all(|solid| solid.clearance(Vec2::ZERO).length() > OPEN_FLOOR)
    );
}

#[test]
fn walls_keep_a_walker_in() {
    for way in (0..8u8).map(|step| Vec2::from_angle(f32::from(step) * 0.8)) {
        let mut party = party(&["One"], false);
        party.seat(0).hold(Controls {
            walk: Walk::Across(way),
            ..Controls::default()
        });
        party.run(8 * TICK_RATE);
        let end = position(&mut party).xz().abs();
        assert!(
            end.length() > OPEN_FLOOR && end.cmplt(HALF_FLOOR).all(),
            "{end}"
        );
    }
}

#[test]
fn a_bot_keeps_wandering_and_the_lobby_adds_none_of_its_own() {
    let mut party = party(&["One"], true);
    for _ in 0..5 {
        let before = position(&mut party);
        party.run(10 * TICK_RATE);
        assert!(position(&mut party).distance(before) > 0.1);
    }
    assert_eq!(party.seat(0).members().len(), 1);
}

#[test]
fn others_are_shown_with_their_names_and_tracked_hands() {
    let mut party = party(&["One", "Two"], false);
    let at = |height: f32| Some(Pose::new(Vec3::Y * height, Quat::IDENTITY));
    party.seat(1).hold(Controls {
        tracking: Tracking {
            head: at(1.5),
            left: at(2.0),
            right: None,
            left_leads: false,
            ..Tracking::default()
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
    assert_eq!(names, ["Two"]);
    let other = scene.people.iter().find(|it| !it.from_within).unwrap();
    assert_eq!(
        other.hands.map(|hand| hand.map(|it| it.position.y)),
        [Some(2.0), None]
    );
    assert_eq!((scene.people.len(), scene.mirrors.len()), (2, 1));
}
