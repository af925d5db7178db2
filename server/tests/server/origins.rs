//! Other sites' pages may link to a server and do nothing else; its own pages may use only it.

use crate::stand::{Stand, assert_says, catalogue, in_time};
use parlor_server::{Server, Settings};
use web_transport_quinn::proto::ConnectRequest;

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

fn stand() -> Stand {
    Stand::with(|settings| {
        let public_url = Some("https://games.example/party".parse().unwrap());
        Server::start(
            Settings {
                public_url,
                ..settings
            },
            catalogue(),
        )
    })
}

#[tokio::test]
async fn the_api_and_websocket_answer_only_programs_and_the_servers_own_pages() {
    let stand = stand();
    let here = stand.origin.address;
    for (origin, is_ours) in [
        (format!("http://{here}"), true),
        (format!("https://{here}"), true),
        ("https://games.example".into(), true),
        ("http://games.example".into(), false),
        ("https://games.example.other.example".into(), false),
        ("http://127.0.0.1:1".into(), false),
        ("null".into(), false),
    ] {
        let header = format!("Origin: {origin}\r\n");
        let body = br#"{"game": "arena"}"#;
        let made = stand.origin.request("POST /api/rooms", &header, body).await;
        assert_eq!(made.status, if is_ours { 200 } else { 403 }, "{origin}");
        assert_eq!(
            stand.origin.websocket_with(&header).await.is_some(),
            is_ours,
            "{origin}"
        );
        if !is_ours {
            let refused = stand
                .origin
                .request("GET /play", &(header + UPGRADE), b"")
                .await;
            assert_says(&refused.text(), "public_url");
        }
    }
}

#[tokio::test]
async fn another_site_may_link_to_a_room_but_not_load_it_as_a_picture_or_a_frame() {
    let stand = stand();
    for (mode, destination, status) in [
        ("navigate", "document", 303),
        ("no-cors", "image", 403),
        ("navigate", "iframe", 403),
    ] {
        let headers = format!(
            "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Mode: {mode}\r\nSec-Fetch-Dest: {destination}\r\n"
        );
        let reply = stand
            .origin
            .request("GET /?game=arena", &headers, b"")
            .await;
        assert_eq!(reply.status, status, "{destination}");
    }
}

#[tokio::test]
async fn webtransport_opens_only_for_the_servers_own_pages() {
    let stand = stand();
    let pin = stand.origin.get("/api/webtransport").await.json();
    let hash = serde_json::from_value(pin["hash"].clone()).unwrap();
    let client = web_transport_quinn::ClientBuilder::new();
    let client = client.with_server_certificate_hashes(vec![hash]).unwrap();
    let url: url::Url = format!("https://{}/play", stand.origin.address)
        .parse()
        .unwrap();
    for (origin, is_ours) in [
        ("https://127.0.0.1:443", true),
        ("https://games.example", true),
        ("https://other.example", false),
        ("null", false),
    ] {
        let mut request = ConnectRequest::new(url.clone());
        request.headers.insert("origin", origin.parse().unwrap());
        match in_time("an answer", client.connect(request)).await {
            Ok(_) => assert!(is_ours, "{origin}"),
            Err(error) => assert!(
                !is_ours && format!("{error:?}").contains("403"),
                "{origin}: {error:?}"
            ),
        }
    }
}

#[tokio::test]
async fn every_answer_has_a_policy_that_names_only_this_server() {
    let stand = stand();
    let port = stand.origin.address.port();
    for path in ["/", "/r/000001", "/api/games", "/nowhere"] {
        let reply = stand.origin.get(path).await;
        let policy = reply.header("content-security-policy").unwrap();
        for part in [
            "default-src 'none';",
            "script-src 'self' 'wasm-unsafe-eval';",
            "frame-ancestors 'none'",
        ] {
            assert_says(policy, part);
        }
        assert_says(
            policy,
            &format!(" wss://games.example https://games.example:{port} "),
        );
        assert!(
            !policy.contains("'unsafe-") && !policy.contains('*'),
            "{policy}"
        );
        assert_eq!(reply.header("referrer-policy"), Some("no-referrer"));
    }
    let odd = b"GET / HTTP/1.1\r\nHost: a;script-src\r\nConnection: close\r\n\r\n";
    let reply = stand.origin.exchange(odd).await;
    assert_eq!(
        reply
            .header("content-security-policy")
            .unwrap()
            .matches("script-src")
            .count(),
        1
    );
}
