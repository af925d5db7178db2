//! The room that the player is about to create: its game, that game's options, and its name.

use super::keyboard::Subject;
use super::layout::wrapped;
use super::page::{Deed, Item, Knob, Look, Page, Screen};
use crate::hud::Icon;
use parlor_play::{Catalogue, Entry, GameOption, OptionKind};
use parlor_protocol::{Destination, Enquiry};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub(super) name: String,
    game: usize,
    listed: bool,
    /// The options that were changed, by game and key. A switch is 0 or 1.
    changed: BTreeMap<(usize, &'static str), u32>,
}

impl Draft {
    fn entry<'a>(&self, catalogue: &'a Catalogue) -> &'a Entry {
        &catalogue.entries()[self.game]
    }

    fn value(&self, option: &GameOption) -> u32 {
        let changed = self.changed.get(&(self.game, option.key));
        changed.copied().unwrap_or(match option.kind {
            OptionKind::Switch(default) => default.into(),
            OptionKind::Number { default, .. } => default,
        })
    }

    pub(super) fn step(&mut self, knob: Knob, way: i8, catalogue: &Catalogue) {
        match knob {
            Knob::Game => self.game = wrapped(self.game, way, catalogue.entries().len()),
            Knob::Listed => self.listed = !self.listed,
            Knob::Option(index) => {
                let option = &self.entry(catalogue).options[index];
                let value = self.value(option);
                let stepped = match option.kind {
                    OptionKind::Switch(_) => 1 - value,
                    // To the next multiple, so that round numbers are reached from any default.
                    OptionKind::Number { range, step, .. } => match way > 0 {
                        true => (value / step + 1).saturating_mul(step),
                        false => value.saturating_sub(1) / step * step,
                    }
                    .clamp(range[0], range[1]),
                };
                self.changed.insert((self.game, option.key), stepped);
            }
            Knob::Setting(_) | Knob::Tool(_) => {}
        }
    }

    fn options(&self, entry: &Entry) -> Vec<u8> {
        let field = |option: &GameOption| {
            let value = match option.kind {
                OptionKind::Switch(_) => Value::from(self.value(option) == 1),
                OptionKind::Number { .. } => Value::from(self.value(option)),
            };
            (option.key.to_owned(), value)
        };
        match entry.options {
            [] => Vec::new(),
            options => Value::from(Map::from_iter(options.iter().map(field)))
                .to_string()
                .into(),
        }
    }

    pub(super) fn enquiry(&self, catalogue: &Catalogue) -> Enquiry {
        let entry = self.entry(catalogue);
        Enquiry::Create {
            game: entry.info.name.to_owned(),
            name: self.name.clone(),
            listed: self.listed,
            options: self.options(entry),
        }
    }

    pub(super) fn local(&self, catalogue: &Catalogue) -> Destination {
        let entry = self.entry(catalogue);
        Destination::Local {
            game: entry.info.name.to_owned(),
            options: self.options(entry),
        }
    }

    /// The same choices, for a room that this device serves.
    pub(super) fn hosting_page(&self, catalogue: &Catalogue) -> Page {
        let start = Item::new("start", "Start hosting", Deed::Host);
        Page {
            rows: self.page(catalogue).rows,
            footer: vec![start.look(Look::Main).icon(Icon::House)],
            ..Page::new("host", "Host a room", "It stays open until you quit")
        }
    }

    pub(super) fn page(&self, catalogue: &Catalogue) -> Page {
        let entry = self.entry(catalogue);
        let knob = |id: &str, label: &str, knob| Item::new(id, label, Deed::Step(knob, 1));
        let mut page = Page::new("create", "Create a room", "Your party starts in this game");
        let game = knob("game", "Game", Knob::Game).look(Look::Stepper(None));
        page.add(game.detail(entry.info.title));
        for (index, option) in entry.options.iter().enumerate() {
            let id = format!("option:{}", option.key);
            let (item, value) = (
                knob(&id, option.label, Knob::Option(index)),
                self.value(option),
            );
            page.add(match option.kind {
                OptionKind::Switch(_) => item.look(Look::Switch(value == 1)),
                OptionKind::Number { range, .. } => {
                    let share = (value - range[0]) as f32 / (range[1] - range[0]).max(1) as f32;
                    item.look(Look::Stepper(Some(share)))
                        .detail(value.to_string())
                }
            });
        }
        let naming = Deed::Open(Screen::Typing(Subject::RoomName));
        let name = Item::new("name", "Name", naming).look(Look::Field);
        page.add(name.detail(match self.name.trim() {
            "" => entry.info.title,
            name => name,
        }));
        let listed = knob("listed", "Anyone may find it", Knob::Listed);
        page.add(listed.look(Look::Switch(self.listed)));
        page.footer = vec![
            Item::new("open", "Create", Deed::Create)
                .look(Look::Main)
                .icon(Icon::Plus),
            Item::new("local", "Play alone", Deed::CreateLocal).detail("Needs no server"),
        ];
        page
    }
}
