//! One frame's data on the GPU, which every pass draws from.

use crate::blocks::BlockStore;
use crate::graph::Recording;
use crate::grass::Grass;
use crate::lenses::Aimed;
use crate::lists::Lists;
use crate::passes::Sieve;
use crate::sheets::Sheets;
use crate::store::{PAGE_QUADS, Store};
use crate::sun::Sun;
use crate::uniforms::Uniforms;
use parlor_scene::Scene;
use std::ops::Range;

pub(crate) struct Frame<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) store: &'a Store,
    pub(crate) grass: Option<&'a Grass>,
    /// If it has culled the blocks that are seen directly.
    pub(crate) sieve: Option<&'a Sieve>,
    pub(crate) blocks: Option<&'a BlockStore>,
    pub(crate) lists: &'a Lists,
    pub(crate) sheets: &'a Sheets,
    pub(crate) uniforms: &'a Uniforms,
    pub(crate) sun: &'a Sun,
    pub(crate) views: &'a [Aimed<'a>],
}

impl Frame<'_> {
    /// Readies a pass for [`Frame::draw_pages`].
    pub(crate) fn bind_pages(&self, pass: &mut Recording<'_>) {
        pass.raw.set_bind_group(2, &self.store.group, &[]);
        (pass.raw).set_index_buffer(self.store.indices.slice(..), wgpu::IndexFormat::Uint16);
        (pass.raw).set_vertex_buffer(0, self.lists.stream.buffer().slice(..));
    }

    /// Draws one of the lists.
    pub(crate) fn draw_pages(
        &self,
        pass: &mut Recording<'_>,
        pipeline: &wgpu::RenderPipeline,
        list: &Range<u32>,
    ) {
        if !list.is_empty() {
            pass.raw.set_pipeline(pipeline);
            pass.draw_indexed(0..PAGE_QUADS as u32 * 6, list.clone());
        }
    }

    /// Of the textures and buffers that the graph does not hold.
    pub(crate) fn bytes(&self) -> u64 {
        self.store.bytes()
            + self.blocks.map_or(0, BlockStore::bytes)
            + self.grass.map_or(0, |grass| grass.stream.bytes())
            + self.sieve.map_or(0, Sieve::bytes)
            + self.lists.stream.bytes()
            + self.sheets.bytes()
            + self.uniforms.bytes()
    }
}
