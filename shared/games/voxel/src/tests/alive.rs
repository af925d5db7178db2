//! Staying alive, dying, and beds.

use super::camp::{DUSK, NOON, key, lawn, lawn_with, put};
use super::party::Party;
use crate::{Command, Hardships};
use parlor_protocol::{Buttons, Tick};
use parlor_voxels::Block;

/// With the grace of a newcomer over.
fn settled(tableau: &crate::saves::Tableau, clients: usize) -> Party {
    let mut party = Party::at(tableau, clients);
    party.wait(3.2);
    party
}

/// Walks the first player along X into something.
fn walk_on(party: &mut Party, seconds: f32) {
    party.walk(0, [1.0, 0.0], Buttons::NONE);
    party.wait(seconds);
    party.walk(0, [0.0; 2], Buttons::NONE);
}

fn pit(hardships: Hardships, depth: i32, floor: Block) -> Party {
    let mut tableau = lawn_with(hardships, NOON, &[("cobble", 7), ("bread", 2)]);
    tableau.fill([1, -depth, 0], [2, -1, 0], Block::AIR);
    tableau.fill([1, -depth, 0], [2, -depth, 0], floor);
    let mut party = settled(&tableau, 1);
    walk_on(&mut party, 0.6);
    party.until(4.0, |party| party.feet(0).y < 0.9 - depth as f32);
    party.wait(0.4);
    party
}

#[test]
fn a_fall_hurts_by_its_height_unless_it_ends_in_water_or_damage_is_off() {
    let safe = Hardships {
        damage: false,
        ..Hardships::ALL
    };
    let falls = [
        (Hardships::ALL, 3, Block::AIR),
        (Hardships::ALL, 10, Block::AIR),
        (Hardships::ALL, 10, Block::WATER),
        (safe, 10, Block::AIR),
    ];
    let health = falls.map(|(hardships, depth, floor)| pit(hardships, depth, floor).body(0).health);
    assert_eq!(health, [20, 13, 20, 20]);
}

#[test]
fn the_dead_leave_all_they_had_and_come_back_whole_at_the_start() {
    let mut party = pit(Hardships::ALL, 28, Block::AIR);
    assert!(party.body(0).dead && party.has(0, "cobble") == 0);
    party.order(0, Command::Dig([3, -28, 0]));
    party.until(4.0, |party| !party.body(0).dead);
    party.run(10);
    let body = party.body(0);
    assert_eq!((body.health, body.food, party.feet(0).y), (20, 20, 0.0));
    assert_eq!([party.around("cobble"), party.around("bread")], [7, 2]);
    assert_eq!(party.block(0, [3, -28, 0]), Block::STONE);
}

#[test]
fn air_runs_out_under_water_and_comes_back_above_it() {
    let mut tableau = lawn(NOON, &[]);
    tableau.fill([-1, -4, -1], [1, -1, 1], Block::WATER);
    let mut party = Party::at(&tableau, 1);
    let seconds = party.until(25.0, |party| party.body(0).health < 20);
    assert!(
        (16.0..21.0).contains(&seconds) && party.body(0).air == 0,
        "{seconds}"
    );
    party.walk(0, [0.0; 2], Buttons::JUMP);
    party.until(8.0, |party| party.body(0).air == 20);
}

#[test]
fn lava_hurts_more_than_fire_both_set_one_alight_and_water_puts_that_out() {
    let losses = [Block::FIRE, Block::LAVA].map(|hot| {
        let mut tableau = lawn(NOON, &[]);
        put(&mut tableau, [2, 0, 0], hot);
        tableau.fill([6, -2, -1], [12, -1, 1], Block::WATER);
        let mut party = settled(&tableau, 1);
        party.walk(0, [1.0, 0.0], Buttons::NONE);
        party.until(2.0, |party| party.body(0).burning);
        let loss = 20 - party.body(0).health;
        party.until(4.0, |party| !party.body(0).burning);
        assert!(party.feet(0).x > 6.0);
        loss
    });
    assert_eq!(losses, [1, 4]);
}

#[test]
fn sprinting_makes_hungry_food_mends_that_and_a_full_stomach_heals() {
    let mut party = pit(Hardships::ALL, 12, Block::AIR);
    let hurt = party.body(0).health;
    party.hold("bread");
    party.order(0, Command::Eat);
    party.assert_refused(0, "not hungry");
    party.until(20.0, |party| party.body(0).food < 20);
    assert!(party.body(0).health >= hurt + 2);
    party.act(Command::Eat);
    assert_eq!((party.body(0).food, party.has(0, "bread")), (20, 1));

    let food = [true, false].map(|hunger| {
        let mut party = Party::at(
            &lawn_with(
                Hardships {
                    hunger,
                    ..Hardships::ALL
                },
                NOON,
                &[],
            ),
            1,
        );
        party.walk(0, [1.0, 0.0], Buttons::SPRINT);
        party.wait(12.0);
        party.body(0).food
    });
    assert_eq!(food, [19, 20]);
}

