//! Playing in a headset: tracked poses and controllers become controls, and eyes become cameras.

mod controller;
mod pacer;
mod sources;

pub use controller::{Controller, Joints, Source};
pub use pacer::Pacer;
pub use sources::Sources;

use crate::devices::live_zone;
use crate::hud::Surface;
use crate::tabletop::{Furniture, Tabletop};
use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Controls, Rig, Seat, Walk};
use parlor_protocol::{Buttons, Tracking};
use parlor_scene::{Camera, Scene};
use parlor_space::{Place, Pose, wrap_angle, yaw_of};

/// Radians of one snap turn. Smooth turning makes many people sick.
const SNAP_TURN: f32 = std::f32::consts::FRAC_PI_6;
/// The stick's tilt that makes a snap turn, and the tilt that it must come back under first.
const SNAP_TILT: [f32; 2] = [0.65, 0.35];
/// Seconds in which the HUD covers two thirds of the way to where the head faces.
const PANEL_LAG: f32 = 0.25;
/// Metres between two frames beyond which it was the origin that moved, and not the head, when the
/// runtime has announced a reset. A head covers less in a frame of a headset's.
const ANNOUNCED_JUMP: f32 = 0.05;
/// Radians that do the same.
const ANNOUNCED_TURN: f32 = 0.3;
/// Metres when it has not: a long stride, and a sprint's metres a second for the frame's length.
const UNANNOUNCED_JUMP: f32 = 0.6;
const SPRINT: f32 = 4.5;

/// One of a headset's views.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// Where it is.
    pub pose: Pose,
    /// The runtime's own projection, with depth from 0 to 1.
    pub projection: Mat4,
}

/// A headset in one frame. Poses are in its own tracking space, whose y = 0 is the floor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headset {
    /// Between the eyes.
    pub head: Pose,
    /// Any number of views.
    pub eyes: Vec<Eye>,
    /// Left and right, where they are present.
    pub hands: [Option<Controller>; 2],
    /// Whether the wearer's own room shows where the picture is transparent.
    pub see_through: bool,
}

pub(crate) struct News {
    pub(crate) bad_pose: bool,
    pub(crate) confirmed: bool,
}

/// A head's yaw. Its sideways axis keeps that steady when it looks straight up or down.
fn facing(head: Pose) -> f32 {
    yaw_of(head.forward() + Vec3::Y.cross(head.rotation * Vec3::X))
}

/// Poses here are relative to the floor beneath the head.
#[derive(Default)]
pub(crate) struct HeadsetPilot {
    /// Where in the tracking space that is.
    beneath_head: Option<Vec3>,
    head: Option<Pose>,
    eyes: Vec<Eye>,
    hands: [Option<Controller>; 2],
    /// The last good pose of each hand that is present.
    poses: [Option<Pose>; 2],
    snapped: bool,
    see_through: bool,
    /// Whether a reset has been announced since the last frame.
    recentred: bool,
    panel_yaw: Option<f32>,
    /// While the game is shown on one.
    tabletop: Option<Tabletop>,
    furniture: Option<Furniture>,
    now: f64,
}

impl HeadsetPilot {
    /// Some runtimes announce a reset on every frame, so this alone discards no movement.
    pub(crate) fn recentre(&mut self) {
        self.recentred = true;
    }

    /// Lets go of sticks and buttons. The poses stay as they were last seen.
    pub(crate) fn release(&mut self) {
        self.hands = [None; 2];
    }

    pub(crate) fn track(&mut self, headset: &Headset, seat: &mut Seat, now: f64) -> News {
        let seconds = (now - std::mem::replace(&mut self.now, now)) as f32;
        self.see_through = headset.see_through;
        let mut bad_pose = false;
        let mut checked = |pose: Pose| {
            bad_pose |= pose.checked().is_none();
            pose.checked()
        };
        let head = checked(headset.head);
        let (faced, announced) = (self.facing(), self.recentred);
        let mut jumped = false;
        if let Some(beneath) = head.map(|head| head.position.with_y(0.0))
            && let Some(before) = self.beneath_head.replace(beneath)
        {
            let longest = match std::mem::take(&mut self.recentred) {
                true => ANNOUNCED_JUMP,
                false => UNANNOUNCED_JUMP + SPRINT * seconds,
            };
            jumped = beneath.distance(before) > longest;
            if jumped {
                self.panel_yaw = None;
            } else if self.tabletop.is_none() {
                seat.shift_head((beneath - before).xz());
            }
        }
        let beneath = self.beneath_head.unwrap_or_default();
        let relative = |pose: Pose| Pose::new(pose.position - beneath, pose.rotation);
        self.head = head.map(relative).or(self.head);

        let unseen = Eye {
            pose: self.head.unwrap_or_default(),
            projection: Mat4::IDENTITY,
        };
        self.eyes.resize(headset.eyes.len(), unseen);
        for (kept, eye) in self.eyes.iter_mut().zip(&headset.eyes) {
            kept.pose = checked(eye.pose).map_or(kept.pose, relative);
            if eye.projection.is_finite() {
                kept.projection = eye.projection;
            }
        }
        let confirming = |hands: &[Option<Controller>; 2]| {
            // A trigger confirms only where it cannot be meant as a shot.
            let mut hands = hands.iter().flatten();
            hands.any(|hand| hand.confirm || (hand.trigger && seat.held().is_none()))
        };
        let confirmed = confirming(&headset.hands) && !confirming(&self.hands);
        self.hands = headset.hands.map(|hand| {
            hand?.aim.and_then(&mut checked);
            Some(hand?.seen_from(beneath))
        });
        for (pose, hand) in self.poses.iter_mut().zip(self.hands) {
            *pose = hand.and_then(|hand| hand.aim.or(*pose));
        }

        let spun = announced && wrap_angle(self.facing() - faced).abs() > ANNOUNCED_TURN;
        if jumped || spun || confirmed {
            self.tabletop = self.tabletop.map(|table| self.table_ahead(table.radius));
        }

        let (facing, panel) = (self.facing(), self.panel_yaw.unwrap_or(self.facing()));
        self.panel_yaw =
            Some(panel + wrap_angle(facing - panel) * (1.0 - libm::expf(-seconds / PANEL_LAG)));
        News {
            bad_pose,
            confirmed,
        }
    }

