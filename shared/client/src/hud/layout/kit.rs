//! Where a kit's hotbar and map go on a screen.

use super::corner::{MARGIN, screen_unit};
use super::{BOTTOM, Page, safe_area};
use crate::devices::{Device, Devices};
use crate::hud::canvas::{CARD, MUTED, PAPER};
use crate::hud::{Area, hotbar};
use crate::kit::Pocket;
use crate::settings::Settings;
use glam::Vec2;
use parlor_scene::{Chart, Kit};

/// Units in the side of a pocket, and of the map.
const POCKET: f32 = 3.2;
const CHART: f32 = 10.0;
/// Points in the side of a pocket on a touch screen: it fits beneath the sticks.
const TOUCHED_POCKET: f32 = 40.0;

pub(crate) fn screen_pockets(
    size: Vec2,
    devices: &Devices,
    settings: &Settings,
    kit: &Kit,
) -> Vec<(Pocket, Area)> {
    let (unit, safe) = (screen_unit(size, settings), safe_area(size, devices));
    let (side, margin) = match devices.last_used {
        Device::Touch => (TOUCHED_POCKET, 0.0),
        _ => (unit * POCKET, unit * MARGIN),
    };
    let pockets = Pocket::all(kit, &[]);
    let count = pockets.len();
    let bar = Vec2::new(count as f32, 1.0) * side.min(safe.size.x / count as f32);
    let corner = safe.at(BOTTOM) - bar * BOTTOM - Vec2::Y * margin;
    hotbar::grid(pockets, Area::new(corner, bar), count)
}

impl Page<'_> {
    pub(super) fn hotbar(&mut self, kit: &Kit) {
        let showing = self.showing;
        let pockets = screen_pockets(self.size, showing.devices, showing.settings, kit);
        hotbar::paint_pockets(&mut self.canvas, kit, &pockets);
        let Some((first, last)) = pockets.first().zip(pockets.last()) else {
            return;
        };
        let bar = Area::new(first.1.corner, last.1.end() - first.1.corner);
        let top = hotbar::paint_meters(&mut self.canvas, kit, bar);
        let (words, colour, strength) = match kit.slots.get(kit.held) {
            Some(ware) if kit.naming > 0.0 && !ware.name.is_empty() => {
                (&ware.name, PAPER, kit.naming)
            }
            _ => (&kit.aimed, MUTED, f32::from(!kit.aimed.is_empty())),
        };
        if strength > 0.0 {
            let text = self.canvas.text(words, self.unit * 0.9, f32::INFINITY);
            let size = text.size + Vec2::new(1.2, 0.3) * self.unit;
            let middle = Vec2::new(self.inner.middle().x, top - size.y * 0.65);
            let fill = CARD.gamma_multiply(strength);
            (self.canvas).card(middle - size / 2.0, size, size.y / 2.0, fill);
            let colour = colour.gamma_multiply(strength);
            self.canvas.write(&text, middle, Vec2::splat(0.5), colour);
        }
    }

    pub(super) fn chart(&mut self, chart: &Chart) {
        let side = (self.unit * CHART).min(self.inner.size.min_element() * 0.28);
        let corner = self.inner.at(Vec2::X) - Vec2::X * side;
        hotbar::paint_chart(&mut self.canvas, chart, Area::new(corner, [side; 2]));
    }
}
