//! Turns, penalties, formats and what the room refuses.

use super::party::{ASTRAY, NUDGE, Party, SINK, SPLASH};
use crate::ball::STEP_RATE;
use crate::golfer::{Command, Stance, Stroke};
use crate::round::{INTERVAL, Mode, SHOT_CLOCK};
use glam::Vec2;
use parlor_play::{Controls, Walk};
use parlor_protocol::{Buttons, Tick, decode, encode};

fn up<const COUNT: usize>(party: &mut Party) -> [bool; COUNT] {
    party.rehearsal.run(2);
    std::array::from_fn(|client| party.golfer(client).up)
}

#[test]
fn players_take_turns_and_the_one_with_the_fewest_holes_plays_on() {
    let mut party = Party::short("").with(&["Ada", "Bo"]);
    assert_eq!(up(&mut party), [true, false]);
    assert_eq!(party.hit(1, true, SINK).unwrap(), "It is not your turn.");
    party.play(0, NUDGE);
    assert_eq!(up(&mut party), [false, true]);
    party.play(1, SINK);
    for stroke in [NUDGE, SINK] {
        assert_eq!(up(&mut party), [true, false]);
        party.play(0, stroke);
    }
    assert_eq!(up(&mut party), [false, true]);
    assert_eq!([party.card(0), party.card(1)], [[3, 0, 0], [1, 0, 0]]);
}

#[test]
fn a_late_player_plays_on_until_they_have_caught_up() {
    let mut party = Party::short("").with(&["Ada"]);
    (0..2).for_each(|_| party.play(0, SINK));
    party.join("Bo");
    party.play(0, NUDGE);
    for _ in 0..2 {
        assert_eq!(up(&mut party), [false, true]);
        party.play(1, SINK);
    }
    assert_eq!(up(&mut party), [true, false]);
}

#[test]
fn a_player_who_is_cut_off_for_ninety_seconds_is_skipped_and_comes_back_to_their_card() {
    let mut party = Party::short("").with(&["Ada", "Bo"]);
    party.play(0, NUDGE);
    party.play(1, NUDGE);
    let (seat, ball) = (party.id(0), party.golfer(0).ball);
    party.rehearsal.disconnect(0);
    party.until(120, |party| party.golfer(1).up);
    (0..2).for_each(|_| party.play(1, SINK));
    party.rehearsal.run(90 * 30);
    party.rehearsal.reconnect(0);
    party.rehearsal.run(20);
    assert_eq!((party.id(0), party.golfer(0).ball), (seat, ball));
    party.play(1, NUDGE);
    (0..2).for_each(|_| party.play(0, SINK));
    assert_eq!(party.card(0), [2, 1, 0]);
}

#[test]
fn a_player_who_keeps_the_others_waiting_is_passed_over_until_they_stir() {
    let mut party = Party::short("").with(&["Ada", "Bo"]);
    party.rehearsal.run(SHOT_CLOCK);
    party.play(1, SINK);
    assert_eq!(up(&mut party), [false, true]);
    party.rehearsal.seat(0).hold(Controls {
        buttons: Buttons::SECONDARY,
        ..Controls::default()
    });
    party.play(1, NUDGE);
    assert_eq!(up(&mut party), [true, false]);
}

#[test]
fn out_of_bounds_and_water_put_the_ball_back_with_a_penalty() {
    let mut party = Party::short("").with(&["Ada"]);
    party.play(0, NUDGE);
    let lie = party.golfer(0).ball.lie;
    for (stroke, score, news) in [(ASTRAY, 3, "Out of bounds"), (SPLASH, 5, "In the water")] {
        party.play(0, stroke);
        assert_eq!((party.card(0)[0], party.golfer(0).ball.lie), (score, lie));
        party.rehearsal.run(10);
        let told = party.draw(0).hud.feed.last().unwrap();
        assert_eq!(told.text, format!("Ada: {news}, +1"));
    }
}

