//! The arena's colours: a cool, quiet floor and warm walls, so that players and bolts stand out.

use glam::Vec3;
use parlor_protocol::SeatId;
use parlor_scene::{Colour, Environment};
use parlor_space::Place;

pub(super) const TILE: u32 = 0x4c_5694;
pub(super) const TILE_LIGHT: u32 = 0x59_66a8;
pub(super) const GROUT: u32 = 0x2c_3060;
pub(super) const CREAM: u32 = 0xf4_e3cf;
pub(super) const PLUM: u32 = 0x53_3a6e;
pub(super) const CORAL: u32 = 0xe8_7a6b;
pub(super) const BRASS: u32 = 0xe9_bd6e;
pub(super) const INK: u32 = 0x1c_1830;
pub(super) const LAMP: u32 = 0xff_c873;
pub(super) const LAWN: u32 = 0x25_4a55;
pub(super) const LEAVES: [u32; 3] = [0x2f_6b68, 0x3b_7d6a, 0x7a_4f86];
pub(super) const OBSTACLES: [u32; 3] = [0x62_b5ab, 0xe8_8f7d, 0xa7_8fd6];
/// Cyan, then amber.
pub(super) const PORTALS: [u32; 2] = [0x19_d8ff, 0xff_9a1a];

/// The first eight differ in lightness as well as hue, and none is a portal's colour.
const PLAYERS: [u32; 16] = [
    0xff_3d6e, 0x7c_e838, 0xff_dd33, 0xb4_5cff, 0x2e_e6b0, 0xff_8fd0, 0x4d_8dff, 0xff_6a3d,
    0xf2_f2f2, 0x1f_a855, 0xd9_2bc4, 0xc9_f59b, 0xb0_2a37, 0xa8_c8ff, 0xb5_8a4a, 0x6a_4dff,
];

pub(super) fn of_seat(seat: SeatId) -> Colour {
    Colour::hex(PLAYERS[usize::from(seat.0) % PLAYERS.len()])
}

pub(super) fn dusk() -> Environment {
    Environment {
        sun_direction: Vec3::new(-0.62, 0.5, 0.42).normalize(),
        sun: Colour::hex(0xff_d2a1) * 1.25,
        zenith: Colour::hex(0x3a_4aa8),
        horizon: Colour::hex(0xf7_a08c),
        ground: Colour::hex(0x5d_5185),
        atmosphere: 0.25,
        shadow_centre: Place::ORIGIN,
        shadow_radius: 19.0,
        ..Environment::default()
    }
}
