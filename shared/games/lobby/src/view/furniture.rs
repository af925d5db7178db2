//! What stands in the parlor, as one mesh.

use super::joinery::Joinery;
use super::palette::{BOOKS, BRASS, CREAM, LAMP, LEAF, MUSTARD, NAVY, OAK, SOOT, WALNUT, WINE};
use crate::room::{self, Kind};
use glam::{Affine3A, Quat, Vec3};
use parlor_play::Random;
use parlor_scene::shapes::sphere;
use parlor_scene::{Colour, Mesh};

pub(super) fn build() -> Mesh {
    let (mut all, mut random) = (Mesh::default(), Random::new(4));
    for (kind, foot, turn) in room::furniture() {
        let (mut piece, half) = (Mesh::default(), kind.half_size());
        match kind {
            Kind::Hearth => hearth(&mut piece),
            Kind::Sofa => seat(&mut piece, half.x, WINE, MUSTARD),
            Kind::Armchair => seat(&mut piece, half.x, MUSTARD, NAVY),
            Kind::Table => table(&mut piece, &mut random),
            Kind::Bookcase => bookcase(&mut piece, half, &mut random),
            Kind::Bar => bar(&mut piece, half, &mut random),
            Kind::Stool => {
                piece.turned(
                    [0.0; 3],
                    &[(0.18, 0.0), (0.03, 0.06), (0.03, 0.64)],
                    BRASS,
                    0.0,
                );
                piece.cushion([0.0, 0.68, 0.0], [0.19, 0.06, 0.19], WINE);
            }
            Kind::Plant => plant(&mut piece, &mut random),
            Kind::Lamp => {
                piece.turned(
                    [0.0; 3],
                    &[(0.16, 0.0), (0.02, 0.06), (0.02, 1.5)],
                    BRASS,
                    0.0,
                );
                piece.turned(
                    [0.0, 1.45, 0.0],
                    &[(0.0, 0.0), (0.32, 0.0), (0.18, 0.38), (0.0, 0.38)],
                    LAMP,
                    1.1,
                );
            }
        }
        all.add(&piece, Affine3A::from_rotation_translation(turn, foot));
    }
    all
}

fn any(colours: &[u32], random: &mut Random) -> u32 {
    colours[random.below(colours.len() as u32) as usize]
}

fn hearth(mesh: &mut Mesh) {
    mesh.board([0.0, 3.3, -0.25], [1.3, 1.7, 0.2], CREAM);
    mesh.board([0.0, 0.7, -0.3], [1.0, 0.7, 0.12], SOOT);
    mesh.board([0.0, 0.04, 0.0], [1.5, 0.04, 0.45], 0x6b_5a52);
    for side in [-1.0, 1.0] {
        mesh.cushion([side * 1.15, 0.75, -0.05], [0.25, 0.75, 0.38], CREAM);
        mesh.turned(
            [side * 1.1, 1.72, 0.05],
            &[(0.06, 0.0), (0.02, 0.04), (0.02, 0.25)],
            BRASS,
            0.0,
        );
        mesh.turned(
            [side * 1.1, 1.97, 0.05],
            &[(0.0, 0.0), (0.025, 0.03), (0.0, 0.1)],
            LAMP,
            3.0,
        );
    }
    mesh.cushion([0.0, 1.42, -0.05], [1.35, 0.2, 0.36], CREAM);
    mesh.board([0.0, 1.67, -0.02], [1.5, 0.05, 0.43], WALNUT);
    for (x, y, z) in [(-0.1, 0.16, 0.12), (0.1, 0.16, -0.08), (0.0, 0.29, 0.02)] {
        mesh.cushion([x, y, z], [0.5, 0.07, 0.07], WALNUT);
    }
    // A clock.
    mesh.roundel([0.0, 2.9, -0.04], [0.0, 0.62], BRASS, 0.0);
    mesh.roundel([0.0, 2.9, -0.03], [0.0, 0.54], NAVY, 0.0);
    mesh.board([0.0, 3.1, -0.02], [0.018, 0.22, 0.005], CREAM);
    mesh.board([-0.13, 2.9, -0.02], [0.15, 0.022, 0.005], CREAM);
}

