//! Quads and passages, beside what looking at one block at a time gives.

use crate::light::{MIXTURE, flood};
use crate::{STEPS, generated, jumble, lawn, within};
use glam::{IVec3, Vec3};
use parlor_scene::{Cover, Facing, Quad};
use parlor_voxels::{Block, Land, Passages, cast, chunk_of, index_of, touched_by};
use std::collections::{HashMap, HashSet};

/// The ways in which a quad's width and height run.
fn spans(face: usize) -> [IVec3; 2] {
    [[2, 1], [0, 2], [0, 1]][face / 2].map(|axis| IVec3::AXES[axis])
}

/// Each whole face of a block that these quads show, with its quad. None may be shown twice.
pub(crate) fn whole_faces(quads: &[Quad]) -> HashMap<(IVec3, usize), Quad> {
    let mut faces = HashMap::new();
    for quad in quads {
        let (face, [width, height]) = (quad.facing() as usize, quad.size().map(|size| size / 16));
        let first = IVec3::from(quad.start().map(i32::from)) / 16;
        for index in 0..(width * height) as i32 {
            let [across, along] = spans(face);
            let position = first + across * (index % width as i32) + along * (index / width as i32);
            assert!(
                faces.insert((position, face), *quad).is_none(),
                "{position}"
            );
        }
    }
    faces
}

const CUBES: [Block; 8] = [
    Block::STONE,
    Block::GRASS,
    Block::OAK_LOG,
    Block::AIR,
    Block::GLASS,
    Block::RED_GLASS,
    Block::OAK_LEAVES,
    Block::GREEN_LAMP,
];

#[test]
fn each_face_that_can_be_seen_is_shown_once_and_no_other() {
    for seed in 0..12 {
        let mut land = jumble(seed, &CUBES);
        let (plain, lit) = (land.faces(IVec3::ZERO, None), land.mesh(IVec3::ZERO).quads);
        assert!(plain.len() < lit.len());
        for faces in [plain, lit].map(|quads| whole_faces(&quads)) {
            for position in within(IVec3::ZERO, IVec3::splat(15)) {
                for (face, step) in STEPS.into_iter().enumerate() {
                    let (block, next) = (land.block(position), land.block(position + step));
                    let shows = block != Block::AIR && !next.is_opaque() && next != block;
                    let expected = shows.then(|| block.tile(Facing::ALL[face]));
                    let found = faces.get(&(position, face)).map(|quad| quad.tile());
                    assert_eq!(found, expected, "{position}, face {face}");
                }
            }
        }
    }
}

#[test]
fn a_corner_has_the_mean_light_of_the_open_blocks_that_touch_it() {
    for seed in 0..3 {
        let mut land = jumble(seed, &CUBES);
        let lights = flood(&mut land, IVec3::ZERO);
        for ((position, face), quad) in whole_faces(&land.mesh(IVec3::ZERO).quads) {
            let (front, [across, along]) = (position + STEPS[face], spans(face));
            for corner in 0..4 {
                let (one, other) = (across * [-1, 1][corner % 2], along * [-1, 1][corner / 2]);
                let light = |step: IVec3| lights.get(&(front + step));
                let beyond = light(one).or(light(other)).and(light(one + other));
                let all = [light(IVec3::ZERO), light(one), light(other), beyond];
                let open: Vec<_> = all.into_iter().flatten().collect();
                assert_eq!(usize::from(quad.openness(corner)), open.len() - 1);
                for (channel, found) in quad.light(corner).into_iter().enumerate() {
                    let sum: f32 = open.iter().map(|light| f32::from(light[channel])).sum();
                    assert!((f32::from(found) - sum / open.len() as f32).abs() <= 0.5);
                }
            }
        }
    }
}

#[test]
fn a_lawn_and_a_lake_are_one_quad_a_chunk() {
    let (mut land, chunk) = (lawn(), IVec3::NEG_Y);
    assert_eq!(land.mesh(chunk).quads.len(), 1);
    let lake = within(IVec3::new(-20, -3, -20), IVec3::new(40, -1, 40));
    lake.for_each(|position| land.set(position, Block::WATER));
    let mut quads = land.mesh(chunk).quads;
    quads.sort_by_key(|quad| quad.cover());
    let told = |quad: &Quad| (quad.cover(), quad.start()[1], quad.light(0)[0]);
    let expected = [(Cover::Opaque, 207, 12), (Cover::Liquid, 253, 14)];
    assert_eq!(quads.iter().map(told).collect::<Vec<_>>(), expected);
}

