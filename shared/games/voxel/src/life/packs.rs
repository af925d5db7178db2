//! Keeps each player told of what they carry and have open, and their body in step with it.

use super::{News, Stage, System};
use crate::grid::middle;
use crate::item::Item;
use crate::pack::{Pack, WORN};
use crate::stock::Survivor;
use crate::tables::{Role, TUNING, ticks};
use crate::wire::pack_region;
use parlor_protocol::{SeatId, encode};
use parlor_voxels::{Block, Shape};
use std::collections::BTreeMap;

/// Metres beyond which what a player has open closes.
const LEASH: f32 = 10.0;

pub(super) fn armour(survivor: &Survivor) -> u8 {
    let points = |item: Item| match item.role() {
        Role::Armour { points, .. } => points,
        _ => 0,
    };
    survivor.slots[WORN]
        .iter()
        .flatten()
        .map(|stack| points(stack.item))
        .sum()
}

#[derive(Default)]
pub(super) struct Packs {
    /// As each was last sent, but for the count of openings.
    sent: BTreeMap<SeatId, (Pack, u8, bool)>,
}

impl System for Packs {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        if let News::Worked(seat, at, block) = *news
            && (block == Block::WORKBENCH || block.kind().shape == Shape::Fronted)
        {
            let (_, openings, at_bench) = self.sent.entry(seat).or_default();
            (*openings, *at_bench) = (openings.wrapping_add(1), block == Block::WORKBENCH);
            stage.keeper.stock.opened.insert(seat, at.into());
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        let stock = &mut stage.keeper.stock;
        for (seat, survivor) in &stock.survivors {
            let Some(body) = stage
                .table
                .players
                .get_mut(seat)
                .map(|player| &mut player.body)
            else {
                continue;
            };
            body.hotbar.0 = std::array::from_fn(|slot| {
                survivor.slots[slot].map_or(Item::NOTHING, |stack| stack.item)
            });
            (body.health, body.food, body.armour) =
                (survivor.health, survivor.food, armour(survivor));
            body.air = (survivor
                .air
                .saturating_mul(20)
                .div_ceil(ticks(TUNING.air_seconds)))
            .min(20) as u8;
            (body.dead, body.burning) = (survivor.health == 0, survivor.burning > 0);
            body.drawing &= body.held().role() == Role::Bow;

            let is_near = |at: &&[i32; 3]| {
                middle((**at).into()).minus(body.eyes()).length() < LEASH && !body.dead
            };
            let store = stock
                .opened
                .get(seat)
                .filter(is_near)
                .and_then(|at| stock.stores.get(at));
            if store.is_none() {
                stock.opened.remove(seat);
            }
            let (sent, openings, at_bench) = self.sent.entry(*seat).or_default();
            let gauges = store.map_or([0; 2], |it| {
                [
                    (it.cooked, ticks(TUNING.cooking_seconds)),
                    (it.fuel, it.full_fuel),
                ]
                .map(|(part, whole)| (part * 16).div_ceil(whole.max(1)).min(16) as u8)
            });
            let slots = survivor
                .slots
                .iter()
                .chain(store.into_iter().flat_map(|store| &store.slots));
            if !slots.clone().eq(&sent.slots) || (gauges, *openings) != (sent.gauges, sent.openings)
            {
                *sent = Pack {
                    slots: slots.copied().collect(),
                    gauges,
                    openings: *openings,
                    at_bench: *at_bench,
                };
                // It is far within any region's limit.
                let _ = stage.table.regions.put(pack_region(*seat), encode(sent));
            }
        }
    }

    fn forget(&mut self, seat: SeatId) {
        self.sent.remove(&seat);
    }
}
