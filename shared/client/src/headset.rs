//! Playing in a headset: tracked poses and controllers become controls, and eyes become cameras.

mod controller;
mod feet;
mod gaze;
mod gear;
mod gestures;
mod hint;
mod legs;
mod pacer;
mod showing;
mod sources;
mod tray;

pub use controller::{Controller, Joints, Source};
pub use gaze::Pointing;
pub use legs::{Movement, Turning};
pub use pacer::Pacer;
pub use sources::Sources;

use crate::devices::live_zone;
use crate::hud::Surface;
use crate::settings::Settings;
use crate::tabletop::{Furniture, Tabletop};
use gear::Gear;
use gestures::{Gestures, Purpose};
use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use legs::Legs;
use parlor_play::{Controls, Rig, Seat, Walk};
use parlor_protocol::{Buttons, Curls, Tracking};
use parlor_scene::{Camera, Scene};
use parlor_space::{Place, Pose, wrap_angle, yaw_of};
use tray::{Key, Tray};

/// Metres from the floor to the eyes of a wearer who plays seated, or has been measured.
const STANDING_EYES: f32 = 1.6;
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
/// From between the eyes to just before the mouth, and the metres from there within which a hand is at it.
const MOUTH: Vec3 = Vec3::new(0.0, -0.1, -0.08);
const AT_MOUTH: f32 = 0.15;

crate::settings::choice! {
    /// One of a wearer's hands.
    Side {
        /// Index 0.
        Left = "left",
        /// Index 1.
        Right = "right",
    }
}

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
    /// Whether the system's own menu has the input. No hands are present then.
    pub unfocused: bool,
    /// The line of sight, where the eyes are tracked.
    pub gaze: Option<Pose>,
    /// Whether the wearer's own room shows where the picture is transparent.
    pub see_through: bool,
    /// The moment that the poses are for, in seconds on the runtime's own clock, if it tells.
    pub time: Option<f64>,
}

pub(crate) struct News {
    pub(crate) bad_pose: bool,
    pub(crate) confirmed: bool,
}

