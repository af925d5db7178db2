//! Gives each item of a page its place, and cuts a long page into leaves.
//!
//! Nothing scrolls, because a ray, a fingertip and a gaze can all press, and none drags well.

use super::page::{Deed, Item, Look, Page};
use crate::hud::{Area, Icon};
use glam::Vec2;

/// Measures in units, which are the height of ordinary text. A row is a fingertip high on a phone.
const ROW: f32 = 2.75;
const GAP: f32 = 0.35;
const PADDING: f32 = 0.7;
const WIDEST: f32 = 31.0;
/// The least width at which a label and its control, or two tiles, stand side by side.
const WIDE: f32 = 20.0;
const MESSAGE_LINE: f32 = 1.1;
/// Of a message's letter, with room for words that wrap.
const MESSAGE_LETTER: f32 = 0.5;

/// Where the menus may be, in points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Frame {
    pub(super) area: Area,
    /// Points in the height of ordinary text.
    pub(super) unit: f32,
    /// How much of the spare height is above the panel.
    pub(super) sag: f32,
}

impl Frame {
    pub(super) fn is_wide(&self) -> bool {
        self.area.size.x >= WIDE * self.unit
    }
}

#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub(super) item: Item,
    pub(super) area: Area,
    /// The header is row 0.
    pub(super) row: usize,
    /// With none, it is on every leaf.
    pub(super) leaf: Option<usize>,
}

impl Placed {
    /// A stepper's two arrows.
    pub(super) fn arrows(&self, unit: f32) -> [Area; 2] {
        let side = self.area.size.y.min(ROW * unit);
        let width = match self.area.size.y > side * 1.2 {
            true => self.area.size.x,
            false => (self.area.size.x * 0.56).min(unit * 14.0),
        };
        [width, side].map(|left| Area::new(self.area.end() - Vec2::new(left, side), [side; 2]))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    pub(super) name: &'static str,
    pub(super) unit: f32,
    pub(super) panel: Area,
    pub(super) heading: (Area, String, String),
    pub(super) message: Option<(Area, String)>,
    pub(super) items: Vec<Placed>,
    pub(super) leaves: usize,
}

/// What the header has besides the page's title.
pub(super) struct Header {
    pub(super) back: bool,
    pub(super) close: bool,
    pub(super) message: Option<String>,
}

fn height(row: &[Item], wide: bool) -> f32 {
    let of = |item: &Item| match item.look {
        Look::Stepper(_) if !wide => ROW + 1.6,
        Look::Button if item.picture.is_some() => ROW + 1.6,
        Look::Button if item.detail.len() > 40 => ROW + 1.1,
        Look::Note if !wide && row.len() == 1 => ROW * 2.0,
        Look::Invitation => 13.0,
        _ => ROW,
    };
    row.iter().map(of).fold(0.0, f32::max) + GAP
}

impl Layout {
    pub(super) fn new(page: Page, header: Header, frame: &Frame) -> Self {
        let wide = frame.is_wide();
        let width = frame.area.size.x.min(WIDEST * frame.unit);
        let message = header.message.as_ref().map_or(0.0, |text| {
            let length = text.chars().count() as f32 * MESSAGE_LETTER * frame.unit;
            (length / width).ceil().min(5.0) * MESSAGE_LINE + GAP * 2.0
        });
        let footer = f32::from(!page.footer.is_empty()) * (ROW + GAP);
        let fixed = PADDING * 2.0 + ROW + GAP + message + footer;
        let heights: Vec<_> = page.rows.iter().map(|row| height(row, wide)).collect();
        let least = match page.whole {
            true => heights.iter().sum(),
            false => heights.iter().copied().fold(0.0, f32::max),
        };
        let unit = frame.unit.min(frame.area.size.y / (fixed + least));
        let room = frame.area.size.y / unit - fixed + 0.01;

        let (mut leaf, mut filled, mut body) = (0, 0.0, 0.0_f32);
        let mut tops = Vec::new();
        for height in &heights {
            if filled + height > room {
                (leaf, filled) = (leaf + 1, 0.0);
            }
            tops.push((leaf, filled));
            filled += height;
            body = body.max(filled);
        }
        let size = Vec2::new(width, (fixed + body) * unit);
        let corner = frame.area.corner + (frame.area.size - size) * Vec2::new(0.5, frame.sag);
        let strip = |top: f32, height: f32| {
            let inset = Vec2::new(PADDING, PADDING + top) * unit;
            Area::new(corner + inset, [width - inset.x * 2.0, height * unit])
        };
        let mut layout = Self {
            name: page.name,
            unit,
            panel: Area::new(corner, size),
            leaves: leaf + 1,
            ..Self::default()
        };
        let heading = layout.place_header(&header, strip(0.0, ROW));
        layout.heading = (heading, page.title, page.subtitle);
        layout.message = header
            .message
            .map(|text| (strip(ROW + GAP * 2.0, message - GAP), text));
        let top = ROW + GAP * 2.0 + message;
        let rows = page.rows.into_iter().zip(tops).zip(heights);
        for (index, ((items, (leaf, below)), height)) in rows.enumerate() {
            layout.place(
                items,
                strip(top + below, height - GAP),
                index + 1,
                Some(leaf),
            );
        }
        let last = layout.items.last().map_or(0, |placed| placed.row) + 1;
        layout.place(page.footer, strip(top + body, ROW), last, None);
        layout
    }

