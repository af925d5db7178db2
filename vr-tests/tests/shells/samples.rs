//! What released clients keep on a player's device, opened by today's. See `docs/compatibility.md`.

#[path = "../common/frozen.rs"]
mod frozen;

use crate::evening::players::Player;
use crate::harness::{Client, Native, Page, Screen, Server, isolated, program};
use crate::window::FOCUS;
use crate::worlds::{listed, open_picker};
use frozen::{assert_as_recorded, path, sample};
use parlor_protocol::PlayerKey;
use serde_json::{Value, json};
use std::fs::{read, read_to_string, write};
use std::path::Path;

/// The file that both stores' worlds were imported from.
const WORLD: &str = "survival-2.world";
const KEY: &str = "keys-for-tests-only/player-1.key";

/// Gives each store of the page's database, less the thumbnails, which are made again.
const DUMP: &str = "(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const [database, stores] = [await done(indexedDB.open('parlor.worlds')), {}];
    for (const name of database.objectStoreNames) {
        const store = database.transaction(name).objectStore(name);
        const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(done));
        stores[name] = keys.map((key, at) => [key, [...values[at]]]).filter(([key]) => key[1] !== 'survey');
    }
    return {version: database.version, stores};
})()";

/// Makes that database again, at its own version.
const RESTORE: &str = "(({version, stores}) => new Promise((resolve) => {
    const opening = indexedDB.open('parlor.worlds', version);
    opening.onupgradeneeded = () => {
        for (const [name, rows] of Object.entries(stores)) {
            const store = opening.result.createObjectStore(name);
            rows.forEach(([key, bytes]) => store.put(Uint8Array.from(bytes), key));
        }
    };
    opening.onsuccess = () => resolve(opening.result.close());
}))";

fn key() -> String {
    read_to_string(path(KEY)).unwrap()
}

/// Waits until the player has what they carried, and holds the picker to every part of the world.
fn plays_the_camp<C: Client>(player: &Player<'_, C>, name: &str) {
    player.client.until("the bread is in hand", |state| {
        state["hud"]["kit"]["slots"][5]["name"] == "Bread"
    });
    let worlds = open_picker(player).into_iter();
    let found = worlds.map(|(world, about)| {
        let about = about.split(" · ").next().unwrap();
        format!("{world} {about}")
    });
    assert_as_recorded(name, &Vec::from_iter(found));
    assert_eq!(player.client.complaints(), "");
}

#[test]
fn released_settings_are_all_taken_and_a_released_key_is_the_same_player() {
    let kept = read_to_string(path("settings-1.toml")).unwrap();
    let (read, complaints) = parlor_client::settings::explain(&kept);
    assert_eq!(complaints, [""; 0]);
    for line in kept.lines().skip(1) {
        assert!(read.lines().any(|other| other == line), "{line}");
    }
    let id = PlayerKey::from_stored(&key()).unwrap().id();
    assert_eq!(id.to_string(), "951e41b0ba90e94f38da39a6a39fb535");
}

#[test]
fn the_window_plays_a_released_world_with_a_released_key() {
    isolated(|| {
        let (screen, name) = (Screen::start(), "native-world-1.db");
        let start = |data: &Path, arguments: &str| {
            // `env` comes after the data folder that the harness gives to each run.
            let mut command = screen.command("env");
            command.arg(format!("XDG_DATA_HOME={}", data.display()));
            command.arg(program("parlor"));
            Native::start(command, &format!("{arguments} --size 320x320 --tier phone"))
        };
        let database = sample(name, || {
            let data = tempfile::tempdir().unwrap();
            let arguments = format!("--import {} --frames 5", path(WORLD).display());
            start(data.path(), &arguments).last_frame();
            let files = std::fs::read_dir(data.path().join("parlor/worlds")).unwrap();
            let mut files = files.map(|file| file.unwrap().path());
            read(files.find(|it| it.extension().unwrap() == "db").unwrap()).unwrap()
        });
        let data = tempfile::tempdir().unwrap();
        let own = data.path().join("parlor");
        std::fs::create_dir_all(own.join("worlds")).unwrap();
        write(own.join("worlds/7.db"), database).unwrap();
        write(own.join("player.key"), key()).unwrap();
        let client = start(data.path(), "--offline --game voxel");
        client.until("the world is played", |state| state["world"] == 7);
        screen.xdotool(FOCUS);
        plays_the_camp(&Player::desk(&client, &screen), name);
        assert_eq!(read_to_string(own.join("player.key")).unwrap(), key());
    });
}

#[test]
fn the_page_plays_a_released_world_with_a_released_key_and_settings() {
    isolated(|| {
        let (server, name) = (Server::start(), "page-worlds-1.json");
        let (link, size) = (server.arena(1, 0), json!({"width": 480, "height": 400}));
        let database = sample(name, || {
            let page = Page::open(&format!("{link}?tier=phone"), size.clone());
            page.pass_frames(1);
            page.order("exchange", json!(path(WORLD)));
            let player = Player::mouse(&page);
            open_picker(&player);
            player.choose("import");
            listed(&page, |worlds| worlds.len() == 1);
            page.evaluate(DUMP).to_string().into()
        });
        let database: Value = serde_json::from_slice(&database).unwrap();
        let page = Page::open(Server::ADDRESS, size);
        page.evaluate(&format!("{RESTORE}({database})"));
        let key = json!(key().trim());
        page.evaluate(&format!(
            "localStorage['parlor.key'] = {key};
             localStorage['parlor.settings'] = 'version = 1\\nquality = \"phone\"\\n'"
        ));
        page.order("visit", json!(format!("{link}?offline&game=voxel")));
        plays_the_camp(&Player::mouse(&page), name);
        assert_eq!(page.state()["tier"], "phone");
        assert_eq!(page.evaluate("localStorage['parlor.key']"), key);
    });
}
