//! The built-in castle: a moat, a wall with four towers and a gatehouse, gardens, and a keep.

use super::FLAT;
use super::houses::{BLUE_ROOF, Style, lamp};
use super::trees::Tree;
use crate::Block;
use crate::canvas::Canvas;
use crate::frame::{EAST, Frame, NORTH, SOUTH, UPSIDE_DOWN, WEST};
use crate::noise::{Dice, hash};
use glam::{IVec2, IVec3};

/// The courtyard's middle. The gate faces the origin, where players start.
const MIDDLE: IVec3 = IVec3::new(0, FLAT, -62);
/// From there to the middle of each wall, which is three thick.
const WALL: i32 = 24;
/// The height of the walk along the walls.
const WALK: i32 = 9;
/// From the middle to the moat's far bank.
const BANK: i32 = 35;
const STONE: Block = Block::LIMESTONE_BRICKS;
const TRIM: Block = Block::STONE_BRICKS;

pub(super) fn draw(canvas: &mut dyn Canvas) {
    let mut castle = Frame::new(canvas, MIDDLE);
    if !castle.matters(-MIDDLE.z + 8) {
        return;
    }
    for half in BANK - 6..=BANK {
        castle.walls([half, half], [-4, -1], Block::MOSSY_COBBLE);
    }
    for half in BANK - 5..BANK {
        castle.walls([half, half], [-3, -1], Block::WATER);
    }
    for turns in 0..4 {
        side(&mut castle.at([0; 3], turns));
    }
    for turns in 0..4 {
        let mut quarter = castle.at([0; 3], turns);
        tower(&mut quarter.at([WALL, 0, WALL], 0), 4.5, 16);
        // The walk runs through it.
        quarter.fill([WALL - 5, WALK, WALL], [WALL, WALK + 2, WALL], Block::AIR);
        quarter.fill([WALL, WALK, WALL - 5], [WALL, WALK + 2, WALL], Block::AIR);
    }
    gatehouse(&mut castle.at([0, 0, WALL], 0));
    courtyard(&mut castle);
    keep(&mut castle.at([0, 0, -8], 0));
    approach(&mut castle);
}

/// The wall towards +Z, and the lilies before it.
fn side(castle: &mut Frame) {
    castle.fill([-WALL, 0, WALL - 1], [WALL, WALK - 1, WALL + 1], STONE);
    castle.fill(
        [-WALL, 0, WALL + 1],
        [WALL, 1, WALL + 1],
        Block::MOSSY_STONE_BRICKS,
    );
    let corbel = Block::STONE_BRICK_STAIRS.with_state(NORTH + UPSIDE_DOWN);
    castle.fill(
        [-WALL, WALK - 1, WALL + 2],
        [WALL, WALK - 1, WALL + 2],
        corbel,
    );
    castle.fill([-WALL, WALK, WALL + 2], [WALL, WALK, WALL + 2], TRIM);
    for x in (0..WALL).step_by(2) {
        castle.pair([x, WALK + 1, WALL + 2], [x, WALK + 1, WALL + 2], TRIM);
    }
    castle.pair([13, 3, WALL + 2], [14, WALK - 2, WALL + 2], Block::RED_WOOL);
    castle.pair([13, 5, WALL + 2], [14, 5, WALL + 2], Block::YELLOW_WOOL);
    for x in [10, 16] {
        castle.pair(
            [x, WALK + 2, WALL + 2],
            [x, WALK + 2, WALL + 2],
            Block::LANTERN,
        );
        let torch = Block::TORCH.with_state(1 + SOUTH);
        castle.pair([x, 3, WALL - 2], [x, 3, WALL - 2], torch);
    }
    for x in [-23, -11, 8, 19, 27] {
        castle.set([x, 0, BANK - 1 - x.rem_euclid(4)], Block::LILY_PAD);
    }
}

