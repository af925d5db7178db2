//! Mini golf: eighteen holes on an island, or a course of the host's own.
//!
//! A ball's state is where it lies and the stroke that set it going. The room and every client roll
//! that stroke by themselves, to the same bits, so no moving ball is ever sent or corrected.
//!
//! This crate is inside the programs, and its Rust interface may change: see `docs/api.md`.

mod ball;
mod book;
mod bot;
mod collider;
mod course;
mod golfer;
mod level;
mod round;
mod search;
mod surface;
#[cfg(test)]
mod tests;
pub mod trials;
mod view;

use golfer::{Command, Golfer};
use level::Level;
use parlor_play::{Answer, Game, GameOption, Info, Subscriptions, Table, Ticket};
use parlor_protocol::{Intent, Record, Schema, SeatId, Setup, World};
use round::{Event, Round, State};

/// Mini golf's rules.
pub struct Golf(Round);

impl Game for Golf {
    const INFO: Info = Info {
        name: "golf",
        title: "Mini Golf",
        blurb: "Eighteen holes on a sunny island, with a windmill, a loop and a few portals.",
        capacity: 8,
    };
    const OPTIONS: &'static [GameOption] = level::OPTIONS;
    const RECORDS: &'static [Schema] = &[State::SCHEMA];
    #[cfg(not(target_arch = "wasm32"))]
    const CONTENT: Option<parlor_play::ContentKind> = Some(course::import::KIND);

    type Level = Level;
    type Body = Golfer;
    /// A sign of life.
    type Deed = ();
    type Command = Command;
    type Event = Event;
    type View = view::GolfView;
    type Bot = bot::GolfBot;

    fn level(setup: &Setup) -> Result<Level, String> {
        Level::new(setup)
    }

    fn follow(level: &mut Level, world: &World, regions: &Subscriptions) {
        level.follow(world, regions);
    }

    fn step(level: &Level, golfer: &mut Golfer, intent: &Intent, seconds: f32) -> Option<()> {
        golfer.step(level, intent, seconds).then_some(())
    }

    fn foresee(level: &Level, golfer: &mut Golfer, command: &Command) {
        // What is refused changes nothing, and the room gives the reason.
        let _ = golfer.obey(level, command);
    }

    fn bots_wanted(level: &Level, _people: usize) -> usize {
        level.options.bots.into()
    }

    fn open(table: &mut Table<Self>) -> Self {
        Self(Round::open(table))
    }

    fn enter(&mut self, table: &mut Table<Self>, seat: SeatId) -> Golfer {
        self.0.enter(table, seat)
    }

    fn leave(&mut self, table: &mut Table<Self>, seat: SeatId, golfer: Golfer) {
        self.0.leave(table, seat, golfer);
    }

    fn act(&mut self, _table: &mut Table<Self>, seat: SeatId, (): ()) {
        self.0.turns.wake(seat);
    }

    fn obey(
        &mut self,
        table: &mut Table<Self>,
        seat: SeatId,
        order: Command,
    ) -> Result<(), String> {
        self.0.obey(table, seat, &order).map_err(str::to_owned)
    }

    fn answer(&mut self, table: &mut Table<Self>, ticket: Ticket, answer: Answer) {
        self.0.answer(table, ticket, answer);
    }

    fn tick(&mut self, table: &mut Table<Self>) {
        self.0.tick(table);
    }

    fn publish(&self, table: &Table<Self>, world: &mut World) {
        world.put(0, None, &table.level.state);
    }
}
