//! Light, beside a flood that goes one block at a time.

use crate::{STEPS, any_within, generated, jumble, lawn, within};
use glam::{IVec3, Vec3Swizzles};
use parlor_voxels::{Block, Land, Light, chunk_of};
use std::collections::{HashMap, VecDeque};

pub(crate) const MIXTURE: [Block; 10] = [
    Block::STONE,
    Block::BRICKS,
    Block::AIR,
    Block::AIR,
    Block::GLASS,
    Block::WATER,
    Block::OAK_LEAVES,
    Block::RED_LAMP,
    Block::BLUE_LAMP,
    Block::LAVA,
];

/// The sky's light and the three colours, in and around a chunk.
pub(crate) fn flood(land: &mut Land, chunk: IVec3) -> HashMap<IVec3, [u8; 4]> {
    let (mut lights, mut front) = (HashMap::new(), VecDeque::new());
    for position in within(chunk * 16 - 16, chunk * 16 + 31) {
        let block = land.block(position);
        let [red, green, blue] = block.kind().glow;
        let sky = 15 * u8::from(position.y >= land.height(position.xz()));
        front.push_back((position, [sky, red, green, blue]));
        if !block.is_opaque() {
            lights.insert(position, [sky, red, green, blue]);
        }
    }
    while let Some((position, light)) = front.pop_front() {
        for next in STEPS
            .map(|step| position + step)
            .into_iter()
            .filter(|_| light != [0; 4])
        {
            if let Some(known) = lights.get_mut(&next) {
                let brighter = [0, 1, 2, 3].map(|at| known[at].max(light[at].saturating_sub(1)));
                if std::mem::replace(known, brighter) != brighter {
                    front.push_back((next, brighter));
                }
            }
        }
    }
    lights
}

#[test]
fn light_is_that_of_a_plain_flood_among_jumbled_blocks_and_in_a_village() {
    let mut cases: Vec<_> = (0..5)
        .map(|seed| (jumble(seed, &MIXTURE), IVec3::ZERO))
        .collect();
    let (terrain, lane) = (
        generated(1),
        chunk_of(crate::buildings::wells(generated(1))[0]),
    );
    cases.extend([lane, lane.with_y(-4)].map(|chunk| (Land::new(terrain), chunk)));
    for (mut land, chunk) in cases {
        let (expected, lighting) = (flood(&mut land, chunk), land.lighting(chunk));
        for position in within(chunk * 16, chunk * 16 + 15) {
            let [sky, colour @ ..] = expected.get(&position).copied().unwrap_or_default();
            assert_eq!(lighting.at(position), Light { sky, colour }, "{position}");
        }
    }
}

#[test]
fn a_roof_far_above_casts_shade_and_glass_does_not() {
    for (roof, sky) in [
        (Block::STONE, 12),
        (Block::OAK_SLAB, 12),
        (Block::GLASS, 15),
    ] {
        let mut land = lawn();
        within(IVec3::new(-2, 250, -2), IVec3::new(2, 250, 2)).for_each(|at| land.set(at, roof));
        assert_eq!(land.light(IVec3::ZERO).sky, sky, "{roof:?}");
    }
}

#[test]
fn colours_mix_and_a_sealed_room_is_dark() {
    let mut land = lawn();
    let (west, east) = (IVec3::new(-3, -20, 0), IVec3::new(3, -20, 0));
    within(west, east).for_each(|position| land.set(position, Block::AIR));
    assert_eq!(land.light(west), Light::default());
    land.set(west, Block::RED_LAMP);
    land.set(east, Block::BLUE_LAMP);
    assert_eq!(land.light(IVec3::new(0, -20, 0)).colour, [12, 2, 12]);
}

#[test]
fn every_chunk_whose_mesh_an_edit_changes_is_among_those_it_relights() {
    let (mut land, mut chance) = (jumble(9, &MIXTURE), fastrand::Rng::with_seed(9));
    // A shaft, down which a lid's shadow falls a long way.
    let lid = IVec3::new(15, 60, 15);
    within(lid.with_y(-30), lid).for_each(|position| land.set(position, Block::AIR));
    let chunks = within(IVec3::new(-2, -3, -2), IVec3::new(2, 3, 2));
    let meshes = |land: &mut Land| -> Vec<_> { chunks.clone().map(|at| land.mesh(at)).collect() };
    let random = (0..30).map(|_| {
        let position = any_within(&mut chance, IVec3::splat(-8), IVec3::splat(24));
        (position, MIXTURE[chance.usize(..MIXTURE.len())])
    });
    let (mut before, mut changes) = (meshes(&mut land), 0);
    for (position, block) in [(lid, Block::STONE), (lid, Block::AIR)]
        .into_iter()
        .chain(random)
    {
        land.set(position, block);
        let (after, relit) = (meshes(&mut land), land.relit_by(position));
        for (chunk, (old, new)) in chunks.clone().zip(before.iter().zip(&after)) {
            let sorted = |quads: &[_]| std::collections::BTreeSet::from_iter(quads.to_vec());
            let is_same = sorted(&old.quads) == sorted(&new.quads);
            assert!(is_same || relit.contains(&chunk), "{chunk} by {position}");
            changes += usize::from(!is_same);
        }
        before = after;
    }
    assert!(changes > 40, "{changes}");
}
