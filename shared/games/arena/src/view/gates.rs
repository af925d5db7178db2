//! The portals: a window to the other end, in a glowing frame.

use super::{palette, wave};
use crate::Arena;
use crate::level::{WALL_HEIGHT, WALL_THICKNESS};
use crate::portals::HALF_SIZE;
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_play::{Opening, Sight, Viewpoint};
use parlor_protocol::TICK_SECONDS;
use parlor_scene::shapes::{block, quad};
use parlor_scene::{
    Colour, Handle, Instance, Light, Material, Mesh, Particle, Scene, Texture, Window,
};
use std::f32::consts::{FRAC_PI_2, PI};

/// Seconds before it moves that a portal starts to throb.
pub(super) const WARNING_SECONDS: f32 = 3.0;
const FRAME: f32 = 0.075;

pub(super) struct Gates {
    frame: Handle<Mesh>,
    /// The opening, from both sides.
    veil: Handle<Mesh>,
    /// A patch of floor in front.
    mat: Handle<Mesh>,
    rim_glow: Handle<Texture>,
    mat_glow: Handle<Texture>,
}

impl Gates {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let mut frame = Mesh::default();
        for side in [-1.0, 1.0] {
            let post = block(Vec3::new(FRAME, HALF_SIZE.y + FRAME, 0.1), 0.06);
            frame.add_at(
                &post,
                Vec3::new(side * (HALF_SIZE.x + FRAME * 0.8), 0.0, 0.03),
            );
        }
        let lintel = block(Vec3::new(HALF_SIZE.x + FRAME * 1.8, FRAME, 0.1), 0.06);
        frame.add_at(&lintel, Vec3::new(0.0, HALF_SIZE.y + FRAME * 0.8, 0.03));
        // A cap on the wall, which is all that shows of a side wall's portal from above.
        let cap = block(
            Vec3::new(HALF_SIZE.x, 0.05, WALL_THICKNESS / 2.0 + 0.09),
            0.04,
        );
        frame.add_at(
            &cap,
            Vec3::new(0.0, WALL_HEIGHT - HALF_SIZE.y + 0.06, -WALL_THICKNESS / 2.0),
        );

        let mut veil = Mesh::default();
        for yaw in [0.0, PI] {
            let side =
                Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), Vec3::Z * 0.03);
            veil.add(&quad(HALF_SIZE), side);
        }
        let mut mat = Mesh::default();
        let flat = Quat::from_rotation_x(-FRAC_PI_2);
        let on_floor = Vec3::new(0.0, 0.02 - HALF_SIZE.y, 0.9);
        mat.add(
            &quad(Vec2::new(HALF_SIZE.x, 0.9)),
            Affine3A::from_rotation_translation(flat, on_floor),
        );

        let rim_glow = Texture::from_fn(64, |uv| {
            let edge = 0.5 - (uv - 0.5).abs();
            (
                Colour::WHITE,
                (libm::expf(-edge.x * 16.0) + libm::expf(-edge.y * 16.0)).min(1.0),
            )
        });
        let mat_glow = Texture::from_fn(64, |uv| {
            let across = 1.0 - (uv.x * 2.0 - 1.0).powi(6);
            (Colour::WHITE, (1.0 - uv.y).powi(3) * across)
        });
        Self {
            frame: scene.meshes.insert(frame),
            veil: scene.meshes.insert(veil),
            mat: scene.meshes.insert(mat),
            rim_glow: scene.textures.insert(rim_glow),
            mat_glow: scene.textures.insert(mat_glow),
        }
    }

    pub(super) fn draw(&self, sight: &Sight<'_, Arena>, scene: &mut Scene) {
        for (pair, colour) in sight.level.pairs().iter().zip(palette::PORTALS) {
            let seconds = |tick: u32| (f64::from(tick) - sight.moment) as f32 * TICK_SECONDS;
            let fresh = libm::expf(seconds(pair.opened.0).min(0.0) * 3.0);
            let leaving = seconds(pair.moves.0) < WARNING_SECONDS;
            let throb = if leaving {
                0.6 + 0.4 * wave(sight.now, 2.0, 0.0)
            } else {
                1.0
            };
            for opening in pair.openings() {
                self.draw_end(
                    sight,
                    &opening,
                    Colour::hex(colour),
                    throb + fresh * 2.0,
                    scene,
                );
            }
        }
    }

    fn draw_end(
        &self,
        sight: &Sight<'_, Arena>,
        opening: &Opening,
        colour: Colour,
        power: f32,
        scene: &mut Scene,
    ) {
        let portal = opening.portal;
        let part = |mesh: &Handle<Mesh>, material: Material| {
            Instance::new(mesh, portal.place, material).turned(portal.rotation)
        };
        let glow = |gain: f32, texture: Option<&Handle<Texture>>| Material {
            texture: texture.cloned(),
            ..Material::light(colour * gain * power, 0.0)
        };
        scene.instances.extend([
            part(&self.frame, Material::glowing(colour, 1.0 + 1.4 * power)),
            part(&self.veil, glow(1.1, Some(&self.rim_glow))),
            part(&self.mat, glow(0.7, Some(&self.mat_glow))),
        ]);
        scene.lights.push(Light {
            place: portal.place + portal.rotation * Vec3::Z * 0.9,
            colour: colour * 0.9 * power,
            range: 4.5,
        });
        scene.windows.push(Window {
            passage: opening.passage,
            rotation: portal.rotation,
            half_size: portal.half_size,
            colour: colour * 0.55,
        });
        if sight.viewer.viewpoint == Viewpoint::Overview {
            return;
        }
        for mote in 0..10u8 {
            let rise = (sight.now * 0.22 + f64::from(mote) * 0.382).fract() as f32;
            let side = if mote % 2 == 0 { -1.0 } else { 1.0 };
            let across = side * (HALF_SIZE.x - 0.12) + 0.12 * wave(sight.now, 0.3, mote.into());
            let offset = Vec3::new(across, (rise * 2.0 - 1.0) * HALF_SIZE.y, 0.15 + 0.3 * rise);
            scene.particles.push(Particle {
                place: portal.place + portal.rotation * offset,
                radius: 0.04,
                streak: Vec3::ZERO,
                colour: colour * power * 10.0 * rise * (1.0 - rise),
                opacity: 0.0,
            });
        }
    }
}
