//! What each effect does to the picture, and that it does not when it is off.

use crate::studio::{EYE, SIDE, Studio, camera, difference, overhead, pixel_at, view_of};
use glam::{Quat, Vec2, Vec3};
use parlor_scene::{Camera, Colour, Environment, Finish, Frustum, Light, Material, Particle};
use parlor_scene::{Shadows, Smoothing, Spot, Tier};
use parlor_space::Place;

fn matt() -> Material {
    Material::solid(Colour::WHITE * 0.5, 1.0)
}

fn dark_studio() -> Studio {
    let mut studio = Studio::new();
    studio.scene.environment = Environment::default();
    studio.scene.quality.effects.smoothing = Smoothing::Off;
    studio
}

/// Those that are neither of the picture's darkest shade nor of its brightest.
fn between(pixels: &[[u8; 3]]) -> usize {
    let greens = || pixels.iter().map(|pixel| pixel[1]);
    let (low, high) = (greens().min().unwrap(), greens().max().unwrap());
    greens()
        .filter(|green| (low + 12..high - 12).contains(green))
        .count()
}

/// A floor in the sun, half of it under a roof that is out of sight. The edge is at x = 0.
fn half_shaded(roof: f32) -> Studio {
    let mut studio = dark_studio();
    studio.scene.environment.sun = Colour::WHITE;
    studio.scene.environment.shadow_radius = 100.0;
    studio.add_floor();
    studio.add_box(Vec3::new(-5.0, roof, 0.0), Vec3::new(5.0, 0.1, 5.0), matt());
    studio
}

#[test]
fn a_roof_shades_a_lit_floor_and_a_baked_one() {
    let (mut studio, eye) = (half_shaded(4.0), overhead(Vec3::Y));
    for finish in [Finish::Solid, Finish::Baked] {
        studio.scene.instances[0].material.finish = finish;
        for (shadows, is_dark) in [(Shadows::Single, true), (Shadows::Off, false)] {
            let pixels = studio.shoot_with(eye, |effects| effects.shadows = shadows);
            let [under, beside] = [-0.6, 0.6].map(|x| pixel_at(&pixels, eye, Vec3::X * x)[1]);
            assert!(
                beside > 170 && (under < 30) == is_dark,
                "{under} and {beside}, {finish:?}"
            );
        }
    }
}

#[test]
fn cascades_sharpen_a_near_shadow_and_soft_shadows_blur_it() {
    let (mut studio, eye) = (half_shaded(4.0), overhead(Vec3::Y * 0.3));
    studio.scene.quality.tier = Tier::Ultra;
    let [single, cascaded, soft] = [Shadows::Single, Shadows::Cascaded, Shadows::Soft]
        .map(|shadows| between(&studio.shoot_with(eye, |effects| effects.shadows = shadows)));
    assert!(
        cascaded * 4 < single && soft * 2 > cascaded * 3,
        "{single}, {cascaded}, {soft}"
    );
}

#[test]
fn a_shadows_edge_stays_still_while_the_viewer_moves_and_turns() {
    let mut studio = half_shaded(4.0);
    studio.scene.instances[1].rotation = Quat::from_rotation_y(0.05);
    studio.scene.quality.tier = Tier::Ultra;
    studio.scene.quality.effects.shadows = Shadows::Cascaded;
    // The maps follow the mean of the views, so the second moves them and the first looks on.
    let mut look = |step: f32| {
        let walker = camera(Vec3::new(step * 0.0137, 1.0, step * 0.021), step * 0.3);
        view_of(&studio.shoot(&[overhead(Vec3::Y * 0.2), walker]), 0)
    };
    let first = look(0.0);
    assert!(between(&first) > 50);
    assert!(
        [1.0, 2.0, 3.0, 9.0]
            .into_iter()
            .all(|step| difference(&look(step), &first) < 0.002)
    );
}

