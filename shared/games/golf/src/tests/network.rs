//! What clients show of a stroke, over a slow and lossy link.

use super::party::Party;
use crate::ball::RADIUS;
use crate::golfer::Golfer;
use glam::Vec3;
use parlor_play::{Conditions, Controls};
use parlor_protocol::Buttons;
use parlor_scene::Finish;
use parlor_space::Place;

const POOR: Conditions = Conditions {
    delay_ms: 120,
    jitter_ms: 30,
    loss: 0.05,
    duplication: 0.02,
};

/// Plays a frame, and says where each of two clients shows the first player's ball.
fn frame(party: &mut Party) -> [Vec3; 2] {
    party.rehearsal.run_frame();
    [0, 1].map(|client| {
        let mut things = party.draw(client).instances.iter();
        let ball = things.find(|thing| thing.scale == Vec3::splat(RADIUS));
        ball.unwrap().place.minus(Place::ORIGIN)
    })
}

#[test]
fn the_ball_leaves_at_once_and_stops_where_the_room_says_with_nothing_to_correct() {
    let mut party = Party::open(r#""holes": 1"#).unwrap();
    party.rehearsal.conditions = POOR;
    let mut party = party.with(&["Ada", "Bo"]);
    party.rehearsal.run(30);
    let hold = |party: &mut Party, buttons| {
        party.rehearsal.seat(0).hold(Controls {
            buttons,
            ..Controls::default()
        });
    };
    for buttons in [Buttons::NONE, Buttons::PRIMARY] {
        hold(&mut party, buttons);
        for _ in 0..90 {
            frame(&mut party);
        }
    }
    let [tee, _] = frame(&mut party);
    hold(&mut party, Buttons::NONE);
    frame(&mut party);
    let mut seen = frame(&mut party);
    assert!(seen[0].distance(tee) > 0.01 && seen[1] == tee);
    assert_eq!(party.golfer(0).ball.count, 0, "the room has not heard yet");

    // A correction would show as a jump, or as a step back.
    for _ in 0..600 {
        let before = std::mem::replace(&mut seen, frame(&mut party));
        for (before, now) in before.into_iter().zip(seen) {
            assert!(now.z <= before.z + 1e-3 && now.distance(before) < 0.04);
        }
    }
    let lie = party.golfer(0).ball.lie;
    let lie = crate::course::Course::island().holes[0].place(lie);
    assert!(lie.minus(Place::at(tee)).length() > 1.0);
    assert_eq!(seen, [lie.minus(Place::ORIGIN); 2]);
}

#[test]
fn bots_play_a_round_on_the_island_and_every_client_has_the_same_cards() {
    let mut party = Party::open(r#""holes": 4, "together": true, "bots": 1"#).unwrap();
    party.rehearsal.conditions = POOR;
    let players = ["Ada", "Bo"].map(|name| party.rehearsal.join(name, true));
    party.rehearsal.run(60);
    party.until(40_000, |party| party.state(0).next.is_some());
    party.rehearsal.run(30);
    let [first, second] = players.map(|client| {
        let golfers = party
            .rehearsal
            .seat(client)
            .world()
            .unwrap()
            .all::<Golfer>();
        Vec::from_iter(golfers.map(|(_, golfer)| golfer.scores))
    });
    assert!(first == second && first.len() == 3);
    assert!(first.iter().all(|card| !card[..4].contains(&0)));
    assert_eq!(party.notices(0).best.len(), 2);

    let things = party.draw(0).instances.iter();
    let baked = things.filter(|thing| thing.material.finish == Finish::Baked);
    assert_eq!(baked.count(), 1, "all that stands still is one mesh");
}
