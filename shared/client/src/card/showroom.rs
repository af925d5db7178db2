//! A still scene with one of everything that the renderer can draw, for comparing displays and tiers.

use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_play::Portal;
use parlor_scene::shapes::{block, cylinder, quad, sphere, torus};
use parlor_scene::{
    CameraWish, Colour, Environment, Finish, Handle, Instance, Light, Material, Mesh, Particle,
    Scene, Spot, Texture, Vertex, Window,
};
use parlor_space::Place;
use std::f32::consts::{FRAC_PI_2, PI};

const GATE: Vec2 = Vec2::new(0.8, 1.15);
/// Half the width of a gate's glowing rim.
const RIM: f32 = 0.035;
const GATE_COLOURS: [Colour; 2] = [
    Colour(Vec3::new(0.04, 0.58, 1.0)),
    Colour(Vec3::new(1.0, 0.32, 0.04)),
];
const CREAM: Colour = Colour(Vec3::new(0.8, 0.72, 0.58));

pub(super) struct Showroom {
    floor: Handle<Mesh>,
    tiles: Handle<Texture>,
    masonry: Handle<Mesh>,
    lawn: Handle<Mesh>,
    ball: Handle<Mesh>,
    hoop: Handle<Mesh>,
    slab: Handle<Mesh>,
}

/// They face one another, so that each is seen again in itself.
fn gates() -> [Portal; 2] {
    [(-1.6, -4.2, 0.3), (-0.6, 0.6, PI + 0.28)].map(|(x, z, yaw)| Portal {
        place: Place::at(Vec3::new(x, GATE.y, z)),
        rotation: Quat::from_rotation_y(yaw),
        half_size: GATE,
    })
}

fn masonry() -> Mesh {
    let mut mesh = Mesh::default();
    for (gate, colour) in gates().into_iter().zip(GATE_COLOURS) {
        let mut wall = block(Vec3::new(1.15, 1.5, 0.15), 0.04).painted(CREAM);
        let (post, lintel) = (Vec2::new(RIM, GATE.y), Vec2::new(GATE.x + 2.0 * RIM, RIM));
        let [side, top] = [Vec2::X, Vec2::Y].map(|way| way * (GATE + RIM));
        for (half, middle) in [(post, side), (post, -side), (lintel, top)] {
            let bar = quad(half).painted(colour).glowing(2.0);
            wall.add_at(&bar, middle.extend(0.154));
        }
        let middle = gate.place.minus(Place::ORIGIN) + gate.rotation * Vec3::NEG_Z * 0.15;
        mesh.add(
            &wall,
            Affine3A::from_rotation_translation(gate.rotation, middle),
        );
    }
    for step in [0.0, 1.0, 2.0, 3.0] {
        let half = Vec3::new(1.4 - 0.3 * step, 0.14, 1.4 - 0.3 * step);
        mesh.add_at(
            &block(half, 0.02).painted(CREAM),
            Vec3::new(2.6, 0.14 + 0.28 * step, -6.0),
        );
        let column = cylinder(0.16, 3.2, 16).painted(Colour::hex(0xd9_6a55));
        mesh.add_at(&column, Vec3::new(5.2, 0.0, -4.0 - 2.2 * step));
    }
    mesh
}

/// Hills with their light baked in.
fn lawn() -> Mesh {
    Mesh::grid(48, 24, |column, row| {
        let at = Vec2::new(column as f32 * 4.0 - 96.0, -12.0 - row as f32 * 4.0);
        let swell = libm::sinf(at.x * 0.09) * libm::sinf(at.y * 0.12) * 0.5 + 0.5;
        Vertex {
            tint: Vec3::new(0.16, 0.36, 0.1) * (0.5 + swell),
            ..Vertex::new(
                Vec3::new(at.x, swell * row as f32 * 0.5, at.y),
                Vec3::Y,
                Vec2::ZERO,
            )
        }
    })
}

