//! Multiview: what both eyes see directly is drawn in one pass, into a G-buffer with two layers.

use super::Workshop;
use super::blocks::BlockPipelines;
use super::geometry::{self, FORMATS, GBuffer};
use crate::Viewport;
use crate::frame::Frame;
use crate::graph::{Declaration, Graph, Slot, Span, Spec};
use crate::lists::ITEM_LAYOUT;
use crate::pipeline::{Program, Recipe};

pub(super) struct Pair {
    pub(super) size: [u32; 2],
    /// Colour, shape and depth: both layers together, and each eye's.
    textures: [(wgpu::TextureView, [Slot; 2]); 3],
    fill: wgpu::RenderPipeline,
    blocks: Option<BlockPipelines<2>>,
    far: f32,
}

impl Pair {
    pub(super) fn new(shop: &Workshop<'_>, size: [u32; 2]) -> Self {
        let (device, layouts) = (&shop.gpu.device, shop.layouts);
        let (depth_format, nearer) = geometry::depth(shop.variant);
        let recipe = |entries| Recipe {
            buffers: &[ITEM_LAYOUT],
            paired: true,
            ..geometry::recipe(depth_format, entries, nearer, [0, 0])
        };
        let groups = [Some(&layouts.frame), None, Some(&layouts.store)];
        let program = Program::new(device, &shop.module("paired_geometry"), &groups);
        let blocks = ["fill_block", "fill_cut_block"].map(|fill| recipe(["place_block", fill]));
        Self {
            size,
            textures: [FORMATS[0], FORMATS[1], depth_format]
                .map(|format| Slot::pair(shop.gpu, Spec { size, format })),
            fill: program.build(device, recipe(["place", "fill"])),
            blocks: BlockPipelines::new(shop, "paired_blocks", None, blocks),
            far: shop.variant.far(),
        }
    }

    pub(super) fn layer<'a>(&'a self, graph: &mut Graph<'a>, eye: usize) -> GBuffer {
        GBuffer::of(|part, name| graph.keep(name, &self.textures[part].1[eye], Span::View))
    }

    pub(super) fn add<'a>(&'a self, graph: &mut Graph<'a>, frame: &'a Frame<'a>) {
        let both = GBuffer::of(|part, name| graph.layers(name, &self.textures[part].0));
        let declaration = Declaration {
            name: "both eyes",
            paired: true,
            ..both.declare(self.far)
        };
        graph.pass(declaration, move |pass| {
            pass.confine(Viewport::sized(frame.views[0].drawn));
            frame.uniforms.look_with_both_eyes(pass);
            frame.bind_pages(pass);
            frame.draw_pages(pass, &self.fill, &frame.lists.solids);
            if let Some(blocks) = &self.blocks {
                blocks.fill(pass, frame, 0, 0);
            }
        });
    }
}
