//! "Host a room": the native client as the only server.

use super::players::Player;
use crate::harness::{
    Client, Native, Page, Screen, ip, is_full_run, isolated, other, program, script,
};
use serde_json::json;
use std::net::TcpListener;
use std::path::Path;

/// From a local room, a pad opens a room that a page on the LAN joins. Returns the page's link.
pub(crate) fn host_a_friend(parlor: &Path) -> String {
    ip("address replace 192.0.2.7/32 dev lo");
    let screen = Screen::start();
    let mut command = screen.command("umockdev-wrapper");
    command
        .arg("/usr/bin/python3")
        .arg(script("gamepad.py"))
        .args(["sh", "-c", r#""$0" "$@"; echo "ended with $?""#])
        .arg(parlor);
    command.current_dir(std::env::temp_dir());
    let native = Native::start(command, "--offline --name Host --size 640x360");
    native.until_playing();
    let host = Player::native_pad(&native);
    host.open_menu();
    host.choose("host");
    host.choose("start");
    let hosting = native.until("it is in its own room", |state| {
        ["quic", "websocket"]
            .iter()
            .any(|link| state["link"] == *link)
            && state["room"].is_string()
    });

    host.open_menu();
    host.choose("invite");
    let invitation = native.until("the link is shown", |state| {
        state["menu"]["texts"][1].to_string().contains("192.0.2.7")
    });
    let link = invitation["menu"]["texts"][1].as_str().unwrap().to_owned();
    let friend = Page::open(
        &format!("{link}?name=Friend"),
        json!({"width": 64, "height": 36}),
    );
    assert_eq!(friend.until_playing()["room"], hosting["room"]);
    friend.until("the host is seen", |state| !other(state, "Host").is_null());
    native.until("the friend is seen", |state| {
        !other(state, "Friend").is_null()
    });

    for id in ["back", "leave", "exit"] {
        host.choose(id);
    }
    drop(host);
    friend.until_shown("shutting down");
    native.process.until_printed("ended with 0");
    link
}

#[test]
fn the_native_client_hosts_a_page_even_where_the_usual_port_is_taken() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let _taken = TcpListener::bind("0.0.0.0:8787").unwrap();
        assert!(!host_a_friend(&program("parlor")).contains(":8787/"));
    });
}
