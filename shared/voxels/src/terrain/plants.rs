//! What grows on one block of ground: grass, flowers, reeds, cactus and coral.

use super::Biome;
use super::ground::{COOL, Ground, WARM};
use crate::{Block, SEA};
use std::ops::Range;

/// The flowers of meadows, which lie side by side in this order.
const FLOWERS: [Block; 6] = [
    Block::LAVENDER,
    Block::CORNFLOWER,
    Block::DAISY,
    Block::POPPY,
    Block::BUTTERCUP,
    Block::FOXGLOVE,
];

/// The plant on a column, and the heights that it takes.
#[inline]
pub(super) fn on(ground: &Ground) -> Option<(Range<i32>, Block)> {
    // In 1,024ths. Most ground is bare, which is soon known.
    let (roll, spare) = (
        (ground.luck & 1023) as i32,
        (ground.luck >> 10 & 255) as i32,
    );
    if roll >= 300 {
        return None;
    }
    let standing = |tall: i32, block| Some((ground.height..ground.height + tall, block));
    let (depth, is_mild) = (SEA - ground.height, ground.warmth > COOL);
    match ground.biome {
        Biome::Ocean if ground.warmth > 0.1 && (4..14).contains(&depth) && ground.patch > 0.28 => {
            let corals = [Block::PINK_CORAL, Block::GOLD_CORAL, Block::BLUE_CORAL];
            standing(1 + spare % 2, corals[roll as usize % 3])
        }
        Biome::River if is_mild && depth < 3 && ground.damp > 0.0 && roll < 30 => {
            Some((SEA..SEA + 1, Block::LILY_PAD))
        }
        Biome::Desert if roll < 3 && !ground.settled && is_sandy(ground) => {
            standing(2 + spare % 3, Block::CACTUS)
        }
        Biome::Desert if roll < 9 && is_sandy(ground) => {
            standing(1, [Block::DEAD_BUSH, Block::DRY_TUFT][spare as usize % 2])
        }
        Biome::Plains | Biome::Forest if depth == 0 && ground.patch > 0.05 && is_mild => {
            standing(1, Block::REEDS)
        }
        _ if ground.is_fertile() => standing(1, herb(ground, roll, spare)?),
        _ => None,
    }
}

fn is_sandy(ground: &Ground) -> bool {
    matches!(ground.top, Block::SAND | Block::RED_SAND)
}

fn herb(ground: &Ground, roll: i32, spare: i32) -> Option<Block> {
    let flower = || {
        let nth = (ground.variety * 9.0 + 60.0) as usize + usize::from(spare < 50);
        FLOWERS[nth % FLOWERS.len()]
    };
    let (is_wooded, is_cool) = (ground.biome == Biome::Forest, ground.warmth < COOL);
    Some(match roll {
        0..6 if ground.frozen => Block::DEAD_BUSH,
        _ if ground.frozen => return None,
        0..3 if is_wooded => [Block::RED_MUSHROOM, Block::BROWN_MUSHROOM][spare as usize % 2],
        3..7 if is_wooded || is_cool => Block::BERRY_BUSH,
        7 if is_wooded && spare < 80 => Block::GLOWCAP,
        8..44 if is_wooded || is_cool => Block::FERN,
        44..52 if is_wooded => flower(),
        52..70 if is_wooded || is_cool => Block::TALL_GRASS,
        _ if is_wooded || is_cool => return None,
        0 if spare < 24 && !ground.settled => [Block::PUMPKIN, Block::MELON][spare as usize % 2],
        0..70 if ground.warmth > WARM => Block::DRY_TUFT,
        _ if ground.warmth > WARM => return None,
        0..76 => Block::TALL_GRASS,
        _ if roll < 82 + ((ground.patch - 0.2).max(0.0) * 700.0) as i32 => flower(),
        _ => return None,
    })
}
