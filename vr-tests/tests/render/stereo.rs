//! Views of any number, shape and size.

use crate::studio::{EYE, SIDE, Studio, camera, difference, view_of};
use glam::Vec3;
use parlor_render::Viewport;
use parlor_scene::{Camera, Colour, Frustum, Material, Quality, Tier};

const RED: Colour = Colour(Vec3::X);

fn is_red([red, green, blue]: &[u8; 3]) -> bool {
    *red > 150 && *green < 60 && *blue < 60
}

#[test]
fn one_two_four_and_two_views_in_turn_each_fill_their_viewport() {
    let mut studio = Studio::new();
    studio.add_ball(EYE - Vec3::Z * 3.0, 1.0, Material::solid(RED, 0.5));
    studio.scene.quality = Quality::of(Tier::Desktop);
    let alone = studio.shoot(&[camera(EYE, 0.0)]).pixels;
    assert!(!alone.contains(&[0; 3]));
    for count in [2, 4, 2] {
        let picture = studio.shoot(&vec![camera(EYE, 0.0); count]);
        assert!(
            (0..count).all(|index| view_of(&picture, index) == alone),
            "of {count}"
        );
    }
}

#[test]
fn a_bright_bolt_at_the_left_eyes_inner_edge_leaves_the_right_eye_unchanged() {
    let mut studio = Studio::new();
    studio.scene.quality = Quality::of(Tier::Desktop);
    let eyes = [camera(EYE, 0.0), camera(EYE, 0.6)];
    let before = studio.shoot(&eyes);
    let edge = EYE + Vec3::new(2.0, 0.0, -2.0);
    studio.add_ball(edge, 0.1, Material::glowing(RED, 16.0));
    studio.add_ball(edge, 0.3, Material::light(RED * 8.0, 2.0));
    studio.scene.now += 5.0;
    let after = studio.shoot(&eyes);
    let last_column = (SIDE / 2 * SIDE + SIDE - 1) as usize;
    assert!(view_of(&after, 0)[last_column][0] > 240);
    assert!(view_of(&before, 1) == view_of(&after, 1));
}

#[test]
fn a_thing_far_to_the_side_is_drawn_for_the_one_eye_that_sees_it_whichever_comes_first() {
    let mut studio = Studio::new();
    let side = 78f32.to_radians();
    studio.add_ball(
        EYE - Vec3::new(side.sin(), 0.0, side.cos()) * 2.0,
        0.1,
        Material::glowing(RED, 1.0),
    );
    let frustum = Frustum {
        left: -2.769,
        right: 1.346,
        down: -1.27,
        up: 1.27,
    };
    let wide = Camera {
        projection: frustum.projection(),
        ..camera(EYE, 10f32.to_radians())
    };
    let other = camera(EYE, -10f32.to_radians());
    let alone = studio.shoot(&[wide]).pixels;
    assert!(alone.iter().any(is_red));
    let both = studio.shoot(&[other, wide]);
    assert_eq!(difference(&view_of(&both, 1), &alone), 0.0);
    assert!(!view_of(&both, 0).iter().any(is_red));
    studio.scene.quality.effects.culling = false;
    assert!(studio.shoot(&[other, wide]) == both);
}

#[test]
fn a_target_of_a_large_headset_is_drawn_and_an_empty_view_is_skipped() {
    let mut studio = Studio::new();
    let eye = |x, width, height| {
        (
            camera(EYE, 0.0),
            Viewport {
                x,
                y: 0,
                width,
                height,
            },
        )
    };
    let picture = studio.shoot_into([4128, 2240], &[eye(0, 0, 0), eye(2064, 2064, 2240)]);
    for row in picture.pixels.chunks(4128).step_by(97) {
        assert!(row[..2064].iter().all(|pixel| *pixel == [0; 3]) && !row[2064..].contains(&[0; 3]));
    }
    studio.shoot_into([1, 1], &[eye(0, 0, 0)]);
    assert_eq!(studio.drawn.draws, 0);
}

#[test]
fn a_device_that_stops_at_2048_gets_a_target_of_the_same_shape() {
    let mut studio = Studio::with_limits(|limits| wgpu::Limits {
        max_texture_dimension_2d: 2048,
        ..limits
    });
    let [width, height] = studio.gpu.fit([4128, 224]);
    assert_eq!([width, height], [2048, 111]);
    let whole = Viewport {
        x: 0,
        y: 0,
        width,
        height,
    };
    assert!(
        !studio
            .shoot_into([width, height], &[(camera(EYE, 0.0), whole)])
            .pixels
            .contains(&[0; 3])
    );
}

#[test]
fn a_thousand_balls_take_as_many_draws_as_one_and_the_eyes_share_the_shadow_map() {
    let mut studio = Studio::new();
    let mut draws = |balls: u16, eyes: usize| {
        studio.scene.instances.clear();
        for index in 0..balls {
            let at = Vec3::new(f32::from(index % 30), 0.0, -f32::from(index / 30) - 2.0);
            studio.add_ball(
                at,
                0.2,
                Material::solid(RED * (f32::from(index) / 999.0), 0.5),
            );
        }
        studio.shoot(&vec![camera(EYE, 0.0); eyes]);
        studio.drawn.draws
    };
    // The first frame also bakes the sky.
    draws(1, 1);
    // A shadow draw, and for each eye the G-buffer, the lighting and the tone map.
    assert_eq!([draws(1, 1), draws(1000, 1), draws(1000, 2)], [4, 4, 7]);
}

#[test]
fn the_vignette_is_centred_on_straight_ahead_in_a_lopsided_view() {
    let mut studio = Studio::new();
    let frustum = Frustum {
        left: -2.0,
        right: 0.4,
        down: -1.0,
        up: 1.0,
    };
    let eye = [Camera {
        projection: frustum.projection(),
        ..camera(EYE, 0.0)
    }];
    let clear = studio.shoot(&eye).pixels;
    studio.scene.vignette = 1.0;
    let narrowed = studio.shoot(&eye).pixels;
    let [middle, ahead] = [SIDE / 2, SIDE * 5 / 6].map(|x| (SIDE / 2 * SIDE + x) as usize);
    assert_eq!(narrowed[ahead], clear[ahead]);
    assert!(narrowed[middle - 4] == [0; 3] && clear[middle - 4] != [0; 3]);
}

#[test]
fn left_to_itself_the_renderer_tries_multiview_and_drops_it_if_it_is_no_faster() {
    // Its clock stands still here.
    let mut studio = Studio::new();
    studio.add_floor();
    studio.scene.quality.multiview = None;
    studio.scene.quality.effects.shadows = parlor_scene::Shadows::Off;
    let frames = Vec::from_iter((0..110).map(|_| {
        studio.shoot(&[camera(EYE, 0.0); 2]);
        (studio.drawn.multiview, studio.drawn.memory)
    }));
    assert_eq!(frames.iter().filter(|(shared, _)| *shared).count(), 7);
    assert_eq!(frames[109], frames[1]);
}
