//! A point that is as exact a million metres out as at the origin.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};
use std::ops::Add;

/// One of a game's separate worlds. Places in different spaces have no distance between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SpaceId(pub u16);

/// A space, a cell of it, and an offset from that cell's centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The world that the place is in.
    pub space: SpaceId,
    /// Counted in [`Place::CELL`] metres.
    pub cell: IVec3,
    /// Metres from the cell's centre.
    pub offset: Vec3,
}

impl Place {
    /// A cell's side in metres. An `f32` offset within it is true to 2 µm.
    pub const CELL: f32 = 64.0;

    /// The origin of the first space.
    pub const ORIGIN: Self = Self {
        space: SpaceId(0),
        cell: IVec3::ZERO,
        offset: Vec3::ZERO,
    };

    /// The place that is `metres` from the origin of the first space.
    pub fn at(metres: Vec3) -> Self {
        Self::ORIGIN + metres
    }

    /// The way from `origin` to here, or nothing if they are in different spaces.
    pub fn seen_from(self, origin: Self) -> Option<Vec3> {
        (self.space == origin.space).then(|| self.minus(origin))
    }

    /// The way from `origin` to here, for places that are known to share a space.
    pub fn minus(self, origin: Self) -> Vec3 {
        self.cell.wrapping_sub(origin.cell).as_vec3() * Self::CELL + (self.offset - origin.offset)
    }

    /// The centre of this place's cell.
    pub fn cell_centre(self) -> Self {
        Self {
            offset: Vec3::ZERO,
            ..self
        }
    }

    /// Metres from the origin of its space, for people to read.
    pub fn metres(self) -> [f64; 3] {
        [0, 1, 2].map(|axis| {
            f64::from(self.cell[axis]) * f64::from(Self::CELL) + f64::from(self.offset[axis])
        })
    }
}

impl Add<Vec3> for Place {
    type Output = Self;

    fn add(self, metres: Vec3) -> Self {
        let offset = self.offset + metres;
        let carry = (offset / Self::CELL + 0.5).floor();
        Self {
            space: self.space,
            cell: self.cell.wrapping_add(carry.as_ivec3()),
            offset: offset - carry * Self::CELL,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_millimetre_counts_a_million_metres_out() {
        let far = Place::at(Vec3::new(1e6, 0.0, -1e6));
        let step = Vec3::new(0.001, 0.0, 0.001);
        assert!((far + step).minus(far).abs_diff_eq(step, 1e-5));
        assert_eq!(far.metres(), [1e6, 0.0, -1e6]);
    }

    #[test]
    fn walking_over_a_cell_edge_carries_into_the_cell() {
        let place = Place::at(Vec3::X * 31.5) + Vec3::X;
        assert_eq!((place.cell, place.offset), (IVec3::X, Vec3::X * -31.5));
    }

    #[test]
    fn places_in_different_spaces_have_no_distance() {
        let other = Place {
            space: SpaceId(1),
            ..Place::ORIGIN
        };
        assert_eq!(other.seen_from(Place::ORIGIN), None);
    }
}
