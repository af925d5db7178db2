//! Bakes the sun, its shadows and the sky's light into a mesh's vertices.

use crate::collider::bounds;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_scene::{Colour, Environment, Vertex};

const TO_SUN: Vec3 = Vec3::new(-0.48, 0.8, 0.36);
/// What a white surface shows of the sun, of the sky above it, and of the ground beneath it. Their
/// sum on level ground is about 1.3, which the film curve brings back to a colour as it was written.
const SUN: Vec3 = Vec3::new(1.05, 0.9, 0.64);
const SKY: Vec3 = Vec3::new(0.5, 0.58, 0.74);
const BOUNCE: Vec3 = Vec3::new(0.62, 0.62, 0.5);
/// The same for what gives off its own light.
const ALIGHT: Vec3 = Vec3::splat(1.5);
/// Texels along the longer side of a map, and the least metres of one.
const SIDE: f32 = 1024.0;
const FINEST: f32 = 0.05;
/// Metres by which something must stand above a point to shade it. A rail does not.
const CLEARANCE: f32 = 0.13;

/// The same light, for what moves.
pub(super) fn afternoon() -> Environment {
    Environment {
        sun_direction: TO_SUN,
        sun: Colour(SUN),
        zenith: Colour::hex(0x4f_9fe6),
        horizon: Colour::hex(0xd2_e6ee),
        ground: Colour::hex(0x5f_a8c4),
        shadow_radius: 8.0,
        atmosphere: 0.6,
        ..Environment::default()
    }
}

/// The height of the highest thing along each of a bundle of parallel rays.
struct Map {
    /// How far the rays go in x and z for each metre that they rise.
    shear: Vec2,
    corner: Vec2,
    texel: f32,
    size: [usize; 2],
    heights: Vec<f32>,
}

impl Map {
    fn new(way: Vec3, vertices: &[Vertex], indices: &[u32]) -> Self {
        let shear = way.xz() / way.y;
        let flat = |index: &u32| {
            let at = vertices[*index as usize].position;
            (at.xz() - shear * at.y).extend(at.y)
        };
        let all = bounds(indices.iter().map(flat));
        let texel = (all.extents().xy().max_element() / SIDE).max(FINEST);
        let size = (all.extents().xy() / texel + 2.0)
            .to_array()
            .map(|side| side as usize);
        let mut map = Self {
            shear,
            corner: all.mins.xy(),
            texel,
            size,
            heights: vec![f32::MIN; size[0] * size[1]],
        };
        for corners in indices.as_chunks::<3>().0 {
            let in_texels = |at: Vec3| ((at.xy() - map.corner) / texel).extend(at.z);
            map.fill(corners.each_ref().map(flat).map(in_texels));
        }
        map
    }

    fn fill(&mut self, [a, b, c]: [Vec3; 3]) {
        let area = (b - a).xy().perp_dot((c - a).xy());
        if area.abs() < 1e-4 {
            return;
        }
        let (low, high) = (
            a.min(b).min(c).ceil().as_uvec3(),
            a.max(b).max(c).as_uvec3(),
        );
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let [p, q, r] = [a, b, c].map(|corner| corner.xy() - Vec2::new(x as f32, y as f32));
            let shares = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)) / area;
            if shares.min_element() >= 0.0 {
                let height = &mut self.heights[y as usize * self.size[0] + x as usize];
                *height = height.max(shares.dot(Vec3::new(a.z, b.z, c.z)));
            }
        }
    }

    /// The share of nine rays about a point, so many metres apart, that nothing blocks.
    fn openness(&self, at: Vec3, spread: f32) -> f32 {
        let middle = (at.xz() - self.shear * at.y - self.corner) / self.texel + 0.5;
        let is_open = |tap: &u8| {
            let offset = Vec2::new(f32::from(tap % 3), f32::from(tap / 3)) - 1.0;
            let texel = (middle + offset * (spread / self.texel)).as_ivec2();
            let [x, y] = texel.to_array().map(|at| at as usize);
            x >= self.size[0]
                || y >= self.size[1]
                || self.heights[y * self.size[0] + x] < at.y + CLEARANCE
        };
        (0..9).filter(is_open).count() as f32 / 9.0
    }
}

/// What casts shadows.
pub(super) struct Shade {
    sun: Map,
    sky: Map,
}

impl Shade {
    pub(super) fn new(vertices: &[Vertex], indices: &[u32]) -> Self {
        Self {
            sun: Map::new(TO_SUN, vertices, indices),
            sky: Map::new(Vec3::Y, vertices, indices),
        }
    }

    /// Lights vertices that are about `spacing` metres apart. Shadows are as soft as that.
    pub(super) fn light(&self, vertices: &mut [Vertex], spacing: f32) {
        for vertex in vertices {
            let (normal, outside) = (
                vertex.normal,
                vertex.position + vertex.normal.with_y(0.0) * 0.2,
            );
            let sun = match normal.dot(TO_SUN) {
                facing @ 0.0.. => facing * self.sun.openness(outside, spacing * 0.4),
                _ => 0.0,
            };
            let open = 0.72 + 0.28 * self.sky.openness(outside, spacing);
            let light = BOUNCE.lerp(SKY, normal.y * 0.5 + 0.5) * open + SUN * sun;
            vertex.tint *= light.lerp(ALIGHT, vertex.glow.min(1.0));
            vertex.glow = (vertex.glow - 1.0).max(0.0);
        }
    }
}
