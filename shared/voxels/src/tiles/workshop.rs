//! Patterns of things that are used: chests, furnaces, benches, doors, pistons and wires.

use super::{Brush, Dab, made};
use glam::Vec3;

const IRON: Vec3 = Vec3::new(196.0, 200.0, 208.0);
const SOOT: Vec3 = Vec3::new(26.0, 23.0, 26.0);

fn boards(brush: Brush) -> Dab {
    made::planks(Brush {
        second: brush.first * 0.72,
        ..brush
    })
}

pub(super) fn chest(brush: Brush) -> Dab {
    match brush.inset() == 0 || brush.y == 5 {
        true => brush.blend(1.0).shaded(brush.grain(0.06)).raised(0.4),
        false => boards(brush),
    }
}

pub(super) fn latch(brush: Brush) -> Dab {
    match (brush.off_middle(), brush.y) {
        (0, 6) => Dab::of(SOOT),
        (0..=1, 3..=7) => Dab::of(Vec3::new(244.0, 206.0, 92.0))
            .raised(0.9)
            .rough(0.4),
        _ => chest(brush),
    }
}

fn is_mouth(brush: Brush) -> bool {
    brush.y < 14 && brush.from(7.5, 12.0) < 5.3
}

pub(super) fn hearth(brush: Brush) -> Dab {
    match (brush.off_middle(), brush.y) {
        (0..=3, 3) => Dab::of(SOOT).raised(-1.0),
        _ if is_mouth(brush) => Dab::of(SOOT).shaded(brush.grain(0.2)).raised(-1.2),
        _ => made::polished(brush).rough(0.8),
    }
}

pub(super) fn blaze(brush: Brush) -> Dab {
    let heat = (brush.y - 7) as f32 / 6.0 + 0.5 * brush.number(brush.x, 0) - 0.3;
    let flame = Vec3::new(230.0, 70.0, 16.0).lerp(Vec3::new(255.0, 226.0, 110.0), heat.min(1.0));
    match is_mouth(brush) && heat > 0.0 {
        true => Dab::of(flame).glowing(0.6),
        false => hearth(brush),
    }
}

/// A saw and a hammer hang between its legs.
pub(super) fn bench(brush: Brush) -> Dab {
    match (brush.x, brush.y) {
        (_, 0..=2) | (0..=1 | 14..=15, _) => brush.blend(1.0).shaded(brush.grain(0.06)).raised(0.7),
        (4..=5, 5..=6) | (10, 7..=12) => brush.blend(1.0).shaded(0.7).raised(0.5),
        (4, 7..=13) | (5, 7..=11) | (9..=12, 5..=6) => Dab::of(IRON).raised(0.5).rough(0.4),
        _ => boards(brush),
    }
}

pub(super) fn panel(brush: Brush) -> Dab {
    let grain = brush
        .blend(0.35 * brush.cloud(1, 8))
        .shaded(brush.grain(0.02));
    match brush.inset() {
        0..=1 => grain.shaded(0.88).raised(0.6),
        2 => brush.blend(1.0).raised(-0.4),
        _ if brush.off_middle() == 0 => grain.shaded(0.88).raised(0.4),
        _ => grain,
    }
}

pub(super) fn casement(brush: Brush) -> Dab {
    let is_pane = brush.inset() > 2 && brush.off_middle() > 0 && brush.y < 11 && brush.y != 6;
    match is_pane {
        true => Dab::of(Vec3::new(150.0, 196.0, 220.0))
            .shaded(1.1 - 0.04 * brush.y as f32)
            .rough(0.1),
        false => panel(brush),
    }
}

pub(super) fn casing(brush: Brush) -> Dab {
    match (brush.inset(), brush.from(7.5, 7.5)) {
        (0..=1, _) => brush
            .blend(1.0)
            .shaded(brush.grain(0.05))
            .raised(0.6)
            .rough(0.5),
        (_, 2.0..3.6) => Dab::of(IRON).raised(0.7).rough(0.4),
        _ => brush.blend(0.0).shaded(brush.grain(0.1)),
    }
}

pub(super) fn current(brush: Brush) -> Dab {
    brush.blend(brush.speck()).glowing(0.4)
}

/// A torch that is out.
pub(super) fn stub(brush: Brush) -> Dab {
    made::torch(brush).glowing(0.0)
}
