//! The open sky: scattered light, how it is baked, the night, and clouds with their shadows.

use crate::studio::{Studio, difference, overhead, view_of};
use crate::yard::{floor, looking, mean, seen, yard};
use glam::Vec3;
use parlor_scene::{Clouds, Colour, Environment, Night, Quality, Skies, Tier};

const EYE: [f32; 3] = [8.0, 3.0, 8.0];

fn towards(way: [f32; 3]) -> [f32; 3] {
    (Vec3::from(EYE) + Vec3::from(way)).into()
}

fn bakes(studio: &Studio) -> usize {
    let passes = studio.drawn.passes.iter();
    passes
        .filter(|pass| ["bake_radiance", "bake_light"].contains(&pass.name))
        .count()
}

#[test]
fn the_air_is_blue_at_noon_and_red_towards_a_setting_sun() {
    let mut studio = yard(&[]);
    studio.scene.environment.zenith = studio.scene.environment.horizon;
    let (camera, points) = (
        looking(EYE, towards([1.0, 0.4, 0.0])),
        [[1.0, 1.2, 0.3], [1.0, 0.03, 0.2]].map(towards),
    );
    for atmosphere in [0.0, 1.0] {
        studio.scene.environment.atmosphere = atmosphere;
        let [noon, dusk] = [(3.0, 0), (0.01, 1)].map(|(height, point)| {
            studio.sun_from([1.0, height, -0.3]);
            seen(&studio.shoot(&[camera]).pixels, camera, points[point])
        });
        assert_eq!(
            [noon.z > noon.x + 30.0, dusk.x > dusk.z + 30.0],
            [atmosphere > 0.0; 2],
            "{noon} {dusk}"
        );
    }
}

#[test]
fn a_sun_that_creeps_has_a_part_of_its_sky_baked_in_each_frame_and_ends_as_if_baked_whole() {
    let (mut studio, camera) = (yard(&[floor()]), [looking(EYE, towards([1.0, 0.0, 0.0]))]);
    (
        studio.scene.quality.profile,
        studio.scene.environment.atmosphere,
    ) = (true, 1.0);
    studio.sun_from([1.0, 0.02, 0.0]);
    let before = studio.shoot(&camera);
    assert_eq!(bakes(&studio), 2);
    studio.sun_from([1.0, 0.06, 0.0]);
    let frames = [(); 7].map(|()| (studio.shoot(&camera), bakes(&studio)));
    assert_eq!(
        frames.each_ref().map(|frame| frame.1),
        [1, 1, 1, 1, 1, 1, 0]
    );
    studio.renderer = parlor_render::Renderer::new(&studio.gpu, || 0.0);
    assert!(
        frames[6].0 == studio.shoot(&camera)
            && difference(&before.pixels, &frames[6].0.pixels) > 0.2
    );
}

fn night(aurora: f32) -> Studio {
    let mut studio = yard(&[]);
    studio.scene.environment = Environment {
        sun_direction: Vec3::NEG_Y,
        ..Environment::default()
    };
    studio.outdoors().night = Night {
        stars: 1.0,
        aurora,
        ..Night::default()
    };
    studio
}

#[test]
fn the_milky_way_is_a_band_across_the_stars() {
    let mut studio = night(0.0);
    let [heart, pole] = [[0.35, 0.69, -0.63], [0.62, 0.34, 0.71]].map(|way| {
        let [off, on] = studio.off_and_on(looking(EYE, towards(way)), |effects, on| {
            effects.night_sky = on
        });
        assert!(
            off.iter().any(|pixel| pixel[1] > 100),
            "there are stars either way"
        );
        mean(&on).y - mean(&off).y
    });
    assert!(heart > 10.0 && pole < 1.0, "{heart} {pole}");
}

