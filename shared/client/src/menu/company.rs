//! The pages for being with others: chat, microphone, avatar, sharing, and how one person is heard.

use super::keyboard::Subject;
use super::layout::wrapped;
use super::page::{Deed, Item, Knob, Look, Page, Screen};
use super::rooms::Purpose;
use super::settings::Section;
use super::{Context, Errand, Menu, Wanted, sentence};
use crate::App;
use crate::devices::Action;
use crate::hud::{Area, Icon};
use crate::presence::{Feed, Presence, Regard, Stand, Talking};
use glam::Vec2;
use parlor_avatar::Emote;
use parlor_protocol::{Exchange, Gesture, Member, Packet, SeatId, ServerMessage, decode};

pub(super) const AVATAR: Screen = Screen::Section(Section::Fields("Avatar"));
/// Lines that the chat's page goes back.
const MOST_LINES: usize = 40;
const VOLUME_STEP: f32 = 0.25;

/// One of these pages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Corner {
    Chat,
    Share,
    Person(SeatId),
    Files,
}

/// What choosing something on them does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Move {
    Microphone,
    Emote(u8),
    Share(Option<Feed>),
    Wall,
    Mute(SeatId),
    Block(SeatId),
    Upload,
    /// By its index among the files that the shell has offered.
    Read(usize),
    Undress,
}

fn item(id: impl Into<String>, label: &str, made: Move) -> Item {
    Item::new(id, label, Deed::Company(made))
}

