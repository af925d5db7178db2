//! The sun, the moon and the stars, and the colours of each hour.

use crate::clock::DAYLIGHT;
use glam::Vec3;
use parlor_scene::{Air, Colour, Environment, Night, Shadows};
use parlor_space::Place;
use parlor_voxels::Fluid;
use std::f32::consts::{PI, TAU};

/// The steps of a day. The sky is baked again at each, and between them shadows stand still.
const STEPS: f64 = 4096.0;
/// The share of the night at each end in which the sun still colours the sky.
const TWILIGHT: f32 = 0.14;
/// Radians that the sun has sunk by the end of that.
const SUNKEN: f32 = 0.2;
/// Radians by which the paths of the sun and the moon lean to the south, which is +Z.
const LEAN: f32 = 0.5;
/// Radians below the horizon at which the moon's path starts and ends, out of sight.
const MOON_DIP: f32 = 0.1;
/// Nights from one full moon to the next.
const MONTH: f64 = 8.0;

/// The sun's radians above the horizon along its path; and then its light, the zenith and the horizon
/// in sRGB, each with its strength.
const HOURS: [(f32, [(u32, f32); 3]); 6] = [
    (
        -SUNKEN,
        [(0xff_7030, 0.0), (0x0e_1634, 1.0), (0x1f_2b50, 1.0)],
    ),
    (
        -0.08,
        [(0xff_7030, 0.0), (0x23_2b60, 1.0), (0x86_5572, 1.0)],
    ),
    (0.0, [(0xff_7030, 0.02), (0x40_5294, 1.0), (0xff_9160, 1.0)]),
    (0.1, [(0xff_a55e, 1.1), (0x50_74bd, 1.0), (0xff_bf94, 1.0)]),
    (0.3, [(0xff_dfb4, 1.15), (0x48_86dc, 1.0), (0xc6_dbf2, 1.0)]),
    (0.7, [(0xff_f3de, 1.1), (0x3f_84e4, 1.0), (0xbb_dbf7, 1.0)]),
];

/// Towards what has come this many radians along the path from the east, which is +X.
fn along(radians: f32) -> Vec3 {
    let (rise, east) = libm::sincosf(radians);
    Vec3::new(east, rise * libm::cosf(LEAN), rise * libm::sinf(LEAN))
}

fn colours(height: f32) -> [Colour; 3] {
    let later = HOURS
        .partition_point(|(hour, _)| *hour < height)
        .clamp(1, HOURS.len() - 1);
    let ((start, before), (end, after)) = (HOURS[later - 1], HOURS[later]);
    let share = ((height - start) / (end - start)).clamp(0.0, 1.0);
    let colour = |(hex, strength): (u32, f32)| Colour::hex(hex) * strength;
    [0, 1, 2].map(|part| colour(before[part]).mix(colour(after[part]), share))
}

/// The sky this many days after the first sunrise.
pub(super) fn at(days: f64, eye: Place, shadows: Shadows) -> (Environment, Night) {
    let hour = (days.fract() * STEPS).floor() / STEPS;
    let night = ((hour - DAYLIGHT) / (1.0 - DAYLIGHT)) as f32;
    let sunken = |share: f32| (share / TWILIGHT).min(1.0) * SUNKEN;
    let path = match night {
        ..0.0 => (hour / DAYLIGHT) as f32 * PI,
        ..0.5 => PI + sunken(night),
        _ => -sunken(1.0 - night),
    };
    let height = path.min(PI - path);
    let [sun, zenith, horizon] = colours(height);
    let mut environment = Environment {
        sun_direction: along(path),
        sun,
        zenith,
        horizon,
        ground: horizon.mix(sun * 0.5, 0.4) * 0.3,
        // Light is scattered only once there, so twilight is painted.
        atmosphere: (0.45 + height * 4.0).clamp(0.0, 0.8),
        shadow_centre: eye,
        shadow_radius: if shadows == Shadows::Single {
            48.0
        } else {
            120.0
        },
        ..Environment::default()
    };
    let mut dark = Night {
        stars: (-height / SUNKEN).clamp(0.0, 1.0),
        turn: night,
        ..Night::default()
    };
    if (TWILIGHT..1.0 - TWILIGHT).contains(&night) {
        let path = (night - TWILIGHT) / (1.0 - 2.0 * TWILIGHT) * (PI + 2.0 * MOON_DIP) - MOON_DIP;
        // The first night's is full.
        let phase = (days.floor() / MONTH + 0.5).fract() as f32;
        let fullness = 0.65 - 0.35 * libm::cosf(phase * TAU);
        environment.sun_direction = along(path);
        let risen = (environment.sun_direction.y * 5.0).clamp(0.0, 1.0);
        environment.sun = Colour::hex(0xa8_c0ff) * (0.2 * fullness * risen);
        dark.moon = Some(phase);
    }
    (environment, dark)
}

/// Gives the air the murk of a fluid.
pub(super) fn submerge(air: &mut Air, fluid: Fluid, sky: &Environment) {
    let daylight = (sky.sun.0 * sky.sun_direction.y.max(0.0) + sky.horizon.0).element_sum() / 3.0;
    let open = 1.0 - air.shelter * 0.9;
    (air.murk, air.murkiness) = match fluid {
        Fluid::Water => (
            Colour::hex(0x1d_6f96) * (daylight * open * open + 0.02),
            1.0 / 22.0,
        ),
        Fluid::Lava => (Colour::hex(0xff_5a10) * 1.2, 1.5),
    };
}
