//! A browser's way in: why it has no VR, plain HTTP, and a server that is upgraded under it.

use crate::harness::{Client, Page, Server, ip, isolated, until};
use parlor_server::{Settings, WebFile};
use serde_json::json;
use std::io::Write;
use std::path::Path;
use tokio::runtime::Runtime;

#[test]
fn the_start_page_says_why_there_is_no_vr_button_and_plain_http_plays_flat() {
    isolated(|| {
        ip("address add 192.0.2.7/32 dev lo");
        let _server = Server::start();
        // Each query stands for another kind of browser.
        let script = "if (location.search === '?old') delete Navigator.prototype.xr;
            if (location.search === '?headset') navigator.xr.isSessionSupported = async () => true;
            if (location.protocol === 'https:') WebSocket = WebTransport = undefined;";
        let phone = json!({"script": script, "phone": true, "width": 320, "height": 480});
        let page = Page::open("http://192.0.2.7:8787/", phone);
        page.until_shown("only over HTTPS");
        page.evaluate("document.querySelector('#secure').scrollIntoView()");
        page.screenshot().keep("start-without-https");
        page.order("click", json!({"role": "link", "name": "Open with HTTPS"}));
        page.until_shown("finds no headset");
        for (query, reason) in [("old", "has no WebXR"), ("headset", "headset is ready")] {
            page.order("visit", format!("https://192.0.2.7:8787/?{query}").into());
            page.until_shown(reason);
        }

        // As on an iPhone, the page has come, and its sockets do not open.
        page.order("visit", "https://192.0.2.7:8787/?game=arena".into());
        page.until_shown("Play without HTTPS");
        page.screenshot().keep("sockets-refused");
        page.order(
            "click",
            json!({"role": "link", "name": "Play without HTTPS"}),
        );
        let start = page.until_playing();
        assert_eq!(page.evaluate("isSecureContext"), false);
        page.key("KeyW", true);
        page.until_moved(&start, 0.3);
    });
}

/// The built web client, as a build of this hash would have it. Its pages may be another build's.
fn build(hash: &str, pages: &str) -> &'static [WebFile] {
    let folder = std::env::var("PARLOR_WEB").unwrap();
    let names = std::fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    let built = names
        .iter()
        .find_map(|name| name.strip_suffix(".done"))
        .unwrap();
    let file = |name: &str| {
        let named = if name.ends_with(".html") { pages } else { hash };
        let read =
            |ending| std::fs::read(Path::new(&folder).join(format!("{name}{ending}"))).unwrap();
        let (plain, brotli) = match String::from_utf8(read("")) {
            Ok(text) => {
                let text = text.replace(built, named);
                let mut packer = brotli::CompressorWriter::new(Vec::new(), 4096, 1, 22);
                packer.write_all(text.as_bytes()).unwrap();
                (text.into_bytes(), packer.into_inner())
            }
            Err(binary) => (binary.into_bytes(), read(".br")),
        };
        WebFile {
            name: name.replace(built, hash).leak(),
            plain: plain.leak(),
            // On localhost a browser takes Brotli.
            gzip: &[],
            brotli: brotli.leak(),
        }
    };
    Vec::from_iter(
        names
            .iter()
            .filter_map(|name| name.strip_suffix(".br"))
            .map(file),
    )
    .leak()
}

#[test]
fn after_an_upgrade_an_open_page_reloads_once_into_the_same_room() {
    isolated(|| {
        let data = tempfile::tempdir().unwrap();
        // Its connections end with its runtime, as they do with a program.
        let start = |web| {
            let runtime = Runtime::new().unwrap();
            let settings = Settings {
                web,
                data: data.path().to_owned(),
                ..Settings::default()
            };
            let start =
                async { parlor_server::Server::start(settings, parlor_catalogue::catalogue()) };
            (runtime.block_on(start).unwrap(), runtime)
        };
        let script = "sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
            addEventListener('DOMContentLoaded', () => document.body.append(`load ${sessionStorage.loads}.`));";
        let server = start(build("old", "old"));
        let page = Page::open(
            Server::ADDRESS,
            json!({"script": script, "width": 64, "height": 36}),
        );
        page.until_shown("Portal Arena");
        page.evaluate("document.querySelector('#games button').click()");
        let room = page.until_playing()["room"].take();
        let is_back = |loads: &str| {
            page.until_shown(loads);
            page.until("it is back", |state| {
                state["trouble"].is_null() && state["room"] == room
            });
            page.pass_frames(2);
            page.until_shown(loads);
        };
        let replace = |(server, runtime): (parlor_server::Server, Runtime), web| {
            // A page that is still busy starting may take the server for silent before it is told.
            page.pass_frames(2);
            page.pass_snapshots(2);
            runtime.block_on(server.stop());
            drop(runtime);
            page.until_shown("shutting down");
            until(
                "the port is free",
                || std::net::UdpSocket::bind("0.0.0.0:8787").is_ok(),
                |free| *free,
            );
            start(web)
        };

        let server = replace(server, build("old", "old"));
        is_back("load 2.");
        let server = replace(server, build("new", "new"));
        is_back("load 3.");
        assert!(
            page.evaluate("document.scripts[0].src")
                .to_string()
                .contains(".new.")
        );

        // A cache that holds on to a page whose files are gone gets one attempt, and no more.
        let _server = replace(server, build("newest", "stale"));
        // Importing the page's first script waits until that has compared the builds.
        let compared = "import(document.scripts[0].src)";
        page.until_shown("load 4.");
        page.evaluate(&format!("{compared}.then(() => 0)"));
        page.evaluate(
            "delete sessionStorage['parlor.reloaded-for']; setTimeout(() => location.reload())",
        );
        page.until_shown("load 6.");
        page.evaluate(&format!(
            "{compared}.then(() => fetch('../healthz')).then(() => 0)"
        ));
        page.until_shown("load 6.");
    });
}
