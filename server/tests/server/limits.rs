//! What one address may do. With a proxy named, loopback is an address like any other.

use crate::stand::{Origin, Stand, TRANSPORTS, Wire, assert_says, catalogue, eventually, hello};
use futures_util::future::join_all;
use parlor_link::{KnownServers, dial};
use parlor_protocol::{Cause, Enquiry, Hello, Packet, Password, Transport};
use parlor_server::{Server, Settings};
use serde_json::json;
use tokio::net::TcpStream;

/// A proxy from which nothing comes.
const ELSEWHERE: &str = "192.0.2.1/32";
const HERE: &str = "127.0.0.1/32";

fn stand(people_per_address: u16, proxy: Option<&str>) -> Stand {
    Stand::with(|settings| {
        let settings = Settings {
            people_per_address,
            proxies: Vec::from_iter(proxy.map(|proxy| proxy.parse().unwrap())),
            ..settings
        };
        Server::start(settings, catalogue())
    })
}

/// No room has a code that starts with a zero.
fn wrong_code(number: u32) -> String {
    format!("{number:06}")
}

async fn guarded_room(origin: &Origin) -> (String, Wire) {
    let link = origin
        .open_room(json!({"game": "trial", "capacity": 65}))
        .await;
    let (mut owner, _) = Wire::call(&link, Transport::Quic, hello(&link, 0))
        .await
        .unwrap();
    owner.set_password("owl").await;
    (link, owner)
}

fn knock(link: &str, number: u8, password: &str) -> Hello {
    Hello {
        password: Some(Password::new(password)),
        ..hello(link, number)
    }
}

#[tokio::test]
async fn sixty_four_clumsy_friends_behind_one_router_all_get_in_at_once() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let stand = stand(Settings::default().people_per_address, Some(ELSEWHERE));
    let origin = &stand.origin;
    let (link, _owner) = guarded_room(origin).await;
    let friend = async |number: u8| {
        for _ in 0..30 {
            assert_eq!(origin.get("/api/games").await.status, 200);
        }
        for slip in 0..3 {
            let path = format!("/api/rooms/{}", wrong_code(u32::from(number) * 3 + slip));
            assert_eq!(origin.get(&path).await.status, 404);
        }
        origin.open_room(json!({"game": "trial"})).await;
        let transport = TRANSPORTS[usize::from(number) % 3];
        let slip = Wire::call(&link, transport, knock(&link, number, "fowl")).await;
        assert_eq!(slip.err().unwrap().cause, Cause::WrongPassword);
        Wire::call(&link, transport, knock(&link, number, "owl"))
            .await
            .unwrap()
    };
    let _seated = join_all((1..=64).map(friend)).await;
    // Then each browser opens its six connections, and races both transports for the menus.
    let _idle = join_all((0..64 * 8).map(|_| TcpStream::connect(origin.address))).await;
    origin.await_players(&link, 65).await;
}

#[tokio::test]
async fn a_guesser_is_refused_even_a_right_code_on_every_way_in_but_keeps_the_rooms_that_it_knew() {
    let stand = stand(1, Some(ELSEWHERE));
    let origin = &stand.origin;
    let known = origin.open_room(json!({"game": "trial"})).await;
    let unknown = origin.open_room(json!({"game": "trial"})).await;
    origin.await_players(&known, 0).await;
    assert_eq!(
        origin.get(&format!("/r/{}", wrong_code(0))).await.status,
        404
    );
    assert_eq!(
        origin
            .get(&format!("/api/rooms/{}", wrong_code(1)))
            .await
            .status,
        404
    );
    let enquire = async |code: &str| {
        let mut wire = Wire::open(&known, Transport::Quic).await;
        wire.link
            .outbox
            .send(Packet::from(&Enquiry::Find(code.parse().unwrap())));
        wire.farewell().await.cause
    };
    let call = async |link: &str| {
        Wire::call(link, Transport::Quic, hello(link, 1))
            .await
            .err()
    };
    assert_eq!(enquire(&wrong_code(2)).await, Cause::Unknown);
    assert_eq!(
        call(&origin.link(wrong_code(3))).await.unwrap().cause,
        Cause::Unknown
    );

    for code in [&wrong_code(4), &unknown[unknown.len() - 6..]] {
        for path in [
            format!("/r/{code}"),
            format!("/r/{code}/"),
            format!("/api/rooms/{code}"),
        ] {
            assert_eq!(origin.get(&path).await.status, 429, "{path}");
        }
        assert_eq!(enquire(code).await, Cause::Limited);
        assert_says(
            &call(&origin.link(code)).await.unwrap().text,
            "too many wrong room codes",
        );
    }
    assert_eq!(call(&known).await, None);
    assert_eq!(
        call(&format!("http://{}/?game=arena", origin.address)).await,
        None
    );
}

