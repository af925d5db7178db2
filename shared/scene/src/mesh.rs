//! Triangle meshes, and merging many into one.

use crate::{Binding, Colour};
use glam::{Affine3A, Vec2, Vec3};

/// A corner of a triangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    /// Metres, in the mesh's own axes.
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
    /// Textures repeat beyond 0 and 1.
    pub uv: Vec2,
    /// Multiplies the material's colour. It can carry baked shade.
    pub tint: Vec3,
    /// Added to the material's glow.
    pub glow: f32,
}

impl Vertex {
    /// A white vertex that does not glow.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self {
            position,
            normal,
            uv,
            tint: Vec3::ONE,
            glow: 0.0,
        }
    }
}

/// Triangles that wind anticlockwise as seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// One for each vertex of a mesh that a skeleton poses, or else none. Its uv are from -4 to 4.
    pub bindings: Vec<Binding>,
}

impl Mesh {
    /// A sheet of quads. Seen from outside, columns run to the right and rows run up.
    pub fn grid(columns: usize, rows: usize, vertex: impl Fn(usize, usize) -> Vertex) -> Self {
        let mut mesh = Self::default();
        for row in 0..=rows {
            let line = (0..=columns).map(|column| vertex(column, row));
            mesh.vertices.extend(line);
        }
        let stride = columns as u32 + 1;
        for row in 0..rows as u32 {
            for low in (0..columns as u32).map(|column| row * stride + column) {
                let high = low + stride;
                mesh.indices
                    .extend([low, low + 1, high + 1, low, high + 1, high]);
            }
        }
        mesh
    }

    /// The mesh with every vertex in one colour.
    pub fn painted(mut self, colour: Colour) -> Self {
        for vertex in &mut self.vertices {
            vertex.tint = colour.0;
        }
        self
    }

    /// The mesh with every vertex giving off `glow` times its colour.
    pub fn glowing(mut self, glow: f32) -> Self {
        for vertex in &mut self.vertices {
            vertex.glow = glow;
        }
        self
    }

    /// Adds a copy of `part`, moved by `transform`.
    pub fn add(&mut self, part: &Self, transform: Affine3A) {
        let first = self.vertices.len() as u32;
        let normals = transform.matrix3.inverse().transpose();
        self.vertices
            .extend(part.vertices.iter().map(|vertex| Vertex {
                position: transform.transform_point3(vertex.position),
                normal: (normals * vertex.normal).normalize_or_zero(),
                ..*vertex
            }));
        self.indices
            .extend(part.indices.iter().map(|index| first + index));
    }

    /// Adds a copy of `part` at `position`.
    pub fn add_at(&mut self, part: &Self, position: Vec3) {
        self.add(part, Affine3A::from_translation(position));
    }
}
