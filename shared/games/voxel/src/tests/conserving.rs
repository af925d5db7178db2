//! No sequence of moves, disconnects or restarts makes an item or loses one.

use super::camp::{NOON, item, key, lawn_with, put};
use super::party::Party;
use crate::grid::Tract;
use crate::item::{Item, Slot, Stack};
use crate::pack::{self, OWN};
use crate::saves::{self, Belongings};
use crate::tables::RECIPES;
use crate::{Command, Hardships, Throw};
use glam::Vec3;
use parlor_play::{Random, Saves};
use parlor_protocol::{Buttons, Tick};
use parlor_voxels::Block;

/// They stand where four tracts meet.
const CHESTS: [[i32; 3]; 2] = [[-1, 0, 2], [1, 0, -2]];
const KIT: [(&str, u8); 6] = [
    ("oak_log", 20),
    ("oak_planks", 50),
    ("stick", 60),
    ("iron_axe", 1),
    ("iron_boots", 1),
    ("bow", 1),
];

/// In sticks' worth of wood, and then each of the other things by itself.
fn worth(item: Item, count: u8) -> [u32; 5] {
    let (kind, each) = match item.name() {
        "stick" => (0, 2),
        "oak_planks" => (0, 4),
        "oak_log" | "workbench" => (0, 16),
        "chest" => (0, 32),
        "iron_axe" => (1, 1),
        "iron_boots" => (2, 1),
        "bow" => (3, 1),
        "arrow" => (4, 1),
        _ => (0, 0),
    };
    std::array::from_fn(|index| u32::from(index == kind) * each * u32::from(count))
}

fn total(stacks: impl Iterator<Item = Stack>) -> [u32; 5] {
    stacks
        .map(|stack| worth(stack.item, stack.count))
        .fold([0; 5], |all, one| {
            std::array::from_fn(|kind| all[kind] + one[kind])
        })
}

/// All that a room would open with if it were killed now.
fn saved(saves: &Saves) -> [u32; 5] {
    let (.., commons) =
        saves::read_header(saves.get("voxel", saves::HEADER).unwrap(), Tick(0)).unwrap();
    let mut stacks = Vec::from_iter(commons.strays.iter().map(|stray| stray.stack));
    for tract in (0..16).map(|nth| Tract(nth % 4 - 2, nth / 4 - 2)) {
        if let Some(bytes) = saves.get("voxel", &saves::tract_key(tract)) {
            let (edits, _, contents) = saves::read_tract(tract, bytes).unwrap();
            stacks.extend(
                edits
                    .all()
                    .filter(|(at, _)| at.y > -1000)
                    .map(|(_, block)| Stack::of(Item::Block(block.base()), 1)),
            );
            stacks.extend(contents.loot.iter().map(|loot| loot.stack));
            let stores = contents.stores.iter().filter(|(at, _)| at[1] > -1000);
            stacks.extend(stores.flat_map(|(_, store)| store.slots.iter().flatten()));
        }
    }
    for bytes in (0..2).filter_map(|client| saves.get("voxel", &Belongings::key(key(client).id())))
    {
        stacks.extend(
            Belongings::read(bytes)
                .unwrap()
                .survivor
                .unwrap()
                .slots
                .iter()
                .flatten(),
        );
    }
    total(stacks.into_iter())
}

fn any_command(random: &mut Random, party: &mut Party, client: usize) -> Vec<Command> {
    let filled = Vec::from_iter(
        (0..)
            .zip(party.slots(client))
            .filter(|(_, slot)| slot.is_some())
            .map(|(slot, _)| slot),
    );
    let from = filled
        .get(random.below(filled.len() as u32 + 1) as usize)
        .copied()
        .unwrap_or(41);
    let (to, count) = (
        random.below(70) as u8,
        [1, 3, 255][random.below(3) as usize],
    );
    let chest = CHESTS[random.below(2) as usize];
    let spot = if random.chance(0.5) {
        chest
    } else {
        [random.below(5) as i32 - 2, 0, 3]
    };
    let held = party
        .slots(client)
        .get(usize::from(from % 9))
        .copied()
        .flatten()
        .and_then(|stack| stack.item.places());
    match random.below(14) {
        0..3 => vec![Command::Move([from, to], count)],
        3..5 => vec![Command::Send(from)],
        5 => vec![Command::Toss { slot: from, count }],
        6..8 => vec![Command::Use(chest)],
        8 => {
            let made =
                item(["oak_planks", "stick", "chest", "workbench"][random.below(4) as usize]);
            vec![Command::Craft(
                RECIPES.iter().position(|it| it.makes.item == made).unwrap() as u16,
            )]
        }
        9..11 => vec![
            Command::Select(from),
            Command::Place(spot, held.unwrap_or(Block::CHEST)),
        ],
        11 => vec![Command::Select(3), Command::Begin(spot), Command::Dig(spot)],
        12 => vec![
            Command::Select(5),
            Command::Draw(true),
            Command::Loose(Throw::new(Vec3::ZERO, Vec3::new(0.1, 0.9, 0.0))),
        ],
        _ => vec![Command::Shut],
    }
}