#[test]
fn the_air_makes_a_blue_day_and_a_red_sunset() {
    let mut studio = dark_studio();
    let mut sky = |sun: Vec3, atmosphere: f32, way: Vec3| {
        studio.scene.environment = Environment {
            sun_direction: sun.normalize(),
            sun: Colour::WHITE,
            atmosphere,
            ..Environment::default()
        };
        let eye = camera(EYE, 0.0);
        pixel_at(&studio.shoot(&[eye]).pixels, eye, EYE + way)
    };
    let (noon, dusk) = (Vec3::new(0.0, 1.0, 0.5), Vec3::new(0.0, 0.015, -1.0));
    let [red, green, blue] = sky(noon, 1.0, Vec3::new(0.0, 0.9, -1.0));
    assert!(
        blue > green + 15 && green > red + 15 && blue > 140,
        "{red} {green} {blue}"
    );
    let [red, _, blue] = sky(dusk, 1.0, Vec3::new(0.7, 0.02, -1.0));
    assert!(red > blue + 40, "{red} {blue}");
    assert!(sky(noon, 0.0, Vec3::new(0.0, 0.9, -1.0))[2] < 10);
}

#[test]
fn the_sky_lights_a_matt_ball_from_above_and_shows_in_a_polished_one() {
    let (mut studio, eye) = (dark_studio(), camera(EYE, 0.0));
    studio.scene.environment.zenith = Colour(Vec3::Z * 0.6);
    studio.scene.environment.ground = Colour(Vec3::X * 0.6);
    let chrome = Material {
        metal: 1.0,
        ..Material::solid(Colour::WHITE, 0.0)
    };
    let centres = [-1.0, 1.0].map(|x| EYE + Vec3::new(x, 0.0, -3.0));
    studio.add_ball(centres[0], 0.8, matt());
    studio.add_ball(centres[1], 0.8, chrome);
    for sky_light in [true, false] {
        let pixels = studio.shoot_with(eye, |effects| effects.sky_light = sky_light);
        for (centre, contrast) in centres.into_iter().zip([30, 150]) {
            let [top, bottom] = [0.55, -0.55].map(|y| pixel_at(&pixels, eye, centre + Vec3::Y * y));
            let follows_sky = top[2] > bottom[2].saturating_add(contrast)
                && bottom[0] > top[0].saturating_add(contrast);
            assert_eq!(follows_sky, sky_light, "{top:?} over {bottom:?}");
        }
    }
}

#[test]
fn each_of_hundreds_of_lamps_lights_its_own_patch() {
    let (mut studio, eye) = (dark_studio(), overhead(Vec3::Y * 8.0));
    studio.scene.quality.tier = Tier::Desktop;
    studio.add_floor();
    let foot = |index: u8| {
        Vec3::new(
            f32::from(index % 15) - 7.0,
            0.0,
            f32::from(index / 15) - 7.0,
        )
    };
    studio.scene.lights.extend((0..225).map(|index| Light {
        place: Place::at(foot(index) + Vec3::Y * 0.2),
        colour: Colour(Vec3::AXES[usize::from(index % 2)] * 0.5),
        range: 0.6,
    }));
    for lamps in [true, false] {
        let pixels = studio.shoot_with(eye, |effects| effects.lamps = lamps);
        for index in 0..225 {
            let (pixel, own) = (pixel_at(&pixels, eye, foot(index)), usize::from(index % 2));
            assert_eq!(
                pixel[own] > 120 && pixel[1 - own] < 40,
                lamps,
                "{pixel:?} at {index}"
            );
        }
    }
}

#[test]
fn a_spot_shines_within_its_cone_alone_and_a_lamp_that_is_not_a_number_harms_none() {
    let (mut studio, eye) = (dark_studio(), overhead(Vec3::Y * 4.0));
    studio.add_floor();
    let light = Light {
        place: Place::at(Vec3::Y * 2.0),
        colour: Colour::WHITE * 3.0,
        range: 10.0,
    };
    studio.scene.lights.push(Light {
        place: Place::at(Vec3::NAN),
        ..light
    });
    studio.scene.spots.push(Spot {
        light,
        direction: Vec3::new(0.6, -0.8, 0.0),
        angle: 0.3,
    });
    let pixels = studio.shoot(&[eye]).pixels;
    let [aimed, beneath] = [1.5, 0.0].map(|x| pixel_at(&pixels, eye, Vec3::X * x)[1]);
    assert!(aimed > 100 && beneath == 0, "{aimed} and {beneath}");
}

