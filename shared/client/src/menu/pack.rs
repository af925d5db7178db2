//! The pages of a kit's pack: its slots, a store's, and the recipe book.
//!
//! Nothing is dragged. One choice marks a slot or a recipe, and the next says what to do with it, so
//! every device can do everything.

use super::keyboard::Subject;
use super::kit::is_found;
use super::page::{Deed, Item, Look, Page, Screen};
use super::{Context, Menu};
use crate::hud::Icon;
use parlor_scene::{Kit, Pack, Recipe, Share, Ware, Wish};

const COLUMNS: usize = 9;

/// What can be chosen on these pages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Handling {
    Slot(usize),
    /// Moves this much of the marked slot from now on, or if that is so already, all of it.
    Share(Share),
    Drop,
    Recipe(usize),
}

/// The player's place in the pack's pages.
#[derive(Default)]
pub(super) struct Rummage {
    slot: Option<usize>,
    share: Option<Share>,
    recipe: Option<usize>,
    /// The recipes in the order that they had when the book was opened, so that none moves under a finger.
    book: Vec<usize>,
    summons: Option<u8>,
    /// Whether the game has a store open for this page.
    has_store: bool,
}

fn wares<'a>(kit: &'a Kit, pack: &'a Pack) -> impl Iterator<Item = &'a Ware> {
    let stored = pack.store.iter().flat_map(|store| &store.slots);
    kit.slots
        .iter()
        .chain(&pack.bag)
        .chain(&pack.worn)
        .chain(stored)
}

fn gap(span: f32) -> Item {
    Item::inert(Look::Note, "").span(span)
}

fn needs(recipe: &Recipe) -> String {
    let all = Vec::from_iter(recipe.needs.iter().map(|(ware, _)| ware.name.as_str()));
    format!("{} {}", all.join(", "), recipe.place)
}

impl Rummage {
    pub(super) fn slots(&self, kit: &Kit, pack: &Pack, focus: &str) -> Page {
        let slot = |(slot, ware): (usize, &Ware)| Item {
            held: (slot < kit.slots.len() || self.slot == Some(slot))
                .then_some(self.slot == Some(slot)),
            ..Item::new(
                format!("slot:{slot}"),
                &ware.name,
                Deed::Handle(Handling::Slot(slot)),
            )
            .ware(ware)
        };
        let mut hotbar = Vec::from_iter(wares(kit, pack).enumerate().map(slot));
        let focused = hotbar
            .iter()
            .find(|item| item.id == focus && !item.label.is_empty());
        let usual = pack.store.as_ref().map_or("Your pack", |store| store.title);
        let hint = match (self.slot, &pack.store) {
            (None, _) => "Choose a stack to move it",
            (_, Some(_)) => "Choose where it goes, or choose it again to send it across",
            _ => "Choose where it goes, or choose it again to hold, stow or wear it",
        };
        let mut page = Page::new("pack", focused.map_or(usual, |item| &item.label), hint);
        let mut bag = hotbar.split_off(kit.slots.len());
        let mut worn = bag.split_off(pack.bag.len());
        let stored = worn.split_off(pack.worn.len());
        match &pack.store {
            Some(store) if store.labels.is_empty() => page
                .rows
                .extend(stored.chunks(COLUMNS).map(<[Item]>::to_vec)),
            Some(store) => {
                let labelled = |(label, slot)| [Item::inert(Look::Note, label).span(2.0), slot];
                page.rows
                    .push(store.labels.iter().zip(stored).flat_map(labelled).collect());
            }
            None => {
                worn.insert(0, Item::inert(Look::Note, "Worn").span(1.4));
                let recipes = Item::new("recipes", "Make", Deed::Open(Screen::Recipes));
                worn.push(recipes.look(Look::Main).span(2.6));
                worn.push(
                    Item::new("tools", "Tools", Deed::Open(Screen::Tools))
                        .look(Look::Key)
                        .icon(Icon::Sliders),
                );
                page.rows.push(worn);
            }
        }
        let share = |id, label, share| Item {
            held: (self.share == Some(share)).then_some(true),
            ..Item::new(id, label, Deed::Handle(Handling::Share(share))).look(Look::Key)
        };
        let drop = Item::new("drop", "Drop", Deed::Handle(Handling::Drop)).look(Look::Key);
        page.rows.push(vec![
            share("half", "Half", Share::Half),
            share("one", "One", Share::One),
            drop,
        ]);
        page.rows.extend(bag.chunks(COLUMNS).map(<[Item]>::to_vec));
        (page.footer, page.whole) = (hotbar, true);
        page
    }

