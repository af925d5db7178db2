//! Colours, held as linear light.

use glam::Vec3;
use std::ops::Mul;

/// Linear red, green and blue. Light may be brighter than 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Colour(pub Vec3);

impl Colour {
    /// No light.
    pub const BLACK: Self = Self(Vec3::ZERO);
    /// Reflects everything.
    pub const WHITE: Self = Self(Vec3::ONE);

    /// From sRGB as designers write it: `0xrrggbb`.
    pub fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self::from_srgb([red, green, blue])
    }

    /// From sRGB bytes.
    pub fn from_srgb(bytes: [u8; 3]) -> Self {
        let decode = |byte: u8| match f32::from(byte) / 255.0 {
            low @ ..=0.04045 => low / 12.92,
            high => libm::powf((high + 0.055) / 1.055, 2.4),
        };
        Self(bytes.map(decode).into())
    }

    /// As sRGB bytes, clipped to white.
    pub fn to_srgb(self) -> [u8; 3] {
        self.0.to_array().map(|light| {
            let encoded = match light {
                ..=0.003_130_8 => light * 12.92,
                _ => 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055,
            };
            (encoded * 255.0).round() as u8
        })
    }

    /// The colour that is `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(self.0.lerp(other.0, share))
    }
}

impl Mul<f32> for Colour {
    type Output = Self;

    fn mul(self, gain: f32) -> Self {
        Self(self.0 * gain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_the_round_trip_and_mid_grey_is_half_way() {
        for byte in 0..=255 {
            assert_eq!(Colour::from_srgb([byte; 3]).to_srgb(), [byte; 3]);
        }
        assert_eq!((Colour::WHITE * 0.214).to_srgb(), [127; 3]);
        assert_eq!((Colour::WHITE * 0.216).to_srgb(), [128; 3]);
    }
}
