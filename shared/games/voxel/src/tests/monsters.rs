//! How monsters hunt, shoot, climb, explode, burn and spawn.

use super::camp::{DUSK, NOON, lawn, lawn_with, metres, put};
use super::party::Party;
use crate::saves::Tableau;
use crate::tables::Trait;
use crate::{Command, Hardships};
use glam::IVec3;
use parlor_voxels::Block;

const SAFE: Hardships = Hardships {
    damage: false,
    ..Hardships::ALL
};

/// A lit hall of 25 by 25 blocks that nothing else gets into, with one monster in it.
fn hall(name: &str, at: [i32; 3], items: &[(&str, u8)]) -> Tableau {
    let mut tableau = lawn(NOON, items);
    tableau.fill([-13, 0, -13], [13, 8, 13], Block::SUNSTONE);
    tableau.fill([-12, 0, -12], [12, 7, 12], Block::AIR);
    tableau.creature(name, at).unwrap();
    tableau
}

#[test]
fn a_shambler_finds_the_way_round_a_trench_of_lava_and_armour_takes_some_of_its_blow() {
    let losses = [false, true].map(|is_armoured| {
        let mut tableau = hall(
            "shambler",
            [8, 0, 0],
            &[("diamond_coat", 1), ("diamond_leggings", 1)],
        );
        tableau.fill([4, -1, -12], [4, -1, 6], Block::LAVA);
        let mut party = Party::at(&tableau, 1);
        let (shambler, _) = party.creatures("shambler")[0];
        (0..2 * u8::from(is_armoured)).for_each(|slot| party.act(Command::Send(slot)));
        party.until(16.0, |party| party.body(0).health < 20);
        assert_eq!(party.creature(shambler).unwrap().hurts, 0);
        party.run(3);
        (
            20 - party.body(0).health,
            party.slots(0)[37].map(|coat| coat.wear),
        )
    });
    assert_eq!(losses, [(3, None), (1, Some(1))]);
}

#[test]
fn a_shut_door_keeps_a_monster_out_and_nobody_is_hurt_who_is_away() {
    let mut tableau = hall("shambler", [5, 0, 0], &[]);
    tableau.fill([-2, 0, -2], [2, 2, 2], Block::GLASS);
    tableau.fill([-1, 0, -1], [1, 1, 1], Block::AIR);
    put(&mut tableau, [2, 0, 0], Block::DOOR);
    put(&mut tableau, [2, 1, 0], Block::DOOR.with_state(8));
    let mut party = Party::at(&tableau, 1);
    party.wait(8.0);
    assert_eq!(party.body(0).health, 20);

    let mut party = Party::at(&hall("shambler", [12, 0, 12], &[]), 1);
    party.rehearsal.disconnect(0);
    party.wait(15.0);
    party.rehearsal.reconnect(0);
    party.run(6);
    assert!(party.body(0).health >= 17);
}

#[test]
fn an_archer_and_a_wisp_shoot_from_afar_and_the_wisps_shot_burns() {
    for (name, burns) in [("archer", false), ("wisp", true)] {
        let mut party = Party::at(&hall(name, [11, 0, 0], &[]), 1);
        let (shooter, _) = party.creatures(name)[0];
        party.until(15.0, |party| party.body(0).health < 20);
        assert!(
            party.gap(shooter) > 4.0 && party.body(0).burning == burns,
            "{name}"
        );
    }
}

#[test]
fn a_spider_climbs_a_tower_that_a_shambler_cannot() {
    let is_hurt = ["spider", "shambler"].map(|name| {
        let mut tableau = hall(name, [10, 0, 0], &[]);
        tableau.fill([0, 0, 0], [0, 3, 0], Block::STONE);
        let mut party = Party::at(&tableau, 1);
        party.wait(10.0);
        party.body(0).hurts > 0
    });
    assert_eq!(is_hurt, [true, false]);
}

