//! The GPU's copy of a world of blocks, and what each lens sees of it. It exists only while a scene
//! has one.

mod lists;
mod pages;
mod tiles;
mod voxels;

pub(crate) use lists::{ITEM_LAYOUT, Layer};
pub(crate) use voxels::Voxels;

use crate::Gpu;
use crate::lenses::Aimed;
use crate::pipeline::{bind, layout, texture_binding, texture_bytes};
use crate::sun::Sun;
use lists::Lists;
use pages::Pages;
use parlor_scene::{Blocks, Effects, Scene, Tile};
use std::sync::Arc;

const TILES: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2Array,
    multisampled: false,
};

/// Bind group 2 of `shaders/include/block.wgsl`.
pub(crate) fn group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let quads = texture_binding(wgpu::TextureSampleType::Uint);
    layout(device, &[quads, TILES, TILES])
}

pub(crate) struct BlockStore {
    pages: Pages,
    /// What `textures` was painted from.
    tiles: Arc<[Tile]>,
    textures: [wgpu::Texture; 2],
    pub(crate) group: wgpu::BindGroup,
    pub(crate) lists: Lists,
}

impl BlockStore {
    /// Brings `held` up to date with the scene.
    pub(crate) fn follow(
        held: &mut Option<Self>,
        gpu: &Gpu,
        scene: &Scene,
        views: &[Aimed<'_>],
        sun: &Sun,
        effects: Effects,
    ) {
        let Some(blocks) = &scene.blocks else {
            *held = None;
            return;
        };
        held.take_if(|store| !Arc::ptr_eq(&store.tiles, &blocks.tiles));
        let store = held.get_or_insert_with(|| Self::new(gpu, blocks));
        if store.pages.update(gpu, blocks, scene.origin) {
            store.group = group(gpu, &store.pages, &store.textures);
        }
        store.lists.update(gpu, &store.pages, views, sun, effects);
    }

    fn new(gpu: &Gpu, blocks: &Blocks) -> Self {
        let (pages, textures) = (Pages::new(gpu, blocks), tiles::upload(gpu, &blocks.tiles));
        Self {
            group: group(gpu, &pages, &textures),
            tiles: Arc::clone(&blocks.tiles),
            lists: Lists::new(gpu),
            pages,
            textures,
        }
    }

    pub(crate) const fn quads(&self) -> &wgpu::Texture {
        &self.pages.texture
    }

    pub(crate) fn bytes(&self) -> u64 {
        let textures = self.textures.iter().chain([&self.pages.texture]);
        textures.map(texture_bytes).sum::<u64>() + self.lists.stream.bytes()
    }
}

fn group(gpu: &Gpu, pages: &Pages, [colours, finishes]: &[wgpu::Texture; 2]) -> wgpu::BindGroup {
    let view = |texture: &wgpu::Texture| texture.create_view(&Default::default());
    let views = [&pages.texture, colours, finishes].map(view);
    let resources = views.iter().map(wgpu::BindingResource::TextureView);
    bind(&gpu.device, &group_layout(&gpu.device), resources)
}
