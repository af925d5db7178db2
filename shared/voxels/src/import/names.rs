//! Which of our blocks stands for a block that a schematic names.

use crate::{Block, Shape};

pub(super) enum Counterpart {
    Block(Block),
    /// Something small or thin, in whose place a whole block would be in the way.
    Fitting,
    Unknown,
}

/// Their words and ours, replaced in this order wherever they stand whole. Ours may be none.
const WORDS: &str = "stripped: waxed: infested: cracked: potted: wall_torch:torch \
    dark_oak:pine pale_oak:birch spruce:pine jungle:palm bamboo:palm acacia:maple mangrove:maple \
    crimson:cherry warped:pine wood:log hyphae:log light_gray:silver gray:grey light_blue:sky \
    cyan:teal stained: pane: glazed: powder: concrete:plaster terracotta:plaster bed:wool \
    cobblestone:cobble fence_gate:fence trapdoor:slab wall:railing quartz:marble diorite:marble \
    deepslate:slate blackstone:basalt cave_air:air void_air:air structure_void:air barrier:air";

const FITTINGS: &str = "door button sign banner lever rail plate ladder vine vines tripwire wire \
    repeater comparator candle pot head skull cobweb fire portal light lichen chain rod stand \
    stem petals";

/// Words that say enough about a name with no exact counterpart. The first that it has decides.
const HINTS: &str = "kelp:water seagrass:water bubble:water grass_block:grass path:path \
    podzol:pine_floor mycelium:mud dirt:dirt soil:mud sapling:sapling leaves:oak_leaves \
    grass:tall_grass fern:fern tulip:poppy rose:poppy dandelion:buttercup sunflower:buttercup \
    daisy:daisy bluet:daisy lily:daisy orchid:cornflower allium:lavender lilac:lavender \
    peony:foxglove cane:reeds carrots:sapling potatoes:sapling beetroots:sapling berry:berry_bush \
    azalea:berry_bush glowstone:sunstone shroomlight:sunstone froglight:sunstone \
    sea_lantern:white_lamp beacon:white_lamp lamp:orange_lamp soul_lantern:frost_lantern \
    o_lantern:pumpkin torch:torch campfire:magma bars:lattice glass:glass mushroom:red_cap \
    coral:pink_coral ore:iron_ore lapis:sapphire_block redstone:ruby_block copper:copper_block \
    prismarine:teal_plaster purpur:purple_plaster nether:basalt_bricks netherrack:granite \
    red_sandstone:red_sandstone sandstone:sandstone sand:sand marble:polished_marble \
    slate:slate_bricks basalt:basalt_bricks granite:granite calcite:marble bone:marble \
    tuff:limestone dripstone:limestone end_stone:limestone polished_andesite:polished_stone \
    andesite:stone smooth_stone:polished_stone chiseled:carved_stone stone_brick:stone_bricks \
    stone_bricks:stone_bricks cobble:cobble mud:mud_bricks brick:bricks bricks:bricks \
    plaster:ochre_rock ice:packed_ice snow:snow moss:moss hay:hay magma:magma amethyst:amethyst \
    pumpkin:pumpkin obsidian:obsidian bookshelf:bookshelf lectern:bookshelf chest:crate \
    table:crate box:crate loom:crate note:crate jukebox:crate composter:barrel beehive:barrel \
    furnace:carved_stone smoker:carved_stone dispenser:carved_stone dropper:carved_stone \
    observer:carved_stone piston:carved_stone anvil:polished_basalt hopper:polished_basalt \
    cauldron:polished_basalt grindstone:polished_stone stonecutter:polished_stone bell:lantern \
    iron:iron_block oak:oak_planks birch:birch_planks pine:pine_planks cherry:cherry_planks \
    maple:maple_planks palm:palm_planks stone:stone";

