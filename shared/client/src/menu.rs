//! The menus: which page is open, where its focus is, and what choosing something does.
//!
//! Every device comes down to the same two things: moving the focus, and choosing.

mod company;
mod draft;
mod keyboard;
mod kit;
mod layout;
mod owner;
mod pack;
mod page;
mod paint;
mod party;
mod reach;
mod report;
mod rooms;
mod settings;
mod stick;
mod taps;
mod wiring;
mod worlds;

pub use rooms::{Errand, Venue, Wanted};
pub(crate) use taps::Taps;

use crate::connection::Connection;
use crate::devices::{Action, Device, Devices};
use crate::headset::HeadsetPilot;
use crate::presence::Presence;
use crate::settings::Settings;
use draft::Draft;
use glam::Vec2;
use keyboard::{Key, Subject, Typist};
use layout::{Frame, Header, Layout, Placed, wrapped};
use page::{Deed, Knob, Look, Screen};
use parlor_protocol::{Destination, Enquiry, Line, RoomCode};
use parlor_scene::{Cue, Kit};
use parlor_worlds::Chore;
use rooms::{Purpose, Rooms};

/// What the menus show and change.
struct Context<'a> {
    connection: &'a mut Connection,
    settings: &'a mut Settings,
    devices: &'a mut Devices,
    venue: &'a Venue,
    presence: &'a mut Presence,
    /// While frames are for a headset.
    pilot: Option<&'a mut HeadsetPilot>,
    /// What the HUD would be telling the player.
    notice: Option<&'a str>,
}

/// An open page.
#[derive(Debug)]
struct Visit {
    screen: Screen,
    /// The id of the item that has the focus.
    focus: String,
    leaf: usize,
}

#[derive(Default)]
pub(crate) struct Menu {
    /// From the home page to the one that is shown. It is empty while the menu is closed.
    trail: Vec<Visit>,
    frame: Frame,
    layout: Layout,
    /// What came of the last choice, such as the reason that it failed.
    outcome: Option<String>,
    draft: Draft,
    typist: Typist,
    rooms: Rooms,
    /// The game's, as of the last frame.
    pub(crate) kit: Option<Kit>,
    rummage: pack::Rummage,
    /// What the picker or the recipe book is narrowed by.
    search: String,
    worlds: worlds::Worlds,
    /// A folder's name, and the files in it that the shell has offered.
    files: (String, Vec<String>),
    /// While frames are for a headset.
    reach: Option<reach::Reach>,
    /// Choices so far, and those that the player has heard and felt.
    clicks: [u32; 2],
    /// What they are to hear in the next frame.
    cue: Option<Cue>,
}

impl Menu {
    pub(crate) fn is_open(&self) -> bool {
        !self.trail.is_empty()
    }

    fn screen(&self) -> Option<Screen> {
        Some(self.trail.last()?.screen)
    }

    fn focused(&self) -> Option<&Placed> {
        self.layout.find(&self.trail.last()?.focus)
    }

    /// Builds the open page anew, and keeps its focus on something that is shown.
    fn refresh(&mut self, context: &Context<'_>) {
        self.leave_stale_desks(context);
        self.leave_stale_kit();
        let (depth, wide) = (self.trail.len(), self.frame.is_wide());
        let message = self.message(context);
        let Some(visit) = self.trail.last_mut() else {
            return self.layout = Layout::default();
        };
        let page = match visit.screen {
            Screen::Home => context.home(wide),
            Screen::Games => context.games(),
            Screen::Create => self.draft.page(&context.connection.catalogue),
            Screen::Host => self.draft.hosting_page(&context.connection.catalogue),
            Screen::Browse => context.browse(&self.rooms),
            Screen::Invite => context.invite(&self.rooms),
            Screen::Players => context.players(wide),
            Screen::Owner(desk) => context.desk(desk, wide).unwrap_or_default(),
            Screen::Picker | Screen::Recipes => (self.kit.as_ref())
                .map(|kit| match &kit.pack {
                    Some(pack) if visit.screen == Screen::Picker => {
                        self.rummage.slots(kit, pack, &visit.focus)
                    }
                    Some(pack) => self.rummage.recipes(pack, &self.search, &visit.focus, wide),
                    None => kit::picker(kit, &self.search, &visit.focus, wide),
                })
                .unwrap_or_default(),
            Screen::Tools => self.kit.as_ref().map(kit::tools).unwrap_or_default(),
            Screen::Worlds(drawer) => {
                context.drawer(drawer, (&self.worlds, &self.files), &self.draft, wide)
            }
            Screen::Company(corner) => context.corner(corner, &self.files, wide),
            Screen::Sections => settings::sections(wide),
            Screen::Section(section) => context.section(section),
            Screen::Typing(_) => self.typist.page(),
            Screen::Leave => context.leave(),
        };
        let header = Header {
            back: depth > 1,
            close: !context.connection.is_nowhere(),
            message,
        };
        self.layout = Layout::new(page, header, &self.frame);
        let choices = self.layout.choices().map(|(_, placed)| placed);
        let first = choices.min_by_key(|placed| placed.row == 0);
        if let Some(focused) = self.layout.find(&visit.focus).or(first) {
            visit.focus.clone_from(&focused.item.id);
            visit.leaf = focused.leaf.unwrap_or(visit.leaf);
        }
        visit.leaf = visit.leaf.min(self.layout.leaves - 1);
    }

