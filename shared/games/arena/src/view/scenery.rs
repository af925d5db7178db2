//! What never moves: the floor, the walls, the obstacles and the garden beyond.

use super::{palette, wave};
use crate::level::{HALF_FLOOR, Level, WALL_HEIGHT, WALL_THICKNESS, Wall};
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_play::{Random, Solid, level};
use parlor_scene::shapes::{block, cylinder, lathe, quad, ring, sphere};
use parlor_scene::{Colour, Finish, Handle, Instance, Material, Mesh, Scene, Texture, Vertex};
use parlor_space::{Place, heading};
use std::f32::consts::TAU;

/// How much of the near wall shows in the overview.
const NEAR_WALL_ALPHA: f32 = 0.28;
/// Metres after which the floor's pattern repeats.
const PATTERN: f32 = 4.0;
const LANTERNS: u64 = 28;

pub(super) struct Scenery {
    floor: Handle<Mesh>,
    tiles: Handle<Texture>,
    /// The first is at the far side of the overview, and they go round anticlockwise.
    walls: [Handle<Mesh>; 4],
    /// The walls as bare slabs, to be seen through.
    panes: [Handle<Mesh>; 4],
    obstacles: Handle<Mesh>,
    garden: Handle<Mesh>,
    lantern: Handle<Mesh>,
}

impl Scenery {
    pub(super) fn new(level: &Level, scene: &mut Scene) -> Self {
        let lantern = [
            (0.0, -0.5),
            (0.25, -0.5),
            (0.45, 0.2),
            (0.3, 0.5),
            (0.0, 0.55),
        ];
        Self {
            floor: scene.meshes.insert(floor(level)),
            tiles: scene.textures.insert(Texture::from_fn(512, tile)),
            walls: Wall::ALL.map(|wall| scene.meshes.insert(dressed_wall(wall))),
            panes: Wall::ALL.map(|wall| scene.meshes.insert(slab(wall))),
            obstacles: scene.meshes.insert(furniture(level.obstacles())),
            garden: scene.meshes.insert(garden()),
            lantern: scene.meshes.insert(lathe(&lantern.map(Vec2::from), 8)),
        }
    }

    /// `overview` is the yaw of the camera, if it looks in from outside.
    pub(super) fn draw(&self, now: f64, overview: Option<f32>, scene: &mut Scene) {
        scene.environment = palette::dusk();
        let painted = |roughness: f32, finish: Finish| Material {
            finish,
            ..Material::solid(Colour::WHITE, roughness)
        };
        let tiled = Material {
            texture: Some(self.tiles.clone()),
            ..painted(0.8, Finish::Backdrop)
        };
        scene.instances.extend([
            Instance::new(&self.floor, Place::ORIGIN, tiled),
            Instance::new(&self.obstacles, Place::ORIGIN, painted(0.45, Finish::Solid)),
            Instance::new(&self.garden, Place::ORIGIN, painted(1.0, Finish::Backdrop)),
        ]);
        for wall in Wall::ALL {
            let near = overview.is_some_and(|yaw| heading(yaw).dot(wall.normal()) > 0.5);
            let (meshes, finish) = match near {
                true => (&self.panes, Finish::Glass(NEAR_WALL_ALPHA)),
                false => (&self.walls, Finish::Solid),
            };
            let instance = Instance::new(
                &meshes[wall.index()],
                Place::at(wall.foot(0.0)),
                painted(0.85, finish),
            );
            scene.instances.push(instance.turned(wall.rotation()));
        }
        for seed in (0..LANTERNS).filter(|_| overview.is_none()) {
            let mut random = Random::new(seed);
            let around = heading(random.between(0.0, TAU)) * random.between(18.0, 60.0);
            let height = random.between(11.0, 26.0) + wave(now, 0.05, seed as f32);
            let glow = Material::glowing(Colour::hex(palette::LAMP), random.between(1.0, 1.8));
            let place = Place::at(around + Vec3::Y * height);
            scene
                .instances
                .push(Instance::new(&self.lantern, place, glow));
        }
    }
}

/// Two-metre tiles in a chequer, each with an inlaid ring, and a diamond where four meet.
fn tile(uv: Vec2) -> (Colour, f32) {
    let cell = (uv * 2.0).floor();
    let point = ((uv * 2.0).fract() - 0.5).abs();
    let inside = |distance: f32| (0.5 - distance * 256.0).clamp(0.0, 1.0);
    let (dark, light) = (Colour::hex(palette::TILE), Colour::hex(palette::TILE_LIGHT));
    let (base, inlay) = if cell.x == cell.y {
        (dark, light)
    } else {
        (light, dark)
    };
    let grout = inside(0.492 - point.max_element());
    let diamond = inside((0.5 - point).element_sum() - 0.07);
    let colour = base
        .mix(inlay, inside((point.length() - 0.3).abs() - 0.025) * 0.8)
        .mix(Colour::hex(palette::GROUT), grout)
        .mix(Colour::hex(palette::CREAM) * 0.6, diamond);
    (colour, 0.45 + 0.55 * grout)
}

