//! What a frame costs, in counts.

use crate::studio::{EYE, Studio, camera, difference};
use glam::{Vec2, Vec3};
use parlor_render::Viewport;
use parlor_scene::shapes::{quad, sphere};
use parlor_scene::{Buffer, Colour, Effects, Instance, Material, Mesh, Quality, Shadows};
use parlor_scene::{Smoothing, Texture, Tier, Vertex};
use parlor_space::Place;

#[test]
fn a_headsets_frame_moves_at_most_48_bytes_a_pixel_and_holds_at_most_256_mb_in_vr_and_in_ar() {
    let mut studio = Studio::new();
    // The counts are those of the textures, however much of them is drawn.
    studio.scene.quality.resolution = 0.25;
    let eye = |x| {
        let viewport = Viewport {
            x,
            y: 0,
            width: 2064,
            height: 2240,
        };
        (camera(EYE, 0.0), viewport)
    };
    for (see_through, bytes) in [(false, 40.0), (true, 48.0)] {
        studio.scene.see_through = see_through;
        studio.shoot_into([4128, 2240], &[eye(0), eye(2064)]);
        assert!(
            (studio.drawn.traffic - bytes).abs() < 1e-3,
            "{:?}",
            studio.drawn
        );
        assert!(studio.drawn.memory < 256_000_000, "{:?}", studio.drawn);
    }
}

#[test]
fn three_hundred_different_meshes_with_twenty_pictures_are_one_draw_and_all_show() {
    let mut studio = Studio::new();
    studio.scene.environment = Default::default();
    let shade = |index: u16| Colour::WHITE * (0.1 + f32::from(index % 20) * 0.02);
    let pictures: Vec<_> = (0..20)
        .map(|index| {
            studio
                .scene
                .textures
                .insert(Texture::from_fn(2, |_| (shade(index), 1.0)))
        })
        .collect();
    let place = |index: u16| {
        EYE + Vec3::new(
            f32::from(index % 20) - 9.5,
            f32::from(index / 20) - 7.0,
            -12.0,
        )
    };
    for index in 0..300 {
        let material = Material {
            texture: Some(pictures[usize::from(index % 20)].clone()),
            ..Material::glowing(Colour::WHITE, 1.0)
        };
        let mesh = studio.scene.meshes.insert(quad(Vec2::splat(0.5)));
        (studio.scene.instances).push(Instance::new(&mesh, Place::at(place(index)), material));
    }
    let eye = camera(EYE, 0.0);
    let plain =
        |effects: &mut Effects| (effects.filmic, effects.smoothing) = (false, Smoothing::Off);
    studio.shoot_with(eye, plain);
    let pixels = studio.shoot_with(eye, plain);
    assert_eq!(studio.drawn.draws, 3);
    for index in 0..300 {
        let shown = crate::studio::pixel_at(&pixels, eye, place(index));
        assert!(
            shown[1].abs_diff(shade(index).to_srgb()[1]) <= 3,
            "{shown:?} at {index}"
        );
    }
}

#[test]
fn only_what_has_changed_is_uploaded_and_an_edited_mesh_shows_at_once() {
    let mut studio = Studio::new();
    for index in 0..9000u16 {
        studio.add_box(
            Vec3::new(f32::from(index), 50.0, 50.0),
            Vec3::ONE,
            Material::light(Colour::WHITE, 0.0),
        );
    }
    let mesh = studio.scene.meshes.insert(sphere(0.1, 8));
    let red = Material::glowing(Colour(Vec3::X), 1.0);
    (studio.scene.instances).push(Instance::new(&mesh, Place::at(EYE - Vec3::Z * 2.0), red));
    let eye = [camera(EYE, 0.0)];
    let small = studio.shoot(&eye).pixels;
    assert_eq!([studio.drawn.objects, studio.drawn.changed], [9001; 2]);
    studio.scene.instances[7].place = Place::at(Vec3::splat(60.0));
    assert!(studio.shoot(&eye).pixels == small && studio.drawn.changed == 1);
    *studio.scene.meshes.edit(&mesh) = sphere(1.0, 8);
    assert!(difference(&studio.shoot(&eye).pixels, &small) > 0.1 && studio.drawn.changed == 0);
}

