//! Patterns of things that are built: masonry, joinery, cloth, glass and lamps.

use super::{Brush, Dab, wild};
use glam::Vec3;

/// A texel's place in a wall of pieces of this size, each row shifted by a half: X, Y and the
/// piece's own number from 0 to 1.
fn course(brush: Brush, width: i32, height: i32) -> (i32, i32, f32) {
    let row = brush.y / height;
    let x = (brush.x + row % 2 * width / 2 + width / 4) % 16;
    (x % width, brush.y % height, brush.number(x / width, row))
}

pub(super) fn bricks(brush: Brush) -> Dab {
    match course(brush, 8, 4) {
        (7, _, _) | (_, 3, _) => brush
            .blend(1.0)
            .shaded(0.92 * brush.grain(0.04))
            .raised(-0.7),
        (_, y, tone) => brush
            .blend(0.0)
            .shaded((0.92 + 0.2 * tone - 0.04 * y as f32) * brush.grain(0.05)),
    }
}

pub(super) fn masonry(brush: Brush) -> Dab {
    let (x, y, tone) = course(brush, 16, 8);
    let wear = brush.cloud(4, 2);
    let face = brush
        .blend(0.2 * tone + 0.3 * wear)
        .shaded(brush.grain(0.025))
        .raised(-0.2 * wear);
    match (x, y) {
        (15, _) | (_, 7) => brush.blend(1.0).raised(-0.9),
        (0, _) | (_, 0) => face.shaded(1.08),
        _ => face,
    }
}

pub(super) fn mossy_masonry(brush: Brush) -> Dab {
    let wall = masonry(brush);
    let overgrown = wild::mossy(brush, wall.raised(wall.height + 1.0));
    overgrown.raised(wall.height)
}

pub(super) fn polished(brush: Brush) -> Dab {
    let face = brush
        .blend(0.4 * brush.cloud(8, 4) * brush.cloud(2, 2))
        .rough(0.3);
    if brush.inset() == 0 {
        brush.blend(0.65).raised(-0.4).rough(0.5)
    } else {
        face
    }
}

pub(super) fn carved(brush: Brush) -> Dab {
    let diamond = brush.off_middle() + (brush.y - 8).max(7 - brush.y);
    let is_cut = brush.inset() == 0 || matches!(diamond, 0 | 3 | 6);
    brush
        .blend(if is_cut {
            0.95
        } else {
            0.25 * brush.cloud(4, 4)
        })
        .raised(-0.8 * f32::from(is_cut))
}

pub(super) fn chequer(brush: Brush) -> Dab {
    let square = brush.blend(((brush.x / 8 + brush.y / 8) % 2) as f32);
    square.shaded(0.94 + 0.08 * brush.cloud(4, 4)).rough(0.2)
}

pub(super) fn shingles(brush: Brush) -> Dab {
    let (x, y, tone) = course(brush, 4, 4);
    let shade = if x == 3 || y == 0 {
        0.85
    } else {
        0.35 * tone + 0.08 * (3 - y) as f32
    };
    brush
        .blend(shade)
        .shaded(brush.grain(0.03))
        .raised(0.3 * y as f32)
        .rough(0.65)
}

pub(super) fn plaster(brush: Brush) -> Dab {
    let trowel = 0.6 * brush.cloud(4, 4) + 0.4 * brush.speck();
    brush.blend(trowel).raised(0.15 * trowel).rough(0.8)
}

pub(super) fn cloth(brush: Brush) -> Dab {
    let stitch = ((brush.y + [0, 1, 1, 0][brush.x as usize % 4]) % 2) as f32;
    let shade = 0.45 * stitch + 0.25 * f32::from(brush.x % 4 == 0) + 0.3 * brush.speck();
    brush.blend(shade).raised(-0.4 * shade).rough(1.0)
}

pub(super) fn planks(brush: Brush) -> Dab {
    let (x, y, tone) = course(brush, 16, 4);
    match (x, y) {
        (_, 3) => brush.blend(1.0).raised(-0.6),
        (15, _) => brush.blend(0.75).raised(-0.4),
        _ => brush
            .blend(0.25 * tone + 0.4 * brush.cloud(8, 1))
            .shaded(brush.grain(0.02))
            .rough(0.7),
    }
}

pub(super) fn timber(brush: Brush) -> Dab {
    match brush.inset() < 2 || (brush.x - brush.y).abs() < 2 && brush.x >= brush.y {
        true => brush
            .blend(1.0)
            .shaded(0.9 + 0.25 * brush.cloud(2, 2))
            .raised(0.7),
        false => brush
            .blend(0.1 * brush.cloud(4, 2))
            .shaded(brush.grain(0.02)),
    }
}

