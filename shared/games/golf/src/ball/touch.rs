//! What is near the ball, what of that it touches, and how far it can safely go.

use super::{CUP_DEPTH, CUP_RADIUS, RADIUS, STEP_SECONDS};
use crate::course::Hole;
use crate::surface::Surface;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parlor_play::level;
use parry3d::bounding_volume::{Aabb, BoundingVolume};

/// Metres within which the ball touches a surface.
const MARGIN: f32 = 0.0003;
/// Metres that one sweep may sink it into one. Without them no sweep would ever arrive.
const SKIN: f32 = 0.001;
/// Metres around the ball's way for which the tree is asked, so that one answer serves many steps.
const LOOKAHEAD: f32 = 0.06;
/// Metres of one sweep over the cup, whose round rim no single plane stands for.
const STRIDE_IN_CUP: f32 = 0.008;
/// Metres above a contact's plane up to which another point is part of the same surface.
const FLUSH: f32 = 5e-5;
pub(super) const MOST_CONTACTS: usize = 4;

/// The nearest point of one triangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    /// Towards the ball.
    pub(super) normal: Vec3,
    /// Metres of air between them. It is negative where they overlap.
    pub(super) gap: f32,
    pub(super) surface: Surface,
    /// The point's velocity, if it is on a moving part.
    pub(super) motion: Option<Vec3>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Feelers {
    /// What the ball touches, with one contact for each surface however many triangles it has.
    pub(super) contacts: Vec<Touch>,
    touches: Vec<Touch>,
    /// Metres of gap up to which `touches` is complete.
    range: f32,
    /// The standing facets that are in `region`.
    near: Vec<u32>,
    region: Option<Aabb>,
    near_machine: Vec<u32>,
}

fn around(centre: Vec3, reach: f32) -> Aabb {
    Aabb::new(centre - reach, centre + reach)
}

impl Feelers {
    /// Finds all that a ball of this speed could reach in the rest of a step.
    pub(super) fn feel(&mut self, hole: &Hole, centre: Vec3, speed: f32, (time, done): (u64, f32)) {
        let left = STEP_SECONDS - done;
        self.touches.clear();
        self.range = speed * left + 2.0 * SKIN;
        self.feel_cup(centre - hole.cup);
        let reach = RADIUS + self.range;
        if !(self.region).is_some_and(|region| region.contains(&around(centre, reach))) {
            let region = self.region.insert(around(centre, reach + LOOKAHEAD));
            hole.collider.find(region, &mut self.near);
        }
        for index in &self.near {
            let facet = &hole.collider.facets[*index as usize];
            let Some((normal, distance)) = facet.separation(centre, reach) else {
                continue;
            };
            // The floor is whole, and the cup is cut from it here.
            if hole.is_in_cup(centre - normal * distance) {
                continue;
            }
            self.touches.push(Touch {
                normal,
                gap: distance - RADIUS,
                surface: facet.surface,
                motion: None,
            });
        }
        for machine in &hole.machines {
            if !machine.sweep.intersects(&around(centre, reach)) {
                continue;
            }
            let (stance, reach) = (machine.stance(time, done), reach + machine.top_speed * left);
            let local = stance.local(centre);
            (machine.collider).find(&around(local, reach), &mut self.near_machine);
            self.touches
                .extend(self.near_machine.iter().filter_map(|index| {
                    let facet = &machine.collider.facets[*index as usize];
                    let (normal, distance) = facet.separation(local, reach)?;
                    let normal = stance.rotation * normal;
                    Some(Touch {
                        normal,
                        gap: distance - RADIUS,
                        surface: facet.surface,
                        motion: Some(stance.velocity_at(centre - normal * distance)),
                    })
                }));
        }
        self.choose_contacts();
    }

    fn feel_cup(&mut self, from_cup: Vec3) {
        let above = -CUP_DEPTH..RADIUS + self.range;
        if from_cup.xz().length() >= CUP_RADIUS || !above.contains(&from_cup.y) {
            return;
        }
        self.range = self.range.min(STRIDE_IN_CUP);
        let rim = level(from_cup.xz().normalize_or(Vec2::X) * CUP_RADIUS);
        for point in [rim.with_y(from_cup.y.min(0.0)), from_cup.with_y(-CUP_DEPTH)] {
            self.touches.push(Touch {
                normal: (from_cup - point).normalize_or(Vec3::Y),
                gap: from_cup.distance(point) - RADIUS,
                surface: Surface::Green,
                motion: None,
            });
        }
    }

    /// Takes the nearest touches first, and passes over any that lies in the plane of one already
    /// taken, or beneath it. Those are the seams of one surface, which the ball must not feel.
    fn choose_contacts(&mut self) {
        self.contacts.clear();
        while self.contacts.len() < MOST_CONTACTS {
            let stands_out = |touch: &&Touch| {
                self.contacts.iter().all(|taken| {
                    let depth = (touch.gap + RADIUS) * touch.normal.dot(taken.normal);
                    taken.gap + RADIUS - depth > FLUSH
                })
            };
            let touching = self.touches.iter().filter(|touch| touch.gap < MARGIN);
            match (touching.filter(stands_out)).min_by(|a, b| a.gap.total_cmp(&b.gap)) {
                Some(nearest) => self.contacts.push(*nearest),
                None => break,
            }
        }
    }

    /// Whether a moving part has the ball against something that does not give.
    pub(super) fn is_crushed(&self) -> bool {
        let crushes = |touch: &Touch| touch.motion.is_some() && touch.gap < -RADIUS * 0.4;
        self.contacts.iter().any(crushes)
    }

    /// The move that takes the ball out of what stands still. A moving part only ever gives it
    /// speed, so that it cannot be pushed through a wall.
    pub(super) fn settle(&mut self) -> Vec3 {
        let mut shift = Vec3::ZERO;
        for contact in self.contacts.iter().filter(|touch| touch.motion.is_none()) {
            shift -= contact.normal * (contact.gap + shift.dot(contact.normal)).min(0.0);
        }
        for touch in &mut self.touches {
            touch.gap += shift.dot(touch.normal);
        }
        shift
    }

    /// Seconds for which the ball can keep this velocity. A triangle lies wholly behind the plane
    /// through its nearest point, so a ball that stops short of each plane crosses no triangle.
    pub(super) fn free_seconds(&self, velocity: Vec3) -> f32 {
        let limits = self.touches.iter().filter_map(|touch| {
            let closing = (touch.motion.unwrap_or_default() - velocity).dot(touch.normal);
            let room = match touch.motion {
                Some(_) => touch.gap.max(0.0) + SKIN,
                None => (touch.gap + SKIN).max(SKIN * 0.01),
            };
            (closing > 0.0).then(|| room / closing)
        });
        limits.fold(self.range / velocity.length(), f32::min)
    }
}
