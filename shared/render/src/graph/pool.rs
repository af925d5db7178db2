//! The graph's textures, and the bind groups that read them, kept from frame to frame.

use super::Spec;
use crate::Gpu;

/// Frames for which a bind group is kept unused. Textures that take turns are read on every other.
const PATIENCE: u8 = 4;
const USAGE: wgpu::TextureUsages =
    wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::TEXTURE_BINDING);

/// A texture that is drawn to and read.
pub(crate) struct Slot {
    pub(crate) spec: Spec,
    attachment: wgpu::TextureView,
    /// Without the stencil, if it has one.
    readable: wgpu::TextureView,
}

impl Slot {
    pub(crate) fn new(gpu: &Gpu, spec: Spec) -> Self {
        Self::within(&gpu.texture(spec.size, 1, spec.format, USAGE), 0, spec)
    }

    /// One that is written to by the queue, and only read by passes.
    pub(crate) fn uploaded(texture: &wgpu::Texture, spec: Spec) -> Self {
        let readable = texture.create_view(&Default::default());
        Self {
            spec,
            attachment: readable.clone(),
            readable,
        }
    }

    /// A texture of two layers: both together, and each by itself.
    pub(crate) fn pair(gpu: &Gpu, spec: Spec) -> (wgpu::TextureView, [Self; 2]) {
        let mut descriptor = Gpu::describe_texture(spec.size, spec.format, USAGE);
        descriptor.size.depth_or_array_layers = 2;
        let texture = gpu.device.create_texture(&descriptor);
        let layers = [0, 1].map(|layer| Self::within(&texture, layer, spec));
        (texture.create_view(&Default::default()), layers)
    }

    fn within(texture: &wgpu::Texture, layer: u32, spec: Spec) -> Self {
        let view = |aspect| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer,
                array_layer_count: Some(1),
                aspect,
                ..Default::default()
            })
        };
        Self {
            spec,
            attachment: view(wgpu::TextureAspect::All),
            readable: view(match spec.format.has_depth_aspect() {
                true => wgpu::TextureAspect::DepthOnly,
                false => wgpu::TextureAspect::All,
            }),
        }
    }

    /// To draw to, and to read.
    pub(super) const fn views(&self) -> [&wgpu::TextureView; 2] {
        [&self.attachment, &self.readable]
    }
}

struct Group {
    layout: wgpu::BindGroupLayout,
    views: Vec<wgpu::TextureView>,
    group: wgpu::BindGroup,
    idle: u8,
}

#[derive(Default)]
pub(super) struct Groups(Vec<Group>);

impl Groups {
    pub(super) fn bind<'a>(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        views: impl Iterator<Item = &'a wgpu::TextureView> + Clone,
    ) -> wgpu::BindGroup {
        let fits = |held: &&mut Group| held.layout == *layout && views.clone().eq(&held.views);
        if let Some(held) = self.0.iter_mut().find(fits) {
            held.idle = 0;
            return held.group.clone();
        }
        let resources = views.clone().map(wgpu::BindingResource::TextureView);
        let group = crate::pipeline::bind(&gpu.device, layout, resources);
        self.0.push(Group {
            layout: layout.clone(),
            views: views.cloned().collect(),
            group: group.clone(),
            idle: 0,
        });
        group
    }
}

#[derive(Default)]
pub(crate) struct Pool {
    slots: Vec<Slot>,
    groups: Groups,
}

impl Pool {
    /// Begins a frame that holds exactly these textures, keeping those that it already has.
    pub(super) fn provide(&mut self, gpu: &Gpu, wanted: &[Spec]) {
        self.groups.0.retain_mut(|group| {
            group.idle += 1;
            group.idle <= PATIENCE
        });
        if self.slots.iter().map(|slot| &slot.spec).eq(wanted) {
            return;
        }
        self.groups.0.clear();
        let mut old = std::mem::take(&mut self.slots);
        let take = |spec: &Spec| {
            let index = old.iter().position(|slot| slot.spec == *spec)?;
            Some(old.swap_remove(index))
        };
        let kept: Vec<_> = wanted.iter().map(take).collect();
        // What is no longer wanted goes before anything new takes memory.
        drop(old);
        let slot =
            |(kept, spec): (Option<Slot>, &Spec)| kept.unwrap_or_else(|| Slot::new(gpu, *spec));
        self.slots = kept.into_iter().zip(wanted).map(slot).collect();
    }

    pub(super) fn parts(&mut self) -> (&[Slot], &mut Groups) {
        (&self.slots, &mut self.groups)
    }
}
