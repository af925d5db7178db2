//! Hearts, being out, winning, and warm-up.

use super::bout::{Bout, EAST};
use super::party::{draw, open, party, round};
use glam::{Vec2, Vec3};
use parlor_protocol::TICK_RATE;
use parlor_scene::Scene;

fn points<const N: usize>(bout: &Bout) -> [u32; N] {
    std::array::from_fn(|seat| bout.fighter(seat as u16).points)
}

#[test]
fn each_hit_takes_one_of_three_hearts_and_gives_a_second_of_grace() {
    // Nine shooters in turn keep a bolt arriving in every tick.
    let mut bout = Bout::lined_up(&[0.0; 10]);
    bout.stand(9, Vec2::X * 1.5, EAST);
    assert_eq!(bout.fighter(9).hearts, 3);
    let mut hits = Vec::new();
    for tick in 0..90 {
        let before = bout.fighter(9).hearts;
        bout.fire(tick % 9);
        hits.extend((bout.fighter(9).hearts < before).then(|| (tick, bout.fighter(9).hearts)));
    }
    assert_eq!(hits, [(0, 2), (30, 1), (60, 0)]);
}

#[test]
fn two_bolts_in_one_tick_take_one_heart() {
    let mut bout = Bout::lined_up(&[0.0, 0.0, 3.0]);
    bout.hold_trigger(0, Vec3::Y);
    bout.hold_trigger(1, Vec3::Y);
    bout.run(8);
    assert_eq!(bout.fighter(2).hearts, 2);
}

#[test]
fn at_no_hearts_a_player_is_out_for_ten_seconds_and_comes_back_whole() {
    let mut bout = Bout::lined_up(&[0.0, 3.0, -9.0]);
    bout.knock_out(0, 1);
    let out = bout.ticks_until(|bout| bout.fighter(1).is_standing());
    assert_eq!((out, bout.fighter(1).hearts), (10 * TICK_RATE, 3));
    assert!(!bout.fighter(1).can_be_hit());
    assert!(bout.position(1).distance(bout.position(0)) > 8.0);
    assert_eq!(points(&bout), [0; 3]);
}

#[test]
fn someone_who_is_out_neither_fires_nor_stops_a_bolt() {
    let mut bout = Bout::lined_up(&[0.0, 3.0, -9.0]);
    bout.knock_out(0, 1);
    bout.stand(2, Vec2::new(6.0, 5.0), EAST);
    bout.hold_trigger(1, Vec3::Y);
    bout.run(40);
    assert_eq!(bout.fighter(2).hearts, 3);
    bout.fire(0);
    bout.run(10);
    assert_eq!(bout.fighter(2).hearts, 2);
}

#[test]
fn the_last_one_standing_gets_one_point_and_four_seconds_later_all_start_again() {
    let mut bout = Bout::lined_up(&[0.0, 3.0, 6.0]);
    bout.knock_out(0, 1);
    bout.run(9 * TICK_RATE);
    bout.player(2).body.hearts = 1;
    bout.knock_out(2, 0);
    assert_eq!(points(&bout), [0, 0, 1]);
    let pause = bout.ticks_until(|bout| bout.fighter(1).is_standing());
    assert_eq!(pause, 4 * TICK_RATE);
    assert_eq!([0, 1, 2].map(|seat| bout.fighter(seat).hearts), [3; 3]);
    bout.run(TICK_RATE);
    assert_eq!(points(&bout), [0, 0, 1]);
}

#[test]
fn someone_who_has_come_back_in_the_first_minute_can_still_win() {
    let mut bout = Bout::lined_up(&[0.0, 3.0, 6.0]);
    bout.knock_out(0, 1);
    bout.run(50 * TICK_RATE);
    bout.knock_out(1, 0);
    assert!(!bout.arena.round.is_decided());
    bout.knock_out(1, 2);
    assert_eq!(points(&bout), [0, 1, 0]);
}

