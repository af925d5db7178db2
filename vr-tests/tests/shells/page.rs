//! The flat page: getting in, playing with each device, and what it says when it cannot.

use crate::harness::{Client, Page, Server, ip, is_full_run, isolated, position, until, yaw};
use parlor_space::wrap_angle;
use serde_json::json;

#[test]
fn wasm_and_native_agree_on_every_state_of_ten_thousand_ticks() {
    isolated(|| {
        let server = Server::start();
        let page = Page::open(&format!("{}?test-card", server.arena(1, 0)), json!({}));
        page.until_playing();
        let catalogue = parlor_catalogue::catalogue();
        for game in catalogue.entries().iter().map(|entry| entry.info.name) {
            let (native, wasm) = std::thread::scope(|scope| {
                let native = scope.spawn(|| parlor_play::state_hash(&catalogue, game, 7, 10_000));
                let wasm = page.evaluate(&format!("parlor.stateHash('{game}', 7, 10000)"));
                (native.join().unwrap().unwrap(), wasm)
            });
            assert_eq!(wasm, format!("{native:016x}"), "{game}");
        }
    });
}

#[test]
fn the_start_page_leads_into_a_room_under_a_name_that_stays_text() {
    isolated(|| {
        let _server = Server::start();
        let page = Page::open(Server::ADDRESS, json!({}));
        page.order(
            "fill",
            json!({"label": "Have a room code?", "text": "012 345"}),
        );
        page.click("Join");
        page.until_shown("012345");
        page.order("fill", json!({"label": "Your name", "text": "<i>Zoë & co"}));
        page.click("New private room: Portal Arena");
        let state = page.until_playing();
        let scores = state["hud"]["scores"].as_array().unwrap();
        assert_eq!(
            scores.iter().find(|score| score["own"] == true).unwrap()["name"],
            "<i>Zoë & co"
        );
        assert_eq!(
            page.evaluate("document.querySelector('#enter-vr').hidden"),
            true
        );
    });
}

#[test]
fn the_start_page_links_to_the_licences_of_what_the_web_client_holds() {
    isolated(|| {
        let _server = Server::start();
        let page = Page::open(Server::ADDRESS, json!({}));
        page.order("click", json!({"role": "link", "name": "Licences"}));
        page.until_shown("UBUNTU FONT LICENCE");
        let text = page.evaluate("document.body.innerText");
        let lists = |name: &str| text.as_str().unwrap().contains(&format!("\n{name} v"));
        assert_eq!(
            ["wgpu", "tokio", "parlor-play"].map(lists),
            [true, false, false]
        );
    });
}

#[test]
fn a_headset_on_the_lan_gets_webxr_and_webtransport_through_the_self_made_certificate() {
    isolated(|| {
        // An address that is kept for documentation, and that a browser does not trust as it does localhost.
        ip("address add 192.0.2.7/32 dev lo");
        let _server = Server::start();
        let secure = Page::open(
            "https://192.0.2.7:8787/?game=arena&transport=webtransport",
            json!({}),
        );
        assert_eq!(secure.until_playing()["link"], "webtransport");
        assert_eq!(secure.evaluate("'xr' in navigator"), true);
        secure.order(
            "visit",
            "https://192.0.2.7:8787/?game=arena&transport=websocket".into(),
        );
        assert_eq!(secure.until_playing()["link"], "websocket");
        secure.order("visit", "http://192.0.2.7:8787/?game=arena".into());
        assert_eq!(secure.until_playing()["link"], "websocket");
    });
}

#[test]
fn webtransport_that_never_answers_holds_nobody_up() {
    isolated(|| {
        let server = Server::start();
        let blocked = "WebTransport = class { ready = new Promise(() => {}); closed = this.ready; close() {} }";
        let page = Page::open(&server.arena(1, 0), json!({"script": blocked}));
        assert_eq!(page.until_playing()["link"], "websocket");
    });
}

#[test]
fn a_reload_takes_the_seat_back_even_in_a_full_room() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let link = server.room(&json!({"game": "lobby", "capacity": 1}));
        let page = Page::open(&link, json!({"width": 64, "height": 36}));
        let start = page.until_playing();
        page.key("KeyA", true);
        page.until_moved(&start, 0.3);
        page.key("KeyA", false);
        let stood = page.until_still();
        page.order("reload", json!(null));
        assert!(position(&page.until_playing()).distance(position(&stood)) < 0.01);
        // A tab that is duplicated gets a copy of this storage, and must not get the seat.
        assert_eq!(page.evaluate("sessionStorage.length"), 0);
    });
}

#[test]
fn closing_the_page_soon_frees_its_seat_on_either_transport() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let link = server.arena(1, 0);
        let page = Page::open("about:blank", json!({}));
        for transport in ["websocket", "webtransport"] {
            page.order("visit", format!("{link}?transport={transport}").into());
            page.until_playing();
        }
        page.order("visit", "about:blank".into());
        // A seat whose connection was only cut is kept for longer than this waits.
        until("both seats are free", || server.players(&link), |n| *n == 0);
    });
}

