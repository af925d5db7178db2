//! What the page does for the world picker: its chores, and files in and out.

mod database;

pub(crate) use database::Database;

use crate::browser::{Error, Result, call, disregard, document, field, listen, sleep, window};
use crate::shell::Shell;
use js_sys::{Array, Function, Promise, Reflect, Uint8Array};
use parlor_catalogue::catalogue;
use parlor_client::Wanted;
use parlor_worlds::{Chore, World};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Event, Url};

/// Seconds for which a browser may still want a download's address.
const DOWNLOAD_SECONDS: f64 = 600.0;

pub(crate) fn run(chore: Chore, shell: Shell) {
    spawn_local(async move {
        let outcome = chore.run(&Database::default(), &catalogue()).await;
        shell.with(|game, _| game.app.handle_chore(outcome));
    });
}

/// Asks the browser not to clear the worlds when its disk runs low. It may refuse.
pub(crate) fn ask_to_keep() {
    let storage = field(&window().navigator(), "storage");
    call(&storage, "persist", &[])
        .into_iter()
        .for_each(disregard);
}

pub(crate) fn pick_file(wanted: Wanted, shell: Shell) -> Result<()> {
    let activation = field(&window().navigator(), "userActivation");
    if field(&activation, "isActive") == JsValue::FALSE {
        return Err("it opens its file chooser only after a click, a tap or a key".into());
    }
    // It is in the page, hidden, since Safari tells of no choice otherwise.
    document()
        .get_element_by_id("import")
        .inspect(|old| old.remove());
    let input = document().create_element("input")?;
    let accepted = format!(".{}", wanted.endings(&catalogue()).join(",."));
    for (name, value) in [
        ("id", "import"),
        ("type", "file"),
        ("accept", &accepted),
        ("hidden", ""),
    ] {
        input.set_attribute(name, value)?;
    }
    call(
        &field(&document(), "body"),
        "append",
        &[input.clone().into()],
    );
    listen(&input, "change", move |event: Event| {
        take(&field(&event, "target"), &shell)
    });
    call(&input, "click", &[]);
    Ok(())
}

/// Without this a browser would leave the room for the file.
pub(crate) fn take_drops(shell: &Shell) {
    let shell = shell.clone();
    listen(&window(), "dragover", |event: Event| {
        event.prevent_default()
    });
    listen(&window(), "drop", move |event: Event| {
        event.prevent_default();
        take(&field(&event, "dataTransfer"), &shell);
    });
}

/// Gives the game the first of something's `files`.
fn take(holder: &JsValue, shell: &Shell) {
    let (file, shell) = (field(&field(holder, "files"), "0"), shell.clone());
    if let Some(name) = field(&file, "name").as_string() {
        spawn_local(async move {
            let bytes = read(&file).await.map_err(|Error(cause)| cause);
            shell.with(|game, _| game.app.take_file(name, bytes));
        });
    }
}

async fn read(file: &JsValue) -> Result<Vec<u8>> {
    World::check_size(field(file, "size").as_f64().unwrap_or_default() as u64).map_err(Error)?;
    let reading = call(file, "arrayBuffer", &[]).ok_or("this browser cannot read it")?;
    Ok(Uint8Array::new(&Promise::from(reading).await?).to_vec())
}

/// Gives the file to the browser's downloads, and returns its name.
pub(crate) fn save_file(stem: &str, bytes: &[u8]) -> Result<String> {
    let contents = Array::of1(&Array::of1(&Uint8Array::from(bytes)));
    let blob = Reflect::construct(&Function::from(field(&window(), "Blob")), &contents)?;
    let address = call(&field(&window(), "URL"), "createObjectURL", &[blob]);
    let address = address
        .and_then(|it| it.as_string())
        .ok_or("it has no room for the file")?;
    let (link, name) = (
        document().create_element("a")?,
        format!("{stem}.{}", World::ENDING),
    );
    link.set_attribute("href", &address)?;
    link.set_attribute("download", &name)?;
    call(&link, "click", &[]);
    spawn_local(async move {
        sleep(DOWNLOAD_SECONDS).await;
        let _ = Url::revoke_object_url(&address);
    });
    Ok(name)
}