    fn message(&self, context: &Context<'_>) -> Option<String> {
        if let Some((action, seconds)) = context.devices.capturing() {
            let label = action.label();
            return Some(format!("Press something for “{label}” within {seconds} s"));
        }
        let trouble = context.connection.trouble();
        let trouble = trouble.filter(|trouble| trouble.offers_local);
        let trouble = trouble.filter(|_| !context.connection.is_nowhere());
        let trouble = trouble.map(|trouble| format!("{} ({})", trouble.headline, trouble.detail));
        let usual = trouble.or(context.notice.map(str::to_owned));
        (self.outcome.clone()).or(usual.filter(|_| self.screen() == Some(Screen::Home)))
    }

    fn toggle(&mut self, context: &mut Context<'_>) {
        let deed = match self.is_open() {
            true => Deed::Close,
            false => Deed::Open(Screen::Home),
        };
        self.choose(deed, context);
    }

    fn focus(&mut self, id: Option<String>) {
        if let Some((visit, id)) = self.trail.last_mut().zip(id) {
            self.cue = self.cue.or((visit.focus != id).then_some(Cue::TICK));
            visit.focus = id;
        }
    }

    fn hit(&self, point: Vec2) -> Option<(String, Option<Deed>)> {
        let (placed, deed) = self.layout.hit(point, self.trail.last()?.leaf)?;
        Some((placed.item.id.clone(), deed))
    }

    fn hover(&mut self, point: Vec2) {
        self.focus(self.hit(point).map(|(id, _)| id));
    }

    /// Shows the next leaf or the one before, and takes the focus along.
    fn turn_leaf(&mut self, way: i8, context: &Context<'_>) {
        let leaf = (self.trail.last()).and_then(|visit| visit.leaf.checked_add_signed(way.into()));
        let first = (self.layout.choices()).find(|(_, it)| leaf.is_some() && it.leaf == leaf);
        self.focus(first.map(|(_, placed)| placed.item.id.clone()));
        self.refresh(context);
    }

    /// A press that slides off its item is taken back.
    fn click(&mut self, [from, to]: [Vec2; 2], context: &mut Context<'_>) {
        let hit = self
            .hit(from)
            .filter(|hit| Some(hit) == self.hit(to).as_ref());
        if let Some((id, Some(deed))) = hit {
            self.focus(Some(id));
            self.choose(deed, context);
        }
    }

    /// Takes a key's or a pad's action.
    fn navigate(&mut self, action: Action, context: &mut Context<'_>) {
        let Some(from) = self.focused() else {
            return;
        };
        let way = match action {
            Action::NavUp | Action::NavLeft => -1,
            _ => 1,
        };
        let next = match (action, &from.item.look, from.item.deed) {
            (Action::Back, ..) => return self.choose(Deed::Back, context),
            (Action::Confirm, _, Some(deed)) => return self.choose(deed, context),
            (Action::NavUp | Action::NavDown, ..) => self.layout.beneath(from, way),
            (_, Look::Stepper(_) | Look::Switch(_), Some(Deed::Step(knob, _))) => {
                return self.choose(Deed::Step(knob, way), context);
            }
            _ => self.layout.beside(from, way),
        };
        self.focus(next.map(|placed| placed.item.id.clone()));
        self.refresh(context);
    }

