//! Patterns of things as they are found: rock, soil, wood, leaves and fluids.

use super::{Brush, Dab};
use crate::noise::ramp;
use glam::Vec3;

const MOSS: Vec3 = Vec3::new(86.0, 128.0, 52.0);

pub(super) fn rock(brush: Brush) -> Dab {
    let layers = 0.55 * brush.cloud(4, 2) + 0.45 * brush.cloud(8, 4);
    let stepped = (ramp(layers, 0.2, 0.8) * 3.0).round() / 3.0;
    brush
        .blend(stepped * 0.85)
        .shaded(brush.grain(0.025))
        .raised(-0.6 * stepped)
}

pub(super) fn cobble(brush: Brush) -> Dab {
    let cell = brush.cell(3);
    let joint = ramp(cell.edge, 1.4, 0.2);
    let stone = brush.blend(joint.max(cell.tone * 0.45));
    stone
        .shaded(brush.grain(0.04) - 0.02 * cell.offset.y)
        .raised(ramp(cell.edge, 0.0, 3.0))
}

pub(super) fn mossy(brush: Brush, dab: Dab) -> Dab {
    match brush.cloud(4, 4) + 0.3 * brush.speck() - 0.2 * dab.height > 0.6 {
        true => Dab::of(MOSS).shaded(brush.grain(0.14)).raised(0.8),
        false => dab,
    }
}

pub(super) fn mossy_cobble(brush: Brush) -> Dab {
    mossy(brush, cobble(brush))
}

pub(super) fn gravel(brush: Brush) -> Dab {
    let cell = brush.cell(6);
    let pebble = brush.blend(cell.tone * 0.8 + 0.3 * ramp(cell.edge, 0.7, 0.0));
    pebble
        .shaded(1.04 - 0.04 * cell.offset.y)
        .raised(0.6 * ramp(cell.edge, 0.0, 1.5))
}

pub(super) fn soil(brush: Brush) -> Dab {
    let lumps = 0.6 * brush.cloud(2, 2) + 0.4 * brush.speck();
    let pebble = brush.number(brush.x / 2, brush.y) > 0.96;
    let earth = brush.blend(ramp(lumps, 0.25, 0.95));
    earth
        .shaded(if pebble { 1.22 } else { 1.0 })
        .raised(-0.5 * lumps)
        .rough(1.0)
}

pub(super) fn grains(brush: Brush) -> Dab {
    let ripple = 0.5 * brush.cloud(8, 2) + 0.5 * brush.speck();
    brush.blend(ramp(ripple, 0.25, 1.0)).raised(-0.35 * ripple)
}

pub(super) fn turf(brush: Brush) -> Dab {
    let blades = 0.55 * brush.cloud(1, 2) + 0.3 * brush.cloud(4, 4) + 0.15 * brush.speck();
    brush
        .blend(ramp(blades, 0.2, 0.9))
        .shaded(brush.grain(0.03))
        .raised(-0.4 * blades)
        .rough(1.0)
}

/// Soil of the second colour, with the first hanging over its top.
pub(super) fn fringe(brush: Brush) -> Dab {
    let hang = 4 + (brush.number(brush.x / 2, 7) * 2.0 + brush.number(brush.x, 8) * 2.0) as i32;
    let earth = soil(Brush {
        first: brush.second,
        second: brush.second * 0.75,
        ..brush
    });
    match brush.y - hang {
        ..0 => turf(Brush {
            second: brush.first * 0.84,
            ..brush
        })
        .raised(0.6),
        0 => earth.shaded(0.78),
        _ => earth,
    }
}

pub(super) fn strata(brush: Brush) -> Dab {
    let bands = 0.65 * brush.cloud(16, 1) + 0.35 * brush.cloud(4, 2);
    brush
        .blend(ramp(bands, 0.2, 0.9))
        .shaded(brush.grain(0.025))
        .raised(-0.8 * bands)
}

/// Stone of the first colour, with nuggets of the second.
pub(super) fn ore(brush: Brush) -> Dab {
    let (cell, stone) = (
        brush.cell(3),
        rock(Brush {
            second: brush.first * 0.83,
            ..brush
        }),
    );
    match cell.offset.abs().element_sum() - 1.1 - 1.5 * cell.tone {
        ..0.0 => Dab::of(brush.second)
            .shaded(1.0 - 0.14 * cell.offset.element_sum())
            .raised(0.8)
            .rough(0.3),
        ..0.8 => stone.shaded(0.84),
        _ => stone,
    }
}