#[test]
fn digging_where_eight_chunks_meet_gives_the_same_faces_in_any_order() {
    let dug = IVec3::NEG_ONE;
    let mut chunks = touched_by(dug);
    assert_eq!(chunks.len(), 8);
    let solid = || {
        let mut land = lawn();
        let mound = within(IVec3::new(-2, 0, -2), IVec3::new(1, 0, 1));
        mound.for_each(|position| land.set(position, Block::BRICKS));
        land.set(dug - IVec3::X, Block::TORCH);
        land
    };
    let sorted = |land: &mut Land, chunk| {
        let mut quads = land.mesh(chunk).quads;
        quads.sort();
        quads
    };
    let mut fresh = solid();
    fresh.set(dug, Block::AIR);
    for seed in 0..16 {
        fastrand::Rng::with_seed(seed).shuffle(&mut chunks);
        let mut land = solid();
        for chunk in &chunks[..seed as usize % 9] {
            land.mesh(*chunk);
        }
        match seed % 2 {
            0 => land.set(dug, Block::AIR),
            _ => {
                let edits = [(dug, Block::AIR), (dug - IVec3::X, Block::TORCH)];
                land.set_edits(dug, &edits.map(|(at, block)| (index_of(at), block)));
            }
        }
        for chunk in &chunks {
            assert_eq!(sorted(&mut land, *chunk), sorted(&mut fresh, *chunk));
        }
    }
    assert_ne!(
        sorted(&mut solid(), IVec3::NEG_ONE),
        sorted(&mut fresh, IVec3::NEG_ONE)
    );
}

#[test]
fn a_house_a_million_blocks_out_has_the_faces_of_one_at_the_origin() {
    let (mut near, mut far, shift) = (
        jumble(1, &MIXTURE),
        lawn(),
        IVec3::new(1, 0, -1) * 1_000_000,
    );
    for position in within(IVec3::splat(-12), IVec3::splat(32)) {
        far.set(position + shift, near.block(position));
    }
    let sorted = |quads: Vec<Quad>| std::collections::BTreeSet::from_iter(quads);
    let (near, far) = (near.mesh(IVec3::ZERO), far.mesh(chunk_of(shift)));
    assert_eq!(
        (sorted(near.quads), near.passages),
        (sorted(far.quads), far.passages)
    );
}

#[test]
fn every_block_in_every_state_is_drawn_within_its_cell_and_can_be_pointed_at() {
    for block in (1..=u16::MAX).filter_map(Block::from_bits) {
        for place in [0, 15] {
            let (mut land, position) = (lawn(), IVec3::splat(place) + IVec3::Y * 16);
            land.set(position, block);
            let quads = land.mesh(IVec3::Y).quads;
            assert!(!quads.is_empty(), "{block:?}");
            for quad in quads {
                assert_eq!(quad.start().map(|steps| i32::from(steps / 16)), [place; 3]);
                assert!(quad.size().iter().all(|size| *size <= 16));
            }
            let Some(outline) = block.outline() else {
                assert!(block.fluid().is_some());
                continue;
            };
            let [low, high] = [outline.min, outline.max].map(|end| Vec3::from(end.map(f32::from)));
            let above = ((low + high) / 32.0).with_y(3.0);
            let hit = cast(position, above, Vec3::NEG_Y, 4.0, |at| land.block(at)).unwrap();
            assert_eq!(
                (hit.block, hit.position, hit.normal),
                (block, position, IVec3::Y)
            );
        }
    }
}

fn passages(land: &mut Land, chunk: IVec3) -> Passages {
    let all = within(chunk * 16, chunk * 16 + 15);
    let mut open: HashSet<_> = all
        .clone()
        .filter(|at| !land.block(*at).is_opaque())
        .collect();
    let mut passages = Passages::NONE;
    for first in all {
        let (mut front, mut sides) = (Vec::from_iter(open.take(&first)), 0);
        while let Some(position) = front.pop() {
            for (side, step) in STEPS.into_iter().enumerate() {
                sides |= u8::from(chunk_of(position + step) != chunk) << side;
                front.extend(open.take(&(position + step)));
            }
        }
        (0..6).for_each(|side| passages.0[side] |= sides * (sides >> side & 1));
    }
    passages
}

#[test]
fn passages_join_the_sides_that_a_search_joins() {
    let (mut land, mut kinds) = (Land::new(generated(6)), HashSet::new());
    for chunk in within(IVec3::new(0, -4, 0), IVec3::new(6, 1, 6)) {
        let found = land.mesh(chunk).passages;
        assert_eq!(found, passages(&mut land, chunk), "{chunk}");
        kinds.insert(found.0);
    }
    assert!(kinds.len() > 20, "{}", kinds.len());
}
