//! A pass that fills one texture from others, pixel by pixel.

use super::Workshop;
use crate::Viewport;
use crate::frame::Frame;
use crate::graph::{Declaration, Graph, Reads, Span, Spec, TextureId};
use crate::pipeline::{Program, Recipe};
use glam::UVec2;

pub(super) struct Filter {
    /// Its fragment shader's, and so the pass's.
    name: &'static str,
    pub(super) format: wgpu::TextureFormat,
    reads: Reads,
    pub(super) pipeline: wgpu::RenderPipeline,
}

impl Filter {
    pub(super) fn new(
        shop: &Workshop<'_>,
        module: &wgpu::ShaderModule,
        name: &'static str,
        reads: &[wgpu::BindingType],
        format: wgpu::TextureFormat,
    ) -> Self {
        Self::with_vertex(shop, module, ["cover", name], reads, format)
    }

    pub(super) fn with_vertex(
        shop: &Workshop<'_>,
        module: &wgpu::ShaderModule,
        [vertex, name]: [&'static str; 2],
        reads: &[wgpu::BindingType],
        format: wgpu::TextureFormat,
    ) -> Self {
        let device = &shop.gpu.device;
        let groups = if reads.is_empty() { 1 } else { 2 };
        let reads = Reads::new(device, reads);
        let layouts = [&shop.layouts.frame, &reads.layout].map(Some);
        let recipe = Recipe {
            vertex,
            fragment: Some(name),
            formats: &[format],
            ..Recipe::default()
        };
        Self {
            name,
            format,
            pipeline: Program::new(device, module, &layouts[..groups]).build(device, recipe),
            reads,
        }
    }

    pub(super) fn declare(&self, reads: &[TextureId], output: TextureId) -> Declaration<'_> {
        Declaration {
            name: self.name,
            layout: Some(&self.reads),
            reads: reads.into(),
            colours: vec![output],
            ..Declaration::default()
        }
    }

    /// Fills the part of `output` that stands for what a view draws; with no view, all of it.
    pub(super) fn fill<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        view: Option<usize>,
        reads: &[TextureId],
        output: TextureId,
    ) {
        let size = UVec2::from(graph.size(output));
        graph.pass(self.declare(reads, output), move |pass| {
            if let Some(aimed) = view.map(|view| &frame.views[view]) {
                let part = (size.as_vec2() * aimed.extent()).ceil().as_uvec2();
                pass.scissor(Viewport::sized(part.min(size).into()));
            }
            frame.uniforms.look(pass, view.unwrap_or(0));
            pass.raw.set_pipeline(&self.pipeline);
            pass.draw(0..3);
        });
    }

    /// Fills one of several bands of a texture that is kept, and leaves the others.
    pub(super) fn fill_band<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        [band, bands]: [u32; 2],
        reads: &[TextureId],
        output: TextureId,
    ) {
        let [width, height] = graph.size(output);
        let declaration = Declaration {
            resumes: true,
            ..self.declare(reads, output)
        };
        graph.pass(declaration, move |pass| {
            pass.scissor(Viewport {
                y: band * height / bands,
                ..Viewport::sized([width, height / bands])
            });
            frame.uniforms.look(pass, 0);
            pass.raw.set_pipeline(&self.pipeline);
            pass.draw(0..3);
        });
    }

    /// As [`Filter::fill`], into a new texture of a view's.
    pub(super) fn make<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        view: usize,
        name: &'static str,
        size: [u32; 2],
        reads: &[TextureId],
    ) -> TextureId {
        let format = self.format;
        let output = graph.create(name, Spec { size, format }, Span::View);
        self.fill(graph, frame, Some(view), reads, output);
        output
    }
}

pub(super) fn halved(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.div_ceil(2))
}
