//! Rooms at play: every transport in one, seats that outlive their links, and crashes.

use crate::stand::{
    Order, Player, SHARED, Stand, TRANSPORTS, assert_says, catalogue, catalogue_with_a_broken_game,
    pattern,
};
use glam::Vec2;
use parlor_play::{Controls, Seat, Walk};
use parlor_protocol::{Cause, Destination, SeatId, Transport};
use parlor_server::Server;
use parlor_space::Place;
use serde_json::json;

fn place_of(seat: &Seat, other: SeatId) -> Option<Place> {
    let rigs = seat.rigs();
    let found = rigs.iter().find(|(id, _)| *id == other);
    found.map(|(_, rig)| rig.origin)
}

#[tokio::test]
async fn players_on_all_three_transports_see_each_other_move() {
    let origin = &Stand::new().origin;
    let wish = json!({"game": "arena", "seed": 1, "options": {"bots": 0}});
    let link = origin.open_room(wish).await;
    let mut players = Vec::new();
    for transport in TRANSPORTS {
        players.push(Player::join(&link, transport).await);
    }
    for mover in 0..players.len() {
        let id = players[mover].with(|seat| seat.held().unwrap().1);
        let start = players[mover].with(|seat| place_of(seat, id)).unwrap();
        let [x, _, z] = start.metres();
        let walk = Walk::Across(-Vec2::new(x as f32, z as f32).normalize());
        players[mover].with(|seat| {
            seat.hold(Controls {
                walk,
                ..Controls::default()
            });
        });
        for watcher in &mut players {
            let moved = |seat: &mut Seat| {
                place_of(seat, id).is_some_and(|now| now.minus(start).length() > 0.2)
            };
            watcher.until("a step", moved).await;
        }
    }
}

#[tokio::test]
async fn a_seat_is_taken_back_over_any_other_transport() {
    let stand = Stand::new();
    let wish = json!({"game": "arena", "capacity": 1});
    let link = stand.origin.open_room(wish).await;
    let mut player = Player::join(&link, Transport::WebSocket).await;
    let held = player.with(|seat| (seat.held(), seat.token()));
    for transport in TRANSPORTS {
        player = player.resume(&link, transport).await;
        player.plays_on().await;
        assert_eq!(player.with(|seat| (seat.held(), seat.token())), held);
    }
}

#[tokio::test]
async fn a_jobs_megabyte_reaches_every_transport_and_a_local_room() {
    const BYTES: u32 = 1_000_000;
    let link = Stand::new()
        .origin
        .open_room(json!({"game": "trial"}))
        .await;
    let local = parlor_link::local(parlor_play::Solo::new(catalogue(), 1), |_| {});
    let mut players = vec![Player::over(local, Destination::Public(Some("trial".into()))).await];
    for transport in TRANSPORTS {
        players.push(Player::join(&link, transport).await);
    }
    for player in &players[..2] {
        player.with(|seat| seat.command(&Order::Share(BYTES)).unwrap());
    }
    let expected = pattern(BYTES);
    for player in &mut players {
        let arrived = |seat: &mut Seat| {
            let region = seat.regions().get(SHARED);
            region.is_some_and(|(_, bytes)| bytes == expected)
        };
        player.until("the region", arrived).await;
        player.plays_on().await;
    }
}

#[tokio::test]
async fn a_room_that_panics_tells_its_players_and_takes_no_other_down() {
    let stand = Stand::new();
    let wish = json!({"game": "trial"});
    let doomed = stand.origin.open_room(wish.clone()).await;
    let other = stand.origin.open_room(wish).await;
    let mut bystander = Player::join(&other, Transport::Quic).await;
    let mut players = Vec::new();
    for transport in TRANSPORTS {
        players.push(Player::join(&doomed, transport).await);
    }
    players[0].with(|seat| seat.command(&Order::Panic).unwrap());
    for player in players {
        assert_eq!(player.farewell().await.cause, Cause::Crashed);
    }
    bystander.plays_on().await;
    stand.origin.await_metric("parlor_players 1").await;
    let mut returning = Player::join(&doomed, Transport::Quic).await;
    returning.plays_on().await;
}

#[tokio::test]
async fn a_public_room_that_panics_opens_again_under_its_code() {
    let stand = Stand::new();
    let link = format!("http://{}/?game=trial", stand.origin.address);
    let player = Player::join(&link, Transport::Quic).await;
    let (code, _) = player.with(|seat| seat.held().unwrap());
    player.with(|seat| seat.command(&Order::Panic).unwrap());
    assert_says(&player.farewell().await.text, &format!("{code} crashed"));
    let mut player = Player::join(&stand.origin.link(code), Transport::Quic).await;
    player.plays_on().await;
}

#[tokio::test]
async fn a_game_that_panics_on_opening_takes_no_other_down() {
    let stand = Stand::with(|settings| Server::start(settings, catalogue_with_a_broken_game()));
    let reply = stand.origin.post_room(json!({"game": "broken"})).await;
    assert_eq!(reply.status, 500);
    assert_says(&reply.text(), "broken crashed");
    let mut player = Player::join(&stand.link(), Transport::Quic).await;
    player.plays_on().await;
}
