//! Rain, snow and fog, and where they do not reach.

use crate::studio::{Studio, difference, overhead};
use crate::yard::{RED, RED_GLASS, STONE, cuboid, floor, looking, mean, patch, seen, yard};
use glam::{Quat, Vec2, Vec3};
use parlor_scene::{Colour, Depths, Material, Quality, Skies, Tier, Weather, Window};
use parlor_space::{Passage, Place};
use std::sync::Arc;

#[test]
fn a_floor_gets_wet_or_white_but_not_under_a_roof_of_stone_of_glass_or_of_a_mesh() {
    let mut studio = yard(&[
        floor(),
        cuboid([2, 9, 2], [6, 10, 6], STONE),
        cuboid([10, 9, 2], [14, 10, 6], RED_GLASS),
    ]);
    studio.add_box(
        Vec3::new(4.0, 9.5, 12.0),
        Vec3::new(2.0, 0.1, 2.0),
        Material::solid(Colour::WHITE, 1.0),
    );
    studio.sun_from([0.0, 0.1, 1.0]);
    let camera = overhead(Vec3::splat(8.0));
    for (wetness, settled) in [(1.0, 0.0), (0.0, 1.0)] {
        *studio.weather() = Weather {
            wetness,
            settled,
            ..Weather::default()
        };
        let [off, on] = studio.off_and_on(camera, |effects, on| effects.wetness = on);
        let change =
            |[x, z]: [f32; 2]| seen(&on, camera, [x, 1.0, z]).y - seen(&off, camera, [x, 1.0, z]).y;
        assert_eq!([[4.0, 4.0], [12.0, 4.0], [4.0, 12.0]].map(change), [0.0; 3]);
        assert!(
            change([12.0, 12.0]) * (settled - wetness) > 12.0,
            "{}",
            change([12.0, 12.0])
        );
    }
}

#[test]
fn rain_and_snow_fall_in_the_open_and_stop_at_a_roof() {
    let camera = looking([8.0, 2.0, 8.0], [8.0, 1.2, 7.0]);
    for roof in [Vec::new(), cuboid([0, 5, 0], [16, 6, 16], STONE)] {
        let mut studio = yard(&[floor(), roof.clone()]);
        for skies in [Skies::Rain, Skies::Snow] {
            *studio.weather() = skies.weather();
            let [off, on] = studio.off_and_on(camera, |effects, on| effects.precipitation = on);
            let drops = off
                .iter()
                .zip(&on)
                .filter(|(a, b)| a[1].abs_diff(b[1]) > 3)
                .count();
            assert!(
                if roof.is_empty() {
                    drops > 30
                } else {
                    drops == 0
                },
                "{skies:?}: {drops}"
            );
        }
    }
}

#[test]
fn fog_hides_a_towers_foot_more_than_its_top() {
    let mut studio = yard(&[]);
    studio.add_box(
        Vec3::new(0.0, 40.0, -90.0),
        Vec3::new(20.0, 60.0, 1.0),
        Material::solid(Colour(Vec3::X), 1.0),
    );
    studio.weather().fog = 0.4;
    let camera = looking([0.0, 25.0, 0.0], [0.0, 25.0, -1.0]);
    let [off, on] = studio.off_and_on(camera, |effects, on| effects.fog = on);
    let [foot, top] = [0.0, 80.0]
        .map(|y| seen(&on, camera, [0.0, y, -89.0]).y - seen(&off, camera, [0.0, y, -89.0]).y);
    assert!(foot > 30.0 && foot > top * 1.5, "{foot} {top}");
}

#[test]
fn a_gap_in_a_roof_lets_a_shaft_of_light_into_misty_air() {
    let halves = [
        cuboid([0, 9, 0], [7, 10, 16], STONE),
        cuboid([9, 9, 0], [16, 10, 16], STONE),
    ];
    let mut studio = yard(&[floor(), halves.concat(), cuboid([0, 1, 0], [16, 9, 1], RED)]);
    (studio.weather().fog, studio.scene.environment.sun) = (0.3, Colour::WHITE * 8.0);
    let camera = looking([8.0, 5.0, 15.0], [8.0, 5.0, 0.0]);
    let aside = looking([2.0, 5.0, 15.0], [2.0, 5.0, 0.0]);
    let [along, beside] = [(camera, 8.0), (aside, 2.0)].map(|(camera, x)| {
        let [off, on] = studio.off_and_on(camera, |effects, on| effects.shafts = on);
        seen(&on, camera, [x, 5.0, 1.0]).y - seen(&off, camera, [x, 5.0, 1.0]).y
    });
    assert!(along > beside + 25.0, "{along} {beside}");
}

