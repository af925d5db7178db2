//! Seeing through a portal, and passing through one.

use crate::studio::{EYE, Studio, camera, difference};
use glam::{Quat, Vec2, Vec3};
use parlor_play::Portal;
use parlor_scene::{Camera, Colour, Material, Window};
use parlor_space::Place;
use std::f32::consts::FRAC_PI_2;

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
