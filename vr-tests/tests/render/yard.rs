//! A few blocks under the open sky, and pictures of them with an effect off and on.

use crate::studio::{SIDE, Studio, camera, pixel_at};
use glam::{Quat, Vec3};
use parlor_scene::{Air, Blocks, Camera, Clouds, Cover, Effects, Facing, Listed, Outdoors, Patch};
use parlor_scene::{Quad, Smoothing, TileTexel, Weather};
use parlor_space::Place;
use std::sync::Arc;

pub(crate) type Pixels = Vec<[u8; 3]>;

/// A tile, and how its blocks cover what is behind them.
#[derive(Clone, Copy)]
pub(crate) struct Stuff(u16, Cover);

pub(crate) const STONE: Stuff = Stuff(0, Cover::Opaque);
pub(crate) const RED: Stuff = Stuff(1, Cover::Opaque);
pub(crate) const LEAVES: Stuff = Stuff(2, Cover::CutOut);
pub(crate) const WATER: Stuff = Stuff(3, Cover::Liquid);
pub(crate) const RED_GLASS: Stuff = Stuff(4, Cover::Translucent);
const COLOURS: [[u8; 4]; 5] = [
    [170, 170, 170, 255],
    [230, 20, 20, 255],
    [60, 160, 40, 255],
    [47, 116, 181, 160],
    [220, 30, 30, 120],
];

/// The six faces of the blocks from `low` up to `high`, within one patch.
pub(crate) fn cuboid(low: [u32; 3], high: [u32; 3], Stuff(tile, cover): Stuff) -> Vec<Quad> {
    let face = |number: usize| {
        let (axis, mut start) = (number / 2, low.map(|at| at * 16));
        if number % 2 == 1 {
            start[axis] = high[axis] * 16 - 1;
        }
        let size = [[2, 1], [0, 2], [0, 1]][axis].map(|along| (high[along] - low[along]) * 16);
        Quad::new(
            start.map(|at| at as u8),
            size,
            Facing::ALL[number],
            cover,
            tile,
        )
    };
    (0..6).map(face).collect()
}

/// Its top is 1 m up.
pub(crate) fn floor() -> Vec<Quad> {
    cuboid([0; 3], [16, 1, 16], STONE)
}

/// The top of water over the whole floor.
pub(crate) fn pool(height: u32) -> Vec<Quad> {
    vec![cuboid([0; 3], [16, height, 16], WATER)[Facing::Up as usize]]
}

pub(crate) fn patch(corner: Vec3, level: u8, parts: &[Vec<Quad>]) -> Listed {
    Listed {
        patch: Arc::new(Patch::new(Place::at(corner), level, parts.concat())),
        is_shown: true,
    }
}

/// A headset's effects, in still air and with no clouds.
pub(crate) fn yard(parts: &[Vec<Quad>]) -> Studio {
    let mut studio = Studio::new();
    let (scene, tile) = (&mut studio.scene, |colour| {
        [TileTexel {
            colour,
            roughness: 255,
            ..TileTexel::default()
        }; 256]
    });
    (
        scene.quality.effects.smoothing,
        scene.quality.effects.clouds,
    ) = (Smoothing::Off, Clouds::Off);
    (
        scene.environment.shadow_centre,
        scene.environment.shadow_radius,
    ) = (Place::at(Vec3::splat(8.0)), 24.0);
    scene.outdoors = Some(Outdoors::default());
    scene.blocks = Some(Blocks {
        tiles: Arc::new(COLOURS.map(tile)),
        patches: Arc::new([patch(Vec3::ZERO, 0, parts)]),
        room: 0,
        air: Air {
            reach: 900.0,
            ..Air::default()
        },
    });
    studio
}

pub(crate) fn looking(from: [f32; 3], at: [f32; 3]) -> Camera {
    let way = (Vec3::from(at) - Vec3::from(from)).normalize();
    let rotation =
        Quat::from_rotation_y(parlor_space::yaw_of(way)) * Quat::from_rotation_x(way.y.asin());
    Camera {
        rotation,
        ..camera(from.into(), 0.0)
    }
}

/// Red, green and blue where a point shows.
pub(crate) fn seen(pixels: &Pixels, camera: Camera, point: [f32; 3]) -> Vec3 {
    pixel_at(pixels, camera, point.into()).map(f32::from).into()
}

pub(crate) fn mean(pixels: &[[u8; 3]]) -> Vec3 {
    pixels
        .iter()
        .map(|pixel| Vec3::from(pixel.map(f32::from)))
        .sum::<Vec3>()
        / pixels.len() as f32
}

/// How much neighbours in a row differ, on average and at the most.
pub(crate) fn contrast(pixels: &[[u8; 3]]) -> (f32, u8) {
    let rows = pixels.chunks(SIDE as usize).flat_map(|row| row.windows(2));
    let steps = Vec::from_iter(rows.map(|pair| pair[0][1].abs_diff(pair[1][1])));
    let sum: f32 = steps.iter().copied().map(f32::from).sum();
    (sum / steps.len() as f32, steps.into_iter().max().unwrap())
}

/// The rows from one share of the way down to another.
pub(crate) fn rows(pixels: &Pixels, shares: [f32; 2]) -> &[[u8; 3]] {
    let [first, last] = shares.map(|share| (share * SIDE as f32) as usize * SIDE as usize);
    &pixels[first..last]
}

impl Studio {
    pub(crate) fn outdoors(&mut self) -> &mut Outdoors {
        self.scene.outdoors.as_mut().unwrap()
    }

    pub(crate) fn weather(&mut self) -> &mut Weather {
        &mut self.outdoors().weather
    }

    pub(crate) fn air(&mut self) -> &mut Air {
        &mut self.scene.blocks.as_mut().unwrap().air
    }

    pub(crate) fn sun_from(&mut self, way: [f32; 3]) {
        self.scene.environment.sun_direction = Vec3::from(way).normalize();
    }

    /// It leaves the effect on.
    pub(crate) fn off_and_on(
        &mut self,
        camera: Camera,
        switch: impl Fn(&mut Effects, bool),
    ) -> [Pixels; 2] {
        [false, true].map(|on| self.shoot_with(camera, |effects| switch(effects, on)))
    }
}
