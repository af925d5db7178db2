//! A frame's instances, sorted into runs that are each one instanced draw.

use crate::Gpu;
use crate::pipeline::Stream;
use glam::{Mat4, Quat, Vec3, Vec4};
use parlor_scene::{Finish, Instance, Scene, Vertex, Window};
use std::ops::Range;

/// `Instance` in `shaders/include/instance.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Packed {
    rows: [Vec4; 3],
    colour_and_opacity: Vec4,
    material: Vec4,
}

pub(crate) const VERTEX_LAYOUT: Option<wgpu::VertexBufferLayout<'_>> = Some(
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
    },
);

pub(crate) const INSTANCE_LAYOUT: Option<wgpu::VertexBufferLayout<'_>> =
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Packed>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4
        ],
    });

/// In the order that they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Solid,
    Backdrop,
    Glass,
    Light,
}

/// What the instances of a run share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(crate) layer: Layer,
    pub(crate) own_body: bool,
    pub(crate) texture: Option<usize>,
    pub(crate) mesh: usize,
}

pub(crate) struct Batches {
    pub(crate) runs: Vec<(Key, Range<u32>)>,
    /// The instances that stand for the scene's windows, in its order.
    pub(crate) panes: Range<u32>,
    pub(crate) stream: Stream,
    sorted: Vec<(u32, Key, Packed)>,
    packed: Vec<Packed>,
}

impl Batches {
    pub(crate) const fn new() -> Self {
        Self {
            runs: Vec::new(),
            panes: 0..0,
            stream: Stream::new(wgpu::BufferUsages::VERTEX),
            sorted: Vec::new(),
            packed: Vec::new(),
        }
    }

    /// Glass is ordered far to near from `viewer`, once for all views, so that the eyes agree.
    pub(crate) fn update(&mut self, gpu: &Gpu, scene: &Scene, viewer: Vec3) {
        self.sorted.clear();
        self.sorted
            .extend(scene.instances.iter().filter_map(|instance| {
                let position = instance.place.seen_from(scene.origin)?;
                let (key, packed) = pack(instance, position);
                // The bits of positive floats sort as the floats do.
                let nearness = !position.distance_squared(viewer).to_bits();
                Some((
                    if key.layer == Layer::Glass {
                        nearness
                    } else {
                        0
                    },
                    key,
                    packed,
                ))
            }));
        self.sorted
            .sort_by_key(|(nearness, key, _)| (key.layer, *nearness, *key));

        self.runs.clear();
        self.packed.clear();
        for (index, (_, key, packed)) in (0..).zip(&self.sorted) {
            match self.runs.last_mut() {
                Some((last, range)) if last == key => range.end += 1,
                _ => self.runs.push((*key, index..index + 1)),
            }
            self.packed.push(*packed);
        }
        self.packed
            .extend(scene.windows.iter().map(|window| pack_pane(window, scene)));
        self.panes = self.sorted.len() as u32..self.packed.len() as u32;
        self.stream.write(gpu, bytemuck::cast_slice(&self.packed));
    }
}

fn rows(scale: Vec3, rotation: Quat, position: Vec3) -> [Vec4; 3] {
    let matrix = Mat4::from_scale_rotation_translation(scale, rotation, position);
    [0, 1, 2].map(|row| matrix.row(row))
}

fn pack(instance: &Instance, position: Vec3) -> (Key, Packed) {
    let material = &instance.material;
    let (layer, opacity, softness) = match material.finish {
        Finish::Solid => (Layer::Solid, 1.0, 0.0),
        Finish::Backdrop | Finish::Baked => (Layer::Backdrop, 1.0, 0.0),
        Finish::Glass(opacity) => (Layer::Glass, opacity.max(1e-4), 0.0),
        Finish::Light { softness } => (Layer::Light, 0.0, softness),
    };
    let glow = material.glow + f32::from(material.finish == Finish::Baked);
    let key = Key {
        layer,
        own_body: instance.own_body,
        texture: material.texture.as_ref().map(|texture| texture.index()),
        mesh: instance.mesh.index(),
    };
    let packed = Packed {
        rows: rows(instance.scale, instance.rotation, position),
        colour_and_opacity: material.colour.0.extend(opacity),
        material: Vec4::new(material.roughness, material.metal, glow, softness),
    };
    (key, packed)
}

/// A window in another space gets no size, so that the others keep their numbers.
fn pack_pane(window: &Window, scene: &Scene) -> Packed {
    let position = window.passage.from.seen_from(scene.origin);
    let scale = position.map_or(Vec3::Z, |_| window.half_size.extend(1.0));
    Packed {
        rows: rows(scale, window.rotation, position.unwrap_or_default()),
        colour_and_opacity: window.colour.0.extend(1.0),
        material: Vec4::ZERO,
    }
}