pub(super) fn lode(brush: Brush) -> Dab {
    let dab = ore(brush);
    if dab.height > 0.0 {
        dab.metallic()
    } else {
        dab
    }
}

pub(super) fn gem(brush: Brush) -> Dab {
    let cell = brush.cell(2);
    let glint = 0.5 * ramp(cell.edge, 1.0, 0.0) + 0.45 * cell.tone - 0.04 * cell.offset.x;
    brush
        .blend(glint.max(0.0))
        .raised(0.25 * cell.edge)
        .rough(0.15)
}

pub(super) fn crystal(brush: Brush) -> Dab {
    let cell = brush.cell(3);
    let dull = 0.7 * ramp(cell.edge, 2.2, 0.0) + 0.3 * cell.tone;
    brush
        .blend(dull)
        .raised(0.3 * cell.edge)
        .rough(0.25)
        .glowing(0.45 - 0.2 * dull)
}

pub(super) fn embers(brush: Brush) -> Dab {
    let crust = ramp(brush.cell(3).edge, 0.1, 1.2);
    brush
        .blend(crust)
        .shaded(brush.grain(0.1))
        .raised(crust)
        .glowing(0.5 * (1.0 - crust))
}

pub(super) fn ice(brush: Brush) -> Dab {
    let frost = 0.6 * ramp(brush.cell(2).edge, 0.8, 0.0) + 0.35 * brush.cloud(8, 4);
    brush
        .blend(frost)
        .sheer(0.7 + 0.3 * frost)
        .raised(-0.15 * frost)
        .rough(0.1 + 0.3 * frost)
}

pub(super) fn water(brush: Brush) -> Dab {
    let ripple = brush.cloud(8, 2);
    brush
        .blend(0.3 * ramp(ripple, 0.4, 1.0))
        .sheer(0.62)
        .raised(0.15 * ripple)
        .rough(0.06)
}

pub(super) fn lava(brush: Brush) -> Dab {
    let crust = ramp(
        0.65 * brush.cloud(4, 4) + 0.35 * brush.cloud(2, 2),
        0.3,
        0.85,
    );
    brush
        .blend(crust)
        .raised(0.4 * crust)
        .glowing(0.6 - 0.3 * crust)
}

pub(super) fn bark(brush: Brush) -> Dab {
    let furrow = ramp(0.7 * brush.cloud(1, 8) + 0.3 * brush.cloud(2, 4), 0.3, 0.8);
    brush
        .blend(furrow)
        .shaded(brush.grain(0.05))
        .raised(-0.9 * furrow)
}

pub(super) fn birch(brush: Brush) -> Dab {
    let scar = brush.cloud(4, 1) > 0.8;
    brush
        .blend(if scar { 0.9 } else { 0.12 * brush.cloud(2, 4) })
        .raised(if scar { -0.4 } else { 0.0 })
}

pub(super) fn rings(brush: Brush) -> Dab {
    let radius = 0.5 * brush.from(7.5, 7.5) + 0.5 * (7.5 - brush.inset() as f32);
    match brush.inset() {
        0 => brush.blend(1.0).shaded(0.72 * brush.grain(0.08)),
        _ => brush
            .blend(0.65 * ((radius * 0.8) as i32 % 2) as f32)
            .shaded(brush.grain(0.03)),
    }
}

/// The holes keep the leaves' darkest colour, for far trees, which are drawn without them.
pub(super) fn leaves(brush: Brush) -> Dab {
    let cell = brush.cell(5);
    let shade = 0.6 * cell.tone + 0.14 * cell.offset.y + 0.3 * ramp(cell.edge, 0.8, 0.0);
    let is_hole = cell.edge < 0.7 && brush.speck() < 0.42;
    let leaf = brush.blend(if is_hole { 1.0 } else { shade.clamp(0.0, 1.0) });
    leaf.sheer(f32::from(!is_hole))
        .raised(0.3 * cell.edge)
        .rough(0.75)
}

pub(super) fn ribs(brush: Brush) -> Dab {
    let groove = [1.0, 0.3, 0.0, 0.3][brush.x as usize % 4];
    brush
        .blend(groove * (0.7 + 0.3 * brush.cloud(1, 4)))
        .raised(-0.7 * groove)
        .rough(0.6)
}

pub(super) fn spots(brush: Brush) -> Dab {
    let cell = brush.cell(3);
    let is_spot = cell.offset.length() < 0.9 + 1.1 * cell.tone;
    brush
        .blend(f32::from(is_spot))
        .shaded(brush.grain(0.04))
        .raised(0.4 * f32::from(is_spot))
        .rough(0.7)
}
