//! The tiles as two arrays, with smaller copies: their colours, and their normals and finishes.

use crate::Gpu;
use crate::pipeline::write_slices;
use crate::store::UPLOADED;
use parlor_scene::{TILE_SIDE, Texture, Tile, TileTexel};
use wgpu::TextureFormat;

pub(super) fn upload(gpu: &Gpu, tiles: &[Tile]) -> [wgpu::Texture; 2] {
    let most = gpu.device.limits().max_texture_array_layers as usize;
    if tiles.len() > most {
        log::error!("{} block tiles, but this GPU holds {most}", tiles.len());
    }
    // OpenGL takes one layer for a plain texture, and a multiple of six for cubes.
    let layers = tiles.len().next_power_of_two().clamp(2, most);
    let array = |format, paint: fn(&Tile) -> Vec<[u8; 4]>| {
        let mut descriptor = Gpu::describe_texture([TILE_SIDE as u32; 2], format, UPLOADED);
        descriptor.size.depth_or_array_layers = layers as u32;
        descriptor.mip_level_count = TILE_SIDE.ilog2() + 1;
        let texture = gpu.device.create_texture(&descriptor);
        // One above another, they halve as one picture, and each level is one write.
        let column = Texture {
            width: TILE_SIDE,
            texels: tiles.iter().take(layers).flat_map(paint).collect(),
            mipmapped: true,
        };
        let levels = std::iter::successors(Some(column), Texture::halved);
        for (mip_level, picture) in (0..).zip(levels) {
            write_slices(gpu, &texture, mip_level, &picture.texels);
        }
        texture
    };
    [
        array(TextureFormat::Rgba8UnormSrgb, colours),
        array(TextureFormat::Rgba8Unorm, finishes),
    ]
}

/// A hole gets the colour beside it, or else the mean, so that filtering gives no dark fringe.
fn colours(tile: &Tile) -> Vec<[u8; 4]> {
    let solid = tile.iter().filter(|texel| texel.colour[3] > 0);
    let count = solid.clone().count().max(1);
    let mean = [0, 1, 2].map(|channel| {
        let parts = solid
            .clone()
            .map(|texel| usize::from(texel.colour[channel]));
        (parts.sum::<usize>() / count) as u8
    });
    let filled = |index: usize| {
        let steps = [0, 1, -1, TILE_SIDE as isize, -(TILE_SIDE as isize)];
        let near = steps
            .iter()
            .filter_map(|step| tile.get(index.checked_add_signed(*step)?));
        let solid = near.map(|texel| texel.colour).find(|colour| colour[3] > 0);
        let [red, green, blue] = solid.map_or(mean, |[colour @ .., _]| colour);
        [red, green, blue, tile[index].colour[3]]
    };
    (0..tile.len()).map(filled).collect()
}

/// The normal, emission, and the `finish` of a `Block` in `shaders/include/surface.wgsl`.
fn finishes(tile: &Tile) -> Vec<[u8; 4]> {
    let packed = |texel: &TileTexel| {
        let roughness = f32::from(texel.roughness) / 255.0;
        let sevenths = match texel.metal >= 128 {
            true => 6.0 + ((roughness - 0.25) / 0.2).clamp(0.0, 1.0),
            false => ((roughness - 0.1) / 0.17).clamp(0.0, 5.0),
        };
        let [right, top] = texel.normal.map(|part| (i16::from(part) + 128) as u8);
        [right, top, (sevenths / 7.0 * 255.0) as u8, texel.emission]
    };
    tile.iter().map(packed).collect()
}
