//! A player's slots and those of what they have open, as one numbered list that both ends know.

use crate::item::{Slot, Stack, pour, split, stow};
use crate::tables::{Recipe, Role, Station, cooked, fuel_seconds};
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub(crate) const HOTBAR: Range<usize> = 0..9;
pub(crate) const BAG: Range<usize> = 9..36;
pub(crate) const CARRIED: Range<usize> = 0..36;
/// From the head to the feet.
pub(crate) const WORN: Range<usize> = 36..40;
/// A player's own slots. Those of a chest or a furnace follow.
pub(crate) const OWN: usize = 40;
pub(crate) const CHEST_SLOTS: usize = 27;
/// What is cooked, the fuel, and what is done.
pub(crate) const FURNACE_SLOTS: usize = 3;

/// All that a player's pack page shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pack {
    pub(crate) slots: Vec<Slot>,
    /// For a furnace, in sixteenths: how far the cooking has come, and the fuel that is left.
    pub(crate) gauges: [u8; 2],
    /// Counts the times that they have opened something.
    pub(crate) openings: u8,
    /// Whether the last was a workbench.
    pub(crate) at_bench: bool,
}

impl Pack {
    pub(crate) fn carried(&self) -> &[Slot] {
        self.slots.get(CARRIED).unwrap_or_default()
    }
}

fn is_furnace(slots: &[Slot]) -> bool {
    slots.len() == OWN + FURNACE_SLOTS
}

fn admit(slots: &[Slot], index: usize, stack: Slot) -> Result<(), &'static str> {
    let Some(Stack { item, .. }) = stack else {
        return Ok(());
    };
    let is_worn_there = matches!(item.role(), Role::Armour { place, .. } if WORN.start + usize::from(place) == index);
    match index.checked_sub(OWN).filter(|_| is_furnace(slots)) {
        _ if WORN.contains(&index) && !is_worn_there => Err("That is not worn there."),
        Some(0) if cooked(item).is_none() => Err("A furnace makes nothing of that."),
        Some(1) if fuel_seconds(item).is_none() => Err("That does not burn."),
        Some(2) => Err("That slot is for what the furnace makes."),
        _ => Ok(()),
    }
}

/// Moves up to `count`. A whole stack changes places with one that is unlike it.
pub(crate) fn shift(
    slots: &mut [Slot],
    [from, to]: [usize; 2],
    count: u8,
) -> Result<(), &'static str> {
    if from == to || from.max(to) >= slots.len() {
        return Ok(());
    }
    let (mut given, mut held) = (slots[from], slots[to]);
    admit(slots, to, given)?;
    pour(&mut given, &mut held, count);
    if given == slots[from] && given.is_some_and(|stack| count >= stack.count) {
        admit(slots, from, held)?;
        (given, held) = (held, given);
    }
    (slots[from], slots[to]) = (given, held);
    Ok(())
}

/// Moves a stack to where it most likely belongs: across to what is open, onto the body, or between
/// the hotbar and the bag.
pub(crate) fn send(slots: &mut [Slot], from: usize) -> Result<(), &'static str> {
    let Some(stack) = slots.get(from).copied().flatten() else {
        return Ok(());
    };
    let to = match stack.item.role() {
        _ if !CARRIED.contains(&from) => CARRIED,
        _ if is_furnace(slots) => {
            // A log can be either, and is fuel once something is there to cook.
            let burns = fuel_seconds(stack.item).is_some()
                && slots[OWN].is_some_and(|held| held.item != stack.item);
            let to = OWN + usize::from(burns || cooked(stack.item).is_none());
            return shift(slots, [from, to], u8::MAX);
        }
        _ if slots.len() > OWN => OWN..slots.len(),
        Role::Armour { place, .. } => {
            return shift(slots, [from, WORN.start + usize::from(place)], 1);
        }
        _ if HOTBAR.contains(&from) => BAG,
        _ => HOTBAR,
    };
    let mut given = slots[from].take();
    stow(&mut given, &mut slots[to]);
    slots[from] = given;
    match given == Some(stack) {
        true => Err("There is no room for that."),
        false => Ok(()),
    }
}

/// What is carried after a recipe has been made from it.
pub(crate) fn craft(
    carried: &[Slot],
    recipe: &Recipe,
    has_bench: bool,
) -> Result<Vec<Slot>, &'static str> {
    if recipe.station == Station::Furnace {
        return Err("That is made in a furnace.");
    }
    let mut slots = carried.to_vec();
    for need in &recipe.needs {
        let mut wanted = need.count;
        // From the back, so that the hotbar is the last to change.
        for slot in slots
            .iter_mut()
            .rev()
            .filter(|slot| slot.is_some_and(|it| need.takes(it.item)))
        {
            wanted -= split(slot, wanted).map_or(0, |taken| taken.count);
        }
        if wanted > 0 {
            return Err("You lack something for that.");
        }
    }
    let mut made = Some(recipe.makes);
    stow(&mut made, &mut slots);
    match made {
        _ if recipe.station == Station::Workbench && !has_bench => {
            Err("That is made at a workbench.")
        }
        Some(_) => Err("There is no room for that."),
        None => Ok(slots),
    }
}