fn play(seed: u64, steps: u32) {
    let mut random = Random::new(seed);
    let mut tableau = lawn_with(
        Hardships {
            wear: false,
            ..Hardships::ALL
        },
        NOON,
        &KIT,
    );
    tableau.player(key(1).id(), [-1, 0, -1], &KIT).unwrap();
    tableau.loot(&[("arrow", 30)], [0, 0, 0]).unwrap();
    // A pen with a roof, so that no arrow meets an animal, and a pit to die in.
    tableau.fill([-5, 0, -5], [5, 6, 5], Block::SUNSTONE);
    tableau.fill([-4, 0, -4], [4, 5, 4], Block::AIR);
    tableau.fill([3, -30, -4], [4, -1, -2], Block::AIR);
    CHESTS
        .into_iter()
        .for_each(|at| put(&mut tableau, at, Block::CHEST));
    let mut party = Party::at(&tableau, 2);
    let (whole, mut seats, mut changes) = (saved(&party.rehearsal.saves), vec![0, 1], 0);
    for step in 0..steps {
        let who = random.below(seats.len() as u32) as usize;
        let client = seats[who];
        match random.below(60) {
            0 => (party, seats) = (party.restarted(2), vec![0, 1]),
            1 => {
                party.rehearsal.disconnect(client);
                party.run(random.below(20));
                party.rehearsal.reconnect(client);
                party.run(3);
            }
            // The same player in another seat, after leaving or beside the old one.
            2 | 3 if seats.len() < 5 => {
                if random.chance(0.5) {
                    party.rehearsal.seat(client).leave();
                    seats.remove(who);
                }
                seats.push(party.come_back(random.below(2) as usize));
                party.run(3);
            }
            4..10 => party.walk(
                client,
                [(); 2].map(|()| random.between(-0.7, 0.7)),
                Buttons::NONE,
            ),
            _ if !party.slots(client).is_empty() => {
                let before = party.slots(client).to_vec();
                for command in any_command(&mut random, &mut party, client) {
                    party.run(8 * u32::from(matches!(command, Command::Dig(_))));
                    party.order(client, command);
                }
                party.run(random.below(5));
                changes += u32::from(before != party.slots(client));
            }
            _ => party.run(3),
        }
        assert_eq!(
            saved(&party.rehearsal.saves),
            whole,
            "seed {seed}, step {step}"
        );
    }
    party.wait(4.5);
    assert_eq!(saved(&party.rehearsal.saves), whole, "seed {seed}");
    assert!(changes > steps / 30, "seed {seed} did next to nothing");
}

#[test]
fn two_players_at_two_chests_through_disconnects_second_tabs_and_kills_keep_every_item() {
    let seeds = if std::env::var_os("PARLOR_FULL").is_some() {
        40
    } else {
        5
    };
    (0..seeds).for_each(|seed| play(seed, 500));
}

#[test]
fn no_move_between_slots_changes_what_they_hold_or_overfills_one() {
    let mut random = Random::new(7);
    let names = [
        "stick",
        "oak_log",
        "oak_planks",
        "iron_axe",
        "iron_boots",
        "arrow",
    ];
    for length in [OWN, OWN + 3, OWN + 27].repeat(40) {
        let mut stack = |slot| {
            let item = item(names[random.below(6) as usize]);
            (slot < 36 && random.chance(0.8))
                .then(|| Stack::of(item, 1 + random.below(item.most().into()) as u8))
        };
        let mut slots: Vec<Slot> = (0..length).map(&mut stack).collect();
        let whole = total(slots.iter().flatten().copied());
        for _ in 0..200 {
            let ends = [(); 2].map(|()| random.below(70) as usize);
            let _ = match random.chance(0.5) {
                true => pack::shift(&mut slots, ends, random.below(80) as u8),
                false => pack::send(&mut slots, ends[0]),
            };
            assert!(slots.iter().flatten().all(Stack::is_sound));
        }
        assert_eq!(total(slots.iter().flatten().copied()), whole);
    }
}

#[test]
fn a_world_in_the_first_format_opens_whole_and_stays_creative() {
    // A flat world of seed 7 with gold at (2, 0, 2), lava due beside it, and a flying player who holds glass.
    let mut saves = Saves::default();
    saves.put("voxel", "world", vec![1, 7, 1, 1, 0, 196, 44, 1]);
    saves.put(
        "voxel",
        "edits/0/0/0",
        vec![
            1, 1, 0, 0, 2, 160, 4, 1, 224, 7, 15, 1, 128, 1, 1, 132, 1, 0,
        ],
    );
    let place = [0, 0, 0, 0, 0, 0, 160, 64, 0, 0, 64, 64, 0, 0, 0, 0];
    let hotbar = [[0, 224, 17].repeat(8), vec![1]].concat();
    let player = [&[1][..], &place, &[0, 0, 0, 0, 1, 0], &hotbar, &[3, 0, 0]].concat();
    saves.put("voxel", &Belongings::key(key(0).id()), player);
    let mut party = Party::with(1, 99, "generated", saves);
    for _ in 0..2 {
        let (body, plan) = (party.body(0), party.level(0).plan);
        assert_eq!(
            (plan.seed, plan.survival, party.level(0).clock.paused),
            (7, None, true)
        );
        assert_eq!(
            (party.feet(0), body.flying, body.held()),
            (Vec3::new(5.0, 3.0, 0.0), true, item("glass"))
        );
        assert_eq!(
            [[2, 0, 2], [4, 0, 2]].map(|at| party.block(0, at).base()),
            [Block::GOLD_BLOCK, Block::LAVA]
        );
        party.wait(2.5);
        party = party.after_a_kill();
    }
    assert_eq!(party.rehearsal.saves.get("voxel", "world").unwrap()[0], 2);
}
