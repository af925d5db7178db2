//! Shows a headset's picture in a window.

use crate::graph::{Declaration, Graph, Pool};
use crate::passes::Variant;
use crate::pipeline::{FILTERED, Program, Recipe, bind, layout};
use crate::{Gpu, Shaders};
use parlor_scene::Tier;

/// Copies a picture into a target of one format, as large as it fits.
pub struct Mirror {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pipeline: wgpu::RenderPipeline,
}

impl Mirror {
    /// A mirror for targets of this format.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let device = &gpu.device;
        let layout = layout(
            device,
            &[
                FILTERED,
                wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            ],
        );
        let recipe = Recipe {
            vertex: "cover",
            fragment: Some(if format.has_srgb_suffix() {
                "copy"
            } else {
                "copy_and_encode"
            }),
            formats: &[format],
            ..Recipe::default()
        };
        let program = Program::new(
            device,
            &Shaders::default().module(device, "mirror", Variant::plain(Tier::Headset.effects())),
            &[Some(&layout)],
        );
        Self {
            gpu: gpu.clone(),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            pipeline: program.build(device, recipe),
            layout,
        }
    }

    /// Draws all of `source`, which has an sRGB format, in the middle of `target`.
    pub fn draw(&self, source: &wgpu::Texture, target: &wgpu::Texture) {
        let size =
            |texture: &wgpu::Texture| glam::uvec2(texture.width(), texture.height()).as_vec2();
        let fitted = (size(source) * (size(target) / size(source)).min_element()).min(size(target));
        let corner = (size(target) - fitted) / 2.0;
        let [source, target] =
            [source, target].map(|texture| texture.create_view(&Default::default()));
        let resources = [
            wgpu::BindingResource::TextureView(&source),
            wgpu::BindingResource::Sampler(&self.sampler),
        ];
        let group = bind(&self.gpu.device, &self.layout, resources);

        let mut graph = Graph::default();
        let colours = vec![graph.target(&target, false)];
        graph.pass(
            Declaration {
                name: "mirror",
                colours,
                ..Declaration::default()
            },
            |pass| {
                pass.raw
                    .set_viewport(corner.x, corner.y, fitted.x, fitted.y, 0.0, 1.0);
                pass.raw.set_pipeline(&self.pipeline);
                pass.raw.set_bind_group(0, &group, &[]);
                pass.draw(0..3);
            },
        );
        graph.execute(&self.gpu, &mut Pool::default(), None);
    }
}