    /// Returns what is left for the title.
    fn place_header(&mut self, header: &Header, mut strip: Area) -> Area {
        let (side, pitch) = (strip.size.y, strip.size.y + GAP * self.unit);
        let key = |id, label, icon, deed| Item::new(id, label, deed).look(Look::Key).icon(icon);
        if header.back {
            let back = key("back", "Back", Icon::Back, Deed::Back);
            self.place(vec![back], Area::new(strip.corner, [side; 2]), 0, None);
            strip = Area::new(strip.corner + Vec2::X * pitch, strip.size - Vec2::X * pitch);
        }
        let mut keys = Vec::new();
        if self.leaves > 1 {
            keys.push(key("previous", "Previous", Icon::Up, Deed::Leaf(-1)));
            keys.push(key("next", "Next", Icon::Down, Deed::Leaf(1)));
        }
        // A narrow header has room for the title only without it, and Back leads there too.
        if header.close && !(header.back && self.leaves > 1 && strip.size.x < pitch * 6.0) {
            keys.push(key("close", "Close", Icon::Close, Deed::Close));
        }
        let width = keys.len() as f32 * pitch - GAP * self.unit;
        let corner = strip.end() - Vec2::new(width, side);
        self.place(keys, Area::new(corner, [width, side]), 0, None);
        Area::new(strip.corner, strip.size - Vec2::X * width)
    }

    fn place(&mut self, items: Vec<Item>, strip: Area, row: usize, leaf: Option<usize>) {
        let gap = GAP * self.unit * if items.len() > 6 { 0.6 } else { 1.0 };
        let pitch = (strip.size.x + gap) / items.iter().map(|item| item.span).sum::<f32>();
        let mut corner = strip.corner;
        for item in items {
            let area = Area::new(corner, [item.span * pitch - gap, strip.size.y]);
            corner.x += item.span * pitch;
            self.items.push(Placed {
                item,
                area,
                row,
                leaf,
            });
        }
    }

    /// The items that can have the focus, with their indices.
    pub(super) fn choices(&self) -> impl Iterator<Item = (usize, &Placed)> + Clone {
        let items = self.items.iter().enumerate();
        items.filter(|(_, placed)| placed.item.deed.is_some())
    }

    pub(super) fn find(&self, id: &str) -> Option<&Placed> {
        let mut choices = self.choices().map(|(_, placed)| placed);
        choices.find(|placed| placed.item.id == id)
    }

    /// The item at a point of a leaf, and what a press there does. The gaps count as near misses.
    pub(super) fn hit(&self, point: Vec2, leaf: usize) -> Option<(&Placed, Option<Deed>)> {
        let slack = GAP * self.unit / 2.0;
        let (_, placed) = self.choices().find(|(_, placed)| {
            placed.leaf.is_none_or(|own| own == leaf) && placed.area.grown(slack).holds(point)
        })?;
        let deed = match (&placed.item.look, placed.item.deed) {
            (Look::Stepper(_), Some(Deed::Step(knob, _))) => {
                let mut arrows = placed.arrows(self.unit).into_iter().zip([-1, 1]);
                let arrow = arrows.find(|(area, _)| area.grown(slack * 3.0).holds(point));
                arrow.map(|(_, way)| Deed::Step(knob, way))
            }
            (_, deed) => deed,
        };
        Some((placed, deed))
    }

    /// The next item along a row, round its ends.
    pub(super) fn beside(&self, from: &Placed, way: i8) -> Option<&Placed> {
        let row = self.choices().filter(|(_, placed)| placed.row == from.row);
        let row: Vec<_> = row.map(|(_, placed)| placed).collect();
        let at = row.iter().position(|placed| placed.area == from.area)?;
        Some(row[wrapped(at, way, row.len())])
    }

    /// The nearest item of the next row down or up, round the page's ends.
    pub(super) fn beneath(&self, from: &Placed, way: i8) -> Option<&Placed> {
        let mut rows: Vec<_> = self.choices().map(|(_, placed)| placed.row).collect();
        rows.dedup();
        let at = rows.iter().position(|row| *row == from.row)?;
        let row = rows[wrapped(at, way, rows.len())];
        // Between two that are as near, the left one is first.
        let away = |placed: &&Placed| (placed.area.middle().x - from.area.middle().x + 1.0).abs();
        let choices = self.choices().map(|(_, placed)| placed);
        choices
            .filter(|placed| placed.row == row)
            .min_by(|a, b| away(a).total_cmp(&away(b)))
    }
}

/// One step from `index` among `count`, round the ends.
pub(super) fn wrapped(index: usize, way: i8, count: usize) -> usize {
    (index + count).wrapping_add_signed(way.into()) % count
}