#[tokio::test]
async fn a_guesser_is_refused_even_the_right_password_and_a_seated_neighbour_still_comes_back() {
    let stand = stand(1, Some(ELSEWHERE));
    let (link, _owner) = guarded_room(&stand.origin).await;
    let call = async |hello| Wire::call(&link, Transport::Quic, hello).await;
    let (_, token) = call(knock(&link, 1, "owl")).await.unwrap();
    let guesses = join_all((0..6).map(|_| call(knock(&link, 2, "fowl")))).await;
    let causes = guesses.into_iter().map(|guess| guess.err().unwrap().cause);
    assert_eq!(
        causes
            .filter(|cause| *cause == Cause::WrongPassword)
            .count(),
        4
    );
    let refused = call(knock(&link, 2, "owl")).await.err().unwrap();
    assert_says(&refused.text, "too many wrong passwords");

    let back = |resume, number| Hello {
        resume: Some(resume),
        ..knock(&link, number, "owl")
    };
    assert!(call(back(token, 1)).await.is_ok());
    let pretence = call(back(parlor_protocol::Token([0; 16]), 2)).await;
    assert_eq!(pretence.err().unwrap().cause, Cause::PasswordNeeded);
}

#[tokio::test]
async fn an_address_has_only_so_many_connections_of_all_transports_and_gets_them_back() {
    let stand = stand(1, Some(ELSEWHERE));
    let (link, mut held) = (stand.link(), Vec::new());
    for number in 0..16 {
        let call = Wire::call(
            &link,
            TRANSPORTS[usize::from(number) % 3],
            hello(&link, number),
        );
        held.push(call.await.unwrap());
    }
    let gets_in = async |transport| {
        let known = KnownServers::default();
        let mut link = dial(&link.parse().unwrap(), Some(transport), &known)
            .await
            .ok()?;
        link.outbox.send(Packet::from(&Enquiry::Listed));
        link.inbox.next().await.ok()
    };
    for transport in TRANSPORTS {
        assert_eq!(gets_in(transport).await, None, "{transport:?}");
    }
    held.clear();
    eventually("a free connection", async || {
        gets_in(Transport::WebSocket).await
    })
    .await;
}

#[tokio::test]
async fn behind_a_proxy_each_forwarded_address_has_its_own_rooms_sockets_tokens_and_requests() {
    let stand = stand(1, Some(HERE));
    let from = |number: u8| format!("X-Forwarded-For: 198.51.100.{number}\r\n");
    let mut sockets = Vec::new();
    for _ in 0..16 {
        sockets.push(stand.origin.websocket_with(&from(1)).await.unwrap());
    }
    assert!(stand.origin.websocket_with(&from(1)).await.is_none());
    assert!(stand.origin.websocket_with(&from(2)).await.is_some());

    for (number, start, allowed, what) in [
        (3, "POST /api/rooms", 8..=8, "new rooms"),
        (4, "GET /api/admin", 1..=1, "wrong admin tokens"),
        // Some come back meanwhile.
        (5, "GET /healthz", 128..=1000, "requests"),
    ] {
        let ask = async |number| {
            let headers = from(number) + "Authorization: Bearer not-the-admin-token\r\n";
            stand
                .origin
                .request(start, &headers, br#"{"game": "trial"}"#)
                .await
        };
        let replies = join_all((0..=*allowed.start() * 2).map(|_| ask(number))).await;
        let (refused, served): (Vec<_>, Vec<_>) =
            replies.iter().partition(|reply| reply.status == 429);
        assert!(allowed.contains(&served.len()), "{start}: {}", served.len());
        assert_says(&refused[0].text(), what);
        assert_ne!(ask(number + 100).await.status, 429);
    }
}

#[tokio::test]
async fn loopback_has_no_limits_unless_a_proxy_is_named() {
    for (proxy, last) in [(None, 404), (Some(HERE), 429)] {
        let stand = stand(1, proxy);
        let mut status = 0;
        for number in 0..5 {
            status = stand
                .origin
                .get(&format!("/api/rooms/{}", wrong_code(number)))
                .await
                .status;
        }
        assert_eq!(status, last);
    }
}