pub(super) fn staves(brush: Brush) -> Dab {
    match brush.y {
        2 | 3 | 12 | 13 => brush
            .blend(1.0)
            .shaded(1.3 * brush.grain(0.06))
            .raised(0.6)
            .metallic(),
        _ => planks(Brush {
            x: brush.y,
            y: brush.x,
            second: brush.first * 0.7,
            ..brush
        }),
    }
}

pub(super) fn books(brush: Brush) -> Dab {
    const SPINES: [[f32; 3]; 5] = [
        [168.0, 54.0, 48.0],
        [52.0, 88.0, 150.0],
        [62.0, 122.0, 72.0],
        [206.0, 168.0, 84.0],
        [120.0, 72.0, 130.0],
    ];
    let (book, shelf, y) = ((brush.x + 1) / 2, brush.y / 8, brush.y % 8);
    if brush.inset() == 0 || y == 0 || y == 7 {
        return brush.blend(0.2 * brush.cloud(8, 1)).raised(0.8);
    }
    if y < 1 + (brush.number(book, shelf) * 2.6) as i32 {
        return brush.blend(1.0).raised(-1.0);
    }
    let spine = Vec3::from_array(SPINES[(brush.number(book, shelf + 2) * 5.0) as usize]);
    Dab::of(spine).shaded(if y == 4 {
        1.25
    } else {
        0.85 + 0.15 * (brush.x % 2) as f32
    })
}

pub(super) fn thatch(brush: Brush) -> Dab {
    let straw = 0.7 * brush.cloud(1, 8) + 0.05 * (7 - brush.y % 8) as f32;
    brush
        .blend(straw)
        .shaded(brush.grain(0.04))
        .raised(-0.9 * straw)
        .rough(1.0)
}

pub(super) fn furrows(brush: Brush) -> Dab {
    let trough = [0.0, 0.2, 0.9, 0.5][brush.y as usize % 4];
    brush
        .blend(trough)
        .shaded(brush.grain(0.1))
        .raised(-trough)
        .rough(1.0)
}

pub(super) fn metal(brush: Brush) -> Dab {
    let is_rivet = matches!(brush.x, 2 | 13) && matches!(brush.y, 2 | 13);
    let plate = match brush.inset() {
        0 => brush.blend(0.9).raised(-0.5),
        _ if is_rivet => brush.blend(0.8).raised(0.7),
        _ => brush.blend(0.35 * brush.cloud(8, 1)),
    };
    plate.metallic()
}

pub(super) fn lattice(brush: Brush) -> Dab {
    let is_bar = brush.inset() == 0 || brush.x % 5 == 0 || brush.y % 5 == 0;
    brush
        .blend(brush.speck())
        .metallic()
        .sheer(f32::from(is_bar))
}

pub(super) fn glass(brush: Brush) -> Dab {
    let is_glint = matches!(brush.x + brush.y, 7 | 10) && brush.inset() > 1;
    match brush.inset() {
        0 => brush.blend(1.0).sheer(0.7).rough(0.3),
        _ => brush
            .blend(0.0)
            .sheer(if is_glint { 0.4 } else { 0.1 })
            .rough(0.04),
    }
}

pub(super) fn stained(brush: Brush) -> Dab {
    let clear = glass(brush);
    clear
        .sheer(0.42 + 0.6 * clear.alpha)
        .shaded(0.92 + 0.12 * brush.cell(2).tone)
}

pub(super) fn lamp(brush: Brush) -> Dab {
    let heat = 1.0 - brush.from(7.5, 7.5) / 11.0;
    match brush.inset() == 0 || (brush.inset() == 1 && brush.from(7.5, 7.5) > 8.0) {
        true => brush.blend(1.0).raised(0.6).metallic(),
        false => {
            Dab::of(brush.first.lerp(Vec3::splat(255.0), 0.35 * heat)).glowing(0.28 + 0.25 * heat)
        }
    }
}

/// Its box shows the middle six columns, and the upper or the lower half.
pub(super) fn lantern(brush: Brush) -> Dab {
    match brush.off_middle() >= 2 || matches!(brush.y % 8, 0 | 1 | 7) {
        true => brush
            .blend(1.0)
            .shaded(brush.grain(0.15))
            .raised(0.5)
            .rough(0.5),
        false => brush.blend(0.0).shaded(brush.grain(0.06)).glowing(0.6),
    }
}

/// Its box reaches twelve sixteenths up, and its top shows the tile's middle.
pub(super) fn torch(brush: Brush) -> Dab {
    match brush.y {
        ..=5 => Dab::of(brush.first.lerp(Vec3::splat(255.0), 0.3)).glowing(0.8),
        6..=8 => Dab::of(brush.first * Vec3::new(1.0, 0.75, 0.5)).glowing(0.6),
        _ => brush.blend(1.0).shaded(brush.grain(0.12)),
    }
}
