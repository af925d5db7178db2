//! The two meshers that ours is measured beside, each with the blocks laid out as it likes them.

use binary_greedy_meshing::Mesher;
use block_mesh::ndshape::{ConstShape, ConstShape3u32};
use block_mesh::{GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility};
use glam::{IVec3, UVec3};
use parlor_voxels::Block;

/// Blocks along the side of what they mesh in one call. They are quicker on large cubes, and this is
/// the most whole chunks that fit the first one's limit of 62.
pub(super) const CUBE: usize = 48;
const PADDED: u32 = CUBE as u32 + 2;
/// Marks a block that can be seen through, so that neither has to look anything up.
const SHEER: u16 = 1 << 15;

type Padded = ConstShape3u32<PADDED, PADDED, PADDED>;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell(u16);

impl Cell {
    fn of(block: Block) -> Self {
        let is_sheer = block != Block::AIR && !block.is_opaque();
        Self(block.bits() | if is_sheer { SHEER } else { 0 })
    }
}

impl Voxel for Cell {
    fn get_visibility(&self) -> VoxelVisibility {
        match self.0 {
            0 => VoxelVisibility::Empty,
            SHEER.. => VoxelVisibility::Translucent,
            _ => VoxelVisibility::Opaque,
        }
    }
}

impl MergeVoxel for Cell {
    type MergeValue = Self;

    fn merge_value(&self) -> Self {
        *self
    }
}

/// Each place in the cube and its border, from -1, with X counting fastest.
fn offsets() -> impl Iterator<Item = IVec3> {
    (0..Padded::SIZE).map(|index| UVec3::from(Padded::delinearize(index)).as_ivec3() - 1)
}

pub(super) struct BinaryGreedy {
    mesher: Mesher<CUBE>,
    voxels: Vec<u16>,
}

impl BinaryGreedy {
    pub(super) fn new() -> Self {
        Self {
            mesher: Mesher::new(),
            voxels: Vec::new(),
        }
    }

    pub(super) fn load(&mut self, mut block: impl FnMut(IVec3) -> Block) {
        // It counts Z fastest, then X, then Y.
        let turned = |offset: IVec3| IVec3::new(offset.y, offset.z, offset.x);
        let cells = offsets().map(|offset| Cell::of(block(turned(offset))).0);
        self.voxels = cells.collect();
    }

    /// Gives the number of quads.
    pub(super) fn mesh(&mut self) -> usize {
        let (mut opaque, mut sheer) = ([0; PADDED.pow(2) as usize], [0; PADDED.pow(2) as usize]);
        // The crate's own functions for its masks look each block up in a tree, and are slower.
        for (index, row) in self.voxels.as_chunks::<{ CUBE + 2 }>().0.iter().enumerate() {
            let (mut filled, mut seen_through) = (0, 0);
            for voxel in row.iter().rev() {
                filled = filled << 1 | u64::from(*voxel != 0);
                seen_through = seen_through << 1 | u64::from(*voxel >= SHEER);
            }
            (opaque[index], sheer[index]) = (filled & !seen_through, seen_through);
        }
        self.mesher.clear();
        self.mesher.fast_mesh(&self.voxels, &opaque, &sheer);
        self.mesher.quads.iter().map(Vec::len).sum()
    }
}

pub(super) struct BlockMesh {
    buffer: GreedyQuadsBuffer,
    voxels: Vec<Cell>,
}

impl BlockMesh {
    pub(super) fn new() -> Self {
        Self {
            buffer: GreedyQuadsBuffer::new(Padded::USIZE),
            voxels: Vec::new(),
        }
    }

    pub(super) fn load(&mut self, block: impl FnMut(IVec3) -> Block) {
        self.voxels = offsets().map(block).map(Cell::of).collect();
    }

    /// Gives the number of quads.
    pub(super) fn mesh(&mut self) -> usize {
        let (faces, last) = (&RIGHT_HANDED_Y_UP_CONFIG.faces, [PADDED - 1; 3]);
        block_mesh::greedy_quads(
            &self.voxels,
            &Padded {},
            [0; 3],
            last,
            faces,
            &mut self.buffer,
        );
        self.buffer.quads.num_quads()
    }
}
