//! What generator 1 gives, for ever. A saved world holds only its edits, so a change here would move
//! the ground under everything that anyone has built. New terrain needs a new generator beside it.

use crate::{generated, within};
use glam::{IVec2, IVec3, Vec3Swizzles};
use parlor_voxels::{BOTTOM, Block, GENERATOR, Land, TOP, Terrain, WorldType};
use std::collections::BTreeSet;

/// FNV-1a.
fn digest(numbers: impl IntoIterator<Item = u64>) -> u64 {
    let step = |hash: u64, number: u64| (hash ^ number).wrapping_mul(0x0100_0000_01b3);
    numbers.into_iter().fold(0xcbf2_9ce4_8422_2325, step)
}

/// The digest of whole columns of chunks. The kinds of block in them are added to `seen`.
fn columns(terrain: Terrain, all: impl Iterator<Item = IVec2>, seen: &mut BTreeSet<Block>) -> u64 {
    digest(all.map(|column| {
        let mut land = Land::new(terrain);
        digest((BOTTOM / 16..TOP / 16).map(|storey| {
            let chunk = land.chunk(IVec3::new(column.x, storey, column.y));
            let mut last = Block::AIR;
            digest(chunk.blocks().map(|block| {
                if std::mem::replace(&mut last, block) != block {
                    seen.insert(block.base());
                }
                block.bits().into()
            }))
        }))
    }))
}

fn square(middle: IVec2, reach: i32, apart: i32) -> impl Iterator<Item = IVec2> {
    let steps = within(IVec3::new(-reach, 0, -reach), IVec3::new(reach, 0, reach));
    steps.map(move |step| middle + step.xz() * apart)
}

#[test]
fn generator_one_gives_the_blocks_that_it_always_has() {
    let (mut seen, wild) = (BTreeSet::new(), generated(1));
    let mut pin = |terrain, middle, reach, apart| {
        let digest = columns(terrain, square(middle, reach, apart), &mut seen);
        format!("{digest:016x}")
    };
    let [timber, cabins, adobe] = crate::buildings::wells(wild).map(|well| well.xz() >> 4);
    let found = [
        pin(wild, IVec2::ZERO, 18, 17),
        pin(wild, timber, 3, 1),
        pin(wild, cabins, 3, 1),
        pin(wild, adobe, 3, 1),
        pin(generated(u64::MAX), IVec2::new(62_500, -62_500), 4, 23),
        pin(Terrain::new(1, WorldType::Castle), IVec2::new(0, -4), 5, 1),
        pin(Terrain::new(1, WorldType::Flat), IVec2::ZERO, 0, 1),
        pin(Terrain::new(1, WorldType::Imported), IVec2::ZERO, 0, 1),
        pin(Terrain::new(1, WorldType::Underworld), IVec2::ZERO, 5, 7),
    ];
    let pinned = [
        "6cebde5eae40faf8",
        "5a60228e85a634d0",
        "34735acf9e3d9650",
        "c62171b4943501ed",
        "07a0c112e7e5897d",
        "e4dd2e24ce576d62",
        "dcd4964b9c62db4c",
        "dcd4964b9c62db4c",
        "66f4cc695eff68b4",
    ];
    assert_eq!(GENERATOR, 1);
    assert_eq!(found, pinned);

    // The samples are worth as much as they cover.
    let rare = "coal_ore copper_ore iron_ore gold_ore ruby_ore sapphire_ore emerald_ore \
        diamond_ore lava glowcap amethyst oak_log birch_log pine_log cherry_log maple_log \
        palm_log snowy_leaves red_cap cactus pink_coral lily_pad reeds ice packed_ice ochre_rock \
        lavender wheat thatch_stairs blue_shingle_stairs carved_sandstone emberite_ore fungus_cap";
    for name in rare.split_whitespace() {
        assert!(seen.contains(&Block::named(name).unwrap()), "no {name}");
    }
}

#[test]
fn the_land_keeps_its_shape_and_players_start_where_they_always_have() {
    let spots = square(IVec2::ZERO, 150, 61).map(|at| generated(2).survey(at));
    let shape = spots.flat_map(|spot| [spot.height as u64, spot.block.bits().into()]);
    let starts = (0..32).flat_map(|seed| generated(seed).spawn().to_array());
    let found = [digest(shape), digest(starts.map(|part| part as u64))];
    assert_eq!(
        found.map(|digest| format!("{digest:016x}")),
        ["125fdef14225d77e", "a80019c1b77978c2"]
    );
}

#[test]
fn the_first_286_blocks_keep_their_numbers_and_shapes() {
    let line = |block: Block| format!("{} {:?}\n", block.kind().name, block.kind().shape);
    let table: String = Block::all().take(286).map(line).collect();
    let found = digest(table.bytes().map(u64::from));
    assert_eq!(format!("{found:016x}"), "ae6af01e23eda458");
}