/// A round tower under a pointed roof with a pennant.
fn tower(frame: &mut Frame, radius: f32, height: i32) {
    if !frame.matters(radius as i32 + 5) {
        return;
    }
    let eaves = radius + 1.2;
    let roof = |distance: f32| height + 1 + ((eaves - distance) * 2.1) as i32;
    frame.round(eaves, |frame, at, distance| {
        if distance <= radius {
            frame.post(at, [0, height], STONE);
            frame.post(at, [0, 1], Block::MOSSY_STONE_BRICKS);
        }
        frame.post(at, [height, height], TRIM);
        frame.post(at, [height + 1, roof(distance)], Block::BLUE_SHINGLES);
        if distance <= radius - 1.5 {
            frame.post(at, [WALK, height - 1], Block::AIR);
        } else if distance <= radius && at.x * at.y == 0 {
            frame.post(at, [height - 4, height - 2], Block::YELLOW_GLASS);
        }
    });
    let tip = roof(0.0);
    frame.set([0, height - 1, 0], Block::SUNSTONE);
    frame.post(IVec2::ZERO, [tip + 1, tip + 4], Block::IRON_RAILING);
    frame.fill([1, tip + 4, 0], [3, tip + 4, 0], Block::RED_WOOL);
    frame.fill([1, tip + 3, 0], [2, tip + 3, 0], Block::RED_WOOL);
}

fn gatehouse(gate: &mut Frame) {
    gate.solid([5, 3], [0, 13], STONE);
    gate.walls([5, 3], [14, 14], TRIM);
    for x in [-6, 6] {
        tower(&mut gate.at([x, 0, 2], 0), 2.9, 16);
    }
    gate.fill([-9, WALK, 0], [9, WALK + 2, 0], Block::AIR);
    gate.fill([-3, 0, 3], [3, 7, 3], TRIM);
    gate.solid([2, 3], [0, 5], Block::AIR);
    gate.solid([1, 3], [6, 6], Block::AIR);
    let haunch = Block::STONE_BRICK_STAIRS.with_state(EAST + UPSIDE_DOWN);
    gate.pair([2, 5, -3], [2, 5, 3], haunch);
    gate.fill([-2, 4, 2], [2, 6, 2], Block::LATTICE);
    gate.fill([-1, 9, 3], [1, 11, 3], Block::RED_WOOL);
    gate.set([0, 10, 3], Block::GOLD_BLOCK);
    gate.pair([3, 3, 4], [3, 3, 4], Block::TORCH.with_state(1 + NORTH));
    gate.set([0, 6, 0], Block::LANTERN.with_state(1));
    for x in [0, 2] {
        gate.pair([x, 15, 3], [x, 15, 3], TRIM);
    }
}

fn courtyard(castle: &mut Frame) {
    castle.fill([-2, -1, 0], [2, -1, BANK - 6], Block::COBBLE);
    castle.fill([-22, -1, 12], [22, -1, 14], Block::COBBLE);
    // Steps up to the walk, on both sides.
    for step in 0..WALK {
        let z = 11 - step;
        castle.pair([21, -1, z], [22, step - 1, z], STONE);
        let stairs = Block::STONE_BRICK_STAIRS.with_state(NORTH);
        castle.pair([21, step, z], [22, step, z], stairs);
    }
    castle.pair([21, 0, 1], [22, WALK - 1, 2], STONE);
    castle.pair([4, 0, 16], [17, 0, 16], Block::LAVENDER);
    castle.pair([4, 0, 10], [17, 0, 10], Block::POPPY);
    for (x, z) in [(-14, 6), (14, 6), (-16, -10), (16, -10)] {
        plant(castle, [x, z], Tree::Cherry);
    }
    for (x, z) in [(-3, 11), (3, 11), (-3, 17), (3, 17)] {
        lamp(&mut castle.at([x, 0, z], 0), Style::Cabin);
    }
}

