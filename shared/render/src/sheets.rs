//! The GPU's copy of the HUD, the menus and the labels. A print is uploaded when it first shows;
//! after that only its placement is.

use crate::Gpu;
use crate::graph::Recording;
use crate::passes::Layouts;
use crate::pipeline::{FILTERED, Stream, bind, texture_bytes, uniform_block, write_rows};
use crate::store::UPLOADED;
use glam::{Vec2, Vec4};
use parlor_scene::{Print, Scene, Sheet, Texture};
use std::ops::Range;
use std::sync::Arc;
use wgpu::BufferUsages;

/// The length of `placements` in `shaders/present.wgsl`. Of more sheets, the first are left out,
/// which are the furthest labels.
const MAX_SHEETS: usize = 320;
/// A picture as wide as this is an atlas of letters, which grows downwards as new ones are used. It
/// gets this many rows from the start, so that no texture is made in the middle of play.
const ATLAS: [u32; 2] = [2048, 1024];

/// `SheetVertex` in the same file.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Corner {
    position: Vec2,
    uv: Vec2,
    colour: [u8; 4],
    placement: u32,
}

pub(crate) const LAYOUT: Option<wgpu::VertexBufferLayout<'_>> = Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Corner>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4, 3 => Uint32],
});

pub(crate) const BINDINGS: [wgpu::BindingType; 2] = [uniform_block(false), FILTERED];

/// A print whose corners are in the buffer.
struct Held {
    print: Arc<Print>,
    first_corner: u32,
}

struct Atlas {
    index: usize,
    revision: u64,
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
}

/// Of the GPU's copy.
fn size(source: &Texture) -> [u32; 2] {
    let [width, height] = [source.width as u32, source.height() as u32];
    let least = if width == ATLAS[0] { ATLAS[1] } else { 0 };
    [width, height.max(least)]
}

pub(crate) struct Sheets {
    corners: Stream,
    indices: Stream,
    placements: Stream,
    /// By placement.
    held: Vec<Option<Held>>,
    /// Corners are added at the end of the buffer. When it is full, it is filled anew.
    end: usize,
    /// Each sheet's placement and texture, as the indices have them.
    order: Vec<(usize, usize)>,
    /// A texture's index, and the indices that are drawn with it.
    runs: Vec<(usize, Range<u32>)>,
    atlases: Vec<Atlas>,
}

