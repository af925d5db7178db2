//! A village's buildings. Each stands on the origin of a plot of 11 by 11, with its lane towards +Z.

use super::trees::Tree;
use crate::Block;
use crate::frame::{EAST, Frame, NORTH, Roofing, SOUTH};
use crate::noise::Dice;

/// From a plot's middle to the end of its path.
pub(super) const REACH: i32 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// White walls in dark frames, under tiles or thatch.
    Timber,
    /// Boards under blue shingles.
    Cabin,
    /// Sandstone, with flat roofs.
    Adobe,
}

pub(super) const RED_ROOF: Roofing = Roofing(Block::RED_SHINGLE_STAIRS, Block::RED_SHINGLE_SLAB);
pub(super) const BLUE_ROOF: Roofing = Roofing(Block::BLUE_SHINGLE_STAIRS, Block::BLUE_SHINGLE_SLAB);
const THATCH: Roofing = Roofing(Block::THATCH_STAIRS, Block::THATCH_SLAB);
const CLOTHS: [(Block, Block); 4] = [
    (Block::RED_WOOL, Block::RED_CARPET),
    (Block::BLUE_WOOL, Block::BLUE_CARPET),
    (Block::YELLOW_WOOL, Block::YELLOW_CARPET),
    (Block::TEAL_WOOL, Block::TEAL_CARPET),
];

impl Style {
    fn choose<T: Copy>(self, timber: T, cabin: T, adobe: T) -> T {
        [timber, cabin, adobe][self as usize]
    }

    pub(super) fn paving(self) -> Block {
        self.choose(Block::COBBLE, Block::SLATE_BRICKS, Block::MUD_BRICKS)
    }

    fn masonry(self) -> Block {
        self.choose(Block::STONE_BRICKS, Block::COBBLE, Block::SANDSTONE_BRICKS)
    }

    fn beam(self) -> Block {
        self.choose(Block::OAK_LOG, Block::PINE_LOG, Block::CARVED_SANDSTONE)
    }

    fn fence(self) -> Block {
        self.choose(Block::OAK_FENCE, Block::PINE_FENCE, Block::PALM_FENCE)
    }

    fn roof(self) -> Roofing {
        let sandstone = Roofing(Block::SANDSTONE_STAIRS, Block::SANDSTONE_SLAB);
        self.choose(RED_ROOF, BLUE_ROOF, sandstone)
    }
}

pub(super) fn cottage(plot: &mut Frame, style: Style, mut dice: Dice) {
    house(plot, style, [3 + dice.roll(2), 3], 1, dice);
}

pub(super) fn hall(plot: &mut Frame, style: Style, dice: Dice) {
    house(plot, style, [4, 4], 2, dice);
}

