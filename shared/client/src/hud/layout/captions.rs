//! Important sounds in words, each with an arrow for each side that it came from.

use super::{LEFT, Page, WARNING};
use crate::hud::Icon;
use crate::hud::canvas::{CARD, PAPER};
use glam::Vec2;
use parlor_scene::{Bearing, Caption};

/// Units from one arrow to the next.
const ARROW: f32 = 1.2;

impl Page<'_> {
    /// Upwards from above the hint, with the newest lowest.
    pub(in crate::hud) fn captions(&mut self, captions: &[Caption]) {
        let unit = self.unit;
        let lowest = (self.inner.end().y - unit * 6.0).min(self.size.y * 0.76);
        let mut foot = Vec2::new(self.size.x / 2.0, lowest);
        for line in captions.chunk_by(|a, b| a.text == b.text).rev() {
            let sides = [
                (Bearing::Left, Icon::Left),
                (Bearing::Ahead, Icon::Up),
                (Bearing::Behind, Icon::Down),
                (Bearing::Right, Icon::Right),
            ];
            let heard = |(side, _): &&(_, _)| line.iter().any(|it| it.bearing == Some(*side));
            let arrows = sides.iter().filter(heard);
            let indent = 0.7 + ARROW * arrows.clone().count() as f32;
            let width = self.inner.size.x - unit * (indent + 0.7);
            let text = self.canvas.text(line[0].text, unit, width);
            let size = text.size + Vec2::new(indent + 0.7, 0.5) * unit;
            let corner = foot - size * super::BOTTOM;
            let at = |units: f32| corner + Vec2::new(units * unit, size.y / 2.0);
            self.canvas.card(corner, size, unit * 0.5, CARD);
            self.canvas.write(&text, at(indent), LEFT, PAPER);
            for ((_, arrow), slot) in arrows.zip(0u8..) {
                let middle = at(1.0 + ARROW * f32::from(slot));
                self.canvas.icon(*arrow, middle, unit * 0.5, WARNING);
            }
            foot.y -= size.y + unit * 0.2;
        }
    }
}
