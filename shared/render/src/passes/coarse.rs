//! Light that is found at half a view's size and then added to it: bounces, and the air's own.

use super::filter::halved;
use super::lighting::{Inputs, READS};
use super::{Filter, LIGHT_FORMAT, Workshop};
use crate::Gpu;
use crate::blocks::Voxels;
use crate::frame::Frame;
use crate::graph::{Graph, Span, TextureId};
use crate::pipeline::{EXACT, FILTERED};
use glam::Vec3;
use parlor_scene::{Bounce, Scene};

const VOLUME: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D3,
    multisampled: false,
};

pub(super) struct Coarse {
    name: &'static str,
    find: Filter,
    add: Filter,
    voxels: Option<Voxels>,
}

impl Coarse {
    fn new(
        shop: &Workshop<'_>,
        [name, find, add]: [&'static str; 3],
        voxels: Option<Voxels>,
    ) -> Self {
        let (module, reads) = (
            &shop.module(name),
            [&READS[..], &[EXACT, FILTERED, VOLUME]].concat(),
        );
        let plain = reads.len() - 1;
        Self {
            name,
            find: Filter::new(
                shop,
                module,
                find,
                &reads[..plain + usize::from(voxels.is_some())],
                LIGHT_FORMAT,
            ),
            add: Filter::new(
                shop,
                module,
                add,
                &reads[..plain],
                shop.variant.light_format,
            ),
            voxels,
        }
    }

    pub(super) fn bounce(shop: &Workshop<'_>) -> Self {
        let voxels = (shop.variant.effects.bounce == Bounce::Cones).then(|| Voxels::new(shop.gpu));
        let find = if voxels.is_some() {
            "trace_cones"
        } else {
            "gather_bounce"
        };
        Self::new(shop, ["bounce", find, "add_bounce"], voxels)
    }

    pub(super) fn shafts(shop: &Workshop<'_>) -> Self {
        Self::new(shop, ["shafts", "march_air", "add_air"], None)
    }

    /// Says where the voxels' lowest corner is.
    pub(super) fn prepare(&mut self, gpu: &Gpu, scene: &Scene, viewer: Vec3) -> Vec3 {
        let Some((voxels, blocks)) = self.voxels.as_mut().zip(scene.blocks.as_ref()) else {
            return Vec3::ZERO;
        };
        voxels.follow(gpu, blocks, scene.origin, viewer);
        voxels.corner
    }

    pub(super) fn add<'a>(
        &'a self,
        graph: &mut Graph<'a>,
        frame: &'a Frame<'a>,
        view: usize,
        inputs: Inputs,
        light: TextureId,
    ) -> TextureId {
        let (size, mut reads) = (frame.views[view].size, Vec::from(inputs));
        // The first pass has no coarse texture to read yet, so the light stands in for it.
        reads.extend([light, light]);
        reads.extend((self.voxels.as_ref()).map(|it| graph.keep("voxels", &it.slot, Span::Fixed)));
        let found = (self.find).make(graph, frame, view, self.name, halved(size), &reads);
        reads.truncate(inputs.len() + 1);
        reads.push(found);
        self.add.make(graph, frame, view, "light", size, &reads)
    }
}
