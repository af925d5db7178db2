//! Who eats what, coming back, and those who are away.

use super::bout::Bout;
use crate::blob::{LEAST_MASS, MAX_CELLS, radius};
use crate::lives::{GUARD_TICKS, OUT_TICKS};
use crate::meals::WASTING_MASS;
use glam::Vec2;
use parlor_protocol::{Buttons, TICK_RATE};

#[test]
fn a_pellet_is_worth_one_and_grows_back() {
    let mut bout = Bout::open(1, r#"{"burrs": false}"#);
    bout.enter(None);
    bout.set(0, 900, Vec2::ZERO);
    let sites = Vec::from_iter(bout.table.level.pellets.sites(Vec2::ZERO, radius(900)));
    let there = |bout: &Bout| {
        let pellets = &bout.table.level.pellets;
        sites.iter().filter(|site| pellets.has(**site)).count()
    };
    assert!(there(&bout) > 5);
    bout.run(1);
    assert_eq!(
        (there(&bout), bout.blob(0).mass()),
        (0, 900 + sites.len() as u32)
    );
    bout.set(0, 16, Vec2::X * 1000.0);
    bout.until(60 * TICK_RATE, |bout| there(bout) > sites.len() / 2);
}

#[test]
fn a_blob_is_eaten_only_if_it_is_clearly_smaller_and_mostly_covered() {
    for (mass, distance, left) in [
        (125, 0.0, 0),
        (124, 0.0, 100),
        (400, 63.0, 0),
        (400, 65.0, 100),
    ] {
        let mut bout = Bout::of(&[(mass, Vec2::ZERO), (100, Vec2::X * distance)]);
        bout.run(5);
        assert_eq!(bout.blob(1).mass(), left, "{mass} at {distance}");
        assert_eq!(bout.total_mass(), mass + 100);
    }
}

#[test]
fn in_a_pile_everyone_is_eaten_once() {
    let mut bout = Bout::of(&[20, 400, 100, 400].map(|mass| (mass, Vec2::ZERO)));
    bout.run(1);
    assert_eq!(
        [0, 1, 2, 3].map(|seat| bout.blob(seat).mass()),
        [0, 520, 0, 400]
    );
}

#[test]
fn splitting_on_every_tick_at_the_cap_over_a_rival_conserves_mass_and_eats_it_once() {
    for period in [1, 2] {
        let mut bout = Bout::of(&[(800, Vec2::X * -900.0), (30, Vec2::X * 300.0)]);
        for tick in 0..6 {
            bout.hold(0, Vec2::X * 60.0, Buttons::PRIMARY.when(tick % 2 == 0));
            bout.run(1);
        }
        let mut meals = 0;
        for tick in 0..8 * TICK_RATE - 6 {
            let before = bout.blob(0).mass();
            let aim = Vec2::X * 300.0 - bout.blob(0).centre();
            bout.hold(0, aim, Buttons::PRIMARY.when(tick % period == 0));
            bout.run(1);
            meals += u32::from(bout.blob(0).mass() != before);
            assert_eq!(bout.cells(0).len(), MAX_CELLS);
            let rival = bout.blob(1);
            let uneaten = if rival.guarded { 0 } else { rival.mass() };
            if meals == 0 || rival.mass() == 0 {
                assert_eq!(bout.blob(0).mass() + uneaten, 830);
            }
        }
        assert_eq!((meals, bout.blob(0).mass()), (1, 830));
    }
}

#[test]
fn the_eaten_come_back_small_elsewhere_and_are_safe_for_a_moment() {
    let mut bout = Bout::of(&[(400, Vec2::ZERO), (100, Vec2::ZERO)]);
    let out = bout.until(100, |bout| bout.blob(1).mass() > 0);
    assert_eq!((out, bout.cells(1)), (OUT_TICKS + 2, vec![LEAST_MASS]));
    assert!(bout.blob(1).centre().length() > 500.0);
    bout.set(1, LEAST_MASS, Vec2::ZERO);
    assert_eq!(
        bout.until(100, |bout| bout.blob(1).mass() == 0),
        GUARD_TICKS
    );
}

#[test]
fn someone_who_is_away_is_no_prey_no_danger_and_no_wall() {
    let blobs = [(400, 0.0), (100, 0.0), (30, -150.0)];
    let mut bout = Bout::of(&blobs.map(|(mass, x)| (mass, Vec2::X * x)));
    bout.player(1).away = true;
    bout.run(30);
    bout.set(0, 400, Vec2::Y * 600.0);
    bout.hold(2, Vec2::X * 300.0, Buttons::NONE);
    bout.until(80, |bout| bout.blob(2).centre().x > 150.0);
    assert_eq!([0, 1, 2].map(|seat| bout.blob(seat).mass()), [400, 100, 30]);

    bout.set(0, 400, Vec2::ZERO);
    bout.player(1).away = false;
    assert_eq!(
        bout.until(100, |bout| bout.blob(1).mass() == 0),
        GUARD_TICKS
    );
}

#[test]
fn only_a_giant_wastes_away() {
    let mut bout = Bout::of(&[(WASTING_MASS, Vec2::ZERO), (3000, Vec2::X * 900.0)]);
    bout.run(TICK_RATE);
    assert_eq!([bout.cells(0), bout.cells(1)], [[WASTING_MASS], [2980]]);
}
