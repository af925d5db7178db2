//! How the menus look.

use super::layout::{Layout, Placed};
use super::page::Look;
use crate::hud::{Area, Canvas, GOLD, Icon, MUTED, PAPER, Showing, sharing_words};
use egui::Color32;
use glam::Vec2;
use qrcode::{EcLevel, QrCode};

const LEFT: Vec2 = Vec2::new(0.0, 0.5);
const MIDDLE: Vec2 = Vec2::splat(0.5);
const RIGHT: Vec2 = Vec2::new(1.0, 0.5);
/// Modules of white that a scanner needs around a QR code.
const QUIET_ZONE: usize = 4;

struct Theme {
    panel: Color32,
    rim: Color32,
    tile: Color32,
    tile_rim: Color32,
    lit: Color32,
    well: Color32,
    track: Color32,
}

const USUAL: Theme = Theme {
    panel: Color32::from_rgb(0x1f, 0x1a, 0x36),
    rim: Color32::from_rgb(0x5d, 0x4f, 0x8f),
    tile: Color32::from_rgb(0x33, 0x2b, 0x57),
    tile_rim: Color32::from_rgb(0x41, 0x37, 0x6c),
    lit: Color32::from_rgb(0x4d, 0x40, 0x85),
    well: Color32::from_rgb(0x14, 0x10, 0x24),
    track: Color32::from_rgb(0x14, 0x10, 0x24),
};
const STARK: Theme = Theme {
    panel: Color32::BLACK,
    rim: Color32::WHITE,
    tile: Color32::BLACK,
    tile_rim: Color32::from_gray(0xc0),
    lit: Color32::from_gray(0x30),
    well: Color32::BLACK,
    track: Color32::from_gray(0x70),
};

struct Painter<'a> {
    canvas: &'a mut Canvas,
    unit: f32,
    theme: &'static Theme,
}

pub(super) fn paint(
    canvas: &mut Canvas,
    layout: &Layout,
    leaf: usize,
    focus: &str,
    showing: &Showing<'_>,
) {
    let (unit, panel) = (layout.unit, layout.panel);
    let theme = if canvas.high_contrast { &STARK } else { &USUAL };
    canvas.shadow(panel, unit * 1.3);
    canvas.plate(panel, unit * 1.3, theme.panel, theme.rim);
    let mut painter = Painter {
        canvas,
        unit,
        theme,
    };
    let (area, title, subtitle) = &layout.heading;
    let subtitle = match layout.leaves {
        1 => subtitle.clone(),
        leaves => format!("Page {} of {leaves} · {subtitle}", leaf + 1),
    };
    let subtitle = subtitle.trim_end_matches([' ', '·']);
    let mark = area.at(RIGHT) - Vec2::X * unit * 1.2;
    (painter.canvas).mouthpiece(showing.mouthpiece, mark, unit * 0.8);
    painter.stack(
        Area::new(area.corner, area.size - Vec2::X * unit * 1.8).narrowed(unit * 0.4),
        title,
        1.35,
        &sharing_words(showing)
            .map_or(subtitle.to_owned(), |words| format!("{words} · {subtitle}")),
        [GOLD, MUTED],
    );
    if let Some((area, text)) = &layout.message {
        painter.canvas.plate(*area, unit * 0.6, theme.well, GOLD);
        painter.text(text, 0.85, area.narrowed(unit * 0.6), LEFT, GOLD);
    }
    for placed in &layout.items {
        if placed.leaf.is_none_or(|own| own == leaf) {
            painter.item(
                placed,
                placed.item.deed.is_some() && placed.item.id == focus,
            );
        }
    }
}

