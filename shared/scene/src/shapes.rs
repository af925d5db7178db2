//! The simple solids that art is made from.

use crate::{Mesh, Vertex};
use glam::{Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// A surface turned about the Y axis. The profile is (radius, height) from the bottom up; a point
/// that is given twice makes a sharp edge.
pub fn lathe(profile: &[Vec2], sides: usize) -> Mesh {
    Mesh::grid(sides, profile.len() - 1, |side, row| {
        let point = profile[row];
        let before = point - profile[row.saturating_sub(1)];
        let after = profile[(row + 1).min(profile.len() - 1)] - point;
        let normal = -(before.normalize_or_zero() + after.normalize_or_zero()).perp();
        let share = side as f32 / sides as f32;
        let around = Vec2::from_angle(share * TAU);
        let turn = |flat: Vec2| Vec3::new(flat.x * around.y, flat.y, flat.x * around.x);
        let uv = Vec2::new(share, row as f32 / (profile.len() - 1) as f32);
        Vertex::new(turn(point), turn(normal).normalize_or(Vec3::Y), uv)
    })
}

/// `steps + 1` points on a circle about `centre`, between two angles.
pub fn arc(centre: Vec2, radius: f32, from: f32, to: f32, steps: usize) -> Vec<Vec2> {
    let angle = |step: usize| from + (to - from) * step as f32 / steps as f32;
    let point = |step: usize| centre + Vec2::from_angle(angle(step)) * radius;
    (0..=steps).map(point).collect()
}

/// A ball about the origin.
pub fn sphere(radius: f32, sides: usize) -> Mesh {
    let profile = arc(Vec2::ZERO, radius, -FRAC_PI_2, FRAC_PI_2, sides / 2);
    lathe(&profile, sides)
}

/// A closed cylinder that stands on the origin.
pub fn cylinder(radius: f32, height: f32, sides: usize) -> Mesh {
    let (foot, top) = (Vec2::new(radius, 0.0), Vec2::new(radius, height));
    lathe(&[Vec2::ZERO, foot, foot, top, top, Vec2::Y * height], sides)
}

/// A ring about the Y axis, whose tube has radius `thickness`.
pub fn torus(radius: f32, thickness: f32, sides: usize) -> Mesh {
    lathe(&arc(Vec2::X * radius, thickness, -PI, PI, 8), sides)
}

/// A flat ring that faces up. With no inner radius it is a disc.
pub fn ring(inner: f32, outer: f32, sides: usize) -> Mesh {
    lathe(&[Vec2::X * outer, Vec2::X * inner], sides)
}

/// A rectangle about the origin that faces +Z, with the top of a texture at its top.
pub fn quad(half: Vec2) -> Mesh {
    Mesh::grid(1, 1, |column, row| {
        let corner = Vec2::new(column as f32, row as f32);
        let position = ((corner * 2.0 - 1.0) * half).extend(0.0);
        Vertex::new(position, Vec3::Z, Vec2::new(corner.x, 1.0 - corner.y))
    })
}

/// A box about the origin, with its edges rounded by `bevel`. Its texture repeats every metre.
pub fn block(half: Vec3, bevel: f32) -> Mesh {
    let core = (half - bevel).max(Vec3::ZERO);
    let cuts = if bevel > 0.0 { 3 } else { 1 };
    let mut mesh = Mesh::default();
    for normal in [Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat() {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::Z };
        let right = up.cross(normal);
        let face = Mesh::grid(cuts, cuts, |column, row| {
            let along = |cut: usize| match cut {
                0 => -half,
                _ if cut == cuts => half,
                1 => -core,
                _ => core,
            };
            let flat = normal * half + right * along(column) + up * along(row);
            let inner = flat.clamp(-core, core);
            let outward = (flat - inner).normalize_or(normal);
            let uv = Vec2::new(flat.dot(right), -flat.dot(up));
            Vertex::new(inner + outward * bevel, outward, uv)
        });
        mesh.add_at(&face, Vec3::ZERO);
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_winds_the_way_that_its_normals_face() {
        let shapes = [
            sphere(1.0, 12),
            cylinder(1.0, 2.0, 8),
            torus(1.0, 0.2, 12),
            ring(0.5, 1.0, 8),
            quad(Vec2::ONE),
            block(Vec3::ONE, 0.0),
            block(Vec3::ONE, 0.2),
        ];
        for (number, mesh) in shapes.iter().enumerate() {
            for triangle in mesh.indices.chunks(3) {
                let [a, b, c] = [0, 1, 2].map(|corner| mesh.vertices[triangle[corner] as usize]);
                let face = (b.position - a.position).cross(c.position - a.position);
                assert!(face.dot(a.normal) > -1e-6, "shape {number}");
            }
        }
        let outward = |vertex: &Vertex| vertex.normal.dot(vertex.position) > 0.9;
        assert!(shapes[0].vertices.iter().all(outward));
    }
}
