//! Culls the pages of blocks that are seen directly on the GPU, and draws those that are left.

use super::Workshop;
use crate::Gpu;
use crate::blocks::BlockStore;
use crate::graph::Recording;
use crate::lenses::Aimed;
use crate::pipeline::{Stream, bind, texture_binding, uniform_block};
use crate::store::PAGE_QUADS;
use bytemuck::Zeroable;
use glam::Vec4;
use wgpu::BufferUsages;

/// Bytes of an item, and of an indirect draw.
const ITEM: u64 = 16;
const DRAW: u64 = 20;

/// `Task` in `shaders/sieve.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Task {
    numbers: [u32; 4],
    sights: [[Vec4; 6]; 4],
}

pub(crate) struct Sieve {
    layout: wgpu::BindGroupLayout,
    /// One marks the pages that are seen, and the next gathers them.
    pipelines: [wgpu::ComputePipeline; 2],
    task: Stream,
    marks: Stream,
    kept: Stream,
    draws: Stream,
    /// With the quads and the items that are in it.
    group: Option<(wgpu::Texture, wgpu::Buffer, wgpu::BindGroup)>,
    /// Where the frame's opaque items start, those with holes, and what follows, if it had any.
    ends: Option<[u32; 3]>,
}

impl Sieve {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let (gpu, module) = (shop.gpu, &shop.module("sieve"));
        let storage = |read_only| wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only },
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let (quads, written) = (
            texture_binding(wgpu::TextureSampleType::Uint),
            storage(false),
        );
        let bindings = [
            uniform_block(false),
            quads,
            storage(true),
            written,
            written,
            written,
        ];
        let layout =
            crate::pipeline::layout_for(&gpu.device, wgpu::ShaderStages::COMPUTE, &bindings);
        let whole = gpu
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&layout)],
                ..Default::default()
            });
        let pipeline = |entry| {
            gpu.device
                .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(entry),
                    layout: Some(&whole),
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    cache: None,
                })
        };
        let stored = |usage, size| Stream::new(gpu, BufferUsages::STORAGE | usage, size);
        Self {
            pipelines: ["mark", "gather"].map(pipeline),
            layout,
            task: Stream::new(gpu, BufferUsages::UNIFORM, size_of::<Task>() as u64),
            marks: stored(BufferUsages::empty(), 4),
            kept: stored(BufferUsages::VERTEX, ITEM),
            draws: stored(BufferUsages::INDIRECT | BufferUsages::COPY_SRC, 2 * DRAW),
            group: None,
            ends: None,
        }
    }

    /// Submits its work, which the frame's own then follows.
    pub(crate) fn sift(&mut self, gpu: &Gpu, blocks: &BlockStore, views: &[Aimed<'_>]) {
        let ([opaque, holed, _], mut task) = (&blocks.lists.views[0][0], Task::zeroed());
        let is_wanted = opaque.start < holed.end && views.len() <= task.sights.len();
        self.ends = is_wanted.then_some([opaque.start, holed.start, holed.end]);
        if !is_wanted {
            return;
        }
        task.numbers = [opaque.start, holed.start, holed.end, views.len() as u32];
        for (sight, aimed) in task.sights.iter_mut().zip(views) {
            sight[..5].copy_from_slice(&aimed.sights[0].frustum.0);
            sight[5] = aimed.sights[0].lens.eye;
        }
        self.task.write(gpu, bytemuck::bytes_of(&task));
        let (quads, items) = (blocks.quads(), blocks.lists.stream.buffer());
        self.group
            .take_if(|held| held.0 != *quads || held.1 != *items);
        let (.., group) = self.group.get_or_insert_with(|| {
            self.marks.reserve(gpu, items.size() as usize / 4);
            self.kept.reserve(gpu, items.size() as usize);
            let view = quads.create_view(&Default::default());
            let first = [
                self.task.buffer().as_entire_binding(),
                wgpu::BindingResource::TextureView(&view),
            ];
            let rest = [
                items,
                self.marks.buffer(),
                self.kept.buffer(),
                self.draws.buffer(),
            ];
            let resources = first
                .into_iter()
                .chain(rest.map(wgpu::Buffer::as_entire_binding));
            (
                quads.clone(),
                items.clone(),
                bind(&gpu.device, &self.layout, resources),
            )
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &*group, &[]);
        for (pipeline, groups) in self
            .pipelines
            .iter()
            .zip([(holed.end - opaque.start).div_ceil(64), 2])
        {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(groups, 1, 1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    pub(crate) const fn has_sifted(&self) -> bool {
        self.ends.is_some()
    }

    /// Draws what is left of the opaque pages, and of those with holes.
    pub(super) fn draw(&self, pass: &mut Recording<'_>, pipelines: &[wgpu::RenderPipeline; 2]) {
        let ends = self.ends.unwrap_or_default().map(u64::from);
        for (list, pipeline) in pipelines.iter().enumerate() {
            let (start, end) = (ends[list], ends[list + 1]);
            if start < end {
                pass.raw.set_pipeline(pipeline);
                (pass.raw).set_vertex_buffer(0, self.kept.buffer().slice(start * ITEM..end * ITEM));
                pass.draw_indirect(
                    self.draws.buffer(),
                    list as u64 * DRAW,
                    (end - start) * 2 * PAGE_QUADS as u64,
                );
            }
        }
    }

    /// The pages that it was given, and those that it kept. It waits for the GPU.
    pub(crate) fn counts(&self, gpu: &Gpu) -> Option<[u32; 2]> {
        let [start, _, end] = self.ends?;
        let readable = Stream::new(gpu, BufferUsages::MAP_READ, 2 * DRAW);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(self.draws.buffer(), 0, readable.buffer(), 0, 2 * DRAW);
        gpu.queue.submit([encoder.finish()]);
        readable.buffer().map_async(wgpu::MapMode::Read, .., drop);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok()?;
        let words: [u32; 10] =
            bytemuck::pod_read_unaligned(&readable.buffer().get_mapped_range(..).ok()?);
        Some([end - start, words[1] + words[6]])
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.marks.bytes() + self.kept.bytes()
    }
}
