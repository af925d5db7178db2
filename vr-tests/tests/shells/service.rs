//! Players of a service: sent to their room's server, and on to the next when that one goes.

use crate::harness::{Client, Native, Page, Screen, Server, is_full_run, isolated, other};
use parlor_test_postgres::Postgres;
use serde_json::json;

fn until_beside(client: &impl Client, name: &str) {
    client.until("the other player is seen", |state| {
        state["link"] != "reconnecting" && other(state, name).is_object()
    });
}

#[test]
fn headsets_and_a_window_follow_their_room_from_server_to_server_with_no_page_load() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let postgres = Postgres::start();
        let serve = |port: u16| {
            Server::start_with(&format!(
                "--port {port} --lease 6 --database {}",
                postgres.url()
            ))
        };
        let mut first = serve(8787);
        let link = first.arena(1, 0);
        let screen = Screen::start();
        let window = Native::start(screen.parlor(), &format!("{link} --name Window"));
        window.until_playing();

        let second = serve(8788);
        let link = link.replace("8787", "8788");
        let pages = ["webtransport", "websocket"].map(|transport| {
            let url = format!("{link}?name={transport}&transport={transport}");
            let page = Page::open(&url, json!({"headset": true}));
            page.enter_vr();
            page.evaluate("window.isFirstLoad = true");
            until_beside(&page, "Window");
            (page, transport)
        });
        let play_together = |server: &Server| {
            server.process.until_printed("name=\"Window\"");
            for (page, transport) in &pages {
                server
                    .process
                    .until_printed(&format!("name=\"{transport}\""));
                page.until("it has its link", |state| state["link"] == *transport);
                until_beside(page, "Window");
                until_beside(&window, transport);
                assert_eq!(page.pass_frames(3)["views"], 2);
                assert_eq!(page.evaluate("window.isFirstLoad"), true);
            }
        };
        play_together(&first);
        first.stop();
        play_together(&second);

        // Now the server that the pages came from dies, and nothing is left at the window's link.
        let third = serve(8789);
        for (page, _) in &pages {
            page.pass_snapshots(120);
        }
        second.process.signal("KILL");
        play_together(&third);
    });
}
