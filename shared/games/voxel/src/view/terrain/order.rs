//! A plot as a worker's job: the bytes that ask for it, the work, and the bytes that come back.
//!
//! A worker keeps nothing between jobs, so any worker can take any, and its memory never grows.

use super::plot::Plot;
use glam::{IVec2, IVec3};
use parlor_scene::{Patch, Quad};
use parlor_voxels::{Block, Land, Meshed, Passages, SIDE, Terrain, WorldType};
use serde::{Deserialize, Serialize};

/// The bytes of a quad, and of the heading before each cube's quads.
const RECORD: usize = size_of::<Quad>();

/// The world that plots are asked of.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Order {
    seed: u64,
    kind: WorldType,
}

type Edits = Vec<([i32; 3], Vec<(u16, u16)>)>;

impl Order {
    pub(super) const fn new(seed: u64, kind: WorldType) -> Self {
        Self { seed, kind }
    }

    /// Asks for a plot, with those of `land`'s edits that bear on it.
    pub(super) fn write(&self, plot: Plot, land: &Land) -> Vec<u8> {
        let border = i32::from(plot.level == 0);
        let within = land.edits_within(
            (plot.first() >> 4) - border,
            plot.side() / SIDE + 2 * border,
        );
        let bits = |edits: &[(u16, Block)]| {
            (edits.iter().map(|(index, block)| (*index, block.bits()))).collect()
        };
        let edits: Edits = within
            .map(|(chunk, edits)| (chunk.into(), bits(edits)))
            .collect();
        postcard::to_allocvec(&(self, plot, edits)).unwrap_or_default()
    }
}

/// Generates, lights and meshes the plot that is asked for.
pub(crate) fn work(input: &[u8]) -> Vec<u8> {
    let Ok((order, plot, edits)) = postcard::from_bytes::<(Order, Plot, Edits)>(input) else {
        return Vec::new();
    };
    let mut land = Land::new(Terrain::new(order.seed, order.kind));
    for (chunk, edits) in edits {
        let known = |(index, bits)| Some((index, Block::from_bits(bits)?));
        land.set_edits(
            chunk.into(),
            &Vec::from_iter(edits.into_iter().filter_map(known)),
        );
    }
    let mut output = Vec::new();
    if plot.level > 0 {
        let passages = Passages::ALL;
        for (storey, quads) in land.ring(plot.level.into(), plot.first() / plot.side()) {
            put(&mut output, IVec3::Y * storey, Meshed { quads, passages });
        }
        return output;
    }
    for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
        let column = (plot.first() >> 4) + step;
        for storey in land.span(column) {
            let meshed = land.mesh(IVec3::new(column.x, storey, column.y));
            put(&mut output, IVec3::new(step.x, storey, step.y), meshed);
        }
    }
    output
}

fn put(output: &mut Vec<u8>, cube: IVec3, mut meshed: Meshed) {
    Patch::arrange(&mut meshed.quads);
    let mut heading = [0; RECORD];
    heading[..4].copy_from_slice(&(meshed.quads.len() as u32).to_le_bytes());
    heading[4..7].copy_from_slice(&cube.to_array().map(|step| step as u8));
    heading[10..].copy_from_slice(&meshed.passages.0);
    output.extend_from_slice(&heading);
    output.extend_from_slice(bytemuck::cast_slice(&meshed.quads));
}

/// Each cube of what [`work`] gave. Its X and Z count from the plot's first, and its Y from 0.
pub(super) fn read(mut output: &[u8]) -> impl Iterator<Item = (IVec3, Meshed)> {
    std::iter::from_fn(move || {
        let (&[a, b, c, d, x, y, z, _, _, _, sides @ ..], rest) =
            output.split_first_chunk::<RECORD>()?;
        let bytes;
        (bytes, output) =
            rest.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize * RECORD)?;
        let mut quads = vec![Quad([0; 4]); bytes.len() / RECORD];
        bytemuck::cast_slice_mut(&mut quads).copy_from_slice(bytes);
        let cube = IVec3::from([x, y, z].map(|step| i32::from(step as i8)));
        let passages = Passages(sides);
        Some((cube, Meshed { quads, passages }))
    })
}
