//! `assets/sketches.txt`: the drawings of what is not a block.

use crate::tables::{asset, rows};
use glam::{Vec2, Vec3};

pub(super) const SIDE: usize = 16;

/// In sRGB, by X and then by Y upwards.
pub(super) type Sketch = [[Option<[u8; 3]>; SIDE]; SIDE];

fn ink(letter: char, own: Vec3) -> Option<Vec3> {
    Some(match letter {
        'l' => own.lerp(Vec3::splat(255.0), 0.45),
        'd' => own * 0.68,
        'w' => Vec3::new(138.0, 98.0, 56.0),
        's' => Vec3::new(186.0, 190.0, 198.0),
        'k' => Vec3::new(52.0, 50.0, 58.0),
        'p' => Vec3::new(244.0, 238.0, 224.0),
        'g' => Vec3::new(84.0, 160.0, 62.0),
        'r' => Vec3::new(255.0, 150.0, 40.0),
        'o' => return None,
        _ => own,
    })
}

/// Lit from the upper left.
pub(super) fn draw(name: &str, colour: [u8; 3]) -> Sketch {
    let mut row =
        rows(asset!("sketches.txt")).find_map(|mut row| (row.word() == name).then_some(row));
    let stroke = |word: &str| {
        let numbers: Option<Vec<f32>> = word
            .get(1..)?
            .split(',')
            .map(|it| it.parse().ok())
            .collect();
        Some((word.chars().next()?, <[f32; 5]>::try_from(numbers?).ok()?))
    };
    let strokes = row.as_mut().map(|row| row.rest(stroke)).unwrap_or_default();
    let paint = |x: i32, y: i32| {
        let at = Vec2::new(x as f32, y as f32) + 0.5;
        let covers = |(_, [x0, y0, x1, y1, width]): &&(char, [f32; 5])| {
            let (from, way) = (at - Vec2::new(*x0, *y0), Vec2::new(x1 - x0, y1 - y0));
            let along = (from.dot(way) / way.length_squared().max(0.01)).clamp(0.0, 1.0);
            from.distance(way * along) <= width / 2.0 + 0.12
        };
        ink(
            strokes.iter().rfind(covers)?.0,
            Vec3::from(colour.map(f32::from)),
        )
    };
    let shaded = |x: i32, y: i32| {
        let ink = paint(x, y)?;
        let shade = match [paint(x, y - 1).and(paint(x + 1, y)), paint(x, y + 1)] {
            [None, _] => 0.76,
            [_, None] => 1.1,
            _ => 1.0,
        };
        Some(ink.to_array().map(|channel| (channel * shade) as u8))
    };
    std::array::from_fn(|x| std::array::from_fn(|y| shaded(x as i32, y as i32)))
}
