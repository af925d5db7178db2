//! The hall of fame, and what it does with storage that is damaged, newer or failing.

use super::bout::Bout;
use super::party::Party;
use crate::Blobs;
use crate::fame::{Fame, KEY, REGION, Trouble};
use parlor_play::{Answer, Game, Random, Table, fingerprint};
use parlor_protocol::{PlayerKey, Setup, Tick, decode};
use parlor_scene::Board;

/// Ada plays a round in a room whose storage holds `stored`. Returns the room, and what she sees.
fn round_after(stored: Option<&[u8]>) -> (Party, Board) {
    let mut party = Party::open(r#"{"bots": 0, "seconds": 10, "mass": 50}"#).unwrap();
    if let Some(bytes) = stored {
        party.rehearsal.saves.put("blobs", KEY, bytes.to_vec());
    }
    party.join("Ada", false);
    party.rehearsal.run(8);
    party.until(400, |party| party.round().over);
    party.rehearsal.run(2);
    let board = party.draw(0).hud.board.clone().unwrap();
    (party, board)
}

fn saved<'a>(party: &'a Party, key: &str) -> &'a [u8] {
    party.rehearsal.saves.get("blobs", key).unwrap()
}

fn fame(bout: &Bout) -> Fame {
    decode(bout.table.regions.get(REGION)).unwrap()
}

#[test]
fn wins_add_up_from_one_evening_to_the_next() {
    let (first, board) = round_after(None);
    assert!(board.rows[0][1].starts_with("1 win · 5"), "{board:?}");
    let (_, board) = round_after(Some(saved(&first, KEY)));
    assert_eq!((board.rows.len(), board.footnote), (1, ""));
    assert!(board.rows[0][1].starts_with("2 wins"), "{board:?}");
}

#[test]
fn a_record_follows_its_player_and_not_their_name() {
    let (first, _) = round_after(None);
    let hall = String::from_utf8_lossy(saved(&first, KEY)).into_owned();
    let (_, board) = round_after(Some(hall.replace("Ada", "Adeline").as_bytes()));
    assert_eq!((board.rows.len(), &*board.rows[0][0]), (1, "1. Ada"));
    let [own, namesake] = [0, 1].map(|byte| PlayerKey([byte; 16]).id().to_string());
    let (_, board) = round_after(Some(hall.replace(&own, &namesake).as_bytes()));
    assert_eq!(board.rows.len(), 2);
}

#[test]
fn the_first_format_still_loads() {
    let stored = br#"{"version":1,"plaques":[{"name":"Cy","best":700,"wins":4294967295},
        {"name":"Cy","best":1,"wins":1},{"name":"Di\n","best":20,"wins":0}]}"#;
    let (_, board) = round_after(Some(stored));
    let names = Vec::from_iter(board.rows.iter().map(|[name, _]| name.as_str()));
    assert_eq!(names, ["1. Cy", "2. Ada", "3. Di"]);
}

#[test]
fn damaged_bytes_are_kept_aside_and_players_are_told() {
    let cases: [&[u8]; 4] = [
        b"",
        b"\xff\0",
        br#"{"version":1,"plaq"#,
        br#"{"version":1}"#,
    ];
    for stored in cases {
        let (party, board) = round_after(Some(stored));
        assert_eq!(board.footnote, Trouble::Damaged.text());
        let copy = format!("{KEY}.damaged-{:08x}", fingerprint(stored));
        assert_eq!(saved(&party, &copy), stored);
        assert!(String::from_utf8_lossy(saved(&party, KEY)).contains("Ada"));
    }
}

#[test]
fn a_later_versions_hall_is_left_as_it_is() {
    let stored = br#"{"version":2,"wings":[]}"#;
    let (party, board) = round_after(Some(stored));
    assert_eq!(
        (board.footnote, board.rows.len()),
        (Trouble::Newer.text(), 1)
    );
    assert_eq!(saved(&party, KEY), stored);
}

#[test]
fn after_a_failed_load_it_loads_again_and_loses_neither_old_nor_new() {
    let mut bout = Bout::open(1, "");
    let level = Blobs::level(&Setup::default()).unwrap();
    let mut twin = Table::<Blobs>::new(Tick(0), level, Random::new(0));
    let [first, _bookmark, second, _, fourth] = [(); 5].map(|()| twin.load(KEY));
    bout.enter(None);
    let failed = Answer::Failed("the disk is full".to_owned());
    bout.game.answer(&mut bout.table, first, failed);
    bout.game.round.ends = Tick(1);
    bout.run(1);
    assert_eq!(fame(&bout).trouble, Some(Trouble::Storage));

    let stored = br#"{"version":1,"plaques":[{"name":"Cy","best":700,"wins":1}]}"#;
    let loaded = Answer::Loaded(Some(stored.to_vec()));
    bout.game.answer(&mut bout.table, second, loaded);
    assert_eq!((fame(&bout).plaques.len(), fame(&bout).trouble), (2, None));
    assert_eq!(bout.table.load(KEY), fourth, "two loads, and then one save");
}

#[test]
fn it_holds_the_ten_best_people_and_no_bots() {
    let mut bout = Bout::open(1, "");
    bout.bare = true;
    for seat in 0..13 {
        bout.enter((seat == 12).then_some(0));
        bout.player(seat).body.cells[0].mass = 100 + u32::from(seat);
    }
    bout.game.round.ends = Tick(1);
    bout.run(1);
    let plaques = fame(&bout).plaques;
    assert!(
        plaques
            .iter()
            .map(|plaque| plaque.best)
            .eq((102..112).rev())
    );
    assert!(plaques.iter().all(|plaque| plaque.wins == 0));
}
