//! The underworld: one endless cavern over a sea of lava, with groves of glowing fungus.

use super::{Chance, Seed};
use crate::Block;
use crate::grid::{BOTTOM, ROOF, SIDE};
use crate::noise::{Dice, hash, ramp, rolling};
use crate::sketch::Sketch;
use glam::IVec2;
use std::ops::Range;

/// Every hollow below this height is full of lava.
const LAVA: i32 = -48;

struct Cavern {
    sketches: Vec<Sketch>,
    /// The heights that are hollow in each column, and whether moss grows there.
    hollows: [(Range<i32>, bool); 256],
}

fn hollow(seed: Seed, at: IVec2) -> (Range<i32>, bool) {
    let noise = |nth, scale| rolling(seed.of(Chance::Underworld, nth), at, scale);
    let wall = ramp(noise(0, 6) + 0.25 * noise(1, 3), 0.2, 0.5);
    let floor = -43.5 + 19.0 * noise(2, 6) + 4.0 * noise(3, 4) + 26.0 * wall;
    let roof = -16.0 + 14.0 * noise(4, 5) - 16.0 * (noise(5, 2) - 0.25).max(0.0) - 22.0 * wall;
    (floor as i32..roof as i32, noise(6, 6) > 0.02)
}

impl Cavern {
    fn put(&mut self, column: usize, heights: Range<i32>, block: Block) {
        for sketch in &mut self.sketches {
            sketch.put(column, heights.clone(), block);
        }
    }

    fn lay(&mut self, column: usize, luck: u32) {
        let (
            Range {
                start: floor,
                end: roof,
            },
            is_grove,
        ) = self.hollows[column].clone();
        self.put(column, BOTTOM..BOTTOM + 1, Block::BEDROCK);
        self.put(column, ROOF - 1..ROOF, Block::BEDROCK);
        if floor >= roof {
            return;
        }
        self.put(column, floor..roof, Block::AIR);
        self.put(column, floor..LAVA, Block::LAVA);
        let (ground, plant) = match (floor - LAVA, is_grove, luck % 256) {
            (..0, ..) => (Block::BASALT, None),
            (0..2, _, 0..20) => (Block::MAGMA, None),
            (0..2, ..) => (Block::ASH, None),
            (_, true, 0..14) => (Block::EMBER_MOSS, Some(Block::EMBER_FERN)),
            (_, true, 14) => (Block::EMBER_MOSS, Some(Block::GLOWCAP)),
            (_, true, _) => (Block::EMBER_MOSS, None),
            (.., 0..2) => (Block::CINDER_ROCK, Some(Block::FIRE)),
            (.., 2) => (Block::EMBERITE_ORE, None),
            _ => (Block::CINDER_ROCK, None),
        };
        self.put(column, floor - 1..floor, ground);
        if let Some(plant) = plant {
            self.put(column, floor..floor + 1, plant);
        }
        if luck >> 8 & 127 == 0 && roof - floor > 8 {
            self.put(
                column,
                roof - 1 - (luck >> 16 & 3) as i32..roof,
                Block::SUNSTONE,
            );
        }
    }

    /// It stays within its own column of chunks.
    fn grow_fungus(&mut self, dice: &mut Dice) {
        let ([x, z], tall) = ([(); 2].map(|()| 2 + dice.roll(SIDE - 4)), 4 + dice.roll(4));
        let column = |east: i32, south: i32| (x + east + (z + south) * SIDE) as usize;
        let (heights, is_grove) = self.hollows[column(0, 0)].clone();
        let top = heights.start + tall;
        if !is_grove || heights.start < LAVA + 2 || top + 3 > heights.end {
            return;
        }
        for (east, south) in (0..25).map(|step: i32| (step % 5 - 2, step / 5 - 2)) {
            let cap = match (east.abs(), south.abs()) {
                (2, 2) => continue,
                (2, _) | (_, 2) => top - 1,
                _ => top,
            };
            self.put(column(east, south), cap..cap + 1, Block::FUNGUS_CAP);
        }
        self.put(column(0, 0), heights.start..top, Block::FUNGUS_STALK);
    }
}

/// A column's chunks, from the lowest to the roof.
pub(super) fn sketches(seed: Seed, column: IVec2) -> Vec<Sketch> {
    let place = |index: usize| column * SIDE + IVec2::new(index as i32 % SIDE, index as i32 / SIDE);
    let floors = (BOTTOM..ROOF).step_by(SIDE as usize);
    let mut cavern = Cavern {
        sketches: floors
            .map(|floor| Sketch::new(floor, Block::CINDER_ROCK))
            .collect(),
        hollows: std::array::from_fn(|index| hollow(seed, place(index))),
    };
    let luck = seed.of(Chance::Underworld, 7);
    let mut dice = Dice(hash(!luck, column.x, column.y));
    for _ in 0..6 {
        let (vein, low) = (dice.roll(255) as usize, BOTTOM + 2 + dice.roll(40));
        for column in vein..vein + 2 {
            cavern.put(column, low..low + 2, Block::EMBERITE_ORE);
        }
    }
    for index in 0..256 {
        cavern.lay(index, hash(luck, place(index).x, place(index).y));
    }
    for _ in 0..2 {
        cavern.grow_fungus(&mut dice);
    }
    cavern.sketches
}
