//! The parlor's colours and its light.

use crate::room::HALF_FLOOR;
use glam::Vec3;
use parlor_scene::{Colour, Environment};
use parlor_space::Place;

pub(super) const OAK: u32 = 0xa9_7448;
pub(super) const WALNUT: u32 = 0x5e_3a28;
pub(super) const PAPER: u32 = 0x2f_6a66;
pub(super) const CREAM: u32 = 0xf0_dfc0;
pub(super) const WINE: u32 = 0x9c_2f3f;
pub(super) const MUSTARD: u32 = 0xd9_9c36;
pub(super) const BRASS: u32 = 0xe0_b060;
pub(super) const NAVY: u32 = 0x2a_3560;
pub(super) const LEAF: u32 = 0x4a_8a4a;
pub(super) const SOOT: u32 = 0x1c_1412;
pub(super) const LAMP: u32 = 0xff_cf8a;
pub(super) const FLAME: u32 = 0xff_7a24;
pub(super) const BOOKS: [u32; 6] = [WINE, MUSTARD, NAVY, PAPER, CREAM, 0xb8_5c38];
/// Each doorway's glow.
pub(super) const DOORWAYS: [u32; 6] = [
    0x3c_c8ff, 0xff_5fae, 0x7c_e06a, 0xff_b238, 0xa8_82ff, 0x4c_e8cc,
];

/// The ceiling casts no shadow, so the sun stands for its lamps, and the sky for what they bounce.
pub(super) fn lamplight() -> Environment {
    Environment {
        sun_direction: Vec3::new(0.3, 0.9, 0.32).normalize(),
        sun: Colour::hex(0xff_d9a8) * 0.5,
        zenith: Colour::hex(0xb8_9068),
        horizon: Colour::hex(0xa8_7a58),
        ground: Colour::hex(0x9a_6848),
        atmosphere: 0.0,
        shadow_centre: Place::ORIGIN,
        shadow_radius: HALF_FLOOR.length(),
        ..Environment::default()
    }
}