#[test]
fn when_the_server_goes_the_page_offers_a_local_room_and_when_it_returns_rejoins() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let mut server = Server::start();
        let page = Page::open(
            &format!("{}/?game=arena", Server::ADDRESS),
            json!({"width": 480, "height": 360}),
        );
        // A page that is still busy starting may take the server for silent before it is told.
        page.pass_frames(2);
        let room = page.pass_snapshots(2)["room"].clone();
        server.stop();
        page.until_shown("shutting down");
        server.start_again();
        page.until("it is back", |state| {
            state["trouble"].is_null() && state["room"] == room
        });

        server.stop();
        page.click("Play here with bots");
        let local = page.until("it plays here", |state| {
            state["link"] == "local" && state["position"].is_array()
        });
        assert_eq!(local["others"][0]["bot"], true);
        page.key("KeyW", true);
        page.until_moved(&local, 0.3);
    });
}

#[test]
fn an_unknown_room_a_full_one_a_wrong_link_and_no_gpu_are_each_named() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let link = server.room(&json!({"game": "arena", "capacity": 1}));
        let first = Page::open(&link, json!({}));
        first.until_playing();
        let page = Page::open(&link, json!({}));
        page.until_shown("full");
        for (url, cause) in [
            (format!("{}/r/012345", Server::ADDRESS), "012345"),
            (format!("{link}?tier=best"), "a tier is"),
        ] {
            page.order("visit", url.into());
            page.until_shown(cause);
        }
        Page::open(&link, json!({"graphics": "none"})).until_shown("no usable GPU");
        assert_eq!(first.pass_frames(1)["players"], 1);
    });
}

#[test]
fn a_lost_context_is_rebuilt_and_play_goes_on() {
    isolated(|| {
        let server = Server::start();
        let page = Page::watch(&server.arena(1, 0), json!({}));
        page.until_playing();
        page.evaluate("window.old = document.querySelector('canvas'); old.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
        until(
            "there is a new canvas",
            || page.evaluate("old.isConnected"),
            |connected| *connected == false,
        );
        page.pass_frames(2);
        page.screenshot().assert_shows_a_scene();
    });
}

#[test]
fn a_click_captures_the_mouse_also_after_a_refusal_and_losing_focus_lets_go_of_the_keys() {
    isolated(|| {
        let server = Server::start();
        let refuse_once = "const request = Element.prototype.requestPointerLock; let refused = false;
            Element.prototype.requestPointerLock = function () {
                return refused ? request.call(this) : (refused = true, Promise.reject(new Error('too soon')));
            };";
        let page = Page::open(&server.arena(1, 0), json!({"script": refuse_once}));
        let start = page.pass_frames(1);
        (0..2)
            .for_each(|_| drop(page.order("mouse", json!({"action": "click", "x": 100, "y": 90}))));
        until(
            "the mouse is captured",
            || page.evaluate("!!document.pointerLockElement"),
            |locked| *locked == true,
        );
        page.evaluate("dispatchEvent(new MouseEvent('mousemove', {movementX: 100}))");
        page.until("it turns right", |state| {
            wrap_angle(yaw(state) - yaw(&start)) < -0.2
        });

        page.key("KeyW", true);
        page.until_moved(&start, 0.3);
        page.evaluate("dispatchEvent(new Event('blur'))");
        page.until_still();
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn a_browser_that_lacks_or_denies_every_optional_api_still_plays() {
    isolated(|| {
        let server = Server::start();
        let bare = "{
            const deny = () => { throw new DOMException('denied', 'SecurityError'); };
            for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, {get: deny});
            for (const name of ['WebTransport', 'AudioContext']) delete window[name];
            for (const name of ['clipboard', 'vibrate', 'gpu']) delete Navigator.prototype[name];
            for (const name of ['requestPointerLock', 'requestFullscreen']) delete Element.prototype[name];
            delete Document.prototype.fullscreenEnabled;
            navigator.getGamepads = history.replaceState = deny;
            XRSystem.prototype.isSessionSupported = async () => deny();
        }";
        let link = server.arena(1, 0);
        let page = Page::open(&link, json!({"script": bare}));
        let start = page.pass_frames(1);
        page.order("mouse", json!({"action": "click", "x": 100, "y": 90}));
        page.key("KeyW", true);
        assert_eq!(page.until_moved(&start, 0.3)["link"], "websocket");
        let said = page.complaints();
        assert!(
            said.contains("No sound") && !said.contains("    at "),
            "{said}"
        );
        // It has nowhere to leave word of its seat, and so gives that up.
        page.order("visit", "about:blank".into());
        until("the seat is free", || server.players(&link), |n| *n == 0);
    });
}
