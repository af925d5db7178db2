//! A fight whose room changes servers.

use super::bout::Bout;
use super::party::{fighters, open, party, round};
use crate::Arena;
use crate::fighter::Fighter;
use parlor_play::{Answer, Game, Guest, Random, Rehearsal, Table};
use parlor_protocol::{Name, PlayerKey, SeatId, TICK_RATE, Tick};

const DUEL: &str = r#"{"bots": 0}"#;

/// The same room on its next server, with nobody in it yet.
fn moved(mut first: Rehearsal, options: &str) -> Rehearsal {
    first.room.suspend();
    first.run(1);
    let mut next = open(1, options).unwrap();
    next.saves = first.saves;
    next
}

fn until(rehearsal: &mut Rehearsal, mut done: impl FnMut(&mut Rehearsal) -> bool) {
    let happened = (0..600 * TICK_RATE).any(|_| {
        rehearsal.run(1);
        done(rehearsal)
    });
    assert!(happened);
}

/// Two clients' bots, in their second round, until this holds for the first client's fighter.
fn duel_until(done: impl Fn(&Fighter) -> bool) -> Rehearsal {
    let mut rehearsal = open(1, DUEL).unwrap();
    (0..2).for_each(|_| _ = rehearsal.join("", true));
    rehearsal.run(5);
    until(&mut rehearsal, |it| {
        round(it).played > 0 && !round(it).is_decided() && done(&fighters(it)[0].1)
    });
    rehearsal
}

fn tally(rehearsal: &mut Rehearsal) -> Vec<(u32, u8)> {
    let all = fighters(rehearsal).into_iter();
    all.map(|(_, it)| (it.points, it.hearts)).collect()
}

#[test]
fn points_and_hearts_go_on_and_nobody_wins_or_heals_by_being_back_first() {
    let mut first = duel_until(|fighter| fighter.hearts == 2);
    let (before, played) = (tally(&mut first), round(&mut first).played);
    let mut next = moved(first, DUEL);
    for _ in 0..2 {
        next.join("", false);
        next.run(4 * TICK_RATE);
    }
    assert_eq!(
        (tally(&mut next), round(&mut next).played),
        (before, played)
    );
}

#[test]
fn a_rival_is_waited_for_5_seconds_and_keeps_their_points_if_they_are_later() {
    let mut first = duel_until(|fighter| fighter.hearts == 2);
    let before = tally(&mut first);
    let mut next = moved(first, DUEL);
    next.join("", false);
    next.run(5 * TICK_RATE - 5);
    assert!(round(&mut next).contested);
    next.run(15);
    assert!(!round(&mut next).contested);
    next.join("", false);
    next.run(10);
    assert_eq!(tally(&mut next), [0, 1].map(|seat| (before[seat].0, 3)));
}

#[test]
fn sudden_death_comes_as_long_after_the_rounds_start_as_ever() {
    let mut first = party(1, DUEL, 2);
    first.run(50 * TICK_RATE);
    let mut next = moved(first, DUEL);
    (0..2).for_each(|_| _ = next.join("", false));
    for (seconds, is_sudden) in [(9, false), (11, true)] {
        until(&mut next, |it| it.now() >= f64::from(seconds));
        let now = Tick(seconds * TICK_RATE);
        assert_eq!(round(&mut next).is_sudden_death(now), is_sudden);
    }
}

#[test]
fn one_who_is_out_serves_the_rest_of_their_time_and_the_bots_keep_their_points() {
    let crowd = r#"{"bots": 5}"#;
    let mut first = party(1, crowd, 1);
    until(&mut first, |it| {
        let standing = tally(it).iter().filter(|it| it.1 > 0).count();
        round(it).played > 0 && tally(it)[0].1 == 0 && standing > 3
    });
    let points = |it: &mut Rehearsal| Vec::from_iter(tally(it).iter().map(|it| it.0));
    let (before, now) = (points(&mut first), first.now() * f64::from(TICK_RATE));
    let left = fighters(&mut first)[0].1.returns.unwrap().0 - now as u32;
    let mut next = moved(first, crowd);
    next.join("", false);
    next.run(5);
    assert_eq!(points(&mut next), before);
    let returns = fighters(&mut next)[0].1.returns.unwrap().0;
    assert!(returns.abs_diff(left) < 5, "{returns} for {left}");
}

#[test]
fn a_round_that_was_decided_is_not_won_twice() {
    let mut first = duel_until(|_| true);
    until(&mut first, |it| round(it).is_decided());
    let (before, played) = (tally(&mut first), round(&mut first).played);
    let mut next = moved(first, DUEL);
    (0..2).for_each(|_| _ = next.join("", false));
    next.run(TICK_RATE);
    assert_eq!(tally(&mut next), [0, 1].map(|seat| (before[seat].0, 3)));
    assert_eq!(round(&mut next).played, played);
}

#[test]
fn a_load_or_a_deletion_that_fails_is_tried_again_after_10_seconds() {
    let mut first = duel_until(|fighter| fighter.points > 0);
    let points = tally(&mut first)[0].0;
    let saves = moved(first, DUEL).saves;
    let mut stored: serde_json::Value =
        serde_json::from_slice(saves.get("arena", "bookmark").unwrap()).unwrap();
    stored["players"].as_array_mut().unwrap().truncate(1);

    let (mut bout, mut ada) = (Bout::new(1, 1), Guest::new(Name::new("Ada")));
    ada.id = Some(PlayerKey([0; 16]).id());
    bout.table.guests.insert(SeatId(0), ada);
    let mut twin = Table::<Arena>::new(Tick(0), super::party::level(1), Random::new(0));
    let failed = || Answer::Failed("the disk is full".to_owned());
    let loaded = Answer::Loaded(Some(stored.to_string().into()));
    for answer in [failed(), loaded, failed(), Answer::Saved] {
        bout.arena.answer(&mut bout.table, twin.load(""), answer);
        bout.run(10 * TICK_RATE);
    }
    assert_eq!(bout.fighter(0).points, points);
    assert_eq!(
        bout.table.load(""),
        twin.load(""),
        "two loads and two deletions"
    );
}
