//! The bones that every avatar has, by number.
//!
//! An avatar is made standing on the origin and facing -Z, with its eyes [`EYE_HEIGHT`] up, its legs
//! straight down, and its arms straight out with the palms down.

use glam::Vec3;
use parlor_scene::{Bone, Skeleton};

/// Metres.
pub const EYE_HEIGHT: f32 = 1.6;
/// The way along X to the left and to the right.
pub const SIDES: [f32; 2] = [-1.0, 1.0];

/// The root.
pub const HIPS: usize = 0;
/// The small of the back.
pub const SPINE: usize = 1;
/// It carries the shoulders.
pub const CHEST: usize = 2;
/// Its root.
pub const NECK: usize = 3;
/// The top of the neck.
pub const HEAD: usize = 4;
/// Like every pair here, left first.
pub const EYE: [usize; 2] = [5, 6];
/// The collarbones.
pub const SHOULDER: [usize; 2] = [7, 8];
/// From the shoulder's joint.
pub const UPPER_ARM: [usize; 2] = [9, 10];
/// From the elbow.
pub const LOWER_ARM: [usize; 2] = [11, 12];
/// From the wrist.
pub const HAND: [usize; 2] = [13, 14];
/// From the hip's joint.
pub const UPPER_LEG: [usize; 2] = [15, 16];
/// From the knee.
pub const LOWER_LEG: [usize; 2] = [17, 18];
/// From the ankle.
pub const FOOT: [usize; 2] = [19, 20];
/// The first of a hand's fifteen: three for each finger from its root, and the thumb first.
pub const FINGERS: [usize; 2] = [21, 36];

/// The morph that opens the mouth.
pub const MOUTH: u8 = 1;
/// The morph that shuts the eyes.
pub const BLINK: u8 = 2;

/// Where an avatar's joints are as it is made.
#[derive(Clone, Debug, PartialEq)]
pub struct Rest {
    /// By bone.
    pub joints: [Vec3; Skeleton::BONES],
    /// Where it sees from.
    pub eyes: Vec3,
}

impl Rest {
    /// The way from one joint to another.
    pub fn way(&self, from: usize, to: usize) -> Vec3 {
        self.joints[to] - self.joints[from]
    }

    /// The bone that puts its joint at `position`, turned and scaled so.
    #[inline]
    pub(crate) fn bone(
        &self,
        bone: usize,
        position: Vec3,
        rotation: glam::Quat,
        scale: f32,
    ) -> Bone {
        Bone {
            rotation,
            offset: position - rotation * (self.joints[bone] * scale),
            scale,
        }
    }
}
