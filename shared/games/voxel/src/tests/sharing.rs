//! Edits between clients and a room: prediction, refusal, rivalry and range.

use super::lawn::named;
use super::party::{Party, catalogue};
use crate::grid::{Tract, block_at};
use crate::{Command, Voxel};
use glam::IVec3;
use parlor_play::{Conditions, Game, Random, Saves, state_hash};
use parlor_protocol::{Buttons, Setup};
use parlor_voxels::Block;

const BAD_LINK: Conditions = Conditions {
    delay_ms: 100,
    jitter_ms: 40,
    loss: 0.05,
    duplication: 0.02,
};

#[test]
fn an_edit_shows_at_once_never_flickers_and_reaches_a_friend_and_a_latecomer() {
    let mut party = Party::of(2);
    party.rehearsal.conditions = BAD_LINK;
    let (at, bricks) = ([2, 0, -1], named("bricks"));
    party.order(0, Command::Place(at, bricks));
    assert_eq!(party.block(1, at), Block::AIR);
    let late = party.join(false);
    for _ in 0..60 {
        assert_eq!(party.block(0, at), bricks);
        party.run(1);
    }
    assert_eq!([party.block(1, at), party.block(late, at)], [bricks; 2]);
}

#[test]
fn digging_away_ones_own_floor_on_a_slow_link_needs_no_correction() {
    let mut party = Party::of(1);
    party.rehearsal.conditions.delay_ms = 120;
    party.run(60);
    let before = party.rehearsal.seat(0).tally().corrections;
    for depth in 1..=4 {
        party.order(0, Command::Dig([0, -depth, 0]));
        party.run(9);
    }
    let predicted = party.rehearsal.seat(0).rig().unwrap().origin;
    assert_eq!(block_at(predicted).y, -4);
    party.run(30);
    assert_eq!(block_at(party.body(0).feet()).y, -4);
    assert_eq!(party.rehearsal.seat(0).tally().corrections, before);
}

#[test]
fn an_edit_that_is_refused_is_rolled_back_with_its_reason() {
    let mut party = Party::of(2);
    party.walk(1, [1.0, 0.0], Buttons::NONE);
    party.run(20);
    party.walk(1, [0.0; 2], Buttons::NONE);
    party.run(20);
    let friend = block_at(party.body(1).feet()).to_array();
    for (at, reason) in [([12, 0, 0], "out of reach"), (friend, "in the way")] {
        party.order(0, Command::Place(at, Block::STONE));
        assert_eq!(party.block(0, at), Block::STONE);
        party.assert_refused(0, reason);
        assert_eq!([party.block(0, at), party.block(1, at)], [Block::AIR; 2]);
    }
    for far in [[i32::MAX; 3], [i32::MIN; 3], [0, i32::MAX, 0]] {
        party.rehearsal.seat(1).command(&Command::Dig(far)).unwrap();
        party.assert_refused(1, "out of reach");
    }
    party.order(0, Command::Place([1, -1, 1], Block::STONE));
    party.assert_refused(0, "a block there already");
    party.order(0, Command::FreeCamera(true));
    party.order(0, Command::Dig([1, -1, 1]));
    party.assert_refused(0, "only looks");
    assert_eq!(party.block(0, [1, -1, 1]), Block::GRASS);
}

#[test]
fn of_a_hundred_edits_at_once_forty_are_made_and_twenty_a_second_all_are() {
    let mut party = Party::of(2);
    let cell = |index: i32| [index % 5 - 2, 2 + index / 25, index / 5 % 5 - 2];
    let made = |party: &Party, client| {
        let blocks = (0..100).map(|index| party.block(client, cell(index)));
        blocks.filter(|block| *block == Block::STONE).count()
    };
    (0..100).for_each(|index| party.order(0, Command::Place(cell(index), Block::STONE)));
    party.run(90);
    assert_eq!([made(&party, 0), made(&party, 1)], [40; 2]);
    assert!(party.refusals(0)[0].contains("too much"));
    for index in 40..100 {
        party.order(0, Command::Place(cell(index), Block::STONE));
        party.run(1 + index as u32 % 2);
    }
    party.run(10);
    assert_eq!((made(&party, 1), party.refusals(0)), (100, Vec::new()));
}

#[test]
fn players_who_fight_over_a_few_blocks_on_bad_links_end_with_the_same_world() {
    for seed in 0..3 {
        let (mut party, mut random) = (Party::of(3), Random::new(seed));
        party.rehearsal.conditions = BAD_LINK;
        // Four tracts meet between these.
        let cells = [[-1, 2, -1], [0, 2, -1], [-1, 2, 0], [0, 2, 0]];
        for _ in 0..150 {
            let (client, at) = (random.below(3) as usize, cells[random.below(4) as usize]);
            let block = named(["bricks", "glass", "gold_block"][client]);
            let command = [Command::Dig(at), Command::Undo, Command::Place(at, block)];
            party.order(client, command[random.below(4).min(2) as usize]);
            party.run(random.below(3));
        }
        party.run(90);
        let world = |party: &Party, client| cells.map(|at| party.block(client, at));
        let worlds = [0, 1, 2].map(|client| world(&party, client));
        assert_eq!(worlds, [world(&party.after_a_kill(), 0); 3], "{seed}");
    }
}

