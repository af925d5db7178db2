//! A game's paper card: a table in ink, over a screen or in a wearer's hand.

use super::Area;
use super::Printer;
use super::canvas::{Canvas, ink};
use egui::Color32;
use glam::{Affine3A, Vec2, Vec3};
use parlor_scene::{Anchor, Paper, Scene};

const SHEET: Color32 = Color32::from_rgb(0xfb, 0xf3, 0xdf);
const BAND: Color32 = Color32::from_rgb(0xe9, 0xdd, 0xbf);
const OWN: Color32 = Color32::from_rgb(0xff, 0xe7, 0x9a);
const INK: Color32 = Color32::from_rgb(0x1f, 0x2a, 0x4a);
/// In heights of its text.
const NAME_WIDTH: f32 = 6.0;
const CELL: Vec2 = Vec2::new(1.9, 1.55);
const HEADING: f32 = 2.2;
const RIM: f32 = 0.6;
/// The height of a held card's text, in points and in metres.
const HELD_TEXT: (f32, f32) = (20.0, 0.0115);

/// Its size, in heights of its text.
pub(super) fn measure(paper: &Paper) -> Vec2 {
    let columns = paper.rows.iter().map(|row| row.cells.len()).max();
    let cells = Vec2::new(columns.unwrap_or(0) as f32, paper.rows.len() as f32);
    cells * CELL + Vec2::new(NAME_WIDTH + RIM * 2.0, HEADING + RIM)
}

/// `top` is the middle of its upper edge, and `unit` the height of its text.
pub(super) fn paint(canvas: &mut Canvas, paper: &Paper, top: Vec2, unit: f32) {
    let size = measure(paper) * unit;
    let sheet = Area::new(top - Vec2::X * size.x / 2.0, size);
    canvas.plate(sheet, unit * 0.4, SHEET, INK);
    let title = canvas.fitted(
        &paper.title,
        unit * 1.2,
        Vec2::new(size.x - unit, unit * 1.6),
    );
    canvas.write(
        &title,
        top + Vec2::Y * unit * HEADING / 2.0,
        Vec2::splat(0.5),
        INK,
    );
    for (index, row) in paper.rows.iter().enumerate() {
        let corner = sheet.corner + Vec2::new(RIM, HEADING + index as f32 * CELL.y) * unit;
        let at = |units: f32| corner + Vec2::new(units, CELL.y / 2.0) * unit;
        let band = Vec2::new(size.x - RIM * 2.0 * unit, CELL.y * unit);
        match row.colour {
            None => canvas.card(corner, band, 0.0, BAND),
            Some(colour) => {
                canvas.card(corner, band, 0.0, if row.own { OWN } else { SHEET });
                canvas.disc(at(0.5), unit * 0.32, ink(colour));
            }
        }
        let name = canvas.fitted(&row.name, unit, Vec2::new(NAME_WIDTH - 1.2, CELL.y) * unit);
        canvas.write(&name, at(1.1), Vec2::Y * 0.5, INK);
        for (column, cell) in row.cells.iter().enumerate() {
            let left = NAME_WIDTH + column as f32 * CELL.x;
            let frame = Area::new(corner + Vec2::X * left * unit, CELL * unit);
            canvas.outline(frame, 0.0, 0.6, INK.gamma_multiply(0.3));
            if cell.ringed {
                canvas.ring(frame.middle(), unit * 0.64, unit * 0.09, Color32::DARK_RED);
            }
            let text = canvas.fitted(&cell.text, unit, CELL * unit);
            canvas.write(&text, frame.middle(), Vec2::splat(0.5), INK);
        }
    }
}

/// The drawing of a card that is held, with the way from its points to the scene.
pub(super) fn held(
    printer: &Printer,
    text_size: f32,
    scene: &Scene,
) -> Option<(Canvas, Anchor, Affine3A)> {
    let paper = scene.hud.paper.as_ref()?;
    let ((place, rotation), mut canvas) = (paper.held?, printer.canvas());
    let (unit, metres) = (HELD_TEXT.0, HELD_TEXT.1 / HELD_TEXT.0 * text_size);
    paint(
        &mut canvas,
        paper,
        Vec2::NEG_Y * measure(paper).y * unit,
        unit,
    );
    let (scale, position) = (
        Vec3::new(metres, -metres, 1.0),
        place.seen_from(scene.origin)?,
    );
    let placing = Affine3A::from_scale_rotation_translation(scale, rotation, position);
    Some((canvas, Anchor::World, placing))
}
