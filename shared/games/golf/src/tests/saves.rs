//! What outlasts a player's seat, and the room.

use super::party::{NUDGE, Party, SINK};
use crate::book::KEY;
use crate::golfer::Golfer;
use crate::round::INTERVAL;
use parlor_play::fingerprint;

fn best(party: &mut Party, client: usize) -> Vec<String> {
    party.rehearsal.run(5);
    let best = party.notices(client).best.into_iter();
    Vec::from_iter(best.map(|(name, strokes)| format!("{} {strokes}", name.as_str())))
}

/// Another room that has only the first one's storage, as after a crash.
fn restarted(mut party: Party, mut next: Party) -> Party {
    party.rehearsal.run(2);
    next.rehearsal.saves = party.rehearsal.saves;
    next
}

#[test]
fn a_round_goes_on_after_a_restart_with_each_card_and_lie_and_its_own_course() {
    let mut party = Party::short("").with(&["Ada", "Bo"]);
    for (client, stroke) in [(0, SINK), (1, NUDGE), (1, SINK), (0, NUDGE)] {
        party.play(client, stroke);
    }
    let lie = party.golfer(0).ball.lie;
    let mut party = restarted(party, Party::open("").unwrap()).with(&["Ada", "Bo"]);
    assert_eq!([party.card(0), party.card(1)], [[1, 1, 0], [2, 0, 0]]);
    assert_eq!((party.golfer(0).ball.lie, party.state(0).holes), (lie, 3));
    party.play(0, SINK);
    assert_eq!(party.card(0), [1, 2, 0]);
}

#[test]
fn after_a_restart_one_who_has_finished_waits_for_those_who_have_not() {
    let one_hole = || Party::short(r#", "holes": 1"#);
    let mut party = one_hole().with(&["Ada", "Bo"]);
    party.play(0, SINK);
    party.play(1, NUDGE);
    let mut party = restarted(party, one_hole()).with(&["Ada", "Bo"]);
    assert_eq!((party.card(1), party.state(0).next), ([1, 0, 0], None));
    party.play(1, SINK);
    party.until(5, |party| party.state(0).next.is_some());
}

#[test]
fn a_player_who_comes_back_while_their_old_seat_is_kept_has_their_card() {
    let mut party = Party::short("").with(&["Ada", "Bo"]);
    party.play(0, SINK);
    party.rehearsal.disconnect(0);
    party.rehearsal.run(90);
    let again = party.rehearsal.come_back(0, "Ada");
    party.rehearsal.run(10);
    assert_eq!(
        (party.card(again), party.golfer(again).ball.hole),
        ([1, 0, 0], 1)
    );
}

#[test]
fn a_bot_keeps_its_card_over_a_restart_so_that_nobody_waits_for_it_to_catch_up() {
    let with_bot = || Party::short(r#", "bots": 1, "together": true"#);
    let furthest = |party: &mut Party| {
        let golfers = party.rehearsal.seat(0).world().unwrap().all::<Golfer>();
        golfers.map(|(_, golfer)| golfer.ball.hole).max().unwrap()
    };
    let mut party = with_bot().with(&["Ada"]);
    party.until(1500, |party| furthest(party) == 2);
    assert_eq!(
        furthest(&mut restarted(party, with_bot()).with(&["Ada"])),
        2
    );
}

#[test]
fn leaving_takes_no_stroke_back_and_the_card_waits_for_its_owner() {
    let mut party = Party::short("").with(&["Ada", "Bo"]);
    assert_eq!(party.hit(0, true, SINK), None);
    party.rehearsal.seat(0).leave();
    party.join("Cy");
    let again = party.rehearsal.come_back(0, "Ada");
    party.rehearsal.run(10);
    assert_eq!([party.card(2), party.card(again)], [[0; 3], [1, 0, 0]]);
    assert_eq!(party.golfer(again).ball.hole, 1);
}

#[test]
fn each_players_best_round_is_kept_for_each_length() {
    let one_hole = || Party::short(r#", "holes": 1"#);
    let mut party = one_hole().with(&["Ada"]);
    for (nudges, expected) in [(1, "Ada 2"), (0, "Ada 1"), (2, "Ada 1")] {
        (0..nudges).for_each(|_| party.play(0, NUDGE));
        party.play(0, SINK);
        assert_eq!(best(&mut party, 0), [expected]);
        party.rehearsal.run(INTERVAL);
    }
    let mut party = restarted(party, one_hole()).with(&["Ada"]);
    assert_eq!(best(&mut party, 0), ["Ada 1"]);
    let mut party = restarted(party, Party::short("")).with(&["Ada"]);
    assert!(best(&mut party, 0).is_empty());
}

#[test]
fn a_damaged_or_empty_book_is_kept_aside_and_play_goes_on() {
    for damaged in [&b""[..], b"{\"version\": 1, \"cards\": [{"] {
        let mut party = Party::short("");
        party.rehearsal.saves.put("golf", KEY, damaged.to_vec());
        party.join("Ada");
        party.play(0, SINK);
        let mut party = restarted(party, Party::short("")).with(&["Ada"]);
        assert_eq!(party.card(0), [1, 0, 0]);
        let copy = format!("{KEY}.damaged-{:08x}", fingerprint(damaged));
        let kept = party.rehearsal.saves.get("golf", &copy);
        assert_eq!(kept, Some(damaged));
    }
}

#[test]
fn a_later_versions_book_is_left_alone_and_the_players_are_told() {
    let (mut party, later) = (Party::short(""), b"{\"version\": 2}");
    party.rehearsal.saves.put("golf", KEY, later.to_vec());
    party.join("Ada");
    party.play(0, SINK);
    assert!(party.draw(0).hud.status.ends_with("Not being saved"));
    assert_eq!(party.rehearsal.saves.get("golf", KEY).unwrap(), later);
}
