//! Gates, and life beyond them.

use super::camp::{NOON, item, key, lawn, lawn_with, metres};
use super::party::Party;
use crate::grid::Realm;
use crate::saves::Tableau;
use crate::tables::{Trait, dig_seconds};
use crate::{Command, Hardships};
use glam::IVec3;
use parlor_protocol::Buttons;
use parlor_voxels::Block;

/// A frame three steps ahead of the origin.
fn framed(mut tableau: Tableau) -> Tableau {
    tableau.fill([-1, -1, -3], [2, 3, -3], Block::OBSIDIAN);
    tableau.fill([0, 0, -3], [1, 2, -3], Block::AIR);
    tableau
}

fn walk_to(party: &mut Party, way: f32, realm: Realm) {
    party.walk(0, [0.0, way * 0.5], Buttons::NONE);
    party.until(4.0, |party| Realm::of(party.cell().y) == realm);
    party.run(8);
    party.walk(0, [0.0; 2], Buttons::NONE);
    party.run(8);
}

#[test]
fn a_lit_frame_leads_below_and_back_while_a_friend_stays_above_and_all_of_it_is_saved() {
    let mut tableau = framed(lawn(NOON, &[("fire_striker", 1), ("torch", 1)]));
    tableau.player(key(1).id(), [4, 0, 0], &[]).unwrap();
    let mut party = Party::at(&tableau, 2);
    party.act(Command::Apply([0, 0, -3]));
    assert_eq!(party.level(1).openings().len(), 4);
    let corrections = party.rehearsal.seat(0).tally().corrections;
    walk_to(&mut party, -1.0, Realm::Under);
    let below = party.cell();
    assert!(
        party.body(0).grounded
            && party.body(0).health == 20
            && below.z < -3
            && party.feet(1).y == 0.0
    );
    assert_eq!(party.rehearsal.seat(0).tally().corrections, corrections);
    party.hold("torch");
    party.act(Command::Place((below + IVec3::X).into(), Block::TORCH));
    party.wait(2.5);

    let mut party = party.after_a_kill();
    assert_eq!(
        (party.cell(), party.block(0, (below + IVec3::X).into())),
        (below, Block::TORCH)
    );
    walk_to(&mut party, 1.0, Realm::Surface);
    assert!(party.feet(0).y == 0.0 && party.feet(0).z > -2.5);
}

#[test]
fn a_gate_closes_with_its_frame_and_opens_again_onto_the_same_far_end() {
    let mut party = Party::at(
        &framed(lawn(
            NOON,
            &[("fire_striker", 1), ("cobble", 1), ("iron_pick", 1)],
        )),
        1,
    );
    party.act(Command::Apply([0, 0, -3]));
    let first = party.level(0).gates.gateways().to_vec();
    party.hold("cobble");
    party.act(Command::Place([1, 0, -3], Block::COBBLE));
    assert_eq!((first.len(), party.level(0).gates.gateways().len()), (1, 0));
    party.hold("iron_pick");
    party.dig([1, 0, -3]);
    party.hold("fire_striker");
    party.act(Command::Apply([1, 2, -3]));
    assert_eq!(party.level(0).gates.gateways(), first);
}

#[test]
fn the_underworld_has_its_own_blocks_and_monsters_by_day_too() {
    let mut party = Party::at(
        &framed(lawn_with(
            Hardships {
                damage: false,
                ..Hardships::ALL
            },
            NOON,
            &[("fire_striker", 1)],
        )),
        1,
    );
    party.act(Command::Apply([0, 0, -3]));
    walk_to(&mut party, -1.0, Realm::Under);
    let column = |cell: i32| {
        (-64..0).map(move |y| {
            [
                cell % 60 * 2 - 60,
                y + Realm::Under.lift(),
                cell / 60 * 2 - 60,
            ]
        })
    };
    let blocks = std::collections::BTreeSet::from_iter(
        (0..3600).flat_map(column).map(|at| party.block(0, at)),
    );
    let own = [
        Block::CINDER_ROCK,
        Block::LAVA,
        Block::EMBERITE_ORE,
        Block::FUNGUS_CAP,
        Block::SUNSTONE,
    ];
    assert!(
        own.iter().all(|block| blocks.contains(block)) && !blocks.contains(&Block::STONE),
        "{blocks:?}"
    );
    party.until(90.0, |party| {
        party
            .creatures("")
            .iter()
            .any(|(_, it)| it.species.is(Trait::Fiery) && metres(it.place).y < -1000.0)
    });
}

#[test]
fn ruins_are_built_once_each_with_a_spawner_and_a_chest_of_treasure() {
    let plan = crate::Plan {
        survival: Some(Hardships::ALL),
        ..crate::Plan::new(3, parlor_voxels::WorldType::Generated)
    };
    let mut party = Party::at(&Tableau::new(plan, NOON), 1);
    let ruins = |party: &mut Party| {
        party.wait(4.0);
        let crate::grid::Tract(x, z) = crate::grid::Tract::of(party.cell());
        let tracts = (0..9).map(|nth| crate::grid::Tract(x + nth % 3 - 1, z + nth / 3 - 1));
        let saved = tracts.filter_map(|tract| {
            crate::saves::read_tract(
                tract,
                party
                    .rehearsal
                    .saves
                    .get("voxel", &crate::saves::tract_key(tract))?,
            )
            .ok()
        });
        let count = |(edits, _, contents): (crate::edits::Edits, _, crate::stock::Contents)| {
            assert!(
                contents
                    .stores
                    .iter()
                    .all(|(_, chest)| chest.slots.iter().flatten().count() >= 3)
            );
            [
                edits
                    .all()
                    .filter(|(_, block)| *block == Block::SPAWNER)
                    .count(),
                contents.stores.len(),
            ]
        };
        saved
            .map(count)
            .fold([0; 2], |all, one| [all[0] + one[0], all[1] + one[1]])
    };
    let first = ruins(&mut party);
    assert!(first[0] > 0 && first[0] == first[1], "{first:?}");
    assert_eq!(ruins(&mut party.after_a_kill()), first);
}

#[test]
fn a_far_end_cannot_be_dug_and_leads_home_even_when_the_near_one_is_broken() {
    let mut tableau = framed(lawn(NOON, &[("fire_striker", 1)]));
    tableau
        .player(key(1).id(), [3, 0, -2], &[("cobble", 1)])
        .unwrap();
    let mut party = Party::at(&tableau, 2);
    party.act(Command::Apply([0, 0, -3]));
    walk_to(&mut party, -1.0, Realm::Under);
    party.walk(0, [0.0, -0.5], Buttons::NONE);
    party.wait(0.3);
    party.walk(0, [0.0; 2], Buttons::NONE);
    party.order(1, Command::Place([1, 0, -3], Block::COBBLE));
    party.run(8);
    assert_eq!(party.level(0).gates.gateways(), []);
    assert_eq!(dig_seconds(Block::RIFT_STONE, item("diamond_pick")), None);
    walk_to(&mut party, 1.0, Realm::Surface);
}

#[test]
fn whoever_is_buried_in_its_roof_comes_to_the_start() {
    let mut tableau = lawn(NOON, &[]);
    tableau
        .player(key(0).id(), [9, Realm::Under.top() - 2, 9], &[])
        .unwrap();
    Party::at(&tableau, 1).until(2.0, |party| party.cell() == IVec3::ZERO);
}
