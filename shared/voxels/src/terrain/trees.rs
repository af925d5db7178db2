//! Trees, boulders and other things that stand alone. Each cell of a grid may hold one.

use super::ground::{COOL, FREEZING, Ground, WARM, WOODED};
use super::{Biome, Chance, Relief, Seed, caves};
use crate::canvas::Canvas;
use crate::noise::{Dice, hash, mix, ramp, share};
use crate::{Block, SEA};
use glam::{IVec2, IVec3, Vec3Swizzles};

/// The farthest that any of them spreads from its foot.
pub(super) const REACH: i32 = 4;
/// Blocks along a cell's side.
const CELL: i32 = 7;
/// The height at which the last trees give up.
const TREE_LINE: f32 = 100.0;

#[derive(Clone, Copy)]
pub(super) enum Tree {
    Oak,
    GreatOak,
    Birch,
    Cherry,
    Maple,
    Pine,
    SnowyPine,
    Palm,
    /// Flat on top, alone in dry grass.
    Parasol,
    Shrub,
    Toadstool,
    Boulder,
    IceSpire,
}

pub(super) fn scatter(seed: Seed, relief: &Relief, canvas: &mut dyn Canvas) {
    let (corner, side) = canvas.square();
    let cell = |at: IVec2| at.div_euclid(IVec2::splat(CELL));
    let (first, last) = (cell(corner - REACH), cell(corner + side - 1 + REACH));
    for z in first.y..=last.y {
        for x in first.x..=last.x {
            let mut dice = Dice(hash(seed.of(Chance::Trees, 0), x, z));
            let at = IVec2::new(x, z) * CELL + IVec2::new(dice.roll(CELL - 1), dice.roll(CELL - 1));
            if !canvas.is_near(at, REACH) {
                continue;
            }
            let ground = relief.ground(at);
            if let Some(tree) = choose(&ground, &mut dice)
                && !caves::may_open(seed, at, ground.height)
            {
                tree.draw(canvas, IVec3::new(at.x, ground.height, at.y), dice);
            }
        }
    }
}

fn choose(ground: &Ground, dice: &mut Dice) -> Option<Tree> {
    use Tree::*;
    if ground.settled || ground.height < SEA {
        return None;
    }
    // Woods thin out towards their edges and towards the peaks.
    let density = ramp(ground.damp, WOODED - 0.12, WOODED + 0.12) * 0.82 + 0.02;
    let density = density * ramp(ground.height as f32, TREE_LINE, TREE_LINE - 40.0);
    let (roll, is_wooded) = (dice.roll(1000), ground.damp > WOODED);
    let is_rooted = ground.is_fertile() || ground.top == Block::SNOW;
    let is_waterside = ground.top == Block::SAND && ground.height < SEA + 3;
    Some(match ground.biome {
        _ if is_waterside && ground.warmth > 0.08 && roll < 130 => Palm,
        Biome::Snow if ground.warmth < FREEZING - 0.12 && ground.variety > 0.2 && roll >= 860 => {
            IceSpire
        }
        _ if !is_rooted => return None,
        _ if roll >= 992 => Boulder,
        _ if roll >= 955 && ground.warmth > COOL => Shrub,
        _ if roll as f32 >= density * 1000.0 => return None,
        _ if ground.frozen => SnowyPine,
        _ if ground.warmth < COOL + 0.08 * share(dice.0) || ground.height > 60 => Pine,
        _ if ground.warmth > WARM && !is_wooded => Parasol,
        _ if ground.warmth > WARM + 0.1 => dice.pick(&[Palm, GreatOak, Parasol]),
        _ if ground.damp > 0.4 && roll < 40 => Toadstool,
        _ => match ground.variety + 0.16 * (share(dice.0) - 0.5) {
            0.3.. => Cherry,
            ..-0.25 => dice.pick(&[Maple, Maple, Maple, Birch]),
            ..-0.08 => dice.pick(&[Birch, Birch, Oak]),
            _ => dice.pick(&[Oak, Oak, Oak, GreatOak, GreatOak, Birch]),
        },
    })
}

impl Tree {
    /// `foot` is the first block above the ground.
    pub(super) fn draw(self, canvas: &mut dyn Canvas, foot: IVec3, dice: Dice) {
        let mut growth = Growth { canvas, foot, dice };
        match self {
            Self::Oak => growth.round(Block::OAK_LOG, Block::OAK_LEAVES, 4, 3.0, 1.0),
            Self::Birch => growth.round(Block::BIRCH_LOG, Block::BIRCH_LEAVES, 6, 2.3, 1.5),
            Self::Maple => growth.round(Block::MAPLE_LOG, Block::MAPLE_LEAVES, 5, 3.1, 1.1),
            Self::Parasol => growth.round(Block::MAPLE_LOG, Block::BIRCH_LEAVES, 5, 4.0, 0.45),
            Self::GreatOak => growth.spreading(Block::OAK_LOG, Block::OAK_LEAVES, 7),
            Self::Cherry => growth.spreading(Block::CHERRY_LOG, Block::CHERRY_LEAVES, 5),
            Self::Pine => growth.pine(Block::PINE_LEAVES),
            Self::SnowyPine => growth.pine(Block::SNOWY_LEAVES),
            Self::Palm => growth.palm(),
            Self::Shrub => growth.crown(IVec3::ZERO, 1.8, 0.8, Block::OAK_LEAVES),
            Self::Toadstool => growth.round(Block::MUSHROOM_STALK, Block::RED_CAP, 4, 2.7, 0.5),
            Self::Boulder => growth.crown(IVec3::NEG_Y, 2.3, 1.1, Block::MOSSY_COBBLE),
            Self::IceSpire => growth.spire(),
        }
    }
}

