//! The menus within the app: they get devices and answers, and give artwork, clicks and errands.

use super::company::{AVATAR, Corner};
use super::keyboard::Key;
use super::layout::Frame;
use super::page::{Deed, Screen};
use super::reach::{Gesture, MENU_AREA};
use super::rooms::Purpose;
use super::taps::Tap;
use super::worlds::Drawer;
use super::{Context, Errand, Menu, Wanted, paint, sentence};
use crate::App;
use crate::devices::Action;
use crate::headset::Headset;
use crate::hud::{self, Area, Canvas, Printer, Showing};
use crate::kit::Pocket;
use crate::settings::{Settings, Side};
use glam::{Affine3A, Vec2};
use parlor_protocol::{Destination, Line, Packet};
use parlor_scene::{Anchor, Camera, Cue, Haptic, HapticEffect, HapticRole, Scene};
use parlor_space::{Hand, Place, Pose};
use parlor_worlds::Chore;
use std::borrow::Cow;

/// Points in the height of the menus' text in a headset, and the least and most on a screen.
const HEADSET_UNIT: f32 = 21.0;
const SCREEN_UNITS: [f32; 2] = [12.0, 21.0];
/// Points between the menu and the edges of a screen's safe area.
const MARGIN: f32 = 6.0;

fn leading_hand(settings: &Settings) -> Hand {
    match settings.leading_hand {
        Side::Left => Hand::Left,
        Side::Right => Hand::Right,
    }
}

