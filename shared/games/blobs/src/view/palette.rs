//! The blob arena's colours: a dark, cool floor, so that everything edible shines.

use crate::level::{UNIT, place};
use glam::{Vec2, Vec3};
use parlor_protocol::SeatId;
use parlor_scene::{Colour, Environment};

pub(super) const FLOOR: u32 = 0x1a_1d52;
pub(super) const GRID: u32 = 0x37_45ad;
pub(super) const WALL: u32 = 0xff_4fc3;
pub(super) const BURR: u32 = 0x1f_7a4d;
pub(super) const THORN: u32 = 0xb6_ff5c;
pub(super) const INK: u32 = 0x16_1030;
pub(super) const VELVET: u32 = 0xb0_1440;
pub(super) const GOLD: u32 = 0xff_cf3f;

/// Units by which the shadow map moves and grows. If it slid, the edges of shadows would crawl.
const SHADOW_STEP: f32 = 512.0;

const PELLETS: [u32; 6] = [
    0xff_5d8f, 0xff_c145, 0x6b_f178, 0x4c_d7ff, 0xb9_8cff, 0xff_8c5a,
];
/// Neighbours in this list differ in lightness as well as hue.
const PLAYERS: [u32; 13] = [
    0xff_3d7f, 0x2e_e6c8, 0xff_c62e, 0x9d_5cff, 0x8f_e838, 0xff_7133, 0x3d_b4ff, 0xff_8fd8,
    0x24_c96b, 0xf0_3c3c, 0x8c_9bff, 0xe0_3ce0, 0xff_a873,
];

pub(super) fn of_seat(seat: SeatId) -> Colour {
    Colour::hex(PLAYERS[usize::from(seat.0) % PLAYERS.len()])
}

pub(super) fn pellets() -> [Colour; 6] {
    PELLETS.map(Colour::hex)
}

/// Shadows fall within `radius` units of `centre`, and a little beyond.
pub(super) fn night(centre: Vec2, radius: f32) -> Environment {
    Environment {
        sun_direction: Vec3::new(-0.52, 0.83, -0.12).normalize(),
        sun: Colour::hex(0xff_f0dc) * 1.05,
        zenith: Colour::hex(0x1b_1b52),
        horizon: Colour::hex(0x5a_3a8c),
        ground: Colour::hex(0x0d_0b24),
        atmosphere: 0.0,
        shadow_centre: place((centre / SHADOW_STEP).round() * SHADOW_STEP),
        shadow_radius: ((radius / SHADOW_STEP).ceil() + 0.75) * SHADOW_STEP * UNIT,
        ..Environment::default()
    }
}
