//! What a page of the menus holds, before it has a size or a look.

use super::company::{Corner, Move};
use super::keyboard::{Key, Subject};
use super::owner::{Desk, Power};
use super::pack::Handling;
use super::settings::Section;
use super::worlds::{Drawer, Task};
use crate::devices::Action;
use crate::hud::Icon;
use parlor_protocol::{RoomCode, SeatId};
use parlor_scene::{Picture, Ware, Wish};

/// Which page it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Screen {
    Home,
    Games,
    Create,
    Host,
    Browse,
    Invite,
    Players,
    Owner(Desk),
    /// With a pack, its slots.
    Picker,
    Recipes,
    Tools,
    Worlds(Drawer),
    Company(Corner),
    Sections,
    Section(Section),
    Typing(Subject),
    Leave,
}

/// Something that is stepped through its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Knob {
    Game,
    Listed,
    /// The same for a game that has worlds.
    WorldListed,
    /// By its index among the game's options.
    Option(usize),
    /// By its index among the settings' fields.
    Setting(usize),
    /// By its index among the kit's tools.
    Tool(usize),
    Microphone,
    /// Of one person's voice.
    Volume(SeatId),
}

/// What choosing an item does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Deed {
    Open(Screen),
    Back,
    Close,
    /// Shows the next leaf of a long page, or with -1 the one before.
    Leaf(i8),
    Step(Knob, i8),
    Press(Key),
    Rebind(Action),
    RestoreBindings,
    MeasureHeight,
    Travel(&'static str),
    Call(&'static str),
    Use(Power),
    Wish(Wish),
    Handle(Handling),
    Refresh,
    Join(RoomCode),
    World(Task),
    Company(Move),
    Create,
    CreateLocal,
    Host,
    CopyLink,
    Leave,
    Exit,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Look {
    /// A label, with its detail in small print beneath.
    Button,
    /// The same for the page's main choice.
    Main,
    /// A label or an icon in the middle.
    Key,
    /// A label, with its detail on the right.
    Field,
    Switch(bool),
    /// Its detail between two arrows, over a bar that is this full.
    Stepper(Option<f32>),
    Note,
    /// What has been typed, or else its detail as a prompt.
    Typed,
    /// A room's code, with this link as text and as a QR code.
    Invitation,
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    /// Its name in the diagnostics.
    pub(super) id: String,
    pub(super) look: Look,
    pub(super) label: String,
    pub(super) detail: String,
    pub(super) icon: Option<Icon>,
    /// It fills a key, and stands at the left of a button.
    pub(super) picture: Option<Picture>,
    /// The share that is left of a ware which wears.
    pub(super) left: Option<f32>,
    /// Whether its picture is dimmed.
    pub(super) faint: bool,
    /// For a slot of a hotbar, or anything that is marked: whether it has a gold rim.
    pub(super) held: Option<bool>,
    /// With none, it never has the focus.
    pub(super) deed: Option<Deed>,
    /// Its share of the row's width, against the others'.
    pub(super) span: f32,
}

impl Item {
    pub(super) fn inert(look: Look, label: impl Into<String>) -> Self {
        Self {
            id: String::new(),
            look,
            label: label.into(),
            detail: String::new(),
            icon: None,
            picture: None,
            left: None,
            faint: false,
            held: None,
            deed: None,
            span: 1.0,
        }
    }

    pub(super) fn new(id: impl Into<String>, label: impl Into<String>, deed: Deed) -> Self {
        Self {
            id: id.into(),
            deed: Some(deed),
            ..Self::inert(Look::Button, label)
        }
    }

    pub(super) fn look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    pub(super) fn detail(self, detail: impl Into<String>) -> Self {
        let detail = detail.into();
        Self { detail, ..self }
    }

    pub(super) fn icon(self, icon: Icon) -> Self {
        let icon = Some(icon);
        Self { icon, ..self }
    }

    pub(super) fn picture(self, picture: Picture) -> Self {
        let picture = Some(picture);
        Self { picture, ..self }
    }

    /// A key with a ware's picture, and its count as the detail.
    pub(super) fn ware(self, ware: &Ware) -> Self {
        let keyed = self.look(Look::Key).detail(crate::hud::count_words(ware));
        Self {
            left: ware.left,
            ..keyed.picture(ware.picture.clone())
        }
    }

    pub(super) fn span(self, span: f32) -> Self {
        Self { span, ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Page {
    /// Its name in the diagnostics.
    pub(super) name: &'static str,
    pub(super) title: String,
    pub(super) subtitle: String,
    pub(super) rows: Vec<Vec<Item>>,
    /// A row that every leaf ends with.
    pub(super) footer: Vec<Item>,
    /// Whether it shrinks to fit, where others are cut into leaves.
    pub(super) whole: bool,
}

impl Page {
    pub(super) fn new(name: &'static str, title: &str, subtitle: impl Into<String>) -> Self {
        Self {
            name,
            title: title.to_owned(),
            subtitle: subtitle.into(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, item: Item) {
        self.rows.push(vec![item]);
    }

    pub(super) fn note(&mut self, text: &str) {
        self.add(Item::inert(Look::Note, text));
    }

    /// Two to a row, where it is `wide` enough.
    pub(super) fn tiles(&mut self, items: &[Item], wide: bool) {
        let rows = items.chunks(1 + usize::from(wide));
        self.rows.extend(rows.map(<[Item]>::to_vec));
    }
}