impl Context<'_> {
    /// The home page's last row.
    pub(super) fn company_keys(&self) -> Vec<Item> {
        let open = |id, label, screen| Item::new(id, label, Deed::Open(screen));
        let microphone = self.presence.mouthpiece(&self.connection.seat).words();
        let mut keys = vec![
            item("microphone", microphone, Move::Microphone),
            open("chat", "Chat", Screen::Company(Corner::Chat)),
            open("avatar", "Avatar", AVATAR),
        ];
        keys.extend(
            (!self.venue.feeds.is_empty())
                .then(|| open("share", "Share", Screen::Company(Corner::Share))),
        );
        keys.into_iter().map(|key| key.look(Look::Key)).collect()
    }

    pub(super) fn corner(
        &self,
        corner: Corner,
        (folder, files): &(String, Vec<String>),
        wide: bool,
    ) -> Page {
        match corner {
            Corner::Chat => self.chat(),
            Corner::Share => self.share(wide),
            Corner::Person(seat) => {
                let Some(member) = self.member(seat) else {
                    return Page::default();
                };
                let mut page = self.person(member);
                page.name = "person";
                page
            }
            Corner::Files => {
                let mut page = Page::new("files", "Your own avatar", format!("From {folder}"));
                for (index, file) in files.iter().enumerate() {
                    page.add(item(format!("file:{file}"), file, Move::Read(index)));
                }
                if files.is_empty() {
                    page.note("That folder has no file that ends in .vrm, .glb or .gltf. You can also drop one on this window.");
                }
                page
            }
        }
    }

    fn chat(&self) -> Page {
        let mut page = Page::new("chat", "Chat", "The newest first");
        let emote = |(number, emote): (u8, Emote)| {
            item(
                format!("emote:{}", emote.name()),
                emote.name(),
                Move::Emote(number),
            )
            .look(Look::Key)
        };
        let write = Item::new("write", "Write", Deed::Open(Screen::Typing(Subject::Chat)));
        page.add(write.look(Look::Main).icon(Icon::Letter));
        page.rows.push((0..).zip(Emote::ALL).map(emote).collect());
        for (index, entry) in self
            .presence
            .chat
            .entries
            .iter()
            .take(MOST_LINES)
            .enumerate()
        {
            // It can have the focus, or a pad could not turn to its leaf.
            page.add(
                Item::new(format!("line:{index}"), &entry.text, Deed::Leaf(0)).look(Look::Note),
            );
        }
        page
    }

    fn share(&self, wide: bool) -> Page {
        let (mut page, pictures) = (
            Page::new("share", "Share", "With those in your game"),
            &self.presence.pictures,
        );
        let tile = |feed: &Feed| {
            let (name, is_on) = (format!("{feed:?}"), pictures.feed == Some(*feed));
            item(
                name.to_lowercase(),
                &name,
                Move::Share((!is_on).then_some(*feed)),
            )
            .look(Look::Switch(is_on))
        };
        page.tiles(&Vec::from_iter(self.venue.feeds.iter().map(tile)), wide);
        page.add(
            item("wall", "On the big screen", Move::Wall).look(Look::Switch(pictures.on_wall)),
        );
        page.note("Elsewhere, or while that screen is taken, it is above your head.");
        page
    }

    /// What anyone can do about another player.
    pub(super) fn person(&self, member: &Member) -> Page {
        let (seat, regard) = (member.seat, Regard::of(member, self.settings));
        let mut page = Page::new("player", member.name.as_str(), self.describe(member));
        if let Some(game) = self.elsewhere(member) {
            let go = Item::new("follow", "Go to their game", Deed::Travel(game.name));
            page.add(go.look(Look::Main).icon(Icon::Play));
        }
        let volume = Item::new("volume", "Their volume", Deed::Step(Knob::Volume(seat), 1));
        page.add(
            volume
                .look(Look::Stepper(Some(regard.volume / Regard::LOUDEST)))
                .detail(format!("{:.0}%", regard.volume * 100.0)),
        );
        page.add(item("hush", "Muted for you", Move::Mute(seat)).look(Look::Switch(regard.muted)));
        page.add(item("block", "Blocked", Move::Block(seat)).look(Look::Switch(regard.blocked)));
        page
    }

    /// Adds what a section of the settings has besides its fields.
    pub(super) fn furnish(&self, section: &str, page: &mut Page) {
        let microphone = &self.presence.microphone;
        if section == "Avatar" {
            page.add(
                item("upload", "Your own avatar", Move::Upload)
                    .detail("A VRM or a humanoid glTF file")
                    .icon(Icon::Up),
            );
            let remove = item("undress", "Take it off", Move::Undress).icon(Icon::Close);
            page.rows.last_mut().into_iter().for_each(|row| {
                row.extend((!self.settings.upload.is_empty()).then(|| remove.clone()))
            });
        } else if section == "Voice" {
            page.subtitle = match (self.settings.talking, &self.pilot) {
                (Talking::Push, Some(_)) => {
                    "To talk, hold your other hand to your mouth".to_owned()
                }
                (Talking::Push, None) => {
                    format!("To talk, hold {}", self.devices.prompt(Action::Talk))
                }
                (Talking::Voice, _) => String::new(),
            };
            page.rows.insert(
                0,
                vec![
                    item("microphone", "Microphone", Move::Microphone)
                        .look(Look::Switch(microphone.is_wanted)),
                ],
            );
            if microphone.devices.len() > 1 {
                let name = microphone
                    .devices
                    .iter()
                    .find(|it| **it == self.settings.microphone);
                let device = Item::new("device", "Device", Deed::Step(Knob::Microphone, 1))
                    .look(Look::Stepper(None));
                page.rows.insert(
                    1,
                    vec![device.detail(name.map_or("The usual one", String::as_str))],
                );
            }
        }
    }

    pub(super) fn step_microphone(&mut self, way: i8) {
        let devices = &self.presence.microphone.devices;
        let at = devices
            .iter()
            .position(|it| *it == self.settings.microphone);
        let next = devices.get(wrapped(at.unwrap_or(devices.len()), way, devices.len() + 1));
        self.settings.microphone = next.cloned().unwrap_or_default();
    }

    pub(super) fn step_volume(&mut self, seat: SeatId, way: i8) {
        self.change_regard(seat, |it| {
            it.volume = (it.volume + VOLUME_STEP * f32::from(way)).clamp(0.0, Regard::LOUDEST)
        });
    }

    fn change_regard(&mut self, seat: SeatId, change: impl FnOnce(&mut Regard)) {
        if let Some(member) = self.connection.seat.members().get(&seat) {
            let mut regard = Regard::of(member, self.settings);
            change(&mut regard);
            regard.keep(member, self.settings);
        }
    }
}

