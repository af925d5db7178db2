//! Flat convex pieces of floor, and cutting them along lines as seen from above.

use crate::collider::{Facet, bounds};
use crate::surface::Surface;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_scene::Colour;
use std::f32::consts::TAU;

/// Metres from a cut within which a corner is on it.
const ON_LINE: f32 = 1e-5;

/// A flat, convex piece of floor.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    pub(crate) corners: Vec<Vec3>,
    /// Never downwards.
    pub(crate) normal: Vec3,
    pub(crate) surface: Surface,
    pub(crate) colour: Colour,
}

/// An ellipse's corners in x and z, turning from x towards z.
pub(crate) fn circle(centre: Vec2, radii: Vec2, sides: usize) -> Vec<Vec2> {
    let corner = |side| centre + Vec2::from_angle(TAU * side as f32 / sides as f32) * radii;
    (0..sides).map(corner).collect()
}

impl Patch {
    pub(super) fn new(corners: [Vec3; 3], surface: Surface, colour: Colour) -> Option<Self> {
        let (normal, mut corners) = (Facet::new(corners, surface)?.normal, corners.to_vec());
        if normal.y < 0.0 {
            corners.reverse();
        }
        Some(Self {
            corners,
            normal: if normal.y < 0.0 { -normal } else { normal },
            surface,
            colour,
        })
    }

    /// Square metres.
    pub(crate) fn area(&self) -> f32 {
        self.fan()
            .map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
            .sum()
    }

    /// Its triangles.
    pub(super) fn fan(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let pairs = self.corners[1..].windows(2);
        pairs.map(|pair| [self.corners[0], pair[0], pair[1]])
    }

    /// The parts behind and before the line through `point` that faces `way`.
    fn split(self, point: Vec2, way: Vec2) -> [Option<Self>; 2] {
        let side = |corner: &Vec3| (corner.xz() - point).dot(way);
        if self.corners.iter().all(|corner| side(corner) <= ON_LINE) {
            return [Some(self), None];
        } else if self.corners.iter().all(|corner| side(corner) >= -ON_LINE) {
            return [None, Some(self)];
        }
        [-1.0, 1.0].map(|sign: f32| {
            let mut corners = Vec::with_capacity(self.corners.len() + 1);
            for (from, to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
                let [here, there] = [from, to].map(side);
                if here * sign >= -ON_LINE {
                    corners.push(*from);
                }
                if here.min(there) < -ON_LINE && here.max(there) > ON_LINE {
                    corners.push(from.lerp(*to, here / (here - there)));
                }
            }
            Some(Self { corners, ..self })
        })
    }

    /// Returns the part within a convex ring that turns as [`circle`] does. The rest is added to
    /// `outside`.
    pub(crate) fn carve(self, ring: &[Vec2], outside: &mut Vec<Self>) -> Option<Self> {
        let (kept, mut rest) = (outside.len(), self.clone());
        // Far-apart edges first, so that the offcuts are few and not long slivers.
        let stride = (ring.len() / 4).max(1);
        let order = (0..stride).flat_map(|first| (first..ring.len()).step_by(stride));
        for index in order {
            let (from, to) = (ring[index], ring[(index + 1) % ring.len()]);
            let [within, beyond] = rest.split(from, (from - to).perp().normalize_or_zero());
            let Some(within) = within else {
                outside.truncate(kept);
                outside.push(self);
                return None;
            };
            outside.extend(beyond);
            rest = within;
        }
        Some(rest)
    }

    /// Cuts it along a square grid.
    pub(crate) fn dice(self, cell: f32) -> Vec<Self> {
        let mut pieces = vec![self];
        for axis in [Vec2::X, Vec2::Y] {
            for piece in std::mem::take(&mut pieces) {
                let low = bounds(piece.corners.iter().copied()).mins.xz().dot(axis);
                let (mut line, mut rest) = ((low / cell).floor(), Some(piece));
                while let Some(piece) = rest {
                    line += 1.0;
                    let [behind, before] = piece.split(axis * line * cell, axis);
                    pieces.extend(behind);
                    rest = before;
                }
            }
        }
        pieces
    }
}
