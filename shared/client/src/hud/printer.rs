//! Turns what was drawn into a scene's sheets. What has not changed since the last frame keeps its
//! triangles, so that neither the CPU nor the GPU does the work again.

use super::canvas::{Canvas, point};
use super::lettering::{Lettering, Scripts};
use egui::epaint::{ClippedShape, ImageData, Primitive};
use egui::{FontData, FontDefinitions, FontFamily, Rect, Shape};
use glam::{Affine3A, Vec2, Vec3};
use parlor_scene::{Anchor, Handle, Print, Scene, Sheet, SheetVertex, Texture};
use std::sync::Arc;

/// Shapes that are printed together, so that a ticking clock does not redo all of the HUD.
const SHAPES_A_PART: usize = 24;

/// Owns egui, and the scene's copy of its letters.
pub(crate) struct Printer {
    pub(super) high_contrast: bool,
    context: egui::Context,
    scripts: Scripts,
    atlas: Option<Handle<Texture>>,
    scale: f32,
    /// What the last frame printed, and what this one has.
    printed: [Vec<(Vec<Shape>, Arc<Print>)>; 2],
    /// The same for pictures.
    framed: [Vec<Arc<Print>>; 2],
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
            high_contrast: false,
            context,
            scripts: Scripts::default(),
            atlas: None,
            scale: 1.0,
            printed: Default::default(),
            framed: Default::default(),
        }
    }

    pub(super) fn set_lettering(&mut self, lettering: Lettering) {
        self.scripts = Scripts::install(&self.context, lettering);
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

    pub(crate) fn canvas(&self) -> Canvas {
        Canvas {
            high_contrast: self.high_contrast,
            context: self.context.clone(),
            scripts: self.scripts.clone(),
            shapes: Vec::new(),
            pictures: Vec::new(),
            toppings: Vec::new(),
        }
    }

    /// Ends layout, and copies new letters to the scene. Says whether the old ones have moved, so
    /// that all must be laid out again.
    pub(super) fn end(&mut self, scene: &mut Scene) -> bool {
        let mut moved = false;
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
                moved = true;
                texture.width = image.width();
                texture
                    .texels
                    .resize(image.pixels().len(), [255, 255, 255, 0]);
                [0, 0]
            });
            for (row, pixels) in image.pixels().chunks(image.width().max(1)).enumerate() {
                let texels = &mut texture.texels[(top + row) * texture.width + left..];
                texels
                    .iter_mut()
                    .zip(pixels)
                    .for_each(|(texel, pixel)| *texel = straight(*pixel));
            }
        }
        changes.clear();
        let latest = std::mem::take(&mut self.printed[1]);
        self.printed[0] = if moved { Vec::new() } else { latest };
        self.framed[0] = std::mem::take(&mut self.framed[1]);
        moved
    }

    pub(super) fn print(&self, shapes: Vec<Shape>) -> Arc<Print> {
        let clipped = |shape: Shape| ClippedShape::new(Rect::EVERYTHING, shape);
        let primitives =
            (self.context).tessellate(shapes.into_iter().map(clipped).collect(), self.scale);
        let Some(Primitive::Mesh(mesh)) =
            primitives.into_iter().next().map(|first| first.primitive)
        else {
            return Arc::default();
        };
        let vertices = mesh.vertices.iter().map(|vertex| SheetVertex {
            position: Vec3::new(vertex.pos.x, vertex.pos.y, 0.0),
            uv: Vec2::new(vertex.uv.x, vertex.uv.y),
            colour: vertex.color.to_array(),
        });
        Arc::new(Print {
            vertices: vertices.collect(),
            indices: mesh.indices,
        })
    }

    /// Adds the sheets of a drawing.
    pub(super) fn publish(
        &mut self,
        mut canvas: Canvas,
        anchor: Anchor,
        placement: Affine3A,
        sheets: &mut Vec<Sheet>,
    ) {
        let (mut done, over) = (0, canvas.pictures.last().map_or(0, |batch| batch.over));
        canvas.shapes.splice(over..over, canvas.toppings);
        let batches = canvas.pictures.into_iter().map(Some).chain([None]);
        for batch in batches {
            let end = batch.as_ref().map_or(canvas.shapes.len(), |it| it.over);
            for print in self.print_in_parts(&canvas.shapes[done..end]) {
                sheets.extend(self.sheet(print, anchor, placement));
            }
            done = end;
            sheets.extend(batch.map(|batch| Sheet {
                anchor,
                placement,
                texture: batch.texture,
                print: self.frame(batch.print),
            }));
        }
    }

    fn frame(&mut self, print: Print) -> Arc<Print> {
        let kept = (self.framed[0].iter()).find(|old| old.vertices == print.vertices);
        let print = kept.cloned().unwrap_or_else(|| Arc::new(print));
        self.framed[1].push(Arc::clone(&print));
        print
    }

    fn print_in_parts(&mut self, shapes: &[Shape]) -> Vec<Arc<Print>> {
        let print = |shapes: &[Shape]| {
            let is_same = |(old, _): &(Vec<Shape>, _)| {
                old.len() == shapes.len() && old.iter().zip(shapes).all(is_alike)
            };
            let printed = match self.printed[0].iter().position(is_same) {
                Some(index) => self.printed[0].swap_remove(index),
                None => (shapes.to_vec(), self.print(shapes.to_vec())),
            };
            let print = Arc::clone(&printed.1);
            self.printed[1].push(printed);
            print
        };
        shapes.chunks(SHAPES_A_PART).map(print).collect()
    }

    pub(super) fn sheet(
        &self,
        print: Arc<Print>,
        anchor: Anchor,
        placement: Affine3A,
    ) -> Option<Sheet> {
        Some(Sheet {
            anchor,
            placement,
            texture: self.atlas.clone()?,
            print,
        })
    }
}

/// A letter is white, also where it covers nothing, and an emoji has its own colours.
fn straight(pixel: egui::Color32) -> [u8; 4] {
    match pixel.to_array() {
        [red, green, blue, alpha] if [red, green, blue] == [alpha; 3] => [255, 255, 255, alpha],
        _ => pixel.to_srgba_unmultiplied(),
    }
}

/// egui hands out the same layout for the same text, which spares comparing it letter by letter.
fn is_alike(shapes: (&Shape, &Shape)) -> bool {
    match shapes {
        (Shape::Text(a), Shape::Text(b)) => {
            Arc::ptr_eq(&a.galley, &b.galley)
                && (a.pos, a.fallback_color) == (b.pos, b.fallback_color)
        }
        (a, b) => a == b,
    }
}
