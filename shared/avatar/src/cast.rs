//! The built-in avatars: one toy's body, with a head for each.

mod clay;
mod heads;

use crate::skeleton::*;
use crate::{Figure, Part};
use clay::{Clay, Paint};
use glam::Vec3;
use parlor_scene::{Colour, Skeleton};

/// What they are called. A number on the wire names one, so new ones go at the end.
pub const NAMES: [&str; 8] = [
    "bob", "fox", "beanie", "robot", "bunny", "curls", "bear", "frog",
];

/// The colours of clothes, in the same way.
pub const CLOTHES: [(&str, u32); 11] = [
    ("red", 0xe8_4a5f),
    ("sky", 0x2f_9fd8),
    ("gold", 0xf5_b82e),
    ("green", 0x58_b368),
    ("violet", 0x9b_6bd6),
    ("orange", 0xf0_7f3c),
    ("teal", 0x2e_c4b6),
    ("pink", 0xf2_8fb8),
    ("blue", 0x45_5fc4),
    ("lime", 0xb5_cc4a),
    ("cream", 0xee_e8dc),
];

/// Those of skin, fur and metal.
pub const SKINS: [(&str, u32); 10] = [
    ("peach", 0xf6_d2b8),
    ("sand", 0xe3_b088),
    ("honey", 0xc6_8a55),
    ("cocoa", 0x8d_5a3a),
    ("coffee", 0x5c_3a28),
    ("ginger", 0xe8_7a30),
    ("snow", 0xf4_f0ea),
    ("silver", 0xb4_bec8),
    ("moss", 0x7c_bf58),
    ("lilac", 0xc2_a8e8),
];

/// Each one's own among the [`SKINS`].
const USUAL_SKINS: [usize; NAMES.len()] = [0, 5, 2, 7, 6, 3, 3, 8];
const TROUSERS: Paint = Paint::Plain(0x39_4266);
const SHOES: Paint = Paint::Plain(0xf3_ece0);

/// A finger's root from the wrist of a right hand, and the way along each of its bones.
const FINGER_LAYOUT: [([f32; 3], [f32; 3]); 5] = [
    ([0.03, -0.008, -0.03], [0.017, -0.003, -0.018]),
    ([0.088, 0.0, -0.031], [0.025, 0.0, -0.002]),
    ([0.093, 0.0, -0.01], [0.027, 0.0, 0.0]),
    ([0.09, 0.0, 0.011], [0.025, 0.0, 0.001]),
    ([0.082, 0.0, 0.031], [0.021, 0.0, 0.003]),
];

fn rest() -> Rest {
    let mut joints = [Vec3::ZERO; Skeleton::BONES];
    for (bone, height) in [
        (HIPS, 0.86),
        (SPINE, 0.98),
        (CHEST, 1.14),
        (NECK, 1.37),
        (HEAD, 1.47),
    ] {
        joints[bone] = Vec3::Y * height;
    }
    for (side, out) in SIDES.into_iter().enumerate() {
        let mirrored = |[x, y, z]: [f32; 3]| Vec3::new(x * out, y, z);
        for (pair, at) in [
            (EYE, [0.066, EYE_HEIGHT, -0.09]),
            (SHOULDER, [0.05, 1.31, 0.0]),
            (UPPER_ARM, [0.175, 1.31, 0.0]),
            (LOWER_ARM, [0.445, 1.31, 0.0]),
            (HAND, [0.695, 1.31, 0.0]),
            (UPPER_LEG, [0.085, 0.82, 0.0]),
            (LOWER_LEG, [0.085, 0.45, 0.0]),
            (FOOT, [0.085, 0.09, 0.0]),
        ] {
            joints[pair[side]] = mirrored(at);
        }
        for (finger, (root, step)) in FINGER_LAYOUT.into_iter().enumerate() {
            for bone in 0..3 {
                let way = mirrored(root) + mirrored(step) * bone as f32;
                joints[FINGERS[side] + finger * 3 + bone] = joints[HAND[side]] + way;
            }
        }
    }
    Rest {
        joints,
        eyes: Vec3::new(0.0, EYE_HEIGHT, -0.13),
    }
}

