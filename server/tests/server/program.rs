//! The program as a host runs it: flags, environment, addresses and signals.

use crate::stand::{Origin, Player, Process, TRANSPORTS, Wire, assert_says};
use parlor_protocol::Transport;
use serde_json::json;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, UdpSocket};

const HOST: &str = "--bind 127.0.0.1 --data data";

#[tokio::test]
async fn one_port_serves_http_https_and_every_transport_on_ipv4_and_ipv6() {
    let mut server = Process::run("--port 0 --data data");
    let (ipv4, code) = server.invitation().await;
    let mut origins = vec![ipv4.clone()];
    match UdpSocket::bind((Ipv6Addr::LOCALHOST, 0)) {
        Ok(_) => origins.push(Origin::plain(
            (Ipv6Addr::LOCALHOST, ipv4.address.port()).into(),
        )),
        Err(error) => eprintln!("IPv6 is skipped, since this machine has none: {error}"),
    }
    for plain in origins {
        let secure = plain.secure(&server.folder().join("data"));
        for origin in [plain, secure] {
            let room = origin.get(&format!("/api/rooms/{code}")).await.json();
            assert_eq!(room["link"], origin.link(&code));
            for transport in TRANSPORTS {
                let mut player = Player::join(&origin.link(&code), transport).await;
                player.plays_on().await;
            }
        }
    }
    let by_name = format!("localhost:{}/r/{code}", ipv4.address.port());
    for transport in TRANSPORTS {
        Player::join(&by_name, transport).await.plays_on().await;
    }
}

#[tokio::test]
async fn the_invitation_has_the_link_and_its_qr_code() {
    let public = "https://games.example/party";
    let mut server = Process::run(&format!("{HOST} --port 0 --public-url {public}"));
    let (_, code) = server.invitation().await;
    let text = server.stdout();
    assert_says(&text, &format!("\n  {public}/r/{code}\n"));
    assert!(text.lines().filter(|line| line.contains('█')).count() > 10);
}

#[tokio::test]
async fn a_server_that_no_friend_can_reach_says_so() {
    let mut server = Process::run(&format!("{HOST} --port 0"));
    server.invitation().await;
    assert_says(&server.stdout(), "open to this machine alone");
}

async fn seed_of(link: &str) -> u64 {
    Wire::open(link, Transport::Quic).await.join().await.1.seed
}

#[tokio::test]
async fn port_and_seed_come_from_the_environment_unless_a_flag_gives_them() {
    for (flags, port, seed, expected) in [
        ("", "0", "41", Some(41)),
        ("", " 0\r", "41\r", Some(41)),
        ("--port 0 --seed 42", "8787", "41", Some(42)),
        ("--port 0", "", "", None),
    ] {
        let mut server = Process::start(&format!("{HOST} {flags}"), |command| {
            command.env("PORT", port).env("SEED", seed)
        });
        let (origin, code) = server.invitation().await;
        assert_ne!(origin.address.port(), 8787);
        let new = origin.open_room(json!({"game": "arena"})).await;
        let seeds = [seed_of(&origin.link(code)).await, seed_of(&new).await];
        match expected {
            Some(seed) => assert_eq!(seeds, [seed; 2]),
            None => assert_ne!(seeds[0], seeds[1]),
        }
    }
}

#[tokio::test]
async fn a_port_in_use_is_named() {
    let any = (Ipv4Addr::LOCALHOST, 0);
    let (tcp, udp) = (
        TcpListener::bind(any).unwrap(),
        UdpSocket::bind(any).unwrap(),
    );
    for taken in [tcp.local_addr(), udp.local_addr()] {
        let port = taken.unwrap().port();
        let mut server = Process::start(HOST, |command| command.env("PORT", port.to_string()));
        assert_eq!(server.exit_code().await, Some(1));
        assert_says(&server.stderr(), &format!("port {port} is already in use"));
    }
}

#[tokio::test]
async fn a_wrong_flag_is_refused_with_its_cause() {
    for (flags, cause) in [
        ("--data data --port 70000", "from 0 to 65535"),
        ("--data data --seed soon", "whole number"),
        ("--data data --bind 127.0.0.1:80", "IP address with no port"),
        ("--data data --public-url games", "https://games.example"),
        // Its own output is a file in its working folder.
        ("--data stdout --bind 127.0.0.1 --port 0", "--data"),
    ] {
        let mut server = Process::run(flags);
        assert!(matches!(server.exit_code().await, Some(1 | 2)));
        assert_says(&server.stderr(), cause);
    }
    let mut server = Process::start(HOST, |command| command.env("PORT", "http"));
    assert_eq!(server.exit_code().await, Some(1));
    assert_says(&server.stderr(), r#"the variable PORT is "http""#);
}

#[tokio::test]
async fn a_log_that_nobody_reads_any_more_stops_no_game() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let flags = format!("{HOST} --port 0");
    let mut server = Process::start(&flags, |command| command.stderr(writer));
    let (origin, code) = server.invitation().await;
    let mut player = Player::join(&origin.link(code), Transport::Quic).await;
    player.plays_on().await;
}

#[cfg(unix)]
#[tokio::test]
async fn sigint_and_sigterm_tell_every_client_and_exit_with_0() {
    for signal in ["INT", "TERM"] {
        let mut server = Process::run(&format!("{HOST} --port 0"));
        let (origin, code) = server.invitation().await;
        let mut players = Vec::new();
        for transport in TRANSPORTS {
            players.push(Player::join(&origin.link(&code), transport).await);
        }
        server.signal(signal);
        for player in players {
            let farewell = player.farewell().await;
            assert_eq!(farewell.cause, parlor_protocol::Cause::Shutdown);
        }
        assert_eq!(server.exit_code().await, Some(0));
        assert!(!server.stderr().contains("WARN"), "{}", server.stderr());
    }
}
