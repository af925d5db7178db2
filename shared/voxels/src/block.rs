//! One block: its kind, and the way that it lies.

use crate::kind::{KINDS, Kind, Look, Shape, Stuff};
use glam::{IVec3, Vec3};
use parlor_scene::Facing;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A line of the table and a state, whose meaning its [`Shape`] gives. The default is air.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u16", into = "u16")]
pub struct Block(u16);

/// What flows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fluid {
    /// Clear and quick.
    Water,
    /// Hot and slow.
    Lava,
}

/// A box within a block, in sixteenths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: [u8; 3],
    /// Its highest.
    pub max: [u8; 3],
}

pub(crate) const fn bounds(min: [u8; 3], max: [u8; 3]) -> Bounds {
    Bounds { min, max }
}

const WHOLE: Bounds = bounds([0; 3], [16; 3]);
const LOWER: Bounds = bounds([0; 3], [16, 8, 16]);
const UPPER: Bounds = bounds([0, 8, 0], [16; 3]);
static SLABS: [[Bounds; 1]; 2] = [[LOWER], [UPPER]];
static STAIRS: [[Bounds; 2]; 8] = [
    [LOWER, bounds([0, 8, 0], [8, 16, 16])],
    [LOWER, bounds([8, 8, 0], [16, 16, 16])],
    [LOWER, bounds([0, 8, 0], [16, 16, 8])],
    [LOWER, bounds([0, 8, 8], [16, 16, 16])],
    [UPPER, bounds([0, 0, 0], [8, 8, 16])],
    [UPPER, bounds([8, 0, 0], [16, 8, 16])],
    [UPPER, bounds([0, 0, 0], [16, 8, 8])],
    [UPPER, bounds([0, 0, 8], [16, 8, 16])],
];
static TORCHES: [[Bounds; 1]; 5] = [
    [bounds([7, 0, 7], [9, 12, 9])],
    [bounds([0, 2, 7], [2, 12, 9])],
    [bounds([14, 2, 7], [16, 12, 9])],
    [bounds([7, 2, 0], [9, 12, 2])],
    [bounds([7, 2, 14], [9, 12, 16])],
];
static LANTERNS: [[Bounds; 1]; 2] = [
    [bounds([5, 0, 5], [11, 8, 11])],
    [bounds([5, 8, 5], [11, 16, 11])],
];

impl Block {
    /// The flow of a fluid that falls.
    pub const FALLING: u8 = 8;

    pub(crate) const fn numbered(number: u16) -> Self {
        Self(number << 4)
    }

