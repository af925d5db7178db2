//! A pass that is being recorded. Every draw goes through it, and is counted.

use crate::Viewport;
use std::ops::Range;

pub(crate) struct Recording<'a> {
    pub(crate) raw: wgpu::RenderPass<'a>,
    reads: Vec<wgpu::BindGroup>,
    counts_fragments: bool,
    draws: u32,
    triangles: u64,
}

impl<'a> Recording<'a> {
    /// It starts with its first set of reads bound.
    pub(super) fn new(
        mut raw: wgpu::RenderPass<'a>,
        reads: Vec<wgpu::BindGroup>,
        fragments: Option<(&wgpu::QuerySet, u32)>,
    ) -> Self {
        if let Some((set, index)) = fragments {
            raw.begin_pipeline_statistics_query(set, index);
        }
        if let Some(first) = reads.first() {
            raw.set_bind_group(1, first, &[]);
        }
        Self {
            raw,
            reads,
            counts_fragments: fragments.is_some(),
            draws: 0,
            triangles: 0,
        }
    }

    pub(crate) fn read(&mut self, set: usize) {
        self.raw.set_bind_group(1, &self.reads[set], &[]);
    }

    pub(crate) fn scissor(&mut self, area: Viewport) {
        (self.raw).set_scissor_rect(area.x, area.y, area.width, area.height);
    }

    /// Draws into this part alone, as if it were the whole.
    pub(crate) fn confine(&mut self, area: Viewport) {
        let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|n| n as f32);
        self.raw.set_viewport(x, y, width, height, 0.0, 1.0);
        self.scissor(area);
    }

    /// One triangle, or a strip.
    pub(crate) fn draw(&mut self, vertices: Range<u32>) {
        self.draws += 1;
        self.triangles += vertices.len() as u64 - 2;
        self.raw.draw(vertices, 0..1);
    }

    pub(crate) fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.draws += 1;
        self.triangles += indices.len() as u64 / 3 * instances.len() as u64;
        self.raw.draw_indexed(indices, 0, instances);
    }

    /// A draw that the GPU has set up. It is counted as if it had all of the `most` triangles.
    pub(crate) fn draw_indirect(&mut self, buffer: &wgpu::Buffer, offset: u64, most: u64) {
        self.draws += 1;
        self.triangles += most;
        self.raw.draw_indexed_indirect(buffer, offset);
    }

    /// Its draws and triangles.
    pub(super) fn finish(mut self) -> (u32, u64) {
        if self.counts_fragments {
            self.raw.end_pipeline_statistics_query();
        }
        (self.draws, self.triangles)
    }
}
