//! The noise that the outdoors is made from, baked once, and the picture of the clouds in every
//! direction, of which a frame marches one band.

use super::{Filter, LIGHT_FORMAT, Workshop};
use crate::frame::Frame;
use crate::graph::{Graph, Slot, Span, Spec, TextureId};
use crate::pipeline::FILTERED;
use glam::Vec3;
use parlor_scene::Scene;
use parlor_space::Place;

/// `solid_noise` in `shaders/include/cloud.wgsl` counts on it.
const NOISE_SIDE: u32 = 256;
const BANDS: u32 = 8;

/// What the clouds were last marched for.
#[derive(Clone, Copy)]
struct Marched {
    viewer: Place,
    seconds: f64,
    cover: f32,
    sun: Vec3,
}

pub(super) struct Clouds {
    noise: (Filter, Slot),
    /// Where clouds are volumes.
    picture: Option<(Filter, Slot)>,
    last: Option<Marched>,
    is_new: bool,
    band: u32,
    /// Whether so much has changed that the whole picture is marched at once.
    has_leapt: bool,
}

impl Clouds {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let baked = |module, name, reads, side| {
            let (size, format) = ([side; 2], LIGHT_FORMAT);
            (
                Filter::new(shop, &shop.module(module), name, reads, format),
                Slot::new(shop.gpu, Spec { size, format }),
            )
        };
        let side = [None, None, Some(896), Some(1280)][shop.variant.effects.clouds as usize];
        Self {
            noise: baked("noise", "bake_noise", &[], NOISE_SIDE),
            picture: side.map(|side| baked("clouds", "march_clouds", &[FILTERED], side)),
            last: None,
            is_new: true,
            band: 0,
            has_leapt: true,
        }
    }

    pub(super) fn prepare(&mut self, scene: &Scene, viewer: Vec3) {
        let Some(outdoors) = &scene.outdoors else {
            return;
        };
        let (sky, weather) = (&scene.environment, outdoors.weather);
        let now = Marched {
            viewer: scene.origin + viewer,
            seconds: outdoors.seconds,
            cover: weather.clouds + weather.overcast,
            // The moon takes the sun's place while both are dark, which must not cost a whole picture.
            sun: sky.sun_direction * sky.sun.0.max_element(),
        };
        self.is_new = self.last.is_none();
        self.has_leapt = self.last.replace(now).is_none_or(|last| {
            now.viewer.minus(last.viewer).length() > 100.0
                || (now.seconds - last.seconds).abs() > 20.0
                || (now.cover - last.cover).abs() > 0.1
                || now.sun.distance(last.sun) > 0.1
        });
        self.band = (self.band + 1) % BANDS;
    }

    /// The noise, and the clouds' picture if they have one.
    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
    ) -> (TextureId, Option<TextureId>) {
        let noise = graph.keep("noise", &self.noise.1, Span::Fixed);
        if self.is_new {
            self.noise.0.fill(graph, frame, None, &[], noise);
        }
        let march = |(filter, slot): &'a (Filter, Slot)| {
            let picture = graph.keep("clouds", slot, Span::Fixed);
            match self.has_leapt {
                true => filter.fill(graph, frame, None, &[noise], picture),
                false => filter.fill_band(graph, frame, [self.band, BANDS], &[noise], picture),
            }
            picture
        };
        (noise, self.picture.as_ref().map(march))
    }
}