fn house(plot: &mut Frame, style: Style, half: [i32; 2], storeys: i32, mut dice: Dice) {
    let ([x, z], height) = (half, 4 * storeys);
    let wall = dice.pick(style.choose(
        &[
            Block::WHITE_PLASTER,
            Block::WHITE_PLASTER,
            Block::BRICKS,
            Block::BIRCH_PLANKS,
        ],
        &[
            Block::PINE_PLANKS,
            Block::PINE_PLANKS,
            Block::MAPLE_PLANKS,
            Block::RED_PLASTER,
        ],
        &[
            Block::SANDSTONE,
            Block::WHITE_PLASTER,
            Block::WHITE_PLASTER,
            Block::OCHRE_ROCK,
        ],
    ));
    let upper = style.choose(dice.pick(&[Block::TIMBER_FRAME, wall]), wall, wall);
    let (cloth, carpet) = dice.pick(&CLOTHS);
    plot.solid(half, [-1, -1], Block::OAK_PLANKS);
    plot.solid(half, [0, height - 1], Block::AIR);
    plot.walls(half, [1, height - 1], wall);
    plot.walls(half, [-1, 0], style.masonry());
    if storeys > 1 {
        plot.walls(half, [4, height - 1], upper);
        plot.walls(
            half,
            [3, 3],
            style.choose(Block::PINE_PLANKS, Block::OAK_PLANKS, wall),
        );
    }
    plot.corners(half, [0, height - 1], style.beam());
    for floor in (0..height).step_by(4) {
        for side in [-z, z] {
            plot.pair([2, floor + 1, side], [2, floor + 2, side], Block::GLASS);
        }
        plot.pair([x, floor + 1, 0], [x, floor + 2, 0], Block::GLASS);
        plot.set([x - 1, floor, z - 1], Block::BARREL);
        plot.set([x - 1, floor + 1, z - 1], Block::LANTERN);
        plot.fill(
            [1 - x, floor, z - 1],
            [1 - x, floor + 1, z - 1],
            Block::BOOKSHELF,
        );
    }
    if storeys > 1 {
        plot.solid([x - 1, z - 1], [3, 3], Block::OAK_PLANKS);
        plot.fill([-2, 3, 1 - z], [1, 3, 1 - z], Block::AIR);
        for step in 0..4 {
            plot.set([step - 2, step, 1 - z], Block::OAK_STAIRS.with_state(EAST));
        }
    }
    let bedroom = height - 4;
    plot.set([1 - x, bedroom, -1], Block::WHITE_WOOL);
    plot.set([1 - x, bedroom, 0], cloth);
    plot.solid([1, 1], [0, 0], carpet);
    doorway(plot, z);
    if style == Style::Adobe {
        plot.solid(half, [height, height], Block::SANDSTONE_BRICKS);
        plot.walls(half, [height + 1, height + 1], Block::SANDSTONE_SLAB);
        plot.corners(half, [height + 1, height + 1], style.beam());
        plot.fill([-2, 3, z + 1], [2, 3, z + 2], cloth);
        plot.pair([2, 0, z + 2], [2, 2, z + 2], style.fence());
        return;
    }
    let roof = dice.pick(&[style.roof(), style.choose(THATCH, BLUE_ROOF, THATCH)]);
    match dice.roll(2) {
        0 => plot.gable(half, height, roof, upper),
        _ => plot.at([0; 3], 1).gable([z, x], height, roof, upper),
    }
    let chimney = [x - 1, height + x, 1 - z];
    plot.fill([x - 1, height, 1 - z], chimney, Block::BRICKS);
    let flower = dice.pick(&[Block::POPPY, Block::CORNFLOWER, Block::FOXGLOVE]);
    let flower = style.choose(flower, Block::BERRY_BUSH, flower);
    plot.pair([2, 0, z + 1], [x, 0, z + 1], flower);
}

/// An opening in the wall at `z`, with a torch above it and a path to the lane.
fn doorway(plot: &mut Frame, z: i32) {
    plot.fill([0, 0, z], [0, 1, REACH], Block::AIR);
    plot.fill([0, -1, z + 1], [0, -1, REACH], Block::PATH);
    plot.set([0, 2, z + 1], Block::TORCH.with_state(1 + NORTH));
}