#[test]
fn an_aurora_is_green_and_stands_in_the_north() {
    let mut studio = night(1.0);
    let [north, south] = [-1.0, 1.0].map(|z| {
        let pictures = studio.off_and_on(looking(EYE, towards([0.0, 0.5, z])), |effects, on| {
            effects.night_sky = on
        });
        pictures.map(|pixels| {
            pixels
                .iter()
                .filter(|it| it[1] > it[0].max(it[2]).saturating_add(25))
                .count()
        })
    });
    assert!(
        north[0] == 0 && north[1] > 400 && south == [0; 2],
        "{north:?} {south:?}"
    );
}

#[test]
fn clouds_of_each_quality_hide_more_of_the_blue_as_their_cover_grows() {
    let (mut studio, camera) = (yard(&[]), looking(EYE, towards([0.0, 2.0, -1.0])));
    studio.scene.environment.horizon = studio.scene.environment.zenith;
    studio.scene.environment.sun = Colour::WHITE;
    studio.sun_from([0.0, 0.6, 1.0]);
    let forms = [Clouds::Off, Clouds::Flat, Clouds::Coarse, Clouds::Fine];
    for clouds in forms {
        let [few, many] = [0.1, 0.6].map(|cover| {
            studio.weather().clouds = cover;
            let pixels = studio.shoot_with(camera, |effects| effects.clouds = clouds);
            pixels.iter().filter(|it| it[0] > 115).count() as f32 / pixels.len() as f32
        });
        assert_eq!(
            many > few + 0.25,
            clouds != Clouds::Off,
            "{clouds:?}: {few} {many}"
        );
    }
    let [_, flat, coarse, fine] =
        forms.map(|form| studio.shoot_with(camera, |effects| effects.clouds = form));
    assert!(difference(&flat, &coarse) > 0.01 && coarse != fine);
}

#[test]
fn the_ground_is_shaded_while_a_cloud_is_before_the_sun() {
    let (mut studio, cameras) = (
        yard(&[floor()]),
        [
            overhead(EYE.into()),
            looking(EYE, towards([0.0, 1.0, -1e-3])),
        ],
    );
    studio.weather().clouds = 0.45;
    for clouds in [Clouds::Off, Clouds::Flat] {
        studio.scene.quality.effects.clouds = clouds;
        let mut moments = Vec::from_iter((0..24).map(|step| {
            studio.outdoors().seconds = f64::from(step) * 50.0;
            let picture = studio.shoot(&cameras);
            (
                mean(&view_of(&picture, 0)).y,
                seen(&view_of(&picture, 1), cameras[1], towards([0.0, 1.0, 0.0])).y,
            )
        }));
        moments.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (darkest, brightest) = (moments[0], moments[23]);
        assert_eq!(
            [
                darkest.0 < brightest.0 - 25.0,
                darkest.1 < brightest.1 - 25.0
            ],
            [clouds != Clouds::Off; 2],
            "{moments:?}"
        );
    }
}

#[test]
fn both_eyes_see_one_sky_and_nothing_depends_on_which_view_is_which() {
    [Tier::Headset, Tier::Desktop]
        .into_iter()
        .for_each(assert_eyes_agree);
}

fn assert_eyes_agree(tier: Tier) {
    let mut studio = yard(&[floor(), crate::yard::pool(2)]);
    studio.scene.quality = Quality::of(tier);
    *studio.weather() = Skies::Cloudy.weather();
    studio.outdoors().night = Night {
        stars: 0.5,
        aurora: 1.0,
        ..Night::default()
    };
    let eyes = |rise: f32| [7.968, 8.032].map(|x| looking([x, 3.0, 8.0], [x, 3.0 + rise, 7.0]));
    let sky = studio.shoot(&eyes(2.0));
    assert!(difference(&view_of(&sky, 0), &view_of(&sky, 1)) < 0.002);

    *studio.weather() = Skies::Rain.weather();
    let [left, right] = eyes(-0.3);
    let [usual, crossed] = [[left, right], [right, left]].map(|eyes| studio.shoot(&eyes));
    assert!(difference(&view_of(&usual, 0), &view_of(&crossed, 1)) < 0.002);
    assert!(difference(&view_of(&usual, 0), &view_of(&usual, 1)) > 0.01);
}