#[test]
fn the_parts_of_a_large_mesh_that_no_view_sees_are_left_out() {
    let mut studio = Studio::new();
    let land = studio
        .scene
        .meshes
        .insert(Mesh::grid(280, 280, |column, row| {
            let at = Vec3::new(column as f32 - 140.0, 0.0, 140.0 - row as f32);
            Vertex {
                tint: (at * 0.1).fract_gl(),
                ..Vertex::new(at, Vec3::Y, Vec2::ZERO)
            }
        }));
    (studio.scene.instances).push(Instance::new(
        &land,
        Place::ORIGIN,
        Material::glowing(Colour::WHITE, 1.0),
    ));
    let culled = studio.shoot_with(camera(EYE, 0.4), |_| {});
    let some = studio.drawn.triangles;
    assert!(studio.shoot_with(camera(EYE, 0.4), |effects| effects.culling = false) == culled);
    assert!(studio.drawn.triangles > 156_800 && some < 60_000, "{some}");
}

#[test]
fn an_effect_that_is_off_has_no_pass_and_a_buffer_that_is_shown_drops_the_passes_after_it() {
    let mut studio = Studio::new();
    studio.add_floor();
    studio.add_ball(
        Vec3::new(0.0, 0.5, -3.0),
        0.5,
        Material::glowing(Colour::WHITE, 8.0),
    );
    studio.add_ball(
        Vec3::new(1.0, 0.5, -3.0),
        0.5,
        Material::solid(Colour::WHITE, 0.2),
    );
    studio.scene.quality = Quality::of(Tier::Ultra);
    studio.scene.quality.profile = true;
    let passes = |studio: &mut Studio| {
        // The first frame bakes the sky, and the GPU's figures come a frame late.
        (0..4).for_each(|_| drop(studio.shoot(&[camera(EYE, 0.0); 2])));
        Vec::from_iter(studio.drawn.passes.iter().map(|pass| pass.name))
    };
    let all = passes(&mut studio);
    let runs = |name| all.iter().filter(|pass| **pass == name).count();
    assert_eq!(
        ["shadow", "adapt", "present", "gather", "find_horizons"].map(runs),
        [1, 1, 1, 2, 2]
    );
    let geometry = studio
        .drawn
        .passes
        .iter()
        .find(|pass| pass.name == "geometry")
        .unwrap();
    assert!(geometry.gpu_ms.unwrap() > 0.0 && geometry.fragments.unwrap() > 0);

    studio.scene.quality.effects.smoothing = Smoothing::Off;
    let mut pictures = vec![studio.shoot(&[camera(EYE, 0.0)])];
    for &buffer in Buffer::ALL {
        studio.scene.quality.buffer = Some(buffer);
        let picture = studio.shoot(&[camera(EYE, 0.0)]);
        assert!(!pictures.contains(&picture), "{buffer:?}");
        pictures.push(picture);
    }
    studio.scene.quality.buffer = Some(Buffer::Normal);
    assert_eq!(
        passes(&mut studio),
        ["geometry", "inspect", "geometry", "inspect", "present"]
    );

    studio.scene.quality.buffer = None;
    studio.scene.quality.effects = Effects {
        shadows: Shadows::Off,
        ..Tier::Headset.effects()
    };
    assert_eq!(
        passes(&mut studio),
        ["geometry", "lighting", "geometry", "lighting", "present"]
    );
}

#[test]
fn a_lower_resolution_draws_the_same_picture_into_the_same_textures() {
    for tier in [Tier::Headset, Tier::Desktop] {
        let mut studio = Studio::new();
        studio.add_floor();
        studio.add_ball(
            EYE + Vec3::new(1.2, -1.0, -2.0),
            0.6,
            Material::solid(Colour(Vec3::X), 0.4),
        );
        studio.scene.quality = Quality::of(tier);
        let (full, memory) = (
            studio.shoot(&[camera(EYE, 0.0)]).pixels,
            studio.drawn.memory,
        );
        for resolution in [0.71, 0.5] {
            studio.scene.quality.resolution = resolution;
            let changed = difference(&studio.shoot(&[camera(EYE, 0.0)]).pixels, &full);
            assert!(changed > 0.005 && changed < 0.12, "{changed} on {tier:?}");
            assert_eq!(studio.drawn.memory, memory);
        }
    }
}
