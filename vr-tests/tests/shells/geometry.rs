//! The test card lands where each eye's geometry puts it, in its true colours, on every target.

use crate::harness::{Client, Monado, Native, Page, Picture, Screen, Server, isolated};
use glam::{Quat, Vec2, Vec3};
use serde_json::json;

/// The card as `docs/playing.md` describes it: red, green and blue markers, and the grey patch.
const MARKERS: [Vec3; 3] = [
    Vec3::new(-0.15, 1.65, -0.6),
    Vec3::new(0.4, 2.2, -2.0),
    Vec3::new(-1.956, 1.6, -0.416),
];
const GREY: Vec3 = Vec3::new(0.0, 1.0, -2.0);
const HEAD: Vec3 = Vec3::new(0.0, 1.6, 0.0);

/// A name, metres from the middle to each eye, degrees that each is canted outwards, and each
/// one's left, right, lower and upper tangents.
type Headset = (&'static str, f32, f32, [[f32; 4]; 2]);

const fn mirrored([left, right, down, up]: [f32; 4]) -> [[f32; 4]; 2] {
    [[left, right, down, up], [-right, -left, down, up]]
}

/// As measured for the HMD Geometry Database, risa2000/hmdgdb.
const HEADSETS: [Headset; 8] = [
    (
        "Quest 2",
        0.03175,
        0.0,
        mirrored([-1.279942, 1.0, -1.191754, 1.110613]),
    ),
    (
        "Quest 3",
        0.034147,
        0.0,
        mirrored([-1.376382, 0.8391, -1.428148, 0.965689]),
    ),
    (
        "PICO 4",
        0.032,
        0.0,
        mirrored([-1.279942, 1.279942, -1.279942, 1.279942]),
    ),
    (
        "Galaxy XR",
        0.034738,
        0.0,
        mirrored([-1.40134, 0.83541, -1.30649, 1.30649]),
    ),
    (
        "PS VR2",
        0.036,
        0.0,
        mirrored([-1.841771, 0.947191, -1.328981, 1.328981]),
    ),
    (
        "Beyond",
        0.032,
        0.0,
        [
            [-1.148998, 0.826657, -1.214069, 0.781518],
            [-0.839683, 1.132638, -1.210162, 0.784913],
        ],
    ),
    (
        "Index",
        0.029,
        5.0,
        [
            [-1.27912, 1.258676, -1.408557, 1.413973],
            [-1.257541, 1.281748, -1.407222, 1.41572],
        ],
    ),
    (
        "Pimax 5K Plus",
        0.035,
        10.0,
        mirrored([-2.769231, 1.346154, -1.269841, 1.269841]),
    ),
];

#[derive(Clone, Copy)]
struct Eye {
    /// From the head.
    offset: Vec3,
    rotation: Quat,
    tangents: [f32; 4],
}

fn eyes((_, half_gap, cant, tangents): Headset) -> [Eye; 2] {
    [(-1.0, tangents[0]), (1.0, tangents[1])].map(|(side, tangents)| Eye {
        offset: Vec3::X * side * half_gap,
        rotation: Quat::from_rotation_y(-side * cant.to_radians()),
        tangents,
    })
}

impl Eye {
    /// A flat view at 16:9.
    fn flat() -> Self {
        let tangents = [-16.0 / 9.0, 16.0 / 9.0, -1.0, 1.0].map(|side| side * 0.65);
        Self {
            offset: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            tangents,
        }
    }

    /// Worked out from the tangents, with none of the product's matrices.
    fn pixel(&self, point: Vec3, picture: &Picture) -> Option<Vec2> {
        let seen = self.rotation.inverse() * (point - HEAD - self.offset);
        let ([left, right, down, up], slope) = (self.tangents, seen.truncate() / -seen.z);
        let share = Vec2::new(
            (slope.x - left) / (right - left),
            (up - slope.y) / (up - down),
        );
        (seen.z < 0.0 && share == share.clamp(Vec2::ZERO, Vec2::ONE))
            .then(|| share * picture.size())
    }

    #[track_caller]
    fn assert_sees_the_card(&self, picture: &Picture, what: &str) {
        for (channel, marker) in MARKERS.into_iter().enumerate() {
            let (expected, found) = (self.pixel(marker, picture), picture.centre_of(channel));
            let close = expected
                .zip(found)
                .map_or(expected == found, |(a, b)| a.distance(b) < 1.0);
            assert!(
                close,
                "{what}: marker {channel} is at {found:?}, not {expected:?}"
            );
        }
        let grey = picture.at(self.pixel(GREY, picture).unwrap());
        assert!(
            grey.iter().all(|channel| channel.abs_diff(128) <= 2),
            "{what}: grey is {grey:?}"
        );
    }
}

#[track_caller]
fn assert_both_eyes_see_the_card(headset: Headset, picture: &Picture) {
    for (index, eye) in eyes(headset).iter().enumerate() {
        eye.assert_sees_the_card(
            &picture.view(index, 2),
            &format!("{}, eye {index}", headset.0),
        );
    }
}

#[test]
fn every_headset_sees_the_card_through_webxr_on_either_kind_of_framebuffer() {
    isolated(|| {
        let server = Server::start();
        let page = Page::watch(
            &format!("{}?test-card", server.arena(1, 0)),
            json!({"headset": true, "width": 720, "height": 360}),
        );
        page.enter_vr();
        for (opaque, headset) in [false, true]
            .into_iter()
            .flat_map(|opaque| HEADSETS.map(|headset| (opaque, headset)))
        {
            let described = eyes(headset).map(|eye| json!({"position": HEAD + eye.offset, "orientation": eye.rotation, "tangents": eye.tangents}));
            page.evaluate(&format!(
                "headset.opaque = {opaque}; headset.eyes = {}; 0",
                json!(described)
            ));
            page.pass_frames(1);
            assert_both_eyes_see_the_card(headset, &page.headset_picture().keep("card-webxr"));
        }
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn every_headset_sees_the_card_through_openxr() {
    isolated(|| {
        let mut monado = Monado::start(40);
        for headset in HEADSETS {
            for (index, eye) in eyes(headset).into_iter().enumerate() {
                monado.set_eye(index, eye.offset, eye.rotation, eye.tangents);
            }
            let mut client = Native::start(monado.parlor(false), "--test-card --frames 2");
            assert_both_eyes_see_the_card(headset, &client.last_frame().keep("card-openxr"));
            Monado::assert_valid(&client.complaints());
        }
    });
}

#[test]
fn a_window_sees_the_card() {
    isolated(|| {
        let screen = Screen::start();
        let mut client = Native::start(screen.parlor(), "--test-card --frames 2 --size 640x360");
        Eye::flat().assert_sees_the_card(&client.last_frame().keep("card-window"), "the window");
        assert_eq!(client.complaints(), "");
    });
}

#[test]
fn a_flat_page_sees_the_card_on_webgl2_and_on_webgpu() {
    isolated(|| {
        let server = Server::start();
        for (graphics, backend) in [("webgl", "webgl2"), ("webgpu", "webgpu")] {
            let link = format!("{}?test-card", server.arena(1, 0));
            let page = Page::watch(
                &link,
                json!({"graphics": graphics, "width": 640, "height": 360}),
            );
            assert_eq!(page.pass_frames(2)["backend"], backend);
            Eye::flat()
                .assert_sees_the_card(&page.screenshot().keep(&format!("card-{backend}")), backend);
            assert_eq!(page.complaints(), "");
        }
    });
}
