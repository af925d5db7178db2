//! Seeing through a portal, and passing through one.

use crate::studio::{EYE, SIDE, Studio, camera, difference, pixel_at, view_of};
use glam::{Quat, Vec2, Vec3};
use parlor_play::Portal;
use parlor_scene::{
    Anchor, Camera, Colour, Finish, Light, Material, Print, Quality, Sheet, SheetVertex, Texture,
    Tier, Window,
};
use parlor_space::Place;
use std::f32::consts::{FRAC_PI_2, PI};

/// Two walls that are far apart, each with one end of a pair, and coloured balls in front of each.
fn two_rooms() -> (Studio, [Portal; 2]) {
    let mut studio = Studio::new();
    // A sky that is the same in every direction, since a portal turns the view.
    let sky = &mut studio.scene.environment;
    (sky.zenith, sky.horizon, sky.ground, sky.sun) =
        (Colour::BLACK, Colour::BLACK, Colour::BLACK, Colour::BLACK);
    let portal = |at: Vec3, yaw: f32| Portal {
        place: Place::at(at),
        rotation: Quat::from_rotation_y(yaw),
        half_size: Vec2::new(1.0, 1.6),
    };
    let portals = [
        portal(EYE, 0.0),
        portal(EYE + Vec3::new(20.0, 0.0, -10.0), -FRAC_PI_2),
    ];
    for (side, (here, there)) in [(0, 1), (1, 0)]
        .map(|(a, b)| (portals[a], portals[b]))
        .into_iter()
        .enumerate()
    {
        let at = |local: Vec3| here.place.minus(Place::ORIGIN) + here.rotation * local;
        let half = (here.rotation * Vec3::new(6.0, 6.0, 0.25)).abs();
        studio.add_box(
            at(Vec3::Z * -0.25),
            half,
            Material::glowing(Colour::WHITE * 0.1, 1.0),
        );
        for (x, y) in [(-2.0, 0.5), (0.0, -0.5), (2.0, 0.3)] {
            let colour = Colour(Vec3::AXES[side] * 0.5 + Vec3::Z * (x + 2.0) * 0.1);
            studio.add_ball(
                at(Vec3::new(x, y, 2.0)),
                0.6,
                Material::glowing(colour, 1.0),
            );
        }
        studio.scene.windows.push(Window {
            passage: here.passage_to(&there),
            rotation: here.rotation,
            half_size: here.half_size,
            colour: Colour::WHITE,
        });
    }
    (studio, portals)
}

#[test]
fn a_window_shows_what_stands_in_front_of_its_other_end() {
    let (mut studio, _) = two_rooms();
    let picture = studio.shoot(&[camera(EYE + Vec3::Z * 1.2, 0.0)]);
    let has = |channel: usize| {
        picture
            .pixels
            .iter()
            .any(|pixel| pixel[channel] > 180 && pixel[1 - channel] < 20)
    };
    assert_eq!([has(0), has(1)], [false, true]);
}

#[test]
fn an_eye_that_passes_through_in_millimetre_steps_sees_no_jump_whichever_way_it_faces() {
    let (mut studio, [entry, exit]) = two_rooms();
    let passage = entry.passage_to(&exit);
    for yaw in [0.0, 1.0, FRAC_PI_2, 2.2, 3.1] {
        let mut last: Option<Vec<_>> = None;
        for millimetres in (-8..=8).rev() {
            let before = camera(
                EYE + Vec3::new(0.2, 0.0, (millimetres as f32 + 0.5) / 1000.0),
                yaw,
            );
            let eye = match millimetres < 0 {
                true => Camera {
                    place: passage.carry(before.place),
                    rotation: passage.turn * before.rotation,
                    ..before
                },
                false => before,
            };
            let pixels = studio.shoot(&[eye]).pixels;
            assert!(pixels.iter().any(|pixel| pixel[0].max(pixel[1]) > 180));
            if let Some(last) = last.replace(pixels.clone()) {
                let changed = difference(&last, &pixels);
                assert!(
                    changed < 0.02,
                    "{changed} at {millimetres} mm, facing {yaw}"
                );
            }
        }
    }
}

