//! The page as an installed app: with no server, and when the server comes back newer.

use crate::harness::{Client, Page, Server, isolated, until};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

const NEXT_HASH: &str = "0123456789ab";
/// Writes the hash of its script on each page.
const SHOW_BUILD: &str = "addEventListener('DOMContentLoaded', () => document.body.append(
    `build ${document.querySelector('script').src.split('.').at(-2)}`))";

fn get(path: &str) -> Vec<u8> {
    let agent = ureq::Agent::config_builder()
        .proxy(None)
        .build()
        .new_agent();
    let response = agent.get(format!("{}{path}", Server::ADDRESS)).call();
    let mut body = response.unwrap().into_body();
    body.with_config().limit(u64::MAX).read_to_vec().unwrap()
}

/// The running server's files, as a build of another hash would have them.
fn next_build(paths: &[String], hash: &str) -> BTreeMap<String, Vec<u8>> {
    let renamed = |path: &String| {
        let bytes = String::from_utf8(get(path)).map(|text| text.replace(hash, NEXT_HASH));
        let bytes = bytes.map_or_else(|binary| binary.into_bytes(), String::into_bytes);
        (path.replace(hash, NEXT_HASH), bytes)
    };
    paths.iter().map(renamed).collect()
}

/// Stands in for an upgraded server, for as long as the test runs.
fn serve(files: BTreeMap<String, Vec<u8>>) {
    let (listener, files) = (
        TcpListener::bind("127.0.0.1:8787").unwrap(),
        &*Box::leak(Box::new(files)),
    );
    let answer = move |mut stream: std::net::TcpStream| {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        let path = head.first()?.split([' ', '?']).nth(1)?;
        let kind = match path.rsplit('.').next()? {
            "js" => "text/javascript",
            "wasm" => "application/wasm",
            "css" => "text/css",
            _ => "text/html",
        };
        let body = files.get(path)?;
        let head = format!(
            "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all(&[head.as_bytes(), body].concat()).ok()
    };
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(move || answer(stream));
        }
    });
}

#[test]
fn the_installed_app_plays_with_no_server_and_gives_way_to_an_upgrade() {
    isolated(|| {
        let mut server = Server::start();
        let link = server.arena(1, 0);
        let page = Page::open(
            Server::ADDRESS,
            json!({"installable": true, "script": SHOW_BUILD}),
        );
        let devtools = |method: &str| page.order("devtools", json!([method, {}]));
        let kept = "navigator.serviceWorker.ready.then(() => caches.keys()).then(async ([name]) =>
            (await (await caches.open(name)).keys()).map(({url}) => new URL(url).pathname))";
        let mut paths: Vec<String> = serde_json::from_value(page.evaluate(kept)).unwrap();
        let hash = paths[0].rsplit('.').nth(1).unwrap().to_owned();
        assert_eq!(devtools("Page.getAppManifest")["errors"], json!([]));
        let obstacles = devtools("Page.getInstallabilityErrors")["installabilityErrors"].take();
        let is_the_tests_own = |error: &Value| error["errorId"] == "in-incognito";
        assert!(
            obstacles.as_array().unwrap().iter().all(is_the_tests_own),
            "{obstacles}"
        );
        paths.extend(["/offline.js", link.trim_start_matches(Server::ADDRESS)].map(str::to_owned));
        let upgrade = next_build(&paths, &hash);

        server.stop();
        devtools("Network.clearBrowserCache");
        page.order("visit", format!("{}/?game=arena", Server::ADDRESS).into());
        let local = page.until_playing();
        assert_eq!([&local["link"], &local["game"]], ["local", "arena"]);
        page.key("KeyW", true);
        page.until_moved(&local, 0.3);
        page.key("KeyW", false);

        page.order("visit", link.clone().into());
        page.until_shown("Play here with bots");
        page.until_shown(&format!("build {hash}"));
        let inline = "document.head.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}));
            typeof ran";
        assert_eq!(
            page.evaluate(inline),
            "undefined",
            "the kept page has no policy"
        );
        serve(upgrade);
        page.until_shown(&format!("build {NEXT_HASH}"));
        page.until("the new build runs", |state| !state.is_null());
        assert_eq!(page.evaluate("location.href"), link);
        let is_new = |names: &Value| matches!(&names.as_array().unwrap()[..], [name] if name.to_string().contains(NEXT_HASH));
        until("only it is kept", || page.evaluate("caches.keys()"), is_new);
    });
}
