//! Rounds that outlast their server: who is given what, for how long, and from what bytes.

use glam::Vec2;
use parlor_catalogue::catalogue;
use parlor_play::{Controls, Playback, Rehearsal, Saves, Walk, fingerprint};
use parlor_protocol::{PlayerKey, Setup, TICK_RATE};
use parlor_space::Place;
use serde_json::{Value, json};

pub(crate) const KEY: &str = "bookmark";
pub(crate) const GAMES: [&str; 3] = ["lobby", "arena", "blobs"];
const STRANGER: usize = 9999;

pub(crate) fn open(game: &str, saves: Saves) -> Rehearsal {
    let mut party = Rehearsal::new(&catalogue(), game, Setup::default()).unwrap();
    party.saves = saves;
    party
}

pub(crate) fn stop(mut party: Rehearsal) -> Saves {
    party.room.suspend();
    party.run(1);
    party.saves
}

pub(crate) fn holding(game: &'static str, bytes: impl Into<Vec<u8>>) -> Saves {
    let mut saves = Saves::default();
    saves.put(game, KEY, bytes.into());
    saves
}

fn stored(saves: &Saves, game: &'static str) -> Option<Value> {
    Some(serde_json::from_slice(saves.get(game, KEY)?).unwrap())
}

fn place(party: &mut Rehearsal, client: usize) -> Place {
    party.seat(client).rig().unwrap().origin
}

/// Where the player who was this client stands, a moment after joining.
fn arrival(party: &mut Rehearsal, client: usize) -> Place {
    let again = party.come_back(client, "");
    party.run(15);
    place(party, again)
}

/// What a lobby of these players saved, and where they stood: not where anyone arrives.
fn lobby_of(players: impl IntoIterator<Item = usize>) -> (Saves, Vec<Place>) {
    let mut party = open("lobby", Saves::default());
    let clients = Vec::from_iter(players.into_iter().map(|it| party.come_back(it, "")));
    for walk in [Vec2::ZERO, Vec2::X * 0.3, Vec2::ZERO] {
        for client in &clients {
            party.seat(*client).hold(Controls {
                walk: Walk::Across(walk),
                ..Controls::default()
            });
        }
        party.run(15);
    }
    let places = clients.iter().map(|it| place(&mut party, *it)).collect();
    (stop(party), places)
}

#[test]
fn each_stands_where_they_stood_in_whatever_order_they_return_and_only_once() {
    let (saves, places) = lobby_of([0, 1, 2]);
    let mut party = open("lobby", saves);
    for client in [2, 0, 1] {
        assert_eq!(arrival(&mut party, client), places[client]);
    }
    assert_eq!(stored(&party.saves, "lobby"), None);
    assert_ne!(arrival(&mut party, 2), places[2]);
}

#[test]
fn each_of_a_players_two_tabs_has_a_place() {
    let (saves, places) = lobby_of([0, 0]);
    let mut party = open("lobby", saves);
    assert_eq!(places, [0, 0].map(|client| arrival(&mut party, client)));
}

#[test]
fn a_seat_that_its_player_had_abandoned_does_not_stand_in_for_their_own() {
    let mut party = open("lobby", Saves::default());
    let abandoned = arrival(&mut party, 0);
    party.disconnect(0);
    let own = arrival(&mut party, 0);
    assert_ne!(own, abandoned);
    assert_eq!(arrival(&mut open("lobby", stop(party)), 0), own);
}

#[test]
fn those_who_come_and_go_first_take_only_what_is_theirs() {
    let (saves, places) = lobby_of([0, 1]);
    let mut party = open("lobby", saves);
    for (client, player) in [STRANGER, 0].into_iter().enumerate() {
        assert_eq!(arrival(&mut party, player) == places[0], player == 0);
        party.run(TICK_RATE);
        party.seat(client).leave();
        party.run(5);
        assert_eq!(party.room.summary().players, 0);
    }
    assert_ne!(arrival(&mut party, 0), places[0]);
    assert_eq!(arrival(&mut party, 1), places[1]);
}

#[test]
fn a_place_is_kept_for_150_seconds_of_play() {
    for (seconds, is_kept) in [(149, true), (151, false), (1500, false)] {
        let (saves, places) = lobby_of([0]);
        let mut party = open("lobby", saves);
        party.come_back(STRANGER, "");
        party.run(seconds * TICK_RATE);
        assert_eq!(stored(&party.saves, "lobby").is_some(), is_kept);
        assert_eq!(arrival(&mut party, 0) == places[0], is_kept);
    }
}

