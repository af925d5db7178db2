//! The lobby and the blob arena, played with each kit that a headset's wearer can have.

use crate::shell::{Evening, LEFT, RIGHT, Wearer};
use crate::sources::towards_key;
use glam::{Quat, Vec2, Vec3};
use parlor_catalogue::catalogue;
use parlor_client::settings::{Movement, Pointing};
use parlor_client::{Controller, Mode, Source};
use parlor_scene::HapticEffect;
use parlor_space::{Place, Pose, yaw_of};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kit {
    Sticks,
    /// Two controllers with a trigger each.
    Triggers,
    OneButton,
    Hands,
    /// A pointer that exists only during a pinch.
    Gaze,
    /// Bare hands, whose pinches are aimed by the head.
    Head,
}

const KITS: [Kit; 6] = [
    Kit::Sticks,
    Kit::Triggers,
    Kit::OneButton,
    Kit::Hands,
    Kit::Gaze,
    Kit::Head,
];

impl Kit {
    fn enter(self, game: &str, options: &str) -> Evening {
        let mut evening = Evening::with_options(catalogue(), game, options);
        let me = evening.start(Mode::Online);
        me.wearer = Some(Wearer {
            head: Pose::new(Vec3::Y * 1.6, Quat::IDENTITY),
            hands: [None; 2],
            origin: Pose::default(),
        });
        if self == Self::Head {
            me.app.settings.pointing = Pointing::Gaze;
        }
        evening.run(0.2);
        evening
    }

    /// Points all of it from between the eyes, with nothing pressed.
    fn point(self, evening: &mut Evening, rotation: Quat) {
        let hand = Controller {
            source: match self {
                Self::Hands | Self::Head => Source::Hand,
                _ => Source::Controller,
            },
            // They hang down where the head aims for them.
            aim: Some(match self {
                Self::Head => Pose::new(Vec3::NEG_Y, Quat::from_rotation_x(-1.5)),
                _ => Pose::new(Vec3::ZERO, rotation),
            }),
            stickless: self != Self::Sticks,
            ..Controller::default()
        };
        let wearer = evening.me().wearer();
        wearer.hands = match self {
            Self::Gaze => [None; 2],
            Self::OneButton => [None, Some(hand)],
            _ => [Some(hand); 2],
        };
        wearer.head.rotation = match self {
            Self::Head => rotation,
            _ => wearer.head.rotation,
        };
    }

    /// Points, presses with this hand or the only one for a while, and lets go.
    fn press(self, evening: &mut Evening, side: usize, rotation: Quat, seconds: f32) {
        self.point(evening, rotation);
        let side = if self == Self::OneButton { RIGHT } else { side };
        let hand = evening.me().wearer().hands[side].get_or_insert(Controller {
            source: Source::Gaze,
            aim: Some(Pose::new(Vec3::ZERO, rotation)),
            stickless: true,
            ..Controller::default()
        });
        match (self, side) {
            (Self::Sticks, LEFT) => hand.stick = Vec2::Y,
            _ => hand.trigger = true,
        }
        pass(evening, seconds);
        self.point(evening, rotation);
        evening.step();
    }
}

/// With few frames drawn, since they are most of a test's time.
fn pass(evening: &mut Evening, seconds: f32) {
    evening.step();
    evening.me().drawing = false;
    evening.run(seconds);
    evening.me().drawing = true;
    evening.step();
}

fn has_felt(evening: &mut Evening, effect: HapticEffect) -> bool {
    evening.me().felt.iter().any(|pulse| pulse.effect == effect)
}