    fn facing(&self) -> f32 {
        self.head.map_or(0.0, facing)
    }

    fn table_ahead(&self, radius: f32) -> Tabletop {
        let head = self.beneath_head.unwrap_or_default() + self.head.unwrap_or_default().position;
        Tabletop::new(head, self.facing(), radius)
    }

    /// Puts a game that wishes for it on a table, and returns the rig that stands at that table.
    pub(crate) fn lay_table(&mut self, scene: &mut Scene) -> Option<Rig> {
        let disc = scene.camera.disc();
        let kept = self.tabletop.take();
        let (centre, radius) = disc.filter(|_| self.head.is_some())?;
        let mut table = kept.unwrap_or_else(|| self.table_ahead(radius));
        table.radius = radius;
        self.tabletop = Some(table);
        table.shrink(centre, scene);
        scene.see_through = self.see_through;

        let stand = table.stand(self.beneath_head.unwrap_or_default());
        let hands = self.poses.map(|pose| pose.map(|pose| stand * pose));
        let pointer = hands[self.pointing_hand()];
        let furniture = self.furniture.get_or_insert_with(|| Furniture::new(scene));
        furniture.draw(&table, hands, pointer, scene);
        let mut rig = Rig::default();
        rig.place(Place::at(stand.position), yaw_of(stand.forward()));
        Some(rig)
    }

    /// The right, unless there is only a left.
    fn pointing_hand(&self) -> usize {
        usize::from(self.poses[1].is_some() || self.poses[0].is_none())
    }

    /// The wearer stands beside the game and not in it, so their poses mean nothing to others.
    fn controls_at(&self, table: &Tabletop) -> Controls {
        let side = self.pointing_hand();
        let [leading, other] = [side, 1 - side].map(|side| self.hands[side].unwrap_or_default());
        let stick = live_zone(leading.stick) + live_zone(other.stick);
        let stand = table.stand(self.beneath_head.unwrap_or_default());
        let pose = self.poses[side].filter(|_| self.hands[side].is_some());
        let target = match stick == Vec2::ZERO {
            true => pose.and_then(|pose| table.target(stand * pose)),
            false => Some(stick.clamp_length_max(1.0) * Vec2::new(1.0, -1.0) * table.radius),
        };
        // Bare hands have no grip, so the other hand's pinch does as well.
        let buttons = Buttons::PRIMARY
            .when(leading.trigger)
            .with(Buttons::SECONDARY.when(leading.squeeze || other.trigger));
        Controls {
            buttons: buttons.when(leading.aim.is_some()),
            target: target.unwrap_or_default(),
            // For a watcher's free camera.
            walk: Walk::Across(stick * Vec2::new(0.5, -0.5)),
            ..Controls::default()
        }
    }

    pub(crate) fn steer(&mut self, seat: &mut Seat) {
        if let Some(table) = &self.tabletop {
            return seat.hold(self.controls_at(table));
        }
        let [left, right] = self.hands.map(Option::unwrap_or_default);
        let was_snapped = self.snapped;
        self.snapped = right.stick.x.abs() > SNAP_TILT[usize::from(was_snapped)];
        if self.snapped && !was_snapped {
            seat.turn(-SNAP_TURN.copysign(right.stick.x));
        }
        let stick = live_zone(left.stick) * Vec2::new(1.0, -1.0);
        let buttons = Buttons::PRIMARY
            .when(right.trigger)
            .with(Buttons::SECONDARY.when(right.squeeze));
        seat.hold(Controls {
            walk: Walk::Ahead(Vec2::from_angle(-self.facing()).rotate(stick)),
            // A hand that tracking has lost cannot act: nobody knows where it points.
            buttons: buttons.when(right.aim.is_some()),
            aim: self.poses[1].unwrap_or_default(),
            tracking: Tracking {
                head: self.head,
                left: self.poses[0],
                right: self.poses[1],
            },
            ..Controls::default()
        });
    }

    pub(crate) fn cameras(&self, rig: &Rig) -> Vec<Camera> {
        let camera = |eye: &Eye| Camera {
            place: rig.locate(eye.pose.position),
            rotation: rig.rotation() * eye.pose.rotation,
            projection: eye.projection,
        };
        self.eyes.iter().map(camera).collect()
    }

    pub(crate) fn panel(&self, rig: &Rig) -> Surface {
        if let Some(table) = &self.tabletop {
            return table.panel();
        }
        Surface::Panel {
            head: rig.locate(self.head.unwrap_or_default().position),
            rotation: rig.rotation() * Quat::from_rotation_y(self.panel_yaw.unwrap_or_default()),
        }
    }
}
