//! Whom a player is told of, and where the room takes them to have seen others.

use crate::yard::{GAIT, Sighting, heard, party, shown, walk};
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Controls, Rehearsal, Walk};
use parlor_protocol::Buttons;
use parlor_space::Place;

fn walk_to(rehearsal: &mut Rehearsal, client: usize, goal: Vec2) {
    for _ in 0..120 {
        let way = goal - shown(rehearsal, client).xz();
        walk(rehearsal, client, Walk::Across(way));
        rehearsal.run(1);
    }
}

#[test]
fn someone_beyond_the_horizon_is_not_sent_unless_a_portal_brings_them_near() {
    let mut rehearsal = party(2);
    rehearsal.seat(0).call_everyone("shed");
    rehearsal.run(5);
    let mut seen_from = |client, goal| {
        walk_to(&mut rehearsal, client, goal);
        rehearsal.seat(0).rigs().len()
    };
    // The portals are at (0, -8) and (-8, -2).
    let counts = [
        seen_from(1, Vec2::new(-4.0, -2.0)),
        seen_from(1, Vec2::new(-7.0, -2.0)),
        seen_from(0, Vec2::new(0.0, -6.0)),
        seen_from(0, Vec2::new(6.0, -6.0)),
    ];
    assert_eq!(counts, [2, 1, 2, 1]);
}

/// Where client 1 saw a runner when it acted, and where the room took it to have seen them.
fn sighting(delay_ms: u32) -> (Vec3, Vec3, Vec3) {
    let mut rehearsal = party(2);
    rehearsal.conditions.delay_ms = delay_ms;
    rehearsal.run(200);
    walk(&mut rehearsal, 0, Walk::Across(Vec2::X));
    rehearsal.run(30);
    let buttons = Buttons::SECONDARY;
    rehearsal.seat(1).hold(Controls {
        buttons,
        ..Controls::default()
    });
    rehearsal.seat(1).hold(Controls::default());
    rehearsal.run(1);
    let seen = rehearsal.seat(1).shown_rigs()[0]
        .1
        .origin
        .minus(Place::ORIGIN);
    let judged = loop {
        rehearsal.run(1);
        let sighting: Sighting = rehearsal.seat(1).world().unwrap().get(0).unwrap();
        if sighting.place != Place::ORIGIN {
            break sighting.place.minus(Place::ORIGIN);
        }
    };
    (seen, judged, heard(&mut rehearsal, 1, 0))
}

#[test]
fn a_deed_is_judged_against_what_its_doer_saw_up_to_300_ms_back() {
    for delay_ms in [0, 40, 100] {
        let (seen, judged, _) = sighting(delay_ms);
        assert!(
            seen.x > 2.0 && seen.distance(judged) < 0.02,
            "{seen} and {judged} at {delay_ms} ms"
        );
    }
    let (seen, judged, then) = sighting(250);
    assert!(
        judged.x > seen.x + 0.5 && (then.x - judged.x - 0.3 * GAIT.speed).abs() < 0.02,
        "{seen}, {judged}, {then}"
    );
}
