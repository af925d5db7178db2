//! Wires, switches, torches, repeaters, lamps, doors and pistons.

use super::camp::{NOON, key, lawn, put};
use super::party::Party;
use crate::Command;
use crate::saves::Tableau;
use parlor_protocol::Buttons;
use parlor_voxels::Block;

const EAST: u8 = 1;

/// Lays parts in a row along X from a block. A space leaves one out.
fn row(tableau: &mut Tableau, [x, y, z]: [i32; 3], parts: &str) {
    for (x, letter) in (x..).zip(parts.chars()) {
        let block = match letter {
            '-' => Block::WIRE,
            'L' => Block::LEVER,
            'B' => Block::BUTTON,
            '_' => Block::PLATE,
            'O' => Block::SIGNAL_LAMP,
            '#' => Block::STONE,
            'X' => Block::OBSIDIAN,
            't' => Block::SIGNAL_TORCH.with_state(1),
            'P' => Block::PISTON.with_state(EAST),
            'S' => Block::STICKY_PISTON.with_state(EAST),
            '1'..='4' => Block::REPEATER.with_state(EAST + 4 * (letter as u8 - b'1')),
            _ => continue,
        };
        put(tableau, [x, y, z], block);
    }
}

fn bench(parts: &str) -> Party {
    let mut tableau = lawn(NOON, &[]);
    row(&mut tableau, [0, 0, -2], parts);
    Party::at(&tableau, 1)
}

fn is_lit(party: &Party, x: i32) -> bool {
    party.block(0, [x, 0, -2]) == Block::LIT_SIGNAL_LAMP
}

#[test]
fn a_signal_falls_by_one_for_each_wire_and_is_gone_when_its_lever_is_off() {
    let mut party = bench("L----------------O");
    let strengths =
        |party: &Party| Vec::from_iter((1..17).map(|x| party.block(0, [x, 0, -2]).state()));
    party.act(Command::Use([0, 0, -2]));
    assert_eq!(
        (strengths(&party), is_lit(&party, 17)),
        (Vec::from_iter((0..16).rev()), false)
    );
    party.act(Command::Use([0, 0, -2]));
    assert_eq!(strengths(&party), [0; 16]);
}

#[test]
fn a_repeater_renews_a_signal_after_its_own_wait_and_only_one_way() {
    let waits = ["1", "4", "44"].map(|repeaters| {
        let mut party = bench(&format!("L---------------{repeaters}--------O"));
        party.order(0, Command::Use([0, 0, -2]));
        party.until(1.0, |party| party.block(0, [1, 0, -2]).state() == 15);
        (party.until(2.0, |party| is_lit(party, 24 + repeaters.len() as i32)) * 10.0).round()
    });
    assert_eq!(waits, [1.0, 4.0, 8.0]);
    let mut party = bench("O1L");
    party.act(Command::Use([2, 0, -2]));
    party.wait(0.5);
    assert!(!is_lit(&party, 0));
}

#[test]
fn a_torch_inverts_a_button_lets_go_and_a_plate_holds_while_it_is_stood_on() {
    let mut party = bench("B-#t-O");
    assert!(is_lit(&party, 5));
    party.order(0, Command::Use([0, 0, -2]));
    party.until(0.5, |party| !is_lit(party, 5));
    assert!((0.9..1.1).contains(&party.until(2.0, |party| is_lit(party, 5))));

    let mut party = bench("_-O");
    party.walk(0, [0.0, -0.5], Buttons::NONE);
    party.until(2.0, |party| is_lit(party, 2));
    party.walk(0, [0.0; 2], Buttons::NONE);
    party.wait(2.0);
    assert!(is_lit(&party, 2));
    party.walk(0, [0.0, 1.0], Buttons::NONE);
    party.until(1.5, |party| !is_lit(party, 2));
}

#[test]
fn a_wire_climbs_a_step_and_an_iron_door_opens_only_to_a_signal() {
    let mut tableau = lawn(NOON, &[]);
    row(&mut tableau, [0, 0, -2], "L-#-");
    put(&mut tableau, [2, 1, -2], Block::WIRE);
    put(&mut tableau, [4, 0, -2], Block::IRON_DOOR);
    put(&mut tableau, [4, 1, -2], Block::IRON_DOOR.with_state(8));
    let mut party = Party::at(&tableau, 1);
    let open = [[4, 0, -2], [0, 0, -2], [0, 0, -2]].map(|at| {
        party.act(Command::Use(at));
        [0, 1].map(|y| party.block(0, [4, y, -2]).is_on())
    });
    assert_eq!(open, [[false; 2], [true; 2], [false; 2]]);
}

