//! Players, with what they hold and the light that they carry.

use super::effects::flames;
use super::gestures::TIP;
use super::hands::GRASP;
use super::loose;
use super::models::Models;
use super::{Others, Seen};
use crate::builder::{Builder, EYES};
use crate::grid::{block_at, corner};
use crate::item::Item;
use crate::level::Level;
use crate::tables::Role;
use glam::{EulerRot, Quat, Vec2, Vec3};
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
const LONG_ON_SCREEN: Vec3 = Vec3::new(0.17, -0.13, -0.21);
const BOW_ON_SCREEN: Vec3 = Vec3::new(0.13, -0.07, -0.36);
/// How much larger than a block something thin is held.
const SLIM: f32 = 1.7;

pub(super) fn paint(seat: u32) -> Colour {
    Colour::hex(PAINTS[seat as usize % PAINTS.len()])
}

#[derive(Default)]
pub(super) struct Figures {
    /// The count of each one's edits and swings, and when the last was made.
    swings: BTreeMap<SeatId, (u32, f64)>,
    /// This frame's ends of the rods that players hold.
    pub(super) tips: Vec<(SeatId, Place)>,
}

/// What a player's own arm is doing, each from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Arm {
    pub(super) swing: f32,
    pub(super) meal: f32,
    /// The way of an arrow on the string, as long as the draw is full.
    pub(super) nocked: Option<Vec3>,
}

impl Figures {
    /// Puts what a player holds in their hand. `size` is that of a block there.
    fn hold(
        &mut self,
        (seat, held): (SeatId, Item),
        (place, turn): (Place, Quat),
        (size, step): (f32, u8),
        models: &mut Models,
        scene: &mut Scene,
    ) -> Option<Instance> {
        // A drawing is turned to point ahead, and a tool is held by its handle.
        let ahead = turn * Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
        let length = size.min(0.11) / 0.075 * TIP.length() * 1.15;
        let (place, turn, size) = match held.role() {
            _ if held == Item::NOTHING => return None,
            Role::Tool { .. } | Role::Rod => (
                place + ahead * Vec3::new(0.2, 0.3, 0.0) * length,
                ahead,
                length / SLIM,
            ),
            Role::Bow => (
                place + ahead * Vec3::X * -0.25 * length,
                ahead,
                length * 1.3 / SLIM,
            ),
            _ => (place, turn, size),
        };
        if loose::is_rod(held) {
            self.tips
                .push((seat, place + turn * Vec3::new(0.375, 0.375, 0.0) * length));
        }
        Some(item(held, (place, turn), (size, step), models, scene))
    }

    pub(super) fn draw_own(
        &mut self,
        sight: &Seen<'_>,
        (own, eye, arm): (&Builder, Place, Arm),
        models: &mut Models,
        scene: &mut Scene,
    ) {
        let (tracking, swing) = (&sight.controls.tracking, arm.swing);
        let [head, mut hand] = self.draw(sight, (sight.seat, own, tracking), scene);
        let (mut shine, mut size) = (head, 0.2);
        if own.anchor.is_none() {
            size = 0.075;
            if sight.viewer.viewpoint != Viewpoint::Headset {
                let looking = own.rig.rotation() * sight.controls.aim.rotation;
                let across = Vec3::ONE.with_x((sight.viewer.aspect / 1.5).min(1.0));
                let is_long = matches!(own.held().role(), Role::Tool { .. } | Role::Rod);
                let munch = Vec3::new(0.02, -0.07 + 0.006 * libm::sinf(arm.meal * 28.0), -0.15);
                let resting = match is_long {
                    true => LONG_ON_SCREEN,
                    false if own.held().role() == Role::Bow => BOW_ON_SCREEN,
                    false => HELD_ON_SCREEN,
                };
                let offset = (resting * across).lerp(munch, (arm.meal * 6.0).min(1.0))
                    + Vec3::new(-0.05, 0.015, -0.02) * swing;
                let (yaw, pitch) = match own.held() {
                    Item::PortalTool => (0.15, 0.1),
                    _ if is_long => (-0.35, 0.45),
                    _ => (-0.2, 0.1),
                };
                let tilt =
                    Quat::from_euler(EulerRot::YXZ, yaw + swing * 0.5, pitch - swing * 0.7, 0.0);
                (shine, hand) = ((eye, looking), (eye + looking * offset, looking * tilt));
                size = match own.held().role() {
                    Role::Bow => 0.026,
                    _ if is_long => 0.028,
                    _ => 0.042,
                };
            } else if tracking.by_role()[0].is_none() {
                size = 0.0;
            }
        }
        if let Some(force) = arm.nocked.filter(|force| force.length() > 0.01) {
            let (way, by_hand) = (
                force.normalize(),
                sight.viewer.viewpoint == Viewpoint::Headset,
            );
            hand.1 = if by_hand {
                Quat::from_rotation_arc(hand.1 * Vec3::NEG_Z, way) * hand.1
            } else {
                hand.1
            };
            let tail = if by_hand {
                0.22 - 0.42 * force.length()
            } else {
                0.75 - 0.3 * force.length()
            };
            loose::arrow(hand.0 + way * tail, way, models, scene);
        }
        if size > 0.0 && !own.dead {
            let held = self.hold((sight.seat, own.held()), hand, (size, 1), models, scene);
            scene.instances.extend(held);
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
        for (seat, body, tracking) in others
            .iter()
            .filter(|(_, body, _)| !body.waiting && !body.dead)
        {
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
                let held = self.hold((*seat, body.held()), hand, (0.22, 2), models, scene);
                scene
                    .instances
                    .extend(held.map(|held| held.travelling(head.0)));
                if body.burning {
                    flames(
                        body.feet(),
                        Vec2::new(0.6, 1.8),
                        (sight.now % 64.0) as f32,
                        scene,
                    );
                }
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
        let upright = Pose::new(
            Vec3::Y * (EYES - 0.3 * f32::from(body.sneaking) - 0.8 * f32::from(body.sleeping)),
            nod,
        );
        let mut person = sight.person(seat, &rig, tracking, EYES);
        person.head = tracking.head.unwrap_or(upright);
        person.from_within = seat == sight.seat && body.anchor.is_none();
        person.colour = Some(paint(seat.0.into()));
        let count = body.asked.wrapping_add(body.swings.into());
        let (counted, since) = self.swings.entry(seat).or_insert((count, f64::MIN));
        if std::mem::replace(counted, count) != count {
            *since = sight.now;
        }
        let swing = (1.0 - (sight.now - *since) * 4.0).max(0.0) as f32;
        let raise =
            Quat::from_rotation_x(body.pitch * 0.6 + swing * 0.6 + 0.7 * f32::from(body.drawing));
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
pub(super) fn item(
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
        _ => (Finish::Backdrop, true),
    };
    let material = Material {
        finish,
        ..Material::solid(Colour::WHITE, 0.8)
    };
    Instance::new(&models.mesh(item, step, scene), place, material)
        .turned(rotation)
        .scaled(Vec3::splat(size * if slim { SLIM } else { 1.0 }))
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