#[test]
fn at_the_stroke_limit_the_ball_is_picked_up_for_one_more() {
    let mut party = Party::short(r#", "limit": 4"#).with(&["Ada"]);
    let holes = [
        [NUDGE; 4],
        [NUDGE, NUDGE, NUDGE, ASTRAY],
        [NUDGE, NUDGE, NUDGE, SINK],
    ];
    (holes.as_flattened().iter()).for_each(|stroke| party.play(0, *stroke));
    assert_eq!(party.card(0), [5, 5, 4]);
}

#[test]
fn a_round_ends_with_its_winner_and_one_card_for_all_and_another_begins() {
    let mut party = Party::short(r#", "holes": 2"#).with(&["Ada", "Bo"]);
    for (client, stroke) in [(0, SINK), (1, NUDGE), (1, SINK), (0, SINK), (1, SINK)] {
        party.play(client, stroke);
    }
    assert!(party.draw(0).hud.paper.is_none());
    party.rehearsal.run(120);
    for client in 0..2 {
        let hud = &party.draw(client).hud;
        assert_eq!(hud.banner.as_ref().unwrap().text, "Ada wins with 2");
        let rows = hud.paper.iter().flat_map(|paper| &paper.rows);
        let rows = rows.map(|row| Vec::from_iter(row.cells.iter().map(|cell| cell.text.as_str())));
        let expected = ["1 2 All", "2 2 4", "1 1 2", "2 1 3"];
        assert_eq!(Vec::from_iter(rows.map(|row| row.join(" "))), expected);
    }
    party.rehearsal.run(INTERVAL);
    assert_eq!([party.card(0), party.card(1)], [[0; 3]; 2]);
    assert_eq!(up(&mut party), [true, false]);
}

#[test]
fn eight_play_all_at_once_and_a_ninth_watches() {
    let mut party = Party::short(r#", "together": true"#).with(&[""; 9]);
    assert!(party.rehearsal.seat(8).is_watching());
    (0..8).for_each(|client| assert_eq!(party.hit(client, true, SINK), None));
    party.rehearsal.run(60);
    assert_eq!(up(&mut party), [true; 8]);
    assert!((0..8).all(|client| party.golfer(client).ball.hole == 1));
    assert_eq!(party.draw(8).hud.scores.len(), 8);
}

#[test]
fn a_player_who_waits_can_practise_and_it_does_not_count() {
    let mut party = Party::short("").with(&["Ada", "Bo"]);
    let before = party.golfer(1);
    assert_eq!(party.hit(1, false, NUDGE), None);
    party.rehearsal.run(60);
    let after = party.golfer(1);
    assert_ne!(after.spare.lie, before.spare.lie);
    assert_eq!((after.ball, after.scores), (before.ball, before.scores));
}

#[test]
fn in_practice_a_holed_ball_goes_on_to_the_next_tee_and_a_walker_can_take_any_other() {
    let mut party = Party::short(r#", "practice": true"#).with(&["Ada"]);
    for next in [1, 2, 0] {
        assert_eq!(party.hit(0, false, SINK), None);
        party.until(90, |party| party.golfer(0).spare.hole == next);
    }
    let last = party.golfer(0).rig.origin;
    party.ask(0, Command::Approach(Stance::Behind));
    party.until(300, |party| {
        party.walk_towards(0, last);
        party.golfer(0).spare.hole == 2
    });
    assert_eq!(party.card(0), [0; 3]);
}

#[test]
fn the_room_refuses_a_stroke_that_no_player_could_have_made() {
    let mut party = Party::short("").with(&["Ada"]);
    party.rehearsal.run(120);
    let strike = |count, stroke| Command::Strike {
        counted: true,
        count,
        stroke,
    };
    let walk = Walk::Ahead(Vec2::Y);
    party.rehearsal.seat(0).hold(Controls {
        walk,
        ..Controls::default()
    });
    party.rehearsal.run(20);
    party.rehearsal.seat(0).hold(Controls::default());
    party.rehearsal.run(10);
    let far = party.ask(0, strike(0, Stroke::new(SINK, party.time())));
    assert_eq!(far.unwrap(), "You are too far from your ball.");

    party.ask(0, Command::Approach(Stance::Behind));
    let (now, second) = (party.time(), u64::from(STEP_RATE));
    let hardest = encode(&(i32::MAX, i32::MIN, Tick((now / 8) as u32), 0u8));
    let sideways = Stance::Beside {
        left_handed: false,
        facing: f32::NAN,
    };
    for (command, reason) in [
        (strike(0, decode(&hardest).unwrap()), "hits that hard"),
        (strike(0, Stroke::new(SINK, now - 3 * second)), "too long"),
        (strike(0, Stroke::new(SINK, now + 9 * second)), "too long"),
        (strike(7, Stroke::new(SINK, now)), "not come to rest"),
        (Command::Approach(sideways), "no direction"),
    ] {
        let refusal = party.ask(0, command).unwrap();
        assert!(refusal.contains(reason), "{refusal}");
    }
    assert_eq!(party.card(0), [0; 3]);
    assert_eq!(party.hit(0, true, SINK), None);
    assert!(party.hit(0, true, SINK).is_some());
}

#[test]
fn before_the_first_stroke_the_signs_change_the_length_the_mode_and_the_course() {
    let mut party = Party::open("").unwrap().with(&["Ada"]);
    let level = crate::level::Level::new(&Default::default()).unwrap();
    let mut stand_on = |right: f32| {
        let (sign, before) = (level.forecourt(right, 2.6), party.state(0));
        party.until(300, |party| {
            party.walk_towards(0, sign);
            assert_eq!(party.state(0).next, None);
            party.state(0).holes > 0 && party.state(0) != before
        });
        party.rehearsal.seat(0).hold(Controls::default());
        party.rehearsal.run(10);
        party.state(0)
    };
    assert_eq!(stand_on(-1.8).holes, 9);
    assert_eq!(stand_on(0.0).mode(), Mode::Together);
    assert_eq!(stand_on(1.8).holes, 3);
    party.play(0, SINK);
    assert!(!party.state(0).fresh);
}

#[test]
fn options_that_are_out_of_range_or_unknown_are_named() {
    for (options, cause) in [
        (r#""holes": 19"#, "holes must be from 1 to 18"),
        (r#""limit": 0"#, "limit must be from 4 to 20"),
        (r#""bots": 8"#, "bots must be from 0 to 7"),
        (r#""wind": 1"#, "wind"),
    ] {
        let refusal = Party::open(options).err().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn those_who_wait_at_one_tee_are_shown_side_by_side() {
    let mut party = Party::short("").with(&["Ada", "Bo", "Cy", "Di"]);
    for client in 0..4 {
        assert_eq!(party.ask(client, Command::Approach(Stance::Behind)), None);
    }
    party.rehearsal.run(30);
    let tee = party.golfer(0).rig.origin;
    let people = party.draw(3).people.iter();
    let away = people.map(|person| (person.floor.minus(tee).with_y(0.0).length() * 10.0).round());
    assert_eq!(Vec::from_iter(away), [0.0, 15.0, 22.0]);
}
