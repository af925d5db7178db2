//! The owner's pages, and what those who are kept out see.

use super::chooser::{By, Chooser};
use parlor_client::Mode;
use serde_json::{Value, json};

impl Chooser {
    /// The owner on the players' page, and a guest who draws no frames.
    fn with_guest(by: By) -> Self {
        let mut me = Self::new(by);
        me.evening.start(Mode::Online).drawing = false;
        me.evening.run(0.2);
        me.open();
        me.choose("players");
        me
    }

    /// Chooses, and lets the room answer.
    fn decide(&mut self, ids: &str) {
        self.choose(ids);
        self.evening.run(0.1);
    }

    fn headline_of(&self, player: usize) -> Option<&'static str> {
        Some(self.evening.players[player].app.trouble()?.headline)
    }

    fn message(&mut self) -> Value {
        self.menu()["message"].take()
    }
}

#[test]
fn each_device_alone_mutes_locks_and_bans() {
    for by in By::ALL {
        let mut me = Chooser::with_guest(by);
        me.decide("player:1 mute");
        assert_eq!(me.message(), "Player 2 is muted.", "{by:?}");
        assert_eq!(me.evening.players[1].state()["notice"], "You are muted.");
        me.decide("ban confirm");
        assert_eq!(me.headline_of(1), Some("Banned"), "{by:?}");
        me.decide("door lock");
        assert!(me.evening.room.charter().locked, "{by:?}");
        assert_eq!(
            [&me.item("lock")["value"], &me.item("bans")["value"]],
            [&json!(true), &json!("1")]
        );
    }
}

#[test]
fn a_kicked_player_is_told_so_and_does_not_dial_again() {
    let mut me = Chooser::with_guest(By::Keys);
    me.decide("player:1 kick");
    assert_eq!(me.menu()["page"], "players");
    assert_eq!(me.message(), "Player 2 is out of the room.");
    me.evening.run(1.0);
    let guest = &me.evening.players[1];
    assert_eq!((me.headline_of(1), guest.dials), (Some("Kicked"), 1));
    assert_eq!(
        guest.state()["trouble"],
        "the owner of room 100000 has sent you out"
    );
}

#[test]
fn a_ban_is_lifted_from_the_list() {
    let mut me = Chooser::with_guest(By::Pad);
    me.decide("player:1 ban cancel");
    assert_eq!(me.headline_of(1), None);
    me.decide("ban confirm");
    me.decide("door bans");
    assert_eq!(me.item("pardon:0")["label"], "Player 2");
    me.decide("pardon:0");
    assert_eq!(
        me.menu()["texts"],
        json!(["Nobody is banned from this room."])
    );
}

#[test]
fn whoever_hands_the_room_on_loses_its_pages_to_the_new_owner() {
    let mut me = Chooser::with_guest(By::Mouse);
    me.decide("player:1 hand-on confirm");
    assert_eq!(me.menu()["page"], "players");
    assert!(me.item("door").is_null());
    assert_eq!(me.item("player:1")["value"], "Portal Arena · owner");
    me.evening.players.swap(0, 1);
    me.evening.me().drawing = true;
    me.evening.step();
    me.open();
    me.decide("players player:0 mute back");
    assert_eq!(me.item("player:0")["value"], "Portal Arena · muted");
}

#[test]
fn a_newcomer_is_asked_for_the_password_and_mends_a_wrong_one() {
    for by in [By::Touch, By::Pad] {
        let mut me = Chooser::new(by);
        me.open();
        me.choose("players door password done");
        assert_eq!(me.message(), "Type a password first.");
        me.choose("o w l");
        assert!(!me.evening.me().state().to_string().contains("owl"));
        me.decide("done");
        assert_eq!(me.item("password")["value"], "Set");

        me.evening.start(Mode::Online);
        me.evening.players.swap(0, 1);
        me.evening.run(0.2);
        assert_eq!(me.menu()["page"], "password");
        me.decide("o w k done");
        assert_eq!(me.menu()["page"], "password");
        assert_eq!(me.message(), "That is not the room's password.");
        me.decide("erase l done");
        me.evening.run(0.2);
        let state = me.evening.me().state();
        assert_eq!(
            [&state["players"], &state["menu"]["page"]],
            [&json!(2), &Value::Null]
        );
    }
}

#[test]
fn a_newcomer_who_closes_the_keyboard_finds_it_again_on_the_home_page() {
    let mut me = Chooser::new(By::Keys);
    me.open();
    me.decide("players door password a done");
    me.evening.start(Mode::Online);
    me.evening.players.swap(0, 1);
    me.evening.run(0.2);
    me.choose("close");
    assert_eq!(me.headline_of(0), Some("Password needed"));
    me.open();
    me.decide("password a done");
    me.evening.run(0.2);
    assert_eq!(me.evening.me().state()["players"], 2);
}

#[test]
fn a_locked_room_says_so() {
    let mut me = Chooser::new(By::Keys);
    me.open();
    me.decide("players door lock");
    me.evening.start(Mode::Online).drawing = false;
    me.evening.run(0.2);
    assert_eq!(me.headline_of(1), Some("The room is locked"));
}

#[test]
fn a_lost_link_does_not_cost_the_owner_a_half_typed_password() {
    let mut me = Chooser::new(By::Mouse);
    me.open();
    me.choose("players door password o");
    me.evening.me().reachable = false;
    me.evening.run(2.0);
    me.decide("k done");
    assert_eq!(me.message(), "Try again once the room is reached.");
    me.evening.me().reachable = true;
    me.evening.run(1.5);
    me.decide("done");
    assert_eq!(me.evening.room.charter().password.as_deref(), Some("ok"));
}
