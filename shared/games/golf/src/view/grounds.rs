//! Draws a course: its baked mesh, its moving parts, its flags and portals, and the starter's signs.

use super::balls::Balls;
use super::{Frame, Island};
use crate::ball::STEP_SECONDS;
use crate::course::{Course, Hole};
use crate::round::{Mode, SIGN_RADIUS, Sign};
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_scene::shapes::{cylinder, lathe};
use parlor_scene::{
    CameraWish, Colour, Finish, Handle, Instance, Label, Lawn, Material, Mesh, Scene, Window,
};
use parlor_space::{Passage, Place};
use std::sync::Arc;

/// Metres from the cup within which a ball has the flag lifted for it.
const TENDED: f32 = 1.1;
/// Metres from a hole within which its portals are seen through. Each draws the island again.
const PORTAL_RANGE: f32 = 4.0;
const SIGN_RANGE: f32 = 9.0;

pub(super) struct Grounds {
    island: Handle<Mesh>,
    pub(super) lawns: Vec<Arc<Lawn>>,
    /// Each hole by itself. It goes into the scene when it is first shown so.
    parts: Vec<(Mesh, Option<Handle<Mesh>>)>,
    machines: Vec<Vec<Handle<Mesh>>>,
    flag: Handle<Mesh>,
    plate: Handle<Mesh>,
    /// How far each flag is lifted, from 0 to 1.
    lifts: Vec<f32>,
}

fn flag() -> Mesh {
    let mut mesh = cylinder(0.007, 1.0, 6).painted(Colour::hex(0xfb_f8f0));
    let rim = Vec2::X * 0.1;
    let pennant = lathe(&[Vec2::ZERO, rim, rim, Vec2::Y * 0.34], 4).painted(Colour::hex(0xf0_4a3e));
    let (flat, turn) = (Vec3::new(1.0, 1.0, 0.08), Quat::from_rotation_z(-1.65));
    mesh.add(
        &pennant,
        Affine3A::from_scale_rotation_translation(flat, turn, Vec3::Y * 0.89),
    );
    mesh
}

impl Grounds {
    pub(super) fn new(course: &Course, scene: &mut Scene) -> Self {
        let island = Island::bake(course);
        let moving = |hole: &Hole| {
            let arts = hole.machines.iter().map(|machine| machine.art.clone());
            arts.map(|art| scene.meshes.insert(art)).collect()
        };
        Self {
            machines: course.holes.iter().map(moving).collect(),
            parts: island
                .parts(course)
                .into_iter()
                .map(|part| (part, None))
                .collect(),
            island: scene.meshes.insert(island.whole),
            lawns: island.lawns.into_iter().map(Arc::new).collect(),
            flag: scene.meshes.insert(flag()),
            plate: scene.meshes.insert(cylinder(SIGN_RADIUS, 0.04, 20)),
            lifts: vec![0.0; course.holes.len()],
        }
    }

    /// `current` is the hole in play. With `only`, that hole is all that there is.
    pub(super) fn draw(
        &mut self,
        frame: &Frame<'_>,
        current: u8,
        only: Option<u8>,
        balls: &Balls,
        scene: &mut Scene,
    ) {
        let eye = match scene.camera {
            CameraWish::Chase { focus, .. } => focus,
            _ => frame.sight.rig.unwrap_or_default().origin,
        };
        scene.environment.shadow_centre = eye;
        let mesh = match only.and_then(|hole| self.parts.get_mut(usize::from(hole))) {
            Some((part, kept)) => {
                kept.get_or_insert_with(|| scene.meshes.insert(std::mem::take(part)))
            }
            None => &self.island,
        };
        let baked = Material {
            finish: Finish::Baked,
            ..Material::solid(Colour::WHITE, 1.0)
        };
        scene
            .instances
            .push(Instance::new(mesh, Place::ORIGIN, baked));

        let painted = Material::solid(Colour::WHITE, 0.7);
        let (time, seconds) = (frame.time as u64, frame.time.fract() as f32 * STEP_SECONDS);
        let holes = frame.level.course().holes.iter().zip(0u8..);
        for (hole, index) in holes.filter(|(_, index)| only.is_none_or(|only| only == *index)) {
            for (machine, mesh) in hole.machines.iter().zip(&self.machines[usize::from(index)]) {
                let stance = machine.stance(time, seconds);
                let instance = Instance::new(mesh, hole.place(stance.position), painted.clone());
                scene
                    .instances
                    .push(instance.turned(hole.site.rotation * stance.rotation));
            }
            let lift = &mut self.lifts[usize::from(index)];
            let wanted = f32::from(balls.is_any_near(index, hole.cup, TENDED));
            *lift += (wanted - *lift) * (1.0 - libm::expf(-frame.seconds * 5.0));
            let flutter = libm::sin(frame.sight.now * 2.3 + f64::from(index)) as f32 * 0.25;
            let foot = hole.place(hole.cup + Vec3::Y * (*lift * 0.45 - 0.05));
            scene.instances.push(
                Instance::new(&self.flag, foot, painted.clone())
                    .turned(Quat::from_rotation_y(0.5 + flutter)),
            );
            let distance = hole.distance(eye.minus(Place::ORIGIN));
            if distance == 0.0 || index == current && distance < PORTAL_RANGE {
                portals(hole, scene);
            }
        }
        if only.is_none_or(|only| only == 0) && !matches!(scene.camera, CameraWish::Tabletop { .. })
        {
            self.signs(frame, eye, scene);
        }
    }

    fn signs(&self, frame: &Frame<'_>, eye: Place, scene: &mut Scene) {
        let level = frame.level;
        for (sign, place) in Sign::all(level) {
            let (text, colour) = match (sign, level.state.mode()) {
                (Sign::Holes, _) => (format!("Holes: {}", level.state.holes), 0xf9_d867),
                (Sign::Course, _) => (level.course().name.clone(), 0x7c_c4ea),
                (Sign::Mode, Mode::Turns) => ("Taking turns".to_owned(), 0xf7_a1b5),
                (Sign::Mode, Mode::Together) => ("All at once".to_owned(), 0xf7_a1b5),
                (Sign::Mode, Mode::Practice) => ("Practice".to_owned(), 0xf7_a1b5),
            };
            let colour = Colour::hex(colour);
            scene.instances.push(Instance::new(
                &self.plate,
                place,
                Material::solid(colour, 0.8),
            ));
            if place.minus(eye).length() < SIGN_RANGE
                && matches!(scene.camera, CameraWish::FirstPerson { .. })
            {
                scene.labels.push(Label {
                    seat: None,
                    place: place + Vec3::Y * 0.6,
                    text: text + "\nStand here to change",
                    colour,
                    lives: None,
                });
            }
        }
    }
}

fn portals(hole: &Hole, scene: &mut Scene) {
    let (turn, moved) = (hole.site.rotation, |place: Place| {
        hole.place(place.minus(Place::ORIGIN))
    });
    scene.windows.extend(hole.gates.iter().map(|gate| Window {
        passage: Passage {
            from: moved(gate.passage.from),
            to: moved(gate.passage.to),
            turn: turn * gate.passage.turn * turn.inverse(),
        },
        rotation: turn * gate.portal.rotation,
        half_size: gate.portal.half_size,
        colour: gate.colour,
    }));
}
