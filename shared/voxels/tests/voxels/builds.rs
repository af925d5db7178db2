//! Reading models and schematics. `PARLOR_SAMPLES` names a folder with files from other programs.

use crate::files::*;
use glam::IVec3;
use parlor_voxels::maquette::{model, numbers, part, vox};
use parlor_voxels::{Block, Build, BuildError, position_of};
use std::collections::BTreeMap;
use std::io::Write;

/// A file's blocks by their names, from the lowest corner of their box.
fn blocks(file: &[u8]) -> BTreeMap<[i32; 3], String> {
    let build = Build::read(file).unwrap();
    let corner = IVec3::new(-build.size().x / 2, 0, -build.size().z - 8);
    let mut blocks = BTreeMap::new();
    for (chunk, edits) in build.edits() {
        for (index, block) in edits {
            let position = position_of(chunk, index) - corner;
            assert!(position.cmpge(IVec3::ZERO).all() && position.cmplt(build.size()).all());
            blocks.insert(position.into(), format!("{block:?}"));
        }
    }
    assert_eq!(blocks.len(), build.count());
    blocks
}

fn assert_holds(file: &[u8], expected: &[([i32; 3], &str)]) {
    let expected = expected.iter().map(|(at, name)| (*at, (*name).to_owned()));
    assert_eq!(blocks(file), expected.collect());
}

fn refusal(file: &[u8]) -> String {
    Build::read(file).unwrap_err().to_string()
}

/// White at its corner, red along X, green along Y and blue upwards, in the standard palette.
fn axes() -> Vec<u8> {
    model(
        [2, 2, 2],
        &[[0, 0, 0, 1], [1, 0, 0, 217], [0, 1, 0, 229], [0, 0, 1, 237]],
    )
}

fn staged() -> Vec<u8> {
    vox(&[
        axes(),
        model([1, 1, 1], &[[0, 0, 0, 1]]),
        mover(0, 1, -1, &[]),
        group(1, &[2, 4, 6]),
        // A quarter turn, from X to Y.
        mover(2, 3, 0, &[("_r", "17")]),
        shape(3, 0),
        mover(4, 5, 0, &[("_t", "0 0 5")]),
        shape(5, 1),
        mover(6, 5, 3, &[("_t", "90 0 0")]),
        part("LAYR", &[numbers(&[3]), dictionary(&[("_hidden", "1")])]),
    ])
}

#[test]
fn a_model_stands_upright_unmirrored_and_in_its_colours() {
    let expected = [
        ([0, 0, 1], "snow"),
        ([1, 0, 1], "red_plaster"),
        ([0, 0, 0], "green_plaster"),
        ([0, 1, 1], "blue_plaster"),
    ];
    assert_holds(&vox(&[axes()]), &expected);
    // Further models without nodes are the frames of an animation.
    assert_holds(&vox(&[axes(), model([9; 3], &[[8, 8, 8, 1]])]), &expected);
}

#[test]
fn nodes_turn_move_and_hide_their_models() {
    let expected = [
        ([1, 0, 1], "snow"),
        ([1, 0, 0], "red_plaster"),
        ([0, 0, 1], "green_plaster"),
        ([1, 1, 1], "blue_plaster"),
        ([1, 6, 0], "snow"),
    ];
    assert_holds(&staged(), &expected);
}

#[test]
fn a_models_own_palette_and_materials_choose_its_blocks() {
    let finish = |colour, kind| {
        part(
            "MATL",
            &[numbers(&[colour]), dictionary(&[("_type", kind)])],
        )
    };
    let file = vox(&[
        model([3, 1, 1], &[[0, 0, 0, 1], [1, 0, 0, 2], [2, 0, 0, 255]]),
        part("RGBA", &[[240, 130, 40, 255].repeat(256)]),
        finish(2, "_glass"),
        finish(255, "_emit"),
    ]);
    let expected = ["orange_plaster", "orange_glass", "orange_lamp"];
    assert!(blocks(&file).values().eq(expected));
}

#[test]
fn every_version_of_schematic_reads_alike_packed_or_not() {
    let names = [
        "stone",
        "minecraft:air",
        "air",
        "Minecraft:Sand",
        "air",
        "dirt",
        "air",
        "air",
    ];
    let expected = [
        ([0, 0, 0], "stone"),
        ([1, 0, 1], "sand"),
        ([1, 1, 0], "dirt"),
    ];
    for version in 1..=3 {
        let file = schematic(version, [2, 2, 2], &names);
        for file in [packed(&file), file] {
            assert_holds(&file, &expected);
            assert!(Build::claims("download", &file));
        }
    }
    assert!(Build::claims("HOUSE.Schem", b"") && Build::claims("house", &staged()));
    assert!(!Build::claims("vox", b"") && !Build::claims("notes.gz", &packed(&[7; 99])));
}

