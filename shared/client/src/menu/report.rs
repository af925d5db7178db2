//! The menus' part of the diagnostics, by which a test drives them as a player does.

use super::keyboard::PASSWORD_PAGE;
use super::layout::Placed;
use super::page::Look;
use super::{Menu, Taps};
use crate::hud::{Area, WRIST_BUTTON};
use serde_json::{Value, json};

impl Menu {
    pub(super) fn report(&self, taps: &Taps) -> Value {
        let visit = self.trail.last();
        let place = |area: Area| match &self.reach {
            Some(reach) => json!(reach.menu().map(|plane| plane.locate(area.middle()))),
            None => json!(area.middle()),
        };
        let item = |(_, placed): (_, &Placed)| {
            let shown = (placed.leaf).is_none_or(|own| Some(own) == visit.map(|visit| visit.leaf));
            let (value, [less, main]) = match placed.item.look {
                Look::Switch(on) => (json!(on), [None, Some(placed.area)]),
                Look::Stepper(_) => {
                    let arrows = placed.arrows(self.layout.unit);
                    (json!(placed.item.detail), arrows.map(Some))
                }
                _ => (json!(placed.item.detail), [None, Some(placed.area)]),
            };
            json!({
                "id": placed.item.id,
                "label": placed.item.label,
                "value": value,
                "row": placed.row,
                "at": main.filter(|_| shown).map(place),
                "less_at": less.filter(|_| shown).map(place),
            })
        };
        let inert = self.layout.items.iter().map(|placed| &placed.item);
        let texts = inert
            .filter(|item| item.deed.is_none() && self.layout.name != PASSWORD_PAGE)
            .flat_map(|item| [&item.label, &item.detail]);
        json!({
            "page": visit.map(|_| self.layout.name),
            "focus": visit.map(|visit| &visit.focus),
            "items": self.layout.choices().map(item).collect::<Value>(),
            "texts": texts.filter(|text| !text.is_empty()).collect::<Vec<_>>(),
            "message": self.layout.message.as_ref().map(|(_, text)| text),
            "clicks": self.clicks[0],
            "button": match &self.reach {
                Some(reach) => json!(reach.wrist.locate(WRIST_BUTTON.middle())),
                None => json!(taps.button.middle()),
            },
            "pockets": match &self.reach {
                Some(reach) => json!(Vec::from_iter(reach.pockets.iter().map(|(_, area)| reach.wrist.locate(area.middle())))),
                None => json!(Vec::from_iter(taps.pockets.iter().map(|(_, area)| area.middle()))),
            },
        })
    }
}