impl Sheets {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let placements = size_of::<[[Vec4; 3]; MAX_SHEETS]>() as u64;
        Self {
            corners: Stream::new(gpu, BufferUsages::VERTEX, 1 << 21),
            indices: Stream::new(gpu, BufferUsages::INDEX, 1 << 20),
            placements: Stream::new(gpu, BufferUsages::UNIFORM, placements),
            held: Vec::new(),
            end: 0,
            order: Vec::new(),
            runs: Vec::new(),
            atlases: Vec::new(),
        }
    }

    pub(crate) fn update(&mut self, gpu: &Gpu, layouts: &Layouts, scene: &Scene) {
        let sheets = &scene.sheets[scene.sheets.len().saturating_sub(MAX_SHEETS)..];
        let (numbers, added) = self.hold(gpu, sheets);
        let mut placements = vec![[Vec4::ZERO; 3]; self.held.len()];
        for (sheet, number) in sheets.iter().zip(&numbers) {
            let (axes, anchor) = (sheet.placement.matrix3, f32::from(sheet.anchor as u8));
            let source = scene.textures.get(&sheet.texture);
            let filled = source.height() as f32 / size(source)[1].max(1) as f32;
            placements[*number] = [
                sheet.placement.translation.extend(anchor),
                axes.x_axis.extend(0.0),
                axes.y_axis.extend(filled),
            ];
        }
        self.placements
            .write(gpu, bytemuck::cast_slice(&placements));
        let textures = sheets.iter().map(|sheet| sheet.texture.index());
        let order: Vec<_> = numbers.into_iter().zip(textures).collect();
        if added || order != self.order {
            self.order = order;
            self.write_indices(gpu);
        }
        self.follow_atlases(gpu, layouts, scene);
    }

    /// Gives each sheet's placement, and whether any corners have been written.
    fn hold(&mut self, gpu: &Gpu, sheets: &[Sheet]) -> (Vec<usize>, bool) {
        let mut old = std::mem::take(&mut self.held);
        self.held.resize_with(old.len().max(sheets.len()), || None);
        let find = |sheet: &Sheet| {
            let is_same = |held: &Held| Arc::ptr_eq(&held.print, &sheet.print);
            let number = old
                .iter()
                .position(|held| held.as_ref().is_some_and(is_same))?;
            self.held[number] = old[number].take();
            Some(number)
        };
        let found: Vec<_> = sheets.iter().map(find).collect();
        let mut corners = Vec::new();
        let place = |(sheet, found): (&Sheet, Option<usize>)| {
            found.unwrap_or_else(|| {
                let number = self
                    .held
                    .iter()
                    .position(Option::is_none)
                    .unwrap_or_default();
                self.held[number] = Some(Held {
                    print: Arc::clone(&sheet.print),
                    first_corner: (self.end + corners.len()) as u32,
                });
                corners.extend(sheet.print.vertices.iter().map(|vertex| Corner {
                    position: vertex.position.truncate(),
                    uv: vertex.uv,
                    colour: vertex.colour,
                    placement: number as u32,
                }));
                number
            })
        };
        let numbers = sheets.iter().zip(found).map(place).collect();
        let (offset, bytes) = (
            self.end * size_of::<Corner>(),
            bytemuck::cast_slice::<_, u8>(&corners),
        );
        if offset > 0 && (offset + bytes.len()) as u64 > self.corners.bytes() {
            self.held.clear();
            self.end = 0;
            return self.hold(gpu, sheets);
        }
        if !bytes.is_empty() {
            self.corners.reserve(gpu, bytes.len());
            gpu.queue
                .write_buffer(self.corners.buffer(), offset as u64, bytes);
        }
        self.end += corners.len();
        (numbers, !corners.is_empty())
    }

    fn write_indices(&mut self, gpu: &Gpu) {
        let mut indices: Vec<u32> = Vec::new();
        self.runs.clear();
        for (number, texture) in &self.order {
            let start = indices.len() as u32;
            // WebGL2 has no base vertex, so the indices are offset here.
            if let Some(held) = &self.held[*number] {
                indices.extend(
                    held.print
                        .indices
                        .iter()
                        .map(|index| held.first_corner + index),
                );
            }
            match self.runs.last_mut() {
                Some((last, run)) if last == texture => run.end = indices.len() as u32,
                _ => self.runs.push((*texture, start..indices.len() as u32)),
            }
        }
        self.indices.write(gpu, bytemuck::cast_slice(&indices));
    }

    fn follow_atlases(&mut self, gpu: &Gpu, layouts: &Layouts, scene: &Scene) {
        let source = |index: usize| scene.textures.slots().nth(index).flatten();
        self.atlases.retain(|atlas| {
            let held = [atlas.texture.width(), atlas.texture.height()];
            source(atlas.index).is_some_and(|(_, source)| size(source) == held)
        });
        for (index, _) in &self.runs {
            let Some((revision, source)) = source(*index).filter(|(_, source)| source.height() > 0)
            else {
                continue;
            };
            if self.atlases.iter().all(|atlas| atlas.index != *index) {
                let texture = gpu.texture(
                    size(source),
                    1,
                    wgpu::TextureFormat::Rgba8UnormSrgb,
                    UPLOADED,
                );
                let view = texture.create_view(&Default::default());
                let resources = [
                    self.placements.buffer().as_entire_binding(),
                    wgpu::BindingResource::TextureView(&view),
                ];
                self.atlases.push(Atlas {
                    index: *index,
                    revision: 0,
                    texture,
                    group: bind(&gpu.device, &layouts.sheet, resources),
                });
            }
            let is_stale = |atlas: &&mut Atlas| atlas.index == *index && atlas.revision != revision;
            if let Some(atlas) = self.atlases.iter_mut().find(is_stale) {
                atlas.revision = revision;
                let bytes = source.texels.as_flattened();
                write_rows(gpu, &atlas.texture, [0; 3], source.width as u32, bytes);
            }
        }
    }

    pub(crate) fn draw(&self, pass: &mut Recording<'_>, pipeline: &wgpu::RenderPipeline) {
        for (texture, indices) in self.runs.iter().filter(|(_, run)| !run.is_empty()) {
            if let Some(atlas) = self.atlases.iter().find(|atlas| atlas.index == *texture) {
                pass.raw.set_pipeline(pipeline);
                pass.raw.set_bind_group(2, &atlas.group, &[]);
                pass.raw
                    .set_vertex_buffer(0, self.corners.buffer().slice(..));
                (pass.raw)
                    .set_index_buffer(self.indices.buffer().slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(indices.clone(), 0..1);
            }
        }
    }

    pub(crate) fn bytes(&self) -> u64 {
        let atlases = self
            .atlases
            .iter()
            .map(|atlas| texture_bytes(&atlas.texture));
        self.corners.bytes() + self.indices.bytes() + self.placements.bytes() + atlases.sum::<u64>()
    }
}