#[test]
fn a_corner_is_darker_than_the_open_floor() {
    let (mut studio, eye) = (dark_studio(), overhead(Vec3::Y * 2.0));
    let sky = &mut studio.scene.environment;
    [sky.zenith, sky.horizon, sky.ground] = [Colour::WHITE * 0.5; 3];
    studio.add_floor();
    studio.add_box(Vec3::new(2.0, 0.5, 0.0), Vec3::new(1.0, 0.5, 5.0), matt());
    let [on, off] = [true, false].map(|occlusion| {
        let pixels = studio.shoot_with(eye, |effects| effects.occlusion = occlusion);
        [0.94, -1.0].map(|x| pixel_at(&pixels, eye, Vec3::X * x)[1])
    });
    assert!(
        on[0] + 15 < off[0] && on[1].abs_diff(off[1]) <= 3,
        "{on:?} and {off:?}"
    );
}

#[test]
fn a_bright_thing_has_a_haze_and_a_dim_one_has_none() {
    let (mut studio, eye) = (dark_studio(), camera(EYE, 0.0));
    let ball = EYE - Vec3::Z * 3.0;
    studio.add_ball(ball, 0.3, matt());
    for (glow, bloom, hazy) in [(8.0, true, true), (0.6, true, false), (8.0, false, false)] {
        studio.scene.instances[0].material = Material::glowing(Colour::WHITE, glow);
        let pixels = studio.shoot_with(eye, |effects| effects.bloom = bloom);
        assert_eq!(pixel_at(&pixels, eye, ball + Vec3::X * 0.5)[1] > 40, hazy);
    }
}

#[test]
fn both_eyes_adjust_slowly_and_as_one() {
    let mut studio = dark_studio();
    studio.add_box(
        EYE - Vec3::Z * 2.0,
        Vec3::new(9.0, 9.0, 0.1),
        Material::glowing(Colour::WHITE * 0.19, 1.0),
    );
    let patch = Material::glowing(Colour::WHITE * 0.19, 1.0);
    studio.add_box(EYE + Vec3::Z * 2.0, Vec3::new(9.0, 9.0, 0.1), patch);
    let eyes = [camera(EYE, 0.0), camera(EYE, std::f32::consts::PI)];
    let unchanged_eye = |studio: &mut Studio, seconds: f64| {
        studio.scene.now += seconds;
        view_of(&studio.shoot(&eyes), 1)[0][1]
    };
    let usual = unchanged_eye(&mut studio, 0.0);
    studio.scene.quality.effects.exposure = true;
    assert!(unchanged_eye(&mut studio, 0.0).abs_diff(usual) <= 2);
    studio.scene.instances[0].material.colour = Colour::WHITE * 0.01;
    assert!(unchanged_eye(&mut studio, 0.02).abs_diff(usual) <= 3);
    assert!(unchanged_eye(&mut studio, 10.0) > usual + 15);
    studio.scene.quality.effects.exposure = false;
    assert_eq!(unchanged_eye(&mut studio, 10.0), usual);
}

#[test]
fn highlights_keep_their_order_and_their_hue() {
    let (mut studio, eye) = (dark_studio(), camera(EYE, 0.0));
    let place = |x: f32| EYE + Vec3::new(x, 0.0, -3.0);
    for (x, glow) in [(-1.0, 2.0), (1.0, 4.0)] {
        studio.add_ball(
            place(x),
            0.5,
            Material::glowing(Colour(Vec3::new(1.0, 0.55, 0.0)), glow),
        );
    }
    for filmic in [true, false] {
        let pixels = studio.shoot_with(eye, |effects| effects.filmic = filmic);
        let [dim, bright] = [-1.0, 1.0].map(|x| pixel_at(&pixels, eye, place(x)));
        assert_eq!(
            dim[0] < bright[0] && dim[1] + 25 < dim[0],
            filmic,
            "{dim:?} and {bright:?}"
        );
    }
}

