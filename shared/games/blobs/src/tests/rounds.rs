//! Options, rounds, the field's size and the leaderboard.

use super::bout::Bout;
use super::party::Party;
use crate::blob::LEAST_MASS;
use crate::round::PAUSE_TICKS;
use glam::Vec2;
use parlor_protocol::{Buttons, SeatId, TICK_RATE};

#[test]
fn wrong_options_are_refused_with_the_reason() {
    let cases = [
        (r#"{"bots": 200}"#, "at most 199 bots"),
        (r#"{"seconds": 9}"#, "from 10 to 3600 seconds"),
        (r#"{"mass": 15}"#, "a mass from 16 to 1000"),
        (r#"{"minutes": 1}"#, "unknown field `minutes`"),
        (r#"{"burrs": 1}"#, "expected a boolean"),
        ("{", "the blob arena's options are wrong"),
    ];
    for (options, reason) in cases {
        let error = Party::open(options).err().unwrap();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn the_heaviest_who_is_there_wins_and_then_everyone_starts_again() {
    let blobs = [(900, 0.0), (300, 500.0), (100, 1000.0)];
    let mut bout = Bout::of(&blobs.map(|(mass, x)| (mass, Vec2::X * x)));
    bout.player(0).away = true;
    bout.game.round.ends = bout.table.tick.after(20);
    assert_eq!(bout.until(30, |bout| bout.game.round.over), 20);
    assert_eq!(bout.game.round.winner, Some(SeatId(1)));
    assert_eq!([0, 1, 2].map(|seat| bout.blob(seat).rank), [3, 1, 2]);

    bout.set(2, 100, Vec2::X * 500.0);
    bout.run(PAUSE_TICKS - 2);
    assert_eq!(bout.cells(2), [100]);
    bout.hold(2, Vec2::ZERO, Buttons::SECONDARY);
    bout.run(2);
    assert_eq!((bout.game.round.number, bout.game.round.over), (2, false));
    assert_eq!(bout.total_mass(), 3 * LEAST_MASS);
}

#[test]
fn a_round_that_everyone_is_away_from_has_no_winner() {
    let mut bout = Bout::of(&[(100, Vec2::ZERO)]);
    bout.player(0).away = true;
    bout.game.round.ends = bout.table.tick;
    bout.run(1);
    assert_eq!((bout.game.round.over, bout.game.round.winner), (true, None));
}

#[test]
fn the_field_widens_as_a_crowd_comes_and_narrows_only_between_rounds() {
    let mut bout = Bout::open(1, r#"{"seconds": 10}"#);
    assert_eq!(bout.table.level.half(), 1536.0);
    (0..37).for_each(|_| bout.enter(None));
    bout.table.players.retain(|seat, _| seat.0 == 0);
    bout.run(10 * TICK_RATE);
    assert_eq!(bout.table.level.half(), 2048.0);
    bout.run(PAUSE_TICKS);
    assert_eq!(bout.table.level.half(), 1536.0);
}

#[test]
fn each_person_takes_the_place_of_a_bot() {
    let mut party = Party::of(r#"{"bots": 3}"#, &["Ada", "Ben"]);
    let members = party.rehearsal.seat(0).members().values();
    assert_eq!(members.filter(|member| member.bot).count(), 2);
}

#[test]
fn the_clock_runs_down_and_the_winner_is_told_in_their_own_words() {
    let mut party = Party::of(r#"{"bots": 0, "seconds": 10}"#, &["Ada", "Ben"]);
    assert_eq!(party.draw(0).hud.status, "Round 1 · 0:10");
    let inward = -party.shown(1);
    party.hold(1, inward, Buttons::NONE);
    party.until(400, |party| party.round().over);
    let banners = [0, 1].map(|client| party.draw(client).hud.banner.clone().unwrap().text);
    assert_eq!(banners, ["Ben wins the round", "You win the round!"]);
    assert_eq!(party.draw(0).hud.status, "Place 2 of 2 · next round in 8");
    party.until(400, |party| !party.round().over);
    assert_eq!(party.draw(1).hud.banner, None);
}
