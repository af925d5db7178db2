//! Blocks' faces, made by hand: their covers, their light, their shadows, and windows.

use crate::studio::{Studio, camera, difference, overhead, pixel_at};
use glam::{Quat, Vec2, Vec3};
use parlor_scene::{Air, Blocks, Colour, Cover, Facing, Listed, Material, Patch, Quad};
use parlor_scene::{MAX_TILES, Shadows, Smoothing, Tile, TileTexel, Window};
use parlor_space::{Passage, Place};
use std::sync::Arc;

const GREY: u16 = 0;
/// Red, but for its left half, which is a hole.
const HALF_RED: u16 = 1;
const SHEER_BLUE: u16 = 2;
const GLOWING: u16 = 3;
const ABOVE: Vec3 = Vec3::new(8.0, 10.0, 8.0);

fn tile(colour: impl Fn(usize) -> [u8; 4], emission: u8) -> Tile {
    std::array::from_fn(|index| TileTexel {
        colour: colour(index % 16),
        emission,
        roughness: 255,
        ..TileTexel::default()
    })
}

/// The top of a square of blocks.
fn top([x, y, z]: [u8; 3], side: u32, cover: Cover, tile: u16) -> Quad {
    Quad::new(
        [x * 16, y * 16 + 15, z * 16],
        [side * 16; 2],
        Facing::Up,
        cover,
        tile,
    )
}

fn floor() -> Quad {
    top([0; 3], 16, Cover::Opaque, GREY)
}

fn patch(corner: Vec3, quads: Vec<Quad>) -> Listed {
    Listed {
        patch: Arc::new(Patch::new(Place::at(corner), 0, quads)),
        is_shown: true,
    }
}

fn studio_with(quads: Vec<Quad>) -> Studio {
    let mut studio = furnish(Studio::new());
    studio.scene.blocks.as_mut().unwrap().patches = Arc::new([patch(Vec3::ZERO, quads)]);
    studio
}

/// Gives it the four tiles, and no blocks yet.
fn furnish(mut studio: Studio) -> Studio {
    studio.scene.quality.effects.smoothing = Smoothing::Off;
    studio.scene.environment.shadow_centre = Place::at(Vec3::splat(8.0));
    studio.scene.blocks = Some(Blocks {
        tiles: Arc::new([
            tile(|_| [180, 180, 180, 255], 0),
            tile(|x| [220, 20, 20, if x < 8 { 0 } else { 255 }], 0),
            tile(|_| [20, 20, 250, 128], 0),
            tile(|_| [20, 200, 20, 255], 64),
        ]),
        patches: Arc::new([]),
        room: 0,
        air: Air {
            reach: 500.0,
            ..Air::default()
        },
    });
    studio
}

fn seen_from_above<const N: usize>(studio: &mut Studio, points: [[f32; 3]; N]) -> [[u8; 3]; N] {
    let pixels = studio.shoot(&[overhead(ABOVE)]).pixels;
    points.map(|point| pixel_at(&pixels, overhead(ABOVE), point.into()))
}

#[test]
fn a_hole_shows_what_is_behind_it_and_glass_and_water_tint_that() {
    let mut studio = studio_with(vec![
        floor(),
        top([7, 7, 7], 1, Cover::CutOut, HALF_RED),
        top([10, 2, 10], 2, Cover::Translucent, SHEER_BLUE),
        top([10, 2, 4], 2, Cover::Liquid, SHEER_BLUE),
    ]);
    studio.scene.quality.effects.shadows = Shadows::Off;
    let points = [
        [3.0, 1.0, 13.0],
        [7.25, 8.0, 7.5],
        [7.75, 8.0, 7.5],
        [11.0, 3.0, 11.0],
        [11.0, 3.0, 5.0],
    ];
    let [bare, hole, red, glass, water] = seen_from_above(&mut studio, points);
    assert!(
        hole[1].abs_diff(bare[1]) < 6 && red[0] / 3 > red[1],
        "{hole:?} {red:?}"
    );
    for tinted in [glass, water] {
        assert!(
            tinted[0] > 50 && tinted[0] < bare[0] - 15 && tinted[2] > tinted[0] + 20,
            "{tinted:?}"
        );
    }
}

