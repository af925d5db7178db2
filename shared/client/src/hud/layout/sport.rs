//! The gauge of a stroke's power, and a paper card that nobody holds.

use super::{BOTTOM, Page, WARNING};
use crate::hud::canvas::{CARD, MUTED};
use crate::hud::paper;
use glam::Vec2;
use parlor_scene::Paper;

impl Page<'_> {
    pub(super) fn gauge(&mut self, share: f32) {
        let unit = self.unit;
        let size = Vec2::new((unit * 20.0).min(self.inner.size.x * 0.5), unit * 0.9);
        let corner = self.inner.at(BOTTOM) - size * BOTTOM - Vec2::Y * unit * 1.2;
        let rim = Vec2::splat(unit * 0.25);
        self.canvas
            .card(corner - rim, size + rim * 2.0, unit * 0.5, CARD);
        let filled = size * Vec2::new(share.clamp(0.0, 1.0), 1.0);
        self.canvas.card(corner, filled, unit * 0.3, WARNING);
        for tenth in 1..10u8 {
            let top = corner + Vec2::X * size.x * f32::from(tenth) / 10.0;
            let ink = if f32::from(tenth) < share * 10.0 {
                CARD
            } else {
                MUTED
            };
            let length = size.y * if tenth == 5 { 1.0 } else { 0.45 };
            self.canvas.line([top, top + Vec2::Y * length], 1.5, ink);
        }
    }

    /// `top` is the middle of its upper edge. It shrinks to fit.
    pub(super) fn paper(&mut self, card: &Paper, top: Vec2) {
        let room = Vec2::new(self.inner.size.x, self.inner.end().y - top.y);
        let unit = (room / paper::measure(card)).min_element().min(self.unit);
        paper::paint(&mut self.canvas, card, top, unit.floor().max(4.0));
    }
}
