//! A survivor's pack, recipe book and meters as the kit's data, and the commands that wishes come to.

use super::Seen;
use super::hands::Aim;
use super::icons::{Icons, Subject};
use crate::builder::Builder;
use crate::command::Command;
use crate::grid::block_at;
use crate::item::{Item, Slot};
use crate::pack::{self, BAG, FURNACE_SLOTS, HOTBAR, OWN, Pack, WORN};
use crate::tables::{RECIPES, Station};
use glam::IVec3;
use parlor_scene::{Meter, Recipe, Share, Store, Ware, Wish};
use std::sync::Arc;

/// Each meter's name, drawing and colour.
const METERS: [(&str, &str, [u8; 3]); 4] = [
    ("health", "heart", [240, 58, 78]),
    ("food", "meal", [214, 136, 62]),
    ("armour", "shield", [200, 206, 218]),
    ("air", "bubble", [130, 200, 255]),
];
const SPENT: [u8; 3] = [74, 66, 96];

pub(super) fn glyphs() -> impl Iterator<Item = Subject> {
    METERS
        .into_iter()
        .flat_map(|(_, name, colour)| [colour, SPENT].map(|colour| Subject::Glyph(name, colour)))
}

pub(super) fn meters(own: &Builder, icons: &Icons) -> Vec<Meter> {
    let levels = [
        Some(own.health),
        Some(own.food),
        Some(own.armour).filter(|it| *it > 0),
        Some(own.air).filter(|it| *it < 20),
    ];
    let meter = |((name, sketch, colour), left): ((&'static str, _, _), Option<u8>)| Meter {
        name: if left.is_some() { name } else { "" },
        left: left.unwrap_or(0),
        pictures: [colour, SPENT].map(|colour| icons.picture(Subject::Glyph(sketch, colour))),
    };
    METERS.into_iter().zip(levels).map(meter).collect()
}

fn ware(slot: &Slot, icons: &Icons) -> Ware {
    let mut ware = icons.ware(slot.map_or(Item::NOTHING, |stack| stack.item));
    if let Some(stack) = slot {
        ware.count = stack.count.into();
        ware.left = (stack.wear > 0)
            .then(|| 1.0 - f32::from(stack.wear) / f32::from(stack.item.uses().max(1)));
    }
    ware
}

fn store(pack: &Pack, slots: Vec<Ware>) -> Store {
    let [cooked, fuel] = pack
        .gauges
        .map(|sixteenths| u32::from(sixteenths) * 100 / 16);
    match slots.len() == FURNACE_SLOTS {
        true => Store {
            title: "Furnace",
            slots,
            labels: vec![
                "To cook".to_owned(),
                format!("Fuel {fuel}%"),
                format!("Done {cooked}%"),
            ],
        },
        false => Store {
            title: "Chest",
            slots,
            labels: Vec::new(),
        },
    }
}

fn book(pack: &Pack, has_bench: bool, icons: &Icons) -> Vec<Recipe> {
    let line = |recipe: &crate::tables::Recipe| {
        let needs = Vec::from_iter(recipe.needs.iter().map(|need| {
            let ware = Ware {
                name: need.words(),
                count: need.count.into(),
                ..icons.ware(need.example)
            };
            (ware, need.found_in(pack.carried()) as u16)
        }));
        Recipe {
            makes: ware(&Some(recipe.makes), icons),
            place: match recipe.station {
                Station::Hand => "",
                Station::Workbench => "at a workbench",
                Station::Furnace => "in a furnace",
            },
            is_ready: needs.iter().all(|(ware, had)| *had >= ware.count)
                && pack::craft(pack.carried(), recipe, has_bench).is_ok(),
            needs,
        }
    };
    RECIPES.iter().map(line).collect()
}

/// The kit's data, kept until the pack changes.
#[derive(Default)]
pub(super) struct Satchel {
    /// Where and in which revision of the world a workbench was last looked for.
    bench: ((IVec3, u64), bool),
    made_from: (Pack, bool),
    made: Option<(Vec<Ware>, Arc<parlor_scene::Pack>)>,
}

impl Satchel {
    /// The hotbar, and the rest.
    pub(super) fn show(
        &mut self,
        sight: &Seen<'_>,
        own: &Builder,
        icons: &Icons,
    ) -> (Vec<Ware>, Arc<parlor_scene::Pack>) {
        let (level, spot) = (sight.level, (block_at(own.feet()), sight.level.revision()));
        if self.bench.0 != spot {
            self.bench = (spot, level.has_bench_near(own.feet()));
        }
        if (&self.made_from.0, self.made_from.1) != (&level.pack, self.bench.1) {
            (self.made_from, self.made) = ((level.pack.clone(), self.bench.1), None);
        }
        let pack = &level.pack;
        let wares = |range: std::ops::Range<usize>| {
            Vec::from_iter(range.map(|slot| ware(pack.slots.get(slot).unwrap_or(&None), icons)))
        };
        let made = self.made.get_or_insert_with(|| {
            let rest = parlor_scene::Pack {
                bag: wares(BAG),
                worn: wares(WORN),
                store: (pack.slots.len() > OWN).then(|| store(pack, wares(OWN..pack.slots.len()))),
                recipes: book(pack, self.bench.1, icons),
                summons: (pack.openings, pack.at_bench),
            };
            (wares(HOTBAR), Arc::new(rest))
        });
        made.clone()
    }
}

pub(super) fn grant(wish: Wish, pack: &Pack, body: &Builder, aim: Option<Aim>) -> Option<Command> {
    let count = |slot: usize, share: Share| {
        let all = pack
            .slots
            .get(slot)
            .copied()
            .flatten()
            .map_or(0, |stack| stack.count);
        [u8::MAX, all.div_ceil(2), 1][share as usize]
    };
    Some(match wish {
        Wish::Move(ends, share) => {
            Command::Move(ends.map(|slot| slot as u8), count(ends[0], share))
        }
        Wish::Send(slot) => Command::Send(slot as u8),
        Wish::Drop(slot, share) => Command::Toss {
            slot: slot as u8,
            count: count(slot, share),
        },
        Wish::Undo => Command::Toss {
            slot: body.slot,
            count: 1,
        },
        Wish::Craft(number) => Command::Craft(number as u16),
        Wish::Shut => Command::Shut,
        Wish::Pick => {
            let aimed = Item::Block(aim?.hit?.block.base());
            match pack
                .carried()
                .iter()
                .position(|slot| slot.is_some_and(|stack| stack.item == aimed))?
            {
                slot if HOTBAR.contains(&slot) => Command::Select(slot as u8),
                slot => Command::Move([slot as u8, body.slot], u8::MAX),
            }
        }
        _ => return None,
    })
}
