//! The pages of a game's kit: the picker with its search, and the tools.

use super::keyboard::{Key, Subject, Typist};
use super::page::{Deed, Item, Knob, Look, Page, Screen};
use super::{Context, Menu};
use crate::hud::Icon;
use crate::kit::Pocket;
use parlor_scene::{Kit, Setting, Ware, Wish};

/// Characters in a search. No name is half as long.
const MOST_SOUGHT: usize = 40;

/// Whether every word of a search is somewhere in a ware's name or tags.
pub(super) fn is_found(ware: &Ware, search: &str) -> bool {
    let text = format!("{} {}", ware.name, ware.tags).to_lowercase();
    let search = search.to_lowercase().replace('_', " ");
    search.split_whitespace().all(|word| text.contains(word))
}

fn tile(id: String, ware: &Ware, wish: Wish) -> Item {
    Item::new(id, &ware.name, Deed::Wish(wish)).ware(ware)
}

fn found<'a>(kit: &'a Kit, search: &str) -> Vec<(usize, &'a Ware)> {
    let wares = kit.wares.iter().enumerate();
    let mut found = Vec::from_iter(wares.filter(|(_, ware)| is_found(ware, search)));
    found.sort_by_key(|(_, ware)| !ware.name.eq_ignore_ascii_case(search.trim()));
    found
}

pub(super) fn picker(kit: &Kit, search: &str, focus: &str, wide: bool) -> Page {
    let ware =
        |(index, ware): (usize, &Ware)| tile(format!("ware:{index}"), ware, Wish::Take(index));
    let tiles = Vec::from_iter(found(kit, search).into_iter().map(ware));
    let slot = |(slot, ware)| Item {
        held: Some(slot == kit.held),
        ..tile(format!("slot:{slot}"), ware, Wish::Hold(slot))
    };
    let slots = Vec::from_iter(kit.slots.iter().enumerate().map(slot));
    let focused = tiles.iter().chain(&slots).find(|item| item.id == focus);
    let title = focused.map_or("Pick something", |item| &item.label);
    let mut page = Page::new("picker", title, format!("{} to choose from", tiles.len()));
    let typing = Deed::Open(Screen::Typing(Subject::Search));
    let shown = if search.is_empty() { "Search" } else { search };
    page.rows.push(vec![
        Item::new("search", shown, typing)
            .icon(Icon::Lens)
            .span(1.6),
        Item::new("tools", "Tools", Deed::Open(Screen::Tools)).icon(Icon::Sliders),
    ]);
    let columns = if wide { 9 } else { 6 };
    for row in tiles.chunks(columns) {
        let gap = Item::inert(Look::Note, "");
        let mut row = row.to_vec();
        row.resize(columns, gap);
        page.rows.push(row);
    }
    if tiles.is_empty() {
        page.note("Nothing has all of those words in its name.");
    }
    page.footer = slots;
    page
}

pub(super) fn tools(kit: &Kit) -> Page {
    let mut page = Page::new("tools", "Tools", "");
    for (index, tool) in kit.tools.iter().enumerate() {
        let step = Deed::Step(Knob::Tool(index), 1);
        let item = Item::new(format!("tool:{index}"), tool.label, step);
        page.add(match &tool.setting {
            Setting::Switch(on) => item.look(Look::Switch(*on)),
            Setting::Steps(words, _) => item.look(Look::Stepper(None)).detail(words),
            _ => item,
        });
    }
    page
}

impl Menu {
    pub(super) fn use_tool(&mut self, index: usize, way: i8, context: &mut Context<'_>) {
        if let Some(tool) = self.kit.as_ref().and_then(|kit| kit.tools.get(index)) {
            context.connection.seat.wish(match tool.setting {
                Setting::Steps(_, back) if way < 0 => back,
                _ => tool.wish,
            });
        }
    }

    pub(super) fn use_pocket(&mut self, pocket: Pocket, context: &mut Context<'_>) {
        let deed = match pocket {
            Pocket::Wish(wish) => Deed::Wish(wish),
            Pocket::Picker => Deed::Open(Screen::Picker),
        };
        self.choose(deed, context);
    }

    pub(super) fn search_typist(&self) -> Typist {
        Typist::words("Search", &self.search, MOST_SOUGHT)
    }

    /// Narrows the picker, and gives the focus to the best that is left.
    pub(super) fn search_for(&mut self, text: String) {
        let best = (self.kit.as_ref()).and_then(|kit| Some(found(kit, &text).first()?.0));
        self.search = text;
        let mut visits = self
            .trail
            .iter_mut()
            .filter(|_| self.kit.as_ref().is_some_and(|kit| kit.pack.is_none()));
        if let Some(visit) = visits.find(|visit| visit.screen == Screen::Picker) {
            visit.focus = best.map_or("search".to_owned(), |index| format!("ware:{index}"));
        }
    }

    /// Whether the open page is one that a real keyboard searches.
    pub(super) fn is_searching(&self) -> bool {
        self.screen()
            == Some(if self.pack().is_some() {
                Screen::Recipes
            } else {
                Screen::Picker
            })
    }

    /// A real keyboard types straight into the search.
    pub(super) fn type_search(&mut self, key: Key) {
        let mut typist = self.search_typist();
        typist.press(key);
        self.search_for(typist.text);
    }

    /// The game that the pages were about has been left.
    pub(super) fn leave_stale_kit(&mut self) {
        let is_stale = |screen| matches!(screen, Screen::Picker | Screen::Recipes | Screen::Tools);
        if self.kit.is_none() && self.trail.iter().any(|visit| is_stale(visit.screen)) {
            self.trail.truncate(1);
            (self.trail[0].screen, self.trail[0].leaf) = (Screen::Home, 0);
        }
    }
}
