//! Bodies and rays at portals, for any two walls, near the origin and far from it.

use crate::yard::{GAIT, HALF_SIDE, HALF_WIDTH, Walker, ground};
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Ground, Portal, Random, Rig, Trace, level};
use parlor_protocol::{Intent, Record, TICK_SECONDS};
use parlor_space::{Place, SpaceId, heading, yaw_of};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn yards() -> impl Strategy<Value = Ground> {
    let far = Place {
        space: SpaceId(3),
        ..Place::at(Vec3::new(1e6, 0.0, -1e6))
    };
    let along = || -5.0f32..5.0;
    (0..4usize, 1..4usize, along(), along(), any::<bool>()).prop_map(
        move |(wall, further, first, second, is_far)| {
            let origin = if is_far { far } else { Place::ORIGIN };
            ground(origin, [(wall, first), ((wall + further) % 4, second)])
        },
    )
}

fn ends(ground: &Ground) -> [Portal; 2] {
    [0, 1].map(|end| ground.openings[end].portal)
}

/// The floor at this x and z of a portal's own axes.
fn before(portal: &Portal, x: f32, z: f32) -> Place {
    portal.place + portal.rotation * Vec3::new(x, -portal.half_size.y, z)
}

/// A body that is stepped, and rounded after each step, as a room does it.
struct Mover(Walker);

impl Mover {
    fn new(place: Place, way: Vec3) -> Self {
        let mut walker = Walker::default();
        walker.rig.place(place, yaw_of(way));
        Self(walker)
    }

    fn rig(&self) -> &Rig {
        &self.0.rig
    }

    /// Says whether the step went through a portal.
    fn step(&mut self, ground: &Ground, walk: Vec2, head_shift: Vec2) -> bool {
        let (from, body) = (self.0.rig.origin, &mut self.0);
        let intent = Intent {
            walk,
            head_shift,
            yaw: body.rig.yaw,
            ..Intent::default()
        };
        body.rig
            .walk(ground, GAIT, &mut body.velocity, &intent, TICK_SECONDS);
        *body = body.snapped();
        body.rig.origin.minus(from).length() > 2.0
    }

    fn ahead(&mut self, ground: &Ground) -> bool {
        self.step(ground, heading(self.rig().yaw).xz(), Vec2::ZERO)
    }
}

