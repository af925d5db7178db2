//! Portals and gates: a window to the other end. A portal has a frame of its owner's colour.

use super::Seen;
use super::figures::paint;
use crate::gates::{End, HALF_SIZE};
use glam::{Vec2, Vec3};
use parlor_scene::shapes::{block, quad};
use parlor_scene::{Colour, Handle, Instance, Light, Material, Mesh, Particle, Scene, Window};
use parlor_space::Place;

/// Metres within which the room sends the edits around a portal's far end.
const WINDOW_RANGE: f32 = 64.0;
const MOTE_RANGE: f32 = 16.0;
const MOTES: u8 = 10;
/// Half a frame's width.
const FRAME: f32 = 0.035;

pub(super) struct Frames {
    /// That of a pair's second end is dashed, so that colour is not all that tells them apart.
    frames: [Handle<Mesh>; 2],
    veil: Handle<Mesh>,
}

fn frame(dashes: u8) -> Mesh {
    let mut mesh = Mesh::default();
    for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
        let count = dashes * (HALF_SIZE.dot(along) * 2.0) as u8;
        let pitch = HALF_SIZE.dot(along) * 2.0 / f32::from(count);
        let length = pitch * if dashes > 1 { 0.36 } else { 0.5 };
        let bar = block((along * length + across * FRAME).extend(0.02), 0.0);
        for (dash, side) in (0..count).flat_map(|dash| [(dash, -1.0), (dash, 1.0)]) {
            let middle = along * ((f32::from(dash) + 0.5) * pitch - HALF_SIZE);
            mesh.add_at(&bar, (middle + across * side * HALF_SIZE).extend(0.01));
        }
    }
    mesh
}

impl Frames {
    pub(super) fn new(scene: &mut Scene) -> Self {
        Self {
            frames: [1, 4].map(|dashes| scene.meshes.insert(frame(dashes))),
            veil: scene.meshes.insert(quad(HALF_SIZE)),
        }
    }

    pub(super) fn draw(&self, sight: &Seen<'_>, eye: Place, scene: &mut Scene) {
        let is_near = |end: End, range| end.portal().place.minus(eye).length() < range;
        for gate in sight.level.gates.gateway_openings() {
            let (portal, colour) = (gate.portal, Colour::hex(0xa0_50ff));
            let ahead = portal.local(eye).unwrap_or_default();
            // A window is kept for each side, so that an eye which is through sees back.
            if ahead.with_y(0.0).length() < WINDOW_RANGE {
                scene.windows.push(Window {
                    passage: gate.passage,
                    rotation: portal.rotation,
                    half_size: portal.half_size,
                    colour: colour * 0.3,
                });
            }
            if ahead.length() < MOTE_RANGE && ahead.z > 0.0 {
                shimmer(portal, colour, sight.now, scene);
            }
        }
        for (owner, pair) in sight.level.gates.pairs() {
            let ends = pair.ends();
            for (which, end) in ends.iter().enumerate() {
                let (Some(end), other) = (*end, ends[1 - which]) else {
                    continue;
                };
                let portal = end.portal();
                let colour = paint(*owner).mix(Colour::WHITE, which as f32 * 0.35);
                let part = |mesh, glow| {
                    Instance::new(mesh, portal.place, Material::glowing(colour, glow))
                        .turned(portal.rotation)
                };
                scene.instances.push(part(&self.frames[which], 2.5));
                let is_seen = |end| is_near(end, WINDOW_RANGE);
                match other.filter(|other| is_seen(end) || is_seen(*other)) {
                    Some(other) => scene.windows.push(Window {
                        passage: portal.passage_to(&other.portal()),
                        rotation: portal.rotation,
                        half_size: HALF_SIZE,
                        colour: colour * 0.5,
                    }),
                    None => scene.instances.push(part(&self.veil, 0.5)),
                }
                if is_near(end, MOTE_RANGE) {
                    shimmer(portal, colour, sight.now, scene);
                }
            }
        }
    }
}

/// Its light, and motes around its rim.
fn shimmer(portal: parlor_play::Portal, colour: Colour, now: f64, scene: &mut Scene) {
    scene.lights.push(Light {
        place: portal.place + portal.rotation * Vec3::Z * 0.8,
        colour: colour * 0.4,
        range: 4.0,
    });
    scene.particles.extend((0..MOTES).map(|mote| {
        let age = (now * 0.4 + f64::from(mote) * 0.382).fract() as f32;
        let round = Vec2::from_angle(f32::from(mote) * 2.4);
        let rim = round / round.abs().max_element() * portal.half_size;
        Particle {
            place: portal.place + portal.rotation * rim.extend(age * 0.4),
            radius: 0.035,
            streak: Vec3::ZERO,
            colour: colour * 10.0 * age * (1.0 - age),
            opacity: 0.0,
        }
    }));
}