/// The great hall, with a throne at its far end and the tallest tower behind that.
fn keep(keep: &mut Frame) {
    let (half, height) = ([8, 10], 15);
    keep.solid(half, [-1, -1], Block::CHEQUER_TILES);
    keep.walls(half, [0, height - 1], STONE);
    keep.walls(half, [0, 0], TRIM);
    keep.at([0; 3], 1).gable([10, 8], height, BLUE_ROOF, STONE);
    for (x, z) in [(-9, 10), (9, 10)] {
        tower(&mut keep.at([x, 0, z], 0), 2.3, 20);
    }
    tower(&mut keep.at([0, 0, -11], 0), 4.4, 36);
    keep.fill([-7, 0, -9], [7, height - 1, -6], Block::AIR);
    keep.fill([-7, 0, -10], [7, height, -10], STONE);
    let panes = [
        Block::BLUE_GLASS,
        Block::RED_GLASS,
        Block::GREEN_GLASS,
        Block::ORANGE_GLASS,
    ];
    for (z, pane) in [-6, -2, 2, 6].into_iter().zip(panes) {
        keep.pair([8, 4, z], [8, 10, z], pane);
        keep.pair([5, 0, z], [5, height + 2, z], Block::MARBLE_COLUMN);
        keep.pair([4, 3, z], [4, 3, z], Block::TORCH.with_state(1 + EAST));
        keep.pair([6, 6, z], [6, 6, z], Block::TORCH.with_state(1 + WEST));
        keep.pair([9, 0, z - 2], [9, 9, z - 2], TRIM);
        let shoulder = Block::STONE_BRICK_STAIRS.with_state(WEST);
        keep.pair([9, 10, z - 2], [9, 10, z - 2], shoulder);
    }
    for z in [-4, 4] {
        keep.fill([0, 10, z], [0, height + 7, z], Block::IRON_RAILING);
        keep.set([0, 9, z], Block::SUNSTONE);
    }
    // The rose window, above the door.
    for (x, y) in (-3..=3).flat_map(|x| (-3..=3).map(move |y| (x, y))) {
        let pane = match x * x + y * y {
            0 => Block::SUNSTONE,
            1 | 2 => Block::YELLOW_GLASS,
            4 | 5 => Block::RED_GLASS,
            8..=10 => Block::BLUE_GLASS,
            _ => continue,
        };
        keep.set([x, 15 + y, 10], pane);
    }
    keep.fill([-2, 0, 10], [2, 5, 11], Block::POLISHED_MARBLE);
    keep.fill([-1, 0, 10], [1, 4, 11], Block::AIR);
    keep.pair([2, 6, 11], [2, 6, 11], Block::LANTERN);
    keep.fill([-1, 0, -5], [1, 0, 11], Block::RED_CARPET);
    keep.fill([-3, 0, -9], [3, 0, -7], Block::POLISHED_MARBLE);
    keep.fill(
        [-3, 0, -6],
        [3, 0, -6],
        Block::MARBLE_STAIRS.with_state(NORTH),
    );
    keep.fill([-2, 1, -9], [2, 9, -9], Block::RED_WOOL);
    keep.fill([0, 1, -9], [0, 3, -9], Block::GOLD_BLOCK);
    keep.set([0, 4, -9], Block::RUBY_BLOCK);
    keep.set([0, 1, -8], Block::MAPLE_STAIRS.with_state(NORTH));
    keep.pair([1, 1, -8], [1, 1, -8], Block::GOLD_BLOCK);
    keep.pair([3, 1, -8], [3, 1, -8], Block::LANTERN);
}

/// The bridge, the road from where players start, and the trees outside.
fn approach(castle: &mut Frame) {
    castle.fill([-3, -1, BANK - 6], [3, -1, BANK], Block::PINE_PLANKS);
    castle.pair([3, 0, BANK - 6], [3, 0, BANK], Block::PINE_FENCE);
    castle.fill([-2, -1, BANK + 1], [2, -1, 3 - MIDDLE.z], Block::PATH);
    for z in [BANK + 1, BANK + 11, BANK + 21] {
        for x in [-3, 3] {
            lamp(&mut castle.at([x, 0, z], 0), Style::Cabin);
        }
        castle.pair([3, 0, z + 2], [3, 0, z + 8], Block::BUTTERCUP);
    }
    let mut dice = Dice(0);
    for cell in 0..13 * 13 {
        let [x, z] = [cell % 13, cell / 13].map(|cell| (cell - 6) * 10 + dice.roll(7) - 3);
        let tree = dice.pick(&[
            Tree::Oak,
            Tree::GreatOak,
            Tree::Birch,
            Tree::Maple,
            Tree::Pine,
        ]);
        let (is_outside, hides_it) = (x.abs().max(z.abs()) > BANK + 5, z > 0 && x.abs() < 34);
        if is_outside && !hides_it && x * x + z * z < 66 * 66 {
            plant(castle, [x, z], tree);
        }
    }
}

fn plant(castle: &mut Frame, [x, z]: [i32; 2], tree: Tree) {
    let mut bed = castle.at([x, 0, z], 0);
    if bed.matters(super::trees::REACH) {
        let (canvas, foot) = bed.parts();
        tree.draw(canvas, foot, Dice(hash(0, x, z)));
    }
}
