//! Hands the seat on from a page that unloads to the one that a reload puts in its place.

use crate::browser::{Result, window};
use crate::shell::{Game, Shell};
use parlor_protocol::Token;
use web_sys::{Event, PageTransitionEvent, Storage};

const KEY: &str = "parlor.seat";

/// The tab's own storage, and what a note for this very page starts with: its version and address.
fn storage() -> Option<(Storage, String)> {
    let address = window().location().href().ok()?;
    Some((window().session_storage().ok()??, format!("1 {address} ")))
}

/// The secret that the page before this one left, or else a new one.
pub(crate) fn secret() -> Result<Token> {
    let mut secret = Token([0; 16]);
    window()
        .crypto()?
        .get_random_values_with_u8_array(&mut secret.0)?;
    Ok(take_secret().unwrap_or(secret))
}

/// The note goes, so that a tab that is duplicated from this one does not take its seat.
fn take_secret() -> Option<Token> {
    let (storage, heading) = storage()?;
    let note = storage.get_item(KEY).ok()??;
    storage.remove_item(KEY).ok()?;
    let number = u128::from_str_radix(note.strip_prefix(&heading)?, 16).ok()?;
    Some(Token(number.to_be_bytes()))
}

/// A page cannot tell being reloaded from being closed, so its seat waits a little after either.
pub(crate) fn connect(shell: &Shell, secret: Token) {
    let keep = move || {
        let (storage, heading) = storage()?;
        let number = u128::from_be_bytes(secret.0);
        storage.set_item(KEY, &format!("{heading}{number:x}")).ok()
    };
    let unload = move |game: &mut Game, event: PageTransitionEvent| {
        // A page that is kept for the Back button keeps its seat too.
        if !event.persisted() {
            match keep() {
                Some(()) => game.app.step_out(),
                None => game.app.leave(),
            }
        }
    };
    // Each may be the last that a page hears. A worker is given no time after the last of them.
    for name in ["visibilitychange", "beforeunload", "pagehide"] {
        shell.on(&window(), name, |game, _: Event| game.links.save_now());
    }
    shell.on(&window(), "pagehide", unload);
}