fn trunk(clay: &mut Clay) {
    let ring = |height: f32, radius: f32, bones: [usize; 2]| (Vec3::Y * height, radius, bones);
    let jumper = [
        ring(0.83, 0.15, [HIPS; 2]),
        ring(0.85, 0.185, [HIPS; 2]),
        ring(0.98, 0.19, [HIPS, SPINE]),
        ring(1.14, 0.182, [SPINE, CHEST]),
        ring(1.29, 0.175, [CHEST; 2]),
        ring(1.37, 0.12, [CHEST; 2]),
        ring(1.39, 0.0, [CHEST; 2]),
    ];
    clay.tube(&jumper, (14, 0.78), Paint::Clothes(1.0));
    let collar = [
        ring(1.36, 0.1, [CHEST; 2]),
        ring(1.4, 0.092, [CHEST; 2]),
        ring(1.42, 0.0, [CHEST; 2]),
    ];
    clay.tube(&collar, (12, 0.95), Paint::Plain(0xfb_f3e2));
    let neck = [ring(1.38, 0.055, [NECK; 2]), ring(1.5, 0.055, [HEAD; 2])];
    clay.tube(&neck, (8, 1.0), Paint::Skin(0.8));
    clay.ball([0.0, 0.83, 0.0], [0.17, 0.11, 0.13], 12, HIPS, TROUSERS);
    if clay.is_fine {
        for height in [1.24, 1.15] {
            clay.ball(
                [0.0, height, -0.139],
                [0.014, 0.014, 0.008],
                6,
                CHEST,
                Paint::Plain(0xfb_f3e2),
            );
        }
    }
}

fn limbs(clay: &mut Clay, rest: &Rest, side: usize) {
    let (at, out) = (|pair: [usize; 2]| rest.joints[pair[side]], SIDES[side]);
    let limb = |[root, middle, end]: [[usize; 2]; 3], [thick, thin]: [f32; 2]| {
        let (upper, lower, way) = (root[side], middle[side], (at(end) - at(root)).normalize());
        let between = f32::midpoint(thick, thin);
        vec![
            (at(root) - way * thick, 0.0, [upper; 2]),
            (at(root) - way * thick * 0.6, thick * 0.8, [upper; 2]),
            (at(root) + way * 0.02, thick, [upper; 2]),
            (at(middle) - way * 0.05, between, [upper; 2]),
            (at(middle), between * 1.1, [upper, lower]),
            (at(middle) + way * 0.05, between, [lower; 2]),
            (at(end) - way * 0.012, thin, [lower, end[side]]),
            (at(end), 0.0, [end[side]; 2]),
        ]
    };
    clay.tube(
        &limb([UPPER_ARM, LOWER_ARM, HAND], [0.062, 0.04]),
        (8, 1.0),
        Paint::Clothes(0.85),
    );
    clay.tube(
        &limb([UPPER_LEG, LOWER_LEG, FOOT], [0.082, 0.056]),
        (8, 1.0),
        TROUSERS,
    );
    clay.ball(
        [0.085 * out, 0.055, -0.045],
        [0.068, 0.062, 0.135],
        10,
        FOOT[side],
        SHOES,
    );
    let (hand, skin) = (HAND[side], Paint::Skin(1.0));
    if !clay.is_fine {
        return clay.ball(
            (at(HAND) + Vec3::X * out * 0.065).into(),
            [0.08, 0.028, 0.05],
            10,
            hand,
            skin,
        );
    }
    clay.ball(
        (at(HAND) + Vec3::X * out * 0.048).into(),
        [0.06, 0.023, 0.048],
        8,
        hand,
        skin,
    );
    for first in (FINGERS[side]..).step_by(3).take(5) {
        let (root, step) = (rest.joints[first], rest.way(first, first + 1));
        let finger = [
            (root - step * 0.4, 0.012, [hand; 2]),
            (root + step, 0.0125, [first, first + 1]),
            (root + step * 2.0, 0.012, [first + 1, first + 2]),
            (root + step * 2.8, 0.0095, [first + 2; 2]),
            (root + step * 3.1, 0.0, [first + 2; 2]),
        ];
        clay.tube(&finger, (5, 1.0), skin);
    }
}

/// The avatar with this index among the [`NAMES`], and the usual colour of its skin.
pub(crate) fn built_in(index: usize) -> (Figure, Colour) {
    let (index, rest) = (index % NAMES.len(), rest());
    let levels = [true, false].map(|is_fine| {
        let mut clay = Clay::new(is_fine);
        trunk(&mut clay);
        (0..2).for_each(|side| limbs(&mut clay, &rest, side));
        heads::ALL[index](&mut clay);
        vec![Part {
            mesh: clay.mesh,
            ..Part::default()
        }]
    });
    let pictures = Vec::new();
    let figure = Figure {
        rest,
        levels,
        pictures,
    };
    (figure, Colour::hex(SKINS[USUAL_SKINS[index]].1))
}
