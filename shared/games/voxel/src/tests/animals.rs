//! How animals come, follow, flee, breed and are tamed.

use super::camp::{DUSK, NOON, lawn, metres, put};
use super::party::Party;
use crate::Command;
use crate::tables::Trait;
use parlor_protocol::Buttons;
use parlor_voxels::Block;

fn with(names: &[&str], at: [i32; 3], items: &[(&str, u8)]) -> Party {
    let mut tableau = lawn(NOON, items);
    names
        .iter()
        .for_each(|name| tableau.creature(name, at).unwrap());
    Party::at(&tableau, 1)
}

#[test]
fn animals_come_by_day_fireflies_by_night_and_monsters_only_in_the_dark() {
    let census = |days| {
        let mut party = Party::at(&lawn(days, &[]), 1);
        party.wait(12.0);
        let all = party.creatures("");
        let count = |wanted| all.iter().filter(|(_, it)| it.species.is(wanted)).count();
        [
            all.len() - count(Trait::Monster) - count(Trait::Nocturnal),
            count(Trait::Nocturnal),
            count(Trait::Monster),
        ]
        .map(|count| count > 0)
    };
    assert_eq!(
        [census(NOON), census(DUSK)],
        [[true, false, false], [false, true, true]]
    );
}

#[test]
fn a_pig_finds_its_way_round_a_fence_to_a_carrot_and_runs_from_a_blow() {
    let mut tableau = lawn(NOON, &[("carrot", 1)]);
    tableau.fill([3, 0, -4], [3, 0, 4], Block::OAK_FENCE);
    tableau.creature("pig", [6, 0, 0]).unwrap();
    let mut party = Party::at(&tableau, 1);
    let (pig, _) = party.creatures("pig")[0];
    party.until(12.0, |party| {
        metres(party.creature(pig).unwrap().place).x < 2.5 && party.gap(pig) < 2.2
    });
    party.act(Command::Hit(pig));
    party.until(4.0, |party| party.gap(pig) > 7.0);
}

#[test]
fn a_pig_that_is_killed_leaves_meat_and_blows_count_only_so_fast_and_so_far() {
    let mut party = with(&["pig"], [2, 0, 0], &[("stone_sword", 1)]);
    let (pig, _) = party.creatures("pig")[0];
    (0..3).for_each(|_| party.order(0, Command::Hit(pig)));
    party.run(9);
    assert_eq!(party.creature(pig).unwrap().hurts, 1);
    party.act(Command::Hit(pig));
    party.until(1.0, |party| {
        party.creature(pig).is_none() && party.around("raw_pork") > 0
    });

    let mut party = with(&["pig"], [9, 0, 0], &[("diamond_sword", 1)]);
    let (pig, _) = party.creatures("pig")[0];
    party.act(Command::Hit(pig));
    assert_eq!(party.creature(pig).unwrap().hurts, 0);
}

#[test]
fn ducklings_follow_their_mother_and_all_of_them_swim() {
    let mut tableau = lawn(NOON, &[("seeds", 1)]);
    tableau.fill([3, -3, -20], [7, -1, 20], Block::WATER);
    for name in ["duck", "duck/young", "duck/young"] {
        tableau
            .creature(name, [if name == "duck" { 9 } else { 16 }, 0, 0])
            .unwrap();
    }
    let mut party = Party::at(&tableau, 1);
    let family = Vec::from_iter(
        party
            .creatures("duck")
            .iter()
            .take(3)
            .map(|(number, _)| *number),
    );
    party.until(20.0, |party| {
        assert!(
            family
                .iter()
                .all(|duck| metres(party.creature(*duck).unwrap().place).y > -1.0)
        );
        family.iter().all(|duck| party.gap(*duck) < 2.4)
    });
}

#[test]
fn two_that_are_fed_have_young() {
    let mut party = with(&["rabbit", "rabbit"], [2, 0, 0], &[("carrot", 2)]);
    for (rabbit, _) in party.creatures("rabbit").into_iter().take(2) {
        party.act(Command::Offer(rabbit));
    }
    party.run(10);
    let young = party
        .creatures("rabbit")
        .into_iter()
        .take(3)
        .filter(|(_, it)| it.young)
        .count();
    assert_eq!((young, party.has(0, "carrot")), (1, 0));
}

#[test]
fn a_bee_goes_to_a_flower() {
    let mut tableau = lawn(NOON, &[]);
    put(&mut tableau, [9, 0, 4], Block::POPPY);
    tableau.fill([8, 0, 5], [10, 0, 6], Block::DAISY);
    tableau.creature("bee", [6, 1, 2]).unwrap();
    let mut party = Party::at(&tableau, 1);
    let (bee, _) = party.creatures("bee")[0];
    let mut ticks_there = 0;
    party.until(30.0, |party| {
        let at = crate::grid::block_at(party.creature(bee).unwrap().place).to_array();
        ticks_there = (ticks_there + 1)
            * u32::from([Block::POPPY, Block::DAISY].contains(&party.block(0, at)));
        ticks_there > 60
    });
}

#[test]
fn three_fish_tame_a_kitten_which_then_follows_sits_and_is_still_tame_after_a_restart() {
    let mut party = with(&["cat/young"], [2, 0, 0], &[("raw_fish", 3)]);
    let (cat, _) = party.creatures("cat")[0];
    for _ in 0..3 {
        assert!(!party.creature(cat).unwrap().tame);
        party.act(Command::Offer(cat));
    }
    party.walk(0, [0.0, 1.0], Buttons::NONE);
    party.wait(4.0);
    party.walk(0, [0.0; 2], Buttons::NONE);
    party.until(5.0, |party| party.gap(cat) < 4.0);
    party.act(Command::Offer(cat));
    party.walk(0, [0.0, 1.0], Buttons::NONE);
    party.wait(3.0);
    assert!(party.gap(cat) > 10.0);
    let mut party = party.after_a_kill();
    let pets = Vec::from_iter(party.creatures("cat").into_iter().filter(|(_, it)| it.tame));
    assert!(matches!(&pets[..], [(_, only)] if only.sitting && only.young));
}
