//! Triangles in a tree, and the questions that are asked of them.

use crate::surface::Surface;
use glam::{Affine3A, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::details::local_ray_intersection_with_triangle;
use parry3d::query::{PointQueryWithLocation, Ray};
use parry3d::shape::Triangle;

/// A triangle that the ball meets from either side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    pub(crate) corners: [Vec3; 3],
    pub(crate) normal: Vec3,
    pub(crate) surface: Surface,
}

impl Facet {
    /// Nothing, if the corners are in a line.
    pub(crate) fn new(corners: [Vec3; 3], surface: Surface) -> Option<Self> {
        let [a, b, c] = corners;
        let across = (b - a).cross(c - a);
        (across.length() > 1e-7).then(|| Self {
            corners,
            normal: across.normalize(),
            surface,
        })
    }

    pub(crate) fn moved(&self, by: Affine3A) -> Option<Self> {
        Self::new(self.corners.map(|at| by.transform_point3(at)), self.surface)
    }

    /// The way from its nearest point to `point`, and the distance, if that is within `range`.
    pub(crate) fn separation(&self, point: Vec3, range: f32) -> Option<(Vec3, f32)> {
        let [a, b, c] = self.corners;
        let height = (point - a).dot(self.normal);
        if height.abs() > range {
            return None;
        }
        let (nearest, _) = Triangle::new(a, b, c).project_local_point_and_get_location(point, true);
        let way = point - nearest.point;
        let distance = way.length();
        // Just beyond an edge counts as over the face, or rounding would tilt the normal at a seam.
        (distance <= range).then(|| match height.abs() >= distance * 0.9995 {
            true => (self.normal * height.signum(), height.abs()),
            false => (way / distance, distance),
        })
    }

    /// Its height where the upright line through `point` meets it.
    pub(crate) fn height_at(&self, point: Vec3) -> Option<f32> {
        let [a, b, c] = self.corners.map(|corner| corner.xz() - point.xz());
        let sides = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
        let inside = sides.iter().all(|side| *side >= -1e-6) || sides.iter().all(|s| *s <= 1e-6);
        (inside && self.normal.y.abs() > 0.3)
            .then(|| self.corners[0].y + a.dot(self.normal.xz()) / self.normal.y)
    }
}

/// The least box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vec3>) -> Aabb {
    let grow = |(low, high): (Vec3, Vec3), point| (low.min(point), high.max(point));
    let (low, high) = points.into_iter().fold((Vec3::MAX, Vec3::MIN), grow);
    Aabb::new(low, high)
}

pub(crate) struct Collider {
    pub(crate) facets: Vec<Facet>,
    tree: Bvh,
}

impl Collider {
    pub(crate) fn new(facets: Vec<Facet>) -> Self {
        let boxes = Vec::from_iter(facets.iter().map(|facet| bounds(facet.corners)));
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        Self { facets, tree }
    }

    /// The facets whose boxes meet `region`, in an order that does not depend on the tree's shape.
    pub(crate) fn find(&self, region: &Aabb, found: &mut Vec<u32>) {
        found.clear();
        found.extend(self.tree.intersect_aabb(region));
        found.sort_unstable();
    }

    /// Whether anything stands between two points.
    pub(crate) fn hides(&self, from: Vec3, to: Vec3) -> bool {
        let (ray, region) = (Ray::new(from, to - from), bounds([from, to]));
        self.tree.intersect_aabb(&region).any(|index| {
            let [a, b, c] = self.facets[index as usize].corners;
            local_ray_intersection_with_triangle(a, b, c, &ray)
                .is_some_and(|(hit, _)| hit.time_of_impact <= 1.0)
        })
    }

    /// The highest floor at or beneath `point`, and its height there.
    pub(crate) fn floor_beneath(&self, point: Vec3) -> Option<(f32, &Facet)> {
        let column = Aabb::new(point.with_y(-100.0), point);
        let floors = self.tree.intersect_aabb(&column).filter_map(|index| {
            let facet = &self.facets[index as usize];
            let height = facet.height_at(point).filter(|y| *y <= point.y)?;
            facet.surface.is_floor().then_some((height, index))
        });
        let (height, index) = floors.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        Some((height, &self.facets[index as usize]))
    }
}
