//! Getting about in a headset, in the way that the wearer finds comfortable.

use super::gestures::{Gestures, Purpose};
use super::tray::Key;
use super::{Controller, Source};
use crate::devices::live_zone;
use crate::settings::Settings;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::{Rig, Seat};
use parlor_space::Pose;

/// The stick's tilt that makes a snap turn or aims a teleport, and the tilt that ends that.
const TILT: [f32; 2] = [0.65, 0.35];
/// A teleport's arc is a throw at this many metres a second, which just reaches the longest one.
const THROW_SPEED: f32 = 6.4;
const GRAVITY: f32 = 9.8;
/// Seconds in which the vignette closes or opens fully.
const VIGNETTE_SECONDS: f32 = 0.2;
/// A slow frame turns the view by no more than this many seconds' worth.
const LONGEST_TURN_SECONDS: f32 = 0.1;

crate::settings::choice! {
    /// How a headset's wearer gets about.
    Movement {
        /// By gliding.
        Smooth = "smooth",
        /// By pointing at a place.
        Teleport = "teleport",
    }
}

crate::settings::choice! {
    /// How they turn further than they care to on their own feet.
    Turning {
        /// By steps.
        Snap = "snap",
        /// Evenly, which makes many people sick.
        Smooth = "smooth",
    }
}

/// A teleport that is being aimed, relative to the floor beneath the head.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leap {
    pub(super) from: Vec3,
    pub(super) to: Vec2,
    side: usize,
    /// Whether its pointer ends with the pinch. Any other that vanishes was not let go.
    by_gaze: bool,
}

#[derive(Default)]
pub(super) struct Legs {
    pub(super) aimed: Option<Leap>,
    /// How much the view is gliding, from 0 to 1, eased.
    pub(super) gliding: f32,
    /// A teleport that waits for the last one's time to pass.
    waiting: Option<Vec2>,
    snapped: bool,
    /// Whether a stick was tilted to turn when a hand was last seen.
    was_tilted: bool,
}

/// Where on the floor a pointer means.
fn landing(aim: Pose, by_gaze: bool) -> Vec2 {
    let (way, height) = (aim.forward(), aim.position.y.max(0.0));
    let rise = way.y * THROW_SPEED;
    let reach = match by_gaze {
        true => height / (-way.y).max(0.01),
        false => THROW_SPEED * (rise + (rise * rise + 2.0 * GRAVITY * height).sqrt()) / GRAVITY,
    };
    (aim.position + way * reach)
        .xz()
        .clamp_length_max(Rig::MAX_LEAP)
}

impl Legs {
    pub(super) fn halt(&mut self) {
        (self.aimed, self.waiting) = (None, None);
    }

    /// Turns and teleports, and returns the walk in the rig's axes. `facing` is the head's yaw.
    pub(super) fn steer(
        &mut self,
        seat: &mut Seat,
        settings: &Settings,
        (hands, leading): (&[Option<Controller>; 2], usize),
        gestures: &Gestures,
        (facing, seconds): (f32, f32),
    ) -> Vec2 {
        let stick = |side: usize| Some((side, hands[side].filter(|hand| !hand.stickless)?.stick));
        let (stick_side, stride, turn) = match (stick(1 - leading), stick(leading)) {
            (Some((side, stride)), Some((_, turn))) => (side, stride, turn.x),
            // A lone stick goes ahead and back, and turns.
            (Some((side, lone)), None) | (None, Some((side, lone))) => (
                side,
                lone.with_x(0.0),
                lone.x * f32::from(self.aimed.is_none()),
            ),
            (None, None) => (leading, Vec2::ZERO, 0.0),
        };
        let keys = [Key::TurnLeft, Key::TurnRight].map(|key| f32::from(gestures.holds(key)));
        // Hands are let go while frames stop. A stick that is still held after that is no new push.
        let spin = if self.was_tilted && hands.iter().all(Option::is_none) {
            0.0
        } else {
            self.was_tilted = turn.abs() > TILT[1];
            self.turn(seat, settings, turn + keys[1] - keys[0], seconds)
        };

        let pointing = gestures.side_of(Purpose::Move);
        let walk = if settings.movement == Movement::Teleport || settings.reduced_motion {
            let tilted = stride.length() > TILT[usize::from(self.aimed.is_some())];
            self.teleport(seat, hands, pointing.or(tilted.then_some(stick_side)));
            Vec2::ZERO
        } else {
            self.halt();
            let ahead = live_zone(stride) * Vec2::new(1.0, -1.0);
            let pointed = pointing.and_then(|side| hands[side]?.aim);
            pointed.map_or(Vec2::from_angle(-facing).rotate(ahead), |aim| {
                aim.forward().xz().normalize_or_zero()
            })
        };
        let (wanted, most) = (walk.length().max(spin), seconds / VIGNETTE_SECONDS);
        self.gliding += (wanted - self.gliding).clamp(-most, most);
        walk
    }

    /// Returns how fast the view turns smoothly, from 0 to 1.
    fn turn(&mut self, seat: &mut Seat, settings: &Settings, tilt: f32, seconds: f32) -> f32 {
        let was_snapped = self.snapped;
        self.snapped = tilt.abs() > TILT[usize::from(was_snapped)];
        if settings.turning == Turning::Smooth && !settings.reduced_motion {
            let spin = live_zone(Vec2::X * tilt).x;
            seat.turn(-spin * settings.turn_speed.to_radians() * seconds.min(LONGEST_TURN_SECONDS));
            return spin.abs();
        }
        if self.snapped && !was_snapped {
            seat.turn(-settings.snap_angle.to_radians().copysign(tilt));
        }
        0.0
    }

    fn teleport(&mut self, seat: &mut Seat, hands: &[Option<Controller>; 2], side: Option<usize>) {
        if let Some((side, hand)) = side.and_then(|side| Some((side, hands[side]?))) {
            let by_gaze = hand.source == Source::Gaze;
            let leap = |aim: Pose| Leap {
                from: hand.grip.filter(|_| by_gaze).unwrap_or(aim.position),
                to: landing(aim, by_gaze),
                side,
                by_gaze,
            };
            self.aimed = hand.aim.map(leap);
        } else if let Some(leap) = self.aimed.take()
            && (leap.by_gaze || hands[leap.side].is_some())
        {
            self.waiting = Some(leap.to);
        }
        let is_ready = |_: &mut Vec2| seat.rig().is_none_or(|rig| rig.can_leap());
        if let Some(way) = self.waiting.take_if(is_ready) {
            seat.leap(way);
        }
    }
}
