//! Where the sun's shadow maps lie. The widest holds the ball that the scene names, and the finer
//! ones are balls just ahead of the viewer. None changes size or turns, and each moves by whole
//! texels, so that a shadow's edge stays still while the head moves.

use crate::frustum::{Frustum, NO_PLANE};
use crate::lenses::{Aimed, Lens};
use crate::{Gpu, tier};
use glam::camera::rh::proj::directx::orthographic;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4, Vec4Swizzles};
use parlor_scene::{Scene, Shadows};

/// Texels along a map's side, where the device has room for them all in a row.
const SIDE: u32 = 2048;
/// How much wider each map is than the one before.
const GROWTH: f32 = 2.6;

/// What a map is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Cascade,
    /// Shadows beyond the cascades.
    Far,
    /// What stops rain, seen from above.
    Roofs,
}

#[derive(Clone, Copy)]
pub(crate) struct Map {
    pub(crate) role: Role,
    pub(crate) lens: Lens,
    pub(crate) frustum: Frustum,
    /// An entry of `cascades` in `shaders/include/frame.wgsl`.
    pub(crate) cascade: Vec4,
}

impl Map {
    /// A box about `centre`, seen from this way, that moves by whole texels.
    pub(crate) fn around(
        role: Role,
        centre: Vec3,
        from: Vec3,
        [radius, depth]: [f32; 2],
        side: u32,
    ) -> Self {
        let (rotation, texel) = (
            Quat::from_rotation_arc(Vec3::Z, from),
            2.0 * radius / side as f32,
        );
        let centre = rotation * ((rotation.inverse() * centre / texel).round() * texel);
        let projection = orthographic(-radius, radius, -radius, radius, -depth, depth);
        let lens = Lens::new(
            Mat4::from_rotation_translation(rotation, centre),
            [projection, Mat4::IDENTITY],
        );
        Self {
            role,
            frustum: Frustum::new(lens.clip_from_world, [Vec2::NEG_ONE, Vec2::ONE], NO_PLANE),
            cascade: Vec4::ZERO,
            lens,
        }
    }
}

pub(crate) struct Sun {
    /// From the finest. With shadows off there are none.
    pub(crate) maps: Vec<Map>,
    /// The other maps that this frame draws.
    pub(crate) surveys: Vec<Map>,
    pub(crate) side: u32,
    /// Metres of depth.
    pub(crate) span: f32,
}

impl Sun {
    /// In the order of their lenses.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Map> {
        self.maps.iter().chain(&self.surveys)
    }

    /// The cascade that has the colours of glass.
    pub(crate) const fn tinted(&self) -> usize {
        self.maps.len().saturating_sub(2)
    }

    pub(crate) fn new(gpu: &Gpu, scene: &Scene, views: &[Aimed<'_>], surveys: Vec<Map>) -> Self {
        let count = match scene.quality.effects.shadows {
            Shadows::Off => 0,
            Shadows::Single => 1,
            _ => tier::cascades(scene.quality.tier),
        };
        let side = SIDE.min(gpu.max_side / count.max(1) / 2 * 2);
        let sky = &scene.environment;
        let rotation = Quat::from_rotation_arc(Vec3::Z, sky.sun_direction);
        let middle = sky
            .shadow_centre
            .seen_from(scene.origin)
            .unwrap_or_default();
        let (middle, widest) = (rotation.inverse() * middle, sky.shadow_radius);
        let snapped = |centre: Vec2, radius: f32| {
            let texel = 2.0 * radius / side as f32;
            // Two at a time, since the soft maps have half as many.
            ((centre / texel / 2.0).round() * texel * 2.0, texel)
        };
        let (outer, _) = snapped(middle.truncate(), widest);
        let mean = |part: fn(&Mat4) -> Vec4| {
            let sum: Vec4 = views.iter().map(|aimed| part(&aimed.world_from_eye)).sum();
            (rotation.inverse() * sum.xyz()).truncate() / views.len() as f32
        };
        let (viewer, back) = (mean(|eye| eye.w_axis), mean(|eye| eye.z_axis));

        let map = |finer: u32| {
            let magnified = GROWTH.powi(finer as i32);
            let radius = widest / magnified;
            let (centre, texel) = match finer == 0 || views[0].view.camera.is_orthographic() {
                true => snapped(middle.truncate(), radius),
                false => snapped(viewer - back * radius * 0.6, radius),
            };
            let projection = orthographic(-radius, radius, -radius, radius, -widest, widest);
            let world_from_sun =
                Mat4::from_rotation_translation(rotation, rotation * centre.extend(middle.z));
            let lens = Lens::new(world_from_sun, [projection, Mat4::IDENTITY]);
            Map {
                role: Role::Cascade,
                frustum: Frustum::new(lens.clip_from_world, [Vec2::NEG_ONE, Vec2::ONE], NO_PLANE),
                cascade: ((centre - outer) / widest).extend(magnified).extend(texel),
                lens,
            }
        };
        Self {
            maps: (0..count).rev().map(map).collect(),
            surveys,
            side,
            span: 2.0 * widest,
        }
    }
}
