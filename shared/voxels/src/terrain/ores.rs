//! Veins of ore and pockets of other rock, each within one chunk's stone.

use super::{Chance, Seed};
use crate::Block;
use crate::grid::SIDE;
use crate::noise::{Dice, hash};
use crate::sketch::Sketch;
use glam::IVec3;

/// Each ore, the chunk height that it stays below, and its veins in every four chunks.
const ORES: [(Block, i32, i32); 8] = [
    (Block::COAL_ORE, 12, 10),
    (Block::COPPER_ORE, 3, 5),
    (Block::IRON_ORE, 6, 7),
    (Block::GOLD_ORE, -1, 4),
    (Block::EMERALD_ORE, 12, 1),
    (Block::SAPPHIRE_ORE, -2, 2),
    (Block::RUBY_ORE, -2, 2),
    (Block::DIAMOND_ORE, -3, 3),
];

pub(super) fn scatter(seed: Seed, chunk: IVec3, sketch: &mut Sketch) {
    let mut dice = Dice(hash(
        seed.of(Chance::Ores, 0) ^ chunk.y as u32,
        chunk.x,
        chunk.z,
    ));
    let floor = chunk.y * SIDE;
    let mut replace = |x: i32, z: i32, low: i32, high: i32, block: Block| {
        let column = (x + z * SIDE) as usize;
        let bits = sketch.bits(floor + low..floor + high) & sketch.holding(column, Block::STONE);
        sketch.paint(column, bits, block);
    };
    if chunk.y < 0 && dice.roll(2) == 0 {
        let rock = match chunk.y {
            ..-2 => dice.pick(&[Block::SLATE, Block::SLATE, Block::BASALT, Block::MARBLE]),
            _ => dice.pick(&[Block::GRANITE, Block::LIMESTONE, Block::GRAVEL]),
        };
        let radius = 3 + dice.roll(3);
        let [x, y, z] = [(); 3].map(|()| radius + dice.roll(SIDE - 2 * radius));
        for south in -radius..=radius {
            for east in -radius..=radius {
                let half = ((radius * radius - east * east - south * south).max(0) as f32).sqrt();
                replace(x + east, z + south, y - half as i32, y + half as i32, rock);
            }
        }
    }
    for (ore, _, veins) in ORES.into_iter().filter(|ore| chunk.y < ore.1) {
        for _ in 0..(veins + dice.roll(4)) / 4 {
            let [x, y, z] = [(); 3].map(|()| dice.roll(SIDE));
            for step in 0..4 {
                let (low, length) = (y - dice.roll(2), dice.roll(3));
                replace(
                    (x + step % 2) % SIDE,
                    (z + step / 2) % SIDE,
                    low,
                    low + length,
                    ore,
                );
            }
        }
    }
}
