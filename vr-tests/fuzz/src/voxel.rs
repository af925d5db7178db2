//! A voxel world with some of everything in it, and commands for it, to seed from.

use crate::sitting::{KEY, STAGES};
use glam::Vec3;
use parlor_catalogue::voxel::saves::Tableau;
use parlor_catalogue::voxel::{Command, Hardships, Plan, Throw};
use parlor_play::Parts;
use parlor_voxels::{Block, Terrain, WorldType};

/// The block that is this far from where players start.
fn near(x: i32, z: i32) -> [i32; 3] {
    (Terrain::new(7, WorldType::Flat).spawn() + glam::ivec3(x, 0, z)).to_array()
}

/// What one of [`STAGES`] finds in its storage: nothing, unless it is a voxel world.
pub fn saves(stage: usize) -> Parts {
    let (game, options) = STAGES[stage % STAGES.len()];
    if game != "voxel" {
        return Parts::new();
    }
    let mut plan = Plan::new(7, WorldType::Flat);
    plan.survival = options.contains("survival").then_some(Hardships::ALL);
    let mut tableau = Tableau::new(plan, 0.9);
    for (name, x) in ["stone", "chest", "furnace", "sand"].into_iter().zip(0..) {
        let block = Block::named(name).expect("the block is in the table");
        tableau.fill(near(x, 2), near(x, 2), block);
    }
    let items = [("bow", 1), ("arrow", 9), ("bread", 3), ("fishing_rod", 1)];
    let added = [
        tableau.creature("pig/young", near(1, 1)),
        tableau.loot(&items[1..3], near(3, 0)),
        tableau.player(KEY.id(), near(0, 0), &items),
    ];
    assert_eq!(added, [Ok(()), Ok(()), Ok(())]);
    tableau.parts()
}

/// Things to do in that world.
pub fn commands() -> Vec<Command> {
    let throw = Throw::new(Vec3::ZERO, Vec3::Z);
    vec![
        Command::Range(2),
        Command::Use(near(1, 2)),
        Command::Move([1, 40], 2),
        Command::Send(2),
        Command::Shut,
        Command::Use(near(2, 2)),
        Command::Draw(true),
        Command::Loose(throw),
        Command::Select(3),
        Command::Cast(throw),
        Command::Reel,
        Command::Begin(near(3, 2)),
        Command::Dig(near(3, 2)),
        Command::Place(near(-1, 2), Block::STONE),
        Command::Undo,
        Command::Apply(near(0, 2)),
        Command::Hit(1),
        Command::Offer(1),
        Command::Toss { slot: 0, count: 1 },
        Command::Craft(0),
        Command::SetTime(9),
        Command::Fly(true),
    ]
}