#[test]
fn a_piston_pushes_up_to_twelve_blocks_and_a_sticky_one_pulls_one_back() {
    let picture = |party: &Party| {
        let letter = |x| match party.block(0, [x, 0, -2]).base() {
            Block::AIR => ' ',
            Block::RAM => '|',
            _ => '#',
        };
        String::from_iter((2..17).map(letter)).trim_end().to_owned()
    };
    for (parts, out, back) in [
        ("LP##", "|##", " ##"),
        ("LS##", "|##", "# #"),
        ("LP#X", "##", "##"),
        ("LP############", "|############", " ############"),
        ("LP#############", "#############", "#############"),
    ] {
        let mut party = bench(parts);
        for wanted in [out, back] {
            party.act(Command::Use([0, 0, -2]));
            party.run(5);
            assert_eq!(picture(&party), wanted, "{parts}");
        }
    }
}

/// A torch whose wire runs round to its own block, by a repeater. It takes 4 by 3 blocks.
fn clock(tableau: &mut Tableau, [x, z]: [i32; 2]) {
    row(tableau, [x, 0, z], "-1#t-");
    row(tableau, [x, 0, z + 1], "-   -");
    row(tableau, [x, 0, z + 2], "-----");
}

/// The ticks at which a clock's torch changes, from its first change.
fn beats(party: &mut Party, torch: [i32; 3], ticks: u32) -> Vec<u32> {
    let mut last = party.block(0, torch);
    let changes = Vec::from_iter((0..ticks).filter(|_| {
        party.run(1);
        std::mem::replace(&mut last, party.block(0, torch)) != last
    }));
    changes.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn a_clock_keeps_its_beat_wherever_it_lies_also_across_borders_and_after_a_restart() {
    for at in [[3, 3], [-3, -1], [14, 15], [-66, 63]] {
        let mut tableau = lawn(NOON, &[]);
        clock(&mut tableau, at);
        let (mut party, torch) = (Party::at(&tableau, 1), [at[0] + 3, 0, at[1]]);
        party.wait(2.5);
        assert_eq!(beats(&mut party, torch, 40)[..5], [6; 5], "{at:?}");
        let mut party = party.after_a_kill();
        party.wait(2.5);
        assert_eq!(beats(&mut party, torch, 40)[..5], [6; 5], "{at:?}");
    }
}

#[test]
fn a_signal_waits_at_the_edge_of_what_is_read_and_goes_on_when_someone_comes() {
    let mut tableau = lawn(NOON, &[]);
    row(
        &mut tableau,
        [0, 0, -2],
        &format!("L{}O", "--------------1".repeat(20)),
    );
    tableau.player(key(1).id(), [300, 0, 0], &[]).unwrap();
    let mut party = Party::at(&tableau, 1);
    party.act(Command::Use([0, 0, -2]));
    party.wait(4.0);
    party.join(false);
    party.until(8.0, |party| {
        party.block(1, [301, 0, -2]) == Block::LIT_SIGNAL_LAMP
    });
}

#[test]
fn a_hundred_fast_clocks_slow_themselves_and_change_few_blocks_in_a_tick() {
    let mut tableau = lawn(NOON, &[]);
    (0..100).for_each(|nth| clock(&mut tableau, [2 + nth % 10 * 6, 2 + nth / 10 * 4]));
    let mut party = Party::at(&tableau, 1);
    party.wait(2.0);
    let before = party.level(0).revision();
    let beats = beats(&mut party, [5, 0, 2], 150);
    let each = (party.level(0).revision() - before) / 150;
    assert!(
        beats.len() > 1 && beats.iter().all(|ticks| *ticks > 12) && (10..96).contains(&each),
        "{beats:?}, {each}"
    );
}

#[test]
fn neither_a_door_that_shuts_nor_a_piston_lifts_a_player_through_the_roof() {
    for facing in 0..4 {
        let mut tableau = lawn(NOON, &[("door", 1)]);
        tableau.fill([-3, 2, -3], [3, 4, 3], Block::STONE);
        let mut party = Party::at(&tableau, 1);
        party.act(Command::Place([0, 0, -1], Block::DOOR.with_state(facing)));
        party.walk(0, [0.0, -0.1], Buttons::NONE);
        for _ in 0..24 {
            party.act(Command::Use([0, 0, -1]));
            assert_eq!(party.feet(0).y, 0.0);
        }
    }
    for (parts, x) in [("LP# ", 1.5), ("LP# X", 0.5)] {
        let mut tableau = lawn(NOON, &[]);
        row(&mut tableau, [-3, 0, 0], parts);
        let mut party = Party::at(&tableau, 1);
        party.act(Command::Use([-3, 0, 0]));
        party.wait(0.5);
        assert_eq!(party.feet(0).to_array(), [x, 0.0, 0.5], "{parts}");
    }
}
