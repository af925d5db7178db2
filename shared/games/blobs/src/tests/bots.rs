//! Bots: lively, fallible, and able to play from a client.

use super::bout::Bout;
use super::party::Party;
use crate::blob::{outweighs, radius};
use crate::bot::BlobBot;
use crate::motion::pounce;
use glam::Vec2;
use parlor_play::{Bot, Random};
use parlor_protocol::{Buttons, SeatId, TICK_RATE};

fn with_bot(seed: u64, blobs: &[(u32, Vec2)]) -> Bout {
    let mut bout = Bout::of(blobs);
    bout.bots.insert(SeatId(0), BlobBot::new(Random::new(seed)));
    bout
}

#[test]
fn a_bot_grazes_from_a_client_on_the_pellets_that_it_is_sent() {
    let mut party = Party::open(r#"{"bots": 0}"#).unwrap();
    party.rehearsal.conditions.delay_ms = 60;
    (0..3).for_each(|_| party.join("", true));
    party.rehearsal.run(15 * TICK_RATE);
    // Swimming blindly finds about 20 each.
    let eaten: u32 = (0..3).map(|client| party.blob(client).mass() - 16).sum();
    assert!(eaten > 80, "{eaten}");
}

#[test]
fn most_bots_outrun_a_plain_chase_and_fall_to_a_pounce() {
    let catches = |seed: &u64, pounces: bool| {
        let mut bout = with_bot(*seed, &[(40, Vec2::ZERO), (150, Vec2::X * -130.0)]);
        (0..4 * TICK_RATE).any(|_| {
            let way = bout.blob(0).centre() - bout.blob(1).centre();
            let in_range = way.length() < pounce(75);
            bout.hold(1, way * 2.0, Buttons::PRIMARY.when(pounces && in_range));
            bout.run(1);
            bout.cells(0).is_empty()
        })
    };
    let caught = [false, true].map(|pounces| (0..10).filter(|seed| catches(seed, pounces)).count());
    assert!(caught[0] <= 4 && caught[1] >= 8, "{caught:?}");
}

#[test]
fn a_bot_eats_someone_who_stands_about() {
    for seed in 0..4 {
        let mut bout = with_bot(seed, &[(100, Vec2::ZERO), (30, Vec2::X * 250.0)]);
        bout.until(4 * TICK_RATE, |bout| bout.cells(1).is_empty());
        assert!(outweighs(bout.blob(0).mass(), 100));
    }
}

#[test]
fn a_heavy_bot_swims_round_a_burr() {
    let mut bout = Bout::open(1, "");
    bout.bare = true;
    [Some(1), None].into_iter().for_each(|bot| bout.enter(bot));
    let burr = bout.table.level.burrs().nth(5).unwrap();
    let reach = Vec2::X * (radius(200) + 100.0);
    bout.run(3 * TICK_RATE);
    bout.set(0, 200, burr - reach);
    bout.set(1, 120, burr + reach);
    bout.until(12 * TICK_RATE, |bout| bout.cells(1).is_empty());
    assert_eq!(bout.cells(0), [320]);
}

#[test]
fn in_a_minute_of_bots_many_are_eaten_and_none_is_idle() {
    let mut bout = Bout::open(2, "");
    (0..30).for_each(|seed| bout.enter(Some(seed)));
    let (mut eaten, mut splits, mut travelled) = (0, 0, [0.0; 30]);
    for _ in 0..60 {
        let before = bout.table.players.clone();
        bout.run(TICK_RATE);
        for (seat, was) in before {
            let (was, is) = (was.body, bout.blob(seat.0));
            eaten += u32::from(was.mass() > 0 && is.mass() == 0);
            splits += u32::from(was.living().count() == 1 && is.living().count() == 2);
            travelled[usize::from(seat.0)] += was.centre().distance(is.centre()).min(150.0);
        }
    }
    assert!((4..40).contains(&eaten) && splits >= 3, "{eaten} {splits}");
    assert!(
        travelled.iter().all(|units| *units > 3000.0),
        "{travelled:?}"
    );
}
