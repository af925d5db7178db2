//! The table of blocks, their tiles, and the chunks that hold them.

use parlor_scene::{Facing, TileTexel};
use parlor_voxels::{Block, Chunk, Look, Shape, VOLUME, tiles};
use std::collections::BTreeSet;

#[test]
fn there_are_over_two_hundred_kinds_and_no_two_look_alike() {
    let tiles = tiles();
    // WebGL2 promises no more layers in one texture.
    assert!(Block::all().len() > 200 && tiles.len() <= 256);
    let mut looks = BTreeSet::new();
    for block in Block::all() {
        assert_eq!(Block::named(block.kind().name), Some(block));
        let colours = [Facing::Up, Facing::West]
            .map(|facing| tiles[usize::from(block.tile(facing))].map(|texel| texel.colour));
        assert!(
            looks.insert((block.kind().shape as u8, colours)),
            "{block:?}"
        );
    }
}

#[test]
fn a_tile_is_as_sheer_as_bright_and_as_metallic_as_its_line_says() {
    let tiles = tiles();
    for block in Block::all().skip(1) {
        let (kind, tile) = (block.kind(), &tiles[usize::from(block.tile(Facing::West))]);
        let any = |test: fn(&TileTexel) -> bool| tile.iter().any(test);
        let is_as_told = match kind.look {
            Look::Opaque => !any(|texel| texel.colour[3] < 255),
            Look::CutOut => {
                any(|texel| texel.colour[3] < 128) && any(|texel| texel.colour[3] > 127)
            }
            Look::Translucent => any(|texel| (1..255).contains(&texel.colour[3])),
        };
        assert!(is_as_told, "{block:?}");
        assert!(
            kind.glow == [0; 3] || any(|texel| texel.emission > 0),
            "{block:?}"
        );
        assert!(kind.shape != Shape::Plant || kind.look == Look::CutOut);
    }
    let side = |block: Block| tiles[usize::from(block.tile(Facing::North))];
    assert!(
        side(Block::GOLD_BLOCK)
            .iter()
            .all(|texel| texel.metal >= 128)
    );
    assert!(
        side(Block::BRICKS)
            .iter()
            .any(|texel| texel.normal != [0; 2])
    );
    assert!(side(Block::GLASS)[120].roughness < side(Block::DIRT)[120].roughness / 2);
}

#[test]
fn numbers_that_are_no_block_are_refused() {
    let beyond = Block::all().len() as u16 * 16;
    for bits in [
        beyond,
        u16::MAX,
        Block::STONE.bits() + 1,
        Block::WATER.bits() + 9,
    ] {
        assert_eq!(Block::from_bits(bits), None);
    }
}

#[test]
fn a_chunk_holds_what_was_put_in_it_however_many_kinds() {
    let all: Vec<_> = (0..=u16::MAX).filter_map(Block::from_bits).collect();
    for kinds in [2, 3, 17, all.len()] {
        let mut chance = fastrand::Rng::with_seed(kinds as u64);
        let (mut chunk, mut plain) = (Chunk::filled(Block::STONE), [Block::STONE; VOLUME]);
        for _ in 0..3 * VOLUME {
            let (index, block) = (chance.usize(..VOLUME), all[chance.usize(..kinds)]);
            chunk.set(index as u16, block);
            plain[index] = block;
        }
        assert!(chunk.blocks().eq(plain));
    }
}

#[test]
fn a_block_that_is_changed_again_and_again_does_not_swell_its_chunk() {
    let mut chunk = Chunk::filled(Block::STONE);
    Block::all().for_each(|block| chunk.set(77, block));
    assert!(chunk.bytes() < 1200, "{}", chunk.bytes());
}
