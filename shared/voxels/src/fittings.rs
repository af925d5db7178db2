//! The boxes of doors, beds and the parts of circuits, and which way each of them lies.

use crate::block::bounds;
use crate::{Block, Bounds, Shape};
use glam::IVec3;
use std::sync::LazyLock;

/// By the numbers that states give them.
const WAYS: [IVec3; 6] = [
    IVec3::NEG_X,
    IVec3::X,
    IVec3::NEG_Z,
    IVec3::Z,
    IVec3::NEG_Y,
    IVec3::Y,
];
/// For the side that a door lies against when it is shut, the side that it swings to.
const SWUNG: [u8; 4] = [2, 3, 1, 0];
/// Places for a switch: the floor, and four walls.
const MOUNTS: u8 = 5;
const SHAPES: [Shape; 8] = [
    Shape::Door,
    Shape::Bed,
    Shape::Wire,
    Shape::Lever,
    Shape::Button,
    Shape::Plate,
    Shape::Repeater,
    Shape::Ram,
];

static BOXES: LazyLock<[[Vec<Bounds>; 16]; SHAPES.len()]> =
    LazyLock::new(|| SHAPES.map(|shape| std::array::from_fn(|state| build(shape, state as u8))));

/// A box that was drawn for -X, turned to another way.
pub(crate) fn turned(part: Bounds, way: u8) -> Bounds {
    let [one, other] = [part.min, part.max].map(|[x, y, z]| match way {
        0 => [x, y, z],
        1 => [16 - x, y, 16 - z],
        2 => [16 - z, y, x],
        3 => [z, y, 16 - x],
        4 => [y, x, z],
        _ => [y, 16 - x, z],
    });
    bounds(
        [0, 1, 2].map(|axis| one[axis].min(other[axis])),
        [0, 1, 2].map(|axis| one[axis].max(other[axis])),
    )
}

fn build(shape: Shape, state: u8) -> Vec<Bounds> {
    let (way, mount, is_on) = (
        state % 4,
        [4, 0, 1, 2, 3][usize::from(state % MOUNTS)],
        state >= MOUNTS,
    );
    let (way, parts) = match shape {
        Shape::Door if state & 4 == 0 => (way, vec![[0, 0, 0, 3, 16, 16]]),
        Shape::Door => (SWUNG[usize::from(way)], vec![[0, 0, 0, 3, 16, 16]]),
        Shape::Bed if state & 4 == 0 => (
            way,
            vec![
                [0, 4, 0, 15, 8, 16],
                [15, 4, 0, 16, 9, 16],
                [0, 0, 0, 16, 4, 16],
            ],
        ),
        Shape::Bed => (
            way,
            vec![
                [9, 4, 0, 16, 8, 16],
                [1, 4, 1, 9, 9, 15],
                [0, 0, 0, 16, 4, 16],
            ],
        ),
        Shape::Wire => (0, vec![[5, 0, 5, 11, 1, 11]]),
        Shape::Lever => {
            let handle = if is_on { 5 } else { 9 };
            (
                mount,
                vec![[0, 4, 5, 3, 12, 11], [3, handle, 7, 10, handle + 2, 9]],
            )
        }
        Shape::Button => (mount, vec![[0, 5, 5, 2 - u8::from(is_on), 11, 11]]),
        Shape::Plate => (0, vec![[1, 0, 1, 15, 2 - state.min(1), 15]]),
        Shape::Repeater => {
            let peg = 7 + 2 * (state / 4);
            let pegs = [[2, 2, 7, 4, 7, 9], [peg, 2, 5, peg + 2, 5, 11]];
            (way, vec![[0, 0, 0, 16, 2, 16], pegs[0], pegs[1]])
        }
        _ => (state, vec![[0, 0, 0, 4, 16, 16], [4, 6, 6, 16, 10, 10]]),
    };
    let part = |[a, b, c, d, e, f]: [u8; 6]| turned(bounds([a, b, c], [d, e, f]), way);
    parts.into_iter().map(part).collect()
}

pub(crate) fn boxes(block: Block) -> Option<&'static [Bounds]> {
    let shape = SHAPES
        .iter()
        .position(|shape| *shape == block.kind().shape)?;
    Some(&BOXES[shape][usize::from(block.state())])
}

impl Block {
    /// Whether it is made of boxes that each have a tile of their own.
    pub fn is_fitting(self) -> bool {
        SHAPES.contains(&self.kind().shape)
    }

    /// Where its front looks, its signal goes, its ram pushes, or its pillow lies.
    pub fn way(self) -> IVec3 {
        let count = match self.kind().shape {
            Shape::Piston | Shape::Ram => 6,
            _ => 4,
        };
        WAYS[usize::from(self.state() % count)]
    }

    /// The way to the block that it stands or hangs on, if it is a torch, a door or part of a circuit.
    pub fn mount(self) -> Option<IVec3> {
        match self.kind().shape {
            Shape::Torch | Shape::Lever | Shape::Button => Some(match self.state() % MOUNTS {
                0 => IVec3::NEG_Y,
                wall => WAYS[usize::from(wall - 1)],
            }),
            Shape::Wire | Shape::Plate | Shape::Repeater => Some(IVec3::NEG_Y),
            Shape::Door if self.state() < 8 => Some(IVec3::NEG_Y),
            _ => None,
        }
    }

    /// For half of a door or a bed: the way to its other half, and that half.
    pub fn partner(self) -> Option<(IVec3, Self)> {
        let (way, bit) = match self.kind().shape {
            Shape::Door => (IVec3::Y, 8),
            Shape::Bed => (self.way(), 4),
            _ => return None,
        };
        let way = if self.state() & bit == 0 { way } else { -way };
        Some((way, self.with_state(self.state() ^ bit)))
    }

    /// Whether it is a door that is open, or a lever, a button or a plate that is on.
    pub fn is_on(self) -> bool {
        match self.kind().shape {
            Shape::Door => self.state() & 4 != 0,
            Shape::Lever | Shape::Button => self.state() >= MOUNTS,
            Shape::Plate => self.state() == 1,
            _ => false,
        }
    }

    /// The same one the other way.
    pub fn switched(self) -> Self {
        self.with_state(match self.kind().shape {
            Shape::Door => self.state() ^ 4,
            Shape::Lever | Shape::Button => (self.state() + MOUNTS) % (2 * MOUNTS),
            Shape::Plate => self.state() ^ 1,
            _ => self.state(),
        })
    }

    /// Whether it gives a signal or answers one. A wire beside it is drawn as far as it.
    pub fn takes_wire(self) -> bool {
        use Shape::{Button, Door, Lever, Piston, Plate, Repeater, Wire};
        matches!(
            self.kind().shape,
            Wire | Lever | Button | Plate | Repeater | Piston | Door
        ) || matches!(
            self.base(),
            Self::SIGNAL_TORCH
                | Self::DARK_SIGNAL_TORCH
                | Self::SIGNAL_LAMP
                | Self::LIT_SIGNAL_LAMP
                | Self::POWDER_KEG
        )
    }
}