fn seat(mesh: &mut Mesh, half: f32, cloth: u32, pillow: u32) {
    mesh.board([0.0, 0.08, 0.0], [half - 0.08, 0.08, 0.42], WALNUT);
    mesh.cushion([0.0, 0.52, -0.36], [half - 0.04, 0.4, 0.14], cloth);
    let places = (half * 2.0 / 0.8) as u8;
    let width = (half - 0.2) / f32::from(places);
    for place in 0..places {
        let x = (f32::from(place) * 2.0 + 1.0) * width - (half - 0.2);
        mesh.cushion([x, 0.31, 0.08], [width, 0.16, 0.41], cloth);
    }
    for side in [-1.0, 1.0] {
        mesh.cushion([side * (half - 0.11), 0.39, 0.0], [0.11, 0.27, 0.48], cloth);
    }
    mesh.cushion([half - 0.5, 0.63, -0.15], [0.2, 0.18, 0.07], pillow);
}

/// A low round table, with a game left half played.
fn table(mesh: &mut Mesh, random: &mut Random) {
    let profile = [
        (0.32, 0.0),
        (0.08, 0.08),
        (0.08, 0.44),
        (0.6, 0.46),
        (0.6, 0.52),
        (0.6, 0.52),
        (0.0, 0.52),
    ];
    mesh.turned([0.0; 3], &profile, OAK, 0.0);
    for square in 0..25u8 {
        let [x, z] = [square % 5, square / 5].map(|step| (f32::from(step) - 2.0) * 0.12);
        mesh.board(
            [x, 0.53, z],
            [0.06, 0.01, 0.06],
            [CREAM, NAVY][usize::from(square % 2)],
        );
        if random.chance(0.25) {
            mesh.turned(
                [x, 0.54, z],
                &[(0.04, 0.0), (0.015, 0.07), (0.03, 0.1), (0.0, 0.13)],
                any(&[WINE, MUSTARD], random),
                0.0,
            );
        }
    }
}

fn bookcase(mesh: &mut Mesh, half: Vec3, random: &mut Random) {
    mesh.board([0.0, half.y, 0.02 - half.z], [half.x, half.y, 0.02], WALNUT);
    for side in [-1.0, 1.0] {
        mesh.board(
            [side * (half.x - 0.04), half.y, 0.0],
            [0.04, half.y, half.z],
            WALNUT,
        );
    }
    for shelf in 0..=6u8 {
        let y = 0.06 + f32::from(shelf) * 0.48;
        mesh.board([0.0, y, 0.0], [half.x - 0.01, 0.03, half.z - 0.01], OAK);
        let mut x = 0.1 - half.x;
        while shelf < 6 && x < half.x - 0.25 {
            let (thick, tall) = (random.between(0.035, 0.07), random.between(0.12, 0.19));
            if random.chance(0.85) {
                mesh.board(
                    [x + thick, y + 0.03 + tall, 0.0],
                    [thick - 0.004, tall, 0.14],
                    any(&BOOKS, random),
                );
            }
            x += thick * 2.0;
        }
    }
}

fn bar(mesh: &mut Mesh, half: Vec3, random: &mut Random) {
    mesh.board([0.0, 0.5, 0.0], [half.x - 0.08, 0.5, half.z - 0.08], WALNUT);
    mesh.cushion([0.0, 1.05, 0.0], [half.x, 0.05, half.z], OAK);
    for panel in -2..=2i8 {
        let x = f32::from(panel) * 0.9;
        mesh.board([x, 0.52, half.z - 0.08], [0.36, 0.34, 0.01], WINE);
        let glass = [
            (0.05, 0.0),
            (0.055, 0.17),
            (0.018, 0.24),
            (0.018, 0.32),
            (0.0, 0.32),
        ];
        mesh.turned(
            [
                x + random.between(-0.3, 0.3),
                1.1,
                random.between(-0.2, 0.1),
            ],
            &glass,
            any(&[LEAF, MUSTARD, WINE], random),
            0.3,
        );
    }
}

fn plant(mesh: &mut Mesh, random: &mut Random) {
    mesh.turned(
        [0.0; 3],
        &[(0.2, 0.0), (0.32, 0.5), (0.32, 0.56), (0.0, 0.5)],
        0xb8_5c38,
        0.0,
    );
    for leaf in 0..14u8 {
        let turn = Quat::from_rotation_y(f32::from(leaf) * 2.4)
            * Quat::from_rotation_x(0.1 + f32::from(leaf) * 0.045);
        let length = random.between(0.5, 0.85);
        let blade = sphere(1.0, 6).painted(Colour::hex(LEAF) * random.between(0.6, 1.2));
        let middle = Vec3::Y * 0.5 + turn * Vec3::Y * length;
        mesh.add(
            &blade,
            Affine3A::from_scale_rotation_translation(Vec3::new(0.13, length, 0.03), turn, middle),
        );
    }
}
