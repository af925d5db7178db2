//! The limits that the manual states for a frame: all shows up to each, and beyond it the stated part.

use crate::studio::{EYE, Studio, camera, overhead, pixel_at};
use glam::{Affine3A, Vec2, Vec3};
use parlor_scene::shapes::quad;
use parlor_scene::{Anchor, Colour, Instance, Light, Material, Print, Sheet, SheetVertex};
use parlor_scene::{Smoothing, Texture};
use parlor_space::Place;
use std::sync::Arc;

const AHEAD: Vec3 = Vec3::new(0.0, 1.6, -4.0);

fn dark_studio() -> Studio {
    let mut studio = Studio::new();
    studio.scene.environment = Default::default();
    let effects = &mut studio.scene.quality.effects;
    (effects.filmic, effects.smoothing) = (false, Smoothing::Off);
    studio
}

fn seen_ahead(studio: &mut Studio) -> [u8; 3] {
    let eye = camera(EYE, 0.0);
    studio.shoot(&[eye]);
    pixel_at(&studio.shoot(&[eye]).pixels, eye, AHEAD)
}

/// The test's own thing, ahead, after so many instances that are behind the viewer.
fn add_after(studio: &mut Studio, others: impl Iterator<Item = Material>, own: Material) {
    studio.scene.instances.clear();
    others.for_each(|other| studio.add_box(Vec3::Z * 900.0, Vec3::ONE, other));
    studio.add_box(AHEAD, Vec3::ONE, own);
}

#[test]
fn the_131072nd_instance_is_drawn_and_later_ones_are_not() {
    let (mut studio, glow) = (dark_studio(), Material::glowing(Colour::WHITE, 1.0));
    for (count, shows) in [(131_072, true), (131_073, false), (400_000, false)] {
        let others = std::iter::repeat_n(glow.clone(), count - 1);
        add_after(&mut studio, others, glow.clone());
        assert_eq!(seen_ahead(&mut studio)[0] > 200, shows, "{count}");
    }
}

#[test]
fn the_64th_picture_shows_and_the_material_of_a_later_one_is_plain() {
    if !crate::slow::is_full_run() {
        return;
    }
    let mut studio = dark_studio();
    let mut all = Vec::new();
    for (count, shows) in [(64, true), (65, false), (640, false)] {
        all.resize_with(count, || {
            let red = Texture::from_fn(2, |_| (Colour(Vec3::X), 1.0));
            Material {
                texture: Some(studio.scene.textures.insert(red)),
                ..Material::glowing(Colour::WHITE, 1.0)
            }
        });
        let (own, others) = all.split_last().unwrap();
        add_after(&mut studio, others.iter().cloned(), own.clone());
        let [red, green, _] = seen_ahead(&mut studio);
        assert!(red > 200 && (green < 50) == shows, "{count}");
    }
}

#[test]
fn meshes_of_two_million_triangles_are_drawn_and_one_beyond_them_is_left_out() {
    let mut studio = dark_studio();
    for (triangles, shows) in [(2_000_000, true), (2_200_000, false)] {
        // All but its first two triangles have no area.
        let mut mesh = quad(Vec2::ONE);
        let first = mesh.vertices[0];
        mesh.vertices.extend([first; 4]);
        (mesh.indices).extend([4, 5, 6, 4, 6, 7].repeat(triangles / 2 - 1));
        let (mesh, glow) = (
            studio.scene.meshes.insert(mesh),
            Material::glowing(Colour::WHITE, 1.0),
        );
        studio.scene.instances = vec![Instance::new(&mesh, Place::at(AHEAD), glow)];
        let eye = camera(EYE, 0.0);
        let pixel = pixel_at(&studio.shoot(&[eye]).pixels, eye, AHEAD);
        assert_eq!(pixel[0] > 200, shows, "{triangles}");
    }
}

#[test]
fn of_the_lights_that_reach_a_square_the_sixteen_nearest_the_viewer_shine() {
    let (mut studio, eye) = (dark_studio(), overhead(Vec3::Y * 8.0));
    studio.add_floor();
    let light = |height: f32, colour: Vec3| Light {
        place: Place::at(Vec3::Y * height),
        colour: Colour(colour),
        range: 4.0,
    };
    for (count, shines) in [(16, true), (17, false), (1600, false)] {
        studio.scene.lights = vec![light(0.5, Vec3::X)];
        (studio.scene.lights).extend((1..count).map(|_| light(1.5, Vec3::Z * 0.1)));
        let pixels = studio.shoot_with(eye, |effects| effects.lamps = true);
        let [red, _, blue] = pixel_at(&pixels, eye, Vec3::ZERO);
        assert!(blue > 40 && (red > 40) == shines, "{count}: {red}, {blue}");
    }
}

#[test]
fn of_labels_and_parts_of_the_hud_the_last_320_are_drawn() {
    let mut studio = dark_studio();
    let white = Texture::from_fn(2, |_| (Colour::WHITE, 1.0));
    let texture = studio.scene.textures.insert(white);
    let corner = |[x, y]: [f32; 2]| SheetVertex {
        position: Vec3::new(x, y, 0.0),
        uv: Vec2::ZERO,
        colour: [255; 4],
    };
    let sheet = |right: f32| Sheet {
        anchor: Anchor::Screen,
        placement: Affine3A::from_translation(Vec3::X * right),
        texture: texture.clone(),
        print: Arc::new(Print {
            vertices: [[0.0, 0.0], [0.0, 2.0], [2.0, 0.0]].map(corner).into(),
            indices: vec![0, 1, 2],
        }),
    };
    for (count, shows) in [(320, true), (321, false), (3200, false)] {
        studio.scene.sheets = (0..count).map(|nth| sheet(nth.min(1) as f32)).collect();
        assert_eq!(seen_ahead(&mut studio)[0] > 200, shows, "{count}");
    }
}
