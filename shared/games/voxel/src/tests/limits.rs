//! The limits that the manual states for a world: each is tried in full, and beyond.

use super::camp::{NOON, key, lawn, lawn_with, metres};
use super::party::Party;
use crate::grid::Tract;
use crate::saves::{self, Tableau};
use crate::stock::Contents;
use crate::tables::{Species, Trait};
use crate::{Command, Hardships, Plan};
use parlor_voxels::{Block, WorldType};

const NIGHT: f64 = 0.85;

fn creative() -> Tableau {
    Tableau::new(Plan::new(1, WorldType::Flat), NOON)
}

#[test]
fn the_last_512_edits_can_be_undone() {
    let mut party = Party::of(1);
    let cell = |index: i32| [index % 9 - 4, 2 + index / 81, index / 9 % 9 - 4];
    for index in 0..520 {
        party.order(0, Command::Place(cell(index), Block::STONE));
        party.run(2);
    }
    for _ in 0..512 {
        party.order(0, Command::Undo);
        party.run(2);
    }
    party.order(0, Command::Undo);
    party.assert_refused(0, "nothing to undo");
    let left = (0..520).filter(|index| party.block(0, cell(*index)) == Block::STONE);
    assert!(left.eq(0..8));
}

#[test]
fn the_room_allows_a_reach_of_nine_and_a_half_blocks_and_heights_from_minus_63_to_255() {
    for (feet, command, cause) in [
        (0, Command::Place([9, 1, 0], Block::STONE), None),
        (0, Command::Place([10, 1, 0], Block::STONE), Some("reach")),
        (253, Command::Place([2, 255, 0], Block::STONE), None),
        (253, Command::Place([2, 256, 0], Block::STONE), Some("")),
        (-61, Command::Dig([2, -63, 0]), None),
        (-61, Command::Dig([2, -64, 0]), Some("")),
    ] {
        let mut tableau = creative();
        tableau.fill([0, feet - 1, 0], [0, feet - 1, 0], Block::STONE);
        tableau.fill([0, feet, 0], [0, feet + 1, 0], Block::AIR);
        let id = key(0).id();
        tableau.player(id, [0, feet, 0], &[]).unwrap();
        let mut party = Party::at(&tableau, 1);
        let (Command::Place(at, _) | Command::Dig(at)) = command else {
            unreachable!();
        };
        let before = party.block(0, at);
        party.act(command);
        assert_eq!(party.block(0, at) == before, cause.is_some(), "{at:?}");
        match cause {
            Some(cause) => party.assert_refused(0, cause),
            None => assert_eq!(party.refusals(0), [""; 0]),
        }
    }
}

#[test]
fn sixteen_gates_open_and_are_saved_and_no_more() {
    let mut tableau = lawn(NOON, &[("fire_striker", 1)]);
    let frames = (0..18).map(|nth| [nth % 3 * 5 - 6, nth / 3 * 3 - 8]);
    for [x, z] in frames.clone() {
        tableau.fill([x - 1, -1, z], [x + 2, 3, z], Block::OBSIDIAN);
        tableau.fill([x, 0, z], [x + 1, 2, z], Block::AIR);
    }
    let mut party = Party::at(&tableau, 1);
    for (nth, [x, z]) in frames.enumerate() {
        party.act(Command::Apply([x + i32::from(x < 0), 1, z]));
        assert_eq!(party.level(0).gates.gateways().len(), (nth + 1).min(16));
    }
    party.wait(2.5);
    assert_eq!(party.after_a_kill().level(0).gates.gateways().len(), 16);
}

