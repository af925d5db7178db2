//! Names that float in the world, facing the viewer at a size that can be read.

use super::Printer;
use super::canvas::{CARD, Canvas, PAPER, ink};
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_scene::{Anchor, Camera, Label, Print, Scene};
use parlor_space::yaw_of;
use std::sync::Arc;

const TEXT: f32 = 16.0;
/// Radians for each point of a distant label, and metres for each point of a near one.
const ANGLE_PER_POINT: f32 = 0.0016;
const NEAR_SIZE: f32 = 0.006;
/// Radians for each point of one that is within arm's reach.
const WIDEST_PER_POINT: f32 = 0.0024;

/// A label's drawing, which is kept for as long as it says the same.
struct Tag {
    label: Label,
    canvas: Option<Canvas>,
    print: Arc<Print>,
}

#[derive(Default)]
pub(super) struct Labels {
    /// The text's height and contrast.
    style: (f32, bool),
    /// In the scene's order.
    tags: Vec<Tag>,
}

impl Labels {
    pub(super) fn lay_out(&mut self, printer: &Printer, text_size: f32, scene: &Scene) {
        let style = ((TEXT * text_size).round(), printer.high_contrast);
        if std::mem::replace(&mut self.style, style) != style {
            self.tags.clear();
        }
        for (index, label) in scene.labels.iter().enumerate() {
            let says_the_same = |Tag { label: old, .. }: &Tag| {
                (old.colour, old.lives, &old.text) == (label.colour, label.lives, &label.text)
            };
            let found = self.tags[index..].iter().position(says_the_same);
            let found = found.map(|later| index + later).unwrap_or_else(|| {
                self.tags.push(Tag {
                    label: label.clone(),
                    canvas: Some(paint(printer, label, style.0)),
                    print: Arc::default(),
                });
                self.tags.len() - 1
            });
            self.tags.swap(index, found);
        }
        self.tags.truncate(scene.labels.len());
    }

    /// Adds a sheet for each, with the furthest first.
    pub(super) fn place(
        &mut self,
        printer: &Printer,
        camera: &Camera,
        screen: Vec2,
        scene: &mut Scene,
    ) {
        // A model on a table is as near as a hand, and its labels must be as small as it is. A camera
        // that follows is closer than one that frames a level, and has room for larger ones.
        let (least, flat) = match scene.camera.disc() {
            Some(_) => (0.0, 0.85),
            None => (NEAR_SIZE, 0.7),
        };
        let sheet = |(tag, label): (&mut Tag, &Label)| {
            if let Some(canvas) = tag.canvas.take() {
                tag.print = printer.print(canvas.shapes);
            }
            let way = label.place.seen_from(camera.place)?;
            let distance = way.length();
            let (anchor, rotation, metres) = match camera.is_orthographic() {
                true => (
                    Anchor::Panel,
                    camera.rotation,
                    2.0 * flat / camera.projection.y_axis.y / screen.y,
                ),
                false => (
                    Anchor::World,
                    Quat::from_rotation_y(yaw_of(way)),
                    (distance * ANGLE_PER_POINT).max(least.min(distance * WIDEST_PER_POINT)),
                ),
            };
            let (scale, position) = (
                Vec3::new(metres, -metres, 1.0),
                label.place.minus(scene.origin),
            );
            let placement = Affine3A::from_scale_rotation_translation(scale, rotation, position);
            Some((
                distance,
                printer.sheet(Arc::clone(&tag.print), anchor, placement)?,
            ))
        };
        let mut sheets: Vec<_> = self
            .tags
            .iter_mut()
            .zip(&scene.labels)
            .filter_map(sheet)
            .collect();
        sheets.sort_by_cached_key(|(distance, _)| std::cmp::Reverse(distance.to_bits()));
        (scene.sheets).extend(sheets.into_iter().map(|(_, sheet)| sheet));
    }
}

fn paint(printer: &Printer, label: &Label, height: f32) -> Canvas {
    let mut canvas = printer.canvas();
    let name = canvas.text(&label.text, height, f32::INFINITY);
    let below = if label.lives.is_some() { 13.0 } else { 0.0 };
    let size = (name.size + Vec2::new(14.0, 4.0 + below)).max(Vec2::X * 50.0);
    canvas.card(Vec2::new(-size.x / 2.0, -size.y), size, 8.0, CARD);
    let colour = if printer.high_contrast {
        PAPER
    } else {
        ink(label.colour)
    };
    canvas.write(
        &name,
        Vec2::new(0.0, 2.0 - size.y),
        Vec2::new(0.5, 0.0),
        colour,
    );
    if let Some(lives) = label.lives {
        canvas.hearts(Vec2::new(0.0, -9.0), 10.0, lives);
    }
    canvas
}