const RED: Colour = Colour(Vec3::X);

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 150 && green < 90 && blue < 90
}

fn link(studio: &mut Studio, ends: [(Vec3, f32); 2], half_size: Vec2) -> [Portal; 2] {
    let [a, b] = ends.map(|(at, yaw)| Portal {
        place: Place::at(at),
        rotation: Quat::from_rotation_y(yaw),
        half_size,
    });
    for (here, there) in [(a, b), (b, a)] {
        studio.scene.windows.push(Window {
            passage: here.passage_to(&there),
            rotation: here.rotation,
            half_size,
            colour: Colour(Vec3::Y * 0.5),
        });
    }
    [a, b]
}

/// A window 2 m ahead of the eye that leads this far to the right, facing the same way.
const ACROSS: Vec3 = Vec3::new(8.0, 0.0, 0.0);

fn shortcut(studio: &mut Studio) {
    let ahead = EYE - Vec3::Z * 2.0;
    link(
        studio,
        [(ahead, 0.0), (ahead + ACROSS, PI)],
        Vec2::splat(1.6),
    );
}

#[test]
fn each_eye_sees_through_a_window_what_it_would_see_from_the_other_end_lit_and_shadowed_alike() {
    let mut studio = Studio::new();
    studio.add_floor();
    studio.scene.environment.sun_direction = Vec3::new(0.6, 0.8, 0.0);
    studio.scene.environment.shadow_radius = 20.0;
    studio.add_ball(
        ACROSS + Vec3::new(0.5, 1.2, -4.0),
        0.7,
        Material::solid(RED, 0.3),
    );
    studio.scene.lights.push(Light {
        place: Place::at(ACROSS + Vec3::new(-1.5, 0.5, -5.0)),
        colour: Colour(Vec3::Z * 2.0),
        range: 3.0,
    });
    let eyes = |from: Vec3| [-0.2, 0.2].map(|side| camera(from + Vec3::X * side, 0.0));
    let there = studio.shoot(&eyes(EYE + ACROSS));
    shortcut(&mut studio);
    let through = studio.shoot(&eyes(EYE));
    let middle = |picture, eye| -> Vec<_> {
        let rows = view_of(picture, eye);
        let rows = rows.chunks(SIDE as usize).skip(14).take(68);
        rows.flat_map(|row| row[26..70].to_vec()).collect()
    };
    for eye in [0, 1] {
        assert!(difference(&middle(&through, eye), &middle(&there, eye)) < 0.01);
    }
    assert!(difference(&middle(&through, 0), &middle(&through, 1)) > 0.05);

    let shut = studio.shoot_with(eyes(EYE)[0], |effects| effects.windows = false);
    let [red, green, blue] = pixel_at(&shut, eyes(EYE)[0], EYE - Vec3::Z * 2.0);
    assert!(green > 170 && red.max(blue) < 20);
}

#[test]
fn nothing_shows_that_is_behind_the_exit_or_behind_the_window_itself() {
    let mut studio = Studio::new();
    shortcut(&mut studio);
    let eye = [camera(EYE, 0.0)];
    let empty = studio.shoot(&eye);
    let glass = Material {
        finish: Finish::Glass(0.8),
        ..Material::glowing(RED, 1.0)
    };
    for material in [
        Material::glowing(RED, 1.0),
        glass,
        Material::light(RED, 0.0),
    ] {
        studio.scene.instances.clear();
        studio.add_ball(EYE + ACROSS - Vec3::Z * 1.4, 0.3, material.clone());
        studio.add_ball(EYE - Vec3::Z * 3.0, 0.3, material.clone());
        assert!(studio.shoot(&eye) == empty, "{:?}", material.finish);
        studio.add_ball(EYE - Vec3::Z * 1.4, 0.3, material);
        assert!(studio.shoot(&eye) != empty);
    }
}

