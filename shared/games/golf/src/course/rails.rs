//! The rails around a hole. An edge has one, unless another floor goes on from it or it is open.

use super::greens::{Edge, FINE, FLUSH, Greens};
use super::hole::LAWN;
use super::kit::{Works, face};
use super::outline::mitre;
use crate::collider::Collider;
use crate::surface::Surface;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use parlor_play::level;
use parlor_scene::{Colour, Mesh};

pub(super) const HEIGHT: f32 = 0.1;
pub(super) const THICKNESS: f32 = 0.08;
/// Metres from a bridge's floor to its underside.
const DECK: f32 = 0.06;
/// Metres of the longest piece, so that shadows can be baked onto it.
const PIECE: f32 = 0.6;
/// Metres between the points at which an edge is looked at.
const PROBE: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Border {
    Joined,
    Open,
    Railed,
}

/// The colours of a hole's rails, and of what it stands on.
#[derive(Clone, Copy)]
pub(super) struct Livery {
    pub(super) rail: Colour,
    pub(super) base: Colour,
}

/// Rails every floor. The hills must not have been raised yet.
pub(super) fn build(greens: &Greens, livery: Livery, works: &mut Works) {
    let floors = Collider::new(greens.facets());
    let mut mesh = Mesh::default();
    for edge in &greens.edges {
        let runs = runs(greens, &floors, edge);
        for (border, run) in &runs {
            let mut line = refined(greens, run);
            let closed = runs.len() == 1;
            if closed {
                line.pop();
            }
            let foot = |at: Vec3| if edge.bridge { at.y - DECK } else { LAWN - 0.3 };
            let section = |at: Vec3| match border {
                Border::Railed => vec![
                    (0.0, at.y - 0.02, livery.rail),
                    (0.0, at.y + HEIGHT, livery.rail),
                    (THICKNESS, at.y + HEIGHT, livery.rail),
                    (THICKNESS, at.y - 0.02, livery.base),
                    (THICKNESS, foot(at), livery.base),
                ],
                _ => vec![(0.0, at.y, livery.base), (0.0, foot(at), livery.base)],
            };
            if *border != Border::Joined {
                extrude(&mut mesh, &line, closed, section);
            }
        }
    }
    for corners in &greens.ceilings {
        let lowered = corners.map(|at| at + Vec3::Y * (greens.relief.at(at) - DECK));
        face(&mut mesh, &lowered, Vec3::NEG_Y, livery.base);
    }
    works.add(&mesh, Affine3A::IDENTITY, Some(Surface::Rail));
}

/// An edge, parted where its kind changes.
fn runs(greens: &Greens, floors: &Collider, edge: &Edge) -> Vec<(Border, Vec<Vec3>)> {
    let mut runs: Vec<(Border, Vec<Vec3>)> = Vec::new();
    for (from, to) in edge.line.iter().zip(edge.line.iter().cycle().skip(1)) {
        let outward = level((*from - *to).xz().normalize_or_zero().perp());
        let border = |share: f32| {
            let at = from.lerp(*to, share);
            let beyond = floors.floor_beneath(at + outward * 0.01 + Vec3::Y * FLUSH);
            let opens = |[a, b]: &[Vec2; 2]| {
                let (way, offset) = ((*b - *a).normalize_or_zero(), at.xz() - *a);
                let is_beside = (-0.01..a.distance(*b) + 0.01).contains(&offset.dot(way));
                is_beside && way.perp_dot(offset).abs() < 0.03 && way.dot(outward.xz()).abs() < 0.5
            };
            match beyond {
                Some((height, _)) if height > at.y - FLUSH => Border::Joined,
                _ if edge.bare || greens.openings.iter().any(opens) => Border::Open,
                _ => Border::Railed,
            }
        };
        let probes = (from.distance(*to) / PROBE).ceil().max(1.0);
        let mut before = 0.0;
        for share in (0..probes as u32).map(|probe| (probe as f32 + 0.5) / probes) {
            let kind = border(share);
            if runs.last().is_none_or(|(last, _)| *last != kind) {
                let mut span = [before, share * f32::from(before > 0.0)];
                for _ in 0..8 {
                    let middle = (span[0] + span[1]) / 2.0;
                    span[usize::from(border(middle) == kind)] = middle;
                }
                let joint = from.lerp(*to, span[1]);
                runs.last_mut()
                    .into_iter()
                    .for_each(|(_, run)| run.push(joint));
                runs.push((kind, vec![joint]));
            }
            before = share;
        }
        runs.last_mut()
            .into_iter()
            .for_each(|(_, run)| run.push(*to));
    }
    if runs.len() > 1 && runs[0].0 == runs[runs.len() - 1].0 {
        let (_, first) = runs.remove(0);
        runs.last_mut()
            .into_iter()
            .for_each(|(_, run)| run.extend(&first));
    }
    runs
}

/// A line on the hills, in pieces that are short enough to follow them.
pub(super) fn refined(greens: &Greens, line: &[Vec3]) -> Vec<Vec3> {
    let lift = |at: Vec3| at + Vec3::Y * greens.relief.at(at);
    let mut points = vec![lift(line[0])];
    for pair in line.windows(2) {
        let cut = |step: f32| {
            let pieces = (pair[0].distance(pair[1]) / step).ceil();
            (1..=pieces as u32).map(move |piece| pair[0].lerp(pair[1], piece as f32 / pieces))
        };
        let is_hilly = cut(FINE).any(|at| greens.relief.at(at) != 0.0);
        points.extend(cut(if is_hilly { FINE * 1.5 } else { PIECE }).map(lift));
    }
    points.dedup_by(|a, b| a.xz().distance(b.xz()) < 1e-3);
    points
}

/// Draws a cross-section along a line, and caps its ends. The section's corners are metres to the
/// left, a height, and the colour from there to the next. They go up on the right, and over.
pub(super) fn extrude(
    mesh: &mut Mesh,
    line: &[Vec3],
    closed: bool,
    section: impl Fn(Vec3) -> Vec<(f32, f32, Colour)>,
) {
    if line.len() < 2 {
        return;
    }
    let rib = |index: usize| {
        let (at, left) = (line[index], -mitre(line, index, closed));
        let corner = |(out, y, colour): (f32, f32, Colour)| ((at + left * out).with_y(y), colour);
        Vec::from_iter(section(at).into_iter().map(corner))
    };
    let ribs = Vec::from_iter((0..line.len() + usize::from(closed)).map(|at| rib(at % line.len())));
    for pair in ribs.windows(2) {
        for (near, far) in pair[0].windows(2).zip(pair[1].windows(2)) {
            let corners = [near[0].0, far[0].0, far[1].0, near[1].0];
            let outward = (far[0].0 - near[0].0).cross(near[1].0 - near[0].0);
            face(mesh, &corners, outward, near[0].1);
        }
    }
    let last = line.len() - 1;
    for (end, inner) in [(0, 1), (last, last - 1)].into_iter().filter(|_| !closed) {
        let corners = Vec::from_iter(ribs[end].iter().take(4).map(|(at, _)| *at));
        face(mesh, &corners, line[end] - line[inner], ribs[end][0].1);
    }
}
