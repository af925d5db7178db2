//! A chunk and the 26 that touch it, which are all that its light and faces depend on.

use crate::grid::{Mask, chunk_of, index_of};
use crate::{Block, Chunk};
use glam::IVec3;

/// A chunk, with what its neighbours' light and faces most often ask of it.
#[derive(Clone, Debug)]
pub(crate) struct Held {
    pub(crate) chunk: Chunk,
    /// Absent where the chunk is uniform.
    opaque: Option<Box<Mask>>,
}

impl Held {
    pub(crate) fn new(chunk: Chunk) -> Self {
        let mixed = chunk.uniform().is_none();
        let opaque = mixed.then(|| Box::new(chunk.mask(Block::is_opaque)));
        Self { chunk, opaque }
    }

    /// A chunk in which these blocks hide their neighbours, whatever they are.
    pub(crate) fn hiding(chunk: Chunk, opaque: Mask) -> Self {
        Self {
            chunk,
            opaque: Some(Box::new(opaque)),
        }
    }

    pub(crate) fn opaque(&self) -> &Mask {
        match &self.opaque {
            Some(mask) => mask,
            None if self.chunk.palette()[0].is_opaque() => &[u16::MAX; 256],
            None => &[0; 256],
        }
    }

    pub(crate) fn set(&mut self, index: u16, block: Block) {
        let mut opaque = self
            .opaque
            .take()
            .unwrap_or_else(|| Box::new(*self.opaque()));
        let (word, bit) = (&mut opaque[usize::from(index >> 4)], index & 15);
        *word = *word & !(1 << bit) | u16::from(block.is_opaque()) << bit;
        self.chunk.set(index, block);
        self.opaque = Some(opaque);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.chunk.bytes() + size_of::<usize>() + self.opaque.as_deref().map_or(0, size_of_val)
    }
}

/// Nine columns, by X and then Z, of three chunks each from the lowest.
pub(crate) struct Around<'a>(pub(crate) [[&'a Held; 3]; 9]);

impl<'a> Around<'a> {
    /// The chunk that is this step from the middle one.
    pub(crate) fn at(&self, step: IVec3) -> &'a Held {
        self.0[(step.x + 1 + 3 * (step.z + 1)) as usize][(step.y + 1) as usize]
    }

    pub(crate) fn middle(&self) -> &'a Held {
        self.0[4][1]
    }

    /// A block, counted from the middle chunk's lowest corner.
    pub(crate) fn block(&self, position: IVec3) -> Block {
        self.at(chunk_of(position)).chunk.get(index_of(position))
    }
}

/// The step through each face, in the order of [`parlor_scene::Facing`].
pub(crate) const STEPS: [IVec3; 6] = [
    IVec3::NEG_X,
    IVec3::X,
    IVec3::NEG_Y,
    IVec3::Y,
    IVec3::NEG_Z,
    IVec3::Z,
];
