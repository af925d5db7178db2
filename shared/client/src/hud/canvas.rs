//! Drawing with egui, and turning what was drawn into a scene's sheets.

use egui::epaint::{ClippedShape, ImageData, Primitive};
use egui::{
    Color32, FontData, FontDefinitions, FontFamily, FontId, Galley, Rect, Shape, Stroke, pos2,
};
use glam::{Vec2, Vec3};
use parlor_scene::{Anchor, Colour, Handle, Lives, Scene, Sheet, SheetVertex, Texture};
use std::sync::Arc;

pub(super) const PAPER: Color32 = Color32::from_rgb(0xff, 0xf6, 0xea);
pub(super) const MUTED: Color32 = Color32::from_rgb(0xcf, 0xc6, 0xe4);
/// Dark enough that text on it has a contrast of 7 to 1 over the brightest wall.
pub(super) const CARD: Color32 = Color32::from_rgba_premultiplied(22, 18, 38, 205);
const HEART: Color32 = Color32::from_rgb(0xff, 0x4d, 0x6d);

pub(super) fn ink(colour: Colour) -> Color32 {
    let [red, green, blue] = colour.to_srgb();
    Color32::from_rgb(red, green, blue)
}

fn point(at: Vec2) -> egui::Pos2 {
    pos2(at.x, at.y)
}

/// Text that has been laid out.
pub(super) struct Text {
    galley: Arc<Galley>,
    weight: f32,
    pub(super) size: Vec2,
}

/// Shapes in points, with y down.
pub(super) struct Canvas {
    context: egui::Context,
    shapes: Vec<Shape>,
}

impl Canvas {
    /// Lays text out, in lines no wider than `width`.
    pub(super) fn text(&self, text: &str, height: f32, width: f32) -> Text {
        let font = FontId::proportional(height);
        let galley = self
            .context
            .fonts_mut(|fonts| fonts.layout(text.to_owned(), font, Color32::PLACEHOLDER, width));
        let size = Vec2::new(galley.size().x, galley.size().y);
        Text {
            galley,
            weight: height * 0.022,
            size,
        }
    }

    /// Writes text so that the point `pivot` of it, from 0 to 1, is at `at`.
    pub(super) fn write(&mut self, text: &Text, at: Vec2, pivot: Vec2, colour: Color32) {
        let corner = at - text.size * pivot;
        // The font is a light one. Printing it over itself gives it the weight that a HUD needs.
        for shift in [Vec2::NEG_X, Vec2::X, Vec2::Y] {
            let shifted = point(corner + shift * text.weight);
            self.shapes
                .push(Shape::galley(shifted, Arc::clone(&text.galley), colour));
        }
    }

    pub(super) fn card(&mut self, corner: Vec2, size: Vec2, radius: f32, fill: Color32) {
        let area = Rect::from_two_pos(point(corner), point(corner + size));
        self.shapes.push(Shape::rect_filled(area, radius, fill));
    }

    pub(super) fn disc(&mut self, centre: Vec2, radius: f32, fill: Color32) {
        self.shapes
            .push(Shape::circle_filled(point(centre), radius, fill));
    }

    pub(super) fn ring(&mut self, centre: Vec2, radius: f32, width: f32, colour: Color32) {
        self.shapes.push(Shape::circle_stroke(
            point(centre),
            radius,
            Stroke::new(width, colour),
        ));
    }

    pub(super) fn line(&mut self, ends: [Vec2; 2], width: f32, colour: Color32) {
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

/// Owns egui, and the scene's copy of its letters.
pub(super) struct Printer {
    context: egui::Context,
    atlas: Option<Handle<Texture>>,
    scale: f32,
}

impl Printer {
    pub(super) fn new() -> Self {
        let mut fonts = FontDefinitions::empty();
        let face = FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT);
        fonts.font_data.insert("text".to_owned(), face.into());
        for family in [FontFamily::Proportional, FontFamily::Monospace] {
            fonts.families.insert(family, vec!["text".to_owned()]);
        }
        let context = egui::Context::default();
        context.set_fonts(fonts);
        context.tessellation_options_mut(|options| {
            options.round_text_to_pixels = false;
            options.coarse_tessellation_culling = false;
        });
        Self {
            context,
            atlas: None,
            scale: 1.0,
        }
    }

    pub(super) fn begin(&mut self, size: Vec2, scale: f32) {
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_two_pos(egui::Pos2::ZERO, point(size))),
            max_texture_side: Some(2048),
            ..Default::default()
        };
        self.scale = scale.clamp(0.25, 4.0);
        input
            .viewports
            .entry(input.viewport_id)
            .or_default()
            .native_pixels_per_point = Some(self.scale);
        self.context.begin_pass(input);
    }

    pub(super) fn canvas(&self) -> Canvas {
        Canvas {
            context: self.context.clone(),
            shapes: Vec::new(),
        }
    }

    /// Ends layout, and copies new letters to the scene.
    pub(super) fn end(&mut self, scene: &mut Scene) {
        let mut changes = self.context.end_pass().textures_delta;
        let atlas = self
            .atlas
            .get_or_insert_with(|| scene.textures.insert(Texture::default()));
        for change in changes
            .set
            .get(&egui::TextureId::default())
            .into_iter()
            .flatten()
        {
            let (ImageData::Color(image), texture) = (&change.image, scene.textures.edit(atlas));
            let [left, top] = change.pos.unwrap_or_else(|| {
                texture.width = image.width();
                texture.texels.resize(image.pixels().len(), [0; 4]);
                [0, 0]
            });
            for (row, pixels) in image.pixels().chunks(image.width().max(1)).enumerate() {
                let texels = &mut texture.texels[(top + row) * texture.width + left..];
                texels
                    .iter_mut()
                    .zip(pixels)
                    .for_each(|(texel, pixel)| *texel = pixel.to_array());
            }
        }
        changes.clear();
    }

    /// Makes a sheet of a canvas, with each point where `place` puts it.
    pub(super) fn print(
        &self,
        canvas: Canvas,
        anchor: Anchor,
        place: impl Fn(Vec2) -> Vec3,
    ) -> Option<Sheet> {
        let clipped = |shape: Shape| ClippedShape::new(Rect::EVERYTHING, shape);
        let primitives = self
            .context
            .tessellate(canvas.shapes.into_iter().map(clipped).collect(), self.scale);
        let Primitive::Mesh(mesh) = primitives.into_iter().next()?.primitive else {
            return None;
        };
        let vertices = mesh.vertices.iter().map(|vertex| SheetVertex {
            position: place(Vec2::new(vertex.pos.x, vertex.pos.y)),
            uv: Vec2::new(vertex.uv.x, vertex.uv.y),
            colour: vertex.color.to_array(),
        });
        Some(Sheet {
            anchor,
            texture: self.atlas.clone()?,
            vertices: vertices.collect(),
            indices: mesh.indices,
        })
    }
}
