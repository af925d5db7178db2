//! Light among blocks: bounces, far and coloured shadows, blocks that glow, and culling on the GPU.

use crate::studio::overhead;
use crate::yard::{RED, RED_GLASS, STONE, cuboid, floor, looking, patch, seen, yard};
use glam::Vec3;
use parlor_scene::{Bounce, Camera, Colour, Light};
use parlor_space::Place;
use std::sync::Arc;

/// How much redder than green the floor is with this way of bouncing, by a sunlit red wall and far from it.
fn blush(camera: Camera, bounce: Bounce) -> [f32; 2] {
    let mut studio = yard(&[floor(), cuboid([0, 1, 0], [16, 7, 2], RED)]);
    studio.scene.environment.sun = Colour::WHITE;
    studio.sun_from([0.0, 0.3, 1.0]);
    let [off, on] = [Bounce::Off, bounce]
        .map(|bounce| studio.shoot_with(camera, |effects| effects.bounce = bounce));
    [3.0, 11.0].map(|z| {
        let gain = seen(&on, camera, [8.0, 1.0, z]) - seen(&off, camera, [8.0, 1.0, z]);
        gain.x - gain.y
    })
}

#[test]
fn a_red_wall_tints_the_floor_beside_it() {
    let [beside, far] = blush(looking([8.0, 5.0, 12.0], [8.0, 1.0, 8.0]), Bounce::Screen);
    assert!(beside > 6.0 && far < 2.0, "{beside} {far}");
}

#[test]
fn cones_find_a_red_wall_that_is_behind_the_camera() {
    let camera = looking([8.0, 4.0, 2.3], [8.0, 1.0, 5.3]);
    let [screen, cones] = [Bounce::Screen, Bounce::Cones].map(|bounce| blush(camera, bounce));
    assert!(
        screen[0] < 2.0 && cones[0] > 6.0 && cones[1] < cones[0] / 2.0,
        "{screen:?} {cones:?}"
    );
}

#[test]
fn a_far_hill_casts_a_shadow_beyond_the_other_maps() {
    let mut studio = yard(&[]);
    let hill = patch(
        Vec3::X * 256.0,
        3,
        &[floor(), cuboid([0, 1, 0], [2, 8, 8], STONE)],
    );
    studio.scene.blocks.as_mut().unwrap().patches = Arc::new([hill]);
    studio.sun_from([-1.0, 1.0, 0.0]);
    let camera = looking([200.0, 200.0, 64.0], [300.0, 8.0, 64.0]);
    let [off, on] = studio.off_and_on(camera, |effects, on| effects.far_shadows = on);
    let [behind, clear] = [32.0, 100.0]
        .map(|z| seen(&off, camera, [314.0, 8.0, z]).y - seen(&on, camera, [314.0, 8.0, z]).y);
    assert!(behind > 15.0 && clear == 0.0, "{behind} {clear}");
}

#[test]
fn red_glass_reddens_the_sunlight_under_it_and_not_that_above_it() {
    let mut studio = yard(&[
        floor(),
        cuboid([2, 6, 2], [8, 7, 14], RED_GLASS),
        cuboid([4, 9, 10], [6, 10, 12], STONE),
    ]);
    let cameras = [
        overhead(Vec3::new(8.0, 5.5, 8.0)),
        overhead(Vec3::new(5.0, 12.0, 11.0)),
    ];
    let [below, above] =
        cameras.map(|camera| studio.off_and_on(camera, |effects, on| effects.tinted_shadows = on));
    let [[plain, tinted], [open, beside]] = [5.0, 11.0].map(|x| {
        below
            .each_ref()
            .map(|it| seen(it, cameras[0], [x, 1.0, 6.0]))
    });
    assert!(
        tinted.y < plain.y - 25.0 && tinted.x > plain.x - 8.0 && open == beside,
        "{plain} {tinted}"
    );
    let [off, on] = above
        .each_ref()
        .map(|it| seen(it, cameras[1], [5.0, 10.0, 11.0]));
    assert_eq!(off, on);
}

#[test]
fn a_glowing_block_lights_the_faces_that_are_turned_to_it_and_none_that_its_light_has_not_reached()
{
    let lit = |quads: Vec<parlor_scene::Quad>, light| {
        Vec::from_iter(quads.iter().map(|quad| quad.lit(light, 0xff)))
    };
    let halves = [
        lit(cuboid([0; 3], [8, 1, 16], STONE), 0x9990_9990_9990_9990),
        lit(cuboid([8, 0, 0], [16, 1, 16], STONE), 0),
    ];
    let (mut studio, camera) = (yard(&halves), overhead(Vec3::splat(8.0)));
    studio.outdoors().glows.push(Light {
        place: Place::at(Vec3::new(8.0, 2.5, 8.0)),
        colour: Colour::WHITE * 1.6,
        range: 7.0,
    });
    let [off, on] = studio.off_and_on(camera, |effects, on| effects.block_lights = on);
    let [near, far, walled] = [7.3, 2.0, 8.7]
        .map(|x| seen(&on, camera, [x, 1.0, 8.0]).y - seen(&off, camera, [x, 1.0, 8.0]).y);
    assert!(
        near > 25.0 && far < 3.0 && walled == 0.0,
        "{near} {far} {walled}"
    );
}
