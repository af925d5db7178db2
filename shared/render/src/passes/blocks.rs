//! Blocks' draws within the shadow, geometry and lighting passes. Each takes the state of the
//! pipelines beside it.

use super::Workshop;
use crate::blocks::{BlockStore, ITEM_LAYOUT, Layer, group_layout};
use crate::frame::Frame;
use crate::graph::Recording;
use crate::pipeline::{Program, Recipe};
use crate::store::PAGE_QUADS;
use std::ops::Range;

pub(super) struct BlockPipelines<const COUNT: usize>([wgpu::RenderPipeline; COUNT]);

impl<const COUNT: usize> BlockPipelines<COUNT> {
    /// Nothing for a scene without blocks. Their vertex stages drop the faces that are turned away.
    pub(super) fn new(
        shop: &Workshop<'_>,
        module: &str,
        reads: Option<&wgpu::BindGroupLayout>,
        recipes: [Recipe<'_>; COUNT],
    ) -> Option<Self> {
        shop.variant.blocks.then(|| {
            let device = &shop.gpu.device;
            let own = group_layout(device);
            let groups = [Some(&shop.layouts.frame), reads, Some(&own)];
            let program = Program::new(device, &shop.module(module), &groups);
            Self(recipes.map(|recipe| {
                let recipe = Recipe {
                    buffers: &[ITEM_LAYOUT],
                    primitive: Default::default(),
                    ..recipe
                };
                program.build(device, recipe)
            }))
        })
    }

    /// Draws a list with each pipeline, and leaves the pass ready for meshes again.
    fn draw(
        &self,
        pass: &mut Recording<'_>,
        frame: &Frame<'_>,
        lists: impl FnOnce(&BlockStore) -> [Range<u32>; COUNT],
    ) {
        let Some(store) = frame.blocks else {
            return;
        };
        pass.raw.set_bind_group(2, &store.group, &[]);
        (pass.raw).set_vertex_buffer(0, store.lists.stream.buffer().slice(..));
        for (pipeline, list) in self.0.iter().zip(lists(store)) {
            if !list.is_empty() {
                pass.raw.set_pipeline(pipeline);
                pass.draw_indexed(0..PAGE_QUADS as u32 * 6, list);
            }
        }
        frame.bind_pages(pass);
    }
}

/// The first is for whole faces, and the second may discard.
impl BlockPipelines<2> {
    pub(super) fn cast(&self, pass: &mut Recording<'_>, frame: &Frame<'_>, map: usize) {
        self.draw(pass, frame, |store| {
            let [opaque, holed, sheer] = store.lists.casters[map].clone();
            // Rain comes through neither leaves nor glass, and from afar leaves have no holes.
            match map >= frame.sun.maps.len() {
                true => [opaque.start..holed.end.max(sheer.end), 0..0],
                false => [opaque, holed],
            }
        });
    }

    /// Through a window, any face may be cut off.
    pub(super) fn fill(
        &self,
        pass: &mut Recording<'_>,
        frame: &Frame<'_>,
        view: usize,
        lens: usize,
    ) {
        if let Some((sieve, store)) = frame.sieve.filter(|_| lens == 0).zip(frame.blocks) {
            pass.raw.set_bind_group(2, &store.group, &[]);
            sieve.draw(pass, &self.0);
            return frame.bind_pages(pass);
        }
        self.draw(pass, frame, |store| {
            let [opaque, holed, _] = store.lists.views[view][lens].clone();
            match lens {
                0 => [opaque, holed],
                _ => [0..0, opaque.start..holed.end],
            }
        });
    }
}

impl BlockPipelines<1> {
    pub(super) fn tint(&self, pass: &mut Recording<'_>, frame: &Frame<'_>) {
        self.draw(pass, frame, |store| {
            [store.lists.casters[frame.sun.tinted()][Layer::Sheer as usize].clone()]
        });
    }

    pub(super) fn blend(
        &self,
        pass: &mut Recording<'_>,
        frame: &Frame<'_>,
        view: usize,
        lens: usize,
    ) {
        self.draw(pass, frame, |store| {
            [store.lists.views[view][lens][Layer::Sheer as usize].clone()]
        });
    }
}
