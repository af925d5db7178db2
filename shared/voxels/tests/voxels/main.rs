//! The world of blocks, held to slow and plain versions of itself.

#![expect(
    clippy::disallowed_types,
    reason = "positions are looked up, and no result depends on their order"
)]

mod buildings;
mod builds;
mod faces;
mod files;
mod light;
mod limits;
mod pins;
mod rings;
#[path = "../../../../vr-tests/tests/common/slow.rs"]
mod slow;
mod table;
mod terrain;

use glam::IVec3;
use parlor_voxels::{Block, Land, Terrain, WorldType};

/// The step through each face, in the order of `Facing`.
const STEPS: [IVec3; 6] = [
    IVec3::NEG_X,
    IVec3::X,
    IVec3::NEG_Y,
    IVec3::Y,
    IVec3::NEG_Z,
    IVec3::Z,
];

fn generated(seed: u64) -> Terrain {
    Terrain::new(seed, WorldType::Generated)
}

fn lawn() -> Land {
    Land::new(Terrain::new(0, WorldType::Flat))
}

/// Every position of a box, both corners included.
fn within(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> + Clone {
    let column = move |x, z| (low.y..=high.y).map(move |y| IVec3::new(x, y, z));
    (low.z..=high.z).flat_map(move |z| (low.x..=high.x).flat_map(move |x| column(x, z)))
}

fn any_within(chance: &mut fastrand::Rng, low: IVec3, high: IVec3) -> IVec3 {
    IVec3::from([0, 1, 2].map(|axis| chance.i32(low[axis]..=high[axis])))
}

/// A lawn with boxes of these blocks thrown into and around the chunk at the origin.
fn jumble(seed: u64, blocks: &[Block]) -> Land {
    let (mut land, mut chance) = (lawn(), fastrand::Rng::with_seed(seed));
    for _ in 0..160 {
        let block = blocks[chance.usize(..blocks.len())];
        let low = any_within(&mut chance, IVec3::splat(-12), IVec3::splat(24));
        let size = if block.kind().glow == [0; 3] { 8 } else { 0 };
        let high = any_within(&mut chance, low, low + size);
        within(low, high).for_each(|position| land.set(position, block));
    }
    land
}
