//! Water from above, from below and from its surface.

use crate::studio::{SIDE, Studio, difference, overhead, view_of};
use crate::yard::{
    LEAVES, RED, STONE, contrast, cuboid, floor, looking, mean, pool, rows, seen, yard,
};
use glam::{Quat, Vec3};
use parlor_scene::{Camera, Colour, Material};
use parlor_space::Place;

const ABOVE: Vec3 = Vec3::new(8.0, 9.0, 8.0);

#[test]
fn waves_move_the_light_on_water_and_without_them_it_lies_still() {
    let (mut studio, camera) = (
        yard(&[floor(), pool(6)]),
        looking([8.0, 7.0, 15.0], [8.0, 6.0, 11.0]),
    );
    (studio.scene.quality.effects.caustics, studio.weather().wind) = (false, 1.0);
    let [before, after] = [0.0, 0.7].map(|now| {
        studio.scene.now = now;
        studio.off_and_on(camera, |effects, on| effects.waves = on)
    });
    assert!(difference(&before[0], &after[0]) == 0.0 && difference(&before[1], &after[1]) > 0.01);
}

#[test]
fn a_straight_edge_under_water_is_bent() {
    let mut studio = yard(&[floor(), cuboid([8, 1, 0], [16, 2, 16], RED), pool(4)]);
    (studio.scene.quality.effects.caustics, studio.weather().wind) = (false, 1.0);
    studio.sun_from([0.0, 1.0, 1.5]);
    let pictures = studio.off_and_on(overhead(Vec3::new(8.0, 5.0, 8.0)), |effects, on| {
        effects.refraction = on
    });
    let [straight, bent] = pictures.map(|pixels| {
        let green = Vec::from_iter(
            pixels
                .chunks(SIDE as usize)
                .map(|row| Vec::from_iter(row.iter().map(|it| i32::from(it[1])))),
        );
        let edge = |row: &Vec<i32>| (30..66).max_by_key(|x| row[*x] - row[x + 1]).unwrap();
        let edges = Vec::from_iter(green.iter().map(edge));
        edges.iter().max().unwrap() - edges.iter().min().unwrap()
    });
    assert!(straight <= 1 && bent >= 4, "{straight} {bent}");
}

#[test]
fn deep_water_is_bluer_than_shallow_with_refraction_and_without() {
    let mut studio = yard(&[floor(), cuboid([8, 1, 0], [16, 5, 16], STONE), pool(6)]);
    studio.scene.quality.effects.caustics = false;
    for pixels in studio.off_and_on(overhead(ABOVE), |effects, on| effects.refraction = on) {
        let [deep, shallow] = [6.5, 9.5].map(|x| seen(&pixels, overhead(ABOVE), [x, 6.0, 9.0]));
        assert!(
            deep.z / deep.x > 1.25 * shallow.z / shallow.x,
            "{deep} {shallow}"
        );
    }
}

#[test]
fn the_reflection_holds_the_tree_and_beside_it_the_sky() {
    let mut studio = yard(&[floor(), pool(8), cuboid([6, 9, 0], [10, 12, 2], LEAVES)]);
    (
        studio.scene.quality.effects.waves,
        studio.scene.environment.sun,
    ) = (false, Colour::WHITE * 2.0);
    studio.sun_from([0.0, 0.3, 1.0]);
    let camera = looking([8.0, 8.6, 15.0], [8.0, 8.0, 0.0]);
    let [off, on] = studio.off_and_on(camera, |effects, on| effects.reflections = on);
    let [[sky, tree], [open, beside]] =
        [8.0, 14.0].map(|x| [&off, &on].map(|it| seen(it, camera, [x, 6.0, 2.0])));
    assert!(
        sky.z > sky.y && tree.y > tree.z + 10.0 && open == beside,
        "{sky} {tree} {open} {beside}"
    );
}

fn submerge(studio: &mut Studio, surface: f32) {
    let air = studio.air();
    (air.murk, air.murkiness) = (Colour(Vec3::new(0.0, 0.08, 0.2)), 0.1);
    air.surface = Some(Place::at(Vec3::Y * surface));
}

