//! Balls, and the planes that they are culled against.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

/// A plane that everything is in front of.
pub(crate) const NO_PLANE: Vec4 = Vec4::W;

pub(crate) fn plane(normal: Vec3, through: Vec3) -> Vec4 {
    normal.extend(-normal.dot(through))
}

/// A ball that holds something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ball {
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
}

impl Ball {
    pub(crate) fn around(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let widen = |(low, high): (Vec3, Vec3), point| (low.min(point), high.max(point));
        let (low, high) = points.clone().fold((Vec3::MAX, Vec3::MIN), widen);
        let centre = low.midpoint(high);
        let squares = points.map(|point| point.distance_squared(centre));
        let radius = squares.fold(0.0, f32::max).sqrt();
        Self { centre, radius }
    }
}

/// What a lens can see: four sides that face inwards, and one more plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum(pub(crate) [Vec4; 5]);

impl Frustum {
    /// The part of clip space from `low` to `high`, in front of `near`.
    pub(crate) fn new(clip_from_world: Mat4, [low, high]: [Vec2; 2], near: Vec4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let unit = |plane: Vec4| plane / plane.xyz().length();
        Self([
            near,
            unit(x - w * low.x),
            unit(w * high.x - x),
            unit(y - w * low.y),
            unit(w * high.y - y),
        ])
    }

    /// It may say yes of a box that is just outside a corner. The box lies along the axes.
    pub(crate) fn holds_box(&self, [low, high]: [Vec3; 2]) -> bool {
        let reaches = |plane: &Vec4| {
            let normal = plane.xyz();
            (normal * low).max(normal * high).element_sum() + plane.w >= 0.0
        };
        self.0.iter().all(reaches)
    }

    /// It may say yes of a ball that is just outside a corner.
    #[inline]
    pub(crate) fn holds(&self, ball: Ball) -> bool {
        let Vec3 { x, y, z } = ball.centre;
        let reaches =
            |plane: &Vec4| plane.x * x + plane.y * y + plane.z * z + plane.w >= -ball.radius;
        self.0.iter().all(reaches)
    }
}