impl Menu {
    /// Right of the panel or above it, wherever the player's avatar is larger.
    pub(crate) fn avatar_stand(&self) -> Option<Stand> {
        let (all, panel) = (self.frame.area, self.layout.panel);
        let [beside, above] = [
            Area::new(
                all.corner.with_x(panel.end().x),
                all.size.with_x(all.end().x - panel.end().x),
            ),
            Area::new(all.corner, all.size.with_y(panel.corner.y - all.corner.y)),
        ];
        let height = |area: Area| (area.size.y * 0.85).min(area.size.x * 2.0);
        let area = if height(beside) > height(above) {
            beside
        } else {
            above
        };
        let end = |way: f32| {
            (area.middle() + Vec2::Y * way * height(area) - all.middle()) / all.size
                * Vec2::new(2.0, -2.0)
        };
        let stand = self
            .reach
            .as_ref()
            .map_or(Stand::Between([0.5, -0.5].map(end)), |_| Stand::Beside);
        self.is_choosing_avatar().then_some(stand)
    }

    pub(super) fn is_choosing_avatar(&self) -> bool {
        self.screen() == Some(AVATAR)
    }

    pub(super) fn make_move(&mut self, made: Move, context: &mut Context<'_>) {
        let Presence {
            microphone,
            pictures,
            ..
        } = context.presence;
        match made {
            Move::Microphone => microphone.is_wanted ^= true,
            Move::Emote(number) => {
                context.connection.seat.gesture(Gesture::Emote(number));
                self.go_back_to(0);
            }
            Move::Share(feed) => {
                pictures.on_wall = feed.map_or(pictures.on_wall, |feed| feed == Feed::Screen);
                pictures.feed = feed;
            }
            Move::Wall => pictures.on_wall ^= true,
            Move::Mute(seat) => context.change_regard(seat, |it| it.muted ^= true),
            Move::Block(seat) => context.change_regard(seat, |it| it.blocked ^= true),
            Move::Upload => self
                .rooms
                .errands
                .push_back(Errand::PickFile(Wanted::Avatar)),
            Move::Read(index) => {
                let file = self.files.1.get(index).cloned();
                self.rooms.errands.extend(file.map(Errand::ReadFile));
                self.trail.pop();
            }
            Move::Undress => context.settings.upload.clear(),
        }
    }

    pub(super) fn finish_chat(&mut self, text: &str, context: &mut Context<'_>) {
        match Presence::say(text, &mut context.connection.seat) {
            Ok(()) => drop(self.trail.pop()),
            Err(cause) => self.outcome = Some(cause.to_owned()),
        }
    }
}

impl App {
    pub(crate) fn open_chat(&mut self) {
        self.with_menu(|menu, context| {
            menu.choose(Deed::Open(Screen::Typing(Subject::Chat)), context)
        });
    }

    pub(super) fn upload_avatar(&mut self, file: Vec<u8>) {
        self.menu.rooms.ask(Exchange::avatar(file), Purpose::Avatar);
        self.menu.outcome = self
            .menu
            .is_open()
            .then(|| "Your avatar is on its way…".to_owned());
        self.hud
            .tell(self.now, "Your avatar is on its way…".to_owned());
    }

    pub(super) fn take_avatar(&mut self, answer: Result<Packet, String>) {
        let model = answer.and_then(|packet| match decode(&packet.bytes) {
            Ok(ServerMessage::Model(model)) => Ok(model),
            Ok(ServerMessage::Farewell(farewell)) => Err(farewell.text),
            _ => Err("the server did not answer the question".to_owned()),
        });
        match model {
            Ok(model) => {
                self.settings.upload = model.to_string();
                self.presence.uploaded(model);
                self.menu.outcome = None;
                self.hud
                    .tell(self.now, "You are wearing your own avatar.".to_owned());
            }
            Err(cause) => self.complain(sentence(&cause)),
        }
    }
}
