//! Grass, and light through leaves.

use crate::studio::{SIDE, Studio, difference};
use crate::yard::{LEAVES, STONE, cuboid, floor, looking, seen, yard};
use glam::Vec3;
use parlor_scene::{Lawn, Sod};
use parlor_space::Place;
use std::sync::Arc;

fn meadow() -> Studio {
    let mut studio = yard(&[floor()]);
    let sod = |x: u8| Sod {
        middle: Vec3::X * (f32::from(x) - 1.0),
        colour: [40, 200, 40],
        light: [15, 0, 0, 0],
    };
    let lawn = Lawn {
        centre: Place::at(Vec3::new(8.0, 1.0, 8.0)),
        radius: 1.0,
        side: 100,
        height: 40,
        sods: (0..3).map(sod).collect(),
    };
    studio.outdoors().lawns.push(Arc::new(lawn));
    studio
}

fn shoot(studio: &mut Studio) -> Vec<[u8; 3]> {
    studio
        .shoot(&[looking([8.0, 1.3, 9.6], [8.0, 1.3, 0.0])])
        .pixels
}

fn is_green(pixel: &[u8; 3]) -> bool {
    pixel[1] > pixel[2].saturating_add(40)
}

/// The pixels that it fills, and the row of its highest.
fn grass(studio: &mut Studio) -> (usize, Option<usize>) {
    let pixels = shoot(studio);
    (
        pixels.iter().filter(|it| is_green(it)).count(),
        pixels
            .iter()
            .position(is_green)
            .map(|at| at / SIDE as usize),
    )
}

#[test]
fn grass_grows_on_a_lawn_as_dense_and_as_tall_as_it_is_set() {
    let mut studio = meadow();
    let [usual, thin, tall] = [[1.0, 1.0], [0.25, 1.0], [1.0, 2.0]].map(|setting| {
        studio.scene.quality.grass = setting;
        grass(&mut studio)
    });
    assert!(
        usual.0 > 300 && thin.0 < usual.0 * 2 / 3 && tall.1.unwrap() + 8 < usual.1.unwrap(),
        "{usual:?} {thin:?} {tall:?}"
    );
    studio.scene.quality.effects.grass = false;
    assert_eq!(grass(&mut studio), (0, None));
}

#[test]
fn grass_sways_in_the_wind_and_stands_still_without_it() {
    let mut studio = meadow();
    let [calm, windy] = [0.0, 0.8].map(|wind| {
        studio.weather().wind = wind;
        let [before, after] = [0.0, 1.5].map(|now| {
            studio.scene.now = now;
            shoot(&mut studio)
        });
        difference(&before, &after)
    });
    assert!(calm == 0.0 && windy > 0.03, "{calm} {windy}");
}

#[test]
fn grass_is_the_same_when_both_eyes_share_a_pass() {
    let mut studio = meadow();
    let eyes = [7.968, 8.032].map(|x| looking([x, 1.3, 9.6], [x, 1.3, 0.0]));
    let [apart, shared] = [false, true].map(|wish| {
        studio.scene.quality.multiview = Some(wish);
        let pixels = studio.shoot(&eyes).pixels;
        Vec::from_iter(
            pixels
                .into_iter()
                .map(|it| if is_green(&it) { it } else { [0; 3] }),
        )
    });
    assert!(
        studio.drawn.multiview && apart.iter().any(is_green) && difference(&apart, &shared) < 0.01
    );
}

#[test]
fn leaves_glow_with_the_sun_behind_them_and_stone_does_not() {
    let mut studio = yard(&[
        floor(),
        cuboid([5, 4, 8], [8, 8, 9], LEAVES),
        cuboid([8, 4, 8], [11, 8, 9], STONE),
    ]);
    studio.sun_from([0.0, 0.4, -1.0]);
    let camera = looking([8.0, 4.0, 14.0], [8.0, 6.0, 9.0]);
    let [off, on] = studio.off_and_on(camera, |effects, on| effects.leaf_light = on);
    let [leaves, stone] =
        [6.5, 9.5].map(|x| seen(&on, camera, [x, 6.0, 9.0]) - seen(&off, camera, [x, 6.0, 9.0]));
    assert!(leaves.y > 25.0 && stone == Vec3::ZERO, "{leaves} {stone}");
}
