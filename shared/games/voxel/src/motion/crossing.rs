//! A body in a portal. It stays upright, crosses when its eyes do, and keeps its momentum.

use crate::builder::{Builder, EYES, HALF_WIDTH, HEIGHT};
use crate::gates::HALF_SIZE;
use crate::level::Level;
use glam::{IVec3, Quat, Vec3};
use parlor_space::{Place, heading, yaw_of};

/// Blocks behind a portal that a body in front of it passes into: enough for all below its eyes.
const DEPTH: i32 = 3;
/// Metres a second at which a body leaves a floor at least, which lifts its feet clear.
const LEAST_RISE: f32 = 11.0;

impl Builder {
    /// The blocks that do not stop this body, because its eyes are before a portal that is on them.
    pub(super) fn hollow(&self, level: &Level) -> Vec<IVec3> {
        let mut hollow = Vec::new();
        for (opening, [end, _]) in level.gates.links() {
            let before = |eyes: Vec3| {
                eyes.truncate().abs().cmple(HALF_SIZE).all() && (-0.01..4.0).contains(&eyes.z)
            };
            if opening.portal.local(self.eyes()).is_some_and(before) {
                let behind = |depth| end.hosts().map(|host| host - end.normal() * depth);
                hollow.extend((0..DEPTH).flat_map(behind));
            }
        }
        hollow
    }

    /// Takes the body to the far end, if its eyes went in on their last move, and returns the turn.
    /// `pull` is the speed that gravity gives it after the crossing, which must not be turned.
    pub(super) fn cross(
        &mut self,
        level: &Level,
        eyes: Place,
        moved: Vec3,
        pull: f32,
    ) -> Option<Quat> {
        let mut gates = level.gates.gateway_openings().iter();
        if let Some(gate) = gates.find(|gate| gate.portal.crossing(eyes, moved).is_some()) {
            (self.rig).cross(gate.passage.carry(self.rig.origin), self.rig.yaw);
            return Some(Quat::IDENTITY);
        }
        let mut links = level.gates.links();
        let (opening, [_, exit]) =
            links.find(|(opening, _)| opening.portal.crossing(eyes, moved).is_some())?;
        let (turn, portal) = (opening.passage.turn, exit.portal());
        let normal = exit.normal().as_vec3();

        // It must come out where it fits, however it lay in the other end.
        let (mut least, mut most) = (HALF_WIDTH - HALF_SIZE, HALF_SIZE - HALF_WIDTH);
        if normal.y == 0.0 {
            (least.y, most.y) = (EYES - HALF_SIZE.y, HALF_SIZE.y - (HEIGHT - EYES));
        }
        let out = portal.local(opening.passage.carry(eyes + moved))?;
        let out = out.truncate().clamp(least, most).extend(out.z.max(0.002));
        let feet = portal.place + (portal.rotation * out - Vec3::Y * EYES);

        self.velocity = turn * (self.velocity + Vec3::Y * pull) - Vec3::Y * pull;
        if normal.y > 0.0 {
            self.velocity.y = self.velocity.y.max(LEAST_RISE);
        }
        // Between a wall and a floor no turn keeps the view, so they face the way that they go on.
        let (ahead, up) = (turn * heading(self.rig.yaw), turn * Vec3::Y);
        let facing = match (up.y.abs() > 0.5, normal.y == 0.0) {
            (true, _) => ahead,
            (false, true) => normal,
            (false, false) => -up * normal.y,
        };
        self.rig.cross(feet, yaw_of(facing));
        self.grounded &= normal.y == 0.0;
        Some(turn)
    }
}
