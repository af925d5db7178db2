//! Drawing with egui.

use super::Area;
use egui::epaint::{Shadow, StrokeKind};
use egui::text::LayoutJob;
use egui::{Color32, FontId, Galley, Rect, Shape, Stroke, pos2};
use glam::Vec2;
use parlor_scene::{Colour, Handle, Lives, Picture, Print, SheetVertex, Texture};
use std::sync::Arc;

pub(crate) const PAPER: Color32 = Color32::from_rgb(0xff, 0xf6, 0xea);
pub(crate) const MUTED: Color32 = Color32::from_rgb(0xcf, 0xc6, 0xe4);
/// Dark enough that text on it has a contrast of 7 to 1 over the brightest wall.
pub(crate) const CARD: Color32 = Color32::from_rgba_premultiplied(22, 18, 38, 205);
pub(crate) const GOLD: Color32 = Color32::from_rgb(0xff, 0xc8, 0x73);
/// Dims the game behind a menu.
pub(crate) const VEIL: Color32 = Color32::from_rgba_premultiplied(8, 6, 16, 140);
pub(super) const GOOD: Color32 = Color32::from_rgb(0x5b, 0xe5, 0x9c);
pub(super) const HEART: Color32 = Color32::from_rgb(0xff, 0x4d, 0x6d);

pub(super) fn ink(colour: Colour) -> Color32 {
    let [red, green, blue] = colour.to_srgb();
    Color32::from_rgb(red, green, blue)
}

pub(super) fn point(at: Vec2) -> egui::Pos2 {
    pos2(at.x, at.y)
}

fn rect(area: Area) -> Rect {
    Rect::from_two_pos(point(area.corner), point(area.end()))
}

/// Text that has been laid out.
pub(crate) struct Text {
    galley: Arc<Galley>,
    weight: f32,
    pub(crate) size: Vec2,
}

/// Pictures from one texture, which are drawn together.
pub(super) struct Batch {
    /// How many of the shapes are beneath them.
    pub(super) over: usize,
    pub(super) texture: Handle<Texture>,
    pub(super) print: Print,
}

/// Shapes in points, with y down.
pub(crate) struct Canvas {
    /// Whether cards are solid black with a rim, and all pale text is white.
    pub(crate) high_contrast: bool,
    pub(super) context: egui::Context,
    pub(super) scripts: super::lettering::Scripts,
    pub(super) shapes: Vec<Shape>,
    pub(super) pictures: Vec<Batch>,
    /// Shapes that go straight after the last pictures.
    pub(super) toppings: Vec<Shape>,
}

impl Canvas {
    /// Lays text out, in lines no wider than `width`.
    pub(crate) fn text(&self, text: &str, height: f32, width: f32) -> Text {
        self.set(self.job(text, height, width), height)
    }

    /// Lays text out within `room`: a little smaller if it must be, and then cut short.
    pub(crate) fn fitted(&self, text: &str, height: f32, room: Vec2) -> Text {
        let attempt = |share: f32| {
            // Whole sizes, since each size takes its own place among the letters' pictures.
            let height = (height * share).round().max(4.0);
            let mut job = self.job(text, height, room.x);
            job.wrap.max_rows = ((room.y / (height * 1.15)) as usize).max(1);
            job.wrap.break_anywhere = job.wrap.max_rows == 1;
            self.set(job, height)
        };
        let mut attempts = [1.0, 0.88].into_iter().map(attempt);
        let whole = attempts.find(|text| !text.galley.elided);
        whole.unwrap_or_else(|| attempt(0.76))
    }

    fn job(&self, text: &str, height: f32, width: f32) -> LayoutJob {
        let job = |text: String, width: f32| {
            LayoutJob::simple(
                text,
                FontId::proportional(height),
                Color32::PLACEHOLDER,
                width,
            )
        };
        let measure = |word: String| self.set(job(word, f32::INFINITY), height).size.x;
        job(self.scripts.arrange(text, width, measure), width)
    }

    fn set(&self, job: LayoutJob, height: f32) -> Text {
        let galley = self.context.fonts_mut(|fonts| fonts.layout_job(job));
        let size = Vec2::new(galley.size().x, galley.size().y);
        Text {
            galley,
            weight: height * if self.high_contrast { 0.03 } else { 0.022 },
            size,
        }
    }

    /// Writes text so that the point `pivot` of it, from 0 to 1, is at `at`.
    pub(crate) fn write(&mut self, text: &Text, at: Vec2, pivot: Vec2, colour: Color32) {
        let corner = at - text.size * pivot;
        let pale = self.high_contrast && [PAPER, MUTED].contains(&colour);
        let colour = if pale { Color32::WHITE } else { colour };
        // The font is a light one. Printing it over itself gives it the weight that a HUD needs.
        for shift in [Vec2::NEG_X, Vec2::X, Vec2::Y] {
            let shifted = point(corner + shift * text.weight);
            self.shapes
                .push(Shape::galley(shifted, Arc::clone(&text.galley), colour));
        }
    }

