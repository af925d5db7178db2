//! An arm or a leg: two bones and a hinge.

use glam::{Mat3, Quat, Vec3};

/// A limb that has been bent to reach.
pub(crate) struct Bent {
    /// The elbow or knee.
    pub(crate) middle: Vec3,
    /// The wrist or ankle: the target, if that is in reach.
    pub(crate) end: Vec3,
    /// The way along each bone.
    pub(crate) ways: [Vec3; 2],
    /// The hinge's axis: the side that it juts out to, crossed with the way to the target.
    pub(crate) hinge: Vec3,
}

/// Bends a limb from `root` towards `target`, with its middle jutting out towards `pole`.
pub(crate) fn bend(root: Vec3, target: Vec3, [upper, lower]: [f32; 2], pole: Vec3) -> Bent {
    let (way, distance) = (target - root).normalize_and_length();
    let distance = distance.clamp((upper - lower).abs() + 1e-3, upper + lower + 1e-3);
    let hinge = (pole.cross(way).try_normalize()).unwrap_or_else(|| way.any_orthonormal_vector());
    let along = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
    let out = (upper * upper - along * along).max(0.0).sqrt();
    let (middle, end) = (
        root + way * along + way.cross(hinge) * out,
        root + way * distance,
    );
    Bent {
        middle,
        end,
        ways: [middle - root, end - middle].map(|bone| bone.normalize_or(way)),
        hinge,
    }
}

/// The rotation that takes X and Y to these, which are at right angles.
pub(crate) fn axes(x: Vec3, y: Vec3) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
}
