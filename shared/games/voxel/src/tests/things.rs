//! Digging, making, keeping, cooking, growing, fishing, shooting and blasting.

use super::camp::{NOON, item, lawn, lawn_with, put};
use super::party::Party;
use crate::Plan;
use crate::level::weather::forecast;
use crate::pack::OWN;
use crate::records::Float;
use crate::{Command, Hardships, Throw};
use glam::Vec3;
use parlor_protocol::Buttons;
use parlor_voxels::{Block, WorldType};

#[test]
fn what_is_dug_is_picked_up_what_is_placed_is_used_up_and_tools_wear_unless_that_is_off() {
    for wear in [true, false] {
        let mut tableau = lawn_with(
            Hardships {
                wear,
                ..Hardships::ALL
            },
            NOON,
            &[("wooden_pick", 1)],
        );
        let mut party = Party::at(
            {
                put(&mut tableau, [1, 0, 0], Block::STONE);
                &tableau
            },
            1,
        );
        party.dig([1, 0, 0]);
        party.until(2.0, |party| party.has(0, "cobble") == 1);
        assert_eq!(party.slots(0)[0].unwrap().wear, u16::from(wear));
        party.hold("cobble");
        party.act(Command::Place([2, 0, 0], Block::COBBLE));
        assert_eq!(
            (party.block(0, [2, 0, 0]), party.has(0, "cobble")),
            (Block::COBBLE, 0)
        );
    }
    let mut party = Party::at(&lawn(NOON, &[("fire_striker", 1)]), 1);
    for _ in 0..item("fire_striker").uses() {
        assert_eq!(party.has(0, "fire_striker"), 1);
        party.act(Command::Apply([3, 0, 0]));
    }
    assert_eq!(party.has(0, "fire_striker"), 0);
    party.until(13.0, |party| party.block(0, [3, 0, 0]) == Block::AIR);
}

#[test]
fn a_recipe_takes_any_planks_and_needs_its_bench_and_room_for_what_it_makes() {
    let mut party = Party::at(&lawn(NOON, &[("oak_planks", 5), ("pine_planks", 4)]), 1);
    party.craft("stick");
    party.craft("wooden_pick");
    party.assert_refused(0, "workbench");
    party.craft("workbench");
    party.hold("workbench");
    party.act(Command::Place([2, 0, 0], Block::WORKBENCH));
    party.craft("wooden_pick");
    assert_eq!(
        ["wooden_pick", "stick", "oak_planks", "pine_planks"].map(|name| party.has(0, name)),
        [1, 2, 0, 0]
    );

    let mut party = Party::at(&lawn(NOON, &[("oak_log", 64); 36]), 1);
    party.craft("oak_planks");
    party.assert_refused(0, "no room");
    assert_eq!(party.has(0, "oak_log"), 64 * 36);
}

#[test]
fn a_chest_keeps_its_things_over_a_restart_and_spills_them_when_it_is_broken() {
    let mut tableau = lawn(NOON, &[("diamond", 9), ("iron_axe", 1)]);
    put(&mut tableau, [2, 0, 0], Block::CHEST);
    let mut party = Party::at(&tableau, 1);
    party.act(Command::Use([2, 0, 0]));
    party.act(Command::Move([0, OWN as u8 + 4], 5));
    party.wait(2.5);
    let mut party = party.after_a_kill();
    party.act(Command::Use([2, 0, 0]));
    assert_eq!(
        (
            party.has(0, "diamond"),
            party.slots(0)[OWN + 4].unwrap().count
        ),
        (4, 5)
    );
    party.hold("iron_axe");
    party.dig([2, 0, 0]);
    party.run(10);
    assert_eq!(
        (
            party.around("diamond"),
            party.around("chest"),
            party.slots(0).len()
        ),
        (9, 1, OWN)
    );
}

#[test]
fn a_furnace_cooks_only_with_fuel_glows_meanwhile_and_takes_nothing_into_its_tray() {
    let mut tableau = lawn(
        NOON,
        &[
            ("iron_ore", 3),
            ("oak_planks", 1),
            ("cobble", 1),
            ("bone", 1),
        ],
    );
    put(&mut tableau, [2, 0, 0], Block::FURNACE.with_state(2));
    let mut party = Party::at(&tableau, 1);
    party.act(Command::Use([2, 0, 0]));
    party.act(Command::Send(0));
    party.order(0, Command::Move([2, OWN as u8 + 2], 1));
    party.assert_refused(0, "what the furnace makes");
    party.order(0, Command::Send(3));
    party.assert_refused(0, "does not burn");
    assert_eq!(party.level(0).pack.gauges, [0, 0]);
    party.act(Command::Send(1));
    party.until(1.0, |party| {
        party.block(0, [2, 0, 0]) == Block::LIT_FURNACE.with_state(2)
    });
    party.until(13.0, |party| {
        party.block(0, [2, 0, 0]) == Block::FURNACE.with_state(2)
    });
    let held = party.slots(0)[OWN..]
        .iter()
        .map(|slot| slot.map(|it| (it.item.name(), it.count)));
    assert_eq!(
        Vec::from_iter(held),
        [Some(("iron_ore", 2)), None, Some(("iron_ingot", 1))]
    );
}