/// The floor, shaded where it meets a wall or an obstacle.
fn floor(arena: &Level) -> Mesh {
    let standing: Vec<_> = arena
        .ground
        .solids
        .iter()
        .filter(|solid| solid.centre.y > 0.0)
        .collect();
    let cells = (HALF_FLOOR * 3.0).as_uvec2();
    Mesh::grid(cells.x as usize, cells.y as usize, |column, row| {
        let share = Vec2::new(column as f32, row as f32) / cells.as_vec2() * 2.0 - 1.0;
        let point = share * HALF_FLOOR * Vec2::new(1.0, -1.0);
        let shade = |solid: &&Solid| 1.0 - 0.5 * libm::expf(-solid.clearance(point).length() * 1.6);
        Vertex {
            tint: Vec3::splat(standing.iter().map(shade).product()),
            ..Vertex::new(level(point), Vec3::Y, point / PATTERN)
        }
    })
}

/// A bare wall, with its inner face on z = 0.
fn slab(wall: Wall) -> Mesh {
    let half = Vec3::new(wall.half_length(), WALL_HEIGHT / 2.0, WALL_THICKNESS / 2.0);
    let mut mesh = Mesh::default();
    let plaster = block(half, 0.0).painted(Colour::hex(palette::CREAM));
    mesh.add_at(&plaster, Vec3::new(0.0, half.y, -half.z));
    mesh
}

/// A wall with its bands, arches, corner post and strings of lights. Below the coping nothing
/// stands out by more than 4 mm, so that a portal covers it all.
fn dressed_wall(wall: Wall) -> Mesh {
    let half = wall.half_length();
    let mut mesh = slab(wall);
    let band = |half_size: Vec2, colour: u32| quad(half_size).painted(Colour::hex(colour));
    let upright = Quat::from_rotation_x(TAU / 4.0);
    for bay in 0..half as u32 {
        let x = bay as f32 * 2.0 + 1.0 - half;
        let colour = Colour::hex(palette::CREAM)
            .mix(Colour::hex(palette::CORAL), 0.2 + 0.25 * (bay % 2) as f32);
        mesh.add_at(
            &quad(Vec2::new(0.62, 0.55)).painted(colour),
            Vec3::new(x, 1.3, 0.002),
        );
        let crown = Affine3A::from_rotation_translation(upright, Vec3::new(x, 1.85, 0.002));
        mesh.add(&ring(0.0, 0.62, 20).painted(colour), crown);
    }
    mesh.add_at(
        &band(Vec2::new(half, 0.36), palette::PLUM),
        Vec3::new(0.0, 0.36, 0.004),
    );
    mesh.add_at(
        &band(Vec2::new(half, 0.025), palette::LAMP).glowing(1.3),
        Vec3::new(0.0, 0.745, 0.004),
    );

    let middle = -WALL_THICKNESS / 2.0;
    let coping =
        block(Vec3::new(half, 0.08, 0.07 - middle), 0.04).painted(Colour::hex(palette::CORAL));
    mesh.add_at(&coping, Vec3::new(0.0, WALL_HEIGHT, middle));
    let post = block(Vec3::new(0.42, 1.7, 0.42), 0.06).painted(Colour::hex(palette::PLUM));
    mesh.add_at(&post, Vec3::new(half + 0.4, 1.7, -0.4));
    let globe = sphere(0.3, 12)
        .painted(Colour::hex(palette::LAMP))
        .glowing(2.0);
    mesh.add_at(&globe, Vec3::new(half + 0.4, 3.68, -0.4));
    string_lights(&mut mesh, half, middle);
    mesh
}

