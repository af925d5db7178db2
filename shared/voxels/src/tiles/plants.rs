//! Patterns of plants, which are pictures with clear space around them.

use super::{Brush, Dab};
use glam::Vec3;

const STEM: Vec3 = Vec3::new(72.0, 134.0, 52.0);

/// Clear texels keep a colour, so that smaller copies have no dark rim.
fn shown(dab: Dab, is_there: bool) -> Dab {
    dab.sheer(f32::from(is_there))
}

/// Texels above the ground.
fn rise(brush: Brush) -> f32 {
    (15 - brush.y) as f32
}

/// Whether a stalk that starts at a column, and bends by this much for each squared texel, is here.
fn on_stalk(brush: Brush, root: f32, bend: f32, length: f32) -> bool {
    let rise = rise(brush);
    rise < length && (root + bend * rise * rise).round() as i32 == brush.x
}

pub(super) fn tuft(brush: Brush) -> Dab {
    let is_blade = (0..9).any(|blade| {
        let root = 3.0 + blade as f32 * 1.15;
        let bend = (root - 7.5) * 0.007 + (brush.number(blade, 0) - 0.5) * 0.03;
        on_stalk(brush, root, bend, 5.0 + 8.0 * brush.number(blade, 1))
    });
    shown(
        brush
            .blend((1.0 - rise(brush) / 9.0).max(0.0))
            .shaded(brush.grain(0.07)),
        is_blade,
    )
}

pub(super) fn fern(brush: Brush) -> Dab {
    let (out, rise) = (brush.off_middle() as f32, rise(brush));
    let is_frond = (15 - brush.y - brush.off_middle() / 2) % 3 == 2 && out < 9.0 - 0.55 * rise;
    let is_there = is_frond || (out == 0.0 && rise < 14.0);
    shown(
        brush.blend(1.0 - out / 7.0).shaded(brush.grain(0.08)),
        is_there,
    )
}

pub(super) fn twigs(brush: Brush) -> Dab {
    let twigs = [
        (0.0, 12.0),
        (0.07, 10.0),
        (-0.06, 11.0),
        (0.2, 6.0),
        (-0.22, 6.0),
    ];
    let is_twig = twigs
        .into_iter()
        .any(|(bend, length)| on_stalk(brush, 7.6, bend, length));
    shown(brush.blend(brush.speck()), is_twig)
}

fn stem(brush: Brush, length: f32) -> Dab {
    let is_leaf = matches!(
        (brush.x - 7, 15 - brush.y),
        (1, 2) | (2..=3, 3) | (-1, 3) | (-3..=-2, 4)
    );
    shown(
        Dab::of(STEM).shaded(brush.grain(0.1)),
        is_leaf || on_stalk(brush, 7.0, 0.0, length),
    )
}

pub(super) fn flower(brush: Brush) -> Dab {
    let (out, is_notch) = (
        brush.from(7.0, 6.0),
        (brush.x - 7).abs() == 2 && (brush.y - 6).abs() == 2,
    );
    match out {
        ..1.1 => brush.blend(1.0),
        ..3.2 if !is_notch => brush.blend(0.0).shaded(0.78 + 0.07 * out),
        _ => stem(brush, 8.0),
    }
}

pub(super) fn spike(brush: Brush) -> Dab {
    let head = [(3, 6), (7, 1), (12, 4)].into_iter().find_map(|(x, top)| {
        let (out, down) = ((brush.x - x).abs(), brush.y - top);
        match down {
            0..7 if out == 0 || (out == 1 && down > 0 && (down + brush.x) % 3 != 0) => {
                Some(brush.blend(brush.speck()))
            }
            7.. if out == 0 => Some(Dab::of(STEM.lerp(brush.second, 0.3))),
            _ => None,
        }
    });
    head.unwrap_or(shown(brush.blend(0.5), false))
}

