//! The HUD in a headset: a small panel that is worn like a watch, with the button for the menu.

use super::canvas::{CARD, Canvas, GOLD, MUTED, PAPER, ink};
use super::layout::link_words;
use super::{Area, Icon, Showing, hotbar};
use crate::kit::Pocket;
use egui::Color32;
use glam::Vec2;
use parlor_scene::{Hud, Kit, Wish};

/// The panel grows upwards from the origin, so that its button never moves.
pub(crate) const WRIST_BUTTON: Area = Area {
    corner: Vec2::new(-WIDTH / 2.0, -60.0),
    size: Vec2::new(WIDTH, 60.0),
};
const WIDTH: f32 = 300.0;
const TEXT: f32 = 20.0;
const ROW: f32 = 29.0;
const PADDING: f32 = 12.0;
/// Pockets in a row. Each is then 24 mm wide, which a fingertip can hit.
const POCKETS: usize = 6;
const CHART: f32 = 170.0;
const MOST_SCORES: usize = 4;
const MOST_NEWS: usize = 2;

/// A line's text, the colour of its dot, its right-hand text, and whether it is the player's own.
type Line = (String, Option<Color32>, String, bool);

fn lines(showing: &Showing<'_>, hud: &Hud) -> Vec<Line> {
    let own_is_below = hud.scores.iter().skip(MOST_SCORES).any(|score| score.own);
    let scores = (hud.scores.iter().enumerate())
        .filter(|(rank, score)| score.own || rank + usize::from(own_is_below) < MOST_SCORES)
        .map(|(_, score)| {
            let right = format!("{}  {}", score.note, score.points);
            (
                score.name.clone(),
                Some(ink(score.colour)),
                right,
                score.own,
            )
        });
    let news = &hud.feed[hud.feed.len().saturating_sub(MOST_NEWS)..];
    let small = news.iter().map(|line| line.text.clone());
    let held = hud.kit.iter().filter_map(|kit| kit.slots.get(kit.held));
    let small = small.chain([link_words(showing).0]);
    let small = small.chain(
        held.map(|ware| ware.name.clone())
            .filter(|name| !name.is_empty()),
    );
    let small = small.map(|text| (text, None, String::new(), false));
    scores.chain(small).collect()
}

/// A kit's hotbar, just above the button.
pub(crate) fn wrist_pockets(kit: &Kit) -> Vec<(Pocket, Area)> {
    let pockets = Pocket::all(
        kit,
        &[Wish::Undo, Wish::Fly][..1 + usize::from(kit.pack.is_none())],
    );
    let height = pockets.len().div_ceil(POCKETS) as f32 * WIDTH / POCKETS as f32;
    let corner = WRIST_BUTTON.corner - Vec2::Y * height;
    hotbar::grid(pockets, Area::new(corner, [WIDTH, height]), POCKETS)
}

pub(crate) fn paint_wrist(canvas: &mut Canvas, showing: &Showing<'_>, hud: &Hud, pointed: bool) {
    let pockets = hud.kit.as_ref().map(wrist_pockets).unwrap_or_default();
    let mut top = pockets
        .first()
        .map_or(WRIST_BUTTON, |(_, area)| *area)
        .corner
        .y;
    if let Some(kit) = &hud.kit {
        hotbar::paint_pockets(canvas, kit, &pockets);
        top = hotbar::paint_meters(
            canvas,
            kit,
            Area::new(Vec2::new(-WIDTH / 2.0, top), [WIDTH, 0.0]),
        );
    }
    // A game on a table has its HUD behind the table.
    if !showing.pointing {
        top = paint_news(canvas, showing, hud, top);
    }
    if let Some(chart) = &hud.chart {
        let corner = Vec2::new(-CHART / 2.0, top - CHART - 4.0);
        hotbar::paint_chart(canvas, chart, Area::new(corner, [CHART; 2]));
    }
    let (fill, pen) = match pointed {
        true => (GOLD, Color32::BLACK),
        false => (CARD, PAPER),
    };
    let button = WRIST_BUTTON.grown(-3.0);
    canvas.card(button.corner, button.size, 18.0, fill);
    canvas.outline(button, 18.0, 2.0, GOLD);
    canvas.icon(Icon::Menu, button.middle() - Vec2::X * 40.0, 11.0, pen);
    let label = canvas.text("Menu", 25.0, WIDTH);
    canvas.write(&label, button.middle() - Vec2::X * 18.0, Vec2::Y * 0.5, pen);
    canvas.mouthpiece(
        showing.mouthpiece,
        button.at(Vec2::new(1.0, 0.5)) - Vec2::X * 30.0,
        21.0,
    );
}

/// Paints upwards from `foot`, and returns how far it got.
fn paint_news(canvas: &mut Canvas, showing: &Showing<'_>, hud: &Hud, foot: f32) -> f32 {
    let (lines, inner) = (lines(showing, hud), WIDTH - PADDING * 2.0);
    let status = canvas.fitted(&hud.status, TEXT, Vec2::new(inner, ROW * 2.0));
    let heading = f32::from(!hud.status.is_empty()) * (status.size.y + 6.0);
    let hearts = f32::from(hud.lives.is_some()) * ROW * 1.6;
    let height = heading + hearts + lines.len() as f32 * ROW + PADDING * 2.0;
    let corner = WRIST_BUTTON.corner.with_y(foot - height - 4.0);
    canvas.card(corner, Vec2::new(WIDTH, height), 18.0, CARD);
    let mut top = corner.y + PADDING;
    canvas.write(&status, Vec2::Y * top, Vec2::X * 0.5, GOLD);
    if let Some(lives) = hud.lives {
        canvas.hearts(Vec2::Y * (top + heading + hearts / 2.0), ROW * 1.15, lives);
    }
    top += heading + hearts;
    for (text, dot, right, own) in lines {
        let row = Area::new(Vec2::new(-inner / 2.0, top), [inner, ROW]);
        top += ROW;
        let Some(dot) = dot else {
            let text = canvas.fitted(&text, TEXT * 0.85, row.size);
            canvas.write(&text, row.middle(), Vec2::splat(0.5), MUTED);
            continue;
        };
        if own {
            canvas.outline(row, 9.0, 1.5, MUTED);
        }
        let [left, end] = [0.0, 1.0].map(|x| Vec2::new(x, 0.5));
        canvas.disc(row.at(left) + Vec2::X * 14.0, 6.5, dot);
        let right = canvas.text(&right, TEXT, f32::INFINITY);
        canvas.write(&right, row.at(end) - Vec2::X * 8.0, end, GOLD);
        let name = canvas.fitted(&text, TEXT, row.size - Vec2::X * (right.size.x + 36.0));
        canvas.write(&name, row.at(left) + Vec2::X * 28.0, left, PAPER);
    }
    corner.y
}
