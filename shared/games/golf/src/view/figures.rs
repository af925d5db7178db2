//! The golfers, in boaters and polo shirts, and their putters.

use super::camera::EYE_HEIGHT;
use super::player::Player;
use super::swing::{HEAD, Putter};
use super::{Frame, colour_of};
use crate::ball::RADIUS;
use crate::golfer::STANCE;
use glam::{Mat3, Quat, Vec2, Vec3};
use parlor_play::Rig;
use parlor_protocol::{SeatId, Tracking};
use parlor_scene::shapes::{block, cylinder, lathe, sphere};
use parlor_scene::{CameraWish, Colour, Finish, Handle, Instance, Label, Material, Mesh, Scene};
use parlor_space::{Place, Pose, yaw_of};
use std::f32::consts::FRAC_PI_2;

/// Metres from the viewer within which another golfer is see-through, so as not to hide the putt.
const ELBOW_ROOM: f32 = 1.3;
const NAME_RANGE: f32 = 25.0;

pub(super) struct Figures {
    shirt: Handle<Mesh>,
    head: Handle<Mesh>,
    /// These two are to be scaled.
    rod: Handle<Mesh>,
    lump: Handle<Mesh>,
}

/// Someone who has no tracked body stands side on to their line, with the putter behind the ball.
fn address(pulled: f32) -> (Pose, Vec3, Putter) {
    let bowed = Quat::from_rotation_y(-FRAC_PI_2) * Quat::from_rotation_x(-0.45);
    let putter = Putter {
        head: Vec3::new(0.0, HEAD.y + 0.004, RADIUS + 0.07 + pulled),
        face: Vec3::Z,
    };
    let hands = Vec3::new(-0.26, 0.8, 0.04 + pulled * 0.4);
    (
        Pose::new(Vec3::new(-STANCE - 0.1, EYE_HEIGHT - 0.15, 0.0), bowed),
        hands,
        putter,
    )
}

