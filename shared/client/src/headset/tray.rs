//! Keys that float within reach, for whatever the hands have no button or stick for.

use glam::{Quat, Vec3};
use parlor_space::{Pose, wrap_angle};

/// From the eyes to between the first two keys: low enough to be out of the way of play.
const OFFSET: Vec3 = Vec3::new(0.0, -0.52, -0.75);
const SPACING: f32 = 0.2;
/// Metres from a key's middle within which a ray presses it: 4°, which the eyes can hit.
const REACH: f32 = 0.07;
/// Radians that the head can turn before the row follows, so that a key does not flee a look.
const SLACK: f32 = 0.45;
/// From a table's middle, in its own axes.
const BESIDE_TABLE: [(Key, Vec3); 2] = [
    (Key::Act, Vec3::new(0.7, 0.06, -0.2)),
    (Key::Second, Vec3::new(0.74, 0.06, 0.05)),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    TurnLeft,
    TurnRight,
    Act,
    Second,
}

impl Key {
    /// Empty for an action that the game does not have.
    pub(super) fn name(self, [act, second]: [&'static str; 2]) -> &'static str {
        match self {
            Self::TurnLeft => "Left",
            Self::TurnRight => "Right",
            Self::Act => act,
            Self::Second => second,
        }
    }
}

/// Places are relative to the floor beneath the head.
#[derive(Default)]
pub(super) struct Tray {
    pub(super) keys: Vec<(Key, Vec3)>,
    /// Whether the actions' keys stay down. A builder needs the pointer for the block, not the key.
    pub(super) latches: bool,
    yaw: f32,
}

impl Tray {
    pub(super) fn stow(&mut self, facing: f32) {
        self.keys.clear();
        self.yaw = facing;
    }

    pub(super) fn lay_ahead(&mut self, head: Vec3, facing: f32) {
        self.yaw = facing + wrap_angle(self.yaw - facing).clamp(-SLACK, SLACK);
        let row = [(Key::TurnLeft, 0), (Key::TurnRight, 1), (Key::Second, 2)];
        let keys = row
            .into_iter()
            .chain(self.latches.then_some((Key::Act, -1)));
        let place = |slot: i8| {
            head + Quat::from_rotation_y(self.yaw)
                * OFFSET.with_x((f32::from(slot) - 0.5) * SPACING)
        };
        self.keys = keys.map(|(key, slot)| (key, place(slot))).collect();
    }

    pub(super) fn lay_beside(&mut self, top: Pose) {
        let placed = |(key, at)| (key, top.position + top.rotation * at);
        self.keys = BESIDE_TABLE.map(placed).into();
    }

    pub(super) fn pointed(&self, aim: Pose) -> Option<Key> {
        let hit = self.keys.iter().find(|(_, place)| {
            let way = *place - aim.position;
            way.dot(aim.forward()) > 0.0 && way.reject_from(aim.forward()).length() < REACH
        });
        hit.map(|(key, _)| *key)
    }
}
