//! Play over links that delay, lose, reorder and repeat.

use crate::yard::{GAIT, Walker, heard, party, shown, walk};
use glam::Vec2;
use parlor_play::{Conditions, Random, Rehearsal, Walk, level};
use parlor_protocol::SeatId;
use parlor_space::yaw_of;

const POOR_WIFI: Conditions = Conditions {
    delay_ms: 75,
    jitter_ms: 30,
    loss: 0.05,
    duplication: 0.01,
};

#[test]
fn on_any_link_clients_end_on_the_rooms_exact_state_with_each_message_once_and_in_order() {
    for seed in 0..16 {
        let (mut rehearsal, mut random) = (party(3), Random::new(seed));
        rehearsal.conditions = Conditions {
            delay_ms: random.below(300),
            jitter_ms: random.below(150),
            loss: random.between(0.0, 0.4),
            duplication: random.between(0.0, 0.3),
        };
        let (mut asked, mut refused) = (Vec::new(), Vec::new());
        for tick in 0..330 {
            for client in 0..3 {
                let way = Vec2::from_angle(random.between(0.0, 2.0) + tick as f32 / 40.0);
                walk(
                    &mut rehearsal,
                    client,
                    Walk::Across(way * f32::from(tick < 200)),
                );
            }
            if tick < 200 && tick % 20 == 0 {
                asked.push(format!("game {tick}"));
                rehearsal.seat(0).travel(asked.last().unwrap());
            }
            rehearsal.run(1);
            refused.extend(std::iter::from_fn(|| rehearsal.seat(0).poll_refusal()));
        }
        let named = |refusal: &String| refusal.split('"').nth(1).unwrap().to_owned();
        assert_eq!(
            refused.iter().map(named).collect::<Vec<_>>(),
            asked,
            "{:?}",
            rehearsal.conditions
        );

        // Someone who comes later is sent the room's own state, whole.
        rehearsal.conditions = Conditions::default();
        let witness = rehearsal.spectate();
        rehearsal.run(3);
        let truth = rehearsal.seat(witness).rigs();
        for client in 0..3 {
            assert_eq!(rehearsal.seat(client).rigs(), truth, "seed {seed}");
            let place = heard(&mut rehearsal, witness, client as u16);
            assert!(shown(&mut rehearsal, client).distance(place) < 0.001);
        }
    }
}

/// Client 0 runs in a circle that takes it through both portals, while client 1 looks on.
/// Returns the crossings, the share of frames in which it froze, and the longest delay.
fn watch_a_runner(rehearsal: &mut Rehearsal, frames: u32) -> (u32, f32, f32) {
    walk(rehearsal, 0, Walk::Ahead(Vec2::NEG_Y));
    let (mut crossings, mut frozen, mut delay, mut before) = (0, 0, 0.0f32, None);
    for frame in 0..frames + 270 {
        let at = shown(rehearsal, 0);
        // Straight at the first portal from the middle, and from the second back to the middle.
        let way = if at.z < -0.5 && at.x.abs() < 1.0 {
            Vec2::new(-at.x, -4.0)
        } else {
            Vec2::new(-at.x, -2.0 - at.z)
        };
        rehearsal.seat(0).face(yaw_of(level(way)));
        rehearsal.run_frame();
        let (_, rig) = rehearsal
            .seat(1)
            .shown_rigs()
            .into_iter()
            .find(|(seat, _)| *seat == SeatId(0))
            .unwrap();
        if let Some(before) = before.replace(rig.origin).filter(|_| frame >= 270) {
            let step = rig.origin.minus(before).length();
            crossings += u32::from(step > 2.0);
            frozen += u32::from(step < GAIT.speed / 90.0 / 10.0);
            delay = delay.max(rehearsal.seat(1).delay().unwrap());
        }
    }
    (crossings, frozen as f32 / frames as f32, delay)
}

#[test]
fn on_poor_wifi_a_runner_is_seldom_corrected_and_is_seen_to_run_without_freezing() {
    let mut rehearsal = party(2);
    rehearsal.conditions = POOR_WIFI;
    let (crossings, frozen, delay) = watch_a_runner(&mut rehearsal, 9000);
    let tally = rehearsal.seat(0).tally();
    assert!(
        crossings > 15 && tally.corrections * 100 < tally.snapshots,
        "{crossings} crossings, {tally:?}"
    );
    assert!(
        frozen < 0.01 && delay <= 0.12,
        "frozen in {frozen}, {delay} s behind"
    );
}

#[test]
fn on_a_clean_link_others_are_shown_little_over_a_tick_behind_and_run_on_into_a_portal() {
    let (crossings, frozen, delay) = watch_a_runner(&mut party(2), 900);
    assert!(
        crossings > 1 && frozen < 0.005 && delay < 0.045,
        "{crossings}, {frozen}, {delay}"
    );
}

#[test]
fn a_resumed_seat_has_its_body_back_and_nobody_sees_a_twin() {
    let mut rehearsal = party(2);
    rehearsal.conditions = POOR_WIFI;
    rehearsal.seat(0).command(&2u8).unwrap();
    rehearsal.run(30);
    rehearsal.disconnect(0);
    rehearsal.run(120 * 30);
    assert!(rehearsal.seat(1).members()[&SeatId(0)].away);
    rehearsal.reconnect(0);
    for _ in 0..60 {
        rehearsal.run(1);
        assert_eq!(
            rehearsal.seat(1).world().unwrap().all::<Walker>().count(),
            2
        );
    }
    assert!(!rehearsal.seat(1).members()[&SeatId(0)].away);
    assert_eq!(shown(&mut rehearsal, 0).x, 2.0);
}

#[test]
fn a_client_whose_welcome_was_lost_leaves_no_twin_behind() {
    let mut rehearsal = party(1);
    rehearsal.conditions.delay_ms = 100;
    let newcomer = rehearsal.join("", false);
    rehearsal.run(5);
    assert_eq!(
        (
            rehearsal.room.summary().players,
            rehearsal.seat(newcomer).token()
        ),
        (2, None)
    );
    rehearsal.reconnect(newcomer);
    rehearsal.run(15);
    assert_eq!(
        (
            rehearsal.room.summary().players,
            rehearsal.seat(newcomer).rigs().len()
        ),
        (2, 2)
    );
}
