//! The admin page in a browser, with real players on every transport.

use crate::harness::{Client, Page, Process, Server, isolated, program, until};
use serde_json::json;
use std::process::Command;

const NAME: &str = "<i>Fri</i> & co";

fn bots(link: &str, transport: &str) -> Process {
    let flags = ["--count", "1", "--seconds", "600", "--transport", transport];
    Process::start(
        Command::new(program("parlor-server"))
            .args(["bots", link])
            .args(flags),
    )
}

fn fill(page: &Page, label: &str, text: &str) {
    page.order("fill", json!({"label": label, "text": text}));
}

#[test]
fn the_host_watches_announces_bans_and_closes_from_the_admin_page() {
    isolated(|| {
        let server = Server::start_with("--public-url http://localhost:8787/party");
        let printed = server.process.until_printed("Ctrl+C");
        let admin_link = printed
            .split_whitespace()
            .find(|word| word.contains("#token="))
            .unwrap();
        let room = server.room(&json!({"game": "arena", "name": NAME, "options": {"bots": 0}}));
        let crowd = ["quic", "websocket"].map(|transport| bots(&room, transport));
        let player = Page::open(
            &format!("{room}?name=%3Cb%3EPest&transport=webtransport"),
            json!({}),
        );

        let options = json!({"graphics": "none", "width": 1200, "height": 900});
        let admin = Page::open(admin_link.split('#').next().unwrap(), options);
        fill(&admin, "Admin token", "not-the-admin-token");
        admin.click("Unlock");
        assert!(
            !admin
                .until_shown("that is not the admin token")
                .contains("Fri")
        );
        admin.order("visit", admin_link.into());
        for shown in [
            NAME,
            "<b>Pest",
            "QUIC",
            "WebSocket",
            "WebTransport",
            "3 of 16 seats",
            "ms a tick",
            "bit/s out",
        ] {
            admin.until_shown(shown);
        }
        assert_eq!(admin.evaluate("location.hash"), "");
        let points = "[...document.querySelectorAll('#plots .line')].map((line) => line.getAttribute('d').split(' ').length)";
        let lines = || serde_json::from_value::<[u32; 8]>(admin.evaluate(points)).unwrap();
        until("every plot has lines", lines, |points| {
            points.iter().all(|count| *count > 3)
        });

        player.until_playing();
        fill(&admin, "Announcement", "Pizza <is> here");
        admin.click("Announce");
        player.until("it is shown", |state| {
            state["notice"] == "Host: Pizza <is> here"
        });
        player.screenshot().keep("announcement");
        admin.screenshot().keep("admin");

        admin.order("resize", json!({"width": 360, "height": 1500}));
        let spills = "[...document.querySelectorAll('html, .card, .flow')].some((box) => box.scrollWidth > box.clientWidth)";
        assert_eq!(admin.evaluate(spills), false);
        admin.screenshot().keep("admin-phone");
        admin.order("resize", json!({"width": 360, "height": 700}));
        admin.click("Ban <b>Pest");
        fill(&admin, "Reason", "Too loud");
        admin.screenshot().keep("admin-ban");
        admin.click("Ban them");
        player.until_shown("you are banned from this server: Too loud");
        assert!(!player.complaints().contains("Content Security Policy"));

        // The token outlasts a reload.
        admin.order("visit", admin.evaluate("location.href"));
        admin.click("Lift the ban on <b>Pest");
        admin.until_shown("Bans none");
        player.click("Try again");
        admin.until_shown("3 of 16 seats");

        let close = format!("Close room {}", &room[room.len() - 6..]);
        admin.click(&close);
        admin.click("Cancel");
        admin.click(&close);
        admin.until_shown("That cannot be undone");
        assert_eq!(server.players(&room), 3);
        admin.click("Close the room");
        crowd[0].until_printed("the host has closed room");
        let shown = || admin.evaluate("document.body.innerText").to_string();
        until("the room is gone", shown, |shown| !shown.contains(NAME));
        admin.click("Lock");
        assert!(
            !admin
                .until_shown("This page is for the host")
                .contains("Rooms")
        );
        let complaints = admin.complaints();
        assert!(
            complaints.lines().all(|line| line.contains("401")),
            "{complaints}"
        );
    });
}
