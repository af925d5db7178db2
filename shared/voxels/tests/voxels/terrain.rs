//! What any seed's land is like.

use crate::{STEPS, any_within, generated, lawn, within};
use glam::{IVec2, IVec3, Vec3Swizzles};
use parlor_voxels::{BOTTOM, Biome, Block, Land, SEA, Shape, TOP, Terrain, WorldType, chunk_of};
use std::collections::BTreeMap;

/// Places 40 blocks apart, in a square of 8 km.
fn around(middle: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = within(IVec3::new(-100, 0, -100), IVec3::new(99, 0, 99));
    steps.map(move |step| middle + step.xz() * 40)
}

/// The lowest corners of columns of chunks, scattered over every kind of country.
fn scattered(count: usize) -> impl Iterator<Item = (Terrain, IVec3)> {
    let mut chance = fastrand::Rng::with_seed(8);
    (0..count).map(move |_| {
        let corner = any_within(&mut chance, IVec3::splat(-70_000), IVec3::splat(70_000)) * 16;
        (generated(chance.u64(..)), corner.with_y(BOTTOM))
    })
}

#[test]
fn every_biome_has_its_share_near_the_origin_and_a_million_blocks_out() {
    for (seed, middle) in [
        (0, 0),
        (7, 0),
        (u64::MAX, 0),
        (7, 1_000_000),
        (7, -1_000_000),
    ] {
        let mut counts = BTreeMap::<Biome, usize>::new();
        for at in around(IVec2::splat(middle)) {
            *counts.entry(generated(seed).survey(at).biome).or_default() += 1;
        }
        assert_eq!(counts.len(), 8, "{counts:?}");
        let is_fair = |count: &usize| (800..16_000).contains(count);
        assert!(counts.values().all(is_fair), "{seed}: {counts:?}");
    }
}

#[test]
fn biomes_meet_without_a_step_and_snow_never_touches_desert() {
    let (terrain, mut borders, mut steps) = (generated(3), 0, 0);
    for z in (0..6000).step_by(150) {
        let spots: Vec<_> = (0..4000)
            .map(|x| terrain.survey(IVec2::new(x, z)))
            .collect();
        for pair in spots
            .windows(2)
            .filter(|pair| pair[0].biome != pair[1].biome)
        {
            let biomes = [pair[0].biome, pair[1].biome];
            assert!(!(biomes.contains(&Biome::Snow) && biomes.contains(&Biome::Desert)));
            if !biomes.contains(&Biome::Mountains) {
                borders += 1;
                steps += usize::from((pair[0].height - pair[1].height).abs() > 1);
            }
        }
    }
    assert!(
        borders > 1000 && steps * 25 < borders,
        "{steps} of {borders}"
    );
}

#[test]
fn seeds_that_differ_in_any_one_bit_give_different_land() {
    let shape = |seed| [0, 1, 2, 3, 4, 5].map(|x| generated(seed).survey(IVec2::X * x * 500));
    for bit in 0..64 {
        assert_ne!(shape(0), shape(1 << bit), "{bit}");
    }
}

#[test]
fn a_newcomer_stands_in_the_open_on_dry_ground() {
    let others = [WorldType::Flat, WorldType::Castle, WorldType::Imported];
    let others = others.map(|kind| Terrain::new(5, kind));
    for terrain in (0..300).map(generated).chain(others) {
        let (mut land, feet) = (Land::new(terrain), terrain.spawn());
        assert!(feet.y >= SEA && feet.abs().max_element() < 12_000, "{feet}");
        for place in within(feet - IVec3::new(1, 0, 1), feet + IVec3::new(1, 0, 1)) {
            assert!(land.block(place - IVec3::Y).is_opaque(), "{terrain:?}");
            for height in [0, 1] {
                assert!(
                    !land.block(place + IVec3::Y * height).is_solid(),
                    "{terrain:?}"
                );
            }
        }
        assert_eq!(land.block(feet), Block::AIR);
    }
}

#[test]
fn a_chunk_is_the_same_alone_and_after_its_edits_are_taken_back() {
    for (terrain, corner) in scattered(24) {
        let mut land = Land::new(terrain);
        for storey in (BOTTOM / 16 - 2..TOP / 16 + 2).rev() {
            let chunk = chunk_of(corner).with_y(storey);
            assert!(*land.chunk(chunk) == terrain.chunk(chunk));
            land.set(chunk * 16, Block::GOLD_BLOCK);
            land.set_edits(chunk, &[]);
            assert!(*land.chunk(chunk) == terrain.chunk(chunk));
        }
    }
}

