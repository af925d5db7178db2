//! Shade in corners, found at half the view's size and then blurred.

use super::filter::halved;
use super::{Filter, GBuffer, Workshop};
use crate::frame::Frame;
use crate::graph::{Graph, TextureId};
use crate::pipeline::EXACT;

pub(super) struct Occlusion {
    find: Filter,
    blur: Filter,
}

impl Occlusion {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let (module, format) = (&shop.module("occlusion"), wgpu::TextureFormat::R8Unorm);
        Self {
            find: Filter::new(shop, module, "find_horizons", &[EXACT; 2], format),
            blur: Filter::new(shop, module, "blur_occlusion", &[EXACT; 3], format),
        }
    }

    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        view: usize,
        GBuffer { shape, depth, .. }: GBuffer,
    ) -> TextureId {
        let size = halved(frame.views[view].size);
        let noisy = self
            .find
            .make(graph, frame, view, "horizons", size, &[depth, shape]);
        self.blur.make(
            graph,
            frame,
            view,
            "occlusion",
            size,
            &[depth, shape, noisy],
        )
    }
}
