//! The sods that any view sees, as pages of blades: more of them on those that are near.

use crate::frustum::Ball;
use crate::lenses::Aimed;
use crate::pipeline::Stream;
use crate::{Gpu, tier};
use glam::Vec3;
use parlor_scene::Scene;

/// Beyond this many pages, the last lawns stay bare.
const MOST_PAGES: usize = 1 << 15;

/// `Sod` in `shaders/grass.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Item {
    middle: Vec3,
    colour: [u8; 4],
    light: [u8; 4],
    numbers: [u8; 4],
}

pub(crate) const ITEM_LAYOUT: Option<wgpu::VertexBufferLayout<'_>> = Some(
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Item>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4, 2 => Unorm8x4, 3 => Uint8x4],
    },
);

pub(crate) struct Grass {
    pub(crate) stream: Stream,
    items: Vec<Item>,
}

/// `grass` in `shaders/include/frame.wgsl`.
pub(crate) fn growth(scene: &Scene) -> Vec3 {
    let (tier, [density, height]) = (scene.quality.tier, scene.quality.grass);
    Vec3::new(
        tier.grass_reach(),
        height,
        (tier::blades(tier) * density).clamp(0.25, 32.0),
    )
}

impl Grass {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            stream: Stream::new(
                gpu,
                wgpu::BufferUsages::VERTEX,
                (MOST_PAGES * size_of::<Item>()) as u64,
            ),
            items: Vec::with_capacity(1 << 10),
        }
    }

    pub(crate) const fn pages(&self) -> u32 {
        self.items.len() as u32
    }

    pub(crate) fn update(&mut self, gpu: &Gpu, scene: &Scene, views: &[Aimed<'_>], viewer: Vec3) {
        let [reach, tallness, most] = growth(scene).to_array();
        let is_seen = |centre: Vec3, radius: f32| {
            let holds = |aimed: &Aimed<'_>| aimed.sights[0].frustum.holds(Ball { centre, radius });
            centre.distance(viewer) < reach + radius
                && (!scene.quality.effects.culling || views.iter().any(holds))
        };
        self.items.clear();
        for lawn in scene.outdoors.iter().flat_map(|outdoors| &outdoors.lawns) {
            let margin =
                (f32::from(lawn.side) * 0.71 + f32::from(lawn.height) * tallness * 1.3) / 100.0;
            let centre = lawn.centre.seen_from(scene.origin);
            let Some(centre) = centre.filter(|centre| is_seen(*centre, lawn.radius + margin))
            else {
                continue;
            };
            for sod in &lawn.sods {
                let middle = centre + sod.middle;
                let kept = 1.0 - middle.distance(viewer) / reach;
                if kept > 0.0 && is_seen(middle, margin) {
                    let ([red, green, blue], pages) =
                        (sod.colour, 1.0 + (most - 1.0) * kept * kept);
                    // A page is left out while none of its blades has come up far.
                    self.items
                        .extend((0..(pages - 0.05).ceil() as u8).map(|page| Item {
                            middle,
                            colour: [red, green, blue, 0],
                            light: sod.light.map(|level| level.min(15) * 17),
                            numbers: [lawn.side, lawn.height, page, 0],
                        }));
                }
            }
        }
        self.items.truncate(MOST_PAGES);
        self.stream.write(gpu, bytemuck::cast_slice(&self.items));
    }
}
