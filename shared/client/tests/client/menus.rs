//! The menus, driven through their diagnostics by each kind of device alone.

mod chooser;
mod company;
mod handling;
mod owner;
mod worlds;

use crate::shell::{Evening, LEFT, RIGHT};
use chooser::{By, Chooser};
use glam::{Quat, Vec2, Vec3};
use parlor_catalogue::catalogue;
use parlor_client::settings::Settings;
use parlor_client::{Errand, Insets, Mode};
use parlor_play::{OptionKind, Room, RoomSetup};
use parlor_protocol::{
    Cause, Enquiry, Farewell, Lane, Packet, RoomCard, RoomCode, ServerMessage, Setup, encode,
};
use parlor_scene::{Cue, HapticEffect};
use parlor_space::Pose;
use serde_json::{Value, json};

impl Chooser {
    #[track_caller]
    fn enquiry(&mut self) -> Enquiry {
        match self.evening.me().app.poll_errand() {
            Some(Errand::Enquire(it)) => Enquiry::decode(&it.question.bytes).unwrap().unwrap(),
            other => panic!("the errand is {other:?}"),
        }
    }

    fn answer(&mut self, answer: Result<Packet, String>) {
        self.evening.me().app.handle_answer(answer);
        self.evening.run(0.2);
    }

    fn says(&mut self, part: &str) -> bool {
        self.menu()["message"].to_string().contains(part)
    }
}

fn rooms(taken: &[u16], public_url: Option<&str>) -> Result<Packet, String> {
    let card = |(players, index): (&u16, u64)| RoomCard {
        locked: false,
        password: false,
        code: RoomCode::from_random(index),
        name: format!("Room {index}"),
        game: "arena".to_owned(),
        players: *players,
        capacity: 4,
    };
    let answer = ServerMessage::Rooms {
        rooms: taken.iter().zip(1..).map(card).collect(),
        public_url: public_url.map(str::to_owned),
        lan_url: Some("https://192.168.1.2:8787".to_owned()),
    };
    Ok(Packet::new(Lane::Ordered, encode(&answer)))
}

#[test]
fn each_device_alone_names_its_player_makes_a_local_room_changes_game_and_leaves() {
    for by in By::ALL {
        let mut me = Chooser::new(by);
        me.open();
        me.choose("settings section:Player setting:name z symbols q done");
        assert_eq!(me.evening.me().app.settings.name, "Zá", "{by:?}");
        me.choose("back back create");
        me.step_until("game", "Portal Arena");
        me.choose("option:bots local");
        me.evening.run(0.3);
        let state = me.evening.me().state();
        let bots = state["others"].as_array().unwrap().len();
        assert_eq!((&state["link"], bots), (&json!("local"), 3), "{by:?}");
        assert_eq!(me.evening.room.summary().players, 0, "{by:?}");

        me.open();
        me.choose("games go:lobby");
        me.evening.run(0.2);
        assert_eq!(me.evening.me().state()["game"], "lobby", "{by:?}");
        me.open();
        me.choose("leave confirm");
        let state = me.evening.me().state();
        assert!(state["room"].is_null() && state["menu"]["page"] == "home");
        assert!(me.item("resume").is_null() && me.item("close").is_null());
    }
}

#[test]
fn the_game_gets_nothing_from_an_open_menu_nor_from_the_press_that_closes_it() {
    let tilt = |me: &mut Chooser, stick| {
        let wearer = me.evening.me().wearer.as_mut();
        if let Some(hand) = wearer.and_then(|it| it.hands[LEFT].as_mut()) {
            hand.stick = stick;
        }
    };
    for by in By::ALL {
        let mut me = Chooser::new(by);
        let before = me.evening.me().position();
        me.open();
        me.evening.me().app.devices.set_key("KeyW", true);
        tilt(&mut me, Vec2::Y);
        me.choose("players back");
        tilt(&mut me, Vec2::ZERO);
        me.choose("resume");
        me.evening.run(0.3);
        let player = me.evening.me();
        assert!(
            !player.app.is_menu_open() && player.position() == before,
            "{by:?}"
        );
        let clicked = |pulse: &parlor_scene::Haptic| pulse.effect == HapticEffect::Click;
        assert!(player.felt.iter().all(clicked), "{by:?}: {:?}", player.felt);
    }
}

#[test]
fn a_choice_is_heard_and_felt_once() {
    let mut evening = Evening::flat();
    evening.me().app.devices.set_key("Escape", true);
    let clicks = [(); 3].map(|()| {
        evening.step();
        let sounds = evening.me().scene.sounds.iter();
        sounds.filter(|sound| sound.cue == Cue::CLICK).count()
    });
    assert_eq!(clicks, [1, 0, 0]);
    assert_eq!(evening.me().felt.len(), 1);
}

