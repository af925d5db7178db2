//! The HUD and the labels: laid out once with egui, then put on the screen or in the world.

mod area;
mod canvas;
mod flash;
mod hotbar;
mod icons;
mod labels;
mod layout;
mod lettering;
mod paper;
mod printer;
mod wrist;

pub(crate) use area::Area;
pub(crate) use canvas::{Canvas, GOLD, MUTED, PAPER, VEIL};
pub(crate) use hotbar::count_words;
pub(crate) use icons::Icon;
pub(crate) use layout::{menu_button, safe_area, screen_pockets, sharing_words};
pub use lettering::Lettering;
pub(crate) use printer::Printer;
pub(crate) use wrist::{WRIST_BUTTON, paint_wrist, wrist_pockets};

use crate::connection::{Badge, Trouble};
use crate::devices::{Device, Devices};
use crate::graphics::Table;
use crate::menu::Menu;
use crate::presence::{Mouthpiece, Presence};
use crate::settings::Settings;
use glam::{Affine3A, Quat, Vec2, Vec3};
use parlor_scene::{Anchor, Camera, Colour, Environment, Scene};
use parlor_space::Place;

/// The panel for banners and trouble in a headset, in points. Its smallest text is then about a degree tall.
const PANEL_POINTS: Vec2 = Vec2::new(820.0, 640.0);
/// The panel behind a tabletop is low and wide, so that it clears the table and needs no craning.
const TABLE_PANEL_POINTS: Vec2 = Vec2::new(980.0, 420.0);
const PANEL_METRES_PER_POINT: f32 = 0.0024;
/// From the head to the panel's middle. Eyes rest at this distance, and a little below the level.
const PANEL_OFFSET: Vec3 = Vec3::new(0.0, -0.1, -1.8);
const PANEL_SCALE: f32 = 2.0;
/// Times that a frame is laid out again. Text that alone fills the atlas of letters moves it each time.
const MOST_RETRIES: u8 = 2;
const NOTICE_SECONDS: f64 = 8.0;
/// How long the controls hint shows after a new device is picked up.
const HINT_SECONDS: f64 = 25.0;

/// What the HUD is drawn on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Surface {
    Screen { size: Vec2, scale: f32 },
    Panel { head: Place, rotation: Quat },
}

impl Default for Surface {
    fn default() -> Self {
        Self::Panel {
            head: Place::ORIGIN,
            rotation: Quat::IDENTITY,
        }
    }
}

/// What the HUD shows besides the game's own data.
pub(crate) struct Showing<'a> {
    pub(crate) now: f64,
    pub(crate) playing: bool,
    pub(crate) surface: Surface,
    pub(crate) camera: &'a Camera,
    /// Whether the game is played by pointing at its floor.
    pub(crate) pointing: bool,
    /// Whether it is aimed from behind, with a stroke to wind up.
    pub(crate) chasing: bool,
    /// Whether the player has a free camera, and no body.
    pub(crate) watching: bool,
    pub(crate) devices: &'a Devices,
    pub(crate) settings: &'a Settings,
    pub(crate) menu: &'a Menu,
    pub(crate) presence: &'a Presence,
    pub(crate) mouthpiece: Mouthpiece,
    /// From a headset's tracking space to the scene.
    pub(crate) tracking_space: Affine3A,
    pub(crate) headset_hint: String,
    /// The renderer's figures, if they are asked for.
    pub(crate) table: Option<Table>,
    pub(crate) link: Badge,
    pub(crate) trouble: Option<Trouble>,
}

impl Showing<'_> {
    /// Nothing stands for a headset.
    fn device(&self) -> Option<Device> {
        matches!(self.surface, Surface::Screen { .. }).then_some(self.devices.last_used)
    }
}

/// The sky behind the HUD while there is no game to show.
pub(crate) fn waiting_sky() -> Environment {
    Environment {
        zenith: Colour::hex(0x1c_1830),
        horizon: Colour::hex(0x53_3a6e),
        ground: Colour::hex(0x1c_1830),
        ..Environment::default()
    }
}

/// A device, and whether the view is from outside, is played by pointing, and chases.
type Scheme = (Option<Device>, [bool; 3]);

pub(crate) struct Hud {
    pub(crate) shell_shows_trouble: bool,
    pub(crate) flash: flash::Flash,
    printer: Printer,
    labels: labels::Labels,
    notice: Option<(f64, String)>,
    /// The device and kind of view that the hint is for, and since when.
    hint: Option<(Scheme, f64)>,
}

