//! Players as toy robots, with what they hold and the light that they carry.

use super::hands::GRASP;
use super::models::Models;
use super::{Others, Seen};
use crate::builder::{Builder, EYES, Item};
use crate::grid::{block_at, corner};
use crate::level::Level;
use glam::{EulerRot, Quat, Vec3, Vec3Swizzles};
use parlor_play::{Rig, Viewpoint};
use parlor_protocol::{SeatId, Tracking};
use parlor_scene::shapes::block;
use parlor_scene::{Colour, Finish, Handle, Instance, Label, Light, Material, Mesh, Scene, Spot};
use parlor_space::{Place, Pose, yaw_of};
use parlor_voxels::{Look, cast};
use std::collections::BTreeMap;

const PAINTS: [u32; 9] = [
    0xf0_7f3c, 0x2f_9fd8, 0xf5_c42e, 0xe8_4a8f, 0x58_c368, 0x9b_6bd6, 0x2e_d4c6, 0xe0_4040,
    0xee_e8dc,
];
/// Metres within which others are drawn, have a name, and have their item and lights.
const RANGES: [f32; 3] = [160.0, 48.0, 32.0];
/// Metres from the floor to the hips and to the shoulders of a figure that stands upright.
const HIPS: f32 = 0.62;
const SHOULDERS: f32 = 1.3;
const ARM: f32 = 0.56;
/// Metres from which on a flashlight shines with all its strength.
const FULL_BEAM: f32 = 6.0;
/// From a screen's eye to its item. It is small and near, so that it never reaches into a wall.
const HELD_ON_SCREEN: Vec3 = Vec3::new(0.145, -0.085, -0.19);

pub(super) fn paint(seat: u32) -> Colour {
    Colour::hex(PAINTS[seat as usize % PAINTS.len()])
}

#[derive(Clone, Copy, Default)]
struct Gait {
    place: Place,
    now: f64,
    /// Radians through a stride, and how widely the legs swing.
    phase: f32,
    width: f32,
    /// The count of their edits, and how much of the last one's swing is left.
    asked: u32,
    swing: f32,
}

pub(super) struct Figures {
    head: Handle<Mesh>,
    trunk: Handle<Mesh>,
    /// These two hang from their joints.
    leg: Handle<Mesh>,
    arm: Handle<Mesh>,
    hand: Handle<Mesh>,
    gaits: BTreeMap<SeatId, Gait>,
}

/// Boxes, each by its middle, its half size, its shade and its glow.
fn boxes(parts: &[([f32; 3], [f32; 3], f32, f32)], scene: &mut Scene) -> Handle<Mesh> {
    let mut mesh = Mesh::default();
    for &(middle, half, shade, glow) in parts {
        let part = block(half.into(), 0.0).painted(Colour::WHITE * shade);
        mesh.add_at(&part.glowing(glow), middle.into());
    }
    scene.meshes.insert(mesh)
}