impl App {
    pub(super) fn with_menu<T>(&mut self, act: impl FnOnce(&mut Menu, &mut Context<'_>) -> T) -> T {
        let mut context = Context {
            connection: &mut self.connection,
            settings: &mut self.settings,
            devices: &mut self.devices,
            venue: &self.venue,
            presence: &mut self.presence,
            pilot: self.headset.as_mut(),
            notice: self.hud.notice(),
        };
        act(&mut self.menu, &mut context)
    }

    /// Whether a menu is open. While it is, the game gets no input.
    pub fn is_menu_open(&self) -> bool {
        self.menu.is_open()
    }

    /// Opens the menu, if it is closed.
    pub fn open_menu(&mut self) {
        if !self.menu.is_open() && self.card.is_none() {
            self.with_menu(Menu::toggle);
        }
    }

    /// Whether to capture the mouse now, without waiting for a click. That is so once after a menu
    /// was closed by the mouse or a key.
    pub fn poll_capture(&mut self) -> bool {
        self.wants_pointer()
            && self.trouble().is_none()
            && std::mem::take(&mut self.devices.taps.resumed)
    }

    /// Takes what a key types, by its W3C value, such as `é` or `Backspace`. Says whether text is
    /// being entered and has taken it; if so, it is not to be given as a key too.
    pub fn type_key(&mut self, value: &str) -> bool {
        let mut letters = value.chars();
        let key = match (letters.next(), letters.next()) {
            // The key that opens a pack closes it.
            _ if self.menu.pack().is_some()
                && self.menu.screen() == Some(Screen::Picker)
                && value.eq_ignore_ascii_case(&self.devices.prompt(Action::Picker)) =>
            {
                self.with_menu(Menu::toggle);
                return true;
            }
            _ if !self.is_typing() && !self.menu.is_searching() => return false,
            _ if value == "Backspace" => Key::Erase,
            _ if value == "Enter" => return self.devices.press_enter(),
            (Some(letter), None) if !letter.is_control() => Key::Letter(letter),
            _ => return false,
        };
        if self.menu.is_searching() {
            self.menu.type_search(key);
            self.with_menu(|menu, context| menu.refresh(context));
            return true;
        }
        // So that Enter ends the text.
        self.menu.focus(Some("done".to_owned()));
        self.with_menu(|menu, context| menu.choose(Deed::Press(key), context));
        true
    }

    /// Whether text is being entered.
    pub fn is_typing(&self) -> bool {
        matches!(self.menu.screen(), Some(Screen::Typing(_)))
    }

    /// Takes text that is pasted, or composed by an input method.
    pub fn type_text(&mut self, text: &str) {
        for letter in text.chars().take(Line::MAX_CHARACTERS) {
            self.type_key(&if letter.is_whitespace() { ' ' } else { letter }.to_string());
        }
    }

    /// Takes a file that the player has chosen or dropped, by its name, or why it could not be read.
    pub fn take_file(&mut self, name: String, file: Result<Vec<u8>, String>) {
        let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        match file {
            Err(cause) => self.complain(format!("cannot import {name}: {cause}")),
            Ok(file)
                if Wanted::Avatar
                    .endings(&self.connection.catalogue)
                    .contains(&ending.as_str()) =>
            {
                self.upload_avatar(file)
            }
            Ok(file) => self.menu.order(Chore::Import(name, file)),
        }
    }

    /// Answers [`Errand::PickFile`] with a folder's files, for a shell that has no chooser.
    pub fn offer_files(&mut self, folder: String, files: Vec<String>) {
        self.menu.files = (folder, files);
        let screen = match self.menu.screen() {
            Some(Screen::Worlds(Drawer::All)) => Screen::Worlds(Drawer::Files),
            Some(AVATAR) => Screen::Company(Corner::Files),
            _ => return,
        };
        self.with_menu(|menu, context| menu.open(screen, context));
    }

    /// The next thing that the menus want of the shell.
    pub fn poll_errand(&mut self) -> Option<Errand> {
        self.menu.rooms.errands.pop_front()
    }

    /// Shows what came of an errand on the open page, until the next choice.
    pub fn tell_menu(&mut self, news: String) {
        self.menu.outcome = Some(news);
    }

    /// Shows what the room or its host has said. An open menu hides the HUD, so it shows it too.
    pub(crate) fn relay_news(&mut self) {
        let seat = &mut self.connection.seat;
        let filed = |notice: &String| self.presence.chat.file(notice.clone());
        if let Some(text) = seat
            .poll_refusal()
            .or_else(|| seat.poll_notice().inspect(filed))
        {
            if self.menu.is_open() {
                self.tell_menu(sentence(&text));
            }
            self.notify(text);
        }
    }

    /// Takes the answer to the last [`Errand::Enquire`], or the reason that there is none.
    pub fn handle_answer(&mut self, answer: Result<Packet, String>) {
        if self.menu.rooms.take_purpose(Purpose::Avatar) {
            return self.take_avatar(answer);
        }
        let Some(answer) = self.menu.take_download(answer) else {
            return;
        };
        self.with_menu(|menu, context| {
            match menu.rooms.hear(answer) {
                Ok(Some(code)) => menu.enter(Some(Destination::Room(code)), context),
                // The focus goes to the first room that was found.
                Ok(None) if menu.screen() == Some(Screen::Browse) => {
                    menu.focus(Some(String::new()))
                }
                Ok(None) => {}
                Err(cause) => menu.outcome = Some(sentence(&cause)),
            }
            menu.settle(context);
        });
    }

    /// Gives the menus what keys, pads, the mouse and fingers have done.
    pub(crate) fn steer_menu(&mut self) {
        let taps = std::mem::take(&mut self.devices.taps.queue);
        if self.card.is_some() {
            return;
        }
        self.with_menu(|menu, context| {
            menu.ask_for_password(context);
            menu.leave_stale_desks(context);
            menu.follow_pack(context);
            if context.devices.take_press(Action::Menu) || context.devices.take_long_press() {
                menu.toggle(context);
            }
            if context.devices.take_press(Action::Picker) {
                menu.use_pocket(Pocket::Picker, context);
            }
            for tap in taps {
                match tap {
                    Tap::Button => menu.toggle(context),
                    // A headset's mirror shows no menu to aim at.
                    _ if menu.reach.is_some() => {}
                    Tap::Pocket(pocket) => menu.use_pocket(pocket, context),
                    Tap::Wheel(way) => menu.turn_leaf(way, context),
                    Tap::Hover(point) => menu.hover(point),
                    Tap::Click(ends) => menu.click(ends, context),
                }
            }
            let ways = [
                Action::NavUp,
                Action::NavDown,
                Action::NavLeft,
                Action::NavRight,
            ];
            for action in ways.into_iter().chain([Action::Confirm, Action::Back]) {
                if menu.is_open() && context.devices.take_press(action) {
                    menu.navigate(action, context);
                }
            }
            // In some games a mouse steers by where it lies.
            context.devices.pointer.take_if(|_| menu.is_open());
        });
    }

    /// Fits the menus to a screen of this many points.
    pub(crate) fn show_menu_flat(&mut self, size: Vec2) {
        if self.card.is_some() {
            return;
        }
        let safe = hud::safe_area(size, &self.devices);
        let [least, most] = SCREEN_UNITS;
        let unit = (size.min_element() / 24.0).clamp(least, most) * self.settings.text_size;
        self.menu.reach = None;
        self.menu.frame = Frame {
            area: Area::new(
                safe.corner + MARGIN,
                (safe.size - MARGIN * 2.0).max(Vec2::ONE),
            ),
            unit: unit.round(),
            // On an upright screen an avatar is shown above it.
            sag: if self.menu.is_choosing_avatar() && size.y > size.x {
                1.0
            } else {
                0.5
            },
        };
        // It reaches into the corner, where a thumb finds it without looking.
        let button = hud::menu_button(size, &self.devices, &self.settings);
        self.devices.taps.button = Area::new(Vec2::ZERO, button.end() + MARGIN);
        let pockets = |kit| hud::screen_pockets(size, &self.devices, &self.settings, kit);
        let pockets = self.menu.kit.as_ref().map(pockets).unwrap_or_default();
        self.devices.taps.pockets = pockets;
        self.with_menu(|menu, context| menu.refresh(context));
    }

    /// Gives the menus a headset's hands, and returns what is left of them for the game.
    pub(crate) fn show_menu_in<'a>(&mut self, headset: &'a Headset) -> Cow<'a, Headset> {
        let (now, text_size) = (self.now, self.settings.text_size);
        let leading = leading_hand(&self.settings);
        if self.card.is_some() {
            return Cow::Borrowed(headset);
        }
        self.devices.taps.button = Area::default();
        self.devices.taps.pockets.clear();
        self.menu.frame = Frame {
            area: MENU_AREA,
            unit: (HEADSET_UNIT * text_size).round(),
            sag: 0.0,
        };
        self.with_menu(|menu, context| {
            menu.refresh(context);
            let mut reach = menu.reach.take().unwrap_or_default();
            reach.place(headset, menu.is_open(), leading, text_size);
            reach.pockets = menu
                .kit
                .as_ref()
                .map(hud::wrist_pockets)
                .unwrap_or_default();
            for gesture in reach.read(headset, menu.layout.panel, now) {
                match gesture {
                    Gesture::Toggle => menu.toggle(context),
                    Gesture::Pocket(pocket) => menu.use_pocket(pocket, context),
                    Gesture::Hover(point) => menu.hover(point),
                    Gesture::Click(point) => menu.click([point; 2], context),
                    Gesture::Navigate(action) => menu.navigate(action, context),
                }
            }
            reach.place(headset, menu.is_open(), leading, text_size);
            menu.reach.insert(reach).muted(headset)
        })
    }

    pub(crate) fn report_menu(&self) -> serde_json::Value {
        self.menu.report(&self.devices.taps)
    }
}

