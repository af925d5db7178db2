//! A mesh's triangles as quads, with neighbours together and their corners packed.

use glam::{UVec3, Vec3};
use parlor_scene::{Mesh, Vertex};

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
    uv: [f32; 2],
    /// The square roots of tint and glow, which spends the bits where the eye needs them.
    paint: [u16; 4],
}

impl From<&Vertex> for Corner {
    fn from(vertex: &Vertex) -> Self {
        let normal = (vertex.normal.clamp(Vec3::NEG_ONE, Vec3::ONE) * 511.0 + 511.5).as_uvec3();
        let root = |value: f32| ((value.max(0.0) / MAX_TINT).sqrt() * 65535.0 + 0.5) as u16;
        Self {
            position: vertex.position,
            normal: normal.x | normal.y << 10 | normal.z << 20,
            uv: vertex.uv.into(),
            paint: vertex.tint.extend(vertex.glow).to_array().map(root),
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
