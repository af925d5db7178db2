//! Local worlds in each shell: through a reload, a kill, a full quota and a second tab, and to and
//! from files and a server.

use crate::evening::players::Player;
use crate::harness::{
    Client, Native, Page, Screen, Server, is_full_run, isolated, position, program, repository,
    until,
};
use crate::window::FOCUS;
use serde_json::{Value, json};
use std::path::PathBuf;

/// A pad whose right stick and trigger a test sets. It lets go of the trigger after one reading.
const PAD: &str = "window.pad = {down: 0, pulls: 0};
    navigator.getGamepads = () => {
        const pulled = pad.pulls-- > 0;
        const buttons = Array.from({length: 17}, (_, at) => ({pressed: pulled && at === 7, value: +(pulled && at === 7)}));
        return [{id: 'Xbox', index: 0, connected: true, mapping: 'standard', axes: [0, 0, 0, pad.down], buttons}];
    };";

fn sample() -> PathBuf {
    repository().join("shared/worlds/tests/worlds/format-1.world")
}

fn open_page(link: &str) -> Page {
    let options = json!({"width": 480, "height": 400, "script": PAD});
    let page = Page::open(&format!("{link}?tier=phone"), options);
    page.pass_frames(1);
    page
}

#[track_caller]
fn until_told(client: &impl Client, words: &str) {
    client.until(&format!("the player reads {words:?}"), |state| {
        let said = [
            &state["menu"]["message"],
            &state["notice"],
            &state["trouble"],
            &state["hud"],
        ];
        said.iter().any(|text| text.to_string().contains(words))
    });
}

#[track_caller]
fn until_in_a_world(client: &impl Client) -> Value {
    client.until("a local world is played", |state| {
        state["link"] == "local" && state["world"].is_number() && state["hud"]["kit"].is_object()
    })
}

#[track_caller]
fn until_at_height(client: &impl Client, height: f32) {
    client.until("the player stands in their hole", |state| {
        position(state).y == height
    });
}

/// Digs the block beneath the player's feet, and waits until they stand at this height.
#[track_caller]
fn dig_down_to(page: &Page, height: f32) {
    page.evaluate("pad.down = 1");
    page.pass_snapshots(45);
    page.pass_frames(3);
    page.evaluate("pad.down = 0; pad.pulls = 1");
    until_at_height(page, height);
}

/// Opens the picker, and gives each world's number and what is said of it.
pub(crate) fn open_picker<C: Client>(player: &Player<'_, C>) -> Vec<(String, String)> {
    player.open_menu();
    player.choose("worlds");
    listed(player.client, |_| true)
}

pub(crate) fn listed(
    client: &impl Client,
    holds: impl Fn(&[(String, String)]) -> bool,
) -> Vec<(String, String)> {
    let worlds = |state: &Value| {
        let items = state["menu"]["items"].as_array().unwrap().iter();
        Vec::from_iter(items.filter_map(|item| {
            let world = item["id"].as_str()?.strip_prefix("play:")?.to_owned();
            Some((
                world,
                format!("{}: {}", item["label"].as_str()?, item["value"].as_str()?),
            ))
        }))
    };
    worlds(&client.until("the worlds are listed", |state| {
        state["menu"]["page"] == "worlds"
            && state["menu"]["texts"][0] != "Looking…"
            && holds(&worlds(state))
    }))
}

fn choose_all<C: Client>(player: &Player<'_, C>, ids: &str) {
    ids.split(' ').for_each(|id| player.choose(id));
}

#[test]
fn a_local_world_survives_a_reload_of_the_page_a_full_quota_and_a_second_tab() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let page = open_page(&server.arena(1, 0));
        let player = Player::mouse(&page);
        assert_eq!(open_picker(&player), []);
        choose_all(&player, "new option:type seed 4 2 done local");
        let world = until_in_a_world(&page)["world"].take();
        dig_down_to(&page, -1.0);
        page.order("reload", Value::Null);
        assert_eq!(until_in_a_world(&page)["world"], world);
        until_at_height(&page, -1.0);
        assert_eq!(page.complaints(), "");

        let quota =
            |quota: Value| page.order("devtools", json!(["Storage.overrideQuotaForOrigin", quota]));
        quota(json!({"origin": Server::ADDRESS, "quotaSize": 1}));
        page.order("reload", Value::Null);
        until_in_a_world(&page);
        dig_down_to(&page, -2.0);
        until_told(&page, "storage is full");
        quota(json!({"origin": Server::ADDRESS}));
        until_told(&page, "saved again");

        page.evaluate("void (window.newer = open(location.href))");
        let newer = || page.evaluate("newer.parlor?.state().position?.[1] ?? null");
        until("the newer tab has the world", newer, |height| {
            *height == -2.0
        });
        page.evaluate("pad.pulls = 1");
        until_told(&page, "another tab");
        page.evaluate("newer.close()");
        page.order("reload", Value::Null);
        until_in_a_world(&page);
        let worlds = open_picker(&player);
        player.keep_picture("worlds");
        assert_eq!(
            worlds[0].1,
            "New world: creative, flat, seed 42, day 1, 2 edits · you are here"
        );
    });
}

