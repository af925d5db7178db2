//! Names that float in the world, facing the viewer at a size that can be read.

use super::canvas::{CARD, Canvas, PAPER, Printer, ink};
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_scene::{Anchor, Camera, Scene};
use parlor_space::yaw_of;

const TEXT: f32 = 16.0;
/// Radians for each point of a distant label, and metres for each point of a near one.
const ANGLE_PER_POINT: f32 = 0.0016;
const NEAR_SIZE: f32 = 0.006;
/// Radians for each point of one that is within arm's reach.
const WIDEST_PER_POINT: f32 = 0.0024;

/// Each label's drawing, with the way from its points to the scene. The furthest is first.
pub(super) fn lay_out(
    printer: &Printer,
    camera: &Camera,
    screen: Vec2,
    text_size: f32,
    scene: &Scene,
) -> Vec<(Canvas, Anchor, Affine3A)> {
    let placed = scene
        .labels
        .iter()
        .filter_map(|label| Some((label.place.seen_from(camera.place)?, label)));
    let mut labels: Vec<_> = placed.collect();
    labels.sort_by(|a, b| b.0.length().total_cmp(&a.0.length()));
    // A model on a table is as near as a hand, and its labels must be as small as it is. A camera
    // that follows is closer than one that frames a level, and has room for larger ones.
    let (least, flat) = match scene.camera.disc() {
        Some(_) => (0.0, 0.85),
        None => (NEAR_SIZE, 0.7),
    };
    let tags = labels.into_iter().map(|(way, label)| {
        let mut canvas = printer.canvas();
        let name = canvas.text(&label.text, (TEXT * text_size).round(), f32::INFINITY);
        let below = if label.lives.is_some() { 13.0 } else { 0.0 };
        let size = (name.size + Vec2::new(14.0, 4.0 + below)).max(Vec2::X * 50.0);
        canvas.card(Vec2::new(-size.x / 2.0, -size.y), size, 8.0, CARD);
        canvas.write(
            &name,
            Vec2::new(0.0, 2.0 - size.y),
            Vec2::new(0.5, 0.0),
            match printer.high_contrast {
                true => PAPER,
                false => ink(label.colour),
            },
        );
        if let Some(lives) = label.lives {
            canvas.hearts(Vec2::new(0.0, -9.0), 10.0, lives);
        }
        let (anchor, rotation, metres) = match camera.is_orthographic() {
            true => (
                Anchor::Panel,
                camera.rotation,
                2.0 * flat / camera.projection.y_axis.y / screen.y,
            ),
            false => (
                Anchor::World,
                Quat::from_rotation_y(yaw_of(way)),
                (way.length() * ANGLE_PER_POINT).max(least.min(way.length() * WIDEST_PER_POINT)),
            ),
        };
        let (scale, position) = (
            Vec3::new(metres, -metres, 1.0),
            label.place.minus(scene.origin),
        );
        (
            canvas,
            anchor,
            Affine3A::from_scale_rotation_translation(scale, rotation, position),
        )
    });
    tags.collect()
}