/// A bell tower, with stairs that wind up the inside of its walls.
pub(super) fn tower(plot: &mut Frame, style: Style, _: Dice) {
    plot.solid([3, 3], [-1, 11], style.masonry());
    plot.solid([2, 2], [0, 10], Block::AIR);
    plot.corners([3, 3], [0, 15], style.beam());
    plot.fill([-1, 11, 2], [2, 11, 2], Block::AIR);
    plot.set([2, 11, 1], Block::AIR);
    for flight in 0..4 {
        let (mut side, floor) = (plot.at([0; 3], flight), 3 * i32::from(flight));
        for step in 0..3 {
            side.set(
                [-2, floor + step, 1 - step],
                Block::OAK_STAIRS.with_state(NORTH),
            );
        }
        side.set([-2, floor + 2, -2], Block::OAK_PLANKS);
        side.fill([0, 7, 3], [0, 8, 3], Block::YELLOW_GLASS);
        side.fill([-2, 12, 3], [2, 12, 3], style.fence());
        for step in 0..4 {
            let (edge, stairs) = (4 - step, style.roof().0.with_state(NORTH));
            side.fill(
                [-edge, 16 + step, edge],
                [edge - 1, 16 + step, edge],
                stairs,
            );
        }
    }
    plot.solid([3, 3], [16, 16], style.masonry());
    plot.fill([0, 17, 0], [0, 20, 0], style.masonry());
    plot.set([0, 21, 0], Block::LANTERN);
    plot.set([0, 15, 0], Block::GOLD_BLOCK);
    plot.set([0, 14, 0], Block::LANTERN.with_state(1));
    plot.set([0, 10, 0], Block::LANTERN.with_state(1));
    doorway(plot, 3);
}

pub(super) fn stall(plot: &mut Frame, style: Style, mut dice: Dice) {
    let (cloth, _) = dice.pick(&CLOTHS);
    plot.solid([3, 2], [0, 0], Block::AIR);
    plot.corners([3, 2], [0, 2], style.fence());
    for x in -3..=3 {
        let stripe = if x % 2 == 0 { Block::WHITE_WOOL } else { cloth };
        plot.fill([x, 3, -2], [x, 3, 2], stripe);
        plot.fill([x, 4, -1], [x, 4, 1], stripe);
    }
    for x in -2..=2 {
        let wares = [
            Block::CRATE,
            Block::BARREL,
            Block::PUMPKIN,
            Block::MELON,
            Block::HAY,
        ];
        plot.set([x, 0, 2], dice.pick(&wares));
    }
    plot.set([0, 2, 0], Block::LANTERN.with_state(1));
}

pub(super) fn field(plot: &mut Frame, style: Style, mut dice: Dice) {
    plot.solid([5, 5], [0, 0], Block::AIR);
    plot.solid([4, 4], [-1, -1], Block::FARMLAND);
    plot.walls([5, 5], [0, 0], style.fence());
    plot.set([0, 0, 5], Block::AIR);
    plot.fill([0, -1, -4], [0, -1, 3], Block::WATER);
    for side in [-1, 1] {
        let crops = [
            Block::WHEAT,
            Block::WHEAT,
            Block::LAVENDER,
            Block::BERRY_BUSH,
        ];
        plot.fill([side, 0, -4], [4 * side, 0, 3], dice.pick(&crops));
    }
    plot.fill([4, 0, 4], [4, dice.roll(2), 4], Block::HAY);
}

pub(super) fn garden(plot: &mut Frame, style: Style, mut dice: Dice) {
    let blossom = dice.pick(&[Tree::Cherry, Tree::Maple, Tree::Birch]);
    let (canvas, foot) = plot.parts();
    style
        .choose(blossom, Tree::Pine, Tree::Palm)
        .draw(canvas, foot, dice);
    plot.fill([-1, 0, 3], [1, 0, 3], Block::OAK_STAIRS.with_state(NORTH));
}

pub(super) fn well(plot: &mut Frame, style: Style) {
    plot.solid([2, 2], [-4, 0], style.masonry());
    plot.solid([1, 1], [-3, 0], Block::WATER);
    plot.corners([2, 2], [1, 3], style.fence());
    for (z, rising) in [(-2, SOUTH), (2, NORTH)] {
        plot.fill([-2, 4, z], [2, 4, z], style.roof().0.with_state(rising));
    }
    plot.solid([2, 1], [4, 4], style.masonry());
    plot.solid([2, 1], [5, 5], style.roof().1);
    plot.set([0, 3, 0], Block::LANTERN.with_state(1));
}

pub(super) fn lamp(plot: &mut Frame, style: Style) {
    plot.fill([0; 3], [0, 2, 0], style.fence());
    plot.set([0, 3, 0], Block::LANTERN);
}