impl Menu {
    /// From a headset's tracking space to the scene, given the camera of its first view.
    pub(crate) fn tracking_space(&self, camera: &Camera, origin: Place) -> Affine3A {
        let eye = self
            .reach
            .as_ref()
            .map_or(Pose::default(), |reach| reach.eye);
        let space = Pose::new(camera.place.minus(origin), camera.rotation) * eye.inverse();
        Affine3A::from_rotation_translation(space.rotation, space.position)
    }

    /// Lets the player hear and feel what they have chosen since the last frame.
    pub(crate) fn click_back(&mut self, settings: &Settings, scene: &mut Scene) {
        self.worlds.hang_pictures(scene);
        scene.sounds.extend(self.cue.take().map(Cue::here));
        let [made, felt] = &mut self.clicks;
        if std::mem::replace(felt, *made) == *made {
            return;
        }
        let role = match self.reach.as_ref().and_then(|reach| reach.last_click) {
            Some((hand, _)) if hand != leading_hand(settings) => HapticRole::OtherHand,
            _ => HapticRole::LeadingHand,
        };
        scene
            .haptics
            .push(Haptic::new(HapticEffect::Click).on(role));
    }

    /// The open menu, or in a headset the wrist panel, with the way from its points to the scene.
    pub(crate) fn paint(
        &self,
        printer: &Printer,
        showing: &Showing<'_>,
        screen: Vec2,
        data: &parlor_scene::Hud,
    ) -> Vec<(Canvas, Anchor, Affine3A)> {
        let mut canvas = printer.canvas();
        if let Some(visit) = self.trail.last() {
            if self.reach.is_none() && !self.is_choosing_avatar() {
                canvas.card(Vec2::splat(-1.0), screen + 2.0, 0.0, hud::VEIL);
            }
            paint::paint(&mut canvas, &self.layout, visit.leaf, &visit.focus, showing);
        }
        let Some(reach) = &self.reach else {
            let placement = Affine3A::from_scale(screen.recip().extend(1.0));
            return vec![(canvas, Anchor::Screen, placement)];
        };
        let plane = reach.menu().unwrap_or_else(|| {
            hud::paint_wrist(&mut canvas, showing, data, reach.is_pointing());
            reach.wrist
        });
        reach.paint_cursors(&mut canvas);
        let all = [(canvas, plane.placement())].into_iter();
        all.chain(reach.paint_rays(printer))
            .map(|(canvas, placement)| (canvas, Anchor::Panel, showing.tracking_space * placement))
            .collect()
    }
}
