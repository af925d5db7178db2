//! Finding a room, losing it, and being away from it.

use crate::shell::{Evening, LEFT, RIGHT, point};
use glam::{Vec2, Vec3};
use parlor_client::{LinkEvent, Mode, Pad, PadButton};
use parlor_protocol::framing::HEAD_START_MILLISECONDS;
use parlor_protocol::{Cause, Farewell};

fn offers_local(evening: &mut Evening) -> bool {
    let trouble = evening.me().app.trouble();
    trouble.is_some_and(|trouble| trouble.offers_local)
}

#[test]
fn with_no_server_a_local_room_with_bots_is_offered_after_a_second_and_a_half() {
    let mut evening = Evening::new();
    evening.start(Mode::Online).reachable = false;
    evening.run(1.4);
    evening.me().app.accept_offer();
    assert!(!offers_local(&mut evening));
    assert_eq!(evening.me().state()["link"], "connecting");
    evening.run(0.2);
    assert!(offers_local(&mut evening));
    assert_eq!(evening.me().app.trouble().unwrap().detail, "no route");

    evening.me().app.devices.set_key("Enter", true);
    evening.run(0.5);
    let state = evening.me().state();
    assert_eq!(
        (&state["link"], &state["game"]),
        (&"local".into(), &"arena".into())
    );
    assert_eq!(state["others"][1]["bot"], true);
    assert!(evening.me().app.frames() > 0 && evening.me().app.trouble().is_none());
}

#[test]
fn a_server_that_comes_up_while_the_offer_stands_is_joined() {
    let mut evening = Evening::new();
    evening.start(Mode::Online).reachable = false;
    evening.run(2.0);
    evening.me().reachable = true;
    evening.run(3.1);
    assert_eq!(evening.me().state()["link"], "quic");
    assert_eq!(evening.me().app.trouble(), None);
}

#[test]
fn a_full_room_is_named_and_a_local_one_offered() {
    let mut evening = Evening::with_headset();
    evening.start(Mode::Online);
    evening.run(0.2);
    let trouble = evening.players[2].app.trouble().unwrap();
    assert!(trouble.detail.contains("is full"), "{trouble:?}");
    assert!(trouble.is_final && trouble.offers_local);
}

#[test]
fn a_server_that_shuts_down_is_named_for_as_long_as_it_is_gone() {
    let mut evening = Evening::flat();
    let (now, text) = (evening.now(), "the server is shutting down");
    let farewell = Farewell::new(Cause::Shutdown, text).into();
    evening
        .me()
        .app
        .handle_link(now, LinkEvent::Packet(farewell));
    evening.me().reachable = false;
    evening.run(2.0);
    let trouble = evening.me().app.trouble().unwrap();
    assert_eq!((trouble.detail.as_str(), trouble.is_final), (text, false));
}

#[test]
fn hammering_a_pads_fire_button_through_an_outage_keeps_the_seat() {
    let mut evening = Evening::flat();
    let (now, held) = (evening.now(), evening.me().app.held_seat());
    evening.me().reachable = false;
    let lost = LinkEvent::Lost("reset".to_owned());
    evening.me().app.handle_link(now, lost);
    let press = |evening: &mut Evening, south: bool| {
        let pad = Pad::default().with(PadButton::South, south);
        evening.me().app.devices.set_pads(&[pad]);
        evening.run(0.15);
    };
    (0..20).for_each(|count| press(&mut evening, count % 2 == 0));
    assert!(offers_local(&mut evening));
    assert_eq!(evening.me().app.held_seat(), held);

    evening.run(1.0);
    press(&mut evening, true);
    assert_eq!(evening.me().state()["link"], "local");
}

/// Has the headset's wearer walk up to the other player, and hold the trigger for this long.
pub(crate) fn shoot_the_other(evening: &mut Evening, seconds: f32) {
    let target = point(&evening.me().other()["position"]);
    let along_wall = match target.z.abs() > 8.0 {
        true => Vec3::X,
        false => Vec3::Z,
    };
    evening.walk_round_to(target + along_wall * target.signum() * 2.0);
    evening.run(2.0);
    evening.me().point_at(target);
    evening.me().hand(RIGHT).trigger = true;
    evening.run(seconds);
    evening.me().hand(RIGHT).trigger = false;
}

