//! A hand's fifteen bones, from how far each finger is curled.

use crate::skeleton::{FINGERS, Rest, SIDES};
use glam::{Quat, Vec3};
use parlor_scene::Bone;

/// Radians that each joint of a thumb and of a finger bends in a fist.
const FIST: [f32; 2] = [0.6, 1.35];

/// The bones as they would be if the hand stayed where it was made.
pub(crate) fn curl(rest: &Rest, side: usize, curls: [f32; 5]) -> [Bone; 15] {
    let mut bones = [Bone::STILL; 15];
    for (finger, curl) in curls.into_iter().enumerate() {
        // A thumb folds across the palm.
        let axis = match finger {
            0 => Vec3::new(-0.55, -0.6 * SIDES[side], -0.58 * SIDES[side]).normalize(),
            _ => Vec3::NEG_Z * SIDES[side],
        };
        let bend = Quat::from_axis_angle(axis, curl * FIST[finger.min(1)]);
        let mut parent = Bone::STILL;
        for (index, posed) in bones.iter_mut().enumerate().skip(finger * 3).take(3) {
            let bone = FINGERS[side] + index;
            parent = rest.bone(
                bone,
                parent.carry(rest.joints[bone]),
                parent.rotation * bend,
                1.0,
            );
            *posed = parent;
        }
    }
    bones
}
