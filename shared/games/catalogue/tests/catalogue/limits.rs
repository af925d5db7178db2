//! Each game at the ends of its options, and in a room of ten times the usual sixteen.

use parlor_catalogue::catalogue;
use parlor_play::{Conditions, Rehearsal, Viewer, Viewpoint};
use parlor_protocol::{Setup, TICK_RATE};
use parlor_scene::Scene;

fn open(game: &str, options: String) -> Result<Rehearsal, String> {
    let (seed, options) = (1, options.into());
    Rehearsal::new(&catalogue(), game, Setup { seed, options })
}

#[test]
fn each_option_plays_at_both_ends_of_its_stated_range_and_is_refused_beyond() {
    for (game, key, least, most) in [
        ("arena", "bots", 0, 15),
        ("blobs", "bots", 0, 199),
        ("blobs", "seconds", 10, 3600),
        ("blobs", "mass", 16, 1000),
        ("golf", "holes", 1, 18),
        ("golf", "limit", 4, 20),
        ("golf", "bots", 0, 7),
    ] {
        let with = |value: i64| open(game, format!(r#"{{"{key}": {value}}}"#));
        for value in [least, most] {
            let mut room = with(value).unwrap();
            let client = room.join("", true);
            room.run(10);
            assert!(room.seat(client).rig().is_some(), "{game} {key} {value}");
        }
        for value in [least - 1, most + 1, most * 1000, (1 << 32) + least] {
            let refusal = with(value).err().unwrap();
            assert!(refusal.contains(&most.to_string()), "{refusal}");
        }
    }
}

#[test]
fn in_a_room_of_160_or_more_each_game_is_played_by_as_many_as_it_takes_and_the_rest_watch() {
    if !crate::slow::is_full_run() {
        return;
    }
    for (game, options, places) in [
        ("arena", "{}", 16),
        ("blobs", "{}", 200),
        ("golf", "{}", 8),
        ("voxel", "{}", 33),
        ("voxel", r#"{"mode": "survival"}"#, 33),
        ("lobby", "{}", 256),
    ] {
        let mut room = open(game, options.to_owned()).unwrap();
        room.conditions = Conditions {
            delay_ms: 40,
            loss: 0.02,
            ..Conditions::default()
        };
        let seats = (places + 1).clamp(160, 256);
        (0..seats).for_each(|_| _ = room.join("", true));
        room.run(2 * TICK_RATE);
        for client in 0..seats {
            assert_eq!(room.ending(client), None, "{game}, client {client}");
            let seat = room.seat(client);
            assert_eq!(seat.members().len(), seats, "{game}, client {client}");
            assert!(seat.tally().snapshots > 45, "{game}, client {client}");
        }
        let watching = (0..seats).filter(|client| room.seat(*client).is_watching());
        let watching = Vec::from_iter(watching);
        assert_eq!(watching.len(), seats - places, "{game}");
        for client in [0, seats - 1] {
            let (viewpoint, aspect) = (Viewpoint::FirstPerson, 1.0);
            let viewer = Viewer { viewpoint, aspect };
            assert!(room.seat(client).draw(viewer, &mut Scene::default()));
        }
        let player = (0..seats).find(|client| !watching.contains(client));
        room.seat(player.unwrap()).leave();
        room.run(TICK_RATE / 2);
        let waiting = (watching.iter()).filter(|client| room.seat(**client).is_watching());
        assert_eq!(waiting.count(), watching.len().saturating_sub(1), "{game}");
    }
}
