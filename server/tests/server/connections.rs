//! How a client finds its transport, and how a quiet connection is kept or given up.

use crate::stand::{
    Passes, Player, Relay, Stand, TRANSPORTS, Wire, assert_says, eventually, greeting, in_time,
    is_full_run,
};
use futures_util::{SinkExt, StreamExt};
use parlor_link::{Address, DialError, KnownServers, Link, dial};
use parlor_protocol::{Cause, Destination, Lane, TICK_RATE, Transport};
use std::net::SocketAddr;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

async fn race_to(server: SocketAddr) -> Result<Link, DialError> {
    let address: Address = format!("https://{server}").parse().unwrap();
    dial(&address, None, &KnownServers::default()).await
}

#[tokio::test]
async fn whichever_of_udp_and_tcp_is_blocked_the_player_gets_in_by_the_other() {
    let stand = Stand::new();
    for (passes, transport) in [
        (Passes::Tcp, Transport::WebSocket),
        (Passes::Udp, Transport::Quic),
    ] {
        let relay = Relay::new(stand.origin.address, passes).await;
        // A dial ends long before QUIC gives up, so one that waited for the loser would fail.
        let link = race_to(relay.address).await.unwrap();
        assert_eq!(link.transport, transport);
        let mut player = Player::over(link, Destination::Public(None)).await;
        player.plays_on().await;
    }
}

#[tokio::test]
async fn where_both_get_through_quic_wins_and_the_loser_leaves_no_trace() {
    let origin = &Stand::new().origin;
    // On a busy machine QUIC may miss its head start.
    let link = eventually("QUIC to win", async || {
        let link = race_to(origin.address).await.unwrap();
        (link.transport == Transport::Quic).then_some(link)
    });
    let mut player = Player::over(link.await, Destination::Public(None)).await;
    player.plays_on().await;
    eventually("the WebSocket to close", async || {
        let metrics = origin.get("/metrics").await.text();
        let mut sockets = metrics.lines().filter(|line| line.contains("websocket"));
        sockets.all(|line| line.ends_with(" 0")).then_some(())
    })
    .await;
    origin.await_metric("parlor_players 1").await;
    origin.await_metric("parlor_refusals_total 0").await;
}

#[tokio::test]
async fn a_server_that_is_not_there_is_named() {
    // Bound but not listening: it refuses, and no other test can be given its port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    let Err(DialError::Unreachable(reason)) = race_to(address).await else {
        panic!("something answered");
    };
    assert_says(&reason, &format!("cannot reach {address}"));
}

#[tokio::test]
async fn a_stopping_server_tells_even_a_client_that_reads_afterwards() {
    let stand = Stand::new();
    let mut wires = Vec::new();
    for transport in TRANSPORTS {
        let mut wire = Wire::open(&stand.link(), transport).await;
        wire.join().await;
        wires.push(wire);
    }
    stand.server.stop().await;
    for mut wire in wires {
        assert_eq!(wire.farewell().await.cause, Cause::Shutdown);
    }
}

async fn seated_socket(stand: &Stand) -> WebSocketStream<TcpStream> {
    let mut socket = stand.origin.websocket().await;
    let hello = [&[1], &greeting(Destination::Public(None))[..]].concat();
    socket.send(Message::binary(hello)).await.unwrap();
    socket
}

#[tokio::test]
async fn a_websocket_that_only_listens_is_pinged_within_fifteen_seconds_of_ticks() {
    let stand = Stand::new();
    let mut socket = seated_socket(&stand).await;
    // The room's ticks are the clock, and a busy machine only makes them fewer.
    let mut snapshots = 0;
    in_time("a ping", async {
        loop {
            match socket.next().await.unwrap().unwrap() {
                Message::Ping(_) => break,
                message => snapshots += u32::from(message.into_data()[0] == 0),
            }
        }
    })
    .await;
    assert!(snapshots <= 15 * TICK_RATE, "{snapshots}");
}

#[tokio::test]
async fn a_player_who_sends_nothing_outlasts_the_idle_timeout_and_a_dead_socket_does_not() {
    if !is_full_run() {
        return;
    }
    let stand = Stand::new();
    let mut listeners = tokio::task::JoinSet::new();
    for transport in TRANSPORTS {
        let mut wire = Wire::open(&stand.link(), transport).await;
        wire.join().await;
        listeners.spawn(async move {
            let mut snapshots = 0;
            while snapshots < 35 * TICK_RATE {
                let packet = wire.link.inbox.next().await.unwrap();
                snapshots += u32::from(packet.lane == Lane::Latest);
            }
            drop(wire);
        });
    }
    let _never_read = seated_socket(&stand).await;
    stand.origin.await_players(&stand.link(), 4).await;
    in_time("35 s of snapshots", listeners.join_all()).await;
    let closed = r#"parlor_connections{transport="websocket"} 0"#;
    stand.origin.await_metric(closed).await;
}
