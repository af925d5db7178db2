//! The picture of the sky and of its light, baked on the frames in which the sky has changed.

use super::{Filter, LIGHT_FORMAT, Workshop};
use crate::frame::Frame;
use crate::graph::{Graph, Slot, Span, Spec, TextureId};
use crate::pipeline::FILTERED;
use glam::Vec3;
use parlor_scene::Environment;

/// `SKY_SIDE` and `SKY_LEVELS` in `shaders/include/sky_map.wgsl`.
const SIDE: u32 = 64;
const LEVELS: u32 = 5;

pub(super) struct Sky {
    bakes: [Filter; 2],
    radiance: Slot,
    light: Slot,
    /// What the pictures were made from. Which way round the sun stands makes no difference to them.
    baked: Option<([Vec3; 4], [f32; 2])>,
    is_stale: bool,
}

impl Sky {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let (module, format) = (&shop.module("sky"), LIGHT_FORMAT);
        let slot = |levels: u32| {
            Slot::new(
                shop.gpu,
                Spec {
                    size: [SIDE, SIDE * levels],
                    format,
                },
            )
        };
        Self {
            bakes: [
                Filter::new(shop, module, "bake_radiance", &[], format),
                Filter::new(shop, module, "bake_light", &[FILTERED], format),
            ],
            radiance: slot(1),
            light: slot(LEVELS),
            baked: None,
            is_stale: true,
        }
    }

    pub(super) fn prepare(&mut self, sky: &Environment) {
        let colours = [sky.sun, sky.zenith, sky.horizon, sky.ground].map(|colour| colour.0);
        let wanted = (
            colours,
            [(sky.sun_direction.y * 1024.0).round(), sky.atmosphere],
        );
        self.is_stale = self.baked.replace(wanted) != Some(wanted);
    }

    pub(super) fn add<'a>(&'a self, graph: &mut Graph<'a>, frame: &'a Frame<'a>) -> TextureId {
        let radiance = graph.keep("radiance", &self.radiance, Span::Fixed);
        let light = graph.keep("sky", &self.light, Span::Fixed);
        if self.is_stale {
            self.bakes[0].fill(graph, frame, None, &[], radiance);
            self.bakes[1].fill(graph, frame, None, &[radiance], light);
        }
        light
    }
}
