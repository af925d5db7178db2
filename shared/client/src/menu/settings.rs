//! The pages of the settings, made from their table, and the page that rebinds the controls.

use super::Context;
use super::keyboard::{Subject, Typist};
use super::layout::wrapped;
use super::page::{Deed, Item, Knob, Look, Page, Screen};
use crate::devices::Action;
use crate::settings::{Field, Kind, Settings, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Section {
    Fields(&'static str),
    Bindings,
}

/// The longest text that is worth typing on a keyboard of the menus'.
const MOST_TYPED: usize = 64;

fn fields(section: &str) -> impl Iterator<Item = (usize, &'static Field)> {
    let typable = |kind| !matches!(kind, Kind::Text { most } if most > MOST_TYPED);
    let all = Settings::FIELDS.iter().enumerate();
    all.filter(move |(_, field)| field.section == section && typable(field.kind))
}

pub(super) fn sections(wide: bool) -> Page {
    let mut tiles: Vec<Item> = Vec::new();
    for Field { section, .. } in Settings::FIELDS {
        if tiles.iter().all(|tile| tile.label != *section) && fields(section).next().is_some() {
            let open = Deed::Open(Screen::Section(Section::Fields(section)));
            let labels: Vec<_> = fields(section)
                .map(|(_, field)| field.label)
                .take(2)
                .collect();
            let tile = Item::new(format!("section:{section}"), *section, open);
            tiles.push(tile.detail(labels.join(", ")));
        }
    }
    let open = Deed::Open(Screen::Section(Section::Bindings));
    tiles.push(Item::new("bindings", "Keys and buttons", open).detail("Rebind every action"));
    let mut page = Page::new(
        "settings",
        "Settings",
        "Changes apply at once, and are kept",
    );
    page.tiles(&tiles, wide);
    page
}

/// A stored word, as people write it.
fn spoken(word: &str) -> String {
    let sentence = super::sentence(&word.replace('_', " "));
    sentence.trim_end_matches('.').to_owned()
}

impl Context<'_> {
    pub(super) fn section(&self, section: Section) -> Page {
        let Section::Fields(name) = section else {
            return self.bindings();
        };
        let mut page = Page::new("section", name, "");
        for (index, field) in fields(name) {
            let id = format!("setting:{}", field.key);
            let item = Item::new(id, field.label, Deed::Step(Knob::Setting(index), 1));
            page.add(match ((field.get)(self.settings), field.kind) {
                (Value::Toggle(on), _) => item.look(Look::Switch(on)),
                (Value::Number(number), Kind::Number { least, most, step }) => {
                    let places = match step.fract() {
                        0.0 => 0,
                        _ if (step * 10.0).fract() < 0.01 => 1,
                        _ => 2,
                    };
                    item.look(Look::Stepper(Some((number - least) / (most - least))))
                        .detail(format!("{number:.places$}"))
                }
                (Value::Choice(at), Kind::Choice(words)) => {
                    item.look(Look::Stepper(None)).detail(spoken(words[at]))
                }
                (Value::Text(text), _) => Item {
                    deed: Some(Deed::Open(Screen::Typing(Subject::Setting(index)))),
                    ..item
                        .look(Look::Field)
                        .detail(if text.is_empty() { "None" } else { &text })
                },
                _ => continue,
            });
            if field.key == "height" && self.pilot.is_some() {
                let measure = Item::new("measure", "Measure me", Deed::MeasureHeight);
                page.add(measure.detail("Stand or sit upright first"));
            }
        }
        self.furnish(name, &mut page);
        page
    }

    /// Sets the height at which the wearer's eyes are level with everyone's, and says what it found.
    pub(super) fn measure_height(&mut self) -> Option<String> {
        let (eyes, lacking) = self.pilot.as_mut()?.measure(self.settings)?;
        let field = Settings::FIELDS.iter().find(|it| it.key == "height")?;
        if let Kind::Number { least, most, step } = field.kind {
            // Adding zero keeps a minus sign off it.
            self.settings.height = ((lacking / step).round() * step).clamp(least, most) + 0.0;
        }
        Some(format!("Your eyes are {eyes:.2} m above the floor."))
    }

    fn bindings(&self) -> Page {
        let about = "Choose an action, then press what should do it";
        let mut page = Page::new("bindings", "Keys and buttons", about);
        for action in Action::all() {
            let item = Item::new(
                format!("bind:{action:?}"),
                action.label(),
                Deed::Rebind(action),
            );
            page.add(item.look(Look::Field).detail(self.devices.binding(action)));
        }
        let restore = Item::new("restore", "Restore the usual ones", Deed::RestoreBindings);
        page.footer = vec![restore.look(Look::Key)];
        page
    }

    pub(super) fn step_setting(&mut self, index: usize, way: i8) {
        let field = &Settings::FIELDS[index];
        let stepped = match ((field.get)(self.settings), field.kind) {
            (Value::Toggle(on), _) => Value::Toggle(!on),
            (Value::Number(number), Kind::Number { least, most, step }) => {
                let steps = ((number - least) / step).round() + f32::from(way);
                Value::Number((least + steps * step).clamp(least, most))
            }
            (Value::Choice(at), Kind::Choice(words)) => {
                Value::Choice(wrapped(at, way, words.len()))
            }
            (value, _) => value,
        };
        (field.set)(self.settings, stepped);
    }

    pub(super) fn typist(&self, index: usize) -> Typist {
        let field = &Settings::FIELDS[index];
        match ((field.get)(self.settings), field.kind) {
            (Value::Text(text), Kind::Text { most }) => Typist::words(field.label, &text, most),
            _ => Typist::default(),
        }
    }

    pub(super) fn set_text(&mut self, index: usize, text: String) {
        (Settings::FIELDS[index].set)(self.settings, Value::Text(text));
    }
}
