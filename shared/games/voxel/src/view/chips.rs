//! The chips that fly from a block that is broken, and the dust around one that is placed.

use crate::grid::{block_at, middle};
use crate::level::Level;
use glam::{IVec3, Quat, Vec3};
use parlor_play::Random;
use parlor_scene::shapes::block;
use parlor_scene::{Colour, Finish, Handle, Instance, Material, Mesh, Scene};
use parlor_space::Place;
use parlor_voxels::Block;
use std::collections::VecDeque;

/// The oldest make room for the newest.
const MOST: usize = 160;
/// Metres beyond which a chip would be smaller than a pixel.
const RANGE: f32 = 40.0;
const LIFE_SECONDS: f32 = 0.8;
const GRAVITY: f32 = 16.0;

struct Chip {
    place: Place,
    velocity: Vec3,
    colour: Colour,
    /// Metres along its side, when it is new.
    size: f32,
    /// Seconds.
    left: f32,
}

pub(super) struct Chips {
    cube: Handle<Mesh>,
    chips: VecDeque<Chip>,
    random: Random,
    now: f64,
}

impl Chips {
    pub(super) fn new(scene: &mut Scene) -> Self {
        Self {
            cube: scene.meshes.insert(block(Vec3::splat(0.5), 0.0)),
            chips: VecDeque::new(),
            random: Random::new(0),
            now: 0.0,
        }
    }

    pub(super) fn scatter(&mut self, at: IVec3, [was, now]: [Block; 2], eye: Place, time: f64) {
        if middle(at).minus(eye).length() > RANGE {
            return;
        }
        if self.chips.is_empty() {
            self.now = time;
        }
        let broken = now == Block::AIR;
        let (source, count, size) = if broken {
            (was, 18, 0.13)
        } else {
            (now, 8, 0.06)
        };
        for _ in 0..count {
            let mut way = Vec3::from([(); 3].map(|()| self.random.between(-0.45, 0.45)));
            if !broken {
                way = (way.with_y(0.0).normalize_or(Vec3::X) * 0.72).with_y(-0.4);
            }
            self.chips.push_back(Chip {
                place: middle(at) + way,
                velocity: way * if broken { 4.5 } else { 1.2 } + Vec3::Y * 2.6,
                colour: Colour::from_srgb(source.kind().colour) * self.random.between(0.6, 1.1),
                size: size * self.random.between(0.6, 1.2),
                left: LIFE_SECONDS * self.random.between(0.6, 1.0),
            });
        }
        self.chips.drain(..self.chips.len().saturating_sub(MOST));
    }

    pub(super) fn draw(&mut self, level: &Level, now: f64, scene: &mut Scene) {
        let seconds = (now - std::mem::replace(&mut self.now, now)) as f32;
        self.chips.retain_mut(|chip| {
            chip.left -= seconds;
            chip.velocity.y -= GRAVITY * seconds;
            let next = chip.place + chip.velocity * seconds;
            match chip.left > 0.0 && level.block(block_at(next)).is_opaque() {
                true => chip.velocity *= Vec3::new(0.5, -0.3, 0.5),
                false => chip.place = next,
            }
            chip.left > 0.0
        });
        scene.instances.extend(self.chips.iter().map(|chip| {
            let material = Material {
                finish: Finish::Backdrop,
                ..Material::solid(chip.colour, 0.9)
            };
            let spin = Quat::from_scaled_axis(Vec3::new(chip.size * 40.0, 3.0, 2.0) * chip.left);
            let size = chip.size * (chip.left * 5.0).min(1.0);
            (Instance::new(&self.cube, chip.place, material).turned(spin)).scaled(Vec3::splat(size))
        }));
    }
}
