//! What a headset's wearer alone sees: their bare hands, the tray's keys and a teleport's arc.

use super::Joints;
use super::tray::Key;
use glam::{Quat, Vec2, Vec3};
use parlor_play::Rig;
use parlor_scene::shapes::{cylinder, lathe, sphere, torus};
use parlor_scene::{Colour, Finish, Handle, Instance, Label, Material, Mesh, Scene};
use parlor_space::{Place, Pose, yaw_of};

const SKIN: u32 = 0xe9_e4ff;
const GLOW: u32 = 0x5c_e1ff;
/// The joints that are joined to the wrist, and not to the one before them.
const FINGER_ROOTS: [usize; 5] = [1, 5, 10, 15, 20];
const FINGER_RADIUS: f32 = 0.008;
const KEY_RADIUS: f32 = 0.022;
const ARC_DOTS: u8 = 24;

pub(super) struct Gear {
    ball: Handle<Mesh>,
    rod: Handle<Mesh>,
    arrow: Handle<Mesh>,
    ring: Handle<Mesh>,
}

impl Gear {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let rim = Vec2::new(1.0, -1.0);
        let mut keep = |mesh| scene.meshes.insert(mesh);
        Self {
            ball: keep(sphere(1.0, 12)),
            rod: keep(cylinder(1.0, 1.0, 10)),
            arrow: keep(lathe(&[Vec2::NEG_Y, rim, rim, Vec2::Y * 1.4], 12)),
            ring: keep(torus(0.28, 0.025, 32)),
        }
    }

    fn ball(&self, place: Place, radius: f32, material: &Material) -> Instance {
        Instance::new(&self.ball, place, material.clone()).scaled(Vec3::splat(radius))
    }

    fn rod(&self, [from, to]: [Place; 2], radius: f32, material: &Material) -> Instance {
        let way = to.minus(from);
        Instance::new(&self.rod, from, material.clone())
            .turned(Quat::from_rotation_arc(Vec3::Y, way.normalize_or(Vec3::Y)))
            .scaled(Vec3::new(radius, way.length().max(1e-4), radius))
    }

    pub(super) fn hand(&self, rig: &Rig, joints: &Joints, scene: &mut Scene) {
        let skin = Material {
            finish: Finish::Backdrop,
            glow: 0.25,
            ..Material::solid(Colour::hex(SKIN), 0.6)
        };
        let places = joints.map(|joint| rig.locate(joint));
        scene.instances.push(self.ball(places[0], 0.02, &skin));
        for joint in 1..places.len() {
            let parent = (joint - 1) * usize::from(!FINGER_ROOTS.contains(&joint));
            scene.instances.extend([
                self.ball(places[joint], FINGER_RADIUS * 1.1, &skin),
                self.rod([places[parent], places[joint]], FINGER_RADIUS, &skin),
            ]);
        }
    }

    /// A short line that shows where a hand points.
    pub(super) fn pointer(&self, rig: &Rig, aim: Pose, scene: &mut Scene) {
        let ends = [0.1, 0.45].map(|metres| rig.locate(aim.position + aim.forward() * metres));
        let light = Material::light(Colour::hex(GLOW) * 0.4, 0.0);
        scene.instances.push(self.rod(ends, 0.0015, &light));
    }

    /// A key that is pointed at grows, as well as lighting up.
    pub(super) fn key(
        &self,
        rig: &Rig,
        (key, at): (Key, Vec3),
        name: &str,
        lit: bool,
        scene: &mut Scene,
    ) {
        let (place, radius) = (rig.locate(at), KEY_RADIUS * if lit { 1.4 } else { 1.0 });
        let material = Material::glowing(Colour::hex(if lit { SKIN } else { GLOW }), 1.0);
        let right = rig.rotation() * Quat::from_rotation_y(yaw_of(at)) * Vec3::X;
        let mut knob = self.ball(place, radius, &material);
        if matches!(key, Key::TurnLeft | Key::TurnRight) {
            let way = if key == Key::TurnLeft { -right } else { right };
            (knob.mesh, knob.rotation) =
                (self.arrow.clone(), Quat::from_rotation_arc(Vec3::Y, way));
        }
        scene.instances.push(knob);
        let mut text = name.to_owned();
        text.get_mut(..1)
            .into_iter()
            .for_each(str::make_ascii_uppercase);
        scene.labels.push(Label {
            seat: None,
            place: place + Vec3::Y * KEY_RADIUS * 2.0,
            text,
            colour: Colour::WHITE,
            lives: None,
        });
    }

    /// The arc from a hand to the floor, and a ring where the wearer would land. The ring is small
    /// and dull until they can.
    pub(super) fn arc(&self, [from, to, landing]: [Place; 3], ready: bool, scene: &mut Scene) {
        let (colour, size) = if ready { (GLOW, 1.0) } else { (0x88_8899, 0.5) };
        let material = Material::glowing(Colour::hex(colour), 1.5);
        let way = to.minus(from);
        scene.instances.extend((2..ARC_DOTS).map(|dot| {
            let share = f32::from(dot) / f32::from(ARC_DOTS);
            let rise = Vec3::Y * way.length() * 0.6 * share * (1.0 - share);
            self.ball(
                from + (way * share + rise),
                0.004 + 0.014 * share,
                &material,
            )
        }));
        let ring = Instance::new(&self.ring, landing + Vec3::Y * 0.04, material);
        scene.instances.push(ring.scaled(Vec3::splat(size)));
    }
}