impl Painter<'_> {
    fn text(&mut self, text: &str, height: f32, area: Area, pivot: Vec2, colour: Color32) {
        let text = self.canvas.fitted(text, height * self.unit, area.size);
        self.canvas.write(&text, area.at(pivot), pivot, colour);
    }

    /// A line over its small print.
    fn stack(&mut self, area: Area, line: &str, height: f32, small: &str, inks: [Color32; 2]) {
        if small.is_empty() {
            return self.text(line, height, area, LEFT, inks[0]);
        }
        let room = Vec2::new(area.size.x, height * self.unit * 1.2);
        let line = self.canvas.fitted(line, height * self.unit, room);
        let small = self
            .canvas
            .fitted(small, self.unit * 0.78, area.size - Vec2::Y * room.y);
        let top = area.at(LEFT) - Vec2::Y * (line.size.y + small.size.y) / 2.0;
        self.canvas.write(&line, top, Vec2::ZERO, inks[0]);
        self.canvas
            .write(&small, top + Vec2::Y * line.size.y, Vec2::ZERO, inks[1]);
    }

    fn item(&mut self, placed: &Placed, focused: bool) {
        let (item, area, unit, theme) = (&placed.item, placed.area, self.unit, self.theme);
        let radius = (unit * 0.7).min(area.size.x * 0.25);
        match (&item.look, item.deed) {
            (Look::Note | Look::Invitation, _) => {}
            (_, None) => self.canvas.plate(area, radius, theme.well, theme.rim),
            (Look::Main, _) => self.canvas.plate(area, radius, GOLD, GOLD),
            _ if item.held.is_some() => self.canvas.plate(area, radius, theme.well, theme.rim),
            _ if focused => self.canvas.plate(area, radius, theme.lit, theme.lit),
            _ => self.canvas.plate(area, radius, theme.tile, theme.tile_rim),
        }
        // The focus is a ring as well as a tint.
        if focused {
            let ring = area.grown(unit * 0.1);
            // Where every item has a rim, the ring needs more weight to stand out.
            let width = unit
                * if self.canvas.high_contrast {
                    0.28
                } else {
                    0.14
                };
            self.canvas.outline(ring, radius * 1.15, width, PAPER);
        }
        if item.held == Some(true) {
            let (ring, width) = (area.grown(-unit * 0.05), unit * 0.2);
            self.canvas.outline(ring, radius, width, GOLD);
        }
        let mut inner = area.narrowed(unit * 0.8);
        if let Some(picture) = &item.picture {
            let side = area.size.min_element() - unit * 0.5;
            if item.look == Look::Key {
                let square = Area::new(area.middle() - side / 2.0, [side; 2]);
                self.canvas.ware(square, picture, &item.detail, item.left);
                if item.faint {
                    let veil = theme.panel.gamma_multiply(0.62);
                    self.canvas.veil(area.grown(-unit * 0.1), radius, veil);
                }
                return;
            }
            let size = Vec2::new(side * 16.0 / 9.0, side);
            let frame = Area::new(inner.at(LEFT) - size * LEFT, size);
            self.canvas.picture(frame, picture);
            inner = inner.split(size.x + unit * 0.6).1;
        }
        match item.look {
            Look::Button => {
                let indent = item.icon.map_or(0.0, |icon| {
                    let middle = inner.at(LEFT) + Vec2::X * unit * 0.6;
                    self.canvas.icon(icon, middle, unit * 0.62, GOLD);
                    unit * 1.9
                });
                let (_, rest) = inner.split(indent);
                self.stack(rest, &item.label, 1.05, &item.detail, [PAPER, MUTED]);
            }
            Look::Main => {
                let indent = Vec2::X * f32::from(item.icon.is_some()) * unit * 1.6;
                let text = self
                    .canvas
                    .fitted(&item.label, unit * 1.15, inner.size - indent);
                let middle = area.middle() + indent / 2.0;
                self.canvas.write(&text, middle, MIDDLE, theme.well);
                if let Some(icon) = item.icon {
                    let left = middle - Vec2::X * (text.size.x / 2.0 + unit);
                    self.canvas.icon(icon, left, unit * 0.52, theme.well);
                }
            }
            Look::Key => match (item.icon, item.deed) {
                (Some(icon), _) => self.canvas.icon(icon, area.middle(), unit * 0.58, PAPER),
                (_, None) => self.text(&item.label, 1.8, area, MIDDLE, GOLD),
                _ => self.text(&item.label, 1.15, area, MIDDLE, PAPER),
            },
            Look::Field => {
                let (left, right) = inner.split(inner.size.x * 0.45);
                self.text(&item.label, 1.0, left, LEFT, PAPER);
                self.text(&item.detail, 1.0, right, RIGHT, GOLD);
            }
            Look::Switch(on) => self.switch(&item.label, inner, on),
            Look::Stepper(share) => self.stepper(placed, share),
            Look::Note => self.text(&item.label, 0.9, area.narrowed(unit * 0.4), LEFT, MUTED),
            Look::Typed => {
                let text = self.canvas.fitted(&item.label, unit * 1.2, inner.size);
                self.canvas.write(&text, inner.at(LEFT), LEFT, PAPER);
                let caret = inner.at(LEFT) + Vec2::X * (text.size.x + unit * 0.15);
                let ends = [-0.7, 0.7].map(|y| caret + Vec2::Y * y * unit);
                self.canvas.line(ends, unit * 0.1, GOLD);
            }
            Look::Invitation => self.invitation(&item.label, &item.detail, area),
        }
    }

    /// Its state is a word and a place as well as a colour.
    fn switch(&mut self, label: &str, area: Area, on: bool) {
        let unit = self.unit;
        let (left, right) = area.split(area.size.x - unit * 5.2);
        self.text(label, 1.0, left, LEFT, PAPER);
        self.text(if on { "On" } else { "Off" }, 0.9, right, LEFT, MUTED);
        let size = Vec2::new(3.0, 1.6) * unit;
        let track = Area::new(right.at(RIGHT) - size * RIGHT, size);
        let (fill, rim, knob, across) = match on {
            true => (GOLD, GOLD, self.theme.well, 0.7),
            false => (self.theme.well, self.theme.rim, MUTED, -0.7),
        };
        self.canvas.plate(track, size.y / 2.0, fill, rim);
        self.canvas
            .disc(track.middle() + Vec2::X * across * unit, unit * 0.58, knob);
    }

    fn stepper(&mut self, placed: &Placed, share: Option<f32>) {
        let (unit, area) = (self.unit, placed.area);
        let [less, more] = placed.arrows(unit);
        let label = match less.corner.y > area.corner.y + unit {
            true => Area::new(area.corner, [area.size.x, unit * 1.9]),
            false => area.split(less.corner.x - area.corner.x + unit * 0.6).0,
        };
        let label = label.narrowed(unit * 0.8);
        self.text(&placed.item.label, 1.0, label, LEFT, PAPER);
        for (arrow, icon) in [(less, Icon::Left), (more, Icon::Right)] {
            let (well, rim) = (self.theme.well, self.theme.tile_rim);
            self.canvas
                .plate(arrow.grown(-unit * 0.3), unit * 0.5, well, rim);
            self.canvas.icon(icon, arrow.middle(), unit * 0.45, PAPER);
        }
        let corner = less.at(Vec2::X);
        let mut value = Area::new(corner, more.at(Vec2::Y) - corner);
        if let Some(share) = share {
            let bar = Vec2::new(value.size.x - unit * 0.4, unit * 0.24);
            let corner = value.at(Vec2::Y) + Vec2::new(0.2, -0.7) * unit;
            self.canvas.card(corner, bar, bar.y / 2.0, self.theme.track);
            let filled = bar.with_x((bar.x * share).max(bar.y));
            self.canvas.card(corner, filled, bar.y / 2.0, GOLD);
            value.size.y -= unit * 0.5;
        }
        self.text(&placed.item.detail, 1.0, value, MIDDLE, GOLD);
    }

    fn invitation(&mut self, code: &str, link: &str, area: Area) {
        let side = area.size.y.min(area.size.x * 0.52);
        let (picture, words) = area.split(side);
        let picture = Area::new(picture.middle() - side / 2.0, [side; 2]);
        if let Ok(qr) = QrCode::with_error_correction_level(link, EcLevel::L) {
            let white = Color32::WHITE;
            self.canvas.plate(picture, self.unit * 0.6, white, white);
            let module = side / (qr.width() + QUIET_ZONE * 2) as f32;
            let modules = qr.to_colors().into_iter().enumerate();
            let dark = modules.filter(|(_, colour)| *colour == qrcode::Color::Dark);
            self.canvas.blocks(dark.map(|(index, _)| {
                let cell = [index % qr.width(), index / qr.width()];
                let cell = Vec2::from(cell.map(|along| (along + QUIET_ZONE) as f32));
                Area::new(picture.corner + cell * module, [module; 2])
            }));
        }
        let words = words.narrowed(self.unit * 0.7);
        let line = |top: f32, height: f32| {
            let corner = words.at(Vec2::Y * top);
            Area::new(corner, words.size * Vec2::new(1.0, height))
        };
        let (first, last) = code.split_at(code.len() / 2);
        self.text("Room code", 0.9, line(0.14, 0.12), MIDDLE, MUTED);
        self.text(
            &format!("{first} {last}"),
            2.5,
            line(0.26, 0.25),
            MIDDLE,
            GOLD,
        );
        self.text(link, 0.9, line(0.54, 0.36), Vec2::new(0.5, 0.0), PAPER);
    }
}
