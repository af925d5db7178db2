//! A hole's moving parts. Where each is follows from the room's time alone.

use super::kit::{Placed, Works};
use super::words::{Fault, HOLE_METRES, Line};
use crate::ball::{RADIUS, STEP_RATE, STEP_SECONDS};
use crate::collider::{Collider, bounds};
use glam::{Affine3A, Quat, Vec3, Vec3A};
use parlor_scene::Mesh;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use std::f32::consts::TAU;

/// Metres a second. A part that is no faster moves less than half the ball's radius in a step.
const TOP_SPEED: f32 = 3.0;
const AXES: [(&str, Vec3); 3] = [
    ("up", Vec3::NEG_Y),
    ("ahead", Vec3::NEG_Z),
    ("right", Vec3::X),
];

#[derive(Clone, Copy, Debug)]
enum Motion {
    Spin(Vec3),
    /// About an axis, by so many radians to each side.
    Swing(Vec3, f32),
    /// This far to each side.
    Slide(Vec3),
}

/// Where a part is at one moment, and how it moves then.
pub(crate) struct Stance {
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    velocity: Vec3,
    spin: Vec3,
}

impl Stance {
    /// A point of the hole, in the part's own axes.
    pub(crate) fn local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    pub(crate) fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.position)
    }
}

pub(crate) struct Machine {
    /// About its pivot, as is the collider.
    pub(crate) art: Mesh,
    pub(crate) collider: Collider,
    /// All that it ever reaches.
    pub(crate) sweep: Aabb,
    /// Metres a second, at its fastest point.
    pub(crate) top_speed: f32,
    pivot: Vec3,
    motion: Motion,
    /// Steps in which it comes round.
    period: u64,
    /// Radians.
    phase: f32,
}

impl Machine {
    /// Sets a prop moving as a `spin`, `swing` or `slide` statement says.
    pub(super) fn read(line: &mut Line, placed: &Placed) -> Result<Self, Fault> {
        let pivot = placed.placing.translation.into();
        let about_pivot = Affine3A {
            translation: Vec3A::ZERO,
            ..placed.placing
        };
        let mut works = Works::default();
        works.add(&placed.prop.art, about_pivot, None);
        let facets = placed
            .prop
            .facets
            .iter()
            .filter_map(|facet| facet.moved(about_pivot));
        let motion = if line.verb == "slide" {
            let way = line.option("by");
            let way = way.ok_or_else(|| line.fault("slide lacks its way, such as by=0.5,0"))?;
            Motion::Slide(line.parse_point(&way, HOLE_METRES)?.above(0.0))
        } else {
            let axis = line.option("axis").unwrap_or("up".to_owned());
            let axis = about_pivot.transform_vector3(line.choose(&axis, "axis", &AXES)?);
            let axis = axis.normalize() * if line.flag("back") { -1.0 } else { 1.0 };
            match line.verb.as_str() {
                "spin" => Motion::Spin(axis),
                _ => Motion::Swing(axis, line.amount("by", 30.0, 1.0..=180.0)?.to_radians()),
            }
        };
        let mut machine = Self {
            collider: Collider::new(facets.collect()),
            art: works.art,
            sweep: Aabb::new_invalid(),
            top_speed: 0.0,
            pivot,
            motion,
            period: (line.amount("seconds", 6.0, 0.5..=600.0)? * STEP_RATE as f32) as u64,
            phase: line.angle("phase")?,
        };
        machine.survey();
        if machine.top_speed > TOP_SPEED {
            let speed = machine.top_speed;
            let cause = format!(
                "it moves at {speed:.1} m/s, and {TOP_SPEED} is the most; give it more seconds"
            );
            return Err(line.fault(cause));
        }
        Ok(machine)
    }

    fn survey(&mut self) {
        const LOOKS: u64 = 64;
        for look in 0..LOOKS {
            let stance = self.stance(self.period * look / LOOKS, 0.0);
            let corners = self.collider.facets.iter().flat_map(|facet| facet.corners);
            let corners = corners.map(|corner| stance.position + stance.rotation * corner);
            let speeds = corners
                .clone()
                .map(|corner| stance.velocity_at(corner).length());
            self.top_speed = speeds.fold(self.top_speed, f32::max);
            self.sweep.merge(&bounds(corners));
        }
        // For what lies between the looks.
        self.sweep = self.sweep.loosened(0.01);
    }

    /// Whether a ball that lay here could be in its way.
    pub(crate) fn sweeps(&self, centre: Vec3) -> bool {
        self.sweep.loosened(RADIUS).contains_local_point(centre)
    }

    /// Its stance at so many seconds after a step.
    pub(crate) fn stance(&self, time: u64, seconds: f32) -> Stance {
        let rate = TAU / (self.period as f32 * STEP_SECONDS);
        let angle = self.phase + ((time % self.period) as f32 * STEP_SECONDS + seconds) * rate;
        let mut stance = Stance {
            position: self.pivot,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
        };
        match self.motion {
            Motion::Spin(axis) => {
                (stance.rotation, stance.spin) = (Quat::from_axis_angle(axis, angle), axis * rate);
            }
            Motion::Swing(axis, reach) => {
                stance.rotation = Quat::from_axis_angle(axis, reach * libm::sinf(angle));
                stance.spin = axis * reach * libm::cosf(angle) * rate;
            }
            Motion::Slide(way) => {
                stance.position += way * libm::sinf(angle);
                stance.velocity = way * libm::cosf(angle) * rate;
            }
        }
        stance
    }
}