    fn choose(&mut self, deed: Deed, context: &mut Context<'_>) {
        self.clicks[0] += 1;
        self.cue = Some(match deed {
            Deed::Back | Deed::Close => Cue::BACK,
            Deed::Press(Key::Letter(_) | Key::Erase) => Cue::TICK,
            _ => Cue::CLICK,
        });
        self.outcome = None;
        self.perform(deed, context);
        self.settle(context);
    }

    /// A player who is in no room has nothing but the menu.
    fn settle(&mut self, context: &mut Context<'_>) {
        if !self.is_open() && context.connection.is_nowhere() {
            self.open(Screen::Home, context);
        }
        context.devices.set_menu_open(self.is_open());
        let by_desk = context.devices.last_used == Device::Desk;
        let taps = &mut context.devices.taps;
        taps.resumed = (taps.resumed || taps.open) && by_desk && !self.is_open();
        taps.open = self.is_open();
        self.refresh(context);
    }

    fn perform(&mut self, deed: Deed, context: &mut Context<'_>) {
        let catalogue = context.connection.catalogue.clone();
        match deed {
            Deed::Open(screen) => self.open(screen, context),
            Deed::Back => self.go_back_to(self.trail.len().saturating_sub(1)),
            Deed::Close => self.go_back_to(0),
            Deed::Leaf(way) => {
                if let Some(visit) = self.trail.last_mut() {
                    visit.leaf = wrapped(visit.leaf, way, self.layout.leaves);
                }
            }
            Deed::Step(Knob::Setting(index), way) => context.step_setting(index, way),
            Deed::Step(Knob::Tool(index), way) => self.use_tool(index, way, context),
            Deed::Step(Knob::Microphone, way) => context.step_microphone(way),
            Deed::Step(Knob::Volume(seat), way) => context.step_volume(seat, way),
            Deed::Company(made) => self.make_move(made, context),
            Deed::Handle(handling) => self
                .handle(handling)
                .into_iter()
                .for_each(|wish| context.connection.seat.wish(wish)),
            Deed::Wish(wish) => context.connection.seat.wish(wish),
            Deed::Step(knob, way) => self.draft.step(knob, way, &catalogue),
            Deed::Press(Key::Done) => self.finish_typing(context),
            Deed::Press(key) => self.typist.press(key),
            Deed::Rebind(action) => context.devices.capture(action),
            Deed::RestoreBindings => context.devices.restore_bindings(),
            Deed::MeasureHeight => self.outcome = context.measure_height(),
            Deed::Travel(_) | Deed::Call(_) if !context.connection.seat.is_seated() => {
                self.outcome =
                    Some("You cannot change game until the room is reached again.".into());
            }
            Deed::Travel(game) => {
                context.connection.seat.travel(game);
                self.go_back_to(0);
            }
            Deed::Call(game) => {
                context.connection.seat.call_everyone(game);
                self.go_back_to(0);
            }
            Deed::Use(power) => self.use_power(power, context),
            Deed::World(task) => self.do_task(task, context),
            Deed::Refresh => self.rooms.ask(&Enquiry::Listed, Purpose::Browse),
            Deed::Join(code) => self.join(code, context),
            // A second press while the server is being asked must not make a second room.
            Deed::Create | Deed::Host if self.rooms.awaited.is_some() => {}
            Deed::Create => self
                .rooms
                .ask(&self.draft.enquiry(&catalogue), Purpose::Enter),
            Deed::Host => self.rooms.host(&self.draft.enquiry(&catalogue)),
            Deed::CreateLocal => self.enter(Some(self.draft.local(&catalogue)), context),
            Deed::CopyLink => {
                let link = context
                    .code()
                    .map(|code| self.rooms.link(context.venue, code));
                self.rooms.errands.extend(link.map(Errand::Copy));
            }
            Deed::Leave => self.enter(None, context),
            Deed::Exit => {
                self.rooms.errands.push_back(Errand::Exit);
                self.go_back_to(0);
            }
        }
    }