#[test]
fn beyond_2048_stacks_in_a_tract_the_oldest_goes_whether_the_new_one_drops_or_flies_in() {
    // A player throws towards -Z: from the middle of the tract, or from just over its border.
    for (z, lying, breads) in [(32, 2047, 1), (32, 2048, 0), (64, 2048, 0), (32, 20_000, 0)] {
        let mut tableau = lawn(NOON, &[]);
        let id = key(0).id();
        tableau.player(id, [32, 0, z], &[("apple", 1)]).unwrap();
        tableau.loot(&[("bread", 1)], [9, 0, 9]).unwrap();
        let picks = vec![("iron_pick", 1); lying - 1];
        tableau.loot(&picks, [9, 0, 9]).unwrap();
        let mut party = Party::at(&tableau, 1);
        party.wait(1.0);
        party.act(Command::Toss { slot: 0, count: 1 });
        party.wait(1.0);
        party.rehearsal.seat(0).leave();
        party.rehearsal.run(5);
        let saved = party.rehearsal.saves.get("voxel", "edits/0/0/0").unwrap();
        let loot = saves::read_tract(Tract(0, 0), saved).unwrap().2.loot;
        let count = |name| {
            loot.iter()
                .filter(|it| it.stack.item.name() == name)
                .count()
        };
        let counts = [loot.len(), count("bread"), count("apple")];
        assert_eq!(counts, [2048, breads, 1], "{lying} from {z}");
    }
}

/// What the four tracts about the origin hold once the player has left.
fn left_behind(mut party: Party) -> Vec<Contents> {
    party.rehearsal.seat(0).leave();
    party.rehearsal.run(5);
    let saved = [(-1, -1), (-1, 0), (0, -1), (0, 0)].map(|(x, z)| {
        let key = saves::tract_key(Tract(x, z));
        let saved = party.rehearsal.saves.get("voxel", &key)?;
        Some(saves::read_tract(Tract(x, z), saved).unwrap().2)
    });
    saved.into_iter().flatten().collect()
}

/// The creatures that there are, 12 s after so many of a kind stood about a player.
fn creatures_after(days: f64, name: &str, count: i32) -> Vec<Species> {
    let harmless = Hardships {
        damage: false,
        ..Hardships::ALL
    };
    let mut tableau = lawn_with(harmless, days, &[]);
    for at in (0..count).map(|nth| [nth % 32 - 16, 0, nth / 32 - 16]) {
        tableau.creature(name, at).unwrap();
    }
    let mut party = Party::at(&tableau, 1);
    party.wait(12.0);
    let all = left_behind(party).into_iter().flat_map(|it| it.creatures);
    all.map(|it| it.species).collect()
}

#[test]
fn no_more_of_their_class_come_once_12_animals_10_monsters_or_8_fireflies_are_near() {
    let class = |it: &Species| [Trait::Monster, Trait::Nocturnal].map(|mark| it.is(mark));
    for (days, name, most) in [
        (NOON, "pig", 12),
        (NIGHT, "shambler", 10),
        (NIGHT, "firefly", 8),
    ] {
        let own = class(&Species::named(name).unwrap());
        // A group comes whole.
        for (before, after) in [
            (most - 1, most..=most + 8),
            (most, most..=most),
            (most * 10, most * 10..=most * 10),
        ] {
            let all = creatures_after(days, name, before);
            let count = all.iter().filter(|it| class(it) == own).count() as i32;
            assert!(after.contains(&count), "{count} after {before} {name}");
        }
    }
}

#[test]
fn no_more_creatures_come_once_1024_are_awake() {
    let count = creatures_after(NIGHT, "pig", 1018).len();
    assert!((1024..=1029).contains(&count), "{count}");
}

#[test]
fn of_stacks_in_the_air_128_fall_at_once_and_the_others_land_in_their_turn() {
    for (count, seconds, fallen) in [
        (128, 0.2, 128),
        (129, 0.2, 128),
        (2048, 0.2, 128),
        (2048, 50.0, 2048),
    ] {
        let mut tableau = creative();
        tableau
            .loot(&vec![("iron_pick", 1); count], [9, 20, 9])
            .unwrap();
        tableau.player(key(0).id(), [0; 3], &[]).unwrap();
        let mut party = Party::at(&tableau, 1);
        // Stacks in the air are saved only with a change to their tract.
        party.act(Command::Place([2, 0, 2], Block::STONE));
        party.wait(seconds);
        let all = Vec::from_iter(left_behind(party).into_iter().flat_map(|it| it.loot));
        let moved = all.iter().filter(|it| metres(it.place).y < 19.9).count();
        assert_eq!((all.len(), moved), (count, fallen), "after {seconds} s");
    }
}
