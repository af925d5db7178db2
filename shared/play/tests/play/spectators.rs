//! Looking on with a free camera.

use crate::yard::{party, shown, walk};
use glam::{Vec2, Vec3};
use parlor_play::{Controls, Room, Walk};
use parlor_protocol::{Buttons, SeatId};

#[test]
fn a_spectator_sees_everyone_and_changes_nothing() {
    let [mut watched, mut alone] = [party(1), party(1)];
    let spectator = watched.spectate();
    for rehearsal in [&mut watched, &mut alone] {
        rehearsal.join("", false);
        walk(rehearsal, 0, Walk::Across(Vec2::X));
        rehearsal.run(20);
    }
    assert_eq!(watched.room.state_hash(), alone.room.state_hash());
    assert_eq!(watched.room.summary(), alone.room.summary());
    assert_eq!(watched.seat(spectator).rigs(), alone.seat(0).rigs());
    let members = watched.seat(0).members().values();
    assert_eq!(
        members.map(|member| member.spectator).collect::<Vec<_>>(),
        [false, false, true]
    );

    watched.seat(spectator).command(&1u8).unwrap();
    watched.seat(spectator).travel("shed");
    watched.run(20);
    let refusals: Vec<_> = std::iter::from_fn(|| watched.seat(spectator).poll_refusal()).collect();
    assert_eq!(
        refusals,
        [
            "nobody is playing Yard",
            "someone who is watching cannot act"
        ]
    );
}

#[test]
fn the_free_camera_flies_through_walls_and_rises_and_sinks_to_the_floor() {
    let mut rehearsal = party(1);
    let spectator = rehearsal.spectate();
    rehearsal.run(5);
    let start = shown(&mut rehearsal, spectator);
    let mut fly = |walk, buttons| {
        rehearsal.seat(spectator).hold(Controls {
            walk,
            buttons,
            ..Controls::default()
        });
        rehearsal.run(60);
        shown(&mut rehearsal, spectator)
    };
    assert!(fly(Walk::Across(Vec2::X), Buttons::NONE).distance(start + Vec3::X * 16.0) < 0.01);
    assert!((fly(Walk::default(), Buttons::PRIMARY).y - start.y - 8.0).abs() < 0.01);
    fly(Walk::default(), Buttons::SECONDARY);
    assert!(fly(Walk::default(), Buttons::SECONDARY).y.abs() < 0.01);
}

#[test]
fn a_spectator_follows_the_party_and_is_told_when_it_is_over() {
    let mut rehearsal = party(1);
    let spectator = rehearsal.spectate();
    rehearsal.run(2);
    rehearsal.seat(0).travel("shed");
    rehearsal.run(5);
    let seat = rehearsal.seat(spectator);
    assert_eq!(
        (seat.game().unwrap().name, seat.rigs()[0].0),
        ("shed", SeatId(0))
    );
    rehearsal.seat(0).leave();
    rehearsal.run(2);
    let late = rehearsal.spectate();
    rehearsal.run(2);
    assert_eq!(
        rehearsal.ending(spectator).unwrap().to_string(),
        "everyone has left"
    );
    assert!(
        rehearsal
            .ending(late)
            .unwrap()
            .to_string()
            .contains("nobody is playing")
    );
}

#[test]
fn every_spectator_beyond_64_is_turned_away() {
    let mut rehearsal = party(1);
    let all: Vec<_> = (0..10 * Room::MAX_SPECTATORS)
        .map(|_| rehearsal.spectate())
        .collect();
    rehearsal.run(2);
    let endings: Vec<_> = all
        .iter()
        .filter_map(|client| rehearsal.ending(*client))
        .map(ToString::to_string)
        .collect();
    assert_eq!(
        endings,
        ["room 000000 is full: it takes 64 spectators"; 9 * 64]
    );
}
