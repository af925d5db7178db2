//! The test card: known colours at known places, for checking a display. `docs/playing.md` lists them.

mod showroom;

use crate::Mode;
use glam::{Vec2, Vec3};
use parlor_scene::shapes::{quad, sphere};
use parlor_scene::{CameraWish, Colour, Environment, Handle, Instance, Material, Mesh, Scene};
use parlor_space::Place;

/// Each marker's place from the middle of the floor, its radius and its colour.
const MARKERS: [(Vec3, f32, Vec3); 3] = [
    (Vec3::new(0.4, 2.2, -2.0), 0.07, Vec3::new(0.0, 0.5, 0.0)),
    (Vec3::new(-0.15, 1.65, -0.6), 0.02, Vec3::new(0.5, 0.0, 0.0)),
    // 78° to the left, where only the left eye of a very wide headset sees it.
    (
        Vec3::new(-1.956, 1.6, -0.416),
        0.03,
        Vec3::new(0.0, 0.0, 0.5),
    ),
];
/// Linear light that sRGB stores half-way up its range.
const MID_GREY: f32 = 0.214;

/// What is shown in place of a game.
pub(crate) struct Card {
    /// Whether it is the test card, whose colours must be shown exactly, or else the showroom.
    pub(crate) is_plain: bool,
    shapes: Option<[Handle<Mesh>; 2]>,
    showroom: Option<showroom::Showroom>,
}

impl Card {
    pub(crate) fn of(mode: Mode) -> Option<Self> {
        mode.is_card().then_some(Self {
            is_plain: mode == Mode::TestCard,
            shapes: None,
            showroom: None,
        })
    }

    /// It always has something to draw.
    pub(crate) fn draw(&mut self, scene: &mut Scene) -> bool {
        if !self.is_plain {
            let build = || showroom::Showroom::new(scene);
            self.showroom.get_or_insert_with(build).draw(scene);
            return true;
        }
        let shapes =
            || [sphere(1.0, 24), quad(Vec2::new(0.6, 0.3))].map(|mesh| scene.meshes.insert(mesh));
        let [ball, patch] = self.shapes.get_or_insert_with(shapes);
        scene.environment = Environment::default();
        scene.camera = CameraWish::FirstPerson { eye_height: 1.6 };
        let grey = Material::glowing(Colour::WHITE * MID_GREY, 1.0);
        scene.instances.push(Instance::new(
            patch,
            Place::at(Vec3::new(0.0, 1.0, -2.0)),
            grey,
        ));
        scene
            .instances
            .extend(MARKERS.map(|(position, radius, colour)| {
                Instance::new(
                    ball,
                    Place::at(position),
                    Material::glowing(Colour(colour), 1.0),
                )
                .scaled(Vec3::splat(radius))
            }));
        true
    }
}
