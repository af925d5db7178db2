//! Tunnels and caverns. Each of a few layers is a map of where it is hollow and at what height, so
//! a column's share of it is one run of bits. The layers rise and fall, and join where they cross.

use super::relief::{PITCH, Relief};
use super::{Chance, Seed};
use crate::Block;
use crate::grid::{BOTTOM, Mask, SEA, SIDE, TOP, ones};
use crate::noise::{hash, mix, ramp, rolling};
use crate::sketch::Sketch;
use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use std::array::from_fn;

/// Every hollow below this height is full of lava.
const LAVA: i32 = -55;
/// Blocks of rock that are left under water and under villages.
const COVER: i32 = 4;
/// How far a tunnel's course may be from zero within it, at its widest.
const GIRTH: f32 = 0.085;
/// The most blocks from a tunnel's middle to its roof.
const TUNNEL: f32 = 3.6;
/// The same in a cavern.
const CAVERN: f32 = 11.0;

struct Layer {
    height: f32,
    /// The most that it rises and falls.
    swing: f32,
    is_cavern: bool,
}

const fn layer(height: f32, swing: f32, is_cavern: bool) -> Layer {
    Layer {
        height,
        swing,
        is_cavern,
    }
}

const LAYERS: [Layer; 4] = [
    layer(-47.0, 9.0, true),
    layer(-34.0, 20.0, false),
    layer(-3.0, 30.0, false),
    layer(50.0, 28.0, false),
];

impl Layer {
    fn reach(&self) -> f32 {
        if self.is_cavern { CAVERN } else { TUNNEL }
    }

    fn may_touch(&self, low: i32, high: i32) -> bool {
        let reach = self.swing + self.reach() + 1.0;
        self.height + reach > low as f32 && self.height - reach < high as f32
    }

    /// A tunnel follows the line where this is zero. A cavern is where it is high.
    fn course(seed: Seed, nth: usize, at: IVec2) -> f32 {
        rolling(seed.of(Chance::Caves, 3 * nth as i32), at, 6)
    }

    fn middle(&self, seed: Seed, nth: usize, at: IVec2) -> f32 {
        let swell = rolling(seed.of(Chance::Caves, 3 * nth as i32 + 1), at, 7);
        self.height + self.swing * (1.6 * swell).clamp(-1.0, 1.0)
    }

    /// From 0 where it is shut, as it is at a cavern's pillars, to 1.
    fn girth(&self, seed: Seed, nth: usize, at: IVec2) -> f32 {
        let seed = seed.of(Chance::Caves, 3 * nth as i32 + 2);
        match self.is_cavern {
            true => ramp(rolling(seed, at, 4), -0.5, 0.3),
            false => ramp(rolling(seed, at, 7), -0.22, 0.2),
        }
    }
}

/// Whether a tunnel may break through the ground here. It errs towards yes.
pub(super) fn may_open(seed: Seed, at: IVec2, height: i32) -> bool {
    LAYERS.iter().enumerate().any(|(nth, layer)| {
        layer.may_touch(height - 1, height)
            && Layer::course(seed, nth, at).abs() < GIRTH + 0.03
            && (layer.middle(seed, nth, at) - height as f32).abs() < TUNNEL + 3.0
    })
}

/// What a column's caves must keep clear of.
#[derive(Clone, Debug)]
pub(super) struct Caves {
    /// For each of its five by five samples, the height that they stay below.
    ceilings: [i16; 25],
}

fn sample_at(corner: IVec2, index: usize) -> IVec2 {
    corner + IVec2::new(index as i32 % 5, index as i32 / 5) * PITCH
}

impl Caves {
    pub(super) fn new(relief: &Relief, corner: IVec2) -> Self {
        let ceiling = |index| {
            let at = sample_at(corner, index);
            let around = (0..9).map(|step| relief.sample(at, [step % 3 - 1, step / 3 - 1]));
            let lowest = around.fold(TOP, |lowest, sample| lowest.min(sample.height as i32));
            let is_settled = relief.village().is_some_and(|village| village.clears(at));
            (if lowest <= SEA || is_settled {
                lowest - COVER
            } else {
                TOP
            }) as i16
        };
        Self {
            ceilings: from_fn(ceiling),
        }
    }

