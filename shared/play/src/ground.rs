//! A floor with boxes on it and portals in them: what bodies slide along and rays hit.

use crate::Portal;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use parlor_space::{Passage, Place};

/// Metres above the floor at which a body is tested against a portal's rim.
const WAIST: Vec3 = Vec3::Y;

/// A box that is square to the axes, in metres from its ground's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    /// Its middle.
    pub centre: Vec3,
    /// Half its size.
    pub half_size: Vec3,
}

impl Solid {
    /// The level way from the box's outline to `point`. Zero inside it.
    pub fn clearance(&self, point: Vec2) -> Vec2 {
        let offset = point - self.centre.xz();
        offset - offset.clamp(-self.half_size.xz(), self.half_size.xz())
    }

    /// The shortest level move that takes a circle out of the box.
    fn push(&self, point: Vec2, radius: f32) -> Vec2 {
        let clearance = self.clearance(point);
        if clearance != Vec2::ZERO {
            return push_from(clearance, radius);
        }
        let offset = point - self.centre.xz();
        let depth = self.half_size.xz() - offset.abs() + radius;
        let axis = if depth.x < depth.y { Vec2::X } else { Vec2::Y };
        axis * depth * offset.signum()
    }

    /// The share of `way` at which a ray enters, and the normal there. From inside, it is 0.
    fn entry(&self, from: Vec3, way: Vec3) -> Option<(f32, Vec3)> {
        let start = from - self.centre;
        let (mut enter, mut exit, mut normal) = (0.0f32, 1.0f32, -way.normalize_or(Vec3::Y));
        for axis in 0..3 {
            if way[axis] == 0.0 {
                if start[axis].abs() > self.half_size[axis] {
                    return None;
                }
                continue;
            }
            let face = self.half_size[axis].copysign(-way[axis]);
            let near = (face - start[axis]) / way[axis];
            if near > enter {
                (enter, normal) = (near, Vec3::AXES[axis] * face.signum());
            }
            exit = exit.min((-face - start[axis]) / way[axis]);
        }
        (enter < exit).then_some((enter, normal))
    }
}

/// The move that takes a circle clear of a point that is `offset` behind its centre.
fn push_from(offset: Vec2, radius: f32) -> Vec2 {
    offset.normalize_or_zero() * (radius - offset.length()).max(0.0)
}

/// A portal in the face of a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    /// This end.
    pub portal: Portal,
    /// Where it leads.
    pub passage: Passage,
    /// The index of the solid that it is in.
    pub host: usize,
}

/// What a ray meets first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trace {
    /// Nothing.
    Clear,
    /// A solid.
    Solid {
        /// Of the ray's length.
        share: f32,
        /// Out of the surface.
        normal: Vec3,
    },
    /// A portal.
    Portal {
        /// Of the ray's length.
        share: f32,
        /// Where it leads.
        passage: Passage,
    },
}

/// Where a slide ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    pub(crate) place: Place,
    /// How much of the way was covered, in the axes that the body ends with.
    pub(crate) moved: Vec3,
    /// The turn of the portals that it went through, if it went through any.
    pub(crate) turn: Option<Quat>,
}

/// Boxes and portals.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ground {
    /// What the solids' positions are measured from. Its height is the floor's.
    pub origin: Place,
    /// Those that reach above the floor stop bodies. All of them stop rays.
    pub solids: Vec<Solid>,
    /// Each end of each pair.
    pub openings: Vec<Opening>,
}

impl Ground {
    /// Follows a ray to the first thing in its way. A portal wins over the solid that it is in.
    pub fn trace(&self, from: Place, way: Vec3) -> Trace {
        let crossings = self.openings.iter().filter_map(|opening| {
            let share = opening.portal.crossing(from, way)?;
            Some((share, opening))
        });
        let crossing = crossings.min_by(|a, b| a.0.total_cmp(&b.0));
        let start = from.seen_from(self.origin);
        let hits = self.solids.iter().enumerate().filter_map(|(index, solid)| {
            // A ray that leaves a portal starts on its host's face, or a rounding error inside it.
            let leaves = |opening: &Opening| {
                opening.host == index
                    && is_in_opening(&opening.portal, from, 0.01)
                    && (opening.portal.rotation * Vec3::Z).dot(way) >= 0.0
            };
            let enters = crossing.is_some_and(|(_, opening)| opening.host == index);
            let ignored = enters || self.openings.iter().any(leaves);
            solid.entry(start?, way).filter(|_| !ignored)
        });
        match (hits.min_by(|a, b| a.0.total_cmp(&b.0)), crossing) {
            (Some((share, normal)), _) if crossing.is_none_or(|(portal, _)| share < portal) => {
                Trace::Solid { share, normal }
            }
            (_, Some((share, opening))) => Trace::Portal {
                share,
                passage: opening.passage,
            },
            _ => Trace::Clear,
        }
    }