#[test]
fn in_the_page_a_world_is_imported_renamed_exported_put_on_the_server_copied_back_and_deleted() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
        let page = open_page(&server.arena(1, 0));
        let (player, file) = (Player::mouse(&page), folder.path().join("a.world"));
        let whole = std::fs::read(sample()).unwrap();
        page.order("exchange", json!(file));
        open_picker(&player);
        for (bytes, news) in [
            (&whole[..60], "a.world: it is cut short"),
            (&whole, "“Lawn” is on this device"),
        ] {
            std::fs::write(&file, bytes).unwrap();
            player.choose("import");
            until_told(&page, news);
        }
        let (world, _) = listed(&page, |worlds| worlds.len() == 1).remove(0);
        std::fs::remove_file(&file).unwrap();
        choose_all(&player, &format!("more:{world} rename s done export"));
        until_told(&page, "parlor-Lawns.world");
        let exported = || std::fs::read(&file).map_err(|error| error.to_string());
        let import =
            || parlor_worlds::World::import(&parlor_catalogue::catalogue(), "", &exported()?);
        let (exported, _) = until("it is downloaded", import, Result::is_ok).unwrap();
        assert_eq!(exported.name, "Lawns");

        player.choose("upload");
        page.until("it is played on the server", |state| {
            state["game"] == "voxel" && state["owner"] == true && state["hud"]["kit"].is_object()
        });
        assert_ne!(page.state()["link"], "local");
        dig_down_to(&page, -1.0);
        page.pass_snapshots(90);
        // A browser may or may not have given the mouse back to the game.
        if page.evaluate("!!document.pointerLockElement") == true {
            page.evaluate("document.exitPointerLock()");
        } else {
            player.open_menu();
        }
        page.until("the menu opens", |state| state["menu"]["page"] == "home");
        player.choose("worlds");
        player.choose("copy");
        let worlds = listed(&page, |worlds| worlds.len() == 2);
        assert!(
            worlds[0]
                .1
                .starts_with("Lawns: creative, flat, seed 7, day 1, 2 edits"),
            "{worlds:?}"
        );
        choose_all(&player, &format!("more:{world} delete confirm"));
        assert_eq!(listed(&page, |worlds| worlds.len() == 1)[0].0, worlds[0].0);
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn in_the_window_an_imported_world_outlasts_a_kill_and_is_exported_imported_and_hosted() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (screen, home) = (Screen::start(), tempfile::tempdir().unwrap());
        let start = |arguments: &str| {
            // `env` comes after the data folder that the harness gives to each run.
            let mut command = screen.command("env");
            command.arg(format!("XDG_DATA_HOME={}", home.path().display()));
            command.arg(program("parlor")).env("HOME", home.path());
            let client =
                Native::start(command, &format!("{arguments} --size 320x320 --tier phone"));
            let state = until_in_a_world(&client);
            screen.xdotool(FOCUS);
            (client, state)
        };
        let (first, state) = start(&format!("--import {}", sample().display()));
        screen.xdotool("keydown a");
        first.until_moved(&state, 1.0);
        screen.xdotool("keyup a");
        let place = position(&first.until_still());
        first.pass_snapshots(150);
        drop(first);

        let (mut client, again) = start("--offline --game voxel");
        assert_eq!(again["world"], state["world"]);
        client.until("the player is where they were", |state| {
            position(state).distance(place) < 0.05
        });
        let player = Player::desk(&client, &screen);
        let (world, _) = open_picker(&player).remove(0);
        choose_all(&player, &format!("more:{world} export"));
        until_told(&client, "parlor-Lawn.world");
        choose_all(&player, "back import");
        client.until("files are offered", |state| {
            state["menu"]["page"] == "files"
        });
        player.choose("file:parlor-Lawn.world");
        let (copy, about) = listed(&client, |worlds| worlds.len() == 2).remove(0);
        assert!(
            about.starts_with("Lawn: creative, flat, seed 7, day 1, 1 edit"),
            "{about}"
        );
        choose_all(&player, &format!("more:{copy} host"));
        client.until("it is hosted", |state| {
            state["game"] == "voxel" && state["link"] == "quic"
        });
        player.take_the_way_out();
        client.last_frame();
        assert!(
            home.path()
                .join(format!("parlor/worlds/{world}.db.spare"))
                .exists()
        );
        assert_eq!(client.complaints(), "");
    });
}
