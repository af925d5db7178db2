//! Gathers controls, which change at any time, into one intent a tick.

use crate::Rig;
use crate::bounds::MAX_HEAD_SHIFT;
use glam::Vec2;
use parlor_protocol::{Buttons, Intent, Record, Shot, Tracking};
use parlor_space::{Pose, wrap_angle};

/// Metres of head movement that can wait for later ticks. More is a jump in tracking.
const MAX_UNSENT_SHIFT: f32 = 1.5;

/// Where a player wants to walk, as x and z. Full speed has length 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Walk {
    /// In the rig's axes, so it turns with the rig.
    Ahead(Vec2),
    /// In the world's axes.
    Across(Vec2),
}

impl Default for Walk {
    fn default() -> Self {
        Self::Ahead(Vec2::ZERO)
    }
}

/// What a player is doing now.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controls {
    /// Where they want to walk.
    pub walk: Walk,
    /// What they hold.
    pub buttons: Buttons,
    /// Where they point, in the rig's axes, from the floor beneath the head.
    pub aim: Pose,
    /// The point on the floor that they aim at: the world's x and z from the rig's origin.
    pub target: Vec2,
    /// Their head and hands.
    pub tracking: Tracking,
    /// Whether their hands are bare and drawn joint by joint, so that they need see no gloves.
    pub bare_hands: bool,
    /// Whether they are acting by a look and a pinch, so that no hand of theirs can hold a tool.
    pub gazing: bool,
    /// When the poses were true, in seconds on the headset's own clock, if it tells.
    pub tracked_at: Option<f64>,
    /// Whether their own room can show around the game.
    pub see_through: bool,
    /// How far they have pulled back since the first action was pressed. 1 is a full stroke.
    pub pull: f32,
    /// Whether a menu or a loss of focus has let go of the buttons for them.
    pub interrupted: bool,
    /// Makes a literal end in `..`, so that a release can add fields.
    #[doc(hidden)]
    pub _rest: (),
}

/// A level vector in the rig's axes, in the world's.
fn turned(vector: Vec2, yaw: f32) -> Vec2 {
    Vec2::from_angle(-yaw).rotate(vector)
}

#[derive(Debug, Default)]
pub(crate) struct Steering {
    pub(super) controls: Controls,
    /// What has been held at any time since the last frame.
    pub(super) unseen: Buttons,
    yaw: f32,
    /// How much of the tick has passed.
    share: f32,
    /// The walk, summed over that share.
    walked: Vec2,
    /// Head movement that no intent has carried yet, in the world's axes.
    unsent_shift: Vec2,
    /// The tick's teleport, in the world's axes.
    leap: Vec2,
    buttons: Buttons,
    /// The tick's shot, and the yaw that its pose is relative to.
    shot: Option<(Shot, f32)>,
}

impl Steering {
    pub(super) fn yaw(&self) -> f32 {
        self.yaw
    }

    pub(super) fn share(&self) -> f32 {
        self.share
    }

    pub(super) fn face(&mut self, yaw: f32) {
        if yaw.is_finite() {
            self.yaw = wrap_angle(yaw);
        }
    }

    pub(super) fn shift_head(&mut self, shift: Vec2) {
        if shift.length().is_finite() {
            let sum = self.unsent_shift + turned(shift, self.yaw);
            self.unsent_shift = sum.clamp_length_max(MAX_UNSENT_SHIFT);
        }
    }

    pub(super) fn leap(&mut self, way: Vec2) {
        self.leap = self.leap_of(way);
    }

    /// A teleport in the rig's axes, in the world's.
    pub(super) fn leap_of(&self, way: Vec2) -> Vec2 {
        let way = Some(way).filter(|way| way.length().is_finite());
        turned(way.unwrap_or_default(), self.yaw).clamp_length_max(Rig::MAX_LEAP)
    }

    pub(super) fn hold(&mut self, controls: Controls) {
        // The wire would round a pose that is not a number to the player's feet.
        let good = |pose: Option<Pose>, last: Option<Pose>| pose?.checked().or(last);
        let (last, claimed) = (&self.controls.tracking, &controls.tracking);
        self.controls = Controls {
            aim: controls.aim.checked().unwrap_or(self.controls.aim),
            target: match controls.target.is_finite() {
                true => controls.target,
                false => self.controls.target,
            },
            tracking: Tracking {
                head: good(claimed.head, last.head),
                left: good(claimed.left, last.left),
                right: good(claimed.right, last.right),
                ..*claimed
            },
            ..controls
        };
        self.unseen = self.unseen.with(self.controls.buttons);
        self.latch();
    }

    fn latch(&mut self) {
        self.buttons = self.buttons.with(self.controls.buttons);
        if self.controls.buttons != Buttons::NONE {
            let (pose, moment) = (self.controls.aim, self.share);
            self.shot.get_or_insert((Shot { pose, moment }, self.yaw));
        }
    }

    /// Where the player wants to walk now, in the world's axes.
    pub(super) fn walk(&self) -> Vec2 {
        let walk = match self.controls.walk {
            Walk::Ahead(walk) => turned(walk, self.yaw),
            Walk::Across(walk) => walk,
        };
        if walk.is_finite() {
            walk.clamp_length_max(1.0)
        } else {
            Vec2::ZERO
        }
    }

    /// Lets up to `ticks` pass, stopping at the tick's end, and returns how much is left.
    pub(super) fn pass(&mut self, ticks: f32) -> Option<f32> {
        let left = 1.0 - self.share;
        self.walked += self.walk() * ticks.min(left);
        self.share = (self.share + ticks).min(1.0);
        (ticks >= left).then_some(ticks - left)
    }

    /// The intent of the tick so far, as the wire would carry it.
    pub(super) fn intent(&self) -> Intent {
        let shot = self.shot.map(|(shot, yaw)| {
            let since = Pose::new(
                glam::Vec3::ZERO,
                glam::Quat::from_rotation_y(yaw - self.yaw),
            );
            let pose = since * shot.pose;
            Shot { pose, ..shot }
        });
        let intent = Intent {
            walk: self.walked / self.share.max(f32::EPSILON),
            // A millimetre short, so that rounding never takes it over the room's bound.
            head_shift: self.unsent_shift.clamp_length_max(MAX_HEAD_SHIFT - 0.001),
            yaw: self.yaw,
            buttons: self.buttons,
            shot,
            target: self.controls.target,
            leap: self.leap,
        };
        intent.snapped()
    }

    /// The head movement that is still to be sent after `intent`, if its step turned the rig.
    pub(super) fn shift_after(&self, intent: &Intent, turn: f32) -> Vec2 {
        turned(self.unsent_shift - intent.head_shift, turn)
    }

    /// Starts the next tick, after `intent` was sent and its step turned the rig by `turn`.
    pub(super) fn commit(&mut self, intent: &Intent, turn: f32) {
        self.unsent_shift = self.shift_after(intent, turn);
        self.face(self.yaw + turn);
        (self.share, self.walked, self.leap) = (0.0, Vec2::ZERO, Vec2::ZERO);
        (self.buttons, self.shot) = (Buttons::NONE, None);
        self.latch();
    }
}
