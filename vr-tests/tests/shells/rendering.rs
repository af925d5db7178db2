//! The renderer in the real shells: one picture on every back end, its budgets at the WebGL context,
//! and the keys that look into it.

use crate::harness::{Client, Native, Page, Picture, Screen, Server};
use crate::harness::{is_full_run, isolated, repository, script, until};
use glam::{Mat3, Vec3};
use parlor_scene::Colour;
use serde_json::{Value, json};

/// Enough for TAA to have settled.
const FRAMES: u64 = 9;

/// Each block of three by three pixels in Oklab, where equal distances look equally large, and 0.02
/// can just be seen.
fn as_seen(picture: &Picture) -> Vec<Vec3> {
    let rows = |rows: [[f32; 3]; 3]| Mat3::from_cols_array_2d(&rows).transpose();
    let cones = rows([
        [0.412, 0.536, 0.051],
        [0.212, 0.681, 0.107],
        [0.088, 0.282, 0.630],
    ]);
    let lab = rows([
        [0.210, 0.794, -0.004],
        [1.978, -2.429, 0.451],
        [0.026, 0.783, -0.809],
    ]);
    let (columns, width) = (picture.width / 3, picture.width);
    let block = |index: u32| {
        let light = |part: u32| {
            let at = (index / columns * 3 + part / 3) * width + index % columns * 3 + part % 3;
            let [red, green, blue] = picture.pixels[at as usize];
            Colour::hex(u32::from_be_bytes([0, red, green, blue])).0 / 9.0
        };
        lab * (cones * (0..9).map(light).sum::<Vec3>()).map(f32::cbrt)
    };
    (0..columns * (picture.height / 3)).map(block).collect()
}

fn reference(tier: &str) -> Picture {
    Picture::read(&repository().join(format!("vr-tests/references/{tier}.png")))
}

/// The share of blocks that plainly differ.
fn unlikeness(a: &Picture, b: &Picture) -> f32 {
    assert_eq!(a.size(), b.size());
    let (a, b) = (as_seen(a), as_seen(b));
    a.iter()
        .zip(&b)
        .filter(|(a, b)| a.distance(**b) > 0.025)
        .count() as f32
        / a.len() as f32
}

const TOLERANCE: f32 = 0.005;

#[test]
fn the_tolerance_tells_the_tiers_apart() {
    for [a, b] in [["headset", "desktop"], ["desktop", "ultra"]] {
        assert!(
            unlikeness(&reference(a), &reference(b)) > 2.0 * TOLERANCE,
            "{a} and {b}"
        );
    }
}

fn assert_agree(tiers: &[&str]) {
    let mut pictures = Vec::new();
    let (server, screen) = (Server::start(), Screen::start());
    for tier in tiers {
        let arguments = format!("--showroom --tier {tier} --frames {FRAMES} --size 384x216");
        pictures.push((
            tier,
            "vulkan",
            Native::start(screen.parlor(), &arguments).last_frame(),
        ));
    }
    let link = server.arena(1, 0);
    for (graphics, backend) in [("webgl", "webgl2"), ("webgpu", "webgpu")] {
        let page = Page::open(
            "about:blank",
            json!({"graphics": graphics, "width": 384, "height": 216}),
        );
        for tier in tiers {
            page.order("visit", format!("{link}?showroom&tier={tier}").into());
            let frames = if *tier == "ultra" { FRAMES } else { 1 };
            assert_eq!(page.pass_frames(frames)["backend"], backend);
            page.evaluate("document.querySelector('#tools').style.display = 'none'");
            pictures.push((tier, backend, page.screenshot()));
        }
        assert_eq!(page.complaints(), "");
    }
    let keep = |(tier, backend, picture): (_, _, Picture)| {
        (tier, backend, picture.keep(&format!("{tier}-{backend}")))
    };
    for (tier, backend, picture) in Vec::from_iter(pictures.into_iter().map(keep)) {
        let unlike = unlikeness(&picture, &reference(tier));
        assert!(unlike < TOLERANCE, "{unlike} of {tier} on {backend}");
    }
}

#[test]
fn the_showroom_looks_the_same_on_vulkan_webgl2_and_webgpu() {
    isolated(|| assert_agree(&["headset", "desktop"]));
}

#[test]
fn the_showroom_looks_the_same_on_every_back_end_on_the_other_tiers() {
    if is_full_run() {
        isolated(|| assert_agree(&["phone", "ultra"]));
    }
}

