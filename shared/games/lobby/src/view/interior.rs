//! The room itself: floor, rugs, walls, ceiling, lamps and the fire.

use super::joinery::Joinery;
use super::palette::{
    self, BRASS, CREAM, FLAME, LAMP, MUSTARD, NAVY, OAK, PAPER, SOOT, WALNUT, WINE,
};
use super::{furniture, hangings};
use crate::room::{self, HALF_FLOOR, HEIGHT, Kind};
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_play::{Random, level};
use parlor_scene::shapes::{lathe, ring, torus};
use parlor_scene::{
    Colour, Finish, Handle, Instance, Light, Material, Mesh, Scene, Texture, Vertex,
};
use parlor_space::{Place, heading};
use std::f32::consts::TAU;

/// Where each chandelier hangs.
const CHANDELIERS: [Vec3; 4] = [
    Vec3::new(-4.4, 3.7, -4.0),
    Vec3::new(4.4, 3.7, -4.0),
    Vec3::new(-4.4, 3.7, 4.0),
    Vec3::new(4.4, 3.7, 4.0),
];
/// The windows of each wall, by their distance from its middle. The first wall has the doorways.
const WINDOWS: [&[f32]; 4] = [&[], &[-5.6], &[-8.2, 8.2], &[-5.8, 5.8]];
/// The wall that a view from above looks over.
const NEAR_WALL: usize = 2;

pub(super) struct Interior {
    floor: Handle<Mesh>,
    boards: Handle<Texture>,
    /// Rugs, and the walls that are always shown.
    shell: Handle<Mesh>,
    /// The near wall, the ceiling and what hangs from it.
    lid: Handle<Mesh>,
    furniture: Handle<Mesh>,
    flame: Handle<Mesh>,
}

impl Interior {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let (mut shell, mut lid) = (rugs(), ceiling());
        for (index, (foot, turn, half)) in room::walls().into_iter().enumerate() {
            let whole = if index == NEAR_WALL {
                &mut lid
            } else {
                &mut shell
            };
            let mut wall = wall(half, WINDOWS[index]);
            hangings::frame(index, &mut wall);
            whole.add(&wall, Affine3A::from_rotation_translation(turn, foot));
        }
        let flame = [(0.0, 0.0), (0.13, 0.12), (0.09, 0.32), (0.0, 0.7)].map(Vec2::from);
        Self {
            floor: scene.meshes.insert(floor()),
            boards: scene.textures.insert(Texture::from_fn(256, board)),
            shell: scene.meshes.insert(shell),
            lid: scene.meshes.insert(lid),
            furniture: scene.meshes.insert(furniture::build()),
            flame: scene.meshes.insert(lathe(&flame, 7)),
        }
    }

    pub(super) fn draw(&self, now: f64, from_above: bool, scene: &mut Scene) {
        scene.environment = palette::lamplight();
        let part = |mesh: &Handle<Mesh>, finish: Finish| {
            Instance::new(
                mesh,
                Place::ORIGIN,
                Material {
                    finish,
                    ..Material::solid(Colour::WHITE, 0.8)
                },
            )
        };
        let mut floor = part(&self.floor, Finish::Backdrop);
        floor.material.texture = Some(self.boards.clone());
        scene.instances.extend([
            floor,
            part(&self.shell, Finish::Backdrop),
            part(&self.furniture, Finish::Solid),
        ]);
        scene
            .instances
            .extend((!from_above).then(|| part(&self.lid, Finish::Backdrop)));
        if !from_above {
            hangings::offer(scene);
        }
        let light = |at: Vec3, colour: Colour, range: f32| Light {
            place: Place::at(at),
            colour,
            range,
        };
        scene
            .lights
            .extend(CHANDELIERS.map(|at| light(at - Vec3::Y * 0.4, Colour::hex(LAMP) * 2.2, 9.0)));

        // Slow and slight, so that it is no flashing.
        let flicker = |phase: f32| libm::sinf((now * 0.9).fract() as f32 * TAU + phase);
        for (_, foot, turn) in room::furniture().filter(|(kind, ..)| *kind == Kind::Hearth) {
            for tongue in -3..=3i8 {
                let (across, phase) = (f32::from(tongue), f32::from(tongue) * 2.4);
                let height = 1.2 - across.abs() * 0.2 + flicker(phase) * 0.15;
                let at = foot + turn * Vec3::new(across * 0.13, 0.25, 0.05 * libm::sinf(phase));
                let colour = Colour::hex(FLAME).mix(Colour::hex(LAMP), 0.3 - across.abs() * 0.1);
                let flame =
                    Instance::new(&self.flame, Place::at(at), Material::glowing(colour, 1.2));
                scene.instances.push(flame.scaled(Vec3::ONE.with_y(height)));
            }
            let glow = Colour::hex(FLAME) * (2.4 + 0.2 * flicker(0.0));
            scene
                .lights
                .push(light(foot + turn * Vec3::new(0.0, 0.7, 0.7), glow, 6.0));
        }
    }
}