/// One tree as it is drawn. Places count from its foot.
struct Growth<'a> {
    canvas: &'a mut dyn Canvas,
    foot: IVec3,
    dice: Dice,
}

impl Growth<'_> {
    fn stem(&mut self, from: IVec3, length: i32, block: Block) {
        let from = self.foot + from;
        self.canvas.stem(from.xz(), from.y..from.y + length, block);
    }

    /// Fills what `run` gives for each column's squared distance from `middle`, counted from there.
    fn spread(
        &mut self,
        middle: IVec3,
        reach: i32,
        block: Block,
        run: impl Fn(IVec2, i32) -> [i32; 2],
    ) {
        let (middle, (corner, side)) = (self.foot + middle, self.canvas.square());
        let low = (middle.xz() - reach).max(corner);
        let high = (middle.xz() + reach + 1).min(corner + side);
        for z in low.y..high.y {
            for x in low.x..high.x {
                let at = IVec2::new(x, z);
                let [from, to] = run(at, at.distance_squared(middle.xz()));
                if from < to {
                    self.canvas.grow(at, middle.y + from..middle.y + to, block);
                }
            }
        }
    }

    /// A ball that is `stretch` times as tall as it is wide, and flatter below.
    fn crown(&mut self, middle: IVec3, radius: f32, stretch: f32, block: Block) {
        let seed = self.dice.0;
        self.spread(middle, radius as i32, block, |at, squared| {
            let rest = radius * radius - squared as f32 - 1.5 * share(hash(seed, at.x, at.y));
            // A true ball of so few blocks looks like a box, so its shoulders are lowered.
            let half = mix(rest.max(0.0).sqrt(), rest.max(0.0) / radius, 0.6) * stretch;
            [-((half * 0.7) as i32), (half + 0.95) as i32]
        });
    }

    fn round(&mut self, log: Block, leaves: Block, least: i32, radius: f32, stretch: f32) {
        let (height, fuller) = (least + self.dice.roll(3), self.dice.roll(3));
        self.stem(IVec3::ZERO, height, log);
        self.crown(
            IVec3::Y * height,
            radius + 0.3 * fuller as f32,
            stretch,
            leaves,
        );
    }

    /// A trunk with three boughs, each under a crown of its own.
    fn spreading(&mut self, log: Block, leaves: Block, least: i32) {
        let (height, first) = (least + self.dice.roll(3), self.dice.roll(4));
        self.stem(IVec3::ZERO, height + 1, log);
        for nth in first..first + 3 {
            let way = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z][nth as usize % 4];
            let fork = IVec3::Y * (height - 2 - self.dice.roll(2));
            self.stem(fork + way, 1, log.with_state(1 + nth as u8 % 2));
            self.crown(fork + way * 2 + IVec3::Y, 2.8, 0.7, leaves);
        }
        self.crown(IVec3::Y * height, 3.5, 0.75, leaves);
    }

    /// Skirts of needles, each narrower than the one below. `tops` is what lies on them.
    fn pine(&mut self, tops: Block) {
        let (skirts, bare) = (3 + self.dice.roll(2), 2 + self.dice.roll(2));
        self.stem(IVec3::ZERO, bare + 2 * skirts - 1, Block::PINE_LOG);
        for skirt in 0..skirts {
            let [wide, narrow] = [[1, 0], [4, 1], [6, 2], [10, 4]][(skirts - 1 - skirt) as usize];
            let middle = IVec3::Y * (bare + 2 * skirt);
            let tall = if narrow == 0 { 3 } else { 2 };
            self.spread(middle, 2, Block::PINE_LEAVES, |_, squared| {
                [0, if squared <= narrow { 2 } else { 0 }]
            });
            self.spread(middle, 3, tops, |_, squared| match squared {
                0 => [0, tall],
                _ => [0, (squared <= wide).into()],
            });
        }
    }

    /// A trunk with a kink in it, under fronds that droop at their ends.
    fn palm(&mut self) {
        let lean = self
            .dice
            .pick(&[IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z]);
        let (kink, height) = (3 + self.dice.roll(2), 6 + self.dice.roll(3));
        self.stem(IVec3::ZERO, kink, Block::PALM_LOG);
        self.stem(
            lean + IVec3::Y * (kink - 1),
            height - kink + 1,
            Block::PALM_LOG,
        );
        let top = lean + IVec3::Y * height;
        self.spread(top, 3, Block::PALM_LEAVES, |_, squared| match squared {
            0 => [0, 2],
            1 | 2 | 4 => [0, 1],
            8 => [-1, 0],
            9 => [-2, 0],
            _ => [0, 0],
        });
    }

    fn spire(&mut self) {
        let height = 6 + self.dice.roll(10);
        self.spread(
            IVec3::ZERO,
            2,
            Block::PACKED_ICE,
            |_, squared| match squared {
                0..6 => [-2, height / (1 + squared)],
                _ => [0, 0],
            },
        );
    }
}
