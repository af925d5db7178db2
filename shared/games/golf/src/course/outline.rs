//! From a few points to a smooth line, and from an outline to triangles.

use super::words::Point;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::level;

/// Radians that a rounded corner turns by from piece to piece.
const TURN_STEP: f32 = 0.13;

/// Rises from 0 to 1, and is level at both.
pub(crate) fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The points with their heights. One that has none has that of the one before.
pub(super) fn raised(points: &[Point]) -> Vec<Vec3> {
    let raise = |height: &mut f32, point: &Point| {
        *height = point.height.unwrap_or(*height);
        Some(point.above(*height))
    };
    points.iter().scan(0.0, raise).collect()
}

/// For each point, the arc that rounds it, or the point alone.
pub(super) fn arcs(points: &[Point], closed: bool) -> Vec<Vec<Vec3>> {
    let (corners, count) = (raised(points), points.len());
    let arc = |index: usize| {
        let (corner, radius) = (corners[index], points[index].radius);
        let beside = [(index + count - 1) % count, (index + 1) % count];
        let [back, on] = beside.map(|other| (corners[other] - corner).xz());
        let turn = (-back).angle_to(on);
        let is_end = !closed && (index == 0 || index == count - 1);
        // No arc fits a line that goes straight on, or straight back.
        if is_end || radius == 0.0 || !(0.01..3.1).contains(&turn.abs()) {
            return vec![corner];
        }
        // A rounded neighbour needs its half of the side between them.
        let room = |way: Vec2, other: usize| match points[other].radius > 0.0 {
            true => way.length() / 2.0,
            false => way.length(),
        };
        let slope = libm::tanf(turn.abs() / 2.0);
        let setback = (radius * slope)
            .min(room(back, beside[0]))
            .min(room(on, beside[1]));
        let start = back.normalize() * setback;
        let spoke = back.normalize().perp() * (setback / slope).copysign(turn);
        let steps = (turn.abs() / TURN_STEP).ceil();
        let along = |step: u32| Vec2::from_angle(turn * step as f32 / steps).rotate(spoke);
        Vec::from_iter((0..=steps as u32).map(|step| corner + level(start - spoke + along(step))))
    };
    (0..count).map(arc).collect()
}

/// The line through the points, with its corners rounded.
pub(super) fn rounded(points: &[Point], closed: bool) -> Vec<Vec3> {
    let mut line = arcs(points, closed).concat();
    line.dedup_by(|a, b| a.xz().distance(b.xz()) < 1e-3);
    if closed && line[0].xz().distance(line[line.len() - 1].xz()) < 1e-3 {
        line.pop();
    }
    line
}

/// The way from a corner of a line to the same corner of the line that is a metre to its right.
pub(super) fn mitre(line: &[Vec3], index: usize, closed: bool) -> Vec3 {
    let count = line.len();
    let [before, after] = match closed {
        true => [(index + count - 1) % count, (index + 1) % count],
        false => [index.saturating_sub(1), (index + 1).min(count - 1)],
    };
    let [first, second] = [line[index] - line[before], line[after] - line[index]]
        .map(|way| way.xz().normalize_or_zero().perp());
    let middle = (first + second).normalize_or_zero();
    level(middle / middle.dot(first).max(middle.dot(second)).max(0.4))
}

/// Twice the area within an outline. It is positive if the inside is to its right.
pub(super) fn area(outline: &[Vec3]) -> f32 {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.map(|(from, to)| from.xz().perp_dot(to.xz())).sum()
}

/// Whether any two of an outline's sides cross.
pub(super) fn crosses_itself(outline: &[Vec3]) -> bool {
    let side = |index: usize| [index, (index + 1) % outline.len()].map(|end| outline[end].xz());
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < -1e-9
    };
    let mut pairs = (0..outline.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    pairs.any(|(one, other)| parts(side(one), side(other)) && parts(side(other), side(one)))
}

/// Fills an outline whose area is positive, by clipping the ear with the shortest base each time.
pub(super) fn triangles(outline: &[Vec3]) -> Option<Vec<[Vec3; 3]>> {
    let (mut left, mut found) = (outline.to_vec(), Vec::new());
    while left.len() >= 3 && area(&left) > 1e-5 {
        let ear = |index: usize| [0, 1, 2].map(|step| left[(index + step) % left.len()]);
        let is_free = |index: &usize| {
            let [a, b, c] = ear(*index).map(|corner| corner.xz());
            let holds = |point: Vec2| {
                let within = |(from, to): (Vec2, Vec2)| (to - from).perp_dot(point - from) >= -1e-7;
                ![a, b, c].contains(&point) && [(a, b), (b, c), (c, a)].into_iter().all(within)
            };
            (b - a).perp_dot(c - b) > 1e-8 && !left.iter().any(|other| holds(other.xz()))
        };
        let base = |index: &usize| ear(*index)[0].distance(ear(*index)[2]);
        let mut order = Vec::from_iter(0..left.len());
        order.sort_by(|a, b| base(a).total_cmp(&base(b)));
        let index = order.into_iter().find(is_free)?;
        found.push(ear(index));
        left.remove((index + 1) % left.len());
    }
    Some(found).filter(|found| !found.is_empty())
}
