//! The terrace's shape: a square inside a hedge, and the spots at which people arrive.

use glam::{Vec2, Vec3};
use parlor_play::{Ground, Solid, level};
use parlor_space::{Place, yaw_of};

/// Metres from the middle to the hedge.
pub(crate) const HALF_SIDE: f32 = 22.0;
const HEDGE_HEIGHT: f32 = 1.1;
const HEDGE_THICKNESS: f32 = 1.0;
/// As many as there are seats, so that one is nearly always free.
const SPOTS: u16 = 256;
/// Metres from a spot within which someone is in a newcomer's way.
const ELBOW_ROOM: f32 = 0.9;

pub(crate) fn ground() -> Ground {
    let hedge = |outward: Vec3| {
        let along = Vec3::Y.cross(outward).abs() * (HALF_SIDE + HEDGE_THICKNESS);
        let rise = Vec3::Y * HEDGE_HEIGHT / 2.0;
        Solid {
            centre: outward * (HALF_SIDE + HEDGE_THICKNESS / 2.0) + rise,
            half_size: along + outward.abs() * HEDGE_THICKNESS / 2.0 + rise,
        }
    };
    Ground {
        solids: [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z]
            .map(hedge)
            .into(),
        ..Ground::default()
    }
}

/// Spots wind out from the middle as a sunflower's seeds do, about two metres apart, so that a
/// party of any size stands together.
fn spot(number: u16) -> Vec3 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let number = f32::from(number);
    level(Vec2::from_angle(number * GOLDEN_ANGLE) * 1.25 * (number + 1.0).sqrt())
}

/// The innermost spot that nobody stands near, and the yaw that faces the middle from there.
pub(crate) fn free_spot(taken: impl Iterator<Item = Place> + Clone) -> (Place, f32) {
    let is_free = |spot: &Vec3| {
        let mut ways = taken.clone().map(|other| other.minus(Place::at(*spot)));
        ways.all(|way| way.length() > ELBOW_ROOM)
    };
    let found = (0..SPOTS).map(spot).find(is_free).unwrap_or(spot(SPOTS));
    (Place::at(found), yaw_of(-found))
}
