//! The renderer's table, on a card at the left.

use super::Page;
use crate::graphics::Table;
use crate::hud::canvas::{CARD, GOLD, MUTED, PAPER};
use glam::Vec2;

impl Page<'_> {
    pub(in crate::hud) fn figures(&mut self, table: &Table) {
        let (corner, lines) = (self.row(1), (table.heading.len() + table.rows.len()) as f32);
        let room = self.inner.end() - corner;
        let height = (self.unit * 0.85)
            .min(room.y / (lines + 1.0) / 1.25)
            .min(room.x / 42.0)
            .floor()
            .max(5.0);
        let set = |text: &String| self.canvas.text(text, height, f32::INFINITY);
        let heading: Vec<_> = table.heading.iter().map(set).collect();
        let rows: Vec<_> = table
            .rows
            .iter()
            .map(|row| row.each_ref().map(set))
            .collect();
        let widths = [0, 1, 2, 3].map(|column| {
            let cells = rows.iter().map(|row| row[column].size.x);
            cells.fold(0.0, f32::max) + height
        });
        let headings = heading.iter().map(|line| line.size.x + height);
        let width = headings.fold(widths.iter().sum(), f32::max) + height;
        let size = Vec2::new(width, (lines + 1.0) * height * 1.25);
        self.canvas.card(corner, size, height * 0.8, CARD);
        let mut pen = corner + Vec2::new(height, height * 0.6);
        for line in &heading {
            self.canvas.write(line, pen, Vec2::ZERO, PAPER);
            pen.y += height * 1.25;
        }
        for (index, row) in rows.iter().enumerate() {
            let mut at = pen;
            for (cell, width) in row.iter().zip(widths) {
                self.canvas
                    .write(cell, at, Vec2::ZERO, if index == 0 { GOLD } else { MUTED });
                at.x += width;
            }
            pen.y += height * 1.25;
        }
    }
}