#[test]
fn every_kind_of_smoothing_brings_a_slanted_edge_nearer_to_the_truth() {
    const SLANT: f32 = 0.14;
    let (mut studio, eye) = (dark_studio(), camera(EYE, 0.0));
    studio.scene.quality.effects.filmic = false;
    let turn = Quat::from_rotation_z(SLANT);
    let middle = EYE - Vec3::Z * 2.0 - turn * Vec3::Y * 9.0;
    studio.add_box(
        middle,
        Vec3::new(9.0, 9.0, 0.0001),
        Material::glowing(Colour::WHITE * 0.2, 1.0),
    );
    studio.scene.instances[0].rotation = turn;
    // How far the light in each column is from the area that the edge leaves beneath it.
    let error = |pixels: Vec<[u8; 3]>| {
        let linear = |pixel: &[u8; 3]| Colour::hex(pixel[1].into()).0.z / 0.2;
        let column = |x: usize| {
            let lit: f32 = pixels[x..].iter().step_by(SIDE as usize).map(linear).sum();
            lit - (x as f32 + 0.5) * Vec2::from_angle(SLANT).y / Vec2::from_angle(SLANT).x
        };
        let misses: Vec<f32> = (16..80).map(column).collect();
        let mean = misses.iter().sum::<f32>() / 64.0;
        misses.iter().map(|miss| (miss - mean).abs()).sum::<f32>() / 64.0
    };
    // Half floats, so that no grain is added.
    studio.scene.quality.tier = Tier::Desktop;
    let [off, edges, smaa, taa] = [
        Smoothing::Off,
        Smoothing::Edges,
        Smoothing::Smaa,
        Smoothing::Taa,
    ]
    .map(|smoothing| {
        let frames = if smoothing == Smoothing::Taa { 16 } else { 1 };
        let pictures =
            (0..frames).map(|_| studio.shoot_with(eye, |effects| effects.smoothing = smoothing));
        error(pictures.collect::<Vec<_>>().pop().unwrap())
    });
    assert!(
        edges < off * 0.7 && smaa < off * 0.4 && taa < off * 0.4,
        "{off} {edges} {smaa} {taa}"
    );
}

#[test]
fn each_view_has_its_own_history_and_a_thing_that_has_moved_leaves_no_trail() {
    let mut studio = dark_studio();
    studio.scene.quality.effects.smoothing = Smoothing::Taa;
    let ball = EYE - Vec3::Z * 3.0;
    studio.add_ball(ball, 0.4, Material::glowing(Colour::WHITE, 4.0));
    let eyes = [camera(EYE, 0.0), camera(EYE, 2.0)];
    for _ in 0..8 {
        assert!(
            view_of(&studio.shoot(&eyes), 1)
                .iter()
                .all(|pixel| *pixel == [0; 3])
        );
    }
    studio.scene.instances[0].place = Place::at(ball + Vec3::X * 1.5);
    let moved = view_of(&studio.shoot(&eyes), 0);
    let [was, is] = [0.0, 1.5].map(|x| pixel_at(&moved, eyes[0], ball + Vec3::X * x)[1]);
    assert!(was == 0 && is > 240, "{was} and {is}");
}

#[test]
fn particles_are_streaks_that_face_the_eye_and_hide_behind_walls() {
    let (mut studio, eye) = (dark_studio(), camera(EYE, 0.0));
    let place =
        |index: u8| EYE + Vec3::new(f32::from(index % 7) - 3.0, f32::from(index / 7) - 2.0, -4.0);
    studio.scene.particles.extend((0..35).map(|index| Particle {
        place: Place::at(place(index)),
        radius: 0.15,
        streak: Vec3::X * 0.35,
        colour: Colour::WHITE,
        opacity: 0.0,
    }));
    studio.add_box(EYE - Vec3::Z * 2.0, Vec3::splat(0.25), matt());
    for particles in [true, false] {
        let pixels = studio.shoot_with(eye, |effects| effects.particles = particles);
        for index in 0..35 {
            let lit = [Vec3::X, Vec3::Y]
                .map(|way| pixel_at(&pixels, eye, place(index) + way * 0.25)[1] > 60);
            assert_eq!(lit, [particles && index != 17, false], "at {index}");
        }
    }
}

#[test]
fn reversed_depth_tells_apart_two_far_walls_that_all_but_touch() {
    let mut studio = dark_studio();
    let frustum = Frustum {
        left: -0.1,
        right: 0.1,
        down: -0.1,
        up: 0.1,
    };
    let eye = Camera {
        projection: frustum.projection(),
        ..camera(EYE, 0.0)
    };
    for (distance, colour) in [(800.02, Vec3::X), (800.0, Vec3::Y)] {
        let material = Material::glowing(Colour(colour), 8.0);
        studio.add_box(
            EYE - Vec3::Z * distance,
            Vec3::new(200.0, 200.0, 0.001),
            material,
        );
        studio.scene.instances.last_mut().unwrap().rotation = Quat::from_rotation_y(0.3);
    }
    for reversed in [true, false] {
        let pixels = studio.shoot_with(eye, |effects| effects.reversed_depth = reversed);
        assert_eq!(pixels.iter().all(|pixel| pixel[1] > pixel[0]), reversed);
    }
}
