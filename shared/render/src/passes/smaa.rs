//! Smooths the stairs along edges by their shape.

use super::{Filter, Workshop};
use crate::frame::Frame;
use crate::graph::{Graph, TextureId};
use crate::pipeline::EXACT;
use wgpu::TextureFormat::{Rg8Unorm, Rgba8Unorm};

pub(super) struct Smaa {
    find: Filter,
    weigh: Filter,
    blend: Filter,
}

impl Smaa {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let module = &shop.module("smaa");
        Self {
            find: Filter::new(shop, module, "find_edges", &[EXACT], Rg8Unorm),
            weigh: Filter::new(shop, module, "weigh_edges", &[EXACT], Rgba8Unorm),
            blend: Filter::new(
                shop,
                module,
                "blend_edges",
                &[EXACT; 2],
                shop.variant.light_format,
            ),
        }
    }

    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        view: usize,
        light: TextureId,
    ) -> TextureId {
        let size = frame.views[view].size;
        let edges = self.find.make(graph, frame, view, "edges", size, &[light]);
        let weights = self
            .weigh
            .make(graph, frame, view, "weights", size, &[edges]);
        self.blend
            .make(graph, frame, view, "smoothed", size, &[light, weights])
    }
}