impl Figures {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let head = [
            ([0.0, -0.02, 0.02], [0.23, 0.18, 0.19], 1.0, 0.0),
            ([0.0, -0.02, -0.17], [0.19, 0.12, 0.012], 0.02, 0.0),
            ([-0.085, 0.0, -0.18], [0.035, 0.05, 0.008], 1.0, 3.0),
            ([0.085, 0.0, -0.18], [0.035, 0.05, 0.008], 1.0, 3.0),
            ([0.0, -0.02, 0.02], [0.26, 0.06, 0.06], 0.25, 0.0),
            ([0.0, 0.2, 0.05], [0.012, 0.05, 0.012], 0.25, 0.0),
            ([0.0, 0.27, 0.05], [0.03; 3], 1.0, 3.0),
        ];
        let trunk = [
            ([0.0, 1.07, 0.0], [0.22, 0.3, 0.14], 1.0, 0.0),
            ([0.0, 0.7, 0.0], [0.19, 0.08, 0.12], 0.12, 0.0),
            ([0.0, 1.4, 0.0], [0.07, 0.04, 0.07], 0.12, 0.0),
            ([0.0, 1.14, -0.14], [0.12, 0.08, 0.01], 0.3, 0.0),
            ([0.0, 1.1, 0.19], [0.15, 0.19, 0.06], 0.4, 0.0),
        ];
        let leg = [
            ([0.0, -0.24, 0.0], [0.065, 0.24, 0.07], 0.3, 0.0),
            ([0.0, -0.55, -0.03], [0.09, 0.07, 0.13], 1.0, 0.0),
        ];
        let arm = [
            ([0.0; 3], [0.07; 3], 1.0, 0.0),
            ([0.0, -0.26, 0.0], [0.045, 0.2, 0.045], 0.3, 0.0),
            ([0.0, -0.5, 0.0], [0.065; 3], 1.0, 0.0),
        ];
        let hand = [
            ([0.0, -0.035, 0.02], [0.028, 0.03, 0.045], 1.0, 0.0),
            ([0.0, -0.035, 0.08], [0.02, 0.02, 0.02], 0.3, 0.0),
        ];
        Self {
            head: boxes(&head, scene),
            trunk: boxes(&trunk, scene),
            leg: boxes(&leg, scene),
            arm: boxes(&arm, scene),
            hand: boxes(&hand, scene),
            gaits: BTreeMap::new(),
        }
    }

    /// `swing` is how far the arm is through one, from 0 to 1.
    pub(super) fn draw_own(
        &mut self,
        sight: &Seen<'_>,
        (own, eye, swing): (&Builder, Place, f32),
        models: &mut Models,
        scene: &mut Scene,
    ) {
        let (tracking, first) = (&sight.controls.tracking, scene.instances.len());
        let [head, mut hand] = self.draw(sight, (sight.seat, own, tracking), scene);
        let (mut shine, mut size) = (head, 0.2);
        if own.anchor.is_none() {
            let hands = [tracking.left, tracking.right].iter().flatten().count();
            let seen = hands * usize::from(!sight.controls.bare_hands);
            let hidden = first..scene.instances.len() - seen;
            (scene.instances[hidden].iter_mut()).for_each(|part| part.own_body = true);
            size = 0.075;
            if sight.viewer.viewpoint != Viewpoint::Headset {
                let looking = own.rig.rotation() * sight.controls.aim.rotation;
                let across = Vec3::ONE.with_x((sight.viewer.aspect / 1.5).min(1.0));
                let offset = HELD_ON_SCREEN * across + Vec3::new(-0.05, 0.015, -0.02) * swing;
                let yaw = if own.held() == Item::PortalTool {
                    0.15
                } else {
                    -0.2
                };
                let tilt =
                    Quat::from_euler(EulerRot::YXZ, yaw + swing * 0.5, 0.1 - swing * 0.7, 0.0);
                (shine, hand) = ((eye, looking), (eye + looking * offset, looking * tilt));
                size = 0.047;
            } else if tracking.by_role()[0].is_none() {
                size = 0.0;
            }
        }
        if size > 0.0 {
            let held = item(own.held(), hand, (size, 1), models, scene);
            scene.instances.push(held);
        }
        lights(sight.level, own, shine, scene);
    }

    pub(super) fn draw_others(
        &mut self,
        sight: &Seen<'_>,
        others: &Others,
        eye: Place,
        models: &mut Models,
        scene: &mut Scene,
    ) {
        self.gaits
            .retain(|seat, _| sight.members.contains_key(seat));
        let exits = sight.level.openings().iter().map(|opening| opening.passage);
        let exits = exits.filter(|passage| passage.from.minus(eye).length() < RANGES[2]);
        let lookouts = Vec::from_iter(exits.map(|passage| passage.to).chain([eye]));
        for (seat, body, tracking) in others.iter().filter(|(_, body, _)| !body.waiting) {
            let distances = lookouts
                .iter()
                .map(|from| body.feet().minus(*from).length());
            let distance = distances.fold(f32::MAX, f32::min);
            if distance > RANGES[0] {
                continue;
            }
            let [head, hand] = self.draw(sight, (*seat, body, tracking), scene);
            if let Some(member) = sight.members.get(seat).filter(|_| distance < RANGES[1]) {
                scene.labels.push(Label {
                    place: head.0 + Vec3::Y * 0.4,
                    text: member.name.as_str().to_owned(),
                    colour: paint(seat.0.into()).mix(Colour::WHITE, 0.4),
                    lives: None,
                });
            }
            if distance < RANGES[2] {
                let held = item(body.held(), hand, (0.22, 2), models, scene);
                scene.instances.push(held.travelling(head.0));
                lights(sight.level, body, head, scene);
            }
        }
    }

    fn stride(&mut self, seat: SeatId, body: &Builder, now: f64) -> Gait {
        let (place, asked) = (body.feet(), body.asked);
        let gait = self.gaits.entry(seat).or_insert(Gait {
            place,
            now,
            asked,
            ..Gait::default()
        });
        let seconds = (now - gait.now) as f32;
        let metres = place.minus(gait.place).xz().length().min(seconds * 8.0);
        let speed = metres / seconds.max(1e-4) * f32::from(!body.flying);
        let rested = (gait.swing - seconds * 4.0).max(0.0);
        *gait = Gait {
            place,
            now,
            phase: (gait.phase + metres * 2.4) % std::f32::consts::TAU,
            width: gait.width + ((speed / 6.0).min(0.9) - gait.width) * (seconds * 10.0).min(1.0),
            asked,
            swing: if asked == gait.asked { rested } else { 1.0 },
        };
        *gait
    }

    /// Adds a figure, with its tracked hands last. Returns its head, and the middle of what it holds.
    fn draw(
        &mut self,
        sight: &Seen<'_>,
        (seat, body, tracking): (SeatId, &Builder, &Tracking),
        scene: &mut Scene,
    ) -> [(Place, Quat); 2] {
        let (gait, mut rig, still) = (
            self.stride(seat, body, sight.now),
            body.rig,
            Tracking::default(),
        );
        // The head and the hands have gone with the free camera.
        let tracking = if body.anchor.is_some() {
            &still
        } else {
            tracking
        };
        if let Some(anchor) = body.anchor {
            rig = Rig::default();
            rig.place(anchor, 0.0);
        }
        let nod = Quat::from_rotation_x(body.pitch * f32::from(body.anchor.is_none()));
        let upright = Pose::new(Vec3::Y * (EYES - 0.3 * f32::from(body.sneaking)), nod);
        let head = tracking.head.unwrap_or(upright);
        let facing = yaw_of(head.forward() + Vec3::Y.cross(head.rotation * Vec3::X));
        let (facing, stature) = (
            Quat::from_rotation_y(facing),
            (head.position.y / EYES).max(0.3),
        );
        let locate = |pose: Pose| (rig.locate(pose.position), rig.rotation() * pose.rotation);
        let mut material = Material::solid(paint(seat.0.into()), 0.45);
        if sight.members.get(&seat).is_some_and(|member| member.away) {
            material.finish = Finish::Glass(0.25);
        }
        let mut add = |mesh: &Handle<Mesh>, pose: Pose, stature: f32| {
            let (place, rotation) = locate(pose);
            let part = Instance::new(mesh, place, material.clone()).turned(rotation);
            let part = part.scaled(Vec3::ONE.with_y(stature));
            scene.instances.push(part.travelling(locate(head).0));
        };
        let joint = |x: f32, y: f32, swing: f32| {
            let position = facing * Vec3::new(x, y * stature, 0.04);
            Pose::new(position, facing * Quat::from_rotation_x(swing))
        };
        let swing = libm::sinf(gait.phase) * gait.width;
        add(&self.head, head, 1.0);
        add(&self.trunk, joint(0.0, 0.0, 0.0), stature);
        for side in [-1.0, 1.0] {
            add(&self.leg, joint(side * 0.11, HIPS, side * swing), stature);
        }
        let raised = joint(0.29, SHOULDERS, 0.9 + body.pitch * 0.5 + gait.swing * 0.7);
        let mut hand = raised * Pose::new(Vec3::NEG_Y * (ARM + 0.06), Quat::from_rotation_x(-0.9));
        if tracking.head.is_none() {
            add(&self.arm, joint(-0.29, SHOULDERS, swing), 1.0);
            add(&self.arm, raised, 1.0);
        }
        for pose in [tracking.left, tracking.right].into_iter().flatten() {
            add(&self.hand, pose, 1.0);
        }
        if let [Some(leading), _] = tracking.by_role() {
            hand = leading * Pose::new(Vec3::NEG_Z * GRASP, Quat::IDENTITY);
        }
        [head, hand].map(locate)
    }
}