    pub(super) fn recipes(&self, pack: &Pack, search: &str, focus: &str, wide: bool) -> Page {
        let listed = self
            .book
            .iter()
            .filter_map(|index| Some((*index, pack.recipes.get(*index)?)));
        let found = Vec::from_iter(listed.filter(|(_, recipe)| is_found(&recipe.makes, search)));
        let focused = found
            .iter()
            .find(|(index, _)| format!("recipe:{index}") == focus);
        let marked = found
            .iter()
            .find(|(index, _)| self.recipe == Some(*index))
            .or(focused);
        let mut page = match focused.or(marked) {
            Some((_, recipe)) => Page::new("recipes", &recipe.makes.name, needs(recipe)),
            None => Page::new("recipes", "Recipes", "Bright ones can be made now"),
        };
        let shown = if search.is_empty() { "Search" } else { search };
        page.add(
            Item::new("search", shown, Deed::Open(Screen::Typing(Subject::Search)))
                .icon(Icon::Lens),
        );
        let columns = if wide { COLUMNS } else { 6 };
        let tile = |(index, recipe): &(usize, &Recipe)| Item {
            held: (self.recipe == Some(*index)).then_some(true),
            faint: !recipe.is_ready,
            ..Item::new(
                format!("recipe:{index}"),
                &recipe.makes.name,
                Deed::Handle(Handling::Recipe(*index)),
            )
            .ware(&recipe.makes)
        };
        for row in found.chunks(columns) {
            let mut row = Vec::from_iter(row.iter().map(tile));
            row.resize(columns, gap(1.0));
            page.rows.push(row);
        }
        if let Some((index, recipe)) = marked {
            let need = |(ware, had): &(Ware, u16)| Item {
                detail: format!("{}/{}", had.min(&999), ware.count),
                faint: *had < ware.count,
                ..Item::inert(Look::Key, &ware.name).ware(ware)
            };
            page.footer.extend(recipe.needs.iter().map(need));
            let make = Item::new("make", "Make", Deed::Wish(Wish::Craft(*index)));
            let look = if recipe.is_ready {
                Look::Main
            } else {
                Look::Key
            };
            page.footer.extend([
                gap((columns - 2).saturating_sub(recipe.needs.len()) as f32 + 0.1),
                make.look(look).span(1.9),
            ]);
        } else {
            page.footer
                .push(Item::inert(Look::Note, "Choose one twice to make it."));
        }
        page
    }

    pub(super) fn open_book(&mut self, pack: &Pack) {
        let is_begun = |recipe: &Recipe| recipe.needs.iter().all(|(_, had)| *had > 0);
        self.book = (0..pack.recipes.len()).collect();
        self.book.sort_by_key(|index| {
            (
                !pack.recipes[*index].is_ready,
                !is_begun(&pack.recipes[*index]),
            )
        });
        self.recipe = None;
    }
}

impl Menu {
    pub(super) fn pack(&self) -> Option<(&Kit, &Pack)> {
        let kit = self.kit.as_ref()?;
        Some((kit, kit.pack.as_deref()?))
    }

    pub(super) fn handle(&mut self, handling: Handling) -> Option<Wish> {
        let (kit, pack) = self.pack()?;
        let count = |slot: usize| wares(kit, pack).nth(slot).map_or(0, |ware| ware.count);
        let is_filled = matches!(handling, Handling::Slot(slot) if count(slot) > 0);
        let is_last = self.rummage.slot.is_some_and(|slot| count(slot) <= 1);
        let rummage = &mut self.rummage;
        let share = rummage.share.unwrap_or(Share::All);
        let wish = match (handling, rummage.slot) {
            (Handling::Share(chosen), _) => {
                rummage.share = Some(chosen).filter(|chosen| *chosen != share);
                return None;
            }
            (Handling::Recipe(index), _) => {
                return (rummage.recipe.replace(index) == Some(index))
                    .then_some(Wish::Craft(index));
            }
            (Handling::Slot(slot), None) => {
                rummage.slot = is_filled.then_some(slot);
                return None;
            }
            (Handling::Slot(slot), Some(marked)) if slot == marked => Wish::Send(slot),
            (Handling::Slot(slot), Some(marked)) => Wish::Move([marked, slot], share),
            (Handling::Drop, Some(marked)) => Wish::Drop(marked, share),
            (Handling::Drop, None) => {
                self.outcome = Some("Choose a stack first.".to_owned());
                return None;
            }
        };
        // One after another can be dealt out from the same stack.
        if share != Share::One || is_last || matches!(wish, Wish::Send(_)) {
            (rummage.slot, rummage.share) = (None, None);
        }
        Some(wish)
    }

    /// Opens the page that the game asks for, and tells it when the player has left a store.
    pub(super) fn follow_pack(&mut self, context: &mut Context<'_>) {
        let Some((_, pack)) = self.pack() else {
            return self.rummage = Rummage::default();
        };
        let ((count, to_book), has_store) = (pack.summons, pack.store.is_some());
        if self
            .rummage
            .summons
            .replace(count)
            .is_some_and(|last| last != count)
        {
            self.trail.clear();
            self.choose(
                Deed::Open([Screen::Picker, Screen::Recipes][usize::from(to_book)]),
                context,
            );
        }
        let is_shown = self.screen() == Some(Screen::Picker);
        if !is_shown {
            (self.rummage.slot, self.rummage.share) = (None, None);
        }
        if std::mem::replace(&mut self.rummage.has_store, has_store && is_shown) && !is_shown {
            context.connection.seat.wish(Wish::Shut);
        }
    }
}
