//! The blocks around the eye as a volume with smaller copies, for tracing cones through.

use crate::Gpu;
use crate::graph::{Slot, Spec};
use crate::pipeline::write_slices;
use crate::store::UPLOADED;
use glam::{IVec3, Vec3};
use parlor_scene::{Blocks, Colour, Cover, Facing, Listed, Patch, Tile};
use parlor_space::Place;
use std::sync::Arc;

/// `VOXELS` in `shaders/bounce.wgsl`.
const SIDE: i32 = 64;
const LEVELS: u32 = 4;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(crate) struct Voxels {
    texture: wgpu::Texture,
    pub(crate) slot: Slot,
    /// In metres from the scene's origin.
    pub(crate) corner: Vec3,
    /// What it was filled from, each with its corner's voxel.
    patches: Vec<(IVec3, Arc<Patch>)>,
    /// The list and the corner that those were picked by.
    source: Option<(Arc<[Listed]>, Place)>,
}

/// Its colour times its opacity, and that.
fn mean(tile: &Tile) -> [u8; 4] {
    // Every ninth texel is enough, and falls in every row and column.
    let texels = tile.iter().step_by(9).map(|texel| {
        let [red, green, blue, alpha] = texel.colour;
        Colour::from_srgb([red, green, blue]).0.extend(1.0) * f32::from(alpha)
    });
    let count = texels.len() as f32;
    (texels.sum::<glam::Vec4>() / count)
        .to_array()
        .map(|part| part as u8)
}

fn index(at: IVec3, side: i32) -> usize {
    (at.x + side * (at.y + side * at.z)) as usize
}

fn cells(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    let rows = (low.z..high.z).flat_map(move |z| (low.y..high.y).map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| (low.x..high.x).map(move |x| IVec3::new(x, y, z)))
}

/// Only faces are known, so four voxels of the eight make a whole one, as a wall's do.
fn halved(voxels: &[[u8; 4]], side: i32) -> Vec<[u8; 4]> {
    let mut sums = vec![[0_u32; 4]; voxels.len() / 8];
    for (at, voxel) in cells(IVec3::ZERO, IVec3::splat(side)).zip(voxels) {
        if voxel[3] > 0 {
            let sum = &mut sums[index(at / 2, side / 2)];
            *sum = std::array::from_fn(|part| sum[part] + u32::from(voxel[part]));
        }
    }
    let voxel = |sum: &[u32; 4]| sum.map(|part| (part * 255 / sum[3].max(4 * 255)) as u8);
    sums.iter().map(voxel).collect()
}

impl Voxels {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let mut descriptor = Gpu::describe_texture([SIDE as u32; 2], FORMAT, UPLOADED);
        descriptor.size.depth_or_array_layers = SIDE as u32;
        (descriptor.dimension, descriptor.mip_level_count) = (wgpu::TextureDimension::D3, LEVELS);
        let texture = gpu.device.create_texture(&descriptor);
        let size = [SIDE, SIDE * SIDE * 8 / 7].map(|side| side as u32);
        Self {
            slot: Slot::uploaded(
                &texture,
                Spec {
                    size,
                    format: FORMAT,
                },
            ),
            texture,
            corner: Vec3::ZERO,
            patches: Vec::new(),
            source: None,
        }
    }

    pub(crate) fn follow(&mut self, gpu: &Gpu, blocks: &Blocks, origin: Place, viewer: Vec3) {
        self.corner = (viewer / 16.0).round() * 16.0 - (SIDE / 2) as f32;
        let corner = origin + self.corner;
        let is_same = |(list, at): &(_, Place)| Arc::ptr_eq(list, &blocks.patches) && *at == corner;
        if self.source.as_ref().is_some_and(is_same) {
            return;
        }
        self.source = Some((Arc::clone(&blocks.patches), corner));
        let mut patches = Vec::new();
        for Listed { patch, is_shown } in blocks.patches.iter() {
            let at = patch.corner().minus(corner).round().as_ivec3();
            if *is_shown
                && patch.level() == 0
                && at.min_element() >= 0
                && at.max_element() <= SIDE - 16
            {
                patches.push((at, Arc::clone(patch)));
            }
        }
        let is_held = |(at, patch): &(IVec3, Arc<Patch>)| {
            (self.patches.iter()).any(|held| held.0 == *at && Arc::ptr_eq(&held.1, patch))
        };
        if patches.len() != self.patches.len() || !patches.iter().all(is_held) {
            self.patches = patches;
            self.fill(gpu, &blocks.tiles);
        }
    }

    fn fill(&self, gpu: &Gpu, tiles: &[Tile]) {
        let mut means = vec![None; tiles.len()];
        let mut voxels = vec![[0; 4]; SIDE.pow(3) as usize];
        for (corner, patch) in &self.patches {
            for quad in patch.quads() {
                let is_whole = quad.cover() <= Cover::CutOut
                    && quad.facing() < Facing::Diagonal
                    && quad.size().iter().all(|side| *side >= 8);
                let tile = usize::from(quad.tile());
                if let Some(known) = means.get_mut(tile).filter(|_| is_whole) {
                    let colour = *known.get_or_insert_with(|| mean(&tiles[tile]));
                    let [low, high] = Patch::bounds_of(&[*quad], 0);
                    for at in cells(low.as_ivec3(), high.ceil().as_ivec3().min(IVec3::splat(16))) {
                        voxels[index(corner + at, SIDE)] = colour;
                    }
                }
            }
        }
        for mip_level in 0..LEVELS {
            write_slices(gpu, &self.texture, mip_level, &voxels);
            voxels = halved(&voxels, SIDE >> mip_level);
        }
    }
}
