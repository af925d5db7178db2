//! What the table in `assets/blocks.txt` says of each kind of block.

use crate::Block;

include!(concat!(env!("OUT_DIR"), "/table.rs"));

/// A line of the table.
#[derive(Debug, PartialEq)]
pub struct Kind {
    /// In lower case, with underscores.
    pub name: &'static str,
    /// The room that it takes.
    pub shape: Shape,
    /// How it covers what is behind it.
    pub look: Look,
    /// What it is made of.
    pub stuff: Stuff,
    /// How long it resists, where stone is 1.5. Below zero it cannot be dug.
    pub hardness: f32,
    /// The red, green and blue light that it gives, from 0 to 15.
    pub glow: [u8; 3],
    /// Its top's main colour in sRGB, for maps and dust.
    pub colour: [u8; 3],
    /// Whether players can have it. The rest are states of other blocks, or the world's own.
    pub listed: bool,
    /// Side, top, bottom, and the side of a pillar that lies.
    pub(crate) tiles: [u16; 4],
}

/// The room that a block takes, and what its state means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// None.
    Empty,
    /// All of it.
    Cube,
    /// A cube with a grain: upright in state 0, along X in 1 and along Z in 2.
    Pillar,
    /// The lower half in state 0, and the upper in 1.
    Slab,
    /// Rising towards -X, +X, -Z or +Z in states 0 to 3, and upside down with 4 added.
    Stairs,
    /// Two crossed pictures.
    Plant,
    /// A post with rails to its neighbours.
    Post,
    /// A thin layer on the floor.
    Sheet,
    /// A stick on the floor in state 0, and on the wall towards -X, +X, -Z or +Z in 1 to 4.
    Torch,
    /// A small box on the floor in state 0, and under the ceiling in 1.
    Lantern,
    /// Its state is its [flow](Block::flow).
    Fluid,
    /// A cube whose front looks to -X, +X, -Z or +Z in states 0 to 3.
    Fronted,
    /// The same, and down in 4 and up in 5.
    Piston,
    /// A piston's head and rod, with its states.
    Ram,
    /// Shut against those four sides, open with 4 added, and its upper half with 8.
    Door,
    /// With its head those four ways, and that half with 4 added.
    Bed,
    /// Its state is its signal's strength.
    Wire,
    /// Placed as a torch is, and on with 5 added.
    Lever,
    /// The same.
    Button,
    /// On in state 1.
    Plate,
    /// It sends those four ways. Each 4 added makes it wait longer.
    Repeater,
}

impl Shape {
    /// Whether it takes all of its cell.
    #[inline]
    pub fn is_whole(self) -> bool {
        matches!(
            self,
            Self::Cube | Self::Pillar | Self::Fronted | Self::Piston
        )
    }

    pub(crate) fn states(self) -> u8 {
        match self {
            Self::Empty | Self::Cube | Self::Plant | Self::Post | Self::Sheet => 1,
            Self::Slab | Self::Lantern | Self::Plate => 2,
            Self::Pillar => 3,
            Self::Torch => 5,
            Self::Fronted => 4,
            Self::Piston | Self::Ram => 6,
            Self::Stairs | Self::Bed => 8,
            Self::Lever | Self::Button => 10,
            Self::Door | Self::Wire | Self::Repeater => 16,
            Self::Fluid => Block::FALLING + 1,
        }
    }
}

/// How a block covers what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Wholly.
    Opaque,
    /// With holes.
    CutOut,
    /// With a tint.
    Translucent,
}

/// What a block is made of, which decides how it sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is its name")]
pub enum Stuff {
    Stone,
    Soil,
    Sand,
    Snow,
    Wood,
    Leaves,
    Plant,
    Cloth,
    Glass,
    Metal,
    Liquid,
}

/// How a tile is painted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Design {
    pub(crate) pattern: Pattern,
    pub(crate) colours: [[u8; 3]; 2],
    /// Whether it is turned on its side.
    pub(crate) turned: bool,
    /// Whether it hides all behind it, though its pattern be sheer.
    pub(crate) solid: bool,
}

/// The patterns that the table may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Bark,
    Bench,
    Birch,
    Blaze,
    Books,
    Bricks,
    Bush,
    Carved,
    Casement,
    Casing,
    Chequer,
    Chest,
    Cloth,
    Cobble,
    Crystal,
    Current,
    Embers,
    Fern,
    Flames,
    Flower,
    Fringe,
    Furrows,
    Gem,
    Glass,
    GlowFern,
    GlowSpots,
    Glowcap,
    Grains,
    Gravel,
    Hearth,
    Ice,
    Lamp,
    Lantern,
    Latch,
    Lattice,
    Lava,
    Leaves,
    Lode,
    Masonry,
    Metal,
    MossyCobble,
    MossyMasonry,
    Mushroom,
    Ore,
    Pad,
    Panel,
    Planks,
    Plaster,
    Polished,
    Reeds,
    Ribs,
    Rings,
    Rock,
    Roots,
    Shards,
    Shingles,
    Soil,
    Spike,
    Spots,
    Sprouts,
    Stained,
    Staves,
    Strata,
    Stub,
    Thatch,
    Timber,
    Torch,
    Tuft,
    Turf,
    Twigs,
    Water,
}
