//! A haze around what is very bright, made for each view from its own light alone.

use super::filter::halved;
use super::{Filter, Workshop};
use crate::frame::Frame;
use crate::graph::{Graph, TextureId};
use crate::pipeline::FILTERED;

/// It is halved until it has no more rows than this, so that it is as wide at any resolution.
const FEWEST_ROWS: u32 = 40;

pub(super) struct Bloom {
    gather: Filter,
    halve: Filter,
    double: Filter,
}

impl Bloom {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let (module, format) = (&shop.module("bloom"), shop.variant.light_format);
        Self {
            gather: Filter::new(shop, module, "gather_excess", &[FILTERED], format),
            halve: Filter::new(shop, module, "halve", &[FILTERED], format),
            double: Filter::new(shop, module, "double_and_add", &[FILTERED; 2], format),
        }
    }

    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        view: usize,
        light: TextureId,
    ) -> TextureId {
        let mut size = halved(frame.views[view].size);
        let mut bloom = self
            .gather
            .make(graph, frame, view, "bloom", size, &[light]);
        let mut larger = Vec::new();
        while size[0].min(size[1]) > FEWEST_ROWS {
            larger.push(bloom);
            size = halved(size);
            bloom = self.halve.make(graph, frame, view, "bloom", size, &[bloom]);
        }
        for level in larger.into_iter().rev() {
            let size = graph.size(level);
            bloom = self
                .double
                .make(graph, frame, view, "bloom", size, &[bloom, level]);
        }
        bloom
    }
}
