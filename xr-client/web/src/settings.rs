//! Keeps the settings' text in the browser's storage, which all of a server's tabs share.

use crate::browser::{Error, Result, window};
use crate::shell::Shell;
use parlor_client::App;
use web_sys::{Event, Storage};

/// `assets/page/page.js` knows it too.
const KEY: &str = "parlor.settings";

fn storage() -> Result<Storage> {
    Ok(window()
        .local_storage()?
        .ok_or("this browser has no storage")?)
}

/// Storage can be forbidden, and play goes on without it.
pub(crate) fn load(app: &mut App) {
    if let Some(text) = storage()
        .ok()
        .and_then(|storage| storage.get_item(KEY).ok()?)
    {
        app.load_settings(&text);
    }
}

pub(crate) fn follow_other_tabs(shell: &Shell) {
    shell.on(&window(), "storage", |game, _: Event| load(&mut game.app));
}

pub(crate) fn save(app: &mut App) {
    if let Some(text) = app.poll_settings()
        && let Err(Error(reason)) = storage().and_then(|storage| Ok(storage.set_item(KEY, &text)?))
    {
        app.notify(format!("The settings last only for this visit: {reason}"));
    }
}
