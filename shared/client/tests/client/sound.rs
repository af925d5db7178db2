//! What a player hears of the real games, through the real mixer.

use crate::shell::{Evening, LEFT, Player, RIGHT, Wearer};
use glam::{Quat, Vec3};
use parlor_catalogue::catalogue;
use parlor_client::Mode;
use parlor_play::{Rehearsal, Viewer, Viewpoint};
use parlor_protocol::Setup;
use parlor_scene::{Bearing, Caption, Cue, Scene, Sound, SoundKind, Soundscape};
use parlor_sound::{Listener, Mixer, Order, Track, Volumes};
use parlor_space::{Place, Pose};
use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, PI};

const RATE: usize = 24_000;

/// The peak and the mean power of each tenth of a second, in decibels of full scale.
fn levels(order: Order, seconds: f32) -> Vec<[f32; 2]> {
    let (mut mixer, mut order) = (Mixer::new(RATE as f32), Some(order));
    let mut tenth = || {
        mixer.handle(Order::Listen(Listener::default(), Volumes::FULL));
        let squares = Vec::from_iter((0..RATE / 10).map(|_| mixer.next_frame()[0].powi(2)));
        order
            .take()
            .into_iter()
            .for_each(|order| mixer.handle(order));
        let mean = squares.iter().sum::<f32>() / squares.len() as f32;
        [squares.into_iter().fold(0.0, f32::max), mean].map(|power| 10.0 * power.log10())
    };
    (0..=(seconds * 10.0) as usize)
        .map(|_| tenth())
        .skip(1)
        .collect()
}

fn loudest(levels: &[[f32; 2]]) -> f32 {
    levels
        .iter()
        .fold(f32::MIN, |most, [peak, _]| peak.max(most))
}

/// All that the first of two players hears, while bots play for both.
fn overhear(game: &str, options: &str, seconds: u32) -> (Vec<Sound>, &'static Soundscape) {
    let (seed, options) = (2, options.into());
    let mut rehearsal = Rehearsal::new(&catalogue(), game, Setup { seed, options }).unwrap();
    let (me, _) = (rehearsal.join("", true), rehearsal.join("", true));
    let (mut scene, mut heard) = (Scene::default(), Vec::new());
    let (viewpoint, aspect) = (Viewpoint::Overview, 1.0);
    for _ in 0..seconds * 10 {
        rehearsal.run(3);
        scene.begin_frame();
        (rehearsal.seat(me)).draw(Viewer { viewpoint, aspect }, &mut scene);
        heard.extend(&scene.sounds);
    }
    (heard, scene.soundscape.unwrap())
}

/// Each kind of sound is loud enough to hear, leaves room for others, and ends.
#[track_caller]
fn assert_heard(sounds: &[Sound], least_kinds: usize, captions: &[&str]) {
    let mut cues: Vec<Cue> = Vec::new();
    for cue in sounds.iter().map(|sound| sound.cue) {
        if cues.iter().all(|known| known.tones != cue.tones) {
            let levels = levels(cue.here().into(), 4.5);
            let range = match cue.kind {
                SoundKind::Effect => -20.0..-1.0,
                _ => -32.0..-12.0,
            };
            assert!(
                range.contains(&loudest(&levels)),
                "{}: {cue:?}",
                loudest(&levels)
            );
            assert!(loudest(&levels[42..]) < -100.0 && cue.tones.len() <= Cue::MOST_TONES);
            cues.push(cue);
        }
    }
    let told = BTreeSet::from_iter(sounds.iter().map(|sound| sound.cue.caption));
    let missing = Vec::from_iter(captions.iter().filter(|text| !told.contains(*text)));
    assert!(missing.is_empty(), "{missing:?} in {told:?}");
    assert!(cues.len() >= least_kinds, "{}", cues.len());
}

