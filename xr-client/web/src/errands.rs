//! What the page does for the menus: the clipboard, leaving VR, and keeping its address true.

use crate::browser::{Error, call, element, field, window};
use crate::shell::{Game, Shell};
use crate::{link, xr};
use js_sys::Promise;
use parlor_client::{Errand, Venue};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

fn clipboard() -> JsValue {
    field(&window().navigator(), "clipboard")
}

pub(crate) fn venue() -> Venue {
    Venue {
        site: link::route("/").map(|url| url.href()).unwrap_or_default(),
        hosts: None,
        exit: None,
        clipboard: clipboard().is_object(),
    }
}

pub(crate) fn run(game: &mut Game, shell: &Shell) {
    game.app.venue.exit = game.session.is_some().then_some("Leave VR");
    // The page's own buttons would lie over the menu.
    let tools = element("tools");
    if tools.hidden() != game.app.is_menu_open() {
        tools.set_hidden(game.app.is_menu_open());
    }
    while let Some(errand) = game.app.poll_errand() {
        match errand {
            Errand::Enquire(question) => game.links.enquire(question, shell),
            Errand::Copy(text) => copy(&text, shell.clone()),
            Errand::Host(_) | Errand::MoveToHosted => {}
            Errand::Exit => xr::end(game),
        }
    }
    let room = game.app.held_seat().map(|(code, _)| code);
    if let Some(code) = room.filter(|_| room != game.addressed_room) {
        game.addressed_room = room;
        show_address(&code.to_string());
    }
}

/// So that a reload, or sharing the page, leads to the room that the player is in now.
fn show_address(code: &str) {
    let location = window().location();
    if location.pathname().is_ok_and(|path| path.ends_with(code)) {
        return;
    }
    let search = location.search().unwrap_or_default();
    let words = search.trim_start_matches('?').split('&');
    let of_this_room = |word: &&str| {
        ["offline", "spectate", "game="]
            .iter()
            .any(|key| word.starts_with(key))
    };
    let kept = Vec::from_iter(words.filter(|word| !of_this_room(word))).join("&");
    let address = format!("{code}?{kept}");
    let arguments = [
        JsValue::NULL,
        "".into(),
        address.trim_end_matches('?').into(),
    ];
    call(&field(&window(), "history"), "replaceState", &arguments);
}

fn copy(text: &str, shell: Shell) {
    let copying = call(&clipboard(), "writeText", &[text.into()]);
    spawn_local(async move {
        let outcome = match copying {
            Some(promise) => Promise::from(promise).await.map_err(Error::from),
            None => Err("it has no clipboard".into()),
        };
        let news = match outcome {
            Ok(_) => "The link is copied.".to_owned(),
            Err(Error(cause)) => format!("The browser did not copy the link: {cause}"),
        };
        shell.with(|game, _| game.app.tell_menu(news));
    });
}
