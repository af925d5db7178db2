//! Spectators in a live room, and recordings in the native client.

use crate::harness::{
    Client, Native, Page, Screen, Server, is_full_run, isolated, other, position,
};
use serde_json::json;
use tempfile::TempDir;

#[test]
fn a_page_and_a_window_watch_a_live_room_with_free_cameras() {
    isolated(|| {
        let (screen, server) = (Screen::start(), Server::start());
        let link = server.arena(1, 0);
        let player = Native::start(screen.parlor(), &format!("{link} --name Player"));
        player.until_playing();
        let window = Native::start(screen.parlor(), &format!("{link} --spectate"));
        let page = Page::open(&format!("{link}?spectate"), json!({}));
        for state in [window.pass_frames(1), page.pass_frames(1)] {
            assert_eq!(
                json!([state["watching"], state["players"], state["hud"]["lives"]]),
                json!([true, 1, null])
            );
            assert!(position(other(&state, "Player")).is_finite());
        }
        let start = page.state();
        page.key("Space", true);
        page.until("the camera rises", |state| {
            position(state).y > position(&start).y + 0.5
        });
        assert_eq!(
            json!([player.state()["others"], server.players(&link)]),
            json!([[], 1])
        );
    });
}

#[test]
fn a_local_room_is_recorded_and_replays_to_the_same_hash_in_each_game() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (screen, folder) = (Screen::start(), TempDir::new().unwrap());
        for entry in parlor_catalogue::catalogue().entries() {
            let (game, file) = (entry.info.name, folder.path().join(entry.info.name));
            let record = format!(
                "--offline --game {game} --frames 12 --record {}",
                file.display()
            );
            Native::start(screen.parlor(), &record).last_frame();
            let mut again = Native::start(screen.parlor(), &record);
            assert_eq!(again.process.finish().code(), Some(1));
            assert!(again.complaints().contains("cannot record to"));

            let mut replay =
                Native::start(screen.parlor(), &format!("--replay {}", file.display()));
            assert!(replay.process.finish().success(), "{}", replay.complaints());
            assert!(
                replay.complaints().contains("with the recorded state hash"),
                "{}",
                replay.complaints()
            );
            assert_eq!(replay.state()["game"], game);
        }
    });
}
