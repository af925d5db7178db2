//! What a cell wears: eyes, a mouth, a scowl, a guard's bubble, the leader's crown and its name.

use super::jelly::{Jellies, Jelly};
use super::patch::put;
use super::{ELEVATION, Frame, palette};
use crate::blob::{Blob, outweighs};
use crate::level::{UNIT, place};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::level;
use parlor_scene::shapes::{arc, lathe, sphere};
use parlor_scene::{Colour, Handle, Label, Material, Mesh, Scene};
use std::f32::consts::{FRAC_PI_2, TAU};

/// A blob is too tiny for a name if its heaviest cell is lighter than this,
const NAMED_MASS: u32 = 24;
/// or if that cell's radius is less than this share of the patch's.
const NAMED_SHARE: f32 = 0.028;

pub(super) struct Faces {
    ball: Handle<Mesh>,
    grin: Handle<Mesh>,
    bubble: Handle<Mesh>,
    crown: Handle<Mesh>,
}

impl Faces {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let bubble = lathe(&arc(Vec2::ZERO, 1.0, 0.0, FRAC_PI_2, 8), 28);
        let mut grin = sphere(1.0, 16);
        for vertex in &mut grin.vertices {
            vertex.position.z = vertex.position.z.max(0.0);
        }
        Self {
            grin: scene.meshes.insert(grin),
            ball: scene.meshes.insert(sphere(1.0, 16)),
            bubble: scene.meshes.insert(bubble),
            crown: scene.meshes.insert(crown()),
        }
    }

    pub(super) fn draw(&self, frame: &Frame<'_>, jellies: &Jellies, scene: &mut Scene) {
        let (sight, patch) = (frame.sight, &frame.patch);
        let own = sight.own.and_then(Blob::heaviest);
        let leader = frame.standings.leaders().first();
        for jelly in jellies.all() {
            let dangerous = own.is_some_and(|(_, cell)| outweighs(jelly.mass, cell.mass));
            let scowls = dangerous && jelly.seat != sight.seat && !jelly.guarded;
            self.draw_face(frame, jelly, scowls, scene);
            let reach = jelly.radius * 1.3 + 3.0;
            if jelly.guarded && !jelly.asleep && patch.clearance(jelly.at) > reach {
                let shimmer = Colour::hex(0x9f_e8ff) * (0.8 + 0.25 * frame.wave(2.0, 0.0));
                let film = Material::light(shimmer, -2.0);
                let bubble = put(&self.bubble, jelly.at, 0.0, Vec3::splat(reach), film);
                scene.instances.push(bubble);
            }
            if !jelly.chief {
                continue;
            }
            let crowned = leader.is_some_and(|rung| rung.seat == jelly.seat) && !jelly.guarded;
            let at = jelly.at - Vec2::Y * jelly.radius * 0.55 + gaze(jelly) * jelly.radius * 0.15;
            if let Some(size) = patch.fit(at, jelly.radius * 0.45).filter(|_| crowned) {
                let gold = Material {
                    glow: 0.6,
                    ..Material::solid(Colour::hex(palette::GOLD), 0.3)
                };
                let height = jelly.height_at(at) * 0.95;
                let crown = put(&self.crown, at, height, Vec3::splat(size * 0.8), gold);
                let tilt = Quat::from_rotation_x(-0.6);
                scene.instances.push(crown.turned(tilt));
            }
            label(frame, jelly, crowned, scene);
        }
    }

    fn draw_face(&self, frame: &Frame<'_>, jelly: &Jelly, scowls: bool, scene: &mut Scene) {
        let (radius, gaze) = (jelly.radius, gaze(jelly));
        // The young have larger eyes.
        let eye = radius * 0.17 + 1.7;
        let blinking = frame.wave(0.27, jelly.phase) > 0.994;
        let on_skin = |x: f32, y: f32| {
            let at = jelly.at + (Vec2::new(x, y) + gaze * Vec2::new(0.26, 0.18)) * radius;
            level(at).with_y(jelly.height_at(at))
        };
        let (ink, patch) = (Colour::hex(palette::INK), &frame.patch);
        let feature = |mesh, middle: Vec3, size: Vec3, colour: Colour| {
            let (at, widest) = (middle.xz(), size.max_element());
            let fitted = patch.fit(at, widest)?;
            let material = Material {
                glow: 0.75,
                ..Material::solid(colour, 0.3)
            };
            Some(put(mesh, at, middle.y, size * fitted / widest, material))
        };
        let ball = |middle, size, colour| feature(&self.ball, middle, size * eye, colour);
        let to_viewer = Quat::from_rotation_x(-ELEVATION) * Vec3::Z;
        let look = (to_viewer + level(gaze) * 0.5).normalize();
        let shown = &mut scene.instances;
        for side in [-1.0, 1.0] {
            let middle = on_skin(side * 0.33, 0.04);
            if blinking || jelly.asleep {
                shown.extend(ball(middle, Vec3::new(0.95, 0.3, 0.2), ink));
                continue;
            }
            shown.extend(ball(middle, Vec3::ONE, Colour::WHITE));
            shown.extend(ball(middle + look * eye * 0.52, Vec3::splat(0.62), ink));
            let above = middle + Vec3::new(-0.1 * side, 0.8, -0.55) * eye;
            let brow = ball(above, Vec3::new(1.15, 0.3, 0.3), ink).filter(|_| scowls);
            shown.extend(brow.map(|brow| brow.turned(Quat::from_rotation_y(side * 0.45))));
        }
        let size = Vec3::new(0.21, 0.06, 0.13 + 0.14 * jelly.gape) * radius;
        let grin = feature(&self.grin, on_skin(0.0, 0.42), size, ink);
        let slope = Quat::from_rotation_x(0.5 + 0.2 * gaze.y);
        shown.extend(grin.map(|grin| grin.turned(slope)));
    }
}