/// Eight boards across and one along, each of its own shade and with its own joint.
fn board(uv: Vec2) -> (Colour, f32) {
    let mut random = Random::new((uv.x * 8.0) as u64);
    let (across, along) = (
        (uv.x * 8.0).fract(),
        (uv.y + random.between(0.0, 1.0)).fract(),
    );
    let grain =
        libm::sinf(across * 19.0 + libm::sinf(along * TAU) * 2.0 + random.between(0.0, TAU));
    match across < 0.04 || along < 0.005 {
        true => (Colour::hex(WALNUT), 1.0),
        false => (
            Colour::hex(OAK) * (random.between(0.7, 1.05) + grain * 0.04),
            0.55,
        ),
    }
}

/// Darker towards the walls.
fn floor() -> Mesh {
    let cells = HALF_FLOOR.as_uvec2() * 2;
    Mesh::grid(cells.x as usize, cells.y as usize, |column, row| {
        let point = (Vec2::new(column as f32, row as f32) - HALF_FLOOR) * Vec2::new(1.0, -1.0);
        let shade = 1.0 - 0.45 * libm::expf(-(HALF_FLOOR - point.abs()).min_element());
        Vertex {
            tint: Vec3::splat(shade),
            ..Vertex::new(level(point), Vec3::Y, point / Vec2::new(2.0, 3.0))
        }
    })
}

fn rugs() -> Mesh {
    let mut mesh = Mesh::default();
    // What a view from above sees around the room.
    mesh.board([0.0, -0.2, 0.0], [80.0, 0.1, 80.0], SOOT);
    let bands = [
        (0.0, MUSTARD),
        (0.5, NAVY),
        (1.3, CREAM),
        (1.4, WINE),
        (3.5, CREAM),
        (3.6, NAVY),
        (4.3, MUSTARD),
        (4.45, WINE),
        (4.7, 0),
    ];
    for pair in bands.windows(2) {
        mesh.add_at(
            &ring(pair[0].0, pair[1].0, 64).painted(Colour::hex(pair[0].1)),
            Vec3::Y * 0.008,
        );
    }
    for (count, distance, size) in [(32u8, 3.95, 0.2), (12, 2.45, 0.4), (8, 0.9, 0.22)] {
        let diamond = ring(0.0, size, 4).painted(Colour::hex(MUSTARD).mix(Colour::hex(CREAM), 0.4));
        for yaw in (0..count).map(|index| f32::from(index) / f32::from(count) * TAU) {
            let at = heading(yaw) * distance + Vec3::Y * 0.014;
            mesh.add(
                &diamond,
                Affine3A::from_rotation_translation(Quat::from_rotation_y(yaw), at),
            );
        }
    }
    for (x, z, half) in [(-8.4, 0.0, 1.7), (-8.2, 6.6, 1.3), (8.2, 6.6, 1.3)] {
        mesh.board([x, 0.0, z], [half, 0.008, half], CREAM);
        mesh.board([x, 0.0, z], [half - 0.12, 0.014, half - 0.12], NAVY);
    }
    mesh
}