    fn go_back_to(&mut self, depth: usize) {
        self.trail.truncate(depth);
        self.rooms.give_up();
    }

    fn open(&mut self, screen: Screen, context: &Context<'_>) {
        self.rooms.give_up();
        match (screen, context.code()) {
            (Screen::Browse, _) => {
                self.rooms.listed.clear();
                self.rooms.ask(&Enquiry::Listed, Purpose::Browse);
            }
            (Screen::Invite, Some(code)) => self.rooms.ask(&Enquiry::Find(code), Purpose::Invite),
            (Screen::Picker | Screen::Recipes, _) => {
                self.search.clear();
                let pack = self.kit.as_ref().and_then(|kit| kit.pack.as_ref());
                pack.into_iter()
                    .for_each(|pack| self.rummage.open_book(pack));
            }
            (Screen::Typing(Subject::Search), _) => self.typist = self.search_typist(),
            (Screen::Worlds(worlds::Drawer::All), _) => self.order(Chore::List),
            (Screen::Typing(Subject::Seed), _) => self.typist = self.draft.seed_typist(),
            (Screen::Typing(Subject::WorldName(world)), _) => {
                let most = Enquiry::MAX_NAME_CHARACTERS;
                self.typist = Typist::words("The world's name", self.worlds.name(world), most);
            }
            (Screen::Typing(Subject::Chat), _) => {
                self.typist = Typist::words("Chat", "", Line::MAX_CHARACTERS)
            }
            (Screen::Typing(Subject::Code), _) => self.typist = Typist::code(),
            (Screen::Typing(Subject::Password), _) => {
                self.typist = Typist::password("Room password")
            }
            (Screen::Typing(Subject::NewPassword), _) => {
                self.typist = Typist::password("New password")
            }
            (Screen::Typing(Subject::RoomName), _) => {
                let most = Enquiry::MAX_NAME_CHARACTERS;
                self.typist = Typist::words("The room's name", &self.draft.name, most);
            }
            (Screen::Typing(Subject::Setting(index)), _) => self.typist = context.typist(index),
            _ => {}
        }
        self.trail.push(Visit {
            screen,
            focus: String::new(),
            leaf: 0,
        });
    }

    fn finish_typing(&mut self, context: &mut Context<'_>) {
        let text = self.typist.text.trim().to_owned();
        match self.screen() {
            Some(Screen::Typing(subject @ (Subject::Password | Subject::NewPassword))) => {
                return self.finish_password(subject, context);
            }
            Some(Screen::Typing(Subject::Chat)) => return self.finish_chat(&text, context),
            Some(Screen::Typing(Subject::Search)) => self.search_for(text),
            Some(Screen::Typing(Subject::Seed)) => self.draft.seed = text,
            Some(Screen::Typing(Subject::WorldName(world))) => {
                self.order(Chore::Rename(world, text))
            }
            Some(Screen::Typing(Subject::RoomName)) => self.draft.name = text,
            Some(Screen::Typing(Subject::Setting(index))) => context.set_text(index, text),
            _ => {
                return match text.parse() {
                    Ok(code) => self.join(code, context),
                    Err(reason) => self.outcome = Some(sentence(reason)),
                };
            }
        }
        self.trail.pop();
    }

    /// Asks first, so that a wrong code does not cost the player the seat that they have.
    fn join(&mut self, code: RoomCode, context: &Context<'_>) {
        match context.code() == Some(code) && context.connection.seat.is_seated() {
            true => self.go_back_to(0),
            false => self.rooms.ask(&Enquiry::Find(code), Purpose::Enter),
        }
    }

    fn enter(&mut self, destination: Option<Destination>, context: &mut Context<'_>) {
        let hosted = self.rooms.errands.contains(&Errand::MoveToHosted);
        if hosted {
            let key = context.venue.hosts.unwrap_or(context.connection.key());
            context.connection.change_server(key);
        }
        context.connection.move_to(destination);
        self.go_back_to(0);
    }
}

/// A cause, as a sentence of its own.
pub(crate) fn sentence(cause: &str) -> String {
    let mut letters = cause.trim_end_matches('.').chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}
