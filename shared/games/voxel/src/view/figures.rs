//! Players, with what they hold and the light that they carry.

use super::hands::GRASP;
use super::models::Models;
use super::{Others, Seen};
use crate::builder::{Builder, EYES, Item};
use crate::grid::{block_at, corner};
use crate::level::Level;
use glam::{EulerRot, Quat, Vec3};
use parlor_play::{Rig, Viewpoint};
use parlor_protocol::{SeatId, Tracking};
use parlor_scene::{Colour, Finish, Instance, Label, Light, Material, Scene, Spot};
use parlor_space::{Place, Pose};
use parlor_voxels::{Look, cast};
use std::collections::BTreeMap;

const PAINTS: [u32; 9] = [
    0xf0_7f3c, 0x2f_9fd8, 0xf5_c42e, 0xe8_4a8f, 0x58_c368, 0x9b_6bd6, 0x2e_d4c6, 0xe0_4040,
    0xee_e8dc,
];
/// Metres within which others are drawn, have a name, and have their item and lights.
const RANGES: [f32; 3] = [160.0, 48.0, 32.0];
/// From a flat player's eyes to the hand that holds their item.
const HELD: Vec3 = Vec3::new(0.24, -0.42, -0.36);
/// Metres from which on a flashlight shines with all its strength.
const FULL_BEAM: f32 = 6.0;
/// From a screen's eye to its item. It is small and near, so that it never reaches into a wall.
const HELD_ON_SCREEN: Vec3 = Vec3::new(0.145, -0.085, -0.19);

pub(super) fn paint(seat: u32) -> Colour {
    Colour::hex(PAINTS[seat as usize % PAINTS.len()])
}

#[derive(Default)]
pub(super) struct Figures {
    /// The count of each one's edits, and when the last was made.
    swings: BTreeMap<SeatId, (u32, f64)>,
}

impl Figures {
    /// `swing` is how far the arm is through one, from 0 to 1.
    pub(super) fn draw_own(
        &mut self,
        sight: &Seen<'_>,
        (own, eye, swing): (&Builder, Place, f32),
        models: &mut Models,
        scene: &mut Scene,
    ) {
        let tracking = &sight.controls.tracking;
        let [head, mut hand] = self.draw(sight, (sight.seat, own, tracking), scene);
        let (mut shine, mut size) = (head, 0.2);
        if own.anchor.is_none() {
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
        self.swings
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
                    seat: Some(seat.0),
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

    /// Adds a person. Returns their head, and the middle of what they hold.
    fn draw(
        &mut self,
        sight: &Seen<'_>,
        (seat, body, tracking): (SeatId, &Builder, &Tracking),
        scene: &mut Scene,
    ) -> [(Place, Quat); 2] {
        let (mut rig, still) = (body.rig, Tracking::default());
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
        let mut person = sight.person(seat, &rig, tracking, EYES);
        person.head = tracking.head.unwrap_or(upright);
        person.from_within = seat == sight.seat && body.anchor.is_none();
        person.colour = Some(paint(seat.0.into()));
        let (asked, since) = self.swings.entry(seat).or_insert((body.asked, f64::MIN));
        if std::mem::replace(asked, body.asked) != body.asked {
            *since = sight.now;
        }
        let swing = (1.0 - (sight.now - *since) * 4.0).max(0.0) as f32;
        let raise = Quat::from_rotation_x(body.pitch * 0.6 + swing * 0.6);
        let raised = Pose::new(upright.position + raise * HELD, raise);
        // On their own screen they see the item by itself.
        if tracking.head.is_none() && !person.from_within {
            person.hands[1] = Some(raised);
        }
        let hand = tracking.by_role()[0].unwrap_or(raised)
            * Pose::new(Vec3::NEG_Z * GRASP, Quat::IDENTITY);
        let ends = [person.head, hand]
            .map(|pose| (rig.locate(pose.position), rig.rotation() * pose.rotation));
        scene.people.push(person);
        ends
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
