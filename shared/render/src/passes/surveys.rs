//! Maps of the world besides the cascades: roofs from above, far shadows, and the colours of glass.

use super::blocks::BlockPipelines;
use super::shadow::{Casting, FORMAT};
use super::{LIGHT_FORMAT, Workshop};
use crate::frame::Frame;
use crate::graph::{Declaration, Graph, Slot, Span, Spec, TextureId};
use crate::pipeline::Recipe;
use crate::sun::{Map, Role};
use crate::uniforms::Placing;
use glam::{Mat4, Vec3};
use parlor_scene::{Listed, Scene};
use parlor_space::Place;
use std::sync::Arc;
use wgpu::{BlendComponent, BlendFactor, BlendOperation};

/// Texels along each map's side, and the metres that it reaches across and along its view.
const ROOFS: (u32, [f32; 2]) = (512, [24.0, 96.0]);
const FAR: (u32, [f32; 2]) = (2048, [512.0, 640.0]);
const TINTS: u32 = 1024;
/// The far map is drawn again when the sun has moved this many radians or the viewer this many
/// metres, and at most once in this many seconds for blocks that have changed.
const FAR_PATIENCE: (f32, f32, f64) = (0.006, 48.0, 1.0);

/// What the far map holds.
struct Surveyed {
    clip_from_world: Mat4,
    origin: Place,
    viewer: Vec3,
    sun: Vec3,
    patches: Arc<[Listed]>,
    time: f64,
}

pub(super) struct Surveys {
    casting: Casting,
    roofs: Option<Slot>,
    far: Option<Slot>,
    surveyed: Option<Surveyed>,
    tinting: Option<BlockPipelines<1>>,
}

impl Surveys {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let effects = shop.variant.effects;
        let slot = |side| {
            Slot::new(
                shop.gpu,
                Spec {
                    size: [side; 2],
                    format: FORMAT,
                },
            )
        };
        let blend = |operation| BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation,
        };
        let tint = Recipe {
            vertex: "cast_block",
            fragment: Some("tint_sunlight"),
            formats: &[LIGHT_FORMAT],
            blend: Some(wgpu::BlendState {
                color: blend(BlendOperation::Add),
                alpha: blend(BlendOperation::Max),
            }),
            ..Recipe::default()
        };
        Self {
            casting: Casting::new(shop),
            roofs: (effects.precipitation || effects.wetness).then(|| slot(ROOFS.0)),
            far: effects.far_shadows.then(|| slot(FAR.0)),
            surveyed: None,
            tinting: (effects.tinted_shadows)
                .then(|| BlockPipelines::new(shop, "blocks", None, [tint]))
                .flatten(),
        }
    }

    /// The maps that this frame must draw, and where each lies.
    pub(super) fn prepare(&mut self, scene: &Scene, viewer: Vec3) -> (Vec<Map>, Placing) {
        let (mut maps, mut placing) = (Vec::new(), Placing::default());
        let weather = scene
            .outdoors
            .as_ref()
            .map(|it| it.weather)
            .unwrap_or_default();
        if self.roofs.is_some()
            && weather.rain + weather.snow + weather.wetness + weather.settled > 0.0
        {
            let map = Map::around(Role::Roofs, viewer, Vec3::Y, ROOFS.1, ROOFS.0);
            placing.roof_from_world = map.lens.clip_from_world;
            maps.push(map);
        }
        if let Some(blocks) = scene.blocks.as_ref().filter(|_| self.far.is_some()) {
            let (sun, (radians, metres, seconds)) = (scene.environment.sun_direction, FAR_PATIENCE);
            self.surveyed.take_if(|old| {
                old.origin != scene.origin
                    || old.sun.distance(sun) > radians
                    || old.viewer.distance(viewer) > metres
                    || (!Arc::ptr_eq(&old.patches, &blocks.patches)
                        && scene.now - old.time >= seconds)
            });
            let surveyed = self.surveyed.get_or_insert_with(|| {
                let map = Map::around(Role::Far, viewer, sun, FAR.1, FAR.0);
                maps.push(map);
                Surveyed {
                    clip_from_world: map.lens.clip_from_world,
                    origin: scene.origin,
                    viewer,
                    sun,
                    patches: Arc::clone(&blocks.patches),
                    time: scene.now,
                }
            });
            placing.far_from_world = surveyed.clip_from_world;
        }
        (maps, placing)
    }

    /// The roofs, the far shadows and the colours of glass.
    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
    ) -> [Option<TextureId>; 3] {
        let mut survey = |name, role, slot: &'a Option<Slot>| {
            let map = graph.keep(name, slot.as_ref()?, Span::Fixed);
            if let Some(index) = frame.sun.all().position(|map| map.role == role) {
                let declaration = Declaration {
                    name,
                    depth: Some(map),
                    far: 1.0,
                    ..Declaration::default()
                };
                graph.pass(declaration, move |pass| {
                    frame.uniforms.look_from_sun(pass);
                    frame.bind_pages(pass);
                    self.casting.draw(pass, frame, index);
                });
            }
            Some(map)
        };
        let maps = [
            survey("roofs", Role::Roofs, &self.roofs),
            survey("far shadows", Role::Far, &self.far),
        ];
        let tints = self.tinting.as_ref().map(|tinting| {
            let spec = Spec {
                size: [TINTS; 2],
                format: LIGHT_FORMAT,
            };
            let tints = graph.create("tints", spec, Span::Fixed);
            let declaration = Declaration {
                name: "tints",
                colours: vec![tints],
                ..Declaration::default()
            };
            graph.pass(declaration, move |pass| {
                frame.uniforms.look_from_sun(pass);
                frame.bind_pages(pass);
                tinting.tint(pass, frame);
            });
            tints
        });
        [maps[0], maps[1], tints]
    }
}