#[test]
fn undo_takes_back_ones_own_edits_in_order_and_passes_by_what_another_has_changed() {
    let mut party = Party::of(2);
    let cells = [[2, -1, 0], [2, 0, 2], [3, 0, 2]];
    party.order(0, Command::Dig(cells[0]));
    party.order(0, Command::Place(cells[1], Block::STONE));
    party.order(0, Command::Place(cells[2], Block::STONE));
    party.run(5);
    party.order(1, Command::Dig(cells[1]));
    party.order(1, Command::Place(cells[1], Block::COBBLE));
    party.run(5);
    for dug in [Block::AIR, Block::GRASS] {
        party.order(0, Command::Undo);
        let wanted = [dug, Block::COBBLE, Block::AIR];
        assert_eq!(cells.map(|at| party.block(0, at)), wanted);
        party.run(5);
        assert_eq!(cells.map(|at| party.block(1, at)), wanted);
    }
    party.order(0, Command::Undo);
    party.assert_refused(0, "nothing to undo");
}

#[test]
fn a_client_holds_only_the_edits_near_it_and_gets_them_back_when_it_returns() {
    let mut party = Party::of(1);
    let at = [2, 0, 2];
    party.order(0, Command::Place(at, Block::STONE));
    party.order(0, Command::Range(2));
    party.order(0, Command::Fly(true));
    party.walk(0, [-1.0, 0.0], Buttons::SPRINT.with(Buttons::JUMP));
    party.run(400);
    assert!(party.level(0).tract(Tract(0, 0)).is_none());
    assert!(party.rehearsal.seat(0).regions().all().count() < 24);
    party.walk(0, [1.0, 0.0], Buttons::SPRINT);
    party.run(400);
    assert_eq!(party.block(0, at), Block::STONE);
}

#[test]
fn an_edit_made_while_a_link_was_cut_is_there_after_it_and_editing_goes_on() {
    let mut party = Party::of(2);
    party.order(0, Command::Dig([2, -1, 0]));
    party.run(5);
    party.rehearsal.disconnect(0);
    party.order(1, Command::Dig([3, -1, 0]));
    party.run(20);
    party.rehearsal.reconnect(0);
    party.run(20);
    party.order(0, Command::Place([2, -1, 0], Block::STONE));
    party.order(0, Command::Place([20, 0, 0], Block::STONE));
    party.assert_refused(0, "out of reach");
    for client in [0, 1] {
        let blocks = [[2, -1, 0], [3, -1, 0], [20, 0, 0]].map(|at| party.block(client, at));
        assert_eq!(blocks, [Block::STONE, Block::AIR, Block::AIR]);
    }
}

#[test]
fn a_newcomer_to_any_generated_world_stands_still_on_dry_ground() {
    for seed in 0..6 {
        let mut party = Party::with(1, seed, "generated", Saves::default());
        let body = party.body(0);
        let feet = block_at(body.feet());
        assert!(body.grounded && feet == party.level(0).plan.terrain().spawn());
        assert_eq!(party.level(0).block(feet).fluid(), None);
        assert!(party.level(0).block(feet - IVec3::Y).is_solid());
    }
}

#[test]
fn thirty_three_bots_stroll_and_build_on_bad_links_with_few_corrections() {
    let mut party = Party::of(1);
    party.rehearsal.conditions = BAD_LINK;
    let bots = Vec::from_iter((0..32).map(|_| party.rehearsal.join("", true)));
    let mut most = 0;
    for _ in 0..8 {
        party.run(30);
        most = party.level(0).edited_chunks().count().max(most);
    }
    assert!(most >= 4, "{most}");
    assert_eq!(party.rehearsal.seat(0).rigs().len(), 33);
    let tallies = bots.iter().map(|bot| party.rehearsal.seat(*bot).tally());
    let [corrections, snapshots] = tallies.fold([0; 2], |[corrections, snapshots], tally| {
        [corrections + tally.corrections, snapshots + tally.snapshots]
    });
    assert!(corrections * 20 < snapshots, "{corrections} of {snapshots}");
}

#[test]
fn the_same_seed_plays_the_same() {
    let hash = |seed| state_hash(&catalogue(), "voxel", seed, 90).unwrap();
    assert!(hash(1) == hash(1) && hash(1) != hash(2));
}

#[test]
fn bad_options_are_refused_by_name() {
    for (options, cause) in [
        (r#"{"type": "moon"}"#, "generated, flat"),
        (r#"{"mode": "hardcore"}"#, "creative or survival"),
        (r#"{"colour": 1}"#, "colour"),
    ] {
        let options = options.into();
        let refusal = Voxel::level(&Setup { seed: 0, options }).err().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_region_beyond_every_block_is_passed_over() {
    use parlor_protocol::{Bulk, Lane, Packet, RegionNews, RegionState, ServerMessage, encode};
    let mut party = Party::of(1);
    let (key, ticket, version) = (Tract(i32::MAX, 0).region(), u32::MAX, 0);
    let mut bytes = crate::wire::begin(1, &[]);
    crate::wire::write_change(IVec3::ZERO, Block::STONE, false, &mut bytes);
    let opened = ServerMessage::Region(key, RegionNews::Opened { ticket, version });
    let state = Bulk::Region(RegionState { ticket, bytes });
    for (lane, bytes) in [
        (Lane::Ordered, encode(&opened)),
        (Lane::Bulk, encode(&state)),
    ] {
        let seat = party.rehearsal.seat(0);
        seat.handle_packet(0.0, &Packet::new(lane, bytes)).unwrap();
    }
    party.run(2);
    assert_eq!(party.block(0, [0, 0, 0]), Block::AIR);
}
