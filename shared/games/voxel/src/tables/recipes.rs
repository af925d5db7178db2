//! `assets/recipes.txt` and `assets/fuels.txt`.

use super::{Row, asset, fits, rows};
use crate::item::{Item, Slot, Stack};
use std::sync::LazyLock;

/// Where something is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Station {
    Hand,
    Workbench,
    Furnace,
}

/// So many of any of some items.
pub(crate) struct Need {
    pub(crate) count: u8,
    pattern: &'static str,
    /// One that fits, to show.
    pub(crate) example: Item,
}

impl Need {
    pub(crate) fn takes(&self, item: Item) -> bool {
        fits(self.pattern, item.name())
    }

    pub(crate) fn found_in(&self, slots: &[Slot]) -> u32 {
        let fitting = slots
            .iter()
            .flatten()
            .filter(|stack| self.takes(stack.item));
        fitting.map(|stack| u32::from(stack.count)).sum()
    }

    /// "3 planks".
    pub(crate) fn words(&self) -> String {
        let name = self
            .pattern
            .trim_start_matches(['*', '_'])
            .replace('_', " ");
        format!("{} {name}", self.count)
    }
}

pub(crate) struct Recipe {
    pub(crate) makes: Stack,
    pub(crate) station: Station,
    pub(crate) needs: Vec<Need>,
}

pub(crate) static RECIPES: LazyLock<Vec<Recipe>> = LazyLock::new(|| {
    let recipe = |mut row: Row| {
        let (count, item) = (row.number(), row.item());
        let station = match row.word() {
            "hand" => Station::Hand,
            "workbench" => Station::Workbench,
            word => row.sure((word == "furnace").then_some(Station::Furnace)),
        };
        let mut needs = Vec::new();
        while row.clone().next().is_some() {
            let (count, pattern) = (row.number(), row.word());
            let example = row.sure(Item::all().find(|item| fits(pattern, item.name())));
            needs.push(Need {
                count,
                pattern,
                example,
            });
        }
        Recipe {
            makes: Stack::of(item, count),
            station,
            needs,
        }
    };
    rows(asset!("recipes.txt")).map(recipe).collect()
});

static FUELS: LazyLock<Vec<(&str, u16)>> = LazyLock::new(|| {
    let fuel = |mut row: Row| (row.word(), row.number());
    rows(asset!("fuels.txt")).map(fuel).collect()
});

/// What a furnace makes of an item.
pub(crate) fn cooked(item: Item) -> Option<Stack> {
    let is_it =
        |recipe: &&Recipe| recipe.station == Station::Furnace && recipe.needs[0].takes(item);
    Some(RECIPES.iter().rfind(is_it)?.makes)
}

pub(crate) fn fuel_seconds(item: Item) -> Option<u16> {
    Some(
        FUELS
            .iter()
            .find(|(pattern, _)| fits(pattern, item.name()))?
            .1,
    )
}