/// Panelled below and papered above, with its face on z = 0.
fn wall(half: f32, windows: &[f32]) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.board(
        [0.0, HEIGHT / 2.0, -0.15],
        [half + 0.3, HEIGHT / 2.0, 0.15],
        PAPER,
    );
    mesh.board([0.0, 0.55, 0.0], [half, 0.55, 0.02], WALNUT);
    mesh.board([0.0, 1.12, 0.0], [half, 0.04, 0.04], OAK);
    mesh.board([0.0, HEIGHT - 0.2, 0.0], [half, 0.2, 0.08], CREAM);
    mesh.board([0.0, HEIGHT - 0.55, 0.0], [half, 0.025, 0.02], BRASS);
    for x in (0..half as u8 * 2).map(|bay| f32::from(bay) + 0.5 - half) {
        mesh.board([x, 0.58, 0.0], [0.38, 0.36, 0.03], 0x74_4930);
        for stripe in [-0.25, 0.25] {
            mesh.board([x + stripe, 2.8, 0.0], [0.06, 1.64, 0.008], 0x3a_7a72);
        }
    }
    windows.iter().for_each(|x| window(&mut mesh, *x));
    mesh
}

/// Night outside, between drawn-back curtains.
fn window(mesh: &mut Mesh, x: f32) {
    let (middle, half) = (2.7, Vec2::new(0.85, 1.25));
    let night = Mesh::grid(1, 1, |column, row| {
        let corner = (Vec2::new(column as f32, row as f32) * 2.0 - 1.0) * half;
        let tint = Colour::hex([0x7a_4f96, 0x14_1a48][row]).0;
        Vertex {
            tint,
            glow: 1.0,
            ..Vertex::new(corner.extend(0.0), Vec3::Z, Vec2::ZERO)
        }
    });
    mesh.add_at(&night, Vec3::new(x, middle, 0.03));
    let mut random = Random::new(x.to_bits().into());
    for _ in 0..14 {
        let at = [
            x + random.between(-0.8, 0.8),
            middle + random.between(-0.4, 1.2),
            0.04,
        ];
        mesh.roundel(at, [0.0, random.between(0.008, 0.018)], CREAM, 2.0);
    }
    for step in [-1.0, 0.0, 1.0] {
        mesh.board(
            [x + step * half.x, middle, 0.04],
            [0.035, half.y, 0.04],
            CREAM,
        );
        mesh.board(
            [x, middle + step * half.y, 0.04],
            [half.x, 0.035, 0.035],
            CREAM,
        );
    }
    for fold in [-1.25, -1.1, -0.95, 0.95, 1.1, 1.25] {
        mesh.turned(
            [x + fold, 1.2, 0.12],
            &[(0.0, 0.0), (0.09, 0.02), (0.1, 2.9)],
            WINE,
            0.0,
        );
    }
    mesh.cushion([x, 4.12, 0.12], [1.45, 0.035, 0.035], BRASS);
}

fn ceiling() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.board(
        [0.0, HEIGHT + 0.1, 0.0],
        [HALF_FLOOR.x, 0.1, HALF_FLOOR.y],
        CREAM,
    );
    for step in -2..=2i8 {
        let step = f32::from(step);
        mesh.board(
            [step * 4.4, HEIGHT - 0.14, 0.0],
            [0.16, 0.14, HALF_FLOOR.y],
            WALNUT,
        );
        mesh.board(
            [0.0, HEIGHT - 0.12, step * 4.0],
            [HALF_FLOOR.x, 0.12, 0.14],
            WALNUT,
        );
    }
    for at in CHANDELIERS {
        let stem = [(0.0, -0.2), (0.14, 0.0), (0.02, 0.2), (0.02, HEIGHT - at.y)];
        mesh.turned(at.into(), &stem, BRASS, 0.2);
        mesh.add_at(
            &torus(0.7, 0.03, 20)
                .painted(Colour::hex(BRASS))
                .glowing(0.2),
            at,
        );
        mesh.board(at.into(), [0.7, 0.015, 0.015], BRASS);
        mesh.board(at.into(), [0.015, 0.015, 0.7], BRASS);
        for bulb in 0..8u8 {
            let foot = at + heading(f32::from(bulb) / 8.0 * TAU) * 0.7;
            mesh.turned(
                foot.into(),
                &[(0.0, 0.02), (0.08, 0.08), (0.08, 0.18), (0.0, 0.28)],
                LAMP,
                3.0,
            );
        }
    }
    mesh
}