#[test]
fn facing_windows_repeat_as_deep_as_the_tier_allows_and_then_show_their_colour() {
    for (tier, levels) in [(Tier::Headset, 2u8), (Tier::Ultra, 4)] {
        let mut studio = Studio::new();
        studio.scene.quality = Quality::of(tier);
        studio.scene.quality.effects = Tier::Headset.effects();
        studio.scene.quality.effects.reversed_depth = tier == Tier::Ultra;
        link(
            &mut studio,
            [(EYE - Vec3::Z, 0.0), (EYE + Vec3::Z * 0.2, PI)],
            Vec2::ONE,
        );
        let ball = EYE + Vec3::new(0.7, 0.0, -0.85);
        studio.add_ball(ball, 0.13, Material::glowing(RED, 1.0));
        let eye = camera(EYE, 0.0);
        let pixels = studio.shoot(&[eye]).pixels;
        assert_eq!(studio.drawn.windows, u32::from(levels));
        for level in 0..=levels + 1 {
            let copy = pixel_at(&pixels, eye, ball - Vec3::Z * 1.2 * f32::from(level));
            assert_eq!(
                copy[0] > 150 && copy[0] > copy[1],
                level <= levels,
                "{copy:?} at {level}"
            );
        }
        let [red, green, _] = pixel_at(&pixels, eye, EYE - Vec3::Z);
        assert!(green > 170 && red < 20);
    }
}

#[test]
fn a_headset_sees_two_levels_into_its_three_largest_windows() {
    let mut studio = Studio::new();
    for (x, distance) in [(-2.1, 3.0), (0.0, 3.1), (2.1, 3.2), (0.0, 9.0)] {
        let at = EYE + Vec3::new(x, distance - 3.0, -distance);
        link(
            &mut studio,
            [(at, 0.0), (at.with_z(0.5 - distance * 0.1), PI)],
            Vec2::splat(0.9),
        );
    }
    studio.scene.quality.buffer = Some(parlor_scene::Buffer::Window);
    let eye = camera(EYE, 0.0);
    let ids = studio.shoot(&[eye]).pixels;
    let id = |x: f32, y: f32, z: f32| pixel_at(&ids, eye, EYE + Vec3::new(x, y, z));
    let direct = id(0.0, -2.0, -3.0);
    assert_eq!(id(0.0, 6.0, -9.0), direct);
    for x in [-2.1f32, 0.0, 2.1] {
        let (outer, inner) = (id(x, -0.6, -3.2), id(x * 1.3, 0.1, -6.4));
        assert!(
            outer != direct && inner != direct && inner != outer,
            "at {x}"
        );
    }
}

#[test]
fn a_head_can_rest_with_an_eye_on_each_side() {
    let (mut studio, [entry, exit]) = two_rooms();
    let passage = entry.passage_to(&exit);
    let [left, right] = [0.032, -0.032].map(|z| camera(EYE + Vec3::Z * z, FRAC_PI_2));
    let right = Camera {
        place: passage.carry(right.place),
        rotation: passage.turn * right.rotation,
        carried_from: Some((right.place, right.rotation)),
        ..right
    };
    let first = studio.shoot(&[left, right]);
    for eye in [0, 1].map(|eye| view_of(&first, eye)) {
        let has = |channel: usize| {
            eye.iter()
                .any(|pixel| pixel[channel] > 180 && pixel[1 - channel] < 20)
        };
        assert!(has(0) && has(1));
    }
    assert!((0..3).all(|_| studio.shoot(&[left, right]) == first));

    let corners = [[-0.3, -0.3], [0.3, -0.3], [0.0, 0.3]].map(|[y, z]| SheetVertex {
        position: Vec3::new(y, z, 0.0),
        uv: Vec2::ZERO,
        colour: [0, 0, 255, 255],
    });
    let mut white = Texture::default();
    (white.width, white.texels) = (1, vec![[255; 4]]);
    let texture = studio.scene.textures.insert(white);
    studio.scene.sheets.push(Sheet {
        anchor: Anchor::Panel,
        placement: glam::Affine3A::from_rotation_translation(left.rotation, EYE - Vec3::X),
        texture,
        print: Print {
            vertices: corners.into(),
            indices: vec![0, 1, 2],
        }
        .into(),
    });
    let with_panel = studio.shoot(&[left, right]);
    assert!(
        [0, 1]
            .iter()
            .all(|eye| view_of(&with_panel, *eye).contains(&[0, 0, 255]))
    );
}

