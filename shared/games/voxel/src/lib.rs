//! The voxel world: endless terrain to dig and build in together.
//!
//! Both ends generate the terrain from the seed, so only edits are sent and saved. A block is a metre.

mod bot;
mod builder;
mod clock;
mod command;
mod edits;
mod flow;
mod gates;
mod grid;
mod keeper;
mod level;
mod motion;
mod plan;
pub mod saves;
#[cfg(test)]
mod tests;
mod view;
mod wire;
mod works;

pub use builder::{Builder, Item};
pub use command::Command;
pub use plan::Plan;
pub use view::Landscape;

use gates::Pair;
use keeper::Keeper;
use level::{Almanac, Level};
use motion::Deed;
use parlor_play::{
    Answer, Game, GameOption, Info, Opening, Subscriptions, Table, Ticket, WorldKind,
};
use parlor_protocol::{Intent, Record, Schema, SeatId, Setup, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use works::Worker;

/// News for everyone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// Something could not be read or saved.
    Trouble(String),
    /// Saving works again.
    Saved,
}

/// The voxel world's rules.
pub struct Voxel {
    keeper: Keeper,
    workers: BTreeMap<SeatId, Worker>,
}

impl Game for Voxel {
    const INFO: Info = Info {
        name: "voxel",
        title: "Voxel World",
        blurb: "An endless world of blocks. Dig, build and fly together, and come back to it all.",
        capacity: 33,
    };
    const RECORDS: &'static [Schema] = &[Almanac::SCHEMA, Pair::SCHEMA];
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

    fn openings(level: &Level) -> &[Opening] {
        level.openings()
    }

    fn work(job: &[u8]) -> Vec<u8> {
        view::work(job)
    }

    fn open(table: &mut Table<Self>) -> Self {
        Self {
            keeper: Keeper::open(table),
            workers: BTreeMap::new(),
        }
    }

    fn enter(&mut self, table: &mut Table<Self>, seat: SeatId) -> Builder {
        self.keeper.enter(table, seat)
    }

    fn leave(&mut self, table: &mut Table<Self>, seat: SeatId, body: Builder) {
        self.workers.remove(&seat);
        self.keeper.leave(table, seat, &body);
    }

    fn obey(
        &mut self,
        table: &mut Table<Self>,
        seat: SeatId,
        command: Command,
    ) -> Result<(), String> {
        self.carry_out(table, seat, command)
    }

    fn answer(&mut self, table: &mut Table<Self>, ticket: Ticket, answer: Answer) {
        self.keeper.answer(table, ticket, answer);
    }

    fn flush(&mut self, table: &mut Table<Self>) {
        self.keeper.flush(table);
    }

    fn tick(&mut self, table: &mut Table<Self>) {
        self.keeper.tick(table);
        works::close_broken_portals(table);
    }

    fn publish(&self, table: &Table<Self>, world: &mut World) {
        world.put(0, None, &table.level.almanac(self.keeper.is_failing()));
        for (key, pair) in table.level.gates.pairs() {
            world.put(*key, None, pair);
        }
    }
}
