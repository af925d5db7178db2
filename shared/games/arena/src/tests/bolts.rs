//! Firing, flying and landing.

use super::bout::{Bout, EAST};
use super::party::{aiming, draw, party};
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_protocol::{SeatId, TICK_RATE};
use parlor_scene::Scene;
use parlor_space::Place;

fn first_bolt(bout: &Bout) -> Vec3 {
    bout.bolts()[0].place.minus(Place::ORIGIN)
}

fn first_spark(bout: &Bout) -> Vec3 {
    bout.sparks()[0].place.minus(Place::ORIGIN)
}

#[test]
fn a_bolt_starts_just_outside_its_shooter_and_flies_22_metres_a_second() {
    let mut bout = Bout::lined_up(&[-13.0]);
    bout.fire(0);
    let after_a_tick = first_bolt(&bout);
    let start = after_a_tick.x - 22.0 / 30.0 + 13.0;
    assert!((0.55..0.65).contains(&start), "{start}");
    bout.run(TICK_RATE);
    assert!(first_bolt(&bout).distance(after_a_tick + Vec3::X * 22.0) < 0.01);
    assert_eq!(bout.fighter(0).hearts, 3);
}

#[test]
fn a_bolt_dies_on_a_wall() {
    let mut bout = Bout::lined_up(&[10.0]);
    bout.fire(0);
    bout.ticks_until(|bout| bout.bolts().is_empty());
    assert!(first_spark(&bout).distance(Vec3::new(14.0, 1.0, 0.0)) < 0.01);
    assert_eq!(bout.sparks()[0].normal, Vec3::NEG_X);
}

#[test]
fn the_thinnest_obstacle_stops_a_bolt_wherever_in_a_tick_it_is_met() {
    for step in 0..20u8 {
        let slab = 2.0 + f32::from(step) * 0.05;
        let mut bout = Bout::lined_up(&[0.0, slab + 0.6]);
        bout.build_slab(slab);
        bout.fire(0);
        bout.run(10);
        assert_eq!(bout.fighter(1).hearts, 3);
        assert!((first_spark(&bout).x - slab).abs() < 0.03);
    }
}

#[test]
fn a_graze_between_two_ticks_is_a_hit_and_a_near_miss_is_not() {
    for step in 0..20u8 {
        for (aside, hearts) in [(0.54, 2), (0.56, 3)] {
            let mut bout = Bout::lined_up(&[0.0, 0.0]);
            bout.stand(1, Vec2::new(3.0 + f32::from(step) * 0.05, aside), EAST);
            bout.fire(0);
            bout.run(10);
            assert_eq!(bout.fighter(1).hearts, hearts);
        }
    }
}

#[test]
fn a_bolt_hits_only_the_first_in_its_way() {
    let mut bout = Bout::lined_up(&[0.0, 4.2, 4.0]);
    bout.fire(0);
    bout.run(20);
    assert_eq!([1, 2].map(|seat| bout.fighter(seat).hearts), [3, 2]);
    assert_eq!(bout.sparks()[0].victim, Some(SeatId(2)));
}

#[test]
fn a_bolt_into_the_sky_is_gone_in_a_few_seconds() {
    let mut bout = Bout::lined_up(&[0.0]);
    bout.hold_trigger(0, Vec3::Y * 3.1);
    bout.run(1);
    bout.intents.clear();
    assert!(bout.ticks_until(|bout| bout.bolts().is_empty()) <= 3 * TICK_RATE);
    assert_eq!(bout.sparks(), []);
}

#[test]
fn a_headset_fires_from_its_hand() {
    let mut bout = Bout::lined_up(&[0.0]);
    bout.hold_trigger(0, Vec3::new(0.7, 0.5, -0.2));
    bout.run(1);
    assert!(first_bolt(&bout).yz().distance(Vec2::new(0.5, 0.7)) < 0.01);
}

#[test]
fn a_hand_inside_or_beyond_a_wall_cannot_fire() {
    for (x, reach, fires) in [
        (13.4, 0.5, true),
        (13.4, 0.8, false),
        (13.4, 1.4, false),
        (4.4, 0.5, true),
        (4.4, 1.0, false),
    ] {
        let mut bout = Bout::lined_up(&[x]);
        bout.build_slab(5.0);
        bout.hold_trigger(0, Vec3::new(0.0, 1.2, -reach));
        bout.run(10);
        let fired = bout.bolts().len() + bout.sparks().len() > 0;
        assert_eq!(fired, fires, "{reach} m from {x}");
    }
}

#[test]
fn a_head_that_leans_through_an_obstacle_cannot_fire_from_its_far_side() {
    let mut bout = Bout::lined_up(&[4.43, 8.0]);
    bout.build_slab(5.0);
    bout.player(0).body.rig.overreach = Vec2::X * 0.7;
    bout.fire(0);
    bout.run(10);
    assert_eq!(bout.fighter(1).hearts, 3);
}

#[test]
fn a_shot_while_running_at_an_obstacle_lands_on_its_near_side() {
    let mut bout = Bout::lined_up(&[4.43, 5.6]);
    bout.build_slab(5.0);
    bout.player(0).body.velocity = Vec2::X * 5.0;
    bout.fire(0);
    assert_eq!(bout.fighter(1).hearts, 3);
    assert!((first_spark(&bout).x - 4.98).abs() < 0.01);
}

#[test]
fn a_held_trigger_fires_every_three_tenths_of_a_second() {
    let mut bout = Bout::lined_up(&[-13.0]);
    bout.hold_trigger(0, Vec3::Y);
    let waits = [1, 2, 3, 4].map(|count| bout.ticks_until(|bout| bout.bolts().len() == count));
    assert_eq!(waits, [1, 9, 9, 9]);
}

#[test]
fn a_leavers_bolts_go_with_them() {
    let mut bout = Bout::lined_up(&[0.0, 8.0]);
    bout.fire(0);
    bout.leave(0);
    bout.run(20);
    assert_eq!(bout.fighter(1).hearts, 3);
}

#[test]
fn a_players_own_shot_shows_at_once_and_only_once() {
    let (mut rehearsal, mut scene) = (party(1, r#"{"bots": 0}"#, 1), Scene::default());
    rehearsal.conditions.delay_ms = 200;
    rehearsal.run(30);
    draw(&mut rehearsal, 0, &mut scene);
    let unlit = scene.lights.len();

    rehearsal.seat(0).hold(aiming(true));
    rehearsal.seat(0).hold(aiming(false));
    draw(&mut rehearsal, 0, &mut scene);
    assert_eq!((scene.lights.len(), scene.haptics.len()), (unlit + 1, 1));
    for _ in 0..45 {
        rehearsal.run(1);
        draw(&mut rehearsal, 0, &mut scene);
        assert!(scene.lights.len() <= unlit + 1 && scene.haptics.is_empty());
    }
}

#[test]
fn a_bolt_meets_its_target_where_the_shooter_saw_them_up_to_300_ms_back() {
    // The target steps out of the line of fire this many ticks before the bolt gets there.
    let hearts = [(0.0, 2), (6.0, 4), (6.0, 8), (30.0, 8), (30.0, 11)].map(|(lag, ticks)| {
        let mut bout = Bout::lined_up(&[0.0, 1.5]);
        bout.run(10);
        bout.stand(1, Vec2::new(1.5, 3.0), EAST);
        bout.run(ticks);
        bout.table.set_lag(SeatId(0), lag);
        bout.fire(0);
        bout.fighter(1).hearts
    });
    assert_eq!(hearts, [3, 2, 3, 2, 3]);
}
