//! The 8,192 connections that a server takes on each of TCP and QUIC, and those beyond them.

use crate::stand::{
    Player, Process, Stand, assert_says, catalogue, eventually, in_time, is_full_run,
};
use futures_util::{StreamExt, stream};
use parlor_link::{Address, KnownServers, dial};
use parlor_play::Seat;
use parlor_protocol::Transport;
use parlor_server::Server;
use serde_json::json;
use std::io::ErrorKind;
use std::net::SocketAddr;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const MOST: usize = 8192;
const BEYOND: usize = 2000;

/// Asks for a page, and leaves the connection open.
async fn is_served(stream: &mut TcpStream) -> Option<()> {
    let request = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n";
    stream.write_all(request).await.ok()?;
    let mut reply = Vec::new();
    while !reply.ends_with(b"ok\n") {
        stream
            .read_buf(&mut reply)
            .await
            .ok()
            .filter(|it| *it > 0)?;
    }
    Some(())
}

async fn served(address: SocketAddr) -> Option<TcpStream> {
    let mut stream = TcpStream::connect(address).await.ok()?;
    is_served(&mut stream).await.map(|()| stream)
}

#[tokio::test]
async fn beyond_8192_tcp_connections_the_next_wait_their_turn_and_a_player_plays_on() {
    if !is_full_run() {
        return;
    }
    let files = rlimit::increase_nofile_limit(u64::MAX).unwrap();
    assert!(files >= 12_000, "this needs 12,000 open files");
    // In a process of its own, so that its files do not count among the test's.
    let mut process = Process::run("--bind 127.0.0.1 --port 0 --data data");
    let (origin, code) = process.invitation().await;
    let mut player = Player::join(&origin.link(code), Transport::WebSocket).await;
    // An idle one is closed after 10 s, so a machine that stalls must begin again.
    let held = eventually("all to be open at once", async || {
        let mut held = Vec::new();
        for _ in 1..MOST {
            held.push(served(origin.address).await?);
        }
        for stream in &mut held {
            is_served(stream).await?;
        }
        Some(held)
    });
    let held = held.await;
    let _next = in_time("a turn", served(origin.address)).await.unwrap();
    let is_open = |stream: &TcpStream| {
        let peeked = socket2::SockRef::from(stream).peek(&mut [std::mem::MaybeUninit::uninit()]);
        peeked.is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    };
    assert!(!held.iter().all(is_open), "it did not wait for one to end");

    let crowd = (0..MOST + BEYOND).map(|_| served(origin.address));
    drop(held);
    let mut crowd = stream::iter(crowd).buffer_unordered(512);
    let mut all = Vec::new();
    while let Some(stream) = in_time("a turn", crowd.next()).await {
        all.push(stream.unwrap());
    }
    player.plays_on().await;
}

/// A handshake that brings no greeting lasts only 10 s, and two cores cannot seat 8,192 in a test.
#[tokio::test]
async fn beyond_its_quic_connections_a_server_refuses_the_next_until_one_ends() {
    let stand = Stand::with(|mut settings| {
        assert_eq!(std::mem::replace(&mut settings.max_connections, 8), MOST);
        Server::start(settings, catalogue())
    });
    let link = stand.origin.open_room(json!({"game": "trial"})).await;
    let transports = || {
        [Transport::Quic, Transport::WebTransport]
            .into_iter()
            .cycle()
    };
    let mut players = Vec::new();
    for transport in transports().take(8) {
        players.push(Player::join(&link, transport).await);
    }
    let (address, known): (Address, _) = (link.parse().unwrap(), KnownServers::default());
    for transport in transports().take(80) {
        let refusal = dial(&address, Some(transport), &known).await.err().unwrap();
        assert_says(&refusal.to_string(), "refused");
    }
    players[0].plays_on().await;
    players[1].with(Seat::leave);
    let place = async || dial(&address, Some(Transport::Quic), &known).await.ok();
    eventually("a place", place).await;
}