#[test]
fn caustics_dapple_the_bed_as_it_is_seen_from_above_and_from_within() {
    let mut studio = yard(&[floor(), pool(3)]);
    studio.scene.quality.effects.waves = false;
    submerge(&mut studio, 3.0);
    for (height, refraction) in [(4.0, false), (4.0, true), (2.8, false)] {
        studio.scene.quality.effects.refraction = refraction;
        let [off, on] = studio.off_and_on(overhead(ABOVE.with_y(height)), |effects, on| {
            effects.caustics = on
        });
        assert!(
            contrast(&on).0 > 2.0 * contrast(&off).0 + 0.5,
            "{height}: {:?} {:?}",
            contrast(&on),
            contrast(&off)
        );
    }
}

#[test]
fn from_below_the_sky_shows_overhead_and_the_rest_of_the_surface_is_a_mirror() {
    let mut studio = yard(&[floor(), pool(6)]);
    (
        studio.scene.environment.zenith,
        studio.scene.environment.horizon,
    ) = (Colour(Vec3::X), Colour(Vec3::X));
    submerge(&mut studio, 6.0);
    studio.sun_from([0.0, 1.0, 1.0]);
    let camera = looking([8.0, 5.0, 12.0], [8.0, 6.0, 11.0]);
    for pixels in studio.off_and_on(camera, |effects, on| effects.refraction = on) {
        let [overhead, aslant] = [11.7, 9.0].map(|z| seen(&pixels, camera, [8.0, 6.0, z]));
        assert!(overhead.x > 150.0 && aslant.x < 30.0, "{overhead} {aslant}");
    }
}

#[test]
fn with_the_surface_between_the_eyes_one_is_in_the_murk_and_the_other_in_the_air() {
    let mut studio = yard(&[floor(), pool(6), cuboid([0, 1, 0], [16, 16, 1], RED)]);
    submerge(&mut studio, 6.0);
    studio.sun_from([0.0, 1.0, 1.0]);
    let level = |y: f32| looking([8.0, y, 15.0], [8.0, y, 0.0]);
    let lying = |y: f32| Camera {
        rotation: Quat::from_rotation_z(std::f32::consts::FRAC_PI_2),
        ..level(y)
    };
    let (eyes, red) = ([lying(5.968), lying(6.032)], |pixels: &[[u8; 3]]| {
        mean(pixels).x
    });
    let picture = studio.shoot(&eyes);
    let [under, over] = [0, 1].map(|eye| seen(&view_of(&picture, eye), eyes[eye], [8.0, 9.0, 1.0]));
    assert!(over.x > under.x + 60.0, "{over} {under}");
    // An eye that is half in has the waterline across it.
    let halved = studio.shoot(&[level(6.0)]).pixels;
    assert!(red(rows(&halved, [0.3, 0.45])) > red(rows(&halved, [0.52, 0.6])) + 60.0);
    studio.air().surface = None;
    assert!(red(rows(&studio.shoot(&[level(6.0)]).pixels, [0.3, 0.45])) < 60.0);
}

#[test]
fn a_sea_covers_what_is_below_its_level_and_leaves_what_is_above() {
    let mut studio = yard(&[]);
    studio.scene.blocks = None;
    let sand = Material::solid(Colour(Vec3::new(0.6, 0.5, 0.3)), 1.0);
    studio.add_box(
        Vec3::new(4.0, -4.0, 8.0),
        Vec3::new(4.0, 1.0, 8.0),
        sand.clone(),
    );
    studio.add_box(Vec3::new(12.0, 0.0, 8.0), Vec3::new(4.0, 1.0, 8.0), sand);
    let [dry, flooded] = [None, Some(Colour(Vec3::new(0.0, 0.2, 0.5)))].map(|sea| {
        studio.outdoors().sea = sea;
        let pixels = studio.shoot(&[overhead(ABOVE)]).pixels;
        [[3.0, -3.0, 8.0], [12.0, 1.0, 8.0]].map(|point| seen(&pixels, overhead(ABOVE), point))
    });
    assert!(
        dry[0].x > dry[0].z && flooded[0].z > flooded[0].x && dry[1] == flooded[1],
        "{dry:?} {flooded:?}"
    );
}
