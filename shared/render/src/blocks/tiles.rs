//! The tiles as two arrays, with smaller copies: their colours, and their normals and finishes.

use crate::Gpu;
use crate::pipeline::write_rows;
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
        for (layer, tile) in (0..).zip(tiles).take(layers) {
            let whole = Texture {
                width: TILE_SIDE,
                texels: paint(tile),
                mipmapped: true,
            };
            let levels = std::iter::successors(Some(whole), Texture::halved);
            for (level, picture) in (0..).zip(levels) {
                let (width, bytes) = (picture.width as u32, picture.texels.as_flattened());
                write_rows(gpu, &texture, [0, layer, level], width, bytes);
            }
        }
        texture
    };
    [
        array(TextureFormat::Rgba8UnormSrgb, colours),
        array(TextureFormat::Rgba8Unorm, finishes),
    ]
}

/// Holes get the mean colour of the rest, so that smaller copies have no dark fringe.
fn colours(tile: &Tile) -> Vec<[u8; 4]> {
    let solid = tile.iter().filter(|texel| texel.colour[3] > 0);
    let count = solid.clone().count().max(1);
    let mean = [0, 1, 2].map(|channel| {
        let parts = solid
            .clone()
            .map(|texel| usize::from(texel.colour[channel]));
        (parts.sum::<usize>() / count) as u8
    });
    let filled = |texel: &TileTexel| match texel.colour[3] {
        0 => [mean[0], mean[1], mean[2], 0],
        _ => texel.colour,
    };
    tile.iter().map(filled).collect()
}

/// The normal, emission, and `finish` of `pack_block` in `shaders/include/surface.wgsl`. The normal's
/// squares are what smaller copies average, which bends it by less than the G-buffer can tell.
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
