//! One evening's path through the real menus, by each kind of device alone: open a link, the lobby,
//! create a room, into the arena, change a setting, into blobs, and leave.

pub(crate) mod hosting;
pub(crate) mod players;

use crate::harness::{Client, Monado, Native, Page, Screen, Server, is_full_run, isolated};
use crate::harness::{program, script, until};
use players::Player;
use serde_json::json;
use std::cell::RefCell;

fn lobby() -> String {
    format!("{}/?game=lobby", Server::ADDRESS)
}

#[track_caller]
fn arrive(player: &Player<'_, impl Client>, game: &'static str) -> String {
    let arrived = |state: &serde_json::Value| {
        state["game"] == game && state["menu"]["page"].is_null() && state["position"].is_array()
    };
    player.client.until(&format!("{game} is reached"), arrived);
    let state = player.client.pass_frames(1);
    player.keep_picture(game);
    state["room"].as_str().unwrap().to_owned()
}

fn spend_the_evening(server: &Server, player: &Player<'_, impl Client>) {
    let seats = |code: &str| server.players(&format!("{}/r/{code}", Server::ADDRESS));
    let public = arrive(player, "lobby");

    player.open_menu();
    player.keep_picture("home");
    player.choose("create");
    while player.item("game")["value"] != "Portal Arena" {
        player.choose("game");
    }
    player.choose("option:bots");
    player.keep_picture("create");
    player.choose("open");
    let own = arrive(player, "arena");
    assert_ne!(own, public);
    player.client.until("the room has its three bots", |state| {
        state["others"].as_array().unwrap().len() == 3
    });
    until(
        "the seat has moved",
        || [seats(&public), seats(&own)],
        |seats| *seats == [0, 1],
    );

    player.open_menu();
    for id in ["settings", "section:Display", "setting:high_contrast"] {
        player.choose(id);
    }
    assert_eq!(player.item("setting:high_contrast")["value"], true);
    player.keep_picture("contrast");
    for id in ["back", "back", "games", "go:blobs"] {
        player.choose(id);
    }
    assert_eq!(arrive(player, "blobs"), own);

    player.open_menu();
    player.choose("leave");
    player.choose("confirm");
    until("the seat is free", || seats(&own), |seats| *seats == 0);
    let state = player.client.state();
    assert!(state["room"].is_null() && state["menu"]["page"] == "home");
}

/// Small for speed, unless its pictures are kept.
fn size(width: u32, height: u32) -> [u32; 2] {
    let kept = std::env::var_os("PARLOR_PICTURES").is_some();
    [width, height].map(|side| if kept { side } else { side / 4 })
}

fn in_headset(play: impl FnOnce(&Server, &Page)) {
    isolated(|| {
        let (server, [width, height]) = (Server::start(), size(1280, 640));
        let page = Page::open(
            &lobby(),
            json!({"headset": true, "width": width, "height": height}),
        );
        page.enter_vr();
        page.evaluate("window.first = headset.device.activeSession; 0");
        play(&server, &page);
        assert_eq!(
            page.evaluate("first === headset.device.activeSession"),
            true
        );
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn by_controllers() {
    if is_full_run() {
        in_headset(|server, page| spend_the_evening(server, &Player::controllers(page)));
    }
}

#[test]
fn by_controllers_under_openxr() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, monado) = (Server::start(), RefCell::new(Monado::start(20)));
        let client = Native::start(monado.borrow().parlor(false), &lobby());
        spend_the_evening(&server, &Player::openxr(&client, &monado));
        Monado::assert_valid(&client.complaints());
    });
}

#[test]
fn by_hands_alone() {
    if is_full_run() {
        in_headset(|server, page| spend_the_evening(server, &Player::hands(page)));
    }
}

#[test]
fn by_a_pad_alone_natively() {
    isolated(|| {
        let (screen, server) = (Screen::start(), Server::start());
        let mut command = screen.command("umockdev-wrapper");
        command
            .arg("/usr/bin/python3")
            .arg(script("gamepad.py"))
            .arg(program("parlor"));
        spend_the_evening(
            &server,
            &Player::native_pad(&Native::start(command, &lobby())),
        );
    });
}

#[test]
fn by_a_pad_alone_in_the_page() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, [width, height]) = (Server::start(), size(1280, 720));
        let options = json!({"script": Player::PAD_SCRIPT, "width": width, "height": height});
        let page = Page::open(&lobby(), options);
        spend_the_evening(&server, &Player::page_pad(&page));
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn by_touch_alone() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let page = Page::open(
            &lobby(),
            json!({"phone": true, "width": 390, "height": 760}),
        );
        let thumb = Player::thumb(&page);
        spend_the_evening(&server, &thumb);

        // From nowhere back to a listed room, whose link the address bar then shows.
        page.order("resize", json!({"width": 760, "height": 360}));
        page.until("the menu is laid out anew", |state| {
            state["menu"]["items"][0]["at"][1].as_f64() < Some(200.0)
        });
        thumb.choose("browse");
        let listed = page.until("rooms are listed", |state| {
            state["menu"]["items"].to_string().contains("room:")
        });
        thumb.keep_picture("browse");
        let mut items = listed["menu"]["items"].as_array().unwrap().iter();
        let arena = items.find(|item| item["label"] == "Portal Arena").unwrap();
        thumb.choose(arena["id"].as_str().unwrap());
        let code = arrive(&thumb, "arena");
        assert_eq!(page.evaluate("location.pathname"), format!("/r/{code}"));
        thumb.open_menu();
        thumb.choose("invite");
        assert_eq!(
            page.state()["menu"]["texts"][1],
            page.evaluate("location.href")
        );
        thumb.keep_picture("invite");
        for id in ["back", "join", "4", "2"] {
            thumb.choose(id);
        }
        thumb.keep_picture("keypad");
        for id in ["back", "settings", "section:Player", "setting:name", "a"] {
            thumb.choose(id);
        }
        page.key("KeyL", true);
        page.until("a real key types too", |state| {
            state["menu"]["texts"][0] == "Al"
        });
        thumb.keep_picture("keyboard");
        assert_eq!(page.complaints(), "");
    });
}
