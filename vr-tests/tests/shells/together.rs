//! A browser's headset, a flat page and the native client's headset fight in one room.

use crate::harness::{
    Client, Monado, Native, Page, Server, isolated, other, position, until, vector, yaw,
};
use glam::{Quat, Vec2, Vec3};
use serde_json::{Value, json};

/// Its first three spawn points have a clear view of each other.
const OPEN_ARENA: u64 = 1;
const HAND: Vec3 = Vec3::new(0.0, 1.2, 0.0);

/// The turn of a hand that points at a player, in the shooter's tracking space.
fn aim(shooter: &Value, victim: &str) -> Quat {
    let way = position(other(shooter, victim)) - position(shooter);
    Quat::from_rotation_y(f32::atan2(-way.x, -way.z) - yaw(shooter))
}

fn is_hurt(state: &Value) -> bool {
    state["hud"]["lives"]["left"]
        .as_u64()
        .is_some_and(|hearts| hearts < 3)
}

/// Fires a short burst at a time, since a knock-out would move the victim out of sight.
#[track_caller]
fn take_a_heart(shooter: &impl Client, victim: &impl Client, mut shoot: impl FnMut(bool)) {
    let burst = || {
        for pulled in [true, false] {
            shoot(pulled);
            shooter.pass_frames(1);
        }
        victim.pass_snapshots(45)
    };
    until("a heart is taken", burst, is_hurt);
}

/// Walks a step, and waits until both others have seen it.
#[track_caller]
fn assert_seen_to_move(name: &str, watchers: [&dyn Fn() -> Value; 2], mut walk: impl FnMut(bool)) {
    let seen = || watchers.map(|state| position(other(&state(), name)));
    let before = until("they are seen", seen, |places| {
        places.iter().all(|place| place.is_finite())
    });
    walk(true);
    until("they are seen to move", seen, |after| {
        (0..2).all(|index| after[index].distance(before[index]) > 0.3)
    });
    walk(false);
}

#[test]
fn three_shells_on_three_transports_see_and_shoot_each_other() {
    isolated(|| {
        let server = Server::start();
        let link = server.arena(OPEN_ARENA, 0);
        let web = Page::open(
            &format!("{link}?name=Web&transport=webtransport"),
            json!({"headset": true}),
        );
        web.enter_vr();
        web.until_playing();
        let flat = Page::open(
            &format!("{link}?name=Flat&transport=websocket"),
            json!({"width": 160, "height": 90}),
        );
        flat.until_playing();
        let mut monado = Monado::start(10);
        let native = Native::start(
            monado.parlor(true),
            &format!("{link} --name Native --transport quic"),
        );

        let has_begun = |state: &Value| state["players"] == 3 && state["frame"].as_u64() > Some(0);
        let states = [
            web.until("all are in", has_begun),
            flat.until("all are in", has_begun),
            native.until("all are in", has_begun),
        ];
        let shells = states.map(|state| json!([state["link"], state["views"]]));
        assert_eq!(
            json!(shells),
            json!([["webtransport", 2], ["websocket", 1], ["quic", 2]])
        );
        assert_eq!(server.players(&link), 3);

        web.place_hand("right", HAND, Quat::IDENTITY);
        monado.place_right_hand(HAND, Quat::IDENTITY);
        for name in ["Web", "Native"] {
            flat.until("heads and hands are seen", |state| {
                let height = |part: &str| vector(&other(state, name)[part]).y;
                (height("head") - 1.6).abs() < 0.01 && (height("right") - HAND.y).abs() < 0.01
            });
        }

        let shoot = |pulled| {
            web.place_hand("right", HAND, aim(&web.state(), "Native"));
            // For one frame, however slow the frames are.
            if pulled {
                web.evaluate("headset.tap('right', 'trigger')");
            }
        };
        take_a_heart(&web, &native, shoot);
        assert!(web.evaluate("headset.lastPulse('right')")["value"].as_f64() > Some(0.0));
        native.process.until_printed("xrApplyHapticFeedback");

        let shoot = |pulled| {
            monado.place_right_hand(HAND, aim(&native.state(), "Web"));
            monado.pull_trigger(pulled);
        };
        take_a_heart(&native, &web, shoot);
        until(
            "the hit is felt in the other hand",
            || web.evaluate("headset.lastPulse('left')"),
            |pulse| !pulse.is_null(),
        );

        let [sees_web, sees_flat, sees_native]: [&dyn Fn() -> Value; 3] =
            [&|| web.state(), &|| flat.state(), &|| native.state()];
        assert_seen_to_move("Web", [sees_flat, sees_native], |on| {
            web.tilt_stick("left", 0.0, -f32::from(on))
        });
        assert_seen_to_move("Flat", [sees_web, sees_native], |on| flat.key("KeyW", on));
        assert_seen_to_move("Native", [sees_web, sees_flat], |on| {
            monado.tilt_left_stick(Vec2::Y * f32::from(on))
        });

        Monado::assert_valid(&native.complaints());
        assert_eq!([web.complaints(), flat.complaints()], ["", ""]);
    });
}
