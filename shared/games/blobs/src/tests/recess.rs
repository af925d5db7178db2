//! A round whose room changes servers.

use super::party::Party;
use glam::Vec2;
use parlor_protocol::{Buttons, TICK_RATE};

const OPTIONS: &str = r#"{"bots": 0, "seconds": 20, "mass": 400, "burrs": false}"#;

/// The same room on its next server, with nobody in it yet.
fn moved(mut first: Party) -> Party {
    first.rehearsal.room.suspend();
    first.rehearsal.run(1);
    let mut next = Party::open(OPTIONS).unwrap();
    next.rehearsal.saves = first.rehearsal.saves;
    next
}

fn back(party: &mut Party, name: &str) {
    party.join(name, false);
    party.rehearsal.run(8);
}

/// Ada and Bo, who have each thrown mass away and split.
fn under_way() -> Party {
    let mut party = Party::of(OPTIONS, &["Ada", "Bo"]);
    for (buttons, ticks) in [
        (Buttons::SECONDARY, 40),
        (Buttons::PRIMARY, 5),
        (Buttons::NONE, 90),
    ] {
        (0..2).for_each(|client| party.hold(client, Vec2::ZERO, buttons));
        party.rehearsal.run(ticks);
    }
    party
}

#[test]
fn every_cell_and_the_clock_go_on() {
    let mut first = under_way();
    let before = first.blob(0);
    let left = f64::from(first.round().ends.0 / TICK_RATE) - first.rehearsal.now();
    assert!(before.living().count() == 2 && before.mass() < 380);
    let mut next = moved(first);
    back(&mut next, "Ada");
    let after = next.blob(0);
    assert!(after.guarded && after.centre().distance(before.centre()) < 2.0);
    for (slot, cell) in before.living() {
        // It may have been set down on a few pellets.
        assert!((cell.mass..cell.mass + 12).contains(&after.cells[slot].mass));
        assert!(after.cells[slot].offset.distance(cell.offset) < 5.0);
        assert!(
            before.recoils[slot]
                .apart
                .abs_diff(after.recoils[slot].apart)
                < 10
        );
    }
    assert!((f64::from(next.round().ends.0 / TICK_RATE) - left).abs() < 1.0);
}

#[test]
fn the_bell_waits_for_those_who_are_on_their_way() {
    let mut first = under_way();
    first.until(600, |party| party.rehearsal.now() > 19.5);
    let mut next = moved(first);
    back(&mut next, "Ada");
    next.rehearsal.run(3 * TICK_RATE);
    let mass = next.blob(0).mass();
    next.hold(0, Vec2::X * 300.0, Buttons::NONE);
    next.rehearsal.run(TICK_RATE);
    assert_eq!((next.round().over, next.blob(0).mass()), (false, mass));
    back(&mut next, "Bo");
    assert!(next.round().over);
    assert_eq!(next.draw(0).hud.board.as_ref().unwrap().rows.len(), 2);
}

#[test]
fn a_stranger_keeps_their_round_after_5_seconds_and_spoils_none_before() {
    for (seconds, stops_again) in [(4, false), (4, true), (6, false)] {
        let mut first = under_way();
        first.until(900, |party| party.round().number == 2);
        let mut next = moved(first);
        next.rehearsal.come_back(7, "Stranger");
        next.rehearsal.run(seconds * TICK_RATE);
        if stops_again {
            next = moved(next);
        }
        next.rehearsal.come_back(0, "Ada");
        next.rehearsal.run(8);
        assert_eq!(next.round().number, if seconds < 5 { 2 } else { 1 });
    }
}

#[test]
fn cells_do_not_last_into_a_later_round() {
    let mut first = under_way();
    first.until(600, |party| party.round().over);
    let mut next = moved(first);
    back(&mut next, "Ada");
    assert_eq!((next.round().number, next.round().over), (2, false));
    assert!(next.blob(0).mass() >= 400 && next.blob(0).living().count() == 1);

    let mut next = moved(under_way());
    back(&mut next, "Ada");
    next.until(900, |party| party.round().number == 2);
    back(&mut next, "Bo");
    assert!(next.blob(1).mass() >= 400 && next.blob(1).living().count() == 1);
}