/// Whether a body is in the yard, and clear of every wall and rim.
fn is_free(ground: &Ground, place: Place) -> bool {
    let in_opening = |portal: &Portal| {
        let local = portal.local(place).unwrap().xz();
        let from_rim = local.abs().distance(Vec2::X * HALF_WIDTH);
        local.x.abs() < HALF_WIDTH
            && (-0.002..GAIT.radius).contains(&local.y)
            && from_rim > GAIT.radius - 0.002
    };
    let outermost = place.minus(ground.origin).xz().abs().max_element();
    outermost < HALF_SIDE - GAIT.radius + 0.002 || ends(ground).iter().any(in_opening)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_body_comes_out_as_if_the_ends_stood_back_to_back(
        ground in yards(),
        across in -0.4f32..0.4,
        slant in -0.3f32..0.3,
    ) {
        let [entry, exit] = ends(&ground);
        let way = Vec3::new(slant, 0.0, -1.0).normalize();
        let start = before(&entry, across, 0.0) + entry.rotation * way * -1.5;
        let (mut through, mut free) = (
            Mover::new(start, entry.rotation * way),
            Mover::new(start, entry.rotation * way),
        );
        let mut crossings = 0;
        for _ in 0..24 {
            crossings += u32::from(through.ahead(&ground));
            free.ahead(&Ground::default());
        }
        let about_face = Vec3::new(-1.0, 1.0, -1.0);
        let expected = entry.local(free.rig().origin).unwrap() * about_face;
        let in_exit = |vector: Vec3| exit.rotation.inverse() * vector;
        prop_assert_eq!(crossings, 1);
        prop_assert!(exit.local(through.rig().origin).unwrap().distance(expected) < 0.03);
        prop_assert!(in_exit(heading(through.rig().yaw)).distance(way * about_face) < 1e-3);
        let velocity = in_exit(level(through.0.velocity));
        prop_assert!(velocity.distance(way * about_face * GAIT.speed) < 0.02);
    }

    #[test]
    fn speed_is_kept_in_the_very_step_that_crosses(ground in yards(), run_up in 1.0f32..2.0) {
        let [entry, _] = ends(&ground);
        let mut body = Mover::new(before(&entry, 0.0, run_up), entry.rotation * Vec3::NEG_Z);
        prop_assert!((0..30).any(|_| body.ahead(&ground)));
        prop_assert!((body.0.velocity.length() - GAIT.speed).abs() < 0.01);
    }

    #[test]
    fn a_ray_that_goes_in_on_the_left_comes_out_on_the_right(
        ground in yards(),
        left in 0.1f32..1.2,
        height in 0.1f32..2.4,
    ) {
        let [entry, exit] = ends(&ground);
        let from = before(&entry, -left, 1.0) + Vec3::Y * height;
        let way = entry.rotation * Vec3::NEG_Z * 4.0;
        let Trace::Portal { share, passage } = ground.trace(from, way) else {
            return Err(TestCaseError::fail("the wall won over its portal"));
        };
        let out = passage.carry(from + way * share);
        prop_assert!(out.minus(before(&exit, left, 0.0) + Vec3::Y * height).length() < 1e-3);
        prop_assert!((passage.turn * way).distance(exit.rotation * Vec3::Z * 4.0) < 1e-3);
        prop_assert_eq!(ground.trace(out, passage.turn * way * 0.25), Trace::Clear);
    }

    #[test]
    fn a_ray_outside_the_rim_hits_the_wall(ground in yards(), beyond in 0.01f32..0.4) {
        let [entry, _] = ends(&ground);
        for (x, y) in [(HALF_WIDTH + beyond, 1.0), (0.0, 2.5 + beyond)] {
            let from = before(&entry, x, 1.0) + Vec3::Y * y;
            let trace = ground.trace(from, entry.rotation * Vec3::NEG_Z * 2.0);
            let hit = matches!(trace, Trace::Solid { share, .. } if (share - 0.5).abs() < 1e-3);
            prop_assert!(hit, "{:?}", trace);
        }
    }

    #[test]
    fn a_body_in_the_opening_is_stopped_by_the_rim(ground in yards(), right in any::<bool>()) {
        let [entry, _] = ends(&ground);
        let side = if right { Vec3::X } else { Vec3::NEG_X };
        let mut body = Mover::new(before(&entry, 0.0, 0.02), entry.rotation * side);
        for _ in 0..20 {
            prop_assert!(!body.ahead(&ground));
            prop_assert!(is_free(&ground, body.rig().origin));
        }
    }

    #[test]
    fn an_opening_spares_a_body_its_host_wall_alone(mut ground in yards()) {
        let [entry, _] = ends(&ground);
        let in_opening = before(&entry, 0.0, 0.1);
        prop_assert!(ground.settle(in_opening, GAIT.radius).minus(in_opening).length() < 1e-4);

        // A second wall in the very same place is no host.
        ground.solids.push(ground.solids[ground.openings[0].host]);
        let mut body = Mover::new(before(&entry, 0.0, 1.0), entry.rotation * Vec3::NEG_Z);
        prop_assert!(!(0..30).any(|_| body.ahead(&ground)));
        prop_assert!((entry.local(body.rig().origin).unwrap().z - GAIT.radius).abs() < 0.002);
    }

    #[test]
    fn nothing_is_left_stuck_when_a_portal_moves(
        old in yards(),
        moved in yards(),
        across in -0.75f32..0.75,
        depth in -0.001f32..0.5,
    ) {
        let place = before(&ends(&old)[0], across, depth);
        let place = moved.origin + place.minus(old.origin);
        let settled = moved.settle(place, GAIT.radius);
        prop_assert!(is_free(&moved, settled));
        prop_assert!(settled.minus(place).length() < GAIT.radius + 0.01);
    }

    #[test]
    fn no_shuffling_at_a_portal_gets_a_body_into_a_wall(ground in yards(), seed in any::<u64>()) {
        let mut random = Random::new(seed);
        let mut any_way = || Vec2::from_angle(random.between(0.0, 6.3)) * random.between(0.0, 1.0);
        let mut body = Mover::new(before(&ends(&ground)[0], 0.5, 0.1), Vec3::X);
        for _ in 0..30 {
            let (walk, lean) = (any_way(), any_way() * 0.15);
            for _ in 0..4 {
                body.step(&ground, walk, lean);
                prop_assert!(is_free(&ground, body.rig().origin), "{:?}", body.rig());
                prop_assert!(body.rig().overreach.length() < Rig::MAX_OVERREACH + 0.002);
            }
        }
    }

    #[test]
    fn a_head_that_inches_through_takes_the_rig_across_once(ground in yards()) {
        let [entry, exit] = ends(&ground);
        let mut body = Mover::new(before(&entry, 0.0, 0.02), entry.rotation * Vec3::NEG_Z);
        let inch = |_: &u32| {
            let shift = heading(body.rig().yaw).xz() / 1024.0;
            body.step(&ground, Vec2::ZERO, shift)
        };
        prop_assert_eq!((0..40).filter(inch).count(), 1);
        prop_assert!((exit.local(body.rig().origin).unwrap().z - 0.019).abs() < 0.003);
    }
}

