//! Names that float in the world, facing the viewer at a size that can be read.

use super::canvas::{CARD, Canvas, GOOD, PAPER, ink};
use super::{Area, Icon, Printer};
use crate::presence::{Aside, Pictures, Presence};
use egui::Color32;
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_protocol::SeatId;
use parlor_scene::{Anchor, Camera, Handle, Label, Print, Scene, Texture};
use parlor_space::yaw_of;
use std::sync::Arc;

const TEXT: f32 = 16.0;
/// Radians for each point of a distant label, and metres for each point of a near one.
const ANGLE_PER_POINT: f32 = 0.0016;
const NEAR_SIZE: f32 = 0.006;
/// Radians for each point of one that is within arm's reach.
const WIDEST_PER_POINT: f32 = 0.0024;
/// Points in the height of a shared picture, and in the width of a bubble's text.
const PICTURE: f32 = 90.0;
const BUBBLE: f32 = 230.0;

/// A label's drawing, which is kept for as long as it says the same.
struct Tag {
    label: Label,
    /// Whether they speak, what they have written, and whether they have a picture.
    aside: (bool, Option<String>, bool),
    /// Points from its foot to the foot of that picture.
    height: f32,
    picture: Option<(Handle<Texture>, f32)>,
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
    pub(super) fn lay_out(
        &mut self,
        printer: &Printer,
        text_size: f32,
        presence: &Presence,
        scene: &Scene,
    ) {
        let style = ((TEXT * text_size).round(), printer.high_contrast);
        if std::mem::replace(&mut self.style, style) != style {
            self.tags.clear();
        }
        for (index, label) in scene.labels.iter().enumerate() {
            // A player can have several labels.
            let is_first = |seat: &u16| {
                scene.labels[..index]
                    .iter()
                    .all(|it| it.seat != Some(*seat))
            };
            let aside = label
                .seat
                .filter(is_first)
                .map(|seat| presence.aside(SeatId(seat)));
            let aside = aside.unwrap_or_default();
            let says_the_same = |Tag {
                                     label: old,
                                     aside: was,
                                     ..
                                 }: &Tag| {
                (old.colour, old.lives, &old.text) == (label.colour, label.lives, &label.text)
                    && (was.0, was.1.as_deref(), was.2)
                        == (aside.is_speaking, aside.bubble, aside.picture.is_some())
            };
            let found = self.tags[index..].iter().position(says_the_same);
            let found = found.map(|later| index + later).unwrap_or_else(|| {
                let (canvas, height) = paint(printer, label, &aside, style.0);
                self.tags.push(Tag {
                    label: label.clone(),
                    aside: (
                        aside.is_speaking,
                        aside.bubble.map(str::to_owned),
                        aside.picture.is_some(),
                    ),
                    height,
                    picture: None,
                    canvas: Some(canvas),
                    print: Arc::default(),
                });
                self.tags.len() - 1
            });
            self.tags.swap(index, found);
            self.tags[index].picture = aside.picture;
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
            // The depth that hides other things is, within a window, that of its far end.
            let hides = |window| {
                crate::frame::portal_of(window)
                    .crossing(camera.place, way)
                    .is_some()
            };
            if !camera.is_orthographic() && scene.windows.iter().any(hides) {
                return None;
            }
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
            let picture = tag.picture.clone().map(|(texture, aspect)| {
                let size = Vec2::new(aspect, 1.0) * PICTURE / (aspect / 2.0).max(1.0);
                let corner = Vec2::new(-size.x / 2.0, -tag.height - size.y);
                let within = Affine3A::from_scale_rotation_translation(
                    size.extend(1.0),
                    Quat::IDENTITY,
                    corner.extend(0.0),
                );
                Pictures::sheet(texture, anchor, placement * within)
            });
            Some((
                distance,
                [
                    printer.sheet(Arc::clone(&tag.print), anchor, placement),
                    picture,
                ],
            ))
        };
        let mut sheets: Vec<_> = self
            .tags
            .iter_mut()
            .zip(&scene.labels)
            .filter_map(sheet)
            .collect();
        sheets.sort_by_cached_key(|(distance, _)| std::cmp::Reverse(distance.to_bits()));
        (scene.sheets).extend(sheets.into_iter().flat_map(|(_, sheets)| sheets).flatten());
    }
}

/// Also gives the points from its foot to where a picture goes.
fn paint(printer: &Printer, label: &Label, aside: &Aside<'_>, height: f32) -> (Canvas, f32) {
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
    if aside.is_speaking {
        let (card, radius) = (
            Area::new(Vec2::new(-size.x / 2.0, -size.y), size),
            height * 0.66,
        );
        let mark = card.corner + Vec2::new(-radius - 3.0, size.y / 2.0);
        canvas.outline(card, 8.0, 1.6, GOOD);
        canvas.disc(mark, radius, GOOD);
        canvas.icon(Icon::Waves, mark, radius * 0.62, Color32::BLACK);
    }
    if let Some(words) = aside.bubble {
        let words = canvas.fitted(words, height, Vec2::new(BUBBLE, height * 6.0));
        let bubble = words.size + Vec2::new(18.0, 10.0);
        let tip =
            Vec2::NEG_Y * (size.y + 2.0 + f32::from(aside.picture.is_some()) * (PICTURE + 3.0));
        let corner = tip - Vec2::new(bubble.x / 2.0, bubble.y + 7.0);
        canvas.triangle([tip, tip - 8.0, tip + Vec2::new(8.0, -8.0)], PAPER, PAPER);
        canvas.card(corner, bubble, 11.0, PAPER);
        canvas.write(
            &words,
            corner + bubble / 2.0,
            Vec2::splat(0.5),
            Color32::from_rgb(0x1f, 0x1a, 0x36),
        );
    }
    (canvas, size.y + 3.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Mat4;
    use parlor_scene::{Colour, Window};
    use parlor_space::{Passage, Place};

    #[test]
    fn a_name_is_hidden_behind_a_window_and_not_before_or_beside_it() {
        let camera = Camera {
            place: Place::at(Vec3::Z * 4.0),
            rotation: Quat::IDENTITY,
            projection: Mat4::ZERO,
            carried_from: None,
        };
        for (at, sheets) in [
            (Vec3::NEG_Z, 0),
            (Vec3::Z, 1),
            (Vec3::new(2.0, 0.0, -1.0), 1),
        ] {
            let (mut scene, mut printer) = (Scene::default(), Printer::new());
            let (from, to, turn) = (Place::ORIGIN, Place::at(Vec3::X * 20.0), Quat::IDENTITY);
            scene.windows.push(Window {
                passage: Passage { from, to, turn },
                rotation: turn,
                half_size: Vec2::ONE,
                colour: Colour::WHITE,
            });
            scene.labels.push(Label {
                seat: None,
                place: Place::at(at),
                text: "Ada".to_owned(),
                colour: Colour::WHITE,
                lives: None,
            });
            let (mut labels, screen) = (Labels::default(), Vec2::splat(400.0));
            printer.begin(screen, 1.0);
            labels.lay_out(&printer, 1.0, &Presence::default(), &scene);
            printer.end(&mut scene);
            labels.place(&printer, &camera, screen, &mut scene);
            assert_eq!(scene.sheets.len(), sheets, "{at}");
        }
    }
}