#[test]
fn a_second_stop_at_any_moment_loses_nobody() {
    for (ticks, first) in [0, 1, 2, 3, 200]
        .map(|it| [(it, 0), (it, STRANGER)])
        .concat()
    {
        let (saves, places) = lobby_of([0, 1]);
        let mut party = open("lobby", saves);
        party.come_back(first, "");
        party.run(ticks);
        let mut party = open("lobby", stop(party));
        let found = [0, 1].map(|client| arrival(&mut party, client));
        assert_eq!(places, found, "after {ticks}");
    }
}

#[test]
fn a_bookmark_holds_512_people_and_those_who_were_there_come_first() {
    for absent in [511, 512, 5120] {
        let mark = |nth: u128| {
            let player = PlayerKey(nth.to_le_bytes()).id();
            json!({"player": player, "origin": Place::ORIGIN, "yaw": 0, "share": null})
        };
        let players = Vec::from_iter((1..=absent).map(mark));
        let earlier = json!({"version": 1, "round": null, "players": players});
        let mut party = open("lobby", holding("lobby", earlier.to_string()));
        arrival(&mut party, 0);
        party.run(5 * TICK_RATE);
        let kept = stored(&stop(party), "lobby").unwrap();
        let ids = kept["players"].as_array().unwrap().iter();
        let expected = (0..512).map(|nth| mark(nth)["player"].take());
        assert!(ids.map(|it| it["player"].clone()).eq(expected), "{absent}");
    }
}

#[test]
fn a_room_that_is_closed_or_left_keeps_no_round() {
    for game in GAMES {
        let mut party = open(game, Saves::default());
        arrival(&mut party, 0);
        party.room.adjourn();
        party.run(1);
        assert_eq!(stored(&party.saves, game), None);
    }
}

#[test]
fn damaged_bytes_are_kept_aside_and_a_later_version_is_left_alone() {
    let (saves, _) = lobby_of([0]);
    let mut endless = stored(&saves, "lobby").unwrap();
    endless["players"][0]["yaw"] = json!(1e300);
    let endless = endless.to_string();
    for game in GAMES {
        for bytes in ["", r#"{"version":1,"rou"#, &endless, r#"{"version":2}"#] {
            let mut party = open(game, holding(game, bytes));
            arrival(&mut party, 0);
            let copy = format!("{KEY}.damaged-{:08x}", fingerprint(bytes.as_bytes()));
            let found = [KEY, &copy].map(|key| party.saves.get(game, key));
            let mut expected = [None, Some(bytes.as_bytes())];
            expected.rotate_left(bytes.ends_with(":2}").into());
            assert_eq!(found, expected, "{game}");
        }
    }
}

/// The path of every number.
fn numbers(value: &Value, path: &str) -> Vec<String> {
    let within = |key: String, inner| numbers(inner, &format!("{path}/{key}"));
    match value {
        Value::Number(_) => vec![path.to_owned()],
        Value::Array(items) => (items.iter().enumerate().take(3))
            .flat_map(|(index, it)| within(index.to_string(), it))
            .collect(),
        Value::Object(fields) => (fields.iter())
            .flat_map(|(key, it)| within(key.clone(), it))
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn no_stored_number_puts_a_player_beyond_the_walls_or_ends_their_seat() {
    for game in GAMES {
        let mut party = open(game, Saves::default());
        arrival(&mut party, 0);
        let mut sound = stored(&stop(party), game).unwrap();
        sound["players"].as_array_mut().unwrap().truncate(1);
        for path in numbers(&sound, "") {
            let extremes = [0, 255, 65_535, i32::MAX.into(), u32::MAX.into(), -1i64];
            for number in extremes.map(Value::from).into_iter().chain([json!(3e38)]) {
                let mut changed = sound.clone();
                *changed.pointer_mut(&path).unwrap() = number.clone();
                let mut party = open(game, holding(game, changed.to_string()));
                let way = arrival(&mut party, 0).seen_from(Place::ORIGIN);
                let is_inside = way.is_some_and(|way| way.abs().max_element() <= 28.0);
                assert!(is_inside, "{game}{path} = {number}: {way:?}");
                assert!(party.ending(0).is_none());
            }
        }
    }
}

#[test]
fn a_recording_of_a_round_that_went_on_plays_to_its_hash() {
    for game in GAMES {
        let mut party = open(game, Saves::default());
        party.join("", true);
        party.run(2 * TICK_RATE);
        let mut party = open(game, stop(party));
        party.room.record();
        party.join("", true);
        party.run(2 * TICK_RATE);
        party.room.suspend();
        let parts = std::iter::from_fn(|| party.room.poll_footage());
        let file = parts.flat_map(|footage| footage.bytes).collect();
        let (mut playback, mut room) = Playback::open(catalogue(), file).unwrap();
        while playback.outcome().is_none() {
            playback.tick(&mut room);
        }
        let outcome = playback.outcome().unwrap().clone().unwrap();
        assert!(outcome.contains("the recorded state hash"), "{outcome}");
    }
}
