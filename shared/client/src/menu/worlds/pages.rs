//! What the world picker's pages hold.

use super::{Bound, Drawer, Task, Worlds};
use crate::hud::Icon;
use crate::menu::Context;
use crate::menu::draft::Draft;
use crate::menu::keyboard::Subject;
use crate::menu::page::{Deed, Item, Knob, Look, Page, Screen};
use parlor_scene::Picture;
use parlor_worlds::{Card, endings};

fn task(id: impl Into<String>, label: impl Into<String>, task: Task) -> Item {
    Item::new(id, label, Deed::World(task))
}

fn drawer(id: impl Into<String>, label: &str, drawer: Drawer) -> Item {
    Item::new(id, label, Deed::Open(Screen::Worlds(drawer)))
}

fn ago(seconds: u64) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|(length, _)| seconds >= *length) {
        Some((length, unit)) if seconds / length == 1 => format!("1 {unit} ago"),
        Some((length, unit)) => format!("{} {unit}s ago", seconds / length),
        None => "just now".to_owned(),
    }
}

impl Context<'_> {
    /// The way from the home page to the picker.
    pub(in crate::menu) fn worlds_tile(&self) -> Option<Item> {
        let mut entries = self.connection.catalogue.entries().iter();
        let offered = self.venue.keeps_worlds && entries.any(|entry| entry.world.is_some());
        offered.then(|| drawer("worlds", "Worlds", Drawer::All).icon(Icon::Cube))
    }

    pub(in crate::menu) fn drawer(
        &self,
        drawer: Drawer,
        (worlds, (folder, files)): (&Worlds, &(String, Vec<String>)),
        draft: &Draft,
        wide: bool,
    ) -> Page {
        match drawer {
            Drawer::All => self.all_worlds(worlds),
            Drawer::One(world) => match worlds.find(world) {
                Some(found) => self.one_world(found, draft, wide),
                None => Page::new("world", "This world is gone", ""),
            },
            Drawer::Deleting(world) => {
                let title = format!("Delete “{}”?", worlds.name(world));
                let mut page = Page::new("delete", &title, "All that is built in it goes for good");
                page.add(Item::new("keep", "Keep it", Deed::Back).look(Look::Main));
                page.add(
                    task("confirm", "Delete the world", Task::Delete(world)).icon(Icon::Erase),
                );
                page
            }
            Drawer::Files => {
                let mut page = Page::new("files", "Import", format!("From {folder}"));
                for (index, file) in files.iter().enumerate() {
                    page.add(task(format!("file:{file}"), file, Task::Read(index)));
                }
                if files.is_empty() {
                    let endings = endings(&self.connection.catalogue).join(", .");
                    page.note(&format!("That folder has no file that ends in .{endings}."));
                }
                page
            }
        }
    }

    /// Choosing it plays it, unless not even its game is known.
    fn world_button(&self, (card, picture): &(Card, Option<Picture>)) -> Item {
        let (id, here) = (
            format!("play:{}", card.world),
            self.world() == Some(card.world),
        );
        if card.game.is_empty() {
            return drawer(id, &card.name, Drawer::Deleting(card.world)).detail(&card.about);
        }
        let when = if here {
            "you are here".to_owned()
        } else {
            ago(card.age)
        };
        let button = task(id, &card.name, Task::Play(card.world));
        let picture = picture.clone();
        Item {
            picture,
            ..button.detail(format!("{} · {when}", card.about))
        }
    }

    fn all_worlds(&self, worlds: &Worlds) -> Page {
        let mut page = Page::new("worlds", "Worlds", "On this device");
        let Some(cards) = &worlds.cards else {
            page.note("Looking…");
            return page;
        };
        for found @ (card, _) in cards {
            let more = drawer(
                format!("more:{}", card.world),
                "More",
                Drawer::One(card.world),
            );
            let more = more.look(Look::Key).icon(Icon::Menu);
            page.rows
                .push(vec![self.world_button(found).span(7.0), more]);
        }
        if cards.is_empty() {
            page.note("There are none yet. Worlds on the server are under “Browse rooms”.");
        }
        let game = self.connection.seat.game().map(|game| game.name);
        let entry = game.and_then(|game| self.connection.catalogue.find(Some(game)).ok());
        if self.own_door().is_some() && entry.is_some_and(|entry| entry.world.is_some()) {
            let copy = task("copy", "Copy this room's world here", Task::Copy);
            page.add(copy.icon(Icon::Down));
        }
        page.footer = vec![
            task("new", "New world", Task::New)
                .look(Look::Main)
                .icon(Icon::Plus),
            task("import", "Import", Task::Import).icon(Icon::Down),
        ];
        page
    }

    fn one_world(
        &self,
        found @ (card, _): &(Card, Option<Picture>),
        draft: &Draft,
        wide: bool,
    ) -> Page {
        let (mut page, world) = (Page::new("world", &card.name, "On this device"), card.world);
        page.add(self.world_button(found));
        let send = |id, label, bound| task(id, label, Task::Send(world, bound));
        let renaming = Deed::Open(Screen::Typing(Subject::WorldName(world)));
        let mut tiles = vec![
            Item::new("rename", "Rename", renaming).icon(Icon::Letter),
            send("export", "Export", Bound::File)
                .detail("To one file")
                .icon(Icon::Up),
            drawer("delete", "Delete", Drawer::Deleting(world)).icon(Icon::Erase),
            (send("upload", "Put on the server", Bound::Server).detail("A copy, for friends"))
                .icon(Icon::Person),
        ];
        let host = send("host", "Host it", Bound::Hosted).detail("A copy, on this computer");
        tiles.extend(self.venue.hosts.map(|_| host.icon(Icon::House)));
        page.tiles(&tiles, wide);
        let listed = Item::new(
            "listed",
            "Anyone may find that copy",
            Deed::Step(Knob::WorldListed, 1),
        );
        page.add(listed.look(Look::Switch(draft.lists_worlds())));
        page
    }
}
