//! Photos of the outdoors, saved by the page on each back end and by the window.

use crate::harness::{Client, Native, Page, Picture, Screen, Server};
use crate::harness::{is_full_run, isolated, until};
use serde_json::json;
use std::path::Path;

const SIZE: [u32; 2] = [320, 180];
/// How every PNG ends.
const END: &[u8] = b"IEND\xae\x42\x60\x82";

fn developed(file: &Path, name: &str) -> Picture {
    let is_whole = || std::fs::read(file).is_ok_and(|bytes| bytes.ends_with(END));
    until("the photo is saved", is_whole, |is_whole| *is_whole);
    let photo = Picture::read(file).keep(name);
    assert_eq!([photo.width, photo.height], SIZE);
    photo.assert_shows_a_scene();
    photo
}

#[test]
fn the_page_saves_a_photo_of_each_outdoor_game_on_webgl2_and_on_webgpu() {
    isolated(|| {
        let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
        let all = [
            ("golf", "headset"),
            ("voxel", "desktop"),
            ("voxel", "ultra"),
        ];
        for graphics in ["webgl", "webgpu"] {
            let options = json!({"graphics": graphics, "width": SIZE[0], "height": SIZE[1]});
            let page = Page::open("about:blank", options);
            let file = folder.path().join("photo.png");
            page.order("exchange", json!(file));
            for (game, tier) in &all[..if is_full_run() { 3 } else { 1 }] {
                let link = server.room(&json!({"game": game, "seed": 7}));
                page.order("visit", format!("{link}?tier={tier}").into());
                page.until_playing();
                page.pass_frames(3);
                page.key("F4", true);
                page.key("F4", false);
                developed(&file, &format!("photo-{game}-{tier}-{graphics}"));
                std::fs::remove_file(&file).unwrap();
                let complaints = page.complaints();
                assert!(
                    complaints
                        .lines()
                        .all(|line| line.ends_with("among your downloads.")),
                    "{complaints}"
                );
            }
        }
    });
}

#[test]
fn the_window_saves_a_photo_among_the_downloads_and_writes_over_none() {
    isolated(|| {
        let (screen, home) = (Screen::start(), tempfile::tempdir().unwrap());
        let downloads = home.path().join("Downloads");
        std::fs::create_dir(&downloads).unwrap();
        let mut command = screen.parlor();
        command.env("HOME", home.path());
        let client = Native::start(command, "--offline --game golf --tier phone");
        client.until_playing();
        screen.xdotool("search --sync --onlyvisible --name ^Parlor$ windowfocus --sync");
        for (keys, name) in [("key F4", "parlor"), ("key F2 F4", "parlor-2")] {
            screen.xdotool(keys);
            developed(&downloads.join(format!("{name}.png")), name);
        }
    });
}
