//! MagicaVoxel models and Sponge schematics, and the worlds that are made of them.

#![no_main]

#[path = "../../../shared/voxels/tests/voxels/files.rs"]
mod files;

use files::{dictionary, group, mover, packed, schematic, shape};
use parlor_fuzz::outside_files;
use parlor_fuzz::sitting::CATALOGUE;
use parlor_voxels::Build;
use parlor_voxels::maquette::{model, numbers, part, vox};
use parlor_worlds::World;

/// A schematic is read unpacked too, so its tags are reached past no checksum.
fn seeds() -> Vec<Vec<u8>> {
    let cube = model([2, 2, 2], &[[0, 0, 0, 1], [1, 1, 1, 250]]);
    let staged = [
        cube.clone(),
        mover(0, 1, 0, &[("_t", "1 2 3"), ("_r", "17")]),
        group(1, &[2, 2]),
        shape(2, 0),
        part("MATL", &[numbers(&[1]), dictionary(&[("_type", "_glass")])]),
        part("LAYR", &[numbers(&[1]), dictionary(&[("_hidden", "1")])]),
    ];
    let painted = [cube, part("RGBA", &[vec![90; 1024]])];
    let blocks = [
        "minecraft:oak_stairs[facing=east,half=top]",
        "minecraft:red_wool",
        "minecraft:water[level=3]",
        "other:thing",
    ];
    let mut seeds = vec![vox(&staged), vox(&painted)];
    for plain in [2, 3].map(|version| schematic(version, [2, 1, 2], &blocks)) {
        seeds.extend([packed(&plain), plain]);
    }
    [seeds, outside_files(&["vox", "schem"])].concat()
}

fn run(input: &[u8]) {
    Build::claims("", input);
    if let Ok(build) = Build::read(input) {
        let world = World::import(&CATALOGUE, "a.vox", input);
        assert!(world.is_ok(), "{build} {world:?}");
        build.to_string();
    }
}

parlor_fuzz::target!();