#[test]
fn a_match_in_the_arena_is_heard_in_full() {
    let captions = [
        "A shot",
        "You are hit",
        "Your bolt hits",
        "You are out",
        "You are back in",
        "Someone is knocked out",
        "Someone is back in",
        "A bolt comes through a portal",
        "A portal is about to move",
        "A portal opens",
        "The round begins",
        "The round ends",
    ];
    assert_heard(&overhear("arena", r#"{"bots": 5}"#, 100).0, 16, &captions);
}

#[test]
fn a_round_among_the_blobs_is_heard_in_full() {
    let captions = [
        "The last seconds tick",
        "The bell ends the round",
        "The round begins",
    ];
    let (heard, _) = overhear("blobs", r#"{"seconds": 10}"#, 20);
    assert_heard(&heard, 4, &captions);
    let bells = heard
        .iter()
        .filter(|sound| sound.cue.caption == captions[1]);
    assert_eq!(bells.count(), 1);
}

#[test]
fn a_round_of_golf_is_heard_in_full() {
    let captions = ["Putt", "In the cup", "Your turn", "The round is over"];
    assert_heard(&overhear("golf", r#"{"holes": 2}"#, 90).0, 5, &captions);
}

#[test]
fn the_lobby_has_steps_and_a_fire_and_the_menus_have_their_clicks() {
    let mut heard = overhear("lobby", "", 5).0;
    assert!(heard.iter().all(|sound| sound.place.is_some()));
    heard.extend([Cue::CLICK, Cue::TICK, Cue::BACK].map(Cue::here));
    assert_heard(&heard, 7, &[]);
}

#[test]
fn every_game_has_minutes_of_music_in_one_key_at_a_steady_level() {
    for entry in catalogue().entries() {
        let (name, soundscape) = (entry.info.name, overhear(entry.info.name, "", 1).1);
        let track = Track::new(soundscape).unwrap();
        let degrees = BTreeSet::from_iter(track.pitches().map(|pitch| pitch.rem_euclid(12)));
        let is_key = |root: i8| {
            let scale = [0, 2, 4, 5, 7, 9, 11].map(|step| (root + step) % 12);
            degrees == BTreeSet::from(scale)
        };
        assert!((0..12).any(is_key), "{name}: {degrees:?}");
        let bars = soundscape.music.parts.iter().flat_map(|part| part.phrases);
        for bar in bars.flat_map(|phrase| phrase.split('|')) {
            let steps = bar.split_whitespace().count();
            assert!(steps.is_power_of_two(), "{name}: {bar}");
        }
        assert!(track.seconds() > 150.0, "{name}");
        // Once round, and over the join.
        let seconds = track.seconds() + 5.0;
        let levels = levels(Order::Accompany(track), seconds);
        assert!(loudest(&levels) < -2.0, "{name}: {}", loudest(&levels));
        for (index, two_seconds) in levels[10..].chunks_exact(20).enumerate() {
            let most = two_seconds
                .iter()
                .fold(f32::MIN, |most, [_, mean]| mean.max(most));
            assert!(
                (-32.0..-10.0).contains(&most),
                "{name} at {}: {most}",
                2 * index
            );
        }
    }
}

/// How much more of a sound's power reaches the left ear than the right, in the last frame's pose.
fn leftness(player: &mut Player, sound: Sound) -> f32 {
    let mut mixer = Mixer::new(RATE as f32);
    let poses = player
        .app
        .take_sound()
        .filter(|order| matches!(order, Order::Listen(..)));
    poses
        .chain([sound.into()])
        .for_each(|order| mixer.handle(order));
    let frames = Vec::from_iter((0..RATE / 4).map(|_| mixer.next_frame()));
    let [left, right] =
        [0, 1].map(|ear| frames.iter().map(|frame| frame[ear].powi(2)).sum::<f32>());
    left / right
}

#[test]
fn the_ears_follow_the_head_and_mono_takes_effect_in_the_next_frame() {
    let mut evening = Evening::with_headset();
    let eye = evening.me().cameras[0];
    let sound = Cue::CLICK.at(eye.place + eye.rotation * Vec3::NEG_Z * 3.0);
    for (yaw, mono, expected) in [
        (0.0, false, 0.9..1.1),
        (-FRAC_PI_2, false, 5.0..50.0),
        (FRAC_PI_2, false, 0.02..0.2),
        (FRAC_PI_2, true, 0.98..1.02),
    ] {
        evening.me().wearer().head.rotation = Quat::from_rotation_y(yaw);
        evening.me().app.settings.mono = mono;
        evening.step();
        let heard = leftness(evening.me(), sound);
        assert!(expected.contains(&heard), "{heard} at {yaw}");
    }
}

#[test]
fn from_above_the_left_of_the_picture_is_the_left_ear() {
    for game in ["arena", "blobs"] {
        let mut evening = Evening::of(catalogue(), game);
        // A tall screen shows the arena turned.
        evening.start(Mode::Online).screen.x = 400.0;
        (game == "arena").then(|| evening.me().app.toggle_view());
        evening.run(0.3);
        let (start, way) = evening.me().cameras[0].ray(glam::Vec2::NEG_X);
        let edge = start + way * (start.minus(Place::ORIGIN).y / -way.y);
        assert!(evening.me().cameras[0].is_orthographic());
        assert!(leftness(evening.me(), Cue::CLICK.at(edge)) > 3.0, "{game}");
    }
}

#[test]
fn at_a_table_the_game_is_heard_from_the_table() {
    let mut evening = Evening::of(catalogue(), "blobs");
    evening.start(Mode::Online).wearer = Some(Wearer {
        head: Pose::new(Vec3::Y * 1.6, Quat::IDENTITY),
        hands: [LEFT, RIGHT].map(Wearer::hand),
        origin: Pose::default(),
    });
    evening.me().hand(RIGHT).aim.as_mut().unwrap().rotation = Quat::from_rotation_x(-0.15);
    let nibble = (0..900).find_map(|_| {
        evening.step();
        let mut sounds = evening.me().scene.sounds.iter();
        sounds.find(|sound| sound.place.is_some()).copied()
    });
    let (nibble, eye) = (nibble.unwrap(), evening.me().cameras[0].place);
    assert!(nibble.place.unwrap().minus(eye).length() < 1.2 && nibble.gain > 0.8);
    evening.me().wearer().head.rotation = Quat::from_rotation_y(-FRAC_PI_2);
    evening.step();
    assert!(leftness(evening.me(), nibble) > 4.0);
}

fn captions(player: &Player) -> Vec<(&'static str, Option<Bearing>)> {
    let pair = |caption: &Caption| (caption.text, caption.bearing);
    player.scene.hud.captions.iter().map(pair).collect()
}

#[test]
fn captions_say_what_was_heard_and_where_for_those_who_ask_even_with_the_sound_off() {
    let mut evening = Evening::with_headset();
    evening.me().app.settings.volume = 0.0;
    evening.players[1].drawing = true;
    evening.players[1].app.devices.set_key("Space", true);
    evening.run(0.5);
    assert_eq!(captions(evening.me()), []);
    let way = evening.players[1].position() - evening.me().position();
    let towards = parlor_space::yaw_of(evening.me().in_room(way));
    for (turn, bearing) in [
        (0.0, Bearing::Ahead),
        (FRAC_PI_2, Bearing::Right),
        (PI, Bearing::Behind),
        (-FRAC_PI_2, Bearing::Left),
    ] {
        evening.me().wearer().head.rotation = Quat::from_rotation_y(towards + turn);
        evening.me().app.settings.captions = false;
        evening.step();
        evening.me().app.settings.captions = true;
        evening.run(0.7);
        let mut shots = captions(evening.me());
        shots.retain(|(text, _)| *text == "A shot");
        // The other one is through the portal that stands between the two.
        assert!(
            shots.len() == 2 && shots.contains(&("A shot", Some(bearing))),
            "{shots:?}"
        );
    }
}

#[test]
fn people_are_heard_to_come_and_go_and_their_captions_pass() {
    let mut evening = Evening::of(catalogue(), "lobby");
    evening.start(Mode::Online).app.settings.captions = true;
    evening.run(0.3);
    assert_eq!(captions(evening.me()), []);
    evening.start(Mode::Online).drawing = false;
    evening.run(0.3);
    evening.players[1].app.leave();
    evening.run(0.3);
    let told = [("Someone comes", None), ("Someone leaves", None)];
    assert_eq!(captions(evening.me()), told);
    evening.run(2.5);
    assert_eq!(captions(evening.me()), []);
}

#[test]
fn the_menus_have_a_sound_for_choosing_for_moving_and_for_going_back() {
    let mut evening = Evening::flat();
    evening.me().app.open_menu();
    evening.run(0.1);
    for (key, cue) in [
        ("ArrowDown", Cue::TICK),
        ("Enter", Cue::CLICK),
        ("Escape", Cue::BACK),
    ] {
        evening.me().app.devices.set_key(key, true);
        evening.me().app.devices.set_key(key, false);
        evening.step();
        assert!(evening.me().scene.sounds.contains(&cue.here()), "{key}");
    }
}

#[test]
fn a_doorway_changes_the_music_and_only_a_lost_connection_is_called_one() {
    let mut evening = Evening::of(catalogue(), "lobby");
    evening.start(Mode::Online).app.settings.captions = true;
    evening.run(0.3);
    let tracks = |evening: &mut Evening| {
        let orders = evening.me().app.take_sound();
        orders
            .filter(|order| matches!(order, Order::Accompany(_)))
            .count()
    };
    assert_eq!([tracks(&mut evening), tracks(&mut evening)], [1, 0]);
    // Ahead to the far wall, and then along it to a doorway.
    let arrived = (0..40).any(|quarter| {
        let devices = &mut evening.me().app.devices;
        devices.set_key("KeyW", true);
        devices.set_key("KeyA", quarter > 10);
        evening.run(0.25);
        evening.me().state()["game"] != "lobby"
    });
    evening.run(0.3);
    assert!(arrived && tracks(&mut evening) == 1);
    let dropped = ("The connection drops", None);
    assert!(!captions(evening.me()).contains(&dropped));
    let now = evening.now();
    let lost = parlor_client::LinkEvent::Lost("cut".to_owned());
    evening.me().reachable = false;
    evening.me().app.handle_link(now, lost);
    evening.run(0.1);
    assert!(captions(evening.me()).contains(&dropped));
}

#[test]
fn neither_a_hidden_tab_nor_a_shell_that_could_not_play_gets_a_backlog() {
    let mut evening = Evening::with_headset();
    evening.players[1].drawing = true;
    evening.players[1].app.devices.set_key("Space", true);
    evening.run(1.0);
    evening.me().drawing = false;
    evening.run(1.5);
    evening.me().drawing = true;
    evening.step();
    let orders = Vec::from_iter(evening.me().app.take_sound());
    assert!(matches!(
        orders[..],
        [Order::Accompany(_), Order::Listen(..)]
    ));
    let mut is_heard = |_| {
        evening.step();
        let mut orders = evening.me().app.take_sound();
        orders.any(|order| matches!(order, Order::Play(_)))
    };
    assert!((0..45).any(&mut is_heard));
}