    /// The nearest place at which an upright body of this radius touches nothing. Call it for every
    /// body when a portal moves, so that none is left in the wall.
    pub fn settle(&self, place: Place, radius: f32) -> Place {
        // Most bodies touch nothing, and this look is far cheaper than a round of pushes.
        let point = place.minus(self.origin).xz();
        let is_near = |solid: &Solid| solid.clearance(point).abs().max_element() < radius * 2.0;
        if !self.solids.iter().any(is_near) {
            return place;
        }
        let mut place = place;
        // Three rounds free a body from a corner, where one push can cause another.
        for _ in 0..3 {
            let before = place;
            for index in 0..self.solids.len() {
                let push = self.push(index, place, radius);
                place = place + Vec3::new(push.x, 0.0, push.y);
            }
            if place == before {
                break;
            }
        }
        place
    }

    /// The same for a place that may be anywhere, such as a saved one: it is brought onto a floor
    /// around the ground's origin first, of which `half_floor` is half the x and z.
    pub fn confine(&self, place: Place, half_floor: Vec2, radius: f32) -> Place {
        let room = (half_floor - radius).max(Vec2::ZERO);
        let point = place.minus(self.origin).xz().clamp(-room, room);
        self.settle(self.origin + crate::level(point), radius)
    }

    /// How one solid pushes a body. In an opening, its rim pushes in its stead.
    fn push(&self, index: usize, place: Place, radius: f32) -> Vec2 {
        let solid = &self.solids[index];
        let stands = solid.centre.y + solid.half_size.y > 0.0;
        let Some(point) = place.seen_from(self.origin).filter(|_| stands) else {
            return Vec2::ZERO;
        };
        let mut hosted = self.openings.iter().filter(|opening| opening.host == index);
        match hosted.find(|opening| is_in_opening(&opening.portal, place + WAIST, radius)) {
            Some(Opening { portal, .. }) => {
                let to_post = (portal.rotation * Vec3::X * portal.half_size.x).xz();
                let offset = place.minus(portal.place).xz();
                push_from(offset - to_post, radius) + push_from(offset + to_post, radius)
            }
            None => solid.push(point.xz(), radius),
        }
    }

    /// Moves an upright body along solids and through portals.
    pub(crate) fn slide(&self, from: Place, way: Vec3, radius: f32) -> Slide {
        // No step is long enough to carry the body's centre into a solid.
        let steps = (way.length() / (radius * 0.5)).ceil().clamp(1.0, 64.0);
        let mut step = way / steps;
        let mut slide = Slide {
            place: from,
            moved: Vec3::ZERO,
            turn: None,
        };
        for _ in 0..steps as u32 {
            let start = slide.place;
            slide.place = self.settle(start + step, radius);
            let moved = slide.place.minus(start);
            slide.moved += moved;
            let crossed =
                |opening: &&Opening| opening.portal.crossing(start + WAIST, moved).is_some();
            if let Some(Opening { passage, .. }) = self.openings.iter().find(crossed) {
                slide.place = passage.carry(slide.place);
                slide.moved = passage.turn * slide.moved;
                slide.turn = Some(passage.turn * slide.turn.unwrap_or_default());
                step = passage.turn * step;
            }
        }
        slide
    }
}

/// Whether a point is inside the rim, and within `depth` of the plane.
fn is_in_opening(portal: &Portal, point: Place, depth: f32) -> bool {
    let inside = |local: Vec3| local.abs().cmple(portal.half_size.extend(depth)).all();
    portal.local(point).is_some_and(inside)
}
