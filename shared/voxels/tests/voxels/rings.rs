//! Far terrain: that it has no holes, and shows what is there.

use crate::faces::whole_faces;
use crate::{STEPS, any_within, generated, lawn, within};
use glam::{IVec2, IVec3, Vec3Swizzles};
use parlor_scene::{Cover, Facing};
use parlor_voxels::{Block, Land, Terrain, WorldType};
use std::collections::HashMap;

/// The tile on each opaque face of a ring's tile, by cells from its corner at the height of the sea.
fn faces(land: &Land, level: u32, tile: IVec2) -> HashMap<(IVec3, usize), u16> {
    let mut all = HashMap::new();
    for (storey, mut quads) in land.ring(level, tile) {
        quads.retain(|quad| quad.cover() == Cover::Opaque);
        for ((cell, face), quad) in whole_faces(&quads) {
            all.insert((cell + IVec3::Y * storey * 16, face), quad.tile());
        }
    }
    all
}

/// The height in cells of the lowest top in each column.
fn grounds(faces: &HashMap<(IVec3, usize), u16>) -> HashMap<IVec2, i32> {
    let mut grounds = HashMap::new();
    for (cell, _) in faces
        .keys()
        .filter(|(_, face)| *face == Facing::Up as usize)
    {
        let ground = grounds.entry(cell.xz()).or_insert(i32::MAX);
        *ground = (cell.y + 1).min(*ground);
    }
    grounds
}

#[test]
fn a_ring_follows_the_ground_and_its_skirts_reach_any_neighbour() {
    let (mut chance, mut steep) = (fastrand::Rng::with_seed(2), 0);
    for case in 0..600 {
        let (terrain, level) = (generated(case / 30), case as u32 % 3 + 1);
        let tile = any_within(&mut chance, IVec3::splat(-9000), IVec3::splat(9000)).xz();
        let (faces, size) = (faces(&Land::new(terrain), level, tile), 1 << level);
        let grounds = grounds(&faces);
        assert_eq!(grounds.len(), 256);
        for (cell, ground) in grounds {
            let corner = (tile * 16 + cell) * size;
            assert!(ground * size >= terrain.survey(corner + size / 2).height - size);
            for face in [0, 1, 4, 5] {
                let step = STEPS[face].xz();
                if (cell + step) >> 4 == IVec2::ZERO {
                    continue;
                }
                // Finer terrain beside it is sampled within half a cell, and rounded by as much.
                let beside = within(IVec3::ZERO, IVec3::new(size - 1, 0, size - 1))
                    .map(|within| corner + within.xz() + step * (size + 1) / 2)
                    .map(|at| terrain.survey(at).height);
                let lowest = (beside.min().unwrap() - size / 2) >> level;
                steep += usize::from(ground - lowest > 2);
                for height in lowest..ground {
                    let side = (IVec3::new(cell.x, height, cell.y), face);
                    assert!(faces.contains_key(&side), "case {case}: {side:?}");
                }
            }
        }
    }
    assert!(steep > 100, "{steep}");
}

#[test]
fn a_floor_one_block_thick_shows_at_any_height_and_a_pit_is_a_pit() {
    for level in 1..=3 {
        for height in 40..48 {
            let mut land = lawn();
            let floor = within(IVec3::new(-8, height, -8), IVec3::new(-1, height, -1));
            floor.for_each(|position| land.set(position, Block::RED_WOOL));
            let pit = within(IVec3::new(-24, -8, -24), IVec3::new(-17, -1, -17));
            pit.for_each(|position| land.set(position, Block::AIR));
            let faces = faces(&land, level, IVec2::NEG_ONE);
            let top = (IVec3::new(15, height >> level, 15), Facing::Up as usize);
            assert_eq!(faces.get(&top), Some(&Block::RED_WOOL.tile(Facing::Up)));
            assert_eq!(
                grounds(&faces)[&IVec2::splat(-20 >> level & 15)],
                -8 >> level
            );
        }
    }
}

#[test]
fn the_castle_and_its_trees_are_seen_from_every_ring() {
    let land = Land::new(Terrain::new(0, WorldType::Castle));
    for level in 1..=3 {
        let tiles = within(IVec3::new(-2, 0, -4), IVec3::new(1, 0, -1));
        let shown: Vec<_> = tiles
            .flat_map(|tile| faces(&land, level, tile.xz()))
            .collect();
        for block in [
            Block::BLUE_SHINGLES,
            Block::LIMESTONE_BRICKS,
            Block::OAK_LEAVES,
        ] {
            assert!(
                shown.iter().any(|face| face.1 == block.tile(Facing::Up)),
                "{block:?}"
            );
        }
    }
}
