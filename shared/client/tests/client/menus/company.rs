//! Chat, avatars, sharing, and what a player can do about one other.

use super::chooser::{By, Chooser};
use crate::shell::Evening;
use parlor_client::{Errand, Feed, Lettering, Media, Mode, Wanted};
use parlor_protocol::{Lane, ModelId, Packet, SeatId, ServerMessage, encode};
use parlor_scene::Texture;

/// Player 0 in the home menu of a lobby, with one other there.
fn in_company(by: By) -> Chooser {
    let mut me = Chooser::within(
        Evening::with_options(parlor_catalogue::catalogue(), "lobby", ""),
        by,
    );
    me.evening.me().app.venue.feeds = vec![Feed::Camera, Feed::Screen];
    me.evening.start(Mode::Online);
    me.evening.run(0.3);
    me.open();
    me
}

fn company(me: &Chooser, player: usize, part: &str) -> serde_json::Value {
    me.evening.players[player].state()["company"][part].take()
}

#[test]
fn every_device_turns_the_microphone_on_and_writes_a_line() {
    for by in By::ALL {
        let mut me = in_company(by);
        me.choose("microphone chat write h i done");
        me.evening.run(0.1);
        assert_eq!(company(&me, 0, "microphone"), "asking");
        assert_eq!(company(&me, 1, "lines"), 1);
        assert!(me.item("line:0")["label"].as_str().unwrap().contains("Hi"));
        assert!(
            me.item("line:1")["label"]
                .as_str()
                .unwrap()
                .ends_with("has come")
        );
    }
}

#[test]
fn the_chat_page_has_the_last_40_lines() {
    let (mut me, mut written) = (in_company(By::Mouse), 0);
    me.choose("chat");
    // Before them is the news that the writer has come.
    for (count, oldest) in [
        (39, "has come"),
        (40, "No. 1."),
        (41, "No. 2."),
        (120, "No. 81."),
    ] {
        while written < count {
            written += 1;
            assert!(me.evening.players[1].app.say(&format!("No. {written}.")));
            me.evening.run(1.1);
        }
        let newest = format!("No. {count}.");
        for (id, text) in [("line:0", newest.as_str()), ("line:39", oldest)] {
            let label = me.item(id)["label"].take();
            assert!(label.as_str().unwrap().contains(text), "{label} of {count}");
        }
        assert!(me.item("line:40").is_null());
    }
}

#[test]
fn a_blocked_player_is_neither_seen_nor_read_and_that_is_kept() {
    let mut me = in_company(By::Mouse);
    assert_eq!(me.evening.me().scene.people.len(), 2);
    assert!(me.evening.players[1].app.say("Hiss"));
    me.choose("players player:1 volume block");
    me.evening.run(0.3);
    assert!(me.evening.players[1].app.say("Boo"));
    me.evening.run(0.1);
    assert!(company(&me, 0, "lines") == 0 && company(&me, 1, "lines") == 2);
    let scene = &me.evening.me().scene;
    assert!(scene.people.len() == 1 && scene.labels.iter().all(|label| label.seat.is_none()));
    assert!(
        me.evening
            .me()
            .app
            .poll_settings()
            .unwrap()
            .contains("=1.25,blocked")
    );
}

#[test]
fn a_chosen_file_is_worn_once_the_server_has_it_even_if_the_menu_was_closed() {
    let mut me = in_company(By::Keys);
    me.choose("avatar upload close");
    let (app, model) = (&mut me.evening.me().app, ModelId::of(b"me"));
    assert_eq!(app.poll_errand(), Some(Errand::PickFile(Wanted::Avatar)));
    app.take_file("Me.VRM".to_owned(), Ok(b"me".to_vec()));
    assert!(matches!(app.poll_errand(), Some(Errand::Enquire(_))));
    app.handle_answer(Ok(Packet::new(
        Lane::Ordered,
        encode(&ServerMessage::Model(model)),
    )));
    assert_eq!(app.settings.upload, model.to_string());
}

