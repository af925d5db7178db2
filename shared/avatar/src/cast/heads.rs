//! What sets each built-in avatar apart: its head, and perhaps a tail.

use super::clay::{Clay, Paint};
use crate::skeleton::{BLINK, EYE, EYE_HEIGHT, HEAD, HIPS, MOUTH, SIDES};
use glam::{Affine3A, Quat, Vec3};
use parlor_scene::shapes::block;

/// In the order of the names.
pub(super) const ALL: [fn(&mut Clay); 8] = [bob, fox, beanie, robot, bunny, curls, bear, frog];

const SKIN: Paint = Paint::Skin(1.0);
const INK: Paint = Paint::Plain(0x22_1a26);
const WHITE: Paint = Paint::Plain(0xff_faf2);
const PINK: Paint = Paint::Plain(0xf4_9aa4);

fn skull(clay: &mut Clay, radii: [f32; 3]) {
    clay.ball([0.0, 1.61, 0.0], radii, 18, HEAD, SKIN);
}

/// Dark eyes with a glint, whose right one is here. A blink presses them to a line.
fn eyes(clay: &mut Clay, [x, y, z]: [f32; 3], paint: Paint) {
    let shut = |point: Vec3| point.with_y(y - 0.008 + (point.y - y) * 0.12);
    for (side, out) in SIDES.into_iter().enumerate() {
        let turn = Quat::from_rotation_y(-0.3 * out);
        clay.tilted(
            [x * out, y, z],
            ([0.021, 0.03, 0.012], turn),
            10,
            EYE[side],
            paint,
        );
        clay.morph(BLINK, shut);
        if clay.is_fine {
            let glint = [x * out + 0.006, y + 0.012, z - 0.009];
            clay.ball(
                glint,
                [0.007, 0.008, 0.005],
                6,
                EYE[side],
                Paint::Glowing(0xff_ffff),
            );
            clay.morph(BLINK, |_| Vec3::new(x * out, y, z + 0.01));
        }
    }
}

/// A smile that follows a face which is `round` metres in radius, and opens downwards.
fn mouth(clay: &mut Clay, [y, z]: [f32; 2], [width, round]: [f32; 2], paint: Paint) {
    let lying = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    clay.tilted([0.0, y, z], ([0.006, width, 0.01], lying), 12, HEAD, paint);
    clay.morph(MOUTH, |point| {
        let drop = (y + 0.004 - point.y).max(0.0) * 3.2;
        Vec3::new(point.x * 0.85, point.y - drop, point.z + drop * 0.35)
    });
    clay.bend(|point| point + Vec3::new(0.0, 0.3 / width, 0.3 / round) * point.x * point.x);
}

const LIPS: Paint = Paint::Plain(0x6e_2230);

fn face(clay: &mut Clay) {
    skull(clay, [0.168, 0.165, 0.16]);
    eyes(clay, [0.064, EYE_HEIGHT + 0.005, -0.145], INK);
    mouth(clay, [1.535, -0.14], [0.034, 0.15], LIPS);
    for out in SIDES
        .into_iter()
        .filter(|_| clay.is_fine)
        .collect::<Vec<_>>()
    {
        let turn = Quat::from_rotation_y(-0.7 * out);
        clay.tilted(
            [0.102 * out, 1.562, -0.115],
            ([0.024, 0.015, 0.007], turn),
            8,
            HEAD,
            PINK,
        );
    }
}

fn person(clay: &mut Clay) {
    face(clay);
    clay.ball(
        [0.0, 1.575, -0.156],
        [0.016, 0.013, 0.014],
        8,
        HEAD,
        Paint::Skin(0.85),
    );
}

/// A snout with a nose and a mouth on it.
fn muzzle(clay: &mut Clay, length: f32, nose: Paint) {
    skull(clay, [0.175, 0.16, 0.16]);
    eyes(clay, [0.07, EYE_HEIGHT + 0.022, -0.143], INK);
    clay.ball(
        [0.0, 1.545, -0.125],
        [0.075, 0.058, length],
        12,
        HEAD,
        WHITE,
    );
    clay.ball(
        [0.0, 1.572, -0.118 - length],
        [0.021, 0.015, 0.016],
        8,
        HEAD,
        nose,
    );
    mouth(clay, [1.53, -0.118 - length], [0.026, 0.045], LIPS);
}

/// A pair, with the right one here and leaning outwards, and a paler inside.
fn ears(clay: &mut Clay, [x, y]: [f32; 2], [width, height]: [f32; 2], lean: f32, inside: Paint) {
    for out in SIDES {
        let turn = Quat::from_rotation_z(-lean * out);
        clay.tilted(
            [x * out, y, 0.01],
            ([width, height, 0.026], turn),
            10,
            HEAD,
            SKIN,
        );
        clay.tilted(
            [x * out, y, -0.006],
            ([width * 0.6, height * 0.72, 0.015], turn),
            8,
            HEAD,
            inside,
        );
    }
}

fn bob(clay: &mut Clay) {
    person(clay);
    let hair = Paint::Plain(0x8a_3f22);
    clay.ball([0.0, 1.64, 0.04], [0.195, 0.18, 0.17], 16, HEAD, hair);
    for out in SIDES {
        let swept = Quat::from_rotation_z(-0.45 * out);
        clay.tilted(
            [0.062 * out, 1.715, -0.085],
            ([0.105, 0.058, 0.075], swept),
            10,
            HEAD,
            hair,
        );
        clay.ball(
            [0.15 * out, 1.565, 0.02],
            [0.058, 0.115, 0.11],
            10,
            HEAD,
            hair,
        );
    }
}

