//! Swimming, splitting, merging, ejecting and bursting.

use super::bout::Bout;
use crate::blob::{LEAST_MASS, MAX_CELLS, radius};
use crate::crumbs::{CRUMB_MASS, MAX_CRUMBS};
use crate::lives::GUARD_TICKS;
use crate::motion::{BURST_MASS, EJECT_TICKS, merge_ticks, pounce};
use glam::Vec2;
use parlor_play::Random;
use parlor_protocol::{Buttons, Intent, SeatId, TICK_RATE};

const EAST: Vec2 = Vec2::new(400.0, 0.0);

#[test]
fn speed_is_260_over_mass_to_the_0_22_however_far_away_the_aim_is() {
    for (mass, speed) in [(16, 141.3), (100, 94.4), (1000, 56.9)] {
        for aim in [EAST, Vec2::new(-3e4, 4e4)] {
            let mut bout = Bout::of(&[(mass, Vec2::ZERO)]);
            bout.hold(0, aim, Buttons::NONE);
            bout.run(TICK_RATE);
            let error = bout.blob(0).centre() - aim.normalize() * speed;
            // A step is rounded to an eighth of a unit.
            assert!(error.length() < 2.7, "{error} at {mass}");
        }
    }
}

#[test]
fn nothing_but_the_aim_moves_a_blob_even_in_pieces() {
    let mut bout = Bout::of(&[(300, Vec2::ZERO)]);
    bout.hold(0, Vec2::ZERO, Buttons::PRIMARY);
    bout.run(2 * TICK_RATE);
    bout.player(0).body.cells[1].mass = 20;
    bout.run(TICK_RATE);
    let start = bout.blob(0).centre();
    let intent = Intent {
        walk: Vec2::X,
        head_shift: Vec2::Y * 0.1,
        yaw: 1.0,
        ..Intent::default()
    };
    bout.intents.insert(SeatId(0), intent);
    bout.run(2 * TICK_RATE);
    assert_eq!(bout.cells(0).len(), 2);
    assert!(bout.blob(0).centre().distance(start) < 1.0);
}

#[test]
fn walls_hold_a_blob_and_a_corner_hides_nobody() {
    let corner = Vec2::splat(1536.0);
    let mut bout = Bout::of(&[(900, corner - 300.0), (16, corner - 20.0)]);
    (0..2).for_each(|seat| bout.hold(seat, Vec2::splat(300.0), Buttons::NONE));
    bout.until(300, |bout| bout.cells(1).is_empty());
    bout.run(30);
    let gap = corner - bout.blob(0).centre();
    assert!(
        gap.abs_diff_eq(Vec2::splat(radius(916) / 2.0), 0.2),
        "{gap}"
    );
}

#[test]
fn a_split_halves_a_cell_once_a_press_and_throws_one_half_at_the_aim() {
    let mut bout = Bout::of(&[(101, Vec2::ZERO), (31, Vec2::Y * 500.0)]);
    (0..2).for_each(|seat| bout.hold(seat, EAST, Buttons::PRIMARY));
    bout.run(TICK_RATE);
    assert_eq!([bout.cells(0), bout.cells(1)], [vec![51, 50], vec![31]]);
    let [rest, thrown, ..] = bout.blob(0).cells;
    let error = thrown.offset - rest.offset - Vec2::X * pounce(50);
    assert!(error.length() < 5.0, "{error}");
    assert!((rest.offset * 51.0 + thrown.offset * 50.0).length() < 0.1 * 101.0);
}

#[test]
fn halves_keep_apart_for_a_while_and_then_merge_even_on_the_move() {
    for aim in [Vec2::ZERO, Vec2::new(200.0, 20.0)] {
        let mut bout = Bout::of(&[(200, Vec2::X * -1200.0)]);
        bout.hold(0, aim, Buttons::PRIMARY);
        bout.run(u32::from(merge_ticks(100)) - 1);
        let [first, second, ..] = bout.blob(0).cells;
        assert!(first.offset.distance(second.offset) > 1.6 * radius(100));
        bout.until(4 * TICK_RATE, |bout| bout.cells(0) == [200]);
    }
}

#[test]
fn ejected_mass_flies_at_the_aim_and_feeds_whoever_is_there() {
    let mut bout = Bout::of(&[(50, Vec2::ZERO), (45, Vec2::X * 215.0)]);
    bout.hold(0, Vec2::X, Buttons::SECONDARY);
    bout.run(u32::from(EJECT_TICKS) + 1);
    assert_eq!(bout.cells(0), [50 - 2 * CRUMB_MASS]);
    bout.until(60, |bout| {
        assert_eq!(bout.total_mass(), 95);
        bout.cells(1) == [77]
    });
    bout.run(30);
    assert_eq!(bout.cells(0), [18]);
}

#[test]
fn crumbs_are_capped_without_losing_mass() {
    let mut bout = Bout::of(&[0.0, 1.0, 2.0, 3.0].map(|row| (1000, Vec2::Y * row * 400.0)));
    (0..4).for_each(|seat| bout.hold(seat, Vec2::X * 0.6, Buttons::SECONDARY));
    bout.until(600, |bout| bout.cells(0) == [LEAST_MASS]);
    assert_eq!(bout.game.crumbs.lying.len(), MAX_CRUMBS);
    assert_eq!(bout.total_mass(), 4000);
}

#[test]
fn a_burr_bursts_a_heavy_cell_and_lets_a_light_one_hide() {
    for (mass, pieces) in [(BURST_MASS - 1, 1), (BURST_MASS, 6), (900, MAX_CELLS)] {
        let mut bout = Bout::open(1, "");
        bout.bare = true;
        bout.enter(None);
        bout.run(GUARD_TICKS);
        let burr = bout.table.level.burrs().next().unwrap();
        bout.set(0, mass, burr);
        bout.run(10);
        assert_eq!((bout.cells(0).len(), bout.total_mass()), (pieces, mass));
    }
}

#[test]
fn any_mashing_of_buttons_conserves_mass_and_keeps_every_cell_on_the_field() {
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let mut bout = Bout::of(&[(700, Vec2::splat(1300.0)), (250, Vec2::splat(1000.0))]);
        let mut total = 950;
        for _ in 0..600 {
            for seat in (0..2).filter(|_| random.chance(0.3)).collect::<Vec<_>>() {
                let aim = Vec2::new(random.between(-300.0, 400.0), random.between(-300.0, 400.0));
                let split = Buttons::PRIMARY.when(random.chance(0.05));
                let buttons = split.with(Buttons::SECONDARY.when(random.chance(0.1)));
                bout.hold(seat, aim, buttons);
            }
            let out = [0, 1].map(|seat| bout.cells(seat).is_empty());
            bout.run(1);
            for (seat, was_out) in (0..).zip(out) {
                total += LEAST_MASS * u32::from(was_out && !bout.cells(seat).is_empty());
                let blob = bout.blob(seat);
                for (_, cell) in blob.living() {
                    assert!(cell.mass >= LEAST_MASS);
                    assert!(bout.table.level.holds(blob.centre() + cell.offset));
                }
            }
            assert_eq!(bout.total_mass(), total);
        }
    }
}
