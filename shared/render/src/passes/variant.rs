//! Which pipelines a scene needs: the effects that are on, as far as it and the device have a use for them.

use super::{LIGHT_FORMAT, SMALL_LIGHT_FORMAT};
use crate::Gpu;
use parlor_scene::{Bounce, Clouds, Effects, Scene, Shadows, Tier};
use wgpu::TextureFormat;

/// All that the pipelines depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    /// As far as the device has them.
    pub(crate) effects: Effects,
    pub(crate) light_format: TextureFormat,
    /// Whether a buffer is shown in place of the picture.
    pub(super) inspects: bool,
    /// Whether the scene has a world of blocks.
    pub(crate) blocks: bool,
    pub(crate) outdoors: bool,
    pub(super) sea: bool,
}

impl Variant {
    pub(crate) const fn plain(effects: Effects) -> Self {
        Self {
            effects,
            light_format: LIGHT_FORMAT,
            inspects: false,
            blocks: false,
            outdoors: false,
            sea: false,
        }
    }

    pub(crate) fn of(gpu: &Gpu, scene: &Scene, views: usize) -> Self {
        let quality = scene.quality;
        let is_mobile = matches!(quality.tier, Tier::Headset | Tier::Phone);
        Self {
            effects: useful(gpu, scene, views),
            light_format: match is_mobile && gpu.has_small_light && !scene.see_through {
                true => SMALL_LIGHT_FORMAT,
                false => LIGHT_FORMAT,
            },
            inspects: quality.buffer.is_some(),
            blocks: scene.blocks.is_some(),
            outdoors: scene.outdoors.is_some(),
            sea: (scene.outdoors.as_ref()).is_some_and(|outdoors| outdoors.sea.is_some()),
        }
    }

    /// The depth of what is furthest away.
    pub(crate) const fn far(self) -> f32 {
        if self.effects.reversed_depth {
            0.0
        } else {
            1.0
        }
    }
}

fn useful(gpu: &Gpu, scene: &Scene, views: usize) -> Effects {
    let mut effects = scene.quality.effects;
    let (is_outdoors, has_blocks) = (scene.outdoors.is_some(), scene.blocks.is_some());
    let (among_blocks, has_shadows) = (is_outdoors && has_blocks, effects.shadows != Shadows::Off);
    effects.reversed_depth &= gpu.reverses_depth;
    effects.gpu_culling &= effects.culling && has_blocks && gpu.has_compute;
    for effect in [
        &mut effects.night_sky,
        &mut effects.precipitation,
        &mut effects.wetness,
        &mut effects.fog,
        &mut effects.shafts,
        &mut effects.refraction,
        &mut effects.reflections,
        &mut effects.caustics,
        &mut effects.grass,
        &mut effects.flare,
    ] {
        *effect &= is_outdoors;
    }
    effects.leaf_light &= among_blocks;
    effects.block_lights &= among_blocks && effects.lamps;
    effects.far_shadows &= among_blocks && has_shadows;
    effects.tinted_shadows &= among_blocks && has_shadows;
    // A lens's faults would be the wearer's own eyes'.
    for effect in [
        &mut effects.depth_of_field,
        &mut effects.motion_blur,
        &mut effects.flare,
    ] {
        *effect &= views == 1;
    }
    if !is_outdoors {
        (effects.clouds, effects.bounce) = (Clouds::Off, Bounce::Off);
    } else if !has_blocks && effects.bounce == Bounce::Cones {
        effects.bounce = Bounce::Screen;
    }
    effects
}
