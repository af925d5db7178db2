//! The way round a hole, which tells a player where to face and a bot how well it has done.

use glam::{Vec3, Vec3Swizzles};

/// A point of the route that is nearer than this many metres is not worth aiming at.
const TOO_NEAR: f32 = 0.6;

/// Stretches in the order that they are played. One need not begin where the last ended.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route(pub(super) Vec<[Vec3; 2]>);

impl Route {
    /// The stretch that a place is nearest to, how far off that is, and how much of it is left.
    fn nearest(&self, at: Vec3) -> (usize, f32, f32) {
        let measure = |(index, [from, to]): (usize, &[Vec3; 2])| {
            let way = *to - *from;
            let share = ((at - *from).dot(way) / way.length_squared().max(1e-6)).clamp(0.0, 1.0);
            // A stretch on another storey is further than it looks.
            let off = (at - from.lerp(*to, share)) * Vec3::new(1.0, 3.0, 1.0);
            (index, off.length(), way.length() * (1.0 - share))
        };
        let stretches = self.0.iter().enumerate().rev().map(measure);
        stretches
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    }

    /// Metres from a place to the cup, by way of the route.
    pub(crate) fn remaining(&self, at: Vec3) -> f32 {
        let (index, off, left) = self.nearest(at);
        let later = self
            .0
            .iter()
            .skip(index + 1)
            .map(|[from, to]| from.distance(*to));
        off + left + later.sum::<f32>()
    }

    /// What to aim at from a place.
    pub(crate) fn aim(&self, at: Vec3) -> Vec3 {
        let (mut index, ..) = self.nearest(at);
        while index + 1 < self.0.len()
            && self.0[index][1] == self.0[index + 1][0]
            && self.0[index][1].xz().distance(at.xz()) < TOO_NEAR
        {
            index += 1;
        }
        self.0[index][1]
    }
}
