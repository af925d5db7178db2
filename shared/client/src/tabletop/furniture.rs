//! What stands around a tabletop game: the table itself, a floor, and the wearer's hands.

use super::{RADIUS, Tabletop};
use glam::{Quat, Vec2, Vec3};
use parlor_play::level;
use parlor_scene::shapes::{cylinder, lathe, ring, sphere, torus};
use parlor_scene::{Colour, Finish, Handle, Instance, Material, Mesh, Scene};
use parlor_space::{Place, Pose};

const GLOW: u32 = 0x5c_e1ff;
const BODY: u32 = 0x2a_2450;
/// Metres that the bare top lies beneath the game's floor.
const CLEARANCE: f32 = 0.003;

pub(crate) struct Furniture {
    bowl: Handle<Mesh>,
    rim: Handle<Mesh>,
    halo: Handle<Mesh>,
    floor: Handle<Mesh>,
    rod: Handle<Mesh>,
    ball: Handle<Mesh>,
    cursor: Handle<Mesh>,
}

impl Furniture {
    pub(crate) fn new(scene: &mut Scene) -> Self {
        let lip = Vec2::new(RADIUS + 0.03, -CLEARANCE);
        let profile = [
            Vec2::new(0.0, -0.16),
            Vec2::new(RADIUS * 0.5, -0.13),
            Vec2::new(RADIUS, -0.05),
            lip,
            lip,
            Vec2::new(0.0, -CLEARANCE),
        ];
        let mut halo = ring(RADIUS, RADIUS + 0.07, 96);
        for vertex in &mut halo.vertices {
            vertex.tint = Vec3::splat(vertex.uv.y);
        }
        // The rings tell the eye how far away the floor is, which keeps a wearer steady.
        let mut floor = ring(0.0, 7.0, 64).painted(Colour::hex(0x16_1233));
        for step in 1..=7 {
            let (radius, light) = (step as f32, Colour::hex(GLOW) * (0.16 / step as f32));
            let line = ring(radius - 0.012 * radius, radius, 96).painted(light);
            floor.add_at(&line, Vec3::Y * 0.004);
        }
        let mut keep = |mesh| scene.meshes.insert(mesh);
        Self {
            bowl: keep(lathe(&profile, 96)),
            rim: keep(torus(RADIUS + 0.005, 0.007, 96)),
            halo: keep(halo),
            floor: keep(floor),
            rod: keep(cylinder(1.0, 1.0, 16)),
            ball: keep(sphere(1.0, 16)),
            cursor: keep(torus(0.014, 0.0022, 24)),
        }
    }

    /// `hands` are in the room, and so is `pointer`, the one of them that steers.
    pub(crate) fn draw(
        &self,
        table: &Tabletop,
        hands: [Option<Pose>; 2],
        pointer: Option<Pose>,
        scene: &mut Scene,
    ) {
        let (top, glow) = (table.top(), Colour::hex(GLOW));
        let matt = |colour: Colour| Material {
            finish: Finish::Backdrop,
            ..Material::solid(colour, 0.7)
        };
        let at = |mesh, pose: Pose, material| {
            Instance::new(mesh, Place::at(pose.position), material).turned(pose.rotation)
        };
        let foot = Pose::new(top.position.with_y(0.0), Quat::IDENTITY);
        let leg = Vec3::new(0.09, top.position.y - 0.1, 0.09);
        scene.instances.extend([
            at(
                &self.bowl,
                top,
                Material::glowing(Colour::hex(BODY) * 0.3, 1.0),
            ),
            at(&self.rim, top, Material::glowing(glow, 2.0)),
            at(&self.halo, top, Material::light(glow * 0.25, 0.0)),
            at(&self.rod, foot, matt(Colour::hex(BODY))).scaled(leg),
        ]);
        let floor = at(&self.floor, foot, Material::glowing(Colour::WHITE, 1.0));
        scene
            .instances
            .extend((!scene.see_through).then_some(floor));
        for hand in hands.into_iter().flatten() {
            let pebble = at(&self.ball, hand, matt(Colour::hex(0xe9_e4ff)));
            let size = Vec3::new(0.014, 0.012, 0.028);
            scene.instances.push(pebble.scaled(size));
        }
        if let Some(hand) = pointer
            && let Some(point) = table.pointed(hand)
        {
            let raised = level(point) + Vec3::Y * 0.004;
            let cursor = top * Pose::new(raised, Quat::IDENTITY);
            let way = cursor.position - hand.position;
            let along = Quat::from_rotation_arc(Vec3::Y, way.normalize_or(Vec3::Y));
            let beam = Pose::new(hand.position, along);
            let size = Vec3::new(0.0015, way.length().max(1e-3), 0.0015);
            scene.instances.extend([
                at(&self.cursor, cursor, Material::glowing(Colour::WHITE, 2.0)),
                at(&self.rod, beam, Material::light(glow * 0.5, 0.0)).scaled(size),
            ]);
        }
    }
}
