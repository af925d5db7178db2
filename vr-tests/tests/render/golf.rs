//! Every hole of golf's island, as a headset draws it from the tee.

use crate::studio::{Studio, camera};
use glam::{Quat, Vec3};
use parlor_play::{Rehearsal, Viewer, Viewpoint};
use parlor_protocol::Setup;
use parlor_render::{Picture, Viewport};
use parlor_scene::{Camera, Frustum, Skies};

/// A picture of one hole, and how many stand in a row of the manual's sheet.
const SIZE: [u32; 2] = [480, 300];
const COLUMNS: usize = 3;

fn keep(pictures: &[Picture]) {
    let ([width, height], mut pixels) = (SIZE.map(|side| side as usize), Vec::<[u8; 3]>::new());
    for row in pictures.chunks(COLUMNS) {
        for line in 0..height {
            pixels.extend((row.iter()).flat_map(|one| &one.pixels[line * width..][..width]));
        }
    }
    let [width, height] = [width * COLUMNS, pixels.len() / width / COLUMNS].map(|side| side as u32);
    crate::studio::keep(
        &Picture {
            width,
            height,
            pixels,
        },
        "golf-holes",
    );
}

#[test]
fn every_hole_holds_a_headsets_budgets_and_its_portals_are_seen_through() {
    let catalogue = parlor_catalogue::catalogue();
    let mut round = Rehearsal::new(&catalogue, "golf", Setup::default()).unwrap();
    let (player, mut studio) = (round.join("", true), Studio::new());
    let (viewpoint, aspect) = (Viewpoint::Headset, 1.0);
    let folder = std::env::var_os("PARLOR_PICTURES");
    let (mut pictures, mut with_portals) = (Vec::new(), 0);
    for hole in 1..=18 {
        let mut is_teed_up = || {
            round.run(10);
            studio.scene.begin_frame();
            (round.seat(player)).draw(Viewer { viewpoint, aspect }, &mut studio.scene);
            let status = &studio.scene.hud.status;
            status.starts_with(&format!("Hole {hole},")) && status.ends_with("Stroke 1")
        };
        // By the second look the bot has stepped up to its ball.
        let arrived = (0..500).any(|_| is_teed_up()) && is_teed_up();
        assert!(arrived, "the bot did not reach hole {hole}");
        let rig = round.seat(player).rig().unwrap();
        let looking = |from: Vec3, pitch: f32| Camera {
            place: rig.locate(from),
            rotation: rig.rotation() * Quat::from_rotation_x(pitch),
            ..camera(Vec3::ZERO, 0.0)
        };
        *studio.weather() = Skies::ALL[hole % Skies::ALL.len()].weather();
        studio.shoot(&[-0.03, 0.03].map(|x| looking(Vec3::new(x, 1.5, 0.0), -0.3)));
        assert!(!studio.outdoors().lawns.is_empty() && studio.outdoors().sea.is_some());
        let drawn = &studio.drawn;
        let most = if drawn.windows > 0 { 100 } else { 60 };
        assert!(
            drawn.draws <= most && drawn.triangles <= 2 * 300_000,
            "hole {hole}: {drawn:?}"
        );
        with_portals += u32::from(drawn.windows > 0);

        if folder.is_some() {
            *studio.weather() = Skies::Clear.weather();
            let ([width, height], [x, y]) = (SIZE, [0, 0]);
            let (left, right, down, up) = (-0.8, 0.8, -0.5, 0.5);
            let frustum = Frustum {
                left,
                right,
                down,
                up,
            };
            let camera = Camera {
                projection: frustum.projection(),
                ..looking(Vec3::new(0.0, 2.0, 1.7), -0.33)
            };
            let viewport = Viewport {
                x,
                y,
                width,
                height,
            };
            pictures.push(studio.shoot_into(SIZE, &[(camera, viewport)]));
        }
    }
    assert_eq!(with_portals, 3);
    keep(&pictures);
}