#[test]
fn a_face_shows_the_sky_light_lamplight_and_corner_shade_that_it_carries() {
    let lit = |x, light: u64, openness| {
        top([x, 0, 7], 2, Cover::Opaque, GREY).lit(light * 0x0001_0001_0001_0001, openness)
    };
    let glowing = top([13, 0, 7], 2, Cover::Opaque, GLOWING).lit(0, u8::MAX);
    let mut studio = studio_with(vec![
        lit(1, 15, 255),
        lit(4, 15, 0),
        lit(7, 0, 255),
        lit(10, 0x00f0, 255),
        glowing,
    ]);
    let points = [2.0, 5.0, 8.0, 11.0, 14.0].map(|x| [x, 1.0, 8.0]);
    let [open, nook, cave, lamplit, glow] = seen_from_above(&mut studio, points);
    assert!(
        open[1] > nook[1] + 30 && nook[1] > 60 && cave[1] < 35,
        "{open:?} {nook:?} {cave:?}"
    );
    assert!(
        lamplit[0] > 150 && lamplit[0] / 2 > lamplit[2],
        "{lamplit:?}"
    );
    assert!(glow[1] > 170 && glow[0] < 60, "{glow:?}");
}

#[test]
fn blocks_and_meshes_shade_each_other_and_the_sun_shines_through_a_hole() {
    let mut studio = studio_with(vec![
        floor(),
        top([2, 11, 2], 3, Cover::Opaque, GREY),
        top([7, 11, 7], 1, Cover::CutOut, HALF_RED),
    ]);
    let grey = || Material::solid(Colour::WHITE * 0.45, 1.0);
    studio.add_box(Vec3::new(12.0, 12.0, 12.0), Vec3::ONE, grey());
    studio.add_box(Vec3::new(4.2, 1.0, 4.2), Vec3::new(0.5, 0.1, 0.5), grey());
    let points = [
        [12.0, 4.0],
        [7.22, 7.5],
        [7.78, 7.5],
        [2.8, 2.8],
        [4.2, 4.2],
        [12.0, 12.0],
    ];
    let [open, hole, shaded @ ..] = seen_from_above(&mut studio, points.map(|[x, z]| [x, 1.0, z]));
    assert!(hole[0].abs_diff(open[0]) < 8, "{hole:?} {open:?}");
    assert!(
        shaded.iter().all(|pixel| pixel[0] < open[0] - 30),
        "{shaded:?} {open:?}"
    );
}

#[test]
fn blocks_through_a_window_look_as_they_do_from_its_far_end_and_nothing_behind_that_shows() {
    let wall = |z: u8, cover, tile| {
        Quad::new([0, 16, z * 16 + 15], [256, 128], Facing::South, cover, tile)
    };
    let mut studio = studio_with(vec![
        floor(),
        wall(0, Cover::Opaque, GLOWING),
        wall(4, Cover::Translucent, SHEER_BLUE),
        wall(6, Cover::CutOut, HALF_RED),
    ]);
    studio.scene.quality.effects.shadows = Shadows::Off;
    let (exit, entry) = (Vec3::new(8.0, 3.0, 12.0), Vec3::new(108.0, 3.0, 12.0));
    let direct = studio.shoot(&[camera(exit + Vec3::Z, 0.0)]).pixels;
    let behind = patch(
        Vec3::Z * -0.5,
        vec![
            wall(12, Cover::Opaque, GREY),
            wall(12, Cover::Translucent, SHEER_BLUE),
        ],
    );
    let blocks = studio.scene.blocks.as_mut().unwrap();
    blocks.patches = Arc::new([blocks.patches[0].clone(), behind]);
    studio.scene.windows.push(Window {
        passage: Passage {
            from: Place::at(entry),
            to: Place::at(exit),
            turn: Quat::IDENTITY,
        },
        rotation: Quat::IDENTITY,
        half_size: Vec2::splat(1.5),
        colour: Colour::BLACK,
    });
    let through = studio.shoot(&[camera(entry + Vec3::Z, 0.0)]).pixels;
    assert!(difference(&direct, &through) < 0.01);
}

