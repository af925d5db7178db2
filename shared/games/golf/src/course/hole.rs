//! One hole, built.

use super::kit::Placed;
use super::machine::Machine;
use super::route::Route;
use super::{Patch, Relief};
use crate::ball::{CUP_DEPTH, CUP_RADIUS, RADIUS};
use crate::collider::{Collider, bounds};
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::Portal;
use parlor_scene::{Colour, Mesh};
use parlor_space::{Passage, Place, Pose, yaw_of};
use parry3d::bounding_volume::Aabb;

/// The height of the ground that a hole stands on, in its own axes.
pub(crate) const LAWN: f32 = -0.18;

/// One end of a pair of portals, in its hole's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    pub(crate) portal: Portal,
    pub(crate) passage: Passage,
    pub(crate) colour: Colour,
}

/// Everything is in the hole's own axes, so that it plays alike wherever it lies.
pub(crate) struct Hole {
    pub(crate) name: String,
    pub(crate) par: u8,
    /// From its axes to the island's.
    pub(crate) site: Pose,
    /// Whether the course's file gave it its site.
    pub(super) is_sited: bool,
    /// The middle of a ball that is teed up.
    pub(crate) tee: Vec3,
    /// The middle of the cup's rim.
    pub(crate) cup: Vec3,
    pub(crate) route: Route,
    pub(crate) collider: Collider,
    pub(crate) machines: Vec<Machine>,
    pub(crate) gates: Vec<Gate>,
    /// Around its floors and rails.
    pub(crate) bounds: Aabb,
    pub(crate) floors: Vec<Patch>,
    pub(crate) relief: Relief,
    /// Its rails, and all else that is built into it.
    pub(crate) fittings: Mesh,
    pub(crate) props: Vec<Placed>,
}

impl Hole {
    /// Where a point of the hole is on the island.
    pub(crate) fn place(&self, point: Vec3) -> Place {
        Place::at(self.site.position + self.site.rotation * point)
    }

    /// A place on the island, in the hole's axes.
    pub(crate) fn local(&self, place: Place) -> Vec3 {
        self.site.rotation.inverse() * (place.minus(Place::ORIGIN) - self.site.position)
    }

    /// The yaw on the island that faces along the route, from a point of the hole.
    pub(crate) fn bearing(&self, from: Vec3) -> f32 {
        yaw_of(self.site.rotation * (self.route.aim(from) - from))
    }

    /// Whether the cup has been cut through a point. It goes through the underside of a thin floor too.
    pub(crate) fn is_in_cup(&self, point: Vec3) -> bool {
        let way = point - self.cup;
        (-CUP_DEPTH..RADIUS).contains(&way.y) && way.xz().length() < CUP_RADIUS
    }

    /// Level metres from its bounds to a point of the island.
    pub(crate) fn distance(&self, at: Vec3) -> f32 {
        let offset = (self.local(Place::at(at)) - self.bounds.center()).xz();
        (offset.abs() - self.bounds.half_extents().xz())
            .max(Vec2::ZERO)
            .length()
    }

    /// Whether no side of this hole's bounds has all of the other's beyond it.
    pub(super) fn faces(&self, other: &Self) -> bool {
        let seen = bounds(
            other
                .bounds
                .vertices()
                .map(|at| self.local(other.place(at))),
        );
        seen.mins.xz().cmplt(self.bounds.maxs.xz()).all()
            && seen.maxs.xz().cmpgt(self.bounds.mins.xz()).all()
    }

    pub(super) fn triangles(&self) -> usize {
        let moving = self
            .machines
            .iter()
            .map(|machine| machine.art.indices.len() / 3);
        let others = moving.chain(self.props.iter().map(Placed::triangles));
        self.floors.len() + self.fittings.indices.len() / 3 + others.sum::<usize>()
    }
}
