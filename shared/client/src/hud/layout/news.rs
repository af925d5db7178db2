//! The feed of passing news, the chat, and the board that is shown in a pause.

use super::{LEFT, Page, RIGHT, TOP, WARNING};
use crate::devices::Device;
use crate::hud::canvas::{CARD, MUTED, PAPER, ink};
use glam::Vec2;
use parlor_scene::{Board, FeedLine};

/// Points that a phone's page takes for its own buttons: at the left when it is held sideways, and
/// beneath the status when upright. `assets/page/page.css` has the same shapes.
const PAGE_BUTTONS: Vec2 = Vec2::new(102.0, 50.0);
/// The most points of height in a phone that is held sideways.
const SIDEWAYS: f32 = 520.0;
const MOST_LINES: usize = 5;

impl Page<'_> {
    /// How far what is at the left must move to be clear of the page's own buttons.
    pub(super) fn clearance(&self) -> Vec2 {
        match self.showing.device() {
            Some(Device::Touch) if self.size.y > self.size.x => PAGE_BUTTONS * Vec2::Y,
            Some(Device::Touch) if self.size.y <= SIDEWAYS => PAGE_BUTTONS * Vec2::X,
            _ => Vec2::ZERO,
        }
    }

    /// Down the left edge, beneath the badge.
    pub(super) fn feed(&mut self, lines: &[FeedLine]) {
        let unit = self.unit;
        let mut corner = self.row(1 + u8::from(self.is_narrow())) + self.clearance();
        let width = self.size.x * 0.45 - unit * 2.3;
        for line in lines {
            let (height, colour) = match line.own {
                true => (1.0, WARNING),
                false => (0.85, MUTED),
            };
            let text = self.canvas.text(&line.text, unit * height, width);
            let size = text.size + Vec2::new(2.1, 0.4) * unit;
            let at = |units: f32| corner + Vec2::new(units * unit, size.y / 2.0);
            self.canvas.card(corner, size, unit * 0.6, CARD);
            self.canvas.disc(at(0.8), unit * 0.26, ink(line.colour));
            self.canvas.write(&text, at(1.45), LEFT, colour);
            corner.y += size.y + unit * 0.25;
        }
    }

    /// Upwards along the left edge, above a thumb's stick. Says whether it has any line.
    pub(in crate::hud) fn chat(&mut self) -> bool {
        let (unit, showing) = (self.unit, self.showing);
        let width = (self.inner.size.x * if self.is_narrow() { 0.8 } else { 0.4 }).min(unit * 26.0);
        let mut foot = self.inner.at(Vec2::Y
            * if showing.device() == Some(Device::Touch) {
                0.62
            } else {
                0.76
            });
        foot.x += self.clearance().x;
        for entry in showing.presence.chat.fresh(showing.now).take(MOST_LINES) {
            let text = self.canvas.text(&entry.text, (unit * 0.9).round(), width);
            let size = text.size + Vec2::new(1.0, 0.4) * unit;
            foot.y -= size.y + unit * 0.25;
            if foot.y < self.size.y * 0.3 {
                break;
            }
            self.canvas.card(foot, size, unit * 0.6, CARD);
            let colour = if entry.said.is_some() { PAPER } else { WARNING };
            self.canvas
                .write(&text, foot + size / 2.0, Vec2::splat(0.5), colour);
        }
        showing.presence.chat.fresh(showing.now).next().is_some()
    }

    /// `top` is the middle of its upper edge.
    pub(super) fn board(&mut self, board: &Board, top: Vec2) {
        let (unit, row) = (self.unit, self.unit * 1.45);
        let width = (unit * 24.0).min(self.size.x - self.margin() * 2.0);
        let inner = width - unit * 2.0;
        let title = self.canvas.text(&board.title, unit * 1.35, inner);
        let footnote = self.canvas.text(board.footnote, unit * 0.85, inner);
        let head = title.size.y + unit * 1.1;
        let foot = unit * 0.6 + f32::from(!board.footnote.is_empty()) * footnote.size.y;
        let room = self.size.y - self.margin() - top.y - head - foot;
        let rows = &board.rows[..board.rows.len().min((room / row) as usize)];

        let size = Vec2::new(width, head + rows.len() as f32 * row + foot);
        self.canvas.card(top - size * TOP, size, unit * 0.8, CARD);
        self.canvas
            .write(&title, top + Vec2::Y * unit * 0.6, TOP, WARNING);
        let mut pen = top + Vec2::Y * head;
        for texts in rows {
            let columns = [(-0.5, LEFT, PAPER), (0.5, RIGHT, MUTED)];
            for (text, (side, pivot, colour)) in texts.iter().zip(columns) {
                let text = self.canvas.text(text, unit, f32::INFINITY);
                let at = pen + Vec2::new(side * inner, row / 2.0);
                self.canvas.write(&text, at, pivot, colour);
            }
            pen.y += row;
        }
        self.canvas.write(&footnote, pen, TOP, MUTED);
    }
}
