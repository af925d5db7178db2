//! Avatars as the renderer draws them.

use crate::studio::{EYE, Studio, camera, difference, pixel_at};
use glam::{Quat, Vec2, Vec3};
use parlor_avatar::{Costume, Crowd, Emote, Manner, NAMES, trial};
use parlor_models::Avatar;
use parlor_models::mannequin::{Dialect, mannequin};
use parlor_play::{Rehearsal, Viewer, Viewpoint};
use parlor_protocol::Setup;
use parlor_render::Viewport;
use parlor_scene::{Camera, Colour, Frustum, Mirror, Person};
use parlor_space::{Place, Pose};
use std::sync::Arc;

fn upload(file: &[u8], studio: &mut Studio) -> Option<Arc<Costume>> {
    Some(Arc::new(Costume::new(
        Avatar::read(file).unwrap().figure,
        true,
        &mut studio.scene,
    )))
}

#[test]
fn a_player_sees_their_own_body_and_their_head_only_in_a_mirror() {
    let mut studio = Studio::new();
    let manner = Manner {
        upload: upload(&mannequin(Dialect::Vrm1, 12), &mut studio),
        ..Manner::default()
    };
    let (eye, scene, left) = (
        camera(EYE, 0.0),
        &mut studio.scene,
        Vec3::new(-0.4, 1.5, -0.45),
    );
    (scene.environment.sun_direction, scene.environment.ground) =
        (Vec3::new(0.0, 0.6, -0.8), Colour::WHITE * 0.3);
    let hands = [Some(Pose::new(left, Quat::IDENTITY)), None];
    scene.people.push(Person {
        from_within: true,
        hands,
        ..Person::default()
    });
    Crowd::default().draw((eye.place, Vec3::NEG_Z), |_| manner.clone(), scene);
    let strong = |pixels: &[[u8; 3]], at: Vec3| {
        let pixel = pixel_at(pixels, eye, at);
        (0..3).find(|own| (0..3).all(|other| other == *own || pixel[*own] / 2 > pixel[other]))
    };
    let face = Vec3::new(0.0, 1.55, -1.8);
    let pixels = studio.shoot(&[eye]).pixels;
    assert_eq!(
        [strong(&pixels, left), strong(&pixels, face)],
        [Some(1), None]
    );
    let (place, rotation) = (Place::at(EYE - Vec3::Z), Quat::IDENTITY);
    (studio.scene.mirrors).push(Mirror {
        place,
        rotation,
        half_size: Vec2::ONE,
        colour: Colour::BLACK,
    });
    let pixels = studio.shoot(&[eye]).pixels;
    assert_eq!(
        [strong(&pixels, left.with_z(-1.55)), strong(&pixels, face)],
        [Some(1), Some(0)]
    );
}

#[test]
fn a_lobby_of_32_with_four_heavy_uploads_holds_a_headsets_budgets_also_before_the_mirror() {
    let mut lobby =
        Rehearsal::new(&parlor_catalogue::catalogue(), "lobby", Setup::default()).unwrap();
    for _ in 0..32 {
        lobby.join("", false);
    }
    lobby.run(10);
    let (mut studio, mut crowd, file) = (
        Studio::new(),
        Crowd::default(),
        mannequin(Dialect::Vrm0, 40),
    );
    let uploads = [(); 4].map(|()| upload(&file, &mut studio));
    for (at, yaw, windows) in [
        (Vec3::new(0.0, 1.6, -8.0), 3.1, 0),
        (Vec3::new(6.0, 1.6, 3.0), 1.1, 1),
        (Vec3::new(-9.5, 1.6, -7.0), 2.2, 1),
    ] {
        let (viewpoint, aspect, eye) = (Viewpoint::Headset, 1.0, camera(at, yaw));
        studio.scene.begin_frame();
        lobby
            .seat(0)
            .draw(Viewer { viewpoint, aspect }, &mut studio.scene);
        let manner = |seat: u16| Manner {
            upload: uploads.get(usize::from(seat)).cloned().flatten(),
            ..Manner::default()
        };
        crowd.draw(
            (eye.place, eye.rotation * Vec3::NEG_Z),
            manner,
            &mut studio.scene,
        );
        studio.shoot(&[eye; 2]);
        let drawn = &studio.drawn;
        println!("{} draws, {} triangles", drawn.draws, drawn.triangles);
        assert_eq!(
            (studio.scene.people.len(), drawn.windows.min(1)),
            (32, windows)
        );
        assert!(
            drawn.draws <= 60 && drawn.triangles <= 2 * 300_000,
            "{drawn:?}"
        );
    }
}

#[test]
fn the_whole_cast_takes_the_draws_of_one_and_each_mouth_opens() {
    let mut studio = Studio::new();
    studio.scene.environment.sun_direction = Vec3::new(0.4, 0.6, -0.7).normalize();
    (
        studio.scene.environment.sun,
        studio.scene.environment.ground,
    ) = (Colour::WHITE, Colour::WHITE * 0.3);
    let mut show = |seats: std::ops::Range<u16>, mouth: f32, eye: Camera, size: [u32; 2]| {
        let mut crowd = Crowd::default();
        for frame in 0..30 {
            studio.scene.begin_frame();
            studio.scene.now = 1.0 + f64::from(frame) / 30.0;
            studio.scene.people.extend(seats.clone().map(|seat| Person {
                seat,
                floor: Place::at(Vec3::X * (3.5 - f32::from(seat)) * 0.9),
                rotation: Quat::IDENTITY,
                ..if seat < 2 {
                    trial::person(seat, 0.0)
                } else {
                    Person::default()
                }
            }));
            let emote = |seat: u16| {
                Emote::ALL
                    .get(usize::from(seat).wrapping_sub(3))
                    .map(|it| (*it, 1.1))
            };
            crowd.draw(
                (eye.place, Vec3::Z),
                |seat| Manner {
                    mouth,
                    emote: emote(seat),
                    ..Manner::default()
                },
                &mut studio.scene,
            );
        }
        studio.add_floor();
        let viewport = Viewport {
            x: 0,
            y: 0,
            width: size[0],
            height: size[1],
        };
        // The first frame bakes the sky.
        studio.shoot(&[eye]);
        (
            studio.shoot_into(size, &[(eye, viewport)]),
            studio.drawn.draws,
        )
    };
    let frustum = Frustum {
        left: -0.64,
        right: 0.64,
        down: -0.24,
        up: 0.14,
    };
    let wide = Camera {
        projection: frustum.projection(),
        ..camera(Vec3::new(0.0, 1.3, -6.0), std::f32::consts::PI)
    };
    let (picture, draws) = show(0..NAMES.len() as u16, 0.0, wide, [1600, 475]);
    crate::studio::keep(&picture, "avatars");
    for seat in 0..NAMES.len() as u16 {
        let close = camera(
            Vec3::new((3.5 - f32::from(seat)) * 0.9, 1.55, -0.4),
            std::f32::consts::PI,
        );
        let [(shut, alone), (open, _)] =
            [0.0, 1.0].map(|mouth| show(seat..seat + 1, mouth, close, [96; 2]));
        assert!(
            alone == draws && difference(&shut.pixels, &open.pixels) > 0.002,
            "{seat}"
        );
    }
}