    pub(crate) fn card(&mut self, corner: Vec2, size: Vec2, radius: f32, fill: Color32) {
        let area = Area::new(corner, size);
        match self.high_contrast && fill == CARD {
            true => self.plate(area, radius, Color32::BLACK, Color32::WHITE),
            false => (self.shapes).push(Shape::rect_filled(rect(area), radius, fill)),
        }
    }

    /// A card with a thin rim.
    pub(crate) fn plate(&mut self, area: Area, radius: f32, fill: Color32, rim: Color32) {
        self.card(area.corner, area.size, radius, fill);
        self.outline(area, radius, 1.2, rim);
    }

    pub(crate) fn outline(&mut self, area: Area, radius: f32, width: f32, colour: Color32) {
        let stroke = Stroke::new(width, colour);
        let shape = Shape::rect_stroke(rect(area), radius, stroke, StrokeKind::Inside);
        self.shapes.push(shape);
    }

    pub(crate) fn shadow(&mut self, area: Area, radius: f32) {
        let shadow = Shadow {
            offset: [0, 6],
            blur: 28,
            spread: 0,
            color: Color32::from_black_alpha(110),
        };
        self.shapes.push(shadow.as_shape(rect(area), radius).into());
    }

    /// Black rectangles with hard edges, so that neighbours leave no seam.
    pub(crate) fn blocks(&mut self, areas: impl Iterator<Item = Area>) {
        let mut mesh = egui::Mesh::default();
        areas.for_each(|area| mesh.add_colored_rect(rect(area), Color32::BLACK));
        self.shapes.push(Shape::mesh(mesh));
    }

    /// Paints over the pictures, without cutting their draw in two.
    pub(super) fn above_pictures(&mut self, paint: impl FnOnce(&mut Self)) {
        std::mem::swap(&mut self.shapes, &mut self.toppings);
        paint(self);
        std::mem::swap(&mut self.shapes, &mut self.toppings);
    }

    /// Pictures of one texture that follow each other cost one draw, and lie over all that came
    /// before the last of them.
    pub(crate) fn picture(&mut self, area: Area, picture: &Picture) {
        let earlier = (self.pictures).pop_if(|batch| batch.texture == picture.texture);
        let mut print = earlier.map(|batch| batch.print).unwrap_or_default();
        let (first, [low, high]) = (print.vertices.len() as u32, picture.uv);
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        print.vertices.extend(corners.map(|share| SheetVertex {
            position: area.at(share).extend(0.0),
            uv: low + (high - low) * share,
            colour: [255; 4],
        }));
        (print.indices).extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        self.pictures.push(Batch {
            over: self.shapes.len(),
            texture: picture.texture.clone(),
            print,
        });
    }

    pub(super) fn triangle(&mut self, corners: [Vec2; 3], fill: Color32, rim: Color32) {
        let (corners, rim) = (corners.map(point).into(), Stroke::new(1.0, rim));
        self.shapes.push(Shape::convex_polygon(corners, fill, rim));
    }

    pub(crate) fn disc(&mut self, centre: Vec2, radius: f32, fill: Color32) {
        self.shapes
            .push(Shape::circle_filled(point(centre), radius, fill));
    }

    pub(crate) fn ring(&mut self, centre: Vec2, radius: f32, width: f32, colour: Color32) {
        self.shapes.push(Shape::circle_stroke(
            point(centre),
            radius,
            Stroke::new(width, colour),
        ));
    }

    pub(crate) fn line(&mut self, ends: [Vec2; 2], width: f32, colour: Color32) {
        self.shapes.push(Shape::line_segment(
            ends.map(point),
            Stroke::new(width, colour),
        ));
    }

    /// A row of hearts, each `size` wide. A lost one is smaller as well as grey.
    pub(super) fn hearts(&mut self, centre: Vec2, size: f32, lives: Lives) {
        for index in 0..lives.most {
            let across = (f32::from(index) - f32::from(lives.most - 1) / 2.0) * size * 1.25;
            let (half, fill) = match index < lives.left {
                true => (size * 0.5, HEART),
                false => (size * 0.32, Color32::from_rgb(0x6a, 0x62, 0x86)),
            };
            let at =
                |x: f32, y: f32| centre + Vec2::new(across, 0.0) + Vec2::new(x, y - 0.05) * half;
            let corners = [at(0.0, -0.5), at(0.86, 0.1), at(0.0, 1.0), at(-0.86, 0.1)].map(point);
            self.shapes
                .push(Shape::convex_polygon(corners.into(), fill, Stroke::NONE));
            self.disc(at(-0.47, -0.26), half * 0.53, fill);
            self.disc(at(0.47, -0.26), half * 0.53, fill);
        }
    }
}
