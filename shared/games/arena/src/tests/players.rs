//! Who plays, how fast they walk, and what a dishonest client can and cannot gain.

use super::bout::{Bout, firing, walking};
use super::party::{fighters, party};
use crate::bolt::Bolt;
use glam::{Quat, Vec2, Vec3};
use parlor_play::Rehearsal;
use parlor_protocol::{Epoch, Inputs, Intent, Lane, Packet, TICK_RATE, Up};
use parlor_space::Pose;
use std::collections::BTreeSet;

fn bots(rehearsal: &mut Rehearsal) -> usize {
    let members = rehearsal.seat(0).members().values();
    members.filter(|member| member.bot).count()
}

#[test]
fn bots_fill_in_for_people_who_are_missing() {
    let mut rehearsal = party(0, "", 1);
    let mut counts = vec![bots(&mut rehearsal)];
    for _ in 0..3 {
        rehearsal.join("", false);
        rehearsal.run(3);
        counts.push(bots(&mut rehearsal));
    }
    for client in 1..=3 {
        rehearsal.seat(client).leave();
        rehearsal.run(3);
        counts.push(bots(&mut rehearsal));
    }
    assert_eq!(counts, [2, 1, 0, 0, 0, 1, 2]);
    assert_eq!(fighters(&mut rehearsal).len(), 3);
    assert_eq!(rehearsal.room.summary().players, 1);
}

#[test]
fn sixteen_play_and_a_seventeenth_watches() {
    let mut rehearsal = party(0, r#"{"bots": 15}"#, 17);
    rehearsal.run(5);
    assert_eq!(fighters(&mut rehearsal).len(), 16);
    assert_eq!(bots(&mut rehearsal), 0);
    let has_body = |client| {
        let seat = rehearsal.seat(client);
        seat.rigs()
            .iter()
            .any(|(id, _)| *id == seat.held().unwrap().1)
    };
    assert!((0..17).map(has_body).eq((0..17).map(|client| client < 16)));
}

#[test]
fn bots_spare_a_newcomer_for_fifteen_seconds_or_until_they_fire() {
    let mut bout = Bout::new(0, 2);
    bout.fire(1);
    assert_eq!([0, 1].map(|seat| bout.fighter(seat).spared), [true, false]);
    let rest = bout.ticks_until(|bout| !bout.fighter(0).spared);
    assert_eq!(1 + rest, 15 * TICK_RATE);
}

#[test]
fn a_player_walks_five_metres_a_second_until_a_wall_stops_them() {
    let mut bout = Bout::lined_up(&[0.0]);
    bout.intents.insert(0, walking(Vec2::X));
    bout.run(10);
    let before = bout.position(0);
    bout.run(TICK_RATE);
    assert!(bout.position(0).distance(before + Vec3::X * 5.0) < 0.02);
    bout.run(3 * TICK_RATE);
    assert!((bout.position(0).x - 13.45).abs() < 0.002);
}

/// Has the second client send this intent eight times as often as it should, for one tick.
fn overfeed(rehearsal: &mut Rehearsal, tick: u32, intent: &Intent) {
    let inputs = Up::Inputs(Inputs {
        epoch: Epoch(1),
        newest: 1000 + tick * 8,
        intents: vec![intent.clone(); 8],
        ..Inputs::default()
    });
    rehearsal.inject(1, Packet::new(Lane::Latest, inputs.encode()));
    rehearsal.run(1);
}

#[test]
fn a_client_cannot_outrun_the_rules() {
    let mut rehearsal = party(0, r#"{"bots": 0}"#, 2);
    let mut travelled = 0.0;
    for tick in 0..10 * TICK_RATE {
        let before = fighters(&mut rehearsal)[1].1.rig.origin;
        // Round and round, so that walls and portals stay out of it.
        let way = Vec2::from_angle(tick as f32 * 0.3) * 1000.0;
        let intent = Intent {
            head_shift: way,
            ..walking(way)
        };
        overfeed(&mut rehearsal, tick, &intent);
        let after = fighters(&mut rehearsal)[1].1.rig.origin;
        travelled += after.minus(before).length();
    }
    // Half a second's steps may be saved up for a late burst.
    assert!((30.0..5.0 * 10.5).contains(&travelled), "{travelled} m");
}

#[test]
fn a_client_cannot_outshoot_the_rules_or_fire_from_afar() {
    let mut rehearsal = party(0, r#"{"bots": 0}"#, 2);
    let shooter = fighters(&mut rehearsal)[1].1.rig;
    let afar = Intent {
        yaw: shooter.yaw,
        ..firing(Pose::new(Vec3::new(0.0, 50.0, -9.0), Quat::IDENTITY))
    };
    let mut seen = BTreeSet::new();
    for tick in 0..9 * TICK_RATE {
        overfeed(&mut rehearsal, tick, &afar);
        for (key, bolt) in rehearsal.seat(0).world().unwrap().all::<Bolt>() {
            if seen.insert(key) {
                assert!(bolt.place.minus(shooter.origin).length() < 4.5);
            }
        }
    }
    assert!((29..=32).contains(&seen.len()), "{} shots", seen.len());
}
