//! The room that the player is about to create: its game, that game's options, and its name.

use super::keyboard::{Subject, Typist};
use super::layout::wrapped;
use super::page::{Deed, Item, Knob, Look, Page, Screen};
use crate::hud::Icon;
use parlor_play::{Catalogue, Entry, GameOption, OptionKind};
use parlor_protocol::{Destination, Enquiry, WorldChoice};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// The characters of a seed: more than the 20 digits of the largest.
const SEED_CHARACTERS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub(super) name: String,
    game: usize,
    listed: bool,
    /// A world is there to come back to, so its room is listed unless this is asked for.
    hides_worlds: bool,
    /// A world's, as it was typed.
    pub(super) seed: String,
    /// The options that were changed, by game and key. A switch is 0 or 1, and a choice its index.
    changed: BTreeMap<(usize, &'static str), u32>,
}

impl Draft {
    fn entry<'a>(&self, catalogue: &'a Catalogue) -> &'a Entry {
        &catalogue.entries()[self.game]
    }

    /// Makes it a draft of the first game that has worlds.
    pub(super) fn begin_world(&mut self, catalogue: &Catalogue) {
        let found = catalogue
            .entries()
            .iter()
            .position(|entry| entry.world.is_some());
        self.game = found.unwrap_or(self.game);
        self.name.clear();
        self.seed.clear();
    }

    pub(super) fn lists_worlds(&self) -> bool {
        !self.hides_worlds
    }

    fn is_listed(&self, entry: &Entry) -> bool {
        entry.world.map_or(self.listed, |_| self.lists_worlds())
    }

    pub(super) fn seed_typist(&self) -> Typist {
        Typist::words("A number, or any words", &self.seed, SEED_CHARACTERS)
    }

    /// Words stand for their FNV-1a hash, in whichever letter case they are typed.
    fn seed(&self, entry: &Entry) -> Option<u64> {
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = self
            .seed
            .to_lowercase()
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, mix);
        let given = entry.world.is_some() && !self.seed.is_empty();
        given.then(|| self.seed.parse().unwrap_or(hash))
    }

    fn value(&self, option: &GameOption) -> u32 {
        let changed = self.changed.get(&(self.game, option.key));
        changed.copied().unwrap_or(match option.kind {
            OptionKind::Switch(default) => default.into(),
            OptionKind::Number { default, .. } => default,
            _ => 0,
        })
    }

    pub(super) fn step(&mut self, knob: Knob, way: i8, catalogue: &Catalogue) {
        match knob {
            Knob::Game => self.game = wrapped(self.game, way, catalogue.entries().len()),
            Knob::Listed => self.listed = !self.listed,
            Knob::WorldListed => self.hides_worlds = !self.hides_worlds,
            Knob::Option(index) => {
                let option = &self.entry(catalogue).options[index];
                let value = self.value(option);
                let stepped = match option.kind {
                    OptionKind::Switch(_) => 1 - value,
                    OptionKind::Choice(words) => wrapped(value as usize, way, words.len()) as u32,
                    // To the next multiple, so that round numbers are reached from any default.
                    OptionKind::Number { range, step, .. } => match way > 0 {
                        true => (value / step + 1).saturating_mul(step),
                        false => value.saturating_sub(1) / step * step,
                    }
                    .clamp(range[0], range[1]),
                    _ => value,
                };
                self.changed.insert((self.game, option.key), stepped);
            }
            Knob::Setting(_) | Knob::Tool(_) | Knob::Microphone | Knob::Volume(_) => {}
        }
    }

    fn options(&self, entry: &Entry) -> Vec<u8> {
        let field = |option: &GameOption| {
            let value = match option.kind {
                OptionKind::Switch(_) => Value::from(self.value(option) == 1),
                OptionKind::Choice(words) => Value::from(words[self.value(option) as usize]),
                _ => Value::from(self.value(option)),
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
            listed: self.is_listed(entry),
            options: self.options(entry),
            seed: self.seed(entry),
        }
    }

    pub(super) fn local(&self, catalogue: &Catalogue) -> Destination {
        let entry = self.entry(catalogue);
        Destination::Local {
            game: entry.info.name.to_owned(),
            options: self.options(entry),
            seed: self.seed(entry),
            world: WorldChoice::New(self.name.clone()),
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
                OptionKind::Choice(words) => {
                    let word = super::sentence(words[value as usize]);
                    (item.look(Look::Stepper(None))).detail(word.trim_end_matches('.'))
                }
                OptionKind::Number { range, .. } => {
                    let share = (value - range[0]) as f32 / (range[1] - range[0]).max(1) as f32;
                    item.look(Look::Stepper(Some(share)))
                        .detail(value.to_string())
                }
                _ => item,
            });
        }
        let naming = Deed::Open(Screen::Typing(Subject::RoomName));
        let name = Item::new("name", "Name", naming).look(Look::Field);
        page.add(name.detail(match self.name.trim() {
            "" => entry.info.title,
            name => name,
        }));
        if entry.world.is_some() {
            let seed = Item::new("seed", "Seed", Deed::Open(Screen::Typing(Subject::Seed)));
            let shown = if self.seed.is_empty() {
                "Any"
            } else {
                &self.seed
            };
            page.add(seed.look(Look::Field).detail(shown));
            "A new world, on the server or this device".clone_into(&mut page.subtitle);
        }
        let listing = entry.world.map_or(Knob::Listed, |_| Knob::WorldListed);
        let listed = knob("listed", "Anyone may find it", listing);
        page.add(listed.look(Look::Switch(self.is_listed(entry))));
        page.footer = vec![
            Item::new("open", "Create", Deed::Create)
                .look(Look::Main)
                .icon(Icon::Plus),
            Item::new("local", "Play alone", Deed::CreateLocal).detail("Needs no server"),
        ];
        page
    }
}