#[test]
fn a_schematics_blocks_keep_their_material_and_the_way_that_they_lie() {
    let cases = [
        (
            "spruce_stairs[facing=east,half=top,shape=straight]",
            "pine_stairs/5",
        ),
        (
            "polished_andesite_stairs[facing=north,half=bottom]",
            "stone_stairs/2",
        ),
        ("red_nether_brick_slab[type=top]", "slate_slab/1"),
        ("oak_slab[type=double]", "oak_planks"),
        ("stone_brick_slab[type=double]", "stone_bricks"),
        ("stripped_dark_oak_wood[axis=z]", "pine_log/2"),
        ("light_blue_stained_glass_pane[east=true]", "sky_glass"),
        ("light_gray_concrete_powder", "silver_plaster"),
        ("wall_torch[facing=east]", "torch/1"),
        ("lantern[hanging=true]", "lantern/1"),
        ("cobblestone_wall[up=true]", "cobble_railing"),
        ("oak_fence_gate", "oak_fence"),
        ("water[level=12]", "water/8"),
        ("grass_block[snowy=false]", "grass"),
        ("short_grass", "tall_grass"),
        ("glowstone", "sunstone"),
        ("deepslate_tiles", "slate_bricks"),
    ];
    for (theirs, ours) in cases {
        assert_holds(&schematic(2, [1; 3], &[theirs]), &[([0; 3], ours)]);
    }
}

#[test]
fn the_description_names_what_was_not_carried_over() {
    let names = [
        "stone",
        "minecraft:oak_door[half=upper]",
        "some_mod:wi\u{1b}dget",
        "cave_air",
    ];
    assert_eq!(
        Build::read(&schematic(3, [4, 1, 1], &names))
            .unwrap()
            .to_string(),
        "It is a Sponge schematic of 2 blocks, 3 wide, 1 high and 1 deep. These are left out: \
         oak_door. These become stone: wi\\u{1b}dget."
    );
}

#[test]
fn a_file_that_is_cut_short_anywhere_says_so() {
    let schematic = schematic(2, [2, 1, 1], &["stone", "sand"]);
    for file in [staged(), packed(&schematic), schematic] {
        for length in (2..file.len()).chain([0]) {
            let error = Build::read(&file[..length]).unwrap_err();
            assert_eq!(error, BuildError::Truncated, "{length} of {}", file.len());
        }
    }
}

#[test]
fn what_cannot_be_used_is_refused_with_its_cause() {
    let dot = || model([1; 3], &[[0, 0, 0, 1]]);
    let apart = |shift| {
        let second = mover(2, 1, 0, &[("_t", shift)]);
        vox(&[dot(), group(0, &[1, 2]), shape(1, 0), second])
    };
    // Each level uses the next twice, so that a small file stands for a billion nodes.
    let doubling: Vec<_> = (0..30).map(|id| group(id, &[id + 1, id + 1])).collect();
    let nested = (0..600).fold(Vec::new(), |inner, _| compound("", &[inner]));
    let cases = [
        (b"name = \"Parlor\"".to_vec(), "neither a MagicaVoxel"),
        (packed(b"some other archive"), "neither a MagicaVoxel"),
        (compound("Schematic", &[array("Blocks", &[1])]), "MCEdit"),
        (vox(&[]), "no blocks"),
        (schematic(2, [1; 3], &["air"]), "no blocks"),
        (schematic(2, [u16::MAX; 3], &["stone"]), "fewer blocks"),
        (apart("0 0 256"), "more than 256 blocks of height"),
        (apart("4096 0 0"), "more than 4096 blocks along a side"),
        (apart("2147483647 0 0"), "makes no sense"),
        (vox(&[dot(), shape(0, 4)]), "model 4 is missing"),
        (vox(&[dot(), group(0, &[0])]), "levels of nesting"),
        (vox(&[doubling.concat(), group(30, &[])]), "1048576 nodes"),
        (nested, "levels of nesting"),
        (vec![b'V'; Build::MAX_BYTES + 1], "more than 128 MiB"),
    ];
    for (file, cause) in cases {
        assert!(
            refusal(&file).contains(cause),
            "{cause}: {}",
            refusal(&file)
        );
    }
    assert_eq!(
        Build::read(&apart("4095 0 255")).unwrap().size(),
        IVec3::new(4096, 256, 1)
    );
}

#[test]
fn damage_to_any_byte_never_panics() {
    let (mut chance, mut refused) = (fastrand::Rng::with_seed(3), 0);
    let names = ["stone", "water[level=3]", "oak_stairs[facing=west]", "air"];
    for file in [staged(), schematic(3, [2, 2, 1], &names)] {
        for index in 0..file.len() {
            for byte in [0, 0x7f, 0xff, chance.u8(..)] {
                let mut file = file.clone();
                file[index] = byte;
                refused += usize::from(Build::read(&file).is_err());
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn files_from_other_programs_are_read_whole() {
    let Some(folder) = std::env::var_os("PARLOR_SAMPLES") else {
        let notice = "skipped without PARLOR_SAMPLES: files_from_other_programs_are_read_whole";
        return writeln!(std::io::stderr(), "{notice}").unwrap();
    };
    let read = |name| std::fs::read(std::path::Path::new(&folder).join("builds").join(name));
    // A model's count is the one that its file gives.
    for (name, count) in [("mmmm/obj_house1.vox", 69_542), ("mmmm/obj_tree1.vox", 568)] {
        assert_eq!(blocks(&read(name).unwrap()).len(), count);
    }
    let axes = Build::read(&read("dot_vox/axes.vox").unwrap()).unwrap();
    assert_eq!(axes.count(), 3 * (920 + 1640 + 1480) + 332);
    let house = read("schem/smallhouse1.schem").unwrap();
    assert!(
        !Build::read(&house)
            .unwrap()
            .to_string()
            .contains("become stone")
    );
    let stairs = format!("{:?}", Block::PINE_STAIRS.with_state(1));
    assert!(blocks(&house).values().any(|name| *name == stairs));
}