fn fox(clay: &mut Clay) {
    muzzle(clay, 0.085, INK);
    for out in SIDES {
        let (root, way) = (
            Vec3::new(0.09 * out, 1.7, 0.01),
            Vec3::new(0.06 * out, 0.17, 0.0),
        );
        let cone = |from: Vec3, width: f32, length: f32| {
            [(0.0, 0.9), (0.35, 1.0), (1.0, 0.0)]
                .map(|(along, wide)| (from + way * along * length, width * wide, [HEAD; 2]))
        };
        clay.tube(&cone(root, 0.06, 1.0), (8, 0.5), SKIN);
        clay.tube(
            &cone(root + Vec3::NEG_Z * 0.02, 0.036, 0.82),
            (6, 0.45),
            INK,
        );
    }
    clay.tilted(
        [0.0, 0.86, 0.27],
        ([0.08, 0.08, 0.19], Quat::from_rotation_x(-0.5)),
        10,
        HIPS,
        SKIN,
    );
    clay.tilted(
        [0.0, 0.94, 0.415],
        ([0.052, 0.052, 0.075], Quat::from_rotation_x(-0.5)),
        8,
        HIPS,
        WHITE,
    );
}

fn beanie(clay: &mut Clay) {
    person(clay);
    let ring = |height: f32, radius: f32| (Vec3::Y * height, radius, [HEAD; 2]);
    clay.tube(
        &[
            ring(1.66, 0.15),
            ring(1.662, 0.178),
            ring(1.715, 0.172),
            ring(1.72, 0.15),
        ],
        (16, 0.97),
        WHITE,
    );
    clay.tube(
        &[
            ring(1.71, 0.162),
            ring(1.78, 0.13),
            ring(1.82, 0.07),
            ring(1.83, 0.0),
        ],
        (16, 0.97),
        Paint::Clothes(1.0),
    );
    clay.ball([0.0, 1.855, 0.0], [0.042; 3], 8, HEAD, WHITE);
    clay.ball(
        [0.0, 1.6, 0.045],
        [0.168, 0.11, 0.135],
        12,
        HEAD,
        Paint::Plain(0x33_2420),
    );
}

fn robot(clay: &mut Clay) {
    let bevel = 0.05 * f32::from(clay.is_fine);
    let at = |z: f32| Affine3A::from_translation(Vec3::new(0.0, 1.61, z));
    clay.add(
        block(Vec3::new(0.175, 0.14, 0.14), bevel),
        at(0.0),
        HEAD,
        SKIN,
    );
    clay.add(
        block(Vec3::new(0.135, 0.1, 0.03), bevel * 0.55),
        at(-0.116),
        HEAD,
        INK,
    );
    let lamp = Paint::Glowing(0x6f_f0e8);
    eyes(clay, [0.06, EYE_HEIGHT + 0.035, -0.148], lamp);
    mouth(clay, [1.562, -0.146], [0.04, 10.0], lamp);
    for out in SIDES {
        clay.ball(
            [0.178 * out, 1.61, 0.0],
            [0.028, 0.055, 0.055],
            10,
            HEAD,
            Paint::Clothes(1.0),
        );
    }
    clay.tube(
        &[1.74, 1.83].map(|height| (Vec3::Y * height, 0.008, [HEAD; 2])),
        (5, 1.0),
        INK,
    );
    clay.ball(
        [0.0, 1.845, 0.0],
        [0.025; 3],
        8,
        HEAD,
        Paint::Glowing(0xff_7a5c),
    );
}

fn bunny(clay: &mut Clay) {
    face(clay);
    clay.ball([0.0, 1.573, -0.156], [0.017, 0.012, 0.012], 8, HEAD, PINK);
    ears(clay, [0.08, 1.86], [0.046, 0.145], 0.17, PINK);
    clay.ball([0.0, 0.83, 0.16], [0.06; 3], 8, HIPS, WHITE);
}

fn curls(clay: &mut Clay) {
    person(clay);
    let hair = Paint::Plain(0x2a_1c1a);
    clay.ball([0.0, 1.665, 0.035], [0.18, 0.155, 0.165], 14, HEAD, hair);
    for out in SIDES {
        clay.ball([0.145 * out, 1.79, 0.03], [0.085; 3], 10, HEAD, hair);
        clay.ball(
            [0.055 * out, 1.725, -0.09],
            [0.07, 0.05, 0.055],
            8,
            HEAD,
            hair,
        );
        clay.ball(
            [0.168 * out, 1.555, -0.01],
            [0.015; 3],
            6,
            HEAD,
            Paint::Plain(0xff_cc4a),
        );
    }
}

fn bear(clay: &mut Clay) {
    muzzle(clay, 0.06, INK);
    ears(
        clay,
        [0.125, 1.745],
        [0.056, 0.056],
        0.0,
        Paint::Plain(0xf0_d0b0),
    );
}

fn frog(clay: &mut Clay) {
    clay.ball([0.0, 1.565, 0.0], [0.2, 0.125, 0.165], 18, HEAD, SKIN);
    for out in SIDES {
        clay.ball([0.088 * out, 1.675, -0.06], [0.062; 3], 10, HEAD, SKIN);
        clay.ball(
            [0.088 * out, 1.678, -0.096],
            [0.044, 0.046, 0.034],
            10,
            HEAD,
            WHITE,
        );
    }
    eyes(clay, [0.086, 1.678, -0.124], INK);
    mouth(clay, [1.545, -0.16], [0.09, 0.135], LIPS);
}
