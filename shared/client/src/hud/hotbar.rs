//! A kit's hotbar and map, on a screen or on a wrist.

use super::canvas::{CARD, Canvas, GOLD, MUTED, PAPER, ink};
use super::{Area, Icon};
use crate::kit::Pocket;
use egui::Color32;
use glam::Vec2;
use parlor_scene::{Chart, Kit, Wish};

/// Fills `area` with pockets, in rows of `columns`.
pub(super) fn grid(pockets: Vec<Pocket>, area: Area, columns: usize) -> Vec<(Pocket, Area)> {
    let side = area.size.x / columns as f32;
    let place = |(index, pocket): (usize, Pocket)| {
        let cell = Vec2::new((index % columns) as f32, (index / columns) as f32);
        (pocket, Area::new(area.corner + cell * side, [side; 2]))
    };
    pockets.into_iter().enumerate().map(place).collect()
}

/// The one that is held has a thick rim as well as another colour.
pub(super) fn paint_pockets(canvas: &mut Canvas, kit: &Kit, pockets: &[(Pocket, Area)]) {
    for &(pocket, area) in pockets {
        let side = area.size.x;
        let (frame, radius) = (area.grown(-side * 0.04), side * 0.16);
        canvas.card(frame.corner, frame.size, radius, CARD);
        let is_on = match pocket {
            Pocket::Wish(Wish::Hold(slot)) => slot == kit.held,
            Pocket::Wish(Wish::Fly) => kit.flying,
            _ => false,
        };
        if is_on {
            canvas.card(frame.corner, frame.size, radius, GOLD.gamma_multiply(0.25));
            canvas.outline(area, radius * 1.2, side * 0.07, GOLD);
        }
        match pocket {
            Pocket::Wish(Wish::Hold(slot)) => {
                canvas.picture(area.grown(-side * 0.14), &kit.slots[slot].picture);
            }
            Pocket::Wish(wish) => {
                let word = if wish == Wish::Fly { "Fly" } else { "Undo" };
                let word = canvas.fitted(word, side * 0.34, frame.size);
                canvas.write(&word, area.middle(), Vec2::splat(0.5), PAPER);
            }
            Pocket::Picker => canvas.icon(Icon::Lens, area.middle(), side * 0.22, MUTED),
        }
    }
}

pub(super) fn paint_chart(canvas: &mut Canvas, chart: &Chart, area: Area) {
    let rim = area.size.x * 0.03;
    canvas.card(area.corner, area.size, rim * 2.0, CARD);
    let ground = area.grown(-rim);
    canvas.picture(ground, &chart.picture);
    for mark in &chart.marks {
        // Someone beyond the map is shown at its edge.
        let at = mark.at / (mark.at.abs().max_element() / 0.92).max(1.0);
        let at = ground.middle() + at * ground.size / 2.0;
        let (ahead, aside) = (mark.facing * rim, mark.facing.perp() * rim);
        let corners = [ahead * 1.9, aside * 1.2 - ahead, -aside * 1.2 - ahead];
        let corners = corners.map(|corner| at + corner);
        canvas.triangle(corners, ink(mark.colour), Color32::BLACK);
    }
}
