//! The golfers and their putters.

use super::camera::EYE_HEIGHT;
use super::player::Player;
use super::swing::{HEAD, Putter};
use super::{Frame, colour_of};
use crate::ball::RADIUS;
use crate::golfer::{Golfer, STANCE};
use glam::{Mat3, Quat, Vec3};
use parlor_play::Rig;
use parlor_protocol::{SeatId, Tracking};
use parlor_scene::shapes::{block, cylinder};
use parlor_scene::{
    CameraWish, Colour, Finish, Handle, Instance, Label, Material, Mesh, Person, Scene,
};
use parlor_space::{Place, Pose};
use std::f32::consts::FRAC_PI_2;

/// Metres from the viewer within which another golfer is see-through, so as not to hide the putt.
const ELBOW_ROOM: f32 = 1.3;
const NAME_RANGE: f32 = 25.0;
/// Metres within which two golfers stand on one spot.
const SPOT: f32 = 0.01;

pub(super) struct Figures {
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

/// All who wait at one tee stand on it. They are shown in a row to its right, but for the one whose
/// turn it is, or else the first.
fn aside(frame: &Frame<'_>, seat: SeatId, rig: &Rig) -> Option<Rig> {
    let rank = |seat: SeatId| (frame.level.state.turn != Some(seat), seat);
    let is_here = |other: &Golfer| other.rig.origin.minus(rig.origin).length() < SPOT;
    let ahead = (frame.golfers.iter())
        .filter(|(other, golfer)| rank(**other) < rank(seat) && is_here(golfer))
        .count();
    (ahead > 0).then(|| {
        let (mut rig, place) = (*rig, rig.locate(Vec3::X * (0.8 + 0.7 * ahead as f32)));
        rig.origin = place + Vec3::Y * (frame.level.floor(place) - place.minus(Place::ORIGIN).y);
        rig
    })
}

impl Figures {
    pub(super) fn new(scene: &mut Scene) -> Self {
        Self {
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
                let aside = aside(frame, seat, &golfer.rig).filter(|_| tracking.head.is_none());
                let rig = aside.unwrap_or(golfer.rig);
                let is_close =
                    viewer.is_some_and(|viewer| rig.origin.minus(viewer).length() < ELBOW_ROOM);
                let is_watched = is_watching && level.state.turn == Some(seat);
                self.golfer(
                    frame,
                    seat,
                    (&rig, &tracking),
                    (is_close && !is_watched, aside.is_some()),
                    scene,
                );
            }
        }
        let (Some(own), colour) = (frame.own(), colour_of(sight.seat)) else {
            return;
        };
        let held = player.putter.zip(sight.controls.tracking.by_role()[0]);
        if held.is_some() || matches!(scene.camera, CameraWish::FirstPerson { .. }) {
            let person = sight.person(sight.seat, &own.rig, &sight.controls.tracking, EYE_HEIGHT);
            scene.people.push(Person {
                colour: Some(colour),
                ..person
            });
        }
        if let Some(((putter, armed), hand)) = held {
            self.putter(&own.rig, hand.position, putter, (colour, armed), scene);
        } else if player.aim.is_some() && !player.at_table {
            let (_, hands, putter) = address(player.power().unwrap_or(0.0) * 0.4);
            self.putter(&own.rig, hands, putter, (colour, true), scene);
        }
    }

    fn golfer(
        &self,
        frame: &Frame<'_>,
        seat: SeatId,
        (rig, tracking): (&Rig, &Tracking),
        (is_close, is_aside): (bool, bool),
        scene: &mut Scene,
    ) {
        let colour = colour_of(seat);
        let on_green = (frame.level.course().holes.iter())
            .any(|hole| hole.distance(rig.origin.minus(Place::ORIGIN)) == 0.0);
        let mut person = frame.sight.person(seat, rig, tracking, EYE_HEIGHT);
        let mut club = (tracking.by_role()[0]).map(|hand| (hand.position, Putter::held(hand, 0.0)));
        if tracking.head.is_none() && on_green && !is_aside {
            let (head, hands, putter) = address(0.0);
            let grip = |drop: f32| {
                Some(Pose::new(
                    hands + Vec3::new(0.3, -1.0, 0.0) * drop,
                    head.rotation * Quat::from_rotation_x(-0.7),
                ))
            };
            (person.head, person.hands, person.curls) =
                (head, [grip(0.0), grip(0.07)], Some([[0.9; 5]; 2]));
            club = Some((hands, putter));
        }
        let place = person.eyes();
        person.colour = Some(colour);
        scene
            .people
            .push(if is_close { person.faded() } else { person });
        if let Some((hand, putter)) = club.filter(|_| !is_close) {
            self.putter(rig, hand, putter, (colour, true), scene);
        }
        let is_near = frame
            .sight
            .rig
            .is_some_and(|own| own.origin.minus(place).length() < NAME_RANGE);
        if is_near && !is_close {
            scene.labels.push(Label {
                seat: Some(seat.0),
                place: place + Vec3::Y * 0.38,
                text: frame.sight.name(seat).to_owned(),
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
