//! The eighteen holes that are built in.

use crate::ball::Outcome;
use crate::course::{Course, Hole};
use crate::golfer::{Ball, Stroke};
use crate::search::Search;
use crate::surface::Surface;
use crate::trials;
use parlor_play::Random;
use std::collections::BTreeSet;

#[test]
fn the_island_has_eighteen_different_holes_with_water_sand_moving_parts_and_portals() {
    let holes = &Course::island().holes;
    let names = BTreeSet::from_iter(holes.iter().map(|hole| &hole.name));
    let shapes = BTreeSet::from_iter(holes.iter().map(|hole| hole.collider.facets.len()));
    assert_eq!([names.len(), shapes.len()], [18; 2]);
    let count = |has: &dyn Fn(&Hole) -> bool| holes.iter().filter(|hole| has(hole)).count();
    assert!(count(&|hole| !hole.gates.is_empty()) >= 3);
    assert!(count(&|hole| !hole.machines.is_empty()) >= 5);
    for surface in [Surface::Water, Surface::Sand] {
        let has_it = |hole: &Hole| (hole.collider.facets.iter()).any(|it| it.surface == surface);
        assert!(count(&has_it) >= 3, "{surface:?}");
    }
}

#[test]
fn a_bot_that_searches_for_shots_finishes_every_hole_within_par() {
    for hole in &Course::island().holes {
        let (mut random, mut ball) = (Random::new(1), Ball::default());
        ball.lay(0, hole.tee);
        let is_holed = (0..u64::from(hole.par)).any(|stroke| {
            let mut search = Search::new(ball, stroke * 2000, 300);
            while search.try_one(hole, &mut random) {}
            let mut roll = ball.roll(Stroke::new(search.best, search.time));
            let outcome = roll.finish(hole);
            assert!(matches!(outcome, Outcome::Rest | Outcome::Holed));
            ball.lay(0, roll.position);
            outcome == Outcome::Holed
        });
        assert!(is_holed, "{}", hole.name);
    }
}

#[test]
fn none_of_four_thousand_shots_at_up_to_thirty_metres_a_second_passes_through_anything() {
    let tally = trials::shots(0..4000);
    assert_eq!(tally.escapes, 0);
    assert!(tally.outcomes.iter().all(|count| *count > 10), "{tally:?}");
}