#[test]
fn after_a_minute_those_who_fall_or_join_fight_on_but_cannot_win() {
    let mut bout = Bout::lined_up(&[0.0, 3.0, 6.0]);
    bout.run(60 * TICK_RATE);
    bout.knock_out(0, 1);
    bout.enter(3);
    let out = bout.ticks_until(|bout| bout.fighter(1).is_standing());
    assert_eq!(out, 10 * TICK_RATE);
    bout.knock_out(1, 0);
    assert_eq!(points(&bout), [0, 0, 1, 0]);
    bout.run(5 * TICK_RATE);
    assert!((0..4).all(|seat| bout.fighter(seat).is_contender()));
}

#[test]
fn a_long_warm_up_does_not_start_a_round_in_sudden_death() {
    let mut bout = Bout::lined_up(&[0.0]);
    bout.run(70 * TICK_RATE);
    bout.enter(1);
    bout.run(TICK_RATE);
    assert!(bout.fighter(1).is_contender() && !bout.arena.round.is_decided());
}

#[test]
fn the_last_two_falling_together_is_a_draw() {
    let mut bout = Bout::lined_up(&[0.0, 0.0]);
    bout.stand(1, Vec2::X * 5.0, -EAST);
    for seat in 0..2 {
        bout.player(seat).body.hearts = 1;
        bout.hold_trigger(seat, Vec3::Y);
    }
    bout.ticks_until(|bout| bout.arena.round.is_decided());
    assert_eq!(points(&bout), [0, 0]);
}

#[test]
fn alone_it_is_warm_up_which_scores_nothing_and_costs_nothing() {
    let mut bout = Bout::lined_up(&[0.0]);
    bout.fix_portals([(3, 0.0), (1, 0.0)]);
    bout.hold_trigger(0, Vec3::Y);
    bout.ticks_until(|bout| !bout.fighter(0).is_standing());
    bout.intents.clear();
    bout.run(TICK_RATE);
    assert!(!bout.arena.round.contested);

    bout.enter(1);
    bout.run(TICK_RATE);
    assert!(bout.arena.round.contested);
    assert_eq!((bout.fighter(0).hearts, points(&bout)), (3, [0, 0]));
}

#[test]
fn a_rival_who_leaves_or_is_away_gives_no_point() {
    let mut bout = Bout::lined_up(&[0.0, 3.0]);
    bout.player(1).away = true;
    bout.fire(0);
    bout.run(10);
    assert_eq!((bout.fighter(1).hearts, points(&bout)), (3, [0, 0]));
    bout.player(1).away = false;
    bout.run(1);
    bout.leave(1);
    bout.run(10);
    assert_eq!((bout.arena.round.contested, points(&bout)), (false, [0]));
}

#[test]
fn the_banner_shows_for_four_seconds_and_never_to_someone_who_joins_after_the_win() {
    let mut rehearsal = open(2, r#"{"bots": 1}"#).unwrap();
    rehearsal.join("", true);
    rehearsal.run(5);
    let decided = (0..180 * TICK_RATE).any(|_| {
        rehearsal.run(1);
        round(&mut rehearsal).is_decided()
    });
    assert!(decided);
    let latecomer = rehearsal.join("", false);
    rehearsal.run(2);
    let (mut scenes, mut shown) = ([Scene::default(), Scene::default()], [0, 0]);
    for _ in 0..6 * TICK_RATE {
        for client in [0, latecomer] {
            draw(&mut rehearsal, client, &mut scenes[client]);
            shown[client] += u32::from(scenes[client].hud.banner.is_some());
        }
        rehearsal.run(1);
    }
    assert!(shown[0].abs_diff(4 * TICK_RATE) <= 2, "{shown:?}");
    assert_eq!(shown[latecomer], 0);
}

#[test]
fn the_hud_tells_warm_up_from_a_round() {
    for (people, status) in [(1, "Warm-up"), (2, "Round 1")] {
        let (mut rehearsal, mut scene) = (party(0, r#"{"bots": 0}"#, people), Scene::default());
        rehearsal.run(5);
        draw(&mut rehearsal, 0, &mut scene);
        assert!(scene.hud.status.starts_with(status), "{}", scene.hud.status);
        assert_eq!(scene.hud.scores.len(), people);
        assert_eq!(scene.hud.lives.unwrap().left, 3);
    }
}
