//! One exposure for all views, kept in a texel so that the CPU never waits for it.

use super::{Developed, Filter, LIGHT_FORMAT, Workshop};
use crate::Viewport;
use crate::frame::Frame;
use crate::graph::{Graph, Slot, Span, Spec, TextureId};
use crate::pipeline::{EXACT, FILTERED};

/// Texels along the side of each view's tile.
const TILE: u32 = 12;
/// Seconds in which the exposure goes half of the way. It is too slow to make a flash.
const HALF_LIFE: f32 = 0.7;

pub(super) struct Exposure {
    meter: Filter,
    adapt: Filter,
    /// The one that this frame writes is first.
    values: [Slot; 2],
    last_frame: Option<f64>,
}

impl Exposure {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let (module, format) = (&shop.module("exposure"), LIGHT_FORMAT);
        Self {
            meter: Filter::new(shop, module, "meter", &[FILTERED], format),
            adapt: Filter::new(shop, module, "adapt", &[EXACT; 2], format),
            values: [(); 2].map(|()| {
                Slot::new(
                    shop.gpu,
                    Spec {
                        size: [1; 2],
                        format,
                    },
                )
            }),
            last_frame: None,
        }
    }

    /// How far it should move towards what this frame measures.
    pub(super) fn prepare(&mut self, now: f64) -> f32 {
        self.values.swap(0, 1);
        let seconds = self
            .last_frame
            .replace(now)
            .map(|last| (now - last).max(0.0) as f32);
        seconds.map_or(1.0, |seconds| 1.0 - (-seconds / HALF_LIFE).exp2())
    }

    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        views: &[Developed],
    ) -> TextureId {
        let lights: Vec<_> = views.iter().map(|view| view.light).collect();
        let (size, format) = ([TILE * views.len() as u32, TILE], self.meter.format);
        let tiles = graph.create("brightness", Spec { size, format }, Span::Fixed);
        graph.pass(self.meter.declare(&lights, tiles), move |pass| {
            pass.raw.set_pipeline(&self.meter.pipeline);
            for view in 0..frame.views.len() {
                pass.confine(Viewport {
                    x: view as u32 * TILE,
                    ..Viewport::sized([TILE; 2])
                });
                frame.uniforms.look(pass, view);
                pass.read(view);
                pass.draw(0..3);
            }
        });
        let [now, last] =
            (self.values.each_ref()).map(|slot| graph.keep("exposure", slot, Span::Fixed));
        self.adapt.fill(graph, frame, None, &[tiles, last], now);
        now
    }
}
