//! Tone-maps the views into their targets, and draws the sheets over them.
//!
//! Views that share a target share one pass. A tiled GPU would otherwise load and store all of that
//! target for each.

use super::{Developed, Workshop};
use crate::frame::Frame;
use crate::graph::{Declaration, Graph, Reads, TextureId};
use crate::lenses::Aimed;
use crate::pipeline::{EXACT, FILTERED, Program, Recipe};
use crate::{Gpu, Viewport, sheets};

struct Pipelines {
    format: wgpu::TextureFormat,
    present: wgpu::RenderPipeline,
    sheets: wgpu::RenderPipeline,
}

pub(super) struct Present {
    reads: Reads,
    /// Without the sheets' bind group, and with it.
    programs: [Program; 2],
    /// For each format of target that has been met.
    pipelines: Vec<Pipelines>,
}

impl Present {
    pub(super) fn new(shop: &Workshop<'_>) -> Self {
        let (device, module) = (&shop.gpu.device, &shop.module("present"));
        let reads = Reads::new(device, &[FILTERED, EXACT, FILTERED, EXACT]);
        let groups = [&shop.layouts.frame, &reads.layout, &shop.layouts.sheet].map(Some);
        Self {
            programs: [2, 3].map(|count| Program::new(device, module, &groups[..count])),
            reads,
            pipelines: Vec::new(),
        }
    }

    pub(super) fn prepare(&mut self, gpu: &Gpu, views: &[Aimed<'_>]) {
        for format in views
            .iter()
            .map(|aimed| aimed.view.target.texture().format())
        {
            if self.pipelines.iter().all(|held| held.format != format) {
                self.pipelines.push(self.build(&gpu.device, format));
            }
        }
    }

    fn build(&self, device: &wgpu::Device, format: wgpu::TextureFormat) -> Pipelines {
        let formats = &[format];
        let present = Recipe {
            vertex: "cover_viewport",
            fragment: Some("present"),
            formats,
            ..Recipe::default()
        };
        let sheets = Recipe {
            vertex: "place_sheet",
            fragment: Some("paint_sheet"),
            buffers: &[sheets::LAYOUT],
            formats,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..Recipe::default()
        };
        Pipelines {
            format,
            present: self.programs[0].build(device, present),
            sheets: self.programs[1].build(device, sheets),
        }
    }

    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        views: &[Developed],
        exposure: TextureId,
    ) {
        let mut first = 0;
        for sharing in frame.views.chunk_by(|a, b| a.view.target == b.view.target) {
            let (target, numbers) = (sharing[0].view.target, first..first + sharing.len());
            first = numbers.end;
            let format = target.texture().format();
            let Some(pipelines) = self.pipelines.iter().find(|held| held.format == format) else {
                continue;
            };
            let reads = |view: &Developed| [view.light, view.depth, view.bloom, exposure];
            let declaration = Declaration {
                name: "present",
                layout: Some(&self.reads),
                reads: views[numbers.clone()].iter().flat_map(reads).collect(),
                colours: vec![graph.target(target, is_covered(sharing))],
                ..Declaration::default()
            };
            graph.pass(declaration, move |pass| {
                for (set, view) in numbers.enumerate() {
                    pass.confine(frame.views[view].view.viewport);
                    frame.uniforms.look(pass, view);
                    pass.read(set);
                    pass.raw.set_pipeline(&pipelines.present);
                    pass.draw(0..3);
                    frame.sheets.draw(pass, &pipelines.sheets);
                }
            });
        }
    }
}

/// Whether the views leave nothing of their target as it was. Viewports do not overlap.
fn is_covered(views: &[Aimed<'_>]) -> bool {
    let area: u64 = views.iter().map(|aimed| aimed.view.viewport.area()).sum();
    area >= Viewport::of(views[0].view.target.texture()).area()
}