#[test]
fn a_wrong_code_a_full_room_and_no_server_are_named_and_cost_no_seat() {
    let mut me = Chooser::new(By::Keys);
    me.open();
    me.choose("join");
    let typed = |me: &mut Chooser, keys: &[&str]| {
        assert!(keys.iter().all(|key| me.evening.me().app.type_key(key)));
        me.choose("done");
    };
    typed(&mut me, &["1", "x", "2", "3"]);
    assert!(me.says("six digits"));
    typed(&mut me, &["9", "Backspace", "4", "5", "6", "7"]);
    let unknown = Farewell::new(Cause::Unknown, "unknown room 123456");
    for (answer, cause) in [
        (Ok(unknown.into()), "Unknown room 123456."),
        (rooms(&[4], None), "is full"),
        (Ok(Packet::new(Lane::Ordered, vec![200])), "malformed"),
        (Err("cannot reach it".to_owned()), "Cannot reach it."),
    ] {
        assert_eq!(me.enquiry(), Enquiry::Find("123456".parse().unwrap()));
        me.answer(answer);
        assert!(me.says(cause), "{}", me.menu()["message"]);
        me.choose("done");
    }
    assert_eq!(
        (me.evening.me().dials, me.evening.room.summary().players),
        (1, 1)
    );

    me.enquiry();
    me.choose("back");
    me.answer(rooms(&[0], None));
    assert_eq!(
        me.evening.me().dials,
        1,
        "an answer came after the player had turned back"
    );
}

#[test]
fn a_room_is_created_with_its_name_and_options_once_and_another_is_found_on_a_later_leaf() {
    let mut me = Chooser::new(By::Touch);
    me.open();
    me.choose("create");
    me.step_until("game", catalogue().find(Some("blobs")).unwrap().info.title);
    me.choose("option:bots option:burrs name f space 1 done listed open open");
    let wanted = Enquiry::Create {
        game: "blobs".to_owned(),
        name: "F 1".to_owned(),
        listed: true,
        seed: None,
        options: json!({"bots": 30, "burrs": false, "mass": 16, "seconds": 180})
            .to_string()
            .into(),
    };
    assert_eq!(
        (me.enquiry(), me.evening.me().app.poll_errand()),
        (wanted, None)
    );

    me.choose("back browse");
    assert_eq!(me.enquiry(), Enquiry::Listed);
    me.answer(rooms(&[1; Enquiry::MAX_ROOMS], None));
    assert_eq!(me.menu()["focus"], "room:100001");
    me.choose("room:100030");
    assert_eq!(me.enquiry(), Enquiry::Find(RoomCode::from_random(30)));
    me.answer(rooms(&[1], None));
    assert_eq!(
        (me.menu()["page"].take(), me.evening.me().dials),
        (Value::Null, 2)
    );
}

#[test]
fn every_game_takes_the_options_that_it_declares_at_both_ends() {
    let mut checked = 0;
    for entry in catalogue().entries() {
        for (option, end) in entry.options.iter().flat_map(|it| [(it, 0), (it, 1)]) {
            let value = match option.kind {
                OptionKind::Switch(_) => json!(end == 1),
                OptionKind::Choice(words) => json!(words[end * (words.len() - 1)]),
                OptionKind::Number { range, .. } => json!(range[end]),
                other => panic!("the menus do not offer {other:?}"),
            };
            let setup = RoomSetup {
                code: RoomCode::LOCAL,
                game: Some(entry.info.name.to_owned()),
                setup: Setup {
                    seed: 1,
                    options: json!({option.key: value}).to_string().into(),
                },
                capacity: None,
                owned: true,
            };
            assert_eq!(Room::new(catalogue(), setup).err(), None);
            checked += 1;
        }
    }
    assert!(checked >= 10);
}

#[test]
fn the_invitation_has_the_servers_public_link_and_only_the_owner_calls_everyone() {
    let mut me = Chooser::new(By::Mouse);
    me.evening.start(Mode::Online);
    me.evening.me().app.venue.site = "http://localhost:8787/".to_owned();
    me.open();
    me.choose("invite");
    assert_eq!(me.menu()["texts"][1], "http://localhost:8787/r/100000");
    assert!(
        me.menu()["texts"][2]
            .to_string()
            .contains("only on this computer")
    );
    me.enquiry();
    me.answer(rooms(&[2], Some("https://games.example/parlor")));
    assert_eq!(
        me.menu()["texts"],
        json!(["100000", "https://games.example/parlor/r/100000"])
    );

    for (site, shared) in [
        ("http://localhost:8787", "https://192.168.1.2:8787"),
        ("https://proxied.example", "https://proxied.example"),
    ] {
        me.evening.me().app.venue.site = site.to_owned();
        me.choose("back invite");
        me.enquiry();
        me.answer(rooms(&[2], None));
        assert_eq!(me.menu()["texts"][1], format!("{shared}/r/100000"));
    }

    me.choose("back games call:lobby");
    me.evening.run(0.2);
    me.evening.players.swap(0, 1);
    assert_eq!(me.evening.me().state()["game"], "lobby");
    me.open();
    me.choose("games");
    assert!(me.item("call:arena").is_null() && me.item("go:arena").is_object());
}

