//! Every mesh's quads, in pages of one texture, kept in step with the scene by revision.

use super::UPLOADED;
use super::quads::{Corner, quads};
use crate::Gpu;
use crate::frustum::Ball;
use crate::pipeline::write_rows;
use glam::Vec2;
use parlor_scene::{Mesh, Retained, shapes};
use std::ops::Range;

/// Fewer would make GPUs idle between instances, and more would waste work on small meshes.
pub(crate) const PAGE_QUADS: usize = 32;
const PAGES_A_ROW: usize = 8;
const ROW_QUADS: usize = PAGE_QUADS * PAGES_A_ROW;
/// Texels, which is as wide as WebGL2 promises.
const WIDTH: u32 = ROW_QUADS as u32 * 4 * 2;
/// 8 MB, for 131,000 triangles.
const FIRST_ROWS: u32 = 256;
/// 128 MB, for two million.
const MOST_ROWS: u32 = 4096;

/// A part of a mesh that is culled as one.
pub(crate) struct Row {
    pub(crate) pages: Range<u32>,
    pub(crate) bounds: Ball,
}

#[derive(Default)]
pub(crate) struct Paged {
    pub(crate) revision: u64,
    pub(crate) rows: Vec<Row>,
    pub(crate) bounds: Ball,
}

pub(crate) struct Pages {
    pub(super) texture: wgpu::Texture,
    /// Rows that no mesh has, with the lowest last.
    free: Vec<u32>,
    /// A window's pane, and then the scene's meshes.
    meshes: Vec<Paged>,
}

impl Pages {
    /// The number of a square from -1 to 1 that faces +Z.
    pub(super) const PANE: usize = 0;

    pub(super) fn new(gpu: &Gpu) -> Self {
        Self::with_rows(gpu, FIRST_ROWS)
    }

    fn with_rows(gpu: &Gpu, rows: u32) -> Self {
        let mut pages = Self {
            texture: gpu.texture([WIDTH, rows], 1, wgpu::TextureFormat::Rgba32Uint, UPLOADED),
            free: (0..rows).rev().collect(),
            meshes: Vec::new(),
        };
        let pane = pages.upload(gpu, &shapes::quad(Vec2::ONE));
        pages.meshes.extend(pane);
        pages
    }

    /// The number of the scene's mesh with this index.
    pub(super) const fn number(index: usize) -> usize {
        index + 1
    }

    pub(crate) fn mesh(&self, number: usize) -> Option<&Paged> {
        self.meshes.get(number).filter(|mesh| !mesh.rows.is_empty())
    }

    pub(super) fn update(&mut self, gpu: &Gpu, meshes: &Retained<Mesh>) {
        let count = Self::number(meshes.slots().len()).max(self.meshes.len());
        self.meshes.resize_with(count, Paged::default);
        for (held, slot) in self.meshes[Self::number(0)..]
            .iter_mut()
            .zip(meshes.slots())
        {
            if held.revision != slot.map_or(0, |(revision, _)| revision) {
                let rows = std::mem::take(held).rows.into_iter().rev();
                (self.free).extend(rows.map(|row| row.pages.start / PAGES_A_ROW as u32));
            }
        }
        for (index, slot) in meshes.slots().enumerate() {
            let stale = |(revision, _): &(u64, &Mesh)| {
                *revision != self.meshes[Self::number(index)].revision
            };
            let Some((revision, mesh)) = slot.filter(stale) else {
                continue;
            };
            let (paged, rows) = (self.upload(gpu, mesh), self.texture.height());
            if paged.is_none() {
                if rows * 2 <= MOST_ROWS.min(gpu.max_side) {
                    *self = Self::with_rows(gpu, rows * 2);
                    return self.update(gpu, meshes);
                }
                let (own, most) = (mesh.indices.len() / 3, rows as usize * ROW_QUADS * 2);
                log::error!("a mesh of {own} triangles is left out: all together may have {most}");
            }
            self.meshes[Self::number(index)] = Paged {
                revision,
                ..paged.unwrap_or_default()
            };
        }
    }

    /// Gives nothing if there is no room.
    fn upload(&mut self, gpu: &Gpu, mesh: &Mesh) -> Option<Paged> {
        if mesh.indices.len() / 6 > self.free.len() * ROW_QUADS {
            return None;
        }
        let quads = quads(mesh);
        let spare = self
            .free
            .len()
            .checked_sub(quads.len().div_ceil(ROW_QUADS))?;
        let packed = Corner::all(mesh);
        let numbers = Vec::from_iter(self.free.drain(spare..).rev());
        let (mut parts, mut rows, mut corners) = (quads.chunks(ROW_QUADS), Vec::new(), Vec::new());
        // Neighbouring rows go in one write: WebGL's drivers may make a whole pass of each.
        for run in numbers.chunk_by(|row, next| row + 1 == *next) {
            corners.clear();
            for (row, quads) in run.iter().zip(&mut parts) {
                let (start, first) = (corners.len(), row * PAGES_A_ROW as u32);
                let indices = quads.as_flattened().iter();
                corners.extend(indices.map(|index| packed[*index as usize]));
                rows.push(Row {
                    pages: first..first + quads.len().div_ceil(PAGE_QUADS) as u32,
                    bounds: Ball::around(corners[start..].iter().map(|corner| corner.position)),
                });
            }
            let unit = if run.len() > 1 { ROW_QUADS } else { PAGE_QUADS };
            corners.resize(corners.len().next_multiple_of(unit * 4), Corner::default());
            let (width, bytes) = (corners.len() as u32 * 2, bytemuck::cast_slice(&corners));
            write_rows(gpu, &self.texture, [run[0], 0, 0], width.min(WIDTH), bytes);
        }
        Some(Paged {
            revision: 0,
            rows,
            bounds: Ball::around(packed.iter().map(|corner| corner.position)),
        })
    }
}
