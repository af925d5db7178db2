//! The voxel world: endless terrain to dig, build and survive in together.
//!
//! Both ends generate the terrain from the seed, so only edits are sent and saved. A block is a metre.
//!
//! This crate is inside the programs, and its Rust interface may change: see `docs/api.md`.

mod agenda;
mod bot;
mod builder;
mod clock;
mod command;
mod edits;
mod flow;
mod gates;
mod gateway;
mod grid;
mod item;
mod keeper;
mod level;
mod life;
mod motion;
mod pack;
mod placing;
mod plan;
mod records;
pub mod saves;
mod stock;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod wire;
mod works;

pub use builder::Builder;
pub use command::{Command, Throw};
pub use item::Item;
pub use plan::{Hardships, Plan};
pub use records::{Critter, Effect};
pub use tables::Thing;
pub use view::Landscape;

use gates::Pair;
use gateway::Gateway;
use keeper::Keeper;
use level::{Almanac, Level};
use life::{Life, Stage};
use motion::Deed;
use parlor_play::{
    Answer, Game, GameOption, Info, Opening, Subscriptions, Table, Ticket, WorldKind,
};
use parlor_protocol::{Intent, Record, Schema, SeatId, Setup, World};
use records::{Float, Loot, Shaft, Whereabouts};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use works::Worker;

/// Metres within which a survivor is sent creatures, things and other players.
const HORIZON: f32 = 96.0;

/// News for everyone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// Something could not be read or saved.
    Trouble(String),
    /// Saving works again.
    Saved,
    /// Something is seen and heard in this block.
    Effect(Effect, [i32; 3]),
    /// Words for one player.
    Word(SeatId, String),
    /// A player has died, and how.
    Died(SeatId, String),
}

/// The voxel world's rules.
pub struct Voxel {
    keeper: Keeper,
    life: Life,
    workers: BTreeMap<SeatId, Worker>,
}

impl Game for Voxel {
    const INFO: Info = Info {
        name: "voxel",
        title: "Voxel World",
        blurb: "An endless world of blocks. Build and fly together, or last the night.",
        capacity: 33,
    };
    const RECORDS: &'static [Schema] = &[
        Almanac::SCHEMA,
        Pair::SCHEMA,
        Critter::SCHEMA,
        Loot::SCHEMA,
        Shaft::SCHEMA,
        Float::SCHEMA,
        Whereabouts::SCHEMA,
        Gateway::SCHEMA,
    ];
    const OPTIONS: &'static [GameOption] = plan::OPTIONS;
    const WORLD: Option<WorldKind> = Some(saves::KIND);
    const RADIUS: f32 = builder::HALF_WIDTH;

    type Level = Level;
    type Body = Builder;
    type Deed = Deed;
    type Command = Command;
    type Event = Event;
    type View = view::VoxelView;
    type Bot = bot::Stroller;

    fn level(setup: &Setup) -> Result<Level, String> {
        Plan::of_setup(setup).map(Level::new)
    }

    fn follow(level: &mut Level, world: &World, regions: &Subscriptions) {
        level.follow(world, regions);
    }

    fn step(level: &Level, body: &mut Builder, intent: &Intent, seconds: f32) -> Option<Deed> {
        body.step(level, intent, seconds)
    }

    fn foresee(_level: &Level, body: &mut Builder, command: &Command) {
        body.heed(command);
    }

    fn anticipate(level: &mut Level, body: &Builder, command: &Command) {
        level.anticipate(body.asked, command);
    }

    fn horizon(level: &Level, _body: &Builder) -> f32 {
        level.plan.survival.map_or(f32::INFINITY, |_| HORIZON)
    }

    fn openings(level: &Level) -> &[Opening] {
        level.openings()
    }

    fn work(job: &[u8]) -> Vec<u8> {
        view::work(job)
    }

    fn open(table: &mut Table<Self>) -> Self {
        Self {
            keeper: Keeper::open(table),
            life: Life::default(),
            workers: BTreeMap::new(),
        }
    }

    fn enter(&mut self, table: &mut Table<Self>, seat: SeatId) -> Builder {
        self.keeper.enter(table, seat)
    }

    fn leave(&mut self, table: &mut Table<Self>, seat: SeatId, body: Builder) {
        self.workers.remove(&seat);
        self.life.forget(seat);
        self.keeper.leave(table, seat, &body);
    }

    fn act(&mut self, table: &mut Table<Self>, seat: SeatId, deed: Deed) {
        let stage = &mut Stage {
            table,
            keeper: &mut self.keeper,
        };
        works::land(stage, seat, deed);
        self.life.settle(stage);
    }

    fn obey(
        &mut self,
        table: &mut Table<Self>,
        seat: SeatId,
        command: Command,
    ) -> Result<(), String> {
        let stage = &mut Stage {
            table,
            keeper: &mut self.keeper,
        };
        let outcome = self
            .workers
            .entry(seat)
            .or_default()
            .carry_out(stage, seat, command);
        self.life.settle(stage);
        outcome
    }

    fn answer(&mut self, table: &mut Table<Self>, ticket: Ticket, answer: Answer) {
        self.keeper.answer(table, ticket, answer);
    }

    fn flush(&mut self, table: &mut Table<Self>) {
        self.keeper.flush(table);
    }

    fn tick(&mut self, table: &mut Table<Self>) {
        let keeper = &mut self.keeper;
        keeper.flow(table);
        self.life.tick(&mut Stage { table, keeper });
        keeper.tick(table);
        works::close_broken_portals(table);
    }

    fn publish(&self, table: &Table<Self>, world: &mut World) {
        world.put(0, None, &table.level.almanac(self.keeper.is_failing()));
        for (key, pair) in table.level.gates.pairs() {
            world.put(*key, None, pair);
        }
        for (key, gateway) in (0..).zip(table.level.gates.gateways()) {
            world.put(key, None, gateway);
        }
        for (seat, player) in table.players.iter().filter(|(_, it)| it.body.mortal) {
            let [x, _, z] = grid::block_at(player.body.feet())
                .to_array()
                .map(|part| part & !7);
            world.put(seat.0.into(), None, &Whereabouts { x, z });
        }
        self.life.publish(&self.keeper, world);
    }
}
