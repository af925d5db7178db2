//! A world that is set up by hand, for a test, a benchmark or a picture.

use super::{Belongings, Commons, HEADER, tract_key, write_header, write_tract};
use crate::builder::Hotbar;
use crate::clock::{Clock, DAY};
use crate::edits::Edits;
use crate::grid::{Tract, corner};
use crate::item::{Item, Stack};
use crate::life::Creature;
use crate::plan::Plan;
use crate::stock::{Contents, Dropped, Survivor};
use crate::tables::Species;
use glam::{IVec3, Vec3};
use parlor_play::Parts;
use parlor_protocol::{PlayerId, Tick};
use parlor_space::Place;
use parlor_voxels::Block;
use std::collections::BTreeMap;

/// The saves of a world with blocks, creatures and players where they are wanted. Names are those
/// of the tables in `assets/`.
#[derive(Debug)]
pub struct Tableau {
    plan: Plan,
    clock: Clock,
    tracts: BTreeMap<Tract, (Edits, Contents)>,
    players: Parts,
}

fn on_floor(at: IVec3) -> Place {
    corner(at) + Vec3::new(0.5, 0.0, 0.5)
}

fn stacks(items: &[(&str, u8)]) -> Result<Vec<Stack>, String> {
    let stack = |(name, count): &(&str, u8)| {
        let stack = Item::named(name).map(|item| Stack::of(item, *count));
        stack
            .filter(Stack::is_sound)
            .ok_or(format!("there is no stack of {count} {name}"))
    };
    items.iter().map(stack).collect()
}

impl Tableau {
    /// At this many days from the first sunrise. The sun sets 7/9 through each.
    pub fn new(plan: Plan, days: f64) -> Self {
        Self {
            plan,
            clock: Clock::new((days * f64::from(DAY)) as u32, Tick(0), false),
            tracts: BTreeMap::new(),
            players: Parts::new(),
        }
    }

    fn tract(&mut self, at: IVec3) -> &mut (Edits, Contents) {
        self.tracts.entry(Tract::of(at)).or_default()
    }

    /// Fills a box, whose corners are both in it.
    pub fn fill(&mut self, low: [i32; 3], high: [i32; 3], block: Block) {
        for (x, z) in (low[0]..=high[0]).flat_map(|x| (low[2]..=high[2]).map(move |z| (x, z))) {
            for at in (low[1]..=high[1]).map(|y| IVec3::new(x, y, z)) {
                self.tract(at).0.set(at, Some(block));
            }
        }
    }

    /// Adds a creature, which is young if its name ends in `/young`.
    pub fn creature(&mut self, name: &str, at: [i32; 3]) -> Result<(), String> {
        let kind = name.trim_end_matches("/young");
        let species = Species::named(kind).ok_or(format!("there is no {kind}"))?;
        let creature = Creature::new(species, on_floor(at.into()), kind != name);
        self.tract(at.into()).1.creatures.push(creature);
        Ok(())
    }

    /// Leaves stacks on the ground.
    pub fn loot(&mut self, items: &[(&str, u8)], at: [i32; 3]) -> Result<(), String> {
        let dropped = stacks(items)?
            .into_iter()
            .map(|stack| Dropped::at(on_floor(at.into()), stack));
        self.tract(at.into()).1.loot.extend(dropped);
        Ok(())
    }

    /// Gives a player their place, facing -Z, and in survival what their first slots hold.
    pub fn player(
        &mut self,
        id: PlayerId,
        at: [i32; 3],
        items: &[(&str, u8)],
    ) -> Result<(), String> {
        let mut survivor = Survivor::default();
        for (slot, stack) in survivor.slots.iter_mut().zip(stacks(items)?) {
            *slot = Some(stack);
        }
        let belongings = Belongings {
            place: on_floor(at.into()),
            yaw: 0.0,
            flying: false,
            flashlight: false,
            hotbar: Hotbar::first(),
            slot: 0,
            portals: [None; 2],
            survivor: self.plan.survival.map(|_| survivor),
        };
        self.players.insert(Belongings::key(id), belongings.write());
        Ok(())
    }

    /// Each key with its bytes.
    pub fn parts(&self) -> Parts {
        let header = write_header(self.plan, self.clock, Tick(0), &Commons::default());
        let tract = |(tract, (edits, contents)): (&Tract, &(Edits, Contents))| {
            (
                tract_key(*tract),
                write_tract(edits, std::iter::empty(), contents),
            )
        };
        let world = self
            .tracts
            .iter()
            .map(tract)
            .chain([(HEADER.to_owned(), header)]);
        world.chain(self.players.clone()).collect()
    }
}
