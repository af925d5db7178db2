//! Point and spot lights, binned into squares of the ground. The squares are the world's and not a
//! screen's, so one binning serves every view and every window, and the eyes agree.

use crate::tier;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use parlor_scene::{Light, Scene};

/// As many as a byte can number.
pub(crate) const MAX_LAMPS: usize = 255;
/// Squares along each side of the grid, at most. That fills the 16 KB that a uniform block may have.
pub(crate) const MAX_SIDE: u32 = 32;
/// The share of a spot's angle within which it is at its brightest.
const SPOT_CORE: f32 = 0.6;

/// `Lamp` in `shaders/include/light.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Lamp {
    position: Vec3,
    range: f32,
    colour: Vec3,
    cone_scale: f32,
    direction: Vec3,
    cone_offset: f32,
}

/// The lamps that reach a square, numbered from 1. Of more than fit, those nearest the viewer stay.
pub(crate) type Cell = [u8; 16];

#[derive(Default)]
pub(crate) struct Lamps {
    pub(crate) lamps: Vec<Lamp>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) side: u32,
    /// `grid` in `shaders/include/frame.wgsl`.
    pub(crate) grid: Vec4,
}

impl Lamps {
    pub(crate) fn update(&mut self, scene: &Scene, viewer: Vec3) {
        let point = |light: &Light| {
            let position = light.place.seen_from(scene.origin)?;
            let shines = light.range > 0.0 && (position + light.range + light.colour.0).is_finite();
            shines.then_some(Lamp {
                position,
                range: light.range,
                colour: light.colour.0,
                cone_scale: 0.0,
                direction: Vec3::ZERO,
                cone_offset: 1.0,
            })
        };
        let spots = scene.spots.iter().filter_map(|spot| {
            let [core, rim] = [SPOT_CORE, 1.0].map(|share| Vec2::from_angle(spot.angle * share).x);
            let cone_scale = 1.0 / (core - rim).max(1e-4);
            Some(Lamp {
                cone_scale,
                direction: spot.direction,
                cone_offset: -rim * cone_scale,
                ..point(&spot.light)?
            })
        });
        self.lamps.clear();
        if scene.quality.effects.lamps {
            (self.lamps).extend(scene.lights.iter().filter_map(point).chain(spots));
        }
        if let Some(outdoors) = scene
            .outdoors
            .as_ref()
            .filter(|_| scene.quality.effects.block_lights)
        {
            let glows = outdoors.glows.iter().filter_map(point);
            (self.lamps).extend(glows.map(|lamp| Lamp {
                direction: Vec3::Y,
                ..lamp
            }));
        }
        (self.lamps).sort_by_key(|lamp| lamp.position.distance_squared(viewer).to_bits());
        self.lamps.truncate(tier::lamps(scene.quality.tier));
        self.bin();
    }

    fn bin(&mut self) {
        let reach = |lamp: &Lamp| [-1.0, 1.0].map(|way| lamp.position.xz() + way * lamp.range);
        let corners = self.lamps.iter().flat_map(reach);
        let low = corners.clone().reduce(Vec2::min).unwrap_or(Vec2::ZERO);
        let high = corners.reduce(Vec2::max).unwrap_or(Vec2::ONE);
        self.side = ((self.lamps.len() as u32 * 9).isqrt()).min(MAX_SIDE);
        let density = self.side as f32 / (high - low).max(Vec2::splat(1e-3));
        self.grid = low.extend(density.x).extend(density.y);
        self.cells.clear();
        self.cells.resize((self.side * self.side) as usize, [0; 16]);
        let square = density.recip();
        for (number, lamp) in (1..=u8::MAX).zip(&self.lamps) {
            let cell = |corner: Vec2| {
                ((corner - low) * density)
                    .as_uvec2()
                    .min(UVec2::splat(self.side - 1))
            };
            let [first, last] = reach(lamp).map(cell);
            for (x, z) in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| (x, z))) {
                let middle = low + (UVec2::new(x, z).as_vec2() + 0.5) * square;
                let gap = ((lamp.position.xz() - middle).abs() - square * 0.5).max(Vec2::ZERO);
                let cell = &mut self.cells[(z * self.side + x) as usize];
                if gap.length_squared() < lamp.range * lamp.range
                    && let Some(free) = cell.iter_mut().find(|held| **held == 0)
                {
                    *free = number;
                }
            }
        }
    }
}
