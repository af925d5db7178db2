//! The tables in `assets/`, as a whole.

use super::camp::item;
use crate::item::Item;
use crate::tables::{
    RECIPES, Species, Station, TUNING, dig_seconds, finds, fuel_seconds, leavings,
};
use parlor_voxels::{Biome, Block};
use std::collections::BTreeSet;

#[test]
fn every_thing_and_all_of_over_eighty_recipes_can_be_had_from_what_the_world_holds() {
    assert!(RECIPES.len() >= 80 && TUNING.fuse_seconds == 2.5 && TUNING.blast_radius == 4.0);
    let wild = Block::all().filter(|block| {
        !RECIPES
            .iter()
            .any(|recipe| recipe.makes.item == Item::Block(*block))
    });
    let dug = wild
        .chain([Block::STONE])
        .flat_map(|block| leavings(block, None));
    let hunted = Species::all().flat_map(|species| &species.nature().leaves);
    let found = ["catch", "crypt", "keep"]
        .into_iter()
        .flat_map(|name| Some(finds(name)).filter(|it| !it.is_empty()).unwrap());
    let mut had = BTreeSet::from_iter(dug.chain(hunted).chain(found).map(|it| it.item));
    had.extend(["water_bucket", "lava_bucket"].map(item));
    let mut unmade = Vec::from_iter(RECIPES.iter());
    while let Some(next) = unmade.iter().position(|it| {
        it.needs
            .iter()
            .all(|need| had.iter().any(|item| need.takes(*item)))
    }) {
        had.insert(unmade.swap_remove(next).makes.item);
    }
    assert_eq!(
        Vec::from_iter(unmade.iter().map(|recipe| recipe.makes.item.name())),
        [""; 0]
    );
    for thing in Item::all().filter(|item| matches!(item, Item::Thing(_))) {
        assert!(had.contains(&thing), "{}", thing.name());
    }
    assert!(RECIPES.iter().all(|recipe| recipe.makes.is_sound()
        && (recipe.station != Station::Furnace || recipe.needs.len() == 1)));
    assert_eq!(
        [
            fuel_seconds(item("pine_planks")),
            fuel_seconds(item("cobble"))
        ],
        [Some(12), None]
    );
}

#[test]
fn each_tier_digs_faster_and_too_low_a_tier_gets_nothing() {
    let picks = ["wooden", "stone", "iron", "diamond", "emberite"]
        .map(|tier| item(&format!("{tier}_pick")));
    let times = picks.map(|pick| dig_seconds(Block::STONE, pick).unwrap());
    assert!(
        times.is_sorted_by(|slow, fast| slow > fast)
            && dig_seconds(Block::STONE, Item::NOTHING) > Some(times[0] * 5.0)
    );
    let gets = |block| picks.map(|pick| !leavings(block, Some(pick)).is_empty());
    assert_eq!(gets(Block::IRON_ORE), [false, true, true, true, true]);
    assert_eq!(gets(Block::DIAMOND_ORE), [false, false, true, true, true]);
    assert_eq!(dig_seconds(Block::BEDROCK, picks[4]), None);
    for block in Block::all().filter(|block| !block.kind().listed) {
        assert!(
            leavings(block, None)
                .iter()
                .all(|left| left.item != Item::Block(block)),
            "{block:?}"
        );
    }
}

#[test]
fn animals_keep_to_their_biomes_and_the_underworld_has_monsters_of_its_own() {
    let native = |biome| {
        Vec::from_iter(
            Species::all()
                .filter(|it| it.lives_in(biome))
                .map(|it| it.nature().name),
        )
    };
    assert_eq!(
        native(Some(Biome::Snow)),
        ["rabbit", "shambler", "archer", "spider", "fizzer"]
    );
    assert_eq!(native(None), ["archer", "cinderling", "wisp"]);
}

#[test]
fn a_table_as_windows_saves_it_reads_like_a_clean_one() {
    let words = |text| Vec::from_iter(crate::tables::rows(text).map(Vec::from_iter));
    assert_eq!(
        words("\u{feff}# Fuels\r\n\r\ncoal\t64 \r\n"),
        words("coal 64")
    );
}
