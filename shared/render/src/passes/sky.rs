//! The picture of the sky and of its light, baked when the sky has changed. Outdoors, where it
//! changes all the time, a frame bakes one of its six parts.

use super::{Filter, LIGHT_FORMAT, Workshop};
use crate::frame::Frame;
use crate::graph::{Graph, Slot, Span, Spec, TextureId};
use crate::pipeline::FILTERED;
use glam::Vec3;
use parlor_scene::{Scene, Weather};

/// `SKY_SIDE` and `SKY_LEVELS` in `shaders/include/sky_map.wgsl`.
const SIDE: u32 = 64;
const LEVELS: u32 = 5;
/// A change in any of its numbers beyond this is baked whole, at once.
const LEAP: f32 = 0.1;

/// What a frame bakes.
#[derive(Clone, Copy)]
enum Work {
    None,
    All,
    Radiance,
    Level(u32),
}

pub(super) struct Sky {
    bakes: [Filter; 2],
    radiance: Slot,
    light: Slot,
    /// What the pictures were made from. Which way round the sun stands makes no difference to them.
    baked: Option<[Vec3; 6]>,
    work: Work,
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
            work: Work::None,
        }
    }

    pub(super) fn prepare(&mut self, scene: &Scene) {
        let sky = &scene.environment;
        let weather = scene.outdoors.as_ref().map(|outdoors| outdoors.weather);
        let Weather { overcast, rain, .. } = weather.unwrap_or_default();
        let height = (sky.sun_direction.y * 1024.0).round() / 1024.0;
        let rest = [
            Vec3::new(height * 2.0, sky.atmosphere, 0.0),
            Vec3::new(overcast, rain, 0.0),
        ];
        let wanted = [
            sky.sun.0,
            sky.zenith.0,
            sky.horizon.0,
            sky.ground.0,
            rest[0],
            rest[1],
        ];
        let is_near = |baked: [Vec3; 6]| {
            baked
                .iter()
                .zip(wanted)
                .all(|(old, new)| old.abs_diff_eq(new, LEAP))
        };
        self.work = match self.work {
            _ if self.baked != Some(wanted)
                && !(weather.is_some() && self.baked.is_some_and(is_near)) =>
            {
                Work::All
            }
            Work::Radiance => Work::Level(0),
            Work::Level(level) if level + 1 < LEVELS => Work::Level(level + 1),
            _ if self.baked != Some(wanted) => Work::Radiance,
            _ => Work::None,
        };
        if matches!(self.work, Work::All | Work::Radiance) {
            self.baked = Some(wanted);
        }
    }

    pub(super) fn add<'a>(&'a self, graph: &mut Graph<'a>, frame: &'a Frame<'a>) -> TextureId {
        let radiance = graph.keep("radiance", &self.radiance, Span::Fixed);
        let light = graph.keep("sky", &self.light, Span::Fixed);
        if matches!(self.work, Work::All | Work::Radiance) {
            self.bakes[0].fill(graph, frame, None, &[], radiance);
        }
        match self.work {
            Work::All => self.bakes[1].fill(graph, frame, None, &[radiance], light),
            Work::Level(level) => {
                self.bakes[1].fill_band(graph, frame, [level, LEVELS], &[radiance], light)
            }
            Work::Radiance | Work::None => {}
        }
        light
    }
}
