//! What goes on in the world besides its players' steps. Each system is a module, and none calls
//! another: they change the world through a [`Stage`], and hear of it as [`News`].

mod blasts;
mod circuits;
mod creatures;
mod deeds;
mod farming;
mod fishing;
mod fixtures;
mod gateways;
mod loot;
mod missiles;
mod packs;
mod pistons;
mod ruins;
mod sleep;
mod stage;
mod stores;
mod vitals;

pub(crate) use creatures::{Creature, Mind};
pub(crate) use deeds::Hand;
pub(crate) use fixtures::is_workable;
pub(crate) use stage::Stage;

use crate::grid::Tract;
use crate::item::Stack;
use crate::keeper::Agent;
use crate::stock::Dropped;
use crate::tables::Species;
use glam::{IVec3, Vec3};
use parlor_protocol::{SeatId, World};
use parlor_space::Place;
use parlor_voxels::Block;

/// A player or a creature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    Player(SeatId),
    Creature(u32),
}

/// What does harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hazard {
    Fall,
    Drowning,
    Hunger,
    Lava,
    Fire,
    /// What goes on after those two.
    Burning,
    Blast,
    Creature(Species),
    Player(SeatId),
}

#[derive(Clone, Debug)]
pub(crate) enum News {
    Changed {
        at: IVec3,
        was: Block,
        now: Block,
        by: Agent,
    },
    /// A tract has been read.
    Opened(Tract),
    /// This is in a tract that has been read, and is of a kind that may have work to do.
    Found(IVec3, Block),
    /// In half hearts, from a blow that travels along `way`.
    Harm {
        to: Who,
        amount: f32,
        by: Hazard,
        way: Vec3,
    },
    /// A player has worked off this much food.
    Effort(SeatId, f32),
    Spill(Dropped),
    /// A block that holds things has been put there with these in it.
    Stocked(IVec3, Vec<Stack>),
    Worked(SeatId, IVec3, Block),
    /// Someone stands on a plate.
    Trodden(IVec3),
    /// A piston has been switched on or off.
    Driven(IVec3, bool),
    /// A piston has pushed a block into this place, along this way.
    Shoved(IVec3, IVec3),
    Fertilised(IVec3),
    /// A striker has been used on the air in this block.
    Sparked(SeatId, IVec3),
    Blast(Place),
    Loosed {
        from: Place,
        velocity: Vec3,
        harm: f32,
        by: Hazard,
    },
    Cast(SeatId, Place, Vec3),
    Reeled(SeatId),
    Offered(SeatId, u32),
    /// A player comes back to life at the world's start, or at their bed.
    Revived(SeatId),
}

trait System {
    fn hear(&mut self, _stage: &mut Stage<'_>, _news: &News) {}

    fn tick(&mut self, _stage: &mut Stage<'_>) {}

    fn publish(&self, _keeper: &crate::keeper::Keeper, _world: &mut World) {}

    /// Drops all that it knows of a player.
    fn forget(&mut self, _seat: SeatId) {}
}

/// The systems, in the order that they take their turns and hear news.
pub(crate) struct Life(Vec<Box<dyn System + Send>>);

impl Default for Life {
    fn default() -> Self {
        fn new<S: System + Default + Send + 'static>() -> Box<dyn System + Send> {
            Box::<S>::default()
        }
        Self(vec![
            new::<fixtures::Fixtures>(),
            new::<circuits::Circuits>(),
            new::<pistons::Pistons>(),
            new::<gateways::Gateways>(),
            new::<blasts::Blasts>(),
            new::<farming::Farming>(),
            new::<stores::Stores>(),
            new::<ruins::Ruins>(),
            new::<creatures::Spawning>(),
            new::<creatures::Creatures>(),
            new::<missiles::Missiles>(),
            new::<fishing::Fishing>(),
            new::<vitals::Vitals>(),
            new::<sleep::Sleep>(),
            new::<loot::Litter>(),
            new::<packs::Packs>(),
        ])
    }
}

impl Life {
    /// Tells every system all the news, and all that comes of that.
    pub(crate) fn settle(&mut self, stage: &mut Stage<'_>) {
        while let Some(news) = stage.keeper.news.pop_front() {
            for system in &mut self.0 {
                system.hear(stage, &news);
            }
        }
    }

    pub(crate) fn tick(&mut self, stage: &mut Stage<'_>) {
        for turn in 0..self.0.len() {
            self.settle(stage);
            self.0[turn].tick(stage);
        }
        self.settle(stage);
    }

    pub(crate) fn publish(&self, keeper: &crate::keeper::Keeper, world: &mut World) {
        self.0
            .iter()
            .for_each(|system| system.publish(keeper, world));
    }

    pub(crate) fn forget(&mut self, seat: SeatId) {
        self.0.iter_mut().for_each(|system| system.forget(seat));
    }
}