#[test]
fn a_key_is_rebound_from_the_menu_and_restored() {
    let mut me = Chooser::new(By::Keys);
    me.open();
    me.choose("settings bindings bind:ToggleView");
    assert!(me.says("Change view"));
    me.tap_key("KeyC");
    assert_eq!(me.item("bind:ToggleView")["value"], "C");
    me.choose("restore");
    assert_eq!(me.item("bind:ToggleView")["value"], "V");
}

#[test]
fn every_page_keeps_to_a_phones_safe_area_in_both_orientations_and_at_any_text_size() {
    let mut sections: Vec<_> = Settings::FIELDS.iter().map(|field| field.section).collect();
    sections.dedup();
    for (screen, low, high, text_size) in [
        ([390.0, 844.0], [0.0, 47.0], [0.0, 34.0], 1.0),
        ([844.0, 390.0], [47.0, 0.0], [47.0, 21.0], 1.0),
        ([320.0, 568.0], [0.0, 20.0], [0.0, 0.0], 1.6),
        ([568.0, 320.0], [20.0, 0.0], [0.0, 0.0], 1.6),
    ] {
        let [screen, low, high] = [screen, low, high].map(Vec2::from);
        let mut me = Chooser::new(By::Touch);
        let player = me.evening.me();
        (player.screen, player.app.settings.text_size) = (screen, text_size);
        player.app.devices.safe_area = Insets { low, high };
        me.evening.step();
        me.open();
        let path = "games back invite back players door bans back password back new-code back back back create name back back browse back join \
                    back leave back settings bindings back";
        let sections = sections.iter().map(|section| format!("section:{section}"));
        let sections = sections.flat_map(|section| [section, "back".to_owned()]);
        for id in path.split(' ').map(str::to_owned).chain(sections) {
            me.choose_one(&id);
            for item in me.menu()["items"].as_array().unwrap() {
                let at = serde_json::from_value(item["at"].clone()).unwrap_or(screen / 2.0);
                let clear = at.cmpgt(low + 12.0).all() && at.cmplt(screen - high - 12.0).all();
                assert!(clear, "{item} on {screen}");
            }
        }
    }
}

#[test]
fn the_menu_stands_still_within_reach_and_comes_back_after_a_recentre() {
    let mut me = Chooser::new(By::Ray);
    me.open();
    let stood = me.place("resume");
    me.evening.me().wearer().head.position.x += 0.1;
    me.evening.run(0.1);
    assert_eq!(me.place("resume"), stood);

    let origin = Pose::new(Vec3::X, Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    me.evening.me().wearer().origin = origin;
    me.evening.step();
    let head = origin * me.evening.me().wearer().head;
    let way = me.place("resume") - head.position;
    assert!(
        way.length() < 0.6 && way.angle_between(head.forward()) < 0.3,
        "{way}"
    );

    // It is drawn where it is pressed.
    let (player, eye) = (
        me.evening.me(),
        head * Pose::new(Vec3::X * -0.032, Quat::IDENTITY),
    );
    let camera = Pose::new(
        player.cameras[0].place.minus(player.scene.origin),
        player.cameras[0].rotation,
    );
    let drawn = (camera * eye.inverse() * Pose::new(head.position + way, Quat::IDENTITY)).position;
    let mut corners = player
        .scene
        .sheets
        .iter()
        .flat_map(|sheet| sheet.vertices());
    assert!(corners.any(|corner| corner.position.distance(drawn) < 0.01));
}

#[test]
fn a_long_pinch_and_a_flickering_one_are_each_one_click() {
    let mut me = Chooser::new(By::Ray);
    me.open();
    me.choose("join");
    let five = me.place("5");
    me.aim_at(five);
    for pinches in [&[true; 90][..], &[true, false, true, true, false, true]] {
        for pinch in pinches.iter().chain(&[false; 30]) {
            me.evening.me().hand(RIGHT).trigger = *pinch;
            me.evening.step();
        }
    }
    assert_eq!(me.menu()["texts"][1], "55");
}
