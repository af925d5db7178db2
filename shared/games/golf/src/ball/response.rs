//! What contacts do to the ball: bounce, sliding, spin and rolling resistance.
//!
//! Impulses are for a ball of unit mass, and so are changes of velocity.

use super::touch::{MOST_CONTACTS, Touch};
use super::{Happening, RADIUS, Roll, STEP_SECONDS, TOP_SPEED};
use crate::surface::Surface;
use glam::Vec3;

const GRAVITY: f32 = 9.81;
/// A solid ball's moment of inertia, over its radius squared.
const INERTIA: f32 = 0.4;
/// A floor that is met at a sine below this is a curve made of flat pieces, and costs no speed.
const GLANCING: f32 = 0.22;
/// Metres a second into a floor, and into a rail, below which the ball does not bounce.
const DEAD: [f32; 2] = [0.3, 0.04];
/// The share of its roll that a rail sends back with the ball, as a billiard cushion does.
const CUSHION: f32 = 0.75;
/// Metres a second at which a moving part sheds a ball, for each metre that they overlap.
const SHEDDING: f32 = 60.0;

impl Roll {
    /// Answers every contact that the ball is moving into.
    pub(super) fn rebound(&mut self, witness: &mut dyn FnMut(Happening)) {
        let count = self.feelers.contacts.len();
        // In a corner, leaving one surface can mean entering another.
        for index in (0..count).cycle().take(count * count) {
            let touch = self.feelers.contacts[index];
            self.strike(&touch, witness);
            if let Some(motion) = touch.motion {
                let lacking = -touch.gap * SHEDDING - (self.velocity - motion).dot(touch.normal);
                self.velocity += touch.normal * lacking.max(0.0) * f32::from(touch.gap < 0.0);
            }
        }
        self.velocity = self.velocity.clamp_length_max(TOP_SPEED);
    }

    fn strike(&mut self, touch: &Touch, witness: &mut dyn FnMut(Happening)) {
        let (normal, motion) = (touch.normal, touch.motion.unwrap_or_default());
        let relative = self.velocity - motion;
        let closing = -relative.dot(normal);
        if closing <= 0.0 {
            return;
        }
        let is_floor = touch.surface.is_floor();
        if is_floor && closing < relative.length() * GLANCING {
            let along = (relative + normal * closing).normalize_or_zero();
            return self.velocity = motion + along * relative.length();
        }
        let bounces = closing > DEAD[usize::from(!is_floor)];
        let bounce = touch.surface.feel().bounce * f32::from(bounces);
        self.velocity += normal * closing * (1.0 + bounce);
        if is_floor {
            self.rub(touch, closing * (1.0 + bounce));
        } else {
            let axis = Vec3::Y.cross(normal);
            self.spin -= axis * self.spin.dot(axis) * (1.0 + bounce * CUSHION);
        }
        if bounces {
            witness(Happening::Knock(touch.surface, closing));
        }
    }

    /// Adds a step's gravity, and lets the contacts take it. Returns the surface that takes the
    /// most, and the upward part of its normal.
    pub(super) fn bear_weight(&mut self) -> Option<(Surface, f32)> {
        self.velocity.y -= GRAVITY * STEP_SECONDS;
        let (count, mut loads) = (self.feelers.contacts.len(), [0.0; MOST_CONTACTS]);
        for index in (0..count).cycle().take(count * count) {
            let touch = &self.feelers.contacts[index];
            let closing = (touch.motion.unwrap_or_default() - self.velocity).dot(touch.normal);
            self.velocity += touch.normal * closing.max(0.0);
            loads[index] += closing.max(0.0);
        }
        let mut support = (0.0, None);
        for (index, load) in loads.into_iter().enumerate().take(count) {
            let touch = self.feelers.contacts[index];
            self.rub(&touch, load);
            self.resist(&touch, load);
            if load * touch.normal.y > support.0 {
                support = (load * touch.normal.y, Some((touch.surface, touch.normal.y)));
            }
        }
        support.1
    }

    fn along(&self, touch: &Touch) -> Vec3 {
        (self.velocity - touch.motion.unwrap_or_default()).reject_from_normalized(touch.normal)
    }

    /// Friction trades speed and spin until the ball rolls, as far as `load` lets it.
    fn rub(&mut self, touch: &Touch, load: f32) {
        let arm = touch.normal * -RADIUS;
        let slip = self.along(touch) + self.spin.cross(arm);
        let needed = slip * (-INERTIA / (1.0 + INERTIA));
        let impulse = needed.clamp_length_max(touch.surface.feel().grip * load);
        self.velocity += impulse;
        self.spin += arm.cross(impulse) / (INERTIA * RADIUS * RADIUS);
    }

    /// Rolling resistance stops the ball and never turns it back, so it holds it on a gentle slope.
    fn resist(&mut self, touch: &Touch, load: f32) {
        let (along, feel) = (self.along(touch), touch.surface.feel());
        let speed = along.length();
        if speed > 0.0 {
            let share = ((feel.drag + feel.nap * speed) * load / speed).min(1.0);
            self.velocity -= along * share;
            self.spin *= 1.0 - share;
        }
    }
}