    /// One of each kind, in the table's order, which starts with air.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..KINDS.len() as u16).map(Self::numbered)
    }

    /// The block that has this name in the table.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|block| block.kind().name == name)
    }

    /// How it is saved and sent: sixteen times its number in the table, plus its state.
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// The block with these [bits](Self::bits), if there is one.
    pub fn from_bits(bits: u16) -> Option<Self> {
        let kind = KINDS.get(usize::from(bits >> 4))?;
        (Self(bits).state() < kind.shape.states()).then_some(Self(bits))
    }

    /// Its line of the table.
    #[inline]
    pub fn kind(self) -> &'static Kind {
        &KINDS[usize::from(self.0 >> 4)]
    }

    /// The same kind in state 0.
    pub const fn base(self) -> Self {
        Self(self.0 & !15)
    }

    /// See [`Shape`].
    pub const fn state(self) -> u8 {
        (self.0 & 15) as u8
    }

    /// The same kind in this state, or in state 0 if its shape has no such state.
    pub fn with_state(self, state: u8) -> Self {
        let known = state < self.kind().shape.states();
        Self(self.base().0 | if known { state.into() } else { 0 })
    }

    /// Whether a build may hold it. The blocks from the workbench on do things, or belong below.
    pub(crate) const fn is_plain(self) -> bool {
        self.0 < Self::WORKBENCH.0
    }

    /// Whether it stops a body.
    pub fn is_solid(self) -> bool {
        use Shape::{Button, Empty, Fluid, Lever, Plant, Plate, Repeater, Torch, Wire};
        !matches!(
            self.kind().shape,
            Empty | Plant | Torch | Fluid | Wire | Lever | Button | Plate | Repeater
        )
    }

    /// Whether it fills its cell, and stops all light and sight.
    #[inline]
    pub fn is_opaque(self) -> bool {
        let kind = self.kind();
        kind.look == Look::Opaque && kind.shape.is_whole()
    }

    /// Whether the sky's light stops falling straight down at it, and spreads from there.
    pub fn casts_shade(self) -> bool {
        let kind = self.kind();
        let covers = matches!(kind.shape, Shape::Slab | Shape::Stairs | Shape::Fluid);
        self.is_opaque() || covers || kind.stuff == Stuff::Leaves
    }

    /// Whether a block may be put in its place without breaking it first.
    pub fn is_replaceable(self) -> bool {
        matches!(
            self.kind().shape,
            Shape::Empty | Shape::Plant | Shape::Fluid
        )
    }

    /// The fluid that it is.
    pub fn fluid(self) -> Option<Fluid> {
        match self.base() {
            Self::WATER => Some(Fluid::Water),
            Self::LAVA => Some(Fluid::Lava),
            _ => None,
        }
    }

    /// For a fluid: 0 at a source, 1 to 7 as it thins, or [`Self::FALLING`].
    pub const fn flow(self) -> u8 {
        self.state()
    }

    /// The same fluid with this [flow](Self::flow).
    pub fn with_flow(self, flow: u8) -> Self {
        self.with_state(flow)
    }

    /// The boxes that stop a body.
    pub fn boxes(self) -> &'static [Bounds] {
        match self.kind().shape {
            // Wider than it looks, so that nobody slips between two posts.
            Shape::Post => const { &[bounds([4, 0, 4], [12, 16, 12])] },
            _ if self.is_solid() => self.parts(),
            _ => &[],
        }
    }

    /// The boxes that a ray hits.
    pub fn parts(self) -> &'static [Bounds] {
        let state = usize::from(self.state());
        match self.kind().shape {
            Shape::Empty | Shape::Fluid => &[],
            Shape::Cube | Shape::Pillar | Shape::Fronted | Shape::Piston => &[WHOLE],
            Shape::Slab => &SLABS[state],
            Shape::Stairs => &STAIRS[state],
            Shape::Plant => const { &[bounds([3, 0, 3], [13, 13, 13])] },
            Shape::Post => const { &[bounds([6, 0, 6], [10, 16, 10])] },
            Shape::Sheet => const { &[bounds([0; 3], [16, 1, 16])] },
            Shape::Torch => &TORCHES[state],
            Shape::Lantern => &LANTERNS[state],
            _ => crate::fittings::boxes(self).unwrap_or_default(),
        }
    }

    /// The box around all that can be pointed at. Air and fluids have none.
    pub fn outline(self) -> Option<Bounds> {
        self.parts().iter().copied().reduce(|one, other| Bounds {
            min: [0, 1, 2].map(|axis| one.min[axis].min(other.min[axis])),
            max: [0, 1, 2].map(|axis| one.max[axis].max(other.max[axis])),
        })
    }

    /// The block as it lies when put against a face with this `normal`, at a `height` from 0 to 1
    /// up that face, by someone who is `looking` this way.
    pub fn placed(self, normal: IVec3, height: f32, looking: Vec3) -> Self {
        let high = u8::from(normal.y < 0 || (normal.y == 0 && height > 0.5));
        let towards = |way: Vec3| match way.x.abs() > way.z.abs() {
            true => u8::from(way.x > 0.0),
            false => 2 + u8::from(way.z > 0.0),
        };
        self.with_state(match self.kind().shape {
            Shape::Pillar => u8::from(normal.x != 0) + 2 * u8::from(normal.z != 0),
            Shape::Slab => high,
            Shape::Stairs => towards(looking) + 4 * high,
            Shape::Piston if looking.y.abs() > 0.8 => 4 + u8::from(looking.y < 0.0),
            Shape::Fronted | Shape::Piston | Shape::Door => towards(-looking),
            Shape::Bed | Shape::Repeater => towards(looking),
            Shape::Torch | Shape::Lever | Shape::Button if normal.y == 0 => {
                1 + towards(-normal.as_vec3())
            }
            Shape::Lantern => u8::from(normal.y < 0),
            _ => 0,
        })
    }

    /// The number of the tile on a face of one of its [parts](Self::parts).
    pub fn part_tile(self, part: usize, facing: Facing) -> u16 {
        let kind = self.kind();
        kind.tiles[match (kind.shape, self.state()) {
            (Shape::Door, state) => usize::from(state / 8),
            (Shape::Wire, 1..8) => 2,
            (Shape::Wire, 8..) => 1,
            _ if self.is_fitting() => part.min(2),
            _ => return self.tile(facing),
        }]
    }

    /// The number of the tile on one of its faces.
    #[inline]
    pub fn tile(self, facing: Facing) -> u16 {
        let kind = self.kind();
        let [side, top, bottom, lying] = kind.tiles;
        if matches!(kind.shape, Shape::Fronted | Shape::Piston) {
            return match facing {
                _ if facing as u8 == [0, 1, 4, 5, 2, 3][usize::from(self.state())] => top,
                Facing::Down | Facing::Up => bottom,
                _ => side,
            };
        }
        let grain = if kind.shape == Shape::Pillar {
            self.state()
        } else {
            0
        };
        match (grain, facing) {
            (0, Facing::Down) => bottom,
            (0, Facing::Up)
            | (1, Facing::West | Facing::East)
            | (2, Facing::North | Facing::South) => top,
            (0, _) | (2, Facing::Down | Facing::Up) => side,
            _ => lying,
        }
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.state() {
            0 => formatter.write_str(self.kind().name),
            state => write!(formatter, "{}/{state}", self.kind().name),
        }
    }
}

impl From<Block> for u16 {
    fn from(block: Block) -> Self {
        block.0
    }
}

impl TryFrom<u16> for Block {
    type Error = &'static str;

    fn try_from(bits: u16) -> Result<Self, Self::Error> {
        Self::from_bits(bits).ok_or("a block that this version of Parlor does not know")
    }
}