#[test]
fn pages_are_used_again_grow_when_they_must_and_go_with_the_blocks() {
    let mut plain = Studio::new();
    let nothing = plain.shoot(&[overhead(ABOVE)]);
    let squares = |count: u32, tile| {
        let square = |index: u32| {
            top(
                [index % 16, 0, index / 16 % 16].map(|at| at as u8),
                1,
                Cover::Opaque,
                tile,
            )
        };
        Vec::from_iter((0..count).map(square))
    };
    let mut studio = studio_with(Vec::new());
    let mut show = |count, tile| {
        studio.scene.blocks.as_mut().unwrap().patches =
            Arc::new([patch(Vec3::ZERO, squares(count, tile))]);
        let [pixel] = seen_from_above(&mut studio, [[14.5, 1.0, 14.5]]);
        assert_eq!(pixel[1] / 2 > pixel[0], tile == GLOWING);
        studio.drawn.memory
    };
    show(256, GREY);
    let small = show(1500, GLOWING);
    assert!(
        [GREY, GLOWING, GREY]
            .iter()
            .all(|tile| show(1500, *tile) == small)
    );
    assert!(show(9000, GLOWING) > small);
    (studio.scene.blocks, studio.scene.quality) = (None, plain.scene.quality);
    assert!(studio.shoot(&[overhead(ABOVE)]) == nothing);
    assert_eq!(studio.drawn, plain.drawn);
}

#[test]
fn the_last_quad_that_a_gpu_has_room_for_is_drawn_and_further_patches_are_left_out() {
    if !crate::slow::is_full_run() {
        return;
    }
    for (side, most) in [(2048, 4 << 20), (16_384, 16 << 20)] {
        let mut studio = furnish(Studio::with_limits(|limits| wgpu::Limits {
            max_texture_dimension_2d: limits.max_texture_dimension_2d.min(side),
            ..limits
        }));
        // Hidden patches take room as shown ones do. A page holds 32 quads of one patch.
        let hidden = |quads| Listed {
            is_shown: false,
            ..patch(Vec3::ZERO, vec![floor(); quads])
        };
        let mut nearer = vec![hidden(most - 32)];
        for (more, shows) in [(0, true), (32, false), (most, false)] {
            nearer.extend((more > 0).then(|| hidden(more)));
            let last = patch(
                Vec3::ZERO,
                vec![top([0; 3], 16, Cover::Opaque, GLOWING); 32],
            );
            let patches = nearer.iter().cloned().chain([last]).collect();
            studio.scene.blocks.as_mut().unwrap().patches = patches;
            let [[red, green, _]] = seen_from_above(&mut studio, [[8.0, 1.0, 8.0]]);
            assert_eq!(green / 2 > red, shows, "{more} over {most}");
        }
    }
}

#[test]
fn the_last_tile_that_a_gpu_has_a_layer_for_shows_however_many_follow_it() {
    let mut studio = furnish(Studio::with_limits(|limits| wgpu::Limits {
        max_texture_array_layers: 256,
        ..limits
    }));
    for count in [256, 257, MAX_TILES] {
        let blocks = studio.scene.blocks.as_mut().unwrap();
        let colour = |nth| {
            if nth == 255 {
                [20, 200, 20, 255]
            } else {
                [180; 4]
            }
        };
        blocks.tiles = (0..count).map(|nth| tile(|_| colour(nth), 0)).collect();
        let quads = vec![
            top([0; 3], 8, Cover::Opaque, 255),
            top([8, 0, 8], 8, Cover::Opaque, count as u16 - 1),
        ];
        blocks.patches = Arc::new([patch(Vec3::ZERO, quads)]);
        let [[red, green, _]] = seen_from_above(&mut studio, [[4.0, 1.0, 4.0]]);
        assert!(green / 2 > red, "{count} tiles");
    }
}