    pub(super) fn carve(&self, seed: Seed, chunk: IVec3, sketch: &mut Sketch) {
        let (corner, floor) = (chunk.xz() * SIDE, chunk.y * SIDE);
        let mut hollow = [0; 256];
        for (nth, layer) in LAYERS.iter().enumerate() {
            if layer.may_touch(floor, floor + SIDE) {
                self.hollow(seed, nth, corner, sketch, &mut hollow);
            }
        }
        let molten = sketch.bits(BOTTOM..LAVA);
        for (column, bits) in hollow
            .into_iter()
            .enumerate()
            .filter(|(_, bits)| *bits != 0)
        {
            sketch.paint(column, bits & !molten, Block::AIR);
            sketch.paint(column, bits & molten, Block::LAVA);
            // Only where it is sure to be dark, and to have rock all round.
            if floor + SIDE < SEA {
                let at = corner + IVec2::new(column as i32 % SIDE, column as i32 / SIDE);
                furnish(seed, at, column, bits, sketch);
            }
        }
    }

    /// Adds one layer's hollows to a chunk's.
    fn hollow(&self, seed: Seed, nth: usize, corner: IVec2, sketch: &Sketch, hollow: &mut Mask) {
        let layer = &LAYERS[nth];
        let courses: [f32; 25] = from_fn(|at| Layer::course(seed, nth, sample_at(corner, at)));
        let mut samples = [None; 25];
        for cell in (0..20).filter(|cell| cell % 5 != 4) {
            let corners = [cell, cell + 1, cell + 5, cell + 6];
            let all = |test: fn(f32) -> bool| corners.iter().all(|at| test(courses[*at]));
            let is_solid = match layer.is_cavern {
                true => all(|course| course < 0.1),
                false => all(|course| course > GIRTH) || all(|course| course < -GIRTH),
            };
            if is_solid {
                continue;
            }
            let [first, east, south, last] = corners.map(|index| {
                *samples[index].get_or_insert_with(|| {
                    let at = sample_at(corner, index);
                    let middle = layer.middle(seed, nth, at);
                    // It narrows to an end before it meets its ceiling.
                    let room = ramp(f32::from(self.ceilings[index]) - middle, 0.0, 5.0);
                    Vec3::new(courses[index], middle, layer.girth(seed, nth, at) * room)
                })
            });
            let middles = [first.y, east.y, south.y, last.y].map(|middle| middle as i32);
            let span =
                |middle: i32| middle - layer.reach() as i32 - 4..middle + layer.reach() as i32 + 4;
            if middles.iter().all(|middle| sketch.bits(span(*middle)) == 0) {
                continue;
            }
            let allowed = sketch.bits(BOTTOM + 2..self.ceilings[cell].into());
            for step in 0..16 {
                let (x, z) = (step % 4, step / 4);
                let blend = |part: fn(Vec3) -> f32| {
                    let along = |one, other| mix(part(one), part(other), x as f32 / 4.0);
                    mix(along(first, east), along(south, last), z as f32 / 4.0)
                };
                let (course, middle, girth) = (blend(|v| v.x), blend(|v| v.y), blend(|v| v.z));
                let openness = match layer.is_cavern {
                    true => ((course - 0.1) * 2.5).min(1.0) * girth - 0.03,
                    false => girth - course * course / (GIRTH * GIRTH) - 0.08,
                };
                if openness > 0.0 {
                    // Floors are flatter than roofs.
                    let half = layer.reach() * openness.sqrt();
                    let height = |height: f32| (height + 256.5) as i32 - 256;
                    let bits = sketch.bits(height(middle - 0.6 * half)..height(middle + half));
                    hollow[cell % 5 * 4 + x + (cell / 5 * 4 + z) * 16] |= bits & allowed;
                }
            }
        }
    }
}

/// Gives a column's cave floors moss and glowcaps, or crystals, or a rare mushroom.
fn furnish(seed: Seed, at: IVec2, column: usize, hollow: u16, sketch: &mut Sketch) {
    let floors = hollow & sketch.holding(column, Block::AIR);
    let floors = floors & sketch.holding(column, Block::STONE) << 1;
    if floors == 0 {
        return;
    }
    let seed = seed.of(Chance::Grottoes, 0);
    let (kind, luck) = (rolling(seed, at, 6), hash(seed, at.x, at.y) % 200);
    let (ground, plant) = match (kind, luck) {
        (0.2.., 0..5) => (Block::MOSS, Block::GLOWCAP),
        (0.2.., 5..16) => (Block::MOSS, Block::FERN),
        (0.2.., _) => (Block::MOSS, Block::AIR),
        (..-0.3, 0..5) => (Block::AMETHYST, Block::CRYSTAL_SHARD),
        (_, 0) => (Block::STONE, Block::BROWN_MUSHROOM),
        (_, 1) => (Block::STONE, Block::RED_MUSHROOM),
        _ => return,
    };
    for height in ones(floors) {
        sketch.paint(column, 1 << (height - 1), ground);
        sketch.paint(column, 1 << height, plant);
    }
}