impl Hud {
    pub(crate) fn new() -> Self {
        Self {
            shell_shows_trouble: false,
            flash: flash::Flash::default(),
            printer: Printer::new(),
            labels: labels::Labels::default(),
            notice: None,
            hint: None,
        }
    }

    pub(crate) fn set_lettering(&mut self, lettering: Lettering) {
        self.printer.set_lettering(lettering);
    }

    pub(crate) fn notify(&mut self, now: f64, text: String) {
        if self.notice() != Some(&text) {
            log::warn!("{text}");
        }
        self.tell(now, text);
    }

    /// The same, of something that is not worth a line in the log.
    pub(crate) fn tell(&mut self, now: f64, text: String) {
        self.notice = Some((now, text));
    }

    pub(crate) fn notice(&self) -> Option<&str> {
        self.notice.as_ref().map(|(_, text)| text.as_str())
    }

    pub(crate) fn draw(&mut self, showing: &Showing<'_>, scene: &mut Scene) {
        let (size, scale) = match showing.surface {
            Surface::Screen { size, scale } => (size, scale),
            Surface::Panel { .. } if showing.pointing => (TABLE_PANEL_POINTS, PANEL_SCALE),
            Surface::Panel { .. } => (PANEL_POINTS, PANEL_SCALE),
        };
        self.printer.high_contrast = showing.settings.high_contrast;
        let (text_size, mut retries) = (showing.settings.text_size, 0..MOST_RETRIES);
        let (overlay, menu, held) = loop {
            self.printer.begin(size, scale);
            let overlay = self.lay_out(showing, size, &scene.hud);
            (self.labels).lay_out(&self.printer, text_size, showing.presence, scene);
            let menu = (showing.menu).paint(&self.printer, showing, size, &scene.hud);
            let held =
                paper::held(&self.printer, text_size, scene).filter(|_| !showing.menu.is_open());
            if !self.printer.end(scene) || retries.next().is_none() {
                break (overlay, menu, held);
            }
            self.labels = labels::Labels::default();
        };

        self.labels
            .place(&self.printer, showing.camera, size, scene);
        let overlay = match showing.surface {
            Surface::Screen { .. } => (
                overlay,
                Anchor::Screen,
                Affine3A::from_scale(size.recip().extend(1.0)),
            ),
            Surface::Panel { head, rotation } => {
                let scale = Vec3::new(1.0, -1.0, 1.0) * PANEL_METRES_PER_POINT;
                let corner = PANEL_OFFSET - (size / 2.0).extend(0.0) * scale;
                let corner = head.minus(scene.origin) + rotation * corner;
                (
                    overlay,
                    Anchor::Panel,
                    Affine3A::from_scale_rotation_translation(scale, rotation, corner),
                )
            }
        };
        for (canvas, anchor, placement) in held.into_iter().chain([overlay]).chain(menu) {
            (self.printer).publish(canvas, anchor, placement, &mut scene.sheets);
        }
    }

    fn lay_out(&mut self, showing: &Showing<'_>, size: Vec2, data: &parlor_scene::Hud) -> Canvas {
        let now = showing.now;
        self.notice
            .take_if(|(since, _)| now - *since > NOTICE_SECONDS);
        let view = [
            showing.camera.is_orthographic(),
            showing.pointing,
            showing.chasing,
        ];
        let controls = (showing.device(), view);
        self.hint
            .take_if(|(hinted, _)| *hinted != controls || !showing.playing);
        let (_, since) = self.hint.get_or_insert((controls, now));
        let hinting = now - *since < HINT_SECONDS || data.countdown.is_some();

        let mut page = layout::Page::new(self.printer.canvas(), size, showing);
        if showing.menu.is_open() {
            return page.canvas;
        }
        if showing.playing {
            page.game(data);
            page.captions(&data.captions);
            let has_chat = page.chat();
            let is_cramped = data.kit.is_some() || page.is_low();
            let has_news = self.notice().is_some() || has_chat && page.hint_is_above_sticks();
            let is_covered = data.board.is_some() || is_cramped && has_news;
            if hinting && !is_covered && layout::loose_paper(data).is_none() {
                page.hint(data);
            }
        }
        page.badge();
        showing.table.iter().for_each(|table| page.figures(table));
        if let Some(text) = self.notice() {
            page.notice(text);
        }
        if !self.shell_shows_trouble || showing.device().is_none() {
            page.trouble();
        }
        page.canvas
    }
}
