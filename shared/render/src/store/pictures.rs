//! The materials' textures, as layers of one array.

use super::UPLOADED;
use crate::Gpu;
use crate::pipeline::write_rows;
use parlor_scene::{Handle, Scene, Texture};

/// Texels along each layer's side. A picture of another size is stretched or shrunk to it.
const SIDE: usize = 512;
/// 11 MB.
const FIRST_LAYERS: usize = 8;
/// 90 MB. A material whose picture finds no room is plain.
const MOST_LAYERS: usize = 64;

pub(super) struct Pictures {
    pub(super) texture: wgpu::Texture,
    /// For each layer, the index and revision of the texture that it holds.
    layers: Vec<Option<(usize, u64)>>,
    /// For each of the scene's textures, its layer counted from 1.
    numbers: Vec<u8>,
}

impl Pictures {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self::with_layers(gpu, FIRST_LAYERS)
    }

    fn with_layers(gpu: &Gpu, layers: usize) -> Self {
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let mut descriptor = Gpu::describe_texture([SIDE as u32; 2], format, UPLOADED);
        descriptor.size.depth_or_array_layers = layers as u32;
        descriptor.mip_level_count = SIDE.ilog2() + 1;
        Self {
            texture: gpu.device.create_texture(&descriptor),
            layers: vec![None; layers],
            numbers: Vec::new(),
        }
    }

    /// The layer of a material's texture, counted from 1, or 0 for none.
    pub(super) fn number(&self, texture: Option<&Handle<Texture>>) -> u8 {
        let number = texture.and_then(|texture| self.numbers.get(texture.index()));
        number.copied().unwrap_or(0)
    }

    /// One that is made for surfaces is uploaded at once, so that its first use costs nothing.
    pub(super) fn update(&mut self, gpu: &Gpu, scene: &Scene) {
        self.numbers.resize(scene.textures.slots().len(), 0);
        for (index, slot) in scene.textures.slots().enumerate() {
            let current = slot.map(|(revision, _)| (index, revision));
            if let Some(layer) = usize::from(self.numbers[index]).checked_sub(1)
                && self.layers[layer] != current
            {
                (self.layers[layer], self.numbers[index]) = (None, 0);
            }
        }
        for (index, slot) in scene.textures.slots().enumerate() {
            let is_used = || {
                let mut used =
                    (scene.instances.iter()).flat_map(|instance| &instance.material.texture);
                used.any(|texture| texture.index() == index)
            };
            let wanted = |(_, texture): &(u64, &Texture)| {
                self.numbers[index] == 0 && texture.height() > 0 && (texture.mipmapped || is_used())
            };
            let Some((revision, texture)) = slot.filter(wanted) else {
                continue;
            };
            match self.layers.iter().position(Option::is_none) {
                Some(layer) => {
                    self.upload(gpu, layer as u32, texture);
                    self.layers[layer] = Some((index, revision));
                    self.numbers[index] = layer as u8 + 1;
                }
                None if self.layers.len() < MOST_LAYERS => {
                    *self = Self::with_layers(gpu, self.layers.len() * 2);
                    return self.update(gpu, scene);
                }
                None => {}
            }
        }
    }

    fn upload(&self, gpu: &Gpu, layer: u32, source: &Texture) {
        let levels = std::iter::successors(Some(fitted(source)), Texture::halved);
        for (level, picture) in (0..).zip(levels) {
            let (width, bytes) = (picture.width as u32, picture.texels.as_flattened());
            write_rows(gpu, &self.texture, [0, layer, level], width, bytes);
        }
    }
}

/// The picture at a layer's size. Its edges are held, not wrapped, so that none bleeds into another.
fn fitted(source: &Texture) -> Texture {
    let size = [source.width, source.height()];
    if size == [SIDE; 2] {
        return source.clone();
    }
    if let Some(half) = (size[0].min(size[1]) >= 2 * SIDE)
        .then(|| source.halved())
        .flatten()
    {
        return fitted(&half);
    }
    // For each texel along an axis: the two that it lies between, and the second's share of 256.
    let [columns, rows] = size.map(|length| {
        let between = |index: usize| {
            let at = ((2 * index + 1) * length * 128 / SIDE).saturating_sub(128);
            (at / 256, (at / 256 + 1).min(length - 1), at as u32 % 256)
        };
        Vec::from_iter((0..SIDE).map(between))
    });
    let mix = |a: [u8; 4], b: [u8; 4], share: u32| {
        let mixed =
            |channel: usize| u32::from(a[channel]) * (256 - share) + u32::from(b[channel]) * share;
        [0, 1, 2, 3].map(|channel| ((mixed(channel) + 128) / 256) as u8)
    };
    let widen = |row: &[[u8; 4]]| {
        Vec::from_iter(
            columns
                .iter()
                .map(|&(left, right, share)| mix(row[left], row[right], share)),
        )
    };
    let wide: Vec<_> = source
        .texels
        .chunks_exact(source.width)
        .map(widen)
        .collect();
    let mut texels = Vec::with_capacity(SIDE * SIDE);
    for (above, below, share) in rows {
        texels.extend(
            wide[above]
                .iter()
                .zip(&wide[below])
                .map(|(a, b)| mix(*a, *b, share)),
        );
    }
    Texture {
        width: SIDE,
        texels,
        mipmapped: true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_of_any_shape_fills_a_layer_from_edge_to_edge() {
        for [width, height] in [[2, 1], [64, 64], [3, 700], [2048, 1024]] {
            let shade = |index: usize| [if index % width < width / 2 { 10 } else { 250 }; 4];
            let layer = fitted(&Texture {
                width,
                texels: (0..width * height).map(shade).collect(),
                mipmapped: true,
            });
            assert_eq!([layer.width, layer.height()], [SIDE; 2]);
            assert_eq!(
                [layer.texels[0], layer.texels[SIDE * SIDE - 1]],
                [[10; 4], [250; 4]]
            );
        }
    }
}