#[test]
fn a_survey_tells_what_the_chunks_hold() {
    let (mut same, mut all, mut mouths) = (0, 0, 0);
    for (terrain, corner) in scattered(400) {
        let mut land = Land::new(terrain);
        for place in within(corner, corner + IVec3::new(15, 0, 15)) {
            let spot = terrain.survey(place.xz());
            let block = land.block(place.with_y(spot.height.max(SEA) - 1));
            all += 1;
            same += usize::from(block == spot.block);
            mouths += usize::from(block == Block::AIR);
            assert_eq!(land.block(place), Block::BEDROCK);
        }
    }
    // The rest is where caves come to light, and what villages have laid.
    assert!(
        same * 100 > all * 98 && mouths > 50,
        "{same} and {mouths} of {all}"
    );
}

/// The rules move a fluid only when something near it changes, so it must start at rest.
fn assert_settled(land: &mut Land, low: IVec3, high: IVec3) {
    for position in within(low, high) {
        let block = land.block(position);
        if block.fluid().is_some() {
            for step in STEPS.into_iter().filter(|step| *step != IVec3::Y) {
                let next = land.block(position + step);
                assert!(
                    next == block || next.is_solid(),
                    "{block:?} meets {next:?} at {position}"
                );
            }
        }
        let is_trunk = matches!(block, Block::PINE_LOG | Block::BIRCH_LOG | Block::CACTUS);
        if block.kind().shape == Shape::Plant || is_trunk {
            let below = land.block(position - IVec3::Y);
            assert!(
                below.is_opaque(),
                "{block:?} stands on {below:?} at {position}"
            );
        }
    }
}

#[test]
fn no_fluid_is_about_to_spill_and_nothing_grows_on_air() {
    for (terrain, corner) in scattered(1500) {
        let mut land = Land::new(terrain);
        let top = land.span(corner.xz() >> 4).end * 16;
        assert_settled(&mut land, corner, (corner + 15).with_y(top));
    }
    let reach = IVec3::new(48, 8, 48);
    for terrain in (0..8).map(generated) {
        for well in crate::buildings::wells(terrain) {
            assert_settled(&mut Land::new(terrain), well - reach, well + reach);
        }
    }
    let (mut castle, middle) = (
        Land::new(Terrain::new(0, WorldType::Castle)),
        IVec3::Z * -62,
    );
    assert_settled(&mut castle, middle - reach, middle + reach);
}

#[test]
fn chunks_of_air_and_of_stone_cost_next_to_nothing() {
    let mut land = lawn();
    land.span(IVec2::ZERO);
    for (storey, block) in [(-2, Block::STONE), (3, Block::AIR)] {
        let before = land.bytes();
        assert_eq!(land.chunk(IVec3::Y * storey).uniform(), Some(block));
        assert!(land.bytes() - before < 160, "{}", land.bytes() - before);
    }
    for storey in [-2, 3] {
        assert!(land.mesh(IVec3::Y * storey).quads.is_empty());
    }
}

#[test]
fn a_chunk_with_a_surface_takes_under_ten_kilobytes_on_average() {
    let (mut chunks, mut bytes) = (0, 0);
    for (terrain, corner) in scattered(200) {
        let mut land = Land::new(terrain);
        let ground = chunk_of(corner.with_y(terrain.survey(corner.xz()).height - 1));
        let top = land.span(ground.xz()).end;
        bytes += land.bytes();
        for storey in ground.y..top {
            chunks += 1;
            bytes += size_of_val(&land.mesh(ground.with_y(storey)).quads[..]);
        }
    }
    assert!(bytes / chunks < 10_000, "{}", bytes / chunks);
}

#[test]
fn what_is_forgotten_behind_a_long_flight_frees_its_memory_and_keeps_its_edits() {
    let mut land = Land::new(generated(4));
    land.set(IVec3::new(3, 200, 3), Block::RED_LAMP);
    for x in 0..625 {
        land.mesh(IVec3::new(x, 0, 0));
        land.retain(|column| column.x >= x - 1);
        assert!(land.bytes() < 9 * 40_000, "{} at {x}", land.bytes());
    }
    assert_eq!(land.block(IVec3::new(3, 200, 3)), Block::RED_LAMP);
}
