//! Rigid transforms: poses within a frame, and passages between places.

use crate::Place;
use glam::{Quat, Vec3};
use std::f32::consts::{PI, TAU};
use std::ops::Mul;

/// One of a player's hands. It indexes pairs, left first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hand {
    /// Index 0.
    Left,
    /// Index 1.
    Right,
}

/// A position and orientation within some frame, such as a player's rig.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Metres from the frame's origin.
    pub position: Vec3,
    /// Takes the thing's own axes to the frame's.
    pub rotation: Quat,
}

impl Pose {
    /// A pose from its parts.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// The direction that it points in.
    pub fn forward(self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The pose with a rotation of unit length, unless it holds a NaN, an infinity or no rotation.
    pub fn checked(self) -> Option<Self> {
        let length = self.rotation.length();
        (self.position.length().is_finite() && length.is_finite() && length > 1e-3)
            .then(|| Self::new(self.position, self.rotation / length))
    }

    /// The pose that undoes this one.
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.inverse();
        Self::new(rotation * -self.position, rotation)
    }
}

impl Mul for Pose {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self::new(
            self.position + self.rotation * inner.position,
            self.rotation * inner.rotation,
        )
    }
}

/// A rigid move from around one place to around another, as through a portal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    /// The place that maps to `to`.
    pub from: Place,
    /// Where `from` comes out.
    pub to: Place,
    /// Applied to directions, velocities and orientations.
    pub turn: Quat,
}

impl Passage {
    /// Where a place near `from` comes out.
    pub fn carry(&self, place: Place) -> Place {
        self.to + self.turn * place.minus(self.from)
    }
}

/// The level direction that a yaw faces.
pub fn heading(yaw: f32) -> Vec3 {
    Quat::from_rotation_y(yaw) * Vec3::NEG_Z
}

/// The yaw that faces along `direction`.
pub fn yaw_of(direction: Vec3) -> f32 {
    glam::Vec2::new(-direction.z, -direction.x).to_angle()
}

/// The same angle, from -π up to π.
pub fn wrap_angle(angle: f32) -> f32 {
    angle - ((angle + PI) / TAU).floor() * TAU
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_positive_yaw_turns_left() {
        assert!(heading(PI / 2.0).abs_diff_eq(Vec3::NEG_X, 1e-6));
        assert!((yaw_of(heading(2.5)) - 2.5).abs() < 1e-6);
        assert!((wrap_angle(2.5 - 3.0 * TAU) - 2.5).abs() < 1e-5);
    }

    #[test]
    fn a_pose_that_is_not_a_number_fails_its_check() {
        let zero = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
        assert_eq!(Pose::new(Vec3::NAN, Quat::IDENTITY).checked(), None);
        assert_eq!(Pose::new(Vec3::ZERO, Quat::NAN).checked(), None);
        assert_eq!(Pose::new(Vec3::ZERO, zero).checked(), None);
        assert_eq!(Pose::default().checked(), Some(Pose::default()));
    }
}
