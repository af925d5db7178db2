//! Times each pass on the CPU, and asks the GPU for its own times and counts where it has them.

use crate::Gpu;
use parlor_scene::PassReport;
use std::sync::{Arc, OnceLock};
use wgpu::{BufferUsages, Features, QueryType};

/// More than four views need with every effect on.
const MAX_PASSES: usize = 128;
/// Where the counts of fragments start among the answers, after two times for each pass.
const FRAGMENTS_AT: usize = 2 * MAX_PASSES;
const ANSWER_BYTES: u64 = 3 * MAX_PASSES as u64 * 8;

pub(super) struct Queries<'a> {
    pub(super) times: Option<wgpu::RenderPassTimestampWrites<'a>>,
    pub(super) fragments: Option<(&'a wgpu::QuerySet, u32)>,
}

struct Meters {
    times: Option<wgpu::QuerySet>,
    fragments: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

/// Answers that are on their way: for which passes, and whether they have come whole.
type Awaited = (Vec<&'static str>, Arc<OnceLock<bool>>);

pub(crate) struct Profiler {
    clock: fn() -> f64,
    last_lap: f64,
    meters: Option<Meters>,
    awaited: Option<Awaited>,
    /// Each pass's name, milliseconds and fragments, as last heard.
    answers: Vec<(&'static str, Option<f32>, Option<u64>)>,
}

impl Profiler {
    pub(crate) const fn new(clock: fn() -> f64) -> Self {
        Self {
            clock,
            last_lap: 0.0,
            meters: None,
            awaited: None,
            answers: Vec::new(),
        }
    }

    pub(super) fn begin(&mut self, gpu: &Gpu) {
        let meters = self.meters.get_or_insert_with(|| Meters::new(gpu));
        if let Some((names, came)) = self.awaited.take_if(|(_, came)| came.get().is_some())
            && came.get() == Some(&true)
        {
            self.answers = meters.read(gpu, &names);
        }
        self.lap();
    }

    /// Milliseconds since the last lap.
    pub(super) fn lap(&mut self) -> f32 {
        let now = (self.clock)();
        (now - std::mem::replace(&mut self.last_lap, now)) as f32 * 1000.0
    }

    pub(super) fn queries(&self, pass: usize) -> Option<Queries<'_>> {
        let meters = self.meters.as_ref()?;
        let index = pass as u32;
        (pass < MAX_PASSES && self.awaited.is_none()).then(|| Queries {
            times: (meters.times.as_ref()).map(|query_set| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            }),
            fragments: meters.fragments.as_ref().zip(Some(index)),
        })
    }

    pub(super) fn end(
        &mut self,
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
        passes: &mut [PassReport],
    ) {
        for (pass, (name, milliseconds, fragments)) in passes.iter_mut().zip(&self.answers) {
            if pass.name == *name {
                (pass.gpu_ms, pass.fragments) = (*milliseconds, *fragments);
            }
        }
        let measures = |meters: &&Meters| meters.times.is_some() || meters.fragments.is_some();
        if let Some(meters) = self.meters.as_ref().filter(measures)
            && self.awaited.is_none()
        {
            let names: Vec<_> = passes
                .iter()
                .take(MAX_PASSES)
                .map(|pass| pass.name)
                .collect();
            let came = meters.ask(gpu, encoder, names.len() as u32);
            self.awaited = Some((names, came));
        }
    }
}

impl Meters {
    fn new(gpu: &Gpu) -> Self {
        let set = |feature, ty, count: usize| {
            let descriptor = wgpu::QuerySetDescriptor {
                label: None,
                ty,
                count: count as u32,
            };
            let has = gpu.device.features().contains(feature);
            has.then(|| gpu.device.create_query_set(&descriptor))
        };
        let buffer = |usage| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: ANSWER_BYTES,
                usage,
                mapped_at_creation: false,
            })
        };
        let shaded = QueryType::PipelineStatistics(
            wgpu::PipelineStatisticsTypes::FRAGMENT_SHADER_INVOCATIONS,
        );
        Self {
            times: set(
                Features::TIMESTAMP_QUERY,
                QueryType::Timestamp,
                2 * MAX_PASSES,
            ),
            fragments: set(Features::PIPELINE_STATISTICS_QUERY, shaded, MAX_PASSES),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        }
    }

    fn ask(
        &self,
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        passes: u32,
    ) -> Arc<OnceLock<bool>> {
        if let Some(set) = &self.times {
            encoder.resolve_query_set(set, 0..2 * passes, &self.resolved, 0);
        }
        if let Some(set) = &self.fragments {
            encoder.resolve_query_set(set, 0..passes, &self.resolved, FRAGMENTS_AT as u64 * 8);
        }
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, ANSWER_BYTES);
        gpu.queue.submit([encoder.finish()]);
        let came = Arc::<OnceLock<bool>>::default();
        let tell = Arc::clone(&came);
        self.readable
            .map_async(wgpu::MapMode::Read, .., move |outcome| {
                tell.get_or_init(|| outcome.is_ok());
            });
        came
    }

    fn read(
        &self,
        gpu: &Gpu,
        names: &[&'static str],
    ) -> Vec<(&'static str, Option<f32>, Option<u64>)> {
        let numbers: Option<Vec<u64>> = (self.readable.get_mapped_range(..).ok()).map(|bytes| {
            bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u64::from_le_bytes)
                .collect()
        });
        self.readable.unmap();
        let Some(numbers) = numbers else {
            return Vec::new();
        };
        let period = gpu.queue.get_timestamp_period() / 1e6;
        let answer = |(index, name): (usize, &&'static str)| {
            let ticks = numbers[2 * index + 1].saturating_sub(numbers[2 * index]);
            (
                *name,
                self.times.as_ref().map(|_| ticks as f32 * period),
                self.fragments
                    .as_ref()
                    .map(|_| numbers[FRAGMENTS_AT + index]),
            )
        };
        names.iter().enumerate().map(answer).collect()
    }
}