#[test]
fn a_body_or_a_bolt_that_is_part_way_shows_cut_off_on_both_sides() {
    for material in [Material::glowing(RED, 1.0), Material::light(RED * 0.9, 0.0)] {
        let (mut studio, gate) = (Studio::new(), EYE - Vec3::Z * 2.0);
        studio.scene.environment = Default::default();
        shortcut(&mut studio);
        let middle = gate + Vec3::Z * 0.2;
        studio.add_box(middle, Vec3::new(0.2, 0.2, 1.0), material);
        studio.scene.instances[0].traveller = Some(Place::at(middle));
        // From the side, at each end: before the window's plane, and beyond it.
        let seen = [gate, gate + ACROSS].map(|end| {
            let eye = camera(end + Vec3::X * 2.0, FRAC_PI_2);
            let pixels = studio.shoot(&[eye]).pixels;
            [0.5, -0.5].map(|z| is_red(pixel_at(&pixels, eye, end + Vec3::Z * z)))
        });
        assert_eq!(seen, [[true, false], [false, true]]);
    }
}

/// Mesa before version 25 miscounts fragments, so this runs itself again on the one beside Monado.
#[test]
fn a_window_over_a_tenth_of_the_view_adds_at_most_15_percent_to_the_fragments_shaded() {
    if std::env::var_os("PARLOR_COUNTS_FRAGMENTS").is_none() {
        let folder = std::env::var("PARLOR_MONADO").expect("`cargo xtask test` provides Monado");
        let output = std::process::Command::new("sh")
            .arg(format!("{folder}/run"))
            .arg(std::env::current_exe().unwrap())
            .args([
                "--exact",
                std::thread::current().name().unwrap(),
                "--nocapture",
            ])
            .env("PARLOR_COUNTS_FRAGMENTS", "1")
            .output()
            .unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        print!("{out}");
        return assert!(
            output.status.success() && out.contains("1 passed"),
            "{errors}"
        );
    }
    let mut studio = Studio::new();
    studio.scene.quality.profile = true;
    for across in [Vec3::ZERO, ACROSS * 4.0] {
        let wall = Material::solid(Colour::WHITE, 0.5);
        studio.add_box(
            EYE + across - Vec3::Z * (2.1 + across.x / 8.0),
            Vec3::new(9.0, 9.0, 0.1),
            wall,
        );
    }
    let fragments = |studio: &mut Studio| {
        let view = [(
            camera(EYE, 0.0),
            parlor_render::Viewport {
                x: 0,
                y: 0,
                width: 512,
                height: 512,
            },
        )];
        // The counts come a frame late.
        (0..4).for_each(|_| drop(studio.shoot_into([512; 2], &view)));
        let count = |name: &str| {
            let pass = studio.drawn.passes.iter().find(|pass| pass.name == name);
            pass.unwrap().fragments.unwrap() as f32 / (512.0 * 512.0)
        };
        ["geometry", "lighting", "present"].map(count)
    };
    let without = fragments(&mut studio);
    let ahead = EYE - Vec3::Z * 2.0;
    link(
        &mut studio,
        [(ahead, 0.0), (ahead + ACROSS * 4.0, PI)],
        Vec2::splat(0.4f32.sqrt()),
    );
    let with = fragments(&mut studio);
    let added = with.iter().sum::<f32>() / without.iter().sum::<f32>() - 1.0;
    println!("fragments a pixel: {without:?} without, and {with:?} with: {added} more");
    assert!(studio.drawn.windows == 1 && with[1] == without[1] && with[1] < 1.02);
    assert!(added > 0.03 && added <= 0.15);
}
