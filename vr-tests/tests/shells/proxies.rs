//! The server behind real proxies, set up by the manual's own text, with only TCP open.

use crate::harness::{Client, Page, Process, Server, ip, is_full_run, isolated, issue};
use crate::harness::{outcome, program, repository, run, tool, until};
use crate::networks::{UDP, drop_packets};
use serde_json::json;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// In place of the manual's name. Whoever connects to it comes from it too, and not from loopback.
const HOST: &str = "192.0.2.7";

/// The manual's first block of code in this language that has this text in it.
fn manual(language: &str, text: &str) -> String {
    let page = fs::read_to_string(repository().join("docs/hosting.md")).unwrap();
    let mut blocks = page
        .split("```")
        .filter_map(|block| block.strip_prefix(language));
    let block = blocks.find(|block| block.contains(text)).unwrap();
    block
        .replace("/etc/letsencrypt/live/games.example/", "")
        .replace("games.example", HOST)
}

/// It closes a socket that is quiet for 30 s.
fn nginx(folder: &Path) -> Process {
    issue(folder, HOST);
    let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let scratch = scratch
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .join(" ");
    let settings = format!(
        "daemon off; master_process off; user root root; pid pid; events {{}}
         http {{ access_log off; proxy_read_timeout 30s; {scratch} {} }}",
        manual("nginx", "proxy_pass")
    );
    fs::write(folder.join("nginx.conf"), settings).unwrap();
    Process::start(
        tool("nginx")
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(folder),
    )
}

/// It signs its own certificate, and leaves the system's list of authorities alone.
fn caddy(folder: &Path) -> Process {
    let own = "{\nadmin off\nlocal_certs\nskip_install_trust\n}";
    fs::write(
        folder.join("Caddyfile"),
        format!("{own}{}", manual("caddyfile", "reverse_proxy")),
    )
    .unwrap();
    let homes = ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder));
    Process::start(tool("caddy").arg("run").envs(homes).current_dir(folder))
}

fn play_behind(proxy: fn(&Path) -> Process, idle: Duration) {
    ip(&format!("address add {HOST}/32 dev lo"));
    drop_packets(&[UDP]);
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("server.toml");
    fs::write(&settings, manual("toml", "proxies")).unwrap();
    let server = Server::start_with(&format!("--config {}", settings.display()));
    let (proxy, site) = (proxy(folder.path()), format!("https://{HOST}/parlor"));
    let ready = [
        "--disable",
        "--silent",
        "--insecure",
        "--noproxy",
        "*",
        &format!("{site}/readyz"),
    ];
    let look = || (outcome(Command::new("curl").args(ready)).1, proxy.output());
    until("the proxy answers", look, |(answer, _)| answer == "ready\n");

    let page = Page::open(&site, json!({"width": 64, "height": 36}));
    page.until_shown("Portal Arena");
    page.evaluate("document.querySelector('#games button').click()");
    let state = page.until_playing();
    let link = format!("{site}/r/{}", state["room"].as_str().unwrap());
    assert_eq!([&state["link"], &state["game"]], ["websocket", "lobby"]);
    assert_eq!(page.evaluate("location.origin + location.pathname"), link);
    let bots = run(Command::new(program("parlor-server")).args([
        "bots",
        &link,
        "--count=2",
        "--seconds=0.5",
    ]));
    assert!(bots.contains(r#""transports":{"websocket":2}"#), "{bots}");
    let log = server.process.output();
    assert!(
        log.contains(&format!("client={HOST}")) && !log.contains("client=127."),
        "{log}"
    );

    if !idle.is_zero() {
        let (started, seats) = (Instant::now(), log.matches("a player connected").count());
        let (sound, report) =
            outcome(Command::new(program("parlor-server")).args(["doctor", &link]));
        assert!(!sound && report.contains("Friends can play"), "{report}");
        page.until("the player has been idle", |_| started.elapsed() > idle);
        let log = server.process.output();
        assert_eq!(log.matches("a player connected").count(), seats, "{log}");
        assert_eq!(page.pass_frames(1)["link"], "websocket");
    }
}

#[test]
fn friends_play_behind_nginx_and_an_idle_one_outlasts_its_patience() {
    if is_full_run() {
        isolated(|| play_behind(nginx, Duration::from_secs(35)));
    }
}

#[test]
fn friends_play_behind_caddy() {
    if is_full_run() {
        isolated(|| play_behind(caddy, Duration::ZERO));
    }
}
