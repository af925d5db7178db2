//! Seats whose connections overlap, or stop reading.

use crate::stand::{Order, Player, Stand, TRANSPORTS, Wire};
use parlor_protocol::{Cause, Lane, ServerMessage, Transport, Up};
use serde_json::json;
use std::time::Duration;

fn connections(transport: Transport, count: u32) -> String {
    let name = transport.name();
    format!(r#"parlor_connections{{transport="{name}"}} {count}"#)
}

#[tokio::test]
async fn an_old_connection_that_closes_late_evicts_nobody_and_leaves_no_twin() {
    let origin = &Stand::new().origin;
    let link = origin.open_room(json!({"game": "trial"})).await;
    let mut friend = Player::join(&link, Transport::WebTransport).await;
    let mut old = Wire::open(&link, Transport::Quic).await;
    old.greet();
    let welcome = |message| match message {
        ServerMessage::Welcome { seat, token, .. } => Some((seat, token)),
        _ => None,
    };
    let (seat, token) = old.hear(welcome).await;
    let mut new = Wire::open(&link, Transport::WebSocket).await;
    new.claim(token);
    assert_eq!(new.hear(welcome).await, (seat, token));

    assert_eq!(old.farewell().await.cause, Cause::Replaced);
    drop(old);
    origin.await_metric(&connections(Transport::Quic, 0)).await;
    // Only a connection that holds a seat is told of a newcomer.
    let _newcomer = Player::join(&link, Transport::Quic).await;
    new.hear(|message| match message {
        ServerMessage::Member(member) => (member.seat.0 == 2).then_some(()),
        _ => None,
    })
    .await;
    friend.plays_on().await;
    let seen = friend.with(|seat| (seat.members().len(), seat.rigs().len()));
    assert_eq!(seen, (3, 3));
}

#[tokio::test]
async fn a_greeting_that_was_held_up_does_not_take_the_seat_from_a_newer_connection() {
    let stand = Stand::new();
    let link = stand.link();
    let mut player = Player::join(&link, Transport::Quic).await;
    for transport in TRANSPORTS {
        let mut given_up = Wire::open(&link, transport).await;
        player = player.resume(&link, Transport::WebSocket).await;
        given_up.claim(player.with(|seat| seat.token().unwrap()));
        assert_eq!(given_up.farewell().await.cause, Cause::Replaced);
        player.plays_on().await;
    }
}

#[tokio::test]
async fn a_client_that_stops_reading_is_cut_off_while_the_others_play_on() {
    let cases = TRANSPORTS.map(async |stuck| {
        let origin = &Stand::new().origin;
        let link = origin.open_room(json!({"game": "trial"})).await;
        let mut wire = Wire::open(&link, stuck).await;
        wire.join().await;
        let other = match stuck {
            Transport::WebSocket => Transport::Quic,
            _ => Transport::WebSocket,
        };
        let mut player = Player::join(&link, other).await;
        player.with(|seat| seat.command(&Order::Shout(30_000)).unwrap());
        let closed = connections(stuck, 0);
        // It keeps talking, so that it is not its silence that ends the connection.
        tokio::select! {
            () = origin.await_metric(&closed) => {}
            () = keep_pinging(&wire) => {}
        }
        player.plays_on().await;
        origin.await_players(&link, 2).await;
    });
    futures_util::future::join_all(cases).await;
}

async fn keep_pinging(wire: &Wire) {
    let mut timer = tokio::time::interval(Duration::from_millis(100));
    loop {
        timer.tick().await;
        wire.send(Lane::Latest, Up::Ping(0).encode());
    }
}
