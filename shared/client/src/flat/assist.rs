//! Aim assist for sticks and thumbs: the view slows over a target, and leans a little towards it.

use glam::{Vec2, Vec3Swizzles};
use parlor_scene::Target;
use parlor_space::{Place, wrap_angle, yaw_of};

/// Radians beyond a target's edge at which help begins: 6°.
const REACH: f32 = 0.105;
/// The share of a turn that is taken away over a target's middle, at full strength.
const DRAG: f32 = 0.6;
/// Radians a second that the aim is drawn by at full strength: a tenth of a full turn's speed.
const PULL: f32 = 0.32;

/// The target that is nearest to the aim.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Assist {
    /// Radians right and up from the aim to it.
    offset: Vec2,
    /// From 0, with no target near or no help wanted, to 1.
    weight: f32,
}

impl Assist {
    /// With no `pitch`, the aim is level and a target's height does not matter.
    pub(super) fn find(
        targets: &[Target],
        eye: Place,
        yaw: f32,
        pitch: Option<f32>,
        strength: f32,
    ) -> Self {
        let weigh = |target: &Target| {
            let way = target.place.seen_from(eye)?;
            let rise = libm::atan2f(way.y, way.xz().length());
            let offset = Vec2::new(
                wrap_angle(yaw - yaw_of(way)),
                pitch.map_or(0.0, |pitch| rise - pitch),
            );
            let reach = libm::atan2f(target.radius, way.length()) + REACH;
            let weight = (2.0 - 2.0 * offset.length() / reach).clamp(0.0, 1.0) * strength;
            (weight > 0.0).then_some(Self { offset, weight })
        };
        let near = targets.iter().filter_map(weigh);
        near.min_by(|a, b| a.offset.length().total_cmp(&b.offset.length()))
            .unwrap_or_default()
    }

    /// What becomes of a `turn` to the right and up. `effort` is how far any stick is pushed, since
    /// the view must never move by itself.
    pub(super) fn steady(self, turn: Vec2, effort: f32, seconds: f32) -> Vec2 {
        let pull = self
            .offset
            .clamp_length_max(PULL * self.weight * effort * seconds);
        let steadied = turn * (1.0 - DRAG * self.weight);
        // Whoever turns away is let go.
        steadied + pull * f32::from(turn.dot(self.offset) >= 0.0)
    }

    /// Radians to the right by which an aim that a stick points out is bent.
    pub(super) fn bend(self) -> f32 {
        self.offset.x * self.weight
    }
}
