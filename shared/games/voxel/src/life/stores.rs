//! Chests and furnaces: what they hold, what is spilt when they break, and the cooking.

use super::{News, Stage, System};
use crate::grid::{Tract, middle};
use crate::item::{Stack, pour, split, stow};
use crate::pack::{CHEST_SLOTS, FURNACE_SLOTS};
use crate::stock::Store;
use crate::tables::{TUNING, cooked, fuel_seconds, ticks};
use glam::IVec3;
use parlor_voxels::Block;

/// Ticks between looks at each furnace.
const STEP: u32 = 6;

fn slots_of(block: Block) -> usize {
    match block.base() {
        Block::CHEST => CHEST_SLOTS,
        Block::FURNACE | Block::LIT_FURNACE => FURNACE_SLOTS,
        _ => 0,
    }
}

/// Goes on by one step. Fuel is lit only for something that can be cooked and has room when it is done.
fn cook(furnace: &mut Store) {
    let [raw, fuel, done] = &mut furnace.slots[..] else {
        return;
    };
    let fits = |made: &Stack| {
        done.is_none_or(|held| {
            held.item == made.item && held.count + made.count <= held.item.most()
        })
    };
    let mut made = raw.and_then(|stack| cooked(stack.item)).filter(fits);
    if furnace.fuel == 0
        && made.is_some()
        && let Some((item, seconds)) = fuel.and_then(|it| Some((it.item, fuel_seconds(it.item)?)))
    {
        split(fuel, 1);
        *fuel = fuel.or(item.leaves().map(|left| Stack::of(left, 1)));
        furnace.fuel = ticks(seconds.into());
        furnace.full_fuel = furnace.fuel;
    }
    furnace.cooked = (furnace.cooked + STEP) * u32::from(made.is_some() && furnace.fuel > 0);
    furnace.fuel = furnace.fuel.saturating_sub(STEP);
    if furnace.cooked >= ticks(TUNING.cooking_seconds) {
        split(raw, 1);
        pour(&mut made, done, u8::MAX);
        furnace.cooked = 0;
    }
}

#[derive(Default)]
pub(super) struct Stores;

impl Stores {
    fn open<'a>(stage: &'a mut Stage<'_>, at: IVec3) -> &'a mut Store {
        let slots = vec![None; slots_of(stage.block(at))];
        (stage.keeper.stock.stores.entry(at.into())).or_insert(Store {
            slots,
            ..Store::default()
        })
    }
}

impl System for Stores {
    fn hear(&mut self, stage: &mut Stage<'_>, news: &News) {
        match news {
            News::Changed { at, was, now, .. }
                if slots_of(*was) > 0 && slots_of(*was) != slots_of(*now) =>
            {
                let store = stage
                    .keeper
                    .stock
                    .stores
                    .remove(&at.to_array())
                    .unwrap_or_default();
                stage.scatter(middle(*at), store.slots.into_iter().flatten());
            }
            News::Worked(_, at, block) if slots_of(*block) > 0 => drop(Self::open(stage, *at)),
            News::Stocked(at, stacks) if slots_of(stage.block(*at)) > 0 => {
                let store = Self::open(stage, *at);
                stacks
                    .iter()
                    .for_each(|stack| stow(&mut Some(*stack), &mut store.slots));
            }
            _ => {}
        }
    }

    fn tick(&mut self, stage: &mut Stage<'_>) {
        if !stage.every(STEP, 0) {
            return;
        }
        let (stock, mut switched) = (&mut stage.keeper.stock, Vec::new());
        let is_busy = |store: &Store| {
            store.slots.len() == FURNACE_SLOTS && (store.full_fuel > 0 || store.slots[0].is_some())
        };
        for (at, furnace) in stock.stores.iter_mut().filter(|(_, store)| is_busy(store)) {
            let before = (furnace.slots.clone(), furnace.full_fuel > 0);
            // It stays lit from one piece of fuel to the next.
            furnace.full_fuel *= u32::from(furnace.fuel > 0);
            cook(furnace);
            if before.0 != furnace.slots {
                stock.changed.insert(Tract::of((*at).into()));
            }
            if before.1 != (furnace.full_fuel > 0) {
                switched.push((IVec3::from(*at), !before.1));
            }
        }
        for (at, is_lit) in switched {
            let block = stage.block(at);
            if slots_of(block) == FURNACE_SLOTS {
                stage.set(
                    at,
                    [Block::FURNACE, Block::LIT_FURNACE][usize::from(is_lit)]
                        .with_state(block.state()),
                );
            }
        }
    }
}
