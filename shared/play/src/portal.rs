//! Portals: when something crosses one, and how it comes out.

use glam::{Quat, Vec2, Vec3};
use parlor_space::{Passage, Place};

/// Metres behind a portal's plane from which something can still cross. Rounding to the wire's
/// grid can leave a body just there.
const PLANE_SLACK: f32 = 0.01;

/// One end of a pair: a rectangle that is entered from its +Z side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portal {
    /// Its centre.
    pub place: Place,
    /// Its +Z points out of the surface that it is on.
    pub rotation: Quat,
    /// Half its width and height.
    pub half_size: Vec2,
}

impl Portal {
    /// How things that go in here come out of `exit`: as if the two stood back to back.
    pub fn passage_to(&self, exit: &Self) -> Passage {
        let about_face = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        Passage {
            from: self.place,
            to: exit.place,
            turn: exit.rotation * about_face * self.rotation.inverse(),
        }
    }

    /// A place in the portal's own axes, if it is in the same space.
    pub fn local(&self, place: Place) -> Option<Vec3> {
        Some(self.rotation.inverse() * place.seen_from(self.place)?)
    }

    /// The share of `way` after which a point that starts at `from` goes in, inside the rim.
    pub fn crossing(&self, from: Place, way: Vec3) -> Option<f32> {
        let start = self.local(from)?;
        let way = self.rotation.inverse() * way;
        if start.z < -PLANE_SLACK || way.z >= 0.0 || start.z + way.z >= 0.0 {
            return None;
        }
        let share = (start.z / -way.z).max(0.0);
        let on_plane = (start + way * share).truncate();
        on_plane.abs().cmple(self.half_size).all().then_some(share)
    }
}
