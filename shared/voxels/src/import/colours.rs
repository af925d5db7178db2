//! Which of our blocks stands for a colour of a model.

use crate::{Block, Shape};

/// What a model says that a colour is made of.
#[derive(Clone, Copy, Default)]
pub(super) enum Finish {
    #[default]
    Matt,
    Glass,
    Glowing,
}

/// Blocks of one even colour, beside the plasters, planks and polished stones.
const EVEN: [Block; 12] = [
    Block::STONE,
    Block::DIRT,
    Block::SAND,
    Block::RED_SAND,
    Block::OCHRE_ROCK,
    Block::MUD,
    Block::CLAY,
    Block::MOSS,
    Block::SNOW,
    Block::PACKED_ICE,
    Block::COAL_BLOCK,
    Block::LIMESTONE,
];

pub(super) fn nearest(colour: [u8; 3], finish: Finish) -> Block {
    let suits = |block: &Block| {
        let name = block.kind().name;
        match finish {
            Finish::Glass => name.ends_with("_glass"),
            Finish::Glowing => name.ends_with("_lamp"),
            Finish::Matt => {
                let endings = ["_plaster", "_planks"];
                endings.iter().any(|ending| name.ends_with(ending))
                    || name.starts_with("polished_")
                    || EVEN.contains(block)
            }
        }
    };
    // A wrong hue shows more than a wrong brightness.
    let distance = |block: &Block| {
        let theirs = block.kind().colour;
        let [red, green, blue] = [0, 1, 2].map(|at| i32::from(colour[at]) - i32::from(theirs[at]));
        let brightness = (3 * red + 6 * green + blue) / 10;
        2 * brightness.pow(2) + 2 * (red - green).pow(2) + (blue - brightness).pow(2)
    };
    let cubes = Block::all().filter(|block| block.is_plain() && block.kind().shape == Shape::Cube);
    let best = cubes.filter(suits).min_by_key(distance);
    best.unwrap_or(Block::STONE)
}
