//! A seat's life: resuming it, going away, changing stage and leaving.

use crate::yard::{heard, party, shown, walk};
use glam::{Vec2, Vec3};
use parlor_play::{Rehearsal, Walk};
use parlor_protocol::{SeatId, TICK_RATE};

fn is_away(rehearsal: &mut Rehearsal, client: usize, seat: u16) -> bool {
    rehearsal.seat(client).members()[&SeatId(seat)].away
}

fn game(rehearsal: &mut Rehearsal, client: usize) -> &'static str {
    rehearsal.seat(client).game().unwrap().name
}

/// Two people, of whom the first has hopped two metres and turned.
fn party_with_a_past() -> Rehearsal {
    let mut rehearsal = party(2);
    rehearsal.seat(0).command(&2u8).unwrap();
    rehearsal.seat(0).face(1.0);
    rehearsal.run(5);
    rehearsal
}

#[test]
fn a_token_takes_a_seat_back_as_it_was_left() {
    let mut rehearsal = party_with_a_past();
    let held = rehearsal.seat(0).held();
    rehearsal.disconnect(0);
    rehearsal.run(90 * TICK_RATE);
    assert!(is_away(&mut rehearsal, 1, 0));

    rehearsal.reconnect(0);
    rehearsal.run(10);
    assert_eq!(rehearsal.seat(0).held(), held);
    assert_eq!(shown(&mut rehearsal, 0), Vec3::X * 2.0);
    assert!((rehearsal.seat(0).rig().unwrap().yaw - 1.0).abs() < 1e-3);
    assert!(!is_away(&mut rehearsal, 1, 0));

    walk(&mut rehearsal, 0, Walk::Across(Vec2::Y));
    rehearsal.run(15);
    assert!(heard(&mut rehearsal, 1, 0).z > 1.0);
}

#[test]
fn a_seat_is_resumed_before_the_room_has_noticed_the_cut() {
    let mut rehearsal = party_with_a_past();
    rehearsal.reconnect(0);
    rehearsal.run(10);
    assert_eq!(rehearsal.room.summary().players, 2);
    assert_eq!(shown(&mut rehearsal, 0), Vec3::X * 2.0);
}

#[test]
fn a_seat_that_was_given_up_for_lost_starts_afresh() {
    let mut rehearsal = party_with_a_past();
    let token = rehearsal.seat(0).token();
    rehearsal.disconnect(0);
    rehearsal.run(155 * TICK_RATE);
    assert_eq!(rehearsal.seat(1).members().len(), 1);

    rehearsal.reconnect(0);
    rehearsal.run(10);
    assert_ne!(rehearsal.seat(0).token(), token);
    assert_eq!(shown(&mut rehearsal, 0), Vec3::ZERO);
    assert_eq!(rehearsal.seat(0).rig().unwrap().yaw, 0.0);
}

#[test]
fn a_traveller_leaves_one_stage_for_another_and_stays_in_the_room() {
    let mut rehearsal = party_with_a_past();
    rehearsal.seat(0).travel("shed");
    rehearsal.run(5);
    assert_eq!([0, 1].map(|at| game(&mut rehearsal, at)), ["shed", "yard"]);
    assert_eq!(shown(&mut rehearsal, 0), Vec3::ZERO);
    assert_eq!(rehearsal.seat(1).rigs().len(), 1);
    assert_eq!(rehearsal.seat(1).members()[&SeatId(0)].game, "shed");
}

#[test]
fn only_the_owner_calls_everyone_and_those_who_do_not_fit_watch() {
    let mut rehearsal = party(3);
    rehearsal.seat(1).call_everyone("shed");
    rehearsal.run(5);
    assert!(rehearsal.seat(1).poll_refusal().unwrap().contains("owner"));

    let bodies = |rehearsal: &mut Rehearsal| -> Vec<_> {
        rehearsal
            .seat(2)
            .rigs()
            .iter()
            .map(|(seat, _)| seat.0)
            .collect()
    };
    rehearsal.seat(0).call_everyone("shed");
    rehearsal.run(5);
    assert_eq!([0, 1, 2].map(|at| game(&mut rehearsal, at)), ["shed"; 3]);
    assert_eq!(bodies(&mut rehearsal), [0, 1]);

    rehearsal.seat(0).leave();
    rehearsal.run(5);
    assert_eq!(bodies(&mut rehearsal), [1, 2]);
    assert!(rehearsal.seat(2).members()[&SeatId(1)].deputy);
}

#[test]
fn an_unknown_game_is_refused_by_name() {
    let mut rehearsal = party(1);
    rehearsal.seat(0).travel("chess");
    rehearsal.run(5);
    let reason = rehearsal.seat(0).poll_refusal().unwrap();
    assert!(reason.contains("chess") && reason.contains("yard, shed"));
    assert_eq!(game(&mut rehearsal, 0), "yard");
}

#[test]
fn a_new_name_reaches_everyone_also_if_it_was_taken_during_a_cut() {
    let mut rehearsal = party(2);
    rehearsal.disconnect(0);
    for (name, seen) in [("Later", "Later"), ("", "Player 1")] {
        rehearsal.seat(0).rename(parlor_protocol::Name::new(name));
        rehearsal.reconnect(0);
        rehearsal.run(5);
        assert_eq!(rehearsal.seat(1).members()[&SeatId(0)].name.as_str(), seen);
    }
}

#[test]
fn a_seat_that_was_stepped_out_of_is_kept_briefly_and_once_it_is_taken_back_for_as_long_as_any() {
    let mut rehearsal = party_with_a_past();
    for (steps_out, seconds, members) in [(true, 15, 2), (false, 60, 2), (true, 21, 1)] {
        if steps_out {
            rehearsal.seat(0).step_out();
            rehearsal.run(2);
        }
        rehearsal.disconnect(0);
        rehearsal.run(seconds * TICK_RATE);
        assert_eq!(rehearsal.seat(1).members().len(), members);
        rehearsal.reconnect(0);
        rehearsal.run(5);
    }
}
