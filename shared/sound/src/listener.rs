//! The player's ears: how loud a place is to them, and which side it is on.

use glam::{Quat, Vec3};
use parlor_scene::Bearing;
use parlor_space::{Place, Pose};
use serde::{Deserialize, Serialize};

/// Within this share of the reach, a source has less and less of a side.
const NEAR: f32 = 0.08;

/// Where the player hears from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listener {
    /// Between the ears.
    pub place: Place,
    /// They face its -Z.
    pub rotation: Quat,
    /// Metres at which a sound has half its power. Beyond that it falls as in open air.
    pub reach: f32,
}

/// How a source is heard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Heard {
    pub(crate) gain: f32,
    /// From -1 for the left to 1 for the right.
    pub(crate) side: f32,
    /// From 0 to 1: how much of its treble is lost to distance, and to being behind the ears.
    pub(crate) dull: f32,
}

impl Listener {
    /// A person's reach in metres. A shot across a large room is faint, yet heard.
    pub const HUMAN_REACH: f32 = 4.0;

    /// The share of its level that a sound keeps at this many times the reach.
    pub fn falloff(reaches: f32) -> f32 {
        (1.0 + reaches * reaches).sqrt().recip()
    }

    /// The share of its level that a sound from this place keeps.
    pub fn loudness(&self, place: Place) -> f32 {
        self.hear(place).gain
    }

    /// Which way a place lies over the floor, unless it is where the listener is.
    pub fn bearing(&self, place: Place) -> Option<Bearing> {
        let (way, right) = (self.way_to(place)?, self.rotation * Vec3::X);
        let (across, along) = (way.dot(right.with_y(0.0)), way.dot(Vec3::Y.cross(right)));
        // Ahead is as narrow as a screen, so that it means "in view".
        let bearing = match (across.abs() > 0.6 * along.abs(), across < 0.0, along > 0.0) {
            (true, true, _) => Bearing::Left,
            (true, false, _) => Bearing::Right,
            (false, _, true) => Bearing::Ahead,
            (false, _, false) => Bearing::Behind,
        };
        (across.abs().max(along.abs()) > NEAR).then_some(bearing)
    }

    /// The listener, unless it holds something that is not a number.
    pub(crate) fn checked(self) -> Option<Self> {
        let rotation = Pose::new(self.place.offset, self.rotation)
            .checked()?
            .rotation;
        (self.reach.is_normal() && self.reach > 0.0).then_some(Self { rotation, ..self })
    }

    /// In reaches. There is none to another space, or to what is not a number.
    fn way_to(&self, place: Place) -> Option<Vec3> {
        let way = place.seen_from(self.place)? / self.reach;
        way.length().is_finite().then_some(way)
    }

    pub(crate) fn hear(&self, place: Place) -> Heard {
        self.way_to(place).map_or(Heard::default(), |way| {
            let direction = self.rotation.inverse() * way / way.length().max(NEAR);
            let gain = Self::falloff(way.length());
            Heard {
                gain,
                side: direction.x.clamp(-1.0, 1.0),
                dull: 0.65 * direction.z.clamp(0.0, 1.0) + 0.35 * (1.0 - gain),
            }
        })
    }
}

impl Default for Listener {
    fn default() -> Self {
        Self {
            place: Place::ORIGIN,
            rotation: Quat::IDENTITY,
            reach: Self::HUMAN_REACH,
        }
    }
}
