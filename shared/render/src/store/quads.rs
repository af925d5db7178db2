//! A mesh's triangles as quads, with neighbours together and their corners packed.

use glam::{UVec3, Vec3};
use parlor_scene::{Binding, Mesh, Skeleton, Vertex};

/// `MAX_TINT` in `shaders/include/page.wgsl`.
const MAX_TINT: f32 = 16.0;
/// A mesh with more quads is sorted by place, so that its rows can be culled one by one.
const SORTED_FROM: usize = 1024;

/// Two texels.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Corner {
    pub(super) position: Vec3,
    normal: u32,
    /// Of a bound corner: both in the first word, and then its tint, glow and dye.
    uv: [u32; 2],
    /// The square roots of tint and glow, which spends the bits where the eye needs them. Of a bound
    /// corner: its bones, and then its morph.
    paint: [u32; 2],
}

impl From<&Vertex> for Corner {
    fn from(vertex: &Vertex) -> Self {
        let normal = (vertex.normal.clamp(Vec3::NEG_ONE, Vec3::ONE) * 511.0 + 511.5).as_uvec3();
        let root = |value: f32| ((value.max(0.0) / MAX_TINT).sqrt() * 65535.0 + 0.5) as u16;
        Self {
            position: vertex.position,
            normal: normal.x | normal.y << 10 | normal.z << 20,
            uv: vertex.uv.to_array().map(f32::to_bits),
            paint: bytemuck::cast(vertex.tint.extend(vertex.glow).to_array().map(root)),
        }
    }
}

impl Corner {
    /// A mesh's, in the order of its vertices.
    pub(super) fn all(mesh: &Mesh) -> Vec<Self> {
        let corner = |(index, vertex): (usize, &Vertex)| match mesh.bindings.get(index) {
            Some(binding) => Self::bound(vertex, binding),
            None => Self::from(vertex),
        };
        mesh.vertices.iter().enumerate().map(corner).collect()
    }

    /// `posed` in `shaders/include/page.wgsl` reads it.
    fn bound(vertex: &Vertex, binding: &Binding) -> Self {
        let steps = |share: f32, most: f32| (share.clamp(0.0, 1.0) * most + 0.5) as u32;
        let [u, v] = (vertex.uv / 8.0 + 0.5)
            .to_array()
            .map(|at| steps(at, 65535.0));
        let [red, green, blue] = vertex.tint.to_array().map(|tint| steps(tint.sqrt(), 255.0));
        let extras = steps(vertex.glow / 4.0, 63.0) | u32::from(binding.dye.min(2)) << 6;
        let [a, b, c] = (binding.bones).map(|bone| u32::from(bone.min(Skeleton::BONES as u8 - 1)));
        let [second, third] = binding.shares.map(|share| u32::from(share.min(127)));
        let shift = binding.shift / Binding::MAX_SHIFT * 0.5 + 0.5;
        let [x, y, z] = shift.to_array().map(|along| steps(along, 1022.0));
        Self {
            uv: [u | v << 16, red | green << 8 | blue << 16 | extras << 24],
            paint: [
                a | b << 6 | c << 12 | second << 18 | third << 25,
                x | y << 10 | z << 20 | u32::from(binding.morph.min(2)) << 30,
            ],
            ..Self::from(vertex)
        }
    }
}

/// Each is the triangles (0, 1, 2) and (0, 2, 3). A triangle that shares no edge with the next has a
/// quad to itself, whose other half is empty. One that names a missing vertex is left out.
pub(super) fn quads(mesh: &Mesh) -> Vec<[u32; 4]> {
    let exists = |index: &u32| (*index as usize) < mesh.vertices.len();
    let whole = |triangle: &&[u32; 3]| triangle.iter().all(exists);
    let mut triangles = mesh.indices.as_chunks().0.iter().filter(whole).peekable();
    let mut quads = Vec::with_capacity(mesh.indices.len() / 6);
    while let Some(&[a, b, c]) = triangles.next() {
        let joined = triangles.peek().and_then(|next| join([a, b, c], **next));
        triangles.next_if(|_| joined.is_some());
        quads.push(joined.unwrap_or([a, b, c, c]));
    }
    if quads.len() > SORTED_FROM {
        let position = |quad: &[u32; 4]| mesh.vertices[quad[0] as usize].position;
        let low = quads.iter().map(position).fold(Vec3::MAX, Vec3::min);
        let high = quads.iter().map(position).fold(Vec3::MIN, Vec3::max);
        let scale = 1023.0 / (high - low).max_element();
        quads.sort_by_cached_key(|quad| interleaved(((position(quad) - low) * scale).as_uvec3()));
    }
    quads
}

fn join(first: [u32; 3], second: [u32; 3]) -> Option<[u32; 4]> {
    let turns = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    turns(first).into_iter().find_map(|[a, b, c]| {
        let other = turns(second).into_iter().find(|other| other[..2] == [a, c]);
        other.map(|[.., d]| [a, b, c, d])
    })
}

/// A place along a curve that keeps near cells together.
fn interleaved(cell: UVec3) -> u32 {
    let spread = |mut bits: u32| {
        bits = (bits | bits << 16) & 0x0300_00ff;
        bits = (bits | bits << 8) & 0x0300_f00f;
        bits = (bits | bits << 4) & 0x030c_30c3;
        (bits | bits << 2) & 0x0924_9249
    };
    spread(cell.y) | spread(cell.x) << 1 | spread(cell.z) << 2
}

#[cfg(test)]
mod tests {
    use super::*;
    use parlor_scene::shapes::sphere;

    fn triangles(indices: impl Iterator<Item = [u32; 3]>) -> Vec<[u32; 3]> {
        let lowest_first = |[a, b, c]: [u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
        let solid = indices.filter(|[a, b, c]| a != b && b != c && c != a);
        let mut triangles: Vec<_> = solid.map(lowest_first).collect();
        triangles.sort_unstable();
        triangles
    }

    #[test]
    fn every_triangle_is_kept_with_its_winding_and_pairs_share_a_quad() {
        let mut mesh = sphere(1.0, 64);
        let pairs = mesh.indices.len() / 6;
        mesh.indices.extend([0, 70, 300]);
        let wanted = triangles(mesh.indices.as_chunks().0.iter().copied());
        mesh.indices.extend([1, 2, u32::MAX, 5]);
        let quads = quads(&mesh);
        assert!(quads.len() == pairs + 1 && pairs > SORTED_FROM);
        let halves = quads
            .iter()
            .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
        assert_eq!(triangles(halves), wanted);
    }
}
