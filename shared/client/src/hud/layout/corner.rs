//! The top left corner of the HUD: the button for the menu, and the badge of the link.

use super::{Page, WARNING};
use crate::devices::Devices;
use crate::hud::canvas::{CARD, GOOD, MUTED, PAPER};
use crate::hud::{Area, Icon, Showing};
use crate::presence::Feed;
use crate::settings::Settings;
use glam::Vec2;
use parlor_protocol::Transport;

/// Units between the HUD and the edges.
pub(super) const MARGIN: f32 = 0.75;
/// Units in the side of the menu's button, and from one row of cards to the next.
const BUTTON: f32 = 2.6;
const ROW: f32 = 2.9;
/// Seconds of round trip above which play feels late.
const SLOW_PING: f32 = 0.15;

/// Points in the height of ordinary text on a screen of this size.
pub(super) fn screen_unit(size: Vec2, settings: &Settings) -> f32 {
    ((size.min_element() / 42.0).clamp(13.0, 26.0) * settings.text_size).round()
}

pub(crate) fn safe_area(size: Vec2, devices: &Devices) -> Area {
    let insets = devices.safe_area;
    Area::new(insets.low, size - insets.low - insets.high)
}

pub(crate) fn menu_button(size: Vec2, devices: &Devices, settings: &Settings) -> Area {
    let unit = screen_unit(size, settings);
    let corner = safe_area(size, devices).corner + unit * MARGIN;
    Area::new(corner, [unit * BUTTON; 2])
}

/// Nobody may forget that a camera or a screen is shared.
pub(crate) fn sharing_words(showing: &Showing<'_>) -> Option<&'static str> {
    showing.presence.pictures.feed.map(|feed| match feed {
        Feed::Camera => "Sharing your camera",
        _ => "Sharing your screen",
    })
}

/// What the badge says, and whether all is as usual.
pub(in crate::hud) fn link_words(showing: &Showing<'_>) -> (String, bool) {
    let link = showing.link;
    if let Some(words) = link.transport.and(sharing_words(showing)) {
        return (words.to_owned(), false);
    }
    let name = match link.transport {
        Some(Transport::Quic) => "QUIC",
        Some(Transport::WebTransport) => "WebTransport",
        Some(Transport::WebSocket) => "WebSocket",
        Some(Transport::Local) => return ("Local room".to_owned(), true),
        None => return ("Not connected".to_owned(), false),
    };
    match link.round_trip {
        None => (name.to_owned(), true),
        Some(seconds) => {
            let healthy = seconds < SLOW_PING;
            let name = if healthy { name } else { "Slow link" };
            (format!("{name} · {:.0} ms", seconds * 1000.0), healthy)
        }
    }
}

impl Page<'_> {
    /// The start of a row of cards, from the top.
    pub(super) fn row(&self, index: u8) -> Vec2 {
        self.inner.corner + Vec2::Y * self.unit * ROW * f32::from(index)
    }

    pub(in crate::hud) fn badge(&mut self) {
        if self.is_for_news() {
            return;
        }
        let unit = self.unit;
        let button = Area::new(self.row(0), [unit * BUTTON; 2]);
        let mut left = button.at(super::LEFT);
        if !self.in_headset() {
            self.canvas
                .card(button.corner, button.size, unit * 0.8, CARD);
            self.canvas
                .icon(Icon::Menu, button.middle(), unit * 0.68, PAPER);
            left.x += unit * ROW;
        }
        (self.canvas).mouthpiece(
            self.showing.mouthpiece,
            left + Vec2::X * unit * 0.95,
            unit * 0.95,
        );
        left.x += unit * 2.2;
        let (text, healthy) = link_words(self.showing);
        // The spaces leave room for the lamp.
        let text = format!("    {text}");
        let (corner, size) = self.card(&[(&text, 0.85, MUTED)], left, super::LEFT);
        let lamp = corner + Vec2::new(unit * 0.95, size.y / 2.0);
        match healthy {
            true => self.canvas.disc(lamp, unit * 0.28, GOOD),
            false => self.canvas.ring(lamp, unit * 0.22, unit * 0.12, WARNING),
        }
    }
}
