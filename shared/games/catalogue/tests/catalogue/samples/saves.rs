//! Golf's book, bookmarks, a host's course, a replay, and the numbers that voxel worlds give things.

use super::frozen::{assert_as_recorded, path, sample};
use super::script::PLANS;
use crate::bookmarks::{GAMES, KEY, holding, open, stop};
use parlor_catalogue::catalogue;
use parlor_play::{Playback, Rehearsal, Viewer, Viewpoint};
use parlor_protocol::{Name, Setup, decode};
use parlor_scene::Scene;

/// The region in which golf shows the best rounds.
const BEST: u64 = 1;

fn golf(options: &str) -> Rehearsal {
    let (seed, options) = (1, options.into());
    Rehearsal::new(&catalogue(), "golf", Setup { seed, options }).unwrap()
}

/// After one whole round, and a hole and a stroke into the next.
fn book() -> Vec<u8> {
    let mut party = golf(r#"{"holes": 2}"#);
    party.join("Ada", true);
    let mut books = (0..2000).map(|_| {
        party.run(10);
        party.saves.get("golf", "book").unwrap_or_default().to_vec()
    });
    let mut has = |part| books.find(|book| String::from_utf8_lossy(book).contains(part));
    has(r#""best":[{"#).unwrap();
    has(r#""cards":[]"#).unwrap();
    let teed_up = has(r#""finished":1"#).unwrap();
    books.find(|book| *book != teed_up).unwrap()
}

#[test]
fn a_released_book_gives_back_its_round_its_card_and_its_best() {
    let (name, mut party) = ("golf-book-1.json", golf(""));
    party.saves.put("golf", "book", sample(name, book));
    let ada = party.join("Ada", false);
    party.run(20);
    let (viewpoint, aspect, mut scene) = (Viewpoint::FirstPerson, 1.8, Scene::default());
    let seat = party.seat(ada);
    assert!(seat.draw(Viewer { viewpoint, aspect }, &mut scene));
    let (best, is_unsaved): (Vec<(Name, u32)>, bool) =
        decode(seat.regions().get(BEST).unwrap().1).unwrap();
    assert!(!is_unsaved);
    let best = best.iter();
    let mut found = Vec::from_iter(best.map(|(name, it)| format!("best {} {it}", name.as_str())));
    let scores = scene.hud.scores.iter();
    found.extend(scores.map(|it| format!("strokes {} {}", it.name, it.points)));
    found.push(format!("at {:.2?}", seat.rig().unwrap().origin.metres()));
    assert_as_recorded(name, &found);
}

#[test]
fn a_released_bookmark_gives_back_its_round_and_its_players_place_and_score() {
    for game in GAMES {
        let name = format!("{game}-bookmark-1.json");
        let bytes = sample(&name, || {
            let mut party = open(game, Default::default());
            party.join("Ada", true);
            party.run(100 * parlor_protocol::TICK_RATE);
            stop(party).get(game, KEY).unwrap().to_vec()
        });
        let mut party = open(game, holding(game, bytes));
        let ada = party.join("Ada", false);
        party.run(8);
        let (viewpoint, aspect, mut scene) = (Viewpoint::FirstPerson, 1.8, Scene::default());
        let seat = party.seat(ada);
        assert!(seat.draw(Viewer { viewpoint, aspect }, &mut scene));
        let (rig, hud) = (seat.rig().unwrap(), scene.hud);
        let mut found = vec![format!("at {:.1?}", rig.origin.metres())];
        let own = hud.scores.iter().filter(|it| it.own);
        found.extend(own.map(|it| format!("score {}", it.points)));
        let numbers = hud.status.split(|it: char| !it.is_ascii_digit());
        found.extend(
            numbers
                .filter(|it| !it.is_empty())
                .map(|it| format!("status {it}")),
        );
        assert_as_recorded(&name, &found);
    }
}

#[test]
fn a_released_course_is_read_whole() {
    let kind = catalogue().find(Some("golf")).unwrap().content.unwrap();
    for (name, folder, file) in [
        ("course-1", "course-1", "sample.course"),
        ("course-1.gltf", "", "course-1.gltf"),
    ] {
        let content = (kind.import)(file, &mut |name| {
            std::fs::read(path(folder).join(name)).map_err(|error| error.to_string())
        });
        let found = Vec::from_iter(content.unwrap().description.lines().map(str::to_owned));
        assert_as_recorded(name, &found);
    }
}

#[test]
fn a_released_replay_plays_to_its_recorded_hash() {
    let file = sample("golf-1.replay", || {
        let plan = PLANS.iter().find(|plan| plan.name == "golf").unwrap();
        let mut take = (1..13).find_map(|seed| plan.play(seed)).unwrap();
        let parts = std::iter::from_fn(|| take.host.room.poll_footage());
        parts.flat_map(|footage| footage.bytes).collect()
    });
    let (mut playback, mut room) = Playback::open(catalogue(), file).unwrap();
    while playback.outcome().is_none() {
        playback.tick(&mut room);
    }
    let outcome = playback.outcome().unwrap().clone().unwrap();
    assert!(
        outcome.contains("with the recorded state hash"),
        "{outcome}"
    );
}

/// Saves and commands name these by their place in their tables.
#[test]
fn things_creatures_and_recipes_keep_their_numbers() {
    let mut found = Vec::new();
    for (table, column) in [("items", 0), ("creatures", 0), ("recipes", 1)] {
        let text = std::fs::read_to_string(path(&format!("../../assets/{table}.txt"))).unwrap();
        let rows = (text.lines()).filter(|line| line.starts_with(char::is_alphanumeric));
        found.extend(rows.enumerate().map(|(number, row)| {
            let name = row.split_whitespace().nth(column).unwrap();
            format!("{table} {number} {name}")
        }));
    }
    assert_as_recorded("voxel-numbers", &found);
}
