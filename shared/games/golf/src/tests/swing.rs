//! A tracked putter, sampled as headsets sample it.

use crate::ball::RADIUS;
use crate::view::swing::{Putter, Swing};
use glam::{Quat, Vec3};
use parlor_play::Random;
use parlor_space::Pose;
use std::f32::consts::PI;

const BALL: Vec3 = Vec3::new(0.0, RADIUS, 0.0);

/// A stroke towards -X that takes `seconds` from `back` metres behind the ball to as far beyond it.
/// The hand swings in an arc, and the face closes as it goes.
fn pendulum(back: f32, seconds: f32) -> impl Fn(f32) -> Putter {
    move |time| {
        let angle = back / 1.3 * libm::cosf(PI * (time / seconds).clamp(0.0, 1.0));
        let shoulder = Vec3::new(0.0, 1.4, 0.45);
        let turn = Quat::from_axis_angle(Vec3::new(0.0, -0.31, 0.95).normalize(), angle);
        let shaft = (BALL - shoulder).normalize();
        let hand = shoulder + turn * shaft * 0.55;
        Putter::held(
            Pose::new(hand, turn * Quat::from_rotation_arc(Vec3::NEG_Z, shaft)),
            0.0,
        )
    }
}

/// The first hit within two seconds, of samples that begin `phase` of a frame late.
fn sample(rate: f32, phase: f32, mut putter: impl FnMut(f32) -> Putter) -> Option<Vec3> {
    let mut swing = Swing::default();
    let mut times = (0..2 * rate as u32).map(|frame| (frame as f32 + phase) / rate);
    times.find_map(|time| {
        Some(
            swing
                .follow(5e3 + f64::from(time), putter(time), BALL, true)?
                .0,
        )
    })
}

#[test]
fn one_swing_gives_one_shot_within_a_degree_and_three_percent_at_72_90_and_120_hz() {
    for (back, seconds) in [(0.1, 0.8), (0.25, 0.6), (0.45, 0.45), (0.6, 0.36)] {
        let swing = pendulum(back, seconds);
        let cases = [72.0, 90.0, 120.0].map(|rate| [0.0, 0.3, 0.55, 0.8].map(|at| (rate, at)));
        let shots = cases.as_flattened().iter();
        let shots = Vec::from_iter(shots.map(|(rate, at)| sample(*rate, *at, &swing).unwrap()));
        for (a, b) in shots.iter().flat_map(|a| shots.iter().map(move |b| (a, b))) {
            assert!(a.angle_between(*b).to_degrees() < 1.0, "{a} {b}");
            assert!(a.length() / b.length() < 1.03, "{a} {b}");
        }
        let head_speed = back * PI / seconds;
        assert!(
            (1.3..2.1).contains(&(-shots[0].x / head_speed)),
            "{shots:?}"
        );
    }
}

#[test]
fn a_trackers_noise_hardly_changes_a_putt() {
    let (swing, mut random) = (pendulum(0.25, 0.6), Random::new(4));
    let clean = sample(90.0, 0.0, &swing).unwrap();
    for rate in [72.0, 90.0, 120.0] {
        let noisy = |time| {
            let noise = Vec3::from_array([(); 3].map(|()| random.between(-3e-4, 3e-4)));
            let Putter { head, face } = swing(time);
            let head = head + noise;
            Putter { head, face }
        };
        let shot = sample(rate, 0.0, noisy).unwrap();
        assert!(shot.distance(clean) < clean.length() * 0.03, "{shot}");
    }
}

#[test]
fn a_jump_in_tracking_across_the_ball_is_no_stroke() {
    let at = |x: f32| Putter {
        head: BALL.with_x(x),
        face: Vec3::X,
    };
    for rate in [72.0, 90.0, 120.0] {
        for jump in [0.05, 0.2, 1.0] {
            let still = |time: f32| at(0.045 - jump * f32::from(time > 0.5));
            assert_eq!(sample(rate, 0.0, still), None, "{jump} m at {rate} Hz");
            let creeping = |time: f32| at(0.06 - time * 0.03 - jump * f32::from(time > 0.5));
            assert_eq!(sample(rate, 0.0, creeping), None, "{jump} m at {rate} Hz");
        }
    }
}

#[test]
fn a_swing_above_or_beside_the_ball_misses() {
    let swing = pendulum(0.25, 0.6);
    for off in [Vec3::Y * 0.1, Vec3::Z * 0.12] {
        let moved = |time| Putter {
            head: swing(time).head + off,
            ..swing(time)
        };
        assert_eq!(sample(90.0, 0.0, moved), None);
    }
}

#[test]
fn the_putter_reaches_the_floor_from_a_childs_hand_and_from_a_tall_players() {
    for height in [0.45, 0.8, 1.15] {
        let hand = Pose::new(Vec3::Y * height, Quat::from_rotation_x(-1.2));
        assert!((Putter::held(hand, 0.0).head.y - RADIUS).abs() < 0.01);
    }
}
