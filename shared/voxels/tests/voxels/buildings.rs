//! Villages and the castle, as someone on foot finds them.

use crate::{STEPS, generated, within};
use glam::{IVec2, IVec3, Vec3Swizzles};
use parlor_voxels::{Block, Land, Shape, Terrain, WorldType};
use std::collections::BTreeSet;

/// The wells of a village of timber, of one of cabins and of one in the desert.
pub(crate) fn wells(terrain: Terrain) -> [IVec3; 3] {
    [Block::COBBLE, Block::SLATE_BRICKS, Block::MUD_BRICKS].map(|paving| {
        // A well is within 28 of the middle of a square of 256, and its paving is 11 wide.
        let squares = within(IVec3::ZERO, IVec3::new(40, 0, 40));
        let near = |square: IVec3| {
            let steps = within(IVec3::new(-4, 0, -4), IVec3::new(4, 0, 4));
            steps.map(move |step| (square * 256 + 128 + step * 7).xz())
        };
        let is_paved = |at: &IVec2| terrain.survey(*at).block == paving;
        let found = squares.flat_map(near).find(is_paved).unwrap();
        let steps = within(IVec3::new(-11, 0, -11), IVec3::new(11, 0, 11));
        let paved: Vec<_> = steps
            .map(|step| found + step.xz())
            .filter(is_paved)
            .collect();
        let middle = paved.iter().sum::<IVec2>() / paved.len() as i32;
        IVec3::new(middle.x, terrain.survey(middle).height, middle.y)
    })
}

/// Where the feet can be brought by walking, by climbing stairs and by stepping down.
fn walk(land: &mut Land, start: IVec3, reach: i32) -> BTreeSet<[i32; 3]> {
    let (mut reached, mut front) = (BTreeSet::from([start.to_array()]), vec![start]);
    let blocks = |block: Block| block.is_solid() && block.kind().shape != Shape::Sheet;
    while let Some(feet) = front.pop() {
        for (step, rise) in STEPS
            .iter()
            .flat_map(|step| [-1, 0, 1].map(|rise| (*step, rise)))
        {
            let next = feet + step + IVec3::Y * rise;
            let floor = land.block(next - IVec3::Y);
            let mut room = within(next, next.with_y(next.y.max(feet.y) + 1))
                .chain(within(feet, feet.with_y(next.y.max(feet.y) + 1)));
            if step.y == 0
                && (next - start).abs().max_element() <= reach
                && blocks(floor)
                && (rise < 1 || floor.kind().shape == Shape::Stairs)
                && room.all(|place| !blocks(land.block(place)))
                && reached.insert(next.into())
            {
                front.push(next);
            }
        }
    }
    reached
}

#[test]
fn every_room_of_a_village_and_its_belfry_can_be_walked_to() {
    for terrain in (0..3).map(generated) {
        for well in wells(terrain) {
            let mut land = Land::new(terrain);
            let reached = walk(&mut land, well + IVec3::Z * 4, 48);
            let (mut rooms, mut bells) = (0, 0);
            for place in within(well - IVec3::new(40, 0, 40), well + IVec3::new(40, 20, 40)) {
                let is_reached = |feet: IVec3| reached.contains(&feet.to_array());
                match [0, 1].map(|height| land.block(place + IVec3::Y * height)) {
                    [Block::GOLD_BLOCK, _] => {
                        assert!(is_reached(place - IVec3::Y * 3), "{}", place - well);
                        bells += 1;
                    }
                    // Each storey of each house has one pair.
                    [Block::BOOKSHELF, Block::BOOKSHELF] => {
                        let is_beside = |step: &IVec3| is_reached(place + step);
                        assert!(STEPS.iter().any(is_beside), "{}", place - well);
                        rooms += 1;
                    }
                    _ => {}
                }
            }
            assert!(rooms >= 6 && bells == 1, "{rooms} and {bells}");
        }
    }
}

#[test]
fn the_castle_is_walked_from_the_road_to_the_throne_and_all_round_its_walls() {
    let terrain = Terrain::new(0, WorldType::Castle);
    let mut land = Land::new(terrain);
    let reached = walk(&mut land, terrain.spawn(), 100);
    let walls = [[24, 9, -62], [-24, 9, -62], [0, 9, -38], [0, 9, -86]];
    for place in walls.into_iter().chain([[0, 1, -77]]) {
        assert!(reached.contains(&place), "{place:?}");
    }
    assert_eq!(land.block(IVec3::new(0, 2, -79)), Block::GOLD_BLOCK);
    assert!(land.light(IVec3::new(0, 1, -77)).colour[0] > 6);
}
