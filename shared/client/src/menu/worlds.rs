//! The world picker: the worlds on this device, and their ways to and from files and servers.

mod pages;

use super::page::Screen;
use super::rooms::Purpose;
use super::{Context, Errand, Menu, Wanted, sentence};
use crate::App;
use glam::Vec2;
use parlor_play::PORTRAIT;
use parlor_protocol::{Destination, Enquiry, Exchange, Lane, Packet, WorldChoice};
use parlor_scene::{Picture, Scene, Texture};
use parlor_worlds::{Card, Chore, Outcome};

/// One of the picker's pages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drawer {
    All,
    One(u64),
    Deleting(u64),
    Files,
}

/// Where a world's file is to go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bound {
    File,
    Server,
    /// The shell's own server.
    Hosted,
}

/// What choosing something in the picker does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    Play(u64),
    New,
    Send(u64, Bound),
    Delete(u64),
    Import,
    /// By its index among the files that the shell has offered.
    Read(usize),
    /// Copies the world of the server's room to this device.
    Copy,
}

#[derive(Default)]
pub(super) struct Worlds {
    /// Once they have been listed. Each has its pixels until the scene has them.
    cards: Option<Vec<(Card, Option<Picture>)>>,
    /// While a file is being made.
    packing: Option<Bound>,
}

impl Worlds {
    fn find(&self, world: u64) -> Option<&(Card, Option<Picture>)> {
        (self.cards.iter().flatten()).find(|(card, _)| card.world == world)
    }

    pub(super) fn name(&self, world: u64) -> &str {
        self.find(world).map_or("", |(card, _)| &card.name)
    }

    /// Gives the scene the pictures that it lacks.
    pub(super) fn hang_pictures(&mut self, scene: &mut Scene) {
        for (card, picture) in self.cards.iter_mut().flatten() {
            if let Some(pixels) = card.picture.take() {
                let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, 255];
                let texture = scene.textures.insert(Texture {
                    width: PORTRAIT[0],
                    texels: pixels.into_iter().map(opaque).collect(),
                    mipmapped: false,
                });
                let uv = [Vec2::ZERO, Vec2::ONE];
                *picture = Some(Picture { texture, uv });
            }
        }
    }
}

impl Menu {
    pub(super) fn order(&mut self, chore: Chore) {
        self.rooms.errands.push_back(Errand::Chore(chore));
    }

    /// Goes back to the list of worlds, if the player is still within the picker.
    fn show_all_worlds(&mut self) {
        let is_list = |visit: &super::Visit| visit.screen == Screen::Worlds(Drawer::All);
        if let Some(depth) = self.trail.iter().position(is_list) {
            self.go_back_to(depth + 1);
        }
    }

    pub(super) fn do_task(&mut self, task: Task, context: &mut Context<'_>) {
        match task {
            Task::Play(world) if context.world() == Some(world) => self.go_back_to(0),
            Task::Play(world) => {
                let card = self.worlds.find(world).map(|(card, _)| card.clone());
                let Card { game, setup, .. } = card.unwrap_or_default();
                let destination = Destination::Local {
                    game,
                    seed: setup.as_ref().map(|setup| setup.seed),
                    options: setup.unwrap_or_default().options,
                    world: WorldChoice::Kept(world),
                };
                self.enter(Some(destination), context);
            }
            Task::New => {
                self.draft.begin_world(&context.connection.catalogue);
                self.open(Screen::Create, context);
            }
            // A second press must not make a second room, file or world.
            Task::Send(..) | Task::Copy
                if self.worlds.packing.is_some() || self.rooms.awaited.is_some() =>
            {
                self.outcome = Some("The world is on its way…".to_owned());
            }
            Task::Send(world, bound) => {
                self.worlds.packing = Some(bound);
                self.order(Chore::Pack(world));
            }
            Task::Delete(world) => {
                if context.world() == Some(world) {
                    context.connection.move_to(None);
                }
                self.order(Chore::Delete(world));
                self.show_all_worlds();
            }
            Task::Import => self
                .rooms
                .errands
                .push_back(Errand::PickFile(Wanted::World)),
            Task::Read(index) => {
                let file = self.files.1.get(index).cloned();
                self.rooms.errands.extend(file.map(Errand::ReadFile));
                self.show_all_worlds();
            }
            Task::Copy => {
                if let Some((code, game)) = context.code().zip(context.connection.seat.game()) {
                    let (game, key) = (game.name.to_owned(), context.connection.key());
                    (self.rooms).ask(&Enquiry::Download { code, game, key }, Purpose::Copy);
                    self.outcome = Some("The world is on its way…".to_owned());
                }
            }
        }
    }

    /// Imports the file that the server has sent, or gives back any other answer.
    pub(super) fn take_download(
        &mut self,
        answer: Result<Packet, String>,
    ) -> Option<Result<Packet, String>> {
        match answer {
            Ok(Packet {
                lane: Lane::Bulk,
                bytes,
            }) => {
                self.rooms
                    .awaited
                    .take_if(|purpose| *purpose == Purpose::Copy);
                self.order(Chore::Import("the room's world".to_owned(), bytes));
                None
            }
            other => Some(other),
        }
    }

    fn take_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Listed(cards) => {
                let ids =
                    |cards: &[(Card, _)]| Vec::from_iter(cards.iter().map(|(it, _)| it.world));
                let cards = Vec::from_iter(cards.into_iter().map(|card| (card, None)));
                let moved = self.worlds.cards.as_deref().map(ids) != Some(ids(&cards));
                // The focus goes to the world that was played last.
                if moved && self.screen() == Some(Screen::Worlds(Drawer::All)) {
                    self.focus(Some(String::new()));
                }
                self.worlds.cards = Some(cards);
            }
            Outcome::Changed => self.order(Chore::List),
            Outcome::Imported(card) => {
                self.outcome = Some(format!("“{}” is on this device now.", card.name));
                self.order(Chore::List);
            }
            Outcome::Packed(stem, file) => match self.worlds.packing.take() {
                Some(Bound::File) => self.rooms.errands.push_back(Errand::SaveFile(stem, file)),
                // A player who has gone elsewhere meanwhile is not taken out of their room.
                Some(bound) if matches!(self.screen(), Some(Screen::Worlds(Drawer::One(_)))) => {
                    let exchange = Exchange::upload(file, self.draft.lists_worlds());
                    self.outcome = Some("The world is on its way…".to_owned());
                    match bound {
                        Bound::Hosted => self.rooms.host(exchange),
                        _ => self.rooms.ask(exchange, Purpose::Enter),
                    }
                }
                _ => {}
            },
        }
    }
}

impl Context<'_> {
    /// The world of the local room that the player is in.
    fn world(&self) -> Option<u64> {
        let seat = &self.connection.seat;
        seat.kept_in.filter(|_| seat.is_seated())
    }
}

impl App {
    /// Takes what came of an [`Errand::Chore`].
    pub fn handle_chore(&mut self, outcome: Result<Outcome, String>) {
        match outcome {
            Ok(outcome) => self.menu.take_outcome(outcome),
            Err(cause) => {
                self.menu.worlds.packing = None;
                self.menu.worlds.cards.get_or_insert_default();
                self.tell_menu(sentence(&cause));
            }
        }
    }

    /// The game and the number of the local world that the player is in.
    pub fn local_world(&self) -> Option<(&'static str, u64)> {
        let seat = &self.connection.seat;
        let entry = self
            .connection
            .catalogue
            .find(Some(seat.game()?.name))
            .ok()?;
        Some((entry.world.map(|_| entry.info.name)?, seat.kept_in?))
    }
}
