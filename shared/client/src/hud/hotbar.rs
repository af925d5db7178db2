//! A kit's hotbar and map, on a screen or on a wrist.

use super::canvas::{CARD, Canvas, GOLD, MUTED, PAPER, ink};
use super::{Area, Icon};
use crate::kit::Pocket;
use egui::Color32;
use glam::Vec2;
use parlor_scene::{Chart, Kit, Picture, Ware, Wish};

/// Fills `area` with pockets, in rows of `columns`.
pub(super) fn grid(pockets: Vec<Pocket>, area: Area, columns: usize) -> Vec<(Pocket, Area)> {
    let side = area.size.x / columns as f32;
    let place = |(index, pocket): (usize, Pocket)| {
        let cell = Vec2::new((index % columns) as f32, (index / columns) as f32);
        (pocket, Area::new(area.corner + cell * side, [side; 2]))
    };
    pockets.into_iter().enumerate().map(place).collect()
}

/// Nothing for one, or for what is not counted.
pub(crate) fn count_words(ware: &Ware) -> String {
    if ware.count > 1 {
        ware.count.to_string()
    } else {
        String::new()
    }
}

impl Canvas {
    /// A picture with words in its corner, over a bar of what is left of it.
    pub(crate) fn ware(&mut self, area: Area, picture: &Picture, words: &str, left: Option<f32>) {
        let side = area.size.x;
        self.picture(area, picture);
        self.above_pictures(|canvas| {
            if let Some(left) = left {
                let (corner, bar) = (area.at(Vec2::new(0.0, 0.92)), Vec2::new(side, side * 0.1));
                let fill = Color32::from_rgb(
                    (255.0 * (2.0 - 2.0 * left).min(1.0)) as u8,
                    (220.0 * (2.0 * left).min(1.0)) as u8,
                    60,
                );
                canvas.card(corner, bar, 0.0, Color32::BLACK);
                canvas.card(corner, bar.with_x(side * left), 0.0, fill);
            }
            if !words.is_empty() {
                let text = canvas.fitted(words, side * 0.42, area.size);
                let end = area.end() + side * 0.1;
                canvas.card(
                    end - text.size - Vec2::X * 2.0,
                    text.size + Vec2::X * 3.0,
                    side * 0.12,
                    CARD,
                );
                canvas.write(&text, end, Vec2::ONE, PAPER);
            }
        });
    }

    /// Dims what is there, pictures too.
    pub(crate) fn veil(&mut self, area: Area, radius: f32, fill: Color32) {
        self.above_pictures(|canvas| canvas.card(area.corner, area.size, radius, fill));
    }
}

/// Paints upwards from the foot of a strip that is as wide as the hotbar, and returns how far it got.
pub(super) fn paint_meters(canvas: &mut Canvas, kit: &Kit, foot: Area) -> f32 {
    let (side, mut top) = (foot.size.x / 21.5, foot.corner.y);
    for row in kit
        .meters
        .chunks(2)
        .filter(|row| row.iter().any(|meter| !meter.name.is_empty()))
    {
        top -= side * 1.45;
        for (meter, across) in row
            .iter()
            .zip([0.25, 11.25])
            .filter(|(meter, _)| !meter.name.is_empty())
        {
            let corner = Vec2::new(foot.corner.x + across * side, top + side * 0.15);
            canvas.card(
                corner - side * 0.15,
                Vec2::new(10.3, 1.3) * side,
                side * 0.4,
                CARD,
            );
            for half in 0..20_u8 {
                let mut picture = meter.pictures[usize::from(half >= meter.left)].clone();
                picture.uv[usize::from(1 - half % 2)].x = (picture.uv[0].x + picture.uv[1].x) / 2.0;
                let at = corner + Vec2::X * f32::from(half) * side / 2.0;
                canvas.picture(Area::new(at, [side / 2.0, side]), &picture);
            }
        }
    }
    top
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
                let ware = &kit.slots[slot];
                canvas.ware(
                    area.grown(-side * 0.14),
                    &ware.picture,
                    &count_words(ware),
                    ware.left,
                );
            }
            Pocket::Wish(wish) => {
                let word = match (wish, &kit.pack) {
                    (Wish::Fly, _) => "Fly",
                    (_, Some(_)) => "Drop",
                    _ => "Undo",
                };
                let word = canvas.fitted(word, side * 0.34, frame.size);
                canvas.write(&word, area.middle(), Vec2::splat(0.5), PAPER);
            }
            Pocket::Picker if kit.pack.is_some() => {
                let word = canvas.fitted("Pack", side * 0.34, frame.size);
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
