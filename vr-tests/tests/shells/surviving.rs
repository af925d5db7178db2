//! The end of a night in each shell: a sword is picked up, a shambler is fought off, and the sun rises.

use crate::evening::players::Player;
use crate::harness::{Client, Monado, Native, Page, Screen, Server, is_full_run, isolated};
use crate::window::FOCUS;
use crate::worlds::{listed, open_picker};
use glam::{Quat, Vec3};
use parlor_voxel::saves::Tableau;
use parlor_voxel::{Hardships, Plan};
use parlor_voxels::{Block, WorldType};
use parlor_worlds::World;
use serde_json::{Value, json};
use tempfile::TempDir;

const SETTINGS: &str = "view_distance = \"near\"\nshadows = \"off\"\n";

/// In days of 19 minutes: 30 seconds before sunrise, or with `PARLOR_WHOLE_NIGHT` at sunset.
fn start() -> f64 {
    std::env::var_os("PARLOR_WHOLE_NIGHT").map_or(1.0 - 0.5 / 19.0, |_| 7.0 / 9.0)
}

/// A folder with `camp.world`: a roofed lane, with a shambler behind a hedge.
fn camp() -> TempDir {
    let survival = Some(Hardships::ALL);
    let plan = Plan {
        survival,
        ..Plan::new(1, WorldType::Flat)
    };
    let mut tableau = Tableau::new(plan, start());
    tableau.fill([-1, 0, -9], [1, 2, 1], Block::named("glass").unwrap());
    tableau.fill([0, 0, -8], [0, 1, 0], Block::AIR);
    tableau.fill([-1, 2, -9], [1, 2, -2], Block::STONE);
    tableau.fill([0, 0, -1], [0, 1, -1], Block::named("oak_leaves").unwrap());
    for x in [-2, 2] {
        tableau.fill([x, 0, -3], [x, 0, -3], Block::named("torch").unwrap());
    }
    tableau.loot(&[("iron_sword", 1)], [0; 3]).unwrap();
    tableau.creature("shambler", [0, 0, -6]).unwrap();
    let world = World {
        game: "voxel".to_owned(),
        name: "Camp".to_owned(),
        parts: tableau.parts(),
    };
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("camp.world"), world.pack().unwrap()).unwrap();
    std::fs::write(folder.path().join("settings.toml"), SETTINGS).unwrap();
    folder
}

fn sword(state: &Value) -> &Value {
    &state["hud"]["kit"]["slots"][0]
}

/// `strike` holds down the first action.
#[track_caller]
fn last_the_night(client: &impl Client, strike: impl FnOnce()) {
    client.until("the sword is picked up", |state| {
        sword(state)["name"] == "Iron sword"
    });
    strike();
    client.until("it has cut the hedge and struck three times", |state| {
        sword(state)["left"]
            .as_f64()
            .is_some_and(|left| left < 0.99)
    });
    let clock = |state: &Value| state["hud"]["status"].to_string();
    let mut morning = client.state();
    while !clock(&morning).contains("Day 2") {
        let before = clock(&morning);
        morning = client.until("time passes", |state| clock(state) != before);
    }
    assert_eq!(morning["hud"]["kit"]["meters"][0]["name"], "health");
}

fn flags(camp: &TempDir) -> String {
    let folder = camp.path().display();
    format!("--import {folder}/camp.world --settings {folder}/settings.toml --tier headset")
}

fn open_page(server: &Server, camp: &TempDir, mut options: Value) -> Page {
    options["script"] = json!(format!(
        "localStorage['parlor.settings'] = {}",
        json!(SETTINGS)
    ));
    let page = Page::open(&format!("{}?tier=phone", server.arena(1, 0)), options);
    page.order("exchange", json!(camp.path().join("camp.world")));
    page.pass_frames(1);
    let player = Player::mouse(&page);
    open_picker(&player);
    player.choose("import");
    let (world, _) = listed(&page, |worlds| worlds.len() == 1).remove(0);
    player.choose(&format!("play:{world}"));
    drop(player);
    // The address now names the world, and a fresh page has not taken the mouse.
    page.until("the world is played", |state| {
        state["world"].is_number() && sword(state).is_object()
    });
    page.order("reload", Value::Null);
    page.pass_frames(1);
    page
}

#[test]
fn in_the_window() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (screen, camp) = (Screen::start(), camp());
        let client = Native::start(screen.parlor(), &flags(&camp));
        last_the_night(&client, || {
            screen.xdotool(FOCUS);
            screen.xdotool("mousemove 100 100 click 1");
            client.pass_frames(2);
            screen.xdotool("mousedown 1");
        });
    });
}

#[test]
fn under_openxr() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (mut monado, camp) = (Monado::start(20), camp());
        monado.place_right_hand(Vec3::new(0.0, 1.3, -0.2), Quat::IDENTITY);
        let client = Native::start(monado.parlor(false), &flags(&camp));
        last_the_night(&client, || monado.pull_trigger(true));
        Monado::assert_valid(&client.complaints());
    });
}

#[test]
fn on_a_phone() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, camp) = (Server::start(), camp());
        let page = open_page(
            &server,
            &camp,
            json!({"phone": true, "width": 240, "height": 480}),
        );
        let finger = json!({"type": "touchStart", "points": [{"id": 0, "x": 176, "y": 280}]});
        last_the_night(&page, || drop(page.order("touch", finger)));
        page.screenshot().keep("morning-phone");
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn under_webxr() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (server, camp) = (Server::start(), camp());
        let page = open_page(
            &server,
            &camp,
            json!({"headset": true, "width": 480, "height": 400}),
        );
        page.enter_vr();
        page.place_hand("right", Vec3::new(0.0, 1.3, -0.2), Quat::IDENTITY);
        last_the_night(&page, || page.pull_trigger(true));
        page.headset_picture().keep("morning-webxr");
        assert_eq!(page.complaints(), "");
    });
}
