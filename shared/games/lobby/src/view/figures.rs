//! People as skittles: a body, a head with a visor, hands if they are tracked, and a name.

use super::EYE_HEIGHT;
use crate::{GAIT, Lobby, Programme};
use glam::{Quat, Vec2, Vec3};
use parlor_play::{Rig, Sight, Viewpoint};
use parlor_protocol::{SeatId, Tracking};
use parlor_scene::shapes::{block, lathe, sphere};
use parlor_scene::{Colour, Finish, Handle, Instance, Label, Material, Mesh, Scene};
use parlor_space::{Pose, yaw_of};

/// Metres from the eyes down to the top of the body.
const NECK: f32 = 0.2;
/// Metres within which names are shown. In a crowd, more would hide the people.
const NAME_RANGE: f32 = 10.0;
const COATS: [u32; 11] = [
    0xe8_4a5f, 0x2f_9fd8, 0xf5_b82e, 0x58_b368, 0x9b_6bd6, 0xf0_7f3c, 0x2e_c4b6, 0xf2_8fb8,
    0x45_5fc4, 0xb5_cc4a, 0xee_e8dc,
];

pub(super) struct Figures {
    body: Handle<Mesh>,
    head: Handle<Mesh>,
    hand: Handle<Mesh>,
}

impl Figures {
    pub(super) fn new(scene: &mut Scene) -> Self {
        // A metre tall, to be stretched up to the head.
        let outline = [
            (0.0, 0.0),
            (0.7, 0.02),
            (1.0, 0.25),
            (0.75, 0.9),
            (0.0, 1.0),
        ];
        let outline = outline.map(|(width, height)| Vec2::new(width * GAIT.radius, height));
        let mut head = sphere(0.15, 14);
        let visor = block(Vec3::new(0.12, 0.05, 0.06), 0.04).painted(Colour::hex(0x20_2030));
        head.add_at(&visor, Vec3::NEG_Z * 0.1);
        Self {
            body: scene.meshes.insert(lathe(&outline, 14)),
            head: scene.meshes.insert(head),
            hand: scene
                .meshes
                .insert(block(Vec3::new(0.025, 0.045, 0.06), 0.025)),
        }
    }

    pub(super) fn draw(
        &self,
        sight: &Sight<'_, Lobby<impl Programme>>,
        seat: SeatId,
        rig: &Rig,
        tracking: &Tracking,
        scene: &mut Scene,
    ) {
        let member = sight.members.get(&seat);
        let from_within = seat == sight.seat && sight.viewer.viewpoint != Viewpoint::Overview;
        let coat = Colour::hex(COATS[usize::from(seat.0) % COATS.len()]);
        let mut material = Material::solid(coat, 0.45);
        if member.is_some_and(|member| member.away) {
            material.finish = Finish::Glass(0.25);
        }
        let part = |mesh: &Handle<Mesh>, pose: Pose| {
            Instance::new(mesh, rig.locate(pose.position), material.clone())
                .turned(rig.rotation() * pose.rotation)
        };

        let upright = Pose::new(Vec3::Y * EYE_HEIGHT, Quat::IDENTITY);
        let head = tracking.head.unwrap_or(upright);
        // A little behind the eyes, so that looking down shows the floor.
        let behind = Quat::from_rotation_y(yaw_of(head.forward())) * Vec3::Z * 0.05;
        let stature = Vec3::ONE.with_y((head.position.y - NECK).max(NECK));
        let body = part(&self.body, Pose::new(behind, Quat::IDENTITY)).scaled(stature);
        let trunk = [body, part(&self.head, head)].map(|part| Instance {
            own_body: from_within,
            ..part
        });
        let hands = [tracking.left, tracking.right].into_iter().flatten();
        let hands = hands.filter(|_| !(from_within && sight.controls.bare_hands));
        scene.instances.extend(trunk);
        scene
            .instances
            .extend(hands.map(|hand| part(&self.hand, hand)));

        let near = |own: &crate::Guest| rig.origin.minus(own.rig.origin).length() < NAME_RANGE;
        if let Some(member) = member.filter(|_| !from_within && sight.own.is_none_or(near)) {
            scene.labels.push(Label {
                place: rig.locate(head.position + Vec3::Y * 0.3),
                text: member.name.as_str().to_owned(),
                colour: coat.mix(Colour::WHITE, 0.4),
                lives: None,
            });
        }
    }
}
