//! The JSON API, health and metrics.

use crate::stand::{Player, Reply, Stand, Wire, assert_says, catalogue};
use parlor_play::Seat;
use parlor_protocol::Transport;
use parlor_server::{Server, Settings};
use serde_json::json;

#[track_caller]
fn assert_refused(reply: &Reply, status: u16, cause: &str) {
    assert_eq!(reply.status, status, "{}", reply.text());
    assert_says(reply.json()["error"].as_str().unwrap(), cause);
}

#[tokio::test]
async fn a_new_room_has_a_six_digit_code_a_link_and_what_was_asked_for() {
    let stand = Stand::new();
    let wish = json!({
        "game": "arena", "seed": u64::MAX, "capacity": 3, "name": "Friday", "options": {"bots": 2}
    });
    let reply = stand.origin.post_room(wish).await;
    assert_eq!(reply.status, 200);
    let room = reply.json();
    let code = room["code"].as_str().unwrap();
    assert!(code.len() == 6 && code.bytes().all(|byte| byte.is_ascii_digit()));
    let link = stand.origin.link(code);
    let expected = json!({
        "code": code, "link": link, "name": "Friday", "listed": false,
        "game": "arena", "players": 0, "capacity": 3, "locked": false, "password": false,
    });
    assert_eq!(room, expected);
    let found = stand.origin.get(&format!("/api/rooms/{code}")).await;
    assert_eq!(found.json(), expected);

    let (_, setup) = Wire::open(&link, Transport::Quic).await.join().await;
    assert_eq!(setup.seed, u64::MAX);
    assert_eq!(setup.options, br#"{"bots":2}"#);
}

#[tokio::test]
async fn players_counts_clients_and_not_the_games_own_bots() {
    let stand = Stand::new();
    let mut player = Player::join(&stand.link(), Transport::WebSocket).await;
    let with_bots = |seat: &mut Seat| seat.members().values().any(|member| member.bot);
    player.until("the game's bots", with_bots).await;
    stand.origin.await_players(&stand.link(), 1).await;
    player.with(Seat::leave);
    stand.origin.await_players(&stand.link(), 0).await;
}

#[tokio::test]
async fn each_game_has_a_listed_room_and_other_rooms_are_listed_only_on_request() {
    let origin = &Stand::new().origin;
    for (name, listed) in [("Hidden", None), ("Open", Some(true))] {
        let wish = json!({"game": "arena", "name": name, "listed": listed});
        origin.open_room(wish).await;
    }
    let rooms = origin.get("/api/rooms").await.json();
    let rooms = rooms.as_array().unwrap().iter();
    let mut names: Vec<_> = rooms.map(|room| room["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["Open", "Portal Arena", "Trial"]);
    let games = origin.get("/api/games").await.json();
    assert_eq!([&games[0]["game"], &games[1]["game"]], ["arena", "trial"]);
}

#[tokio::test]
async fn a_rooms_name_stays_text() {
    let origin = &Stand::new().origin;
    let name = r#"<script>alert("é & ☃")</script>'; \u0000"#;
    let wish = json!({"game": "arena", "name": name, "listed": true});
    assert_eq!(origin.post_room(wish).await.json()["name"], name);
    let list = origin.get("/api/rooms").await;
    assert_eq!(list.header("x-content-type-options"), Some("nosniff"));
    let rooms = list.json();
    let mut rooms = rooms.as_array().unwrap().iter();
    assert!(rooms.any(|room| room["name"] == name));
}

#[tokio::test]
async fn a_body_as_an_editor_saves_it_reads_like_a_clean_one() {
    let origin = &Stand::new().origin;
    let body = "\u{feff}{\r\n \"game\": \" Arena\",\r\n \"name\": \" Mine \"\r\n}\r\n";
    let room = origin.post_room(body).await.json();
    assert_eq!([&room["game"], &room["name"]], ["arena", "Mine"]);
}

#[tokio::test]
async fn a_wrong_wish_is_refused_with_its_cause() {
    let origin = &Stand::new().origin;
    let arena = |key: &str, value| json!({"game": "arena", key: value}).to_string();
    for (body, cause) in [
        (String::new(), "JSON"),
        ("game=arena".to_owned(), "JSON"),
        ("{}".to_owned(), "missing field `game`"),
        (arena("game", json!("chess")), "the games are: arena"),
        (arena("game", json!(7)), "game must be text"),
        (arena("colour", json!(1)), "unknown field `colour`"),
        (arena("seed", json!(-1)), "seed must be a whole number"),
        (arena("seed", json!("7")), "seed must be a whole number"),
        (arena("capacity", json!(1.5)), "capacity must be"),
        (arena("capacity", json!(0)), "from 1 to 256"),
        (arena("capacity", json!(65_537)), "from 1 to 256"),
        (arena("name", json!("x".repeat(65))), "at most 64"),
        (arena("name", json!("two\nlines")), "one line"),
        (arena("name", json!("two\u{2028}lines")), "one line"),
        (arena("options", json!([])), "options must be an object"),
        (arena("options", json!({"bots": 99})), "at most 15 bots"),
        (arena("options", json!({"a": "x".repeat(9000)})), "8192"),
    ] {
        assert_refused(&origin.post_room(body).await, 400, cause);
    }
    for length in [16_385, 8_000_000] {
        assert_refused(
            &origin.post_room(" ".repeat(length)).await,
            413,
            "16384 bytes",
        );
    }
    origin.await_metric("parlor_rooms 2").await;
}

#[tokio::test]
async fn a_wrong_request_is_refused_with_its_cause() {
    let origin = &Stand::new().origin;
    for (start, status, cause) in [
        ("GET /api/rooms/000001", 404, "unknown room 000001"),
        ("GET /api/rooms/abc", 404, "six digits"),
        ("GET /nothing", 404, "no such page"),
        ("GET /play", 400, "WebSocket"),
        ("DELETE /api/rooms", 405, "method"),
    ] {
        assert_refused(&origin.request(start, "", b"").await, status, cause);
    }
    let chunks = b"POST /api/rooms HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n";
    assert_refused(&origin.exchange(chunks).await, 400, "cannot be read");
    assert_eq!(origin.exchange(b"\0\xff what\r\n\r\n").await.status, 400);
    assert_eq!(origin.get("/healthz").await.text(), "ok\n");
}

#[tokio::test]
async fn links_follow_the_public_url_if_there_is_one() {
    let public_url = "https://games.example/party/".parse().ok();
    let stand = Stand::with(|settings| {
        let settings = Settings {
            public_url,
            ..settings
        };
        Server::start(settings, catalogue())
    });
    let link = stand.origin.open_room(json!({"game": "arena"})).await;
    assert_eq!(&link[..link.len() - 6], "https://games.example/party/r/");
}

#[tokio::test]
async fn metrics_count_rooms_from_the_start_and_players_while_they_stay() {
    let stand = Stand::new();
    let origin = &stand.origin;
    origin.await_metric("parlor_rooms 2").await;
    for format in ["text/plain", "application/openmetrics-text"] {
        let accept = format!("Accept: {format}\r\n");
        let reply = origin.request("GET /metrics", &accept, b"").await;
        assert_says(reply.header("content-type").unwrap(), format);
    }
    let player = Player::join(&stand.link(), Transport::Quic).await;
    let connections = r#"parlor_connections{transport="quic"}"#;
    origin.await_metric("parlor_players 1").await;
    origin.await_metric(&format!("{connections} 1")).await;
    player.with(Seat::leave);
    origin.await_metric("parlor_players 0").await;
    origin.await_metric(&format!("{connections} 0")).await;
}