#[test]
fn a_door_takes_two_blocks_stops_a_body_until_it_is_opened_and_falls_with_its_floor() {
    let mut party = Party::at(&lawn(NOON, &[("door", 1)]), 1);
    party.act(Command::Place([2, 0, 0], Block::DOOR));
    party.walk(0, [1.0, 0.0], Buttons::NONE);
    party.wait(1.0);
    assert!(party.feet(0).x < 2.0 && party.block(0, [2, 1, 0]) == Block::DOOR.with_state(8));
    party.act(Command::Use([2, 1, 0]));
    party.until(1.0, |party| party.feet(0).x > 3.2);
    party.walk(0, [0.0; 2], Buttons::NONE);
    party.dig([2, -1, 0]);
    party.run(10);
    assert_eq!(
        (
            [0, 1].map(|y| party.block(0, [2, y, 0])),
            party.around("door")
        ),
        ([Block::AIR; 2], 1)
    );
}

#[test]
fn crops_grow_in_tilled_soil_with_water_and_light_and_in_nothing_less() {
    let mut tableau = lawn(
        0.05,
        &[
            ("stone_hoe", 1),
            ("seeds", 9),
            ("water_bucket", 1),
            ("bone_meal", 2),
        ],
    );
    put(&mut tableau, [4, -1, 0], Block::AIR);
    // One in the dark, and one in the dark with a torch.
    for (z, beside) in [(4, Block::AIR), (-4, Block::TORCH)] {
        tableau.fill([2, 0, z - 1], [5, 1, z + 1], Block::STONE);
        put(&mut tableau, [3, -1, z], Block::FARMLAND);
        put(&mut tableau, [3, 0, z], Block::WHEAT_SHOOTS);
        put(&mut tableau, [4, 0, z], beside);
    }
    let mut party = Party::at(&tableau, 1);
    let [wet, dry] = [[2, 0, 0], [-2, 0, 0]];
    party.hold("seeds");
    party.order(0, Command::Place(wet, Block::WHEAT_SHOOTS));
    party.assert_refused(0, "tilled");
    for at in [wet, dry] {
        party.hold("stone_hoe");
        party.act(Command::Apply([at[0], -1, at[2]]));
        party.hold("seeds");
        party.act(Command::Place(at, Block::WHEAT_SHOOTS));
    }
    party.hold("water_bucket");
    party.act(Command::Place([4, -1, 0], Block::WATER));
    party.wait(115.0);
    let grown =
        [wet, dry, [3, 0, 4], [3, 0, -4]].map(|at| party.block(0, at) != Block::WHEAT_SHOOTS);
    assert_eq!(grown, [true, false, false, true]);
    party.act(Command::Apply([4, -1, 0]));
    assert_eq!(
        (party.has(0, "water_bucket"), party.block(0, [4, -1, 0])),
        (1, Block::AIR)
    );
    party.hold("bone_meal");
    party.act(Command::Apply(wet));
    party.dig(wet);
    party.until(2.0, |party| party.around("grain") == 1);
}

#[test]
fn a_sapling_becomes_a_tree() {
    let mut party = Party::at(&lawn(NOON, &[("sapling", 1), ("bone_meal", 1)]), 1);
    party.act(Command::Place([4, 0, 0], Block::SAPLING));
    party.hold("bone_meal");
    party.act(Command::Apply([4, 0, 0]));
    assert_eq!(
        [[4, 0, 0], [4, 3, 0], [5, 4, 0]].map(|at| party.block(0, at)),
        [Block::OAK_LOG, Block::OAK_LOG, Block::OAK_LEAVES]
    );
}

#[test]
fn a_fish_is_caught_only_while_it_bites() {
    let mut tableau = lawn(NOON, &[("fishing_rod", 1)]);
    tableau.fill([2, -2, -3], [16, -1, 3], Block::WATER);
    let mut party = Party::at(&tableau, 1);
    let float = |party: &mut Party| {
        party
            .rehearsal
            .seat(0)
            .world()
            .unwrap()
            .all::<Float>()
            .next()
            .map(|(_, it)| it)
    };
    let stacks = [false, true].map(|waits| {
        party.act(Command::Cast(Throw::new(
            Vec3::ZERO,
            Vec3::new(0.5, 0.2, 0.0),
        )));
        party.wait(2.0);
        assert!(
            float(&mut party)
                .is_some_and(|float| !float.biting && super::camp::metres(float.place).y < 0.0)
        );
        if waits {
            party.until(15.0, |party| float(party).unwrap().biting);
        }
        party.act(Command::Reel);
        party.wait(1.0);
        party.slots(0).iter().flatten().count()
    });
    assert_eq!((stacks, float(&mut party)), ([1, 2], None));
}

