//! What a seat shows of its own body, against what the room decides.

use crate::yard::{GAIT, catalogue, heard, party, shown, walk};
use glam::{Vec2, Vec3};
use parlor_play::{Random, Walk, state_hash};
use parlor_space::heading;

#[test]
fn on_a_clean_link_of_any_length_the_prediction_is_never_corrected() {
    for delay in [0, 33, 133] {
        let mut rehearsal = party(2);
        rehearsal.conditions.delay_ms = delay;
        let mut random = Random::new(delay.into());
        let (mut crossings, mut before) = (0, Vec3::ZERO);
        walk(&mut rehearsal, 0, Walk::Ahead(Vec2::NEG_Y));
        for tick in 0..900 {
            if tick > 90 {
                let seat = rehearsal.seat(0);
                seat.turn(random.between(-0.2, 0.2));
                seat.shift_head(Vec2::from_angle(tick as f32 * 0.1) * 0.03);
            }
            rehearsal.run(1);
            let now = shown(&mut rehearsal, 0);
            crossings += u32::from(now.distance(std::mem::replace(&mut before, now)) > 2.0);
        }
        walk(&mut rehearsal, 0, Walk::default());
        rehearsal.run(30);
        assert!(crossings > 0, "the walk should take in a portal");
        assert_eq!(rehearsal.seat(0).tally().corrections, 0);
        let decided = heard(&mut rehearsal, 1, 0);
        assert!(shown(&mut rehearsal, 0).distance(decided) < 0.001);
    }
}

#[test]
fn a_step_shows_before_the_room_has_heard_of_it() {
    let mut rehearsal = party(1);
    rehearsal.conditions.delay_ms = 266;
    walk(&mut rehearsal, 0, Walk::Across(Vec2::X));
    rehearsal.run(6);
    assert!(shown(&mut rehearsal, 0).x > 0.5);
    assert_eq!(heard(&mut rehearsal, 0, 0), Vec3::ZERO);
}

#[test]
fn the_rig_moves_evenly_between_ticks() {
    let mut rehearsal = party(1);
    walk(&mut rehearsal, 0, Walk::Across(Vec2::X));
    rehearsal.run(10);
    for frame in 1..=12 {
        let before = shown(&mut rehearsal, 0);
        let now = rehearsal.now() + f64::from(frame) / 90.0;
        rehearsal.seat(0).advance(now, true);
        let step = shown(&mut rehearsal, 0).x - before.x;
        assert!((step - GAIT.speed / 90.0).abs() < 0.002, "{step}");
    }
}

#[test]
fn a_portal_turns_the_rig_once_however_often_the_step_is_replayed() {
    let mut rehearsal = party(1);
    rehearsal.conditions.delay_ms = 166;
    walk(&mut rehearsal, 0, Walk::Ahead(Vec2::NEG_Y));
    rehearsal.run(100);
    let rig = rehearsal.seat(0).rig().unwrap();
    assert!(heading(rig.yaw).distance(Vec3::X) < 1e-3);
    assert!((shown(&mut rehearsal, 0).z + 2.0).abs() < 0.01);
}

#[test]
fn a_command_shows_at_once_and_counts_once() {
    let mut rehearsal = party(1);
    rehearsal.conditions.delay_ms = 100;
    rehearsal.seat(0).command(&2u8).unwrap();
    for _ in 0..20 {
        assert_eq!(shown(&mut rehearsal, 0).x, 2.0);
        rehearsal.run(1);
    }
    assert_eq!(heard(&mut rehearsal, 0, 0).x, 2.0);
}

#[test]
fn a_refused_command_is_taken_back_with_its_reason_and_turns_nobody() {
    let mut rehearsal = party(1);
    rehearsal.conditions.delay_ms = 100;
    rehearsal.seat(0).face(1.0);
    rehearsal.seat(0).command(&3u8).unwrap();
    assert_eq!(shown(&mut rehearsal, 0).x, 3.0);
    rehearsal.run(40);
    assert!(shown(&mut rehearsal, 0).length() < 0.001);
    assert_eq!(rehearsal.seat(0).poll_refusal().unwrap(), "too far");
    assert!((rehearsal.seat(0).rig().unwrap().yaw - 1.0).abs() < 1e-3);
}

#[test]
fn the_same_seed_gives_the_same_states_and_another_seed_others() {
    let hash = |seed| state_hash(&catalogue(), "yard", seed, 200).unwrap();
    assert_eq!(hash(1), hash(1));
    assert_ne!(hash(1), hash(2));
}