impl Showroom {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let mut floor = Mesh::default();
        floor.add(
            &quad(Vec2::new(96.0, 12.0)),
            Affine3A::from_rotation_x(-FRAC_PI_2),
        );
        (floor.vertices.iter_mut()).for_each(|vertex| vertex.uv *= Vec2::new(96.0, 12.0));
        let tile = |uv: Vec2| match (uv.x < 0.5) == (uv.y < 0.5) {
            true => (Colour::hex(0x8d_86a8), 0.5),
            false => (Colour::hex(0x5f_5880), 1.0),
        };
        Self {
            floor: scene.meshes.insert(floor),
            tiles: scene.textures.insert(Texture::from_fn(64, tile)),
            masonry: scene.meshes.insert(masonry()),
            lawn: scene.meshes.insert(lawn()),
            ball: scene.meshes.insert(sphere(1.0, 32)),
            hoop: scene.meshes.insert(torus(1.0, 0.12, 32)),
            slab: scene.meshes.insert(block(Vec3::ONE, 0.0)),
        }
    }

    pub(super) fn draw(&self, scene: &mut Scene) {
        scene.camera = CameraWish::FirstPerson { eye_height: 1.6 };
        scene.environment = Environment {
            sun_direction: Vec3::new(-0.6, 0.5, 0.45).normalize(),
            sun: Colour::hex(0xff_e9cc) * 1.1,
            zenith: Colour::hex(0x4a_78d0),
            horizon: Colour::hex(0xc8_d4e0),
            ground: Colour::hex(0x58_6048),
            atmosphere: 1.0,
            shadow_centre: Place::at(Vec3::NEG_Z * 3.0),
            shadow_radius: 14.0,
            ..Environment::default()
        };
        let finished = |finish, roughness| Material {
            finish,
            ..Material::solid(Colour::WHITE, roughness)
        };
        let tiled = Material {
            texture: Some(self.tiles.clone()),
            ..finished(Finish::Backdrop, 0.8)
        };
        scene.instances.extend([
            Instance::new(&self.floor, Place::ORIGIN, tiled),
            Instance::new(&self.masonry, Place::ORIGIN, finished(Finish::Solid, 0.8)),
            Instance::new(&self.lawn, Place::ORIGIN, finished(Finish::Baked, 1.0)),
        ]);
        self.draw_exhibits(scene);
        self.draw_gates(scene);
    }

    fn draw_exhibits(&self, scene: &mut Scene) {
        let at = |x: f32, y: f32, z: f32| Place::at(Vec3::new(x, y, z));
        let ball = |place, radius, material| {
            Instance::new(&self.ball, place, material).scaled(Vec3::splat(radius))
        };
        for (step, roughness) in [(0.0, 0.05), (1.0, 0.4), (2.0, 0.9)] {
            let gold = Material {
                metal: 1.0,
                ..Material::solid(Colour::hex(0xff_d88a), roughness)
            };
            let paint = Material::solid(Colour::hex(0xd8_3a52), roughness);
            scene.instances.extend([
                ball(at(0.2 + step * 0.8, 0.32, -3.6), 0.32, gold),
                ball(at(-0.1 + step * 0.6, 0.2, -2.7), 0.2, paint),
            ]);
        }
        let (flame, mint) = (Colour::hex(0xff_8a30), Colour::hex(0x50_ffc0));
        let glass = Material {
            finish: Finish::Glass(0.4),
            ..Material::solid(Colour::hex(0x60_c0ff), 0.1)
        };
        let fire = at(2.6, 1.45, -6.0);
        scene.instances.extend([
            ball(fire, 0.22, Material::glowing(flame, 6.0)),
            ball(fire, 0.55, Material::light(flame * 0.8, 2.5)),
            Instance::new(&self.slab, at(2.7, 0.6, -3.2), glass).scaled(Vec3::new(0.45, 0.6, 0.03)),
        ]);
        let lamp = |place, colour, range| Light {
            place,
            colour,
            range,
        };
        scene.lights.push(lamp(fire, flame * 1.5, 4.0));
        scene.spots.push(Spot {
            light: lamp(at(-3.6, 2.2, -3.4), mint * 5.0, 6.0),
            direction: Vec3::NEG_Y,
            angle: 0.4,
        });
        scene.particles.extend((0..40u8).map(f32::from).map(|turn| {
            let way = Quat::from_rotation_y(turn * 2.4) * Vec3::new(0.016, 0.035, 0.0);
            Particle {
                place: fire + way * (turn + 8.0),
                radius: 0.04,
                streak: way,
                colour: flame * 3.0,
                opacity: 0.0,
            }
        }));
    }

    fn draw_gates(&self, scene: &mut Scene) {
        let [near, far] = gates();
        for (gate, other, colour) in [(near, far, GATE_COLOURS[0]), (far, near, GATE_COLOURS[1])] {
            scene.windows.push(Window {
                passage: gate.passage_to(&other),
                rotation: gate.rotation,
                half_size: GATE,
                colour: colour * 0.6,
            });
        }
        // Half-way through.
        let place = near.place + near.rotation * Vec3::new(0.3, -0.6, 0.1);
        let hoop = Instance::new(
            &self.hoop,
            place,
            Material::solid(Colour::hex(0x58_e060), 0.3),
        );
        let tilted = hoop
            .scaled(Vec3::splat(0.4))
            .turned(Quat::from_rotation_z(0.9));
        scene.instances.push(tilted.travelling(place));
    }
}