#[test]
fn an_arrow_hurts_by_its_draw_and_one_that_misses_can_be_picked_up() {
    let mut tableau = lawn(NOON, &[("bow", 1), ("arrow", 4)]);
    tableau.fill([5, 0, -1], [7, 0, 1], Block::OAK_FENCE);
    put(&mut tableau, [6, 0, 0], Block::AIR);
    tableau.fill([-4, 0, -1], [-4, 3, 1], Block::STONE);
    tableau.creature("pig", [6, 0, 0]).unwrap();
    tableau.fill([5, 0, 0], [5, 0, 0], Block::OAK_SLAB);
    tableau.fill([5, 1, -1], [7, 1, 1], Block::STONE);
    tableau.fill([0, -1, 0], [0, -1, 0], Block::AIR);
    let mut party = Party::at(&tableau, 1);
    let (pig, _) = party.creatures("pig")[0];
    let mut shoot = |seconds: f32, way: Vec3| {
        party.order(0, Command::Draw(true));
        party.wait(seconds);
        party.act(Command::Loose(Throw::new(Vec3::ZERO, way.normalize())));
        party.wait(1.0);
        (
            party.creature(pig).map(|pig| pig.hurts),
            party.has(0, "arrow"),
            party.around("arrow"),
        )
    };
    assert_eq!(shoot(1.0, Vec3::new(-1.0, 0.2, 0.0)), (Some(0), 3, 4));
    // A draw that is claimed to be full at once falls short.
    assert_eq!(shoot(0.0, Vec3::new(1.0, 0.04, 0.0)).0, Some(0));
    assert_eq!(shoot(1.0, Vec3::new(1.0, 0.04, 0.0)).0, Some(1));
    assert_eq!(shoot(1.0, Vec3::new(1.0, 0.04, 0.0)).0, None);
    party.order(0, Command::Draw(true));
    party.order(0, Command::Loose(Throw::new(Vec3::ZERO, Vec3::X)));
    party.assert_refused(0, "no arrows");
}

#[test]
fn a_chain_of_kegs_breaks_blocks_a_few_at_a_time_spares_obsidian_and_loses_no_block() {
    let mut tableau = lawn_with(
        Hardships {
            damage: false,
            ..Hardships::ALL
        },
        NOON,
        &[("fire_striker", 1)],
    );
    tableau.fill([6, 0, -1], [13, 0, 1], Block::POWDER_KEG);
    tableau.fill([6, 1, -1], [13, 1, 1], Block::OAK_PLANKS);
    put(&mut tableau, [9, 0, 2], Block::OBSIDIAN);
    let mut party = Party::at(&tableau, 1);
    party.act(Command::Apply([6, 0, 0]));
    let (mut most, mut revision) = (0, party.level(0).revision());
    let seconds = party.until(20.0, |party| {
        most = most.max(
            party.level(0).revision() - std::mem::replace(&mut revision, party.level(0).revision()),
        );
        (6..14).all(|x| (-1..2).all(|z| party.block(0, [x, 0, z]) == Block::AIR))
    });
    party.wait(2.0);
    assert!(
        seconds > 6.0 && (20..=65).contains(&most),
        "{seconds} s, {most} at once"
    );
    assert_eq!(
        [[9, -2, 0], [9, 0, 2], [9, -6, 0]].map(|at| party.block(0, at)),
        [Block::AIR, Block::OBSIDIAN, Block::STONE]
    );
    assert_eq!(party.around("oak_planks"), 24);
}

#[test]
fn a_stack_under_water_comes_to_rest_beneath_a_roof_and_lets_others_fall() {
    let mut tableau = lawn(NOON, &[]);
    tableau.fill([-40, -4, -40], [-12, -2, -12], Block::WATER);
    for at in (0..140).map(|nth| [-38 + nth % 12 * 2, -3, -38 + nth / 12 * 2]) {
        tableau.loot(&[("iron_pick", 1)], at).unwrap();
    }
    tableau.loot(&[("bread", 1)], [0, 5, 0]).unwrap();
    Party::at(&tableau, 1).until(6.0, |party| party.has(0, "bread") == 1);
}

#[test]
fn rain_wets_soil_that_is_under_the_open_sky() {
    let biome = Plan::new(1, WorldType::Flat)
        .terrain()
        .survey(glam::IVec2::ZERO)
        .biome;
    let mut spells = (0..400).map(|spell| (f64::from(spell) + 0.3) / 4.0);
    let days = spells.find(|days| forecast(1, *days, biome).rain == 1.0);
    let mut tableau = lawn(days.unwrap(), &[("wooden_hoe", 1)]);
    put(&mut tableau, [-2, 2, 0], Block::STONE);
    let mut party = Party::at(&tableau, 1);
    let soil = [[2, -1, 0], [-2, -1, 0]];
    soil.into_iter()
        .for_each(|at| party.act(Command::Apply(at)));
    party.wait(2.0);
    assert_eq!(
        soil.map(|at| party.block(0, at)),
        [Block::WET_FARMLAND, Block::FARMLAND]
    );
}
