//! Important sounds in words, each with an arrow for the side that it came from.

use super::{LEFT, Page, WARNING};
use crate::hud::Icon;
use crate::hud::canvas::{CARD, PAPER};
use glam::Vec2;
use parlor_scene::{Bearing, Caption};

impl Page<'_> {
    /// Upwards from above the hint, with the newest lowest.
    pub(in crate::hud) fn captions(&mut self, captions: &[Caption]) {
        let unit = self.unit;
        let lowest = (self.inner.end().y - unit * 6.0).min(self.size.y * 0.76);
        let mut foot = Vec2::new(self.size.x / 2.0, lowest);
        for caption in captions.iter().rev() {
            let arrow = caption.bearing.map(|bearing| match bearing {
                Bearing::Ahead => Icon::Up,
                Bearing::Left => Icon::Left,
                Bearing::Right => Icon::Right,
                Bearing::Behind => Icon::Down,
            });
            let indent = if arrow.is_some() { 1.9 } else { 0.7 };
            let width = self.inner.size.x - unit * 2.6;
            let text = self.canvas.text(caption.text, unit, width);
            let size = text.size + Vec2::new(indent + 0.7, 0.5) * unit;
            let corner = foot - size * super::BOTTOM;
            let at = |units: f32| corner + Vec2::new(units * unit, size.y / 2.0);
            self.canvas.card(corner, size, unit * 0.5, CARD);
            self.canvas.write(&text, at(indent), LEFT, PAPER);
            if let Some(arrow) = arrow {
                self.canvas.icon(arrow, at(1.0), unit * 0.5, WARNING);
            }
            foot.y -= size.y + unit * 0.2;
        }
    }
}