/// For a slab, stairs or a railing of a material that has none: the one that looks most like it.
const CUTS: &str = "sandstone:sandstone marble:marble slate:slate basalt:slate nether:slate \
    iron:stone stone_brick:stone_brick cobble:cobble brick:brick granite:brick \
    copper:red_shingle prismarine:blue_shingle purpur:blue_shingle palm:palm";

fn pairs(table: &str) -> impl Iterator<Item = (&str, &str)> {
    let entries = table.split_whitespace();
    entries.filter_map(|entry| entry.split_once(':'))
}

/// `name` has no namespace, and `properties` are as they follow it: `facing=east,half=top]`.
pub(super) fn counterpart(name: &str, properties: &str) -> Counterpart {
    let property = |wanted: &str| {
        let all = properties.trim_end_matches(']').split(',');
        let mut all = all.filter_map(|property| property.split_once('='));
        let found = all.find(|(key, _)| key.trim() == wanted);
        found.map_or("", |(_, value)| value.trim())
    };
    let name = match name {
        "snow" => "white_carpet",
        // Up to 2023 this was the tuft, and never the ground.
        "grass" => "tall_grass",
        "mushroom_stem" => "mushroom_stalk",
        "crimson_stem" | "stripped_crimson_stem" => "cherry_log",
        "warped_stem" | "stripped_warped_stem" => "pine_log",
        _ => name,
    };
    let mut words = format!("_{name}_");
    for (theirs, ours) in pairs(WORDS) {
        let ours = format!("_{ours}_").replace("__", "_");
        words = words.replace(&format!("_{theirs}_"), &ours);
    }
    let has = |word: &str| words.contains(&format!("_{word}_"));
    let is_open_hatch = name.ends_with("trapdoor") && property("open") == "true";
    if is_open_hatch || FITTINGS.split_whitespace().any(has) {
        return Counterpart::Fitting;
    }
    let first = |table| pairs(table).find(|(word, _)| has(word)).map(|pair| pair.1);
    let whole = || first(HINTS).and_then(Block::named);
    let cut = || {
        let forms = ["slab", "stairs", "railing", "fence"];
        let form = forms.into_iter().find(|form| has(form))?;
        let like = Block::named(&format!("{}_{form}", first(CUTS).unwrap_or("stone")));
        like.or(Some(Block::STONE_BRICK_RAILING))
    };
    let exact = Block::named(words.trim_matches('_')).filter(|block| block.is_plain());
    match exact.or_else(cut).or_else(whole) {
        Some(_) if property("type") == "double" => {
            Counterpart::Block(whole().unwrap_or(Block::STONE))
        }
        Some(block) => Counterpart::Block(block.with_state(state(block, property))),
        None => Counterpart::Unknown,
    }
}

fn state<'a>(block: Block, property: impl Fn(&str) -> &'a str) -> u8 {
    let among = |name: &str, values: &[&str]| {
        let place = values.iter().position(|value| *value == property(name));
        place.map(|place| place as u8)
    };
    let facing = among("facing", &["west", "east", "north", "south"]);
    let is_high = property("half") == "top" || property("type") == "top";
    match block.kind().shape {
        Shape::Pillar => among("axis", &["y", "x", "z"])
            .or(facing.map(|facing| 1 + facing / 2))
            .unwrap_or(0),
        Shape::Slab => is_high.into(),
        Shape::Stairs => facing.unwrap_or(0) + 4 * u8::from(is_high),
        // Theirs faces away from its wall.
        Shape::Torch => facing.map_or(0, |facing| 1 + (facing ^ 1)),
        Shape::Lantern => (property("hanging") == "true").into(),
        Shape::Fluid => property("level").parse().unwrap_or(0).min(Block::FALLING),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_that_the_tables_name_exists() {
        for (_, ours) in pairs(HINTS) {
            assert!(Block::named(ours).is_some(), "{ours}");
        }
        for (_, ours) in pairs(CUTS) {
            for form in ["slab", "stairs"] {
                assert!(Block::named(&format!("{ours}_{form}")).is_some(), "{ours}");
            }
        }
    }
}