#[test]
fn a_fizzer_creeps_up_explodes_after_two_and_a_half_seconds_and_breaks_blocks_within_four() {
    let mut party = Party::at(&hall("fizzer", [11, 0, 0], &[]), 1);
    let (fizzer, _) = party.creatures("fizzer")[0];
    party.until(8.0, |party| party.creature(fizzer).unwrap().threatens);
    let mut place = party.creature(fizzer).unwrap().place;
    let fuse = party.until(4.0, |party| {
        party
            .creature(fizzer)
            .inspect(|it| place = it.place)
            .is_none()
    });
    party.run(10);
    assert!(
        (fuse - 2.5).abs() < 0.1 && (1..16).contains(&party.body(0).health),
        "{fuse}"
    );
    let centre = crate::grid::block_at(place);
    let is_gone = |way: IVec3| party.block(0, (centre + way).into()) == Block::AIR;
    assert!(
        is_gone(IVec3::NEG_Y * 2)
            && is_gone(IVec3::new(0, -1, 3))
            && !is_gone(IVec3::new(0, -1, 4))
            && !is_gone(IVec3::NEG_Y * 5)
    );
}

#[test]
fn a_fuse_goes_out_when_its_prey_runs() {
    let mut party = Party::at(&hall("fizzer", [5, 0, 0], &[]), 1);
    let (fizzer, _) = party.creatures("fizzer")[0];
    party.until(8.0, |party| party.creature(fizzer).unwrap().threatens);
    party.walk(0, [-1.0, 0.0], parlor_protocol::Buttons::SPRINT);
    party.until(2.4, |party| !party.creature(fizzer).unwrap().threatens);
}

#[test]
fn the_undead_burn_at_sunrise_but_not_under_a_roof_and_spiders_not_at_all() {
    let mut tableau = lawn_with(SAFE, 0.997, &[]);
    for (name, z, roof) in [
        ("shambler", -4, Block::GLASS),
        ("archer", 0, Block::STONE),
        ("spider", 4, Block::GLASS),
    ] {
        tableau.fill([4, 0, z - 1], [6, 1, z + 1], Block::GLASS);
        tableau.fill([5, 0, z], [5, 1, z], Block::AIR);
        put(&mut tableau, [5, 2, z], roof);
        tableau.creature(name, [5, 0, z]).unwrap();
    }
    let mut party = Party::at(&tableau, 1);
    let all = ["shambler", "archer", "spider"].map(|name| party.creatures(name)[0].0);
    assert!(party.until(6.0, |party| party.creature(all[0]).unwrap().burning) > 2.0);
    party.until(12.0, |party| party.creature(all[0]).is_none());
    assert!(
        all[1..]
            .iter()
            .all(|other| party.creature(*other).unwrap().hurts == 0)
    );
}

#[test]
fn no_monster_comes_on_ground_that_torches_light() {
    let mut tableau = lawn_with(SAFE, DUSK, &[]);
    for (x, z) in (0..9).flat_map(|x| (-8..9).map(move |z| (x, z))) {
        put(&mut tableau, [x * 6, 0, z * 6], Block::TORCH);
    }
    let (mut party, mut seen) = (Party::at(&tableau, 1), std::collections::BTreeMap::new());
    party.until(60.0, |party| {
        for (number, it) in party
            .creatures("")
            .into_iter()
            .filter(|(_, it)| it.species.is(Trait::Monster))
        {
            seen.entry(number).or_insert(metres(it.place).x);
        }
        seen.len() >= 8
    });
    assert!(seen.values().all(|x| *x < -3.0), "{seen:?}");
}

#[test]
fn a_spawner_keeps_up_to_four_of_one_kind_about_unless_a_torch_is_beside_it() {
    let counts = [Block::AIR, Block::SUNSTONE].map(|roof| {
        let mut tableau = lawn_with(SAFE, NOON, &[]);
        tableau.fill([3, 0, -3], [9, 3, 3], Block::OBSIDIAN);
        tableau.fill([4, 0, -2], [8, 2, 2], Block::AIR);
        tableau.fill([4, 2, -2], [8, 2, 2], roof);
        put(&mut tableau, [6, 0, 0], Block::SPAWNER);
        let mut party = Party::at(&tableau, 1);
        party.wait(32.0);
        let monsters = party
            .creatures("")
            .into_iter()
            .filter(|(_, it)| it.species.is(Trait::Monster));
        let kinds = Vec::from_iter(monsters.map(|(_, it)| it.species));
        assert!(kinds.windows(2).all(|pair| pair[0] == pair[1]));
        kinds.len()
    });
    assert_eq!(counts, [4, 0]);
}
