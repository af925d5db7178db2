//! What the menus need of each shell: typing, the clipboard, the mouse's capture, and the way out.

use crate::evening::players::Player;
use crate::harness::{Client, Native, Page, Screen, Server, ip, is_full_run, isolated, until, yaw};
use crate::window::FOCUS;
use serde_json::json;

fn until_told(client: &impl Client, news: &str) {
    client.until(news, |state| state["menu"]["message"] == news);
}

#[test]
fn in_the_window_a_link_is_copied_a_name_typed_the_mouse_taken_back_and_quit_frees_the_seat() {
    isolated(|| {
        ip("address add 192.0.2.7/32 dev lo");
        let (screen, server) = (Screen::start(), Server::start());
        let link = server.arena(1, 0);
        let mut client = Native::start(screen.parlor(), &format!("{link} --size 320x320"));
        let start = client.until_playing();
        screen.xdotool(FOCUS);
        let player = Player::desk(&client, &screen);
        player.open_menu();
        player.choose("invite");
        let shared = link.replace("http://localhost", "https://192.0.2.7");
        client.until("the link is one for friends", |state| {
            state["menu"]["texts"][1] == shared
        });
        player.choose("copy");
        until_told(&client, "The link is copied.");
        let mut paste = screen.command("xclip");
        let pasted = paste.args(["-out", "-selection", "clipboard"]).output();
        assert_eq!(String::from_utf8(pasted.unwrap().stdout).unwrap(), shared);

        for id in ["back", "settings", "section:Player", "setting:name"] {
            player.choose(id);
        }
        screen.xdotool("key shift+w e x BackSpace space 7 Return");
        client.until("Enter ends the text", |state| {
            state["menu"]["page"] == "section"
        });
        assert_eq!(player.item("setting:name")["value"], "We 7");
        player.choose("close");
        assert_eq!(client.pass_frames(2)["position"], start["position"]);
        screen.xdotool("mousemove_relative 30 0");
        client.until("it turns", |state| yaw(state) != yaw(&start));

        player.take_the_way_out();
        client.last_frame();
        until("the seat is free", || server.players(&link), |n| *n == 0);
        assert_eq!(client.complaints(), "");
    });
}

#[test]
fn in_the_page_a_freed_mouse_opens_the_menu_whose_link_scans_and_copies_and_resuming_takes_it_back()
{
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let link = server.arena(1, 0);
        let page = Page::watch(&link, json!({"width": 400, "height": 360}));
        page.pass_frames(1);
        let until_captured = || {
            let captured = || page.evaluate("!!document.pointerLockElement");
            until("the mouse is captured", captured, |seen| *seen == true);
        };
        page.order("mouse", json!({"action": "click", "x": 200, "y": 200}));
        until_captured();
        page.evaluate("document.exitPointerLock()");
        page.until("the menu opens", |state| state["menu"]["page"] == "home");

        let player = Player::mouse(&page);
        player.choose("invite");
        page.pass_frames(1);
        assert_eq!(page.screenshot().keep("invite").scan(), link);
        player.choose("copy");
        until_told(&page, "The link is copied.");
        assert_eq!(page.evaluate("navigator.clipboard.readText()"), link);

        for id in ["back", "settings", "section:Player", "setting:name"] {
            player.choose(id);
        }
        // AltGr as Windows and Linux give it, a Mac's Option, and then two shortcuts.
        let keys = json!([
            {"key": "@", "ctrlKey": true, "altKey": true, "modifierAltGraph": true},
            {"key": "ł", "modifierAltGraph": true},
            {"key": "ø", "altKey": true},
            {"key": "r", "ctrlKey": true},
            {"key": "d", "altKey": true},
        ]);
        let left_to_the_browser = page.evaluate(&format!(
            "{keys}.map((key) => dispatchEvent(new KeyboardEvent('keydown', {{...key, cancelable: true}})))"
        ));
        assert_eq!(
            left_to_the_browser,
            json!([false, false, false, true, true])
        );
        assert_eq!(page.state()["menu"]["texts"][0], "@łø");

        player.choose("close");
        until_captured();
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn leaving_vr_from_the_menu_keeps_the_seat() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let page = Page::open(&server.arena(1, 0), json!({"headset": true}));
        page.enter_vr();
        let first = page.until_playing();
        Player::controllers(&page).take_the_way_out();
        let flat = page.until("it is flat", |state| state["views"] == 1);
        assert_eq!(
            json!([flat["seat"], flat["room"], flat["menu"]["page"]]),
            json!([first["seat"], first["room"], null])
        );
        page.until_shown("Enter VR");
        assert_eq!(page.complaints(), "");
    });
}
