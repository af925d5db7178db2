//! Owning a room, and being let in or kept out, in the real clients with the keys that they keep.

use crate::evening::players::Player;
use crate::harness::{Client, Native, Page, Screen, Server, is_full_run, isolated, program, until};
use crate::window::FOCUS;
use serde_json::{Value, json};
use tempfile::TempDir;

fn until_told(client: &impl Client, news: &str) {
    client.until(news, |state| state["menu"]["message"] == news);
}

fn choose(player: &Player<'_, Page>, ids: &str) {
    ids.split(' ').for_each(|id| player.choose(id));
}

fn is_kept_out(why: &str) -> impl Fn(&Value) -> bool {
    move |state| state["trouble"].to_string().contains(why)
}

#[test]
fn a_page_owns_its_room_through_a_restart_and_a_window_gives_its_password_and_stays_banned() {
    if !is_full_run() {
        return;
    }
    isolated(|| {
        let (screen, mut server) = (Screen::start(), Server::start());
        let link = server.arena(1, 0);
        let page = Page::open(&link, json!({"width": 400, "height": 360}));
        assert_eq!(page.until_playing()["owner"], true);
        let owner = Player::mouse(&page);
        owner.open_menu();
        choose(&owner, "players door password o k done");
        until_told(&page, "The password is set.");

        let home = TempDir::new().unwrap();
        let visit = || {
            let mut command = screen.command("env");
            command.arg(format!("XDG_DATA_HOME={}", home.path().display()));
            command.arg(program("parlor"));
            Native::start(command, &format!("{link} --name Guest"))
        };
        let guest = visit();
        guest.until("it is asked", |state| state["menu"]["page"] == "password");
        screen.xdotool(FOCUS);
        screen.xdotool("key o x Return");
        until_told(&guest, "That is not the room's password.");
        screen.xdotool("key BackSpace k Return");
        assert_eq!(guest.until_playing()["owner"], false);
        page.until("the guest is seen", |state| state["players"] == 2);
        choose(&owner, "back player:1");
        owner.keep_picture("player");
        choose(&owner, "ban confirm");
        until_told(&page, "Guest is banned.");
        guest.until("it is told", is_kept_out("has banned you"));
        drop(guest);

        server.stop();
        server.start_again();
        visit().until("it is known again", is_kept_out("has banned you"));
        page.order("visit", link.clone().into());
        assert_eq!(page.until_playing()["owner"], true);
        owner.open_menu();
        choose(&owner, "players door new-code confirm");
        let address = || page.evaluate("location.href");
        let new = until("the address follows", address, |address| *address != link);
        assert_eq!(server.players(new.as_str().unwrap()), 1);
    });
}
