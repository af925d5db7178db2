//! All that the room holds besides blocks, and which tracts' part of it has changed.

use crate::grid::{Tract, block_at};
use crate::item::{Slot, Stack};
use crate::life::{Creature, Mind};
use crate::pack::{BAG, CHEST_SLOTS, FURNACE_SLOTS, OWN};
use crate::tables::{TUNING, Yield, finds, ticks};
use glam::Vec3;
use parlor_play::Random;
use parlor_protocol::SeatId;
use parlor_space::Place;
use parlor_voxels::WorldType;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A player's full health, and their full stomach.
pub(crate) const FULL: u8 = 20;

/// What survival keeps of a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Survivor {
    pub(crate) slots: Vec<Slot>,
    pub(crate) health: u8,
    pub(crate) food: u8,
    /// Ticks.
    pub(crate) air: u32,
    pub(crate) burning: u32,
    pub(crate) bed: Option<[i32; 3]>,
}

impl Default for Survivor {
    fn default() -> Self {
        Self {
            slots: vec![None; OWN],
            health: FULL,
            food: FULL,
            air: ticks(TUNING.air_seconds),
            burning: 0,
            bed: None,
        }
    }
}

impl Survivor {
    /// Only generated land has all that they need, so to any other they bring a starter pack.
    pub(crate) fn newcomer(world: WorldType, random: &mut Random) -> Self {
        let mut newcomer = Self::default();
        if world != WorldType::Generated {
            let brought = Yield::roll(finds("lawn"), random);
            for (slot, stack) in newcomer.slots[BAG].iter_mut().zip(brought) {
                *slot = Some(stack);
            }
        }
        newcomer
    }
}

/// What a chest or a furnace holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Store {
    pub(crate) slots: Vec<Slot>,
    /// A furnace's ticks: of cooking so far, of fuel that is left, and of that fuel when it was lit.
    pub(crate) cooked: u32,
    pub(crate) fuel: u32,
    pub(crate) full_fuel: u32,
}

/// A stack on the ground, or on its way there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dropped {
    pub(crate) stack: Stack,
    pub(crate) place: Place,
    #[serde(skip)]
    pub(crate) velocity: Vec3,
    /// Ticks before it can be picked up.
    #[serde(skip)]
    pub(crate) delay: u8,
    #[serde(skip)]
    pub(crate) is_resting: bool,
}

impl Dropped {
    pub(crate) const fn at(place: Place, stack: Stack) -> Self {
        Self {
            stack,
            place,
            velocity: Vec3::ZERO,
            delay: 0,
            is_resting: false,
        }
    }
}

/// One tract's part of the stock, as it is saved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) stores: Vec<([i32; 3], Store)>,
    pub(crate) loot: Vec<Dropped>,
    pub(crate) creatures: Vec<Creature>,
    /// Whether its ruins have been built.
    pub(crate) settled: bool,
}

impl Contents {
    pub(crate) fn is_empty(&self) -> bool {
        self.stores.is_empty() && self.loot.is_empty() && self.creatures.is_empty() && !self.settled
    }

    /// Whether it could be a tract's.
    pub(crate) fn is_sound(&self, tract: Tract, is_near: impl Fn(Place) -> bool) -> bool {
        let is_here = |place: Place| is_near(place) && tract_at(place) == tract;
        let is_store = |(at, store): &([i32; 3], Store)| {
            Tract::of((*at).into()) == tract
                && [CHEST_SLOTS, FURNACE_SLOTS].contains(&store.slots.len())
                && store.slots.iter().flatten().all(Stack::is_sound)
                && store.cooked.max(store.fuel).max(store.full_fuel) < 1 << 24
        };
        self.stores.iter().all(is_store)
            && (self.loot.iter()).all(|loot| loot.stack.is_sound() && is_here(loot.place))
            && (self.creatures.iter()).all(|it| is_here(it.place) && it.yaw.is_finite())
    }
}

pub(crate) fn tract_at(place: Place) -> Tract {
    Tract::of(block_at(place))
}

/// Those of one tract's, by their numbers.
pub(crate) type Heap = BTreeMap<u32, Dropped>;

#[derive(Default)]
pub(crate) struct Stock {
    /// Each player of a survival world, once their save has been read.
    pub(crate) survivors: BTreeMap<SeatId, Survivor>,
    pub(crate) stores: BTreeMap<[i32; 3], Store>,
    /// The one that each player has open.
    pub(crate) opened: BTreeMap<SeatId, [i32; 3]>,
    pub(crate) loot: BTreeMap<Tract, Heap>,
    pub(crate) creatures: BTreeMap<u32, Creature>,
    pub(crate) settled: BTreeSet<Tract>,
    /// Stacks that wait for their tract to be read. They are saved with the world's header.
    pub(crate) strays: Vec<Dropped>,
    /// Players' arrows in flight, which are saved as strays.
    pub(crate) airborne: Vec<Dropped>,
    /// The tracts that must be saved.
    pub(crate) changed: BTreeSet<Tract>,
    numbers: u32,
}

impl Stock {
    /// One that nothing else has had.
    pub(crate) fn number(&mut self) -> u32 {
        self.numbers = self.numbers.wrapping_add(1);
        self.numbers
    }

    pub(crate) fn add_creature(&mut self, creature: Creature) {
        self.changed.insert(tract_at(creature.place));
        let number = self.number();
        self.creatures.insert(number, creature);
    }

    pub(crate) fn contents(&self, tract: Tract) -> Contents {
        let [x, end] = [0, Tract::SIDE].map(|along| [tract.first().x + along, i32::MIN, 0]);
        let stores =
            (self.stores.range(x..end)).filter(|(at, _)| Tract::of((**at).into()) == tract);
        let creatures = self
            .creatures
            .values()
            .filter(|it| tract_at(it.place) == tract);
        Contents {
            stores: stores.map(|(at, store)| (*at, store.clone())).collect(),
            loot: self
                .loot
                .get(&tract)
                .into_iter()
                .flat_map(Heap::values)
                .cloned()
                .collect(),
            creatures: creatures
                .map(|it| Creature {
                    mind: Mind::default(),
                    ..*it
                })
                .collect(),
            settled: self.settled.contains(&tract),
        }
    }

    pub(crate) fn take_in(&mut self, tract: Tract, contents: Contents) {
        self.stores.extend(contents.stores);
        self.settled.extend(contents.settled.then_some(tract));
        for dropped in contents.loot {
            let number = self.number();
            self.loot.entry(tract).or_default().insert(number, dropped);
        }
        for creature in contents.creatures {
            let number = self.number();
            self.creatures.insert(number, creature);
        }
    }

    pub(crate) fn forget(&mut self, tract: Tract) {
        self.stores.retain(|at, _| Tract::of((*at).into()) != tract);
        self.loot.remove(&tract);
        self.creatures.retain(|_, it| tract_at(it.place) != tract);
        self.settled.remove(&tract);
    }
}