/// `size` is metres along its side, and `step` the texels along each of its facets.
fn item(
    item: Item,
    (place, rotation): (Place, Quat),
    (size, step): (f32, u8),
    models: &mut Models,
    scene: &mut Scene,
) -> Instance {
    let (finish, slim) = match item {
        Item::Block(block) if block.kind().look == Look::Translucent => {
            (Finish::Glass(0.65), false)
        }
        Item::Block(block) => (
            Finish::Backdrop,
            !block.is_solid() && block.fluid().is_none(),
        ),
        Item::PortalTool => (Finish::Backdrop, true),
    };
    let material = Material {
        finish,
        ..Material::solid(Colour::WHITE, 0.8)
    };
    Instance::new(&models.mesh(item, step, scene), place, material)
        .turned(rotation)
        .scaled(Vec3::splat(size * if slim { 1.7 } else { 1.0 }))
}

/// A held block's light stands off from the head, and a flashlight dims itself for what is near,
/// or either would burn that white.
fn lights(level: &Level, body: &Builder, (head, looking): (Place, Quat), scene: &mut Scene) {
    if let Item::Block(block) = body.held()
        && block.kind().glow != [0; 3]
    {
        let glow = Vec3::from(block.kind().glow.map(f32::from)) / 15.0;
        scene.lights.push(Light {
            place: head + (Vec3::Y * 0.2 + looking * Vec3::Z * 0.7),
            colour: Colour(glow * glow * 3.0),
            range: 4.0 + 9.0 * glow.max_element(),
        });
    }
    if body.flashlight {
        let direction = looking * Vec3::NEG_Z;
        let (start, block) = (block_at(head), |at| level.block(at));
        let lit = cast(
            start,
            head.minus(corner(start)),
            direction,
            FULL_BEAM,
            block,
        );
        let distance = lit.map_or(FULL_BEAM, |hit| hit.distance).max(0.7);
        scene.spots.push(Spot {
            light: Light {
                place: head,
                colour: Colour::hex(0xff_f4e0) * (0.8 * distance * distance),
                range: 36.0,
            },
            direction,
            angle: 0.5,
        });
    }
}