fn gaze(jelly: &Jelly) -> Vec2 {
    jelly.pace.clamp_length_max(1.0)
}

fn label(frame: &Frame<'_>, jelly: &Jelly, crowned: bool, scene: &mut Scene) {
    let patch = &frame.patch;
    let tiny = jelly.mass < NAMED_MASS || jelly.radius < patch.radius * NAMED_SHARE;
    let at = jelly.at - Vec2::Y * jelly.radius * if crowned { 1.15 } else { 0.9 };
    if tiny || patch.clearance(at) < patch.radius * 0.1 {
        return;
    }
    let name = frame.sight.name(jelly.seat);
    scene.labels.push(Label {
        seat: Some(jelly.seat.0),
        place: place(at) + Vec3::Y * jelly.height() * UNIT,
        text: match jelly.asleep {
            true => format!("{name} (away)"),
            false => name.to_owned(),
        },
        colour: palette::of_seat(jelly.seat).mix(Colour::WHITE, 0.55),
        lives: None,
    });
}

fn crown() -> Mesh {
    let band = [(0.9, 0.0), (1.0, 0.5), (0.8, 0.5), (0.0, 0.3)];
    let mut mesh = lathe(&band.map(Vec2::from), 15);
    let velvet = sphere(0.72, 12).painted(Colour::hex(palette::VELVET));
    mesh.add_at(&velvet, Vec3::Y * 0.4);
    let jewel = sphere(0.17, 8).painted(Colour::WHITE).glowing(1.5);
    let point = lathe(&[Vec2::X * 0.3, Vec2::new(0.05, 0.7)], 6);
    for index in 0..5 {
        let around = Affine3A::from_rotation_y(TAU * index as f32 / 5.0);
        let foot = around.transform_point3(Vec3::new(0.0, 0.4, 0.75));
        mesh.add_at(&point, foot);
        mesh.add_at(&jewel, foot + Vec3::Y * 0.75);
    }
    mesh
}