pub(super) fn mushroom(brush: Brush) -> Dab {
    match brush.y {
        ..=11 => shown(
            brush.blend(f32::from(brush.speck() > 0.82)),
            brush.from(7.5, 11.5) < 4.6,
        ),
        _ => shown(brush.blend(1.0).shaded(0.9), brush.off_middle() == 0),
    }
}

pub(super) fn glowcap(brush: Brush) -> Dab {
    mushroom(brush).glowing(0.35)
}

pub(super) fn reeds(brush: Brush) -> Dab {
    let down = brush.y - (brush.number(brush.x / 4, 0) * 6.0) as i32;
    match brush.x % 4 {
        1 | 2 if (1..5).contains(&down) => brush.blend(1.0).shaded(brush.grain(0.12)),
        column => shown(
            brush.blend(0.15 * brush.speck()),
            (column == 1 && down >= 0) || (column == 3 && down > 8),
        ),
    }
}

pub(super) fn bush(brush: Brush) -> Dab {
    let is_leaf = brush.from(7.5, 9.0) < 4.5 + 2.0 * brush.cloud(2, 2);
    match brush.cell(4).offset.length() < 0.9 {
        true => shown(brush.blend(1.0), is_leaf),
        false => shown(
            brush.blend(0.0).shaded(brush.grain(0.2)),
            is_leaf || (brush.off_middle() == 0 && brush.y > 9),
        ),
    }
}

pub(super) fn shards(brush: Brush) -> Dab {
    let shards = [(7.5, 0.05, 14.0), (5.0, -0.4, 8.0), (10.5, 0.35, 9.0)];
    let across = shards
        .into_iter()
        .find_map(|(root, lean, length): (f32, f32, f32)| {
            let out = brush.x as f32 - root - lean * rise(brush);
            (out.abs() < ((length - rise(brush)) * 0.5).min(1.6)).then_some(out)
        });
    shown(
        brush
            .blend(0.5 + 0.3 * across.unwrap_or(0.0))
            .glowing(0.3)
            .rough(0.2),
        across.is_some(),
    )
}

pub(super) fn pad(brush: Brush) -> Dab {
    let is_slit = brush.y > 8 && brush.off_middle() * 3 < brush.y - 8;
    let leaf = brush
        .blend(brush.from(7.5, 7.5) / 9.0 * brush.speck())
        .rough(0.4);
    shown(leaf, brush.from(7.5, 7.5) < 6.8 && !is_slit)
}

pub(super) fn sprouts(brush: Brush) -> Dab {
    let is_there = [2.0, 6.0, 9.0, 13.0].into_iter().any(|root| {
        on_stalk(brush, root, 0.08, 4.0) || on_stalk(brush, root, -0.1, 3.0 + root % 2.0)
    });
    shown(brush.blend(brush.speck()), is_there)
}

pub(super) fn roots(brush: Brush) -> Dab {
    let crowns = [3.0, 8.0, 12.0];
    let is_root = brush.y > 12 && crowns.iter().any(|x| (brush.x as f32 - x).abs() < 1.5);
    let is_leaf = crowns.into_iter().any(|root| {
        [-0.03, 0.0, 0.035]
            .into_iter()
            .any(|bend| on_stalk(brush, root, bend, 11.0 - root % 3.0))
    });
    let paint = brush.blend(f32::from(is_root)).shaded(brush.grain(0.14));
    shown(paint, is_root || is_leaf)
}

pub(super) fn flames(brush: Brush) -> Dab {
    let tongue = 15.0 - 1.1 * brush.off_middle() as f32 - 6.0 * brush.number(brush.x, 0);
    let paint = brush.blend((rise(brush) / tongue).min(1.0)).glowing(0.65);
    shown(paint, rise(brush) < tongue)
}

pub(super) fn glow_fern(brush: Brush) -> Dab {
    fern(brush).glowing(0.2)
}

pub(super) fn glow_spots(brush: Brush) -> Dab {
    super::wild::spots(brush).glowing(0.2)
}