#[test]
fn fog_lies_in_banks_that_drift() {
    let (mut studio, camera) = (yard(&[floor()]), overhead(Vec3::new(8.0, 60.0, 8.0)));
    studio.add_box(
        Vec3::ZERO,
        Vec3::new(90.0, 2.0, 90.0),
        Material::solid(Colour::BLACK, 1.0),
    );
    studio.weather().fog = 0.5;
    let [before, after] = [0.0, 12.0].map(|now| {
        studio.scene.now = now;
        studio.off_and_on(camera, |effects, on| effects.shafts = on)
    });
    assert!(before[0] == after[0] && difference(&before[1], &after[1]) > 0.05);
}

fn cavern() -> Studio {
    let mut studio = yard(&[]);
    studio.scene.quality = Quality::of(Tier::Desktop);
    studio.scene.quality.effects.exposure = false;
    let mut dark = floor();
    dark.iter_mut().for_each(|quad| *quad = quad.lit(0, 0xff));
    let blocks = studio.scene.blocks.as_mut().unwrap();
    blocks.patches = Arc::new([
        patch(Vec3::ZERO, 0, &[floor()]),
        patch(Vec3::Y * -512.0, 0, &[dark]),
    ]);
    blocks.air.shelter = 1.0;
    blocks.air.depths = Some(Depths {
        top: Place::at(Vec3::Y * -256.0),
        murk: (Colour(Vec3::X * 0.1), 60.0),
        glow: Colour::WHITE * 0.3,
    });
    studio
}

#[test]
fn the_depths_have_no_weather_but_see_it_through_a_gate() {
    let (mut studio, camera) = (cavern(), looking([8.0, -509.0, 14.0], [8.0, -509.0, 0.0]));
    let gate = Window {
        passage: Passage {
            from: Place::at(Vec3::new(8.0, -509.0, 13.0)),
            to: Place::at(Vec3::new(8.0, 3.0, 13.0)),
            turn: Quat::IDENTITY,
        },
        rotation: Quat::IDENTITY,
        half_size: Vec2::splat(2.0),
        colour: Colour::WHITE,
    };
    let mut shoot = |skies: Skies, windows: &[Window]| {
        (*studio.weather(), studio.scene.windows) = (skies.weather(), windows.into());
        studio.shoot(&[camera]).pixels
    };
    let fair = shoot(Skies::Clear, &[]);
    for skies in [Skies::Rain, Skies::Snow, Skies::Fog] {
        assert_eq!(difference(&shoot(skies, &[]), &fair), 0.0, "{skies:?}");
    }
    assert!(mean(&shoot(Skies::Snow, &[gate])).z > mean(&fair).z + 40.0);
    let [dull, snowy] = studio.off_and_on(camera, |effects, on| effects.precipitation = on);
    assert!(difference(&dull, &snowy) > 0.01);
}

#[test]
fn a_change_of_weather_makes_nothing_new() {
    let (mut studio, camera) = (
        yard(&[floor()]),
        [looking([8.0, 3.0, 8.0], [8.0, 3.0, 0.0])],
    );
    studio.scene.quality = Quality::of(Tier::Desktop);
    studio.scene.quality.profile = true;
    studio.shoot(&camera);
    let memory = studio.drawn.memory;
    for skies in Skies::ALL {
        *studio.weather() = skies.weather();
        studio.shoot(&camera);
        // The noise is baked whenever the pipelines are built.
        assert!(
            studio
                .drawn
                .passes
                .iter()
                .all(|pass| pass.name != "bake_noise")
        );
        assert_eq!(studio.drawn.memory, memory, "{skies:?}");
    }
}