#[test]
fn an_empty_stomach_ends_sprinting_and_hurts_down_to_one_heart() {
    let mut party = Party::at(&lawn(NOON, &[]), 0);
    let saves = &mut party.rehearsal.saves;
    let name = crate::saves::Belongings::key(key(0).id());
    let mut saved = crate::saves::Belongings::read(saves.get("voxel", &name).unwrap()).unwrap();
    saved
        .survivor
        .iter_mut()
        .for_each(|it| (it.food, it.health) = (0, 4));
    saves.put("voxel", &name, saved.write());
    party.join(false);
    party.run(15);
    party.walk(0, [1.0, 0.0], Buttons::SPRINT);
    party.wait(20.0);
    assert!(party.body(0).velocity.length() < 4.5 && party.body(0).health == 2);
}

#[test]
fn the_night_passes_once_everyone_sleeps_and_a_bed_is_where_one_comes_back() {
    let mut tableau = lawn(DUSK, &[("bed", 1)]);
    tableau.fill([-3, 0, -6], [5, 3, 2], Block::SUNSTONE);
    tableau.fill([-2, 0, -5], [4, 2, 1], Block::AIR);
    tableau.fill([2, -40, 0], [4, -1, 0], Block::AIR);
    tableau.player(key(1).id(), [-2, 0, -1], &[]).unwrap();
    let mut party = settled(&tableau, 2);
    party.act(Command::Place([0, 0, -3], Block::BED.with_state(2)));
    assert_eq!(party.block(1, [0, 0, -4]), Block::BED.with_state(6));
    party.act(Command::Use([0, 0, -3]));
    party.wait(4.0);
    let is_day = |party: &mut Party| {
        party
            .level(0)
            .clock
            .is_day(Tick(party.rehearsal.now() as u32 * 30))
    };
    assert!(party.body(0).sleeping && !is_day(&mut party));
    party.order(1, Command::Use([0, 0, -4]));
    party.until(4.0, is_day);

    walk_on(&mut party, 1.0);
    party.until(4.0, |party| party.body(0).dead);
    party.until(4.0, |party| !party.body(0).dead);
    assert_eq!(party.cell().to_array(), [0, 1, -3]);
    party.dig([0, 0, -4]);
    party.until(2.0, |party| party.around("bed") == 1);
    assert_eq!(party.block(0, [0, 0, -3]), Block::AIR);
}

#[test]
fn a_survivor_cannot_fly_conjure_blocks_undo_set_the_time_or_dig_at_once() {
    let mut party = Party::at(&lawn(NOON, &[("cobble", 1)]), 1);
    for command in [
        Command::Fly(true),
        Command::Take(super::camp::item("diamond")),
        Command::FreeCamera(true),
    ] {
        party.act(command);
    }
    let body = party.body(0);
    assert!(!body.flying && body.anchor.is_none() && body.held().name() == "cobble");
    for (command, reason) in [
        (Command::Undo, "creative"),
        (Command::SetTime(0), "creative"),
        (Command::Dig([2, -1, 0]), "takes longer"),
        (Command::Place([2, 0, 0], Block::GOLD_BLOCK), "not holding"),
        (Command::Use([40, 0, 0]), "out of reach"),
    ] {
        party.order(0, command);
        party.assert_refused(0, reason);
    }
    assert_eq!(
        [[2, -1, 0], [2, 0, 0]].map(|at| party.block(0, at)),
        [Block::GRASS, Block::AIR]
    );
}

#[test]
fn one_comes_back_beside_a_bed_that_has_a_low_roof_and_can_walk_away() {
    let mut tableau = lawn(NOON, &[("bed", 1)]);
    tableau.fill([-3, 2, -6], [5, 4, 2], Block::STONE);
    tableau.fill([2, -40, 0], [4, -1, 0], Block::AIR);
    let mut party = settled(&tableau, 1);
    party.act(Command::Place([0, 0, -3], Block::BED.with_state(2)));
    party.act(Command::Use([0, 0, -3]));
    walk_on(&mut party, 1.0);
    party.until(4.0, |party| party.body(0).dead);
    party.until(4.0, |party| !party.body(0).dead);
    party.run(8);
    let woken = party.feet(0);
    party.walk(0, [0.0, -1.0], Buttons::NONE);
    party.wait(0.3);
    party.walk(0, [1.0, 0.0], Buttons::NONE);
    party.wait(0.5);
    assert!(
        woken.y == 0.0 && woken.z < -1.0 && party.feet(0).distance(woken) > 1.0,
        "{woken}"
    );
}

#[test]
fn a_newcomer_to_a_lawn_brings_wood_and_saplings_once() {
    let mut party = Party::at(&lawn(NOON, &[]), 2);
    party.wait(2.5);
    let party = party.after_a_kill();
    assert!(matches!(
        ["oak_log", "sapling"].map(|name| party.has(1, name)),
        [8..=10, 6..=8]
    ));
}
