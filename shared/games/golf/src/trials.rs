//! Seeded shots on the island, for tests and benchmarks. They give the same numbers everywhere.

use crate::ball::{Happening, RADIUS, Roll, STEP_RATE, TOP_SPEED};
use crate::collider::{Collider, Facet, bounds};
use crate::course::{Course, Hole};
use glam::{Vec2, Vec3};
use parlor_play::{Random, level};
use std::ops::Range;

/// What came of some shots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Shots in which the ball's centre went through a triangle, or that ended in no number.
    pub escapes: u32,
    /// Shots that stopped in bounds, were holed, went out of bounds, and went into water.
    pub outcomes: [u32; 4],
    /// The sum of a hash of each shot's last bits, so that tallies can be added in any order.
    pub hash: u64,
}

/// A ball somewhere in bounds, hit any way at any time, and mostly level.
fn any_shot(hole: &Hole, fastest: f32, random: &mut Random) -> Roll {
    let [low, high] = [hole.bounds.mins, hole.bounds.maxs];
    let lie = (0..200).find_map(|_| {
        let above =
            Vec3::from_array([0, 1, 2].map(|axis| random.between(low[axis], high[axis] + 0.5)));
        let (height, floor) = hole.collider.floor_beneath(above)?;
        let centre = above.with_y(height) + floor.normal * RADIUS.copysign(floor.normal.y);
        let mut near = Vec::new();
        hole.collider
            .find(&bounds([centre - RADIUS, centre + RADIUS]), &mut near);
        let touches = |index: &u32| {
            (hole.collider.facets[*index as usize])
                .separation(centre, RADIUS * 0.99)
                .is_some()
        };
        let is_free =
            !near.iter().any(touches) && !hole.machines.iter().any(|part| part.sweeps(centre));
        (floor.surface.is_in_bounds() && is_free).then_some(centre)
    });
    let way = level(Vec2::from_angle(random.between(-3.2, 3.2)));
    let loft = random.between(-0.3, 0.3) * f32::from(random.chance(0.2));
    let velocity = way.with_y(loft).normalize() * random.between(0.2, fastest);
    Roll::new(
        lie.unwrap_or(hole.tee),
        velocity,
        random.below(1 << 20).into(),
    )
}

/// Where a line between two points meets a triangle. It shares no code with the ball's own queries.
fn crossing(facet: &Facet, [from, to]: [Vec3; 2]) -> Option<Vec3> {
    let [a, b, c] = facet.corners.map(|corner| (corner - from).as_dvec3());
    let (way, normal) = ((to - from).as_dvec3(), (b - a).cross(c - a));
    let share = a.dot(normal) / way.dot(normal);
    let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(way));
    let inside = sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0);
    (inside && (0.0..=1.0).contains(&share)).then(|| from.lerp(to, share as f32))
}

fn crossings(
    collider: &Collider,
    line: [Vec3; 2],
    near: &mut Vec<u32>,
) -> impl Iterator<Item = Vec3> {
    collider.find(&bounds(line), near);
    (near.iter()).filter_map(move |index| crossing(&collider.facets[*index as usize], line))
}

/// Rolls a shot to its end, and says whether the ball's centre ever passed through anything.
pub(crate) fn escapes(hole: &Hole, roll: &mut Roll) -> bool {
    let (mut escaped, mut near) = (false, Vec::new());
    while roll.outcome.is_none() {
        let time = roll.time;
        roll.run_to(hole, time + 1, &mut |happening| {
            let Happening::Swept(line, seconds) = happening else {
                return;
            };
            escaped |= crossings(&hole.collider, line, &mut near).any(|at| !hole.is_in_cup(at));
            for machine in hole
                .machines
                .iter()
                .filter(|part| part.sweeps(line[0]) || part.sweeps(line[1]))
            {
                let seen = [0, 1].map(|end| machine.stance(time, seconds[end]).local(line[end]));
                escaped |= crossings(&machine.collider, seen, &mut near)
                    .next()
                    .is_some();
            }
        });
    }
    escaped || !roll.position.is_finite()
}

/// Plays the shots with these numbers, at up to 30 m/s, on each hole in turn.
pub fn shots(numbers: Range<u32>) -> Tally {
    let (course, mut tally) = (Course::island(), Tally::default());
    for number in numbers {
        let hole = &course.holes[number as usize % course.holes.len()];
        let mut roll = any_shot(hole, TOP_SPEED, &mut Random::new(number.into()));
        tally.escapes += u32::from(escapes(hole, &mut roll));
        tally.outcomes[roll.finish(hole) as usize] += 1;
        let bits = roll
            .position
            .to_array()
            .map(|part| u64::from(part.to_bits()));
        let hash = bits
            .into_iter()
            .fold(roll.time, |hash, bits| Random::new(hash ^ bits).bits());
        tally.hash = tally.hash.wrapping_add(hash);
    }
    tally
}

/// Keeps eight balls in motion for so many frames of 72 Hz, and returns the strokes that it took.
///
/// Each is a putt of up to 6 m/s on the next hole. Finding a place for it is part of the cost.
pub fn frames(count: u32) -> u32 {
    let (course, mut random, mut strokes) = (Course::island(), Random::new(8), 0);
    let mut balls: [Option<(&Hole, Roll)>; 8] = Default::default();
    for frame in 0..u64::from(count) {
        let [from, to] = [frame, frame + 1].map(|frame| frame * u64::from(STEP_RATE) / 72);
        for ball in &mut balls {
            ball.take_if(|(_, roll)| roll.outcome.is_some());
            let (hole, roll) = ball.get_or_insert_with(|| {
                strokes += 1;
                let hole = &course.holes[strokes as usize % course.holes.len()];
                (hole, any_shot(hole, 6.0, &mut random))
            });
            roll.run_to(hole, roll.time + to - from, &mut |_| {});
        }
    }
    strokes
}

/// Builds the island from its files and bakes its light, as a client does when it comes in, and
/// returns its triangles.
pub fn build() -> usize {
    crate::view::Island::bake(&Course::build_island())
        .whole
        .indices
        .len()
        / 3
}