#[test]
fn a_shared_screen_is_on_the_wall_and_goes_on_from_a_key_frame_after_a_lost_link() {
    let mut me = in_company(By::Mouse);
    me.choose("share screen close");
    let mut keys = 0;
    for step in 0..900 {
        if step == 200 {
            me.evening.cut(0);
        }
        me.evening.step();
        for app in me.evening.players.iter_mut().map(|player| &mut player.app) {
            match app.poll_media() {
                Some(Media::Share(Some(Feed::Screen))) => app.begin_sharing(),
                Some(Media::Capture(key)) => app.share_frame(key, vec![7]),
                Some(Media::Watch(seat, frame)) => {
                    keys += u32::from(frame.key);
                    let picture = Texture {
                        width: 2,
                        texels: vec![[7; 4]; 2],
                        mipmapped: false,
                    };
                    app.handle_picture(seat, frame.number, Some(picture));
                }
                _ => {}
            }
        }
    }
    assert!((2..=4).contains(&keys), "{keys}");
    let scene = &me.evening.players[1].scene;
    let sheet = scene
        .sheets
        .iter()
        .find(|sheet| scene.textures.get(&sheet.texture).width == 2)
        .unwrap();
    let middle = sheet
        .vertices()
        .map(|corner| corner.position)
        .sum::<glam::Vec3>()
        / 4.0;
    assert!(middle.distance(scene.big_screen.unwrap().place.minus(scene.origin)) < 1e-3);
}

#[test]
fn a_picture_of_1280_by_720_is_shown_and_a_larger_one_is_not() {
    let mut me = in_company(By::Mouse);
    me.choose("share screen close");
    assert!(matches!(
        me.evening.me().app.poll_media(),
        Some(Media::Share(_))
    ));
    me.evening.me().app.begin_sharing();
    me.evening.run(0.3);
    let sharer = SeatId(company(&me, 1, "pictures")[0]["seat"].as_u64().unwrap() as u16);
    for [width, height] in [[1280, 720], [1281, 720], [1280, 721], [3840, 2160]] {
        let picture = Texture {
            width,
            texels: vec![[7; 4]; width * height],
            mipmapped: false,
        };
        (me.evening.players[1].app).handle_picture(sharer, 1, Some(picture));
        assert_eq!(
            company(&me, 1, "pictures")[0]["frames"],
            1,
            "{width} by {height}"
        );
    }
}

#[test]
fn a_sharer_whose_frames_are_never_answered_starts_again_from_a_key_frame() {
    let mut me = in_company(By::Mouse);
    me.choose("share screen close");
    let mut keys = Vec::new();
    for _ in 0..7 * crate::shell::RATE {
        me.evening.step();
        let app = &mut me.evening.me().app;
        match app.poll_media() {
            Some(Media::Share(Some(_))) => app.begin_sharing(),
            Some(Media::Capture(key)) => {
                keys.push(key);
                app.share_frame(key, vec![7]);
                while app.poll_request().is_some() {}
            }
            _ => {}
        }
    }
    assert_eq!(keys, [true, false, false, true, false, false]);
}

#[test]
fn leaving_the_room_ends_a_picture() {
    let mut me = in_company(By::Pad);
    me.choose("share camera back leave confirm");
    let orders = Vec::from_iter(std::iter::from_fn(|| me.evening.me().app.poll_media()));
    assert_eq!(orders, [Some(Feed::Camera), None].map(Media::Share));
}

#[test]
fn enter_ends_a_text_though_choosing_is_bound_to_a_key_that_types() {
    let mut me = in_company(By::Mouse);
    me.choose("chat write");
    me.evening.me().app.settings.bindings = "confirm=Space".to_owned();
    me.evening.run(0.1);
    assert!(
        ["h", " ", "i", "Enter"]
            .iter()
            .all(|key| me.evening.me().app.type_key(key))
    );
    me.evening.run(0.2);
    assert_eq!(company(&me, 1, "lines"), 1);
}

#[test]
fn words_that_overfill_the_atlas_of_letters_do_not_stop_the_frames() {
    let mut me = in_company(By::Mouse);
    me.evening.me().app.set_lettering(Lettering::Brush(|_, _| {
        let mut texture = Texture::default();
        (texture.width, texture.texels) = (900, vec![[255; 4]; 900 * 900]);
        Some((texture, glam::Vec2::ZERO, 10.0))
    }));
    assert!(me.evening.players[1].app.say("กา ขา คา งา"));
    me.evening.run(0.1);
    assert_eq!(company(&me, 0, "lines"), 1);
    assert!(!me.evening.me().scene.sheets.is_empty());
}
