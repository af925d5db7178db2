//! A glowing arch for each game, with its name and who is playing it.

use super::joinery::Joinery;
use super::palette::{BRASS, CREAM, DOORWAYS};
use crate::room::{DOORWAY, Doorway};
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_protocol::{Member, SeatId};
use parlor_scene::shapes::{arc, block};
use parlor_scene::{
    Colour, Finish, Handle, Instance, Label, Light, Material, Mesh, Particle, Scene, Spot, Vertex,
};
use parlor_space::Place;
use std::collections::BTreeMap;
use std::f32::consts::{FRAC_PI_2, PI};

/// Metres within which the HUD tells of a doorway's game.
const READING_DISTANCE: f32 = 3.5;
const MOTES: u8 = 12;

pub(super) struct Doorways {
    frame: Handle<Mesh>,
    /// White, to be shown in each game's colour.
    glow: Handle<Mesh>,
}

impl Doorways {
    pub(super) fn new(scene: &mut Scene) -> Self {
        Self {
            frame: scene.meshes.insert(frame()),
            glow: scene.meshes.insert(glow()),
        }
    }

    pub(super) fn draw(
        &self,
        doorways: &[Doorway],
        members: &BTreeMap<SeatId, Member>,
        now: f64,
        scene: &mut Scene,
    ) {
        for (doorway, colour) in doorways
            .iter()
            .zip(DOORWAYS.map(Colour::hex).into_iter().cycle())
        {
            let place = Place::at(doorway.foot);
            let stone = Material {
                finish: Finish::Backdrop,
                ..Material::solid(Colour::WHITE, 0.6)
            };
            scene.instances.extend([
                Instance::new(&self.frame, place, stone),
                Instance::new(&self.glow, place, Material::glowing(colour, 1.2)),
            ]);
            scene.lights.push(Light {
                place: place + Vec3::new(0.0, 1.2, 1.0),
                colour: colour * 1.2,
                range: 4.5,
            });
            scene.spots.push(Spot {
                light: Light {
                    place: place + Vec3::new(0.0, 3.6, 1.3),
                    colour: colour.mix(Colour::WHITE, 0.3) * 12.0,
                    range: 6.0,
                },
                direction: Vec3::NEG_Y,
                angle: 0.36,
            });
            for mote in 0..MOTES {
                let rise = (now * 0.12 + f64::from(mote) * 0.382).fract() as f32;
                let across = (f32::from(mote) / f32::from(MOTES - 1) - 0.5) * 1.6 * DOORWAY.x;
                scene.particles.push(Particle {
                    place: place + Vec3::new(across, rise * 2.8, 0.2),
                    radius: 0.045,
                    streak: Vec3::ZERO,
                    colour: Colour::WHITE * 6.0 * rise * (1.0 - rise),
                    opacity: 0.0,
                });
            }
            let inside = |member: &&Member| {
                member.game == doorway.game.name && !member.bot && !member.spectator
            };
            let text = match members.values().filter(inside).count() {
                0 => doorway.game.title.to_owned(),
                count => format!("{} · {count} playing", doorway.game.title),
            };
            let place = place + Vec3::new(0.0, DOORWAY.y, 0.7);
            scene.labels.push(Label {
                seat: None,
                place,
                text,
                colour: Colour::WHITE,
                lives: None,
            });
        }
    }
}

/// What to say to someone who stands before a doorway.
pub(super) fn invitation(doorways: &[Doorway], place: Place) -> Option<String> {
    let distance = |doorway: &Doorway| place.minus(Place::at(doorway.foot)).length();
    let nearest = doorways
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    (distance(nearest) < READING_DISTANCE)
        .then(|| format!("Walk in to play {}", nearest.game.title))
}

fn frame() -> Mesh {
    let mut mesh = Mesh::default();
    let post = DOORWAY.x + 0.14;
    for x in [-post, post] {
        mesh.cushion(
            [x, DOORWAY.y / 2.0, 0.06],
            [0.16, DOORWAY.y / 2.0, 0.14],
            CREAM,
        );
        for y in [0.12, DOORWAY.y] {
            mesh.board([x, y, 0.06], [0.2, y.min(0.12), 0.17], BRASS);
        }
    }
    for (index, point) in arc(Vec2::ZERO, post, 0.0, PI, 12)
        .into_iter()
        .enumerate()
        .take(12)
        .skip(1)
    {
        let (half, colour) = if index == 6 {
            (0.22, BRASS)
        } else {
            (0.16, CREAM)
        };
        let stone = block(Vec3::new(0.17, half, half - 0.02), 0.03).painted(Colour::hex(colour));
        let turn = Quat::from_rotation_z(index as f32 / 12.0 * PI - FRAC_PI_2);
        mesh.add(
            &stone,
            Affine3A::from_rotation_translation(turn, (point + Vec2::Y * DOORWAY.y).extend(0.06)),
        );
    }
    mesh
}

/// Arches within arches, brighter towards the middle, so that it looks like a passage.
fn glow() -> Mesh {
    const ARCHES: u8 = 7;
    let mut mesh = Mesh::default();
    let mut outline = arc(Vec2::Y * DOORWAY.y, DOORWAY.x, 0.0, PI, 16);
    outline.extend([Vec2::NEG_X, Vec2::X].map(|side| side * DOORWAY.x));
    for depth in (0..ARCHES).map(|arch| f32::from(arch) / f32::from(ARCHES)) {
        let far = Vec2::Y * 1.3;
        let arch = Mesh::grid(outline.len(), 1, |corner, row| {
            let point = [outline[corner % outline.len()].lerp(far, depth), far][row];
            let tint = Vec3::splat(0.1 + 0.9 * depth * depth);
            Vertex {
                tint,
                glow: depth * depth * 2.0,
                ..Vertex::new(point.extend(0.05 + depth * 0.05), Vec3::Z, Vec2::ZERO)
            }
        });
        mesh.add_at(&arch, Vec3::ZERO);
    }
    mesh
}
