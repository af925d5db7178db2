//! A party in a survival world that has been set up for it.

use super::party::Party;
use crate::grid::{block_at, corner};
use crate::item::{Item, Slot};
use crate::records::{Critter, Loot};
use crate::saves::Tableau;
use crate::tables::{dig_seconds, ticks};
use crate::{Command, Hardships, Plan};
use glam::{IVec3, Vec3};
use parlor_play::Saves;
use parlor_protocol::{PlayerKey, TICK_RATE};
use parlor_space::Place;
use parlor_voxels::{Block, WorldType};

pub(super) const NOON: f64 = 0.39;
pub(super) const DUSK: f64 = 0.79;

pub(super) fn item(name: &str) -> Item {
    Item::named(name).unwrap()
}

pub(super) fn key(client: usize) -> PlayerKey {
    PlayerKey((client as u128).to_le_bytes())
}

pub(super) fn metres(place: Place) -> Vec3 {
    place.minus(corner(IVec3::ZERO))
}

/// A flat world whose ground is just beneath 0, with the first player at the origin.
pub(super) fn lawn(days: f64, items: &[(&str, u8)]) -> Tableau {
    lawn_with(Hardships::ALL, days, items)
}

pub(super) fn lawn_with(hardships: Hardships, days: f64, items: &[(&str, u8)]) -> Tableau {
    let plan = Plan {
        survival: Some(hardships),
        ..Plan::new(1, WorldType::Flat)
    };
    let mut tableau = Tableau::new(plan, days);
    tableau.player(key(0).id(), [0; 3], items).unwrap();
    tableau
}

pub(super) fn put(tableau: &mut Tableau, at: [i32; 3], block: Block) {
    tableau.fill(at, at, block);
}

impl Party {
    pub(super) fn at(tableau: &Tableau, clients: usize) -> Self {
        let mut saves = Saves::default();
        (tableau.parts().into_iter()).for_each(|(key, bytes)| saves.put("voxel", &key, bytes));
        Self::with(clients, 1, "flat", saves)
    }

    pub(super) fn wait(&mut self, seconds: f32) {
        self.run(ticks(seconds));
    }

    /// Returns the seconds that it took.
    #[track_caller]
    pub(super) fn until(&mut self, seconds: f32, mut is_so: impl FnMut(&mut Self) -> bool) -> f32 {
        for tick in 0..ticks(seconds) {
            if is_so(self) {
                return tick as f32 / TICK_RATE as f32;
            }
            self.run(1);
        }
        panic!("it did not happen in {seconds} s: {:?}", self.refusals(0));
    }

    /// The first player's, and what comes of it at once.
    pub(super) fn act(&mut self, command: Command) {
        self.order(0, command);
        self.run(5);
    }

    pub(super) fn slots(&self, client: usize) -> &[Slot] {
        &self.level(client).pack.slots
    }

    pub(super) fn has(&self, client: usize, name: &str) -> u32 {
        let carried = self.level(client).pack.carried().iter().flatten();
        carried
            .filter(|stack| stack.item.name() == name)
            .map(|stack| u32::from(stack.count))
            .sum()
    }

    #[track_caller]
    pub(super) fn slot_of(&self, name: &str) -> u8 {
        let found = self
            .slots(0)
            .iter()
            .position(|slot| slot.is_some_and(|stack| stack.item.name() == name));
        found.unwrap_or_else(|| panic!("no {name} in {:?}", self.slots(0))) as u8
    }

    #[track_caller]
    pub(super) fn hold(&mut self, name: &str) {
        match self.slot_of(name) {
            slot @ ..9 if slot != self.body(0).slot => self.act(Command::Select(slot)),
            ..9 => {}
            slot => {
                let spare = (0..9)
                    .find(|slot| self.slots(0)[*slot].is_none_or(|it| it.item.uses() == 0))
                    .unwrap() as u8;
                self.order(0, Command::Move([slot, spare], u8::MAX));
                self.act(Command::Select(spare));
            }
        }
    }

    pub(super) fn dig(&mut self, at: [i32; 3]) {
        let seconds = dig_seconds(self.block(0, at), self.body(0).held()).unwrap();
        self.order(0, Command::Begin(at));
        self.run(ticks(seconds) + 1);
        self.act(Command::Dig(at));
    }

    pub(super) fn craft(&mut self, name: &str) {
        let carried = self.level(0).pack.carried();
        let is_it = |recipe: &crate::tables::Recipe| {
            recipe.makes.item == item(name)
                && recipe
                    .needs
                    .iter()
                    .all(|need| need.found_in(carried) >= need.count.into())
        };
        let number = crate::tables::RECIPES.iter().position(is_it);
        self.act(Command::Craft(
            number.unwrap_or_else(|| panic!("cannot make {name} of {carried:?}")) as u16,
        ));
    }

    pub(super) fn feet(&mut self, client: usize) -> Vec3 {
        metres(self.body(client).feet())
    }

    pub(super) fn cell(&mut self) -> IVec3 {
        block_at(self.body(0).feet() + Vec3::Y * 0.55)
    }

    /// Those that the first player is told of, nearest first.
    pub(super) fn creatures(&mut self, name: &str) -> Vec<(u32, Critter)> {
        let feet = self.body(0).feet();
        let all = self.rehearsal.seat(0).world().unwrap().all::<Critter>();
        let mut found = Vec::from_iter(
            all.filter(|(_, it)| name.is_empty() || it.species.nature().name == name),
        );
        found.sort_by(|a, b| {
            a.1.place
                .minus(feet)
                .length()
                .total_cmp(&b.1.place.minus(feet).length())
        });
        found
    }

    pub(super) fn creature(&mut self, number: u32) -> Option<Critter> {
        self.rehearsal.seat(0).world().unwrap().get(number)
    }

    /// Metres from the first player.
    pub(super) fn gap(&mut self, number: u32) -> f32 {
        metres(self.creature(number).unwrap().place).distance(self.feet(0))
    }

    /// How many the first player has, and sees on the ground.
    pub(super) fn around(&mut self, name: &str) -> u32 {
        let lying = self.rehearsal.seat(0).world().unwrap().all::<Loot>();
        let lying: u32 = lying
            .filter(|(_, it)| it.item.name() == name)
            .map(|(_, it)| u32::from(it.count))
            .sum();
        lying + self.has(0, name)
    }
}
