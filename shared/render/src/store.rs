//! The GPU's copy of a scene, laid out so that one draw can hold any meshes with any pictures.
//!
//! WebGL2 has no multi-draw and no storage buffers, so it is all in textures, which
//! `shaders/include/page.wgsl` reads.

mod objects;
mod pages;
mod pictures;
mod quads;

pub(crate) use objects::{Entry, Layer, Objects};
pub(crate) use pages::{PAGE_QUADS, Pages};

use crate::Gpu;
use crate::passes::Layouts;
use crate::pipeline::{EXACT, bind, texture_binding, texture_bytes, write_rows};
use parlor_scene::{Scene, Skeleton};
use pictures::Pictures;
use wgpu::util::DeviceExt;

pub(crate) const BINDINGS: [wgpu::BindingType; 4] = [
    texture_binding(wgpu::TextureSampleType::Uint),
    EXACT,
    wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2Array,
        multisampled: false,
    },
    EXACT,
];

/// A row of texels each. An instance that names a later one is not drawn.
const MOST_SKELETONS: usize = 512;
const SKELETON_TEXELS: u32 = size_of::<Skeleton>() as u32 / 16;

/// For the textures that are written and then sampled.
pub(crate) const UPLOADED: wgpu::TextureUsages =
    wgpu::TextureUsages::TEXTURE_BINDING.union(wgpu::TextureUsages::COPY_DST);

pub(crate) struct Store {
    pub(crate) pages: Pages,
    pub(crate) objects: Objects,
    pictures: Pictures,
    skeletons: wgpu::Texture,
    /// The same for every page.
    pub(crate) indices: wgpu::Buffer,
    pub(crate) group: wgpu::BindGroup,
    /// The textures that are in the group.
    bound: [wgpu::Texture; 4],
}

impl Store {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let quad = |quad: u16| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner);
        let indices: Vec<u16> = (0..PAGE_QUADS as u16).flat_map(quad).collect();
        let (pages, objects, pictures) = (Pages::new(gpu), Objects::new(gpu), Pictures::new(gpu));
        let size = [SKELETON_TEXELS, MOST_SKELETONS as u32];
        let skeletons = gpu.texture(size, 1, wgpu::TextureFormat::Rgba32Float, UPLOADED);
        let bound = [
            &pages.texture,
            &objects.texture,
            &pictures.texture,
            &skeletons,
        ]
        .map(Clone::clone);
        Self {
            indices: (gpu.device).create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(&indices),
                usage: wgpu::BufferUsages::INDEX,
            }),
            group: group(gpu, layouts, &bound),
            bound,
            pages,
            objects,
            pictures,
            skeletons,
        }
    }

    pub(crate) fn update(&mut self, gpu: &Gpu, layouts: &Layouts, scene: &Scene) {
        self.pages.update(gpu, &scene.meshes);
        self.pictures.update(gpu, scene);
        self.objects.update(gpu, scene, &self.pages, &self.pictures);
        if !scene.skeletons.is_empty() {
            let rows = &scene.skeletons[..scene.skeletons.len().min(MOST_SKELETONS)];
            write_rows(
                gpu,
                &self.skeletons,
                [0; 3],
                SKELETON_TEXELS,
                bytemuck::cast_slice(rows),
            );
        }
        let textures = [
            &self.pages.texture,
            &self.objects.texture,
            &self.pictures.texture,
            &self.skeletons,
        ];
        if textures != self.bound.each_ref() {
            self.bound = textures.map(Clone::clone);
            self.group = group(gpu, layouts, &self.bound);
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bound.iter().map(texture_bytes).sum()
    }
}

fn group(gpu: &Gpu, layouts: &Layouts, textures: &[wgpu::Texture; 4]) -> wgpu::BindGroup {
    let views = (textures.each_ref()).map(|texture| texture.create_view(&Default::default()));
    let resources = views.iter().map(wgpu::BindingResource::TextureView);
    bind(&gpu.device, &layouts.store, resources)
}