#[test]
fn whatever_a_client_claims_teleports_are_no_faster_than_walking_and_pass_no_wall() {
    let ground = ground(Place::ORIGIN, [(0, 0.0), (1, 0.0)]);
    for (length, walk) in [(0.01, 1.0), (0.4, 0.0), (2.0, 1.0), (Rig::MAX_LEAP, 1.0)] {
        let (mut walker, mut random) = (Walker::default(), Random::new(7));
        let mut covered = 0.0;
        for _ in 0..600 {
            let way = Vec2::from_angle(random.below(628) as f32 / 100.0);
            let intent = Intent {
                leap: way * length,
                walk: way * walk,
                head_shift: way * 0.05,
                ..Intent::default()
            };
            let (from, velocity) = (walker.rig.origin, &mut walker.velocity);
            (walker.rig).walk(&ground, GAIT, velocity, &intent, TICK_SECONDS);
            walker = walker.snapped();
            // Only a portal turns the rig, and its far end is not a distance covered.
            covered += walker.rig.origin.minus(from).length() * f32::from(walker.rig.yaw == 0.0);
            assert!(is_free(&ground, walker.rig.origin), "{walker:?}");
        }
        let on_foot = GAIT.speed * 600.0 * TICK_SECONDS;
        assert!(covered < on_foot * 1.01 + length, "{covered} of {on_foot}");
        assert!(length < 2.0 || covered > on_foot * 0.6, "{covered}");
    }
}

#[test]
fn a_head_that_leans_into_a_wall_fades_the_view_and_comes_back() {
    let ground = ground(Place::ORIGIN, [(0, 0.0), (1, 0.0)]);
    let at_wall = Place::at(Vec3::X * (HALF_SIDE - GAIT.radius));
    let mut body = Mover::new(at_wall, Vec3::X);
    let mut lean = |way: Vec2| {
        (0..5).for_each(|_| assert!(!body.step(&ground, Vec2::ZERO, way * 0.125)));
        assert!(body.rig().origin.minus(at_wall).length() < 0.002);
        body.rig().fade(GAIT.radius)
    };
    assert_eq!([lean(Vec2::X), lean(Vec2::NEG_X)], [1.0, 0.0]);
}
