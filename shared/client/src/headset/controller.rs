//! What one hand holds or does, and where each kind of controller keeps its buttons.

use glam::{Vec2, Vec3};
use parlor_space::Pose;

/// A tracked hand's joints in WebXR's order: the wrist, four of the thumb, and five of each finger
/// from its root to its tip.
pub type Joints = [Vec3; 25];

pub(super) const THUMB_TIP: usize = 4;
pub(super) const INDEX_KNUCKLE: usize = 6;
pub(super) const INDEX_TIP: usize = 9;
pub(super) const MIDDLE_TIP: usize = 14;

/// A touchpad that is pressed within this share of its radius is a button, and beyond it a stick.
const TOUCHPAD_MIDDLE: f32 = 0.4;

/// What a hand's input comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// Something with buttons.
    #[default]
    Controller,
    /// A bare hand.
    Hand,
    /// A ray from the eyes, or from a touched screen. It may exist only during a pinch.
    Gaze,
}

/// A controller, a tracked hand, or a pinch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controller {
    /// Which of those it is.
    pub source: Source,
    /// Its pointing pose, unless tracking has lost it.
    pub aim: Option<Pose>,
    /// Where the palm is.
    pub grip: Option<Vec3>,
    /// The tip of a tracked hand's index finger.
    pub fingertip: Option<Vec3>,
    /// All of a tracked hand.
    pub joints: Option<Joints>,
    /// Whether it has neither a stick nor a touchpad.
    pub stickless: bool,
    /// Up is +1.
    pub stick: Vec2,
    /// The trigger, or a pinch.
    pub trigger: bool,
    /// The grip, or a pinch with the middle finger.
    pub squeeze: bool,
    /// A or X.
    pub confirm: bool,
    /// B, Y, a menu button, or a click of the stick.
    pub menu: bool,
    /// Whether the thumb and the index finger are off a controller that senses their touch.
    pub lifted: [bool; 2],
}

impl Controller {
    /// Reads a gamepad by the WebXR input profiles that its source names. Axes have up as -1, and
    /// those that the device lacks are 0.
    pub fn from_gamepad(profiles: &[impl AsRef<str>], buttons: &[bool], axes: &[f32]) -> Self {
        let named = |part: &str| profiles.iter().any(|name| name.as_ref().contains(part));
        let pressed = |index: usize| buttons.get(index).is_some_and(|pressed| *pressed);
        let tilt = |first: usize| Some(Vec2::new(*axes.get(first)?, -*axes.get(first + 1)?));
        let basic = Self {
            stickless: true,
            trigger: pressed(0),
            squeeze: pressed(1),
            ..Self::default()
        };
        if named("-hand") {
            let grasps = named("-grasp");
            return Self {
                source: Source::Hand,
                squeeze: pressed(4) && grasps,
                menu: pressed(4) && !grasps,
                ..basic
            };
        }
        // Here the surface is the only button, so touching it cannot also mean a direction.
        if named("generic-touch") {
            let trigger = pressed(0) || pressed(2);
            return Self { trigger, ..basic };
        }
        match (tilt(2), tilt(0)) {
            (Some(stick), _) => Self {
                stickless: false,
                stick,
                squeeze: pressed(1) || pressed(2),
                confirm: pressed(4),
                menu: pressed(3) || pressed(5) || pressed(7),
                ..basic
            },
            (None, Some(touch)) => Self {
                menu: pressed(4),
                ..basic
            }
            .with_touchpad(touch, pressed(2)),
            // A stylus's further buttons are its tip and its dock.
            (None, None) => basic,
        }
    }

    /// Lets a touchpad serve as a stick while it is pressed, and as the menu button in its middle.
    /// A thumb that only rests on it does nothing.
    pub fn with_touchpad(self, touch: Vec2, pressed: bool) -> Self {
        let in_middle = touch.length() < TOUCHPAD_MIDDLE;
        Self {
            stickless: false,
            stick: touch.normalize_or_zero() * f32::from(pressed && !in_middle),
            menu: self.menu || (pressed && in_middle),
            ..self
        }
    }

    /// How far each finger is curled, from the thumb on.
    pub(super) fn curls(&self) -> [f32; 5] {
        let Some(joints) = &self.joints else {
            let (resting, grip) = (
                self.lifted.map(|lifted| f32::from(!lifted) * 0.55),
                if self.squeeze { 1.0 } else { 0.6 },
            );
            return [
                resting[0],
                if self.trigger { 1.0 } else { resting[1] },
                grip,
                grip,
                grip,
            ];
        };
        // Each finger's joints, and the radians that they bend by in a fist.
        [
            (1..5, 1.5),
            (5..10, 4.0),
            (10..15, 4.0),
            (15..20, 4.0),
            (20..25, 4.0),
        ]
        .map(|(finger, fist)| {
            let bend = |run: &[Vec3]| (run[1] - run[0]).angle_between(run[2] - run[1]).max(0.0);
            (joints[finger].windows(3).map(bend).sum::<f32>() / fist).min(1.0)
        })
    }

    /// The same, measured from `origin`, and without any point that is not a number.
    pub(super) fn seen_from(self, origin: Vec3) -> Self {
        let moved = |point: Vec3| Some(point - origin).filter(|point| point.is_finite());
        let aim = self.aim.and_then(Pose::checked);
        let joints = self.joints.filter(|all| all.iter().all(|j| j.is_finite()));
        Self {
            aim: aim.map(|aim| Pose::new(aim.position - origin, aim.rotation)),
            grip: self.grip.and_then(moved),
            fingertip: self.fingertip.and_then(moved),
            joints: joints.map(|joints| joints.map(|joint| joint - origin)),
            ..self
        }
    }
}
