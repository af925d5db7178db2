//! Pictures that are made by code.

use crate::Colour;
use glam::Vec2;

/// A picture in sRGB with linear alpha, top row first.
///
/// On a solid, alpha multiplies roughness. On glass and light it multiplies opacity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texture {
    /// Texels in a row.
    pub width: usize,
    /// Row after row.
    pub texels: Vec<[u8; 4]>,
    /// Whether it is seen from afar or aslant, and so needs smaller copies.
    pub mipmapped: bool,
}

impl Texture {
    /// A square picture whose colour and alpha are a function of its coordinates, from 0 to 1.
    pub fn from_fn(side: usize, paint: impl Fn(Vec2) -> (Colour, f32)) -> Self {
        let texel = |index: usize| {
            let centre = Vec2::new((index % side) as f32, (index / side) as f32) + 0.5;
            let (colour, alpha) = paint(centre / side as f32);
            let [red, green, blue] = colour.to_srgb();
            [red, green, blue, (alpha * 255.0).round() as u8]
        };
        Self {
            width: side,
            texels: (0..side * side).map(texel).collect(),
            mipmapped: true,
        }
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.texels.len().checked_div(self.width).unwrap_or(0)
    }

    /// The picture at half the size, while that is at least one texel each way.
    pub fn halved(&self) -> Option<Self> {
        let (width, height) = (self.width / 2, self.height() / 2);
        let texel = |index: usize| {
            let first = index / width * 2 * self.width + index % width * 2;
            let four = [0, 1, self.width, self.width + 1].map(|step| self.texels[first + step]);
            let mean = |channel: usize, weigh: fn(f32) -> f32| {
                let parts = four.iter().map(|texel| weigh(texel[channel].into()));
                parts.sum::<f32>() / 4.0
            };
            // Squaring is close enough to sRGB's curve to keep a pattern's brightness.
            let colour = |channel: usize| mean(channel, |value| value * value).sqrt();
            [colour(0), colour(1), colour(2), mean(3, |value| value)].map(|v| v.round() as u8)
        };
        (width > 0 && height > 0).then(|| Self {
            width,
            texels: (0..width * height).map(texel).collect(),
            mipmapped: self.mipmapped,
        })
    }
}
