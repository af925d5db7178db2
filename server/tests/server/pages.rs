//! The web client's pages and files.

use crate::stand::{Stand, assert_says, catalogue};
use parlor_server::{Server, Settings, WebFile};

const fn file(name: &'static str, plain: &'static [u8]) -> WebFile {
    WebFile {
        name,
        plain,
        gzip: b"in gzip",
        brotli: b"in brotli",
    }
}

const FILES: &[WebFile] = &[
    file("index.html", b"start page"),
    file("play.html", b"play page"),
    file("offline.js", b"worker"),
    file("parlor-0a1b.js", b"script"),
    file("parlor-0a1b.wasm", b"module"),
];

fn stand() -> Stand {
    let web = FILES;
    Stand::with(|settings| Server::start(Settings { web, ..settings }, catalogue()))
}

#[tokio::test]
async fn a_file_comes_in_the_best_encoding_that_is_accepted_and_is_cached_for_good() {
    let origin = &stand().origin;
    for (accepted, encoding, body) in [
        ("gzip, deflate, br, zstd", Some("br"), "in brotli"),
        ("gzip, deflate", Some("gzip"), "in gzip"),
        ("br;q=0, GZIP ; q=0.5", Some("gzip"), "in gzip"),
        ("identity", None, "module"),
        ("", None, "module"),
    ] {
        let headers = format!("Accept-Encoding: {accepted}\r\n");
        let start = "GET /assets/parlor-0a1b.wasm";
        let reply = origin.request(start, &headers, b"").await;
        assert_eq!(reply.text(), body);
        assert_eq!(reply.header("content-encoding"), encoding);
        assert_eq!(reply.header("content-type"), Some("application/wasm"));
        assert_eq!(reply.header("vary"), Some("accept-encoding"));
        assert_says(reply.header("cache-control").unwrap(), "immutable");
    }
    let head = "HEAD /assets/parlor-0a1b.js";
    let head = origin.request(head, "", b"").await;
    assert_says(head.header("content-type").unwrap(), "text/javascript");
    assert_eq!(head.header("content-length"), Some("6"));
    assert_eq!(head.body, b"");
}

#[tokio::test]
async fn pages_are_never_cached_and_an_unknown_room_gets_its_page_with_a_404() {
    let stand = stand();
    let room = format!("/r/{}?transport=websocket", stand.server.front_room());
    for (path, status, body) in [
        ("/", 200, "start page"),
        (&room, 200, "play page"),
        ("/r/000001", 404, "play page"),
    ] {
        let reply = stand.origin.get(path).await;
        assert_eq!((reply.status, reply.text().as_str()), (status, body));
        assert_eq!(reply.header("cache-control"), Some("no-cache"));
        assert_says(reply.header("content-type").unwrap(), "text/html");
    }
}

#[tokio::test]
async fn the_service_worker_is_never_cached_so_that_an_upgrade_is_seen() {
    let reply = stand().origin.get("/offline.js").await;
    assert_eq!(
        (reply.text().as_str(), reply.header("cache-control")),
        ("worker", Some("no-cache"))
    );
    assert_says(reply.header("content-type").unwrap(), "text/javascript");
}

#[tokio::test]
async fn a_games_name_leads_to_its_public_room_by_a_relative_link() {
    let stand = stand();
    let code = stand.server.front_room();
    let reply = stand.origin.get("/?game=Arena&tier=phone").await;
    let location = format!("r/{code}?game=Arena&tier=phone");
    assert_eq!(reply.status, 303);
    assert_eq!(reply.header("location"), Some(location.as_str()));

    let reply = stand.origin.get(&format!("/r/{code}/?tier=phone")).await;
    let location = format!("../{code}?tier=phone");
    assert_eq!(reply.header("location"), Some(location.as_str()));

    let reply = stand.origin.get("/?game=%3Cb%3E").await;
    assert_eq!(reply.status, 404);
    assert_says(&reply.text(), r#"unknown game "<b>""#);
    assert_says(reply.header("content-type").unwrap(), "text/plain");
    assert_eq!(reply.header("x-content-type-options"), Some("nosniff"));
}

#[tokio::test]
async fn only_the_clients_own_hashed_files_are_served() {
    let origin = &stand().origin;
    for name in [
        "old-ffff.js",
        "play.html",
        "offline.js",
        "..%2Fidentity.json",
        "../x",
    ] {
        let reply = origin.get(&format!("/assets/{name}")).await;
        assert_eq!(
            (reply.status, reply.header("cache-control")),
            (404, Some("no-store"))
        );
    }
}

#[tokio::test]
async fn a_server_without_its_web_client_says_how_to_build_one() {
    let reply = Stand::new().origin.get("/").await;
    assert_eq!(reply.status, 503);
    assert_says(&reply.text(), "cargo xtask dist");
}
