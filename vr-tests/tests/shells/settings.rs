//! Stored settings, as each shell reads them at the start and while it plays.

use crate::harness::{Client, Native, Page, Screen, Server, is_full_run, isolated, other};
use serde_json::json;
use tempfile::TempDir;

#[test]
fn an_edit_to_the_file_or_in_another_tab_takes_effect_in_play_and_a_bad_line_costs_only_itself() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (screen, server, folder) = (Screen::start(), Server::start(), TempDir::new().unwrap());
        let (link, file) = (server.arena(1, 0), folder.path().join("mine.toml"));
        std::fs::write(&file, "\u{feff}colour = 3\r\nName = Window\r\n").unwrap();
        let window = Native::start(
            screen.parlor(),
            &format!("{link} --settings {}", file.display()),
        );
        let stored = "localStorage['parlor.settings'] ??= 'name = \"Page\"'";
        let page = Page::open(&link, json!({"script": stored, "width": 64, "height": 36}));
        let see_each_other = |[in_window, in_page]: [&str; 2]| {
            page.until("the window is named", |state| {
                !other(state, in_window).is_null()
            });
            window.until("the page is named", |state| {
                !other(state, in_page).is_null()
            });
        };
        see_each_other(["Window", "Page"]);
        assert!(
            window
                .complaints()
                .contains("line 1 of the settings is left out: there is no setting \"colour\"")
        );

        std::fs::write(&file, "name = 'Edited'").unwrap();
        page.evaluate("localStorage['parlor.settings'] = 'name = \"Retyped\"'; dispatchEvent(new Event('storage'))");
        see_each_other(["Edited", "Retyped"]);
    });
}
