//! A room's charter and its game's stored values, with which it wakes, plays and saves again.

#![no_main]

use parlor_fuzz::sitting::{self, CATALOGUE, KEY, STAGES, Sitting};
use parlor_fuzz::{tape, voxel};
use parlor_play::Parts;
use serde_json::json;

/// The name of the piece that is the charter.
const CHARTER: &str = "charter";

fn seeds() -> Vec<Vec<u8>> {
    let (id, other) = (KEY.id(), KEY.for_host("other").id());
    let seed = |stage: usize| {
        let mut sitting = Sitting::of_bot(stage);
        sitting.run(10);
        if STAGES[stage].0 == "voxel" {
            for command in voxel::commands() {
                sitting.seat.command(&command).expect("it has a stage");
                sitting.run(2);
            }
        }
        sitting.adjourn();
        let mut charter = json!(sitting.room.charter());
        charter["banned"] = json!([{"id": other, "name": "Lout"}]);
        charter["muted"] = json!([other]);
        // These are written only after whole rounds.
        let written = match STAGES[stage].0 {
            "blobs" => Some((
                "hall-of-fame",
                json!({"version": 1, "plaques": [{"id": id, "name": "Zoë", "best": 90, "wins": 1}]}),
            )),
            "golf" => Some((
                "book",
                json!({
                    "version": 1,
                    "format": {"course": "", "holes": 2, "mode": "turns"},
                    "cards": [{"player": id, "finished": 1, "scores": ([2; 18]), "lie": [0, 0.02, -1]}],
                    "best": [{"course": "", "holes": 2, "strokes": 5, "name": "Zoë", "player": id}],
                }),
            )),
            "lobby" => Some((CHARTER, charter)),
            _ => None,
        };
        let written = written.map(|(key, json)| (key.to_owned(), json.to_string().into_bytes()));
        sitting.saves.extend(written);
        tape::join(&[vec![vec![stage as u8]], tape::of_parts(&sitting.saves)].concat())
    };
    (0..STAGES.len()).map(seed).collect()
}

fn run(input: &[u8]) {
    let stage = usize::from(input.first().copied().unwrap_or_default()) % STAGES.len();
    let pieces = tape::pieces(input).skip(1);
    let mut saves = Parts::from_iter(pieces.filter_map(tape::name_and_bytes));
    let mut room = sitting::room(&CATALOGUE, &sitting::heading(stage)).expect("it is sound");
    if let Some(Ok(charter)) = (saves.remove(CHARTER)).map(|json| serde_json::from_slice(&json)) {
        room = room.with_charter(charter);
    }
    let kind = CATALOGUE
        .find(Some(STAGES[stage].0))
        .expect("it is shipped");
    let survey = |saves: &Parts| kind.world.map(|kind| (kind.survey)(saves).map(drop));
    let was_sound = survey(&saves) == Some(Ok(()));
    let mut sitting = Sitting::new(room, sitting::seat(), saves);
    sitting.run(10);
    sitting.adjourn();
    if was_sound {
        assert_eq!(survey(&sitting.saves), Some(Ok(())), "play spoilt a world");
    }
}

parlor_fuzz::target!();