#[test]
fn a_lone_pointer_or_a_gaze_places_and_digs_the_block_that_it_points_at() {
    let at_the_ground = Quat::from_rotation_x(-0.6);
    for kit in [Kit::OneButton, Kit::Gaze, Kit::Head] {
        let mut evening = kit.enter("voxel", r#"{"type": "flat"}"#);
        kit.point(&mut evening, Quat::IDENTITY);
        pass(&mut evening, 0.6);
        let (start, hud) = (evening.me().position(), evening.me().scene.hud.clone());
        let held = hud.kit.map(|kit| kit.slots[kit.held].name.clone()).unwrap();
        for (action, aimed) in [
            (hud.secondary_action, held.as_str()),
            (hud.primary_action, "Grass"),
        ] {
            let key = towards_key(&mut evening, action, Vec3::ZERO);
            kit.press(&mut evening, RIGHT, key, 0.05);
            kit.press(&mut evening, RIGHT, at_the_ground, 0.05);
            pass(&mut evening, 0.4);
            Kit::OneButton.point(&mut evening, at_the_ground);
            pass(&mut evening, 0.1);
            assert_eq!(
                evening.me().scene.hud.kit.as_ref().unwrap().aimed,
                aimed,
                "{kit:?}"
            );
            kit.point(&mut evening, Quat::IDENTITY);
            pass(&mut evening, 0.1);
        }
        assert!(evening.me().position().distance(start) < 0.01, "{kit:?}");
    }
}

#[test]
fn a_system_menu_during_a_gaze_teleport_moves_nobody() {
    let mut evening = Kit::Gaze.enter("lobby", "");
    evening.me().app.settings.movement = Movement::Teleport;
    let start = evening.me().position();
    evening.me().wearer().hands[RIGHT] = Some(Controller {
        source: Source::Gaze,
        aim: Some(Pose::new(Vec3::ZERO, Quat::from_rotation_x(-0.4))),
        stickless: true,
        trigger: true,
        ..Controller::default()
    });
    pass(&mut evening, 0.1);
    evening.me().wearer().hands = [None; 2];
    evening.me().unfocused = true;
    pass(&mut evening, 0.3);
    assert_eq!(evening.me().position(), start);
}

#[test]
fn every_kit_walks_and_teleports_through_a_doorway_of_the_lobby_and_feels_it() {
    let blobs = catalogue().find(Some("blobs")).unwrap().info;
    for (kit, movement) in KITS
        .into_iter()
        .flat_map(|kit| [(kit, Movement::Smooth), (kit, Movement::Teleport)])
    {
        let mut evening = kit.enter("lobby", "");
        evening.me().app.settings.movement = movement;
        let mut signs = evening.me().scene.labels.iter();
        let sign = signs.find(|sign| sign.text == blobs.title).unwrap().place;
        let doorway = sign.minus(Place::ORIGIN) + Vec3::NEG_Z * 0.5;
        assert!(!has_felt(&mut evening, HapticEffect::Portal));
        let arrived = (0..30).any(|_| {
            let me = evening.me();
            let ahead = Quat::from_rotation_y(yaw_of(me.in_room(doorway - me.position())));
            me.wearer().head.rotation = ahead;
            kit.press(
                &mut evening,
                LEFT,
                ahead * Quat::from_rotation_x(-0.4),
                0.25,
            );
            evening.me().state()["game"] == blobs.name
        });
        assert!(arrived, "{kit:?}, {movement:?}");
        assert_eq!(evening.me().state()["room"], "100000");
        for effect in [HapticEffect::Step, HapticEffect::Portal] {
            assert!(has_felt(&mut evening, effect), "{kit:?}: {effect:?}");
        }
    }
}

#[test]
fn every_kit_steers_ejects_and_splits_a_blob() {
    for kit in KITS {
        let mut evening = kit.enter("blobs", r#"{"bots": 0, "burrs": false, "mass": 300}"#);
        let is_gaze = matches!(kit, Kit::Gaze | Kit::Head);
        // On the table, a hand's breadth to the right of its middle.
        let right = Quat::from_rotation_arc(Vec3::NEG_Z, Vec3::new(0.3, -0.5, -0.88).normalize());
        let start = evening.me().position();
        match is_gaze {
            true => kit.press(&mut evening, RIGHT, right, 0.0),
            false => kit.point(&mut evening, right),
        }
        pass(&mut evening, 0.6);
        let way = evening.me().position() - start;
        assert!(way.normalize().x > 0.95, "{kit:?}: {way}");

        let hud = evening.me().scene.hud.clone();
        let by_key = |evening: &mut Evening, name| {
            let key = towards_key(evening, name, Vec3::ZERO);
            let head = evening.me().wearer().head.rotation;
            kit.press(evening, RIGHT, head * key, 0.1);
        };
        evening.me().felt.clear();
        match kit {
            Kit::Sticks | Kit::Hands => evening.me().hand(RIGHT).squeeze = true,
            Kit::Triggers => kit.press(&mut evening, LEFT, right, 0.1),
            _ => by_key(&mut evening, hud.secondary_action),
        }
        evening.run(0.2);
        assert!(has_felt(&mut evening, HapticEffect::Knock), "{kit:?}");
        assert!(!has_felt(&mut evening, HapticEffect::Shot), "{kit:?}");
        match is_gaze {
            true => by_key(&mut evening, hud.primary_action),
            false => kit.press(&mut evening, RIGHT, right, 0.1),
        }
        evening.run(0.2);
        assert!(has_felt(&mut evening, HapticEffect::Shot), "{kit:?}");
    }
}
