//! What the page does for the menus: the clipboard, leaving VR, and keeping its address true.

use crate::browser::{Error, call, element, field, window};
use crate::shell::{Game, Shell};
use crate::{link, worlds, xr};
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
        keeps_worlds: true,
        ..Venue::default()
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
            Errand::Enquire(question) => game.links.enquire(question, game.app.server(), shell),
            Errand::Copy(text) => copy(&text, shell.clone()),
            Errand::Host(_) | Errand::MoveToHosted | Errand::ReadFile(_) => {}
            Errand::Chore(chore) => worlds::run(chore, shell.clone()),
            Errand::PickFile(wanted) => {
                if let Err(Error(cause)) = worlds::pick_file(wanted, shell.clone()) {
                    game.app
                        .tell_menu(format!("The browser did not ask for a file: {cause}."));
                }
            }
            Errand::SaveFile(stem, file) => {
                game.app.tell_menu(match worlds::save_file(&stem, &file) {
                    Ok(name) => format!("The world is among your downloads, as {name}."),
                    Err(Error(cause)) => format!("The browser did not save the file: {cause}."),
                })
            }
            Errand::Exit => xr::end(game),
        }
    }
    let room = game.app.held_seat().map(|(code, _)| code);
    let place = (room, game.app.local_world());
    if place != (None, None) && place != std::mem::replace(&mut game.addressed, place) {
        let path = window().location().pathname().unwrap_or_default();
        match place {
            (Some(code), _) => show_address(&code.to_string(), None),
            (_, world) => {
                worlds::ask_to_keep();
                show_address(path.rsplit('/').next().unwrap_or_default(), world);
            }
        }
    }
}

/// So that a reload, or sharing the page, leads to the room or the local world that the player is
/// in now.
fn show_address(code: &str, world: Option<(&str, u64)>) {
    let location = window().location();
    let search = location.search().unwrap_or_default();
    let words = search.trim_start_matches('?').split('&');
    let is_local = world.is_some() || words.clone().any(|word| word.starts_with("offline"));
    if !is_local && location.pathname().is_ok_and(|path| path.ends_with(code)) {
        return;
    }
    let of_this_room = |word: &&str| {
        ["offline", "spectate", "game=", "world="]
            .iter()
            .any(|key| word.starts_with(key))
    };
    let world = world.map(|(game, world)| format!("offline&game={game}&world={world}"));
    let kept = words.filter(|word| !word.is_empty() && !of_this_room(word));
    let address = format!(
        "{code}?{}",
        Vec::from_iter(kept.chain(world.as_deref())).join("&")
    );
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