impl Figures {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let outline = [
            (0.0, -0.85),
            (0.13, -0.8),
            (0.17, -0.6),
            (0.2, -0.3),
            (0.14, -0.2),
            (0.0, -0.17),
        ];
        let mut head = sphere(0.13, 14).painted(Colour::hex(0xf2_dcc0));
        let lens = block(Vec3::new(0.04, 0.026, 0.015), 0.014);
        let parts = [
            (
                cylinder(0.09, 0.05, 12),
                0xfb_f8f0,
                Vec3::new(0.0, -0.18, 0.04),
            ),
            (cylinder(0.2, 0.012, 16), 0xee_d59a, Vec3::Y * 0.075),
            (cylinder(0.12, 0.085, 16), 0xee_d59a, Vec3::Y * 0.08),
            (cylinder(0.123, 0.03, 16), 0x2b_3f6b, Vec3::Y * 0.087),
            (lens.clone(), 0x25_252e, Vec3::new(-0.046, 0.012, -0.115)),
            (lens, 0x25_252e, Vec3::new(0.046, 0.012, -0.115)),
        ];
        for (part, colour, at) in parts {
            head.add_at(&part.painted(Colour::hex(colour)), at);
        }
        Self {
            shirt: scene.meshes.insert(lathe(&outline.map(Vec2::from), 14)),
            head: scene.meshes.insert(head),
            rod: scene.meshes.insert(cylinder(1.0, 1.0, 8)),
            lump: scene.meshes.insert(block(Vec3::ONE, 0.45)),
        }
    }

    pub(super) fn draw(
        &self,
        frame: &Frame<'_>,
        only: Option<u8>,
        player: &Player,
        scene: &mut Scene,
    ) {
        let (sight, level) = (frame.sight, frame.level);
        let viewer = match scene.camera {
            CameraWish::Chase { focus, .. } => Some(focus),
            CameraWish::FirstPerson { .. } => sight.rig.map(|rig| rig.origin),
            _ => None,
        };
        let is_watching = player.in_hand.is_none() && !frame.in_headset();
        for (seat, golfer, tracking) in sight.others() {
            let (at, reach) = (
                golfer.rig.origin.minus(Place::ORIGIN),
                if player.at_table { 0.7 } else { 3.0 },
            );
            if only.is_none_or(|only| level.hole(only).distance(at) < reach) {
                let is_close = viewer
                    .is_some_and(|viewer| golfer.rig.origin.minus(viewer).length() < ELBOW_ROOM);
                let is_watched = is_watching && level.state.turn == Some(seat);
                self.golfer(
                    frame,
                    seat,
                    (&golfer.rig, &tracking),
                    is_close && !is_watched,
                    scene,
                );
            }
        }
        let (Some(own), colour) = (frame.own(), colour_of(sight.seat)) else {
            return;
        };
        if let Some(((putter, armed), hand)) =
            player.putter.zip(sight.controls.tracking.by_role()[0])
        {
            self.putter(&own.rig, hand.position, putter, (colour, armed), scene);
            let gloves = sight.controls.tracking.by_role().into_iter().flatten();
            for glove in gloves.filter(|_| !sight.controls.bare_hands) {
                scene.instances.push(self.glove(&own.rig, glove));
            }
        } else if player.aim.is_some() && !player.at_table {
            let (_, hands, putter) = address(player.power().unwrap_or(0.0) * 0.4);
            self.putter(&own.rig, hands, putter, (colour, true), scene);
        }
    }

    fn glove(&self, rig: &Rig, hand: Pose) -> Instance {
        Instance::new(
            &self.lump,
            rig.locate(hand.position),
            Material::solid(Colour::hex(0xfb_f8f0), 0.8),
        )
        .turned(rig.rotation() * hand.rotation)
        .scaled(Vec3::new(0.026, 0.036, 0.048))
    }

    fn golfer(
        &self,
        frame: &Frame<'_>,
        seat: SeatId,
        (rig, tracking): (&Rig, &Tracking),
        is_close: bool,
        scene: &mut Scene,
    ) {
        let (first, colour) = (scene.instances.len(), colour_of(seat));
        let on_green = (frame.level.course().holes.iter())
            .any(|hole| hole.distance(rig.origin.minus(Place::ORIGIN)) == 0.0);
        let (mut head, hands, putter) = address(0.0);
        let mut held = [Some(Pose::new(hands, Quat::from_rotation_x(-1.3))), None];
        let mut club = Some((hands, putter));
        if let Some(tracked) = tracking.head {
            (head, held) = (tracked, tracking.by_role());
            club = held[0].map(|hand| (hand.position, Putter::held(hand, 0.0)));
        } else if !on_green {
            head = Pose::new(Vec3::Y * EYE_HEIGHT, Quat::IDENTITY);
        }
        let place = rig.locate(head.position);
        let upright = rig.rotation() * Quat::from_rotation_y(yaw_of(head.forward()));
        scene.instances.extend([
            Instance::new(&self.head, place, Material::solid(Colour::WHITE, 0.7))
                .turned(rig.rotation() * head.rotation),
            Instance::new(
                &self.shirt,
                place + upright * Vec3::Z * 0.07,
                Material::solid(colour, 0.8),
            )
            .turned(upright),
        ]);
        scene
            .instances
            .extend(held.into_iter().flatten().map(|hand| self.glove(rig, hand)));
        if let Some((hand, putter)) = club.filter(|_| !is_close) {
            self.putter(rig, hand, putter, (colour, true), scene);
        }
        if is_close
            || frame
                .sight
                .members
                .get(&seat)
                .is_some_and(|member| member.away)
        {
            for part in &mut scene.instances[first..] {
                part.material.finish = Finish::Glass(0.2);
            }
        }
        let is_near = frame
            .sight
            .rig
            .is_some_and(|own| own.origin.minus(place).length() < NAME_RANGE);
        if is_near && !is_close {
            scene.labels.push(Label {
                place: place + Vec3::Y * 0.3,
                text: frame.name(seat).to_owned(),
                colour: colour.mix(Colour::WHITE, 0.4),
                lives: None,
            });
        }
    }

    /// A head that is not armed is see-through, since it would pass through the ball.
    fn putter(
        &self,
        rig: &Rig,
        hand: Vec3,
        putter: Putter,
        (colour, armed): (Colour, bool),
        scene: &mut Scene,
    ) {
        // The shaft joins at the heel, which leaves the sight line and the ball in view.
        let toe = Vec3::Y.cross(putter.face);
        let shaft = putter.head + toe * (HEAD.x * 0.8).copysign(toe.dot(hand - putter.head)) - hand;
        let along =
            rig.rotation() * Quat::from_rotation_arc(Vec3::Y, shaft.normalize_or(Vec3::NEG_Y));
        let square = Mat3::from_cols(toe, Vec3::Y, putter.face);
        let square = rig.rotation() * Quat::from_mat3(&square);
        let rod = |radius: f32, length: f32, material| {
            Instance::new(&self.rod, rig.locate(hand), material)
                .turned(along)
                .scaled(Vec3::new(radius, length.max(0.01), radius))
        };
        let lump = |at: Vec3, half: Vec3, material| {
            Instance::new(&self.lump, rig.locate(at), material)
                .turned(square)
                .scaled(half)
        };
        let blade = Material {
            finish: if armed {
                Finish::Solid
            } else {
                Finish::Glass(0.45)
            },
            ..Material::solid(Colour::hex(0xc9_ced6), 0.3)
        };
        scene.instances.extend([
            rod(
                0.005,
                shaft.length(),
                Material::solid(Colour::hex(0xdd_e2e8), 0.25),
            ),
            rod(0.012, 0.2, Material::solid(colour, 0.8)),
            lump(putter.head, HEAD, blade),
            // The sight line.
            lump(
                putter.head + Vec3::Y * HEAD.y,
                Vec3::new(0.004, 0.001, HEAD.z),
                Material::glowing(colour, 1.0),
            ),
        ]);
    }
}
