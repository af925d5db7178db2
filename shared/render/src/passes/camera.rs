//! Depth of field, motion blur and lens flare, for a frame with one view.

use super::filter::halved;
use super::{Filter, LIGHT_FORMAT, Workshop};
use crate::frame::Frame;
use crate::graph::{Graph, TextureId};
use crate::lenses::Aimed;
use crate::pipeline::{EXACT, FILTERED};
use glam::Mat4;
use parlor_scene::Scene;
use parlor_space::Place;

/// Metres that a camera can move in one frame without having been put somewhere else.
const LONGEST_STEP: f32 = 2.0;

pub(super) struct Camera {
    /// The blur of what is out of focus, at half size.
    spread: Option<Filter>,
    filters: Vec<Filter>,
    smears: bool,
    /// The last frame's origin, eye and projection.
    last: Option<(Place, Mat4, Mat4)>,
}

impl Camera {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let (effects, mut module) = (shop.variant.effects, None);
        let all = [
            (effects.depth_of_field, ["cover", "defocus"]),
            (effects.motion_blur, ["cover", "smear"]),
            (effects.flare, ["cover_flared", "flare"]),
        ];
        let filter = |(_, entries)| {
            let module = module.get_or_insert_with(|| shop.module("camera"));
            Filter::with_vertex(
                shop,
                module,
                entries,
                &[FILTERED, EXACT, FILTERED],
                shop.variant.light_format,
            )
        };
        let spread = || {
            Filter::new(
                shop,
                &shop.module("camera"),
                "spread_light",
                &[FILTERED, EXACT],
                LIGHT_FORMAT,
            )
        };
        Self {
            spread: effects.depth_of_field.then(spread),
            filters: all.into_iter().filter(|(on, _)| *on).map(filter).collect(),
            smears: effects.motion_blur,
            last: None,
        }
    }

    pub(super) fn prepare(&mut self, scene: &Scene, aimed: &mut Aimed<'_>) {
        let now = (scene.origin, aimed.world_from_eye, aimed.projection);
        if let Some((origin, eye, projection)) = self.last.replace(now).filter(|_| self.smears)
            && origin == scene.origin
            && let Some(from_clip) = aimed.reprojection(eye, projection, LONGEST_STEP)
        {
            aimed.past.from_clip = from_clip;
        }
    }

    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        view: usize,
        light: TextureId,
        depth: TextureId,
    ) -> TextureId {
        let size = frame.views[view].size;
        let spread = |filter: &'a Filter| {
            filter.make(graph, frame, view, "blur", halved(size), &[light, depth])
        };
        let spread = self.spread.as_ref().map_or(light, spread);
        (self.filters.iter()).fold(light, |light, filter| {
            filter.make(graph, frame, view, "light", size, &[light, depth, spread])
        })
    }
}
