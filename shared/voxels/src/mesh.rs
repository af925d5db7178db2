//! A chunk's visible faces as quads. Whole masks are culled at once, a kind of block at a time.

mod details;
mod merge;
mod shading;

pub(crate) use shading::{Shading, Unlit};

use crate::around::{Around, STEPS};
use crate::grid::Mask;
use crate::{Block, Fluid, Look, Passages, Shape, Stuff};
use parlor_scene::{Cover, Facing, Quad};
use std::array::from_fn;

/// A chunk, ready to draw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meshed {
    /// Its faces, in no order.
    pub quads: Vec<Quad>,
    /// Which of its sides can be seen from which.
    pub passages: Passages,
}

const UP: usize = Facing::Up as usize;

struct Mesher<'a, S> {
    around: &'a Around<'a>,
    shading: &'a S,
    quads: Vec<Quad>,
}

/// What the faces of a mask show.
#[derive(Clone, Copy)]
struct Coat {
    block: Block,
    cover: Cover,
    /// How far up its block a top face is, in sixteenths.
    height: u8,
    /// Which of its block's boxes it is on.
    part: u8,
}

impl Coat {
    fn of(block: Block) -> Self {
        let cover = match block.kind().look {
            Look::Opaque => Cover::Opaque,
            Look::CutOut => Cover::CutOut,
            Look::Translucent if block.fluid() == Some(Fluid::Water) => Cover::Liquid,
            Look::Translucent => Cover::Translucent,
        };
        Self {
            block,
            cover,
            height: 16,
            part: 0,
        }
    }
}

/// Whether the middle chunk is opaque throughout, and so is all that touches its faces.
pub(crate) fn is_buried(around: &Around) -> bool {
    let opaque = around.middle().opaque();
    let closed = |face| is_empty(&uncovered(face, opaque, around.at(STEPS[face]).opaque()));
    *opaque == [u16::MAX; 256] && (0..6).all(closed)
}

/// The faces of the middle chunk.
pub(crate) fn faces(around: &Around, shading: &impl Shading) -> Vec<Quad> {
    let mut mesher = Mesher {
        around,
        shading,
        quads: Vec::with_capacity(512),
    };
    let (chunk, opaque) = (&around.middle().chunk, around.middle().opaque());
    let open: [Mask; 6] = from_fn(|face| uncovered(face, opaque, around.at(STEPS[face]).opaque()));
    let exposed: Mask = from_fn(|column| open.iter().fold(0, |any, open| any | open[column]));
    for (entry, &block) in chunk.palette().iter().enumerate() {
        let kind = block.kind();
        if kind.shape == Shape::Empty {
            continue;
        }
        let mask = chunk.entry_mask(entry);
        match kind.shape {
            Shape::Fluid => mesher.fluid(block, &mask, &open),
            _ if is_empty(&both(&mask, &exposed)) => {}
            _ if block.is_opaque() => {
                for (face, open) in open.iter().enumerate() {
                    mesher.merge(face, &mut both(&mask, open), Coat::of(block));
                }
            }
            Shape::Cube | Shape::Pillar => {
                let leafy = |block: Block| block.kind().stuff == Stuff::Leaves;
                let alike = |other: Block| other == block || (leafy(block) && leafy(other));
                let own = chunk.mask(alike);
                for (face, open) in open.iter().enumerate() {
                    let mut outer = both(&both(&mask, open), &mesher.outside(face, &own, alike));
                    mesher.merge(face, &mut outer, Coat::of(block));
                }
            }
            _ => mesher.details(block, &mask),
        }
    }
    mesher.quads
}

/// The faces of a cube of large blocks. All but fluids are opaque cubes, and a fluid has only a top,
/// this many sixteenths up.
pub(crate) fn coarse_faces(around: &Around, fluid_height: u8) -> Vec<Quad> {
    let mut mesher = Mesher {
        around,
        shading: &Unlit,
        quads: Vec::new(),
    };
    let (chunk, opaque) = (&around.middle().chunk, around.middle().opaque());
    let open: [Mask; 6] = from_fn(|face| uncovered(face, opaque, around.at(STEPS[face]).opaque()));
    for (entry, &block) in chunk.palette().iter().enumerate() {
        let (mask, coat) = (chunk.entry_mask(entry), Coat::of(block));
        if block.fluid().is_some() {
            let dry = mesher.outside(UP, &mask, |other| other == block);
            let mut top = both(&both(&mask, &open[UP]), &dry);
            mesher.merge(
                UP,
                &mut top,
                Coat {
                    height: fluid_height,
                    ..coat
                },
            );
        } else if block != Block::AIR {
            for (face, open) in open.iter().enumerate() {
                mesher.merge(
                    face,
                    &mut both(&mask, open),
                    Coat {
                        cover: Cover::Opaque,
                        ..coat
                    },
                );
            }
        }
    }
    mesher.quads
}

impl<S: Shading> Mesher<'_, S> {
    /// The blocks whose neighbour through a face fails a test, given those of this chunk that pass.
    fn outside(&self, face: usize, own: &Mask, test: impl Fn(Block) -> bool) -> Mask {
        uncovered(face, own, &self.around.at(STEPS[face]).chunk.mask(test))
    }

    fn fluid(&mut self, block: Block, mask: &Mask, open: &[Mask; 6]) {
        let (chunk, source) = (&self.around.middle().chunk, block.base());
        let alike = |other: Block| other.base() == source;
        // A top lies below its block's, so nothing opaque above it hides it.
        let mut top = both(mask, &self.outside(UP, &chunk.mask(alike), alike));
        let coat = Coat {
            height: details::depth(block),
            ..Coat::of(block)
        };
        self.merge(UP, &mut top, coat);
        let sources = chunk.mask(|other| other == source);
        for face in (0..6).filter(|face| *face != UP) {
            let beside = self.outside(face, &sources, |other| other == source);
            self.fluid_sides(block, face, &both(&both(mask, &open[face]), &beside));
        }
    }
}

/// The blocks whose neighbour through a face is not covered, by the covers of a chunk and the next.
fn uncovered(face: usize, own: &Mask, next: &Mask) -> Mask {
    let mut beside = [0; 256];
    match Facing::ALL[face] {
        Facing::West => {
            beside[1..].copy_from_slice(&own[..255]);
            (0..16).for_each(|z| beside[z * 16] = next[z * 16 + 15]);
        }
        Facing::East => {
            beside[..255].copy_from_slice(&own[1..]);
            (0..16).for_each(|z| beside[z * 16 + 15] = next[z * 16]);
        }
        Facing::Down => beside = from_fn(|column| own[column] << 1 | next[column] >> 15),
        Facing::Up => beside = from_fn(|column| own[column] >> 1 | next[column] << 15),
        Facing::North => {
            beside[16..].copy_from_slice(&own[..240]);
            beside[..16].copy_from_slice(&next[240..]);
        }
        _ => {
            beside[..240].copy_from_slice(&own[16..]);
            beside[240..].copy_from_slice(&next[..16]);
        }
    }
    beside.iter_mut().for_each(|word| *word = !*word);
    beside
}

#[inline]
fn both(one: &Mask, other: &Mask) -> Mask {
    let mut mask = *one;
    mask.iter_mut()
        .zip(other)
        .for_each(|(word, other)| *word &= other);
    mask
}

#[inline]
fn is_empty(words: &[u16]) -> bool {
    words.iter().fold(0, |any, word| any | word) == 0
}