/// A head's yaw. Its sideways axis keeps that steady when it looks straight up or down.
pub(crate) fn facing(head: Pose) -> f32 {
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
    /// The same for where it is seen to be.
    held: [Option<Pose>; 2],
    /// The hand that acts: the one that is set, unless there is only the other.
    leading: usize,
    /// Metres that a seated wearer is raised by.
    lift: Option<f32>,
    gestures: Gestures,
    legs: Legs,
    feet: feet::Feet,
    tray: Tray,
    gear: Option<Gear>,
    /// Where a pinch last steered to on a table. It holds until the next.
    gazed: Option<Vec2>,
    /// Whether the last pointer was one that goes when its pinch ends.
    is_transient: bool,
    see_through: bool,
    tracked_at: Option<f64>,
    paused: bool,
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
        (self.hands, self.gazed, self.is_transient) = ([None; 2], None, false);
        self.gestures = Gestures::default();
        self.legs.halt();
    }

    /// While a menu is open the tray is put away, and a teleport that was being aimed is dropped.
    pub(crate) fn pause(&mut self, paused: bool) {
        self.paused = paused;
        if paused {
            self.interrupt();
        }
    }

    /// Metres from the headset's floor to the eyes, and how many they lack of the usual height. A
    /// seated wearer is lifted anew, and lacks none.
    pub(crate) fn measure(&mut self, settings: &Settings) -> Option<(f32, f32)> {
        let eyes = self.beneath_head?.y + self.head?.position.y;
        self.lift = None;
        Some((eyes, (STANDING_EYES - eyes) * f32::from(!settings.seated)))
    }

    /// Ends what presses are under way, with no effect.
    fn interrupt(&mut self) {
        self.gestures.spend();
        self.legs.halt();
    }

    pub(crate) fn track(
        &mut self,
        headset: &Headset,
        seat: &mut Seat,
        settings: &Settings,
        now: f64,
    ) -> News {
        let seconds = (now - std::mem::replace(&mut self.now, now)) as f32;
        (self.see_through, self.tracked_at) = (headset.see_through, headset.time);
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
            jumped = beneath.xz().distance(before.xz()) > longest;
            if jumped {
                self.panel_yaw = None;
            } else if self.tabletop.is_none() {
                seat.shift_head((beneath - before).xz());
            }
        }
        let spun = announced
            && head.is_some_and(|head| wrap_angle(facing(head) - faced).abs() > ANNOUNCED_TURN);
        self.lift.take_if(|_| jumped || spun || !settings.seated);
        if let Some(head) = head.filter(|_| settings.seated) {
            self.lift.get_or_insert(STANDING_EYES - head.position.y);
        }
        // Lowering the floor that poses are measured from raises them all.
        if let Some(beneath) = &mut self.beneath_head {
            beneath.y = -self.lift.unwrap_or_default() - settings.height;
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
        if jumped || spun {
            self.interrupt();
        }
        self.read_hands(settings);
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

    fn read_hands(&mut self, settings: &Settings) {
        let chosen = settings.leading_hand as usize;
        let only_other = self.hands[chosen].is_none() && self.hands[1 - chosen].is_some();
        self.leading = if only_other { 1 - chosen } else { chosen };
        if let Some(hand) = self.hands[self.leading] {
            self.is_transient = hand.source == Source::Gaze;
        }
        let at_table = self.tabletop.is_some();
        self.gestures
            .read(&self.hands, self.leading, &self.tray, at_table);
        self.leading = self.gestures.side_of(Purpose::Act).unwrap_or(self.leading);
        let level = Quat::from_rotation_y(self.facing());
        for (side, hand) in self.hands.iter().enumerate() {
            let Some(hand) = hand else {
                (self.poses[side], self.held[side]) = (None, None);
                continue;
            };
            self.poses[side] = hand.aim.or(self.poses[side]);
            // A tool lies along the ray that it acts by. An empty hand is where its palm is.
            let held = match (hand.source, hand.aim, hand.grip) {
                (Source::Gaze, aim, grip) => {
                    grip.map(|grip| Pose::new(grip, aim.map_or(level, |aim| aim.rotation)))
                }
                (_, Some(aim), Some(grip)) if side != self.leading => {
                    Some(Pose::new(grip, aim.rotation))
                }
                (_, aim, _) => aim,
            };
            self.held[side] = held.or(self.held[side]);
        }
    }

    /// Whether the hand that does not act is held to the mouth, as a radio is.
    pub(crate) fn is_hand_at_mouth(&self) -> bool {
        let other = 1 - self.leading;
        let hand =
            self.held[other].filter(|_| self.hands[other].is_some_and(|hand| hand.aim.is_some()));
        let near = |(head, hand): (Pose, Pose)| {
            (head.position + head.rotation * MOUTH).distance(hand.position) < AT_MOUTH
        };
        self.head.zip(hand).is_some_and(near)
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
        self.gazed = self.gazed.filter(|_| disc.is_some());
        let (centre, radius) = disc.filter(|_| self.head.is_some())?;
        let mut table = kept.unwrap_or_else(|| self.table_ahead(radius));
        table.radius = radius;
        self.tabletop = Some(table);
        table.shrink(centre, scene);
        scene.see_through = self.see_through;

        let stand = table.stand(self.beneath_head.unwrap_or_default());
        let sources = self.hands.map(|hand| hand.unwrap_or_default());
        let hands = [0, 1].map(|side| self.held[side].filter(|_| sources[side].joints.is_none()));
        let hands = hands.map(|pose| pose.map(|pose| stand * pose));
        let pointer =
            self.poses[self.leading].filter(|_| sources[self.leading].source != Source::Gaze);
        let pointer = pointer.map(|pose| stand * pose);
        let furniture = self.furniture.get_or_insert_with(|| Furniture::new(scene));
        furniture.draw(&table, hands, pointer, scene);
        let mut rig = Rig::default();
        rig.place(Place::at(stand.position), yaw_of(stand.forward()));
        Some(rig)
    }

    /// A hand that tracking has lost cannot act: nobody knows where it points.
    fn buttons(&self) -> Buttons {
        let leading = self.hands[self.leading].unwrap_or_default();
        let pressed = |purpose| self.gestures.side_of(purpose).is_some();
        let buttons = Buttons::PRIMARY
            .when(pressed(Purpose::Act))
            .with(Buttons::SECONDARY.when(leading.squeeze || pressed(Purpose::Second)));
        buttons
            .when(leading.aim.is_some())
            .with(Buttons::PRIMARY.when(self.gestures.holds(Key::Act)))
            .with(Buttons::SECONDARY.when(self.gestures.holds(Key::Second)))
    }

    /// The wearer stands beside the game and not in it, so their poses mean nothing to others.
    fn controls_at(&mut self, table: &Tabletop) -> Controls {
        let sticks = self
            .hands
            .iter()
            .flatten()
            .map(|hand| live_zone(hand.stick));
        let stick: Vec2 = sticks.sum();
        let stand = table.stand(self.beneath_head.unwrap_or_default());
        let pointed = |side: usize| table.target(stand * self.poses[side]?);
        if let Some(side) = self.gestures.side_of(Purpose::Move) {
            self.gazed = pointed(side).map(|target| target / table.radius);
        }
        let lasting = self.hands[self.leading].filter(|hand| hand.source != Source::Gaze);
        self.gazed = self.gazed.filter(|_| lasting.is_none());
        let target = match (stick == Vec2::ZERO, lasting) {
            (true, Some(_)) => pointed(self.leading),
            (true, None) => self.gazed.map(|share| share * table.radius),
            (false, _) => Some(stick.clamp_length_max(1.0) * Vec2::new(1.0, -1.0) * table.radius),
        };
        Controls {
            buttons: self.buttons(),
            target: target.unwrap_or_default(),
            // For a watcher's free camera.
            walk: Walk::Across(stick * Vec2::new(0.5, -0.5)),
            see_through: self.see_through,
            interrupted: self.paused
                || self.gestures.purposes.contains(&Some(Purpose::Spent))
                || (!self.is_transient && self.hands.iter().all(Option::is_none))
                || lasting.is_some_and(|hand| hand.aim.is_none()),
            ..Controls::default()
        }
    }

    pub(crate) fn steer(&mut self, seat: &mut Seat, settings: &Settings, seconds: f32) {
        if let Some(table) = self.tabletop {
            self.legs = Legs::default();
            return seat.hold(self.controls_at(&table));
        }
        let (hands, time) = ((&self.hands, self.leading), (self.facing(), seconds));
        let walk = self.legs.steer(seat, settings, hands, &self.gestures, time);
        let feet = self.steer_feet(seat);
        seat.hold(Controls {
            walk: Walk::Ahead(walk),
            buttons: self.buttons().with(feet),
            aim: self.poses[self.leading].unwrap_or_default(),
            tracking: Tracking {
                head: self.head,
                left: self.held[0],
                right: self.held[1],
                left_leads: self.leading == 0,
                curls: Curls::new(self.hands.map(|hand| hand.unwrap_or_default().curls())),
                pitch: 0.0,
            },
            bare_hands: self
                .hands
                .iter()
                .flatten()
                .any(|hand| hand.joints.is_some()),
            gazing: self.hands[self.leading].is_some_and(|hand| hand.source == Source::Gaze),
            tracked_at: self.tracked_at,
            see_through: self.see_through,
            ..Controls::default()
        });
    }

    pub(crate) fn cameras(&self, rig: &Rig) -> Vec<Camera> {
        let camera = |eye: &Eye| Camera {
            carried_from: None,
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