#[test]
fn every_game_holds_the_headsets_counts_at_the_webgl_context() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let meter = std::fs::read_to_string(script("meter.js")).unwrap();
        let options = json!({"graphics": "checked", "headset": true, "script": meter});
        let page = Page::open("about:blank", options);
        let mut most_windows = 0;
        for game in parlor_catalogue::catalogue()
            .entries()
            .iter()
            .map(|entry| entry.info.name)
        {
            let options = if game == "arena" {
                json!({"bots": 15})
            } else {
                json!({})
            };
            let link = server.room(&json!({"game": game, "seed": 3, "options": options}));
            page.order("visit", link.into());
            page.until_playing();
            assert_eq!(page.enter_vr()["tier"], "headset");
            page.evaluate("meter.count(8)");
            let counts = page.evaluate("meter.count(16)");
            assert_eq!(counts["created"], json!([]), "in {game}");
            for frame in counts["frames"].as_array().unwrap() {
                let (drawn, number) = (&frame["drawn"], |value: &Value| value.as_f64().unwrap());
                let windows = drawn["windows"].as_u64().unwrap();
                most_windows = most_windows.max(windows);
                assert_eq!(frame["draws"], drawn["draws"]);
                assert!(
                    number(&frame["draws"]) <= if windows > 0 { 100.0 } else { 60.0 }
                        && number(&frame["triangles"]) <= 2.0 * 300_000.0
                        && number(&drawn["traffic"]) <= 48.0,
                    "in {game}: {frame}"
                );
            }
        }
        assert!(most_windows >= 2);
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn a_bar_fills_as_the_game_loads_and_keys_show_the_graph_the_profile_and_fewer_pixels() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let server = Server::start();
        let watch =
            "window.shares = []; new MutationObserver(([{target}]) => shares.push(target.position))
            .observe(document, {subtree: true, attributeFilter: ['value']})";
        let options = json!({"width": 640, "height": 360, "script": watch});
        let page = Page::watch(&format!("{}?showroom", server.arena(1, 0)), options);
        assert_eq!(page.until_playing()["drawn"]["passes"], json!([]));
        let shares = || page.evaluate("shares.map((share) => Math.ceil(share * 1000))");
        let shares = until("the bar is full", shares, |shares| {
            shares.as_array().unwrap().last() == Some(&json!(1000))
        });
        assert!(shares[0].as_u64() < Some(1000));

        let press = |code: &str| [true, false].map(|down| page.key(code, down));
        let plain = page.screenshot();
        let mut pictures = Vec::new();
        for (code, name) in [("KeyG", "graph"), ("KeyP", "profiler")] {
            press(code);
            let passes = page.pass_frames(3)["drawn"]["passes"].to_string();
            assert!(passes.contains(r#""name":"lighting""#), "{passes}");
            pictures.push(page.screenshot().keep(name));
        }
        assert!(
            unlikeness(&plain, &pictures[0]) > 0.1 && unlikeness(&pictures[0], &pictures[1]) > 0.02
        );
        press("KeyP");
        for share in [1.0, 0.75, 0.5] {
            press("F9");
            assert_eq!(page.pass_frames(1)["resolution"], share);
        }
        let halved = unlikeness(&plain, &page.screenshot().keep("half-resolution"));
        assert!(halved > TOLERANCE && halved < 0.15, "{halved}");
        press("F8");
        page.pass_frames(1);
        assert!(unlikeness(&plain, &page.screenshot()) > 0.4);
        assert_eq!(page.complaints(), "");
    });
}

#[test]
fn a_development_build_draws_with_a_shader_as_soon_as_it_is_saved() {
    isolated(|| {
        let (screen, folder) = (Screen::start(), tempfile::tempdir().unwrap());
        let mut copy = std::process::Command::new("cp");
        crate::harness::run(
            copy.arg("-rT")
                .arg(repository().join("shaders"))
                .arg(folder.path()),
        );
        let mut command = screen.parlor();
        command.env("PARLOR_SHADERS", folder.path());
        let client = Native::start(command, "--test-card");
        client.until_playing();
        let file = folder.path().join("present.wgsl");
        let text = std::fs::read_to_string(&file).unwrap();
        for (new, news) in [("shewn.rgb", "has a fault"), ("shown.bgr", "are reloaded")] {
            std::fs::write(&file, text.replace("shown.rgb", new)).unwrap();
            client.until(news, |state| state["notice"].to_string().contains(news));
        }
        client.pass_frames(2);
    });
}