#[test]
fn after_ninety_seconds_asleep_and_cut_off_the_seat_and_score_are_kept_with_no_leap() {
    let mut evening = Evening::with_headset();
    shoot_the_other(&mut evening, 3.0);
    evening.run(4.5);
    let before = evening.me().state();
    assert_eq!(before["hud"]["scores"][0]["points"], 1);

    evening.me().hand(LEFT).stick = Vec2::Y;
    evening.step();
    evening.me().awake = false;
    evening.cut(0);
    evening.run(90.0);
    // They put the headset on again somewhere else in their room.
    evening.me().hand(LEFT).stick = Vec2::ZERO;
    evening.me().wearer().head.position.x += 0.5;
    evening.me().awake = true;
    for _ in 0..60 {
        evening.run(0.1);
        assert!(evening.me().position().distance(point(&before["position"])) < 0.1);
    }
    let after = evening.me().state();
    for key in ["seat", "room", "link"] {
        assert_eq!(after[key], before[key]);
    }
    assert_eq!(after["hud"]["scores"], before["hud"]["scores"]);
    assert_eq!(evening.players[1].other()["away"], false);
}

#[test]
fn a_tab_hidden_for_six_minutes_is_away_and_is_current_a_second_after_it_shows() {
    let mut evening = Evening::with_headset();
    evening.players[1].drawing = true;
    evening.run(0.1);
    let seat = evening.players[1].app.held_seat();
    evening.players[1].drawing = false;
    evening.me().drawing = false;
    evening.run(355.0);
    evening.me().drawing = true;
    evening.me().hand(LEFT).stick = Vec2::Y * 0.5;
    evening.run(5.0);
    evening.me().hand(LEFT).stick = Vec2::ZERO;
    assert_eq!(evening.me().other()["away"], true);

    evening.players[1].drawing = true;
    evening.run(1.0);
    assert_eq!(evening.me().other()["away"], false);
    let (position, back) = (evening.me().position(), &evening.players[1]);
    assert_eq!((back.app.held_seat(), back.felt.len()), (seat, 0));
    let label = back.scene.labels[0]
        .place
        .minus(parlor_space::Place::ORIGIN);
    assert!(label.with_y(0.0).distance(position) < 0.01);
}

/// Seconds to a seat over WebSocket at a round trip of 150 ms: TCP, TLS, the upgrade, the wait for
/// UDP's head start, and the greeting.
const FALLBACK_SECONDS: f64 = 4.0 * 0.15 + HEAD_START_MILLISECONDS as f64 / 1000.0;

/// Holds that player 0 is in the seat that they had, and that the other player sees them once.
fn assert_is_back(evening: &mut Evening, before: &serde_json::Value, link: &str) {
    let after = evening.me().state();
    assert_eq!(
        (&after["link"], &after["seat"]),
        (&link.into(), &before["seat"])
    );
    assert!(evening.me().position().distance(point(&before["position"])) < 0.01);
    let others = evening.players[1].state()["others"].take();
    assert_eq!(others.as_array().unwrap().len(), 1);
    assert_eq!(others[0]["away"], false);
}

#[test]
fn udp_that_is_blocked_in_mid_game_means_websocket_within_three_seconds_in_the_same_seat() {
    let mut evening = Evening::with_headset();
    let before = evening.me().state();
    (evening.me().udp, evening.me().dial_seconds) = (false, FALLBACK_SECONDS);
    evening.run(2.75);
    assert_is_back(&mut evening, &before, "websocket");
    assert_eq!(evening.me().dials, 2);
}

#[test]
fn after_a_cut_of_two_minutes_the_player_is_back_by_themselves_on_whichever_transport_works() {
    let mut evening = Evening::with_headset();
    let before = evening.me().state();
    (evening.me().reachable, evening.me().dial_seconds) = (false, FALLBACK_SECONDS);
    evening.cut(0);
    // A hidden tab is pumped too, and costs this test less.
    evening.me().drawing = false;
    evening.run(120.0);
    assert_eq!(evening.players[1].other()["away"], true);
    assert!(evening.me().dials < 40, "{}", evening.me().dials);

    let me = evening.me();
    (me.reachable, me.udp, me.drawing) = (true, false, true);
    evening.run(4.5);
    assert_is_back(&mut evening, &before, "websocket");
}

#[test]
fn a_server_that_stalls_for_three_seconds_costs_one_dial_and_no_seat() {
    let mut evening = Evening::with_headset();
    let before = evening.me().state();
    evening.stalled = true;
    evening.run(3.0);
    evening.stalled = false;
    evening.run(0.2);
    assert_is_back(&mut evening, &before, "quic");
    evening.run(3.0);
    assert_eq!(evening.me().dials, 2);
}

#[test]
fn slow_frames_with_no_packet_between_them_are_not_taken_for_a_dead_link() {
    let mut evening = Evening::flat();
    for _ in 0..5 {
        evening.me().awake = false;
        evening.run(2.0);
        let now = evening.now();
        evening.me().frame(now);
    }
    evening.me().awake = true;
    evening.run(1.0);
    assert_eq!(evening.me().state()["link"], "quic");
    assert_eq!(evening.me().dials, 1);
}

#[test]
fn leaving_frees_the_seat_at_once() {
    let mut evening = Evening::flat();
    evening.me().app.leave();
    evening.step();
    assert_eq!(evening.room.summary().players, 0);
}