fn string_lights(mesh: &mut Mesh, half: f32, z: f32) {
    const SPAN: f32 = 4.0;
    const BULBS: u32 = 7;
    let ink = Colour::hex(palette::INK);
    let (pole, wire) = (
        cylinder(0.025, 1.4, 5).painted(ink),
        cylinder(0.008, 1.0, 3).painted(ink),
    );
    let colours = [palette::LAMP, 0xff_7aa8, palette::LAMP, 0x8f_f0d8];
    let bulbs = colours.map(|colour| sphere(0.075, 6).painted(Colour::hex(colour)).glowing(2.5));
    let hang = |bulb: u32| {
        let share = (bulb % BULBS) as f32 / BULBS as f32;
        let sag = 2.4 * share * (1.0 - share);
        Vec3::new(
            bulb as f32 / BULBS as f32 * SPAN - half,
            WALL_HEIGHT + 1.4 - sag,
            z,
        )
    };
    for bulb in 0..(half * 2.0 / SPAN) as u32 * BULBS {
        let (here, way) = (hang(bulb), hang(bulb + 1) - hang(bulb));
        let along = Quat::from_rotation_arc(Vec3::Y, way.normalize());
        let stretch = Vec3::new(1.0, way.length(), 1.0);
        mesh.add(
            &wire,
            Affine3A::from_scale_rotation_translation(stretch, along, here),
        );
        match bulb % BULBS {
            0 => mesh.add_at(&pole, here.with_y(WALL_HEIGHT)),
            _ => mesh.add_at(&bulbs[bulb as usize % bulbs.len()], here - Vec3::Y * 0.07),
        }
    }
    mesh.add_at(&pole, Vec3::new(half, WALL_HEIGHT, z));
}

/// The obstacles as wrapped presents, and the rings in the middle of the floor.
fn furniture(obstacles: &[Solid]) -> Mesh {
    let mut mesh = Mesh::default();
    for (solid, colour) in obstacles.iter().zip(palette::OBSTACLES.iter().cycle()) {
        let (half, colour) = (solid.half_size, Colour::hex(*colour));
        mesh.add_at(&block(half - 0.03, 0.08).painted(colour), solid.centre);
        let layer =
            |height: f32, colour: Colour| block(half.with_y(height / 2.0), 0.05).painted(colour);
        mesh.add_at(
            &layer(0.3, Colour::hex(palette::PLUM)),
            solid.centre.with_y(0.1),
        );
        let lid = layer(0.34, colour.mix(Colour::WHITE, 0.18));
        mesh.add_at(&lid, solid.centre.with_y(half.y * 2.0 - 0.17));
        for ribbon in [(half + 0.008).with_x(0.14), (half + 0.01).with_z(0.14)] {
            mesh.add_at(
                &block(ribbon, 0.04).painted(Colour::hex(palette::CREAM)),
                solid.centre,
            );
        }
    }
    for (inner, outer, colour) in [
        (2.3, 2.42, palette::BRASS),
        (2.08, 2.12, palette::BRASS),
        (0.0, 0.35, palette::BRASS),
    ] {
        let inlay = ring(inner, outer, 64)
            .painted(Colour::hex(colour))
            .glowing(0.4);
        mesh.add_at(&inlay, Vec3::Y * 0.004);
    }
    mesh
}

/// A lawn with trees, and hills in the haze. No tree stands near enough to hide the overview.
fn garden() -> Mesh {
    let mut random = Random::new(7);
    let mut mesh = Mesh::default();
    mesh.add_at(
        &ring(0.0, 400.0, 16).painted(Colour::hex(palette::LAWN)),
        Vec3::NEG_Y * 0.3,
    );
    let terrace = level(HALF_FLOOR + WALL_THICKNESS + 1.2).with_y(0.15);
    mesh.add_at(
        &block(terrace, 0.05).painted(Colour::hex(palette::PLUM)),
        Vec3::NEG_Y * 0.17,
    );

    let cypress = [
        (0.0, 0.05),
        (0.13, 0.12),
        (0.18, 0.3),
        (0.15, 0.55),
        (0.08, 0.82),
        (0.0, 1.0),
    ];
    let cypress = lathe(&cypress.map(Vec2::from), 8);
    for tree in 0..64 {
        let height = random.between(6.0, 11.0);
        let way = heading(tree as f32 / 64.0 * TAU + random.between(0.0, 0.08));
        let to_wall = (level(HALF_FLOOR) / way.abs())
            .with_y(f32::MAX)
            .min_element();
        let foot = way * (to_wall + height + random.between(2.0, 9.0)) - Vec3::Y;
        let leaves = Colour::hex(palette::LEAVES[random.below(3) as usize]);
        let size = Vec3::splat(random.between(0.8, 1.5)).with_y(1.0) * height;
        let transform = Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, foot);
        mesh.add(&cypress.clone().painted(leaves), transform);
    }
    let hill = [(1.0, 0.0), (0.55, 0.5), (0.2, 0.92), (0.0, 1.0)];
    let hill = lathe(&hill.map(Vec2::from), 10).painted(Colour::hex(palette::PLUM));
    for peak in 0..18 {
        let foot = heading(peak as f32 / 18.0 * TAU) * random.between(220.0, 330.0) - Vec3::Y;
        let width = random.between(70.0, 120.0);
        let size = Vec3::new(width, random.between(40.0, 85.0), width);
        mesh.add(
            &hill,
            Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, foot),
        );
    }
    mesh
}
